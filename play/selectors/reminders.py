"""Due reminders, as items of the game master's *Needs you*."""

from campaigns.models import Campaign
from play.selectors.campaign_items import CampaignPendingItem


def get_reminder_items(campaign: Campaign) -> list[CampaignPendingItem]:
    return [
        CampaignPendingItem("reminder", key, f"Day {reminder.day}: {reminder.text}", "campaigns/reminder_item.html")
        for key, reminder in campaign.state.due_reminders.items()
    ]
