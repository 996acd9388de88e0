"""Gather what everyone knows about one seat that hints at the cards which it holds."""

from dataclasses import dataclass

from simcore.cards.kinds import NO_CARD
from simcore.cards.packed import NO_CARDS, NO_RANKS, Cards, Ranks
from simcore.engine.view import View
from simcore.jit import Value, inline

# How much of the past a reader may use. A typed position has no history, and often no discards either.
EVERYTHING, DISCARDS_ONLY, TABLE_ONLY = range(3)
# A player who leaves a pile of this size would mostly have taken it if he could.
_TEMPTING_PILE = 5


@dataclass(frozen=True, slots=True)
class Conduct(Value):
    """What a seat has done with each kind of card in this deal. Each `Cards` holds a small code for each kind."""

    threw: Cards
    """This is 0 if it never threw the kind, 1 if it did, and 2, 3 or 4 if within its last four, two or one turns."""
    left: Cards
    """This is 0 if it never left a pile with the kind on top, and 1 if it did. Add 1 if that was within its last
    two turns, and 2 if such a pile was tempting."""
    laid: Cards
    """This is 0 if it never laid the kind, 1 if it did, and 2 if that was in its last turn."""
    discards: int
    """The number of its discards that are known."""
    remembered: int
    """The number of its turns that are in the history."""


@dataclass(frozen=True, slots=True)
class Clues(Value):
    """The public facts about one seat, as another seat sees them."""

    unseen: Cards
    unseen_of_two_packs: Cards
    """The same, with each count scaled to the two packs for which the grids of a model are laid out."""
    face_up_of_two_packs: Cards
    known: Cards
    """The cards that it is known to hold."""
    hidden: int
    """The number of its other cards."""
    hand_size: int
    share: float
    """The chance that it holds any one unseen card, if all were equally likely."""
    rounds: int
    """About how many turns it has had. This is worked out from the stock, which every position has."""
    melds: Cards
    """The size of each of its side's melds."""
    feared: Cards
    """The same for the side that gets the first chance at its discards."""
    frozen: bool
    """Whether the pile is frozen for every side."""
    conduct: Conduct


@inline
def clues_about(view: View, seat: int, unseen: Cards, memory: int = EVERYTHING) -> Clues:
    """Return the clues about another seat. `unseen` is `view.unseen`, which the caller often has at hand."""
    rules = view.rules
    side = view.side_of(seat)
    known = view.known(seat)
    hidden = max(view.hand_size(seat) - known.size, 0)
    drawn = rules.deck_size - rules.players * (rules.hand_size + rules.foot_size) - view.stock
    face_up, packs = rules.deck.without(unseen + view.hand), rules.packs
    return Clues(
        unseen=unseen,
        unseen_of_two_packs=_of_two_packs(unseen, packs, packs - 1) if rules.hand_and_foot else unseen,
        face_up_of_two_packs=_of_two_packs(face_up, packs, 0) if rules.hand_and_foot else face_up,
        known=known,
        hidden=hidden,
        hand_size=view.hand_size(seat),
        share=hidden / max(unseen.size, 1),
        rounds=max(int(drawn / (rules.players * rules.draw)), 0),
        melds=view.melds_of(side).sizes,
        feared=view.melds_of(side + 1 if side + 1 < rules.sides else 0).sizes,
        frozen=view.frozen_for_all,
        conduct=_conduct_of(view, seat, memory),
    )


@inline
def _of_two_packs(cards: Cards, packs: int, rounding: int) -> Cards:
    scaled = NO_CARDS
    for card in cards.kinds:
        scaled += Cards.of(card, int((2 * cards.count(card) + rounding) / packs))
    return scaled


@inline
def _conduct_of(view: View, seat: int, memory: int) -> Conduct:
    if memory == TABLE_ONLY:
        return Conduct(NO_CARDS, NO_CARDS, NO_CARDS, 0, 0)
    remembered = view.remembered_turns(seat) if memory == EVERYTHING else 0
    threw_last = threw_in_two = threw_in_four = Ranks.of(view.last_discard(seat))
    left = left_lately = left_tempting = laid = laid_last = NO_RANKS
    for turns_ago in range(1, remembered + 1):
        turn = view.past_turn(seat, turns_ago)
        top = Ranks.of(NO_CARD if turn.took else turn.top)
        left |= top
        left_lately |= top if turns_ago <= 2 else NO_RANKS
        left_tempting |= top if turn.pile_size >= _TEMPTING_PILE else NO_RANKS
        laid |= turn.laid.kinds
        laid_last |= turn.laid.kinds if turns_ago == 1 else NO_RANKS
        threw_in_two |= Ranks.of(turn.discard) if turns_ago <= 2 else NO_RANKS
        threw_in_four |= Ranks.of(turn.discard) if turns_ago <= 4 else NO_RANKS
    discarded = view.discarded(seat)
    threw_lately = Cards.each(threw_in_four) + Cards.each(threw_in_two) + Cards.each(threw_last)
    return Conduct(
        threw=Cards.each(discarded.kinds) + threw_lately,
        left=Cards.each(left) + Cards.each(left_lately) + Cards.each(left_tempting, 2),
        laid=Cards.each(laid) + Cards.each(laid_last),
        discards=discarded.size,
        remembered=remembered,
    )
