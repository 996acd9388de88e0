"""What happened in a given game of a comparison."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from simcore.errors import BadInput
from simcore.execution.matchup import MAX_GAMES
from simcore.execution.recording import record_games
from simcore.experiments.framework.options import read_matchup
from simcore.parsing import number_within
from simcore.rules.loading import Rules
from simcore.text import quote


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


def read_game_numbers(games: Any) -> range:
    """`K` or `K-L`, counted from 0."""
    ends = re.split(r"(?<=\w)\s*(?:-|\.\.)\s*", str(games), maxsplit=1)
    first, last = (number_within(end, 0, MAX_GAMES + 5, "--game") for end in (ends[0], ends[-1]))
    if last < first:
        raise BadInput(f"--game {quote(games)} runs backward. Write {last}-{first}.")
    return range(first, last + 1)
