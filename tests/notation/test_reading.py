import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simcore import BadInput
from simcore.cards.kinds import SYMBOLS
from simcore.notation.cards import read_cards
from simcore.notation.melds import read_groups

FORMS = {
    "K K K 2": "K K K 2",
    "kkk2": "K K K 2",
    "KKK 222JoJo": "K K K 2 2 2 Jo Jo",
    "K-K-2-Joker": "K K 2 Jo",
    "4,4,4,2": "4 4 4 2",
    "K、K、K": "K K K",
    "Ａ，Ａ，４": "A A 4",
    "10 T 101010": "T T T T T",
    "Jo Jk joker Jóker *": "Jo Jo Jo Jo Jo",
    "9♣ 9♦ 2♠": "9 9 2",
    "♥3 KH 10d 3c": "3r K T 3b",
    "3♥3♠": "3r 3b",
    "♥3♠3": "3r 3b",
    "3 ♥ 3 ♠": "3r 3b",
    "3♥️ K♠️": "3r K",
    "three kings, two aces and a joker": "K K K A A Jo",
    "4 jacks": "J J J J",
    "a deuce": "2",
    "a joker": "Jo",
    "an ace and a 7": "A 7",
    "3xK 2 x 10 Qx2": "K K K T T Q Q",
    "two black threes": "3b 3b",
    "a red three": "3r",
    "five 7's": "7 7 7 7 7",
    "two 7s": "7 7",
    "2, 7s": "2 7",
    "2s 7s": "2 7",
    "K 2 joker": "K 2 Jo",
    "K 2 jokers": "K Jo Jo",
    "Q K A joker": "Q K A Jo",
    "A 2 4": "A 2 4",
    "a pair of sixes, the three of hearts".replace("the ", ""): "6 6 3r",
    "": "",
}


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
@pytest.mark.parametrize(("text", "plain"), FORMS.items())
def test_forms_in_any_letter_case(text, plain, case):
    assert " ".join(SYMBOLS[card] for card in read_cards(case(text))) == plain


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("2 7s", ["2 sevens", "a two and a seven"]),
        ("K 3 5", ["3b", "3r"]),
        ("two threes", ["3b", "3r"]),
        ("JJKK", ["JJoK", "JJ KK"]),
        ("two K", ["2 kings", "a two and a king"]),
        ("A joker 5", ["a joker", "an ace and a joker"]),
        ("A King", ["a king", "an ace and a king"]),
        ("2 3s", ["2x3b", "2,3b"]),
        ("kings", ["how many"]),
        ("K X 4", ["'X' cannot be read"]),
        ("two kigns", ["Did you mean 'kings'"]),
        ("K" * 3000, ["at most 2,000"]),
    ],
)
def test_refusals_show_each_reading(text, readings):
    with pytest.raises(BadInput) as refusal:
        read_cards(text)
    assert all(reading in str(refusal.value) for reading in readings)


@pytest.mark.parametrize(
    ("text", "groups"),
    [
        ("KKK2 QQQ", "KKK2 QQQ"),
        ("KKK2,3b3b3b", "KKK2 3b3b3b"),
        ("KKK 222", "KKK 222"),
        ("K:2Jo 9", "K:2Jo 9"),
        ("K K K 2 Q Q Q", "KKK2 QQQ"),
        ("K-K-2-Joker 9-9-9", "KK2Jo 999"),
        ("4,4,4,2", "4442"),
        ("K Q", "K Q"),
        ("three kings and a joker, two aces and a deuce", "KKKJo AA2"),
        (["K K 2", "Q Q Jo"], "KK2 QQJo"),
    ],
)
def test_groups(text, groups):
    assert " ".join(map(str, read_groups(text, wild_melds=False))) == groups


def test_a_loose_wild_has_two_readings_where_wilds_meld():
    with pytest.raises(BadInput, match=r"KKK2.*KKK 2"):
        read_groups("K K K 2", wild_melds=True)


@given(st.text("0123479akjtxosbrhd:,-' ♥*&", max_size=14) | st.text(max_size=8))
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(BadInput):
        assert all(0 <= card < 15 for group in read_groups(text, True) for card in group.cards)
        assert all(0 <= card < 15 for card in read_cards(text))
