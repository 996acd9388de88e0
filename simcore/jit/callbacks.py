"""Let machine code call a function that is plain Python."""

import ctypes
import threading
from collections.abc import Callable
from dataclasses import dataclass

from simcore.jit.blocks import Block
from simcore.jit.intrinsics import Closure, call_at
from simcore.jit.numba_internals import native_prototype
from simcore.jit.values import Value


class Callback(Closure):
    """A Python function without arguments that machine code can call too, by `call_back(code, data.address)`.

    Whatever it raises passes through the machine code, and is raised again where Python called that code.
    """

    def __init__(self, function: Callable[[], None]) -> None:
        super().__init__(lambda *_: function(), _Token())

        def call(*_: int) -> int:
            try:
                function()
            except BaseException as error:
                _raised_in_callback.error = error
                return 1
            return 0

        self._native = native_prototype(3)(call)
        self.code = ctypes.cast(self._native, ctypes.c_void_p).value or 0


class _Token(Block):
    """A block that serves only to have an address."""


@dataclass(frozen=True, slots=True)
class _NoResult(Value):
    unused: int


def call_back(code: int, data: int) -> None:
    """Call the function of a `Callback`."""
    call_at(_NoResult, code, data, 0, 0)


_raised_in_callback = threading.local()


def raise_error_of_callback() -> None:
    """Raise what a `Callback` has just raised in this thread, if anything."""
    if error := vars(_raised_in_callback).pop("error", None):
        raise error
