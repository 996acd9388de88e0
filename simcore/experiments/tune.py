"""What are the best parameters for these rules? A CMA-ES search, then a trial on fresh deals."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from simcore.errors import BadInput
from simcore.execution.matchup import MAX_GAMES, Matchup, command_line, derived_seed
from simcore.execution.sums import Sums
from simcore.experiments.framework import measures, plans
from simcore.experiments.framework.options import ExperimentOptions, read_seed, read_start_scores
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import ExecutionOptions
from simcore.experiments.framework.search_space import PROBES, Axis, idle_parameters
from simcore.experiments.framework.stopping import ROTATIONS_AFTER_INTERRUPT
from simcore.parsing import list_items, number_within, one_or_many
from simcore.plugins.strategy import Strategy, Team, load_strategy, load_team
from simcore.plugins.tuned_file import check_destination, write_tuned_file
from simcore.progress import progress_stage
from simcore.rules.loading import Rules
from simcore.stats.intervals import Estimate
from simcore.text import printable

DEFAULT_GAMES = 2_000_000
MIN_GAMES = 1000
MAX_OPPONENTS = 20
# Shares of the budget: finding idle parameters, the final trial, and measuring what each change is worth.
_SCREENING, _TRIAL, _WORTH = 0.02, 0.08, 0.12
# Below this many rotations a probe, a parameter that seldom matters would pass for idle.
_FEWEST_PROBED = 20
_FIRST_STEP = 0.25
SEARCH_COLUMNS = ["generation", "games", "mean", "tenth", "ninetieth"]
WORTH_COLUMNS = ["parameter", "start", "tuned", *Estimate._fields]


@dataclass(frozen=True, repr=False)
class Tuning:
    """The outcome of `tune`. Every estimate is from deals that the search never saw."""

    strategy: str
    against: list[str]
    games: int
    params: dict[str, Any]
    win_rate: Estimate
    """Of the tuned strategy, over the opponents in `against`."""
    start_win_rate: Estimate
    gain: Estimate
    """In win rate over the start, against those opponents and the start itself."""
    improved: bool
    idle: list[str]
    """Parameters that never changed a move under these rules, and were left alone."""
    opponents: pd.DataFrame
    worth: pd.DataFrame
    search: pd.DataFrame
    setup: dict[str, Any]
    command: str
    timing: dict[str, float] = field(compare=False)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"opponents": self.opponents, "worth": self.worth, "search": self.search}

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            **{name: getattr(self, name) for name in ("strategy", "against", "games", "params")},
            **{name: getattr(self, name)._asdict() for name in ("win_rate", "start_win_rate", "gain")},
            "opponents": self.opponents.reset_index().to_dict(orient="records"),
            "worth": self.worth.reset_index().to_dict(orient="records"),
            **{name: getattr(self, name) for name in ("improved", "idle", "setup", "command", "timing")},
        }

    def __repr__(self) -> str:
        return f"{self.strategy} tuned in {self.games:,} games: {self.params}\n{self.opponents}"


def tune(
    strategy: "str | os.PathLike[str]",
    *,
    against: str | Sequence[str] = (),
    params: str | Sequence[str] = (),
    rules: "str | os.PathLike[str] | Rules" = "classic",
    set: Mapping[str, Any] | None = None,
    games: int | str | None = None,
    seed: int | str = 0,
    start_scores: str | Sequence[int] | None = None,
    jobs: int | str | None = None,
    cluster: Any = None,
    out: "str | os.PathLike[str] | None" = None,
    keep_games: bool = False,
    save: "str | os.PathLike[str] | None" = None,
) -> Tuning:
    """Search the parameters in `params` (or all) within a budget of `games`. The arguments are the command's."""
    terms = ExperimentOptions(rules, set, games, seed=seed, start_scores=start_scores)
    return ExecutionOptions(jobs, cluster, out, keep_games).conduct(
        plan_tuning(strategy, against, params, save, terms)
    )


def plan_tuning(
    strategy: Any, against: Any, params: Any, save: Any, terms: ExperimentOptions
) -> plans.Plan[Tuning]:
    start, loaded, games = load_strategy(strategy), terms.read_rules(), terms.games
    opponents = one_or_many(against)
    if len(opponents) > MAX_OPPONENTS:
        raise BadInput(f"--against may be given at most {MAX_OPPONENTS} times.")
    if not start.plugin.parameters:
        raise BadInput(
            f"{printable(start.name)} has no parameters to tune. `canasta-sim strategies` lists those that do."
        )
    names = [start.parameter(word) for text in one_or_many(params) for word in list_items(text)]
    tuner = _Tuner(
        start=start,
        named=list(dict.fromkeys(names)),
        against=list({team.label: team for team in map(load_team, opponents)}.values()),
        rules=loaded,
        start_scores=read_start_scores(terms.start_scores, loaded),
        budget=number_within(DEFAULT_GAMES if games is None else games, MIN_GAMES, MAX_GAMES, "--games"),
        seed=read_seed(terms.seed),
        save=None if save is None else check_destination(Path(save).expanduser()).absolute(),
    )
    tuner.check()
    examples = tuner.matchups({}, "examples")
    further = dict.fromkeys(range(len(examples)), tuner.budget // len(examples))
    return plans.Plan(tuner.describe(), tuner.command(), examples, None, tuner.run, further_games=further)


@dataclass
class _Tuner:
    start: Strategy
    named: list[str]
    against: list[Team]
    rules: Rules
    start_scores: tuple[int, ...]
    budget: int
    seed: int
    save: Path | None
    games: int = 0
    runner: Runner = field(init=False)

    @property
    def rivals(self) -> list[Team]:
        """The opponents, and the start: wins against one opponent alone mislead."""
        return list({team.label: team for team in (*self.against, Team.of(self.start))}.values())

    @property
    def names(self) -> list[str]:
        parameters = self.start.plugin.parameters
        return self.named or [name for name in parameters if not parameters[name].is_late_addition]

    def check(self) -> None:
        least = (
            2 * (_population(len(self.names)) + len(self.names)) * len(self.rivals) * self.rules.options.sides
        )
        if self.budget < least:
            raise BadInput(f"--games must be at least {least:,} for so many parameters and opponents.")

    def describe(self) -> dict[str, Any]:
        team = Team.of(self.start)
        return plans.describe(
            "tune",
            [Matchup(self.rules, team, rival, self.seed, self.start_scores) for rival in self.rivals],
            strategy=plans.describe_team(team, self.rules),
            against=[plans.describe_team(opponent, self.rules) for opponent in self.against],
            params=self.names,
        )

    def matchups(self, values: Mapping[str, Any], purpose: str) -> list[Matchup]:
        team, seed = Team.of(self.start.with_values(values)), derived_seed(self.seed, purpose)
        return [Matchup(self.rules, team, opponent, seed, self.start_scores) for opponent in self.rivals]

    def trial(self, settings: Sequence[Mapping[str, Any]], purpose: str, games: float) -> list[list[Sums]]:
        """Each setting against each rival, all on the same decks, in about so many games."""
        matchups = [matchup for values in settings for matchup in self.matchups(values, purpose)]
        size, opponents = len(matchups) * self.rules.options.sides, len(self.rivals)
        rotations = max(int(games / size), 1)
        rotations = min(rotations, ROTATIONS_AFTER_INTERRUPT) if self.runner.interrupted else rotations
        played = self.runner.play(matchups, range(rotations), detailed=False)
        self.games += rotations * size
        return [played[first : first + opponents] for first in range(0, len(matchups), opponents)]

    def run(self, runner: Runner) -> Tuning:
        self.runner, self.games = runner, 0
        with progress_stage("Tuning", self.budget):
            idle = self.screen()
            found, history = self.search([name for name in self.names if name not in idle])
            before = self.start.values(self.rules)
            changed = {name: value for name, value in found.items() if value != before[name]}
            try:
                worth = self.worth({} if runner.interrupted else changed, before)
                tuned, start = self.trial([changed, {}], "trial", self.budget - self.games)
            except KeyboardInterrupt:
                runner.handle_interrupt()
                worth, (tuned, start) = (
                    self.worth({}, before),
                    self.trial([changed, {}], "trial", self.budget),
                )
        gain, named = measures.gain(tuned, start), len(self.against) or 1
        result = Tuning(
            strategy=self.start.label,
            against=[team.label for team in self.rivals[:named]],
            games=self.games,
            params=self.start.with_values(changed).shown_values(self.rules),
            win_rate=measures.mean_win_rate(tuned[:named]),
            start_win_rate=measures.mean_win_rate(start[:named]),
            gain=gain,
            improved=gain.low > 0,
            idle=idle,
            opponents=self.by_opponent(tuned, start),
            worth=worth,
            search=history,
            setup=self.describe(),
            command=self.command(),
            timing=runner.timing,
        )
        if self.save and not runner.interrupted:
            write_tuned_file(self.save, self.start.source, result.params, result.command, result.improved)
        return result

    def screen(self) -> list[str]:
        rotations = min(
            int(_SCREENING * self.budget / (2 * PROBES * len(self.names) * self.rules.options.sides)), 200
        )
        if self.named or rotations < _FEWEST_PROBED:
            return []
        seed = derived_seed(self.seed, "screening")
        idle, games = idle_parameters(
            self.start, self.rivals[0], self.rules, self.names, seed, rotations, self.runner
        )
        self.games += games
        return idle

    def search(self, names: list[str]) -> tuple[dict[str, Any], pd.DataFrame]:
        with warnings.catch_warnings(action="ignore"):
            from cmaes import CMA

        axes = {name: Axis(self.start.plugin.parameters[name]) for name in names}
        before, population = self.start.values(self.rules), _population(len(names))

        def setting(point: Sequence[float]) -> dict[str, Any]:
            return {name: axis.value(place) for (name, axis), place in zip(axes.items(), point, strict=False)}

        # CMA-ES needs two dimensions; a spare one is ignored.
        mean = np.array(
            [axis.place(before[name]) for name, axis in axes.items()] + [0.5] * max(2 - len(axes), 0)
        )
        bounds, seed = np.tile([0.0, 1.0], (len(mean), 1)), derived_seed(self.seed, "search") % 2**32
        optimiser = CMA(mean, _FIRST_STEP, bounds, n_max_resampling=1, seed=seed, population_size=population)
        games = (1 - _TRIAL - _WORTH) * self.budget - self.games
        smallest = population * len(self.rivals) * self.rules.options.sides
        generations = max(min(int(games / smallest / 100), 20 + 2 * len(names)), 1) if names else 0
        means, history = [mean], []
        for generation in range(generations):
            points = [optimiser.ask() for _ in range(population)]
            # Later generations lie closer together, and need more games to tell apart.
            share = (generations + 2 * generation) / (2 * generations**2 - generations)
            try:
                results = self.trial(list(map(setting, points)), f"generation {generation}", games * share)
            except KeyboardInterrupt:
                self.runner.handle_interrupt()
                break
            rates = [float(np.mean([measures.win_rate(sums).value for sums in result])) for result in results]
            optimiser.tell([(point, -rate) for point, rate in zip(points, rates, strict=True)])
            means.append(optimiser.mean.copy())
            history.append((generation + 1, self.games, np.mean(rates), *np.quantile(rates, [0.1, 0.9])))
        # The mean of the last generations is steadier than the last, let alone the luckiest candidate.
        found = setting(np.mean(means[-(len(history) // 4 + 1) :], axis=0).clip(0, 1))
        return found, pd.DataFrame(history, columns=SEARCH_COLUMNS)

    def worth(self, changed: dict[str, Any], before: Mapping[str, Any]) -> pd.DataFrame:
        """What the tuned strategy loses when one parameter goes back to its start."""
        rows = []
        if changed:
            undone = [{**changed, name: before[name]} for name in changed]
            tuned, *others = self.trial([changed, *undone], "worth", _WORTH * self.budget)
            for (name, value), other in zip(changed.items(), others, strict=True):
                shown = self.start.plugin.parameters[name].shown
                rows.append((name, shown(before[name]), shown(value), *measures.gain(tuned, other)))
        rows.sort(key=lambda row: -row[3])
        frame = pd.DataFrame(rows, columns=WORTH_COLUMNS, dtype=object)
        return frame.astype(dict.fromkeys(Estimate._fields, float)).set_index("parameter")

    def by_opponent(self, tuned: list[Sums], start: list[Sums]) -> pd.DataFrame:
        rows = [
            (team.label, measures.win_rate(old).value, *measures.win_rate(new))
            for team, new, old in zip(self.rivals, tuned, start, strict=True)
        ]
        return pd.DataFrame(rows, columns=["opponent", "start", *Estimate._fields]).set_index("opponent")

    def command(self) -> str:
        words = [
            "tune",
            self.start.label,
            *(word for team in self.against for word in ("--against", team.label)),
        ]
        words += ["--params", ",".join(self.named)] if self.named else []
        return command_line(words, self.rules, self.start_scores, self.seed, "--games", str(self.budget))


def _population(parameters: int) -> int:
    """Larger than CMA-ES usually takes, because each candidate's measure is noisy."""
    return min(8 + parameters, 32)
