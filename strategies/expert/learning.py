"""Self-teaching: TD(lambda) along each seat's own positions in a deal."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.api import Deals, Tables, aligned, run_compiled
from strategies.expert import gradient
from strategies.expert.features import ROWS, ROWS_A_POSITION
from strategies.expert.gradient import DENSE_ROWS, Floats, Lesson
from strategies.expert.net import BANKED, LAYER_UNIT, NARROW, REGRET, SEAT, TABLE_UNIT, UNLEARNED, VALUE, WIDE
from strategies.expert.worth import Race

# Room for the positions of one shift, and for the shifts of two rounds.
_NOTES, _PLACES = 60_000, 16
_FIRST_RACE = (1150.0, 900.0)
_FIRST_LAMBDA, _LAST_LAMBDA = 0.6, 0.25
_FIRST_RATE, _WARM_RATE, _LAST_RATE = 2.5e-4, 1.2e-4, 3e-6
# What a row's mean square starts at. A rare row would otherwise take a long first step.
_FIRST_SQUARE = 0.01


@dataclass(frozen=True)
class Review:
    """A shift's notes and deals, to be turned into `targets`."""

    noted: Floats
    targets: Floats
    marks: NDArray[np.int64]
    before: NDArray[np.int64]
    after: NDArray[np.int64]
    is_last: NDArray[np.int64]
    players: int
    target: int
    spread: float
    pace: float
    trust: float
    """Lambda: how far a target rests on what followed, rather than on the next value."""


def set_targets(review: Review) -> None:
    """Backward through each deal. What exploring gave up is added back, so that it is not learned as a loss."""
    noted, sides = review.noted, review.before.shape[1]
    for deal in range(len(review.marks)):
        first = review.marks[deal - 1] if deal else 0
        for seat in range(review.players):
            ahead = _deal_worth(review, deal, seat % sides)
            for place in range(review.marks[deal] - 1, first - 1, -1):
                if noted[place, SEAT] == seat:
                    review.targets[place] = ahead - noted[place, BANKED]
                    ahead = (
                        review.trust * ahead + (1 - review.trust) * noted[place, VALUE] + noted[place, REGRET]
                    )


def _deal_worth(review: Review, deal: int, own: int) -> float:
    before, after = review.before[deal], review.after[deal]
    race = Race(len(before), review.target, review.spread, review.pace)
    best_before, best_after, margin = -1e18, -1e18, float(after[own] - before[own])
    for side in range(race.sides):
        if side != own:
            best_before, best_after = (
                max(best_before, float(before[side])),
                max(best_after, float(after[side])),
            )
            margin -= (after[side] - before[side]) / (race.sides - 1)
    chance = race.chance(float(after[own]), best_after)
    if review.is_last[deal]:
        chance = 1.0 if after[own] > best_after else 0.5 if after[own] == best_after else 0.0
    return race.worth(float(before[own]), best_before, margin, chance)


def _floats(*shape: int, value: float = 0.0) -> Floats:
    return aligned(np.full(shape, value, np.float32))


class SelfTeacher:
    def __init__(self, rules: Any, start: Tables | None, seed: int) -> None:
        self._players, self._target = rules.players, rules.target
        self._first_rate = _WARM_RATE if start else _FIRST_RATE
        table, dense, race = _floats(ROWS, WIDE), _floats(DENSE_ROWS, NARROW), np.array(_FIRST_RACE)
        if start:
            table[:], dense[WIDE:], race[:] = start["table"] / TABLE_UNIT, start["last"], start["race"]
            dense[:WIDE] = (
                start["layer"].reshape(-1, NARROW, 2).transpose(0, 2, 1).reshape(WIDE, -1) / LAYER_UNIT
            )
        else:
            rng = np.random.default_rng(seed)
            dense[:] = rng.uniform(-0.25, 0.25, dense.shape)
            table[:] = rng.uniform(-0.015, 0.015, table.shape)
        self.state: dict[str, NDArray[Any]] = {
            "table": table,
            "dense": dense,
            "race": race,
            "table_square": _floats(ROWS, WIDE, value=_FIRST_SQUARE),
            "dense_square": _floats(DENSE_ROWS, NARROW, value=10.0),
            "is_used": np.array(table.any(axis=1) & bool(start)),
        }
        self._slopes = _floats(ROWS, WIDE), _floats(DENSE_ROWS, NARROW)
        self._rows = np.zeros((_PLACES, _NOTES, ROWS_A_POSITION), np.uint16)
        self._noted, self._targets = (
            np.zeros((_PLACES, _NOTES, 4), np.float32),
            np.zeros((_PLACES, _NOTES), np.float32),
        )

    def tables(self) -> Tables:
        """A row that was never switched on says nothing, rather than what chance first gave it."""
        state = self.state
        is_used = state["is_used"] | (state["table_square"][:, 0] != np.float32(_FIRST_SQUARE))
        layer = state["dense"][:WIDE].reshape(-1, 2, NARROW).transpose(0, 2, 1).reshape(WIDE // 2, -1)
        return {
            "table": _rounded(state["table"] * (is_used[:, None] * np.float32(TABLE_UNIT))),
            "layer": _rounded(layer * LAYER_UNIT),
            "last": state["dense"][WIDE:].copy(),
            "race": state["race"].copy(),
        }

    def notebook(self, place: int) -> Tables:
        return {"noted_rows": self._rows[place], "noted": self._noted[place], "mark": np.zeros(1, np.int64)}

    def review(self, place: int, tables: Tables, deals: Deals, progress: float) -> Any:
        marks, noted = deals.marks[deals.marks <= _NOTES], self._noted[place]
        trust = _FIRST_LAMBDA + (_LAST_LAMBDA - _FIRST_LAMBDA) * progress
        spread, pace = map(float, tables["race"])
        review = Review(
            noted, self._targets[place], marks, deals.before, deals.after, deals.is_last,
            self._players, self._target, spread, pace, trust,
        )  # fmt: skip
        run_compiled(set_targets, review)
        learned = np.flatnonzero(noted[: marks[-1] if len(marks) else 0, BANKED] != np.float32(UNLEARNED))
        return learned + place * _NOTES, deals.after - deals.before

    def learn(self, lessons: Sequence[Any], seed: int, progress: float) -> None:
        places, points = (np.concatenate(parts) for parts in zip(*lessons, strict=True))
        # The gains come as the rate falls.
        rate = _LAST_RATE + (self._first_rate - _LAST_RATE) * (1 - progress) * (1 - progress)
        run_compiled(gradient.study, self.lesson(np.random.default_rng(seed).permutation(places), rate))
        margins = points[:, 0] - points[:, 1:].mean(axis=1)
        found = (
            max(float(np.sqrt(np.mean(margins * margins))), 100.0),
            max(float(points.mean()), self._target / 20, 1.0),
        )
        self.state["race"] += 0.02 * (np.round(found) - self.state["race"])

    def lesson(self, order: NDArray[np.int64], rate: float) -> Lesson:
        return Lesson(
            **{name: self.state[name] for name in ("table", "table_square", "dense", "dense_square")},
            table_slope=self._slopes[0],
            dense_slope=self._slopes[1],
            turned=_floats(NARROW, WIDE),
            touched=np.zeros(ROWS, np.bool_),
            wide=_floats(1, WIDE),
            narrow=_floats(1, NARROW),
            rows=self._rows.reshape(-1, ROWS_A_POSITION),
            targets=self._targets.reshape(-1),
            order=order,
            rate=rate,
        )


def _rounded(weights: Floats) -> NDArray[np.int16]:
    return aligned(np.rint(weights.clip(-32767, 32767)).astype(np.int16))
