"""Import a plug-in's file, and the helper modules in the same folder.

An ordinary import would keep the modules in `sys.modules`. An edited file would then not be read again, and
two plug-ins that each have a `helper.py` would get the same one. So a plug-in is run afresh from its source
each time, and it and its helpers are taken out of `sys.modules` afterwards.
"""

import contextlib
import importlib.abc
import importlib.machinery
import importlib.metadata
import importlib.util
import linecache
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from simcore.messages.errors import BadInput
from simcore.messages.text import printable
from simcore.plugins.tracebacks import describe_exception
from simcore.system.files import read_bytes

HOME = Path(__file__).resolve().parents[2]
"""The folder that holds the packages `simcore` and `strategies`."""
OUR_PACKAGES = ("simcore", "strategies", "reports", "cli", "__main__")

# Importing changes the state of the whole process, so only one thread may do it at a time.
_lock = threading.RLock()
# The files that the import in progress has read.
_sources_read: dict[Path, bytes] = {}
# Our `strategies` modules, kept here while another package of that name is in `sys.modules`.
_built_in_modules: dict[str, ModuleType] = {}


class _SourceLoader(importlib.machinery.SourceFileLoader):
    """Loads a module from its source, and records that source.

    It never uses a .pyc file, which would miss an edit that keeps the size and comes within the same second.
    """

    def get_code(self, fullname: str | None) -> CodeType:
        linecache.cache.pop(self.path, None)
        source = read_bytes(Path(self.path))
        _sources_read[Path(self.path)] = source
        return compile(source, self.path, "exec", dont_inherit=True)


class _HelperFinder(importlib.abc.MetaPathFinder):
    """Finds modules in a plug-in's folder, unless a module of the same name is installed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.found: set[str] = set()

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> Any:
        is_top_level = path is None
        if is_top_level and self._is_installed(name):
            return None
        if not is_top_level and _package_of(name) not in self.found:
            return None
        for folder in path or [str(self.folder)]:
            spec = importlib.machinery.FileFinder(folder, (_SourceLoader, [".py"])).find_spec(name)
            if spec:
                self.found.add(name)
                return spec
        return None

    def _is_installed(self, name: str) -> bool:
        """Return whether a top-level module can be imported from anywhere but the plug-in's folder."""
        if name in OUR_PACKAGES or name in sys.stdlib_module_names:
            return True
        elsewhere = [entry for entry in sys.path if Path(entry).resolve() != self.folder]
        return importlib.machinery.PathFinder.find_spec(name, elsewhere) is not None


def import_file(path: Path) -> tuple[ModuleType, dict[str, str]]:
    """Run a plug-in's file. Return its module, and the source of it and of each helper by relative path."""
    folder = path.resolve().parent
    name = f"canasta_plugin_{path.stem}"
    spec = importlib.util.spec_from_loader(name, _SourceLoader(name, str(path.resolve())))
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    finder = _HelperFinder(folder)
    read_bytes(path)  # A missing or unreadable file gets its own plain message here.
    with _lock, our_strategies(), _explaining_errors(path):
        # The program may have imported a helper itself, and that copy could be out of date.
        set_aside = _remove_modules(lambda imported: _was_imported_from(imported, folder))
        sys.meta_path.insert(0, finder)
        _sources_read.clear()
        sys.modules[name] = module
        try:
            # What a plug-in prints must not end up in the output of `--json`.
            with contextlib.redirect_stdout(sys.stderr):
                spec.loader.exec_module(module)
        finally:
            sys.meta_path.remove(finder)
            for imported in (name, *finder.found):
                sys.modules.pop(imported, None)
            sys.modules.update(set_aside)
        sources = {
            file.relative_to(folder).as_posix(): decode_source(data) for file, data in _sources_read.items()
        }
    return module, sources


def import_entry_point(entry: importlib.metadata.EntryPoint) -> ModuleType:
    """Import the module of an installed strategy, in the ordinary way."""
    with _lock, our_strategies(), _explaining_errors(Path(entry.module)):
        return importlib.import_module(entry.module)


@contextlib.contextmanager
def our_strategies() -> Iterator[None]:
    """Make `import strategies` give our package for a while, even if the program has its own of that name."""
    loaded = sys.modules.get("strategies")
    spec = loaded.__spec__ if loaded else importlib.util.find_spec("strategies")
    if spec and spec.origin and Path(spec.origin).resolve().parent == HOME / "strategies":
        yield
        return

    def is_in_strategies(name: str) -> bool:
        return _package_of(name) == "strategies"

    theirs = _remove_modules(is_in_strategies)
    sys.modules.update(_built_in_modules)
    sys.path.insert(0, str(HOME))
    try:
        yield
    finally:
        sys.path.remove(str(HOME))
        _built_in_modules.update(_remove_modules(is_in_strategies))
        sys.modules.update(theirs)


def _package_of(module_name: str) -> str:
    """Return the top-level part of a module's name: `a` for `a.b.c`."""
    return module_name.partition(".")[0]


def _remove_modules(is_chosen: Callable[[str], bool]) -> dict[str, ModuleType]:
    """Take the modules whose names are chosen out of `sys.modules`, and return them."""
    return {name: sys.modules.pop(name) for name in list(sys.modules) if is_chosen(name)}


def _was_imported_from(module_name: str, folder: Path) -> bool:
    """Return whether a loaded module, or the package that it is in, lies directly in this folder."""
    package = _package_of(module_name)
    # Asking for the attribute itself could set off the import of a lazy module.
    file = getattr(sys.modules[module_name], "__dict__", {}).get("__file__")
    if not isinstance(file, str) or package in OUR_PACKAGES:
        return False
    return file.startswith((f"{folder / package}.py", f"{folder / package}{os.sep}"))


@contextlib.contextmanager
def _explaining_errors(path: Path) -> Iterator[None]:
    """Turn whatever a plug-in raises while it is imported into a `BadInput` that shows the line."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise BadInput(
            f"The strategy {printable(str(path))} cannot be loaded.\n{describe_exception(error)}"
        ) from None
