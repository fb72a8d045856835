"""Each house rule changes play, odds and pages, and the defaults are Hong's."""

import pytest

from core.exceptions import ConflictError
from tests.support.factories import AZURE_SKY


@pytest.fixture
def set_options(exalted, campaign_url):
    return lambda **options: exalted.gwen.api_client.patch(campaign_url, options)


@pytest.mark.parametrize(("penalty", "text"), [(0, "on the brink."), (1, "1 die off"), (3, "3 dice off")])
def test_brink_penalty_applies_to_rolls_odds_and_combat(exalted, set_options, penalty, text):
    set_options(brink_penalty=penalty)
    hero = exalted.create_character(
        "Hero", **AZURE_SKY, attributes={"dexterity": 4}, abilities={"brawl": 2, "dodge": 1}
    )
    assert text in exalted.run_action("adjust", hero, field="limit", by=10).text

    def ask_question(path):
        return exalted.ana.api_client.get(f"/api/v1/characters/{hero}/questions/{path}").json()

    assert len(exalted.run_action("roll", hero, dice=6).body.rolls[0].faces) == 6 - penalty
    assert ask_question("roll-odds/?dice=6")["dice"] == 6 - penalty
    assert ask_question("virtue-odds/?virtue=valor")["dice"] == 4 - penalty
    stats = ask_question("combat-stats/")
    assert (stats["dodge"], stats["weapons"]["punch"]["attack"]) == (5 - penalty, 6 - penalty)


def test_reduction_allowance_caps_a_story_and_can_drop_below_the_points_used(exalted, azure, set_options):
    set_options(reduction_allowance=3)
    exalted.run_action("adjust", azure, field="limit", by=8)
    exalted.run_action("decide-reduction", azure, deed="Mercy", points=2)
    with pytest.raises(ConflictError, match=r"at most 3 a story.* 1 point "):
        exalted.run_action("decide-reduction", azure, deed="Mercy", points=2)
    exalted.run_action("decide-reduction", azure, deed="Mercy", points=1)
    assert exalted.get_sheet(azure).limit == 5
    set_options(reduction_allowance=1)
    assert "can take <b>0</b> more" in exalted.ana.client.get(f"/characters/{azure}/").text


@pytest.mark.parametrize(("params", "expected"), [({}, 6), ({"willpower": 2}, 8)])
def test_break_restores_only_typed_willpower_when_the_option_is_off(exalted, azure, set_options, params, expected):
    set_options(break_restores_willpower=False)
    exalted.run_action("adjust", azure, field="limit", by=10)
    exalted.run_action("limit-break", azure, **params)
    assert exalted.get_sheet(azure).temporary_willpower == expected


@pytest.mark.parametrize(("limit", "faces", "expected"), [(0, [10, 7, 2, 1], 3), (0, [1] * 4, 0), (9, [8] * 4, 10)])
def test_flaw_trigger_roll_gives_one_limit_per_success(exalted, set_options, limit, faces, expected):
    hero = exalted.create_character("Hero", **AZURE_SKY, limit=limit)
    with pytest.raises(ConflictError, match="does not use the Flaw trigger roll rule"):
        exalted.run_action("flaw-trigger-roll", hero)
    set_options(flaw_trigger_roll=True)
    exalted.run_action("flaw-trigger-roll", hero, actor=exalted.ana, faces={"virtue": faces})
    sheet = exalted.get_sheet(hero)
    assert (sheet.limit, sheet.compulsion) == (expected, None)


@pytest.mark.parametrize("is_enabled", [False, True])
def test_trigger_is_on_the_card_and_in_the_virtue_dialog(exalted, set_options, is_enabled):
    set_options(flaw_trigger_roll=is_enabled)
    hero = exalted.create_character("Hero", flaw={"name": "Berserk Anger", "trigger": "Is called a coward"})
    for url in (f"/campaigns/{exalted.id}/", f"/characters/{hero}/actions/ask-virtue-roll/"):
        html = exalted.gwen.client.get(url).text
        assert "Is called a coward" in html
        assert ("flaw-trigger-roll" in html) == is_enabled


def test_options_show_in_the_limit_curve_and_on_the_rules_page(exalted, azure, set_options):
    set_options(flaw_trigger_roll=True, reduction_allowance=4, brink_penalty=1)
    expected = "up to 4 a story, and the brink costs 1 die. Each trigger of the Flaw gives about 2 Limit"
    assert expected in exalted.ana.client.get(f"/characters/{azure}/").text
    assert "<strong>4</strong> Limit off" in exalted.ana.client.get(f"/campaigns/{exalted.id}/rules/").text


@pytest.mark.parametrize(("value", "detail"), [(11, "must be at most 10."), (-1, "must be at least 0.")])
@pytest.mark.parametrize("option", ["brink_penalty", "reduction_allowance"])
def test_option_out_of_range_is_rejected(exalted, set_options, option, value, detail):
    response = set_options(**{option: value})
    assert (response.status_code, detail in response.json()["detail"]) == (400, True)
    assert getattr(exalted.campaign.options, option) == 2


@pytest.mark.parametrize(("values", "expected"), [([], True), (["false"], False), (["false", "true"], True)])
def test_settings_form_changes_break_option_only_if_it_is_sent(exalted, values, expected):
    exalted.gwen.client.post(f"/campaigns/{exalted.id}/settings/", {"name": "Noon", "break_restores_willpower": values})
    assert (exalted.campaign.name, exalted.campaign.options.break_restores_willpower) == ("Noon", expected)
