"""Join a function and all that it calls into one program, optimise it, and emit it as an object file."""

import contextlib
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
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
from simcore.jit.jobs import SHARED_PREFIX, CompileError, ExpectedSignature, FieldName, Job, argument_types
from simcore.jit.width import translating


def start_runtime() -> None:
    """Load numba's support code, which allocating an array and some functions of `math` need."""
    cpu_target.typing_context.refresh()
    cpu_target.target_context.refresh()
    rtsys.initialize(cpu_target.target_context)


@contextlib.contextmanager
def _compiling(extensions: Sequence[str], wide: bool) -> Iterator[None]:
    with global_compiler_lock, our_compilation(extensions), translating(wide), warnings.catch_warnings():
        warnings.simplefilter("ignore", errors.NumbaWarning)
        start_runtime()
        yield


def build(job: Job, symbols: Sequence[str], target: Any) -> tuple[bytes, list[str]]:
    """Compile a job for an LLVM target machine.

    Return the object code, in which the job's entries are named `symbols`, and the outside symbols that it
    uses. Each of those is either a shared function's, or one that `start_runtime` provides.
    """
    with _compiling(job.extensions, job.wide):
        for group in job.expected_signatures:
            _check_signatures(group)
        entries = [_lower(*entry).name for entry in ((job.function, job.arguments), *job.further_entries)]
        replacements = {}
        for function, replacement in job.replacements.items():
            arguments = argument_types(function)
            replacements[_lower(function, arguments).name] = _lower(replacement, arguments).name
        module = link(entries, replacements, job.constants)
        for entry, name in zip(entries, symbols, strict=True):
            module.get_function(entry).name = name
        _refuse_large_globals(module)

        with x86.tuned_llvm_options(job.unrolls_loops):
            _optimise(module, target, job.unrolls_loops)
            if job.optimise_twice or _counts_references(module):
                _optimise(module, target, job.unrolls_loops)
            outside_symbols = _outside_symbols(module)
            if x86.IS_X86:
                x86.reserve_room_for_loader(module, symbols[0])
                module = x86.with_masks_in_memory(module)
            return target.emit_object(module), outside_symbols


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
    entries: Sequence[str],
    replacements: Mapping[str, str] | None = None,
    constants: Mapping[FieldName, int] | None = None,
) -> Any:
    """Return the whole program of some fragments as one module. Only they are exported, so LLVM may drop the rest."""
    module = fragments.joined(entries, replacements or {})
    define_constants(module, constants or {})
    _drop_needless_reference_counts(module)
    for item in _functions_and_variables(module):
        if not item.is_declaration and item.name not in entries:
            item.linkage = "internal"
    return module


def _drop_needless_reference_counts(module: Any) -> None:
    """If a program allocates nothing, its arrays are all borrowed from Python, so counting references does nothing."""
    from_runtime = [name for name in _outside_symbols(module) if not name.startswith(SHARED_PREFIX)]
    if from_runtime == [numba_internals.FREEING_FUNCTION]:
        functions = [
            f"define void @{name}(ptr %0) alwaysinline {{ ret void }}"
            for name in numba_internals.COUNTING_FUNCTIONS
        ]
        empty = llvm.parse_assembly("\n".join(functions))
        empty.triple, empty.data_layout = module.triple, module.data_layout
        module.link_in(empty)


def _refuse_large_globals(module: Any) -> None:
    """Raise `CompileError` if numba has used a global array's address, which a later run could not use."""
    for variable in module.global_variables:
        if variable.name.startswith(numba_internals.DYNAMIC_GLOBAL_PREFIX):
            cause = "a global array is too large to compile in; declare it in Params with Array(...)"
            raise CompileError(cause, [])


def _counts_references(module: Any) -> bool:
    """Return whether a module counts references. That is pruned after inlining, which allows more optimising."""
    return any(function.name in numba_internals.COUNTING_FUNCTIONS for function in module.functions)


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


def _outside_symbols(module: Any) -> list[str]:
    """Return all that a module uses and does not define, apart from LLVM's intrinsics."""
    declared = (item.name for item in _functions_and_variables(module) if item.is_declaration)
    return [name for name in declared if not name.startswith("llvm.")]
