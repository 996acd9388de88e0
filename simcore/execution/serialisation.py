"""Pickle tasks for another machine, and unpickle and play them there.

A worker has canasta-sim and its libraries, but none of the user's files. So a plug-in is pickled by value:
its functions travel as the bytecode that is loaded here, with everything that they refer to. Plug-ins and
trained nets are large, so each is pickled only once, as a *payload*, and a task refers to its payloads by
name.
"""

import functools
import io
import pickle
import sys
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

import simcore
from simcore.engine import BEHAVIOUR_VERSION
from simcore.jit.fingerprint import is_library
from simcore.messages.errors import BadInput, StrategyFailure
from simcore.plugins.importing import HOME, OUR_PACKAGES, our_strategies
from simcore.plugins.loading import installed
from simcore.plugins.plugin import Plugin
from simcore.plugins.trained_file import TrainedNet
from simcore.system.checksums import digest

_unpickling_lock = threading.Lock()


@functools.cache
def engine_versions() -> dict[str, str]:
    """Return the versions that must be the same on every machine.

    Python's is among them, because functions travel as bytecode.
    """
    files = sorted(path for name in ("simcore", "strategies") for path in (HOME / name).rglob("*.py"))
    code = b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in files)
    return {
        "canasta-sim": simcore.__version__,
        "engine behaviour": str(BEHAVIOUR_VERSION),
        "code": digest(code)[:8],
        "Python": f"{sys.version_info.major}.{sys.version_info.minor}",
    }


def _must_travel(module: ModuleType) -> bool:
    """Return whether a worker may lack this module: it is the user's own, or an installed strategy's."""
    package = module.__name__.partition(".")[0]
    file = getattr(module, "__file__", None) or ""
    if package in OUR_PACKAGES or is_library(package) or not file.endswith(".py"):
        return False
    is_installed = any(part in ("site-packages", "dist-packages") for part in Path(file).parts)
    if not is_installed:
        return True
    return any(entry.module.partition(".")[0] == package for entry in installed().values())


class _ByValuePickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles by value the contents of each module that must travel, finding those modules as it goes."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.registered: set[ModuleType] = set()

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, ModuleType | FunctionType | type):
            module_name = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
            module = sys.modules.get(module_name)
            if module and module not in self.registered and _must_travel(module):
                cloudpickle.register_pickle_by_value(module)
                self.registered.add(module)
        return super().reducer_override(thing)


def _pickle_payload(thing: Any) -> bytes:
    """Return a plug-in or a net, pickled with all of the user's code that it reaches."""
    buffer = io.BytesIO()
    pickler = _ByValuePickler(buffer)
    try:
        with our_strategies():
            pickler.dump(thing)
    except (TypeError, pickle.PicklingError) as error:
        raise BadInput(
            f"The strategy {thing.name} cannot be sent to a cluster: {error}. Keep that out of its globals."
        ) from None
    finally:
        # cloudpickle's register is shared by the whole process, so leave it as it was.
        for module in pickler.registered:
            cloudpickle.unregister_pickle_by_value(module)
    return buffer.getvalue()


class Packer:
    """Pickles tasks, and keeps in `payloads`, by name, the plug-ins and nets to which they refer."""

    def __init__(self) -> None:
        self.payloads: dict[str, bytes] = {}
        self._names: dict[Plugin | TrainedNet, str] = {}

    def pack(self, task: Callable[[], Any]) -> tuple[bytes, set[str]]:
        """Return the pickled task, and the names of the payloads that it needs.

        Any matchup in the task must be `self_contained`.
        """
        needed: set[str] = set()
        payload_name = self._payload_name

        class TaskPickler(pickle.Pickler):
            def persistent_id(self, thing: Any) -> str | None:
                if not isinstance(thing, Plugin | TrainedNet):
                    return None
                name = payload_name(thing)
                needed.add(name)
                return name

        buffer = io.BytesIO()
        TaskPickler(buffer).dump(task)
        return buffer.getvalue(), needed

    def forget_nets(self) -> None:
        """Drop the payloads that hold nets."""
        for net in [thing for thing in self._names if isinstance(thing, TrainedNet)]:
            self.payloads.pop(self._names.pop(net), None)

    def _payload_name(self, thing: Plugin | TrainedNet) -> str:
        """Return the name of the payload that holds a plug-in or a net, making the payload the first time."""
        if thing not in self._names:
            payload = _pickle_payload(thing)
            name = digest(payload)
            self._names[thing] = name
            self.payloads[name] = payload
        return self._names[thing]


@functools.lru_cache(maxsize=64)
def _unpickle_payload(payload: bytes) -> Any:
    """Return a plug-in or a net. Later tasks get the same object, and so the code that is compiled for it."""
    with our_strategies():
        return pickle.loads(payload)


def play_packed(task: bytes, payloads: Mapping[str, bytes]) -> Any:
    """Play a packed task on a worker, and return its result.

    If a strategy fails, return None. Only the sender has the source files with which to say where it failed.
    """

    class TaskUnpickler(pickle.Unpickler):
        def persistent_load(self, name: str) -> Any:
            with _unpickling_lock:
                return _unpickle_payload(bytes(payloads[name]))

    try:
        return TaskUnpickler(io.BytesIO(task)).load()()
    except StrategyFailure:
        return None
