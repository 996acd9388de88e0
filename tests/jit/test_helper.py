"""A helper process compiles on the second core, and nothing depends on it."""

import functools
import sys
import time

import pytest

from simcore.jit import compiled, compiler
from simcore.jit.compiler import Program, compiling_side_by_side
from simcore.jit.helper import Compilation, claiming, compile_unclaimed
from tests.support import ROOT


def doubled(number: int) -> int:
    return 2 * number


def tripled(number: int) -> int:
    return 3 * number


@pytest.fixture
def built_here(tmp_path, monkeypatch):
    """Start with an empty cache and two cores. Return the list of the functions that this process compiles."""
    built = []
    build = compiler._build

    def noting_build(job, symbol):
        built.append(job.function)
        return build(job, symbol)

    monkeypatch.setenv("CANASTA_SIM_CACHE", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))  # The helper must be able to import this file.
    monkeypatch.setattr(compiler, "available_cores", lambda: 2)
    monkeypatch.setattr(compiler, "_addresses", {})
    monkeypatch.setattr(compiler, "_build", noting_build)
    compiler._caller_of_program.cache_clear()
    return built


def compile_both(second=None):
    later = second or Program(tripled, "two").compilation()
    with compiling_side_by_side([Program(doubled, "one").compilation()], [later]):
        assert (compiled(doubled)(5), compiled(tripled)(5)) == (10, 15)


def test_the_helper_compiles_the_last_program(built_here):
    later = Program(tripled, "two").compilation()
    with compiling_side_by_side([Program(doubled, "one").compilation()], [later]):
        deadline = time.monotonic() + 120
        while not compiler.is_cached(later.key) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert compiled(tripled)(5) == 15
    assert built_here == [doubled]


def test_the_helper_is_not_given_a_users_code(built_here):
    compile_both(Program(tripled, "two").compilation()._replace(is_built_in=False))
    assert built_here == [doubled, tripled]


def test_what_the_helper_does_not_deliver_is_compiled_here(built_here):
    compile_both(Compilation(Program(tripled, "two").compilation().key, functools.partial(int)))
    assert built_here == [doubled, tripled]


def test_a_helper_that_cannot_start_costs_only_time(built_here, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    compile_both()
    assert built_here == [doubled, tripled]


def test_a_program_that_another_process_has_claimed_is_left_to_it(built_here):
    one, two = Program(doubled, "one").compilation(), Program(tripled, "two").compilation()
    with claiming(one.key):
        compile_unclaimed([one, two])
    assert built_here == [tripled]
