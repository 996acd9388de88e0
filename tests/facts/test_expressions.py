"""Conditions are read as people type them, mean what pandas takes them to mean, and are never run."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from simcore import BadInput
from simcore.facts.expressions import ALL_FACTS, read_expression
from simcore.facts.possibility import can_be_true
from simcore.facts.words import amount_in_words, condition_in_words

_RNG = np.random.default_rng(0)
TURNS = pd.DataFrame(
    {name: _RNG.integers(0, 12, 3000) for name in ("pile", "stock", "next_hand")}
    | {name: _RNG.random(3000) < 0.5 for name in ("they_opened", "frozen")}
)


def conditions(counts, flags):
    """Return a Hypothesis strategy for conditions over these facts."""
    amounts = st.recursive(
        st.sampled_from(counts) | st.integers(0, 9).map(str),
        lambda parts: st.tuples(parts, st.sampled_from("+-*"), parts).map(lambda one: f"({' '.join(one)})"),
        max_leaves=3,
    )
    relations = st.sampled_from(["<", "<=", ">", ">=", "==", "!="])
    comparisons = st.tuples(st.sampled_from(counts), relations, amounts).map(" ".join)
    return st.recursive(
        comparisons | st.sampled_from(flags),
        lambda parts: (
            parts.map("not ({})".format)
            | st.tuples(parts, st.sampled_from(["and", "or"]), parts).map(lambda one: f"({' '.join(one)})")
        ),
        max_leaves=5,
    )


@given(conditions(["pile", "stock", "next_hand"], ["they_opened", "frozen"]))
def test_a_condition_picks_the_rows_that_pandas_does(text):
    expression = read_expression(text)
    holds = expression.over(TURNS) != 0
    assert TURNS.index[holds].tolist() == TURNS.query(text, engine="python").index.tolist()
    assert read_expression(expression.text) == expression
    assert can_be_true(expression) or not holds.any()
    assert "_" not in condition_in_words(expression.tree)


@pytest.mark.parametrize(
    "typed",
    [
        "PILE = 5 AND We_Opened",
        "pile==5 and we opened",
        " pile = 5\u00a0and  we-opened",
        "(pile == 5) and we_opened",
    ],
)
def test_a_condition_is_read_as_people_type_it(typed):
    assert read_expression(typed).text == "pile == 5 and we_opened"


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("piel < 5", "Did you mean 'pile'"),
        ("pile-wilds > 1", "pile_wilds or pile - wilds"),
        ("pile < 5 && frozen", "Write the words and"),
        ("pile / 2 > 3", "no division"),
        ("our_total > 1,500", "no comma"),
        ("(pile < 5", "brackets do not match"),
        ("pile <", "cannot be read"),
        ("", "empty"),
        ("__import__('os').system('x')", "cannot"),
        ("pile.real > 1", "cannot"),
        ("9 ** 9 ** 9 > pile", "cannot"),
        ("our_minimum == 90 or 120", "Name the fact each time"),
        ("discard == K", "For a card"),
        ("pile == 'K'", "not a number"),
        ("pile < 1e400", "too large"),
        ("pile < 5 and " * 50 + "frozen", "limit is 500"),
        ("-" * 400 + "pile", "limit"),
    ],
)
def test_a_condition_that_cannot_be_read_gets_its_cause(typed, words):
    with pytest.raises(BadInput, match=words):
        read_expression(typed)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("pile < 5 and we_opened", "the pile has fewer than 5 cards and your side has opened"),
        ("not (frozen or wilds >= 1)", "the pile is not frozen for you and you hold no wild"),
        ("own_turn == 1", "it is your first turn of the deal"),
        ("3 <= their_meld", "their meld of that rank has at least 3 cards"),
    ],
)
def test_a_condition_in_words(text, words):
    assert condition_in_words(read_expression(text).tree) == words


@pytest.mark.parametrize("name", sorted(ALL_FACTS.keys() - {"discard"}))
def test_every_fact_has_words_for_every_use(name):
    texts = [name, f"not {name}", f"{name} >= 2", f"{name} == 1"]
    phrases = [condition_in_words(read_expression(text).tree) for text in texts]
    for phrase in (*phrases, amount_in_words(read_expression(f"{name} + 1").tree)):
        assert phrase and not set(phrase) & set("{}_"), phrase
    assert phrases[0] != phrases[1]
