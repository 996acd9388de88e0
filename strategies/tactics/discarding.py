"""Tactics for choosing a discard: what a card is worth to the hand, and what it could give away."""

from dataclasses import dataclass

from simcore.api import (
    BLACK_THREE,
    CANASTA_SIZE,
    NATURALS,
    NO_CARDS,
    WILDS,
    Cards,
    Ranks,
    Value,
    View,
    discards,
    inline,
)
from simcore.api import feeding_ranks as feeding_ranks
from strategies.tactics.books import worst_three
from strategies.tactics.sevens_and_aces import crowded_ranks, hard_to_meld

# A player who is expected to hold this many unseen cards of a rank is as likely as not to hold one. It is low
# because players keep what matches, and so hold pairs more often than chance alone would deal them.
_EVEN_ODDS_AT = 0.6
# The chance that a player with a single natural takes the pile with it and a wild, where that is allowed.
_TAKES_WITH_WILD = 0.4


def careful_discard(view: View, freeze_at: int) -> int:
    """Return a discard that breaks up as little as possible and does not fit the next side's melds.

    A three goes first, then a seven or ace that risks a fine. If the pile has `freeze_at` cards or more
    and the next side has opened, a wild is thrown to freeze it.
    """
    allowed = discards(view)
    urgent = (allowed & Ranks.of(BLACK_THREE)).otherwise(allowed & crowded_ranks(view))
    if view.rules.hand_and_foot:
        urgent = worst_three(allowed)
    if urgent:
        return urgent.lowest
    wilds = allowed & WILDS
    if wilds and should_freeze(view, freeze_at, 1):
        return wilds.lowest
    naturals = allowed & NATURALS
    if view.rules.hand_and_foot and view.frozen_for(view.next_side):
        naturals = (naturals - view.melds.ranks).otherwise(naturals)
        return (naturals & view.hand.exactly(1)).otherwise(naturals).otherwise(allowed).lowest
    safe = (naturals - view.their_melds.ranks).otherwise(naturals - feeding_ranks(view))
    choices = safe.otherwise(allowed)
    singles = choices & view.hand.exactly(1)
    pairs = choices & view.hand.exactly(2)
    return singles.otherwise(pairs).otherwise(choices).lowest


@inline
def should_freeze(view: View, pile: int, melds: int) -> bool:
    """Return whether to freeze the pile against the next side.

    The pile must have at least `pile` cards and not yet be frozen for them, and they must have at least
    `melds` melds.
    """
    if view.pile.size < pile or view.rules.frozen_never or view.frozen_for(view.next_side):
        return False
    return len(view.their_melds.ranks) >= melds


@inline
def use_in_hand(view: View, card: int, baiting: bool) -> float:
    """Return what keeping a natural is worth: 0 for a single, 1 for one of a pair, more if it can be laid.

    A card that the player would rather be rid of is worth less than 0. With `baiting`, so is one of three of
    a kind, since throwing it may draw a fourth from the previous player.
    """
    held = view.hand.count(card)
    meld_is_full = view.rules.closed_canastas and view.melds.sizes.count(card) >= CANASTA_SIZE
    if meld_is_full or card in view.closed_ranks:
        return -1.0
    if card in hard_to_meld(view):
        return -0.25 * held
    if baiting and held == 3:
        return -0.5
    companions = min(held, 3) - 1
    can_lay_off = card in view.melds.cards and not view.frozen
    return companions + int(can_lay_off)


@dataclass(frozen=True, slots=True)
class Outlook(Value):
    """What the player believes about the next player's hand."""

    lays_off: Ranks
    """The ranks that the next player could lay off to take the pile."""
    known: Cards
    """The cards that he picked up and still holds."""
    thrown: Cards
    """The cards that he has discarded in this deal."""
    unseen: Cards
    """The cards that could be anywhere: in the stock, or in any other hand."""
    share: float
    """The chance that he holds any one unseen card."""
    single_will_do: bool
    """Whether he could take the pile with one natural and a wild."""


def outlook(view: View, counts_cards: bool) -> Outlook:
    """Return what the player believes about the next player's hand.

    A player who does not count cards goes only by his own hand and by the melds and threes on the table.
    """
    seat = view.next_seat
    known = view.known(seat)
    thrown = view.discarded(seat)
    unseen = view.unseen
    if not counts_cards:
        known = thrown = NO_CARDS
        unseen = view.rules.deck - view.hand
        for side in range(view.rules.sides):
            unseen -= view.melds_of(side).all_cards + view.threes_of(side)
    share = (view.hand_size(seat) - known.size) / max(unseen.size, 1)
    single_will_do = view.rules.take_with_wild and not view.frozen_for(view.next_side)
    return Outlook(feeding_ranks(view), known, thrown, unseen, share, single_will_do)


@inline
def meld_risk(view: View, belief: Outlook, card: int) -> float:
    """Return 1 if the next player could lay this card off to take the pile, 0.5 if on a canasta, else 0."""
    if card not in belief.lays_off:
        return 0.0
    return 0.5 if view.their_melds.sizes.count(card) >= CANASTA_SIZE else 1.0


@inline
def hand_risk(view: View, belief: Outlook, card: int, trust: float) -> float:
    """Return roughly the chance that the next player holds the cards to take the pile with this one on top.

    `trust`, from 0 to 1, discounts a rank that he has thrown himself.
    """
    rules = view.rules
    # Their meld needs room for a pair and the top card.
    if rules.closed_canastas and view.their_melds.sizes.count(card) > CANASTA_SIZE - 3:
        return 0.0
    if rules.canasta_closes_rank and card in view.melds.canastas:
        return 0.0

    known = belief.known.count(card)
    expected = belief.unseen.count(card) * belief.share
    if card in belief.thrown:
        expected *= 1 - trust
    has_one_more = expected / (_EVEN_ODDS_AT + expected)
    if known == 0:
        has_single = has_one_more
        has_pair = has_one_more * has_one_more
    else:
        has_single = 1.0
        has_pair = has_one_more if known == 1 else 1.0
    # Multiplying by the flag, in place of testing it, saves a branch.
    return has_pair + _TAKES_WITH_WILD * (has_single - has_pair) * belief.single_will_do
