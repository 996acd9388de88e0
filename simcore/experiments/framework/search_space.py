"""A strategy's parameters as points of the unit cube, and which of them make any difference."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from simcore.execution.matchup import Matchup
from simcore.experiments.framework.runner import Runner
from simcore.plugins.parameters import Param
from simcore.plugins.strategy import Strategy, Team
from simcore.rules.loading import Rules

# The share of an axis that a word beyond the range, such as `never`, takes at its end.
_WORD_SHARE = 0.12
PROBES = 6


@dataclass(frozen=True)
class Axis:
    parameter: Param[Any]

    @property
    def _ends(self) -> tuple[list[float], list[float]]:
        values = self.parameter.words.values()
        return [v for v in values if v < self.parameter.low][:1], [
            v for v in values if v > self.parameter.high
        ][:1]

    @property
    def _span(self) -> tuple[float, float, float, float]:
        """The stretch of the axis that the range takes, and the numbers at its ends."""
        below, above = self._ends
        half = 0.0 if self.parameter.kind is float else 0.5
        return (
            _WORD_SHARE * len(below),
            1 - _WORD_SHARE * len(above),
            self.parameter.low - half,
            self.parameter.high + half,
        )

    def value(self, place: float) -> Any:
        (below, above), (start, end, low, high), p = self._ends, self._span, self.parameter
        if below and place < start:
            return p.kind(below[0])
        if above and place > end:
            return p.kind(above[0])
        number = low + (high - low) * (place - start) / (end - start)
        return p.kind(min(max(float(f"{number:.3g}") if p.kind is float else round(number), p.low), p.high))

    def place(self, value: Any) -> float:
        start, end, low, high = self._span
        if not self.parameter.low <= value <= self.parameter.high:
            return start / 2 if value < self.parameter.low else (1 + end) / 2
        return float(start + (end - start) * (value - low) / (high - low)) if high > low else 0.5


def _probes(
    strategy: Strategy, rules: Rules, name: str, others: Sequence[str]
) -> list[tuple[dict[str, Any], ...]]:
    """Pairs of settings that differ only in `name`: beside the other values as they are, and beside random ones.

    The random ones wake a parameter that matters only when another is switched on.
    """
    parameters, start, rng = strategy.plugin.parameters, strategy.values(rules), random.Random(name)
    axis = Axis(parameters[name])
    backgrounds = [start] + [
        start | {o: Axis(parameters[o]).value(rng.random()) for o in others} for _ in range(PROBES - 1)
    ]
    low, high = axis.value(0), axis.value(1)
    # Two words, such as `free` and `never`, may mean the same.
    low = axis.parameter.low if low < axis.parameter.low and high > axis.parameter.high else low
    return [({**values, name: low}, {**values, name: high}) for values in backgrounds]


def idle_parameters(
    strategy: Strategy,
    opponent: Team,
    rules: Rules,
    names: Iterable[str],
    seed: int,
    rotations: int,
    runner: Runner,
) -> tuple[list[str], int]:
    """The named parameters whose extremes gave the same games in every probe, and the games that this took."""
    names, sides = list(names), rules.options.sides
    trials = {name: _probes(strategy, rules, name, names) for name in names}
    idle, games = names, 0

    def matchup(values: Mapping[str, Any]) -> Matchup:
        return Matchup(rules, Team.of(strategy.with_values(values)), opponent, seed, (0,) * sides)

    for attempt in range(PROBES):
        if not idle:
            break
        matchups = [matchup(values) for name in idle for values in trials[name][attempt]]
        sums = runner.play(matchups, range(attempt * rotations, (attempt + 1) * rotations), detailed=False)
        games += len(matchups) * rotations * sides
        pairs = zip(idle, sums[::2], sums[1::2], strict=True)
        idle = [name for name, low, high in pairs if low.has_same_games(high)]
    return idle, games
