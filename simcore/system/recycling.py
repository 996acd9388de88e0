"""Hand out large arrays without asking the system for fresh memory each time, which it would have to clear."""

import collections
import weakref

import numpy as np
from numpy.typing import NDArray

_MOST_KEPT = 3


class RecycledArrays:
    """A source of float32 arrays of one length. An array's memory is used again once nothing refers to it."""

    def __init__(self, length: int) -> None:
        self._length = length
        self._spare: collections.deque[memoryview] = collections.deque(maxlen=_MOST_KEPT)

    def take(self) -> NDArray[np.float32]:
        """Return an array with any contents."""
        memory = self._spare.pop() if self._spare else np.empty(self._length, np.float32).data
        # Every slice of this array refers to it, and not to `memory`, so it lasts as long as any of them.
        array = np.frombuffer(memory, np.float32)
        weakref.finalize(array, self._spare.append, memory).atexit = False
        return array
