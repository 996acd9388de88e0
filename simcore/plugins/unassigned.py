"""Warn of variables that a plug-in may read before it has assigned them.

The interpreter raises UnboundLocalError for such a read, but compiled code silently uses zero. The check is a
forward data-flow analysis of the bytecode: it follows every jump, carrying the set of variables that may
still be unassigned, until no instruction's set grows any more.
"""

import dis
import inspect
import re
import warnings
from collections.abc import Iterator
from types import CodeType

from simcore.plugins.tracebacks import at_line

_LEAVES_FUNCTION = ("RETURN_VALUE", "RETURN_CONST", "RAISE_VARARGS", "RERAISE")
_ALWAYS_JUMPS = ("JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT")


def warn_of_unassigned_reads(code: CodeType) -> None:
    """Warn of each variable that a plug-in's code may read before it has a value."""
    for name, line in unassigned_reads(code):
        warnings.warn(
            f"{at_line(code.co_filename, line)}'{name}' is not assigned on every path to this line. Where it "
            "is not, compiled code silently uses zero. Give it a value before the `if` or the loop.",
            stacklevel=1,
        )


def unassigned_reads(code: CodeType) -> Iterator[tuple[str, int]]:
    """Yield each variable that some path reads unassigned, with the line. Nested functions count too."""
    reported: set[str] = set()
    for instruction, unassigned in _unassigned_before_each(code):
        _, read_unassigned = _execute(instruction, unassigned)
        line = instruction.positions.lineno if instruction.positions else None
        for name in read_unassigned - reported:
            reported.add(name)
            yield name, line or code.co_firstlineno
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from unassigned_reads(constant)


def _unassigned_before_each(code: CodeType) -> list[tuple[dis.Instruction, frozenset[str]]]:
    """Return each reachable instruction, with the variables that some path to it leaves unassigned."""
    instructions = list(dis.get_instructions(code))
    index_at_offset = {instruction.offset: index for index, instruction in enumerate(instructions)}
    # The arguments come first among a function's variables, and only they start with a value.
    before = {0: frozenset(code.co_varnames[_argument_count(code) :])}
    to_visit = [0]
    while to_visit:
        index = to_visit.pop()
        instruction = instructions[index]
        after, _ = _execute(instruction, before[index])
        successors = [] if instruction.opname in (*_LEAVES_FUNCTION, *_ALWAYS_JUMPS) else [index + 1]
        if instruction.opcode in dis.hasjrel:
            successors.append(index_at_offset[instruction.argval])
        for successor in successors:
            if successor not in before or not after <= before[successor]:
                before[successor] = after | before.get(successor, frozenset())
                to_visit.append(successor)
    return [(instructions[index], before[index]) for index in sorted(before)]


def _argument_count(code: CodeType) -> int:
    """Return the number of a function's arguments, counting `*args` and `**kwargs` as one each."""
    starred = sum(1 for flag in (inspect.CO_VARARGS, inspect.CO_VARKEYWORDS) if code.co_flags & flag)
    return code.co_argcount + code.co_kwonlyargcount + starred


def _execute(instruction: dis.Instruction, unassigned: frozenset[str]) -> tuple[frozenset[str], set[str]]:
    """Return the variables that are unassigned after an instruction, and those that it reads unassigned."""
    read = set()
    # Newer Pythons join two accesses in one instruction, such as STORE_FAST_LOAD_FAST.
    accesses = re.findall(r"(LOAD|STORE|DELETE)_FAST(?!_AND_CLEAR)", instruction.opname)
    names = instruction.argval if len(accesses) > 1 else [instruction.argval]
    for access, name in zip(accesses, names, strict=False):
        if access == "STORE":
            unassigned -= {name}
        elif access == "DELETE":
            unassigned |= {name}
        elif name in unassigned:
            read.add(name)
    return unassigned, read
