import pytest

from tests.support.factories import AZURE_SKY


def create_solar_with_charm(campaign, cost):
    """Azure Sky has 12 personal motes, 30 peripheral and 6 Willpower."""
    return campaign.create_character("Azure Sky", **AZURE_SKY, charms={"strike": {"name": "Iron Strike", "cost": cost}})


def use_charm(campaign, solar, **params):
    return campaign.ana.api_client.post(f"/api/v1/characters/{solar}/actions/use-charm/", {"charm": "strike"} | params)


def get_remaining_resources(campaign, solar):
    sheet = campaign.get_sheet(solar)
    return sheet.get_remaining_motes("personal"), sheet.get_remaining_motes("peripheral"), sheet.temporary_willpower


@pytest.mark.parametrize(
    ("cost", "params", "expected"),
    [
        ("3m", {}, (9, 30, 6)),
        ("5 Motes, 1 Willpower", {}, (7, 30, 5)),
        ("2m + 1wp", {"pool": "peripheral"}, (12, 28, 5)),
        ("15 motes and 2 WP", {}, (0, 27, 4)),
        ("1 mote a die, 1wp", {"motes": 4}, (8, 30, 5)),
        ("", {"willpower": 1}, (12, 30, 5)),
    ],
)
def test_charm_cost_is_paid_in_one_undoable_entry(exalted, cost, params, expected):
    solar = create_solar_with_charm(exalted, cost)
    entry = use_charm(exalted, solar, **params).json()
    assert entry["text"].startswith("Azure Sky uses Iron Strike.")
    assert get_remaining_resources(exalted, solar) == expected
    exalted.run_action("undo", entry=entry["number"])
    assert get_remaining_resources(exalted, solar) == (12, 30, 6)


@pytest.mark.parametrize(
    ("cost", "params", "status"),
    [
        ("43m", {}, 409),
        ("1m, 7wp", {}, 409),
        ("1 mote a die", {}, 400),
        ("3+ motes", {}, 400),
        ("3m+", {}, 400),
        ("3m or 5m", {}, 400),
        ("1.5m", {}, 400),
        ("5m, 1 health level", {}, 400),
        ("", {}, 400),
        ("3m", {"charm": "another"}, 400),
    ],
)
def test_variable_or_unaffordable_cost_is_rejected_and_spends_nothing(exalted, cost, params, status):
    solar = create_solar_with_charm(exalted, cost)
    assert use_charm(exalted, solar, **params).status_code == status
    assert get_remaining_resources(exalted, solar) == (12, 30, 6)


def test_keep_cost_saves_the_paid_cost_on_the_charm(exalted):
    solar = create_solar_with_charm(exalted, "")
    url = f"/characters/{solar}/actions/use-charm/"
    assert 'name="keep_cost"' in exalted.ana.client.get(f"{url}?charm=strike").text
    exalted.ana.client.post(url, {"charm": "strike", "motes": 3, "willpower": 1, "keep_cost": "true"})
    assert use_charm(exalted, solar).status_code == 201
    assert get_remaining_resources(exalted, solar) == (6, 30, 4)
