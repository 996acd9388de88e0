"""How do these strategies rank, and who beats whom?"""

import itertools
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from simcore.errors import BadInput
from simcore.execution.matchup import Matchup, command_line
from simcore.execution.sums import BUCKETS, WHOLE_WIN, Sums
from simcore.experiments.framework import measures, plans
from simcore.experiments.framework.options import ExperimentOptions, read_seed, read_start_scores
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import ExecutionOptions
from simcore.experiments.framework.stopping import InterimEstimate, StoppingRule, table_length
from simcore.parsing import flattened
from simcore.plugins.strategy import load_team
from simcore.rules.loading import Rules
from simcore.stats.intervals import Confidence, Estimate
from simcore.stats.ratings import ELO, cycles, elo_ratings
from simcore.stats.verdicts import verdict

Results = dict[tuple[int, int], Sums]


@dataclass(frozen=True, repr=False)
class Tournament:
    """The outcome of `tournament`."""

    games: int
    """In each pairing."""
    par: float
    ratings: pd.DataFrame
    """Best first: `elo` with its `low` and `high`, and the mean `edge` over par."""
    matches: pd.DataFrame
    """Win rates for `first`. Each `verdict` is corrected for the number of pairings."""
    cycles: list[list[str]]
    anytime_valid: bool
    setup: dict[str, Any]
    command: str
    timing: dict[str, float] = field(compare=False)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"ratings": self.ratings, "matches": self.matches}

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "ratings": plans.nested_rows(self.ratings.reset_index().rename(columns={"elo": "value"}), "elo"),
            "matches": plans.nested_rows(self.matches, "win_rate"),
            **{name: getattr(self, name) for name in ("games", "par", "cycles", "anytime_valid")},
            **{name: getattr(self, name) for name in ("setup", "command", "timing")},
        }

    def __repr__(self) -> str:
        return str(self.ratings)


def tournament(
    *strategies: "str | os.PathLike[str]",
    rules: "str | os.PathLike[str] | Rules" = "classic",
    set: Mapping[str, Any] | None = None,
    games: int | str | None = None,
    precision: float | str | None = None,
    until_decided: bool = False,
    seed: int | str = 0,
    start_scores: str | Sequence[int] | None = None,
    jobs: int | str | None = None,
    cluster: Any = None,
    out: "str | os.PathLike[str] | None" = None,
    keep_games: bool = False,
) -> Tournament:
    """Play every pairing on the same decks. The arguments are the command's."""
    terms = ExperimentOptions(rules, set, games, precision, until_decided, seed, start_scores)
    return ExecutionOptions(jobs, cluster, out, keep_games).conduct(
        plan_tournament(flattened(strategies), terms)
    )


def plan_tournament(strategies: Sequence[Any], terms: ExperimentOptions) -> plans.Plan[Tournament]:
    loaded, count = terms.read_rules(), len(strategies)
    if count < 2:
        raise BadInput("A tournament needs two or more strategies, like: tournament club greedy random")
    # With more than two sides, one against many is not the mirror of many against one.
    two_sides = loaded.options.sides == 2
    length = table_length(terms, loaded, count * (count - 1) // (2 if two_sides else 1))
    pairs = list((itertools.combinations if two_sides else itertools.permutations)(range(count), 2))
    scores, seed = read_start_scores(terms.start_scores, loaded), read_seed(terms.seed)
    if min(scores) != max(scores):
        raise BadInput("Ratings need a level start: give equal --start-scores, or use compare.")
    teams = [load_team(strategy) for strategy in strategies]
    labels = [team.label for team in teams]
    names = [
        f"{label} #{labels[: n + 1].count(label)}" if label in labels[:n] else label
        for n, label in enumerate(labels)
    ]
    matchups = [Matchup(loaded, teams[first], teams[second], seed, scores) for first, second in pairs]
    described = plans.describe(
        "tournament", matchups, strategies=[plans.describe_team(team, loaded) for team in teams]
    )
    command = command_line(
        ["tournament", *labels], loaded, scores, seed, *length.options(loaded.options.sides)
    )

    def run(runner: Runner) -> Tournament:
        played = length.play(matchups, runner, lambda sums: _standing(sums, length.confidence))
        results, each = dict(zip(pairs, played, strict=True)), played[0].total("games")
        matches, par = _matches(results, names, length), 1 / loaded.options.sides
        return Tournament(
            games=each,
            par=par,
            ratings=_ratings(results, names, par, length.confidence),
            matches=matches,
            cycles=_cycles(matches, names),
            anytime_valid=length.stops_early,
            setup=described,
            command=command,
            timing=runner.timing,
        )

    return plans.Plan(described, command, matchups, length, run)


def _standing(results: Sequence[Sums], confidence: Confidence) -> InterimEstimate:
    corrected = confidence.shared_by(len(results))
    rates = [measures.win_rate(sums, confidence) for sums in results]
    return InterimEstimate(rates, [measures.edge(sums, None, corrected) for sums in results])


def _matches(results: Results, names: list[str], length: StoppingRule) -> pd.DataFrame:
    standing = _standing(list(results.values()), length.confidence)
    rows = [
        (names[first], names[second], *rate, verdict(edge), sums.total("capped"))
        for ((first, second), sums), rate, edge in zip(results.items(), *standing, strict=True)
    ]
    return pd.DataFrame(rows, columns=["first", "second", *Estimate._fields, "verdict", "capped_games"])


def _ratings(results: Results, names: list[str], par: float, confidence: Confidence) -> pd.DataFrame:
    games, rotations = (next(iter(results.values()))[column] for column in ("games", "rotations"))
    if par == 0.5:
        wins = np.zeros((BUCKETS, len(names), len(names)))
        for (first, second), sums in results.items():
            wins[:, first, second] = sums["win"] / WHOLE_WIN
            wins[:, second, first] = games - wins[:, first, second]
        elos = elo_ratings(wins, rotations, confidence)
        rates = wins.sum(axis=(0, 2)) / games.sum() / (len(names) - 1)
    else:
        own = ([sums for (first, _), sums in results.items() if first == n] for n in range(len(names)))
        means = [measures.mean_win_rate(matches, confidence) for matches in own]
        elos = [Estimate(*(_odds_over_par(rate, par, games.sum()) for rate in mean)) for mean in means]
        rates = np.array([mean.value for mean in means])
    frame = pd.DataFrame(elos, index=pd.Index(names, name="strategy")).rename(columns={"value": "elo"})
    return frame.assign(edge=rates - par).sort_values("elo", ascending=False, kind="stable")


def _odds_over_par(rate: float, par: float, games: float) -> float:
    """A mean win rate on the Elo scale; half a game keeps a clean sweep finite."""
    won, lost = rate * games + 0.5, (1 - rate) * games + 0.5
    return ELO * math.log(won / lost * (1 - par) / par)


def _cycles(matches: pd.DataFrame, names: list[str]) -> list[list[str]]:
    beats = np.zeros((len(names), len(names)), bool)
    for match in matches.itertuples():
        first, second = names.index(match.first), names.index(match.second)
        beats[first, second] |= match.verdict == "first"
        beats[second, first] |= match.verdict == "second"
    # With more than two sides, each of a pair can do well alone against the other; then neither beats the other.
    return [[names[player] for player in cycle] for cycle in cycles(beats & ~beats.T)]
