"""Calls of plain functions, exceptions, constants and replacements, and the errors of code that cannot be compiled."""

import math

import numpy as np
import pytest
from hypothesis import given, strategies

from simcore.jit import Block, CompileError, NativeError, Row, compiled, row, uncompiled
from simcore.jit.compiler import key_of, make_caller
from simcore.jit.fingerprint import fingerprint
from simcore.jit.jobs import Job
from tests.jit.support import compile_now, run_both_ways

PRIMES = np.array([2, 3, 5, 7])
WEIGHTS = (0.5, 1.25)


class Results(Block):
    numbers: Row[int] = row(6)
    shares: Row[float] = row(2)


def scaled(number, factor=3, offset=0):
    return number * factor + offset


def half_or_none(number):
    return None if number % 2 else number // 2


def checked(number: int):
    if number < 0:
        raise ValueError("negative")
    return number


def use_calls(results: Results, number: int) -> int:
    results.numbers[0] = scaled(number) + scaled(offset=1, number=number)
    results.shares[0] = scaled(number, WEIGHTS[number % 2])  # The helper is compiled again, for a float.
    results.shares[1] = math.sqrt(abs(number))
    results.numbers[1] = PRIMES[number % 4]
    half = half_or_none(number)
    results.numbers[2] = -1 if half is None else half
    try:
        results.numbers[3] = checked(number)
    except Exception:
        results.numbers[3] = 99
    scratch = np.zeros(4, np.int64)  # This needs numba's runtime.
    scratch[number % 4] = number
    results.numbers[4] = scratch[1] + scratch[2]
    quotient, remainder = divmod(number, 7)
    results.numbers[5] = quotient * 10 + remainder
    return number


@given(strategies.integers(-1000, 1000))
def test_calls_constants_and_caught_exceptions(number):
    run_both_ways(use_calls, Results(), number)


def odd_numbers(limit):
    for number in range(limit):
        if number % 2:
            yield number


def use_generator_and_list(results: Results, limit: int) -> int:
    for number in odd_numbers(limit):
        results.numbers[0] += number
    results.numbers[1] = sorted([scaled(number) % 7 for number in range(limit)])[limit // 2]
    return limit


def test_generators_and_lists():
    assert run_both_ways(use_generator_and_list, Results(), 6).numbers[0] == 1 + 3 + 5


def fail(how: int) -> int:
    if how == 0:
        return scaled(checked(how - 1))
    if how == 1:
        return 1 // (how - 1)
    if how == 2:
        raise KeyError
    if how == 3:
        raise ValueError(how)
    return PRIMES[how]


@pytest.mark.parametrize(
    ("how", "error", "text"),
    [
        (0, ValueError, "ValueError: negative"),
        (1, ZeroDivisionError, "ZeroDivisionError: integer division by zero"),
        (2, KeyError, "KeyError"),
        (3, ValueError, "ValueError"),  # Its argument is not a constant.
        (4, IndexError, "IndexError: index is out of bounds"),
    ],
)
def test_an_exception_reaches_python(how, error, text):
    with pytest.raises(error):
        fail(how)
    with pytest.raises(NativeError, match=f"^{text}$"):
        compiled(fail)(how)


def test_the_interpreter_gets_the_function_itself():
    with uncompiled():
        assert compiled(fail) is fail


class Rules(Block, read_only=True):
    target: int


class Table(Block):
    rules: Rules


def negated(number):
    return -number


def target_of(table):
    return table.rules.target


def checked_target(table: Table) -> int:
    return checked(target_of(table))


def test_constants_and_replacements_hold_in_their_own_job_only():
    table = Table(rules=Rules(target=5))
    job = Job(checked_target, (Table,), constants={(Rules, "target"): 70}, replacements={checked: negated})
    key = key_of(checked_target, (Table,), fingerprint(negated), "target=70")
    assert make_caller(key, job, "a test")(table) == -70
    assert compiled(checked_target)(table) == 5


def recurse(number: int) -> int:
    return recurse(number - 1) if number else 0


def debug(number: int) -> None:
    print(number)


def omit_argument(number: int) -> int:
    return scaled(factor=number)


def misspell_name(number: int) -> int:
    return scalde(number)  # noqa: F821


def loop_over_number(number: int) -> None:
    for _ in number:
        pass


@pytest.mark.parametrize(
    ("function", "cause", "lines_below_def"),
    [
        (recurse, "recurse calls itself", 0),
        (debug, r"print\(\) works only uncompiled", 1),
        (omit_argument, r"scaled\(number, factor, offset\): missing a required argument: 'number'", 1),
        (misspell_name, "'scalde' is not defined; did you mean 'scaled'", 1),
        (loop_over_number, "a loop cannot go over int;", 1),
    ],
)
def test_a_compile_error_gives_the_cause_and_the_line(function, cause, lines_below_def):
    with pytest.raises(CompileError, match=cause) as raised:
        compile_now(function)
    assert raised.value.places == [(__file__, function.__code__.co_firstlineno + lines_below_def)]


def have_three_faults(results: Results, number: int) -> int:
    first = scalde(number)  # noqa: F821
    results.numbres[0] = first + 1
    return first * omit_argument(number)


def test_every_fault_is_reported_once_and_none_that_only_follows_from_another():
    with pytest.raises(CompileError) as raised:
        compile_now(have_three_faults)
    causes = [fault.cause for fault in raised.value.faults]
    assert len(causes) == 3, causes
    for cause, words in zip(causes, ["missing a required", "'scalde'", "'numbres'"], strict=True):
        assert words in cause
