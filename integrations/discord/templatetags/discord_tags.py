from typing import Any

from django import template

from campaigns.models import Campaign
from integrations.discord.selectors import get_bot_status

register = template.Library()


@register.inclusion_tag("discord/settings_section.html")
def discord_settings(campaign: Campaign) -> dict[str, Any]:
    """Render the bot's status and the campaign's channels, so that `pages` need not import this integration."""
    return {"campaign": campaign, "status": get_bot_status(), "bindings": campaign.discord_channels.all()}
