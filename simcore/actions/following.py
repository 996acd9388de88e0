"""Find the next small action of a strategy's answer, for learning by imitation."""

from simcore.actions.catalogue import (
    A_JOKER,
    A_NATURAL,
    A_TWO,
    DRAW,
    END_STEP,
    FIRST_DISCARD,
    NO,
    TAKE_PILE,
    YES,
    laying,
)
from simcore.actions.draft import Draft
from simcore.cards.kinds import ACE, BLACK_THREE, NO_CARD, WILD_MELD
from simcore.cards.melds import THE_WILD_MELD, Melds
from simcore.cards.packed import NO_RANKS
from simcore.cards.repeats import split_layer, with_canastas_shelved, with_top_first
from simcore.engine.decisions import PLAY, TAKE
from simcore.engine.state import Action
from simcore.engine.view import View
from simcore.jit import inline, outline
from simcore.jit.intrinsics import trailing_zeros

OFF_COURSE = -1


@outline
def action_toward(view: View, question: int, draft: Draft, answer: Action, allowed: int) -> int:
    """Return the first allowed action that brings the draft nearer to the answer, or OFF_COURSE if none does."""
    wanted = _actions_toward(view, question, draft, answer) & allowed
    return trailing_zeros(wanted) if wanted else OFF_COURSE


@inline
def _actions_toward(view: View, question: int, draft: Draft, answer: Action) -> int:
    if question not in (TAKE, PLAY):
        return 1 << (YES if answer.choice else NO)
    goal = answer.laid
    if question == TAKE and not draft.is_taking:
        return 1 << (TAKE_PILE if goal else DRAW)
    if not goal.holds(draft.laid):
        return 0
    if goal.cards == draft.laid.cards:
        if draft.is_taking or answer.choice == NO_CARD:
            return 1 << END_STEP
        return 1 << (FIRST_DISCARD + answer.choice) if 0 <= answer.choice < NO_CARD else 0

    missing = goal - draft.laid
    if not (view.rules.hand_and_foot and view.rules.shelves_canastas):
        return _actions_that_lay(missing)
    # Each meld of a rank must get its own wilds before the next is begun.
    melds, laid = view.melds, draft.laid
    if draft.is_taking and view.top <= ACE:
        goal = with_top_first(melds, goal, view.top)
    while goal:
        layer, goal = split_layer(melds, goal)
        laid_in_layer, laid = split_layer(melds, laid)
        if layer.cards.size > laid_in_layer.cards.size:
            return _actions_that_lay(missing) & _actions_that_fill(layer, laid_in_layer)
        melds = with_canastas_shelved(melds + layer)
    return 0


@inline
def _actions_that_lay(cards: Melds) -> int:
    """Return the set of the actions that lay one of these cards. A meld's jokers go before its twos."""
    actions = 0
    for rank in cards.naturals.kinds:
        actions |= 1 << laying(min(rank, BLACK_THREE), A_NATURAL)
    for rank in cards.wilds.kinds | (THE_WILD_MELD if cards.wild_meld else NO_RANKS):
        actions |= 1 << laying(rank, A_JOKER if rank in cards.jokers else A_TWO)
    return actions


@inline
def _actions_that_fill(layer: Melds, laid: Melds) -> int:
    """Return the set of the actions that lay a natural or a wild where `laid` has fewer than the layer."""
    either_wild = 1 << A_TWO | 1 << A_JOKER
    actions = either_wild << laying(WILD_MELD, A_NATURAL) if layer.wild_meld > laid.wild_meld else 0
    for rank in layer.naturals.without(laid.naturals).kinds:
        actions |= 1 << laying(rank, A_NATURAL)
    for rank in layer.wilds.without(laid.wilds).kinds:
        actions |= either_wild << laying(rank, A_NATURAL)
    return actions
