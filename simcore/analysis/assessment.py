"""Assess a position: search for its best plays, and measure them until the main decisions are settled.

The search is the one with which `master` plays. It proposes a short list, and rollouts to the end of the deal, on
other deals, then supply every figure that is shown.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from simcore.analysis.decisions import Decisions
from simcore.analysis.measuring import MeasuredPlay, Measurement
from simcore.analysis.reasons import reason
from simcore.analysis.rollout_pool import COLUMNS, RolloutPool
from simcore.analysis.win_chance import WinChance
from simcore.engine.state import Move
from simcore.engine.view import view_of
from simcore.execution.mode import default_size
from simcore.progress import current_listener
from simcore.stats.intervals import FIXED, Confidence, Estimate
from simcore.waiting import wait_for

SEARCH_WIDTH = 12
# The search's first few plays get all the rollouts. The rest of its list start with this share of them.
_FINALISTS = 2
_FIRST_SHARE = 1 / 8
# A lead is known well enough once it is this many times the half-width of its interval.
_CLEAR_LEAD = 2.0
# By default a finalist's rollouts come to about this many turns, so that advice takes as long early in a deal as late.
_TURNS_OF_A_FINALIST = 40_000
_FEWEST_ROLLOUTS, _MOST_ROLLOUTS = 600, 8000
_PILOT_PLAYS, _PILOT_ROLLOUTS = 3, 32
_STAGES = 3


class SettledDecision(NamedTuple):
    """One decision of the best play, set against the best play that answers it otherwise."""

    kind: str
    answer: str
    otherwise: str
    """The other answer, as it follows "better than"."""
    rival: MeasuredPlay
    lead: Estimate
    too_close: bool
    """Whether the lead could be luck, allowing for the number of plays that were compared."""
    reason: str


class Assessment:
    """The plays of one position, ranked and measured."""

    def __init__(self, pool: RolloutPool, model: WinChance) -> None:
        position = pool.position
        self._pool = pool
        self.decisions = Decisions(view_of(pool.deal(0)), position.drawn, position.hidden_pile)
        self.measurement = Measurement(pool, model)
        self._at_first_sight = wait_for(pool.search(SEARCH_WIDTH, deals=0))
        self.strategys_move = self._at_first_sight.strategys_move
        self.ranked: list[MeasuredPlay] = []
        """After `run`, these are the measured plays, best first."""

    def default_rollouts(self) -> int:
        """Return the usual number of rollouts for a finalist, judged from a short pilot."""
        pilot_numbers = range(default_size("pilot rollouts", _PILOT_ROLLOUTS))
        pilot = self._pool.play(
            [(move, pilot_numbers) for move in self._at_first_sight.ranked[:_PILOT_PLAYS]]
        )
        turns_a_rollout = max(rows[:, COLUMNS.index("turns")].mean() for rows in pilot) + 2
        whole_hundreds = math.ceil(_TURNS_OF_A_FINALIST / turns_a_rollout / 100) * 100
        return default_size("rollouts", min(max(whole_hundreds, _FEWEST_ROLLOUTS), _MOST_ROLLOUTS))

    def run(self, rollouts: int, kept: Sequence[Move] = ()) -> None:
        """Search and measure. The strategy's own move and those in `kept` always get all the rollouts."""
        listener = current_listener()
        listener.stage("Playing it out", "steps")
        listener.played(0, _STAGES)
        searching = self._pool.search(SEARCH_WIDTH, deals=rollouts)
        self.measurement.play_up_to([self.strategys_move, *kept], rollouts)
        proposed = wait_for(searching).ranked
        listener.played(1, _STAGES)

        few = max(math.ceil(_FIRST_SHARE * rollouts), 2)
        self.measurement.play_each_up_to(
            (move, rollouts if place < _FINALISTS else few)
            for place, move in enumerate(proposed[:SEARCH_WIDTH])
        )
        listener.played(2, _STAGES)
        while unsettled := self._unsettled(proposed, rollouts):
            self.measurement.play_each_up_to(
                (move, min(max(2 * played, few), rollouts)) for move, played in unsettled
            )
        listener.played(_STAGES, _STAGES)

    def is_too_close(self, play: MeasuredPlay) -> bool:
        """Return whether the best play's lead over another could be luck."""
        best = self.ranked[0]
        return play is not best and self.measurement.lead(best, play, self._confidence).low <= 0

    def settled_decisions(self) -> list[SettledDecision]:
        """Return the decisions in which the player has a choice, the weightiest first."""
        best = self.ranked[0]
        answers = self.decisions.answers(best.move)
        by_move = {play.move: play for play in self.ranked}
        settled = []
        for kind, move in self.decisions.rivals(best.move, by_move).items():
            rival, answer = by_move[move], answers[kind]
            doing, otherwise = self.decisions.contrast(kind, best.move, move)
            lead = self.measurement.lead(best, rival)
            why = reason(best, rival, doing, otherwise)
            settled.append(
                SettledDecision(kind, answer.order, otherwise, rival, lead, self.is_too_close(rival), why)
            )
        return sorted(settled, key=lambda decision: -decision.lead.value)

    @property
    def _confidence(self) -> Confidence:
        # The best is picked from the same data, so any pair of the plays could be the one that is compared.
        return FIXED.shared_by(max(math.comb(len(self.ranked), 2), 1))

    def _unsettled(self, proposed: Sequence[Move], rollouts: int) -> list[tuple[Move, int]]:
        """Rank the plays, and return those that need more rollouts, each with the number that it has had.

        A play that looks best needs them all. So does the rival in each decision, unless it is clearly behind.
        """
        self.ranked = self.measurement.ranking()
        best = self.ranked[0]
        if best.rollouts < rollouts:
            return [(best.move, best.rollouts)]
        by_move = {play.move: play for play in self.ranked}
        unsettled = []
        for move in dict.fromkeys(self.decisions.rivals(best.move, [*by_move, *proposed]).values()):
            rival = by_move.get(move)
            if rival is None:
                unsettled.append((move, 0))
            elif rival.rollouts < rollouts and not _is_clear(self.measurement.lead(best, rival)):
                unsettled.append((move, rival.rollouts))
        return unsettled


def _is_clear(lead: Estimate) -> bool:
    return lead.value > _CLEAR_LEAD * (lead.value - lead.low)
