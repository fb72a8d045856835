"""Views that show and edit the journal."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from audit.search import BeforeCursorQuery
from campaigns.models import Member
from campaigns.permissions import get_member_or_404
from characters.visibility import get_viewer_or_404
from core.exceptions import ConflictError, InvalidInputError
from journal.models import Kind, Part
from journal.permissions import can_edit_note, check_can_edit_note
from journal.recaps.selectors import Recap, get_started_scene_titles
from journal.selectors import get_journal_note_or_404, get_notes_by_number, get_upcoming_notes
from journal.services import update_journal_note
from journal.stories import get_latest_played_story, get_stories, get_story_or_404
from journal.wiki.links import LinkResolver
from pages.shortcuts import render_campaign_page

SCENES_PER_PAGE = 12


@require_safe
def story_detail(request: HttpRequest, campaign_id: str, number: int | None = None) -> HttpResponse:
    """Show the notes, recap and scenes (latest first) of story `number`, by default the current story."""
    viewer = get_viewer_or_404(request, campaign_id)
    member = viewer.member
    stories = get_stories(member)
    story = get_latest_played_story(stories) if number is None else get_story_or_404(stories, number)
    before = min(BeforeCursorQuery.from_query(request.GET).before or story.scenes.stop, story.scenes.stop)
    scenes = range(before - 1, story.scenes.start - 1, -1)
    story_notes = get_notes_by_number(member, Part.STORY, [story.number])[story.number]
    scene_notes = get_notes_by_number(member, Part.SCENE, scenes[:SCENES_PER_PAGE])
    link_resolver = LinkResolver(viewer)
    link_resolver.resolve_texts(
        *(note.text for notes in (story_notes, *scene_notes.values()) for note in notes.values())
    )
    return render_campaign_page(
        request,
        viewer,
        "journal/story.html",
        stories=stories[::-1],
        story=story,
        link_resolver=link_resolver,
        notes=story_notes,
        recap=Recap(viewer.campaign, story),
        scenes=scene_notes,
        planned_titles=get_started_scene_titles(viewer, scenes[:SCENES_PER_PAGE]),
        upcoming_notes=[] if story.ended else get_upcoming_notes(member),
        next_cursor=scenes[SCENES_PER_PAGE - 1] if scenes[SCENES_PER_PAGE:] else None,
        writable_kinds=[kind.value for kind in Kind if can_edit_note(member, kind)],
    )


@require_safe
def journal_note_redirect(request: HttpRequest, campaign_id: str, part: str, number: int) -> HttpResponse:
    """A stable URL for the notes of a story or scene. An undo or later scenes can move them to another page."""
    member = get_member_or_404(request, campaign_id)
    get_journal_note_or_404(member, part, number, Kind.TITLE)
    return redirect(_get_note_url(member, part, number))


def _get_note_url(member: Member, part: str, number: int) -> str:
    stories = get_stories(member)
    # The current story's page also shows the notes of stories and scenes that have not begun.
    story = next(
        (story for story in stories if (number == story.number if part == Part.STORY else number in story.scenes)),
        stories[-1],
    )
    args = [member.campaign_id, str(story.number)]
    if part == Part.STORY:
        return reverse("journal", args=args)
    query = {"before": number + 1} if story.scenes.stop - number > SCENES_PER_PAGE else None
    return reverse("journal", args=args, query=query, fragment=f"scene-{number}")


@require_http_methods(["GET", "POST"])
def journal_note_edit(request: HttpRequest, campaign_id: str, part: str, number: int, kind: str) -> HttpResponse:
    """Edit a journal note on a separate page, so that no stray click or live refresh discards the input."""
    viewer = get_viewer_or_404(request, campaign_id)
    member = viewer.member
    note = get_journal_note_or_404(member, part, number, kind)
    return_url = _get_note_url(member, part, number)

    text = note.text
    version = str(note.version)
    error = None
    if request.method == "GET":
        check_can_edit_note(member, kind)
    else:
        text = request.POST.get("text", "")
        version = request.POST.get("version", "")
        try:
            update_journal_note(member, part, number, kind, {"text": text, "version": version})
            return redirect(return_url)
        except (InvalidInputError, ConflictError) as exception:
            error = exception
            if error.code == "edit_conflict":
                # The response shows the conflicting text, so a second save may overwrite that version.
                note = get_journal_note_or_404(member, part, number, kind)
                version = str(note.version)
    context = {"note": note, "text": text, "version": version, "error": error, "return_url": return_url}
    response = render_campaign_page(request, viewer, "journal/note_form.html", **context)
    response.status_code = error.status if error else 200
    return response
