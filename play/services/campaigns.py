from django.db import transaction
from django.dispatch import Signal

from audit.models import PendingDeletion
from audit.services import delete_log
from campaigns.models import Campaign
from play.idempotency import delete_campaign_records

# Sent with `campaign` before its log is deleted, so that integrations can delete their own rows.
campaign_deleting = Signal()


def delete_campaign(campaign: Campaign) -> None:
    """Delete `campaign` and all its data. Members are removed first, because deleting the log can be slow."""
    with transaction.atomic():
        campaign.save_and_notify(archived=True)
        campaign.members.update(removed=True)
        PendingDeletion.objects.get_or_create(campaign_id=campaign.pk)
    _delete_campaign_data(campaign)


def resume_campaign_deletions() -> None:
    """Finish the deletions that a crash or a database error interrupted."""
    for campaign in Campaign.objects.filter(pk__in=PendingDeletion.objects.values("campaign_id")):
        _delete_campaign_data(campaign)


def _delete_campaign_data(campaign: Campaign) -> None:
    campaign_deleting.send(Campaign, campaign=campaign)
    delete_log(campaign.pk)
    with transaction.atomic():
        delete_campaign_records(campaign.pk)
        PendingDeletion.objects.filter(campaign_id=campaign.pk).delete()
        campaign.delete()
