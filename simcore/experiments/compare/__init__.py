"""`compare`: which of two strategies is better, by how much, and why?

The two play every side of the same decks. From an uneven start, a second matchup puts the second strategy in the
first one's place, and what it wins there is par.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from simcore.execution.matchup import Matchup
from simcore.execution.sums import Sums, margin_step
from simcore.experiments.compare import measures as compare_measures
from simcore.experiments.framework import measures, plans
from simcore.experiments.framework.result import Result, rows_by_index, table
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import python_function
from simcore.experiments.framework.stopping import InterimEstimate, StoppingRule, stopping_rule
from simcore.experiments.requests import CompareRequest
from simcore.jit import Program
from simcore.messages.errors import BadInput
from simcore.rules.options import Options
from simcore.stats.intervals import Estimate
from simcore.stats.verdicts import verdict
from simcore.storage.game_files import game_frame
from simcore.storage.result_files import LONG_TABLES, StoredResult
from simcore.storage.setup import Setup

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_GAMES = 100_000
MAX_GAMES_IN_MEMORY = 10_000_000
MAX_GAMES_WITH_DEALS = 500_000
DEFAULT_GAMES_WITH_TURNS, MAX_GAMES_WITH_TURNS = 5000, 100_000


class Comparison(Result):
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
    points: pd.DataFrame = table(has_index=True)
    habits: pd.DataFrame = table(has_index=True)
    play: pd.DataFrame = table(has_index=True)
    margins: pd.DataFrame = table()
    convergence: pd.DataFrame = table()
    per_game: pd.DataFrame | None
    anytime_valid: bool
    """Whether the run could stop early, so that its intervals are the wider kind that allows it."""
    signature: str
    same_play: bool
    """Whether both strategies played the very same games."""
    explanation: str
    """Why these games cannot tell the two apart, if they were the same or if their start decided them."""
    per_deal: pd.DataFrame | None = table()
    per_turn: pd.DataFrame | None = table()

    @property
    def summary(self) -> pd.DataFrame:
        """The win rate, the edge and the margin as one table."""
        return measures.as_table(
            {"win_rate": self.win_rate, "edge": self.edge, "margin": self.margin}, "measure"
        ).frame()

    @property
    def averages(self) -> dict[str, float]:
        """The values of `play`, by their names."""
        return {name: row["value"] for name, row in self.rows_of("play").items()}

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"summary": self.summary, **super().tables()}

    def to_json(self) -> dict[str, Any]:
        return {
            **self._json_without(*self._layouts(), "per_game", "capped_games"),
            "play": {**self.averages, "capped_games": self.capped_games},
            "points": rows_by_index(self.rows_of("points")),
            "habits": rows_by_index(self.rows_of("habits")),
        }

    @classmethod
    def restore(cls, stored: StoredResult, **known: Any) -> Self:
        capped_games = stored.data["play"]["capped_games"]
        rows = {name: stored.long_table(name) for name in LONG_TABLES}
        return super().restore(stored, capped_games=capped_games, per_game=None, **rows)

    def __repr__(self) -> str:
        outcome = self.explanation or self.verdict
        return f"{self.first} against {self.second}, {self.games:,} games: {outcome}\n{self.summary}"


def plan(request: CompareRequest) -> plans.Plan[Comparison]:
    """Check a comparison, and return its plan."""
    rules = request.terms.rules
    matchup = request.terms.matchup(request.first.team, request.second.team)
    stopping = stopping_rule(request, rules, DEFAULT_GAMES_WITH_TURNS if request.per_turn else DEFAULT_GAMES)
    games = stopping.games(rules)
    if request.per_game and games > MAX_GAMES_IN_MEMORY + matchup.sides:
        raise BadInput(
            f"per_game keeps at most {MAX_GAMES_IN_MEMORY:,} games in memory. Ask for fewer games."
        )
    for is_wanted, row, most in (
        (request.per_deal, "deal", MAX_GAMES_WITH_DEALS),
        (request.per_turn, "turn", MAX_GAMES_WITH_TURNS),
    ):
        if is_wanted and games > most + matchup.sides:
            raise BadInput(
                f"A row for every {row} is kept for at most {most:,} games. Ask for fewer with --games."
            )
    matchups = [matchup]
    if min(matchup.start_scores) != max(matchup.start_scores):
        matchups.append(replace(matchup, first=matchup.second))
    setup = plans.describe(request, matchups, first=matchup.first, second=matchup.second)
    command = request.command(games=games, per_deal=False, per_turn=False)

    def interim(played: list[Sums]) -> InterimEstimate:
        win_rate = measures.win_rate(played[0], stopping.confidence)
        return InterimEstimate([win_rate], [measures.edge(played[0], _par_sums(played), stopping.confidence)])

    def run(runner: Runner) -> Comparison:
        if request.per_game:
            runner.rows[matchup.key] = []
        played = stopping.play(matchups, runner, interim, detailed=True)
        result = comparison(played, stopping, rules.options, setup, _why_same_play(matchup))
        wants_rows = request.per_deal or request.per_turn or request.per_game
        return _with_rows(result, request, matchup, played[0], runner) if wants_rows else result

    return plans.Plan(
        setup,
        command,
        matchups,
        stopping,
        run,
        detailed=True,
        programs=[_turns_program()] if request.per_turn else [],
    )


def _turns_program() -> Program:
    from simcore.observers import turns

    return turns.PROGRAM


def _with_rows(
    result: Comparison, request: CompareRequest, matchup: Matchup, sums: Sums, runner: Runner
) -> Comparison:
    """Return the result with the rows that were asked for. Only these need the slow imports."""
    import pandas as pd

    from simcore.experiments.compare.deal_rows import per_deal_frame
    from simcore.experiments.compare.turn_rows import per_turn_frame

    if request.per_deal and not runner.interrupted:
        result = result.with_fields(per_deal=per_deal_frame(matchup, result.games, runner.jobs))
    if request.per_turn and not runner.interrupted:
        result = result.with_fields(per_turn=per_turn_frame(matchup, sums, runner.jobs))
    if request.per_game:
        rows = np.concatenate(runner.rows[matchup.key])
        result = result.with_fields(per_game=game_frame(rows, pd.RangeIndex(len(rows)), matchup.sides))
    return result


def comparison(
    played: Sequence[Sums], stopping: StoppingRule, options: Options, setup: Setup, same_play_reason: str = ""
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
        play=measures.as_table(compare_measures.play(sums, confidence), "measure"),
        margins=compare_measures.margins(sums, margin_step(options.target)),
        convergence=compare_measures.convergence(sums, confidence),
        per_game=None,
        per_deal=None,
        per_turn=None,
        anytime_valid=stopping.stops_early,
        signature=sums.signature,
    )


def _par_sums(played: Sequence[Sums]) -> Sums | None:
    return played[1] if len(played) > 1 else None


def _why_same_play(matchup: Matchup) -> str:
    """Return the reason why the two teams must play alike, or "" if none is known."""
    rules = matchup.rules
    seats = zip(matchup.first.seats(rules), matchup.second.seats(rules), strict=True)
    reasons = [first.why_same_play(second, rules) for first, second in seats]
    return "; ".join(dict.fromkeys(reasons)) if all(reasons) else ""


def _same_play_explanation(first: str, second: str, games: int, reason: str) -> str:
    reason = reason or f"in these {games:,} games, no position came up in which they choose differently"
    return f"{first} and {second} played the very same games: {reason}."


compare = python_function(CompareRequest, Comparison)
