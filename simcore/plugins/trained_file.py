"""The .npz file of a strategy's learned arrays, as `train --save` writes it. It holds only data."""

import functools
import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.checksums import digest
from simcore.errors import BadInput
from simcore.files import read_bytes, replace_file
from simcore.rules.options import Options
from simcore.text import quote

Tables = Mapping[str, NDArray[Any]]

FORMAT = 1
MAX_BYTES = 200_000_000
_ABOUT = "about"


@dataclass(frozen=True, eq=False)
class TrainedNet:
    file: Path | None
    about: Mapping[str, Any]
    """The `strategy`, the `rules_name` and all `options` that it was trained for, and how it was made."""
    tables: Mapping[str, NDArray[Any]]

    @functools.cached_property
    def digest(self) -> str:
        return digest(b"".join(self.tables[name].tobytes() for name in sorted(self.tables)))[:16]

    @functools.cached_property
    def options(self) -> Options:
        return Options(**self.about["options"])


def aligned(array: NDArray[Any]) -> NDArray[Any]:
    """A copy that starts on a cache line, where vector loads are quickest."""
    memory = np.zeros(array.nbytes + 64, np.uint8)
    copy = memory[-memory.ctypes.data % 64 :][: array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def read_net(path: Path) -> TrainedNet:
    data = read_bytes(path, MAX_BYTES)
    try:
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_BYTES:
            raise ValueError
        tables = dict(np.load(io.BytesIO(data), allow_pickle=False))
        about = json.loads(str(tables.pop(_ABOUT)))
        if about["format"] == FORMAT:
            net = TrainedNet(path.absolute(), about, {key: aligned(table) for key, table in tables.items()})
            if net.options and str(about["strategy"]) and str(about["rules_name"]):
                return net
    except (
        OSError,
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        EOFError,
        RuntimeError,
        MemoryError,
        zipfile.BadZipFile,
        zlib.error,
    ):
        raise BadInput(f"{quote(path, 200)} is damaged, or was not written by `train`.") from None
    raise BadInput(
        f"{quote(path, 200)} has format {quote(about['format'])}, and this canasta-sim reads {FORMAT}. Upgrade it."
    )


@functools.cache
def shipped_net(path: Path) -> TrainedNet:
    return read_net(path)


def write_net(path: Path, about: Mapping[str, Any], tables: Mapping[str, Any], compress: bool = True) -> None:
    arrays: dict[str, Any] = {_ABOUT: json.dumps({**about, "format": FORMAT}), **tables}
    (np.savez_compressed if compress else np.savez)(data := io.BytesIO(), **arrays)
    replace_file(path, data.getvalue())
