"""Makes an experiment's result again from `result.json` and its tables. These files are data, never code."""

import dataclasses
import json
import typing
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from simcore.experiments.advise import Advice
from simcore.experiments.compare import Comparison, same_play_explanation
from simcore.experiments.sweep import Sweep
from simcore.experiments.tips import Tips
from simcore.experiments.tournament import Tournament
from simcore.experiments.train import Training
from simcore.experiments.tune import SEARCH_COLUMNS, WORTH_COLUMNS, Tuning
from simcore.experiments.variants import Variants
from simcore.stats.intervals import Estimate
from simcore.storage.result_files import RESULT

Json = dict[str, Any]


def _comparison(data: Json) -> Json:
    fields = {"capped_games": data["play"]["capped_games"], "per_game": None}
    if "same_play" not in data:  # The first release did not store it, but the same games leave no difference.
        rows = [*data["points"].values(), *data["habits"].values()]
        if all(abs(row["difference"] or 0) < 1e-9 for row in rows):
            explanation = same_play_explanation(data["first"], data["second"], data["games"])
            fields |= {"same_play": True, "explanation": explanation}
    return fields


def _sweep(data: Json) -> Json:
    return {
        "strategy": data["setup"]["strategy"]["strategy"],
        "against": [team["strategy"] for team in data["setup"]["against"]],
        "best": data["best"]["params"],
        "best_win_rate": data["best"]["win_rate"],
    }


def _variants(data: Json) -> Json:
    return {name: [row[name] for row in data["rows"]] for name in ("rules", "games", "params")}


def _tips(data: Json) -> Json:
    return {"strategy": data["setup"]["strategy"]["strategy"]}


# Each experiment's class, and those of its fields that the JSON does not hold under their own names.
_KINDS: dict[str, tuple[Any, Callable[[Json], Json]]] = {
    "compare": (Comparison, _comparison),
    "sweep": (Sweep, _sweep),
    "tournament": (Tournament, dict),
    "variants": (Variants, _variants),
    "tips": (Tips, _tips),
    "tune": (Tuning, dict),
    "train": (Training, dict),
    "advise": (Advice, dict),
}
_INDEXED = ("points", "habits", "play", "ratings", "opponents", "worth")
_IF_EMPTY = {"worth": WORTH_COLUMNS, "search": SEARCH_COLUMNS}


def restore(folder: Path) -> Any:
    data = json.loads((folder / RESULT).read_bytes())
    kind, others = _KINDS[data["setup"]["experiment"]]
    values, hints = {**data, **others(data)}, typing.get_type_hints(kind)
    for name, hint in hints.items():
        if hint is pd.DataFrame:
            values[name] = _table(folder, name)
        elif hint is Estimate:
            values[name] = Estimate(**values[name])
    return kind(
        **{field.name: values[field.name] for field in dataclasses.fields(kind) if field.name in values}
    )


def _table(folder: Path, name: str) -> pd.DataFrame:
    records = json.loads((folder / f"{name}.json").read_bytes())
    frame = pd.DataFrame(records, columns=None if records else _IF_EMPTY.get(name), dtype=object)
    for column in frame:
        kinds = {type(cell) for cell in frame[column]}
        if kinds <= {float, type(None)}:
            frame[column] = frame[column].astype(float)
        elif len(kinds) == 1:
            frame[column] = frame[column].infer_objects()
    return frame.set_index(frame.columns[0]) if name in _INDEXED else frame
