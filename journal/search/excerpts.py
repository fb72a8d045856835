"""Cuts the part of a text around a search's first match."""

import re
from dataclasses import dataclass

from audit.search_text import WORD_PATTERN, normalize_text
from core.markdown_links import WikiLink, substitute_links

EXCERPT_LENGTH = 180
CONTEXT_LENGTH = 50

_MARKUP = re.compile(r"^[ \t]{0,12}(?:#{1,6} |> ?|[-*+] (?:\[[ xX]\] )?)|[*`~]+", re.MULTILINE)


@dataclass(frozen=True)
class Excerpt:
    text: str
    terms: tuple[str, ...]

    def __str__(self) -> str:
        return self.text

    @property
    def segments(self) -> list[tuple[str, bool]]:
        """The text in consecutive parts, each with whether it is a matching word."""
        segments = []
        position = 0
        for word in WORD_PATTERN.finditer(self.text):
            if normalize_text(word[0]).startswith(self.terms):
                segments += [(self.text[position : word.start()], False), (word[0], True)]
                position = word.end()
        return [*segments, (self.text[position:], False)]


def build_excerpt(markdown: str, terms: list[str]) -> Excerpt:
    """Return plain text around the first word that starts with one of `terms`, or else the start of `markdown`."""
    # Markup is removed from a window only, because a text can have 50,000 characters.
    position = _find_match(markdown, terms)
    window_start = max(position - 10 * CONTEXT_LENGTH, 0)
    window = markdown[window_start : position + 10 * EXCERPT_LENGTH]
    text = " ".join(_MARKUP.sub("", substitute_links(window, _get_link_text)).split())
    position = _find_match(text, terms)
    start = 0
    if position > EXCERPT_LENGTH - CONTEXT_LENGTH:
        start = text.find(" ", position - CONTEXT_LENGTH, position) + 1 or position
    end = start + EXCERPT_LENGTH
    prefix = "…" if start or window_start else ""
    return Excerpt(f"{prefix}{text[start:end]}{'…' if end < len(text) else ''}", tuple(terms))


def _get_link_text(link: WikiLink) -> str:
    return "" if link.is_embed else link.label or link.target


def _find_match(text: str, terms: list[str]) -> int:
    """Return the index of the first word that starts with one of `terms`, or 0."""
    normalized = normalize_text(text)
    alternatives = "|".join(map(re.escape, terms))
    # Chinese and Japanese terms have no word boundary.
    match = re.search(rf"(?<![^\W_])(?:{alternatives})", normalized) or re.search(alternatives, normalized)
    if not match:
        return 0
    # Normalizing can change a text's length, as from ß to ss, so the index is corrected by the prefix's growth.
    index = match.start()
    return min(max(index - (len(normalize_text(text[:index])) - len(text[:index])), 0), len(text))
