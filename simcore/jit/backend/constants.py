"""Let the linker decide which fields of read-only blocks are constants.

A fragment is translated once, and serves both general and specialised programs. So it reads a field of a
read-only block as `constant.value if constant.is_known else block.field`, where `constant` is a variable
that it does not define. The linker defines it, and the optimiser then removes the choice.
"""

from collections.abc import Mapping
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils

from simcore.jit.backend.numba_types import WORD
from simcore.jit.blocks import Block
from simcore.jit.jobs import FieldName

_PREFIX = "constant."
_CONSTANT_TYPE = ir.LiteralStructType([ir.IntType(1), WORD])  # These are `is_known` and `value`.


def _variable_name(cls: type[Block], field: str) -> str:
    return f"{_PREFIX}{cls.__qualname__}.{field}"


def constant_or(builder: Any, cls: type[Block], field: str, loaded: Any) -> Any:
    """Return the word of a field: the constant if the program has one, and else the word that was `loaded`."""
    name = _variable_name(cls, field)
    variable = builder.module.globals.get(name) or cgutils.add_global_variable(
        builder.module, _CONSTANT_TYPE, name
    )
    constant = builder.load(variable)
    return builder.select(builder.extract_value(constant, 0), builder.extract_value(constant, 1), loaded)


def define_constants(module: Any, words: Mapping[FieldName, int]) -> None:
    """Define every field's variable in a linked module. Only the fields in `words` become constants."""
    known = {_variable_name(*field): word for field, word in words.items()}
    definitions = ir.Module()
    definitions.triple = module.triple
    definitions.data_layout = module.data_layout
    for name in [variable.name for variable in module.global_variables if variable.is_declaration]:
        if name.startswith(_PREFIX):
            variable = ir.GlobalVariable(definitions, _CONSTANT_TYPE, name)
            variable.initializer = _CONSTANT_TYPE([int(name in known), known.get(name, 0)])
            variable.global_constant = True
    module.link_in(llvm.parse_assembly(str(definitions)))
