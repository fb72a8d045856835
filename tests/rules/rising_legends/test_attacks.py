import itertools

import pytest

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from tests.rules.in_memory import OTHER_PLAYER, PLAYER
from tests.rules.rising_legends.helpers import (
    ALL_RULES,
    HIT_FACES,
    LEFT_ARM,
    create_campaign,
    get_roll_names,
    get_wounded_tiers,
)


@pytest.fixture
def campaign():
    return create_campaign()


@pytest.mark.parametrize(
    ("params", "faces", "result", "outcome"),
    [
        ({"dl": 9}, [4, 9], 9, "success"),
        ({"dl": 10}, [4, 9], 9, "failure"),
        ({"dl": 10, "modifier": 1}, [4, 9], 10, "success"),
        ({"extra_dice": 1}, [4, 9, 11], 11, None),
        ({"extra_dice": -5, "modifier": 2, "dl": 2}, [], 2, "success"),
    ],
)
def test_b4_skill_roll_result_is_highest_face_plus_modifiers(campaign, params, faces, result, outcome):
    ana = campaign.create_character("Ana", skills={"poise": 2})
    entry = campaign.run_action("skill-roll", ana, skill="poise", faces={"skill": faces}, **params)
    assert (entry.get_roll("skill").result, entry.get_roll("skill").outcome, entry.changes) == (result, outcome, [])


def test_skill_odds_match_exhaustive_enumeration():
    campaign = create_campaign("sanity")
    ana = campaign.create_character("Ana", skills={"poise": 2}, resolve_injury=4, sanity={"face": 11})
    results = [
        campaign.run_action("skill-roll", ana, skill="poise", modifier=1, faces={"skill": list(faces)})
        .get_roll("skill")
        .result
        for faces in itertools.product(range(1, 13), repeat=2)
    ]
    for dl in range(15):
        odds = campaign.ask_question("skill-odds", ana, skill="poise", dl=dl, modifier=1)
        assert odds.success == pytest.approx(sum(result >= dl for result in results) / 144)


def test_opposed_roll_starts_no_conflict_and_gives_no_momentum():
    campaign = create_campaign(*ALL_RULES)
    ana = campaign.create_character("Ana")
    guard = campaign.create_character("Guard", npc=True)
    faces = {"skill": [2], "opposing": [12]}
    entry = campaign.run_action("opposed-roll", ana, skill="guile", target=guard, opposing_skill="observe", faces=faces)
    assert (entry.text, entry.changes) == ("Ana pits Guile against Guard's Observe, and Guard wins.", [])


@pytest.mark.parametrize(("ties", "outcome"), [("attacker", "success"), ("defender", "failure")])
def test_b5_ties_option_decides_tied_attack(ties, outcome):
    campaign = create_campaign(ties=ties)
    ana = campaign.create_character("Ana")
    bandit = campaign.create_character("Bandit", npc=True)
    entry = campaign.run_action("attack", ana, target=bandit, faces={"attack": [6], "defense": [6]})
    assert entry.get_roll("attack").outcome == outcome
    assert ("damage" in get_roll_names(entry)) == (outcome == "success")
    assert campaign.get_sheet(ana).in_conflict
    assert campaign.get_sheet(bandit).in_conflict


def test_b5_defense_uses_sheet_skill_unless_game_master_overrides_it(campaign):
    ana = campaign.create_character("Ana")
    knight = campaign.create_character("Knight", npc=True, defense="martial", skills={"martial": 3, "endure": 2})
    assert len(campaign.run_action("attack", ana, by=PLAYER, target=knight).get_roll("defense").faces) == 3
    defense_params = {"defense": "endure", "defense_modifier": 2, "defense_extra_dice": -1}
    assert (
        campaign.run_action("attack", ana, target=knight, **defense_params, faces={"defense": [5]})
        .get_roll("defense")
        .result
        == 7
    )


@pytest.mark.parametrize(
    "params", [{"defense": "magic"}, {"defense_modifier": -9}, {"reduction": 0}, {"physical": False}]
)
def test_player_cannot_set_defense_parameters(campaign, params):
    with pytest.raises(ForbiddenError, match="Only the Soulweaver"):
        campaign.run_action(
            "attack",
            campaign.create_character("Ana"),
            by=PLAYER,
            target=campaign.create_character("Bandit", npc=True),
            **params,
        )


def test_b5_unconscious_defender_rolls_no_dice(campaign):
    bandit = campaign.create_character("Bandit", npc=True, skills={"elude": 4}, ailments={"unconscious": 1})
    defense = campaign.run_action(
        "attack", campaign.create_character("Ana"), target=bandit, defense_extra_dice=2
    ).get_roll("defense")
    assert (defense.faces, defense.result) == ([], 0)


@pytest.mark.parametrize(("options", "result"), [({}, 9), ({"aiming_penalty": -1}, 11)])
def test_b9_aiming_applies_penalty_and_skips_part_roll(options, result):
    campaign = create_campaign(**options)
    ana = campaign.create_character("Ana")
    bandit = campaign.create_character("Bandit", npc=True)
    faces = {"attack": [12], "defense": [1], "damage": [9] * 4}
    entry = campaign.run_action("attack", ana, target=bandit, damage=4, part="head", faces=faces)
    assert (entry.get_roll("attack").result, get_roll_names(entry)) == (result, ["attack", "defense", "damage"])
    assert get_wounded_tiers(campaign.get_sheet(bandit)) == {"head": 1}


def test_attack_defaults_to_weapon_skill_damage_and_type(campaign):
    wand = {"kind": "weapon", "skill": "magic", "damage": 2, "damage_type": "Fire"}
    ana = campaign.create_character("Ana", skills={"magic": 2}, items={"wand": wand})
    golem = campaign.create_character("Golem", npc=True, physical_reduction=8)
    entry = campaign.run_action(
        "attack", ana, target=golem, item="wand", faces=HIT_FACES | {"attack": [7, 1], "damage": [3, 2]}
    )
    assert entry.get_roll("damage").result == 1


def test_attack_with_all_rules_records_rolls_and_events_in_order():
    campaign = create_campaign(*ALL_RULES)
    ana = campaign.create_character(
        "Ana", resolve_injury=1, skills={"martial": 3}, items={"mace": {"kind": "weapon", "damage": 4}}
    )
    bandit = campaign.create_character("Bandit", npc=True, physical_reduction=1, focused=True)
    campaign.run_action("advance-time", days=7)
    faces = {"attack": [4, 12, 9], "defense": [5], "damage": [4, 5, 6, 7], "part": [LEFT_ARM]}
    entry = campaign.run_action("attack", ana, target=bandit, item="mace", faces=faces | {"wear": [2, 3], "focus": [7]})
    assert get_roll_names(entry) == ["attack", "defense", "damage", "part", "wear", "focus"]
    assert entry.text == (
        "Ana attacks Bandit with Mace and hits. A troubled mind costs Ana 1 die. Ana gains 1 Momentum. "
        "Bandit takes 4 Injury to the left arm. Grit drops to 2. Bandit gains Wounded 3 on the left arm: "
        "1 from Serious Injury and 2 from Accumulated Damage. That brings Trauma 3. "
        "Ana's Mace is overdue for maintenance, which adds 1 die. Ana's Mace takes 1 Injury. Bandit loses Focus."
    )
    secret_keys = {event.key.removeprefix("legends.") for event in entry.events if event.secret}
    assert secret_keys == {"drained", "wounded", "trauma"}


def test_wear_roll_terms_hide_neglect_of_npc_weapon():
    campaign = create_campaign(*ALL_RULES)
    ana = campaign.create_character("Ana", physical_reduction=2)
    bandit = campaign.create_character("Bandit", npc=True, items={"club": {"kind": "weapon", "maintained_on": -14}})
    wear = campaign.run_action("attack", bandit, target=ana, item="club", faces=HIT_FACES).get_roll("wear")
    assert [(term.label, term.amount) for term in wear.terms] == [("Damage", 4)]
    assert wear.against == int(bandit)


def test_invalid_attack_raises_error_with_cause(campaign):
    ana = campaign.create_character("Ana", items={"axe": {"kind": "weapon", "durability": 2, "injury": 2}})
    bandit = campaign.create_character("Bandit", npc=True)
    hidden_npc = campaign.create_character("Lurker", npc=True, hidden=True)
    for params, error_class, message in [
        ({"target": ana}, InvalidInputError, "other than Ana"),
        ({"target": hidden_npc}, InvalidInputError, "no such character"),
        ({"target": bandit, "part": "tail"}, InvalidInputError, "no part called “tail”"),
        ({"target": bandit, "item": "sword"}, InvalidInputError, "carries no such item"),
        ({"target": bandit, "item": "axe"}, ConflictError, "Axe is broken"),
    ]:
        with pytest.raises(error_class, match=message):
            campaign.run_action("attack", ana, by=PLAYER, **params)


def test_repeat_attack_reuses_last_attack_parameters(campaign):
    ana = campaign.create_character("Ana")
    bandit = campaign.create_character("Bandit", npc=True)
    with pytest.raises(ConflictError, match="no attack to repeat"):
        campaign.run_action("repeat-attack", ana)
    campaign.run_action("attack", ana, target=bandit, part="head", modifier=1, damage=0)
    entry = campaign.run_action("repeat-attack", ana, by=PLAYER, faces={"attack": [9]})
    assert entry.get_roll("attack").result == 7
    campaign.run_action("set-hidden", bandit, hidden=True)
    with pytest.raises(ConflictError, match="no longer in view"):
        campaign.run_action("repeat-attack", ana, by=PLAYER)


def test_player_character_does_not_store_last_attack_on_hidden_target(campaign):
    ana = campaign.create_character("Ana")
    campaign.run_action("attack", ana, target=campaign.create_character("Lurker", npc=True, hidden=True))
    assert campaign.get_sheet(ana).last_attack is None


class TestAttackOnOtherPlayerCharacter:
    @pytest.fixture(autouse=True)
    def pending_proposal(self, campaign):
        self.ana = campaign.create_character("Ana")
        self.ben = campaign.create_character("Ben", by=OTHER_PLAYER)
        self.entry = campaign.run_action("attack", self.ana, by=PLAYER, target=self.ben, damage=2)

    def test_creates_pending_proposal_without_rolling(self, campaign):
        assert (self.entry.rolls, campaign.get_sheet(self.ben).in_conflict) == ([], False)
        assert [(need.kind, need.key) for need in campaign.get_pending_items(self.ana)] == [
            ("proposal", str(self.entry.number))
        ]
        with pytest.raises(ForbiddenError):
            campaign.run_action("decide-proposal", self.ana, by=PLAYER, allow=True)
        with pytest.raises(ConflictError, match="already asked"):
            campaign.run_action("attack", self.ana, by=PLAYER, target=self.ben, damage=2)

    def test_is_rolled_once_when_allowed(self, campaign):
        campaign.run_action("decide-proposal", self.ana, allow=True, faces=HIT_FACES | {"damage": [9, 9]})
        assert campaign.get_sheet(self.ben).grit.current == 4
        with pytest.raises(ConflictError, match="no such request"):
            campaign.run_action("decide-proposal", self.ana, allow=True, proposal=self.entry.number)

    def test_cannot_be_allowed_when_attacker_is_unconscious_or_dead(self, campaign):
        campaign.run_action("adjust", self.ana, field="ailments.unconscious", by_=1)
        with pytest.raises(ConflictError, match="Ana is Unconscious now"):
            campaign.run_action("decide-proposal", self.ana, allow=True)
        campaign.run_action("set-status", self.ana, status="dead")
        with pytest.raises(ConflictError, match="Ana is dead now"):
            campaign.run_action("decide-proposal", self.ana, allow=True)
        campaign.run_action("decide-proposal", self.ana, allow=False)
        assert campaign.get_sheet(self.ana).proposals == {}

    def test_repeat_attack_creates_new_proposal(self, campaign):
        campaign.run_action("decide-proposal", self.ana, allow=True)
        assert not campaign.run_action("repeat-attack", self.ana, by=PLAYER).rolls

    @pytest.mark.parametrize(("action", "params"), [("decide-proposal", {"allow": False}), ("withdraw-proposal", {})])
    def test_declining_or_withdrawing_removes_proposal_without_rolling(self, campaign, action, params):
        assert not campaign.run_action(action, self.ana, **params).rolls
        assert campaign.get_pending_items(self.ana) == []


def test_b12_turn_order_uses_zeal_with_npcs_last(campaign):
    bandit = campaign.create_character("Bandit", npc=True)
    ana = campaign.create_character("Ana")
    ben = campaign.create_character("Ben", skills={"zeal": 2})
    campaign.run_action("roll-turn-order", faces={"priority": [12, 3, 2, 7]})
    assert [str(slot.character) for slot in campaign.state.order] == [ben, ana, bandit]
    assert campaign.get_sheet(bandit).in_conflict
