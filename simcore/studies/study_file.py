"""Read a study: a TOML file with a title, defaults that its experiments share, and the experiments themselves."""

import re
import unicodedata
from pathlib import Path
from typing import Any

from simcore.experiments.framework.catalogue import EXPERIMENTS, OPTIONS
from simcore.experiments.framework.description import Argument, Experiment, Kind
from simcore.inputs.parsing import choose
from simcore.inputs.toml_files import normalise_keys, read_toml
from simcore.messages.errors import BadInput
from simcore.messages.text import printable, quote
from simcore.storage import game_files
from simcore.storage.shards import PROGRESS_FOLDER
from simcore.studies.entries import Entry, file_of, files_needed, files_saved_by, teams_in, with_trial_files
from simcore.studies.study_keys import checked_keys

FORMAT = 1
MAX_EXPERIMENTS = 500
_MAX_FOLDER_NAME = 60
_TITLE = Argument("title", Kind.TEXT)
_NAME = Argument("name", Kind.TEXT)


def read_study(path: Path, trial_games: int | None = None) -> tuple[str, list[Entry]]:
    """Return a study's title and experiments. With `trial_games`, every experiment plays that many games instead."""
    table = read_toml(path)
    try:
        _check_top_level(table)
        title = checked_keys({"title": table.get("title", path.stem)}, [_TITLE], "a study")["title"]
        defaults = _defaults(table)
        entries: list[Entry] = []
        for number, given in enumerate(_experiment_tables(table), 1):
            try:
                entries.append(_entry(given, defaults, trial_games, path.resolve().parent, entries))
            except BadInput as error:
                raise BadInput(f"experiment {number}: {error}") from None
    except BadInput as error:
        raise BadInput(f"{printable(str(path))}: {error}") from None
    return unicodedata.normalize("NFC", title), entries


def _check_top_level(table: dict[str, Any]) -> None:
    if str(table.get("format", FORMAT)) != str(FORMAT):
        raise BadInput(f"This canasta-sim reads studies of format {FORMAT}. Upgrade it, or remove `format`.")
    if "base" in table:
        raise BadInput("It holds rules, not a study. Give it to --rules.")
    if "set" in table:  # A line [set] under one experiment would otherwise change them all.
        raise BadInput(
            "Write [experiment.set] for one experiment's rules, or [defaults.set] for all; not [set]."
        )
    valid = ("format", "title", "defaults", "experiment", *(option.name for option in OPTIONS))
    advice = "Start each experiment with a line [[experiment]], and name its command under it."
    for key in table:
        choose(key, valid, "a key of a study", advice)


def _defaults(table: dict[str, Any]) -> dict[str, Any]:
    """Return the options that the experiments share. They stand under [defaults], or at the top of the file."""
    at_top = {option.name: table[option.name] for option in OPTIONS if option.name in table}
    under_heading = table.get("defaults", {})
    if not isinstance(under_heading, dict):
        raise BadInput("Shared settings go under one line [defaults].")
    if twice := at_top.keys() & normalise_keys(under_heading, "defaults").keys():
        raise BadInput(f"{min(twice)} is given both at the top and under [defaults]. Keep one.")
    return checked_keys({**at_top, **under_heading}, OPTIONS, "the settings that experiments can share")


def _experiment_tables(table: dict[str, Any]) -> list[dict[str, Any]]:
    tables = table.get("experiment")
    if isinstance(tables, dict):  # It was written [experiment], with single brackets.
        tables = [tables]
    if not tables or not isinstance(tables, list) or not all(isinstance(one, dict) for one in tables):
        raise BadInput("It holds no experiments. Start each with a line [[experiment]].")
    if len(tables) > MAX_EXPERIMENTS:
        raise BadInput(f"It has {len(tables):,} experiments, and the limit is {MAX_EXPERIMENTS}. Split it.")
    return tables


def _entry(
    given: dict[str, Any],
    defaults: dict[str, Any],
    trial_games: int | None,
    study_folder: Path,
    earlier: list[Entry],
) -> Entry:
    """Return one experiment, given its table and the experiments before it."""
    given = normalise_keys(given, "its keys")
    if "command" not in given:
        raise BadInput('It names no command. Add a line like: command = "compare"')
    commands = [name for name, experiment in EXPERIMENTS.items() if experiment.can_be_in_study]
    experiment = EXPERIMENTS[choose(given.pop("command"), commands, "a command that a study can run")]
    own = checked_keys(given, [_NAME, *experiment.arguments, *experiment.options], experiment.name)

    keys = {option.name: defaults[option.name] for option in experiment.options if option.name in defaults}
    keys |= own
    keys["set"] = {**defaults.get("set", {}), **own.get("set", {})}
    if trial_games is not None:
        keys["games"] = max(trial_games, experiment.fewest_games)
        keys = with_trial_files(experiment, keys, earlier)
    if "save" in keys and file_of(keys["save"]) in files_saved_by(earlier):
        raise BadInput(f"An earlier experiment saves to {quote(keys['save'])} too. Give each its own file.")

    name = unicodedata.normalize("NFC", keys.pop("name", "")).strip()
    slug = _free_slug(name, experiment, keys, earlier)
    return Entry(name or slug, slug, experiment, keys, study_folder, files_needed(experiment, keys, earlier))


def _free_slug(name: str, experiment: Experiment, keys: dict[str, Any], earlier: list[Entry]) -> str:
    """Return the name of an experiment's folder. One with no name is called after its command and its players."""
    taken = {PROGRESS_FOLDER, game_files.FOLDER, *(entry.slug for entry in earlier)}
    if name:
        slug = _slug(name)
        if not slug or slug in taken:
            raise BadInput(
                f"The name {quote(name)} would share the folder of another, or has no letters. Choose another."
            )
        return slug
    stem = _slug(" ".join([experiment.name, *teams_in(experiment, keys), *keys.get("rule_sets", ())]))
    slug = stem
    number = 1
    while slug in taken:
        number += 1
        slug = f"{stem}-{number}"
    return slug


def _slug(name: str) -> str:
    """Return the words of a name joined by hyphens, as a folder's name that is valid on every system."""
    slug = "-".join(re.findall(r"[^\W_]+", name.lower()))[:_MAX_FOLDER_NAME].strip("-")
    is_windows_device = re.fullmatch(r"con|prn|aux|nul|(com|lpt)[\d¹²³]", slug)
    return f"{slug}-experiment" if is_windows_device else slug
