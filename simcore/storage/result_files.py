"""A finished result on disk: `result.json`, and each table as CSV and JSON."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

import pandas as pd

from simcore.checksums import digest
from simcore.files import replace_file
from simcore.text import as_cell

RESULT = "result.json"


class Storable(Protocol):
    def to_json(self) -> dict[str, Any]: ...

    def tables(self) -> Mapping[str, pd.DataFrame]: ...


def write_result(folder: Path, result: Storable) -> dict[str, str]:
    """Returns the checksums of the files from which the result can be read again."""
    texts = {RESULT: json.dumps(result.to_json(), indent=2, allow_nan=False)}
    for name, frame in result.tables().items():
        flat = frame.reset_index() if frame.index.name else frame
        # Excel reads a CSV file as UTF-8 only if it starts with a byte-order mark.
        table = flat.map(as_cell).to_csv(index=False).encode("utf-8-sig", errors="replace")
        replace_file(folder / f"{name}.csv", table)
        records = [{key: _plain(cell) for key, cell in row.items()} for row in flat.to_dict(orient="records")]
        texts[f"{name}.json"] = json.dumps(records)
    for name, text in texts.items():
        replace_file(folder / name, f"{text}\n".encode())
    return {name: digest(f"{text}\n".encode()) for name, text in texts.items()}


def _plain(cell: Any) -> Any:
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell
