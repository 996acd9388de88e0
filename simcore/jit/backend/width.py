"""Make the width of a program a constant, and drop the branches that it rules out before numba types them."""

from typing import Any

from numba.core import ir, ir_utils
from numba.core.compiler_machinery import FunctionPass, register_pass

from simcore.jit.width import DECIDING_FIELDS, Switch, is_translating_wide


def _is_width(value: Any) -> bool:
    if isinstance(value, ir.Expr):
        return value.op == "getattr" and value.attr in DECIDING_FIELDS
    return isinstance(value, ir.Global) and isinstance(value.value, Switch)


@register_pass(mutates_CFG=True, analysis_only=False)
class FixWidth(FunctionPass):
    _name = "canasta_fix_width"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        function = state.func_ir
        # The list makes sure that every block is visited.
        if not any([_fix_in(block) for block in function.blocks.values()]):
            return False
        for label in ir_utils.compute_cfg_from_blocks(function.blocks).dead_nodes():
            del function.blocks[label]
        function._definitions = ir_utils.build_definitions(function.blocks)
        return True


def _fix_in(block: Any) -> bool:
    """Put the constant wherever a block reads the width, and decide any branch on it. Return whether there was any."""
    wide, known = is_translating_wide(), set()
    for statement in block.find_insts(ir.Assign):
        value = statement.value
        # numba writes a branch on `x` as one on `bool(x)`.
        is_call = isinstance(value, ir.Expr) and value.op == "call"
        is_test = is_call and value.func.name.lstrip("$").startswith("bool") and value.args[0].name in known
        if _is_width(value) or is_test:
            statement.value = ir.Const(wide, statement.loc, use_literal_type=False)
            known.add(statement.target.name)
    last = block.terminator
    if isinstance(last, ir.Branch) and last.cond.name in known:
        block.body[-1] = ir.Jump(last.truebr if wide else last.falsebr, last.loc)
    return bool(known)
