"""Infer the types in a function and, if that fails, find every fault in it and not only the first."""

import functools
from collections.abc import Iterator
from typing import Any

from numba.core import errors, ir, typed_passes, typeinfer
from numba.core.compiler_machinery import register_pass
from numba.core.registry import cpu_target

from simcore.jit.backend.diagnosis import explain
from simcore.jit.jobs import CompileError

# numba says this of a step whose operand has no type, because an earlier step failed.
_FOLLOWS_FROM_ANOTHER_FAULT = "Undecided type"


class RememberingContext:
    """numba's typing context, but it remembers the type of each call and attribute that it has worked out.

    numba asks the same questions several times in every function, and tries dozens of templates for each `+`.
    """

    def __init__(self) -> None:
        self.resolve_getattr = functools.cache(cpu_target.typing_context.resolve_getattr)
        self._signatures: dict[Any, Any] = {}

    def resolve_function_type(self, function: Any, positional: Any, keywords: Any) -> Any:
        call = (function, tuple(positional), tuple(dict(keywords).items()))
        if call not in self._signatures:
            self._signatures[call] = cpu_target.typing_context.resolve_function_type(
                function, positional, keywords
            )
        return self._signatures[call]

    def __getattr__(self, name: str) -> Any:
        return getattr(cpu_target.typing_context, name)


@register_pass(mutates_CFG=True, analysis_only=False)
class TypeInference(typed_passes.BaseTypeInference):
    """numba's pass, but it raises a `CompileError` that lists all the faults that can be told apart."""

    _name = "canasta_type_inference"

    def run_pass(self, state: Any) -> bool:
        try:
            return bool(super().run_pass(state))
        except (errors.NumbaError, CompileError) as error:
            if faults := list(_all_faults(state)):
                raise CompileError.joining(faults) from error
            raise


def _all_faults(state: Any) -> Iterator[CompileError]:
    """Infer types again, going on past each fault. Whatever uses the result of a faulty step is not judged."""
    function = state.func_id.func
    inferer = typeinfer.TypeInferer(state.typingctx, state.func_ir, errors.WarningsFixer(errors.NumbaWarning))
    with state.typingctx.callstack.register(state.targetctx.target, inferer, state.func_id, state.args):
        for index, name in enumerate(state.func_ir.arg_names):
            inferer.seed_argument(name, index, state.args[index])
        for block in state.func_ir.blocks.values():
            for statement in block.body:
                try:
                    inferer.constrain_statement(statement)
                except errors.NumbaError as error:
                    yield explain(error, function, statement.loc.line)
        for fault, location in _unmet_constraints(inferer):
            if isinstance(fault, CompileError):
                yield fault
            elif _FOLLOWS_FROM_ANOTHER_FAULT not in str(fault):
                yield explain(fault, function, location.line)


def _unmet_constraints(inferer: Any) -> list[tuple[Exception, ir.Loc]]:
    """Apply the constraints until no type changes, and return the errors of the last round."""
    while True:
        types_before = inferer.get_state_token()
        unmet: list[tuple[Exception, ir.Loc]] = []
        for constraint in inferer.constraints.constraints:
            try:
                constraint(inferer)
            except (errors.NumbaError, CompileError) as error:
                unmet.append((error, constraint.loc))
        if inferer.get_state_token() == types_before:
            return unmet
