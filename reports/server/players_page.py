"""The routes of "My players": putting lines together into a player, and keeping it."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field, TypeAdapter

from reports.content import answers
from reports.content.menus import checked_line
from reports.server.rules_page import MAX_NAME, RuleSets
from reports.server.shelves import Shelf
from simcore.inputs.parsing import choose
from simcore.messages.errors import BadInput
from simcore.play.sitting import OwnPlayer
from simcore.playbooks.lines import MAX_LINES, Line, read_line
from simcore.plugins.loading import PLAIN, load_strategy

_MOST_PLAYERS = 200
_PLAYER = TypeAdapter(OwnPlayer)
_BASES = {
    PLAIN: "takes the pile, melds, and goes out when it can",
    "greedy": "plays like a beginner",
    "club": "plays like a good club player",
    "expert": "plays like an expert",
}


class Wanted(BaseModel):
    name: Annotated[str, Field(max_length=MAX_NAME)]
    base: str = PLAIN
    lines: Annotated[list[str], Field(max_length=MAX_LINES)] = []
    playbook_of: str = ""
    """The identifier of the rules whose playbook it starts from, in place of `lines`."""


class OwnPlayers:
    """The players that the user has put together."""

    def __init__(self, home: Path) -> None:
        self.shelf = Shelf(home / "players", "player", _MOST_PLAYERS, lambda stored: _described("", stored))

    def get(self, identifier: str) -> OwnPlayer:
        return _PLAYER.validate_python(self.shelf.read(identifier))

    def names(self) -> dict[str, str]:
        return {identifier: stored["name"] for identifier, stored in self.shelf.readable().items()}


def _described(identifier: str, stored: Any) -> answers.OwnPlayer:
    player = _PLAYER.validate_python(stored)
    return {
        "id": identifier,
        "name": player.name,
        "base": player.base,
        "lines": [{"text": line.text, "says": line.says()} for line in map(read_line, player.lines)],
    }


def routes(rule_sets: RuleSets, players: OwnPlayers) -> APIRouter:
    router = APIRouter(prefix="/api/players")

    def keep(identifier: str, wanted: Wanted) -> answers.OwnPlayer:
        name, lines = " ".join(wanted.name.split()), list[Line]()
        if not name:
            raise BadInput("Give this player a name.")
        if wanted.playbook_of:
            lines = load_strategy("playbook").lines(rule_sets.get(wanted.playbook_of).rules)
        for text in wanted.lines:
            lines.append(checked_line(text, None, lines))
        base = choose(wanted.base, _BASES, "a player to build on")
        stored = asdict(OwnPlayer(name, base, tuple(line.text for line in lines)))
        players.shelf.write(identifier, stored)
        return _described(identifier, stored)

    @router.get("")
    def listing() -> answers.PlayersListing:
        return {
            "players": [_described(*entry) for entry in players.shelf.readable().items()],
            "bases": _BASES,
        }

    @router.post("")
    def add(wanted: Wanted) -> answers.OwnPlayer:
        return keep(players.shelf.new_identifier(), wanted)

    @router.post("/{identifier}")
    def change(identifier: str, wanted: Wanted) -> answers.OwnPlayer:
        players.get(identifier)
        return keep(identifier, wanted)

    @router.post("/{identifier}/remove")
    def remove(identifier: str) -> dict[str, Any]:
        players.shelf.remove(identifier)
        return {}

    return router
