"""One source compiles in two widths, and a wide `Cards` counts beyond 15 as plain numbers do."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from simcore.api import KING, NATURALS, NO_CARDS, Cards, Ranks
from simcore.engine.table_rules import TableRules, table_rules
from simcore.jit import Block, compiled
from tests.jit.support import run_both_ways
from tests.support import rules_of

counts = st.dictionaries(st.integers(0, 14), st.integers(1, 40)).map(Counter)


class Sums(Block):
    first: Cards
    second: Cards
    total: Cards
    difference: Cards
    remainder: Cards
    sevens_or_more: Ranks
    size: int
    holds: bool
    rules: TableRules


def work_out(sums: Sums) -> int:
    sums.total = sums.first + sums.second
    sums.difference = sums.total - sums.second
    sums.remainder = sums.first.without(sums.second)
    sums.sevens_or_more = sums.total.at_least(7)
    sums.size, sums.holds = sums.total.size, sums.first.holds(sums.second)
    return sums.size


def count_kings(sums: Sums) -> int:
    return sums.first.count(KING)


def under(preset):
    sums = Sums()
    sums.rules = table_rules(rules_of(preset).options)
    return sums


def packed(counted):
    return sum((Cards.of(card, copies) for card, copies in counted.items()), NO_CARDS)


def test_the_rules_choose_the_width():
    """A narrow program does not read the part of a count that is beyond 15."""
    tables = [under("classic"), under("hand-and-foot")]
    for sums in tables:
        sums.first = Cards.of(KING, 20)
    assert list(map(compiled(count_kings), tables)) == [4, 20]


@given(counts, counts)
def test_wide_cards_count_as_a_counter_does(first, second):
    sums = under("hand-and-foot")
    sums.first, sums.second = packed(first), packed(second)
    sums = run_both_ways(work_out, sums)
    assert [Counter(cards) for cards in (sums.total, sums.difference, sums.remainder)] == [
        first + second,
        first,
        first - second,
    ]
    assert set(sums.sevens_or_more) == {card for card in NATURALS if (first + second)[card] >= 7}
    assert (sums.size, sums.holds) == ((first + second).total(), first >= second)
