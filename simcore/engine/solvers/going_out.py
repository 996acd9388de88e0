"""Find a way to go out, or to reach the foot, if there is one.

To go out, a player must lay every natural but the discard, so there are only a few choices to search: which
card to discard, how many wilds to put in the wild meld, and which meld of an opening to keep free of wilds.
For each choice the other wilds are placed greedily, and the legal result that scores most is the answer.
"""

from simcore.cards.kinds import ACE, BLACK_THREE, CANASTA_SIZE, NO_CARD, SEVEN, TWO, WILD_MELD
from simcore.cards.melds import NOTHING, Melds, lay, lay_wilds
from simcore.cards.packed import (
    MAX_COPIES,
    NATURALS,
    NO_CARDS,
    NO_RANKS,
    ONE_DIGIT,
    THREES,
    WILDS,
    Cards,
    Ranks,
)
from simcore.cards.repeats import joined_steps
from simcore.engine.rulebook.going_out import barring_melds, empties_for_talon, goes_out
from simcore.engine.rulebook.legality import judge_meld
from simcore.engine.rulebook.melding import MIN_MELD_SIZE, MIN_NATURALS, MOST_WILDS, wild_room_within
from simcore.engine.rulebook.scoring import NO_HANDS, score_side
from simcore.engine.state import WENT_OUT
from simcore.engine.view import View
from simcore.jit import inline, outline


def can_go_out(view: View) -> bool:
    """Return whether the player can go out now, by laying `going_out(view)` and perhaps discarding."""
    if going_out(view):
        return True
    # A player with one card left may be able to go out just by discarding it.
    return goes_out(view) and not judge_meld(view, NOTHING)


def emptying_for_talon(view: View) -> Melds:
    """Return an opening that leaves only the discard and does not go out, or NOTHING if none is found.

    Such an opening is legal only under `talon_opener_may_empty`.
    """
    if view.opened or not view.rules.talon_opener_may_empty:
        return NOTHING
    return _best_way_to_empty(view, NO_RANKS, stays_in=True)


@inline
def going_out(view: View) -> Melds:
    """Return cards to lay that go out, leaving at most the discard; or NOTHING if there is no way.

    Of several ways, it prefers one that finishes canastas and puts no wild on a natural one.
    """
    if view.rules.hand_and_foot:
        may_be_possible = not view.foot_is_down and not view.refused and _has_few_strays(view)
        return _emptying(view, NO_RANKS) if may_be_possible and _could_meet_quota(view) else NOTHING

    # Three quick tests rule out most hands before any search.
    rules, hand = view.rules, view.hand

    # A single card with no meld to join, or too few black threes, can only be discarded.
    lone_cards = hand.exactly(1) - view.melds.naturals.kinds
    black_threes = hand.count(BLACK_THREE)
    lone_black_threes = black_threes if black_threes < MIN_MELD_SIZE else 0
    if len(lone_cards) + lone_black_threes > 1:
        return NOTHING

    # Each pair with no meld to join needs a wild.
    if len(hand.exactly(2) - view.melds.ranks) > hand.wilds:
        return NOTHING

    # Enough canastas must be within reach.
    usable_wilds = min(hand.wilds, rules.max_wilds)
    within_reach = (view.melds.sizes + hand).at_least(CANASTA_SIZE - usable_wilds)
    wild_canasta = rules.wild_melds and view.melds.wild_meld + hand.wilds >= CANASTA_SIZE
    if len(within_reach) + wild_canasta < rules.canastas_to_go_out or view.refused:
        return NOTHING
    return _best_way_to_empty(view, lone_cards, stays_in=False)


@inline
def reaching_foot(view: View, spared: Ranks = NO_RANKS) -> Melds:
    """Return cards to lay that leave at most the discard, while the foot is down; or NOTHING if there is no way.

    The melds of the `spared` ranks get no wild. It prefers to lay every card, and so to play on from the foot at once.
    """
    return _emptying(view, spared) if view.foot_is_down and _has_few_strays(view) else NOTHING


@inline
def _has_few_strays(view: View) -> bool:
    """Return whether at most one card has no meld to join or to start. This is for Hand and Foot."""
    hand, ranks = view.hand, view.melds.ranks
    strays = len(hand.exactly(1) - ranks) + hand.only(THREES).size
    return (strays <= 1) & (len(hand.exactly(2) - ranks) <= hand.wilds)


@inline
def _could_meet_quota(view: View) -> bool:
    """Return False if the hand cannot make the canastas that the side lacks. This is for Hand and Foot."""
    rules, melds, hand = view.rules, view.melds, view.hand
    sizes, usable_wilds = melds.sizes + hand, min(hand.wilds, rules.max_wilds)
    could_be_natural = len(sizes.at_least(CANASTA_SIZE) - melds.wilds.kinds) + melds.shelf.pure.counts.size
    if could_be_natural < rules.natural_canastas_to_go_out and not rules.shelves_canastas:
        return False
    most = len(sizes.at_least(CANASTA_SIZE - usable_wilds)) + melds.shelf.cards.size // CANASTA_SIZE
    if rules.shelves_canastas:
        most += sizes.without(Cards.each(NATURALS, CANASTA_SIZE)).only(NATURALS).size // MIN_MELD_SIZE
    return (
        most + rules.wild_melds * (melds.wild_meld + hand.wilds) // CANASTA_SIZE >= rules.canastas_to_go_out
    )


@inline
def _emptying(view: View, spared: Ranks) -> Melds:
    strays = (view.hand.exactly(1) - view.melds.ranks) | (view.hand.kinds & THREES)
    if view.foot_is_down and view.opened and not view.hand.wilds and not view.rules.closed_canastas:
        return Melds.of(
            view.hand - view.hand.only(strays)
        )  # There is nothing to choose, and nothing can be illegal.
    return _best_way_to_empty(view, strays, False, spared)


@outline
def _best_way_to_empty(view: View, lone_cards: Ranks, stays_in: bool, spared: Ranks = NO_RANKS) -> Melds:
    """Return the way to empty the hand that scores most, or NOTHING.

    It must go out, or with `stays_in` must not. If there is a lone card, that must be the discard.
    """
    stranded = _stranded_naturals(view)
    if stranded.size > 1:
        return NOTHING
    lone_cards |= stranded.kinds
    best = _best_within(view, lone_cards, stays_in, spared, may_mix_canasta=True)
    if not best and not view.opened and not view.rules.opening_mixed_canasta:
        # Only a player who goes out concealed may open with a mixed canasta, so try again without one.
        best = _best_within(view, lone_cards, stays_in, spared, may_mix_canasta=False)
    return best


@inline
def _stranded_naturals(view: View) -> Cards:
    """Return naturals in the hand that no way of laying could place. It need not be all such cards."""
    rules, hand = view.rules, view.hand
    without_meld = NATURALS - view.melds.ranks
    too_few = hand.exactly(1)
    if view.opened and rules.naturals_before_wild > MIN_NATURALS:
        too_few |= hand.exactly(2)
    barred = (too_few & without_meld) | view.closed_ranks
    stranded = hand.only(barred)
    if rules.closed_canastas and not (rules.hand_and_foot and rules.shelves_canastas):
        room = Cards.each(NATURALS, CANASTA_SIZE).without(view.melds.sizes)
        stranded += hand.only(NATURALS - barred).without(room)
    return stranded


@outline
def _best_within(
    view: View, lone_cards: Ranks, stays_in: bool, spared: Ranks, may_mix_canasta: bool
) -> Melds:
    rules = view.rules
    may_need_wild_free = not view.opened and (rules.opening_needs_wild_free_meld or rules.splash)
    wild_free_choices = view.hand.at_least(MIN_MELD_SIZE) if may_need_wild_free else NO_RANKS
    best, best_points = NOTHING, 0
    # Without a lone card, the first discard tried is NO_CARD, which means laying the whole hand.
    untried = lone_cards.otherwise(view.hand.kinds)
    must_discard = rules.hand_and_foot and rules.final_discard and not view.foot_is_down
    for attempt in range(1 if lone_cards or must_discard else 0, len(untried) + 1):
        discard = untried.highest if attempt else NO_CARD
        untried -= Ranks.of(discard)
        cards = view.hand - Cards.of(discard)
        most_in_wild_meld = (
            min(cards.wilds, MAX_COPIES if rules.hand_and_foot else ONE_DIGIT) if rules.wild_melds else 0
        )
        for in_wild_meld in range(most_in_wild_meld + 1):
            if in_wild_meld and view.melds.wild_meld + in_wild_meld < MIN_MELD_SIZE:
                continue
            for choice in range(len(wild_free_choices) + 1):
                # The subset numbers run 0, 1, 2, 4...: first no rank, and then each rank by itself.
                wild_free = wild_free_choices.subset((1 << choice) >> 1)
                if rules.hand_and_foot:
                    laid = _lay_all_in_layers(view, cards, in_wild_meld, spared)
                else:
                    laid = _lay_all(view, cards, in_wild_meld, wild_free, may_mix_canasta)
                is_legal = laid.cards == cards and not judge_meld(view, laid)
                if is_legal and empties_for_talon(view.after(laid)) == stays_in:
                    points = score_side(rules, view.after(laid).melds, NO_CARDS, NO_HANDS, WENT_OUT).points
                    if points > best_points or not best:
                        best, best_points = laid, points
        if discard == NO_CARD and best:
            # A discard can do better than this only by sparing a natural canasta a wild.
            could_be_natural = (view.melds.cards + view.hand).at_least(CANASTA_SIZE)
            if not best.wilds.only(could_be_natural):
                break
    return best


@inline
def _lay_all_in_layers(view: View, cards: Cards, in_wild_meld: int, wild_free: Ranks) -> Melds:
    """Do as `_lay_all` does. Where a rank has too many cards for one meld, its naturals first finish canastas."""
    first = NOTHING
    if view.rules.shelves_canastas:
        sizes = view.melds.sizes + cards
        for rank in sizes.at_least(CANASTA_SIZE + 1):
            first += lay(rank, cards.count(rank) - sizes.count(rank) % CANASTA_SIZE)
    rest = _lay_all(view.after(first), cards - first.cards, in_wild_meld, wild_free, True)
    return joined_steps(view.melds, first, rest) if first else rest


def _lay_all(view: View, cards: Cards, in_wild_meld: int, wild_free: Ranks, may_mix_canasta: bool) -> Melds:
    """Return `cards` sorted into melds, leaving out any wild for which there is no room.

    `in_wild_meld` of the wilds go to the wild meld, and none goes to the ranks in `wild_free`.
    """
    twos = min(in_wild_meld, cards.count(TWO))
    laid = Melds.of(cards - cards.only(WILDS)) + lay(WILD_MELD, 0, twos, in_wild_meld - twos)
    melds = view.melds + laid
    room = wild_room_within(view, laid, may_mix_canasta)
    must_stay_natural = _canastas_to_keep_natural(view, melds, room.kinds - wild_free)
    room = room.only(NATURALS - wild_free - must_stay_natural)

    # First, wilds go where they are needed. A pair needs one to be a meld. Unfinished aces stop barring the
    # way out once they hold one. Unfinished sevens that bar the way must become a canasta.
    barring = barring_melds(view.rules, melds)
    needed = Cards.each(melds.sizes.exactly(2) | (barring & Ranks.of(ACE)))
    if SEVEN in barring:
        needed = needed.without(Cards.of(SEVEN)) + Cards.of(SEVEN, CANASTA_SIZE - melds.sizes.count(SEVEN))
    for rank in needed.kinds:
        laid = _add_wilds(laid, cards, room, rank, needed.count(rank))

    # Next, they finish canastas, starting with the melds that lack fewest cards.
    for missing in range(1, view.rules.max_wilds + 1):
        for rank in (view.melds + laid).sizes.exactly(CANASTA_SIZE - missing).downward:
            if missing <= min((room - laid.wilds).count(rank), (cards - laid.cards).wilds):
                laid = _add_wilds(laid, cards, room, rank, missing)

    # The rest go wherever they fit, and to the natural canastas last.
    natural = melds.natural_canastas
    if view.rules.hand_and_foot:
        laid = _dirty_fewest_melds(view, laid, cards, room)
    for rank in (room.kinds - natural).downward:
        laid = _add_wilds(laid, cards, room, rank, MOST_WILDS)
    for rank in natural:
        laid = _add_wilds(laid, cards, room, rank, MOST_WILDS)
    return laid


@inline
def _dirty_fewest_melds(view: View, laid: Melds, cards: Cards, room: Cards) -> Melds:
    """Return `laid` with the other wilds where they do least harm in Hand and Foot, which prizes clean melds."""
    melds = view.melds + laid
    if not view.foot_is_down:
        lacking = view.rules.mixed_canastas_to_go_out - melds.mixed_canasta_count
        for rank in (melds.natural_canastas & room.kinds).subset((1 << max(lacking, 0)) - 1):
            laid = _add_wilds(laid, cards, room, rank, 1)
    for rank in (view.melds + laid).wilds.kinds & room.kinds:
        laid = _add_wilds(laid, cards, room, rank, MOST_WILDS)
    for size in range(MIN_MELD_SIZE, CANASTA_SIZE):
        for rank in melds.sizes.exactly(size) & room.kinds:
            laid = _add_wilds(laid, cards, room, rank, MOST_WILDS)
    return laid


def _canastas_to_keep_natural(view: View, melds: Melds, with_room: Ranks) -> Ranks:
    """Return the natural canastas that have room for a wild, but must take none if the side is to go out."""
    at_risk = melds.natural_canastas & with_room
    needed = view.rules.natural_canastas_to_go_out - melds.natural_canasta_count + len(at_risk)
    # A subset number of n binary ones chooses the n lowest ranks.
    return at_risk.subset((1 << max(needed, 0)) - 1)


def _add_wilds(laid: Melds, cards: Cards, room: Cards, rank: int, most: int) -> Melds:
    """Return `laid` with up to `most` more of the wilds in `cards` on one meld, as far as `room` allows."""
    spare = cards - laid.cards
    room_left = (room - laid.wilds).count(rank)
    return laid + lay_wilds(rank, min(most, room_left, spare.wilds), spare)
