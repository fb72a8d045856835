"""Parsing dice-bot notation into a `RollSpec`, and formatting it back. Independent of any sheet."""

import re
import unicodedata
from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field

from core.exceptions import InvalidInputError
from core.schemas import Json, Label, validate_input
from rules.engine.dice import MAX_DICE_PER_ROLL
from rules.exalted.boosts import RollBoosts
from rules.exalted.pools import DEFAULT_TARGET, DIE_SIDES
from rules.exalted.sheet import DiceCount, Difficulty
from rules.exalted.traits import VIRTUES

LABEL_HINT = "To add a label, put # before it: 7 # attack the guards."

Modifier = Annotated[int, Field(ge=-MAX_DICE_PER_ROLL, le=MAX_DICE_PER_ROLL)]


class RollSpec(RollBoosts):
    """A requested roll, before its trait names are resolved against a sheet."""

    dice: DiceCount = 0
    traits: list[str] = []
    """Unresolved trait names. A name in [brackets] is a specialty or a Craft focus."""
    extra_dice: Modifier = 0
    successes: Modifier = 0
    target: Annotated[int, Field(ge=2, le=DIE_SIDES)] = DEFAULT_TARGET
    damage: bool = False
    difficulty: Difficulty = 1
    label: Label = ""

    @property
    def has_cost(self) -> bool:
        return bool(self.motes or self.buy_success or self.channel)


_COMMAND_PATTERN = re.compile(r"^(?:/roll|/r|!roll|\.roll|/e|!exr)(?![a-z])", re.IGNORECASE)

# The substitutions that mobile keyboards make, and that NFKC normalization does not reverse.
_KEYBOARD_SUBSTITUTIONS = str.maketrans(
    dict.fromkeys("−‐‑‒–—", "-") | dict.fromkeys("‘’", "'") | dict.fromkeys("“”„«»", '"') | {"≥": ">="}
)
_QUOTED_LABEL_PATTERN = re.compile(r"[\"“„«](.*)[\"”“»]")
_LABEL_MARKER_PATTERN = re.compile(r"[!#！＃]")
# Commas and parentheses between the parts of a line, and a full stop after one. Brackets enclose a name.
_PUNCTUATION_PATTERN = re.compile(r"(\[[^\]]*\])|[,;:?()]|\.(?![0-9])")
_COUNT_PATTERN = re.compile(r"\s*(?:ex\s*)?[0-9]+", re.IGNORECASE)

# Suffixes follow the pool in any order. Group names are `RollSpec` fields.
_SUFFIX_PATTERNS = [
    re.compile(rf"(?<![a-z]){pattern}\s*$")
    for pattern in (
        r"(?:difficulty|diff|vs)\s*=?\s*(?P<difficulty>[0-9]+)",
        r"(?P<damage>damage|dmg|(?<=\s)d)",
        r"stunt\s*=?\s*(?P<stunt>[0-9]+)",
        r"(?P<buy_success>buy)",
        rf"channel[\s=]+(?P<channel>{'|'.join(VIRTUES)})",
        r"(?<=\s)(?P<motes>[0-9]+)\s*(?:motes?|m)(?:\s+(?P<mote_pool>personal|peripheral))?",
    )
]

_BOT_POOL_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        r"(?P<dice>[0-9]+)\s*d(?P<sides>[0-9]+)\s*"
        r"(?:(?P<operator>t|(?:cs\s*)?>\s*=)\s*(?P<target>[0-9]+)\s*(?P<double_tens>ds10|t10)?)?",
        r"(?:ex\s*)?(?P<dice>[0-9]+)\s*(?:t\s*(?P<target>[0-9]+))?",
    )
]

_TERM_PATTERN = re.compile(r"([+-]?)\s*((?:\[[^\]]*\]|[^+-])*)")
_NUMBER_PATTERN = re.compile(r"[0-9]+")
# "2d" means two dice, both in player input and on the sheet.
_DICE_PATTERN = re.compile(r"([0-9]+)(?:d|\s*dice|\s*die)")
_TRAILING_WORDS_PATTERN = re.compile(r"\s[^\W\d]{2}")
_TRAIT_PATTERN = re.compile(r"\[[^\]]+\]|[^\W\d][\w ']*")


def parse_notation(text: str) -> RollSpec:
    """Parse `text`. Raise `InvalidInputError` naming the part that is invalid."""
    line = _COMMAND_PATTERN.sub("", text.strip())
    marker = _LABEL_MARKER_PATTERN.search(line)
    if marker and marker[0] == "#" and _COUNT_PATTERN.fullmatch(line[: marker.start()]):
        # In "7#+2" and "7# vs 3" the # belongs to the pool. It starts a label only if the rest is not notation.
        with suppress(InvalidInputError):
            return _parse_line(f"{line[: marker.start()]} {line[marker.end() :]}")
    return _parse_line(line)


def _split_label(line: str) -> tuple[str, str]:
    """Return the expression and the label, which is in quotes or follows the first ! or #."""
    marker = _LABEL_MARKER_PATTERN.search(line)
    quoted = _QUOTED_LABEL_PATTERN.search(line)
    if quoted and (not marker or quoted.start() < marker.start()):
        return f"{line[: quoted.start()]} {line[quoted.end() :]}", quoted[1]
    return (line[: marker.start()], line[marker.end() :]) if marker else (line, "")


def _normalize_expression(expression: str) -> str:
    expression = unicodedata.normalize("NFKC", expression).translate(_KEYBOARD_SUBSTITUTIONS).lower()
    return " ".join(_PUNCTUATION_PATTERN.sub(lambda match: match[1] or " ", expression).split())


def _parse_line(line: str) -> RollSpec:
    expression, label = _split_label(line)
    expression = _normalize_expression(expression)
    fields: Json = {"label": label}
    while suffix := next(filter(None, (pattern.search(expression) for pattern in _SUFFIX_PATTERNS)), None):
        groups = {field: value for field, value in suffix.groupdict().items() if value}
        if groups.keys() & fields.keys():
            raise build_notation_error(f"“{suffix[0].strip()}” is given twice.")
        fields |= {field: field in {"damage", "buy_success"} or value for field, value in groups.items()}
        expression = expression[: suffix.start()].rstrip()
    if not expression:
        raise build_notation_error("Say what to roll, such as 7 or dex+melee.")
    try:
        return validate_input(RollSpec, _parse_pool(expression) | fields)
    except InvalidInputError as error:
        raise build_notation_error(error.detail) from None


def format_notation(spec: RollSpec) -> str:
    """Return notation that `parse_notation` parses to an equivalent `spec`."""
    if spec.traits:
        pool = "+".join(spec.traits) + _format_modifier(spec.dice + spec.extra_dice)
    else:
        target = f"t{spec.target}" if spec.target != DEFAULT_TARGET else ""
        pool = f"{max(spec.dice + spec.extra_dice, 0)}{target}{_format_modifier(spec.successes)}"
    parts = [
        pool,
        spec.damage and "damage",
        spec.stunt and f"stunt {spec.stunt}",
        spec.buy_success and "buy",
        spec.channel and f"channel {spec.channel}",
        spec.motes and f"{spec.motes}m {spec.mote_pool}",
        spec.difficulty != 1 and f"diff {spec.difficulty}",
        spec.label and f"! {spec.label}",
    ]
    return " ".join(part for part in parts if isinstance(part, str) and part)


def build_notation_error(detail: str) -> InvalidInputError:
    return InvalidInputError.for_field("text", detail)


def _parse_pool(expression: str) -> Json:
    terms = [(sign, term.strip()) for sign, term in _TERM_PATTERN.findall(expression) if sign or term]
    if any(not term for _, term in terms):
        raise build_notation_error(f"“{expression}” has a + or − with nothing after it.")
    if terms[0][0] == "-":
        raise build_notation_error(f"A pool can't be negative: “{expression}”.")
    (_, first_term), *other_terms = terms
    extra_dice = sum(int(sign + dice[1]) for sign, term in other_terms if (dice := _DICE_PATTERN.fullmatch(term)))
    other_terms = [(sign, term) for sign, term in other_terms if not _DICE_PATTERN.fullmatch(term)]
    first_term = dice[1] if (dice := _DICE_PATTERN.fullmatch(first_term)) else first_term
    if (bot_pool := _parse_bot_pool(first_term)) and all(_NUMBER_PATTERN.fullmatch(term) for _, term in other_terms):
        # In dice-bot notation, a number added to a dice count means automatic successes.
        return bot_pool | {"extra_dice": extra_dice, "successes": sum(int(sign + term) for sign, term in other_terms)}
    traits = []
    for sign, term in [("", first_term), *other_terms]:
        if _NUMBER_PATTERN.fullmatch(term):
            extra_dice += int(sign + term)
        elif not _TRAIT_PATTERN.fullmatch(term) or _parse_bot_pool(term):
            hint = LABEL_HINT if _TRAILING_WORDS_PATTERN.search(term) else "Try 7, ex7+2 or dex+melee diff 3."
            raise build_notation_error(f"Brink can't read “{term}” there. {hint}")
        elif sign == "-":
            raise build_notation_error(f"Only a number can be taken away, not “{term}”.")
        else:
            traits.append(term)
    return {"traits": traits, "extra_dice": extra_dice}


def _parse_bot_pool(term: str) -> dict[str, Any] | None:
    match = next(filter(None, (pattern.fullmatch(term) for pattern in _BOT_POOL_PATTERNS)), None)
    if not match:
        return None
    groups = match.groupdict()
    if int(groups.get("sides", DIE_SIDES)) != DIE_SIDES:
        raise build_notation_error(f"Exalted rolls d10s, not “d{groups['sides']}”.")
    damage = bool(groups.get("operator") and not groups["double_tens"])
    return {"dice": int(groups["dice"]), "target": int(groups["target"] or DEFAULT_TARGET), "damage": damage}


def _format_modifier(amount: int) -> str:
    return f"{amount:+}" if amount else ""
