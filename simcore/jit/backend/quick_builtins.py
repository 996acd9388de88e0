"""Lower `int`, `min` and `max` of numbers in place, for our own code.

numba would compile a routine for each list of argument types, in every process, and copy it into every caller.
"""

import functools
from typing import Any

from numba.core import types
from numba.core.typing.templates import AbstractTemplate, Signature, infer_global
from numba.extending import lower_builtin


def _int() -> None: ...
def _min() -> None: ...
def _max() -> None: ...


QUICK_BUILTINS = {"int": _int, "min": _min, "max": _max}
"""These stand in for the built-in functions, among the globals of a function that is being translated."""


def _define(function: Any, is_better: str, keeps_floats: bool) -> None:
    @infer_global(function)
    class Template(AbstractTemplate):
        def generic(self, given: Any, keywords: Any) -> Any:
            numbers = tuple(map(types.unliteral, given))
            if not all(isinstance(number, types.Integer | types.Float | types.Boolean) for number in numbers):
                return None
            is_float = keeps_floats and any(isinstance(number, types.Float) for number in numbers)
            return Signature(types.float64 if is_float else types.int64, numbers, None)

    @lower_builtin(function, types.VarArg(types.Any))
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = signature.return_type
        compare = builder.fcmp_ordered if kind == types.float64 else builder.icmp_signed
        numbers = (context.cast(builder, *pair, kind) for pair in zip(values, signature.args, strict=True))
        return functools.reduce(
            lambda best, one: builder.select(compare(is_better, one, best), one, best), numbers
        )


_define(_int, "", keeps_floats=False)
_define(_min, "<", keeps_floats=True)
_define(_max, ">", keeps_floats=True)
