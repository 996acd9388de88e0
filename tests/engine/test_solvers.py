"""The solvers, against trying every way to lay the cards."""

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
                seat0=seat,
            )


def every_lay(hand, table):
    kinds = list(hand.kinds - WILDS)
    for counts in itertools.product(*(range(hand.count(kind) + 1) for kind in kinds)):
        naturals = sum((lay(kind, count) for kind, count in zip(kinds, counts, strict=True)), NOTHING)
        places = [*(naturals + table).naturals.at_least(2), WILD_MELD, None]
        for twos in itertools.combinations_with_replacement(places, hand.count(TWO)):
            for jokers in itertools.combinations_with_replacement(places, hand.count(JOKER)):
                wilds = [lay(r, twos=1) for r in twos if r is not None] + [
                    lay(r, jokers=1) for r in jokers if r is not None
                ]
                yield sum(wilds, naturals)


def starts_fined(v, laid, top=None):
    pure = laid.ranks & (cards("7 A").kinds - laid.wilds.kinds) if v.rules.pure_sevens_and_aces else ()
    return laid.wild_meld or any(rank != top for rank in pure if rank in (SEVEN, ACE))


seeds = st.integers(0, 2**32)


@settings(max_examples=300)
@given(seeds)
def test_going_out_finds_a_way_whenever_there_is_one(seed):
    v = random_view(seed, 10)
    ways = (laid for laid in every_lay(v.hand, v.melds) if v.after(laid).hand.size <= 1 and can_lay(v, laid))
    assert can_go_out(v) == (next(ways, None) is not None)
    if laid := going_out(v):
        assert can_lay(v, laid) and v.after(laid).hand.size <= 1


@settings(max_examples=150)
@given(seeds)
@example(0)
def test_the_cheapest_opening_is_the_cheapest(seed):
    v = random_view(seed, 11, opened=False)
    costs = [
        laid.cards.size + laid.cards.wilds
        for laid in every_lay(v.hand, NOTHING)
        if laid and v.after(laid).hand.size >= 2 and not starts_fined(v, laid) and can_lay(v, laid)
    ]
    found = cheapest_opening(v)
    if found:
        assert can_lay(v, found)
    if costs:
        assert found and found.cards.size + found.cards.wilds <= min(costs)


@settings(max_examples=150)
@given(seeds)
def test_a_take_is_found_whenever_one_leaves_the_player_in(seed):
    v = random_view(seed, 9)
    takes = (
        [laid for laid in every_lay(v.hand + Cards.of(v.top), v.melds) if not judge_take(v, laid)]
        if v.top < BLACK_THREE
        else []
    )
    assert could_take(v) or not takes
    if found := cheapest_take(v):
        assert can_take(v, found)
    else:
        assert not [
            laid for laid in takes if can_stay(v.after_take(laid)) and not starts_fined(v, laid, v.top)
        ]


@settings(max_examples=200)
@given(seeds)
def test_room_for_wilds_and_what_can_be_laid_agree_with_the_rule_book(seed):
    v = random_view(seed, 20)
    laid = layable(v)
    assert not judge_step(v, laid)
    for rank in v.hand.at_least(1):
        if (v.hand - laid.cards).count(rank):
            assert judge_step(v, laid + lay(rank, 1))
    for rank in (v.melds + laid).ranks:
        room = wild_room(v, laid).count(rank)
        assert not judge_step(v, laid + lay(rank, twos=room))
        assert judge_step(v, laid + lay(rank, twos=room + 1))


def test_going_out_spares_a_natural_canasta():
    assert going_out(view("2 Jo", "KKKKKKK 555")) == melds("5:2Jo")
    assert going_out(view("QQQ 2", "KKKKKKK", set={"max_wilds": 0})) == melds("QQQ")


def test_the_price_of_a_wild_chooses_the_opening():
    v = view("AA KKK QQQ 2 5 6")
    assert cheapest_opening(v, wild_cost=0) == melds("AA2")
    assert cheapest_opening(v, wild_cost=5) == Melds.of(cards("KKK QQQ"))


def test_unseen_leaves_out_what_is_known():
    v = view("KK", "KKK", "", "K 5", seat1={"known": cards("K")})
    assert v.unseen.count(cards("K").kinds.lowest) == 1
    assert v.unseen.size == 108 - 8
    frozen = view("KK 4", "QQQ", "", "3r 5 K", seat0={"known": cards("K")})
    assert (
        frozen.after_take(melds("KKK")).unseen == frozen.unseen == frozen.rules.deck - cards("KKK 4 QQQ 3r 5")
    )
