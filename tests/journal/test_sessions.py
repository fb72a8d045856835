"""Game sessions, their recaps, stars and the Previously card."""

from datetime import timedelta
from io import BytesIO

import pytest
from django.utils import timezone

from archives.importer import import_campaign
from rules.registry import GAMES
from tests.support.journal import JournalCampaign
from tests.test_query_counts import count_queries

FATAL_DAMAGE = {
    "exalted": ("take-damage", {"kind": "bashing", "levels": 7}),
    "rising_legends": ("damage", {"dice": 20, "faces": {"damage": [12] * 20}}),
}


@pytest.fixture(params=GAMES)
def game(request, db):
    return JournalCampaign(request.param)


def say(game, text, actor=None, **data):
    return game.run_action("say", actor=actor or game.ana, text=text, **data).number


def play_session(game, title="The Ford"):
    game.run_action("start-session", title=title)
    game.run_action("start-scene", planned_scene=game.plan_scene("Ambush", characters=[game.raksha]))
    game.run_action("end-session")


def has_card(game, path="", actor=None):
    return "<h2>Previously</h2>" in game.get_html(path, actor or game.ana)


def advance_clock(monkeypatch, **duration):
    now = timezone.now() + timedelta(**duration)
    monkeypatch.setattr(timezone, "now", lambda: now)


def test_session_has_date_title_and_those_who_acted_in_public(game):
    game.request_api("post", "actions/start-session/", {"date": "2026-06-05"}, status=201)
    say(game, "Here")
    say(game, "A secret", game.ben, audience="private")
    game.request_api("post", "actions/end-session/", {"title": "The Ford"}, status=201)
    say(game, "Too late", game.ben)
    (session,) = game.list_results("sessions/", game.sam)
    expected = {"number": 1, "title": "The Ford", "date": "2026-06-05", "attendees": [1, 2], "ended": True}
    assert {name: session[name] for name in expected} == expected
    assert "With gwen, ana" in game.get_html("sessions/1/", game.sam)
    assert game.list_results("search/", game.sam, q="ford", kind="session")[0]["title"] == "Session 1: The Ford"


def test_game_master_edits_details_with_conflict_check(game):
    game.run_action("start-session")
    form = {"title": "Mine", "date": "2026-06-06", "attendees": [1, 3]}
    game.request_api("patch", "sessions/1/", {"title": "Theirs", "version": 1})
    response = game.gwen.client.post(f"{game.path}sessions/1/edit/", form | {"version": 1})
    assert response.status_code == 409
    assert "Theirs" in response.text
    assert "Mine" in response.text
    game.gwen.client.post(f"{game.path}sessions/1/edit/", form | {"version": 2})
    session = game.request_api("get", "sessions/1/")
    assert {name: session[name] for name in form} == form
    game.request_api("patch", "sessions/1/", {"attendees": [99]}, status=400)
    game.request_api("patch", "sessions/1/", {"title": "No"}, actor=game.ana, status=403)


def test_sessions_alternate_and_follow_undo(game):
    game.request_api("post", "actions/end-session/", status=409)
    game.request_api("post", "actions/start-session/", {"audience": "private"}, status=400)
    game.run_action("undo", entry=game.run_action("start-session", title="Mistake").number)
    assert game.list_results("sessions/") == game.list_results("search/", q="mistake", kind="session") == []
    # An earlier `last_seen_entry` causes a dry run, which must not store a session.
    game.run_action("advance-time")
    game.run_action("start-session", title="Real", last_seen_entry=game.campaign.head - 1)
    game.request_api("post", "actions/start-session/", status=409)
    game.run_action("undo", entry=game.run_action("end-session").number)
    assert [(row["number"], row["title"], row["ended"]) for row in game.list_results("sessions/")] == [
        (1, "Real", False)
    ]


def test_recap_tells_scenes_meetings_fights_and_who_fell(game):
    spy = game.create_character("Spy", npc=True, hidden=True)
    game.run_action("start-session")
    game.run_action("start-scene", planned_scene=game.plan_scene("Ambush", characters=[game.raksha]))
    game.run_action("set-turn-order", characters=[game.hero, game.raksha, spy])
    assert game.get_recap_texts()["Fights"] == ["A fight in scene 2: Azure Sky and Raksha."]
    action, data = FATAL_DAMAGE[game.system]
    game.run_action(action, game.hero, **data)
    game.run_action("end-scene", send_away=[game.raksha])
    game.run_action("set-status", game.hero, status="dead")
    game.request_api("patch", "journal/scene/3/title/", {"text": "The wake", "version": 0})
    game.run_action("end-session")
    game.run_action("start-scene", planned_scene=game.plan_scene("Next week"))

    recap = game.get_recap_texts()
    assert recap["Scenes"] == ["Scene 2: Ambush", "Scene 3: The wake"]
    assert recap["Met"] == ["Raksha"]
    assert recap["Fights"] == ["A fight in scene 2, over in 1 round: Azure Sky and Raksha."]
    fall, death = recap["The fallen"]
    assert (fall.startswith("Azure Sky "), death) == (True, "Azure Sky is now dead.")
    assert game.get_recap_texts("stories/1/") == recap | {"Scenes": [*recap["Scenes"], "Scene 4: Next week"]}


def test_recap_has_every_botch_and_its_price(exalted, azure):
    exalted.run_action("roll", azure, dice=1, label="Leap", faces={"roll": [1]})
    for consequence, note in [("other", "The shrine burns"), ("none", "")]:
        exalted.run_action("virtue-roll", azure, virtue="valor", faces={"virtue": [7, 7, 7, 7]})
        exalted.run_action("override-virtue", azure, faces={"limit": [1] * (6 - exalted.get_sheet(azure).limit)})
        exalted.run_action("resolve-botch", azure, consequence=consequence, note=note)
    recap = exalted.ana.api_client.get(f"/api/v1/campaigns/{exalted.id}/stories/1/recap/").json()
    assert [line["text"] for line in recap["sections"]["Botches"]] == [
        "Azure Sky botches: Leap.",
        "Azure Sky has botched the Limit roll.",
        "The Storyteller names the price of Azure Sky's botch. “The shrine burns”",
        "Azure Sky has botched the Limit roll.",
        "Nothing more comes of Azure Sky's botch.",
    ]


def test_any_member_stars_and_only_public_entries_reach_the_recap(game):
    game.run_action("start-session")
    public, private = say(game, "We burn the boats"), say(game, "I keep one", audience="private")
    assert "Starred" not in game.get_html("sessions/1/")
    for _ in range(2):
        game.request_api("put", f"log/{public}/star/", actor=game.sam)
    game.request_api("put", f"log/{private}/star/", actor=game.ana)
    game.request_api("put", f"log/{private}/star/", actor=game.ben, status=404)

    assert game.list_results("stars/", game.ben) == [{"entry": public, "member": 4}]
    (line,) = game.get_recap_texts()["Starred"]
    assert "We burn the boats" in line
    assert "We burn the boats" in game.get_html("sessions/1/")
    assert f'disabled aria-pressed="true" aria-label="Star entry {public}"' in game.get_html("log/", game.ben)

    game.request_api("delete", f"log/{public}/star/", actor=game.ben, status=403)
    response = game.gwen.client.post(f"{game.path}log/{public}/star/", {"starred": "false"})
    assert 'aria-pressed="false"' in response.text
    assert "Starred" not in game.get_html("sessions/1/")


def test_erased_message_leaves_cached_recaps(game):
    game.run_action("start-session")
    game.request_api("put", f"log/{(number := say(game, 'Regretted words'))}/star/")
    game.run_action("end-session")
    assert "Regretted words" in game.get_html("sessions/1/")
    assert game.get_html().count("Regretted words") > 1
    game.request_api("delete", f"messages/{number}/", actor=game.ana)
    assert "Regretted words" not in game.get_html("sessions/1/") + game.get_html()


@pytest.mark.parametrize(
    ("subject", "api_path", "page_path"),
    [("session", "sessions/1/recap/", "sessions/1/"), ("story", "stories/1/recap/", "journal/1/")],
)
def test_game_master_edits_recap_and_can_restore_generated_one(game, subject, api_path, page_path):
    play_session(game)
    edit_path = f"recaps/{subject}/1/"
    assert "- Scene 2: Ambush" in game.get_html(edit_path)
    game.request_api("patch", api_path, {"text": "No"}, actor=game.ana, status=403)
    recap = game.request_api("patch", api_path, {"text": "They met *Ysmé*.", "version": 0})
    assert recap["markdown"].endswith("\n\nThey met *Ysmé*.\n")
    assert "<em>Ysmé</em>" in game.get_html(page_path, game.ana)
    assert game.list_results("search/", game.ana, q="ysme")[0]["kind"] == "recap"

    response = game.gwen.client.post(game.path + edit_path, {"text": "My words", "version": 0})
    assert response.status_code == 409
    assert all(text in response.text for text in ("My words", "Ysmé", 'name="version" value="1"'))
    game.gwen.client.post(game.path + edit_path, {"text": "Ignored", "version": 1, "discard": ""})
    assert "Scene 2: Ambush" in game.request_api("get", api_path)["markdown"]
    assert "Starred" not in game.get_recap_texts()


def test_card_follows_ended_session_until_each_member_dismisses_it(game):
    assert not has_card(game)
    play_session(game)
    assert has_card(game, f"/characters/{game.hero}/")
    assert "Scene 2: Ambush" in game.get_html(actor=game.ana)
    assert "<h2>Previously</h2>" not in game.get_html(actor=game.ana, **{"Brink-Refresh": "0"})
    game.ana.client.post(f"{game.path}previously/dismiss/", {"session": 1})
    assert (has_card(game), has_card(game, actor=game.ben)) == (False, True)

    play_session(game, "The Bridge")
    game.ana.client.post(f"{game.path}previously/dismiss/", {"session": 1})
    assert has_card(game)


def test_card_returns_after_absence_with_edited_recap_and_due_items(db, monkeypatch):
    game = JournalCampaign("exalted")
    play_session(game)
    game.run_action("ask-virtue-roll", game.hero, virtue="valor")
    game.request_api("patch", "sessions/1/recap/", {"text": "The boats burned."})
    game.ana.client.post(f"{game.path}previously/dismiss/", {"session": 1})
    advance_clock(monkeypatch, days=13)
    game.run_action("start-session")
    card = (
        game.get_html(f"/characters/{game.hero}/", game.ana)
        .partition("<h2>Previously</h2>")[2]
        .partition("</section>")[0]
    )
    assert all(text in card for text in ("Session 1: The Ford", "The boats burned.", "is asked to roll Valor"))


def test_card_has_story_recap_without_sessions_and_spares_regular_visitors(game, monkeypatch):
    game.run_action("set-hidden", game.raksha, hidden=False)
    for _ in range(3):
        assert not has_card(game)
        advance_clock(monkeypatch, days=3)
    assert (has_card(game), has_card(game, actor=game.ben)) == (False, True)
    assert "Story 1</a>" in game.get_html(actor=game.ben)


def test_undismissed_card_costs_no_query_in_live_refresh(game):
    def count_refresh_queries():
        game.get_html(actor=game.ana)
        game.run_action("advance-time")
        return count_queries(lambda: game.ana.client.get(game.path, headers={"Brink-Refresh": "0"}))

    baseline = count_refresh_queries()
    play_session(game)
    assert count_refresh_queries() == baseline


def test_export_carries_plans_sessions_recaps_and_stars(game):
    page_id = game.request_api("post", "wiki/", {"title": "The Ford"})["id"]
    game.plan_scene("Revenge", notes="Ysmé returns", characters=[game.raksha], pages=[page_id])
    play_session(game)
    game.request_api("patch", "sessions/1/", {"attendees": [1, 3]})
    game.request_api("patch", "sessions/1/recap/", {"text": "The boats burned."})
    game.request_api("put", "log/1/star/", actor=game.ana)

    def read_journal():
        scenes = [
            (scene["title"], scene["notes"], scene["status"], len(scene["characters"]), len(scene["pages"]))
            for scene in game.list_results("planned-scenes/")
        ]
        recap = game.request_api("get", "sessions/1/recap/")
        del recap["session"]["version"]
        return scenes, recap, game.list_results("stars/"), len(game.list_results("search/", q="ysme"))

    expected = read_journal()
    archive = game.gwen.api_client.get(f"/api/v1{game.path}export/").getvalue()
    game.path = f"/campaigns/{import_campaign(game.gwen.user, BytesIO(archive))}/"
    assert read_journal() == expected
