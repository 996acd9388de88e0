"""Imports a plug-in file and the helpers beside it, afresh each time and apart from other plug-ins."""

import contextlib
import importlib.abc
import importlib.machinery
import importlib.metadata
import importlib.util
import linecache
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator, Sequence
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from simcore.errors import BadInput
from simcore.files import read_bytes
from simcore.plugins.unassigned import unassigned_reads
from simcore.text import printable

HOME = Path(__file__).resolve().parents[2]
OUR_PACKAGES = ("simcore", "strategies", "reports", "cli", "__main__")
_lock = threading.RLock()
_sources_read: dict[Path, bytes] = {}
_built_ins: dict[str, ModuleType] = {}


class _FromSource(importlib.machinery.SourceFileLoader):
    """Ignores .pyc files, which miss an edit that keeps the size and comes within the second."""

    def get_code(self, fullname: str | None) -> CodeType:
        linecache.cache.pop(self.path, None)
        source = _sources_read[Path(self.path)] = read_bytes(Path(self.path))
        code = compile(source, self.path, "exec", dont_inherit=True)
        warn_of_unassigned_reads(code)
        return code


def warn_of_unassigned_reads(code: CodeType) -> None:
    """Warn of each variable that a plug-in's code may read before it has a value."""
    for name, line in unassigned_reads(code):
        warnings.warn(
            f"{at_line(code.co_filename, line)}'{name}' is not assigned on every path to this line. Where it is "
            "not, compiled code silently uses zero. Give it a value before the `if` or the loop.",
            stacklevel=1,
        )


class _Beside(importlib.abc.MetaPathFinder):
    """Finds modules in the plug-in's folder, unless a module of that name is installed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.found: set[str] = set()

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> Any:
        top = name.partition(".")[0]
        if path is None:
            elsewhere = [entry for entry in sys.path if Path(entry).resolve() != self.folder]
            if top in (*OUR_PACKAGES, *sys.stdlib_module_names) or importlib.machinery.PathFinder.find_spec(
                name, elsewhere
            ):
                return None
        elif top not in self.found:
            return None
        for place in path or [str(self.folder)]:
            spec = importlib.machinery.FileFinder(place, (_FromSource, [".py"])).find_spec(name)
            if spec:
                self.found.add(name)
                return spec
        return None


def import_file(path: Path) -> tuple[ModuleType, dict[str, str]]:
    """The module, and the source of it and of each helper, by their paths from its folder."""
    folder = path.resolve().parent
    name = f"canasta_plugin_{path.stem}"
    spec = importlib.util.spec_from_loader(name, _FromSource(name, str(path.resolve())))
    assert spec and spec.loader
    module, finder = importlib.util.module_from_spec(spec), _Beside(folder)
    read_bytes(path)
    with _lock, our_strategies(), _explaining_errors(path):
        stale = {known: sys.modules.pop(known) for known in list(sys.modules) if _lies_in(known, folder)}
        sys.meta_path.insert(0, finder)
        _sources_read.clear()
        sys.modules[name] = module
        try:
            with contextlib.redirect_stdout(sys.stderr):
                spec.loader.exec_module(module)
        finally:
            sys.meta_path.remove(finder)
            for imported in (name, *finder.found):
                sys.modules.pop(imported, None)
            sys.modules.update(stale)
        return module, {
            file.relative_to(folder).as_posix(): decode_source(data) for file, data in _sources_read.items()
        }


def import_entry_point(entry: importlib.metadata.EntryPoint) -> ModuleType:
    with _lock, our_strategies(), _explaining_errors(Path(entry.module)):
        return importlib.import_module(entry.module)


def _lies_in(name: str, folder: Path) -> bool:
    top, file = name.partition(".")[0], getattr(sys.modules[name], "__dict__", {}).get("__file__")
    if not isinstance(file, str) or top in OUR_PACKAGES:
        return False
    return file.startswith((f"{folder / top}.py", str(folder / top / "_")[:-1]))


@contextlib.contextmanager
def our_strategies() -> Iterator[None]:
    """Makes `strategies` mean ours for a while, in a program that has a package of that name itself."""
    loaded = sys.modules.get("strategies")
    spec = loaded.__spec__ if loaded else importlib.util.find_spec("strategies")
    if spec and spec.origin and Path(spec.origin).resolve().parent == HOME / "strategies":
        yield
        return

    def take_out() -> dict[str, ModuleType]:
        return {
            name: sys.modules.pop(name) for name in list(sys.modules) if name.split(".")[0] == "strategies"
        }

    theirs = take_out()
    sys.modules.update(_built_ins)
    sys.path.insert(0, str(HOME))
    try:
        yield
    finally:
        sys.path.remove(str(HOME))
        _built_ins.update(take_out())
        sys.modules.update(theirs)


def at_line(file: str, line: int) -> str:
    """A place in the code, and what stands there."""
    return f"{printable(file)}, line {line}:\n    {printable(linecache.getline(file, line).strip())}\n"


def is_ours(file: str) -> bool:
    return file.startswith(str(HOME / "simcore"))


def describe_exception(error: BaseException) -> str:
    """Where in a plug-in an exception was raised, and what it says."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not is_ours(frame.filename) and not frame.filename.startswith("<")
    ]
    if isinstance(error, SyntaxError) and error.filename:
        return f"{at_line(error.filename, error.lineno or 1)}{type(error).__name__}: {error.msg}"
    own = [frame for frame in frames if "site-packages" not in frame.filename] or frames
    place = at_line(own[-1].filename, own[-1].lineno or 1) if own else ""
    return f"{place}{type(error).__name__}: {printable(str(error))}"


@contextlib.contextmanager
def _explaining_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise BadInput(
            f"The strategy {printable(str(path))} cannot be loaded.\n{describe_exception(error)}"
        ) from None
