"""`Judge`, by which a strategy tells a search what it thinks a play or the end of a deal is worth.

With a judge, a search can stop its rollouts after a few turns, and need not try the plays that look hopeless.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from simcore.engine.state import Move
from simcore.engine.view import View
from simcore.jit import Value


@dataclass(frozen=True, slots=True)
class Appraisal(Value):
    """What something is worth to the side in turn. The unit is about the spread of a deal's margin."""

    value: float
    verdict: int = 0
    """For a play, 1 puts it before all that have no verdict, and -1 behind them, whatever a search finds."""


@dataclass(frozen=True, slots=True)
class DealOutcome(Value):
    """How a deal ended for one side."""

    total: int
    best_other_total: int
    margin: float
    """The side's points for the deal, less the mean of the other sides' points."""
    ends_game: bool


class Judge(NamedTuple):
    """Two functions of a strategy, which measure in the same unit. The last argument of each is its `params`."""

    play: Callable[[View, Move, Any], Appraisal]
    """Appraises a move from the view in which it is chosen."""
    outcome: Callable[[View, DealOutcome, Any], Appraisal]
    """Appraises the end of a deal, from a view during that deal."""
