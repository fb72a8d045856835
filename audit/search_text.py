"""Normalized text for search."""

import re
import unicodedata
from collections.abc import Iterable

from audit.payload import EntryPayload

_ACCENTS = re.compile("[\u0300-\u036f]")
# Phone keyboards replace straight quotes with the typographic ones of their locale.
_DOUBLE_QUOTES = '"“”„«»'
_SEARCH_TERM = re.compile(
    rf"[{_DOUBLE_QUOTES}]([^{_DOUBLE_QUOTES}]+)[{_DOUBLE_QUOTES}]|\u2018([^\u2018]+?)'(?!\w)|([^\s{_DOUBLE_QUOTES}]+)"
)
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_UNSPACED_SCRIPTS = "\u3040-\u30ff\u3400-\u9fff"
WORD_PATTERN = re.compile(rf"[^\W_{_UNSPACED_SCRIPTS}]+|[{_UNSPACED_SCRIPTS}]")
_WORD_WITHOUT_LEADING_SPACE = re.compile(
    rf"(?<=[^\w ]|[_{_UNSPACED_SCRIPTS}])[^\W_{_UNSPACED_SCRIPTS}]+|(?<! )[{_UNSPACED_SCRIPTS}]"
)


def normalize_text(text: str) -> str:
    """Remove case and accents. Done in Python, because SQLite and PostgreSQL fold non-ASCII letters differently."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).replace("\u2019", "'")


def parse_search_terms(query: str) -> list[str]:
    """Split `query` into normalized words and quoted phrases. An unpaired double quote is ignored."""
    terms = ("".join(groups).strip() for groups in _SEARCH_TERM.findall(normalize_text(query)))
    return [term for term in terms if term]


def split_words(text: str) -> list[str]:
    """Return the distinct normalized words of `text`, in order."""
    return list(dict.fromkeys(WORD_PATTERN.findall(normalize_text(text))))


def join_words(text: str) -> str:
    """Return the words of `text` with a space before each, so that `f" {prefix}" in result` matches a word's start."""
    words = split_words(text)
    return f" {' '.join(words)}" if words else ""


def mark_word_starts(normalized_text: str) -> str:
    """As `join_words`, but the result also contains each line of the text unchanged, for matching phrases."""
    if not normalized_text:
        return ""
    text = " " + normalized_text.replace("\n", "\n ")
    return " ".join([text, *dict.fromkeys(_WORD_WITHOUT_LEADING_SPACE.findall(text))])


def build_search_text(body: EntryPayload, sentences: Iterable[str]) -> str:
    parts = [*sentences, body.note, body.actor, body.action.replace("-", " ")]
    for roll in body.rolls:
        parts += [roll.label, roll.outcome or "", *[term.label for term in roll.terms]]
    return normalize_text("\n".join(dict.fromkeys(parts)))
