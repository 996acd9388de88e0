"""Divide the cards of one step among several melds of a rank, for rules with `repeat_ranks`.

Under those rules a meld closes at seven cards, and the next cards of its rank start another. A laid `Melds` says
how many cards each rank gets, so only the places of its wilds are open to choice. They go to the first meld, except for
those that `onward` counts. Its count for a rank is the wilds for the second meld, plus four times those for the third.

A *layer* is the part of a step that goes to one meld of each rank.
"""

from simcore.cards.kinds import CANASTA_SIZE, WILD_MELD
from simcore.cards.melds import EMPTY_SHELF, NOTHING, THE_WILD_MELD, Melds, Shelf, lay, lay_wilds
from simcore.cards.packed import NO_RANKS, NO_TALLY, ONE_DIGIT, Ranks, Tally
from simcore.jit import inline, outline

MELDS_WITH_WILDS = 3
"""A step can give wilds to this many melds of one rank."""
_NEXT_MELD = 4


@inline
def meld_size(melds: Melds, rank: int) -> int:
    """Return the number of cards in the meld of a natural rank, or of WILD_MELD."""
    return melds.wild_meld if rank == WILD_MELD else melds.sizes.count(rank)


@inline
def overflowing(melds: Melds, laid: Melds) -> Ranks:
    """Return the ranks in which these cards would take a meld past seven."""
    after = melds + laid
    return after.sizes.at_least(CANASTA_SIZE + 1) | (
        THE_WILD_MELD if after.wild_meld > CANASTA_SIZE else NO_RANKS
    )


@inline
def _with_onward(laid: Melds, onward: Tally) -> Melds:
    return Melds(laid.cards, laid._wilds, laid._jokers, laid.shelf, onward)


@outline
def split_layer(melds: Melds, laid: Melds) -> tuple[Melds, Melds]:
    """Return the first layer of a sound step onto these melds, and the rest of the step."""
    first, rest = _with_onward(laid, NO_TALLY), NOTHING
    for rank in overflowing(melds, laid):
        part = first.only(Ranks.of(rank))
        room = CANASTA_SIZE - meld_size(melds, rank)
        onward = laid.onward.counts.count(rank)
        staying = part.cards.wilds - onward % _NEXT_MELD - onward // _NEXT_MELD
        wilds = min(max(staying, room - part.naturals.size, 0), room)
        later = part - lay(rank, room - wilds) - lay_wilds(rank, wilds, part.cards)
        first -= later
        rest += _with_onward(later, Tally.of(rank, onward // _NEXT_MELD))
    return first, rest


@outline
def with_canastas_shelved(melds: Melds) -> Melds:
    """Return the melds with each one of seven cards moved to the shelf."""
    shelf = EMPTY_SHELF
    for rank in melds._full:
        canasta = melds.only(Ranks.of(rank))
        one, jokers = Tally.of(rank, 1), Tally.of(rank, canasta.jokers.count(rank))
        is_mixed = bool(canasta.wilds)
        shelf += Shelf(canasta.cards, NO_TALLY if is_mixed else one, one if is_mixed else NO_TALLY, jokers)
        melds -= canasta
    return Melds(melds.cards, melds._wilds, melds._jokers, melds.shelf + shelf, NO_TALLY)


@inline
def with_step(melds: Melds, laid: Melds) -> Melds:
    """Return a side's melds once a step is laid on them."""
    after = _with_onward(melds + laid, NO_TALLY)
    return _with_layers(melds, laid) if after._full and laid.is_sound else after


@outline
def _with_layers(melds: Melds, laid: Melds) -> Melds:
    while laid:
        layer, laid = split_layer(melds, laid)
        melds = with_canastas_shelved(melds + layer)
    return melds


@outline
def joined_steps(melds: Melds, first: Melds, second: Melds) -> Melds:
    """Return one step that lays `first` on these melds, and then `second` on what that leaves."""
    onward = NO_TALLY
    for rank in second.wilds.kinds:
        finished = (melds + first).sizes.count(rank) // CANASTA_SIZE
        if finished:
            # Each meld that `first` finishes moves the wilds of `second` on by one place.
            moved_on = second.onward.counts.count(rank)
            staying = second.wilds.count(rank) - moved_on % _NEXT_MELD - moved_on // _NEXT_MELD
            shifted = (staying + _NEXT_MELD * moved_on) << 2 * (finished - 1)
            onward += Tally.of(rank, shifted & ONE_DIGIT)
        else:
            onward += second.onward.only(Ranks.of(rank))
    return first + _with_onward(second, onward)


@outline
def with_top_first(melds: Melds, laid: Melds, top: int) -> Melds:
    """Return a take in which no wild crowds the pile's top card out of the first meld of its rank."""
    onward = laid.onward.counts.count(top)
    staying = laid.wilds.count(top) - onward % _NEXT_MELD - onward // _NEXT_MELD
    crowding = min(
        staying - (CANASTA_SIZE - 1 - melds.sizes.count(top)), _NEXT_MELD - 1 - onward % _NEXT_MELD
    )
    return _with_onward(laid, laid.onward + Tally.of(top, max(crowding, 0)))
