"""The play behind `tune`: screening out idle parameters, the CMA-ES search, and the worth of each change."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from simcore.execution.matchup import Terms, derived_seed
from simcore.execution.sums import Sums
from simcore.experiments.framework import by_deals, measures
from simcore.experiments.framework.by_deals import Family
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.search_space import PROBES, Axis, idle_parameters
from simcore.plugins.strategy import Strategy, Team
from simcore.stats.intervals import Estimate

SEARCH_COLUMNS = ["generation", "games", "mean", "tenth", "ninetieth"]
WORTH_COLUMNS = ["parameter", "start", "tuned", *Estimate._fields]

# These are shares of the budget. The search itself gets what they leave.
_SCREENING_SHARE = 0.02
_FINAL_TRIAL_SHARE = 0.08
_WORTH_SHARE = 0.12
# With fewer rotations than this in a probe, a parameter that seldom matters would pass for idle.
_FEWEST_PROBE_ROTATIONS = 20
_MOST_PROBE_ROTATIONS = 200
_FEWEST_ROTATIONS_A_CANDIDATE = 100
# The first standard deviation of the search, on axes that run from 0 to 1.
_FIRST_STEP = 0.25

Setting = dict[str, Any]


def population_size(parameter_count: int) -> int:
    """Return the candidates in a generation: more than CMA-ES usually takes, because each one's score is noisy."""
    return min(8 + parameter_count, 32)


@dataclass
class Tuner:
    """Plays settings of one strategy against its rivals, and counts the games against a budget."""

    start: Strategy
    rivals: list[Team]
    terms: Terms
    budget: int
    runner: Runner
    games: int = 0
    """The games that have been spent."""

    def play(self, settings: Sequence[Mapping[str, Any]], purpose: str, games: float) -> list[list[Sums]]:
        """Measure each setting against each rival in about this many games, and return the sums by setting and rival.

        The first setting is the one that the others are versions of.
        """
        families, rotations = self._families(settings, purpose, games)
        return list(map(list, zip(*by_deals.play_fixed(families, rotations, self.runner), strict=True)))

    def _families(
        self, settings: Sequence[Mapping[str, Any]], purpose: str, games: float
    ) -> tuple[list[Family], int]:
        """Return a family for each rival, and the rotations that make about this many games. They count as spent.

        All play the same decks. Those depend on `purpose`, so that each stage of the tuning has fresh ones.
        """
        terms = replace(self.terms, seed=derived_seed(self.terms.seed, purpose))
        teams = [Team.of(self.start.with_values(values)) for values in settings]
        by_rival = [[terms.matchup(team, rival) for team in teams] for rival in self.rivals]
        games_a_rotation = len(teams) * len(self.rivals) * terms.rules.options.sides
        rotations = self.runner.affordable(max(int(games / games_a_rotation), 1))
        self.games += rotations * games_a_rotation
        return [Family(matchups[0], matchups) for matchups in by_rival], rotations

    def find_idle(self, names: list[str]) -> list[str]:
        """Return those of these parameters that never change a move, or none if the budget is too small to tell."""
        rules = self.terms.rules
        games_a_rotation = 2 * PROBES * len(names) * rules.options.sides
        rotations = min(int(_SCREENING_SHARE * self.budget / games_a_rotation), _MOST_PROBE_ROTATIONS)
        if rotations < _FEWEST_PROBE_ROTATIONS:
            return []
        seed = derived_seed(self.terms.seed, "screening")
        idle, games = idle_parameters(self.start, self.rivals[0], rules, names, seed, rotations, self.runner)
        self.games += games
        return idle

    def search(self, names: list[str]) -> tuple[Setting, pd.DataFrame]:
        """Return the best values found for these parameters, and a row of win rates for each generation."""
        with warnings.catch_warnings(action="ignore"):
            from cmaes import CMA

        axes = {name: Axis(self.start.plugin.parameters[name]) for name in names}

        def setting_at(point: Iterable[float]) -> Setting:
            return {name: axis.value(place) for (name, axis), place in zip(axes.items(), point, strict=False)}

        start_values = self.start.values(self.terms.rules)
        places = [axis.place(start_values[name]) for name, axis in axes.items()]
        while len(places) < 2:  # CMA-ES needs two dimensions, so a spare one is added and ignored.
            places.append(0.5)
        population = population_size(len(names))
        optimiser = CMA(
            np.array(places),
            _FIRST_STEP,
            bounds=np.tile([0.0, 1.0], (len(places), 1)),
            n_max_resampling=1,
            seed=derived_seed(self.terms.seed, "search") % 2**32,
            population_size=population,
        )
        games = (1 - _FINAL_TRIAL_SHARE - _WORTH_SHARE) * self.budget - self.games
        generations = self._generation_count(games, len(names))
        means = [np.array(places)]
        scorer = by_deals.SearchScorer(self.runner)
        history = []
        for generation in range(generations):
            points = [optimiser.ask() for _ in range(population)]
            # Later generations lie closer together, and need more games to tell apart. The shares add up to 1.
            share = (generations + 2 * generation) / (2 * generations**2 - generations)
            settings = [setting_at(means[-1].clip(0, 1)), *map(setting_at, points)]
            families, rotations = self._families(settings, f"generation {generation}", games * share)
            try:
                _, *rates = np.mean(scorer.win_rates(families, rotations), axis=0)
            except KeyboardInterrupt:
                self.runner.handle_interrupt()
                break
            optimiser.tell([(point, -rate) for point, rate in zip(points, rates, strict=True)])
            means.append(optimiser.mean.copy())
            history.append((generation + 1, self.games, np.mean(rates), *np.quantile(rates, [0.1, 0.9])))
        # The mean of the last quarter of the generations is steadier than the last one, or its luckiest candidate.
        last_quarter = means[-(len(history) // 4 + 1) :]
        return setting_at(np.mean(last_quarter, axis=0).clip(0, 1)), pd.DataFrame(
            history, columns=SEARCH_COLUMNS
        )

    def _generation_count(self, games: float, parameter_count: int) -> int:
        if not parameter_count:
            return 0
        games_a_rotation = (
            population_size(parameter_count) * len(self.rivals) * self.terms.rules.options.sides
        )
        affordable = int(games / games_a_rotation / _FEWEST_ROTATIONS_A_CANDIDATE)
        return max(min(affordable, 20 + 2 * parameter_count), 1)

    def worth(self, changed: Setting) -> pd.DataFrame:
        """Return what the tuned strategy loses when each changed parameter alone goes back to its start."""
        start_values = self.start.values(self.terms.rules)
        losses = {}
        if changed:
            undone = [{**changed, name: start_values[name]} for name in changed]
            tuned, *others = self.play([changed, *undone], "worth", _WORTH_SHARE * self.budget)
            losses = {name: measures.gain(tuned, other) for name, other in zip(changed, others, strict=True)}
        rows = []
        for name in sorted(losses, key=lambda name: -losses[name].value):
            shown = self.start.plugin.parameters[name].shown
            rows.append((name, shown(start_values[name]), shown(changed[name]), *losses[name]))
        frame = pd.DataFrame(rows, columns=WORTH_COLUMNS, dtype=object)
        return frame.astype(dict.fromkeys(Estimate._fields, float)).set_index("parameter")
