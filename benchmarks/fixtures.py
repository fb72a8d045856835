"""Creates the campaigns that are measured."""

import json
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

from benchmarks.client import HTTPClient, Request, build_api_request
from tests.support.server import Account, Server

EXALTED = "exalted"
LEGENDS = "rising_legends"
USERNAMES = ["gwen", "ana", "ben", "cho", "dev"]
# The ratio in the search's target: 2,000 pages and 100,000 entries.
ENTRIES_PER_WIKI_PAGE = 50


@dataclass
class BenchmarkCampaign:
    """A seeded campaign, with an HTTP client and the accounts of its game master and one player."""

    client: HTTPClient
    game_master: Account
    player: Account
    id: str
    party: list[str]
    npcs: list[str]
    entry_count: int
    random: Random
    system: str
    last_entry_number: int = 0

    def __post_init__(self) -> None:
        self.path = f"campaigns/{self.id}/"
        self._character_ids: dict[str, str] = {}

    @cached_property
    def wiki_page_ids(self) -> list[str]:
        """The ids of some pages that `player` can read."""
        pages = self.request_json(build_api_request(self.player, f"{self.path}wiki/?limit=20"))["results"]
        return [page["id"] for page in pages]

    def pick_character_path(self) -> str:
        """Return the path of a random character of `player`. The four players each own every fourth character."""
        return f"characters/{self.random.choice(self.party[::4])}/"

    def request_json(self, request: Request) -> dict[str, Any]:
        data: dict[str, Any] = json.loads(self.client.send_request(request))
        return data

    def get_json(self, path: str) -> dict[str, Any]:
        return self.request_json(build_api_request(self.game_master, path))

    def run_action(self, subject_path: str, action: str, /, **data: Any) -> dict[str, Any]:
        return self.request_json(build_api_request(self.game_master, f"{subject_path}actions/{action}/", data))

    def get_or_create_character(self, name: str, *, npc: bool = False, **sheet: Any) -> str:
        if name not in self._character_ids:
            request = build_api_request(
                self.game_master, f"{self.path}characters/", {"name": name, "npc": npc, "sheet": sheet}
            )
            self._character_ids[name] = self.request_json(request)["id"]
        return self._character_ids[name]

    def modify_character(self, subject_path: str | None = None) -> str:
        """Modify a character and return its path. Pages are fetched after a change, so a warm cache is unrealistic."""
        subject_path = subject_path or self.pick_character_path()
        field = "energy.current" if self.system == LEGENDS else "temporary_willpower"
        for delta in (-1, 1):
            entry = self.run_action(subject_path, "adjust", field=field, by=delta)
            if entry["changes"]:
                break
        self.last_entry_number = entry["number"]
        return subject_path


def create_campaign_fixture(server: Server, system: str, entry_count: int, size_factor: int = 1) -> BenchmarkCampaign:
    """Create a campaign with 6 player characters, 30 NPCs and `entry_count` entries, each times `size_factor`."""
    game_master, player, *_ = (server.get_account(name) for name in USERNAMES)
    ids = run_orm_task(
        server, "seed_campaign", system, USERNAMES, 6 * size_factor, 30 * size_factor, entry_count * size_factor
    )
    campaign = BenchmarkCampaign(
        HTTPClient(server.port), game_master, player, *ids, entry_count * size_factor, Random(size_factor), system
    )
    if system == EXALTED:
        run_orm_task(server, "seed_wiki", campaign.id, campaign.entry_count // ENTRIES_PER_WIKI_PAGE)
    return campaign


def run_orm_task(server: Server, task_name: str, *arguments: object) -> object:
    return server.call(_dispatch_orm_task, task_name, *arguments)


def _dispatch_orm_task(task_name: str, *arguments: object) -> object:
    from benchmarks import orm_tasks  # Imported here because only this process has Django set up.

    return getattr(orm_tasks, task_name)(*arguments)
