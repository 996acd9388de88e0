"""Read and write a trained file: the .npz archive of a strategy's learned arrays that `train --save` writes.

It holds each array under the name that the strategy declares, and a JSON description under the name "about".
Nothing in it is pickled, so opening one from a stranger runs no code.
"""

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

from simcore.jit.alignment import aligned
from simcore.messages.errors import BadInput, later_format
from simcore.messages.text import quote
from simcore.rules.loading import differences, preset, presets_of
from simcore.rules.options import HAND_AND_FOOT, Options
from simcore.system.checksums import digest
from simcore.system.files import read_bytes, replace_file
from simcore.upgrades.nets import upgraded_about

Tables = Mapping[str, NDArray[Any]]
"""Arrays by the names that a strategy's `Params` class gives them."""

FORMAT = 1
MAX_BYTES = 200_000_000
_ABOUT = "about"
# Between them, zipfile, numpy and json raise all of these for one damaged file or another.
_SIGNS_OF_DAMAGE = (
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
)


@dataclass(frozen=True, eq=False)
class TrainedNet:
    """A strategy's learned arrays, with a description of their training."""

    file: Path | None
    """The file from which it was read, or None for a net that is still in training."""
    about: Mapping[str, Any]
    """The `strategy`, the `rules_name` and all `options` that it was trained for, and how it was made."""
    tables: Tables
    stored: "TrainedNet | None" = None
    """The net as its file holds it, if `tables` has been upgraded from older features."""

    @property
    def features(self) -> int:
        """The version of the strategy's features for which the arrays are laid out."""
        return int(self.about["features"])

    @property
    def is_general(self) -> bool:
        """Whether it was trained on many rule sets, and not on `options` alone."""
        return bool(self.about.get("is_general"))

    def is_trained_for(self, options: Options) -> bool:
        """Return whether it was trained for these rules. A hand that wins outright is shown without asking the net."""
        if (
            self.is_general
        ):  # Hand and Foot's was trained on all its presets, and has no others to stand in for.
            return self.options.hand_and_foot and any(
                preset(name).options == options for name in presets_of(HAND_AND_FOOT)
            )
        return set(differences(self.options, options)) <= {"special_wins"}

    @functools.cached_property
    def digest(self) -> str:
        """A short digest of the arrays as they were stored, by which saved runs know this net."""
        if self.stored:
            return self.stored.digest
        return digest(b"".join(self.tables[name].tobytes() for name in sorted(self.tables)))[:16]

    @functools.cached_property
    def options(self) -> Options:
        """The rules for which it was trained."""
        return Options(**self.about["options"])


def read_net(path: Path) -> TrainedNet:
    """Return the net in a trained file, or raise `BadInput` if the file is damaged or of another format."""
    data = read_bytes(path, MAX_BYTES)
    try:
        about, tables = _unpack(data)
        if about["format"] == FORMAT:
            net = TrainedNet(path.absolute(), about, {name: aligned(table) for name, table in tables.items()})
            # Reading these now finds a damaged description here, and not in the middle of a run.
            if net.options and net.features and str(about["strategy"]) and str(about["rules_name"]):
                return net
    except _SIGNS_OF_DAMAGE:
        raise BadInput(f"{quote(path, 200)} is damaged, or was not written by `train`.") from None
    raise later_format(quote(path, 200), quote(about["format"]), FORMAT)


def _unpack(data: bytes) -> tuple[Any, Tables]:
    """Return the description and the arrays in the bytes of a trained file."""
    members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    if sum(member.file_size for member in members) > MAX_BYTES:
        raise ValueError("the archive is too large when unpacked")
    tables = dict(np.load(io.BytesIO(data), allow_pickle=False))
    about = json.loads(str(tables.pop(_ABOUT)))
    return upgraded_about(about), tables


def write_net(path: Path, about: Mapping[str, Any], tables: Mapping[str, Any], compress: bool = True) -> None:
    """Write a trained file. `about` is as in `TrainedNet`, and must be JSON-serialisable."""
    arrays: dict[str, Any] = {_ABOUT: json.dumps({**about, "format": FORMAT}), **tables}
    save = np.savez_compressed if compress else np.savez
    buffer = io.BytesIO()
    save(buffer, **arrays)
    replace_file(path, buffer.getvalue())
