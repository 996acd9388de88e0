"""Joins a function and all that it calls into one optimised object file."""

import warnings
from typing import Any

import llvmlite.binding as llvm
from numba.core import errors
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from simcore.jit.backend.diagnosis import readable
from simcore.jit.backend.fragments import Fragment
from simcore.jit.backend.functions import accepting_plain_functions, lower, plain
from simcore.jit.backend.numba_types import numba_type
from simcore.jit.backend.x86 import IS_X86, with_masks_in_memory
from simcore.jit.jobs import CompileError, ExpectedSignature, Job


def start_runtime() -> None:
    """Load numba's support code, which arrays and some of `math` need."""
    cpu_target.typing_context.refresh()
    cpu_target.target_context.refresh()
    rtsys.initialize(cpu_target.target_context)


def build(job: Job, symbol: str, target: Any) -> tuple[bytes, bool]:
    """The object code, which exports only `symbol`, and whether it needs `start_runtime`."""
    with global_compiler_lock, accepting_plain_functions(job.bindings), warnings.catch_warnings():
        warnings.simplefilter("ignore", errors.NumbaWarning)
        start_runtime()
        for promise in job.promises:
            _hold_to(promise)
        module = _link(lower(job.function, tuple(map(numba_type, job.arguments))).library, symbol)
        if any(variable.name.startswith("numba.dynamic.globals") for variable in module.global_variables):
            cause = "a global array is too large to compile in; declare it in Params with Array(...)"
            raise CompileError(cause, [])
        for _ in range(2):  # Reference counts can be pruned only once they have been inlined together.
            tuning = llvm.create_pipeline_tuning_options(speed_level=3)
            # Our loops run over a few seats or ranks, where these only add code.
            tuning.loop_vectorization = tuning.loop_interleaving = tuning.slp_vectorization = False
            tuning.loop_unrolling = bool(job.bindings)  # Only then are their lengths known.
            builder = llvm.create_pass_builder(target, tuning)
            passes = builder.getModulePassManager()
            passes.add_refprune_pass()
            passes.run(module, builder)
            if not any(part.name == "NRT_decref" for part in module.functions):
                break
        parts = [*module.functions, *module.global_variables]
        needs_runtime = any(part.is_declaration and not part.name.startswith("llvm.") for part in parts)
        return target.emit_object(with_masks_in_memory(module) if IS_X86 else module), needs_runtime


def _hold_to(promise: ExpectedSignature) -> None:
    result = lower(promise.function, tuple(map(numba_type, promise.arguments)))
    returns = plain(result.signature.return_type)
    if returns != numba_type(promise.returns):
        code = promise.function.__code__
        cause = f"{code.co_name} must always return {promise.returns.__name__}, but it returns {returns}"
        if "none" in str(returns).lower() or "Optional" in str(returns):
            cause += "; end every path with a return"
        raise CompileError(readable(cause), [(code.co_filename, code.co_firstlineno)])


def _link(entry: Fragment, symbol: str) -> Any:
    module = entry.linked()
    module.get_function(entry.symbol).name = symbol
    for part in [*module.functions, *module.global_variables]:
        if not part.is_declaration and part.name != symbol:
            part.linkage = "internal"
    return module
