"""Write a finished result to disk and read it back: `result.json`, and each table as CSV and as JSON."""

from __future__ import annotations

import io
import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from simcore.messages.text import safe_csv_cell
from simcore.storage.game_files import has_parquet
from simcore.system.checksums import digest
from simcore.system.files import replace_file
from simcore.upgrades.results import may_lack_table, upgraded_result, upgraded_rows

if TYPE_CHECKING:
    import pandas as pd

RESULT = "result.json"
LONG_TABLES = ("per_deal", "per_turn")
"""The tables that may have millions of rows. Each is one CSV file, but the turns are Parquet if pyarrow is there."""


class Storable(Protocol):
    """What every experiment's result offers for saving."""

    def to_json(self) -> dict[str, Any]: ...

    def tables(self) -> Mapping[str, pd.DataFrame]: ...


def write_result(folder: Path, result: Storable) -> dict[str, str]:
    """Write a result's files. Return the checksums, by name, of those from which it can be read again."""
    texts = {RESULT: json.dumps(result.to_json(), indent=2, allow_nan=False)}
    checksums = {}
    for name, frame in result.tables().items():
        if name in LONG_TABLES:
            file, content = _long_table_file(name, frame)
            replace_file(folder / file, content)
            checksums[file] = digest(content)
            continue
        flat = frame.reset_index() if frame.index.name else frame
        # Excel reads a CSV file as UTF-8 only if it starts with a byte-order mark.
        table = flat.map(safe_csv_cell).to_csv(index=False).encode("utf-8-sig", errors="replace")
        replace_file(folder / f"{name}.csv", table)
        records = [
            {key: _finite(cell) for key, cell in row.items()} for row in flat.to_dict(orient="records")
        ]
        texts[f"{name}.json"] = json.dumps(records)
    for name, text in texts.items():
        content = f"{text}\n".encode()
        replace_file(folder / name, content)
        checksums[name] = digest(content)
    return checksums


def _long_table_file(name: str, frame: pd.DataFrame) -> tuple[str, bytes]:
    if "strategy" not in frame:
        return f"{name}.csv", frame.to_csv(index=False).encode()
    if has_parquet():
        return f"{name}.parquet", frame.to_parquet(index=False, compression="zstd")
    safe = frame.assign(strategy=frame["strategy"].map(safe_csv_cell))
    return f"{name}.csv", safe.to_csv(index=False).encode("utf-8-sig", errors="replace")


def _finite(cell: Any) -> Any:
    """Return None for a number that JSON cannot hold, and otherwise the cell."""
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


class StoredResult:
    """The files of a finished result, from which `Result.restore` rebuilds it."""

    def __init__(self, folder: Path, long_tables: Mapping[str, Path]) -> None:
        """`long_tables` gives the file of each such table that is there, and is sound."""
        self.folder = folder
        self._long_tables = long_tables
        self.data: dict[str, Any] = upgraded_result(json.loads((folder / RESULT).read_bytes()))

    def table(
        self, name: str, has_index: bool = False, columns_if_empty: Sequence[str] | None = None
    ) -> pd.DataFrame:
        """Return one of the tables. With `has_index`, its first column becomes the index."""
        import pandas as pd

        path, experiment = self.folder / f"{name}.json", self.data["setup"]["experiment"]
        is_absent = may_lack_table(experiment, name) and not path.exists()
        records = [] if is_absent else upgraded_rows(experiment, name, json.loads(path.read_bytes()))
        frame = pd.DataFrame(records, columns=None if records else columns_if_empty, dtype=object)
        # A column may mix numbers with words such as "never", and those numbers must not turn into floats.
        for column in frame:
            types = {type(cell) for cell in frame[column]}
            if types <= {float, type(None)}:
                frame[column] = frame[column].astype(float)
            elif len(types) == 1:
                frame[column] = frame[column].infer_objects()
        return frame.set_index(frame.columns[0]) if has_index else frame

    def long_table(self, name: str) -> pd.DataFrame | None:
        """Return the rows for every deal or every turn, if the result has them and they can be read here."""
        import pandas as pd

        path = self._long_tables.get(name)
        if path is None:
            return None
        if path.suffix == ".parquet":
            return pd.read_parquet(io.BytesIO(path.read_bytes())) if has_parquet() else None
        kinds = {"strategy": "category", "discard": "category", "won": float}
        frame = pd.read_csv(path, dtype=kinds, keep_default_na=False)
        return frame.astype(dict.fromkeys(frame.select_dtypes("int64"), "int32"))
