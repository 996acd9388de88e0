"""Which of two strategies is better, by how much, and why."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from simcore.errors import BadInput
from simcore.execution.matchup import Matchup
from simcore.execution.sums import Sums, margin_step
from simcore.experiments.framework import measures, plans
from simcore.experiments.framework.options import ExperimentOptions
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import ExecutionOptions
from simcore.experiments.framework.stopping import InterimEstimate, StoppingRule, read_length
from simcore.plugins.strategy import load_team
from simcore.rules.loading import Rules
from simcore.rules.options import Options
from simcore.stats.intervals import Estimate
from simcore.stats.verdicts import verdict
from simcore.storage.game_files import game_frame

DEFAULT_GAMES = 100_000
MAX_KEPT_GAMES = 10_000_000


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

    @property
    def summary(self) -> pd.DataFrame:
        return measures.as_frame(
            {"win_rate": self.win_rate, "edge": self.edge, "margin": self.margin}, "measure"
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        names = ("summary", "points", "habits", "play", "margins", "convergence")
        return {name: getattr(self, name) for name in names}

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            **{name: getattr(self, name) for name in ("first", "second", "games", "verdict")},
            "same_play": self.same_play,
            "explanation": self.explanation,
            **{name: getattr(self, name)._asdict() for name in ("win_rate", "margin", "edge")},
            **{name: getattr(self, name) for name in ("par", "pairing_gain", "drawn_games", "anytime_valid")},
            "play": {**self.play["value"].to_dict(), "capped_games": self.capped_games},
            "points": plans.plain_rows(self.points),
            "habits": plans.plain_rows(self.habits),
            **{name: getattr(self, name) for name in ("setup", "command", "signature", "timing")},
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
) -> Comparison:
    """Play `first` against `second`, each on every side of the same decks.

    The arguments are the command's options. With `per_game`, the result also has a row for every game.
    """
    terms = ExperimentOptions(rules, set, games, precision, until_decided, seed, start_scores)
    return ExecutionOptions(jobs, cluster, out, keep_games).conduct(
        plan_comparison(first, second, terms, per_game)
    )


def plan_comparison(
    first: Any, second: Any, terms: ExperimentOptions, per_game: bool = False
) -> plans.Plan[Comparison]:
    matchup = terms.matchup(terms.read_rules(), load_team(first), load_team(second))
    length = read_length(terms, matchup.rules, DEFAULT_GAMES)
    if per_game and length.rotations * matchup.sides > MAX_KEPT_GAMES + matchup.sides:
        raise BadInput(f"per_game keeps at most {MAX_KEPT_GAMES:,} games in memory. Ask for fewer games.")
    uneven = min(matchup.start_scores) != max(matchup.start_scores)
    matchups = [matchup, replace(matchup, first=matchup.second)] if uneven else [matchup]
    teams = {name: plans.describe_team(getattr(matchup, name), matchup.rules) for name in ("first", "second")}
    described = plans.describe("compare", matchups, **teams)
    command = matchup.command("compare", *length.options(matchup.sides))

    def standing(sums: list[Sums]) -> InterimEstimate:
        edge = measures.edge(sums[0], sums[1] if uneven else None, length.confidence)
        return InterimEstimate([measures.win_rate(sums[0], length.confidence)], [edge])

    def run(runner: Runner) -> Comparison:
        runner.rows = {matchup.key: []} if per_game else {}
        played = length.play(matchups, runner, standing, detailed=True)
        options, reason = matchup.rules.options, _why_same_play(matchup)
        result = comparison(played, length, options, described, command, runner.timing, reason)
        if per_game:
            rows = np.concatenate(runner.rows[matchup.key])
            return replace(result, per_game=game_frame(rows, pd.RangeIndex(len(rows)), matchup.sides))
        return result

    return plans.Plan(described, command, matchups, length, run, detailed=True)


def _why_same_play(matchup: Matchup) -> str:
    """Return the reason why the two teams must play alike, or "" if none is known."""
    rules = matchup.rules
    seats = zip(matchup.first.seats(rules), matchup.second.seats(rules), strict=True)
    reasons = [first.why_same_play(second, rules) for first, second in seats]
    return "; ".join(dict.fromkeys(reasons)) if all(reasons) else ""


def same_play_explanation(first: str, second: str, games: int, reason: str = "") -> str:
    """Return the sentence that says that two strategies played the same games, and why."""
    reason = reason or f"in these {games:,} games, no position came up in which they choose differently"
    return f"{first} and {second} played the very same games: {reason}."


def comparison(
    played: Sequence[Sums],
    length: StoppingRule,
    options: Options,
    described: dict[str, Any],
    command: str,
    timing: dict[str, float],
    same_play_reason: str = "",
) -> Comparison:
    """From the matchup's sums and, after an uneven start, those that give par."""
    sums, par, confidence = played[0], played[1] if len(played) > 1 else None, length.confidence
    games, edge = sums.total("games"), measures.edge(sums, par, confidence)
    first, second = described["first"]["strategy"], described["second"]["strategy"]
    same_play, outcome, explanation = measures.is_same_play(sums, par), verdict(edge), ""
    if same_play:
        explanation = same_play_explanation(first, second, games, same_play_reason)
    elif measures.start_decides(played, described["start_scores"]):
        outcome = "undecided"
        start, share = " : ".join(f"{total:,}" for total in described["start_scores"]), sums.total("win")
        explanation = (
            f"From a start of {start}, {first} won {'all' if share else 'none'} of its {games:,} games, and so did "
            f"{second} in its place. That says nothing about which is better; try closer --start-scores."
        )
    return Comparison(
        first=first,
        second=second,
        games=games,
        verdict=outcome,
        same_play=same_play,
        explanation=explanation,
        win_rate=measures.win_rate(sums, confidence),
        par=measures.win_rate(par).value if par else 1 / len(described["start_scores"]),
        edge=edge,
        margin=measures.margin(sums, confidence),
        pairing_gain=measures.pairing_gain(sums),
        capped_games=sums.total("capped"),
        drawn_games=sums.total("drawn"),
        points=measures.points(sums, options, confidence),
        habits=measures.habits(sums, confidence),
        play=measures.as_frame(measures.play(sums, confidence), "measure"),
        margins=measures.margins(sums, margin_step(options.target)),
        convergence=measures.convergence(sums, confidence),
        per_game=None,
        anytime_valid=length.stops_early,
        setup=described,
        command=command,
        signature=sums.signature,
        timing=timing,
    )
