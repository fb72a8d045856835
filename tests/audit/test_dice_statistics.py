from functools import partial

import pytest

from audit.dice_statistics import FaceDistribution, compute_p_value
from rules.engine.dice import Dice


@pytest.mark.parametrize(
    ("chi_square", "degrees_of_freedom", "expected_p_value"),
    [
        (3.841, 1, 0.05),
        (5.991, 2, 0.05),
        (16.919, 9, 0.05),
        (27.877, 9, 0.001),
        (24.725, 11, 0.01),
        (0, 9, 1),
        (1e6, 9, 0),
    ],
)
def test_p_value_matches_chi_square_tables(chi_square, degrees_of_freedom, expected_p_value):
    assert compute_p_value(chi_square, degrees_of_freedom) == pytest.approx(expected_p_value, rel=1e-3)


@pytest.mark.parametrize(
    ("counts", "expected_verdict"),
    [
        ([4] * 10, "Too few to tell: the test needs 50 dice, and has 40."),
        ([12, 8] * 5, "Nothing unusual: fair dice are at least this uneven about 91 times in 100."),
        ([15, 5] * 5, "Uneven, as fair dice are about 1 time in 337. See if it lasts."),
        ([18, 2] * 5, "Very uneven: fair dice do this less than 1 time in 1,000."),
    ],
)
def test_verdict_describes_p_value(counts, expected_verdict):
    assert FaceDistribution(None, "", counts).verdict == expected_verdict


def test_face_counts_per_player_include_only_visible_server_rolls(exalted, azure, monkeypatch):
    def roll_fixed_face(character, face, count, **data):
        monkeypatch.setattr("play.services.actions.Dice", partial(Dice, die=lambda sides: face))
        return exalted.run_action("roll", character, dice=count, **data).number

    def get_face_counts(account):
        results = account.api_client.get(f"/api/v1/campaigns/{exalted.id}/fairness/").json()["results"]
        return {
            result["name"]: {face: count for face, count in enumerate(result["counts"], 1) if count}
            for result in results
        }

    spy = exalted.create_character("Spy", npc=True, hidden=True)
    roll_fixed_face(azure, 10, 3)
    roll_fixed_face(azure, 2, 2, faces={"roll": [5, 5]})
    roll_fixed_face(azure, 1, 4, audience="private")
    blind_number = roll_fixed_face(azure, 3, 1, audience="blind")
    roll_fixed_face(spy, 7, 2, audience="table")
    monkeypatch.setattr("play.services.actions.Dice", partial(Dice, die=lambda sides: 9))
    exalted.run_action("roll-turn-order", characters=[spy, azure])

    assert get_face_counts(exalted.gwen) == {
        "The whole table": {1: 4, 3: 1, 7: 2, 9: 2, 10: 3},
        "ana": {1: 4, 3: 1, 9: 1, 10: 3},
        "NPCs and the world": {7: 2, 9: 1},
    }
    assert get_face_counts(exalted.ana)["The whole table"] == {1: 4, 7: 2, 9: 1, 10: 3}
    exalted.run_action("reveal", entry=blind_number)
    assert get_face_counts(exalted.ben)["The whole table"] == {3: 1, 7: 2, 9: 1, 10: 3}
    assert "the test needs 50 dice, and has 7" in exalted.ben.client.get(f"/campaigns/{exalted.id}/log/fairness/").text
