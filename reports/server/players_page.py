"""The routes of "My players": putting lines together into a player, and keeping it."""

from pathlib import Path

from fastapi import APIRouter
from pydantic import TypeAdapter

from reports.server.rules_page import RuleSets
from reports.server.shelves import Shelf
from simcore.play.sitting import OwnPlayer

_MOST_PLAYERS = 200
_PLAYER = TypeAdapter(OwnPlayer)


class OwnPlayers:
    """The players that the user has put together."""

    def __init__(self, home: Path) -> None:
        self.shelf = Shelf(home / "players", "player", _MOST_PLAYERS, _PLAYER.validate_python)

    def get(self, identifier: str) -> OwnPlayer:
        return _PLAYER.validate_python(self.shelf.read(identifier))

    def names(self) -> dict[str, str]:
        return {identifier: stored["name"] for identifier, stored in self.shelf.readable().items()}


def routes(rule_sets: RuleSets, players: OwnPlayers) -> APIRouter:
    router = APIRouter(prefix="/api/players")
    return router
