"""What the commands receive and return, independent of the Discord library."""

from dataclasses import astuple, dataclass, field
from typing import Any, Self

from core.schemas import Json


@dataclass(frozen=True, kw_only=True)
class Interaction:
    id: str
    user_id: str
    user_name: str
    channel_id: str
    channel_name: str
    parent_channel_id: str = ""
    """Set only in a thread."""
    name: str
    """The command's name, or the `custom_id` of a button."""
    options: dict[str, Any] = field(default_factory=dict)

    def get_text(self, option_name: str) -> str:
        return str(self.options.get(option_name, "")).strip()


@dataclass(frozen=True)
class ButtonTarget:
    """The action that a button runs. It is stored in the button's `custom_id`, so buttons survive a restart."""

    campaign_id: str
    character_id: str
    action: str
    last_seen_entry: int
    real_dice: bool

    @classmethod
    def from_custom_id(cls, custom_id: str) -> Self:
        campaign_id, character_id, action, last_seen_entry, real_dice = custom_id.split(":")
        return cls(campaign_id, character_id, action, int(last_seen_entry), real_dice == str(True))

    @property
    def custom_id(self) -> str:
        return ":".join(map(str, astuple(self)))


@dataclass(frozen=True)
class Reply:
    content: str = ""
    embed: Json | None = None
    is_ephemeral: bool = True
    buttons: dict[str, str] = field(default_factory=dict)
    """Labels by `custom_id`."""
    delivery_ids: tuple[int, ...] = ()
    """The webhook deliveries that this reply replaces."""


@dataclass(frozen=True)
class FacesPrompt:
    """A dialog that asks for real dice. It is submitted with the button's `custom_id` and the option `faces`."""

    custom_id: str
    label: str
