import pytest


def get_history_steps(user, character, field):
    results = user.api_client.get(f"/api/v1/characters/{character}/why/{field}/").json()["results"]
    return [(step["entry"]["number"], step["before"], step["after"]) for step in results]


def test_field_history_lists_entries_that_changed_field(exalted, azure):
    exalted.run_action("adjust", azure, field="limit", by=3)
    exalted.run_action("adjust", azure, field="temporary_willpower", by=-1)
    exalted.run_action("undo", entry=exalted.run_action("adjust", azure, field="limit", by=4).number)
    assert get_history_steps(exalted.ben, azure, "limit") == [(5, 7, 3), (4, 3, 7), (2, 0, 3), (1, None, 0)]


def test_nested_field_history_includes_initial_value(legends):
    kestrel = legends.create_character("Kestrel", items={"mace": {"kind": "weapon", "durability": 5, "injury": 1}})
    legends.run_action("adjust", kestrel, field="items.mace.injury", by=2)
    assert get_history_steps(legends.ana, kestrel, "items.mace.injury") == [(2, 1, 3), (1, None, 1)]
    assert get_history_steps(legends.ana, kestrel, "items.mace")[0] == (2, {"injury": 1}, {"injury": 3})
    assert "mace Injury is 3" in legends.ana.client.get(f"/characters/{kestrel}/why/items.mace.injury/").text.replace(
        "Mace", "mace"
    )


def test_private_change_appears_as_gap_to_other_players(exalted, azure):
    exalted.run_action("adjust", azure, field="limit", by=3, audience="private")
    path = f"/characters/{azure}/why/limit/"
    assert "not yours to see" in exalted.ben.client.get(path).text
    assert "not yours to see" not in exalted.ana.client.get(path).text


def test_field_history_is_paginated(exalted, azure):
    for step in range(24):
        exalted.run_action("adjust", azure, field="limit", by=-1 if step % 2 else 1)
    first = exalted.ana.api_client.get(f"/api/v1/characters/{azure}/why/limit/").json()
    second = exalted.ana.api_client.get(first["next"]).json()
    assert [step["entry"]["number"] for step in first["results"] + second["results"]] == list(range(25, 0, -1))
    assert second["next"] is None


@pytest.mark.parametrize("field", ["nothing", "limit.%00", ".rolled"])
def test_history_of_unknown_field_returns_404(exalted, azure, field):
    assert exalted.ana.client.get(f"/characters/{azure}/why/{field}/").status_code == 404
