"""Check the solvers against a brute-force search that tries every way to lay the cards."""

import itertools
import random

from hypothesis import example, given, settings
from hypothesis import strategies as st

from simcore.api import (
    ACE,
    BLACK_THREE,
    JOKER,
    NOTHING,
    SEVEN,
    TWO,
    WILD_MELD,
    WILDS,
    Cards,
    Melds,
    can_go_out,
    can_lay,
    can_stay,
    can_take,
    cheapest_opening,
    cheapest_take,
    going_out,
    lay,
    layable,
    wild_room,
)
from simcore.engine.rulebook.going_out import goes_out
from simcore.engine.rulebook.melding import judge_step
from simcore.engine.rulebook.pile import could_take, judge_take
from tests.support import cards, melds, random_position, view


def random_view(seed, most_cards, opened=None):
    rng = random.Random(seed)
    while True:
        case = random_position(rng, most_cards)
        if opened in (None, bool(case["melds"])) and case["hand"]:
            theirs = [meld for meld in case["their_melds"] if meld[0] != "2"]
            scores, seat = (case["score"], 0), {"has_melded": case["has_melded"]}
            return view(
                case["hand"],
                case["melds"],
                theirs,
                case["pile"],
                case["rules"],
                case["set"],
                scores,
                deal=case["deal"],
                seat0=seat,
            )


def every_lay(hand, table):
    """Yield every way to lay some of the hand, legal or not. A wild whose place is None stays in the hand."""
    kinds = list(hand.kinds - WILDS)
    for counts in itertools.product(*(range(hand.count(kind) + 1) for kind in kinds)):
        naturals = sum((lay(kind, count) for kind, count in zip(kinds, counts, strict=True)), NOTHING)
        places = [*(naturals + table).naturals.at_least(2), WILD_MELD, None]
        for twos in itertools.combinations_with_replacement(places, hand.count(TWO)):
            for jokers in itertools.combinations_with_replacement(places, hand.count(JOKER)):
                wilds = [lay(rank, twos=1) for rank in twos if rank is not None] + [
                    lay(rank, jokers=1) for rank in jokers if rank is not None
                ]
                yield sum(wilds, naturals)


def starts_fined(position, laid, top=None):
    """Return whether the cards begin a meld that is fined when unfinished, which the solvers avoid."""
    pure = laid.ranks & (cards("7 A").kinds - laid.wilds.kinds) if position.rules.pure_sevens_and_aces else ()
    return laid.wild_meld or any(rank != top for rank in pure if rank in (SEVEN, ACE))


seeds = st.integers(0, 2**32)


@settings(max_examples=300)
@given(seeds)
def test_going_out_finds_a_way_whenever_there_is_one(seed):
    position = random_view(seed, 10)
    ways = (
        laid
        for laid in every_lay(position.hand, position.melds)
        if goes_out(position.after(laid)) and can_lay(position, laid)
    )
    assert can_go_out(position) == (next(ways, None) is not None)
    if laid := going_out(position):
        assert can_lay(position, laid) and goes_out(position.after(laid))


@settings(max_examples=150)
@given(seeds)
@example(0)
def test_the_cheapest_opening_is_the_cheapest(seed):
    position = random_view(seed, 11, opened=False)
    costs = [
        laid.cards.size + laid.cards.wilds
        for laid in every_lay(position.hand, NOTHING)
        if laid
        and position.after(laid).hand.size >= 2
        and not starts_fined(position, laid)
        and can_lay(position, laid)
    ]
    found = cheapest_opening(position)
    if found:
        assert can_lay(position, found)
    if costs:
        assert found and found.cards.size + found.cards.wilds <= min(costs)


@settings(max_examples=150)
@given(seeds)
def test_a_take_is_found_whenever_one_leaves_the_player_in(seed):
    position = random_view(seed, 9)
    takes = (
        [
            laid
            for laid in every_lay(position.hand + Cards.of(position.top), position.melds)
            if not judge_take(position, laid)
        ]
        if position.top < BLACK_THREE
        else []
    )
    assert could_take(position) or not takes
    if found := cheapest_take(position):
        assert can_take(position, found)
    else:
        assert not [
            laid
            for laid in takes
            if can_stay(position.after_take(laid)) and not starts_fined(position, laid, position.top)
        ]


@settings(max_examples=200)
@given(seeds)
def test_room_for_wilds_and_what_can_be_laid_agree_with_the_rule_book(seed):
    position = random_view(seed, 20)
    laid = layable(position)
    assert not judge_step(position, laid)
    for rank in position.hand.at_least(1):
        if (position.hand - laid.cards).count(rank):
            assert judge_step(position, laid + lay(rank, 1))
    for rank in (position.melds + laid).ranks:
        room = wild_room(position, laid).count(rank)
        assert not judge_step(position, laid + lay(rank, twos=room))
        one_more = laid + lay(rank, twos=room + 1)
        opens_with_mixed_canasta = not position.opened and rank in one_more.canastas
        is_barred = opens_with_mixed_canasta and not position.rules.opening_mixed_canasta
        assert judge_step(position, one_more) or is_barred


def test_going_out_spares_a_natural_canasta():
    assert going_out(view("2 Jo", "KKKKKKK 555")) == melds("5:2Jo")
    assert going_out(view("QQQ 2", "KKKKKKK", set={"max_wilds": 0})) == melds("QQQ")


def test_the_price_of_a_wild_chooses_the_opening():
    position = view("AA KKK QQQ 2 5 6")
    assert cheapest_opening(position, wild_cost=0) == melds("AA2")
    assert cheapest_opening(position, wild_cost=5) == Melds.of(cards("KKK QQQ"))


def test_unseen_leaves_out_what_is_known():
    position = view("KK", "KKK", "", "K 5", seat1={"known": cards("K")})
    assert position.unseen.count(cards("K").kinds.lowest) == 1
    assert position.unseen.size == 108 - 8
    frozen = view("KK 4", "QQQ", "", "3r 5 K", seat0={"known": cards("K")})
    assert (
        frozen.after_take(melds("KKK")).unseen == frozen.unseen == frozen.rules.deck - cards("KKK 4 QQQ 3r 5")
    )
