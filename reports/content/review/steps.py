"""A reviewed game as steps for the browser: the table at each turn, with the chance of winning and any verdicts."""

from typing import Any, cast

from reports.content import answers
from reports.content.positions import card_group, play_picture, read_case
from reports.content.replay.page import deal_steps
from reports.content.review import seat_name, what_it_lost
from reports.rendering.cards import CardRow
from simcore import Review
from simcore.advice.grading import FINE
from simcore.notation.logs import GameLog
from simcore.rules.loading import Rules


def review_steps(review: Review, played: GameLog) -> list[answers.ReviewStep]:
    options = played.rules.options
    names = [seat_name(review, seat) for seat in range(options.players)]
    chances = {(row.deal, row.turn): row.chance for row in review.chances.itertuples()}
    costly = review.decisions[review.decisions["grade"] != FINE]
    steps: list[answers.ReviewStep] = []
    for number, deal in enumerate(played.deals, 1):
        for step in deal_steps(deal, number, names):
            here = costly[(costly["deal"] == number) & (costly["turn"] == step.turn)]
            verdicts = [_verdict(decision, played.rules) for decision in here.itertuples()]
            steps.append(
                cast(
                    answers.ReviewStep,
                    {**step._asdict(), "chance": chances.get((number, step.turn)), "verdicts": verdicts},
                )
            )
    steps[-1]["chance"] = review.luck["result"]
    return steps


def _verdict(decision: Any, rules: Rules) -> answers.Verdict:
    position, played, best = read_case(decision, rules)
    return {
        "grade": decision.grade,
        "text": f"It lost {what_it_lost(decision)}. {decision.reason}",
        "rows": [
            CardRow("The hand was", [card_group(position.view.hand)]),
            play_picture("Played", played),
            play_picture("Better", best),
        ],
    }
