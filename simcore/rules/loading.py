"""Finds a rule set: a preset or a user's file, with changes on top."""

import functools
import os
import tomllib
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from simcore.errors import BadInput
from simcore.parsing import choose, normalise_name
from simcore.rules.options import Options, without_effect, written
from simcore.text import quote
from simcore.toml_files import normalise_keys, read_toml

_PRESET_FOLDER = Path(__file__).parent / "presets"
_OTHER_GAMES = {
    "hand_and_foot": "Hand and Foot, which deals each player two hands",
    "hand_foot": "Hand and Foot, which deals each player two hands",
    "hand_&_foot": "Hand and Foot, which deals each player two hands",
    "handandfoot": "Hand and Foot, which deals each player two hands",
    "pennies_from_heaven": "Pennies from Heaven, which deals each player two hands",
    "samba": "Samba, whose sequences need suits",
    "bolivia": "Bolivia, whose sequences need suits",
    "burraco": "Burraco, whose sequences need suits",
    "buraco": "Buraco, whose sequences need suits",
}


class RulesWarning(UserWarning):
    """An option was set that can make no difference, or that looks like a slip."""


@dataclass(frozen=True)
class Rules:
    """A rule set: its `name` as the user gave it, the `preset` that it starts from, and all its `options`."""

    name: str
    preset: str
    options: Options
    settings: tuple[str, ...] = ()
    """What was set on top of `name`, as `key=value`."""

    @property
    def label(self) -> str:
        return f"{self.name} with {' '.join(self.settings)}" if self.settings else self.name

    @property
    def changes(self) -> dict[str, Any]:
        """Every option that differs from the preset, as plain data."""
        values = self.options.model_dump(mode="json")
        return {name: values[name] for name in differences(load_rules(self.preset).options, self.options)}


@functools.cache
def presets() -> dict[str, dict[str, Any]]:
    """The preset files, family by family."""
    found = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in _PRESET_FOLDER.glob("*.toml")}
    return dict(sorted(found.items(), key=lambda item: item[1]["about"]["order"]))


def differences(first: Options, second: Options) -> list[str]:
    return [name for name in Options.model_fields if getattr(first, name) != getattr(second, name)]


@functools.lru_cache(maxsize=256)
def nearest_preset(options: Options, among: tuple[str, ...]) -> str:
    """The preset that is most like these options. The shape of the table counts for most."""

    def distance(name: str) -> int:
        changed = differences(options, preset(name).options)
        return sum(5 if option in ("players", "sides", "frozen") else 1 for option in changed)

    return min(among, key=distance)


def load_rules(
    rules: "str | os.PathLike[str] | Rules" = "classic", set: Mapping[str, Any] | None = None
) -> Rules:
    """The rules of a preset or of a TOML file, with the options in `set` changed."""
    if isinstance(set, str):
        raise BadInput('set should be a dict of options, like set={"target": 3000}.')
    changes = normalise_keys(dict(set or {}), "set")
    if isinstance(rules, Rules):
        start, own = rules, {}
    elif _is_file(str(rules)):
        own = read_toml(Path(rules).expanduser())
        if "strategy" in own or "experiment" in own:
            raise BadInput(f"{rules} holds a {'strategy' if 'strategy' in own else 'study'}, not rules.")
        if not own:
            raise BadInput(f'{rules} sets nothing. A rule file starts with a line like: base = "classic"')
        start = _in_file(str(rules), own.pop("base", "classic"))
    elif os.path.isfile(f"{rules}.toml") and normalise_name(str(rules)) not in map(normalise_name, presets()):
        raise BadInput(
            f"{quote(rules)} is not a preset. For the file of that name, write {quote(f'{rules}.toml')}."
        )
    else:
        start, own = preset(str(rules)), {}
    if not own and not changes:
        return start
    options = _changed(start.options, {start.name: own, "--set": changes})
    for name, need in without_effect(options).items():
        if name in differences(start.options, options):
            warnings.warn(f"{name} has no effect here: it needs {need}.", RulesWarning, stacklevel=2)
    for name in ("three_scores", "opening_minimums"):
        values = getattr(options, name)
        if name in differences(start.options, options) and list(values) != sorted(values):
            warnings.warn(
                f"{name} is read as {', '.join(map(str, values))}, which falls. "
                "If a comma there marks thousands, leave it out.",
                RulesWarning,
                stacklevel=2,
            )
    kept = tuple(setting for setting in start.settings if setting.partition("=")[0] not in changes)
    settings = tuple(f"{name}={written(getattr(options, name))}" for name in changes)
    return Rules(start.name, start.preset, options, kept + settings)


def _is_file(name: str) -> bool:
    if any(normalise_name(name) == normalise_name(known) for known in presets()):
        return False
    return name.lower().endswith(".toml") or "/" in name or os.sep in name or os.path.isfile(name)


def _in_file(path: str, base: Any) -> Rules:
    try:
        found = preset(str(base))
    except BadInput as error:
        raise BadInput(f"{path}: base: {error}") from None
    return Rules(path, found.name, found.options)


@functools.cache
def preset(name: str) -> Rules:
    if game := _OTHER_GAMES.get(normalise_name(name)):
        raise BadInput(
            f"canasta-sim does not cover {game}. `canasta-sim rules` lists the rule sets that it does."
        )
    name = choose(name, presets(), "a preset")
    values = {key: value for key, value in presets()[name].items() if key != "about"}
    start = preset(values.pop("base")).options if "base" in values else Options()
    return Rules(name, name, _changed(start, {name: values}))


def _changed(start: Options, layers: dict[str, dict[str, Any]]) -> Options:
    """`layers` has the changes by where they came from. Only the outcome need fit together."""
    values = start.model_dump()
    sources: dict[str, str] = {}
    for source, changes in layers.items():
        for name, value in changes.items():
            if isinstance(value, dict):
                raise BadInput(
                    f"{source}: options go at the top of the file. Remove the line [{quote(name)[1:-1]}]."
                )
            try:
                choose(name, Options.model_fields, "an option")
            except BadInput as error:
                raise BadInput(
                    f"{source}: {error} `canasta-sim rules show --options` lists them all. "
                    "A strategy's parameter goes after its name, like club:freeze_at=4."
                ) from None
            values[name], sources[name] = value, source
    try:
        return Options(**values)
    except ValidationError as error:
        first = error.errors()[0]
        problem = first.get("ctx", {}).get("error", first["msg"])
        if first["loc"]:
            raise BadInput(f"{sources[str(first['loc'][0])]}: {first['loc'][0]}: {problem}") from None
        raise BadInput(f"{' and '.join(dict.fromkeys(sources.values()))}: {problem}") from None
