"""`with_later` and `last_seen_entry` together undo only the entries that were offered."""


def test_later_entry_that_restores_original_value_makes_offer_stale(exalted, azure):
    first, second = (exalted.run_action("adjust", azure, field="limit", by=1).number for _ in range(2))
    third = exalted.run_action("adjust", azure, field="limit", by=-2).number
    response = exalted.gwen.api_client.post(
        f"/api/v1/campaigns/{exalted.id}/actions/undo/", {"entry": first, "with_later": True, "last_seen_entry": second}
    )
    assert (response.status_code, response.json()["code"]) == (409, "stale")
    assert response.json()["fields"]["with_later"] == [
        f"Would also undo entry {number} (Azure Sky, adjust, by gwen)." for number in (second, third)
    ]
    assert exalted.campaign.head == third
