"""`tournament`: how do these strategies rank, and who beats whom?

Every pair plays on the same decks. With two sides the ratings are a Bradley-Terry fit. With more, each strategy
plays alone against each other one, and its rating comes from its mean win rate.
"""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from simcore.execution.sums import BUCKETS, WHOLE_WIN, Sums
from simcore.experiments.framework import measures, plans
from simcore.experiments.framework.result import Result, plain_rows, table
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import python_function
from simcore.experiments.framework.stopping import InterimEstimate, table_stopping_rule
from simcore.experiments.requests import TournamentRequest
from simcore.messages.errors import BadInput
from simcore.stats.intervals import Confidence, Estimate
from simcore.stats.ratings import ELO, cycles, elo_ratings
from simcore.stats.verdicts import verdict

Pairings = dict[tuple[int, int], Sums]
"""The sums of each pairing, by the indices of its first and second strategy."""


class Tournament(Result):
    """The outcome of `tournament`."""

    games: int
    """In each pairing."""
    par: float
    ratings: pd.DataFrame = table(has_index=True)
    """Best first: `elo` with its `low` and `high`, and the mean `edge` over par."""
    matches: pd.DataFrame = table(value="win_rate")
    """Win rates for `first`. Each `verdict` is corrected for the number of pairings."""
    cycles: list[list[str]]
    anytime_valid: bool

    def to_json(self) -> dict[str, Any]:
        ratings = plain_rows(self.ratings.reset_index())
        for row in ratings:
            row["elo"] = Estimate(row["elo"], row.pop("low"), row.pop("high"))._asdict()
        return {"ratings": ratings, **self._json_without("ratings")}


def plan(request: TournamentRequest) -> plans.Plan[Tournament]:
    """Check a tournament, and return its plan."""
    terms, strategies = request.terms, [name.team for name in request.strategies]
    if len(strategies) < 2:
        raise BadInput("A tournament needs two or more strategies, like: tournament club greedy random")
    sides = terms.rules.options.sides
    # With more than two sides, one against many is not the mirror of many against one.
    count_pairs = math.comb if sides == 2 else math.perm
    list_pairs = itertools.combinations if sides == 2 else itertools.permutations
    stopping = table_stopping_rule(request, terms.rules, count_pairs(len(strategies), 2))
    pairs = list(list_pairs(range(len(strategies)), 2))
    matchups = [terms.matchup(strategies[first], strategies[second]) for first, second in pairs]
    if len(set(matchups[0].start_scores)) > 1:
        raise BadInput("Ratings need a level start: give equal --start-scores, or use compare.")

    names = _distinct_names([team.label for team in strategies])
    setup = plans.describe(request, matchups, strategies=strategies)
    command = request.command(games=stopping.games(terms.rules))

    def run(runner: Runner) -> Tournament:
        confidence = stopping.confidence
        played = stopping.play(matchups, runner, lambda so_far: _estimates(so_far, confidence))
        pairings = dict(zip(pairs, played, strict=True))
        matches = _matches(pairings, names, confidence)
        return Tournament(
            games=played[0].total("games"),
            par=1 / sides,
            ratings=_ratings(pairings, names, sides, confidence),
            matches=matches,
            cycles=_cycles(matches, names),
            anytime_valid=stopping.stops_early,
        )

    return plans.Plan(setup, command, matchups, stopping, run)


def _distinct_names(labels: list[str]) -> list[str]:
    """Return the labels, with a number after each one that repeats an earlier one."""
    names = []
    for index, label in enumerate(labels):
        earlier = labels[:index].count(label)
        names.append(f"{label} #{earlier + 1}" if earlier else label)
    return names


def _estimates(played: Sequence[Sums], confidence: Confidence) -> InterimEstimate:
    """Return each pairing's win rate, and its edge with the correction for the number of pairings."""
    corrected = confidence.shared_by(len(played))
    rates = [measures.win_rate(sums, confidence) for sums in played]
    return InterimEstimate(rates, [measures.edge(sums, None, corrected) for sums in played])


def _matches(pairings: Pairings, names: list[str], confidence: Confidence) -> pd.DataFrame:
    rates, edges = _estimates(list(pairings.values()), confidence)
    rows = [
        (names[first], names[second], *rate, verdict(edge), sums.total("capped"))
        for ((first, second), sums), rate, edge in zip(pairings.items(), rates, edges, strict=True)
    ]
    return pd.DataFrame(rows, columns=["first", "second", *Estimate._fields, "verdict", "capped_games"])


def _ratings(pairings: Pairings, names: list[str], sides: int, confidence: Confidence) -> pd.DataFrame:
    any_pairing = next(iter(pairings.values()))
    games = any_pairing["games"]
    par = 1 / sides
    if sides == 2:
        wins = np.zeros((BUCKETS, len(names), len(names)))  # By bucket, winner and loser.
        for (first, second), sums in pairings.items():
            wins[:, first, second] = sums["win"] / WHOLE_WIN
            wins[:, second, first] = games - wins[:, first, second]
        elos = elo_ratings(wins, any_pairing["rotations"], confidence)
        win_rates = wins.sum(axis=(0, 2)) / games.sum() / (len(names) - 1)
    else:
        means = [
            measures.mean_win_rate([sums for pair, sums in pairings.items() if pair[0] == player], confidence)
            for player in range(len(names))
        ]
        elos = [Estimate(*(_on_elo_scale(rate, par, games.sum()) for rate in mean)) for mean in means]
        win_rates = np.array([mean.value for mean in means])
    frame = pd.DataFrame(elos, index=pd.Index(names, name="strategy")).rename(columns={"value": "elo"})
    return frame.assign(edge=win_rates - par).sort_values("elo", ascending=False, kind="stable")


def _on_elo_scale(win_rate: float, par: float, games: float) -> float:
    """Return a win rate's odds over par's odds as a rating. Half a game each way keeps a clean sweep finite."""
    won = win_rate * games + 0.5
    lost = (1 - win_rate) * games + 0.5
    return ELO * math.log(won / lost * (1 - par) / par)


def _cycles(matches: pd.DataFrame, names: list[str]) -> list[list[str]]:
    """Return the cycles of clear wins, such as A beats B, B beats C, and C beats A."""
    beats = np.zeros((len(names), len(names)), bool)
    for match in matches.itertuples():
        first, second = names.index(match.first), names.index(match.second)
        beats[first, second] |= match.verdict == "first"
        beats[second, first] |= match.verdict == "second"
    # With more than two sides, each of a pair can do well alone against the other; then neither beats the other.
    return [[names[player] for player in cycle] for cycle in cycles(beats & ~beats.T)]


tournament = python_function(TournamentRequest, Tournament)
