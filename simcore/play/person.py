"""`Person`: the seat of a human player, who builds a turn in small steps and may take them back.

Cards that he lays are only set out. They reach the game together with the take or the discard, which is when the
rule book can judge the turn. The methods that return an `Action` change nothing, so that a tutor can look first.
"""

import contextlib
import functools
from collections.abc import Sequence

from simcore.cards.kinds import ACE, NO_CARD, WILD_MELD, plural
from simcore.cards.melds import NOTHING, Melds, each_meld, lay
from simcore.cards.packed import NO_CARDS, NO_RANKS, WILDS, Cards, Ranks
from simcore.cards.repeats import overflowing
from simcore.engine.faults import Fault, Reason, fault
from simcore.engine.rulebook.legality import judge_meld
from simcore.engine.rulebook.melding import judge_step
from simcore.engine.rulebook.pile import judge_take
from simcore.engine.solvers.moves import can_take, cheapest_take, one_step
from simcore.engine.state import Action, Phase
from simcore.engine.stepper import (
    DRAW_FROM_STOCK,
    NO,
    PROCEED,
    YES,
    awaits_player,
    pending,
    pending_view,
    planned_melds,
)
from simcore.engine.view import View, view_of
from simcore.messages.errors import BadInput
from simcore.notation.card_names import cards_in_words, meld_names
from simcore.notation.explanations import explain
from simcore.notation.melds import Group, as_melds
from simcore.notation.steps import top_card_laid
from simcore.notation.why_no_take import why_no_take
from simcore.play.game_in_play import GameInPlay

SEAT = 0
QUESTIONS = (Phase.KEEP_THREE, Phase.SHOW_SPECIAL, Phase.ASK, Phase.PERMIT)


class Person:
    """The player in seat 0."""

    def __init__(self, play: GameInPlay, set_out: Sequence[Melds] = (), is_asked: bool = True) -> None:
        self.play = play
        self.is_asked = is_asked
        """Whether a partner asks him before going out, wherever the rules leave that choice."""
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

    @property
    def on_show(self) -> Melds:
        """The cards that he has put on the table in this turn, and that the game has not yet played."""
        if not self.is_to_act:
            return NOTHING
        return planned_melds(self.play.game) if self.play.phase == Phase.ASK else self.laid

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
        self.set_out.append(self.laying(cards, onto))

    def laying(self, cards: Sequence[int], onto: int | None = None) -> Melds:
        """Return the melds that `lay` would set out, and change nothing."""
        self._expect(Phase.TAKE, Phase.PLAY)
        if not cards:
            raise BadInput("First choose the cards to lay, by clicking them in your hand.")
        more = self._as_melds(cards, onto)
        view, laid = self.view, self._then(self.laid, more)
        problem = judge_step(view, laid)
        if problem and self._is_completed_by_top(laid):
            return more
        if problem.reason in (Reason.TOO_FEW_CARDS, Reason.TOO_FEW_NATURALS):
            melds = view.after(self.laid).melds
            if problem.ranks & (melds.canastas | overflowing(melds, more)):
                raise BadInput(
                    "A canasta is closed at seven cards, and that leaves too few cards to start another "
                    f"meld of {meld_names(problem.ranks)}."
                )
        self._refuse(problem)
        return more

    def _is_completed_by_top(self, laid: Melds) -> bool:
        view = self.view
        if self.play.phase != Phase.TAKE or view.top not in laid.ranks:
            return False
        return not judge_step(view, laid + lay(view.top, 1)) and bool(cheapest_take(view))

    def take_back(self) -> None:
        """Undo the last step: cards that were set out, a take of the pile, or a discard that would go out."""
        if not self.can_take_back:
            raise BadInput(
                "There is nothing to take back. A draw or a discard is final, since it shows a card."
            )
        if self.set_out and self.play.phase != Phase.ASK:
            self.set_out.pop()
        else:
            self.play.take_back()

    def places_for(self, cards: Sequence[int]) -> tuple[Ranks, bool]:
        """Return the melds on which these cards could be laid, and whether they could throw or take the pile."""
        ranks, suit_pile = NO_RANKS, False
        if not self.may_lay:
            return ranks, suit_pile
        are_all_wild = set(cards) <= set(WILDS)
        melds = self.view.after(self.laid).melds
        for onto in [*melds.ranks, WILD_MELD] if are_all_wild else [None]:
            with contextlib.suppress(BadInput):
                for rank, _ in each_meld(self.laying(cards, onto)):
                    ranks |= Ranks.of(rank)
        with contextlib.suppress(BadInput):
            (self.taking if self.play.phase == Phase.TAKE else self.discarding)(cards)
            suit_pile = True
        return ranks, suit_pile

    # Actions.

    def drawing(self) -> Action:
        self._expect(Phase.TAKE)
        self.play.after(DRAW_FROM_STOCK)
        return DRAW_FROM_STOCK

    def taking(self, cards: Sequence[int]) -> Action:
        """Return the take with these cards and those set out.

        If he has chosen none for the top card, it is laid off, or else with his pair. No wild is spent unasked.
        """
        self._expect(Phase.TAKE)
        view = self.view
        if cause := why_no_take(view, self.play.rules.options):
            raise BadInput(cause)
        top, rank = top_card_laid(view.top), view.top if view.top <= ACE else WILD_MELD
        chosen = self._then(
            self.laid, self._as_melds(cards, rank if set(cards) <= {view.top, *WILDS} else None)
        )
        take, has_none_for_top = chosen + top, not chosen.only(Ranks.of(rank))
        if has_none_for_top and not can_take(view, take):
            cheapest = cheapest_take(view).only(Ranks.of(rank))
            if (
                view.top <= ACE
                and view.hand.count(view.top) >= 2
                and not (view.opened and cheapest.cards.wilds)
            ):
                take = chosen + (cheapest if view.opened else lay(rank, 3))
            elif cheapest.cards.wilds:
                needed = cards_in_words(cheapest.cards - top.cards)
                raise BadInput(f"Taking the pile spends a wild. To do that, first choose {needed}.")
        problem = judge_take(view, take)
        if problem.reason == Reason.FROZEN:
            raise BadInput(f"The pile is frozen for you, so choose two {plural(view.top)} to take it with.")
        if problem.reason == Reason.TAKE_BELOW_MINIMUM:
            raise BadInput(f"{self._explained(problem)} Lay more cards first, and then take the pile.")
        self._refuse(problem)
        if not can_take(view, take):
            raise BadInput("Taking the pile like that would leave no legal way to end the turn.")
        return Action(take, 0)

    def discarding(self, cards: Sequence[int]) -> Action:
        """Return the end of the turn. If every card is laid, it goes out or walks into the foot."""
        self._expect(Phase.PLAY)
        if len(cards) != min(self.view.after(self.laid).hand.size, 1):
            raise BadInput("A turn ends with one card on the pile, so choose exactly one to throw.")
        action = Action(self.laid, cards[0] if cards else NO_CARD)
        self.play.after(action)
        return action

    def answering(self, yes: bool) -> Action:
        self._expect(*QUESTIONS)
        return YES if yes else NO

    def commit(self, action: Action, keeps_three: bool = False) -> Cards:
        """Play one of those actions, and return any cards that he had set out and must now take back.

        `keeps_three` goes with a draw, where `may_keep_drawn_three` allows it.
        """
        play, phase, set_out = self.play, self.play.phase, self.set_out
        if keeps_three and not action.laid and self.may_keep_drawn_three:
            play.take_back()
            play.apply(YES)
        if phase == Phase.PLAY and action.laid != self.laid:
            set_out = [action.laid] if action.laid else []
        on_show = action.laid if phase == Phase.PLAY else self.on_show
        pauses_before, foot_was_down = len(play.pauses), bool(play.game.packets[SEAT])
        play.apply(action)
        self.set_out = []
        self.go_on(with_bots=False)
        is_same_turn = self.is_to_act and len(play.pauses) > pauses_before
        took = phase == Phase.TAKE and action.laid
        if not is_same_turn or took or foot_was_down != bool(play.game.packets[SEAT]):
            return NO_CARDS
        # The cards were only set out, so they stay as far as they are legal.
        self.set_out = list(set_out) if play.phase != Phase.TAKE else []
        while self.set_out and self._cannot_stay_set_out():
            self.set_out.pop()
        return on_show.cards.without(self.on_show.cards)

    def _cannot_stay_set_out(self) -> bool:
        view = self.view
        return bool(judge_meld(view, self.laid) if view.refused else judge_step(view, self.laid))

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
            elif play.phase == Phase.ASK and pending(play.after(YES)).seat == SEAT:
                play.apply(YES if self.is_asked else NO)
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
        if problem.reason == Reason.NO_WILD_MELDS:  # The usual message tells how to write the play down.
            return "Wilds cannot form a meld of their own under these rules."
        if problem.reason == Reason.TOO_FEW_CARDS:
            return f"A meld needs at least three cards, so choose more with the {meld_names(problem.ranks)}."
        if problem.reason == Reason.BELOW_MINIMUM:
            needs = f"Your side needs {self.view.minimum} points to open, and you have laid {problem.number}."
            return f"{needs} Lay more, or take them back."
        return explain(problem, self.play.rules.options, self.view.minimum)


def _has_threes_to_table(view: View) -> bool:
    """Return whether the start of the turn could table a three: one in the hand, or in a talon not yet seen."""
    return bool(view.hand.only(view.rules.bonus_threes)) or view.talon_size(view.seat) > 0
