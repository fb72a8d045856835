"""Creating, editing, sharing and deleting wiki pages. Each function that returns a page redacts it for the member."""

import re
from collections.abc import Collection
from typing import Any

from campaigns.locks import lock_campaign
from campaigns.models import Member, Role
from characters.visibility import Viewer
from core.exceptions import ConflictError, InvalidInputError
from core.schemas import MAX_LONG_TEXT_LENGTH, validate_input
from journal.index.text import normalize_name
from journal.models import Audience, WikiNotice, WikiPage, WikiReader
from journal.models.wiki import CONTENT_FIELDS
from journal.wiki.merge import merge_texts
from journal.wiki.permissions import check_can_edit_page, check_can_manage_page
from journal.wiki.pictures import delete_unused_pictures, get_embedded_picture_names
from journal.wiki.renames import record_former_name, rewrite_links
from journal.wiki.revisions import insert_pages, save_content
from journal.wiki.schemas import PageCreate, PageUpdate, TaskUpdate
from journal.wiki.selectors import (
    TEXT_FIELDS,
    get_page_or_404,
    get_reader_numbers,
    get_revision_or_404,
    get_unredacted_page_or_404,
    get_visible_pages,
    get_visible_revisions,
    redact_content,
)

MAX_PAGES = 5_000
MAX_PAGES_PER_PLAYER = 500

_TASK_CHECKBOX = re.compile(r"\[[ xX]\]")


def create_page(member: Member, data: object) -> WikiPage:
    """Validate `data` as `PageCreate` and create the page."""
    member.check_can_play()
    params = validate_input(PageCreate, data)
    if params.secret_text:
        member.check_game_master()
    is_player = not member.is_game_master
    page = WikiPage(
        campaign_id=member.campaign_id,
        audience=Audience.GAME_MASTER,
        owner=member.number if is_player else None,
        players_can_edit=is_player,
        character_id=params.character and Viewer(member).get_character_or_404(params.character).pk,
        updated_by=member.number,
        **params.model_dump(include=set(CONTENT_FIELDS)),
    )
    default_audience = Audience.CHOSEN if params.readers else Audience.TABLE if is_player else Audience.GAME_MASTER
    with lock_campaign(member.campaign):
        check_page_limit(member.campaign_id, 1)
        if is_player and member.campaign.wiki_pages.filter(owner=member.number).count() >= MAX_PAGES_PER_PLAYER:
            raise ConflictError(f"A player can create at most {MAX_PAGES_PER_PLAYER} pages.")
        _check_title_is_available(member, page.title, page.directory)
        insert_pages([page])
        _update_sharing(member, page, params.audience or default_audience, params.readers, params.players_can_edit)
    return page


def update_page(member: Member, page_id: str, data: object) -> WikiPage:
    """Validate `data` as `PageUpdate` and apply it, merged with any edits since its `version`."""
    with lock_campaign(member.campaign) as campaign:
        page = get_unredacted_page_or_404(member, page_id)
        check_can_edit_page(member, page)
        params = validate_input(PageUpdate, data)
        content = params.model_dump(include=set(CONTENT_FIELDS), exclude_none=True)
        # A player's client may send back the empty `secret_text` that it read.
        if not member.is_game_master and content.pop("secret_text", ""):
            member.check_game_master()
        if params.version and params.version != page.version:
            content = _merge_content(member, page, content, params.version)

        old_title = page.title
        old_audience = page.audience
        title = content.get("title", page.title)
        is_renamed = normalize_name(title) != page.name
        if is_renamed or content.get("directory", page.directory) != page.directory:
            _check_title_is_available(member, title, content.get("directory", page.directory))
        if is_renamed:
            record_former_name(campaign.pk, old_title, page_id=page.pk, is_secret=page.is_game_master_only)
        save_content(page, content, member.number)
        _update_sharing(member, page, params.audience, params.readers, params.players_can_edit)
        if is_renamed or page.audience != old_audience:
            rewrite_links(campaign, page, member.number)
            # The page may link to itself.
            page.refresh_from_db()
    return redact_content(member, page)


def restore_revision(member: Member, page_id: str, version: int) -> WikiPage:
    """Save the content of `version` as a new version."""
    revision = get_revision_or_404(member, get_page_or_404(member, page_id), version)
    return update_page(member, page_id, {field: getattr(revision, field) for field in CONTENT_FIELDS})


def erase_history(member: Member, page_id: str) -> None:
    """Delete every revision except the current one."""
    with lock_campaign(member.campaign):
        page = get_page_or_404(member, page_id)
        member.check_game_master()
        member.check_can_play()
        picture_names = _get_historical_picture_names(page)
        page.revisions.filter(version__lt=page.version).delete()
        delete_unused_pictures(member, picture_names)


def set_task(member: Member, page_id: str, data: object) -> None:
    """Validate `data` as `TaskUpdate`, and check or uncheck that task if its line is otherwise unchanged."""
    with lock_campaign(member.campaign):
        page = get_unredacted_page_or_404(member, page_id)
        check_can_edit_page(member, page)
        params = validate_input(TaskUpdate, data)
        field = "secret_text" if params.is_secret else "text"
        if params.is_secret:
            member.check_game_master()
        base = get_visible_revisions(member, page).filter(version=params.version).first()
        lines = getattr(page, field).split("\n")
        checkbox = "[x]" if params.checked else "[ ]"

        def build_line(source_lines: list[str]) -> str | None:
            line = "".join(source_lines[params.line : params.line + 1])
            return _TASK_CHECKBOX.sub(checkbox, line, count=1) if _TASK_CHECKBOX.search(line) else None

        new_line = build_line(lines)
        if not (base and new_line and new_line == build_line(getattr(base, field).split("\n"))):
            raise ConflictError("This task has been edited or moved since the page was loaded.", code="stale")
        lines[params.line] = new_line
        save_content(page, {field: "\n".join(lines)}, member.number)


def delete_page(member: Member, page_id: str) -> None:
    """Delete the page, its history and the pictures that no other text embeds."""
    with lock_campaign(member.campaign):
        page = get_unredacted_page_or_404(member, page_id)
        check_can_manage_page(member, page)
        if not member.is_game_master and page.revisions.exclude(updated_by=member.number).exists():
            game_master = member.campaign.game.game_master
            raise ConflictError(f"Others have written in {page.title}, so only the {game_master} can delete it.")
        picture_names = _get_historical_picture_names(page)
        page.delete()
        delete_unused_pictures(member, picture_names)


def show_page(game_master: Member, page_id: str) -> None:
    """Show the page to all of its readers again."""
    with lock_campaign(game_master.campaign):
        page = get_page_or_404(game_master, page_id)
        game_master.check_game_master()
        game_master.check_can_play()
        if page.audience == Audience.GAME_MASTER:
            raise ConflictError(f"{page.title} is not shared with the table or with chosen players.")
        _create_notices(page, _get_audience_numbers(game_master, page))


def dismiss_notice(member: Member, page_id: str) -> None:
    notices = get_unredacted_page_or_404(member, page_id).notices.filter(member=member.number)
    if notices.exists():
        with lock_campaign(member.campaign):
            notices.delete()


def check_page_limit(campaign_id: str, new_page_count: int) -> None:
    if WikiPage.objects.filter(campaign=campaign_id).count() + new_page_count > MAX_PAGES:
        raise ConflictError(f"A wiki can have at most {MAX_PAGES:,} pages.")


def _check_title_is_available(member: Member, title: str, directory: str) -> None:
    if get_visible_pages(member).filter(name=normalize_name(title), directory=directory).exists():
        detail = f"There is already a page called {title}{f' in {directory}' if directory else ''}."
        raise ConflictError(detail, code="title_taken", fields={"title": [detail]})


def _merge_content(member: Member, page: WikiPage, content: dict[str, Any], version: int) -> dict[str, Any]:
    """Return `content`, an edit of `version`, rebased onto the current version."""
    base = get_visible_revisions(member, page).filter(version=version).first()
    merged = {}
    for field, value in content.items():
        current_value = getattr(page, field)
        if value == current_value or (base and value == getattr(base, field)):
            continue
        if base and current_value == getattr(base, field):
            merged[field] = value
            continue
        text = merge_texts(getattr(base, field), current_value, value) if base and field in TEXT_FIELDS else None
        if text is None or len(text) > MAX_LONG_TEXT_LENGTH:
            raise ConflictError("Someone else changed the same part since you opened it.", code="edit_conflict")
        merged[field] = text
    return merged


def _update_sharing(
    member: Member, page: WikiPage, audience: str | None, readers: list[int] | None, players_can_edit: bool | None
) -> None:
    """Apply the arguments that are not None. If `member` is a game master, show the page to its new readers."""
    old_readers = get_reader_numbers(member, page)
    audience = audience or page.audience
    if readers and audience != Audience.CHOSEN:
        raise InvalidInputError.for_field("readers", f"Readers need the audience chosen, not {audience}.")
    readers = sorted(set(old_readers if readers is None else readers)) if audience == Audience.CHOSEN else []
    players_can_edit = page.players_can_edit if players_can_edit is None else players_can_edit
    if (audience, readers, players_can_edit) == (page.audience, old_readers, page.players_can_edit):
        return
    check_can_manage_page(member, page)
    if audience == Audience.CHOSEN and not readers:
        raise InvalidInputError.for_field("readers", "Choose at least one reader.")
    if unknown_numbers := set(readers) - set(member.campaign.members.values_list("number", flat=True)):
        raise InvalidInputError.for_field("readers", f"The campaign has no member {min(unknown_numbers)}.")

    old_numbers = _get_audience_numbers(member, page)
    page.audience = audience
    page.players_can_edit = players_can_edit
    page.shared_version = page.version
    page.save(update_fields=["audience", "players_can_edit", "shared_version"])
    page.readers.all().delete()
    WikiReader.objects.bulk_create(WikiReader(page=page, member=number) for number in readers)
    new_numbers = _get_audience_numbers(member, page)
    page.notices.exclude(member__in=new_numbers).delete()
    if member.is_game_master:
        _create_notices(page, new_numbers - old_numbers)


def _get_audience_numbers(manager: Member, page: WikiPage) -> set[int]:
    """Return the current members, other than game masters, with whom `page` is shared."""
    members = manager.campaign.members.filter(removed=False).exclude(role=Role.GAME_MASTER)
    if page.audience != Audience.TABLE:
        members = members.filter(number__in=get_reader_numbers(manager, page))
    return set(members.values_list("number", flat=True))


def _create_notices(page: WikiPage, member_numbers: Collection[int]) -> None:
    page.notices.filter(member__in=member_numbers).delete()
    WikiNotice.objects.bulk_create(
        WikiNotice(campaign_id=page.campaign_id, page=page, member=number) for number in member_numbers
    )


def _get_historical_picture_names(page: WikiPage) -> set[str]:
    rows = page.revisions.values_list(*TEXT_FIELDS)
    return {name for texts in rows for text in texts for name in get_embedded_picture_names(text)}
