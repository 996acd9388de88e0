"""Assess a position: search for its best plays, and measure them until the main decisions are settled.

The search is the one with which `master` plays. It proposes a short list, and rollouts to the end of the deal choose
among those. The play that wins such a contest has been lucky as well as good, so every figure that is shown comes from
new rollouts, which had no part in the choice.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from simcore.advice.decisions import DISCARD, GOING_OUT, PILE, Decisions
from simcore.advice.measuring import MeasuredPlay, Measurement, lead, lead_in_points
from simcore.advice.reasons import reason
from simcore.advice.rollout_pool import RolloutPool
from simcore.cards.kinds import NO_CARD
from simcore.cards.packed import WILDS
from simcore.engine.state import Action
from simcore.engine.step import apply, finish_turn
from simcore.engine.stepper import enter_turn
from simcore.engine.view import view_of
from simcore.equity.model import Equity
from simcore.execution.mode import default_size
from simcore.messages.progress import current_listener
from simcore.notation.plays import Play
from simcore.search.full_rollouts import COLUMNS
from simcore.stats.intervals import FIXED, Confidence, Estimate
from simcore.system.waiting import wait_for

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
_STAGES = 4
# If the new rollouts clearly favour another play, that one is chosen and all are measured again, at most this often.
_MOST_MEASUREMENTS = 3
# Giving cards away is plainly silly if it costs this share of a deal's spread.
_SILLY_COST = 0.12


class SettledDecision(NamedTuple):
    """One decision of the best play, set against the best play that answers it otherwise."""

    kind: str
    answer: str
    otherwise: str
    """The other answer, as it follows "better than"."""
    rival: MeasuredPlay
    lead: Estimate
    too_close: bool
    """Whether the lead could be luck, allowing for the number of plays that are shown."""
    reason: str


class Assessment:
    """The plays of one position, ranked and measured."""

    def __init__(self, pool: RolloutPool, equity: Equity) -> None:
        position = pool.position
        self._pool = pool
        self.decisions = Decisions(view_of(pool.deal(0)), position.drawn, position.hidden_pile)
        self._equity = equity
        self._at_first_sight = wait_for(pool.search(SEARCH_WIDTH, deals=0))
        self.strategys_move = self._at_first_sight.strategys_move
        self.ranked: list[MeasuredPlay] = []
        """After `run`, these are the measured plays: the chosen one, and then the others from the best down."""
        self._order_of_choice: list[Play] = []
        self._considered: list[Play] = []
        """The plays that the strategy or the user has thought of, and that are therefore worth a word."""

    def completed(self, move: Play) -> Play:
        """Return a play of the user's. If it is only a take, and more can be decided here, finish its turn."""
        position = self._pool.position
        if not move.take or move.meld or move.discard != NO_CARD or position.hidden_pile:
            return move
        game = self._pool.deal(0)
        enter_turn(game, has_drawn=False)
        apply(game, Action(move.take, 0))
        finish_turn(game)
        alike = (play for play in self._at_first_sight.ranked if play.take == move.take)
        return next(alike, position.play(game.move))

    def default_rollouts(self) -> int:
        """Return the usual number of rollouts for a finalist, judged from a short pilot."""
        pilot_numbers = range(default_size("pilot rollouts", _PILOT_ROLLOUTS))
        pilot = self._pool.play(
            [(move, pilot_numbers) for move in self._at_first_sight.ranked[:_PILOT_PLAYS]]
        )
        turns_a_rollout = max(rows[:, COLUMNS.index("turns")].mean() for rows in pilot) + 2
        whole_hundreds = math.ceil(_TURNS_OF_A_FINALIST / turns_a_rollout / 100) * 100
        return default_size("rollouts", min(max(whole_hundreds, _FEWEST_ROLLOUTS), _MOST_ROLLOUTS))

    def run(self, rollouts: int, tried: Sequence[Play] = (), played: Sequence[Play] = ()) -> None:
        """Choose and measure. The strategy's own move and the given ones always get all the rollouts.

        What was `played` has no part in the choice, so that a position gets the same advice with or without it.
        """
        listener = current_listener()
        listener.stage("Playing it out", "steps")
        listener.played(0, _STAGES)
        self._considered = [self.strategys_move, *tried]
        choice = self._choose(rollouts, tried)
        self._order_of_choice = [play.move for play in choice]
        wanted = [*((play.move, play.rollouts) for play in choice), *((move, rollouts) for move in played)]
        for attempt in range(_MOST_MEASUREMENTS):
            measurement = Measurement(self._pool.with_other_cards(f"figures {attempt}"), self._equity)
            best, *_ = measurement.play_each_up_to([(self._order_of_choice[0], rollouts), *wanted])
            others = [play for play in measurement.plays if play is not best]
            self.ranked = [best, *sorted(others, key=lambda play: lead(best, play).value)]
            if not others or lead(best, self.ranked[1], self._confidence).high >= 0:
                break
            if attempt + 1 < _MOST_MEASUREMENTS:
                self._order_of_choice.insert(0, self.ranked[1].move)
        listener.played(_STAGES, _STAGES)

    def _choose(self, rollouts: int, tried: Sequence[Play]) -> list[MeasuredPlay]:
        """Search, and play out the search's list until its main decisions are settled. Return it, best first."""
        listener = current_listener()
        contest = Measurement(self._pool, self._equity)
        searching = self._pool.search(SEARCH_WIDTH, deals=rollouts)
        contest.play_up_to([self.strategys_move, *tried], rollouts)
        proposed = wait_for(searching).ranked
        listener.played(1, _STAGES)

        few = max(math.ceil(_FIRST_SHARE * rollouts), 2)
        contest.play_each_up_to(
            (move, rollouts if place < _FINALISTS else few)
            for place, move in enumerate(proposed[:SEARCH_WIDTH])
        )
        listener.played(2, _STAGES)
        while unsettled := self._unsettled(contest.ranking(), proposed, rollouts):
            contest.play_each_up_to((move, min(max(2 * done, few), rollouts)) for move, done in unsettled)
        listener.played(3, _STAGES)
        return contest.ranking()

    def is_too_close(self, play: MeasuredPlay) -> bool:
        """Return whether the best play's lead over another could be luck."""
        best = self.ranked[0]
        return play is not best and lead(best, play, self._confidence).low <= 0

    def settled_decisions(self) -> list[SettledDecision]:
        """Return the decisions in which the player has a choice, starting with what he would most wonder about.

        That is the pile, then going out, then the rest from the weightiest down, and last any with a silly rival.
        """
        best = self.ranked[0]
        answers = self.decisions.answers(best.move)
        by_move = {play.move: play for play in self.ranked}
        settled = []
        for kind, move in self.decisions.rivals(best.move, self._order_of_choice).items():
            rival, answer = by_move[move], answers[kind]
            doing, otherwise = self.decisions.contrast(kind, best.move, move)
            why = reason(best, rival, doing, otherwise)
            is_close = self.is_too_close(rival)
            settled.append(
                SettledDecision(kind, answer.order, otherwise, rival, lead(best, rival), is_close, why)
            )
        return sorted(
            settled,
            key=lambda one: (one.kind != PILE, one.kind != GOING_OUT, self._is_silly(one), -one.lead.value),
        )

    def _is_silly(self, decision: SettledDecision) -> bool:
        """Return whether the rival gives cards away at a great cost, and nobody had thought of doing so."""
        best, rival = self.ranked[0], decision.rival
        answer = self.decisions.answers(rival.move)[decision.kind]
        if any(self.decisions.answers(move).get(decision.kind) == answer for move in self._considered):
            return False
        if decision.kind == DISCARD:
            gives_away = rival.move.discard in WILDS
        else:
            gives_away = not best.move.meld.cards.holds(rival.move.meld.cards)
        return gives_away and lead_in_points(best, rival).value > _SILLY_COST * self._equity.deals.spread

    @property
    def _confidence(self) -> Confidence:
        return FIXED.shared_by(len(self._order_of_choice) - 1)

    def _unsettled(
        self, ranking: Sequence[MeasuredPlay], proposed: Sequence[Play], rollouts: int
    ) -> list[tuple[Play, int]]:
        """Return the plays that need more rollouts, each with the number that it has had.

        A play that looks best needs them all. So does the rival in each decision, unless it is clearly behind.
        """
        best = ranking[0]
        if best.rollouts < rollouts:
            return [(best.move, best.rollouts)]
        by_move = {play.move: play for play in ranking}
        unsettled = []
        for move in dict.fromkeys(self.decisions.rivals(best.move, [*by_move, *proposed]).values()):
            rival = by_move.get(move)
            if rival is None:
                unsettled.append((move, 0))
            elif rival.rollouts < rollouts and not _is_clear(lead(best, rival)):
                unsettled.append((move, rival.rollouts))
        return unsettled


def _is_clear(gap: Estimate) -> bool:
    return gap.value > _CLEAR_LEAD * (gap.value - gap.low)
