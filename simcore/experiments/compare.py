"""Which of two strategies is better, by how much, and why."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from simcore.errors import BadInput
from simcore.experiments import measures, setup
from simcore.experiments.stopping import Length, Standing, read_length
from simcore.rules.loading import Rules
from simcore.running.matchup import Matchup, read_jobs, read_matchup
from simcore.running.sums import COLUMNS, WHOLE_WIN, Ints, Sums, margin_step
from simcore.stats.intervals import Estimate
from simcore.stats.verdicts import verdict

DEFAULT_GAMES = 100_000
MAX_KEPT_GAMES = 10_000_000
_ONLY_FOR_SUMS = ["games", "win_squared", "margin_size", "lead", "blowout", "comeback", "starter_win"]
_ONLY_FOR_SUMS += [
    f"{role}_{name}" for role in ("first", "second") for name in ("squared_points", "worst_deficit")
]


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
            **{name: getattr(self, name)._asdict() for name in ("win_rate", "margin", "edge")},
            **{name: getattr(self, name) for name in ("par", "pairing_gain", "drawn_games", "anytime_valid")},
            "play": {**self.play["value"].to_dict(), "capped_games": self.capped_games},
            "points": setup.plain_rows(self.points),
            "habits": setup.plain_rows(self.habits),
            **{name: getattr(self, name) for name in ("setup", "command", "signature", "timing")},
        }

    def __repr__(self) -> str:
        return f"{self.first} against {self.second}, {self.games:,} games: {self.verdict}\n{self.summary}"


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
    per_game: bool = False,
) -> Comparison:
    """Play `first` against `second`, each on every side of the same decks.

    The arguments are the command's options. With `per_game`, the result also has a row for every game.
    """
    matchup = read_matchup(first, second, rules, set, seed, start_scores)
    return plan_comparison(matchup, games, precision, until_decided, jobs, per_game).run()


def plan_comparison(
    matchup: Matchup, games: Any, precision: Any, until_decided: bool, jobs: Any, per_game: bool = False
) -> setup.Plan[Comparison]:
    length = read_length(games, precision, until_decided, matchup.rules, DEFAULT_GAMES)
    threads = read_jobs(jobs)
    if per_game and length.rotations * matchup.sides > MAX_KEPT_GAMES + matchup.sides:
        raise BadInput(f"per_game keeps at most {MAX_KEPT_GAMES:,} games in memory. Ask for fewer games.")
    matchup.compile()
    return setup.Plan(_setup(matchup), lambda: _run(matchup, length, threads, per_game))


def _setup(matchup: Matchup) -> dict[str, Any]:
    first, second = (setup.describe_team(team, matchup.rules) for team in (matchup.first, matchup.second))
    return setup.describe("compare", matchup, first=first, second=second)


def _run(matchup: Matchup, length: Length, jobs: int, per_game: bool) -> Comparison:
    uneven = min(matchup.start_scores) != max(matchup.start_scores)
    matchups = [matchup, replace(matchup, first=matchup.second)] if uneven else [matchup]

    def progress(sums: list[Sums]) -> Standing:
        edge = measures.edge(sums[0], sums[1] if uneven else None, length.confidence)
        return Standing([measures.win_rate(sums[0], length.confidence)], [edge])

    played, confidence = length.play(matchups, jobs, progress, per_game), length.confidence
    sums, par = played.sums[0], played.sums[1] if uneven else None
    games, edge = sums.total("games"), measures.edge(sums, par, confidence)
    return Comparison(
        first=matchup.first.label,
        second=matchup.second.label,
        games=games,
        verdict=verdict(edge),
        win_rate=measures.win_rate(sums, confidence),
        par=measures.win_rate(par).value if par else 1 / matchup.sides,
        edge=edge,
        margin=measures.margin(sums, confidence),
        pairing_gain=measures.pairing_gain(sums),
        capped_games=sums.total("capped"),
        drawn_games=sums.total("drawn"),
        points=measures.points(sums, confidence),
        habits=measures.habits(sums, confidence),
        play=measures.as_frame(measures.play(sums, confidence), "measure"),
        margins=measures.margins(sums, margin_step(matchup.rules.options.target)),
        convergence=measures.convergence(sums, confidence),
        per_game=_per_game(np.concatenate(played.games[0]), matchup.sides) if per_game else None,
        anytime_valid=length.stops_early,
        setup=_setup(matchup),
        command=matchup.command("compare", *length.options(matchup.sides)),
        signature=sums.signature,
        timing=setup.timing(games * len(matchups), played.seconds),
    )


def _per_game(rows: Ints, sides: int) -> pd.DataFrame:
    frame = pd.DataFrame(rows, columns=COLUMNS[: rows.shape[1]]).rename_axis("game")
    frame = frame.drop(columns=_ONLY_FOR_SUMS).astype({"drawn": bool, "capped": bool})
    frame["win"] /= WHOLE_WIN
    frame["margin"] /= sides - 1
    frame.insert(0, "rotation", frame.index // sides)
    frame.insert(1, "first_side", frame.index % sides)
    return frame.rename(columns={"first_seat": "starting_seat"})
