"""Find variables that a plug-in may read before it has assigned them.

The interpreter raises UnboundLocalError for such a read, but compiled code silently uses zero.
"""

import dis
import inspect
import re
from collections.abc import Iterator
from types import CodeType

_ENDS_A_PATH = ("RETURN_VALUE", "RETURN_CONST", "RAISE_VARARGS", "RERAISE")
_ALWAYS_JUMPS = ("JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT")


def unassigned_reads(code: CodeType) -> Iterator[tuple[str, int]]:
    """Yield each variable that some path reads unassigned, with the line, for this code and all functions in it."""
    reported: set[str] = set()
    for instruction, unassigned in _unassigned_at(code):
        for name in _step(instruction, unassigned)[1] - reported:
            reported.add(name)
            yield name, (instruction.positions and instruction.positions.lineno) or code.co_firstlineno
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from unassigned_reads(constant)


def _unassigned_at(code: CodeType) -> list[tuple[dis.Instruction, frozenset[str]]]:
    """Return each instruction that can be reached, with the variables that some path to it leaves unassigned."""
    instructions = list(dis.get_instructions(code))
    index_at = {instruction.offset: index for index, instruction in enumerate(instructions)}
    found = {0: frozenset(code.co_varnames[_argument_count(code) :])}
    waiting = [0]
    while waiting:
        index = waiting.pop()
        instruction = instructions[index]
        unassigned = _step(instruction, found[index])[0]
        following = [] if instruction.opname in (*_ENDS_A_PATH, *_ALWAYS_JUMPS) else [index + 1]
        if instruction.opcode in dis.hasjrel:
            following.append(index_at[instruction.argval])
        for successor in following:
            if successor not in found or not unassigned <= found[successor]:
                found[successor] = unassigned | found.get(successor, frozenset())
                waiting.append(successor)
    return [(instructions[index], found[index]) for index in sorted(found)]


def _argument_count(code: CodeType) -> int:
    starred = bool(code.co_flags & inspect.CO_VARARGS) + bool(code.co_flags & inspect.CO_VARKEYWORDS)
    return code.co_argcount + code.co_kwonlyargcount + starred


def _step(instruction: dis.Instruction, unassigned: frozenset[str]) -> tuple[frozenset[str], set[str]]:
    """Return the variables that are unassigned after an instruction, and those of them that it reads."""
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
