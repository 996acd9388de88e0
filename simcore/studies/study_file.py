"""Reads a study: a TOML file of experiments, with defaults that they share."""

import contextlib
import dataclasses
import os
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from simcore.errors import BadInput
from simcore.execution.matchup import MAX_GAMES
from simcore.experiments.compare import plan_comparison
from simcore.experiments.framework.options import ExperimentOptions
from simcore.experiments.framework.plans import Plan
from simcore.experiments.sweep import plan_sweep
from simcore.experiments.tips import plan_tips
from simcore.experiments.tournament import plan_tournament
from simcore.experiments.train import LEARNER, NEAREST, plan_training
from simcore.experiments.tune import MIN_GAMES, plan_tuning
from simcore.experiments.variants import plan_variants
from simcore.parsing import choose, number_within, one_or_many, yes_or_no
from simcore.storage import game_files
from simcore.storage.result_store import PROGRESS_FOLDER
from simcore.text import printable, quote
from simcore.toml_files import normalise_keys, read_toml

FORMAT = 1
MAX_EXPERIMENTS = 500
_NEEDED = object()
_TERMS = tuple(term.name for term in dataclasses.fields(ExperimentOptions))
_STOPPING = ("precision", "until_decided")


@dataclass(frozen=True)
class _Command:
    plan: Callable[..., Plan[Any]]
    keys: Mapping[str, Any]
    """Its own, with their defaults."""
    lacks: tuple[str, ...] = ()
    """The shared keys that it does not take."""


_COMMANDS = {
    "compare": _Command(plan_comparison, {"first": _NEEDED, "second": _NEEDED}),
    "sweep": _Command(plan_sweep, {"strategy": _NEEDED, "values": _NEEDED, "against": ()}),
    "tournament": _Command(plan_tournament, {"strategies": _NEEDED}),
    "variants": _Command(
        plan_variants,
        {"rule_sets": _NEEDED, "strategy": "club", "weaker": "greedy", "each_change": False, "retune": False},
        ("rules",),
    ),
    "tips": _Command(plan_tips, {"names": (), "all": False, "strategy": (), "against": ()}),
    "tune": _Command(
        plan_tuning, {"strategy": _NEEDED, "against": (), "params": (), "save": None}, _STOPPING
    ),
    "train": _Command(
        plan_training, {"save": _NEEDED, "start": NEAREST, "minutes": None}, (*_STOPPING, "start_scores")
    ),
}
_LISTS = ("strategies", "rule_sets")
_SWITCHES = ("until_decided", "each_change", "retune", "all")
_TABLES = {"set": "set = { target = 3000 }", "values": 'values = { freeze_at = [4, 8, "never"] }'}
_PLAYERS = ("first", "second", "strategy", "weaker", "against", "strategies")


@dataclass(frozen=True)
class Entry:
    name: str
    slug: str
    """The name of its folder."""
    command: str
    keys: Mapping[str, Any]
    folder: Path
    needs: Mapping[str, "Entry"] = field(default_factory=dict)
    """The files that it plays with and that earlier experiments save, with the one that saves each."""

    def plan(self, standing_in: bool = False) -> Plan[Any]:
        """`standing_in` puts the strategy that a file will be made from in the place of each that it `needs`."""
        command, keys = _COMMANDS[self.command], self._stood_in() if standing_in else self.keys
        terms = ExperimentOptions(**{key: keys[key] for key in _TERMS if key in keys})
        try:
            with contextlib.chdir(self.folder):
                return command.plan(
                    **{key: keys.get(key, usual) for key, usual in command.keys.items()}, terms=terms
                )
        except BadInput as error:
            raise BadInput(f"The experiment {quote(self.name)}: {error}") from None

    def _stood_in(self) -> dict[str, Any]:
        keys = dict(self.keys)
        for key in keys.keys() & _PLAYERS:
            is_one = isinstance(keys[key], str)
            teams = ["+".join(map(self._stand_in, team.split("+"))) for team in one_or_many(keys[key])]
            keys[key] = teams[0] if is_one else teams
        return keys | ({"start": NEAREST} if _file_of(keys.get("start", "")) in self.needs else {})

    def _stand_in(self, strategy: str) -> str:
        if maker := self.needs.get(_file_of(strategy)):
            return _file_of(maker._stood_in().get("strategy", LEARNER)) + _split(strategy)[1]
        return strategy


def _split(strategy: str) -> tuple[str, str]:
    """Return a strategy's name, and its settings from their colon on. A Windows drive's colon is in the name."""
    name, *settings = re.split(r":(?![\\/])", strategy, maxsplit=1)
    return name.strip(), "".join(f":{text}" for text in settings)


def _file_of(strategy: str) -> str:
    return os.path.normpath(_split(strategy)[0])


def _with_trial_files(keys: dict[str, Any], earlier: list[Entry]) -> dict[str, Any]:
    """Return an experiment's keys for a quick trial, which saves and plays `x.trial.toml` in place of `x.toml`."""
    saved_by_trial = {_file_of(entry.keys["save"]) for entry in earlier if "save" in entry.keys}

    def trial_name(file: str) -> str:
        stem, ending = os.path.splitext(file)
        return f"{stem}.trial{ending}"

    def member_for_trial(strategy: str) -> str:
        name, settings = _split(strategy)
        return trial_name(name) + settings if _file_of(trial_name(name)) in saved_by_trial else strategy

    changed = dict(keys)
    for key in keys.keys() & {*_PLAYERS, "start"}:
        teams = ["+".join(map(member_for_trial, team.split("+"))) for team in one_or_many(keys[key])]
        changed[key] = teams[0] if isinstance(keys[key], str) else teams
    if "save" in keys:
        changed["save"] = trial_name(keys["save"])
    return changed


def read_study(path: Path, games: Any = None) -> tuple[str, list[Entry]]:
    """Its title and experiments. `games`, if given, replaces every experiment's."""
    table = read_toml(path)
    try:
        return _study(table, path, games)
    except BadInput as error:
        raise BadInput(f"{printable(str(path))}: {error}") from None


def _study(table: dict[str, Any], path: Path, games: Any) -> tuple[str, list[Entry]]:
    if str(table.pop("format", FORMAT)) != str(FORMAT):
        raise BadInput(f"This canasta-sim reads studies of format {FORMAT}. Upgrade it, or remove `format`.")
    if "base" in table:
        raise BadInput("It holds rules, not a study. Give it to --rules.")
    if "set" in table:  # A line [set] under one experiment would otherwise change them all.
        raise BadInput(
            "Write [experiment.set] for one experiment's rules, or [defaults.set] for all; not [set]."
        )
    for key in table:
        fix = "Start each experiment with a line [[experiment]], and name its command under it."
        choose(key, ("title", "defaults", "experiment", *_TERMS), "a key of a study", fix)
    title, given = _value("title", table.pop("title", path.stem)), table.pop("experiment", None)
    defaults = table.pop("defaults", {})
    if not isinstance(defaults, dict):
        raise BadInput("Shared settings go under one line [defaults].")
    if twice := table.keys() & normalise_keys(defaults, "defaults").keys():
        raise BadInput(f"{min(twice)} is given both at the top and under [defaults]. Keep one.")
    defaults = _checked({**table, **defaults}, _TERMS, "a setting that experiments can share")
    given = [given] if isinstance(given, dict) else given
    if not given or not isinstance(given, list) or not all(isinstance(one, dict) for one in given):
        raise BadInput("It holds no experiments. Start each with a line [[experiment]].")
    if len(given) > MAX_EXPERIMENTS:
        raise BadInput(f"It has {len(given):,} experiments, and the limit is {MAX_EXPERIMENTS}. Split it.")
    entries: list[Entry] = []
    for number, keys in enumerate(given, 1):
        try:
            entries.append(
                _entry(normalise_keys(keys, "its keys"), defaults, games, path.resolve().parent, entries)
            )
        except BadInput as error:
            raise BadInput(f"experiment {number}: {error}") from None
    return unicodedata.normalize("NFC", title), entries


def _entry(
    given: dict[str, Any], defaults: dict[str, Any], games: Any, folder: Path, earlier: list[Entry]
) -> Entry:
    if "command" not in given:
        raise BadInput('It names no command. Add a line like: command = "compare"')
    word = choose(given.pop("command"), _COMMANDS, "a command that a study can run")
    command = _COMMANDS[word]
    terms = [term for term in _TERMS if term not in command.lacks]
    lists = [key for key, usual in command.keys.items() if usual == ()]
    own = _checked(given, ("name", *command.keys, *terms), f"a key of {word}", (*_LISTS, *lists))
    if missing := [key for key, usual in command.keys.items() if usual is _NEEDED and key not in own]:
        raise BadInput(f"{word} needs {missing[0]}. Add a line that starts: {missing[0]} =")
    keys = {key: value for key, value in defaults.items() if key in terms} | own
    keys["set"] = {**defaults.get("set", {}), **own.get("set", {})}
    if games is not None:
        keys["games"] = max(number_within(games, 1, MAX_GAMES, "--games"), MIN_GAMES if word == "tune" else 1)
        keys = _with_trial_files(keys, earlier)
    saved = {_file_of(entry.keys["save"]): entry for entry in earlier if "save" in entry.keys}
    if "save" in keys and _file_of(keys["save"]) in saved:
        raise BadInput(f"An earlier experiment saves to {quote(keys['save'])} too. Give each its own file.")
    players = [team for key in _PLAYERS for team in one_or_many(keys.get(key, ()))]
    files = map(_file_of, "+".join([*players, keys.get("start", "")]).split("+"))
    needs = {file: saved[file] for file in files if file in saved}
    taken = {PROGRESS_FOLDER, game_files.FOLDER, *(entry.slug for entry in earlier)}
    name = unicodedata.normalize("NFC", keys.pop("name", "")).strip()
    slug = stem = _slug(name) or _slug(" ".join([word, *players, *keys.get("rule_sets", ())]))
    if name and (not _slug(name) or slug in taken):
        raise BadInput(
            f"The name {quote(name)} would share the folder of another, or has no letters. Choose another."
        )
    for repeat in range(2, len(taken) + 2):
        slug = f"{stem}-{repeat}" if slug in taken else slug
    return Entry(name or slug, slug, word, keys, folder, needs)


def _slug(name: str) -> str:
    """Return a folder's name for an experiment, which is valid on every system."""
    slug = "-".join(re.findall(r"[^\W_]+", name.lower()))[:60].strip("-")
    is_windows_device = re.fullmatch(r"con|prn|aux|nul|(com|lpt)[\d¹²³]", slug)
    return f"{slug}-experiment" if is_windows_device else slug


def _checked(
    given: dict[str, Any], valid: tuple[str, ...], what: str, lists: tuple[str, ...] = ()
) -> dict[str, Any]:
    return {
        choose(key, valid, what): _value(key, value, key in lists)
        for key, value in normalise_keys(given, what).items()
    }


def _value(key: str, value: Any, is_list: bool = False) -> Any:
    """Checks a value's shape. The experiment reads what it says."""
    if key in _TABLES:
        if not isinstance(value, dict) or any(isinstance(part, dict) for part in value.values()):
            raise BadInput(f"{key} should be settings in braces, like: {_TABLES[key]}")
        return {
            name: [part] if key == "values" and not isinstance(part, str | list) else part
            for name, part in normalise_keys(value, key).items()
        }
    if key in _SWITCHES:
        try:
            return yes_or_no(value)
        except BadInput as error:
            raise BadInput(f"{key}: {error}") from None
    parts = value if isinstance(value, list) and (is_list or key == "start_scores") else [value]
    if any(not isinstance(part, str | int) or isinstance(part, bool) for part in parts):
        raise BadInput(
            f"{key} cannot be {quote(value)}. Write {'a list of names' if is_list else 'one value'}."
        )
    if is_list and str(parts[:1]).startswith("['["):
        raise BadInput(f'Each name in the list {key} needs quotes, like: {key} = ["club", "greedy"]')
    return list(map(str, parts)) if is_list or isinstance(value, list) else str(value)
