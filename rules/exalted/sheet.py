"""The Exalted sheet schema. Character creation rules are not validated, since real sheets often violate them."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from core.schemas import Json, Key, Label, Name, Schema, Text, make_key
from rules.engine.dice import MAX_DICE_PER_ROLL
from rules.engine.records import Term
from rules.engine.sheets import Options, Sheet
from rules.exalted.boosts import Motes
from rules.exalted.equipment import Armor, Totals, Weapon
from rules.exalted.fight_state import (
    Aim,
    Count,
    DeclaredAttack,
    HitCheck,
    IncomingAttack,
    Influence,
    LastAttack,
    StandingDefense,
    TurnState,
)
from rules.exalted.health import ExtraLevels, Health, HealthLevel, build_health_levels
from rules.exalted.modifiers import Charm, Combo, EffectKind, LastingEffect, RollPurpose
from rules.exalted.traits import (
    ABILITIES,
    ATTRIBUTES,
    CASTE_ABILITIES,
    FLAWS,
    VIRTUES,
    Ability,
    Attribute,
    CombatRules,
    ExaltType,
    MotePool,
    Virtue,
)

BRINK_LIMIT = 10
MAX_DEED_POINTS = 2
MAX_ALLOWANCE = 10
MAX_WILLPOWER = 20
MAX_PENDING_ITEMS = 50
ANIMA_THRESHOLDS = (1, 4, 8, 11, 16)

Rating = Annotated[int, Field(ge=0, le=10)]
Provocation = Annotated[int, Field(ge=0, le=20)]
Difficulty = Annotated[int, Field(ge=0, le=100)]
DiceCount = Annotated[int, Field(ge=0, le=MAX_DICE_PER_ROLL)]
Deed = Annotated[Text, Field(min_length=1)]
Caste = Annotated[Label, AfterValidator(lambda caste: caste and make_key(caste))]

type KeyedItems[Item] = Annotated[dict[Key, Item], Field(max_length=500)]
type ItemsByEntry[Item] = Annotated[
    dict[Annotated[str, Field(pattern=r"^[0-9]{1,10}$")], Item], Field(max_length=MAX_PENDING_ITEMS)
]


def _build_defaults_validator(names: Iterable[str], default: int) -> Any:
    """Return a validator that sets each missing key in `names` to `default`."""
    defaults = dict.fromkeys(names, default)
    return AfterValidator(lambda ratings: defaults | ratings)


class Flaw(Schema):
    name: Label = ""
    virtue: Annotated[Virtue | None, BeforeValidator(lambda value: None if value == "none" else value)] = None
    """By default its own, for one of the ten usual Flaws. Null or `none` for no Virtue."""
    without_virtue: bool | None = None
    """True for a usual Flaw whose `virtue` was set to null. Derived from `virtue`."""
    trigger: Text = ""
    """What plays to it."""
    description: Text = ""

    @model_validator(mode="after")
    def _set_default_virtue(self) -> Self:
        if "virtue" not in self.model_fields_set and not self.without_virtue:
            self.virtue = FLAWS.get(self.name)
        # Null fields are not stored, so without this flag the default would return on the next load.
        self.without_virtue = True if self.virtue is None and self.name in FLAWS else None
        return self


class Specialty(Schema):
    name: Name
    ability: Ability
    rating: Rating = 1


class Craft(Schema):
    """A focus of the Craft ability, with a rating of its own."""

    name: Name
    rating: Rating = 1


class MeritOrFlaw(Schema):
    name: Name
    kind: Literal["merit", "flaw"] = "merit"
    points: Annotated[int, Field(ge=0, le=100)] = 0
    note: Text = ""


class Intimacy(Schema):
    name: Name
    note: Text = ""


class Background(Schema):
    name: Name
    rating: Rating = 1
    note: Text = ""


class Gear(Schema):
    name: Name
    note: Text = ""


class SavedRoll(Schema):
    name: Name
    text: Annotated[Label, Field(min_length=1)]
    """As typed in the roll box, such as `dex+melee+2`."""
    audience: Literal["private", "blind"] | None = None
    """Who sees it when it is rolled. If set, other players do not see it on the sheet either."""


class MotePoolState(Schema):
    maximum: Motes | None = None
    """By default a Solar's follows from the sheet, and anyone else has none."""
    spent: Motes = 0
    committed: Motes = 0


class MotePools(Schema):
    personal: MotePoolState = Field(default_factory=MotePoolState)
    peripheral: MotePoolState = Field(default_factory=MotePoolState)

    def __getitem__(self, pool: MotePool) -> MotePoolState:
        return self.personal if pool == "personal" else self.peripheral


class VirtueTest(Schema):
    """A Virtue that is asked for or compels, with the penalty that its Limit roll would take."""

    virtue: Virtue
    provocation: Provocation = 0


class Botch(Schema):
    virtue: Virtue
    """The one that was overridden."""


class Claim(Schema):
    deed: Deed
    points: Annotated[int, Field(ge=1, le=MAX_DEED_POINTS)] = 1


class RollRequest(Schema):
    """A roll that the Storyteller has requested. The result is stored only in the log, which enforces visibility."""

    entry: int
    """The log entry that asked."""
    text: Label
    answer: int | None = None
    """The log entry that answered."""


class ExaltedSheet(Sheet):
    export_excluded_fields = (
        "limit_reduced", "channels_used", "scene_penalty", "breaking", "break_put_off", "suggested_moment",
        "asked_virtue", "compulsion", "botches", "claims", "call",
        "anima_motes", "turn_state", "attacks_by_target", "aim", "last_attack", "fell_on_tick", "declared_attacks",
        "incoming_attacks", "hit_checks", "influences", "resisted_unnatural_influence", "stunt_rewards", "purchases",
    )  # fmt: skip
    action_only_fields = (
        *export_excluded_fields,
        "limit",
        "temporary_willpower",
        "health",
        "stabilized",
        "effects",
        "experience",
        "counters",
        "healing_minutes",
        "motes.*.spent",
        "motes.*.committed",
    )
    private_fields = (
        "declared_attacks.*",
        "incoming_attacks.*",
        "influences.*",
        "last_attack",
        "attacks_by_target.*",
        "aim",
        "claims.*",
        "purchases.*",
        "suggested_moment",
        "asked_virtue",
        "compulsion",
        "botches.*",
        "saved_rolls.*",
    )
    rating_fields = ("backgrounds.*.rating", "extra_levels.*")
    game_master_only_flags = {"limit_switched_on": "Limit for someone who is not a Solar"}

    edition: Annotated[int, Field(ge=1, le=2)] = 1
    exalt_type: ExaltType = "solar"
    caste: Caste = ""
    """Or aspect, in lower snake case: `dawn`, `full_moon`."""
    concept: Label = ""
    nature: Label = ""
    motivation: Text = ""
    anima: Text = ""
    extra: bool = False
    """An extra's 10s count once, and it has three health levels."""

    attributes: Annotated[
        dict[Attribute, Rating], _build_defaults_validator(ATTRIBUTES, 1), Field(validate_default=True)
    ] = {}
    abilities: Annotated[
        dict[Ability, Rating], _build_defaults_validator(ABILITIES, 0), Field(validate_default=True)
    ] = {}
    """Those of both editions. Only the sheet's own edition's are shown and rolled."""
    favored: dict[Ability, bool] = {}
    specialties: KeyedItems[Specialty] = {}
    crafts: KeyedItems[Craft] = {}
    weapon_speed: Annotated[int, Field(ge=-50, le=50)] = 0
    """Added to 1st edition initiative. If it is 0, the speed of the weapon last used is added instead."""

    virtues: Annotated[dict[Virtue, Rating], _build_defaults_validator(VIRTUES, 1), Field(validate_default=True)] = {}
    channels_used: Annotated[
        dict[Virtue, Rating], _build_defaults_validator(VIRTUES, 0), Field(validate_default=True)
    ] = {}
    """In this story."""
    willpower: Rating = 2
    """By default the two highest Virtues added."""
    temporary_willpower: Annotated[int, Field(ge=0, le=MAX_WILLPOWER)] = 2
    """By default full."""
    essence: Rating = 2
    motes: MotePools = Field(default_factory=MotePools)
    health: Health = Field(default_factory=Health)
    """Boxes filled, by kind of damage."""
    extra_levels: ExtraLevels = Field(default_factory=ExtraLevels)
    healing_minutes: Count | None = None
    """Minutes of rest towards the next health level. Active time counts half."""

    charms: KeyedItems[Charm] = {}
    combos: KeyedItems[Combo] = {}
    merits_and_flaws: KeyedItems[MeritOrFlaw] = {}
    intimacies: KeyedItems[Intimacy] = {}
    backgrounds: KeyedItems[Background] = {}
    gear: KeyedItems[Gear] = {}
    saved_rolls: KeyedItems[SavedRoll] = {}

    weapons: KeyedItems[Weapon] = {}
    armor: KeyedItems[Armor] = {}
    totals: Totals = Field(default_factory=Totals)
    standing_defense: StandingDefense | None = None
    """By default a player character is asked at each attack, and an NPC uses its best defense."""
    effects: KeyedItems[LastingEffect] = {}
    anima_motes: Count = 0
    """Peripheral motes spent in this scene."""
    stabilized: bool = False
    fell_on_tick: Count | None = None
    turn_state: TurnState = Field(default_factory=TurnState)
    attacks_by_target: dict[Key, Count] = {}
    """The attacks of the present action, by the target's number."""
    aim: Aim | None = None
    last_attack: LastAttack | None = None
    declared_attacks: ItemsByEntry[DeclaredAttack] = {}
    """This character's attacks that wait for a defense, by the number of their log entry."""
    incoming_attacks: ItemsByEntry[IncomingAttack] = {}
    """The attacks that wait for this character's defense, by the number of their log entry."""
    hit_checks: dict[HitCheck, Count] = {}
    """The difficulty of each knockdown or stun roll that is offered."""
    influences: ItemsByEntry[Influence] = {}
    """Social attacks that hit and are not yet resisted or accepted."""
    resisted_unnatural_influence: bool = False
    """In this scene."""
    stunt_rewards: ItemsByEntry[Count] = {}
    """The dice of each successful stunt whose reward is offered."""

    flaw: Flaw = Field(default_factory=Flaw)
    limit_switched_on: bool = False
    """The Storyteller's switch for someone who is not a Solar."""
    limit: Annotated[int, Field(ge=0, le=BRINK_LIMIT)] = 0
    limit_reduced: Annotated[int, Field(ge=0, le=MAX_ALLOWANCE)] = 0
    """How much of this story's allowance is used."""
    scene_penalty: bool = False
    """A botch costs 2 dice on all rolls until the scene ends."""
    breaking: bool = False
    break_put_off: bool = False
    """Until the next scene, or until the player suggests a moment."""
    suggested_moment: Text | None = None

    asked_virtue: VirtueTest | None = None
    compulsion: VirtueTest | None = None
    botches: ItemsByEntry[Botch] = {}
    """Undecided ones, by the number of their log entry."""
    claims: ItemsByEntry[Claim] = {}
    """Undecided ones, by the number of their log entry."""
    call: RollRequest | None = None

    @model_validator(mode="before")
    @classmethod
    def _drop_null_fields(cls, data: object) -> object:
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data

    @model_validator(mode="after")
    def _set_default_willpower(self) -> Self:
        if "willpower" not in self.model_fields_set:
            self.willpower = min(sum(sorted(self.virtues.values())[-2:]), 10)
        if "temporary_willpower" not in self.model_fields_set:
            self.temporary_willpower = self.willpower
        return self

    def apply_patch(self, patch: Json) -> Self:
        # In a merge patch null removes the key, which would restore a usual Flaw's default Virtue.
        if isinstance(flaw := patch.get("flaw"), dict) and flaw.get("virtue", "") is None:
            patch = patch | {"flaw": flaw | {"without_virtue": True}}
        return super().apply_patch(patch)

    @property
    def uses_limit(self) -> bool:
        return self.exalt_type == "solar" or self.limit_switched_on

    @property
    def favored_abilities(self) -> set[Ability]:
        """The caste's Abilities and the favored ones."""
        caste_abilities = CASTE_ABILITIES[self.edition].get(self.caste, ()) if self.exalt_type == "solar" else ()
        return {*caste_abilities, *(ability for ability, is_favored in self.favored.items() if is_favored)}

    @property
    def is_on_brink(self) -> bool:
        return self.uses_limit and self.limit == BRINK_LIMIT

    @property
    def imbalance(self) -> int:
        """The difficulty of the Limit roll (L5)."""
        return max(self.virtues.values()) - min(self.virtues.values())

    @property
    def provocation(self) -> int:
        return self.compulsion.provocation if self.compulsion else 0

    def get_allowance(self, options: ExaltedOptions) -> int:
        """Return the Limit that deeds can still take off in this story."""
        return max(options.reduction_allowance - self.limit_reduced, 0)

    def get_break_willpower(self, options: ExaltedOptions) -> int:
        return self.virtues[self.flaw.virtue] if self.flaw.virtue and options.break_restores_willpower else 0

    @property
    def health_levels(self) -> list[HealthLevel]:
        return build_health_levels(self.health, self.extra_levels, is_extra=self.extra)

    @property
    def deepest_wound(self) -> HealthLevel | None:
        return self.health_levels[: self.health.total_damage][-1] if self.health.total_damage else None

    @property
    def is_incapacitated(self) -> bool:
        return self.health.total_damage >= len(self.health_levels)

    @property
    def wound_penalty(self) -> int:
        return self.deepest_wound.penalty if self.deepest_wound else 0

    @property
    def is_mortal(self) -> bool:
        return self.exalt_type == "mortal"

    @property
    def has_mortal_wound(self) -> bool:
        """Whether lethal or aggravated damage fills the Incapacitated box (H2)."""
        return self.health.lethal + self.health.aggravated >= len(self.health_levels)

    @property
    def is_dying(self) -> bool:
        return not self.extra and not self.stabilized and self.has_mortal_wound

    @property
    def max_dying_levels(self) -> int:
        return 0 if self.extra else self.attributes["stamina"]

    @property
    def anima_level(self) -> int:
        """From 0 to 5 (M3)."""
        return bisect_right(ANIMA_THRESHOLDS, self.anima_motes)

    def get_effect_terms(self, kind: EffectKind, purpose: RollPurpose, ability: Ability | None = None) -> list[Term]:
        """Return a term for each lasting effect of `kind` that applies."""
        return [
            Term(effect.name, effect.amount)
            for effect in self.effects.values()
            if effect.effect == kind and effect.is_applicable(purpose, ability)
        ]

    def get_remaining_channels(self, virtue: Virtue) -> int:
        return max(self.virtues[virtue] - self.channels_used[virtue], 0)

    def get_max_motes(self, pool: MotePool) -> int:
        if (maximum := self.motes[pool].maximum) is not None:
            return maximum
        if self.exalt_type != "solar":
            return 0
        if pool == "personal":
            return 3 * self.essence + self.willpower
        return 7 * self.essence + self.willpower + sum(self.virtues.values())

    def get_remaining_motes(self, pool: MotePool) -> int:
        return max(self.get_max_motes(pool) - self.motes[pool].spent - self.motes[pool].committed, 0)


class ExaltedOptions(Options):
    locked_during_conflict = ("combat_rules",)

    combat_rules: CombatRules = "1e"
    """1st edition, 2nd edition, or 2nd edition with its errata. It can't change during a fight."""
    wounds_hinder_virtues: bool = False
    """Wound penalties also take dice from Virtue and Limit rolls."""
    reduction_allowance: Annotated[int, Field(ge=0, le=MAX_ALLOWANCE)] = 2
    """The points of Limit that deeds can take off in a story."""
    brink_penalty: Annotated[int, Field(ge=0, le=10)] = 2
    """The dice that every roll loses at Limit 10."""
    break_restores_willpower: bool = True
    flaw_trigger_roll: bool = False
    """When a Flaw's condition is met, its Virtue is rolled, and each success gives 1 Limit."""

    def has_rule(self, rule: str) -> bool:
        return rule == "flaw_trigger_roll" and self.flaw_trigger_roll

    @property
    def uses_ticks(self) -> bool:
        return self.combat_rules != "1e"

    @property
    def edition(self) -> int:
        return 2 if self.uses_ticks else 1

    @property
    def turn_order_label(self) -> str:
        return "Join Battle" if self.uses_ticks else "Initiative"
