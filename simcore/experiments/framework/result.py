"""`Result`: the base of what every experiment returns. Its JSON and its saved files follow from its fields."""

from __future__ import annotations

import copy
import dataclasses
import json
import math
import typing
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from simcore.experiments.framework.showing import Shown
from simcore.stats.intervals import Estimate
from simcore.storage.result_files import StoredResult
from simcore.storage.setup import Setup

if TYPE_CHECKING:
    import pandas as pd


class _Table(NamedTuple):
    """How a result's DataFrame is laid out. `table` explains the fields."""

    columns: Sequence[str] | None
    has_index: bool
    value: str
    estimates: Sequence[str]
    json_columns: Sequence[str]


def table(
    columns: Sequence[str] | None = None,
    *,
    has_index: bool = False,
    value: str = "",
    estimates: Sequence[str] = (),
    json_columns: Sequence[str] = (),
) -> Any:
    """Declare a field that is a DataFrame.

    columns         Its columns, which need be given only if it can be empty.
    has_index       Whether its first saved column is its index.
    value           What its columns `value`, `low` and `high` estimate. The JSON gathers them under that name.
    estimates       The columns that have a `_low` and a `_high` beside them. The JSON gathers each with those.
    json_columns    The columns that hold JSON as text.
    """
    return field(metadata={"table": _Table(columns, has_index, value, estimates, json_columns)})


@dataclass(frozen=True)
class PlainTable:
    """A table that becomes a DataFrame when it is first read from a result. pandas is slow to import."""

    rows: Mapping[Any, Mapping[str, Any]]
    index: str | None = None
    """The title of the column of the rows' names, if they have names."""

    def frame(self) -> pd.DataFrame:
        import pandas as pd

        names = pd.Index(list(self.rows), name=self.index) if self.index else None
        return pd.DataFrame(list(self.rows.values()), index=names)


class _TableField:
    """The attribute of a result's table, which may have been given as a `PlainTable`."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __set__(self, result: Result, value: Any) -> None:
        vars(result)[self._name] = value

    def __get__(self, result: Result | None, owner: type) -> Any:
        if result is None:
            return self
        if isinstance(value := vars(result)[self._name], PlainTable):
            value = vars(result)[self._name] = value.frame()
        return value


@typing.dataclass_transform(frozen_default=True, kw_only_default=True)
@dataclass(frozen=True, repr=False, kw_only=True)
class Result(Shown):
    """What all results have, which their `Plan` fills in. Each subclass is a frozen dataclass too.

    A result whose JSON has another shape than its fields overrides `to_json` and `restore`.
    """

    setup: Setup = field(default_factory=lambda: typing.cast(Setup, {}))
    """The rules, the players, the seed and the versions."""
    command: str = ""
    timing: dict[str, float] = field(default_factory=dict, compare=False)

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, repr=False, kw_only=True)(cls)
        for name in cls._layouts():
            setattr(cls, name, _TableField(name))

    def __post_init__(self) -> None:
        for name, layout in self._layouts().items():
            if layout.value and layout.value not in (frame := getattr(self, name)):
                # A swept parameter could be called `value` too, so the last such column is taken.
                frame[layout.value] = frame[["value"]].iloc[:, -1]

    def __repr__(self) -> str:
        return str(next(iter(self.tables().values()), self.command))

    @classmethod
    def _layouts(cls) -> dict[str, _Table]:
        return {one.name: one.metadata["table"] for one in dataclasses.fields(cls) if one.metadata}

    def with_fields(self, **changes: Any) -> Self:
        """Return a copy with other values in some fields. Unlike `dataclasses.replace`, this reads no table."""
        changed = copy.copy(self)
        vars(changed).update(changes)
        return changed

    def rows_of(self, name: str) -> Mapping[Any, Mapping[str, Any]]:
        """Return the rows of one of its tables by their names, without making a DataFrame."""
        found = vars(self)[name]
        return found.rows if isinstance(found, PlainTable) else found.to_dict(orient="index")

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the tables that a saved run holds, by name."""
        return {name: frame for name in self._layouts() if (frame := getattr(self, name)) is not None}

    def to_json(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        return self._json_without()

    def _json_without(self, *left_out: str) -> dict[str, Any]:
        """Return the fields as plain data, with those that all results have at the end."""
        names = [one.name for one in dataclasses.fields(self) if one.name not in left_out]
        names.sort(key=lambda name: name in Result.__annotations__)
        return {name: self._as_json(name) for name in names}

    def _as_json(self, name: str) -> Any:
        value = getattr(self, name)
        if value is not None and (layout := self._layouts().get(name)):
            return _rows(value.reset_index() if layout.has_index else value, layout)
        return value._asdict() if isinstance(value, Estimate) else value

    @classmethod
    def restore(cls, stored: StoredResult, **known: Any) -> Self:
        """Rebuild a saved result. A field that is not `known` is the table or the JSON key of its name."""

        layouts, types = cls._layouts(), {one.name: one.type for one in dataclasses.fields(cls)}

        def stored_value(name: str) -> Any:
            if layout := layouts.get(name):
                return stored.table(name, layout.has_index, layout.columns)
            return (
                Estimate(**stored.data[name]) if types[name] in (Estimate, "Estimate") else stored.data[name]
            )

        return cls(**known, **{name: stored_value(name) for name in types if name not in known})


def _rows(frame: pd.DataFrame, layout: _Table) -> list[dict[str, Any]]:
    rows = plain_rows(frame)
    for row in rows:
        if layout.value:
            row[layout.value] = {part: row.pop(part) for part in Estimate._fields}
        for name in layout.estimates:
            row[name] = Estimate(row[name], row.pop(f"{name}_low"), row.pop(f"{name}_high"))._asdict()
        row.update({name: json.loads(row[name]) for name in layout.json_columns})
    return rows


def plain_rows(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Return a frame's rows as dicts, with None where there is no value."""
    return list(frame.astype(object).where(frame.notna(), None).to_dict(orient="records"))


def rows_by_index(table: pd.DataFrame | Mapping[Any, Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    """Return rows of numbers as plain data, with None where there is no number."""
    rows = table if isinstance(table, Mapping) else table.to_dict(orient="index")
    return {
        str(name): {column: value if math.isfinite(value) else None for column, value in row.items()}
        for name, row in rows.items()
    }
