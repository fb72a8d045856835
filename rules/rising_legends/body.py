"""Body parts, and the d12 hit location table (B9)."""

import re
from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from core.schemas import Schema, humanize_key
from rules.rising_legends.types import D12, Count, Face

GENERAL = "general"
HUMANOID_FACES = {
    "head": [12],
    "torso": [5, 6, 7],
    "left_arm": [8, 9],
    "right_arm": [10, 11],
    "left_leg": [1, 2],
    "right_leg": [3, 4],
}


def _parse_faces(value: object) -> object:
    if not isinstance(value, str):
        return value
    faces: list[int] = []
    for face_range in re.findall(r"[^\s,;]+", re.sub(r" ?[-–] ?", "-", " ".join(value.split()))):
        match = re.fullmatch(r"([0-9]{1,2})(?:-([0-9]{1,2}))?", face_range)
        if not match or len(faces) > D12:
            raise ValueError("Write a part's faces as numbers or ranges from 1 to 12, such as “5-7, 12”.")
        low, high = sorted((int(match[1]), int(match[2] or match[1])))
        faces += range(low, high + 1)
    return faces


class Part(Schema):
    faces: Annotated[list[Face], Field(max_length=D12), BeforeValidator(_parse_faces)] = []
    """The faces of a d12 that land here, as a list or as "5-7, 12". With none, it is only hit when aimed at."""
    injury: Count = 0
    wounded: Count = 0
    accumulated: Count = 0
    """The Wounded Tiers that Accumulated Damage has caused here since the part was last whole."""

    @model_validator(mode="after")
    def _validate_accumulated(self) -> Self:
        if self.accumulated and not self.injury:
            raise ValueError("A part with no Injury has no Tiers counted for Accumulated Damage.")
        return self

    @property
    def is_hurt(self) -> bool:
        return bool(self.injury or self.wounded)

    def heal_injury(self, amount: int) -> int:
        """Reduce `injury` by up to `amount` and return the actual reduction."""
        healed = min(amount, self.injury)
        self.injury -= healed
        if not self.injury:
            self.accumulated = 0
        return healed


def add_humanoid_parts(custom_parts: Mapping[str, Part]) -> dict[str, Part]:
    """Add the six humanoid parts to `custom_parts`, each with its default faces that no custom part uses."""
    parts = {key: Part() for key in HUMANOID_FACES} | dict(custom_parts)
    used_faces = {face for part in custom_parts.values() for face in part.faces}
    for key, faces in HUMANOID_FACES.items():
        if "faces" not in parts[key].model_fields_set:
            parts[key].faces = [face for face in faces if face not in used_faces]
    return parts


def validate_hit_table(parts: Mapping[str, Part]) -> None:
    if GENERAL in parts:
        raise ValueError("No part can be called “general”: that word is for Grit lost to no part.")
    faces = [face for part in parts.values() for face in part.faces]
    for face in range(1, D12 + 1):
        if faces.count(face) != 1:
            part_names = " and ".join(
                humanize_key(key) for key, part in parts.items() for part_face in part.faces if part_face == face
            )
            raise ValueError(f"Each face of the d12 must land on one part, but {face} lands on {part_names or 'none'}.")
