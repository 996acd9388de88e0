"""Place arrays where vector operations read them fastest."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_CACHE_LINE_BYTES = 64


def aligned(array: NDArray[Any]) -> NDArray[Any]:
    """Return a copy of an array that starts on a cache line, where vector loads are quickest."""
    memory = np.zeros(array.nbytes + _CACHE_LINE_BYTES, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE_BYTES  # The bytes from its address up to the next cache line.
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy
