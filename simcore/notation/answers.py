"""Read what a program answers to a position, and turn it into the stepper's actions."""

from typing import Any

from simcore.cards.melds import NOTHING
from simcore.engine.decisions import DISCARD_ONLY, PLAY, SHOW_SPECIAL, TAKE
from simcore.engine.faults import Fault
from simcore.engine.rulebook.discarding import discards, judge_discard
from simcore.engine.rulebook.going_out import empties_hand
from simcore.engine.rulebook.special_hands import judge_special
from simcore.engine.state import Action, Table
from simcore.engine.stepper import DRAW_FROM_STOCK, NO, YES
from simcore.engine.view import View
from simcore.inputs.schemas import validated
from simcore.messages.errors import BadInput
from simcore.notation.case_schemas import Flag, WrittenMove
from simcore.notation.cases import bare_three_in_hand
from simcore.notation.explanations import explain
from simcore.notation.plays import QUESTIONS, Play, UnplayableMove, read_play
from simcore.rules.options import Options


class WrittenAnswer(WrittenMove):
    """A move, a draw, or the reply to a question."""

    what = "an answer"

    draw: Flag = False
    yes: Flag | None = None


class AnswerReader:
    """Reads one seat's answers. One answer may settle two of the engine's questions, so it remembers the rest."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._rest: tuple[tuple[Any, ...], Action] | None = None
        """What the view will be at the next PLAY, and the action that has been given for it."""

    def remembered(self, question: int, view: View) -> Action | None:
        """Return the action for this question, if the previous answer gave it."""
        rest, self._rest = self._rest, None
        if rest and question == PLAY and rest[0] == _facts_of(view) and not view.refused:
            return rest[1]
        return None

    def read(self, answer: Any, question: int, view: View) -> Action:
        """Return the action that an answer gives, or raise `BadInput`. The engine judges whether it is legal."""
        written = validated(WrittenAnswer, answer)
        lays_or_discards = bool(written.meld or written.discard or written.special)
        if question in QUESTIONS:
            if written.yes is None or lays_or_discards or written.draw or written.take is not None:
                raise BadInput('The position has a question. Answer {"yes": true} or {"yes": false}.')
            return YES if written.yes else NO
        if written.yes is not None:
            raise BadInput("The position has no question, so the answer cannot be a yes or a no.")
        if written.foot_meld:
            raise BadInput("The foot is not seen yet. Stop after meld, and the player is asked again.")
        draws = written.draw or written.passes
        if question != TAKE:
            if draws or written.take is not None:
                raise BadInput(
                    "The player has already drawn or taken the pile. Answer with meld and discard."
                )
            return self._after_draw(written, question, view)
        if draws == (written.take is not None) or (draws and lays_or_discards) or written.special:
            raise BadInput('The player has not drawn yet. Answer {"draw": true} alone, or a move with take.')
        return DRAW_FROM_STOCK if draws else self._take(written, view)

    def _take(self, written: WrittenAnswer, view: View) -> Action:
        play = self._play_of(written, view, view._table)
        if (written.meld or written.discard) and (view.hand + view.takeable).holds(play.take.cards):
            after = view.after_take(play.take)
            self._rest = _facts_of(after), self._ending(play, after)
        return Action(play.take, 0)

    def _after_draw(self, written: WrittenAnswer, question: int, view: View) -> Action:
        if written.special:
            if written.meld or written.discard:
                raise BadInput("A special hand is the whole move. Leave out meld and discard.")
            if question == SHOW_SPECIAL:
                return YES
            self._refuse(judge_special(view), view)
            return Action(NOTHING, discards(view).lowest)  # Another player chose for it not to show the hand.
        table = view._table
        if table.rules.shelves_canastas and view.melds != view.earlier_melds:
            table = table.copy()
            table.sides[view.side].melds = view.melds
        action = self._ending(self._play_of(written, view, table), view)
        if question == SHOW_SPECIAL:
            self._rest = _facts_of(view), action
            return NO
        if question == DISCARD_ONLY and action.laid and action.choice not in discards(view):
            return Action(NOTHING, discards(view).lowest)  # Another player chose the cards to lay.
        return action

    def _play_of(self, written: WrittenAnswer, view: View, table: Table) -> Play:
        try:
            return read_play(written, self._options, table, bare_three_in_hand(self._options))
        except UnplayableMove as error:
            raise BadInput(explain(error.fault, self._options, view.minimum)) from None

    def _ending(self, play: Play, view: View) -> Action:
        """Return the action for PLAY. The engine asks for no discard of a last card, so that one is judged here."""
        if view.hand.size <= play.meld.cards.size + 1 and view.hand.holds(play.meld.cards):
            after = view.after(play.meld)
            if empties_hand(after) and play.discard != after.hand.kinds.lowest:
                self._refuse(judge_discard(after, play.discard), view)
        return Action(play.meld, play.discard)

    def _refuse(self, problem: Fault, view: View) -> None:
        if problem:
            raise BadInput(explain(problem, self._options, view.minimum))


def _facts_of(view: View) -> tuple[Any, ...]:
    return view.hand, view.melds, view.took, view.stock
