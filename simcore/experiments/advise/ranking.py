"""The play behind `advise`: assess a position, and put its plays and its decisions into tables."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from simcore.advice.assessment import Assessment
from simcore.advice.likely_counts import with_likely_counts
from simcore.advice.measuring import MeasuredPlay, lead, margin, win_rate
from simcore.advice.rollout_pool import RolloutPool, Workbench
from simcore.equity.model import self_play_equity
from simcore.execution.matchup import Matchup
from simcore.notation.plays import Play
from simcore.notation.position.position import Position
from simcore.stats.intervals import Estimate

ESTIMATES = ("win_rate", "points", "behind")
"""Each of these is three columns of the plays: the name itself, and the name with `_low` and with `_high`."""
DECISION_COLUMNS = [
    "kind",
    "answer",
    "otherwise",
    "rival",
    "lead",
    "lead_low",
    "lead_high",
    "too_close",
    "reason",
]
_AVERAGES = (
    "next_takes_pile",
    "goes_out",
    "canastas",
    "stranded_points",
    "penalties",
    "wins_game",
    "loses_game",
)


class RankedPlays(NamedTuple):
    position: Position
    """The position, with typical values for any counts that were left out."""
    moves: pd.DataFrame
    decisions: pd.DataFrame
    fitted_games: int


def ranked_plays(
    position: Position, matchup: Matchup, tried: list[Play], rollouts: int | None, workbench: Workbench
) -> RankedPlays:
    """Assess a position with the matchup's strategy in every seat. The plays in `tried` are the user's own."""
    equity = self_play_equity(matchup, workbench.threads)
    position = with_likely_counts(position, equity.pictures)
    assessment = Assessment(RolloutPool(position, workbench, matchup.seed), equity)
    played = [position.played] if position.played else []
    tried = list(map(assessment.completed, tried))
    assessment.run(rollouts or assessment.default_rollouts(), tried, played)

    marked = {"is_strategys": [assessment.strategys_move], "is_played": played, "is_tried": tried}
    moves = pd.DataFrame([_play_row(play, assessment, marked) for play in assessment.ranked])
    decisions = [
        (kind, answer, otherwise, str(rival.move), *gap, too_close, reason)
        for kind, answer, otherwise, rival, gap, too_close, reason in assessment.settled_decisions()
    ]
    return RankedPlays(position, moves, pd.DataFrame(decisions, columns=DECISION_COLUMNS), equity.games)


def _play_row(
    play: MeasuredPlay, assessment: Assessment, marked: Mapping[str, Sequence[Play]]
) -> dict[str, Any]:
    best = assessment.ranked[0]
    behind = Estimate(0.0, 0.0, 0.0) if play is best else lead(best, play)
    estimates = (win_rate(play, best), margin(play, best), behind)
    row: dict[str, Any] = {"play": str(play.move)}
    for name, estimate in zip(ESTIMATES, estimates, strict=True):
        row[name], row[f"{name}_low"], row[f"{name}_high"] = estimate
    return {
        **row,
        "too_close": assessment.is_too_close(play),
        "rollouts": play.rollouts,
        **{name: float(play.column(name).mean()) for name in _AVERAGES},
        "ends_deal": assessment.decisions.ends_deal(play.move),
        **{mark: play.move in moves for mark, moves in marked.items()},
        "keys": json.dumps(play.move.to_json()),
    }
