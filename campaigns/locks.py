"""Locks that serialize changes to a campaign and its members."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from campaigns.models import Campaign, Member
from campaigns.selectors import get_member_by_number_or_404
from core.exceptions import NotFoundError


@contextmanager
def lock_campaign(campaign: Campaign) -> Iterator[Campaign]:
    """Acquire the same row lock as actions do, and yield `campaign` reloaded from the database."""
    with transaction.atomic():
        campaign.save_and_notify()
        try:
            locked_campaign = Campaign.objects.get(pk=campaign.pk)
        except Campaign.DoesNotExist:
            raise NotFoundError("There is no such campaign.") from None
        yield locked_campaign


@contextmanager
def lock_campaign_as_game_master(game_master: Member) -> Iterator[Campaign]:
    """As `lock_campaign`, and check under the lock that `game_master` still has that role."""
    game_master.check_game_master()
    with lock_campaign(game_master.campaign) as campaign:
        current_member = get_member_by_number_or_404(campaign, game_master.number)
        if current_member.removed:
            raise NotFoundError("There is no such campaign.")
        current_member.check_game_master()
        yield campaign
