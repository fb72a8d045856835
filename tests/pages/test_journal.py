import pytest

from core.markdown import render_markdown


def post_note(game, user, note_path, text, version=0):
    return user.client.post(f"/campaigns/{game.id}/journal/{note_path}/", {"text": text, "version": version})


def test_shared_notes_are_visible_to_all_and_secret_notes_only_to_game_master(exalted):
    post_note(exalted, exalted.gwen, "story/1/title", "The Seal")
    post_note(exalted, exalted.ana, "scene/1/shared", "We **ran**.")
    post_note(exalted, exalted.gwen, "scene/1/game_master", "The mayor lies.")
    url = f"/campaigns/{exalted.id}/journal/"
    spectator_html = exalted.sam.client.get(url).text
    game_master_html = exalted.gwen.client.get(url).text
    assert "Story 1: The Seal" in spectator_html
    assert "We <strong>ran</strong>." in spectator_html
    assert "The mayor lies." not in spectator_html
    assert "The mayor lies." in game_master_html


@pytest.mark.parametrize(
    ("username", "note_path", "status"),
    [
        ("sam", "story/1/shared", 403),
        ("ana", "story/1/title", 403),
        ("ana", "story/1/game_master", 404),
        ("gwen", "scene/2/shared", 404),
        ("gwen", "day/1/shared", 404),
    ],
)
def test_unauthorized_or_unknown_note_is_not_saved(exalted, username, note_path, status):
    assert post_note(exalted, getattr(exalted, username), note_path, "Words").status_code == status
    assert not exalted.campaign.journal_notes.exists()


def test_stale_version_returns_409_with_both_texts(exalted):
    post_note(exalted, exalted.ana, "story/1/shared", "Ana's words")
    response = post_note(exalted, exalted.ben, "story/1/shared", "Ben wrote more")
    assert response.status_code == 409
    assert all(
        expected in response.text for expected in ("Ana&#x27;s words", "Ben wrote more", 'name="version" value="1"')
    )
    assert post_note(exalted, exalted.ben, "story/1/shared", "Both", version=1).status_code == 302


def test_api_reads_and_updates_journal_notes(exalted):
    path = f"/api/v1/campaigns/{exalted.id}/journal/"
    original = exalted.gwen.api_client.get(f"{path}scene/1/title/").json()
    updated = exalted.gwen.api_client.patch(f"{path}scene/1/title/", original | {"text": "The gate"}).json()
    assert (
        exalted.sam.api_client.get(path).json()["results"]
        == [updated]
        == [original | {"text": "The gate", "version": 1}]
    )
    assert exalted.gwen.api_client.patch(f"{path}scene/1/title/", original | {"text": "Stale"}).status_code == 409
    assert exalted.gwen.api_client.patch(f"{path}scene/1/title/", updated | {"text": "Two\nlines"}).status_code == 400


@pytest.mark.parametrize(
    "text", ["<script>x</script>", "![a](https://example.org/a.png)", "[a](javascript:x)", "a|b\n-:|-\n1|2"]
)
def test_markdown_output_has_no_scripts_images_or_styles(text):
    assert not any(markup in render_markdown(text) for markup in ("<script", "<img", 'href="javascript', "style="))


@pytest.mark.parametrize("part", ["scene", "story"])
def test_notes_of_next_part_stay_readable_and_editable_after_its_start_is_undone(exalted, part):
    ending = exalted.run_action(f"end-{part}")
    post_note(exalted, exalted.gwen, f"{part}/2/game_master", "The mayor lies.")
    exalted.run_action("undo", entry=ending.number)
    url = f"/campaigns/{exalted.id}/journal/"
    assert "The mayor lies." in exalted.gwen.client.get(url).text
    assert "Not begun" not in exalted.ana.client.get(url).text
    assert post_note(exalted, exalted.gwen, f"{part}/2/shared", "We ran.").status_code == 302
    player_html = exalted.ana.client.get(url).text
    assert ("Not begun" in player_html, "We ran." in player_html, "mayor" in player_html) == (True, True, False)
    assert post_note(exalted, exalted.gwen, f"{part}/3/shared", "Too early.").status_code == 404
