"""Grade a decision from what the seat could know.

Every choice is searched, whatever the strategy's first opinion of it, and rollouts pick a challenger from the search's
list. What the play lost to the challenger is then measured on other deals, so that the luck which made the challenger
look best is not counted as a loss.
"""

import itertools
from collections.abc import Collection, Sequence
from typing import NamedTuple

from simcore.advice.decisions import DISCARD, KINDS, MELDING, Decisions
from simcore.advice.measuring import MeasuredPlay, Measurement, lead, lead_in_points
from simcore.advice.reasons import reason
from simcore.advice.rollout_pool import RolloutPool
from simcore.engine.state import DRAW, Move
from simcore.equity.model import Equity
from simcore.execution.mode import default_size
from simcore.notation.plays import QUESTIONS, Play, Reply
from simcore.search.halving import MAX_WIDTH
from simcore.stats.intervals import FIXED, Confidence, Estimate
from simcore.system.waiting import wait_for

FINE, DOUBTFUL, MISTAKE, BLUNDER = GRADES = ("fine", "doubtful", "mistake", "blunder")
LEAST_LOSSES = {BLUNDER: 0.05, MISTAKE: 0.02, DOUBTFUL: 0.005}
"""A decision gets the first of these grades whose loss it reaches, if it is beyond doubt that it lost anything."""
DECIDED = 0.1
"""A game is as good as decided if, whichever play is made, the chance of winning is this near to none or to all."""
# In an even game, a lead of one spread is worth about a fifth of the game. Points are graded at that rate.
_SPREADS_A_GAME = 5

_SEARCH_WIDTH, _SEARCH_DEALS = 16, 400
# This many of the search's best plays are rolled out, in these stages. Between them, plays that trail are dropped.
_FINALISTS = 3
_CONTEST_STAGES = (128, 384, 768)
_MAY_CATCH_UP = Confidence(alpha=0.2)
# The loss is measured in these stages, until it is clearly nothing much or is known well enough to grade.
_ROLLOUT_STAGES = (512, 1280, 2560)
_SURE_OF_LOSS = FIXED.shared_by(len(_ROLLOUT_STAGES))
# A loss is nothing much if it is surely below the first of these. It is known well enough once the low end of its
# interval is the second's share of it.
_SMALL_LOSS, _KNOWN_SHARE = LEAST_LOSSES[MISTAKE] * 0.75, 2 / 3
# A play that wins more points is no better if it gives up more than this of the chance of winning.
_TRIFLING_CHANCE = 0.001
_NO_LOSS = Estimate(0.0, 0.0, 0.0)


GRADED_KINDS = (*KINDS, *(question.kind for question in QUESTIONS.values()))


class Cost(NamedTuple):
    """What one play lost to another."""

    loss: Estimate = _NO_LOSS
    """In the chance of winning."""
    grade: str = FINE
    reason: str = "No better play was found."
    points_lost: float = 0.0
    """In the score of the deal."""
    by_points: bool = False
    """Whether the game was as good as decided, so that the grade goes by `points_lost`."""


class Graded(NamedTuple):
    """The verdict on one kind of decision in a play."""

    kind: str
    played: Play
    best: Play
    """The best play that agrees with `played` in every earlier kind of decision."""
    cost: Cost


def grade_play(
    pool: RolloutPool, equity: Equity, move: Move, *, may_go_out: bool = True, may_show_special: bool = True
) -> list[Graded]:
    """Grade the play that was made in the pool's position, with a verdict for each kind of decision that cost anything.

    If none did there is one verdict, and if there was no choice there is none. The last two arguments rule out plays
    that the position allows, but that were no longer open to the player.
    """
    position = pool.position
    played = position.play(move)
    decisions = Decisions(position.view, position.drawn, position.hidden_pile)
    others = [
        other
        for other in wait_for(pool.search(1, deals=0, also=played)).ranked
        if other != played
        and (may_show_special if other.special else may_go_out or not decisions.ends_deal(other))
    ]
    if not others:
        return []
    grader = _Grader(pool, equity, decisions, played, others)
    return grader.verdicts() or [Graded(decisions.first_choice(played, others), played, played, Cost())]


def grade_reply(pool: RolloutPool, equity: Equity, reply: Reply, move: Move = DRAW) -> Cost:
    """Return what a reply lost to the opposite one. For ASK, `move` is the play that goes out."""
    other, given = (Measurement(pool.replying(one), equity) for one in (reply.opposite, reply))
    scale, play = _Scale(equity), pool.position.play(move)
    for rollouts in _ROLLOUT_STAGES:
        (better,), (made,) = (
            one.play_up_to([play], default_size("rollouts", rollouts)) for one in (other, given)
        )
        if scale.is_known(better, made):
            break
    return scale.cost(better, made, reply.opposite.doing, reply.doing)


class _Scale:
    """Weighs one play against another: by the chance of winning or, in a game as good as decided, by points too."""

    def __init__(self, equity: Equity) -> None:
        self._points_a_game = _SPREADS_A_GAME * equity.deals.spread

    def gap(self, better: MeasuredPlay, worse: MeasuredPlay, confidence: Confidence = FIXED) -> Estimate:
        """Return the first play's lead as a share of a game, by whichever measure applies."""
        if not self._goes_by_points(better, worse):
            return lead(better, worse, confidence)
        return Estimate(
            *(points / self._points_a_game for points in lead_in_points(better, worse, confidence))
        )

    def _goes_by_points(self, first: MeasuredPlay, second: MeasuredPlay) -> bool:
        chances = [float(play.chance.mean()) for play in (first, second)]
        if min(chances) < 1 - DECIDED and max(chances) > DECIDED:
            return False
        # Winning the game at once cannot be bettered, and points are no reason to take a risk.
        if any(play.column("wins_game").all() and play.column("goes_out").all() for play in (first, second)):
            return False
        points = lead_in_points(first, second).value / self._points_a_game
        chance = lead(first, second).value
        return abs(points) > abs(chance) and (points * chance >= 0 or abs(chance) < _TRIFLING_CHANCE)

    def is_known(self, better: MeasuredPlay, worse: MeasuredPlay) -> bool:
        gap = self.gap(better, worse)
        return gap.high < _SMALL_LOSS or gap.low > _KNOWN_SHARE * gap.value > 0

    def cost(self, better: MeasuredPlay, worse: MeasuredPlay, doing_better: str, doing_worse: str) -> Cost:
        gap = self.gap(better, worse, _SURE_OF_LOSS)
        if gap.value <= 0:
            return Cost()
        grade = next(
            (name for name, least in LEAST_LOSSES.items() if gap.low > 0 and gap.value >= least), FINE
        )
        why = "Another play may be a little better."
        if grade != FINE:
            why = reason(better, worse, doing_better, doing_worse)
        loss = lead(better, worse)
        points = lead_in_points(better, worse).value
        return Cost(
            loss if loss.value > 0 else _NO_LOSS, grade, why, points, self._goes_by_points(better, worse)
        )


class _Grader:
    """Finds what each kind of decision in one play cost, given the choices before it.

    It builds a chain of plays. The first is the best of all, and the last is the one that was made. Each of the others
    is the best that agrees with the one made in one more kind of decision. A kind's cost is one link of that chain.
    """

    def __init__(
        self, pool: RolloutPool, equity: Equity, decisions: Decisions, played: Play, others: Sequence[Play]
    ) -> None:
        """`others` are the other candidates, in the order of the strategy's first opinion."""
        self._pool, self._decisions, self._played = pool, decisions, played
        self._scale = _Scale(equity)
        self._kinds = {move: decisions.kind_of_difference(move, played) for move in others}
        self._contest = Measurement(pool.with_other_cards("contest"), equity)
        self._figures = Measurement(pool, equity)

    def verdicts(self) -> list[Graded]:
        chain: list[Play] = []
        candidates = list(self._kinds)
        while candidates and (challenger := self._challenger(candidates)) is not None:
            loss = self._measured_loss(challenger)
            if loss > 0:
                chain.append(challenger)
            if loss < LEAST_LOSSES[DOUBTFUL]:
                break
            settled = KINDS.index(self._kinds[challenger])
            candidates = [move for move in candidates if KINDS.index(self._kinds[move]) > settled]
        if not chain:
            return []

        rollouts = max(play.rollouts for play in self._figures.plays)
        links: list[MeasuredPlay] = []
        for play in reversed(self._figures.play_up_to([*chain, self._played], rollouts)):
            if not links or self._scale.gap(play, links[0]).value > 0:
                links.insert(0, play)
        verdicts = []
        for better, worse in itertools.pairwise(links):
            kind = self._kinds[better.move]
            cost = self._scale.cost(better, worse, *self._decisions.contrast(kind, better.move, worse.move))
            verdicts.append(Graded(kind, self._played, better.move, cost))
        return verdicts

    def _challenger(self, candidates: list[Play]) -> Play | None:
        """Return the best of these plays, or None if the one that was made looks as good as any."""
        promising = [self._played, *self._with_each_kind(candidates, _SEARCH_WIDTH, KINDS)]
        if (
            not self._pool.workbench.strategy.plugin.judge
        ):  # With no first opinion to go by, more must be tried.
            promising = list(dict.fromkeys([*promising, *candidates]))[:MAX_WIDTH]
        searching = self._pool.search(
            len(promising), default_size("rollouts", _SEARCH_DEALS), among=promising
        )
        ranked = [move for move in wait_for(searching).ranked if move in self._kinds]

        # The search trusts the strategy's judge, so the weightier kinds get a trial however little it thinks of them.
        finalists = self._with_each_kind(ranked, _FINALISTS, set(KINDS) - {MELDING, DISCARD})
        for rollouts in _CONTEST_STAGES:
            made, *plays = self._contest.play_up_to(
                [self._played, *finalists], default_size("rollouts", rollouts)
            )
            gaps = {play.move: self._scale.gap(play, made, _MAY_CATCH_UP) for play in plays}
            best = max(finalists, key=lambda move: gaps[move].value)
            to_beat = max(gaps[best].value, LEAST_LOSSES[DOUBTFUL])
            finalists = [move for move in finalists if gaps[move].high >= to_beat]
            if not finalists or (len(finalists) == 1 and gaps[best].low > 0):
                break
        return best if gaps[best].value > 0 else None

    def _with_each_kind(self, ranked: list[Play], count: int, kinds: Collection[str]) -> list[Play]:
        """Return the first `count` plays, and the first that parts from the one made in each of these kinds."""
        first_of_kind = {self._kinds[move]: move for move in reversed(ranked) if self._kinds[move] in kinds}
        return list(dict.fromkeys([*ranked[:count], *first_of_kind.values()]))

    def _measured_loss(self, challenger: Play) -> float:
        for rollouts in _ROLLOUT_STAGES:
            better, made = self._figures.play_up_to(
                [challenger, self._played], default_size("rollouts", rollouts)
            )
            if self._scale.is_known(better, made):
                break
        return self._scale.gap(better, made).value
