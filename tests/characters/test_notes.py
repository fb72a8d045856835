import pytest

from tests.support.character_api import get_readable_notes, write_note

KINDS = ("shared", "private", "game_master")


def write_all_notes(game, character):
    for kind in KINDS:
        assert write_note(game.gwen, character, kind, f"marker-{kind}").status_code == 200


@pytest.mark.parametrize(
    ("reader", "kinds"), [("gwen", KINDS), ("ana", KINDS[:2]), ("ben", KINDS[:1]), ("sam", KINDS[:1])]
)
def test_note_visibility_depends_on_kind_and_member(exalted, azure, reader, kinds):
    write_all_notes(exalted, azure)
    user = getattr(exalted, reader)

    assert tuple(get_readable_notes(user, azure)) == kinds
    page = user.client.get(f"/characters/{azure}/notes/").text
    for kind in KINDS:
        assert (f"marker-{kind}" in page) == (kind in kinds)
        assert user.client.get(f"/characters/{azure}/notes/{kind}/").status_code == (200 if kind in kinds else 404)


def test_npc_notes_are_hidden_from_players(exalted):
    guard = exalted.create_character("Guard", npc=True)
    write_all_notes(exalted, guard)
    assert get_readable_notes(exalted.ana, guard) == {}
    assert "marker" not in exalted.ana.client.get(f"/characters/{guard}/notes/").text


def test_player_can_write_notes_of_own_character_only(exalted, azure):
    attempts = [
        (exalted.ana, "private"),
        (exalted.ana, "game_master"),
        (exalted.ben, "shared"),
        (exalted.olga, "shared"),
    ]
    assert [write_note(user, azure, kind, "Mine").status_code for user, kind in attempts] == [200, 404, 403, 404]
    assert get_readable_notes(exalted.gwen, azure) == {"private": "Mine"}


def test_notes_are_not_logged_and_can_be_erased(exalted, azure):
    write_note(exalted.ana, azure, "shared", "Regretted at once")
    write_note(exalted.ana, azure, "shared", "", version=1)
    assert (get_readable_notes(exalted.gwen, azure), len(exalted.get_log_payloads())) == ({}, 1)


def test_stale_note_edit_conflicts_and_shows_both_texts(exalted, azure):
    write_note(exalted.gwen, azure, "shared", "Gwen's words")
    assert write_note(exalted.ana, azure, "shared", "Ana's words").status_code == 409

    page = exalted.ana.client.post(f"/characters/{azure}/notes/shared/", {"text": "Ana's words", "version": 0}).text
    assert "Ana&#x27;s words</textarea>" in page
    assert "Gwen&#x27;s words</blockquote>" in page
    assert get_readable_notes(exalted.ana, azure) == {"shared": "Gwen's words"}


def test_html_in_note_is_escaped(exalted, azure):
    write_note(exalted.ana, azure, "shared", '**Bold** <img src=x hx-get="/">')
    assert "<strong>Bold</strong> &lt;img" in exalted.ben.client.get(f"/characters/{azure}/notes/").text
