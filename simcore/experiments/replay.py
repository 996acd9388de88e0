"""What happened in a given game of a comparison."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from simcore.rules.loading import Rules
from simcore.running.matchup import read_matchup
from simcore.running.recording import read_game_numbers, record_games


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
    """The records of game `K`, or games `"K-L"`, of the comparison with the same arguments."""
    matchup = read_matchup(first, second, rules, set, seed, start_scores)
    for log in record_games(matchup, read_game_numbers(game)):
        if log.failure:
            raise log.failure
        yield log.record()
