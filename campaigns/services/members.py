"""Adding members."""

from django.db import transaction
from django.db.models import Max

from accounts.models import User
from campaigns.models import Campaign, Member
from core.exceptions import ConflictError

MAX_MEMBERS = 500


@transaction.atomic
def add_member(campaign: Campaign, user: User, role: str) -> Member:
    # Must come first: it acquires the campaign's lock.
    campaign.save_and_notify()
    max_number = campaign.members.aggregate(max_number=Max("number"))["max_number"] or 0
    return campaign.members.create(user=user, name=user.username, role=role, number=max_number + 1)


def check_member_limit(campaign: Campaign) -> None:
    if campaign.members.filter(removed=False).count() >= MAX_MEMBERS:
        raise ConflictError(f"A campaign can have at most {MAX_MEMBERS} members.")
