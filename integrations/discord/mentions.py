"""Decides whom to mention because it is their turn or something waits on them."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef

from campaigns.models import Member
from characters.visibility import Viewer, get_public_viewer
from integrations.discord.models import ChannelBinding, MentionCursor
from integrations.webhooks.backends.discord import escape_text
from play.selectors.pending_items import get_character_items, get_pending_items


@dataclass(frozen=True)
class Prompt:
    key: str
    text: str
    is_public: bool


@dataclass(frozen=True)
class Mention:
    discord_id: str
    content: str
    channel_id: str | None
    """None for a direct message, since a mention in the channel would disclose that a private prompt exists."""


@dataclass(frozen=True)
class MentionBatch:
    member_id: int
    entry_number: int
    prompt_keys: list[str]
    mentions: list[Mention]


def get_mention_batches() -> list[MentionBatch]:
    """Return a batch for each member who has mentions enabled and whose cursor is behind the log."""
    members = Member.objects.filter(
        Exists(ChannelBinding.objects.filter(campaign=OuterRef("campaign"))),
        removed=False,
        user__is_active=True,
        user__discord_link__mentions_enabled=True,
        campaign__archived=False,
    ).exclude(mention_cursor__entry_number=F("campaign__head"))
    return [_build_batch(member) for member in members.select_related("campaign", "user__discord_link")]


def save_cursor(batch: MentionBatch) -> None:
    fields = {"entry_number": batch.entry_number, "prompt_keys": batch.prompt_keys}
    if member := Member.objects.filter(pk=batch.member_id).first():
        MentionCursor.objects.update_or_create(member=member, defaults=fields)


def save_channel_error(channel_id: str, error: str) -> None:
    ChannelBinding.objects.filter(channel_id=channel_id).exclude(error=error).update(error=error)


def _build_batch(member: Member) -> MentionBatch:
    campaign = member.campaign
    cursor = MentionCursor.objects.filter(member=member).first() or MentionCursor(entry_number=0, prompt_keys=[])
    prompts = list(_iter_prompts(Viewer(member))) if member.can_play else []
    new_prompts = [prompt for prompt in prompts if prompt.key not in cursor.prompt_keys]
    others_entries = campaign.entries.filter(number__gt=cursor.entry_number).exclude(member=member.number)
    mentions = []
    # Nobody is mentioned for the result of their own action.
    if new_prompts and others_entries.exists() and member.user and (binding := campaign.discord_channels.first()):
        discord_id = member.user.discord_link.discord_id
        for is_public, channel_id in (True, binding.channel_id), (False, None):
            if text := " ".join(prompt.text for prompt in new_prompts if prompt.is_public == is_public):
                text = text if is_public else f"{campaign}: {text}"
                mentions.append(Mention(discord_id, f"<@{discord_id}> {escape_text(text, 900)}", channel_id))
    return MentionBatch(member.pk, campaign.head, [prompt.key for prompt in prompts], mentions)


def _iter_prompts(viewer: Viewer) -> Iterator[Prompt]:
    state = viewer.campaign.state
    if (character := viewer.current_turn_character) and character in viewer.own_characters:
        yield Prompt(f"turn {character.number} {state.round} {state.tick}", f"It is {character.name}'s turn.", True)
    spectator = get_public_viewer(viewer.campaign)
    for pending in get_pending_items(viewer):
        character, item = pending.character, pending.item
        if not character.npc and (viewer.owns_character(character) or item.waits_on == "game_master"):
            is_public = item in get_character_items(viewer.campaign, spectator.redact_character(character))
            # The channel gets no details: an item's text is written for its own member.
            text = f"Something waits on you for {character.name}." if is_public else item.text
            yield Prompt(f"{character.number} {item.kind} {item.key}", text, is_public)
