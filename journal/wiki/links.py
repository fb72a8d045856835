"""Resolves and renders `[[links]]` for one viewer. A target that the viewer may not see is treated as missing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from characters.models import Character
from characters.visibility import Viewer
from core.markdown import get_heading_id, render_markdown
from core.markdown_links import WikiLink
from journal.index.selectors import get_links, iter_linking_records
from journal.index.services import get_link_targets
from journal.index.sources import Reference
from journal.index.text import get_candidate_names, normalize_name, parse_target
from journal.models import Alias, WikiPage
from journal.wiki.schemas import PICTURE_NAME_PATTERN
from journal.wiki.selectors import get_visible_pages

MAX_BACKLINKS = 100

_PICTURE_NAME = re.compile(PICTURE_NAME_PATTERN)
# Obsidian writes a picture's size in place of its label: `300` or `300x200`.
_PICTURE_SIZE = re.compile(r"([0-9]{1,4})(?:x[0-9]{1,4})?")


class Destination(NamedTuple):
    """The page or character that a link's target refers to."""

    id: str
    title: str
    url: str
    directory: str = ""
    heading: str = ""
    is_renamed: bool = False
    """The target is a former name."""


type Destinations = Mapping[str, Destination | None]


class LinkResolver:
    """Memoizes its queries. To render many texts with one query, call `resolve_texts` on all of them first."""

    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        self._candidates: dict[str, list[Destination]] = {}
        self._destinations: dict[str, Destination | None] = {}

    def resolve_texts(self, *texts: str) -> Destinations:
        """Return the destination of each link in `texts`. With a text, it is the cache key of that text's HTML."""
        return self.resolve_targets([target for text in texts for target in get_link_targets(text)])

    def resolve_targets(self, targets: Iterable[str]) -> Destinations:
        targets = list(targets)
        new_targets = {target for target in targets if target not in self._destinations}
        link_targets = (target for target in new_targets if not is_picture_name(target))
        self._load_candidates({name for target in link_targets for name in get_candidate_names(target)})
        self._destinations |= {target: self._resolve_target(target) for target in new_targets}
        return {target: self._destinations[target] for target in targets}

    def render_text(self, text: str, *, heading_ids: bool = False, editable_tasks: bool = False) -> SafeString:
        destinations = self.resolve_texts(text)
        return render_markdown(
            text,
            render_link=lambda link: _render_link(link, destinations.get(link.target)),
            heading_ids=heading_ids,
            editable_tasks=editable_tasks,
        )

    def get_backlinks(self, target: WikiPage | Character) -> list[Reference]:
        """Return up to MAX_BACKLINKS records that the viewer may read and that link to `target`."""
        viewer = self._viewer
        if isinstance(target, WikiPage):
            name, aliases = target.name, Alias.objects.filter(page=target)
        else:
            name, aliases = normalize_name(target.name), Alias.objects.filter(character=target.pk)
        links = get_links(viewer, {name, *aliases.values_list("name", flat=True)})
        destinations = self.resolve_targets({link.target for link in links})
        targets = {key for key, destination in destinations.items() if destination and destination.id == target.pk}
        records = iter_linking_records(viewer, (link for link in links if link.target in targets))
        references = (source.get_reference(record, viewer) for source, record in records if record != target)
        return sorted(islice(references, MAX_BACKLINKS), key=lambda reference: normalize_name(reference.title))

    def _resolve_target(self, target: str) -> Destination | None:
        if is_picture_name(target):
            return Destination(target, "", reverse("wiki-picture", args=[self._viewer.campaign.pk, target]))
        for parsed in parse_target(target):
            if parsed.heading and not parsed.name:
                return Destination("", "", "", heading=parsed.heading)
            if candidates := self._candidates[normalize_name(parsed.name)]:
                directory = normalize_name(parsed.directory).lstrip("./")
                best = min(candidates, key=lambda candidate: _rank_directory(candidate.directory, directory))
                return best._replace(heading=parsed.heading)
        return None

    def _load_candidates(self, names: set[str]) -> None:
        """Look up each name as a page's title, then as a character's name, then as an alias."""
        names -= self._candidates.keys()
        if not names:
            return
        candidates = defaultdict[str, list[Destination]](list)
        for name, *fields in self._pages.filter(name__in=names):
            candidates[name].append(self._build_page_destination(*fields))
        for name in names - candidates.keys():
            if character := self._characters_by_name.get(name):
                candidates[name].append(_build_character_destination(character))
        if unresolved_names := names - candidates.keys():
            for name, destination in self._iter_aliases(unresolved_names):
                candidates[name].append(destination)
        self._candidates |= {name: candidates[name] for name in names}

    def _iter_aliases(self, names: set[str]) -> Iterable[tuple[str, Destination]]:
        viewer = self._viewer
        aliases = Alias.objects.filter(campaign=viewer.campaign.pk, name__in=names).order_by("is_former", "-pk")
        if not viewer.is_game_master:
            aliases = aliases.filter(is_secret=False)
        rows = aliases.values_list("name", "is_former", "page", "character")
        if not rows:
            return
        page_rows = self._pages.filter(pk__in=[page_id for _, _, page_id, _ in rows])
        destinations = {row[1]: self._build_page_destination(*row[1:]) for row in page_rows}
        character_ids = {character_id for *_, character_id in rows}
        for character in viewer.visible_identities.values():
            if character.pk in character_ids:
                destinations[character.pk] = _build_character_destination(character)
        for name, is_former, page_id, character_id in rows:
            if destination := destinations.get(page_id or character_id):
                yield name, destination._replace(is_renamed=is_former)

    @cached_property
    def _pages(self) -> QuerySet[WikiPage, tuple[str, str, str, str]]:
        pages = get_visible_pages(self._viewer.member).order_by("created_at")
        return pages.values_list("name", "pk", "title", "directory")

    @cached_property
    def _characters_by_name(self) -> dict[str, Character]:
        # Reversed, so that the oldest of several characters with one name is kept.
        characters = reversed([*self._viewer.visible_identities.values()])
        return {normalize_name(character.name): character for character in characters}

    def _build_page_destination(self, page_id: str, title: str, directory: str) -> Destination:
        return Destination(page_id, title, reverse("wiki-page", args=[self._viewer.campaign.pk, page_id]), directory)


def is_picture_name(target: str) -> bool:
    return _PICTURE_NAME.fullmatch(target) is not None


def _build_character_destination(character: Character) -> Destination:
    return Destination(character.pk, character.name, character.get_absolute_url())


def _rank_directory(actual: str, expected: str) -> int:
    """Return 0 if the directories are equal, 1 if `expected` is a suffix of `actual`, and otherwise 2."""
    actual = normalize_name(actual)
    return 0 if actual == expected else 1 if actual.endswith(f"/{expected}") else 2


def _render_link(link: WikiLink, destination: Destination | None) -> str:
    if destination is None:
        return format_html('<span class="missing-link">{}</span>', link.label or link.target)
    if is_picture_name(link.target) and link.is_embed:
        return _render_picture(link, destination.url)
    url = destination.url
    label = link.target
    if destination.heading:
        url += f"#{get_heading_id(destination.heading)}"
        label = " › ".join(filter(None, [destination.title, destination.heading]))
    elif destination.is_renamed or ("/" in label and destination.title):
        label = destination.title
    return format_html('<a class="wiki-link" href="{}">{}</a>', url, link.label or label)


def _render_picture(link: WikiLink, url: str) -> str:
    label, _, suffix = link.label.rpartition("|")
    size = _PICTURE_SIZE.fullmatch(suffix)
    description = (label if size else link.label) or link.target.rpartition("-")[0].replace("-", " ")
    width = format_html(' width="{}"', size[1]) if size else ""
    return format_html('<img src="{}" alt="{}"{} loading="lazy">', url, description, width)
