"""Each intrinsic gives the same result compiled as its reference implementation does."""

import inspect
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, strategies

from simcore.jit import Block, NativeError, Row, Value, compiled, intrinsics, row
from simcore.jit.compiler import address_of, key_of
from simcore.jit.jobs import Job
from tests.jit.support import EDGE_WORDS, run_both_ways, words


class Results(Block):
    added: int
    subtracted: int
    multiplied: int
    high: int
    shifted: int
    ones: int
    trailing: int
    leading: int


def use_word_operations(results: Results, a: int, b: int) -> int:
    results.added = intrinsics.wrapping_add(a, b)
    results.subtracted = intrinsics.wrapping_sub(a, b)
    results.multiplied = intrinsics.wrapping_mul(a, b)
    results.high = intrinsics.mul_high(a, b)
    results.shifted = intrinsics.shift_right(a, b & 63)
    results.ones = intrinsics.popcount(a)
    results.trailing = intrinsics.trailing_zeros(a)
    results.leading = intrinsics.leading_zeros(a)
    # If the addition could not wrap, the optimiser would take this to be always true.
    return int(intrinsics.wrapping_add(a, 1) > a)


@given(words, words)
def test_word_operations(a, b):
    run_both_ways(use_word_operations, Results(), a, b)


def test_word_operations_at_the_edges():
    for a in EDGE_WORDS:
        for b in EDGE_WORDS:
            run_both_ways(use_word_operations, Results(), a, b)
    assert run_both_ways(use_word_operations, Results(), -1, -1).high == intrinsics.signed(2**64 - 2)
    zero = run_both_ways(use_word_operations, Results(), 0, 0)
    assert (zero.ones, zero.trailing, zero.leading) == (0, 64, 64)


class Memory(Block):
    before: int
    cleared: Results
    after: Row[int] = row(4)


def use_memory_operations(memory: Memory, target: int, source: int, count: int) -> None:
    intrinsics.clear(memory.cleared)
    intrinsics.copy_bytes(target, source, count)
    intrinsics.clear_bytes(source + 1, count)


@given(strategies.integers(0, 15), strategies.integers(0, 8))
def test_memory_operations_touch_only_their_own_bytes(count, start):
    for function in (use_memory_operations, compiled(use_memory_operations)):
        memory = Memory(before=7, after=[8] * 4, cleared=Results(added=1, leading=2))
        target, source = bytearray(b"." * 24), bytearray(b"abcdefghijklmnopqrstuvwx")
        function(memory, _address(target) + start, _address(source), count)
        assert target == (b"." * start + b"abcdefghijklmno"[:count]).ljust(24, b".")
        assert source == b"a" + bytes(count) + b"bcdefghijklmnopqrstuvwx"[count:]
        assert memory.words.tolist() == Memory(before=7, after=[8] * 4).words.tolist()


class Rows(Block):
    source: Row[int] = row(5)
    target: Row[int] = row(5)


def use_copy_of_items(rows: Rows, count: int) -> int:
    intrinsics.copy_items(rows.target, rows.source, count)
    return 0


@pytest.mark.parametrize("count", range(6))
def test_only_the_first_items_are_copied(count):
    rows = run_both_ways(use_copy_of_items, Rows(source=[1, 2, 3, 4, 5], target=[9] * 5), count)
    assert list(rows.target) == [1, 2, 3, 4, 5][:count] + [9] * (5 - count)


def _address(buffer):
    return np.frombuffer(buffer, np.uint8).ctypes.data


@dataclass(frozen=True)
class Pair(Value):
    first: int
    second: int


class Settings(Block, read_only=True):
    factor: int


def scale(number: int, pair: Pair, settings: Settings) -> Pair:
    if number < 0:
        raise ValueError("negative")
    return Pair(number * settings.factor, pair.first - pair.second)


def call_by_address(blank: Settings, code: int, data: int, number: int) -> int:
    pair = intrinsics.call_at(Pair, code, data, number, Pair(9, 4))
    return pair.first * 100 + pair.second * 10 + intrinsics.block_at(blank, data).factor


def test_a_call_by_address_passes_arguments_results_and_exceptions():
    closure = intrinsics.Closure(scale, Settings(factor=3))
    arguments = (int, Pair, Settings)
    code = address_of(key_of(scale, arguments), Job(scale, arguments), "a test")
    for function, error in ((call_by_address, ValueError), (compiled(call_by_address), NativeError)):
        assert function(Settings(), code, closure.data.address, 2) == 653
        with pytest.raises(error, match="negative"):
            function(Settings(), code, closure.data.address, -1)


def test_every_intrinsic_is_tested():
    tested = {
        name
        for function in (
            use_word_operations,
            use_memory_operations,
            use_copy_of_items,
            call_by_address,
            fetch_all,
        )
        for name in function.__code__.co_names
    }
    offered = {
        name
        for name, function in inspect.getmembers(intrinsics, inspect.isfunction)
        if function.__module__ == intrinsics.__name__ and not name.startswith("_")
    }
    assert offered - tested == {"signed"}  # It is for constants, and is never compiled.


def fetch_all(memory: Memory) -> int:
    intrinsics.prefetch(memory, -8, 1000)
    return memory.before


def test_prefetch_changes_nothing_even_beyond_its_block():
    assert run_both_ways(fetch_all, Memory(before=3)).before == 3
