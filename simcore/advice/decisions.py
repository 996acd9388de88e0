"""Split a play into the decisions that a player thinks in, and say how a play answers each.

The kinds are listed from the first that a player settles to the last. Two plays differ in the first kind that they
answer differently, and the later kinds then follow from that.
"""

from collections.abc import Iterable
from typing import NamedTuple

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import Melds
from simcore.engine.rulebook.going_out import goes_out
from simcore.engine.view import View
from simcore.notation.card_names import a_card, melds_in_words
from simcore.notation.plays import Play

PILE, GOING_OUT, OPENING, MELDING, DISCARD = KINDS = ("pile", "going-out", "opening", "melding", "discard")


class Answer(NamedTuple):
    """How a play answers one decision."""

    order: str
    """The answer as an instruction, such as "take the pile"."""
    doing: str
    """The answer as it follows "better than", such as "taking the pile"."""


_OPEN = Answer("open now", "opening now")
_WAIT = Answer("wait to open", "waiting")


class Decisions:
    """The decisions of one position."""

    def __init__(self, view: View, drawn: bool, hidden_pile: int) -> None:
        self._view = view
        self._drawn = drawn
        self._hidden_pile = hidden_pile
        self._known_answers: dict[Play, dict[str, Answer]] = {}

    def ends_deal(self, move: Play) -> bool:
        """Return whether the play goes out or shows a special hand."""
        if move.special or not self._is_whole_turn(move):
            return move.special
        before_melding = self._view.after_take(move.take) if move.take else self._view
        return bool(goes_out(before_melding.after(move.meld)))

    def answers(self, move: Play) -> dict[str, Answer]:
        """Return the play's answer to each decision that it settles, in the order of KINDS."""
        if move not in self._known_answers:
            self._known_answers[move] = self._find_answers(move)
        return self._known_answers[move]

    def _find_answers(self, move: Play) -> dict[str, Answer]:
        answers = {}
        if not self._drawn:
            answers[PILE] = self._pile_answer(move)
        if self._is_whole_turn(move):
            answers[GOING_OUT] = self._going_out_answer(move)
        if self.ends_deal(move):
            return answers
        if self._drawn and not self._view.opened:
            answers[OPENING] = _OPEN if move.meld else _WAIT
        if move.take or move.meld or (self._drawn and self._view.opened):
            laid = melds_in_words(move.take + move.meld) or "nothing"
            answers[MELDING] = Answer(f"lay {laid}", f"laying {laid}")
        if move.discard != NO_CARD:
            answers[DISCARD] = Answer(f"throw {a_card(move.discard)}", f"throwing {a_card(move.discard)}")
        return answers

    def contrast(self, kind: str, best: Play, rival: Play) -> tuple[str, str]:
        """Return how two plays answer a decision, such as "taking the pile" and "drawing"."""
        if kind not in self.answers(best):  # They are two ways of going out.
            return "the better play", "the other"
        return self.answers(best)[kind].doing, self._alternative(kind, best, rival)

    def first_choice(self, move: Play, candidates: Iterable[Play]) -> str:
        """Return the first kind of decision in which some other candidate differs from a play."""
        rivals = self.rivals(move, candidates)
        return next((kind for kind in KINDS if kind in rivals), MELDING)

    def _alternative(self, kind: str, best: Play, rival: Play) -> str:
        """Return the rival's answer. Of its melds, it names only those that differ."""
        best_laid, rival_laid = best.take + best.meld, rival.take + rival.meld
        if kind == MELDING and best_laid and rival_laid:
            if more := _surplus(rival_laid, best_laid):
                return f"also laying {more}"
            if fewer := _surplus(best_laid, rival_laid):
                return f"keeping back {fewer}"
        return self.answers(rival)[kind].doing

    def kind_of_difference(self, first: Play, second: Play) -> str:
        """Return the first kind of decision in which two different plays part."""
        first_answers, second_answers = self.answers(first), self.answers(second)
        differing = (kind for kind in KINDS if first_answers.get(kind) != second_answers.get(kind))
        return next(differing, MELDING)  # Two ways of going out differ only in what they lay.

    def rivals(self, best: Play, ranked: Iterable[Play]) -> dict[str, Play]:
        """Return, for each decision of `best`, the first of the `ranked` plays that answers it otherwise."""
        best_answers = self.answers(best)
        rivals: dict[str, Play] = {}
        for move in ranked:
            answers = self.answers(move)
            differing = [
                kind for kind in best_answers if kind in answers and answers[kind] != best_answers[kind]
            ]
            # A play that lays other cards may still be the best one with another discard.
            for kind in differing if differing[:1] == [MELDING] else differing[:1]:
                rivals.setdefault(kind, move)
        return rivals

    def _is_whole_turn(self, move: Play) -> bool:
        return self._drawn or (not move.is_draw and not self._hidden_pile)

    def _pile_answer(self, move: Play) -> Answer:
        if move.take:
            return Answer("take the pile", "taking the pile")
        if self._view.stock:
            return Answer("draw from the stock", "drawing")
        return Answer("leave the pile", "leaving the pile")

    def _going_out_answer(self, move: Play) -> Answer:
        if move.special:
            return Answer("show the special hand", "showing the special hand")
        if self.ends_deal(move):
            return Answer("go out", "going out")
        return Answer("play on", "playing on")


def _surplus(larger: Melds, smaller: Melds) -> str:
    """Return the cards that `larger` lays beyond `smaller`, or "" unless it lays all of those in the same melds."""
    return melds_in_words(larger - smaller) if larger.holds(smaller) else ""
