"""Resolves a Discord user and channel to a member and a character, and reports the bot's status."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django.conf import settings
from django.utils import timezone

from campaigns.models import Member
from campaigns.selectors import get_memberships
from characters.models import Character
from characters.visibility import Viewer
from core.exceptions import ForbiddenError, InvalidInputError, NotFoundError
from integrations.discord.interactions import Interaction
from integrations.discord.models import AccountLink, BotState, ChannelBinding

# View Channel, Send Messages, Embed Links, and Send Messages in Threads.
BOT_PERMISSIONS = 1 << 10 | 1 << 11 | 1 << 14 | 1 << 38


@dataclass(frozen=True)
class BotStatus:
    text: str
    is_connected: bool = False
    invite_url: str = ""
    is_enabled: bool = True


def get_bot_status() -> BotStatus:
    if not settings.BRINK_DISCORD_TOKEN:
        return BotStatus(
            "The bot is off. Whoever runs this server can turn it on with BRINK_DISCORD_TOKEN.", is_enabled=False
        )
    state = BotState.objects.filter(leased_until__gt=timezone.now()).first()
    if state is None:
        return BotStatus("No server process is running the bot. One takes it over within 30 seconds.")
    if not state.is_connected:
        return BotStatus(state.error or "The bot is connecting to Discord.")
    query = {"client_id": state.application_id, "scope": "bot applications.commands", "permissions": BOT_PERMISSIONS}
    return BotStatus(
        f"The bot is connected as {state.bot_name}.", True, f"https://discord.com/oauth2/authorize?{urlencode(query)}"
    )


def get_account_link_or_403(discord_id: str) -> AccountLink:
    if link := AccountLink.objects.filter(discord_id=discord_id, user__is_active=True).first():
        return link
    raise ForbiddenError(
        "Your Discord account is not linked. In Brink, open your account page, choose Discord, and use its code "
        "with /link."
    )


def get_binding_or_404(interaction: Interaction) -> ChannelBinding:
    """Return the channel's binding. A thread without one has its parent's."""
    for channel_id in filter(None, (interaction.channel_id, interaction.parent_channel_id)):
        if binding := ChannelBinding.objects.filter(channel_id=channel_id).first():
            return binding
    raise NotFoundError("This channel is not bound to a campaign. A game master can bind it with /bind.")


def get_member_or_403(link: AccountLink, binding: ChannelBinding) -> Member:
    if member := get_memberships(link.user_id).filter(campaign=binding.campaign_id).first():
        return member
    raise ForbiddenError("You are not a member of this channel's campaign.")


def find_character(viewer: Viewer, reference: str) -> Character | None:
    """Return the character whose id or name is `reference`, or if that is empty, the member's default character.

    The default is the member's only character, or the one whose turn it is. It is None if the member has none.
    """
    if reference:
        matches = [row for row in viewer.characters if reference.casefold() in {row.pk, row.name.casefold()}]
        if not matches:
            raise NotFoundError(f"There is no character called “{reference}”.")
    else:
        matches = viewer.own_characters
        if viewer.current_turn_character in matches:
            return viewer.current_turn_character
    if len(matches) > 1:
        raise InvalidInputError(f"That could be any of {len(matches)} characters. Pick one in the character option.")
    return matches[0] if matches else None


def get_character_or_404(viewer: Viewer, reference: str) -> Character:
    if character := find_character(viewer, reference):
        return character
    raise NotFoundError("You play no character in this campaign. Pick one in the character option.")
