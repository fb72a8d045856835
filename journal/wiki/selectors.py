"""Queries for wiki pages and their revisions, as one member may read them."""

from django.db.models import Q, QuerySet

from campaigns.models import Member
from characters.models import Character
from characters.visibility import Viewer
from core.exceptions import ForbiddenError, NotFoundError
from journal.index.text import normalize_name
from journal.models import Audience, WikiNotice, WikiPage, WikiReader, WikiRevision
from journal.models.wiki import AbstractWikiContent
from journal.wiki.permissions import is_editor, is_manager
from journal.wiki.schemas import PageFilters

HOUSE_RULES_TITLE = "Our table"
TEXT_FIELDS = ("text", "secret_text")
MAX_PAGES_ABOUT = 20


def get_visible_pages(member: Member) -> QuerySet[WikiPage]:
    """The wiki's read filter. The pages still have their `secret_text`: see `redact_content`."""
    pages = WikiPage.objects.filter(campaign=member.campaign_id)
    if member.is_game_master:
        return pages
    is_reader = Q(pk__in=WikiReader.objects.filter(member=member.number).values("page"), audience=Audience.CHOSEN)
    return pages.filter(Q(audience=Audience.TABLE) | Q(owner=member.number) | is_reader)


def redact_content[Content: AbstractWikiContent](member: Member, content: Content) -> Content:
    """Clear `secret_text` in place unless `member` is a game master. The result must not be saved."""
    if not member.is_game_master:
        content.secret_text = ""
    return content


def get_unredacted_page_or_404(member: Member, page_id: str) -> WikiPage:
    try:
        return get_visible_pages(member).get(pk=page_id)
    except WikiPage.DoesNotExist:
        raise NotFoundError("There is no such page.") from None


def get_page_or_404(member: Member, page_id: str) -> WikiPage:
    return redact_content(member, get_unredacted_page_or_404(member, page_id))


def list_pages(member: Member) -> list[WikiPage]:
    """Return the visible pages by title, without their texts."""
    return list(get_visible_pages(member).defer(*TEXT_FIELDS).order_by("name", "created_at"))


def filter_pages(pages: list[WikiPage], filters: PageFilters) -> list[WikiPage]:
    if tag := normalize_name(filters.tag):
        pages = [page for page in pages if tag in map(normalize_name, page.tags)]
    if filters.directory:
        pages = [page for page in pages if f"{page.directory}/".startswith(f"{filters.directory}/")]
    return pages


def get_pages_about(member: Member, character_id: str) -> list[WikiPage]:
    pages = get_visible_pages(member).filter(character=character_id).order_by("created_at")[:MAX_PAGES_ABOUT]
    return [redact_content(member, page) for page in pages]


def get_house_rules_page(member: Member) -> WikiPage | None:
    """Return the oldest visible page titled HOUSE_RULES_TITLE. A player's page can't set the table's rules."""
    pages = get_visible_pages(member).filter(name=normalize_name(HOUSE_RULES_TITLE), owner=None)
    page = pages.order_by("created_at").first()
    return page and redact_content(member, page)


def get_page_character(viewer: Viewer, page: WikiPage) -> Character | None:
    """Return the character that `page` is about, if `viewer` can see it."""
    characters = viewer.visible_identities.values() if page.character_id else ()
    return next((character for character in characters if character.pk == page.character_id), None)


def get_reader_numbers(member: Member, page: WikiPage) -> list[int]:
    """Return the chosen readers, or nothing if `member` does not manage `page`."""
    if page.audience != Audience.CHOSEN or not is_manager(member, page):
        return []
    return sorted(page.readers.values_list("member", flat=True))


def get_visible_revisions(member: Member, page: WikiPage) -> QuerySet[WikiRevision]:
    """Return the revisions whose text `member` could read when it was current, newest first."""
    revisions = page.revisions.order_by("-version")
    return revisions if is_manager(member, page) else revisions.filter(version__gte=page.shared_version)


def list_revisions(member: Member, page: WikiPage) -> QuerySet[WikiRevision]:
    _check_can_read_history(member, page)
    revisions = get_visible_revisions(member, page).defer(*TEXT_FIELDS)
    return revisions if member.is_game_master else revisions.filter(is_secret=False)


def get_revision_or_404(member: Member, page: WikiPage, version: int) -> WikiRevision:
    if revision := list_revisions(member, page).defer(None).filter(version=version).first():
        return redact_content(member, revision)
    raise NotFoundError(f"{page.title} has no version {version}.")


def get_shown_page(member: Member) -> WikiPage | None:
    """Return the page that was last shown to `member` and that they have not dismissed."""
    notices = WikiNotice.objects.filter(campaign=member.campaign_id, member=member.number)
    page = get_visible_pages(member).filter(notices__in=notices).order_by("-notices__pk").first()
    return page and redact_content(member, page)


def _check_can_read_history(member: Member, page: WikiPage) -> None:
    if not is_editor(member, page):
        raise ForbiddenError(f"Only those who may edit {page.title} can read its earlier versions.")
