"""`compare`: which of two strategies is better, by how much, and why?

The two play every side of the same decks. From an uneven start, a second matchup puts the second strategy in the
first one's place, and what it wins there is par.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

import numpy as np
import pandas as pd

from simcore.execution.deal_rows import per_deal_frame
from simcore.execution.matchup import Matchup
from simcore.execution.sums import Sums, margin_step
from simcore.experiments.compare import measures as compare_measures
from simcore.experiments.framework import as_json, catalogue, measures, plans
from simcore.experiments.framework.options import ExperimentOptions
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import run_experiment
from simcore.experiments.framework.stopping import InterimEstimate, StoppingRule, stopping_rule
from simcore.messages.errors import BadInput
from simcore.plugins.strategy import Team
from simcore.rules.loading import Rules
from simcore.rules.options import Options
from simcore.stats.intervals import Estimate
from simcore.stats.verdicts import verdict
from simcore.storage.game_files import game_frame
from simcore.storage.result_files import PER_DEAL, StoredResult

DEFAULT_GAMES = 100_000
MAX_GAMES_IN_MEMORY = 10_000_000
MAX_GAMES_WITH_DEALS = 500_000


@dataclass(frozen=True, repr=False)
class Comparison:
    """The outcome of `compare`. Estimates are for the first strategy, with 95 % intervals."""

    first: str
    second: str
    games: int
    verdict: str
    """`first`, `second`, `equal` or `undecided`."""
    win_rate: Estimate
    par: float
    edge: Estimate
    """The win rate less par."""
    margin: Estimate
    pairing_gain: float
    capped_games: int
    drawn_games: int
    points: pd.DataFrame
    habits: pd.DataFrame
    play: pd.DataFrame
    margins: pd.DataFrame
    convergence: pd.DataFrame
    per_game: pd.DataFrame | None
    anytime_valid: bool
    """Whether the run could stop early, so that its intervals are the wider kind that allows it."""
    setup: dict[str, Any]
    """The rules, parameters, seed and versions."""
    command: str
    signature: str
    timing: dict[str, float] = field(compare=False)
    same_play: bool = False
    """Whether both strategies played the very same games."""
    explanation: str = ""
    """Why these games cannot tell the two apart, if they were the same or if their start decided them."""
    per_deal: pd.DataFrame | None = None

    @property
    def summary(self) -> pd.DataFrame:
        """The win rate, the edge and the margin as one table."""
        return measures.as_frame(
            {"win_rate": self.win_rate, "edge": self.edge, "margin": self.margin}, "measure"
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the tables that a saved run holds, by name."""
        tables = as_json.attributes(self, "summary", "points", "habits", "play", "margins", "convergence")
        return tables if self.per_deal is None else {**tables, PER_DEAL: self.per_deal}

    def to_json(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        return {
            **as_json.attributes(self, "first", "second", "games", "verdict", "same_play", "explanation"),
            **as_json.attributes(self, "win_rate", "margin", "edge", "par", "pairing_gain"),
            **as_json.attributes(self, "drawn_games", "anytime_valid"),
            "play": {**self.play["value"].to_dict(), "capped_games": self.capped_games},
            "points": as_json.rows_by_index(self.points),
            "habits": as_json.rows_by_index(self.habits),
            **as_json.attributes(self, "setup", "command", "signature", "timing"),
        }

    def __repr__(self) -> str:
        outcome = self.explanation or self.verdict
        return f"{self.first} against {self.second}, {self.games:,} games: {outcome}\n{self.summary}"


def compare(
    first: "str | os.PathLike[str]",
    second: "str | os.PathLike[str]",
    *,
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
    per_game: bool = False,
    per_deal: bool = False,
) -> Comparison:
    """Play `first` against `second`, each on every side of the same decks.

    The arguments are the command's options. With `per_game`, the result also has a row for every game, and
    with `per_deal` a row for every deal.
    """
    return cast(Comparison, run_experiment(catalogue.COMPARE, locals(), per_game=per_game))


def plan(
    options: ExperimentOptions, first: Team, second: Team, per_deal: bool, per_game: bool = False
) -> plans.Plan[Comparison]:
    """Check a comparison, and return its plan."""
    rules = options.rules
    matchup = options.matchup(first, second)
    stopping = stopping_rule(options, DEFAULT_GAMES)
    if per_game and stopping.rotations * matchup.sides > MAX_GAMES_IN_MEMORY + matchup.sides:
        raise BadInput(
            f"per_game keeps at most {MAX_GAMES_IN_MEMORY:,} games in memory. Ask for fewer games."
        )
    if per_deal and stopping.rotations * matchup.sides > MAX_GAMES_WITH_DEALS + matchup.sides:
        raise BadInput(
            f"A row for every deal is kept for at most {MAX_GAMES_WITH_DEALS:,} games. Ask for fewer with --games."
        )
    matchups = [matchup]
    if min(matchup.start_scores) != max(matchup.start_scores):
        matchups.append(replace(matchup, first=second))
    setup = plans.describe(
        "compare",
        matchups,
        first=plans.describe_team(first, rules),
        second=plans.describe_team(second, rules),
    )
    command = matchup.command("compare", *stopping.options(matchup.sides))

    def interim(played: list[Sums]) -> InterimEstimate:
        win_rate = measures.win_rate(played[0], stopping.confidence)
        return InterimEstimate([win_rate], [measures.edge(played[0], _par_sums(played), stopping.confidence)])

    def run(runner: Runner) -> Comparison:
        if per_game:
            runner.rows[matchup.key] = []
        played = stopping.play(matchups, runner, interim, detailed=True)
        result = comparison(
            played, stopping, rules.options, setup, command, runner.timing, _why_same_play(matchup)
        )
        if per_deal and not runner.interrupted:
            result = replace(result, per_deal=per_deal_frame(matchup, result.games, runner.jobs))
        if not per_game:
            return result
        rows = np.concatenate(runner.rows[matchup.key])
        return replace(result, per_game=game_frame(rows, pd.RangeIndex(len(rows)), matchup.sides))

    return plans.Plan(setup, command, matchups, stopping, run, detailed=True)


def comparison(
    played: Sequence[Sums],
    stopping: StoppingRule,
    options: Options,
    setup: dict[str, Any],
    command: str,
    timing: dict[str, float],
    same_play_reason: str = "",
) -> Comparison:
    """Return the result of these games. `played` has the matchup's sums and, after an uneven start, those for par."""
    sums = played[0]
    par = _par_sums(played)
    confidence = stopping.confidence
    first = setup["first"]["strategy"]
    second = setup["second"]["strategy"]
    games = sums.total("games")
    edge = measures.edge(sums, par, confidence)

    same_play = measures.is_same_play(sums, par)
    outcome = verdict(edge)
    explanation = ""
    if same_play:
        explanation = _same_play_explanation(first, second, games, same_play_reason)
    elif measures.start_decides(played, setup["start_scores"]):
        outcome = "undecided"
        start = " : ".join(f"{total:,}" for total in setup["start_scores"])
        explanation = (
            f"From a start of {start}, {first} won {'all' if sums.total('win') else 'none'} of its {games:,} games, "
            f"and so did {second} in its place. That says nothing about which is better; try closer --start-scores."
        )
    return Comparison(
        first=first,
        second=second,
        games=games,
        verdict=outcome,
        same_play=same_play,
        explanation=explanation,
        win_rate=measures.win_rate(sums, confidence),
        par=measures.win_rate(par).value if par else 1 / options.sides,
        edge=edge,
        margin=measures.margin(sums, confidence),
        pairing_gain=measures.pairing_gain(sums),
        capped_games=sums.total("capped"),
        drawn_games=sums.total("drawn"),
        points=compare_measures.points(sums, options, confidence),
        habits=compare_measures.habits(sums, confidence),
        play=measures.as_frame(compare_measures.play(sums, confidence), "measure"),
        margins=compare_measures.margins(sums, margin_step(options.target)),
        convergence=compare_measures.convergence(sums, confidence),
        per_game=None,
        anytime_valid=stopping.stops_early,
        setup=setup,
        command=command,
        signature=sums.signature,
        timing=timing,
    )


def _par_sums(played: Sequence[Sums]) -> Sums | None:
    return played[1] if len(played) > 1 else None


def _why_same_play(matchup: Matchup) -> str:
    """Return the reason why the two teams must play alike, or "" if none is known."""
    rules = matchup.rules
    seats = zip(matchup.first.seats(rules), matchup.second.seats(rules), strict=True)
    reasons = [first.why_same_play(second, rules) for first, second in seats]
    return "; ".join(dict.fromkeys(reasons)) if all(reasons) else ""


def _same_play_explanation(first: str, second: str, games: int, reason: str = "") -> str:
    reason = reason or f"in these {games:,} games, no position came up in which they choose differently"
    return f"{first} and {second} played the very same games: {reason}."


def restore(stored: StoredResult) -> Comparison:
    """Rebuild a saved result."""
    data = stored.data
    fields = {name: stored.table(name, has_index=True) for name in ("points", "habits", "play")}
    if "same_play" not in data:  # The first release did not store it, but the same games leave no difference.
        rows = [*data["points"].values(), *data["habits"].values()]
        if all(abs(row["difference"] or 0) < 1e-9 for row in rows):
            fields["same_play"] = True
            fields["explanation"] = _same_play_explanation(data["first"], data["second"], data["games"])
    return stored.build(
        Comparison,
        capped_games=data["play"]["capped_games"],
        per_game=None,
        per_deal=stored.per_deal(),
        **fields,
    )
