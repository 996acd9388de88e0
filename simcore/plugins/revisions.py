"""Tell whether the built-in strategy files that a plug-in uses still play as they did when a run was saved.

`strategies/revisions.toml` gives each built-in file a checksum and a revision. The revision goes up only when
the file's games change, so a file can be tidied or made faster and saved runs can still be extended. A file
that no longer has its checksum has been edited by the user, and counts as a different player.
"""

import ast
import functools
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path

from simcore.plugins.importing import HOME
from simcore.system.checksums import digest

FOLDER = HOME / "strategies"
REVISIONS_FILE = FOLDER / "revisions.toml"
FIRST_REVISION = 1


def checksum(file: str) -> str:
    """Return the checksum of a built-in file, which is the same for any kind of line ending."""
    return digest((FOLDER / file).read_text("utf-8").encode())[:16]


def built_in_files() -> list[str]:
    """Return the path of each Python file of the `strategies` package, from that package's folder."""
    return sorted(path.relative_to(FOLDER).as_posix() for path in FOLDER.rglob("*.py"))


@functools.cache
def _changed_files() -> dict[str, str]:
    """Return a label for the state of each built-in file that is edited or past its first revision."""
    changed = {}
    for file, recorded in tomllib.loads(REVISIONS_FILE.read_text("utf-8")).items():
        if (FOLDER / file).exists() and checksum(file) != recorded["checksum"]:
            changed[file] = f"edited to {checksum(file)}"
        elif recorded["revision"] != FIRST_REVISION:
            changed[file] = f"revision {recorded['revision']}"
    return changed


def revisions_used(module_name: str, sources: Iterable[str]) -> dict[str, str]:
    """Return the changed built-in files on which a strategy's module depends, with the state of each.

    `sources` holds the text of the strategy's own files, if it is not built in.
    """
    if not _changed_files():
        return {}
    imported = [name for source in sources for name in _imported_modules(ast.walk(ast.parse(source)))]
    used = files_reached([module_name, *imported])
    return {file: state for file, state in _changed_files().items() if file in used}


def files_reached(module_names: Iterable[str]) -> set[str]:
    """Return the built-in files of these modules, and of every built-in module that they import."""
    reached: set[str] = set()
    to_visit = list(module_names)
    while to_visit:
        file = _file_of(to_visit.pop())
        if file and file not in reached:
            reached.add(file)
            # A built-in file has its imports at the top, so its functions need not be searched.
            to_visit += _imported_modules(ast.parse((FOLDER / file).read_text("utf-8")).body)
    return reached


def _file_of(module_name: str) -> str | None:
    """Return the built-in file that holds a module, or None if the name is not that of a built-in module."""
    package, *parts = module_name.split(".")
    if package != "strategies" or not parts:
        return None
    candidates = (Path(*parts).with_suffix(".py"), Path(*parts, "__init__.py"))
    return next((file.as_posix() for file in candidates if (FOLDER / file).is_file()), None)


def _imported_modules(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """Yield every name that the import statements among these nodes could mean as a module."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
