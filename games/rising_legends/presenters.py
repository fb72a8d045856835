"""View models of a sheet for the templates."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.safestring import SafeString

from core.schemas import humanize_key
from games.rising_legends.svg import render_bar, render_figure
from rules.rising_legends.abilities import describe_duration
from rules.rising_legends.ailments import AILMENTS, get_ailment_dl
from rules.rising_legends.body import GENERAL, HUMANOID_FACES, Part
from rules.rising_legends.options import LegendsOptions
from rules.rising_legends.rest import get_recovery_dl, get_recovery_due_day
from rules.rising_legends.sanity import is_controlled
from rules.rising_legends.sheet import UNCONSCIOUS, Ability, LegendsSheet, SanityBand
from rules.rising_legends.types import POOLS

BAND_LABELS = {
    SanityBand.SOUND: "Sound",
    SanityBand.SHAKEN: "Shaken",
    SanityBand.UNRAVELLING: "Unravelling",
    SanityBand.INSANE: "Insane",
}


@dataclass(frozen=True)
class PoolRow:
    name: str
    current: int
    effective_maximum: int
    bar: SafeString


def iter_pool_rows(sheet: LegendsSheet) -> Iterator[PoolRow]:
    for name in POOLS:
        pool = sheet.get_pool(name)
        effective_maximum = sheet.get_effective_maximum(name)
        yield PoolRow(
            name,
            pool.current,
            effective_maximum,
            render_bar(pool.current, pool.maximum, pool.maximum - effective_maximum),
        )


@dataclass(frozen=True)
class PartRow:
    key: str
    state: str
    injury_text: str

    @classmethod
    def from_part(cls, key: str, part: Part) -> PartRow:
        labels = [f"Injury {part.injury}"] * bool(part.injury) + [f"Wounded {part.wounded}"] * bool(part.wounded)
        return cls(key, "wounded" if part.wounded else "injured" if part.injury else "whole", ", ".join(labels))


@dataclass(frozen=True)
class BodySummary:
    parts: list[PartRow]
    figure: SafeString | None
    most_injured_part: str | None
    """The key of the part with the most Injury, or `general`: the default target for healing."""


def get_body_summary(sheet: LegendsSheet, *, can_read_sheet: bool) -> BodySummary:
    """Summarize the body. If `can_read_sheet` is false, list the parts without their Injury or Wounded Tiers."""
    parts = [PartRow.from_part(key, part if can_read_sheet else Part()) for key, part in sheet.parts.items()]
    figure_states = tuple((part.key, part.state) for part in parts if part.key in HUMANOID_FACES)
    injuries = {GENERAL: sheet.unassigned_injury} | {key: part.injury for key, part in sheet.parts.items()}
    most_injured_part = max(injuries, key=injuries.__getitem__) if can_read_sheet else None
    return BodySummary(parts, render_figure(figure_states) if sheet.body == "humanoid" else None, most_injured_part)


@dataclass(frozen=True)
class SanitySummary:
    label: str
    band: SanityBand
    controlled: bool
    recovery_dl: int
    recovery_due_day: int


def get_sanity_summary(sheet: LegendsSheet, options: LegendsOptions, today: int) -> SanitySummary:
    controlled = is_controlled(sheet, options)
    return SanitySummary(
        BAND_LABELS[sheet.band], sheet.band, controlled, get_recovery_dl(sheet), get_recovery_due_day(sheet, today)
    )


def iter_conditions(sheet: LegendsSheet, options: LegendsOptions) -> Iterator[tuple[str, str]]:
    """Yield (label, CSS class) for each condition badge, most severe first."""
    if sheet.is_unconscious:
        yield "Unconscious", "bad"
    if sheet.band and options.has_rule("sanity"):
        yield BAND_LABELS[sheet.band], "bad" if sheet.band is SanityBand.INSANE else "warn"
    if sheet.lost_face and options.has_rule("sanity"):
        yield f"Loses {sheet.lost_face}s", "warn"
    if sheet.focused:
        yield "Focused", ""
    if wounded := sum(part.wounded for part in sheet.parts.values()):
        yield f"Wounded {wounded}", "bad"
    for name, tiers in sheet.ailments.items():
        if name != UNCONSCIOUS:
            yield f"{humanize_key(name)} {tiers}", "warn"
    for key in sheet.active_abilities:
        yield sheet.abilities[key].name, "good"


@dataclass(frozen=True)
class AilmentRow:
    key: str
    tiers: int
    effect: str = ""
    """Empty unless B14 to B16 apply to it, as are the fields below."""
    is_automatic: bool = False
    roll: str = ""
    is_ongoing: bool = False


def iter_ailment_rows(sheet: LegendsSheet, options: LegendsOptions) -> Iterator[AilmentRow]:
    for key, tiers in sheet.ailments.items():
        if (ailment := AILMENTS.get(key)) and options.ailment_rules:
            yield AilmentRow(
                key,
                tiers,
                effect=ailment.effect.format(tiers=tiers, half=tiers // 2),
                is_automatic=ailment.is_automatic,
                roll=f"{humanize_key(ailment.skill)} at DL {get_ailment_dl(sheet, key)}",
                is_ongoing=sheet.get_ailment_state(key).ongoing,
            )
        elif key != UNCONSCIOUS:
            yield AilmentRow(key, tiers)


@dataclass(frozen=True)
class AbilityRow:
    key: str
    ability: Ability
    summary: str
    """Its cost, roll and duration. Empty for a passive ability, which has none of them."""
    remaining_duration: str
    """Empty unless it is in effect."""


def iter_ability_rows(sheet: LegendsSheet) -> Iterator[AbilityRow]:
    for key, ability in sheet.abilities.items():
        details = []
        if ability.cost:
            details.append(f"{ability.cost} {humanize_key(ability.cost_pool)}")
        if ability.skill:
            details.append(humanize_key(ability.skill) + ("" if ability.dl is None else f" at DL {ability.dl}"))
        if ability.duration != "instant":
            details.append(describe_duration(ability.duration, ability.turns))
        state = sheet.active_abilities.get(key)
        remaining_duration = describe_duration(state.duration, state.turns_left) if state else ""
        yield AbilityRow(key, ability, " · ".join(details), remaining_duration)


def is_counting_turns(sheet: LegendsSheet) -> bool:
    return any(state.turns_left for state in sheet.active_abilities.values())


def format_face_ranges(faces: list[int]) -> str:
    """Format `faces` in the input notation: [5, 6, 7, 12] becomes "5-7, 12"."""
    range_starts = sorted(face for face in faces if face - 1 not in faces)
    range_ends = sorted(face for face in faces if face + 1 not in faces)
    return ", ".join(
        str(start) if start == end else f"{start}-{end}" for start, end in zip(range_starts, range_ends, strict=True)
    )
