import random

import pytest

from core.exceptions import InvalidInputError
from rules.exalted.notation import format_notation, parse_notation
from rules.exalted.pool_builder import build_pool
from rules.exalted.sheet import ExaltedOptions, ExaltedSheet
from tests.rules.exalted.helpers import AZURE_SKY

SHEET = ExaltedSheet.model_validate(
    AZURE_SKY | {"specialties": {"x": {"name": "Two Swords", "ability": "melee", "rating": 2}}}
)
DEFAULT_FIELDS = {
    "dice": 7,
    "automatic_successes": 0,
    "target": 7,
    "doubles_tens": True,
    "can_botch": True,
    "difficulty": 1,
}
DAMAGE_FIELDS = {"doubles_tens": False, "can_botch": False}
NOTATIONS = {
    **{text: {} for text in ["7", "7d10", "ex7", "7#", "7d10 t7ds10", "7d10>=7t10", "  ex 7 "]},
    **{text: {} for text in ["7d", "7 dice", "5+2d", "ex8 - 1 die", "dex+melee-2d", "2d+wits+awareness"]},
    "5d+2d+1": {"automatic_successes": 1, "can_botch": False},
    "ex7t8": {"target": 8},
    **{
        text: {"automatic_successes": 2, "can_botch": False}
        for text in ["ex7 +2", "7#+2", "7d10 + 2", "7d10 t7ds10 +2"]
    },
    "ex7 – 1": {"automatic_successes": -1},
    **dict.fromkeys(["7 damage", "7 d", "7d10>=7", "7d10 t7"], DAMAGE_FIELDS),
    "dex+melee": {"dice": 9},
    "Wits + Awareness + 2": {},
    "2+wit+aware": {},
    "dex + martial arts - 1": {"dice": 4},
    "dex+ma": {"dice": 5},
    "dex+melee+two swords": {"dice": 11},
    "dex+melee+[two-swords]": {"dice": 11},
    "wp": {"dice": 6},
    "str+4 damage": DAMAGE_FIELDS,
    **{text: {"difficulty": 3} for text in ["7 diff 3", "7 vs 3", "ex7 difficulty 3", "7# vs. 3"]},
    "7 ! Sneaking past the guards! vs 3": {"label": "Sneaking past the guards! vs 3"},
    **{
        text: {"label": "attack 2 guards"}
        for text in ["7 # attack 2 guards", "7#attack 2 guards", "7# ! attack 2 guards", "7 “attack 2 guards”"]
    },
    "7#+2 # Guard #2!": {"automatic_successes": 2, "can_botch": False, "label": "Guard #2!"},
    "dex+melee # vs 3": {"dice": 9, "label": "vs 3"},
    **{
        f"dex+melee{suffix}": {"dice": 9, "difficulty": 3}
        for suffix in [" diff:3", " diff: 3", " diff=3", ", diff 3.", " (diff 3)", "; Diff. 3", "\u00a0diff ３"]
    },
    **{text: DAMAGE_FIELDS | {"dice": 5} for text in ["5d10cs>=7", "5d10 cs >= 7", "5d10≥7"]},
    **{text: {} for text in ["7.", "7…", "７", "(7)", "Wits ＋ Awareness + 2. ", "8 ‑ 1d"]},
    "4, stunt: 2, channel: conviction": {},
    "5 vs 2 stunt 2 3m": {"difficulty": 2},
    "3 channel valor": {},
    "7 buy": {"automatic_successes": 1, "can_botch": False},
}


def parse_pool_fields(text, fields=DEFAULT_FIELDS):
    pool = build_pool(parse_notation(text), SHEET, ExaltedOptions())
    return {field: getattr(pool, field) for field in fields}


@pytest.mark.parametrize(("text", "overrides"), NOTATIONS.items())
def test_notation_parses_and_round_trips(text, overrides):
    expected = DEFAULT_FIELDS | overrides
    assert parse_pool_fields(text, expected) == expected
    assert parse_pool_fields(format_notation(parse_notation(text)), expected) == expected


@pytest.mark.parametrize("command", ["/r", "/roll", "!roll", ".roll", "/e", "!exr"])
def test_command_prefix_and_letter_case_are_ignored(command):
    for text in NOTATIONS:
        assert (
            parse_pool_fields(f"{command} {text}")
            == parse_pool_fields(f"{command} {text}".upper())
            == parse_pool_fields(text)
        )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("/r", "Say what to roll"),
        ("diff 3", "Say what to roll"),
        ("7d6", "not “d6”"),
        ("-3", "can't be negative"),
        ("10000", "Dice must be at most 200"),
        ("ex7t11", "Target must be at most 10"),
        ("7 stunt 4", "Stunt must be at most 3"),
        ("7 vs 2 vs 3", "“vs 2” is given twice"),
        ("dex+", "nothing after it"),
        ("dex+juggling", "no “juggling” on the sheet"),
        ("dex-melee", "not “melee”"),
        ("ex7+dex", "can't read “ex7”"),
        ("7 * 2", r"can't read “7 \* 2”"),
        ("7.5", "can't read “7.5”"),
        ("7 attack the guards", "To add a label, put # before it"),
        ("7 diff 2 attack", "To add a label, put # before it"),
        ("dex+melee attack the guards", "To add a label, put # before it"),
        ("con", "Conviction has a roll of its own"),
        ("wits+inte", "could be Intelligence or Integrity"),
    ],
)
def test_invalid_notation_error_names_the_invalid_part(text, message):
    with pytest.raises(InvalidInputError, match=message):
        parse_pool_fields(text)


def test_random_text_parses_or_raises_a_validation_error():
    rng = random.Random(4)
    tokens = [*NOTATIONS, *"0123456789+-#![] dtm", "ex", ">=", "ds10", "vs", "/r", "٣", "²", "ß", "İ", "🎲", "9" * 40]
    valid_count = 0
    for _ in range(5_000):
        text = "".join(rng.choices(tokens, k=rng.randint(1, 5)))[:200]
        try:
            pool_fields = parse_pool_fields(text)
        except InvalidInputError as error:
            detail = error.detail
        else:
            valid_count += 1
            detail = "."
            assert 0 <= pool_fields["dice"] <= 200
            assert parse_pool_fields(format_notation(parse_notation(text))) == pool_fields
        assert detail.endswith((".", ".”")), text
    assert valid_count > 500
