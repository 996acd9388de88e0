"""The words of a hint at the table, and of the tutor's warning. Like `table`, they rest on no hidden card."""

import functools
from dataclasses import replace
from typing import NamedTuple

import simcore
from reports.content import answers
from reports.content.advise import plain_decision_sentence, reason_if_any
from reports.content.notes import whole_games
from reports.content.positions import play_picture, read_choice
from reports.rendering.cards import CardRow
from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING
from simcore.engine.state import Action, Move, Phase
from simcore.messages.errors import BadInput
from simcore.notation.plays import Play
from simcore.notation.position.position import Position
from simcore.notation.why_no_take import why_no_take
from simcore.play.sitting import Sitting
from simcore.play.tutor import position_to_advise_on, warning_about

_HINT_ROLLOUTS = 800


class Hint(NamedTuple):
    action: Action
    text: str
    picture: CardRow | None


def hint(sitting: Sitting) -> Hint:
    """Return the best thing to do now."""
    if not sitting.person.is_to_act:
        raise BadInput("It is not your turn.")
    found = _hint(sitting, sitting.changes)
    return found._replace(text=found.text + _from_the_start(sitting))


def _from_the_start(sitting: Sitting) -> str:
    return (
        " The play that is shown is instead of what you have laid in this turn."
        if sitting.person.set_out
        else ""
    )


@functools.lru_cache(maxsize=1)  # Following a hint asks for it a second time.
def _hint(sitting: Sitting, changes: int) -> Hint:
    play = sitting.play
    if position := position_to_advise_on(sitting.person):
        advice = simcore.advise(position.to_json(), strategy=sitting.adviser.label, rollouts=_HINT_ROLLOUTS)
        best = read_choice(advice.moves["keys"][0], position)
        if isinstance(best, Play) and not best.special:  # He has chosen not to show it already.
            if play.phase == Phase.TAKE:
                best = replace(best, meld=NOTHING, discard=NO_CARD)
            action = Action(best.take, 0) if play.phase == Phase.TAKE else Action(best.meld, best.discard)
            return Hint(action, _main_decision(advice, position), play_picture("Best", best))
    action = play.strategy_action(play.game.copy())
    if play.phase == Phase.TAKE:
        picture = play_picture("Best", Play.of(Move(action.laid, NOTHING, NO_CARD), play.game.table))
        return Hint(action, "This is how the computer would begin the turn again.", picture)
    if play.phase != Phase.PLAY:
        return Hint(
            action, f"The computer would choose the {'first' if action.choice else 'second'} answer.", None
        )
    picture = play_picture("Best", Play(NOTHING, action.laid, action.choice))
    return Hint(action, "This is how the computer would finish the turn.", picture)


def _main_decision(advice: simcore.Advice, position: Position) -> str:
    if advice.decisions.empty:
        cause = "" if position.drawn else why_no_take(position.view, position.rules.options)
        return f"You have no other choice. {cause}".strip()
    # The first decision with a reason is the one that is worth a word.
    decisions = list(advice.decisions.itertuples())
    decision = next(filter(reason_if_any, decisions), decisions[0]) if position.drawn else decisions[0]
    return f"{plain_decision_sentence(decision)} {reason_if_any(decision)}".strip()


def tutors_warning(sitting: Sitting, action: Action) -> answers.Help | None:
    """Return what the tutor says of an action, or None if he lets it pass."""
    graded = warning_about(sitting.person, action, sitting.adviser)
    if graded is None:
        return None
    cost = graded.cost
    lost = f"{whole_games(100 * cost.loss.value, 'more')} in 100"
    if cost.by_points:
        lost = f"{cost.points_lost:,.0f} points in this deal"
    text = f"That looks like a {cost.grade}: it loses about {lost}."
    return {
        "text": f"{text} {cost.reason}{_from_the_start(sitting)}",
        "picture": play_picture("Better", graded.best),
    }
