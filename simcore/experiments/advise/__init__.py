"""`advise`: what should I play here?

This file reads the position that the user gave, and plans the experiment. `ranking` ranks the plays.
"""

import os
import time
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from simcore.advice.rollout_pool import PROGRAMS, workbench_for
from simcore.advice.tried_plays import MAX_TRIED, read_tried
from simcore.cards.packed import Cards
from simcore.engine.view import View, view_of
from simcore.experiments.advise.ranking import DECISION_COLUMNS, ESTIMATES, ranked_plays
from simcore.experiments.framework import plans
from simcore.experiments.framework.net_trials import trusted_adviser
from simcore.experiments.framework.result import Result, table
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import python_function
from simcore.experiments.requests import AdviseRequest
from simcore.inputs.parsing import yes_or_no
from simcore.inputs.toml_files import read_toml
from simcore.messages.errors import BadInput
from simcore.messages.text import listed, normalise_name
from simcore.notation.position.guessed import without_guesses
from simcore.notation.position.position import Position
from simcore.notation.position.reading import read_position
from simcore.notation.position.recorded import read_record, recorded_position
from simcore.plugins.strategy import Team
from simcore.rules.options import option_text

# On the command line, the items of these keys are separated by spaces, and those of any other list by slashes.
_SPACED_KEYS = ("hand", "melds", "their_melds", "pile")


class Advice(Result):
    """The outcome of `advise`."""

    position: dict[str, Any]
    """The position as it was understood. Passing it to `advise` asks the same question again."""
    assumed: list[str]
    """A sentence for each detail that the user left out, with the value that was assumed."""
    moves: pd.DataFrame = table(estimates=ESTIMATES, json_columns=["keys"])
    """A row for each play, the advised one first. `win_rate`, `points` and `behind` have `_low` and `_high` too."""
    fitted_games: int
    """The number of games from whose deals the equity table was made."""
    warnings: list[str]
    """A sentence for each detail of the position that looks like a mistake."""
    decisions: pd.DataFrame = table(DECISION_COLUMNS, estimates=["lead"])
    """A row for each decision in which there is a choice, the main one first. `lead` has `_low` and `_high` too."""

    def to_json(self) -> dict[str, Any]:
        data = super().to_json()
        return {**data, "moves": [{**move.pop("keys"), **move} for move in data["moves"]]}

    def __repr__(self) -> str:
        return str(self.moves[["play", "win_rate", "points", "too_close"]])


def plan(request: AdviseRequest) -> plans.Plan[Advice]:
    """Check a question, and return its plan."""
    if len(request.tries) > MAX_TRIED:
        raise BadInput(f"--try may be given at most {MAX_TRIED} times.")
    parsed = _find_position(request.position, request.keys)
    view = _view_with_whole_pile(parsed)
    tried = [read_tried(given, parsed, view) for given in request.tries]
    strategy, caution, notes = trusted_adviser(request.strategy.strategy, parsed.rules, "this advice")
    team = Team.of(strategy.without_search(parsed.rules))
    matchup = request.terms_under(parsed.rules).matchup(team, team)
    setup = plans.describe(request, [matchup], position=parsed.to_json(), seat=parsed.seat, strategy=team)
    plans.add_remarks(setup, notes, caution)
    position = _position_words(request.position, request.keys)
    command = request.command(parsed.rules, position=position, tries=map(str, tried), strategy=team.label)
    for warning in parsed.warnings:
        warnings.warn(warning, stacklevel=1)

    def run(runner: Runner) -> Advice:
        began = time.perf_counter()
        with workbench_for(team.members[0], parsed.rules, runner.jobs) as workbench:
            understood, moves, decisions, fitted_games = ranked_plays(
                parsed, matchup, tried, request.rollouts, workbench
            )
        seconds = time.perf_counter() - began
        timing = {"play_seconds": seconds, "rollouts_per_second": int(moves["rollouts"].sum()) / seconds}
        return Advice(
            position=understood.to_json(),
            assumed=understood.assumed,
            moves=moves,
            fitted_games=fitted_games,
            warnings=parsed.warnings,
            decisions=decisions,
            timing=timing,
        )

    return plans.Plan(setup, command, [matchup], None, run, programs=PROGRAMS, uses_engine=False)


def _find_position(source: Any, keys: Mapping[str, Any]) -> Position:
    """Return the position that a source and some further keys describe. The source is as `advise` takes it."""
    keys = dict(keys)
    game, deal, turn = (keys.pop(name, None) for name in ("game", "deal", "turn"))
    if source is not None and not isinstance(source, Mapping):
        source = _read_file(Path(source).expanduser(), game)
    if source and "deals" in source:
        if others := keys.keys() - {"drawn"}:
            raise BadInput(f"A record brings its own position and rules. Leave out {listed(sorted(others))}.")
        return recorded_position(source, deal, turn, yes_or_no(keys.get("drawn", False)))
    if (game, turn) != (None, None):
        raise BadInput("--game and --turn choose a turn of a record. Name its file, or leave them out.")
    if deal is not None:
        keys["deal"] = deal
    given = {normalise_name(str(key)): value for key, value in without_guesses(source or {}).items()}
    if isinstance(given.get("set"), Mapping) and isinstance(keys.get("set"), Mapping):
        keys["set"] = {**given["set"], **keys["set"]}
    return read_position({**given, **keys})


def _read_file(path: Path, game: Any) -> Mapping[str, Any]:
    """Return the position in a TOML file, or one game of a file of records."""
    if path.suffix.lower() != ".toml":
        return read_record(path, game)
    position = read_toml(path)
    if str(position.get("rules")).lower().endswith(".toml"):
        position["rules"] = path.parent / position["rules"]
    return position


def _view_with_whole_pile(position: Position) -> View:
    """Return the player's view, with an unseen card standing in for each unknown card of the pile.

    Some rules depend on the size of the pile, so a tried play cannot be judged against its known cards alone.
    """
    game = position.game.copy()
    view = view_of(game)
    for _ in range(position.hidden_pile):
        game.table.pile += Cards.of(view.unseen.at_least(1).lowest)
    return view


def _position_words(source: Any, keys: Mapping[str, Any]) -> list[str]:
    """Return the words of the command line that give this position again."""
    words = []
    if isinstance(source, str | os.PathLike):
        words.append(str(source))
    elif source and "deals" not in source:
        keys = {**without_guesses(source), **keys}
    for key, value in keys.items():
        option = f"--{key.replace('_', '-')}"
        if isinstance(value, Mapping):
            words += [f"{option}={name}={option_text(setting)}" for name, setting in value.items()]
        elif key == "drawn":
            words += [option] if yes_or_no(value) else []
        elif isinstance(value, list | tuple):
            separator = " " if key in _SPACED_KEYS else "/"
            words.append(f"{option}={separator.join(map(str, value))}")
        elif key != "note":
            words.append(f"{option}={value}")
    return words


advise = python_function(AdviseRequest, Advice)
