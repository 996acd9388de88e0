"""Packs chunks for another machine, and plays them there. Plug-ins travel as loaded, with all that they reach."""

import functools
import io
import pickle
import sys
import threading
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

import simcore
from simcore.checksums import digest
from simcore.engine import BEHAVIOUR_VERSION
from simcore.errors import BadInput, StrategyFailure
from simcore.execution.chunks import Chunk, ChunkResult, ChunkWorker
from simcore.jit.fingerprint import is_library
from simcore.plugins.importing import HOME, OUR_PACKAGES, our_strategies
from simcore.plugins.plugin import Plugin
from simcore.plugins.strategy import installed
from simcore.plugins.trained_file import TrainedNet

_HEAVY = (Plugin, TrainedNet)
_lock = threading.Lock()


@functools.cache
def engine() -> dict[str, str]:
    """What must be the same on every machine. Functions travel as bytecode, so Python's version counts."""
    files = sorted(path for name in ("simcore", "strategies") for path in (HOME / name).rglob("*.py"))
    return {
        "canasta-sim": simcore.__version__,
        "engine behaviour": str(BEHAVIOUR_VERSION),
        "code": digest(b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in files))[:8],
        "Python": ".".join(map(str, sys.version_info[:2])),
    }


def _must_travel(module: ModuleType) -> bool:
    """A worker has only this package and the libraries."""
    top, file = module.__name__.partition(".")[0], getattr(module, "__file__", None) or ""
    if top in OUR_PACKAGES or is_library(top) or not file.endswith(".py"):
        return False
    is_installed = {"site-packages", "dist-packages"} & set(Path(file).parts)
    return not is_installed or any(entry.module.partition(".")[0] == top for entry in installed().values())


class _ByValue(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.registered: set[ModuleType] = set()

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, ModuleType | FunctionType | type):
            module = sys.modules.get(thing.__name__ if isinstance(thing, ModuleType) else thing.__module__)
            if module and module not in self.registered and _must_travel(module):
                cloudpickle.register_pickle_by_value(module)
                self.registered.add(module)
        return super().reducer_override(thing)


def _pack_whole(thing: Any) -> bytes:
    pickler = _ByValue(data := io.BytesIO())
    try:
        with our_strategies():
            pickler.dump(thing)
    except (TypeError, pickle.PicklingError) as error:
        raise BadInput(
            f"The strategy {thing.name} cannot be sent to a cluster: {error}. Keep that out of its globals."
        ) from None
    finally:
        for module in pickler.registered:
            cloudpickle.unregister_pickle_by_value(module)
    return data.getvalue()


class Packer:
    """A task is small: it names its plug-ins, which are packed once, in parcels."""

    def __init__(self) -> None:
        self.parcels: dict[str, bytes] = {}
        self._names: dict[Any, str] = {}

    def pack(self, task: list[Chunk]) -> tuple[bytes, set[str]]:
        """The task, and the names of the parcels that it needs."""
        needed: set[str] = set()
        name_of = self._name

        class Pickler(pickle.Pickler):
            def persistent_id(self, thing: Any) -> str | None:
                if not isinstance(thing, _HEAVY):
                    return None
                needed.add(name := name_of(thing))
                return name

        Pickler(data := io.BytesIO()).dump([replace(chunk, matchup=chunk.matchup.pinned()) for chunk in task])
        return data.getvalue(), needed

    def _name(self, thing: Any) -> str:
        if thing not in self._names:
            parcel = _pack_whole(thing)
            self._names[thing] = digest(parcel)
            self.parcels[self._names[thing]] = parcel
        return self._names[thing]


@functools.lru_cache(maxsize=64)
def _opened(parcel: bytes) -> Any:
    with our_strategies():
        return pickle.loads(parcel)


def play_packed(task: bytes, parcels: Mapping[str, bytes]) -> list[ChunkResult] | None:
    """On a worker. None if a strategy failed: the sender has the files to say where."""

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, name: str) -> Any:
            with _lock:
                return _opened(bytes(parcels[name]))

    dealer = ChunkWorker()
    try:
        return [dealer.play(chunk) for chunk in Unpickler(io.BytesIO(task)).load()]
    except StrategyFailure:
        return None
