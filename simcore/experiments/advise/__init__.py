"""`advise`: what should I play here?

This file reads the position that the user gave, and plans the experiment. `ranking` ranks the plays.
"""

import json
import os
import time
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

import pandas as pd

from simcore.advice.rollout_pool import PROGRAMS, workbench_for
from simcore.advice.tried_plays import MAX_TRIED, read_tried
from simcore.cards.packed import Cards
from simcore.engine.view import View, view_of
from simcore.execution.matchup import Matchup
from simcore.experiments.advise.ranking import DECISION_COLUMNS, ESTIMATES, ranked_plays
from simcore.experiments.framework import as_json, catalogue, plans
from simcore.experiments.framework.net_trials import trusted_adviser
from simcore.experiments.framework.options import ExperimentOptions
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import run_experiment
from simcore.inputs.parsing import yes_or_no
from simcore.inputs.toml_files import read_toml
from simcore.messages.errors import BadInput
from simcore.messages.text import listed, normalise_name
from simcore.notation.position.guessed import without_guesses
from simcore.notation.position.plays import play_in_words
from simcore.notation.position.reading import Position, read_position
from simcore.notation.position.recorded import read_record, recorded_position
from simcore.plugins.strategy import Strategy, Team
from simcore.rules.options import option_text
from simcore.storage.result_files import StoredResult
from simcore.system.shell import shell_command

_DEFAULT_STRATEGY = "expert"
# On the command line, the items of these keys are separated by spaces, and those of any other list by slashes.
_SPACED_KEYS = ("hand", "melds", "their_melds", "pile")


@dataclass(frozen=True, repr=False)
class Advice:
    """The outcome of `advise`."""

    position: dict[str, Any]
    """The position as it was understood. Passing it to `advise` asks the same question again."""
    assumed: list[str]
    """A sentence for each detail that the user left out, with the value that was assumed."""
    moves: pd.DataFrame
    """A row for each play, the advised one first. `win_rate`, `points` and `behind` have `_low` and `_high` too."""
    fitted_games: int
    """The number of games from whose deals the equity table was made."""
    setup: dict[str, Any]
    command: str
    timing: dict[str, float] = field(compare=False)
    warnings: list[str] = field(default_factory=list)
    """A sentence for each detail of the position that looks like a mistake."""
    decisions: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=DECISION_COLUMNS))
    """A row for each decision in which there is a choice, the main one first. `lead` has `_low` and `_high` too."""

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the tables that a saved run holds, by name."""
        return {"moves": self.moves, "decisions": self.decisions}

    def to_json(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        moves = [{**json.loads(row.pop("keys")), **row} for row in as_json.rows(self.moves, *ESTIMATES)]
        decisions = as_json.rows(self.decisions, "lead")
        names = ("position", "assumed", "warnings", "fitted_games", "setup", "command", "timing")
        return {"moves": moves, "decisions": decisions, **as_json.attributes(self, *names)}

    def __repr__(self) -> str:
        return str(self.moves[["play", "win_rate", "points", "too_close"]])


def advise(
    position: "Mapping[str, Any] | str | os.PathLike[str] | None" = None,
    *,
    tries: Sequence[str | Mapping[str, Any]] | str = (),
    strategy: "str | os.PathLike[str]" = _DEFAULT_STRATEGY,
    rollouts: int | str | None = None,
    seed: int | str = 0,
    jobs: int | str | None = None,
    out: "str | os.PathLike[str] | None" = None,
    **keys: Any,
) -> Advice:
    """Rank the plays of a position by playing each of them out many times.

    `position` is a position's keys or a game record, or a file of either. `keys` add to a position or replace its
    own. With a record they are `deal`, `turn` and `drawn`, and `game` to choose among the records of a file.
    """
    return cast(Advice, run_experiment(catalogue.ADVISE, locals(), **keys))


def plan(
    options: ExperimentOptions,
    /,
    tries: list[Any],
    strategy: Strategy,
    position: Any = None,
    rollouts: int | None = None,
    **keys: Any,
) -> plans.Plan[Advice]:
    """Check a question, and return its plan. The arguments are those of `advise`."""
    if len(tries) > MAX_TRIED:
        raise BadInput(f"--try may be given at most {MAX_TRIED} times.")
    keys = {key: value for key, value in keys.items() if value is not None}
    parsed = _find_position(position, keys)
    view = _view_with_whole_pile(parsed)
    tried = [read_tried(given, parsed, view) for given in tries]
    strategy, caution, notes = trusted_adviser(strategy, parsed.rules, "this advice")
    team = Team.of(strategy.without_search(parsed.rules))
    matchup = Matchup(parsed.rules, team, team, options.seed, (0,) * parsed.rules.options.sides)
    setup = plans.describe(
        "advise",
        [matchup],
        position=parsed.to_json(),
        seat=parsed.seat,
        strategy=plans.describe_team(team, parsed.rules),
    )
    plans.add_caution(setup, caution)
    plans.add_notes(setup, notes)
    words = ["canasta-sim", "advise", *_position_words(position, keys)]
    words += plans.repeated_option("--try", (play_in_words(move, parsed) for move in tried))
    words += ["--strategy", team.label, "--seed", str(options.seed)]
    if rollouts:
        words += ["--rollouts", str(rollouts)]
    command = shell_command(words)
    for warning in parsed.warnings:
        warnings.warn(warning, stacklevel=1)

    def run(runner: Runner) -> Advice:
        began = time.perf_counter()
        with workbench_for(team.members[0], parsed.rules, runner.jobs) as workbench:
            understood, moves, decisions, fitted_games = ranked_plays(
                parsed, matchup, tried, rollouts, workbench
            )
        seconds = time.perf_counter() - began
        timing = {"play_seconds": seconds, "rollouts_per_second": int(moves["rollouts"].sum()) / seconds}
        return Advice(
            understood.to_json(),
            understood.assumed,
            moves,
            fitted_games,
            setup,
            command,
            timing,
            parsed.warnings,
            decisions,
        )

    return plans.Plan(setup, command, [matchup], None, run, programs=PROGRAMS)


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


def restore(stored: StoredResult) -> Advice:
    """Rebuild a saved result."""
    if not stored.data.get("decisions"):  # There was no choice, or an earlier release saved it.
        return stored.build(Advice, decisions=pd.DataFrame(columns=DECISION_COLUMNS))
    return stored.build(Advice)
