"""What to throw."""

from dataclasses import dataclass

from simcore.api import (
    BLACK_THREE,
    CANASTA_SIZE,
    NATURALS,
    NO_CARDS,
    NO_RANKS,
    WILDS,
    Cards,
    Ranks,
    Value,
    View,
    discards,
    inline,
)
from strategies.tactics.sevens_and_aces import crowded_ranks, hard_to_meld


@inline
def feeding_ranks(view: View) -> Ranks:
    """The ranks that the next player could lay off to take the pile."""
    if view.frozen_for(view.next_side):
        return NO_RANKS
    theirs = view.their_melds
    takes_onto_canastas = view.rules.take_onto_canasta and not view.rules.closed_canastas
    return theirs.ranks if takes_onto_canastas else theirs.ranks - theirs.canastas


def careful_discard(view: View, freeze_at: int) -> int:
    """A black three; else the lowest of the least held naturals, and not into the opponents' melds.

    From a pile of `freeze_at` cards, a wild is thrown to freeze it against opponents who have opened.
    """
    allowed = discards(view)
    first = (allowed & Ranks.of(BLACK_THREE)).otherwise(allowed & crowded_ranks(view))
    if first:
        return first.lowest
    if allowed & WILDS and should_freeze(view, freeze_at, 1):
        return (allowed & WILDS).lowest
    safe = ((allowed & NATURALS) - view.their_melds.ranks).otherwise(
        (allowed & NATURALS) - feeding_ranks(view)
    )
    choices = safe.otherwise(allowed)
    return (
        (choices & view.hand.exactly(1)).otherwise(choices & view.hand.exactly(2)).otherwise(choices).lowest
    )


@inline
def should_freeze(view: View, pile: int, melds: int) -> bool:
    """Whether a pile of `pile` cards lies open to a next side that has `melds` melds."""
    if view.pile.size < pile or view.rules.frozen_never or view.frozen_for(view.next_side):
        return False
    return len(view.their_melds.ranks) >= melds


@inline
def use_in_hand(view: View, card: int, baiting: bool) -> float:
    """What keeping a natural is worth: nothing for a single, 1 for one of a pair, more if it can be laid."""
    held = view.hand.count(card)
    is_full = view.rules.closed_canastas and view.melds.sizes.count(card) >= CANASTA_SIZE
    if is_full or card in view.closed_ranks:
        return -1.0
    if card in hard_to_meld(view):
        return -0.25 * held
    if baiting and held == 3:
        return -0.5
    return min(held, 3) - 1 + (card in view.melds.cards and not view.frozen)


@dataclass(frozen=True, slots=True)
class Outlook(Value):
    """What is believed of the next player's hand."""

    lays_off: Ranks
    known: Cards
    thrown: Cards
    unseen: Cards
    share: float
    """The chance that he holds any one unseen card."""
    single_will_do: bool
    """Whether a natural and a wild would take the pile."""


def outlook(view: View, counts_cards: bool) -> Outlook:
    """A player who does not count cards sees only his hand and the melds."""
    seat = view.next_seat
    known, thrown, unseen = view.known(seat), view.discarded(seat), view.unseen
    if not counts_cards:
        known, thrown, unseen = NO_CARDS, NO_CARDS, view.rules.deck - view.hand
        for side in range(view.rules.sides):
            unseen -= view.melds_of(side).cards + view.threes_of(side)
    share = (view.hand_size(seat) - known.size) / max(unseen.size, 1)
    return Outlook(
        feeding_ranks(view),
        known,
        thrown,
        unseen,
        share,
        view.rules.take_with_wild and not view.frozen_for(view.next_side),
    )


@inline
def meld_risk(view: View, belief: Outlook, card: int) -> float:
    """1 if the next player could lay this card off to take the pile; half that on a canasta."""
    if card not in belief.lays_off:
        return 0.0
    return 0.5 if view.their_melds.sizes.count(card) >= CANASTA_SIZE else 1.0


@inline
def hand_risk(view: View, belief: Outlook, card: int, trust: float) -> float:
    """Roughly the chance that the next player holds the cards to take this one.

    `trust`, from 0 to 1, discounts a rank that he has thrown himself.
    """
    rules = view.rules
    if rules.closed_canastas and view.their_melds.sizes.count(card) > CANASTA_SIZE - 3:
        return 0.0
    if rules.canasta_closes_rank and card in view.melds.canastas:
        return 0.0
    known, expected = belief.known.count(card), belief.unseen.count(card) * belief.share
    if card in belief.thrown:
        expected *= 1 - trust
    # Players keep what matches, so they hold pairs more often than chance alone would deal them.
    one_more = expected / (0.6 + expected)
    single, pair = (one_more, one_more * one_more) if known == 0 else (1.0, one_more if known == 1 else 1.0)
    return pair + 0.4 * (single - pair) * belief.single_will_do
