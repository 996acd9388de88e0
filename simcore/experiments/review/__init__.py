"""`review`: which moves of this game were mistakes, and what did each cost?

This file reads the record and sums up. `decisions` goes through the turns, `turn` grades the
decisions of each, and `luck` measures what the cards did.
"""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from simcore.advice import rollout_pool
from simcore.advice.grading import GRADED_KINDS, GRADES
from simcore.experiments.framework import plans
from simcore.experiments.framework.net_trials import trusted_adviser
from simcore.experiments.framework.result import Result, table
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import python_function
from simcore.experiments.requests import ReviewRequest
from simcore.experiments.review.decisions import CHANCE_COLUMNS, review_game
from simcore.experiments.review.luck import Departure, luck_of_cards
from simcore.experiments.review.turn import DECISION_COLUMNS
from simcore.inputs.parsing import number_within
from simcore.messages.errors import BadInput
from simcore.notation.logs import GameLog
from simcore.notation.position.recorded import read_record
from simcore.notation.records import legal_game
from simcore.plugins.loading import load_strategy
from simcore.system.checksums import digest

_REVIEWER = "expert"


class Review(Result):
    """The outcome of `review`."""

    decisions: pd.DataFrame = table(
        DECISION_COLUMNS, estimates=["loss"], json_columns=["played", "best", "position"]
    )
    """A row for each decision, in order of play. `loss` has a `_low` and a `_high` column too."""
    seats: list[dict[str, Any]]
    """For each seat that was reviewed: its decisions, its loss in all and for each, by kind, and its grades."""
    chances: pd.DataFrame = table(CHANCE_COLUMNS)
    """The first of those seats' chance of winning, as it could tell at each of its turns and after each deal."""
    luck: dict[str, float]
    """How that seat's side got from its chance at the `start` to its `result`, as a sum of changes in that chance.

    `cards` is no part of that sum. It is the luck of the cards, measured by itself, with `cards_low` and `cards_high`.
    """
    scores: list[int]

    def __repr__(self) -> str:
        costly = self.decisions[self.decisions["grade"] != "fine"]
        return str(costly[["deal", "turn", "seat", "kind", "loss", "grade"]])


def plan(request: ReviewRequest) -> plans.Plan[Review]:
    """Check a record, and return the plan of its review."""
    record, game, seat = request.record, request.game, request.seat
    is_file = not isinstance(record, Mapping)
    if not is_file and game is not None:
        raise BadInput("game chooses among the records of a file. With one record, leave it out.")
    given = read_record(Path(record).expanduser(), game) if is_file else record
    played = legal_game(given)
    rules = played.rules
    players = rules.options.players
    seats = list(range(players)) if seat is None else [number_within(seat, 0, players - 1, "--seat")]
    reviewer, caution, notes = trusted_adviser(load_strategy(_REVIEWER), rules, "this review")
    matchup = request.terms_under(rules).matchup(reviewer, reviewer)
    deals = digest(given["deals"])[:20]
    setup = plans.describe(
        request, [matchup], record=deals, seats=seats, strategy=reviewer, players=played.names
    )
    plans.add_remarks(setup, notes, caution)
    command = request.command(rules, record=record if is_file else "GAME.jsonl")

    def run(runner: Runner) -> Review:
        began = time.perf_counter()
        decisions, chances, departures = review_game(played, seats, matchup, setup["record"], runner)
        summaries = [_summary(number, decisions[decisions["seat"] == number]) for number in seats]
        luck = {} if runner.interrupted else _luck(played, summaries, chances, departures)
        timing = {"play_seconds": time.perf_counter() - began}
        return Review(
            decisions=decisions,
            seats=summaries,
            chances=chances,
            luck=luck,
            scores=played.scores,
            timing=timing,
        )

    return plans.Plan(setup, command, [matchup], None, run, programs=rollout_pool.PROGRAMS, uses_engine=False)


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
    played: GameLog, seats: Sequence[Mapping[str, Any]], chances: pd.DataFrame, departures: list[Departure]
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


review = python_function(ReviewRequest, Review)
