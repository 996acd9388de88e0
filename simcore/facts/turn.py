"""The facts of a position. "They" are the side that plays next."""

from functools import partial
from typing import Any

from simcore.cards.kinds import ACE, BLACK_THREE, CANASTA_SIZE, RED_THREE, SEVEN
from simcore.cards.melds import Melds
from simcore.cards.packed import NATURALS, THREES
from simcore.engine.rulebook.going_out import canastas_lacking
from simcore.engine.rulebook.melding import MIN_MELD_SIZE, fined_melds
from simcore.engine.rulebook.talons import earns_talon
from simcore.engine.solvers.moves import feeding_ranks, table_points
from simcore.engine.solvers.special_hands import toward_special_hand
from simcore.engine.view import View
from simcore.facts.declaring import About, fact
from simcore.rules.options import MAX_DECK, MAX_TOTAL

SPECIAL_HAND_SIZE = 14
_MOST_MELDS = MAX_DECK // CANASTA_SIZE
_POINTS: dict[str, Any] = {"low": -MAX_TOTAL, "high": MAX_TOTAL}
_fact = partial(fact, About.TURN)

# The pile and the stock.


@_fact("the pile has {} card{s}", "the pile is empty", each="card in the pile")
def pile(view: View) -> int:
    """The number of cards in the pile."""
    return view.pile.size


@_fact("the pile holds {} wild{s}")
def pile_wilds(view: View) -> int:
    """The number of wilds in the pile."""
    return view.pile.wilds


@_fact("the pile is frozen for you", "the pile is not frozen for you")
def frozen(view: View) -> bool:
    """Whether you need a natural pair to take the pile."""
    return view.frozen


@_fact("the pile is frozen for them", "the pile is not frozen for them")
def frozen_for_them(view: View) -> bool:
    """Whether they need a natural pair to take the pile."""
    return view.frozen_for(view.next_side)


@_fact("the pile is frozen for everyone", "no card has frozen the pile")
def frozen_for_all(view: View) -> bool:
    """Whether even a side that has opened needs a natural pair to take the pile."""
    return view.frozen_for_all


@_fact("the stock has {} card{s}", "the stock is empty")
def stock(view: View) -> int:
    """The number of cards in the stock."""
    return view.stock


# Hands.


@_fact("you hold {} card{s}")
def hand(view: View) -> int:
    """The number of cards in your hand."""
    return view.hand.size


@_fact("you hold {} wild{s}")
def wilds(view: View) -> int:
    """The number of wilds in your hand."""
    return view.hand.wilds


@_fact("you hold {} pair{s}", high=len(NATURALS))
def pairs(view: View) -> int:
    """The number of natural ranks that you hold twice or more."""
    return len(view.hand.at_least(2))


@_fact("you hold {} black three{s}")
def black_threes(view: View) -> int:
    """The number of black threes in your hand."""
    return view.hand.count(BLACK_THREE)


@_fact("you hold {} rank{s} that they cannot lay off", high=len(NATURALS))
def safe_ranks(view: View) -> int:
    """The number of natural ranks in your hand that the next player could not lay off."""
    return len(view.hand.at_least(1) - feeding_ranks(view))


@_fact("your partner holds {} card{s}")
def partner_hand(view: View) -> int:
    """The number of cards that your partner holds. With no partner it is 0."""
    return 0 if view.partner == view.seat else view.hand_size(view.partner)


@_fact("the next player holds {} card{s}")
def next_hand(view: View) -> int:
    """The number of cards that the next player holds."""
    return view.hand_size(view.next_seat)


@_fact("the shortest hand of an opponent has {} card{s}")
def shortest_opponent_hand(view: View) -> int:
    """The number of cards in the shortest hand of any opponent."""
    shortest = MAX_DECK
    for seat in range(view.rules.players):
        if view.side_of(seat) != view.side:
            shortest = min(shortest, view.hand_size(seat))
    return shortest


# The table.


@_fact("your side has opened", "your side has not opened")
def we_opened(view: View) -> bool:
    """Whether your side has melded in this deal."""
    return view.opened


@_fact("they have opened", "they have not opened")
def they_opened(view: View) -> bool:
    """Whether they have melded in this deal."""
    return bool(view.their_melds)


@_fact("your side has {} meld{s}", high=_MOST_MELDS)
def our_melds(view: View) -> int:
    """The number of your side's melds, its canastas included."""
    return _meld_count(view.melds)


@_fact("they have {} meld{s}", high=_MOST_MELDS)
def their_melds(view: View) -> int:
    """The number of their melds, their canastas included."""
    return _meld_count(view.their_melds)


def _meld_count(melds: Melds) -> int:
    return len(melds.ranks) + (melds.wild_meld > 0) + melds.shelf.cards.size // CANASTA_SIZE


@_fact("your side has {} canasta{s}", high=_MOST_MELDS)
def our_canastas(view: View) -> int:
    """The number of your side's canastas."""
    return view.melds.canasta_count


@_fact("they have {} canasta{s}", high=_MOST_MELDS)
def their_canastas(view: View) -> int:
    """The number of their canastas."""
    return view.their_melds.canasta_count


@_fact(
    "your longest unfinished meld has {} card{s}", "your side has no unfinished meld", high=CANASTA_SIZE - 1
)
def our_longest(view: View) -> int:
    """The number of cards in your side's longest unfinished meld."""
    return _longest_unfinished(view.melds)


@_fact("their longest unfinished meld has {} card{s}", "they have no unfinished meld", high=CANASTA_SIZE - 1)
def their_longest(view: View) -> int:
    """The number of cards in their longest unfinished meld."""
    return _longest_unfinished(view.their_melds)


def _longest_unfinished(melds: Melds) -> int:
    sizes = melds.sizes.only(melds.unfinished)
    longest = 0
    for size in range(MIN_MELD_SIZE, CANASTA_SIZE):
        longest = size if sizes.at_least(size) or melds.wild_meld == size else longest
    return longest


@_fact("you lead on the table by {} point{s}", "the two sides are level on the table", **_POINTS)
def table_lead(view: View) -> int:
    """The points of your side's melds, canastas and threes, less theirs."""
    return table_points(view, view.side) - table_points(view, view.next_side)


# The game.


@_fact("your minimum to open is {}", "your side has no minimum to open", high=MAX_TOTAL)
def our_minimum(view: View) -> int:
    """The points that your side needs to open in this deal."""
    return view.minimum


@_fact("their minimum to open is {}", "they have no minimum to open", high=MAX_TOTAL)
def their_minimum(view: View) -> int:
    """The points that they need to open in this deal."""
    return view.minimum_of(view.next_side)


@_fact("your total is {}", "your total is 0", **_POINTS)
def our_total(view: View) -> int:
    """Your side's total when the deal began."""
    return view.total


@_fact("their total is {}", "their total is 0", **_POINTS)
def their_total(view: View) -> int:
    """Their total when the deal began."""
    return view.total_of(view.next_side)


@_fact("you lead in the game by {} point{s}", "the totals are level", **_POINTS)
def game_lead(view: View) -> int:
    """Your side's total less theirs, when the deal began."""
    return view.total - view.total_of(view.next_side)


@_fact("the number of the deal is {}", "it is the first deal", low=1, high=MAX_TOTAL)
def deal(view: View) -> int:
    """The number of the deal, counted from 1."""
    return view.deal_number


@_fact(
    "you have had {} turn{s} in this deal, counting this one",
    "it is your first turn of the deal",
    low=1,
    high=MAX_TOTAL,
)
def own_turn(view: View) -> int:
    """The number of this turn among your own in this deal, counted from 1."""
    return view.turn


@fact(About.DRAW, "you have just taken the pile", "you have not just taken the pile")
def just_took(view: View) -> bool:
    """Whether you took the pile in this turn."""
    return view.took


# Threes, and what American rules add.


@_fact("your side has tabled {} three{s}")
def our_threes(view: View) -> int:
    """The number of bonus threes that your side has tabled."""
    return view.threes_of(view.side).size


@_fact("they have tabled {} three{s}")
def their_threes(view: View) -> int:
    """The number of bonus threes that they have tabled."""
    return view.threes_of(view.next_side).size


@_fact("you hold {} seven{s}")
def sevens(view: View) -> int:
    """The number of sevens in your hand."""
    return view.hand.count(SEVEN)


@_fact("you hold {} ace{s}")
def aces(view: View) -> int:
    """The number of aces in your hand."""
    return view.hand.count(ACE)


@_fact("the pile holds {} seven{s}", needs_memory=True)
def pile_sevens(view: View) -> int:
    """The number of sevens in the pile."""
    return view.pile.count(SEVEN)


@_fact("the pile holds {} ace{s}", needs_memory=True)
def pile_aces(view: View) -> int:
    """The number of aces in the pile."""
    return view.pile.count(ACE)


@_fact("your meld of wilds has {} card{s}", "your side has no meld of wilds")
def our_wild_meld(view: View) -> int:
    """The number of cards in your side's meld of wilds."""
    return view.melds.wild_meld


@_fact("their meld of wilds has {} card{s}", "they have no meld of wilds")
def their_wild_meld(view: View) -> int:
    """The number of cards in their meld of wilds."""
    return view.their_melds.wild_meld


@_fact("your side has {} meld{s} that would be fined", high=3)
def our_fined_melds(view: View) -> int:
    """The number of your side's melds that would be fined if the deal ended now."""
    return len(fined_melds(view.rules, view.melds))


@_fact("they have {} meld{s} that would be fined", high=3)
def their_fined_melds(view: View) -> int:
    """The number of their melds that would be fined if the deal ended now."""
    return len(fined_melds(view.rules, view.their_melds))


@_fact("opening now earns a talon of {} card{s}", "opening now earns no talon")
def talon(view: View) -> int:
    """The number of cards in the talon that opening from the hand would earn you now."""
    if view.opened or not earns_talon(view.rules, view.openings, view.took, view.stock):
        return 0
    return view.rules.talons[view.openings]


@_fact("you are {} card{s} short of a special hand", "you hold a special hand", high=SPECIAL_HAND_SIZE)
def short_of_special(view: View) -> int:
    """The number of cards that you lack for the nearest special hand. It is 14 if you could show none."""
    if view.opened or not view.rules.special_hands:
        return SPECIAL_HAND_SIZE
    return max(SPECIAL_HAND_SIZE - toward_special_hand(view).size, 0)


# What Hand and Foot adds.


@_fact("your foot is still down", "you have picked up your foot")
def foot_down(view: View) -> bool:
    """Whether you have a foot still to pick up."""
    return view.foot_is_down


@_fact("your partner's foot is still down", "your partner has no foot to pick up")
def partner_foot_down(view: View) -> bool:
    """Whether your partner has a foot still to pick up."""
    return view.partner != view.seat and view.foot_size(view.partner) > 0


@_fact("an opponent has picked up a foot", "no opponent has picked up a foot")
def opponent_in_foot(view: View) -> bool:
    """Whether any opponent has picked up a foot."""
    found = False
    if view.rules.hand_and_foot:
        for seat in range(view.rules.players):
            found |= view.side_of(seat) != view.side and not view.foot_size(seat)
    return found


@_fact("you hold {} red three{s}")
def red_threes(view: View) -> int:
    """The number of red threes in your hand."""
    return view.hand.count(RED_THREE)


@_fact("you hold {} card{s} that you could only discard", "you hold no card that you could only discard")
def stuck(view: View) -> int:
    """The number of cards in your hand that cannot be melded: threes, and single cards with no meld to join."""
    return view.hand.only(THREES).size + len(view.hand.exactly(1) - view.melds.ranks)


@_fact("a take would bring {} three{s}", needs_memory=True)
def take_threes(view: View) -> int:
    """The number of threes that taking the pile would add to your hand."""
    return view.takeable.only(THREES - view.rules.bonus_threes).size


@_fact("a take would bring {} red three{s}", needs_memory=True)
def take_red_threes(view: View) -> int:
    """The number of red threes that taking the pile would add to your hand."""
    return 0 if RED_THREE in view.rules.bonus_threes else view.takeable.count(RED_THREE)


@_fact(
    "your side needs {} more canasta{s} to go out", "your side has the canastas to go out", high=_MOST_MELDS
)
def we_need(view: View) -> int:
    """The number of canastas that your side lacks for going out, given the sorts that the rules ask for."""
    return canastas_lacking(view.rules, view.melds)


@_fact("they need {} more canasta{s} to go out", "they have the canastas to go out", high=_MOST_MELDS)
def they_need(view: View) -> int:
    """The number of canastas that they lack for going out."""
    return canastas_lacking(view.rules, view.their_melds)


@_fact(
    "your side needs {} more natural canasta{s}",
    "your side has the natural canastas that it needs",
    high=_MOST_MELDS,
)
def naturals_needed(view: View) -> int:
    """The number of natural (clean) canastas that your side lacks for going out."""
    return max(view.rules.natural_canastas_to_go_out - view.melds.natural_canasta_count, 0)
