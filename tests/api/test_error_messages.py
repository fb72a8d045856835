"""Error messages are sentences that name fields and rows as the pages do."""

import pytest

BOW_AND_ARROWS = {
    "k1x9": {"name": "Bow", "kind": "weapon", "ammunition": "k2y8"},
    "k2y8": {"name": "Arrows", "kind": "ammunition"},
}


@pytest.fixture
def wren(legends):
    return legends.create_character("Wren", items=BOW_AND_ARROWS)


def post_action(game, action, character_id=None, **data):
    resource = f"characters/{character_id}" if character_id else f"campaigns/{game.id}"
    return game.gwen.api_client.post(f"/api/v1/{resource}/actions/{action}/", data).json()


@pytest.mark.parametrize(
    ("action", "data", "expected_message"),
    [
        ("area-effect", {}, "Choose at least one target."),
        ("set-turn-order", {}, "Choose at least one character."),
        ("set-turn-order", {"characters": []}, "Choose at least one character."),
        ("set-turn-order", {"characters": [1]}, "Each of the characters must be text."),
        ("set-turn-order", {"characters": ["x"] * 5_000}, "Characters can have at most"),
        ("create-character", {"name": "Wren", "npc": "maybe"}, "NPC must be true or false."),
        ("end-scene", {"faces": {"a.b": []}}, "“a.b” in Faces has a character that is not allowed there."),
    ],
)
def test_message_for_invalid_input(legends, action, data, expected_message):
    assert expected_message in post_action(legends, action, **data)["detail"]


def test_message_for_missing_count(exalted, azure):
    assert post_action(exalted, "spend-motes", azure)["detail"] == "The number of motes is required."


def test_message_for_webhook_without_events(exalted, campaign_url):
    data = {"kind": "signed", "url": "https://receiver.example/", "events": []}
    assert "Choose at least one event." in exalted.gwen.api_client.post(f"{campaign_url}webhooks/", data).text


def test_message_for_invalid_row_names_it(legends, wren):
    error = post_action(legends, "edit-character", wren, version=1, sheet={"items": {"k1x9": {"damage": 10**6}}})
    assert error["detail"].startswith("Bow: Damage must be at most")


def test_message_for_removed_ammunition_omits_its_key(legends, wren):
    error = post_action(legends, "edit-character", wren, version=1, sheet={"items": {"k2y8": None}})
    assert error["detail"].startswith("What Bow shoots is not ammunition on this sheet.")


def test_conflicts_and_history_name_row_instead_of_its_key(legends, wren):
    def edit_damage(version, damage):
        return post_action(
            legends, "edit-character", wren, version=version, sheet={"items": {"k1x9": {"damage": damage}}}
        )

    edit_damage(1, 2)
    edit_damage(2, 3)
    assert "Items: Bow damage was changed" in edit_damage(1, 4)["detail"]
    assert "has changed Items: Bow damage" in post_action(legends, "undo", entry=2)["detail"]
    assert "Items: Bow damage" in legends.ben.client.get(f"/characters/{wren}/why/items.k1x9.damage/").text
    assert "Items: Bow damage" in legends.ben.client.get(f"/campaigns/{legends.id}/log/2/details/").text
