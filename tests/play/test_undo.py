from contextlib import suppress

import pytest

from campaigns.models import Campaign
from core.exceptions import ConflictError, ForbiddenError
from play.actions import get_actions
from play.demo import get_or_create_demo
from play.services.actions import run_action
from play.services.settings import update_campaign
from rules.registry import GAMES
from tests.support.factories import CampaignFixture
from tests.support.random_actions import RandomActionGenerator

# For each action that the demo's state does not allow, the action to run first.
PREREQUISITES = {
    **dict.fromkeys(
        ("form-group", "leave-group", "set-group-hidden", "set-group-status", "group-attack"),
        ("create-character", {"name": "Bandit", "npc": True, "copies": 4, "as_group": True}),
    ),
    "answer-call": ("ask-circle", {"dice": 3}),
    "close-call": ("ask-circle", {"dice": 3}),
    "end-session": ("start-session", {}),
    "buy-trait": ("award-experience", {"points": 9}),
    "dismiss-reminder": ("add-reminder", {"text": "Debt", "in_days": 1}),
    "remove-counter": ("add-counter", {"name": "Quarry"}),
    "end-break": ("limit-break", {}),
    "heal-damage": ("take-damage", {"kind": "bashing"}),
    "regain-motes": ("spend-motes", {"motes": 5}),
    "release-motes": ("spend-motes", {"motes": 5, "commit": True}),
    "regain-willpower": ("adjust", {"field": "temporary_willpower", "by": -2}),
    "spend-experience": ("award-experience", {"points": 9}),
    "attune": ("end-effect", {"effect": "weapons:daiklave"}),
    "stabilize": ("take-damage", {"kind": "lethal", "levels": 10}),
    "take-stunt-reward": ("roll", {"text": "0+1 stunt 2 1m"}),
    "gather-ammunition": ("end-conflict", {}),
    "next-turn": ("roll-turn-order", {}),
    "roll-ailments": ("add-ailment", {"ailment": "blind"}),
    "set-ailment-ongoing": ("add-ailment", {"ailment": "blind"}),
    "end-ability": ("use-ability", {"ability": "ward"}),
    "repair": ("adjust", {"field": "items.mace.injury", "by": 1}),
    "return-control": ("take-control", {}),
    "decide-proposal": ("attack", {"item": "mace", "target": 2}),
    "withdraw-proposal": ("attack", {"item": "mace", "target": 2}),
}
# They need an award and then a player's request. tests/play/test_downtime.py undoes them.
PURCHASE_ACTIONS = {"decide-purchase", "withdraw-purchase"}
# The demo uses 1st edition rules. tests/games/exalted/test_fights.py undoes these.
SECOND_EDITION_ACTIONS = {"set-tick", "answer-influence"}


def snapshot_campaign(campaign_id):
    campaign = Campaign.objects.get(pk=campaign_id)
    characters = {
        character.number: (
            character.name,
            character.npc,
            character.hidden,
            character.status,
            character.player,
            character.sheet,
        )
        for character in campaign.characters.all()
    }
    return campaign.state, characters


def assert_restored(campaign_id, before):
    state, characters = snapshot_campaign(campaign_id)
    created = {number: characters.pop(number) for number in characters.keys() - before[1].keys()}
    assert (state, characters) == before
    assert all(status == "retired" for _, _, _, status, _, _ in created.values())


def create_action_generator(system, monkeypatch):
    campaign_id = get_or_create_demo()["Player"].memberships.get(campaign__system=system).campaign_id
    generator = RandomActionGenerator(campaign_id, system, monkeypatch)
    if system == "exalted":
        update_campaign(generator.get_member(), {"flaw_trigger_roll": True})
    return generator


@pytest.mark.parametrize("system", GAMES)
def test_undo_of_every_action_restores_all_sheets(db, system, monkeypatch):
    generator = create_action_generator(system, monkeypatch)
    names = [
        name
        for name in get_actions(GAMES[system])
        if name not in {"undo", "reveal", "start-scene", *PURCHASE_ACTIONS, *SECOND_EDITION_ACTIONS}
    ]
    # `start-scene` needs a planned scene. tests/journal/test_planned_scenes.py undoes it.
    succeeded = set()
    for name in names + generator.random.sample(names, len(names)):
        prerequisite_number = generator.try_action(*PREREQUISITES[name]) if name in PREREQUISITES else None
        before = snapshot_campaign(generator.campaign_id)
        # Retry, so that coverage does not depend on how other actions have advanced the random sequence.
        if number := next(filter(None, (generator.try_action(name) for _ in range(5))), None):
            succeeded.add(name)
            if snapshot_campaign(generator.campaign_id) != before:
                run_action(generator.get_member(), "undo", {"entry": number})
                assert_restored(generator.campaign_id, before)
        if prerequisite_number:
            run_action(generator.get_member(), "undo", {"entry": prerequisite_number})
    assert set(names) - succeeded == set(), "These actions were always rejected: add them to PREREQUISITES."


@pytest.mark.parametrize("system", GAMES)
def test_undo_of_action_sequence_in_random_order_restores_all_sheets(db, system, monkeypatch):
    generator = create_action_generator(system, monkeypatch)
    names = [name for name in get_actions(GAMES[system]) if name not in {"undo", "reveal"}]
    before = snapshot_campaign(generator.campaign_id)
    entry_numbers = [number for name in generator.random.choices(names, k=45) if (number := generator.try_action(name))]
    # An out-of-order undo may be rejected for leaving a sheet invalid. The second, reversed pass undoes those.
    for number in generator.random.sample(entry_numbers, len(entry_numbers)) + entry_numbers[::-1]:
        with suppress(ConflictError):
            run_action(generator.get_member(), "undo", {"entry": number, "with_later": True})
    assert_restored(generator.campaign_id, before)


def test_undo_reports_conflicting_entry_and_with_later_undoes_both(exalted, azure):
    first, second = (exalted.run_action("adjust", azure, field="limit", by=by).number for by in (2, 3))
    exalted.run_action("adjust", azure, field="temporary_willpower", by=-1)
    with pytest.raises(ConflictError, match=f"Entry {second} has changed Limit since"):
        exalted.run_action("undo", entry=first)
    assert exalted.run_action("undo", entry=first, with_later=True).body.undoes == [first, second]
    assert (exalted.get_sheet(azure).limit, exalted.get_sheet(azure).temporary_willpower) == (0, 5)


def test_undo_of_roll_request_includes_answer_after_scene_end_removed_both(exalted, azure):
    call = exalted.run_action("ask-circle", dice=3).number
    answer = exalted.run_action("answer-call", azure).number
    end_scene_number = exalted.run_action("end-scene").number
    assert exalted.run_action("undo", entry=call, with_later=True).body.undoes == [call, answer, end_scene_number]


def test_undo_text_names_action_only_if_entry_was_public(exalted, azure):
    private_number = exalted.run_action("adjust", azure, field="limit", by=1, audience="private").number
    public_number = exalted.run_action("adjust", azure, field="limit", by=1).number
    end_scene_number = exalted.run_action("end-scene").number
    spend_number = exalted.run_action("spend-motes", azure, motes=1).number
    assert (
        exalted.run_action("undo", entry=spend_number).text
        == f"Entry {spend_number} (Azure Sky, spend motes) is undone."
    )
    assert exalted.run_action("undo", entry=end_scene_number).text == f"Entry {end_scene_number} (end scene) is undone."
    assert (
        exalted.run_action("undo", entry=private_number, with_later=True).text
        == f"Entries {private_number} and {public_number} are undone."
    )


def test_undone_later_change_does_not_conflict(exalted, azure):
    first, second = (exalted.run_action("adjust", azure, field="limit", by=by).number for by in (2, 3))
    exalted.run_action("undo", entry=second)
    exalted.run_action("undo", entry=first)
    assert exalted.get_sheet(azure).limit == 0


def test_key_added_later_to_created_map_conflicts(legends):
    kestrel = legends.create_character("Kestrel")
    ailment_number = legends.run_action("add-ailment", kestrel, ailment="dazed").number
    with pytest.raises(ConflictError, match=f"Entry {ailment_number} has changed Ailments: dazed"):
        legends.run_action("undo", entry=1)
    legends.run_action("undo", entry=1, with_later=True)
    assert (legends.get_character(kestrel).status, legends.get_sheet(kestrel).ailments) == ("retired", {})


def test_undo_with_over_50_conflicts_is_rejected_and_names_first(exalted, azure):
    for step in range(60):
        exalted.run_action("adjust", azure, field="limit", by=-1 if step % 2 else 1)
    with pytest.raises(ConflictError, match="Entry 3 and dozens more"):
        exalted.run_action("undo", entry=2, with_later=True)


def test_undo_of_undone_entry_or_of_undo_is_rejected(exalted, azure):
    number = exalted.run_action("end-scene").number
    undo_number = exalted.run_action("undo", entry=number).number
    with pytest.raises(ConflictError, match=f"already undone, by entry {undo_number}"):
        exalted.run_action("undo", entry=number)
    with pytest.raises(ConflictError, match="itself an undo"):
        exalted.run_action("undo", entry=undo_number)


def test_player_cannot_undo_or_reveal(exalted, azure):
    for action in ("undo", "reveal"):
        with pytest.raises(ForbiddenError):
            exalted.run_action(action, entry=1, actor=exalted.ana)


def test_undo_has_same_audience_as_undone_entry(exalted, azure):
    thug = exalted.create_character("Thug", npc=True)
    private_number = exalted.run_action("adjust", azure, field="limit", by=1, audience="private").number
    assert exalted.run_action("undo", entry=private_number).body.audience == "private"
    public_number = exalted.run_action("take-damage", thug, kind="lethal", audience="table").number
    assert exalted.run_action("undo", entry=public_number).body.audience == "table"


def test_blind_roll_is_visible_to_all_after_reveal(exalted, azure):
    blind = exalted.run_action(
        "roll", azure, actor=exalted.ana, dice=2, audience="blind", faces={"roll": [8, 3]}
    ).number
    assert [public_number.number for public_number in exalted.get_viewer(exalted.ana).get_latest_entries(9)] == [1]
    exalted.run_action("reveal", entry=blind)
    assert exalted.get_viewer(exalted.sam).get_entry_or_404(blind).body.rolls[0].faces == [8, 3]
    with pytest.raises(ConflictError, match="already see"):
        exalted.run_action("reveal", entry=blind)


def test_roll_without_changes_can_be_undone(exalted, azure):
    roll_number = exalted.run_action("roll", azure, dice=3).number
    undo_number = exalted.run_action("undo", entry=roll_number).number
    assert exalted.get_viewer(exalted.ana).get_entry_or_404(roll_number).undone_by == undo_number


def test_undo_of_spent_experience_award_is_rejected(exalted, azure):
    award = exalted.run_action("adjust", azure, field="experience.awarded", by=5).number
    spend_number = exalted.run_action("adjust", azure, field="experience.spent", by=4).number
    with pytest.raises(ConflictError, match="no room for 4 spent experience"):
        exalted.run_action("undo", entry=award)
    for entry in spend_number, award:
        exalted.run_action("undo", entry=entry)
    assert exalted.get_sheet(azure).experience.awarded == 0


def test_lowering_maximum_below_used_motes_is_rejected_by_undo_and_reported_by_edit(exalted, azure):
    def set_mote_maximum(maximum):
        pools = {"motes": {"personal": {"maximum": maximum}}}
        return exalted.run_action("edit-character", azure, version=exalted.campaign.head, sheet=pools)

    edit_number = set_mote_maximum(20).number
    exalted.run_action("spend-motes", azure, motes=15, commit=True)
    with pytest.raises(ConflictError, match="no room for 3 motes of spent or committed personal Essence"):
        exalted.run_action("undo", entry=edit_number)
    assert "no longer has room for 5 motes" in set_mote_maximum(10).text


def test_undo_of_advance_time_clamps_day_fields_to_current_day(db):
    game = CampaignFixture("rising_legends", realistic_rules=["maintenance", "sanity"])
    kestrel = game.create_character("Kest", resolve={"maximum": 10}, items={"mail": {"kind": "armor"}})
    advance_number = game.run_action("advance-time", days=70).number
    game.run_action("maintain", kestrel)
    game.run_action("adjust", kestrel, field="resolve_injury", by=10)
    game.run_action("undo", entry=advance_number)
    sheet = game.get_sheet(kestrel)
    assert (sheet.items["mail"].maintained_on, sheet.sanity.unravelling_since, sheet.sanity.insane_since) == (0, 0, 0)
