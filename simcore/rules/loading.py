"""Load a rule set: a preset or a user's rule file, with any changes from `--set` on top.

A preset is a TOML file in the folder `presets`. Like a user's file, it names a `base` preset and sets the
options that differ from it.
"""

import copy
import functools
import os
import re
import tomllib
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from simcore.inputs.parsing import assignments, choose
from simcore.inputs.toml_files import normalise_keys, read_toml
from simcore.messages.errors import BadInput, errors_about
from simcore.messages.text import normalise_name, quote
from simcore.rules.options import (
    CANASTA,
    GAME_NAMES,
    Options,
    is_an_option,
    option_text,
    options_of,
    without_effect,
)

_PRESET_FOLDER = Path(__file__).parent / "presets"
_OTHER_NAMES = dict.fromkeys(("hand_foot", "hand_&_foot", "handandfoot"), "hand-and-foot")
# People may ask for these relatives of Canasta, which the options cannot describe.
_UNSUPPORTED_GAMES = {
    "pennies_from_heaven": "Pennies from Heaven, in which a canasta earns the second hand",
    "samba": "Samba, whose sequences need suits",
    "bolivia": "Bolivia, whose sequences need suits",
    "burraco": "Burraco, whose sequences need suits",
    "buraco": "Buraco, whose sequences need suits",
}
# The name runs to the first colon, apart from that of a Windows drive such as `C:\`.
_WITH_CHANGES = re.compile(r"(?P<name>(?:[A-Za-z]:[\\/])?+[^:]*):(?P<changes>.+)", re.DOTALL)
# A comma starts another change only if a name and `=` follow it. Any other belongs to a list or a number.
_BETWEEN_CHANGES = re.compile(r",(?=[^,=]*=)")
# In finding the nearest preset, a difference in one of these options counts as several in the others.
_DISTANCE_WEIGHTS = {"game": 1000, "players": 5, "sides": 5, "frozen": 5}
_ADVICE_ON_UNKNOWN_OPTION = (
    "`canasta-sim rules show --options` lists them all. "
    "A strategy's parameter goes after its name, like club:freeze_at=4."
)


class RulesWarning(UserWarning):
    """An option was set that can make no difference, or whose value looks like a mistake."""


@dataclass(frozen=True)
class Rules:
    """A rule set, with a record of where it came from."""

    name: str
    """The preset's name, or the file's path as the user gave it, with any changes that were written after it."""
    preset: str
    """The preset that the rules start from."""
    options: Options
    settings: tuple[str, ...] = ()
    """What was set on top of the preset or file, each as `key=value`."""

    @property
    def label(self) -> str:
        """The name to show in reports, such as `classic with target=3000`."""
        return f"{self.name} with {' '.join(self.settings)}" if self.settings else self.name

    @property
    def changes(self) -> dict[str, Any]:
        """Every option that differs from the preset, as plain data."""
        return copy.deepcopy(self._changes) if self._changes else {}

    @functools.cached_property
    def _changes(self) -> dict[str, Any]:
        values = self.options.model_dump(mode="json")
        return {name: values[name] for name in differences(load_rules(self.preset).options, self.options)}


@functools.cache
def presets() -> dict[str, dict[str, Any]]:
    """Return the content of each preset's file by its name, in the order in which they are listed."""
    files = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in _PRESET_FOLDER.glob("*.toml")}
    return dict(sorted(files.items(), key=lambda item: item[1]["about"]["order"]))


@functools.cache
def preset(name: str) -> Rules:
    """Return the preset with this name, or refuse the name. Unlike `load_rules`, it reads no user's file."""
    unsupported = _UNSUPPORTED_GAMES.get(normalise_name(name))
    if unsupported:
        raise BadInput(
            f"canasta-sim does not cover {unsupported}. `canasta-sim rules` lists the rule sets that it does."
        )
    name = choose(_OTHER_NAMES.get(normalise_name(name), name), presets(), "a preset")
    changes = {key: value for key, value in presets()[name].items() if key != "about"}
    if "game" in changes:
        return Rules(name, name, Options(**changes))
    base = preset(changes.pop("base")).options if "base" in changes else Options()
    return Rules(name, name, _with_changes(base, {name: changes}))


def presets_of(game: str) -> list[str]:
    """Return the names of one game's presets."""
    return [name for name in presets() if preset(name).options.game == game]


def differences(first: Options, second: Options) -> list[str]:
    """Return the names of the options whose values differ."""
    return [name for name in Options.model_fields if getattr(first, name) != getattr(second, name)]


@functools.lru_cache(maxsize=256)
def nearest_preset(options: Options, among: tuple[str, ...]) -> str:
    """Return the name of the preset, among those given, that is most like these options."""

    def distance(name: str) -> int:
        return sum(_DISTANCE_WEIGHTS.get(option, 1) for option in differences(options, preset(name).options))

    return min(among, key=distance)


def load_rules(
    rules: "str | os.PathLike[str] | Rules" = "classic", set: Mapping[str, Any] | None = None
) -> Rules:
    """Return the rules of a preset or of a TOML file, with the options in `set` changed.

    Changes may also follow the name, as in `classic:hand_size=15,target=3000`.
    """
    if isinstance(set, str):
        raise BadInput('set should be a dict of options, like set={"target": 3000}.')
    changes = normalise_keys(dict(set or {}), "set")
    base, file_changes = _find_with_changes(rules, changes)
    if not file_changes and not changes:
        return base
    options = _with_changes(base.options, {base.name: file_changes, "--set": changes})
    for message in _warnings_about(options, differences(base.options, options)):
        warnings.warn(message, RulesWarning, stacklevel=2)
    kept_settings = [setting for setting in base.settings if setting.partition("=")[0] not in changes]
    new_settings = [f"{name}={option_text(getattr(options, name))}" for name in changes]
    return Rules(base.name, base.preset, options, (*kept_settings, *new_settings))


def _split_changes(text: str) -> tuple[str, str]:
    """Return the name of a preset or a file, and the changes that are written after its colon, if any."""
    found = _WITH_CHANGES.fullmatch(text)
    return (found["name"].strip(), found["changes"]) if found and not os.path.isfile(text) else (text, "")


def _find_with_changes(
    rules: "str | os.PathLike[str] | Rules", set_too: Mapping[str, Any]
) -> tuple[Rules, dict[str, Any]]:
    """Do as `_find` does, with any changes after the name on top. `set_too` must not change the same options."""
    name, written = _split_changes(rules) if isinstance(rules, str) else ("", "")
    if not written:
        return _find(rules)
    base, file_changes = _find(name)
    with errors_about(quote(rules, 200)):
        changes = assignments(_BETWEEN_CHANGES.split(written.strip(" ,")), "classic:hand_size=15")
        if twice := changes.keys() & set_too.keys():
            raise BadInput(f"{min(twice)} is also changed by --set. Keep one of the two.")
    settings = ",".join(f"{option}={value}" for option, value in changes.items())
    return replace(base, name=f"{base.name}:{settings}"), {**file_changes, **changes}


def _find(rules: "str | os.PathLike[str] | Rules") -> tuple[Rules, dict[str, Any]]:
    """Return the rules to start from, and the changes that a rule file makes to them, if one is named."""
    if isinstance(rules, Rules):
        return rules, {}
    name = str(rules)
    is_preset = normalise_name(name) in map(normalise_name, presets())
    if not is_preset:
        if name.lower().endswith(".toml") or "/" in name or os.sep in name or os.path.isfile(name):
            return _read_rule_file(rules)
        if os.path.isfile(f"{name}.toml"):
            raise BadInput(
                f"{quote(name)} is not a preset. For the file of that name, write {quote(f'{name}.toml')}."
            )
    return preset(name), {}


def _read_rule_file(path: "str | os.PathLike[str]") -> tuple[Rules, dict[str, Any]]:
    """Return a rule file's base preset, under the file's name, and the options that the file sets."""
    changes = read_toml(Path(path).expanduser())
    if "strategy" in changes:
        raise BadInput(f"{path} holds a strategy, not rules.")
    if "experiment" in changes:
        raise BadInput(f"{path} holds a study, not rules.")
    if not changes:
        raise BadInput(f'{path} sets nothing. A rule file starts with a line like: base = "classic"')
    with errors_about(f"{path}: base"):
        base = preset(str(changes.pop("base", "classic")))
    return Rules(str(path), base.name, base.options), changes


def _warnings_about(options: Options, changed: list[str]) -> list[str]:
    """Return a warning for each changed option that has no effect or that looks like a mistake."""
    messages = [
        f"{name} has no effect here: it needs {need}."
        for name, need in without_effect(options).items()
        if name in changed
    ]
    for name in ("three_scores", "opening_minimums"):
        values = getattr(options, name)
        if name in changed and list(values) != sorted(values):
            messages.append(
                f"{name} is read as {', '.join(map(str, values))}, which is not in rising order. "
                "If a comma there marks thousands, leave it out."
            )
    return messages


def _with_changes(base: Options, changes_by_source: dict[str, dict[str, Any]]) -> Options:
    """Return the options after applying each source's changes in turn. An error names the source at fault.

    Only the final options must be consistent, so `--set` can complete a file that is not valid by itself.
    """
    values = base.model_dump()
    source_of: dict[str, str] = {}
    for source, changes in changes_by_source.items():
        for name, value in changes.items():
            with errors_about(source):
                _refuse_unknown_option(name, value, base.game)
            values[name] = value
            source_of[name] = source
    try:
        return Options(**values)
    except ValidationError as error:
        raise BadInput(_first_problem(error, source_of)) from None


def _refuse_unknown_option(name: str, value: Any, game: str) -> None:
    if isinstance(value, dict):
        table_name = quote(name).removeprefix("'").removesuffix("'")
        raise BadInput(f"options go at the top of the file. Remove the line [{table_name}].")
    if is_an_option(name) and name not in options_of(game):
        (other_game,) = GAME_NAMES.keys() - {game}
        example = "classic" if other_game == CANASTA else other_game
        raise BadInput(
            f"{name} is an option of {GAME_NAMES[other_game]}, and these are rules of {GAME_NAMES[game]}. "
            f"Leave it out, or start from a preset such as {example}."
        )
    choose(name, options_of(game), "an option", _ADVICE_ON_UNKNOWN_OPTION)


def _first_problem(error: ValidationError, source_of: dict[str, str]) -> str:
    """Return the first of pydantic's errors as a message. `source_of` tells where each option was set."""
    first = error.errors()[0]
    problem = first.get("ctx", {}).get("error", first["msg"])
    if first["loc"]:
        name = str(first["loc"][0])
        return f"{source_of[name]}: {name}: {problem}"
    # The options contradict each other, and any of the sources may be the one to change.
    sources = dict.fromkeys(source_of.values())
    return f"{' and '.join(sources)}: {problem}"
