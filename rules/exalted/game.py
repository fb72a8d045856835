"""The `Game` implementation for Exalted."""

from collections.abc import Iterator

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from core.schemas import humanize_key
from rules.common import build_common_actions, purchases
from rules.common.turns import filter_eligible_fighters, roll_turn_slots
from rules.engine.actions import collect_actions
from rules.engine.event_types import EventType, format_message
from rules.engine.game import AdjustableField, Game, PendingItem
from rules.engine.questions import collect_questions
from rules.engine.sheets import CampaignState
from rules.exalted import (
    charms,
    downtime,
    effects,
    equipment,
    flaw_trigger,
    limit,
    questions,
    reductions,
    resources,
    rolls,
    stunts,
    virtues,
)
from rules.exalted.advancement import ExaltedAdvancement
from rules.exalted.boosts import MAX_MOTES
from rules.exalted.combat import aftermath, attack_odds, attacks, initiative, lifecycle, stats, turn_actions, wounds
from rules.exalted.health import Health
from rules.exalted.pools import ExaltedCharacter, ExaltedContext
from rules.exalted.rulebook import RULEBOOK
from rules.exalted.sheet import BRINK_LIMIT, ExaltedOptions, ExaltedSheet
from rules.exalted.traits import DAMAGE_KINDS, MOTE_POOLS, SOLAR_CASTES, VIRTUES

SCENE_PENALTY_ENDED = EventType("exalted.steadied", "{who} regains control.")
VALUES_CLAMPED = EventType(
    "exalted.cut_to_fit", lambda who, excess: f"{who} no longer has room for {' or '.join(excess)}."
)


class Exalted(Game[ExaltedSheet, ExaltedOptions]):
    key = "exalted"
    title = "Exalted"
    game_master = "Storyteller"
    turn_order_label = "Initiative"
    chart_fields = {"limit": "Limit", "temporary_willpower": "Willpower"}
    rulebook = RULEBOOK
    actions = collect_actions(
        *(rolls, virtues, limit, flaw_trigger, reductions, resources, charms, effects, stunts, downtime),
        *(attacks, aftermath, wounds, turn_actions),
        base=build_common_actions(ExaltedSheet),
    )
    questions = collect_questions(purchases, downtime, questions, stats, attack_odds)
    sheet = ExaltedSheet
    options = ExaltedOptions
    advancement = ExaltedAdvancement()

    def get_adjustable_field(
        self, character: ExaltedCharacter, field: str, options: ExaltedOptions
    ) -> AdjustableField | None:
        own_field = dict(_iter_adjustable_fields(character.sheet)).get(field)
        return own_field or super().get_adjustable_field(character, field, options)

    def get_pending_items(
        self, character: ExaltedCharacter, options: ExaltedOptions, state: CampaignState
    ) -> Iterator[PendingItem]:
        sheet = character.sheet
        name = character.name
        for key in sorted(sheet.botches, key=int):
            yield PendingItem(
                "botch", f"{name} botched against {humanize_key(sheet.botches[key].virtue)}.", key=key, pressing=True
            )
        if sheet.is_on_brink and not sheet.break_put_off:
            yield PendingItem("brink", f"{name} is on the brink.")
        if sheet.breaking:
            yield PendingItem("breaking", f"{name} is Breaking.")
        for key in sorted(sheet.claims, key=int):
            yield PendingItem(
                "claim", format_message("{} claims {:point/points}.", name, sheet.claims[key].points), key=key
            )
        if sheet.compulsion:
            yield PendingItem(
                "compulsion", f"{humanize_key(sheet.compulsion.virtue)} compels {name}.", "player", pressing=True
            )
        elif sheet.asked_virtue:
            yield PendingItem(
                "asked_virtue", f"{name} is asked to roll {humanize_key(sheet.asked_virtue.virtue)}.", "player"
            )
        if sheet.call and not sheet.call.answer:
            yield PendingItem("call", f"{name} is asked for a roll.", "player", listed=False)
        yield from lifecycle.iter_pending_items(character)
        yield from purchases.iter_purchase_items(character)

    def roll_for_turn(self, context: ExaltedContext, character: ExaltedCharacter) -> int:
        return initiative.roll_initiative(context, character)

    def reset_sheet(self, sheet: ExaltedSheet) -> None:
        sheet.health = Health()
        wounds.clear_outdated_dying_state(sheet)
        sheet.scene_penalty = False
        sheet.anima_motes = 0
        sheet.temporary_willpower = sheet.willpower
        sheet.channels_used = dict.fromkeys(VIRTUES, 0)
        for pool in MOTE_POOLS:
            sheet.motes[pool].spent = 0

    def get_turn_rank(self, character: ExaltedCharacter, score: int) -> tuple[int, ...]:
        return score, character.sheet.attributes["dexterity"] + character.sheet.attributes["wits"]

    def is_down(self, sheet: ExaltedSheet) -> bool:
        return sheet.is_incapacitated

    def on_round_start(self, context: ExaltedContext) -> None:
        fighters = context.get_characters_by_number(*(slot.character for slot in context.state.order))
        lifecycle.begin_round(context, fighters)
        # A manually entered turn order has no scores and is not rerolled.
        if all(slot.score is not None for slot in context.state.order):
            roll_turn_slots(context, filter_eligible_fighters(context, fighters))

    def on_create(self, context: ExaltedContext, character: ExaltedCharacter) -> None:
        self.on_copy(context, character)
        _clear_solar_caste(character.sheet)
        _clamp_damage_and_motes(character.sheet)

    def on_copy(self, context: ExaltedContext, copy: ExaltedCharacter) -> None:
        # These fields refer to log entries, and a new character has none.
        sheet = copy.sheet
        sheet.botches = {}
        sheet.claims = {}
        sheet.break_put_off = False
        sheet.compulsion = sheet.asked_virtue = sheet.call = sheet.suggested_moment = None
        lifecycle.clear_combat_state(sheet)

    def on_edit(self, context: ExaltedContext, character: ExaltedCharacter, before: ExaltedSheet) -> None:
        sheet = character.sheet
        if not context.actor.is_game_master:
            if (sheet.uses_limit, sheet.limit_switched_on) != (before.uses_limit, before.limit_switched_on):
                raise ForbiddenError("That would switch Limit on or off, which only the Storyteller can do.")
            if sheet.compulsion and (sheet.virtues, sheet.willpower) != (before.virtues, before.willpower):
                raise ConflictError(
                    "Virtues and Willpower can't change while a Virtue compels. Give in or override first."
                )
        if before.uses_limit and not sheet.uses_limit and (sheet.botches or sheet.claims):
            raise ConflictError(f"Decide {character.name}'s botches and claims before switching Limit off.")
        is_caste_changed = sheet.caste != before.caste
        if (caste := _clear_solar_caste(sheet)) and is_caste_changed:
            detail = f"{humanize_key(caste)} is a Solar caste. Choose another caste, or set the type to Solar."
            raise InvalidInputError.for_field("sheet.caste", detail)
        if sheet.willpower < before.willpower:
            # Keep temporary Willpower that a Break granted above the previous rating.
            surplus = max(before.temporary_willpower - before.willpower, 0)
            sheet.temporary_willpower = min(sheet.temporary_willpower, sheet.willpower + surplus)
        if excess := _clamp_damage_and_motes(sheet):
            context.record_event(VALUES_CLAMPED, character, excess=excess)
        equipment.clear_filled_in_flags(sheet.weapons, before.weapons)
        equipment.clear_filled_in_flags(sheet.armor, before.armor)
        rolls.update_saved_rolls(sheet, before)
        if rolls.has_private_roll_changed(sheet, before):
            context.audience = "private"
        limit.record_brink_transition(context, character, was_on_brink=before.is_on_brink)

    def on_adjust(self, context: ExaltedContext, character: ExaltedCharacter, before: ExaltedSheet) -> None:
        if character.sheet.health.total_damage > before.health.total_damage:
            character.sheet.healing_minutes = None
        wounds.clear_outdated_dying_state(character.sheet)
        limit.record_brink_transition(context, character, was_on_brink=before.is_on_brink)

    def on_undo(self, context: ExaltedContext, character: ExaltedCharacter, before: ExaltedSheet) -> None:
        if not character.sheet.is_on_brink:
            limit.clear_break_timing(character.sheet)
        if character.sheet.extra and before.extra:
            # An extra stored with more damage than its three levels must not block the undo.
            character.sheet.health.clamp_damage(len(character.sheet.health_levels))
        excess = _clamp_damage_and_motes(character.sheet)
        if (remaining := character.sheet.experience.remaining) < min(before.experience.remaining, 0):
            excess.append(f"{-remaining} spent experience")
        if excess:
            detail = f"Without that entry, {character.name}'s sheet has no room for {' or '.join(excess)}."
            raise ConflictError(f"{detail} Undo or adjust that first.")

    def on_conflict_end(self, context: ExaltedContext) -> None:
        lifecycle.end_fight(context)

    def on_time_passed(self, context: ExaltedContext, day_count: int) -> None:
        if day_count:
            lifecycle.end_day(context)
        else:
            lifecycle.end_scene(context)

    def on_scene_end(self, context: ExaltedContext) -> None:
        lifecycle.end_scene(context)
        for character in context.filter_characters(lambda character: _has_scene_state(character.sheet)):
            sheet = character.sheet
            if sheet.compulsion:
                virtues.give_in_to_virtue(context, character)
            if sheet.scene_penalty:
                context.record_event(SCENE_PENALTY_ENDED, character)
            sheet.scene_penalty = sheet.break_put_off = False
            sheet.asked_virtue = sheet.call = None

    def on_story_end(self, context: ExaltedContext) -> None:
        for character in context.filter_characters(
            lambda character: character.sheet.limit_reduced or any(character.sheet.channels_used.values())
        ):
            character.sheet.limit_reduced = 0
            character.sheet.channels_used = dict.fromkeys(VIRTUES, 0)


def _clear_solar_caste(sheet: ExaltedSheet) -> str:
    """Clear a Solar caste from a sheet of another type. Return the cleared caste, or "" if nothing changed."""
    if sheet.exalt_type == "solar" or sheet.caste not in SOLAR_CASTES:
        return ""
    caste, sheet.caste = sheet.caste, ""
    return caste


def _has_scene_state(sheet: ExaltedSheet) -> bool:
    return any((sheet.compulsion, sheet.scene_penalty, sheet.break_put_off, sheet.asked_virtue, sheet.call))


def _iter_adjustable_fields(sheet: ExaltedSheet) -> Iterator[tuple[str, AdjustableField]]:
    if sheet.uses_limit:
        yield "limit", AdjustableField("Limit", BRINK_LIMIT, player_direction="raise")
    yield "temporary_willpower", AdjustableField("Willpower", sheet.willpower)
    for virtue in VIRTUES:
        label = f"{humanize_key(virtue)} channels used"
        yield f"channels_used.{virtue}", AdjustableField(label, sheet.virtues[virtue], player_direction="raise")
    for pool in MOTE_POOLS:
        for field in ("spent", "committed"):
            max_value = getattr(sheet.motes[pool], field) + sheet.get_remaining_motes(pool)
            yield f"motes.{pool}.{field}", AdjustableField(f"{humanize_key(pool)} motes {field}", max_value)
    if sheet.is_dying:
        yield "health.dying", AdjustableField("Dying levels", sheet.max_dying_levels, player_direction="raise")
    yield "anima_motes", AdjustableField("Anima motes", MAX_MOTES)
    empty_boxes = max(len(sheet.health_levels) - sheet.health.total_damage, 0)
    for kind in DAMAGE_KINDS:
        yield (
            f"health.{kind}",
            AdjustableField(f"{humanize_key(kind)} damage", getattr(sheet.health, kind) + empty_boxes),
        )


def _clamp_damage_and_motes(sheet: ExaltedSheet) -> list[str]:
    """Clamp damage and motes to the sheet's health track and mote pools. Return a description of each reduction."""
    excess = []
    if (excess_levels := sheet.health.total_damage - len(sheet.health_levels)) > 0:
        excess.append(format_message("{:level/levels} of damage", excess_levels))
    sheet.health.clamp_damage(len(sheet.health_levels))
    sheet.health.dying = min(sheet.health.dying, sheet.max_dying_levels)
    wounds.clear_outdated_dying_state(sheet)
    for pool in MOTE_POOLS:
        pool_state = sheet.motes[pool]
        max_motes = sheet.get_max_motes(pool)
        if (excess_motes := pool_state.spent + pool_state.committed - max_motes) > 0:
            excess.append(format_message("{:mote/motes} of spent or committed {} Essence", excess_motes, pool))
        pool_state.committed = min(pool_state.committed, max_motes)
        pool_state.spent = min(pool_state.spent, max_motes - pool_state.committed)
    return excess
