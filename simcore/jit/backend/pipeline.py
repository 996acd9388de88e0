"""Run numba's passes over one function, to get its return type and its unoptimised LLVM code.

numba would optimise and emit every helper by itself, and again inside each of its callers. Here a helper is
only typed and lowered, and `linker` optimises the whole program once.
"""

import functools
import operator
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple

from numba.core import compiler, typed_passes, untyped_passes
from numba.core.codegen import CPUCodeLibrary
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.lowering import Lower
from numba.core.registry import cpu_target

from simcore.jit import numba_internals
from simcore.jit.backend.inference import RememberingContext, TypeInference
from simcore.jit.backend.quick_builtins import QUICK_BUILTINS
from simcore.jit.backend.unassigned import CheckUnassigned
from simcore.jit.backend.width import FixWidth
from simcore.jit.bounds import checks_all_bounds, is_built_in, is_trusted

# Only these operators have a special form for a constant operand.
_POWERS = (operator.pow, operator.ipow)


class Translation(NamedTuple):
    """What numba makes of one function."""

    module: Any
    """The LLVM module. It includes the routines of numba's that the function needs, but none of ours."""
    symbol: str
    return_type: Any


class Collector(numba_internals.UnoptimisedLibrary, CPUCodeLibrary):
    """A code library that only collects the LLVM code that it is given."""

    def __init__(self) -> None:
        super().__init__(cpu_target.target_context.codegen(), "canasta-sim")


@functools.lru_cache(maxsize=4096)
def _call_type(operator_type: Any, argument_types: tuple[Any, ...]) -> Any:
    return operator_type.get_call_type(cpu_target.typing_context, argument_types, {})


@functools.lru_cache(maxsize=4096)
def _holds_references(numba_type: Any) -> bool:
    return bool(cpu_target.target_context.data_model_manager[numba_type].contains_nrt_meminfo())


class _QuickLower(Lower):
    """numba's lowering, less the code that counts references to a value that cannot hold any, and less retyping."""

    def lower_binop(self, result_type: Any, expression: Any, function: Any) -> Any:
        """numba would resolve an operator up to four times more, to look for a special form for a constant operand."""
        signature = self.fndesc.calltypes[expression]
        if function in _POWERS or not is_built_in(self.func_ir.func_id.func):
            return super().lower_binop(result_type, expression, function)
        operands = [
            self.context.cast(self.builder, self.loadvar(operand.name), self.typeof(operand.name), kind)
            for operand, kind in zip((expression.lhs, expression.rhs), signature.args, strict=True)
        ]
        operator_type = self.context.typing_context.resolve_value_type(function)
        implementation = self.context.get_function(operator_type, _call_type(operator_type, signature.args))
        result = implementation(self.builder, operands)
        return self.context.cast(self.builder, result, signature.return_type, result_type)

    def incref(self, numba_type: Any, value: Any) -> None:
        if _holds_references(numba_type):
            super().incref(numba_type, value)

    def decref(self, numba_type: Any, value: Any) -> None:
        if _holds_references(numba_type):
            super().decref(numba_type, value)

    def delvar(self, name: str) -> None:
        if _holds_references(self.typeof(name)):
            super().delvar(name)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.BaseNativeLowering):
    _name = "canasta_lowering"
    lowering_class = _QuickLower


_OUR_PASSES = {typed_passes.NopythonTypeInference: TypeInference, typed_passes.NativeLowering: _Lowering}
# Our own code uses no inner function, comprehension, array expression or test of a type, so these passes are
# all that it needs. The others would take as long again.
_PASSES_FOR_BUILT_IN_CODE = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)
_built_in_passes: list[PassManager] = []


class _Compiler(compiler.CompilerBase):
    """numba's usual passes, with our own versions of two, and one more for built-in code or for users'."""

    def define_pipelines(self) -> list[PassManager]:
        if not is_built_in(self.state.func_id.func):
            return [self._passes(is_plain=False)]
        if not _built_in_passes:  # Listing them takes a twentieth of the time of an average function.
            _built_in_passes.append(self._passes(is_plain=True))
        return _built_in_passes

    def _passes(self, is_plain: bool) -> PassManager:
        manager = PassManager("nopython")
        for step, description in compiler.DefaultPassBuilder.define_nopython_pipeline(self.state).passes:
            if step is untyped_passes.ReconstructSSA and not is_plain:
                manager.add_pass(CheckUnassigned, "check for variables that have no value")
            if step in _PASSES_FOR_BUILT_IN_CODE or not is_plain:
                manager.add_pass(_OUR_PASSES.get(step, step), description)
            if step is untyped_passes.FixupArgs and is_plain:
                manager.add_pass(FixWidth, "drop what belongs to the other width")
        manager.finalize()
        return manager


def translate(
    function: Callable[..., Any], argument_types: tuple[Any, ...], typing: RememberingContext
) -> Translation:
    """Type and lower a function for arguments of these types. Any of numba's errors may be raised."""
    flags = compiler.Flags()
    flags.no_compile = True  # Stop before machine code is made.
    flags.no_cpython_wrapper = True
    flags.no_cfunc_wrapper = True
    flags.nrt = True  # Allow arrays and lists to be allocated, by numba's runtime.
    flags.forceinline = function.__dict__.get("inlining") == "always"
    flags.boundscheck = checks_all_bounds() or not is_trusted(function)
    # Only the model "python" checks for a zero divisor.
    flags.error_model = "numpy" if is_trusted(function) else "python"

    library = Collector()
    result = compiler.compile_extra(
        typing,
        cpu_target.target_context.subtarget(typing_context=typing),
        _without_module(function),
        argument_types,
        return_type=None,
        flags=flags,
        locals={},
        library=library,
        pipeline_class=_Compiler,
    )
    module = numba_internals.own_module(library)
    for dependency in dict.fromkeys(numba_internals.dependencies(library)):
        module.link_in(numba_internals.module_for_linking(dependency), preserve=True)
    return Translation(module, result.fndesc.mangled_name, result.signature.return_type)


def _without_module(function: Any) -> Any:
    """Return a copy of a function that names no module.

    numba would import the module by its name, and might get another module that has the same name.
    """
    names = QUICK_BUILTINS | function.__globals__ if is_built_in(function) else function.__globals__
    copy: Any = FunctionType(function.__code__, names, None, function.__defaults__, function.__closure__)
    copy.__module__ = None
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy
