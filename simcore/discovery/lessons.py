"""What the values of some choices say about a list of lines: how good it is, and what it lacks.

Each value is that of changing one move alone, and ends in a judge's opinion. So these are suggestions, which trials
must then confirm. Their unit is the judge's: about the spread of a deal's margin.
"""

import functools
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.discovery.mining import Condition, Miner
from simcore.discovery.simple_lines import MOST_CLAUSES, SimpleLine
from simcore.facts.declaring import About
from simcore.facts.reading import FACTS, LANES
from simcore.observers.choices import Choices
from simcore.playbooks.actions import DECISIONS, DISCARDING, KEEP_A_PAIR, NO_LINE, YES

Lines = Sequence[SimpleLine]
# A line with one of these would be hard to make sense of, and some other fact nearly always serves as well.
_NEVER_USED = frozenset(
    (
        *("deal", "own_turn", "our_total", "their_total", "their_minimum", "our_threes", "their_threes"),
        *("black_threes", "previous_threw", "cards_laid"),
    )
)
_POINTS_TO_TRY = (1, 2, 3, 5, 7, 10, 15, 20, 30)
_POINTS_FOR_EACH = (1, 2, 3, 5)
_FACTORS = ("live", "live", "held", "in_pile", "next_threw", "next_picked")


def usable_facts(counts_cards: bool) -> list[str]:
    """Return the facts that a search may put into a line. Unless `counts_cards`, none of them needs memory."""
    return [
        name
        for name, fact in FACTS.items()
        if name not in _NEVER_USED and (counts_cards or not fact.needs_memory)
    ]


def lessons_from(decision: int, choices: Choices, facts: Collection[str]) -> "Lessons":
    """Return the lessons of one decision's choices, in terms of these facts."""
    return (DiscardLessons if decision == DISCARDING else Lessons)(decision, choices, facts)


class Lessons:
    """The lessons for a decision in which the first line that fits gives the answer."""

    def __init__(self, decision: int, choices: Choices, facts: Collection[str]) -> None:
        self.decision, self.choices = decision, choices
        about = DECISIONS[decision].about
        self._facts = {name: choices.facts[name] for name in facts if FACTS[name].about in about}
        self._is_natural: Any = True

    @functools.cached_property
    def _miner(self) -> Miner:
        return Miner(self._facts, self._is_natural)

    def fits(self, line: SimpleLine) -> NDArray[np.bool_]:
        """Return the rows that a line fits."""
        fitting = np.ones(len(self.choices), bool)
        for clause in line.clauses:
            fitting &= clause.holds(self.choices.facts[clause.fact])
        return fitting & (self.choices.facts["held"] >= 2) if line.answer == KEEP_A_PAIR else fitting

    @property
    def places(self) -> NDArray[np.int64]:
        """The game, the deal and the turn of each item of `values`."""
        return self.choices.places

    def values(self, lines: Lines) -> NDArray[np.float32]:
        """Return the value of each choice as these lines make it."""
        values = self.choices.values[NO_LINE]
        for line in reversed(lines):
            values = np.where(self.fits(line), self.choices.values[line.answer], values)
        return np.asarray(values)

    def gain_a_game(self, lines: Lines, instead_of: Lines) -> tuple[float, float]:
        """Return what some lines gain over others in one game, and the standard error of that."""
        changes = (self.values(lines) - self.values(instead_of)).astype(float)
        return changes.sum() / self.choices.games, np.sqrt(changes @ changes) / self.choices.games

    def gains(self, line: SimpleLine, before: Lines, after: Lines) -> NDArray[Any]:
        """Return what each row gains if the line stands between these others."""
        return np.asarray(self.values([*before, line, *after]) - self.values([*before, *after]))

    def conditions(
        self, gains: NDArray[Any], leaning: float, most_clauses: int, **limits: Any
    ) -> list[Condition]:
        """Return good conditions for these gains. With a `leaning` above 0, any change counts as somewhat better."""
        changes = gains != 0
        if not changes.any():
            return []
        gains = gains + leaning * np.abs(gains[changes]).mean() * changes
        return self._miner.best_conditions(gains, most_clauses, **limits)

    def new_lines(
        self, lines: Lines, random: np.random.Generator, leanings: Sequence[float]
    ) -> list[SimpleLine]:
        """Return lines that might do well before all of these."""
        found = []
        for answer, _ in enumerate(DECISIONS[self.decision].actions, YES):
            always = SimpleLine(self.decision, answer)
            gains = self.gains(always, [], lines)
            conditions = self.conditions(gains, random.choice(leanings), MOST_CLAUSES)
            found += [always.with_clauses(*condition) for condition in conditions]
            found += [always] if gains.sum() > 0 else []
        return found


class DiscardLessons(Lessons):
    """The lessons for the discard, in which the lines' points add up."""

    def __init__(self, decision: int, choices: Choices, facts: Collection[str]) -> None:
        super().__init__(decision, choices, facts)
        self._is_natural = (
            sum(choices.facts[name] for name in ("is_wild", "is_black_three", "is_red_three")) == 0
        )
        starts_turn = np.r_[True, (np.diff(choices.places, axis=0) != 0).any(axis=1)]
        self._starts, self._turn_of = np.flatnonzero(starts_turn), np.cumsum(starts_turn) - 1
        self._place_in_turn = (np.arange(len(choices)) - self._starts[self._turn_of]).astype(np.int16)
        self._known_points: dict[SimpleLine, NDArray[np.int16]] = {}

    def _points_of(self, line: SimpleLine) -> NDArray[np.int16]:
        fitting = self.fits(line) & self._is_natural if line.line.fits_only_naturals else self.fits(line)
        return np.asarray(
            np.int16(line.points) * fitting * (self.choices.facts[line.per] if line.per else True)
        )

    def _total(self, lines: Lines) -> NDArray[np.int16]:
        self._known_points = {line: self._known_points[line] for line in lines if line in self._known_points}
        self._known_points |= {
            line: self._points_of(line) for line in lines if line not in self._known_points
        }
        return sum(self._known_points.values(), np.zeros(len(self.choices), np.int16))

    @property
    def places(self) -> NDArray[np.int64]:
        return self.choices.places[self._starts]

    def values(self, lines: Lines) -> NDArray[np.float32]:
        return self._values_by(self._total(lines))

    def _values_by(self, points: NDArray[Any]) -> NDArray[np.float32]:
        """Return the value of the card with the most points in each turn. Of equal cards the first is thrown."""
        best = np.maximum.reduceat(points * np.int16(LANES) - self._place_in_turn, self._starts)
        return np.asarray(self.choices.values[NO_LINE][self._starts + -best % LANES])

    def gains(self, line: SimpleLine, before: Lines, after: Lines) -> NDArray[Any]:
        """This is the slope of a turn's value in each card's points, were cards chosen a little at random."""
        blur = max(abs(line.points) * (3 if line.per else 1) / 3, 1.0)
        points = self._total((*before, *after)) / blur
        weights = np.exp(points - np.maximum.reduceat(points, self._starts)[self._turn_of])
        chances = weights / np.add.reduceat(weights, self._starts)[self._turn_of]
        values = self.choices.values[NO_LINE]
        slopes = chances * (values - np.add.reduceat(chances * values, self._starts)[self._turn_of])
        gains = slopes * self._points_of(line)
        return np.where(
            np.abs(gains) > np.abs(gains).mean() / 4, gains, 0
        )  # The rest would only slow the search.

    def new_lines(
        self, lines: Lines, random: np.random.Generator, leanings: Sequence[float]
    ) -> list[SimpleLine]:
        factor = str(random.choice([name for name in _FACTORS if name in self._facts]))
        flags = [one for one in self._miner.clauses if FACTS[one.fact].is_flag and one.text == one.fact]
        flags = [one for one in flags if FACTS[one.fact].about is About.RANK]
        flag = flags[random.integers(len(flags))] if flags else None
        seeds = [
            *(SimpleLine(DISCARDING, points=sign * int(random.choice([3, 6, 12]))) for sign in (1, -1)),
            SimpleLine(DISCARDING, points=int(random.choice([-1, -1, 1])), per=factor),
            *([SimpleLine(DISCARDING, YES, (flag,), int(random.choice([-15, 15, 30])))] if flag else []),
        ]
        found = []
        for seed in seeds:
            room, used = MOST_CLAUSES - len(seed.clauses), [clause.fact for clause in seed.clauses]
            conditions = self.conditions(self.gains(seed, lines, []), 0.0, room, without=used)
            found += [seed.with_clauses(*seed.clauses, *condition) for condition in [(), *conditions]]
        return [best for line in found if (best := self._with_best_points(line, lines))]

    def _with_best_points(self, line: SimpleLine, lines: Lines) -> SimpleLine | None:
        """Return the line with the points that help these lines most, or None if none help."""
        total, sign = self._total(lines), int(np.sign(line.points))
        unit = self._points_of(line._replace(points=sign))
        best, best_value = None, float(self._values_by(total).sum(dtype=float)) + 1e-6
        for points in _POINTS_FOR_EACH if line.per else _POINTS_TO_TRY:
            value = float(self._values_by(total + points * unit).sum(dtype=float))
            if value > best_value:
                best, best_value = line._replace(points=sign * points), value
            elif best:
                break
        return best
