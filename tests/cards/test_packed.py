from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simcore.api import JOKER, KING, NO_CARD, NO_RANKS, TWO, WILD_MELD, Cards, Melds, Ranks, card_points, lay
from simcore.cards.kinds import copies_in_a_pack
from simcore.notation.cases import packed
from tests.support import cards, melds

counts = st.tuples(*(st.integers(0, 3 * copies_in_a_pack(card, jokers=3)) for card in range(NO_CARD))).map(
    lambda n: +Counter(dict(enumerate(n)))
)


@given(counts, counts, st.integers(-1, 17))
def test_cards_behave_like_a_counter(a, b, least):
    first, second = packed(a.elements()), packed(b.elements())
    assert first.size == a.total()
    assert first.points == sum(map(card_points, a.elements()))
    assert list(first.kinds) == sorted(a)
    assert list(first.at_least(least)) == [rank for rank in range(11) if a[rank] >= least]
    assert first.holds(second) == (a >= b)
    assert first.holds(first.common(second))
    assert first.without(second) == packed((a - b).elements())
    assert first.common(second) == packed((a & b).elements())


def test_card_points():
    assert [cards(one).points for one in ["Jo", "A", "2", "K", "8", "7", "4", "3b", "3r"]] == [
        50,
        20,
        20,
        10,
        10,
        5,
        5,
        5,
        0,
    ]


def test_ranks():
    ranks = cards("5 9 K").kinds
    assert [repr(ranks.subset(n)) for n in (0, 1, 6)] == ["{}", "{5}", "{9 K}"]
    assert all(ranks._subset_before(ranks.subset(n)) == ranks.subset(n - 1) for n in range(1, 8))
    assert list(ranks.downward) == list(ranks)[::-1]
    assert (NO_RANKS.lowest, NO_RANKS.highest) == (NO_CARD, NO_CARD)
    assert NO_RANKS.otherwise(ranks) == ranks == ranks.otherwise(Ranks.of(TWO))


def test_a_wild_meld_can_hold_every_wild_of_three_packs():
    laid = lay(KING, 3) + lay(WILD_MELD, twos=12, jokers=6)
    assert (laid.wild_meld, laid.is_sound, list(laid.canastas)) == (18, True, [WILD_MELD])
    assert laid.only(Ranks.of(WILD_MELD)) == lay(WILD_MELD, twos=12, jokers=6)


def test_melds_keep_which_wild_lies_where():
    both = melds("KK2 QQJo")
    assert (str(both), str(both.only(Ranks.of(KING))), both.points) == ("QQJo KK2", "KK2", 110)


@pytest.mark.parametrize("broken", [Melds.of(Cards.of(JOKER)), lay(TWO, 3)])
def test_melds_made_by_mistake_are_not_sound(broken):
    assert not broken.is_sound


def test_a_wild_cannot_be_taken_from_a_meld_that_lacks_it():
    with pytest.raises(ValueError, match="does not hold it"):
        melds("KK2 QQJo") - lay(KING, jokers=1)
