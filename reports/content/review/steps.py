"""A reviewed game as steps for the browser: the table at each turn, with the chance of winning and any verdicts."""

import itertools
import json
from typing import Any

from reports.content.positions import play_picture, symbols
from reports.content.replay.page import deal_steps
from reports.content.review import seat_name, what_it_lost
from reports.rendering.cards import CardGroup, CardRow
from simcore import Review
from simcore.advice.grading import FINE
from simcore.engine.game import score_of
from simcore.execution.recording import DealLog, TurnLog
from simcore.notation.records import LegalGame


def review_steps(review: Review, played: LegalGame) -> list[dict[str, Any]]:
    options = played.rules.options
    names = review.setup["players"]
    if len(set(names)) < options.players:
        names = [seat_name(review, seat) for seat in range(options.players)]
    chances = {(row.deal, row.turn): row.chance for row in review.chances.itertuples()}
    costly = review.decisions[review.decisions["grade"] != FINE]
    steps = []
    for number, recorded in itertools.groupby(played.turns, key=lambda turn: turn.deal):
        turns = [TurnLog(turn.move, turn.before, turn.after) for turn in recorded]
        deal = DealLog(
            turns[0].before, turns, [score_of(turns[-1].after, side) for side in range(options.sides)]
        )
        for step in deal_steps(deal, number, names):
            here = costly[(costly["deal"] == number) & (costly["turn"] == step.turn)]
            verdicts = [_verdict(decision) for decision in here.itertuples()]
            steps.append({**step._asdict(), "chance": chances.get((number, step.turn)), "verdicts": verdicts})
    steps[-1]["chance"] = review.luck["result"]
    return steps


def _verdict(decision: Any) -> dict[str, Any]:
    position = json.loads(decision.position)
    return {
        "grade": decision.grade,
        "text": f"It lost {what_it_lost(decision)}. {decision.reason}",
        "rows": [
            CardRow("The hand was", [CardGroup("", symbols(position["hand"]))]),
            play_picture("Played", json.loads(decision.played)),
            play_picture("Better", json.loads(decision.best)),
        ],
    }
