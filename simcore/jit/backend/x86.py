"""Tune LLVM for card arithmetic on x86 processors, and work around its loader. No result changes."""

import contextlib
import itertools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import llvmlite.binding as llvm

IS_X86 = llvm.get_process_triple().startswith("x86")


class _Option(NamedTuple):
    """One of LLVM's command-line options, with its value while we build and its value afterwards."""

    name: str
    ours: str
    default: str


_OPTIONS = (
    # LLVM would turn conditional moves and joined conditions back into branches, which shuffled cards make
    # unpredictable.
    _Option("x86-cmov-converter", ours="false", default="true"),
    _Option("jump-is-expensive", ours="true", default="false"),
    # Order the basic blocks so that the likely path takes few jumps.
    _Option("enable-ext-tsp-block-placement", ours="true", default="false"),
)
# This keeps LLVM from unrolling loops whose length is not known. Left unset, the option lets LLVM decide for
# each loop, and an option cannot be unset again. So it is touched only by a build that unrolls loops, and is
# then left at "true", which is what LLVM decides for a loop without calls on most x86 processors.
_RUNTIME_UNROLLING = _Option("unroll-runtime", ours="false", default="true")

# This matches a 64-bit instruction whose last operand is a constant of 11 digits or more, such as
# `  %low = and i64 %cards, 1229782938247303441`. The groups are all before the constant, and the constant.
_WITH_MASK = re.compile(r"^(  %\S+ = (?:and|or|xor|add|mul|icmp)[a-z ]* i64 %\S+, )(-?\d{11,})$", re.M)


@contextlib.contextmanager
def tuned_llvm_options(unrolls_loops: bool) -> Iterator[None]:
    """Set our options within this block, and put LLVM's defaults back afterwards.

    LLVM's options belong to the whole process. The caller must hold numba's compiler lock, so that no other
    thread compiles the user's own numba code meanwhile.
    """
    if not IS_X86:
        yield
        return
    options = (*_OPTIONS, _RUNTIME_UNROLLING) if unrolls_loops else _OPTIONS
    try:
        for option in options:
            llvm.set_option("", f"-{option.name}={option.ours}")
        yield
    finally:
        for option in options:
            llvm.set_option("", f"-{option.name}={option.default}")


def reserve_room_for_loader(module: Any, symbol: str) -> None:
    """Add an unused variable to an optimised module, so that the loader reserves a spare page of memory.

    For calls to outside functions such as `memset`, LLVM's loader builds a table of addresses in writable
    memory. It forgets to reserve room for that table, and llvmlite aborts unless some is left over.
    The reservation grows by the largest alignment, so one page-aligned byte always leaves enough.
    """
    padding = llvm.parse_assembly(f"@{symbol}.padding = global i8 0, align 4096")
    padding.triple = module.triple
    padding.data_layout = module.data_layout
    module.link_in(padding)


def with_masks_in_memory(module: Any) -> Any:
    """Return a copy of an optimised module that reads its 64-bit constants from memory.

    An x86 instruction cannot hold a 64-bit constant, so each use of a mask costs another instruction and a
    register. An operand in memory costs neither. llvmlite cannot edit a module, so this rewrites its text.
    """
    mask_numbers: dict[str, int] = {}
    use_numbers = itertools.count()

    def load_then_use(match: re.Match[str]) -> str:
        instruction, mask = match.groups()
        number = mask_numbers.setdefault(mask, len(mask_numbers))
        loaded = f"%mask.{next(use_numbers)}"
        return f"  {loaded} = load i64, ptr @mask.{number}\n{instruction}{loaded}"

    code = _WITH_MASK.sub(load_then_use, str(module))
    variables = [f"@mask.{number} = internal global i64 {mask}\n" for mask, number in mask_numbers.items()]
    return llvm.parse_assembly(code + "".join(variables))
