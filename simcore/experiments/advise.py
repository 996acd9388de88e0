"""What should I play here?"""

import json
import math
import os
import time
import warnings
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from simcore.analysis import candidates
from simcore.analysis.rollout_pool import COLUMNS, RolloutPool
from simcore.analysis.rollouts import DRAW
from simcore.analysis.successive_halving import COST, SuccessiveHalving
from simcore.analysis.tried_plays import MAX_TRIED, read_tried
from simcore.analysis.win_chance import win_chance
from simcore.cards.packed import Cards
from simcore.engine.state import Move
from simcore.engine.view import view_of
from simcore.errors import BadInput
from simcore.execution.matchup import Matchup, derived_seed
from simcore.experiments.framework import plans
from simcore.experiments.framework.options import read_seed
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import ExecutionOptions
from simcore.jit import jit_enabled
from simcore.notation import cases
from simcore.notation.moves import move_keys, move_words
from simcore.notation.position.reading import KEYS, Position, read_position
from simcore.notation.position.recorded import read_record, recorded_position
from simcore.parsing import number_within, yes_or_no
from simcore.plugins.strategy import Team, load_strategy
from simcore.rules.options import written
from simcore.shell import shell_command
from simcore.stats.intervals import Estimate
from simcore.text import listed
from simcore.toml_files import read_toml

MAX_ROLLOUTS = 1_000_000
# By default a contest plays about this many turns, which keeps its time even from the first turn to the last.
_TURNS, _FEWEST, _MOST, _PILOT = 1_500_000, 1000, 20_000, 64
ESTIMATES = ("win_rate", "points", "behind")


@dataclass(frozen=True, repr=False)
class Advice:
    """The outcome of `advise`."""

    position: dict[str, Any]
    """As understood, in the keys that would give it again."""
    assumed: list[str]
    moves: pd.DataFrame
    """Best first. Each of `win_rate`, `points` and `behind` also has a `_low` and a `_high`."""
    fitted_games: int
    setup: dict[str, Any]
    command: str
    timing: dict[str, float] = field(compare=False)
    warnings: list[str] = field(default_factory=list)
    """What looks like a slip in the position."""

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"moves": self.moves}

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        moves = []
        for row in self.moves.to_dict(orient="records"):
            for name in ESTIMATES:
                row[name] = Estimate(row[name], row.pop(f"{name}_low"), row.pop(f"{name}_high"))._asdict()
            moves.append({**json.loads(row.pop("keys")), **row})
        names = ("position", "assumed", "warnings", "fitted_games", "setup", "command", "timing")
        return {"moves": moves, **{name: getattr(self, name) for name in names}}

    def __repr__(self) -> str:
        return str(self.moves[["play", "win_rate", "points", "too_close"]])


def advise(
    position: "Mapping[str, Any] | str | os.PathLike[str] | None" = None,
    *,
    tries: Sequence[str | Mapping[str, Any]] | str = (),
    strategy: "str | os.PathLike[str]" = "expert",
    rollouts: int | str | None = None,
    seed: int | str = 0,
    jobs: int | str | None = None,
    out: "str | os.PathLike[str] | None" = None,
    **keys: Any,
) -> Advice:
    """`position` is a position's keys or a game record, or a file of either; `keys` add to it or replace its own.

    With a record they are `deal`, `turn` and `drawn`, and `game` to choose among those of a file.
    """
    return ExecutionOptions(jobs, out=out).conduct(
        plan_advice(position, tries, strategy, rollouts, seed, **keys)
    )


def plan_advice(
    source: Any, tries: Any, strategy: Any, rollouts: Any, seed: Any, **keys: Any
) -> plans.Plan[Advice]:
    keys = {key: value for key, value in keys.items() if value is not None}
    position, player = _position(source, keys), Team.of(load_strategy(strategy))
    tries = [tries] if isinstance(tries, str | Mapping) else list(tries)
    if len(tries) > MAX_TRIED:
        raise BadInput(f"--try may be given at most {MAX_TRIED} times.")
    view = view_of(position.game.copy())
    for _ in range(
        position.hidden_pile
    ):  # The rules look at the size of the pile; any natural will stand in.
        view._table.pile += Cards.of(view.unseen.at_least(1).lowest)
    tried = [read_tried(given, position, view) for given in tries]
    count = None if rollouts is None else number_within(rollouts, 2, MAX_ROLLOUTS, "--rollouts")
    matchup = Matchup(position.rules, player, player, read_seed(seed), (0,) * position.rules.options.sides)
    described = plans.describe(
        "advise",
        [matchup],
        position=position.to_json(),
        seat=position.seat,
        strategy=plans.describe_team(player, position.rules),
    )
    words = ["canasta-sim", "advise", *([str(source)] if isinstance(source, str | os.PathLike) else [])]
    words += _options({**source, **keys} if isinstance(source, Mapping) and "deals" not in source else keys)
    words += [word for move in tried for word in ("--try", _words(move, position))]
    words += [
        "--strategy",
        player.label,
        "--seed",
        str(matchup.seed),
        *["--rollouts", str(count)] * bool(count),
    ]

    command = shell_command(words)
    for warning in position.warnings:
        warnings.warn(warning, stacklevel=1)

    def run(runner: Runner) -> Advice:
        pool, began = ThreadPoolExecutor(runner.jobs if jit_enabled() else 1), time.perf_counter()
        try:
            moves, games = _moves(position, matchup, tried, count, pool)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        seconds = time.perf_counter() - began
        timing = {"play_seconds": seconds, "rollouts_per_second": int(moves["rollouts"].sum()) / seconds}
        return Advice(
            position.to_json(), position.assumed, moves, games, described, command, timing, position.warnings
        )

    return plans.Plan(described, command, [matchup], None, run)


def _position(source: Any, keys: dict[str, Any]) -> Position:
    keys = dict(keys)
    game, deal, turn = (keys.pop(name, None) for name in ("game", "deal", "turn"))
    if source is not None and not isinstance(source, Mapping):
        path = Path(source)
        source = read_toml(path) if path.suffix.lower() == ".toml" else read_record(path, game)
        if str(source.get("rules")).lower().endswith(".toml") and "deals" not in source:
            source["rules"] = path.parent / source["rules"]
    if source and "deals" in source:
        if others := keys.keys() - {"drawn"}:
            raise BadInput(f"A record brings its own position and rules. Leave out {listed(sorted(others))}.")
        return recorded_position(source, deal, turn, yes_or_no(keys.get("drawn", False)))
    if (game, deal, turn) != (None, None, None):
        raise BadInput(
            "--game, --deal and --turn choose a turn of a record. Name its file, or leave them out."
        )
    given = cases.Keys(source or {}, KEYS, "a position").given
    if isinstance(given.get("set"), Mapping) and isinstance(keys.get("set"), Mapping):
        keys["set"] = {**given["set"], **keys["set"]}
    return read_position({**given, **keys})


def _options(keys: Mapping[str, Any]) -> list[str]:
    words = []
    for key, value in keys.items():
        option = f"--{key.replace('_', '-')}"
        if isinstance(value, Mapping):
            words += [f"{option}={name}={written(part)}" for name, part in value.items()]
        elif key == "drawn":
            words += [option] * yes_or_no(value)
        elif key != "note":
            joint = " " if key in ("hand", "melds", "their_melds", "pile") else "/"
            words.append(
                f"{option}={joint.join(map(str, value)) if isinstance(value, list | tuple) else value}"
            )
    return words


def _as_candidate(move: Move, position: Position) -> Move:
    """Of a whole turn, as much as is decided in this position."""
    if position.drawn or (move.take and not position.hidden_pile):
        return move
    return Move(move.take, DRAW.meld, DRAW.discard, keep_three=move.keep_three) if move.take else DRAW


def _keys(move: Move, position: Position) -> dict[str, Any]:
    table = position.game.table
    if move == DRAW:
        return {} if table.stock else {"pass": True}
    return {key: value for key, value in move_keys(move, table.top).items() if key != "keep_three"}


def _words(move: Move, position: Position) -> str:
    return move_words(keys) if (keys := _keys(move, position)) else "draw"


def _moves(
    position: Position, matchup: Matchup, tried: list[Move], rollouts: int | None, pool: ThreadPoolExecutor
) -> tuple[pd.DataFrame, int]:
    table = RolloutPool(position, matchup.first.members[0], matchup.seed, pool)
    view, whole = view_of(table.deal(0)), table.strategy_move()
    own = _as_candidate(whole, position)
    played = [_as_candidate(position.played, position)] if position.played else []
    if position.drawn:
        moves = candidates.after_draw(view, whole)
    else:
        moves = candidates.before_draw(view, table.strategy_move, not position.hidden_pile)
    model = win_chance(replace(matchup, seed=derived_seed(0, "win chance")), pool)
    contest = SuccessiveHalving(table, model, moves, [own, *played, *tried])
    if rollouts is None:
        pilot = table.play([(move, range(_PILOT if jit_enabled() else 1)) for move in (own, *moves[:4])])
        turns = max(rows[:, COLUMNS.index("turns")].mean() for rows in pilot) + 2
        rollouts = (
            min(max(math.ceil(_TURNS / COST / turns / 100) * 100, _FEWEST), _MOST) if jit_enabled() else 2
        )
    ranked, rows = contest.run(rollouts, lambda leaders: candidates.crossed(view, leaders)), []
    for entrant in ranked:
        row = contest.measure(entrant, ranked[0])
        estimates = {
            f"{name}{part}": number
            for name in ESTIMATES
            for part, number in zip(("", "_low", "_high"), row.pop(name), strict=True)
        }
        marks = {
            name: candidates.identity(entrant.move) in map(candidates.identity, marked)
            for name, marked in (("is_strategys", [own]), ("is_played", played), ("is_tried", tried))
        }
        keys = json.dumps(_keys(entrant.move, position))
        rows.append({"play": _words(entrant.move, position), **estimates, **row, **marks, "keys": keys})
    return pd.DataFrame(rows), model.games
