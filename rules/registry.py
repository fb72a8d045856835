"""The supported games, by the key stored in `Campaign.system`."""

from typing import Any

from rules.engine.game import Game
from rules.exalted.game import Exalted
from rules.rising_legends.game import RisingLegends

GAMES: dict[str, Game[Any, Any]] = {game.key: game for game in (Exalted(), RisingLegends())}
