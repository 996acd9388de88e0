"""Helpers that run a function both compiled and in the interpreter."""

import os
import subprocess
import sys

from hypothesis import strategies

from simcore.jit import compiled
from simcore.jit.blocks import word_count_of
from simcore.jit.compiler import Program, key_of, make_caller
from simcore.jit.fingerprint import fingerprint
from simcore.jit.jobs import Job, argument_types
from tests.support import ROOT

EDGE_WORDS = (0, 1, -1, 2**31, 2**32 - 1, 2**62, 2**63 - 1, -(2**63))
words = strategies.sampled_from(EDGE_WORDS) | strategies.integers(-(2**63), 2**63 - 1)


def run_both_ways(function, block, *numbers):
    """Run a function on copies of a block, demand the same outcome, and return the compiled run's copy."""
    interpreted, native = block.copy(), block.copy()
    expected = function(interpreted, *numbers)
    assert compiled(function)(native, *numbers) == expected
    for name, field in block.layout.items():
        assert _field_words(native, field) == _field_words(interpreted, field), name
    return native


def _field_words(block, field):
    return block.words[field.offset : field.offset + word_count_of(field.kind)].tolist()


def compiled_with_constant(function, constant):
    """Return the compiled form of a function that reads a global block.

    `compiled` would give it a key that is never cached, which the tests' fixtures take for a mistake.
    """
    arguments = argument_types(function)
    key = key_of(fingerprint, (), fingerprint(function, arguments, type(constant), constant.words))
    return make_caller(key, Job(function, arguments), "a test")


def run_python(program, folder, **variables):
    """Run a program in a new process in `folder`, with its own cache there, and return what it prints."""
    environment = {
        **os.environ,
        "CANASTA_SIM_CACHE": str(folder / "cache"),
        "PYTHONPATH": str(ROOT),
        **variables,
    }
    done = subprocess.run(
        [sys.executable, program], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def compile_now(function):
    """Compile a function, which `compiled` puts off until the first call."""
    Program(function, "a test").address()
