"""Chi-square tests of the dice that the server rolled."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from django.db.models import StringAgg, Value

from audit.models import FACE_CODE_POINT_OFFSET, NO_CHARACTER, DiceIndex
from audit.visibility import LogViewer

# The minimum expected count per face for the chi-square approximation to be valid.
MIN_EXPECTED_COUNT = 5
# A larger die would need thousands of rolls, and a bar for each face.
MAX_TESTED_SIDES = 100


@dataclass
class FaceDistribution:
    """The count of each face for one die size."""

    player: int | None
    """A member's number; `NO_CHARACTER` for dice of no player character; None for the campaign's total."""
    name: str
    counts: list[int]

    @property
    def sides(self) -> int:
        return len(self.counts)

    @property
    def total(self) -> int:
        return sum(self.counts)

    @property
    def expected(self) -> float:
        return self.total / self.sides

    @cached_property
    def chi_square(self) -> float:
        return sum((count - self.expected) ** 2 for count in self.counts) / self.expected

    @cached_property
    def chance(self) -> float | None:
        """The probability that fair dice are at least this uneven. None if the sample is too small."""
        return compute_p_value(self.chi_square, self.sides - 1) if self.expected >= MIN_EXPECTED_COUNT else None

    @property
    def verdict(self) -> str:
        if self.chance is None:
            return f"Too few to tell: the test needs {MIN_EXPECTED_COUNT * self.sides} dice, and has {self.total}."
        if self.chance >= 0.05:
            percent = min(round(self.chance * 100), 99)
            return f"Nothing unusual: fair dice are at least this uneven about {percent} times in 100."
        if self.chance >= 0.001:
            return f"Uneven, as fair dice are about 1 time in {round(1 / self.chance)}. See if it lasts."
        return "Very uneven: fair dice do this less than 1 time in 1,000."


def compute_face_distributions(viewer: LogViewer) -> list[FaceDistribution]:
    """Return the campaign's total for each die size, then each player's. Dice count for a character's current owner."""
    hidden_numbers = [number for number in viewer.identities if not viewer.can_see_character(number)]
    rows = (
        DiceIndex.objects.filter_visible(viewer)
        .filter(sides__lte=MAX_TESTED_SIDES)
        .exclude(bystander__in=hidden_numbers)
    )
    faces_by_group = defaultdict[tuple[int, int], str](str)
    groups = rows.values_list("character", "sides").annotate(encoded_faces=StringAgg("faces", Value("")))
    for character, sides, encoded_faces in groups:
        identity = viewer.identities.get(character)
        faces_by_group[sides, identity.player or NO_CHARACTER if identity else NO_CHARACTER] += encoded_faces

    member_names = dict(viewer.campaign.members.values_list("number", "name"))
    totals: dict[int, FaceDistribution] = {}
    player_distributions = []
    for (sides, player), encoded_faces in sorted(faces_by_group.items()):
        counts = [encoded_faces.count(chr(FACE_CODE_POINT_OFFSET + face)) for face in range(1, sides + 1)]
        player_distributions.append(FaceDistribution(player, member_names.get(player, "NPCs and the world"), counts))
        total = totals.setdefault(sides, FaceDistribution(None, "The whole table", [0] * sides))
        total.counts = [sum(pair) for pair in zip(total.counts, counts, strict=True)]
    return [*totals.values(), *player_distributions]


def compute_p_value(chi_square: float, degrees_of_freedom: int) -> float:
    """Return the upper tail of the chi-square distribution, using the closed form for integer degrees of freedom."""
    half = chi_square / 2
    if not half:
        return 1.0
    parity = degrees_of_freedom % 2
    powers = (step + parity / 2 for step in range(degrees_of_freedom // 2))
    terms = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(terms + (math.erfc(math.sqrt(half)) if parity else 0), 1.0)
