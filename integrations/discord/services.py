"""Linking accounts and binding channels."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts.models import User, hash_secret
from campaigns.locks import lock_campaign_as_game_master
from campaigns.models import Member, generate_id
from core.exceptions import ConflictError, InvalidInputError
from integrations.discord.models import AccountLink, ChannelBinding, LinkCode

LINK_CODE_MINUTES = 10
MAX_CHANNELS = 10


def create_link_code(user: User, site_url: str) -> str:
    """Return a new one-time code, which replaces any earlier one of `user`. Only its hash is stored."""
    code = generate_id()
    expires_at = timezone.now() + timedelta(minutes=LINK_CODE_MINUTES)
    LinkCode.objects.update_or_create(
        user=user, defaults={"digest": hash_secret(code), "site_url": site_url, "expires_at": expires_at}
    )
    return code


@transaction.atomic
def link_account(code: str, discord_id: str, discord_name: str) -> AccountLink:
    """Consume `code` and link its user, replacing any earlier link of either account."""
    usable_codes = LinkCode.objects.filter(expires_at__gt=timezone.now(), user__is_active=True)
    link_code = usable_codes.select_for_update().filter(digest=hash_secret(code.lower())).first()
    if link_code is None:
        raise InvalidInputError("That code is wrong, used or expired. Get a new one from your account page in Brink.")
    link_code.delete()
    AccountLink.objects.filter(discord_id=discord_id).exclude(user=link_code.user_id).delete()
    link, _ = AccountLink.objects.update_or_create(
        user=link_code.user,
        defaults={"discord_id": discord_id, "discord_name": discord_name, "site_url": link_code.site_url},
    )
    return link


def unlink_account(user: User, **kwargs: object) -> None:
    """Also receives `password_was_reset`: like an API token, a link may have been created by an intruder."""
    LinkCode.objects.filter(user=user).delete()
    AccountLink.objects.filter(user=user).delete()


def set_mentions_enabled(user: User, *, is_enabled: bool) -> None:
    AccountLink.objects.filter(user=user).update(mentions_enabled=is_enabled)


def bind_channel(game_master: Member, channel_id: str, name: str) -> ChannelBinding:
    with lock_campaign_as_game_master(game_master) as campaign:
        if campaign.discord_channels.exclude(channel_id=channel_id).count() >= MAX_CHANNELS:
            raise ConflictError(f"A campaign can have at most {MAX_CHANNELS} channels. Unbind one first.")
        binding, _ = ChannelBinding.objects.get_or_create(channel_id=channel_id, defaults={"campaign": campaign})
        if binding.campaign_id != campaign.pk:
            raise ConflictError("This channel is bound to another campaign. Its game master can free it with /unbind.")
        binding.name, binding.error = name, ""
        binding.save()
        return binding


def unbind_channel(game_master: Member, channel_id: str) -> None:
    with lock_campaign_as_game_master(game_master) as campaign:
        campaign.discord_channels.filter(channel_id=channel_id).delete()
