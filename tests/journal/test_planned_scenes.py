import pytest

from archives.verification import verify_stored_campaign
from rules.registry import GAMES
from tests.support.journal import JournalCampaign
from tests.test_query_counts import count_queries


@pytest.fixture(params=GAMES)
def game(request, db):
    return JournalCampaign(request.param)


def get_statuses(game):
    return [(scene["title"], scene["status"]) for scene in game.list_results("planned-scenes/")]


def start_scene(game, scene_id, **data):
    return game.request_api("post", "actions/start-scene/", {"planned_scene": scene_id, **data}, status=201)


def test_start_shows_cast_and_notes_in_one_undoable_entry(game):
    page_id = game.request_api("post", "wiki/", {"title": "The Ford"})["id"]
    scene_id = game.plan_scene("Ambush", notes="She wants the **ring**.", characters=[game.raksha], pages=[page_id])
    assert f"card-{game.raksha}" not in game.get_html()
    head = game.campaign.head

    entry = start_scene(game, scene_id)

    assert (entry["number"], game.campaign.head, game.campaign.state.scene) == (head + 1, head + 1, 2)
    assert entry["text"] == "Scene 1 ends. Scene 2 begins: “Ambush”. Raksha comes into view."
    assert get_statuses(game) == [("Ambush", "current")]
    dashboard = game.get_html()
    assert all(text in dashboard for text in ("<strong>ring</strong>", "The Ford", f"card-{game.raksha}"))
    player_page = game.get_html(actor=game.ana)
    assert "Raksha" in player_page
    assert "<strong>ring" not in player_page
    assert "Scene 2: Ambush" in game.get_html("journal/", game.ana)

    game.run_action("undo", entry=entry["number"])
    assert (game.get_character(game.raksha).hidden, game.campaign.state.scene) == (True, 1)
    assert get_statuses(game) == [("Ambush", "planned")]
    assert "<strong>ring" not in game.get_html()
    verify_stored_campaign(game.id)


@pytest.mark.parametrize("action", ["end-scene", "end-story"])
def test_ending_offers_to_send_cast_away_and_later_scene_brings_it_back(game, action):
    start_scene(game, game.plan_scene("Ambush", characters=[game.raksha, game.hero]))
    form = game.get_html(f"actions/{action}/")
    assert f'name="send_away[]" value="{game.raksha}" checked' in form
    assert f'name="send_away[]" value="{game.hero}"' not in form

    game.gwen.client.post(f"{game.path}actions/{action}/", {"send_away[]": [game.raksha]})
    assert game.get_character(game.raksha).status == "away"
    assert get_statuses(game) == [("Ambush", "played")]
    assert f"card-{game.raksha}" not in game.get_html()

    start_scene(game, game.plan_scene("Revenge", characters=[game.raksha]))
    assert game.get_character(game.raksha).status == "active"


def test_start_keeps_shared_cast_and_skips_the_dead(game):
    extra, ghost = (game.create_character(name, npc=True, hidden=True) for name in ("Extra", "Ghost"))
    game.run_action("set-status", ghost, status="dead")
    start_scene(game, game.plan_scene("Ambush", characters=[game.raksha, extra]))
    entry = start_scene(game, game.plan_scene("Chase", characters=[game.raksha, ghost]), send_away=[game.raksha, extra])
    assert entry["text"] == "Scene 2 ends. Extra leaves the scene. Scene 3 begins: “Chase”."
    assert game.get_character(ghost).hidden


def test_repeated_stale_or_invalid_start_is_refused(game):
    first, second = game.plan_scene("One"), game.plan_scene("Two")
    head = game.campaign.head
    start_scene(game, first)
    for data, status, code in [
        ({"planned_scene": first}, 409, "conflict"),
        ({"planned_scene": second, "last_seen_entry": head}, 409, "stale"),
        ({"planned_scene": "missing"}, 400, "bad_input"),
        ({"planned_scene": second, "send_away": [game.hero]}, 400, "bad_input"),
    ]:
        assert game.request_api("post", "actions/start-scene/", data, status=status)["code"] == code
    assert game.campaign.head == head + 1


def test_scenes_keep_their_order_through_moves_and_deletion(game):
    first, _, third, _ = (game.plan_scene(title) for title in "ABCD")
    for _ in range(2):
        game.gwen.client.post(f"{game.path}planned-scenes/{third}/move/", {"position": 1})
    game.request_api("patch", f"planned-scenes/{first}/", {"position": 99})
    game.request_api("delete", f"planned-scenes/{third}/")
    scenes = game.list_results("planned-scenes/")
    assert [(scene["position"], scene["title"]) for scene in scenes] == [(1, "B"), (2, "D"), (3, "A")]


def test_new_scene_is_not_marked_played_in_place_of_deleted_one(game):
    start_scene(game, scene_id := game.plan_scene("Old"))
    game.request_api("delete", f"planned-scenes/{scene_id}/")
    game.plan_scene("New")
    assert get_statuses(game) == [("New", "planned")]
    assert "Next:" in game.get_html()


def test_edit_conflict_keeps_both_texts(game):
    scene_id = game.plan_scene("Ambush", notes="First")
    game.request_api("patch", f"planned-scenes/{scene_id}/", {"notes": "Their notes", "version": 1})
    url = f"{game.path}planned-scenes/{scene_id}/edit/"
    form = {"title": "Ambush", "notes": "My notes", "characters": [game.raksha]}
    response = game.gwen.client.post(url, form | {"version": 1})
    assert response.status_code == 409
    assert all(text in response.text for text in ("Their notes", "My notes", 'name="version" value="2"'))
    assert game.gwen.client.post(url, form | {"version": 2}).status_code == 302
    scene = game.request_api("get", f"planned-scenes/{scene_id}/")
    assert (scene["notes"], scene["characters"]) == ("My notes", [game.raksha])


def test_references_to_another_campaign_are_refused(game):
    other = JournalCampaign(game.system)
    page_id = other.request_api("post", "wiki/", {"title": "Elsewhere"})["id"]
    for field, value in {"characters": [other.raksha], "pages": [page_id], "notes": "x" * 50_001}.items():
        error = game.request_api("post", "planned-scenes/", {"title": "A", field: value}, status=400)
        assert list(error["fields"]) == [field]
    game.request_api("post", "actions/start-scene/", {"planned_scene": other.plan_scene("B")}, status=400)
    assert get_statuses(game) == []


def test_only_game_master_reads_plans_and_finds_them(game):
    scene_id = game.plan_scene("Ambush", notes="Meet Ysmé at [[The Ford]].")
    page_id = game.request_api("post", "wiki/", {"title": "The Ford", "audience": "table"})["id"]
    game.request_api("patch", f"wiki/{page_id}/", {"title": "The Bridge"})
    (result,) = game.list_results("search/", q="ysme")
    assert (result["kind"], result["title"], result["excerpt"]) == (
        "planned_scene",
        "Ambush",
        "Meet Ysmé at The Bridge.",
    )
    assert game.list_results("search/", game.ana, q="ysme") == []
    for method, path in [("get", ""), ("post", ""), ("get", f"{scene_id}/"), ("delete", f"{scene_id}/")]:
        game.request_api(method, f"planned-scenes/{path}", actor=game.ana, status=403)


def test_plan_adds_a_fixed_number_of_dashboard_queries(game):
    def count_dashboard_queries():
        game.get_html()
        game.run_action("advance-time")
        return count_queries(lambda: game.gwen.client.get(game.path))

    baseline = count_dashboard_queries()
    scene_ids = [game.plan_scene(f"Scene {index}", notes="Notes", characters=[game.raksha]) for index in range(5)]
    assert count_dashboard_queries() == baseline + 1
    start_scene(game, scene_ids[0])
    assert count_dashboard_queries() == baseline + 3
