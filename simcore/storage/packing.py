"""Write a matchup's sums as compressed text, and read them back by the names of their columns."""

import base64
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from simcore.execution.sums import BUCKETS, COLUMNS, WIN_RATE_COLUMNS, Sums

_MAX_UNPACKED_BYTES = 1 << 22


class PackedSums(NamedTuple):
    """Sums as Base64 text of compressed little-endian 64-bit numbers, and the columns that they hold."""

    text: str
    columns: Sequence[str]


def pack(sums: Sums, detailed: bool) -> PackedSums:
    """Pack every array of the sums if `detailed`, and otherwise only what `Sums.brief` keeps."""
    if detailed:
        parts = [sums.buckets.T, sums.margins, sums.stages]
    else:
        parts = [sums.buckets[0], sums.buckets[:, [COLUMNS.index(name) for name in WIN_RATE_COLUMNS]].T]
    data = b"".join(part.astype("<i8").tobytes() for part in parts)
    compressed = zlib.compress(data, level=1 if detailed else 6)
    return PackedSums(base64.b64encode(compressed).decode(), COLUMNS)


def unpack(packed: PackedSums) -> Sums:
    """Return the sums. A column that they lack is marked as missing, and one that is no longer used is dropped."""
    data = zlib.decompressobj().decompress(base64.b64decode(packed.text), _MAX_UNPACKED_BYTES)
    numbers = np.frombuffer(data, "<i8")
    width = len(packed.columns)
    sums = Sums(missing=frozenset(COLUMNS) - frozenset(packed.columns))
    stored = np.zeros((BUCKETS, width), np.int64)
    is_detailed = len(numbers) >= stored.size
    if not is_detailed:
        stored[0] = numbers[:width]
        by_bucket = [packed.columns.index(name) for name in WIN_RATE_COLUMNS]
        stored[:, by_bucket] = numbers[width:].reshape(-1, BUCKETS).T
    else:
        buckets, margins, stages = np.split(numbers, [stored.size, stored.size + sums.margins.size])
        stored[:] = buckets.reshape(width, BUCKETS).T
        sums.margins[:] = margins
        sums.stages[:] = stages.reshape(sums.stages.shape)
    for place, name in enumerate(packed.columns):
        if name in COLUMNS:
            sums.buckets[:, COLUMNS.index(name)] = stored[:, place]
    return sums
