"""`replay`: what happened in one game of a comparison?"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from simcore.execution.matchup import MAX_GAMES
from simcore.execution.recording import ReplayedGame, record_games
from simcore.experiments.requests import ReplayRequest
from simcore.inputs.parsing import number_within
from simcore.messages.errors import BadInput
from simcore.messages.text import quote
from simcore.rules.loading import Rules
from simcore.rules.options import MAX_PLAYERS

# A run is rounded up to whole rotations, so its last game may lie just past the limit.
_LAST_GAME = MAX_GAMES + MAX_PLAYERS - 1


def replay(
    first: "str | os.PathLike[str]",
    second: "str | os.PathLike[str]",
    game: int | str = 0,
    *,
    rules: "str | os.PathLike[str] | Rules" = "classic",
    set: Mapping[str, Any] | None = None,
    seed: int | str = 0,
    start_scores: str | Sequence[int] | None = None,
) -> Iterator[dict[str, Any]]:
    """Yield the record of game `K`, or of games `"K-L"`, of the comparison with the same arguments."""
    terms = {"rules": rules, "set": set, "seed": seed, "start_scores": start_scores}
    for log in replayed_games(ReplayRequest.read({"first": first, "second": second, "game": game, **terms})):
        if log.failure:
            raise log.failure
        yield log.record()


def replayed_games(request: ReplayRequest) -> Iterator[ReplayedGame]:
    """Play the games that are asked for again, and yield the log of each."""
    return record_games(request.terms.matchup(request.first.team, request.second.team), game_numbers(request))


def game_numbers(request: ReplayRequest) -> range:
    """Return the numbers that `K` or `K-L` stands for. Games count from 0."""
    games = "0" if request.game is None else request.game
    ends = re.split(r"(?<=\w)\s*(?:-|\.\.)\s*", games, maxsplit=1)
    first = number_within(ends[0], 0, _LAST_GAME, "--game")
    last = number_within(ends[-1], 0, _LAST_GAME, "--game")
    if last < first:
        raise BadInput(f"--game {quote(games)} runs backward. Write {last}-{first}.")
    return range(first, last + 1)
