"""Find the best of many candidate plays by successive halving, and measure the others against it.

A rollout deals the unseen cards at random, makes a play, and plays the deal to its end. Every candidate gets
a few rollouts. The weakest are then dropped, the rest have their rollouts doubled, and so on. Rollout number
n has the same cards for every candidate, so two candidates are always compared on the deals that they share.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from simcore.analysis.candidates import play_key
from simcore.analysis.rollout_pool import COLUMNS, RolloutPool
from simcore.analysis.win_chance import GROUPS, WinChance
from simcore.engine.state import Move
from simcore.progress import current_listener
from simcore.stats.intervals import FIXED, Confidence, Estimate, Floats, mean


class _Round(NamedTuple):
    share: float
    """The share of the full number of rollouts that each candidate has played by the end of the round."""
    survivors: int
    """The most candidates that go on to the next round."""


_ROUNDS = (_Round(1 / 16, 18), _Round(1 / 8, 11), _Round(1 / 4, 7), _Round(1 / 2, 5), _Round(1, 0))
TOTAL_ROLLOUTS_FACTOR = 11
"""A whole search plays about this many times the rollouts that one finalist gets."""

# After the first round, the melds and discards of this many leaders are combined into new candidates.
_LEADERS_TO_RECOMBINE = 4
# A candidate that trails the leader with this much confidence is dropped even if there is room for it.
_HOPELESS = Confidence(alpha=0.002)
# How far one unusual rollout could lie from the mean. It keeps a sample that is all alike from looking exact.
_CHANCE_FLOOR = 0.25
_POINTS_FLOOR = 50.0

# A rollout's result is a row of COLUMNS, which ends with the game total of each side.
_IS_OVER = COLUMNS.index("is_over")
_TOTALS = COLUMNS.index("totals")
_REPORTED_COLUMNS = ("next_takes_pile", "goes_out", "canastas", "stranded_points", "penalties")


class Candidate:
    """One play, with the results of its rollouts so far. Each array has one entry per rollout."""

    def __init__(self, move: Move) -> None:
        self.move = move
        self.rows: Any = None
        """The raw results, as `RolloutPool.play` returns them."""
        self.chance: Floats = np.zeros(0)
        """The chance of winning the game once the deal has been scored."""
        self.points: Floats = np.zeros(0)
        """The side's points for the deal, minus the average of the other sides' points."""

    @property
    def rollouts(self) -> int:
        return len(self.chance)

    @property
    def merit(self) -> tuple[float, float]:
        """Return the key that ranks candidates with equal rollouts: the chance of winning, then points."""
        return self.chance.mean(), self.points.mean()


class SuccessiveHalving:
    """The search for the best play in one position. Call `run`, and then `measure` for each candidate."""

    def __init__(
        self, pool: RolloutPool, model: WinChance, moves: Sequence[Move], kept: Sequence[Move]
    ) -> None:
        """The candidates are `moves` and `kept`. Those in `kept` are never dropped, however badly they do."""
        self._pool = pool
        self._model = model
        self.candidates = {play_key(move): Candidate(move) for move in (*kept, *moves)}
        self._kept = [self.candidates[play_key(move)] for move in kept]
        table = pool.position.game.table
        self._deal_number = pool.position.game.table.deal_number
        self._side = table.side
        self._totals_before = [side.total for side in table.sides]

    def run(self, rollouts: int, recombine: Callable[[list[Move]], list[Move]]) -> list[Candidate]:
        """Run the search and return all the candidates, best first.

        `rollouts` is the number that each finalist gets. `recombine` is given the leading moves after the
        first round, and returns more moves to try.
        """
        listener = current_listener()
        expected = TOTAL_ROLLOUTS_FACTOR * rollouts
        listener.stage("Playing it out")
        listener.played(0, expected)
        remaining = list(self.candidates.values())
        for index, round_ in enumerate(_ROUNDS):
            target = max(math.ceil(round_.share * rollouts), 2)
            self.play_up_to(remaining, target)
            contenders = _contenders(remaining)
            newcomers = []
            if index == 0:
                leading_moves = [leader.move for leader in contenders[:_LEADERS_TO_RECOMBINE]]
                newcomers = self._add(recombine(leading_moves))
            remaining = list(dict.fromkeys([*contenders[: round_.survivors], *newcomers, *self._kept]))
            played = sum(candidate.rollouts for candidate in self.candidates.values())
            listener.played(min(played, expected - 1), expected)
        ranked = self._final_ranking(target)
        listener.played(expected, expected)
        return ranked

    def play_up_to(self, candidates: Sequence[Candidate], rollouts: int) -> None:
        """Play more rollouts until each of these candidates has had this many."""
        short = [candidate for candidate in dict.fromkeys(candidates) if candidate.rollouts < rollouts]
        work = [(candidate.move, range(candidate.rollouts, rollouts)) for candidate in short]
        for candidate, rows in zip(short, self._pool.play(work), strict=True):
            candidate.rows = rows if candidate.rows is None else np.concatenate([candidate.rows, rows])
            candidate.chance = np.concatenate([candidate.chance, self._win_chances(rows, fits=1)[:, 0]])
            candidate.points = np.concatenate([candidate.points, self._deal_margins(rows)])

    def measure(self, candidate: Candidate, best: Candidate) -> dict[str, Any]:
        """Return the figures that the advice shows for a candidate, by the names of its columns.

        The win rate and the points are those of `best` plus the candidate's lead on the deals that both
        played. That makes a candidate that was dropped early comparable with the finalists.
        """
        own_by_fit = self._jackknife_chances(candidate, candidate.rollouts)
        best_by_fit = self._jackknife_chances(best, candidate.rollouts)
        model_variance = _jackknife_variance(own_by_fit)
        lead_model_variance = _jackknife_variance(own_by_fit - best_by_fit)

        if candidate is best:
            behind = Estimate(0.0, 0.0, 0.0)
            too_close = False
        else:
            lead = _lead(candidate.chance, best.chance)
            behind = mean(-lead, _CHANCE_FLOOR, FIXED, lead_model_variance)
            # A play is judged on the deals that it had when it was dropped, which could be after any round.
            corrected = FIXED.among_all_pairs(len(self.candidates)).shared_by(len(_ROUNDS))
            too_close = mean(lead, _CHANCE_FLOOR, corrected, lead_model_variance).high >= 0

        win_rate = _mean_via_best(candidate.chance, best.chance, _CHANCE_FLOOR, model_variance)
        averages = candidate.rows.mean(axis=0).tolist()
        return {
            "win_rate": Estimate(*np.clip(win_rate, 0, 1).tolist()),
            "points": _mean_via_best(candidate.points, best.points, _POINTS_FLOOR),
            "behind": behind,
            "too_close": too_close,
            "rollouts": candidate.rollouts,
            **{name: averages[COLUMNS.index(name)] for name in _REPORTED_COLUMNS},
        }

    def _add(self, moves: list[Move]) -> list[Candidate]:
        """Make a candidate of each move that is not one yet, and return the new candidates."""
        added = []
        for move in moves:
            if play_key(move) not in self.candidates:
                candidate = Candidate(move)
                self.candidates[play_key(move)] = candidate
                added.append(candidate)
        return added

    def _final_ranking(self, rollouts: int) -> list[Candidate]:
        """Return all the candidates, best first, making sure that the first has had all its rollouts.

        A candidate that was dropped against an earlier leader may be ahead of the final leader on the deals
        that it did play. It then plays the rest of its rollouts, and the ranking is made again.
        """
        while True:
            finalists = [
                candidate for candidate in self.candidates.values() if candidate.rollouts == rollouts
            ]
            best = max(finalists, key=lambda candidate: candidate.merit)
            ranked = sorted(self.candidates.values(), key=lambda candidate: _shortfall(candidate, best))
            if ranked[0] in finalists:
                return ranked
            self.play_up_to([ranked[0]], rollouts)

    def _win_chances(self, rows: Any, fits: int) -> Floats:
        """Return the chance of winning after each rollout, by each of the model's first `fits` fits."""
        return self._model.chance_of_winning(
            rows[:, _TOTALS:], self._deal_number, self._side, rows[:, _IS_OVER] > 0, fits
        )

    def _jackknife_chances(self, candidate: Candidate, rollouts: int) -> Floats:
        """Return a candidate's mean chance over its first rollouts, by each fit that leaves out one group."""
        by_fit = self._win_chances(candidate.rows[:rollouts], fits=1 + GROUPS)
        return np.asarray(by_fit[:, 1:].mean(axis=0))  # Column 0 is the fit to all the games.

    def _deal_margins(self, rows: Any) -> Floats:
        """Return, for each rollout, the side's points for the deal minus the other sides' average."""
        totals = rows[:, _TOTALS:]
        sides = totals.shape[1]
        points = totals - self._totals_before[:sides]
        own = points[:, self._side]
        others = (points.sum(axis=1) - own) / (sides - 1)
        return np.asarray(own - others)


def _contenders(candidates: list[Candidate]) -> list[Candidate]:
    """Return the candidates best first, without those that are hopelessly far behind the leader."""
    leader, *others = sorted(candidates, key=lambda candidate: candidate.merit, reverse=True)
    hopeful = [
        other
        for other in others
        if mean(_lead(other.chance, leader.chance), _CHANCE_FLOOR, _HOPELESS).high > 0
    ]
    return [leader, *hopeful]


def _lead(own: Floats, best: Floats) -> Floats:
    """Return the difference on each deal that both played. `best` may have played more deals."""
    return own - best[: len(own)]


def _shortfall(candidate: Candidate, best: Candidate) -> tuple[float, float, int]:
    """Return the key that ranks by distance behind `best`: in chance, then in points, then in rollouts."""
    chance_lead = _lead(candidate.chance, best.chance).mean()
    points_lead = _lead(candidate.points, best.points).mean()
    return -chance_lead, -points_lead, -candidate.rollouts


def _jackknife_variance(by_fit: Floats) -> float:
    return (GROUPS - 1) * float(np.var(by_fit))


def _mean_via_best(own: Floats, best: Floats, floor: float, model_variance: float = 0.0) -> Estimate:
    """Estimate a mean as that of `best` over all its deals, plus the mean lead on the shared deals."""
    # Scaling the leads up makes that sum the plain mean of one term per deal, which gives its variance too.
    terms = np.array(best)
    terms[: len(own)] += _lead(own, best) * len(best) / len(own)
    return mean(terms, floor, FIXED, model_variance)
