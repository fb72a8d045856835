import pytest

from audit.search import LogFilters, search_entries


def search_numbers(game, account, **filters):
    return [entry.number for entry in search_entries(game.get_viewer(account), LogFilters(**filters)).entries]


def test_each_filter_returns_matching_entries_newest_first(exalted, azure):
    jade = exalted.create_character("Jade", actor=exalted.ben)
    success_number = exalted.run_action(
        "roll", azure, actor=exalted.ana, dice=1, difficulty=1, faces={"roll": [9]}
    ).number
    end_scene_number = exalted.run_action("end-scene").number
    botch_number = exalted.run_action("roll", jade, actor=exalted.ben, dice=1, difficulty=1, faces={"roll": [1]}).number
    assert search_numbers(exalted, exalted.sam, character=azure) == [success_number, 1]
    assert search_numbers(exalted, exalted.sam, player=exalted.get_member(exalted.ben).number) == [botch_number, 2]
    assert search_numbers(exalted, exalted.sam, action="end-scene") == [end_scene_number]
    assert search_numbers(exalted, exalted.sam, outcome="botch") == [botch_number]
    assert search_numbers(exalted, exalted.sam, scene=2) == [botch_number]
    assert search_numbers(exalted, exalted.sam, story=2) == []
    assert search_numbers(exalted, exalted.sam, outcome="success", character=azure, q="azure") == [success_number]
    assert search_numbers(exalted, exalted.sam, outcome="success", character=jade) == []


def test_pagination_has_no_gaps_in_either_direction(exalted, azure):
    for _ in range(6):
        exalted.run_action("roll", azure, dice=1)
    for initial_filters, expected in (
        (LogFilters(character=azure), [7, 6, 5, 4, 3, 2, 1]),
        (LogFilters(after=1), [2, 3, 4, 5, 6, 7]),
    ):
        numbers = []
        filters = initial_filters
        while filters:
            page = search_entries(exalted.get_viewer(exalted.ana), filters, size=3)
            numbers += [entry.number for entry in page.entries]
            filters = page.next
        assert numbers == expected


@pytest.mark.parametrize("query", ["ДРАКОН", "strasse", "eowyn", "100%", '"at the gate"', "gate azure", "ΟΔΟΣ", "🐉"])
def test_text_search_ignores_case_and_accents_in_any_script(exalted, azure, query):
    number = exalted.run_action("roll", azure, dice=1, note="Дракон 🐉 at the gate, Straße, Éowyn, οδος, 100%").number
    exalted.run_action("roll", azure, dice=1, note="the gate at 1000")
    assert number in search_numbers(exalted, exalted.ben, q=query)
    assert len(search_numbers(exalted, exalted.ben, q=query)) == (2 if query == "gate azure" else 1)


def test_text_search_uses_current_character_name(exalted, azure):
    exalted.run_action("edit-character", azure, version=1, name="Harmonious Jade", sheet={"essence": 3})
    assert search_numbers(exalted, exalted.ben, q="harmonious") == [2, 1]
    assert search_numbers(exalted, exalted.ben, q="jade's sheet") == [2]
    for phrase in ('"called harm"', '"called harmonious jade."', '"ade\'s sheet is"'):
        assert search_numbers(exalted, exalted.ben, q=phrase) == [2]
    assert search_numbers(exalted, exalted.ben, q='"sheet jade"') == []


def test_hidden_npc_is_not_found_by_name_id_or_event_text(exalted, azure):
    spy = exalted.create_character("Mask of Winters", npc=True, hidden=True)
    exalted.run_action("roll", spy, dice=1, audience="table")
    turn_order_number = exalted.run_action("set-turn-order", characters=[spy, azure]).number
    assert turn_order_number in search_numbers(exalted, exalted.gwen, q='"it is"')
    for filters in ({"q": "winters"}, {"character": spy}, {"q": '"it is"'}):
        assert search_numbers(exalted, exalted.gwen, **filters)
        assert search_numbers(exalted, exalted.ana, **filters) == []


def search_notes(game, query):
    response = game.ben.api_client.get(f"/api/v1/campaigns/{game.id}/log/", {"q": query})
    return [entry["note"] for entry in response.json()["results"]]


@pytest.mark.parametrize(
    "query", ["“fox's den”", "„fox's den“", "« fox's den »", "\u2018fox\u2019s den\u2019", "“fox's"]
)
def test_typographic_quotes_delimit_phrase(exalted, azure, query):
    for note in ("the fox's den", "den of the fox"):
        exalted.run_action("roll", azure, dice=1, note=note)
    assert search_notes(exalted, query) == ["the fox's den"]


def test_entry_number_matches_that_entry_if_visible_and_text_that_contains_it(exalted, azure):
    exalted.run_action("roll", azure, dice=1, note="second")
    exalted.run_action("roll", azure, dice=1, note="third", audience="private")
    exalted.run_action("roll", azure, dice=1, note="guard #2")
    assert search_notes(exalted, "#2") == ["guard #2", "second"]
    assert search_notes(exalted, "#2 azure second") == ["second"]
    assert search_notes(exalted, "#3") == search_notes(exalted, "#" + "9" * 30) == []
