"""Estimate how long a job will take to compile, so that the user can be told before it starts.

The time has two parts. numba translates each function that is not in the cache, and LLVM then optimises the
whole program. Both grow with the amount of bytecode, and so does the time that hashing that code takes. The
hashing is quick, so it is timed here, and serves as the measure of this machine's speed.
"""

import time
from types import FunctionType

from simcore.jit import cache
from simcore.jit.code_graph import CodeGraph
from simcore.jit.jobs import Job

# These are multiples of the time that it takes to hash a function. They were fitted to the built-in code.
_TRANSLATING = 200
_OPTIMISING = 70


def seconds_to_compile(job: Job) -> float:
    """Return roughly the seconds that compiling a job will take."""
    roots = (job.function, job.arguments, list(job.replacements.values()))
    graph, began = CodeGraph(), time.perf_counter()
    functions = [member for member in graph.reach(*roots).members if isinstance(member, FunctionType)]
    hashing = time.perf_counter() - began
    translated = {key.rpartition("_")[0] for key in cache.FUNCTIONS.stored_keys()}
    untranslated = [function for function in functions if graph.fragment_prefix(function) not in translated]
    share_to_translate = _bytecode_size(untranslated) / max(_bytecode_size(functions), 1)
    return hashing * (_OPTIMISING + _TRANSLATING * share_to_translate)


def _bytecode_size(functions: list[FunctionType]) -> int:
    return sum(len(function.__code__.co_code) for function in functions)
