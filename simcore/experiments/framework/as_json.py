"""Turn the attributes and tables of a result into the plain data that `--json` prints."""

import math
from typing import Any

import pandas as pd

from simcore.stats.intervals import Estimate


def attributes(result: object, *names: str) -> dict[str, Any]:
    """Return these attributes of a result by name, with each estimate as a dict."""
    values = {name: getattr(result, name) for name in names}
    return {name: value._asdict() if isinstance(value, Estimate) else value for name, value in values.items()}


def rows_by_index(frame: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """Return a frame of numbers as a dict of rows, with None where there is no number."""
    return {
        str(name): {column: value if math.isfinite(value) else None for column, value in row.items()}
        for name, row in frame.to_dict(orient="index").items()
    }


def rows(frame: pd.DataFrame, *estimates: str) -> list[dict[str, Any]]:
    """Return a frame's rows. Each of the named columns is gathered with its `_low` and `_high` into an estimate."""
    records: list[dict[str, Any]] = frame.to_dict(orient="records")
    for row in records:
        for name in estimates:
            row[name] = Estimate(row[name], row.pop(f"{name}_low"), row.pop(f"{name}_high"))._asdict()
    return records


def rows_with_estimate(frame: pd.DataFrame, name: str) -> list[dict[str, Any]]:
    """Return a frame's rows, with the columns `value`, `low` and `high` gathered into one estimate of this name."""
    rows = frame.astype(object).where(frame.notna(), None).to_dict(orient="records")
    for row in rows:
        row[name] = {part: row.pop(part) for part in Estimate._fields}
    return list(rows)
