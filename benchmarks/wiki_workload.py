"""Generates a wiki whose word frequencies follow Zipf's law, as those of real prose do."""

from collections.abc import Iterator
from itertools import accumulate
from random import Random
from typing import Any

VOCABULARY_SIZE = 20_000
PARAGRAPH_COUNT = 8
WORDS_PER_PARAGRAPH = 60
SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstv" for vowel in "aeiou"]


def generate_pages(page_count: int) -> Iterator[dict[str, Any]]:
    """Yield the fields of pages with about 4,000 characters and 9 links each. A third are the game master's."""
    random = Random(page_count)
    words = ["the", *("".join(random.choices(SYLLABLES, k=random.randint(2, 4))) for _ in range(VOCABULARY_SIZE))]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def generate_paragraph() -> str:
        prose = " ".join(random.choices(words, cum_weights=weights, k=WORDS_PER_PARAGRAPH))
        return f"{prose.capitalize()}, near [[Place {random.randrange(page_count)}]]."

    for number in range(page_count):
        paragraphs = [generate_paragraph() for _ in range(PARAGRAPH_COUNT)]
        yield {
            "title": f"Place {number}",
            "directory": f"Region {number % 12}",
            "tags": [f"tag{number % 20}"],
            "text": "\n\n".join(["# History", *paragraphs, "- [ ] Ask [[Hero 0]]"]),
            "secret_text": generate_paragraph() if number % 4 == 0 else "",
            "audience": "table" if number % 3 else "game_master",
        }
