"""Make compiled code raise `UnboundLocalError` where Python would. numba by itself would use zero.

A variable that some path reads before assigning it gets a flag, which each assignment sets and each read tests.
Other variables cost nothing.
"""

import dis
from collections.abc import Iterator
from typing import Any

from numba.core import analysis, ir
from numba.core.compiler_machinery import FunctionPass, register_pass


def _require_value(is_assigned: bool) -> None:
    if not is_assigned:
        raise UnboundLocalError("a variable is read before it has been given a value")


@register_pass(mutates_CFG=False, analysis_only=False)
class CheckUnassigned(FunctionPass):
    """The pass that adds the flags. It must run before numba puts the function into SSA form."""

    _name = "canasta_check_unassigned"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        entry = blocks[min(blocks)]
        flags = {name: entry.scope.redefine("$is_assigned", entry.loc) for name in _perhaps_unassigned(state)}
        for block in blocks.values():
            block.body = [new for old in block.body for new in _with_checks(old, flags, block.scope)]
        entry.body[:0] = [ir.Assign(ir.Const(False, entry.loc), flag, entry.loc) for flag in flags.values()]
        return bool(flags)


def _perhaps_unassigned(state: Any) -> list[str]:
    """Return the variables that are live when the function starts. numba's own analysis leaves those out."""
    blocks = state.func_ir.blocks
    uses = analysis.compute_use_defs(blocks)
    graph = analysis.compute_cfg_from_blocks(blocks)
    live = {label: set(names) for label, names in uses.usemap.items()}
    is_growing = True
    while is_growing:
        is_growing = False
        for label in blocks:
            needed_later = set().union(*(live[successor] for successor, _ in graph.successors(label)))
            if new := needed_later - uses.defmap[label] - live[label]:
                live[label] |= new
                is_growing = True
    # From Python 3.12, a comprehension reads its variable beforehand in order to put it back, which is no mistake.
    instructions = dis.get_instructions(state.func_id.func)
    saved = {one.argval for one in instructions if one.opname == "LOAD_FAST_AND_CLEAR"}
    return sorted(
        name for name in live[min(blocks)] if not name.startswith("$") and name.partition(".")[0] not in saved
    )


def _with_checks(statement: Any, flags: dict[str, Any], scope: Any) -> Iterator[Any]:
    """Yield a statement, after the tests of the flags that it needs and before the setting of any that it earns."""
    place = statement.loc
    target = statement.target if isinstance(statement, ir.Assign) else None
    read = [variable.name for variable in statement.list_vars()]
    if target:
        read.remove(target.name)
    for name in sorted(flags.keys() & read):
        check, result = scope.redefine("$check", place), scope.redefine("$checked", place)
        yield ir.Assign(ir.Global("require_value", _require_value, place), check, place)
        yield ir.Assign(ir.Expr.call(check, [flags[name]], (), place), result, place)
    yield statement
    if target and target.name in flags:
        yield ir.Assign(ir.Const(True, place), flags[target.name], place)
