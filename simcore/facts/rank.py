"""The facts about the rank in question: the top card of the pile, a rank that may be laid, or a discard.

Each function answers for every kind of card at once. A flag gives the kinds for which it is true.
"""

from functools import partial

from simcore.cards.kinds import (
    ACE,
    BLACK_THREE,
    CANASTA_SIZE,
    POINT_UNIT,
    POINT_UNITS,
    POINTS,
    RED_THREE,
    SEVEN,
)
from simcore.cards.packed import NATURALS, NO_CARDS, NO_RANKS, WILDS, Cards, Ranks
from simcore.engine.solvers.moves import feeding_ranks
from simcore.engine.solvers.special_hands import toward_special_hand
from simcore.engine.view import View
from simcore.facts.declaring import About, fact
from simcore.jit import lanes
from simcore.rules.options.declaring import MAX_PACKS

_UNITS = sum((Cards.of(card, units) for card, units in enumerate(POINT_UNITS)), NO_CARDS)
# To take a frozen pile is to lay its top card and a pair.
_TOP_AND_PAIR = 3
_fact = partial(fact, About.RANK)
_count = partial(fact, About.RANK, counts_its_rank=True, high=4 * MAX_PACKS)
_remembered = partial(_count, needs_memory=True)


@_count("you hold {} of that rank", each="card of that rank in your hand")
def held(view: View) -> Cards:
    """The number of cards of that rank in your hand."""
    return view.hand


@_count(
    "your meld of that rank has {} card{s}",
    "your side has no meld of that rank",
    each="card in your meld of that rank",
)
def our_meld(view: View) -> Cards:
    """The number of cards in your side's meld of that rank."""
    return view.melds.sizes


@_count(
    "their meld of that rank has {} card{s}",
    "they have no meld of that rank",
    each="card in their meld of that rank",
)
def their_meld(view: View) -> Cards:
    """The number of cards in their meld of that rank."""
    return view.their_melds.sizes


@_fact("your meld of that rank holds a wild", "your side has no wild on that rank")
def is_dirty(view: View) -> Ranks:
    """Whether your side's meld of that rank holds a wild."""
    return view.melds.wilds.kinds


@_fact("the card is worth {} point{s}", high=max(POINTS))
def card_points(view: View) -> lanes.Vector:
    """The points that one such card is worth."""
    units = _UNITS - Cards.each(view.rules.demoted_ranks) if view.rules.hand_and_foot else _UNITS
    return units.counts() * POINT_UNIT


@_fact("the card is wild", "the card is not wild")
def is_wild(view: View) -> Ranks:
    """Whether it is a two or a joker."""
    return WILDS


@_fact("the card is a black three", "the card is not a black three")
def is_black_three(view: View) -> Ranks:
    """Whether it is a black three."""
    return Ranks.of(BLACK_THREE)


@_fact("the card is a red three", "the card is not a red three")
def is_red_three(view: View) -> Ranks:
    """Whether it is a red three."""
    return Ranks.of(RED_THREE)


@_fact("the card is a seven", "the card is not a seven")
def is_seven(view: View) -> Ranks:
    """Whether it is a seven."""
    return Ranks.of(SEVEN)


@_fact("the card is an ace", "the card is not an ace")
def is_ace(view: View) -> Ranks:
    """Whether it is an ace."""
    return Ranks.of(ACE)


@_fact("the next player could lay the card off", "the next player could not lay the card off")
def feeds(view: View) -> Ranks:
    """Whether the next player could lay it off, and so take the pile."""
    return feeding_ranks(view)


@_fact("they have no room to take the pile with that rank", "they have room to take the pile with that rank")
def blocks(view: View) -> Ranks:
    """Whether even a pair of it could not take the pile, because their meld has no room or the rank is closed."""
    rules = view.rules
    too_long = view.their_melds.sizes.at_least(CANASTA_SIZE - _TOP_AND_PAIR + 1)
    closed = view.melds.canastas & NATURALS
    return (too_long if rules.closed_canastas else NO_RANKS) | (
        closed if rules.canasta_closes_rank else NO_RANKS
    )


@_fact("your side can lay no more of that rank", "your side can still lay that rank")
def is_dead(view: View) -> Ranks:
    """Whether your side can lay no more of it, because its canasta is full or the rank is closed."""
    full = view.melds.sizes.at_least(CANASTA_SIZE)
    return view.closed_ranks | (full if view.rules.closed_canastas else NO_RANKS)


@_fact(
    "that rank risks a fine (sevens, or aces with no wild)",
    "that rank risks no fine",
)
def is_fined(view: View) -> Ranks:
    """Whether a meld of it must be finished without wilds or be fined, as with sevens under American rules."""
    if not view.rules.pure_sevens_and_aces:
        return NO_RANKS
    return Ranks.of(SEVEN) | (Ranks.of(ACE) - view.melds.wilds.kinds)


@_fact("your nearest special hand needs the card", "your nearest special hand does not need the card")
def in_special(view: View) -> Ranks:
    """Whether your nearest special hand needs every card of that rank that you hold."""
    if view.opened or not view.rules.special_hands:
        return NO_RANKS
    return view.hand.kinds - (view.hand - toward_special_hand(view)).kinds


@_remembered("the pile holds {} of that rank", each="card of that rank in the pile")
def in_pile(view: View) -> Cards:
    """The number of cards of that rank in the pile."""
    return view.pile


@_remembered(
    "the next player could hold {} of that rank", each="card of that rank that the next player could hold"
)
def live(view: View) -> Cards:
    """The number of cards of that rank that the next player could hold: those unseen, and those picked up."""
    return view.unseen + view.known(view.next_seat)


@_remembered("you have thrown {} of that rank")
def i_threw(view: View) -> Cards:
    """The number of cards of that rank that you have thrown in this deal."""
    return view.discarded(view.seat)


@_remembered(
    "the next player has thrown {} of that rank", each="card of that rank that the next player has thrown"
)
def next_threw(view: View) -> Cards:
    """The number of cards of that rank that the next player has thrown in this deal."""
    return view.discarded(view.next_seat)


@_fact("you threw that rank in your last turn", "you did not throw that rank in your last turn")
def i_just_threw(view: View) -> Ranks:
    """Whether it was your latest discard."""
    return Ranks.of(view.last_discard(view.seat))


@_fact("the next player last threw that rank", "the next player did not last throw that rank")
def next_just_threw(view: View) -> Ranks:
    """Whether it was the next player's latest discard."""
    return Ranks.of(view.last_discard(view.next_seat))


@_remembered("the previous player has thrown {} of that rank")
def previous_threw(view: View) -> Cards:
    """The number of cards of that rank that the previous player has thrown in this deal."""
    return view.discarded(view.previous_seat)


@_remembered("your partner has thrown {} of that rank")
def partner_threw(view: View) -> Cards:
    """The number of cards of that rank that your partner has thrown in this deal."""
    return NO_CARDS if view.partner == view.seat else view.discarded(view.partner)


@_remembered(
    "the next player picked up and still holds {} of that rank",
    each="card of that rank that the next player picked up and still holds",
)
def next_picked(view: View) -> Cards:
    """The number of cards of that rank that the next player picked up with the pile, and still holds."""
    return view.known(view.next_seat)


@_remembered("your partner picked up and still holds {} of that rank")
def partner_picked(view: View) -> Cards:
    """The number of cards of that rank that your partner picked up with the pile, and still holds."""
    return NO_CARDS if view.partner == view.seat else view.known(view.partner)
