"""Demo campaigns, created through the same actions as real ones."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from accounts.models import User
from campaigns.models import Member, Role
from campaigns.services.campaigns import create_campaign
from campaigns.services.members import add_member
from core.schemas import Json
from play.services.actions import run_action

GAME_MASTER_USERNAME = "demo-gm"
PLAYER_USERNAME = "demo-player"


class DemoBuilder:
    """Runs the actions that populate one demo campaign. Each game's demo module receives one."""

    def __init__(self, game_master: Member, player: Member) -> None:
        self.game_master = game_master
        self.player = player

    def create_character(
        self, name: str, *, actor: Member | None = None, npc: bool = False, hidden: bool = False, **sheet: Any
    ) -> str:
        """Create a character and return its id."""
        entry_number = self.run_action("create-character", actor=actor, name=name, npc=npc, hidden=hidden, sheet=sheet)
        return self.game_master.campaign.characters.get(version=entry_number).pk

    def run_action(
        self, action: str, character_id: str | None = None, /, *, actor: Member | None = None, **data: Any
    ) -> int:
        return run_action(actor or self.game_master, action, data, character_id=character_id)


@dataclass(frozen=True)
class Demo:
    system: str
    name: str
    options: Json
    populate: Callable[[DemoBuilder], None]


_demos: dict[str, Demo] = {}


def register_demo(demo: Demo) -> None:
    _demos[demo.system] = demo


@transaction.atomic
def get_or_create_demo() -> dict[str, User]:
    """Create any missing demo campaign, and return the users by role. They log in only by one-time link."""
    game_master, player = (
        User.objects.filter(username=name).first()
        or User.objects.create_user(name, may_create_campaigns=is_game_master)
        for name, is_game_master in ((GAME_MASTER_USERNAME, True), (PLAYER_USERNAME, False))
    )
    for demo in _demos.values():
        if not game_master.memberships.filter(campaign__system=demo.system).exists():
            member = create_campaign(game_master, demo.name, demo.system, players_type_dice=True, options=demo.options)
            demo.populate(DemoBuilder(member, add_member(member.campaign, player, Role.PLAYER)))
    return {"Game master": game_master, "Player": player}
