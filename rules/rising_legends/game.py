"""The `Game` implementation for Rising Legends."""

from collections.abc import Iterable

from core.exceptions import ConflictError
from rules.common import build_common_actions, purchases
from rules.engine.actions import collect_actions
from rules.engine.game import AdjustableField, Game, PendingItem
from rules.engine.questions import collect_questions
from rules.engine.sheets import CampaignState
from rules.rising_legends import (
    abilities,
    advancement,
    ailment_actions,
    attacks,
    camouflage,
    conflict,
    damage,
    downtime,
    durations,
    healing,
    hooks,
    item_actions,
    momentum,
    odds,
    rest,
    sanity,
    skills,
)
from rules.rising_legends.options import LegendsOptions
from rules.rising_legends.pending_items import iter_pending_items
from rules.rising_legends.rulebook import RULEBOOK
from rules.rising_legends.sheet import LegendsSheet
from rules.rising_legends.validators import Creature, LegendsContext


class RisingLegends(Game[LegendsSheet, LegendsOptions]):
    key = "rising_legends"
    title = "Rising Legends"
    game_master = "Soulweaver"
    turn_order_label = "Priority"
    chart_fields = {"resolve_injury": "Sanity (Resolve Pool Injury)", "grit.current": "Grit"}
    rulebook = RULEBOOK
    actions = collect_actions(
        skills,
        attacks,
        damage,
        healing,
        ailment_actions,
        abilities,
        momentum,
        conflict,
        sanity,
        rest,
        camouflage,
        item_actions,
        advancement,
        downtime,
        base=build_common_actions(LegendsSheet),
    )
    questions = collect_questions(purchases, downtime, camouflage, momentum, odds)
    sheet = LegendsSheet
    options = LegendsOptions
    advancement = advancement.LegendsAdvancement()

    def get_adjustable_field(self, character: Creature, field: str, options: LegendsOptions) -> AdjustableField | None:
        own_field = hooks.get_adjustable_field(character.sheet, field, options)
        return own_field or super().get_adjustable_field(character, field, options)

    def get_pending_items(
        self, character: Creature, options: LegendsOptions, state: CampaignState
    ) -> Iterable[PendingItem]:
        yield from iter_pending_items(character, options, state.day)
        yield from purchases.iter_purchase_items(character)

    def roll_for_turn(self, context: LegendsContext, character: Creature) -> int:
        return skills.roll_skill(context, character, "priority", "zeal", label="Priority", rule="B12").result or 0

    def reset_sheet(self, sheet: LegendsSheet) -> None:
        hooks.reset_sheet(sheet)

    def get_turn_rank(self, character: Creature, score: int) -> tuple[int, ...]:
        return (not character.npc, score)

    def is_down(self, sheet: LegendsSheet) -> bool:
        return bool(sheet.is_unconscious)

    def get_control_reason(self, name: str, sheet: LegendsSheet, options: LegendsOptions) -> str:
        if sanity.is_insane(sheet, options):
            return f"{name} is insane, so the Soulweaver has control."
        return f"The Soulweaver has taken control of {name}." if sanity.is_controlled(sheet, options) else ""

    def remove_disabled_fields(self, sheet: LegendsSheet, options: LegendsOptions) -> Iterable[str]:
        return () if options.has_rule("sanity") else hooks.remove_sanity_fields(sheet)

    def on_create(self, context: LegendsContext, character: Creature) -> None:
        hooks.initialize_sheet(context, character)

    def on_copy(self, context: LegendsContext, copy: Creature) -> None:
        sheet = copy.sheet
        sheet.proposals = {}
        sheet.last_attack = None
        sheet.momentum = 0
        sheet.sanity.face = None
        sheet.sanity.control_taken = False

    def on_edit(self, context: LegendsContext, character: Creature, before: LegendsSheet) -> None:
        hooks.validate_edit(context, character, before)

    def on_adjust(self, context: LegendsContext, character: Creature, before: LegendsSheet) -> None:
        hooks.normalize_sheet(context, character, before)

    def on_undo(self, context: LegendsContext, character: Creature, before: LegendsSheet) -> None:
        if (remaining := character.sheet.experience.remaining) < min(before.experience.remaining, 0):
            raise ConflictError(
                f"Without that entry, {character.name} has spent {-remaining} AP too many. Undo the purchase first."
            )
        hooks.clamp_dates(character.sheet, context.state.day)
        character.sheet.drop_orphaned_states()

    def on_conflict_start(self, context: LegendsContext, character: Creature) -> None:
        character.sheet.in_conflict = True

    def on_turn_start(self, context: LegendsContext, character: Creature) -> None:
        conflict.apply_turn_start(context, character)

    def on_turn_end(self, context: LegendsContext, character: Creature) -> None:
        if context.options.has_rule("ailments") and character.active and not character.sheet.is_unconscious:
            ailment_actions.roll_ailments(context, character)

    def on_conflict_end(self, context: LegendsContext) -> None:
        for character in context.filter_characters(conflict.has_conflict_state):
            conflict.clear_conflict_state(context, character)
        durations.expire_all_abilities(context, "turns")

    def on_scene_end(self, context: LegendsContext) -> None:
        durations.expire_all_abilities(context, "scene")

    def on_time_passed(self, context: LegendsContext, day_count: int) -> None:
        durations.expire_all_abilities(context, "scene")
