"""`replay`: what happened in one game of a comparison?"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from simcore.execution.matchup import MAX_GAMES, Matchup
from simcore.execution.recording import record_games
from simcore.experiments.framework import catalogue
from simcore.experiments.framework.running import read_options
from simcore.inputs.parsing import number_within
from simcore.messages.errors import BadInput
from simcore.messages.text import quote
from simcore.plugins.loading import load_team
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
    matchup = read_matchup(first, second, rules, set, seed, start_scores)
    for log in record_games(matchup, read_game_numbers(game)):
        if log.failure:
            raise log.failure
        yield log.record()


def read_matchup(
    first: "str | os.PathLike[str]",
    second: "str | os.PathLike[str]",
    rules: "str | os.PathLike[str] | Rules",
    set: Mapping[str, Any] | None,
    seed: int | str | None,
    start_scores: str | Sequence[int] | None,
) -> Matchup:
    """Return the matchup that `compare` plays with these arguments."""
    return read_options(catalogue.OPTIONS, locals()).matchup(load_team(first), load_team(second))


def read_game_numbers(games: int | str) -> range:
    """Return the numbers that `K` or `K-L` stands for. Games count from 0."""
    ends = re.split(r"(?<=\w)\s*(?:-|\.\.)\s*", str(games), maxsplit=1)
    first = number_within(ends[0], 0, _LAST_GAME, "--game")
    last = number_within(ends[-1], 0, _LAST_GAME, "--game")
    if last < first:
        raise BadInput(f"--game {quote(games)} runs backward. Write {last}-{first}.")
    return range(first, last + 1)
