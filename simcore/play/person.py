"""`Person`: the seat of a human player, who builds a turn in small steps and may take them back.

Cards that he lays are only set out. They reach the game together with the take or the discard, which is when the
rule book can judge the turn. The methods that return an `Action` change nothing, so that a tutor can look first.
"""

import functools
from collections.abc import Sequence

from simcore.cards.kinds import ACE, NO_CARD, WILD_MELD, plural
from simcore.cards.melds import NOTHING, Melds, lay
from simcore.cards.packed import WILDS, Ranks
from simcore.engine.faults import Fault, Reason, fault
from simcore.engine.rulebook.legality import judge_meld
from simcore.engine.rulebook.melding import judge_step
from simcore.engine.rulebook.pile import judge_take
from simcore.engine.solvers.moves import can_take, cheapest_take, one_step
from simcore.engine.state import Action, Phase
from simcore.engine.stepper import DRAW_FROM_STOCK, NO, PROCEED, YES, awaits_player, pending_view
from simcore.engine.view import View, view_of
from simcore.messages.errors import BadInput
from simcore.notation.explanations import explain
from simcore.notation.melds import Group, as_melds
from simcore.notation.steps import top_card_laid
from simcore.play.game_in_play import GameInPlay

SEAT = 0
QUESTIONS = (Phase.KEEP_THREE, Phase.SHOW_SPECIAL, Phase.ASK, Phase.PERMIT)


class Person:
    """The player in seat 0."""

    def __init__(self, play: GameInPlay, set_out: Sequence[Melds] = ()) -> None:
        self.play = play
        self.set_out = list(set_out)
        """What he has laid in each step of this turn, and may still take back."""

    @property
    def is_to_act(self) -> bool:
        return awaits_player(self.play.game) and self.play.seat == SEAT

    @property
    def may_lay(self) -> bool:
        """Whether it is his turn, and he is not being asked a question."""
        return self.is_to_act and self.play.phase in (Phase.TAKE, Phase.PLAY)

    @property
    def view(self) -> View:
        """His view, while he is to act."""
        return pending_view(self.play.game)

    @property
    def laid(self) -> Melds:
        return functools.reduce(self._then, self.set_out, NOTHING)

    def _then(self, laid: Melds, more: Melds) -> Melds:
        return one_step(self.view, laid, more)

    @property
    def may_keep_drawn_three(self) -> bool:
        """Whether he can still say, with his draw, that a three which comes is to be kept."""
        if (
            not self.is_to_act
            or self.play.phase != Phase.TAKE
            or self.play.pauses[-1].phase != Phase.KEEP_THREE
        ):
            return False
        return not _has_threes_to_table(view_of(self.play.pauses[-1]))

    @property
    def can_take_back(self) -> bool:
        if not self.is_to_act:
            return False
        has_just_taken = (
            self.play.phase == Phase.PLAY and self.play.pauses[-1].phase == Phase.TAKE and self.view.took
        )
        return self.play.phase == Phase.ASK or has_just_taken or (self.may_lay and bool(self.set_out))

    def objection(self) -> str:
        """Return why the turn could not end with the cards as they are set out, or "" if it could."""
        if not self.is_to_act or self.play.phase != Phase.PLAY or not self.set_out:
            return ""
        problem = judge_meld(self.view, self.laid)
        return self._explained(problem) if problem else ""

    # Steps that only set cards out, or take them back.

    def lay(self, cards: Sequence[int], onto: int | None = None) -> None:
        """Set out cards from the hand. `onto` is the rank of the meld that he chose for them, if any."""
        self._expect(Phase.TAKE, Phase.PLAY)
        if not cards:
            raise BadInput("First choose the cards to lay, by clicking them in your hand.")
        more = self._as_melds(cards, onto)
        view, laid = self.view, self._then(self.laid, more)
        if self.play.phase == Phase.TAKE and view.top in laid.ranks and judge_step(view, laid):
            laid += lay(view.top, 1)  # The meld is illegal as it is, but the top card may complete it.
        self._refuse(judge_step(view, laid))
        self.set_out.append(more)

    def take_back(self) -> None:
        """Undo the last step: cards that were set out, a take of the pile, or a discard that would go out."""
        if not self.can_take_back:
            raise BadInput(
                "There is nothing to take back. A draw or a discard is final, since it shows a card."
            )
        if self.set_out:
            self.set_out.pop()
        else:
            self.play.take_back()

    # Actions.

    def drawing(self) -> Action:
        self._expect(Phase.TAKE)
        self.play.after(DRAW_FROM_STOCK)
        return DRAW_FROM_STOCK

    def taking(self, cards: Sequence[int]) -> Action:
        """Return the take with these cards and those set out.

        If he has chosen none for the top card, a side that has opened spends least, and any other uses its pair.
        """
        self._expect(Phase.TAKE)
        view = self.view
        if view.top not in view.rules.takeable_tops:
            self._refuse(judge_take(view, NOTHING))
        top, rank = top_card_laid(view.top), view.top if view.top <= ACE else WILD_MELD
        take = self._then(
            self.laid, self._as_melds(cards, rank if set(cards) <= {view.top, *WILDS} else None)
        )
        if not take and view.opened and cheapest_take(view):
            return Action(cheapest_take(view), 0)
        if not take.only(Ranks.of(rank)) and not view.opened and view.hand.count(view.top) >= 2:
            take += top + top
        take += top
        self._refuse(judge_take(view, take))
        if not can_take(view, take):
            raise BadInput("Taking the pile like that would leave no legal way to end the turn.")
        return Action(take, 0)

    def discarding(self, cards: Sequence[int]) -> Action:
        """Return the end of the turn. If every card is laid, it goes out or walks into the foot."""
        self._expect(Phase.PLAY)
        if len(cards) != min(self.view.after(self.laid).hand.size, 1):
            raise BadInput("Choose exactly one card to throw.")
        action = Action(self.laid, cards[0] if cards else NO_CARD)
        self.play.after(action)
        return action

    def answering(self, yes: bool) -> Action:
        self._expect(*QUESTIONS)
        return YES if yes else NO

    def commit(self, action: Action, keeps_three: bool = False) -> None:
        """Play one of those actions. `keeps_three` goes with a draw, where `may_keep_drawn_three` allows it."""
        if keeps_three and not action.laid and self.may_keep_drawn_three:
            self.play.take_back()
            self.play.apply(YES)
        self.play.apply(action)
        # Cards that were set out before a draw stay set out, if they are legal without the top of the pile.
        stay = not action.laid and self.is_to_act and self.play.phase in (Phase.PLAY, Phase.SHOW_SPECIAL)
        if not stay or judge_step(self.view, self.laid):
            self.set_out = []
        self.go_on(with_bots=False)

    def go_on(self, with_bots: bool) -> None:
        """Play on to his next choice. That includes at most one bot's turn, and only if `with_bots` is true."""
        play = self.play
        while play.phase not in (Phase.SCORE, Phase.GAME_OVER):
            if play.phase == Phase.DEAL or (play.phase == Phase.TURN and play.seat == SEAT):
                play.apply(PROCEED)
            elif self.is_to_act:
                if play.phase != Phase.KEEP_THREE or _has_threes_to_table(self.view):
                    return
                play.apply(NO)  # He is asked with his draw instead.
            elif play.phase == Phase.TURN:
                if not with_bots:
                    return
                with_bots = False
                play.apply(PROCEED)
            else:
                play.apply(play.strategy_action())

    def next_deal(self) -> None:
        """Score the deal that has ended, and deal again unless the game is over."""
        if self.play.phase != Phase.SCORE:
            raise BadInput("The deal has not ended yet.")
        self.play.apply(PROCEED)
        self.go_on(with_bots=False)

    def _expect(self, *phases: Phase) -> None:
        if not self.is_to_act:
            raise BadInput("It is not your turn.")
        if self.play.phase not in phases:
            first = {
                Phase.TAKE: "First draw, or take the pile.",
                Phase.PLAY: "You have drawn. Now lay cards or throw one.",
            }
            raise BadInput(first.get(self.play.phase, "First answer the question."))

    def _as_melds(self, cards: Sequence[int], onto: int | None) -> Melds:
        """Return cards from the hand as melds. Wilds go with the one rank among them, or else `onto` a meld."""
        hand = self.view.after(self.laid).hand
        for card in set(cards):
            if cards.count(card) > hand.count(card):
                self._refuse(fault(Reason.NOT_HELD, Ranks.of(card)))
        ranks = {card for card in cards if card not in WILDS}
        if onto is not None and ranks - {onto}:
            raise BadInput(
                f"Only {'wilds' if onto == WILD_MELD else f'{plural(onto)} and wilds'} can go on that meld."
            )
        wilds = [card for card in cards if card in WILDS]
        if wilds and len(ranks) > 1:
            raise BadInput("Lay one meld at a time, so that it is clear where the wild goes.")
        if (
            len(ranks) > 1
            and len(ranks) == len(cards)
            and not ranks & set(self.view.after(self.laid).melds.ranks)
        ):
            raise BadInput("A meld is three or more cards of one rank. There are no runs in this game.")
        may_be_wild_meld = self.view.rules.wild_melds and (
            len(wilds) >= 3 or self.view.after(self.laid).melds.wild_meld
        )
        if wilds and not ranks and onto is None and not may_be_wild_meld:
            raise BadInput("To lay a wild, choose it and then click the meld that it goes on.")
        rank = next(iter(ranks), WILD_MELD if onto is None else onto)
        naturals = sum((lay(card, cards.count(card)) for card in ranks), NOTHING)
        return naturals + (as_melds([Group(wilds, rank)]) if wilds else NOTHING)

    def _refuse(self, problem: Fault) -> None:
        if problem:
            raise BadInput(self._explained(problem))

    def _explained(self, problem: Fault) -> str:
        return explain(problem, self.play.rules.options, self.view.minimum)


def _has_threes_to_table(view: View) -> bool:
    """Return whether the start of the turn could table a three: one in the hand, or in a talon not yet seen."""
    return bool(view.hand.only(view.rules.bonus_threes)) or view.talon_size(view.seat) > 0
