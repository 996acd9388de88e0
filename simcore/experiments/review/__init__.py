"""`review`: which moves of this game were mistakes, and what did each cost?

This file reads the record and sums up. `decisions` goes through the turns, `turn` grades the
decisions of each, and `luck` measures what the cards did.
"""

import json
import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

import pandas as pd

from simcore.advice import rollout_pool
from simcore.advice.grading import GRADED_KINDS, GRADES
from simcore.execution.matchup import Matchup
from simcore.experiments.framework import as_json, catalogue, plans
from simcore.experiments.framework.net_trials import trusted_adviser
from simcore.experiments.framework.options import ExperimentOptions
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import run_experiment
from simcore.experiments.review.decisions import CHANCE_COLUMNS, review_game
from simcore.experiments.review.luck import Departure, luck_of_cards
from simcore.experiments.review.turn import DECISION_COLUMNS
from simcore.inputs.parsing import number_within
from simcore.messages.errors import BadInput
from simcore.notation.position.recorded import read_record
from simcore.notation.records import LegalGame, legal_game
from simcore.plugins.loading import load_strategy
from simcore.plugins.strategy import Team
from simcore.storage.result_files import StoredResult
from simcore.system.checksums import digest
from simcore.system.shell import shell_command

_REVIEWER = "expert"


@dataclass(frozen=True, repr=False)
class Review:
    """The outcome of `review`."""

    decisions: pd.DataFrame
    """A row for each decision, in order of play. `loss` has a `_low` and a `_high` column too."""
    seats: list[dict[str, Any]]
    """For each seat that was reviewed: its decisions, its loss in all and for each, by kind, and its grades."""
    chances: pd.DataFrame
    """The first of those seats' chance of winning, as it could tell at each of its turns and after each deal."""
    luck: dict[str, float]
    """How that seat's side got from its chance at the `start` to its `result`, as a sum of changes in that chance.

    `cards` is no part of that sum. It is the luck of the cards, measured by itself, with `cards_low` and `cards_high`.
    """
    scores: list[int]
    setup: dict[str, Any]
    command: str
    timing: dict[str, float] = field(compare=False)

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the tables that a saved run holds, by name."""
        return {"decisions": self.decisions, "chances": self.chances}

    def to_json(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        decisions = as_json.rows(self.decisions, "loss")
        for decision in decisions:
            decision.update({key: json.loads(decision[key]) for key in ("played", "best", "position")})
        return {
            "decisions": decisions,
            "chances": as_json.rows(self.chances),
            **as_json.attributes(self, "seats", "luck", "scores", "setup", "command", "timing"),
        }

    def __repr__(self) -> str:
        costly = self.decisions[self.decisions["grade"] != "fine"]
        return str(costly[["deal", "turn", "seat", "kind", "loss", "grade"]])


def review(
    record: "Mapping[str, Any] | str | os.PathLike[str]",
    *,
    game: int | str | None = None,
    seat: int | str | None = None,
    seed: int | str = 0,
    jobs: int | str | None = None,
    out: "str | os.PathLike[str] | None" = None,
) -> Review:
    """Grade the decisions of one seat, or of all, in a game record. `game` chooses among the records of a file."""
    return cast(Review, run_experiment(catalogue.REVIEW, locals()))


def plan(options: ExperimentOptions, record: Any, game: Any = None, seat: Any = None) -> plans.Plan[Review]:
    """Check a record, and return the plan of its review."""
    is_file = not isinstance(record, Mapping)
    if not is_file and game is not None:
        raise BadInput("game chooses among the records of a file. With one record, leave it out.")
    given = read_record(Path(record).expanduser(), game) if is_file else record
    played = legal_game(given)
    rules = played.rules
    players = rules.options.players
    seats = list(range(players)) if seat is None else [number_within(seat, 0, players - 1, "--seat")]
    reviewer, caution, notes = trusted_adviser(load_strategy(_REVIEWER), rules, "this review")
    team = Team.of(reviewer)
    matchup = Matchup(rules, team, team, options.seed, (0,) * rules.options.sides)
    setup = plans.describe(
        "review",
        [matchup],
        record=digest(given["deals"])[:20],
        seats=seats,
        strategy=plans.describe_team(team, rules),
    )
    setup["players"] = _player_names(given, players)
    plans.add_caution(setup, caution)
    plans.add_notes(setup, notes)
    words = ["canasta-sim", "review", str(record) if is_file else "GAME.jsonl"]
    for option, value in (("--game", game), ("--seat", seat), ("--seed", options.seed)):
        words += [] if value is None else [option, str(value)]
    command = shell_command(words)

    def run(runner: Runner) -> Review:
        began = time.perf_counter()
        decisions, chances, departures = review_game(played, seats, matchup, setup["record"], runner)
        summaries = [_summary(number, decisions[decisions["seat"] == number]) for number in seats]
        luck = {} if runner.interrupted else _luck(played, summaries, chances, departures)
        timing = {"play_seconds": time.perf_counter() - began}
        return Review(decisions, summaries, chances, luck, played.totals[-1], setup, command, timing)

    return plans.Plan(setup, command, [matchup], None, run, programs=rollout_pool.PROGRAMS)


def _player_names(record: Mapping[str, Any], players: int) -> list[str]:
    """Return the name that the record gives each seat, or none if it does not name them all."""
    names = record.get("strategies")
    return [str(name)[:80] for name in names] if isinstance(names, list) and len(names) == players else []


def _summary(seat: int, decisions: pd.DataFrame) -> dict[str, Any]:
    loss = float(decisions["loss"].sum())
    return {
        "seat": seat,
        "decisions": len(decisions),
        "loss": loss,
        "loss_per_decision": loss / max(len(decisions), 1),
        "by_kind": {kind: float(decisions["loss"][decisions["kind"] == kind].sum()) for kind in GRADED_KINDS},
        "grades": {grade: int((decisions["grade"] == grade).sum()) for grade in GRADES},
    }


def _luck(
    played: LegalGame, seats: Sequence[Mapping[str, Any]], chances: pd.DataFrame, departures: list[Departure]
) -> dict[str, float]:
    """Return what the reviewed seats' play did to the chance of winning, what is left over, and what the cards did."""
    sides = played.rules.options.sides
    side = seats[0]["seat"] % sides
    own_play = -sum(seat["loss"] for seat in seats if seat["seat"] % sides == side)
    # What one of several other sides loses is shared among the rest.
    their_play = sum(seat["loss"] for seat in seats if seat["seat"] % sides != side) / (sides - 1)
    start, result = float(chances["chance"].iloc[0]), float(chances["chance"].iloc[-1])
    rest = result - start - own_play - their_play
    parts = {"start": start, "own_play": own_play, "their_play": their_play, "rest": rest, "result": result}
    cards = luck_of_cards(start, departures, result)
    return {**parts, "cards": cards.value, "cards_low": cards.low, "cards_high": cards.high}


def restore(stored: StoredResult) -> Review:
    """Rebuild a saved result."""
    decisions = stored.table("decisions", columns_if_empty=DECISION_COLUMNS)
    return stored.build(
        Review, decisions=decisions, chances=stored.table("chances", columns_if_empty=CHANCE_COLUMNS)
    )
