"""Tips as data: two settings of a strategy that differ in one habit."""

import importlib.metadata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simcore.errors import BadInput
from simcore.parsing import choose, yes_or_no
from simcore.plugins.importing import import_entry_point
from simcore.rules.options import Options, values_of
from simcore.toml_files import normalise_keys, read_toml

# Each entry is `package:file.toml`.
ENTRY_POINT_GROUP = "canasta_sim.tips"
_TABLES = ("follow", "instead", "both", "when")
_KEYS = ("name", "says", *_TABLES, "main", "start_scores", "note")


@dataclass(frozen=True)
class Tip:
    name: str
    says: str
    follow: Mapping[str, Any]
    instead: Mapping[str, Any]
    both: Mapping[str, Any]
    """Values for both settings, where the habit needs them to matter."""
    when: Mapping[str, Any]
    """The values that options must have for the tip to apply."""
    main: bool
    start_scores: str | None
    note: str

    @property
    def parameters(self) -> set[str]:
        return {*self.follow, *self.instead, *self.both}

    def applies(self, options: Options) -> bool:
        return all(getattr(options, name) == value for name, value in self.when.items())


def built_in_tips() -> list[Tip]:
    entries = sorted(importlib.metadata.entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name)
    files = dict.fromkeys(
        Path(import_entry_point(entry).__file__ or "").with_name(entry.attr) for entry in entries
    )
    return [tip for file in files for tip in read_tips(file)]


def read_tips(path: Path) -> list[Tip]:
    table = read_toml(path)
    try:
        for key in table:
            choose(key, ("tip",), "a key of a file of tips", "Start each tip with a line [[tip]].")
        if not isinstance(table.get("tip"), list) or not all(isinstance(tip, dict) for tip in table["tip"]):
            raise BadInput("It holds no tips. Start each with a line [[tip]].")
        return [_tip(normalise_keys(tip, "a tip")) for tip in table["tip"]]
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def _tip(given: dict[str, Any]) -> Tip:
    for key in given:
        choose(key, _KEYS, "a key of a tip")
    for key in ("name", "follow", "instead"):
        if not given.get(key):
            raise BadInput(f"Every tip needs a name, follow and instead, and one has no {key}.")
    for key in _TABLES:
        if not isinstance(given.get(key, {}), dict):
            raise BadInput(f"{key} should be settings in braces, like: {key} = {{ freeze_at = 10 }}")
    follow, instead, both, when = (normalise_keys(given.get(key, {}), key) for key in _TABLES)
    readers: dict[str, Any] = {
        name: values_of(choose(name, Options.model_fields, "an option")).func for name in when
    }
    when = {name: readers[name](value) for name, value in when.items()}
    name, says, note = (str(given.get(key, "")) for key in ("name", "says", "note"))
    scores = given.get("start_scores")
    if scores is not None:
        scores = ":".join(map(str, scores if isinstance(scores, list) else [scores]))
    return Tip(name, says, follow, instead, both, when, yes_or_no(given.get("main", False)), scores, note)
