"""Races the candidates on shared deals, dropping the hopeless early, and measures them against the best."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from simcore.analysis.candidates import identity
from simcore.analysis.rollout_pool import COLUMNS, RolloutPool
from simcore.analysis.win_chance import GROUPS, WinChance
from simcore.engine.state import Move
from simcore.progress import current_listener
from simcore.stats.intervals import FIXED, Confidence, Estimate, Floats, mean

# For each round, the share of the rollouts that its candidates reach, and how many of them go on to the next.
ROUNDS = ((1 / 16, 18), (1 / 8, 11), (1 / 4, 7), (1 / 2, 5), (1, 0))
COST = 11
"""About how many times the last round's rollouts a whole contest plays."""
_HOPELESS = Confidence(alpha=0.002)
_TOTALS = COLUMNS.index("totals")
# How far one unusual rollout could lie from the mean; it keeps a sample that is all alike from looking exact.
_ODD_CHANCE, _ODD_POINTS = 0.25, 50.0


class Candidate:
    def __init__(self, move: Move) -> None:
        self.move = move
        self.rows: Any = None
        self.chance: Floats = np.zeros(0)
        self.points: Floats = np.zeros(0)

    def __len__(self) -> int:
        return len(self.chance)


class SuccessiveHalving:
    def __init__(
        self, table: RolloutPool, model: WinChance, moves: Sequence[Move], kept: Sequence[Move]
    ) -> None:
        """The moves in `kept` are never dropped."""
        self.table, self.model = table, model
        self.entrants = {identity(move): Candidate(move) for move in (*kept, *moves)}
        self._kept = [self.entrants[identity(move)] for move in kept]
        game = table.position.game
        self._side, self._before = game.table.side, [side.total for side in game.table.sides]

    def reach(self, entrants: Sequence[Candidate], rollouts: int) -> None:
        behind = [entrant for entrant in dict.fromkeys(entrants) if len(entrant) < rollouts]
        played = self.table.play([(entrant.move, range(len(entrant), rollouts)) for entrant in behind])
        for entrant, rows in zip(behind, played, strict=True):
            entrant.rows = rows if entrant.rows is None else np.concatenate([entrant.rows, rows])
            entrant.chance = np.concatenate([entrant.chance, self._chances(rows, 1)[:, 0]])
            points = rows[:, _TOTALS:] - self._before[: rows.shape[1] - _TOTALS]
            others = (points.sum(axis=1) - points[:, self._side]) / (points.shape[1] - 1)
            entrant.points = np.concatenate([entrant.points, points[:, self._side] - others])

    def _chances(self, rows: Any, fits: int) -> Floats:
        return self.model.of(rows[:, _TOTALS:], self._side, rows[:, COLUMNS.index("is_over")] > 0, fits)

    def run(self, rollouts: int, crossed: Callable[[list[Move]], list[Move]]) -> list[Candidate]:
        """All the entrants, best first. After the first round, the leaders' melds meet each other's discards."""
        watcher, alive = current_listener(), list(self.entrants.values())
        watcher.stage("Playing it out")
        watcher.played(0, COST * rollouts)
        for number, (share, most) in enumerate(ROUNDS):
            self.reach(alive, max(math.ceil(share * rollouts), 2))
            best, *others = alive = sorted(alive, key=lambda one: (-one.chance.mean(), -one.points.mean()))
            hopeful = [
                one for one in others if mean(_lead(one.chance, best.chance), _ODD_CHANCE, _HOPELESS).high > 0
            ]
            mixed = crossed([one.move for one in (best, *hopeful[:3])]) if number == 0 else []
            new = [
                self.entrants.setdefault(identity(m), Candidate(m))
                for m in mixed
                if identity(m) not in self.entrants
            ]
            alive = list(dict.fromkeys([*[best, *hopeful][:most], *new, *self._kept]))
            watcher.played(min(sum(map(len, self.entrants.values())), COST * rollouts - 1), COST * rollouts)
        while (
            True
        ):  # One that was dropped against an earlier leader may lead the last on the deals that it played.
            finished = [one for one in self.entrants.values() if len(one) == len(best)]
            best = max(finished, key=lambda one: (one.chance.mean(), one.points.mean()))
            ranked = sorted(self.entrants.values(), key=lambda one: _standing(one, best))
            if ranked[0] in finished:
                watcher.played(COST * rollouts, COST * rollouts)
                return ranked
            self.reach(ranked[:1], len(best))

    def measure(self, entrant: Candidate, best: Candidate) -> dict[str, Any]:
        """Each is the best's figure plus its own lead on their shared deals, so that all are on one footing."""
        # A play is judged on the deals that it had when it was dropped, which could have been after any round.
        count, corrected = len(entrant), FIXED.among_all_pairs(len(self.entrants)).shared_by(len(ROUNDS))
        own, bests = (
            self._chances(one.rows[:count], 1 + GROUPS)[:, 1:].mean(axis=0) for one in (entrant, best)
        )
        fit, lead_fit = ((GROUPS - 1) * float(np.var(by_fit)) for by_fit in (own, own - bests))
        lead = _lead(entrant.chance, best.chance)
        value, low, high = _anchored(entrant.chance, best.chance, _ODD_CHANCE, fit)
        averages = dict(zip(COLUMNS, entrant.rows.mean(axis=0).tolist(), strict=False))
        return {
            "win_rate": Estimate(*np.clip([value, low, high], 0, 1).tolist()),
            "points": _anchored(entrant.points, best.points, _ODD_POINTS, 0.0),
            "behind": Estimate(0.0, 0.0, 0.0)
            if entrant is best
            else mean(-lead, _ODD_CHANCE, FIXED, lead_fit),
            "too_close": entrant is not best and mean(lead, _ODD_CHANCE, corrected, lead_fit).high >= 0,
            "rollouts": count,
            **{name: averages[name] for name in COLUMNS[COLUMNS.index("next_takes_pile") : _TOTALS]},
        }


def _lead(own: Floats, others: Floats) -> Floats:
    return own - others[: len(own)]


def _standing(one: Candidate, best: Candidate) -> tuple[float, float, int]:
    return -_lead(one.chance, best.chance).mean(), -_lead(one.points, best.points).mean(), -len(one)


def _anchored(own: Floats, best: Floats, odd: float, more_variance: float) -> Estimate:
    """The best's mean over all its deals, plus the mean lead over the first of them."""
    terms = np.array(best)
    terms[: len(own)] += _lead(own, best) * len(best) / len(own)
    return mean(terms, odd, FIXED, more_variance)
