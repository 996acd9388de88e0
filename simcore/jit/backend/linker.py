"""Join a function and all that it calls into one program, optimise it, and emit it as an object file."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import llvmlite.binding as llvm
from numba.core import errors
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from simcore.jit import numba_internals
from simcore.jit.backend import fragments, x86
from simcore.jit.backend.constants import define_constants
from simcore.jit.backend.diagnosis import with_python_type_names
from simcore.jit.backend.lowering import Lowered, lower, our_compilation
from simcore.jit.backend.numba_types import numba_type, widened
from simcore.jit.jobs import CompileError, ExpectedSignature, FieldName, Job, argument_types


def start_runtime() -> None:
    """Load numba's support code, which allocating an array and some functions of `math` need."""
    cpu_target.typing_context.refresh()
    cpu_target.target_context.refresh()
    rtsys.initialize(cpu_target.target_context)


def build(job: Job, symbol: str, target: Any) -> tuple[bytes, bool]:
    """Compile a job for an LLVM target machine.

    Return the object code, in which the job's function is named `symbol`, and whether `start_runtime` must be
    called before that code is loaded.
    """
    with global_compiler_lock, our_compilation(job.extensions), warnings.catch_warnings():
        warnings.simplefilter("ignore", errors.NumbaWarning)
        start_runtime()
        for group in job.expected_signatures:
            _check_signatures(group)
        entry = _lower(job.function, job.arguments).name
        replacements = {}
        for function, replacement in job.replacements.items():
            arguments = argument_types(function)
            replacements[_lower(function, arguments).name] = _lower(replacement, arguments).name
        module = link(entry, replacements, job.constants)
        module.get_function(entry).name = symbol
        _refuse_large_globals(module)

        # The lengths of our loops are known only in specialised code, where the rules are constants.
        unrolls_loops = bool(job.replacements)
        with x86.tuned_llvm_options(unrolls_loops):
            _optimise(module, target, unrolls_loops)
            if job.optimise_twice or _counts_references(module):
                _optimise(module, target, unrolls_loops)
            needs_runtime = _needs_runtime(module)
            if x86.IS_X86:
                x86.reserve_room_for_loader(module, symbol)
                module = x86.with_masks_in_memory(module)
            return target.emit_object(module), needs_runtime


def _lower(function: Callable[..., Any], arguments: tuple[type, ...]) -> Lowered:
    return lower(function, tuple(map(numba_type, arguments)))


def _check_signatures(group: Sequence[ExpectedSignature]) -> None:
    """Raise one `CompileError` with all the faults of these functions, if they have any."""
    failures = []
    for expected in group:
        try:
            _check_signature(expected)
        except CompileError as error:
            failures.append(error)
    if failures:
        raise CompileError.joining(failures)


def _check_signature(expected: ExpectedSignature) -> None:
    """Raise `CompileError` unless a function compiles and returns the expected type."""
    returns = widened(_lower(expected.function, expected.arguments).return_type)
    if returns != numba_type(expected.returns):
        code = expected.function.__code__
        cause = f"{code.co_name} must always return {expected.returns.__name__}, but it returns {returns}"
        if "none" in str(returns).lower() or "Optional" in str(returns):
            cause += "; end every path with a return"
        raise CompileError(with_python_type_names(cause), [(code.co_filename, code.co_firstlineno)])


def _functions_and_variables(module: Any) -> list[Any]:
    return [*module.functions, *module.global_variables]


def link(
    entry: str,
    replacements: Mapping[str, str] | None = None,
    constants: Mapping[FieldName, int] | None = None,
) -> Any:
    """Return the whole program of a fragment as one module. Only the entry is exported, so LLVM may drop the rest."""
    module = fragments.joined(entry, replacements or {})
    define_constants(module, constants or {})
    for item in _functions_and_variables(module):
        if not item.is_declaration and item.name != entry:
            item.linkage = "internal"
    return module


def _refuse_large_globals(module: Any) -> None:
    """Raise `CompileError` if numba has used a global array's address, which a later run could not use."""
    for variable in module.global_variables:
        if variable.name.startswith(numba_internals.DYNAMIC_GLOBAL_PREFIX):
            cause = "a global array is too large to compile in; declare it in Params with Array(...)"
            raise CompileError(cause, [])


def _counts_references(module: Any) -> bool:
    """Return whether a module counts references. That is pruned after inlining, which allows more optimising."""
    return any(function.name == numba_internals.DECREF_FUNCTION for function in module.functions)


def _optimise(module: Any, target: Any, unrolls_loops: bool) -> None:
    """Run one round of LLVM's optimiser over a module, in place."""
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    # Our loops run over a few seats or ranks, where these three only add code.
    tuning.loop_vectorization = False
    tuning.loop_interleaving = False
    tuning.slp_vectorization = False
    tuning.loop_unrolling = unrolls_loops
    pass_builder = llvm.create_pass_builder(target, tuning)
    passes = pass_builder.getModulePassManager()
    passes.add_refprune_pass()
    passes.run(module, pass_builder)


def _needs_runtime(module: Any) -> bool:
    """Return whether a module uses anything that it does not define, apart from LLVM's intrinsics."""
    return any(
        item.is_declaration and not item.name.startswith("llvm.") for item in _functions_and_variables(module)
    )
