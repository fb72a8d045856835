"""Builds replies. One that the channel can read is filtered as for a spectator."""

from django.conf import settings
from django.utils.encoding import iri_to_uri

from audit.visibility import VisibleEntry
from campaigns.models import Member
from characters.models import Character
from characters.visibility import Viewer, get_public_viewer
from core.exceptions import NotFoundError
from integrations.discord.interactions import ButtonTarget, Reply
from integrations.discord.models import AccountLink
from integrations.webhooks.backends.discord import COLOURS, build_author, build_embed, escape_text
from play.chat_commands import CHAT_ADAPTERS
from play.permissions import can_act_for
from play.services.actions import get_action_entry

MAX_CONTENT_LENGTH = 1_000
MAX_SHEET_FIELD_LENGTH = 500


def get_site_url(link: AccountLink) -> str:
    return iri_to_uri(settings.BRINK_URL or link.site_url.rstrip("/"))


def build_text_reply(text: str, *, is_ephemeral: bool = True) -> Reply:
    return Reply(escape_text(text, MAX_CONTENT_LENGTH), is_ephemeral=is_ephemeral)


def get_reply_entry(member: Member, number: int) -> tuple[VisibleEntry, bool]:
    """Return entry `number` as its reply shows it, and whether the whole channel may read it."""
    try:
        return get_public_viewer(member.campaign).get_entry_or_404(number), True
    except NotFoundError:
        return get_action_entry(member, number), False


def build_entry_reply(link: AccountLink, entry: VisibleEntry, *, is_public: bool) -> Reply:
    return Reply(embed=build_embed(entry, get_site_url(link)), is_ephemeral=not is_public)


def build_buttons(viewer: Viewer, character_id: str, *, real_dice: bool = False) -> dict[str, str]:
    """Return the buttons that answer the character's prompt, if `viewer` can see both."""
    campaign = viewer.campaign
    return {
        ButtonTarget(campaign.pk, character_id, name, campaign.head, real_dice).custom_id: (
            campaign.game.actions[name].label
        )
        for character in viewer.characters
        if character.pk == character_id
        for name in CHAT_ADAPTERS[campaign.system].get_response_actions(character.sheet)
    }


def build_sheet_reply(link: AccountLink, viewer: Viewer, character: Character) -> Reply:
    campaign = viewer.campaign
    fields = CHAT_ADAPTERS[campaign.system].iter_sheet_fields(character.sheet, campaign.options)
    embed = {
        "author": build_author(character.name, get_site_url(link) + character.get_absolute_url()),
        "color": COLOURS[None],
        "fields": [
            {"name": heading, "value": escape_text(text, MAX_SHEET_FIELD_LENGTH), "inline": len(text) < 20}
            for heading, text in fields
            if text
        ],
    }
    buttons = build_buttons(viewer, character.pk) if can_act_for(viewer.member, character) else {}
    return Reply(embed=embed, buttons=buttons)
