"""Work out the cache keys of compiled code: a key changes whenever anything that the code reaches does.

Each function and class is hashed once, by itself, with a list of the functions and classes that it names. The
key of a function is then a digest of all that those lists lead to. So the keys of the several hundred functions
of one program cost little more than the key of one.
"""

import hashlib
from collections.abc import Iterator
from types import FunctionType
from typing import Any, NamedTuple

from simcore.jit.bounds import is_built_in, is_trusted
from simcore.jit.fingerprint import Hasher
from simcore.jit.jobs import shared_symbol
from simcore.jit.preconditions import precondition_of, without_check
from simcore.jit.toolchain import toolchain_digest
from simcore.system.checksums import digest

FRAGMENT_PREFIX = "fragment_"
"""The name and cache key of every translated function starts with this."""
_PREFIX_LENGTH = 8


class Reach(NamedTuple):
    """All that some objects lead to."""

    digest: str | None
    """This is None if they lead to an object whose content cannot be seen, so that no key would be safe."""
    members: list[Any]
    """The functions and classes, in an order that is the same in every process if the digest is."""


class _Node(Hasher):
    """The digest of one object, in which any other function or class counts only as a reference."""

    def __init__(self, thing: Any) -> None:
        # The functions of `simcore.jit` count by name, since the toolchain's digest covers all of their code.
        super().__init__(unfollowed=("simcore.jit",))
        self.references: list[Any] = []
        if isinstance(thing, FunctionType) and shared_symbol(thing):
            self.record(shared_symbol(thing))  # Its callers hold none of its code.
            return
        if isinstance(thing, FunctionType):
            if precondition := precondition_of(thing):
                self.visit(precondition)
                thing = without_check(thing)
            # The same bytecode is compiled with or without checks, depending on where its file lies.
            self.record(is_trusted(thing), is_built_in(thing))
        super().visit(thing)

    def visit(self, thing: Any, names: tuple[str, ...] = ()) -> None:
        if isinstance(thing, FunctionType | type) and not self.stops_at(thing.__module__):
            self.record("reference")
            self.references.append(thing)
        else:
            super().visit(thing, names)


class CodeGraph:
    """Remembers what each function and class refers to. Make a new one whenever code may have been edited."""

    def __init__(self) -> None:
        self._nodes: dict[Any, _Node] = {}

    def reach(self, *roots: Any) -> Reach:
        """Return all that these objects lead to, with its digest."""
        numbers: dict[Any, int] = {}
        combined = hashlib.sha256()
        is_complete = True
        for node in self._walk(_Node(roots), numbers):
            references = [numbers[reference] for reference in node.references]
            combined.update(node.digest.digest() + repr(references).encode())
            is_complete = is_complete and node.is_complete
        return Reach(combined.hexdigest() if is_complete else None, list(numbers))

    def _walk(self, root: _Node, numbers: dict[Any, int]) -> Iterator[_Node]:
        """Yield each node that `root` leads to, once its references have been entered in `numbers`."""
        waiting = [root]
        while waiting:
            node = waiting.pop()
            for reference in node.references:
                if reference not in numbers:
                    numbers[reference] = len(numbers)
                    waiting.append(self._node_of(reference))
            yield node

    def _node_of(self, member: Any) -> _Node:
        if member not in self._nodes:
            self._nodes[member] = _Node(member)
        return self._nodes[member]

    def fragment_prefix(self, function: Any) -> str:
        """Return how the cache key of each translation of this function starts, whatever it calls."""
        own_digest = self._node_of(function).digest.hexdigest()
        return FRAGMENT_PREFIX + digest([own_digest, toolchain_digest()])[:_PREFIX_LENGTH]
