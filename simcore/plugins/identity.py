"""Compute the digest by which saved runs know a plug-in.

A saved run can be extended only while its plug-ins keep their digests. So the digest must change when a user edits a
plug-in, and must not change when canasta-sim or Python is merely upgraded.
"""

import ast
import importlib
import sys
from collections.abc import Callable, Iterable, Mapping
from types import ModuleType
from typing import Any

from simcore.jit.fingerprint import fingerprint_of_source
from simcore.plugins.importing import our_strategies
from simcore.plugins.parameters import Array, Declared, Param
from simcore.system.checksums import digest


def plugin_identity(
    hooks: Mapping[str, Callable[..., Any]],
    declared: Mapping[str, Declared[Any]],
    sources: Mapping[str, str],
    built_ins: Mapping[str, Any],
) -> str:
    """Return a plug-in's digest. The arguments are the fields of `Plugin`.

    A built-in strategy counts by its version alone. A user's counts by its text, by the defaults and arrays that it
    declares, and by any other data that its hooks read, such as a table that it loads from a file.
    """
    if not sources:
        return digest(dict(built_ins))
    users_hooks = [hook for hook in hooks.values() if not hook.__module__.startswith("strategies.")]
    values = [
        (name, item.values if isinstance(item, Array) else item.default)
        for name, item in sorted(declared.items())
        if isinstance(item, Array | Param) and id(item) not in _built_in_declarations()
    ]
    data = fingerprint_of_source(users_hooks, values, unfollowed=("simcore", "strategies"))
    return digest([dict(built_ins), dict(sources), data])


def _built_in_declarations() -> set[int]:
    """Return the `id` of all that the built-in strategies declare. Their versions stand for those."""
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("strategies.")]
    classes = [cls for module in modules for cls in getattr(vars(module).get("Params"), "__mro__", ())]
    return {id(item) for cls in classes for item in vars(cls).values()}


def built_ins_used(module: ModuleType, name: str, sources: Iterable[str]) -> dict[str, int]:
    """Return the version of a built-in strategy by its name, or of each built-in that a user's `sources` import."""
    if module.__name__.startswith("strategies."):
        return {name: module.VERSION}
    imported = set()
    for node in (node for source in sources for node in ast.walk(ast.parse(source))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imported |= {package + alias.name for alias in node.names}
    parts = {path.split(".")[1] for path in imported if path.startswith("strategies.")}
    with our_strategies():
        return dict(map(_version_of, sorted(parts)))


def _version_of(part: str) -> tuple[str, int]:
    """Return a name and a version for a module of `strategies`. The tactics share that of `club`."""
    module = sys.modules.get(f"strategies.{part}")
    if module and hasattr(module, "VERSION"):
        return part.removesuffix("_play").replace("_", "-"), module.VERSION
    return "tactics", importlib.import_module("strategies.club").VERSION
