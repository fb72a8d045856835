"""The Rising Legends sheet schema. Its validators enforce the invariants after every action, including undo."""

from enum import IntEnum
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from core.exceptions import InvalidInputError
from core.json_paths import apply_merge_patch, get_path, set_path
from core.schemas import Json, Key, Label, Schema, Text, humanize_key, make_key, validate_input
from rules.engine.common_fields import EntryKey
from rules.engine.sheets import Sheet
from rules.rising_legends.body import Part, add_humanoid_parts, validate_hit_table
from rules.rising_legends.items import Item
from rules.rising_legends.types import (
    ATTRIBUTES,
    POOLS,
    Amount,
    Count,
    Day,
    DiceCount,
    Duration,
    EventTier,
    Face,
    Modifier,
    NormalizedKey,
    PoolName,
    Rating,
    Size,
    Skill,
    SpendablePool,
)

UNCONSCIOUS = "unconscious"
CAUSE_INSANITY = "cause_insanity"
MAX_PROPOSALS = 20


class Skills(Schema):
    athletics: Rating = 1
    endure: Rating = 1
    martial: Rating = 1
    elude: Rating = 1
    nimble: Rating = 1
    tools: Rating = 1
    guile: Rating = 1
    poise: Rating = 1
    zeal: Rating = 1
    magic: Rating = 1
    nature: Rating = 1
    observe: Rating = 1

    def get_tier(self, skill: Skill) -> int:
        return int(getattr(self, skill))

    def get_attribute(self, name: str) -> int:
        return sum(map(self.get_tier, ATTRIBUTES[name]))


class Pool(Schema):
    maximum: Count = 0
    """Worked out from the Skills unless given. In an edit, null goes back to the formula."""
    current: Count = 0
    """Full unless given."""
    overridden: bool = False
    """Whether the maximum was given."""

    @model_validator(mode="after")
    def _infer_overridden(self) -> Self:
        if "overridden" not in self.model_fields_set:
            self.overridden = "maximum" in self.model_fields_set
        return self


class Ability(Schema):
    name: Label = ""
    """By default, its key."""
    text: Text = ""
    cost: Annotated[int, Field(ge=0, le=10_000)] = 0
    """What each use spends from `cost_pool`."""
    cost_pool: SpendablePool = "energy"
    skill: Skill | None = None
    """The Skill that each use rolls, if any."""
    dl: Modifier | None = None
    """The result that the roll must meet for the ability to take effect."""
    duration: Duration = "instant"
    """`focus` lasts while its user is Focused, and `indefinite` until `end-ability`."""
    turns: Amount = 1
    """With the duration `turns`, it ends when this many more of its user's turns have begun."""


class ActiveAbility(Schema):
    duration: Duration
    turns_left: Amount | None = None


class AilmentState(Schema):
    failures: Count = 0
    """The end-of-turn rolls failed in a row."""
    ongoing: bool = False
    """An ongoing effect causes it, so it is not rolled for."""


class SanityBand(IntEnum):
    """The severity of Resolve Pool Injury. The effects of S2, S3 and S4 are cumulative."""

    SOUND = 0
    SHAKEN = 1
    UNRAVELLING = 2
    INSANE = 3


class Sanity(Schema):
    face: Face | None = None
    """The face that Skill rolls lose until the next turn."""
    failures: Count = 0
    """Recovery rolls failed since the last success."""
    rolled_on: Day | None = None
    unravelling_since: Day | None = None
    insane_since: Day | None = None
    control_taken: bool = False
    """The Soulweaver has taken control, whatever the Injury."""


_UNARMED_DEFAULTS = {"skill": "martial", "damage": 1, "damage_type": "bashing"}


class Strike(Schema):
    """How an attack is made."""

    item: Key | None = None
    """The key of the weapon, launcher or thrown ammunition."""
    skill: Skill | None = None
    """By default the ammunition's, the weapon's, or else Martial."""
    damage: DiceCount | None = None
    """In d12. By default the ammunition's, the weapon's, or else 1."""
    damage_type: NormalizedKey | None = None
    """By default the ammunition's, the weapon's, or else `bashing`."""
    part: NormalizedKey | None = None
    """The part aimed at, for the campaign's penalty. By default it is rolled."""
    modifier: Modifier = 0
    extra_dice: Modifier = 0

    def fill_defaults(self, sheet: LegendsSheet) -> Self:
        """Return a copy whose unset `skill`, `damage` and `damage_type` have their defaults on `sheet`."""
        return self.model_validate(self._get_defaults(sheet) | self.as_json())

    def drop_defaults(self, sheet: LegendsSheet) -> Self:
        """Return a copy without the values that equal the weapon's, so that it follows later edits of the weapon."""
        defaults = self._get_defaults(sheet) if self.item else {}
        return self.model_validate(
            {field: value for field, value in self.as_json().items() if value != defaults.get(field)}
        )

    def _get_defaults(self, sheet: LegendsSheet) -> Json:
        """Return each default from the ammunition, or else the weapon, or else an unarmed attack."""
        weapon = sheet.items.get(self.item or "")
        defaults: Json = dict(_UNARMED_DEFAULTS)
        for item in filter(None, [weapon, weapon and sheet.get_ammunition(weapon)]):
            defaults |= item.model_dump(include=set(_UNARMED_DEFAULTS), exclude_none=True)
        return defaults


class Proposal(Schema):
    """An attack, or Cause Insanity, that waits for the Soulweaver's yes."""

    target: int
    strike: Strike | None = None
    tier: EventTier | None = None

    @model_validator(mode="after")
    def _validate_strike_or_tier(self) -> Self:
        if (self.strike is None) == (self.tier is None):
            raise ValueError("A proposal is either an attack or a Sanity event.")
        return self


class LastAttack(Schema):
    target: int
    strike: Strike


# Fields with a maximum that an edit can lower.
_CAPPED_FIELDS = ("grit.current", "energy.current", "resolve.current", "momentum")


class LegendsSheet(Sheet):
    action_only_fields = (
        *_CAPPED_FIELDS,
        *("resolve_injury", "general_injury", "in_conflict", "focused", "ailments", "materials", "sanity"),
        *("proposals", "last_attack", "ailment_states", "active_abilities", "experience", "purchases", "counters"),
        *(f"parts.*.{field}" for field in ("injury", "wounded", "accumulated")),
        *(f"items.*.{field}" for field in ("injury", "worn", "loosed", "maintained_on")),
    )
    private_fields = ("proposals.*", "last_attack", "purchases.*")
    rating_fields = ("training_limit", "luck", "severe_threshold", "physical_reduction", "size")
    export_excluded_fields = (
        *("proposals", "last_attack", "in_conflict", "momentum", "active_abilities", "items.*.maintained_on"),
        "purchases",
        *(f"sanity.{field}" for field in Sanity.model_fields if field != "failures"),
    )

    skills: Skills = Field(default_factory=Skills)
    defense: Skill = "elude"
    """The Skill rolled against attacks."""
    size: Size = 0
    training_limit: Rating = 3
    severe_threshold: Annotated[int, Field(ge=-100, le=1_000)] = 3
    physical_reduction: Rating = 0
    reductions: Annotated[dict[NormalizedKey, Rating], Field(max_length=100)] = {}
    """Reduction by damage type. For a physical type, it replaces `physical_reduction`."""
    luck: Rating = 1
    abilities: Annotated[dict[Key, Ability], Field(max_length=200)] = {}
    active_abilities: Annotated[dict[Key, ActiveAbility], Field(max_length=200)] = {}
    """The abilities in effect, by their keys in `abilities`."""

    grit: Pool = Field(default_factory=Pool)
    energy: Pool = Field(default_factory=Pool)
    resolve: Pool = Field(default_factory=Pool)
    """Its maximum is unreduced by Resolve Pool Injury."""
    resolve_injury: Count = 0
    sanity: Sanity = Field(default_factory=Sanity)
    momentum: Rating = 0
    in_conflict: bool = False
    focused: bool = False
    ailments: Annotated[dict[NormalizedKey, Count], Field(max_length=100)] = {}
    """Tiers by name."""
    ailment_states: Annotated[dict[NormalizedKey, AilmentState], Field(max_length=100)] = {}

    body: Literal["humanoid", "unusual"] = "humanoid"
    """A humanoid has the usual six parts and any others given. An unusual body has only those given."""
    parts: Annotated[dict[NormalizedKey, Part], Field(max_length=40)] = {}
    general_injury: Count = 0
    """Grit lost to no part, under Accumulated Damage."""

    items: Annotated[dict[Key, Item], Field(max_length=200)] = {}
    materials: Annotated[dict[NormalizedKey, Count], Field(max_length=100)] = {}
    """Bulk of Camouflage material, by the environment it came from."""

    proposals: Annotated[dict[EntryKey, Proposal], Field(max_length=MAX_PROPOSALS)] = {}
    """By the number of the entry that asked."""
    last_attack: LastAttack | None = None

    @field_validator("ailments", "materials")
    @classmethod
    def drop_zero_counts(cls, counts: dict[str, int]) -> dict[str, int]:
        return {name: count for name, count in counts.items() if count}

    @model_validator(mode="after")
    def _normalize_pools(self) -> Self:
        for name in POOLS:
            pool = self.get_pool(name)
            if not pool.overridden:
                pool.maximum = self.compute_maximum(name)
            if "current" not in pool.model_fields_set:
                pool.current = self.get_effective_maximum(name)
            if pool.current > self.get_effective_maximum(name):
                raise ValueError(
                    f"{humanize_key(name)} is full at {self.get_effective_maximum(name)}, "
                    f"so it can't be {pool.current}."
                )
        if self.momentum > self.training_limit:
            raise ValueError(f"Momentum can't be above the Training Limit of {self.training_limit}.")
        if self.momentum and not self.in_conflict:
            raise ValueError("Momentum is 0 while a creature is out of Conflict.")
        return self

    @model_validator(mode="after")
    def _normalize_collections(self) -> Self:
        if self.body == "humanoid":
            self.parts = add_humanoid_parts(self.parts)
        validate_hit_table(self.parts)
        for key, ability in self.abilities.items():
            ability.name = ability.name or humanize_key(key)
        for key, item in self.items.items():
            item.name = item.name or humanize_key(key)
            ammunition = self.items.get(item.ammunition or "")
            if item.ammunition and not (ammunition and ammunition.kind == "ammunition"):
                raise ValueError(f"What {item.name} shoots is not ammunition on this sheet. Choose again.")
        return self

    def apply_patch(self, patch: Json) -> Self:
        before = self.as_json()
        fields = apply_merge_patch(before, patch)
        for name in POOLS:
            if isinstance(pool := patch.get(name), dict) and "maximum" in pool and "overridden" not in pool:
                fields = set_path(fields, f"{name}.overridden", pool["maximum"] is not None)
        # An edit may lower a maximum below the unchanged value. Validate with 0, then restore it; `on_edit` clamps it.
        unchanged_fields = [field for field in _CAPPED_FIELDS if get_path(fields, field) == get_path(before, field)]
        for field in unchanged_fields:
            fields = set_path(fields, field, 0)
        sheet = validate_input(type(self), fields)
        for name in POOLS:
            if f"{name}.current" in unchanged_fields:
                sheet.get_pool(name).current = self.get_pool(name).current
        if "momentum" in unchanged_fields:
            sheet.momentum = self.momentum
        # Null resets a humanoid's usual part. If that changes nothing, the intent was to remove the part.
        for key, part_patch in (patch.get("parts") or {}).items():
            if part_patch is None and key in sheet.parts and sheet.parts[key] == self.parts.get(key):
                raise InvalidInputError.for_field(
                    f"sheet.parts.{key}",
                    f"A humanoid has all six usual parts. To remove the {humanize_key(key).lower()}, "
                    "make the body unusual and give that part's faces to another.",
                )
        return sheet

    def get_pool(self, name: PoolName) -> Pool:
        return {"grit": self.grit, "energy": self.energy, "resolve": self.resolve}[name]

    def compute_maximum(self, name: PoolName) -> int:
        """Return the maximum of Pool `name` as derived from the Skills (B2)."""
        skills = self.skills
        if name == "energy":
            return 2 * (skills.endure + skills.zeal + skills.magic)
        if name == "resolve":
            return skills.get_attribute("charisma") + skills.get_attribute("wit")
        scaled_might = skills.get_attribute("might") * max(self.size, 1)
        return scaled_might + (skills.get_attribute("charisma") + skills.get_attribute("finesse")) // 2

    def get_effective_maximum(self, name: PoolName) -> int:
        return max(self.get_pool(name).maximum - (self.resolve_injury if name == "resolve" else 0), 0)

    def get_ammunition(self, weapon: Item) -> Item | None:
        """Return the ammunition that an attack with `weapon` consumes: `weapon` itself if it is thrown."""
        return weapon if weapon.kind == "ammunition" else self.items.get(weapon.ammunition or "")

    def add_tiers(self, ailment: str, tiers: int) -> None:
        if tiers:
            self.ailments[ailment] = self.ailments.get(ailment, 0) + tiers

    def remove_tiers(self, ailment: str, tiers: int) -> None:
        self.ailments = self.drop_zero_counts(self.ailments | {ailment: self.ailments[ailment] - tiers})
        self.drop_orphaned_states()

    def get_ailment_state(self, ailment: str) -> AilmentState:
        return self.ailment_states.get(ailment) or AilmentState()

    def drop_orphaned_states(self) -> None:
        """Remove the state of each ailment or ability that is no longer on the sheet."""
        self.ailment_states = {key: state for key, state in self.ailment_states.items() if key in self.ailments}
        self.active_abilities = {key: state for key, state in self.active_abilities.items() if key in self.abilities}

    @property
    def is_unconscious(self) -> bool:
        return UNCONSCIOUS in self.ailments

    @property
    def unassigned_injury(self) -> int:
        """The Injury that healing `general` can restore, including Grit lowered with `adjust`."""
        lost = self.grit.maximum - self.grit.current
        return max(min(self.general_injury, lost), lost - sum(part.injury for part in self.parts.values()))

    @property
    def band(self) -> SanityBand:
        if not self.resolve_injury:
            return SanityBand.SOUND
        if self.resolve_injury >= self.resolve.maximum:
            return SanityBand.INSANE
        return SanityBand.UNRAVELLING if 2 * self.resolve_injury > self.resolve.maximum else SanityBand.SHAKEN

    @property
    def lost_face(self) -> int | None:
        """The face that S3 removes. An undo can leave `sanity.face` set after that stage has ended."""
        return self.sanity.face if self.band >= SanityBand.UNRAVELLING else None

    @property
    def cause_insanity_keys(self) -> list[str]:
        """The keys of its abilities that are Cause Insanity."""
        return [key for key, ability in self.abilities.items() if CAUSE_INSANITY in {key, make_key(ability.name)}]

    @property
    def can_cause_insanity(self) -> bool:
        return bool(self.cause_insanity_keys)
