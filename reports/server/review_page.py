"""The routes of "Review": reviewing a game that was played here or uploaded, and stepping through it."""

import json
import threading
import warnings
from typing import Annotated, Any

from fastapi import APIRouter, Body
from pydantic import BaseModel

import simcore
from reports.content import answers
from reports.content.notes import KIND_NAMES, POINT_NOTE
from reports.content.review import luck_sentences
from reports.content.review.steps import review_steps
from reports.server.play_page import Games
from reports.server.runs import FINISHED, REVIEW, Runs
from reports.server.uploads import as_file
from simcore.experiments.requests import ReviewRequest
from simcore.inputs.parsing import number_within
from simcore.messages.errors import BadInput
from simcore.notation.position.recorded import read_record
from simcore.notation.records import legal_game
from simcore.play.person import SEAT

MOST_TURNS = 2000
_RECORD_FILE = "game.jsonl"


class _StoredSeat(BaseModel):
    by_kind: dict[str, float]


class _StoredResult(BaseModel):
    """The part of a review's result from which the totals are made."""

    seats: list[_StoredSeat]


def _add_review(runs: Runs, record: Any, seat: int, title: str, **more: Any) -> answers.Run:
    played = legal_game(record)
    if len(played.turns) > MOST_TURNS:
        raise BadInput(f"That game has {len(played.turns):,} turns, and the limit here is {MOST_TURNS:,}.")
    seat = number_within(seat, 0, played.rules.options.players - 1, "The seat")
    request = ReviewRequest.read({"record": _RECORD_FILE, "seat": seat})
    return runs.describe(runs.add(title, request, {_RECORD_FILE: json.dumps(record) + "\n"}, **more))


def _losses_by_kind(runs: Runs, reviews: list[answers.Run]) -> answers.Losses:
    """Return the mean loss in a game for each kind of decision, over all finished reviews."""
    seats = []
    for review in reviews:
        if review["state"] == FINISHED:
            path = runs.folder(review["id"]) / "run" / "result.json"
            try:
                seats += _StoredResult.model_validate_json(path.read_bytes()).seats
            except (OSError, ValueError):
                warnings.warn(f"The result of a review is damaged, and is left out: {path}.", stacklevel=1)
    kinds: list[answers.LossOfKind] = [
        {"name": name, "loss": sum(seat.by_kind.get(kind, 0) for seat in seats) / max(len(seats), 1)}
        for kind, name in KIND_NAMES.items()
    ]
    return {"games": len(seats), "kinds": sorted(kinds, key=lambda kind: -kind["loss"]), "note": POINT_NOTE}


def routes(games: Games, runs: Runs) -> APIRouter:
    router = APIRouter(prefix="/api/reviews")
    adding = threading.Lock()  # It keeps a game from being reviewed twice.

    @router.get("")
    def listing() -> answers.ReviewListing:
        runs.expect_a_run()
        reviews = runs.listing(reviews=True)
        reviewed = {review.get("game") for review in reviews}
        unreviewed = [
            game
            for game in games.listing()
            if game["is_over"] and not game["is_replay"] and game["id"] not in reviewed
        ]
        return {"reviews": reviews, "unreviewed": unreviewed, "losses": _losses_by_kind(runs, reviews)}

    @router.post("/upload")
    def upload(content: Annotated[bytes, Body()] = b"", name: str = "", seat: int = 0) -> answers.Run:
        with as_file(content, ".jsonl") as path:
            return _add_review(runs, read_record(path, None), seat, name[:80] or "An uploaded game")

    @router.post("/of-game/{identifier}")
    def of_game(identifier: str) -> answers.Run:
        with adding:
            for review in runs.listing(reviews=True):
                if review.get("game") == identifier:
                    return review
            title = f"Your game of {games.shelf.read(identifier)['setup']['began']}"
            return _add_review(runs, games.record(identifier), SEAT, title, game=identifier)

    @router.get("/{identifier}")
    def steps(identifier: str) -> answers.ReviewedGame:
        run, folder = runs.describe(identifier), runs.folder(identifier)
        if run["experiment"] != REVIEW or run["state"] != FINISHED:
            raise BadInput("That review is not finished.")
        review = simcore.load_run(folder / "run").result
        played = legal_game(read_record(folder / _RECORD_FILE, None))
        text = [f"The rules were {review.setup['rules_name']}.", *luck_sentences(review), POINT_NOTE]
        return {"text": text, "steps": review_steps(review, played)}

    return router
