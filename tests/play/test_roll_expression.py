import pytest


@pytest.fixture(params=["exalted", "legends"])
def game(request):
    return request.getfixturevalue(request.param)


def post_roll(game, expression, person=None, **fields):
    url = f"/api/v1/campaigns/{game.id}/actions/roll-expression/"
    return (person or game.ana).api_client.post(url, {"expression": expression, **fields})


def get_reader_names(game, number):
    url = f"/api/v1/campaigns/{game.id}/log/{number}/"
    people = (game.gwen, game.ana, game.ben, game.sam)
    return {person.name for person in people if person.api_client.get(url).status_code == 200}


@pytest.mark.parametrize(
    ("expression", "faces", "results", "text"),
    [
        ("1d100", [100], [100], "ana rolls 1d100: 100."),
        ("d%", [7], [7], "ana rolls 1d100: 7."),
        ("D20", [17], [17], "ana rolls 1d20: 17."),
        ("3d6 + 2", [1, 2, 6], [11], "ana rolls 3d6+2: 11."),
        ("2d6+1d4-1", [6, 5, 4], [11, 3], "ana rolls 2d6+1d4-1: 14."),
        ("3 + d4 \u2013 d8", [1, 8], [1, -5], "ana rolls 1d4-1d8+3: -4."),
    ],
)
def test_typed_faces_are_summed(game, expression, faces, results, text):
    entry = post_roll(game, expression, faces={"dice": faces}).json()
    assert entry["text"] == text
    assert [(roll["name"], roll["typed"], roll["result"]) for roll in entry["rolls"]] == [
        ("dice", True, result) for result in results
    ]


def test_server_rolls_each_group_with_its_own_size(game):
    entry = post_roll(game, "150d2+50d1000", label="Loot").json()
    coins, large_dice = (roll["faces"] for roll in entry["rolls"])
    assert (set(coins), len(large_dice)) == ({1, 2}, 50)
    assert entry["text"] == f"ana rolls 150d2+50d1000 for Loot: {sum(coins + large_dice)}."


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("", "That has no dice."),
        ("12", "That has no dice."),
        ("1d0", "A die has from 2 to 1,000 sides, not 0."),
        ("1d1001", "A die has from 2 to 1,000 sides, not 1,001."),
        ("0d6", "0d6 has no dice."),
        ("9999d6", "That is 9,999 dice, and a roll can have at most 200."),
        ("150d6+51d8", "That is 201 dice"),
        ("+".join(["d6"] * 11), "That is 11 groups of dice"),
        ("d6+1000001", "A modifier can be at most 1,000,000"),
        ("d6+", "A + or - has nothing after it."),
        ("2d6 3", "“2d6 3” is neither dice nor a number."),
        ("d\u0666", "is neither dice nor a number."),
    ],
)
def test_invalid_expression_is_rejected_with_its_cause(exalted, expression, cause):
    response = post_roll(exalted, expression)
    assert response.status_code == 400
    assert cause in response.json()["detail"]
    assert exalted.campaign.head == 0


def test_private_roll_is_visible_to_its_roller_without_a_character(game):
    entry = post_roll(game, "d20", audience="private").json()
    assert entry["rolls"]
    assert get_reader_names(game, entry["number"]) == {"gwen", "ana"}
    game.run_action("reveal", entry=entry["number"])
    assert get_reader_names(game, entry["number"]) == {"gwen", "ana", "ben", "sam"}


def test_blind_roll_is_withheld_from_its_roller(game):
    entry = post_roll(game, "d20", audience="blind").json()
    assert (entry["rolls"], entry["events"]) == ([], [])
    assert get_reader_names(game, entry["number"]) == {"gwen"}


def test_spectator_cannot_roll(game):
    assert post_roll(game, "d20", game.sam).status_code == 403


def test_fairness_omits_dice_of_over_100_sides(exalted):
    post_roll(exalted, "d100+d1000")
    distributions = exalted.ana.api_client.get(f"/api/v1/campaigns/{exalted.id}/fairness/").json()["results"]
    assert {distribution["sides"] for distribution in distributions} == {100}
