"""Makes links follow a rename.

Every former name is kept as an `Alias`. A page's rename also rewrites the links themselves, so that they are unaffected
if a new page takes the former title.
"""

from functools import partial
from itertools import islice
from typing import Any

from campaigns.models import Campaign, Member, Role
from characters.visibility import Viewer
from core.markdown_links import WikiLink, is_valid_target, replace_links
from core.schemas import MAX_LONG_TEXT_LENGTH
from journal.index.selectors import get_links, iter_linking_records
from journal.index.text import normalize_name
from journal.models import Alias, Audience, WikiPage
from journal.wiki.links import Destinations, LinkResolver

MAX_FORMER_NAMES = 50
# These limit the time for which a rename holds the write lock. Further links resolve by the former name.
MAX_REWRITTEN_RECORDS = 200
MAX_REWRITTEN_CHARACTERS = 400_000


def record_former_name(
    campaign_id: str, name: str, *, is_secret: bool, page_id: str | None = None, character_id: str | None = None
) -> None:
    target: dict[str, Any] = {
        "campaign_id": campaign_id,
        "page_id": page_id,
        "character_id": character_id,
        "is_former": True,
    }
    Alias.objects.get_or_create(**target, name=normalize_name(name), is_secret=is_secret)
    former_names = Alias.objects.filter(**target).order_by("-pk")
    Alias.objects.filter(pk__in=former_names.values("pk")[MAX_FORMER_NAMES:]).delete()


def record_character_rename(campaign_id: str, character_id: str, former_name: str, was_hidden: bool, **_: Any) -> None:
    record_former_name(campaign_id, former_name, character_id=character_id, is_secret=was_hidden)


def rewrite_links(campaign: Campaign, page: WikiPage, member_number: int) -> None:
    """Replace `page`'s former names with its title, except in texts that have a reader who may not see `page`."""
    former_names = list(Alias.objects.filter(page=page, is_former=True).values_list("name", flat=True))
    if not former_names or not is_valid_target(page.title):
        return
    viewer = Viewer(Member(campaign=campaign, number=0, role=Role.GAME_MASTER))
    links = get_links(viewer, former_names)
    destinations = LinkResolver(viewer).resolve_targets({link.target for link in links})

    def rewrite_text(text: str, is_game_master_only: bool) -> str:
        if page.audience != Audience.TABLE and not is_game_master_only:
            return text
        new_text = replace_links(text, partial(_rewrite_link, page, destinations))
        return new_text if len(new_text) <= MAX_LONG_TEXT_LENGTH else text

    character_count = 0
    for source, record in islice(iter_linking_records(viewer, links), MAX_REWRITTEN_RECORDS):
        indexed = source.get_text(record)
        character_count += len(indexed.text) + len(indexed.secret_text)
        if character_count > MAX_REWRITTEN_CHARACTERS:
            break
        source.rewrite_text(record, rewrite_text, member_number)


def _rewrite_link(page: WikiPage, destinations: Destinations, link: WikiLink) -> WikiLink:
    destination = destinations.get(link.target)
    if not (destination and destination.id == page.pk and destination.is_renamed):
        return link
    target = page.path if "/" in link.target and is_valid_target(page.path) else page.title
    return link._replace(target=f"{target}#{destination.heading}" if destination.heading else target)
