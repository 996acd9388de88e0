"""Grade one decision from what the seat could know.

The strategy's first opinion screens it. Only a doubtful decision is searched, and its loss is then measured on other
deals than those of the search, so that the luck which made a play look best is not counted as a loss.
"""

from typing import NamedTuple

from simcore.analysis.candidates import decided_part, play_key
from simcore.analysis.decisions import Decisions
from simcore.analysis.lookahead import WIDTH
from simcore.analysis.measuring import Measurement
from simcore.analysis.reasons import reason
from simcore.analysis.rollout_pool import RolloutPool, Searched
from simcore.analysis.win_chance import WinChance
from simcore.engine.state import Move
from simcore.engine.view import view_of
from simcore.execution.mode import default_size
from simcore.stats.intervals import FIXED, Estimate
from simcore.waiting import wait_for

FINE, DOUBTFUL, MISTAKE, BLUNDER = GRADES = ("fine", "doubtful", "mistake", "blunder")
LEAST_LOSSES = {BLUNDER: 0.05, MISTAKE: 0.02, DOUBTFUL: 0.005}
"""A decision gets the first of these grades whose loss it reaches, if it is beyond doubt that it lost anything."""
# A play that the judge puts less far than this behind its best is not searched.
_SCREEN = 0.01
_SEARCH_DEALS = 400
# The loss is measured in these stages, until it is clearly nothing much or is known well enough to grade.
_ROLLOUT_STAGES = (400, 1000, 2400)
_SURE_OF_LOSS = FIXED.shared_by(len(_ROLLOUT_STAGES))
# A loss is nothing much if it is surely below the first of these. It is known well enough once the low end of its
# interval is the second's share of it.
_SMALL_LOSS, _KNOWN_SHARE = LEAST_LOSSES[MISTAKE] / 2, 2 / 3
_NO_LOSS = Estimate(0.0, 0.0, 0.0)


class Graded(NamedTuple):
    """The verdict on one decision."""

    kind: str
    played: Move
    best: Move
    loss: Estimate
    grade: str
    reason: str


def grade_decision(
    pool: RolloutPool,
    model: WinChance,
    played: Move,
    *,
    may_go_out: bool = True,
    may_show_special: bool = True,
) -> Graded | None:
    """Grade the play that was made in the pool's position. Return None if there was no choice.

    The last two arguments rule out plays that the position allows, but that were no longer open to the player.
    """
    position = pool.position
    played = decided_part(played, position.drawn, position.hidden_pile)
    decisions = Decisions(view_of(position.game), position.drawn, position.hidden_pile)

    def was_open(move: Move) -> bool:
        if play_key(move) == play_key(played):
            return True
        return may_show_special if move.special else may_go_out or not decisions.ends_deal(move)

    screened = wait_for(pool.search(WIDTH, deals=0, also=played))
    screened = screened._replace(ranked=list(filter(was_open, screened.ranked)))
    if len(screened.ranked) == 1:
        return None
    first_kind = decisions.first_choice(played, screened.ranked)
    fine = Graded(first_kind, played, played, _NO_LOSS, FINE, "No better play was found.")
    if not _is_doubtful(screened, played):
        return fine
    searched = wait_for(pool.search(WIDTH, default_size("rollouts", _SEARCH_DEALS), also=played))
    best = next(filter(was_open, searched.ranked))
    if play_key(best) == play_key(played):
        return fine

    measurement = Measurement(pool, model)
    for rollouts in _ROLLOUT_STAGES:
        better, made = measurement.play_up_to([best, played], default_size("rollouts", rollouts))
        loss = measurement.lead(better, made)
        if loss.high < _SMALL_LOSS or loss.low > _KNOWN_SHARE * loss.value > 0:
            break
    if loss.value <= 0:
        return fine
    kind = decisions.kind_of_difference(best, played)
    is_sure = measurement.lead(better, made, _SURE_OF_LOSS).low > 0
    grade = next((grade for grade, least in LEAST_LOSSES.items() if is_sure and loss.value >= least), FINE)
    if grade == FINE:
        return Graded(kind, played, best, loss, FINE, "Another play may be a little better.")
    return Graded(
        kind, played, best, loss, grade, reason(better, made, *decisions.contrast(kind, best, played))
    )


def _is_doubtful(screened: Searched, played: Move) -> bool:
    """Return whether a play needs a search. With no judge, every play but the strategy's own does."""
    if play_key(played) == play_key(screened.strategys_move):
        return False
    opinions = screened.opinions
    has_judge = len(set(opinions.values())) > 1
    best_opinion = max(opinions[play_key(move)] for move in screened.ranked)
    return not has_judge or best_opinion - opinions[play_key(played)] > _SCREEN
