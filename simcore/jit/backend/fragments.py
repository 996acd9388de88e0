"""Keep the unoptimised LLVM code of single functions, in memory and on disk, and join it into programs.

A *fragment* is one function, translated for one list of argument types. Its name is its cache key, and it
calls other fragments by their names. So after an edit, only the functions that reach the edit have new names
and are translated again.
"""

import contextlib
import functools
import io
import pickle
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import llvmlite.binding as llvm

from simcore.jit import cache
from simcore.jit.jobs import UNCACHED
from simcore.jit.target import target_machine


class Fragment(NamedTuple):
    """The code of one function."""

    name: str
    """The function's name in the LLVM code, and its key in the cache."""
    bitcode: bytes
    callees: tuple[str, ...]
    """The names of the fragments that it calls."""
    pickled_return_type: bytes | None
    """This is None for a type that cannot be stored, such as that of a generator."""


_known: dict[str, Fragment] = {}  # Every callee of a fragment in here is in here too.


def find(name: str) -> Fragment | None:
    """Return the fragment of this name, or None unless it and all that it calls are in the cache."""
    if name not in _known and (entry := cache.FUNCTIONS.read(name)):
        fragment = Fragment(*pickle.loads(entry))
        if all(map(find, fragment.callees)):
            _known[name] = fragment
    return _known.get(name)


def keep(fragment: Fragment) -> None:
    """Remember a fragment that was just translated."""
    _known[fragment.name] = fragment
    if UNCACHED not in fragment.name:
        cache.FUNCTIONS.write(fragment.name, pickle.dumps(tuple(fragment)))


def tidy(module: Any) -> None:
    """Put a new fragment's variables in registers. That halves it once, and not again in each copy in each program."""
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, llvm.create_pass_builder(_any_machine(), llvm.create_pipeline_tuning_options()))


_any_machine = functools.cache(target_machine)


def joined(entries: Sequence[str], replacements: Mapping[str, str]) -> Any:
    """Return a new LLVM module with the fragments named `entries` and all that they call.

    `replacements` gives, for the name of a fragment, the name of another to call in its place.
    """
    # Linking takes time in proportion to the size of the receiving module, so equal halves are joined.
    modules = [_module_of(name, replacements) for name in _names_reached(entries, replacements)]
    while len(modules) > 1:
        receiver = modules.pop(0)
        receiver.link_in(modules.pop(0))
        modules.append(receiver)
    return modules[0]


def _names_reached(entries: Sequence[str], replacements: Mapping[str, str]) -> list[str]:
    """Return the names of the entries and of each fragment that they lead to, in a repeatable order."""
    reached = list(entries)
    for name in reached:  # The list grows as the loop goes through it.
        callees = _known[replacements.get(name, name)].callees
        reached += [callee for callee in callees if callee not in reached]
    return reached


def _module_of(name: str, replacements: Mapping[str, str]) -> Any:
    """Return a module that defines the function of this name."""
    fragment = _known[replacements.get(name, name)]
    module = llvm.parse_bitcode(fragment.bitcode)
    module.get_function(fragment.name).name = name
    return module


# A numba type may hold one of our classes, which pickle could not always find again by its name. So a class is
# stored as its place among `members`, the functions and classes that the fragment's function reaches.


def pickle_type(numba_type: Any, members: Sequence[Any]) -> bytes | None:
    """Return a numba type as bytes, or None if it cannot be stored."""
    places = {id(member): place for place, member in enumerate(members)}

    class Pickler(pickle.Pickler):
        def persistent_id(self, thing: Any) -> int | None:
            return places.get(id(thing))

    file = io.BytesIO()
    with contextlib.suppress(pickle.PicklingError, AttributeError, TypeError):
        Pickler(file).dump(numba_type)
        return file.getvalue()
    return None


def unpickle_type(pickled: bytes, members: Sequence[Any]) -> Any:
    """Return the numba type that `pickle_type` stored."""

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, place: int) -> Any:
            return members[place]

    return Unpickler(io.BytesIO(pickled)).load()
