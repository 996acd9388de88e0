"""What makes card arithmetic faster on x86. Each was measured; none changes a result."""

import itertools
import re
from typing import Any

import llvmlite.binding as llvm

IS_X86 = llvm.get_process_triple().startswith("x86")
_OPTIONS = (
    # LLVM would turn selections and joined conditions back into branches, which shuffled cards make unpredictable.
    "-x86-cmov-converter=false",
    "-jump-is-expensive=true",
    "-enable-ext-tsp-block-placement",
    "-unroll-runtime=false",
)
_WITH_MASK = re.compile(r"^(  %\S+ = (?:and|or|xor|add|mul|icmp)[a-z ]* i64 %\S+, )(-?\d{11,})$", re.M)

for _option in _OPTIONS if IS_X86 else ():
    llvm.set_option("", _option)


def with_masks_in_memory(module: Any) -> Any:
    """A 64-bit constant costs an instruction and a register at each use, where an operand in memory costs neither."""
    masks: dict[str, int] = {}
    uses = itertools.count()

    def loaded(found: re.Match[str]) -> str:
        name, mask = f"%mask.{next(uses)}", masks.setdefault(found[2], len(masks))
        return f"  {name} = load i64, ptr @mask.{mask}\n{found[1]}{name}"

    text = _WITH_MASK.sub(loaded, str(module))
    return llvm.parse_assembly(
        text + "".join(f"@mask.{n} = internal global i64 {mask}\n" for mask, n in masks.items())
    )
