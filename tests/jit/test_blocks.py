"""Each feature of `Block` classes behaves in compiled code as it does in the interpreter."""

from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, strategies

from simcore.jit import Block, CompileError, NativeError, Row, Value, compiled, row
from simcore.jit.blocks import ArrayOf, as_words
from tests.jit.support import compile_now, compiled_with_constant, run_both_ways, words


@dataclass(frozen=True)
class Score(Value):
    points: int
    is_final: bool


class Inner(Block):
    number: int
    flag: bool
    share: float
    score: Score
    numbers: Row[int] = row(3)


class Limits(Block, read_only=True):
    highest: int
    steps: Row[int] = row(3)


class Outer(Block):
    source: Inner
    snapshot: Inner
    inners: Row[Inner] = row(3)
    flags: Row[bool] = row(3)
    shares: Row[float] = row(3)
    scores: Row[Score] = row(3)
    limits: Limits
    converted: Inner


def use_fields(outer: Outer, index: int) -> int:
    source = outer.source
    inner = outer.inners[index]  # This is no copy, so the assignments below reach `outer`.
    inner.number = source.number
    inner.flag = not source.flag
    inner.share = source.share / 3
    inner.score = Score(source.score.points, not source.score.is_final)
    inner.numbers[index] = source.numbers[2 - index]

    outer.flags[index] = source.flag
    outer.shares[index] = source.share
    outer.scores[index] = source.score

    outer.snapshot = source  # These two are copies, so the change to `source` must not reach them.
    outer.inners[(index + 1) % 3] = source
    source.numbers[0] = outer.limits.steps[index]

    outer.converted.number = source.flag
    outer.converted.share = index
    outer.converted.numbers = outer.limits.steps
    outer.converted.numbers[index] += 90
    return outer.limits.highest + outer.scores[index].is_final + outer.flags[index]


random_inners = strategies.builds(
    Inner,
    number=words,
    flag=strategies.booleans(),
    share=strategies.floats(allow_nan=False),
    score=strategies.builds(Score, words, strategies.booleans()),
    numbers=strategies.lists(words, min_size=3, max_size=3),
)


@given(random_inners, strategies.integers(0, 2))
def test_fields_rows_and_nested_blocks(source, index):
    before = Outer(source=source, limits=Limits(highest=7, steps=[1, 2, 3]))
    after = run_both_ways(use_fields, before, index)
    assert after.snapshot.words.tolist() == source.words.tolist()
    assert after.inners[index].number == source.number
    assert after.converted.numbers[index] == index + 1 + 90


def test_the_layout_is_one_word_after_another():
    inner = Inner(number=-1, flag=True, share=1.0, score=Score(5, True), numbers=[6, 7, 8])
    assert inner.words.tolist() == [-1, 1, 0x3FF0_0000_0000_0000, 5, 1, 6, 7, 8]
    assert [field.offset for field in Inner.layout.values()] == [0, 1, 2, 3, 5]
    assert as_words(inner.numbers).tolist() == list(inner.numbers) == [6, 7, 8]
    Inner.over(inner.words).number = 2
    inner.copy().number = 3
    assert inner.number == 2


@pytest.mark.parametrize("index", [-1, 3, 2**40])
def test_an_index_outside_a_row_is_refused(index):
    for function, error in ((use_fields, IndexError), (compiled(use_fields), NativeError)):
        with pytest.raises(error, match="index out of range"):
            function(Outer(), index)


class Arrays(Block):
    table: ArrayOf("int16", 3, False)
    between: int
    sums: ArrayOf("float64", 1, True)


def use_arrays(arrays: Arrays, column: int) -> int:
    table = arrays.table
    for i in range(table.shape[0]):
        for j in range(table.shape[1]):
            arrays.sums[i] += table[i, j, column] / (j + 1)
    return table.size + len(arrays.sums) + arrays.between


def test_arrays_of_any_shape_are_shared_with_python():
    rng = np.random.default_rng(0)
    for _ in range(30):
        table = rng.integers(-999, 999, rng.integers(1, 6, 3), np.int16)
        interpreted, native = (Arrays(table=table, between=4, sums=np.zeros(len(table))) for _ in range(2))
        column = int(rng.integers(table.shape[2]))
        assert compiled(use_arrays)(native, column) == use_arrays(interpreted, column)
        assert native.sums.tolist() == interpreted.sums.tolist()
    with pytest.raises(NativeError, match="IndexError"):
        compiled(use_arrays)(native, 6)


LIMITS = Limits(highest=90, steps=[15, 50, 120])
WRITABLE = Inner()


def read_constant(index: int) -> int:
    return LIMITS.highest + LIMITS.steps[index]


def read_writable_global(index: int) -> int:
    return WRITABLE.number


def test_a_global_block_is_a_constant_if_it_is_read_only():
    native = compiled_with_constant(read_constant, LIMITS)
    assert [native(index) for index in range(3)] == [read_constant(index) for index in range(3)]
    with pytest.raises(CompileError, match="cannot use 'WRITABLE'"):
        compiled_with_constant(read_writable_global, WRITABLE)


def set_read_only_field(limits: Limits) -> None:
    limits.highest = 1


def set_read_only_item(limits: Limits) -> None:
    limits.steps[0] = 1


def set_read_only_array(arrays: Arrays) -> None:
    arrays.table[0, 0, 0] = 1


def copy_row_of_other_items(outer: Outer) -> None:
    outer.flags = outer.shares


def misspell_field(inner: Inner) -> int:
    return inner.nunber


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (set_read_only_field, "'highest' cannot be changed"),
        (set_read_only_item, r"cannot do setitem\(row of 3"),
        (set_read_only_array, r"cannot do setitem\(readonly array"),
        (copy_row_of_other_items, "cannot be copied"),
        (misspell_field, "Inner has no 'nunber'; did you mean 'number'"),
    ],
)
def test_a_misuse_does_not_compile(function, cause):
    with pytest.raises(CompileError, match=cause) as raised:
        compile_now(function)
    assert raised.value.places == [(__file__, function.__code__.co_firstlineno + 1)]


def test_the_interpreter_also_refuses_to_set_a_read_only_field():
    with pytest.raises(AttributeError, match="highest cannot be changed"):
        set_read_only_field(Limits())
