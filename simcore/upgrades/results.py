"""A saved result, with every key, table and column that today's has."""

import math
from collections.abc import Mapping
from typing import Any

from simcore.upgrades.runs import upgraded_setup

# These give, by experiment, what an earlier release did not store.
_ADDED_KEYS: dict[str, dict[str, Any]] = {
    "sweep": {"best_by_rules": []},
    "train": {"improved": True},
    "advise": {"warnings": []},
    "leaks": {"teacher": "expert"},
    "variants": {"pace": None, "needs_agreement": False, "ranked_by": None, "ranking": []},
}
_ADDED_TABLES = {("advise", "decisions"), ("guide", "equity"), ("variants", "by_player")}
_ADDED_COLUMNS: dict[tuple[str, str], dict[str, Any]] = {
    ("advise", "moves"): {"ends_deal": False},
    ("guide", "habits"): {"line": "", **dict.fromkeys(("worth", "worth_low", "worth_high"), math.nan)},
    ("leaks", "examples"): {"line": ""},
    ("review", "decisions"): {"by_points": False},
    ("tips", "rows"): {"own_accord_rate": math.nan},
}


def upgraded_result(data: Mapping[str, Any]) -> dict[str, Any]:
    """Return the content of `result.json`."""
    experiment = data["setup"]["experiment"]
    added = dict(_ADDED_KEYS.get(experiment, {}))
    if experiment == "compare":
        added = _same_play(data)
    elif experiment == "variants":  # Only a retuned run is known to have measured skill fairly.
        added |= {
            "skill_is_fair": [data["retuned"]] * len(data["rows"]),
            "finishes": [True] * len(data["rows"]),
        }
    return {**added, **data, "setup": upgraded_setup(data["setup"])}


def _same_play(comparison: Mapping[str, Any]) -> dict[str, Any]:
    """Return whether a comparison's strategies played the same games, which leaves no difference in any figure."""
    rows = [*comparison["points"].values(), *comparison["habits"].values()]
    is_same = all(abs(row["difference"] or 0) < 1e-9 for row in rows)
    explanation = f"{comparison['first']} and {comparison['second']} played the very same games."
    return {"same_play": is_same, "explanation": explanation if is_same else ""}


def may_lack_table(experiment: str, table: str) -> bool:
    """Return whether a sound result may have no file for this table, which then counts as empty."""
    return (experiment, table) in _ADDED_TABLES


def upgraded_rows(experiment: str, table: str, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return the rows of one of a result's tables."""
    added = _ADDED_COLUMNS.get((experiment, table), {})
    return [row | {name: value for name, value in added.items() if name not in row} for row in rows]
