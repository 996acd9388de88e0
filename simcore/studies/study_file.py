"""Read a study: a TOML file with a title, defaults that its experiments share, and the experiments themselves."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from simcore.experiments.framework.fields import spelling_of
from simcore.experiments.framework.request import EXECUTION_OPTIONS, GAME_OPTIONS, Experiment, Request
from simcore.experiments.requests import EXPERIMENTS, VariantsRequest
from simcore.inputs.parsing import choose
from simcore.inputs.toml_files import normalise_keys, read_toml
from simcore.messages.errors import BadInput, errors_about
from simcore.messages.fields import fields_named
from simcore.messages.text import printable, quote
from simcore.storage import game_files
from simcore.storage.shards import PROGRESS_FOLDER
from simcore.studies.entries import Entry, as_trial, files_needed, files_saved_by, saved_file

FORMAT = 1
MAX_EXPERIMENTS = 500
_MAX_FOLDER_NAME = 60
# In a study, a message calls each setting by its key.
_KEYS = {name: name for request in EXPERIMENTS.values() for name in request.model_fields}


def read_study(path: Path, trial_games: int | None = None) -> tuple[str, list[Entry]]:
    """Return a study's title and experiments. With `trial_games`, every experiment plays that many games instead."""
    table = read_toml(path)
    with errors_about(printable(str(path))), fields_named(_KEYS):
        _check_top_level(table)
        title = _text("title", table.get("title", path.stem))
        defaults = _defaults(table)
        entries: list[Entry] = []
        for number, given in enumerate(_experiment_tables(table), 1):
            with errors_about(f"experiment {number}"):
                entries.append(_entry(given, defaults, trial_games, path.resolve().parent, entries))
    return title, entries


def _text(key: str, value: Any) -> str:
    if not isinstance(value, str | int) or isinstance(value, bool):
        raise BadInput(f"{key} cannot be {quote(value)}. Write one value.")
    return unicodedata.normalize("NFC", str(value))


def _check_top_level(table: dict[str, Any]) -> None:
    if str(table.get("format", FORMAT)) != str(FORMAT):
        raise BadInput(f"This canasta-sim reads studies of format {FORMAT}. Upgrade it, or remove `format`.")
    if "base" in table:
        raise BadInput("It holds rules, not a study. Give it to --rules.")
    if "set" in table:  # A line [set] under one experiment would otherwise change them all.
        raise BadInput(
            "Write [experiment.set] for one experiment's rules, or [defaults.set] for all; not [set]."
        )
    valid = ("format", "title", "defaults", "experiment", *GAME_OPTIONS)
    advice = "Start each experiment with a line [[experiment]], and name its command under it."
    for key in table:
        choose(key, valid, "a key of a study", advice)


def _defaults(table: dict[str, Any]) -> dict[str, Any]:
    """Return the options that the experiments share. They stand under [defaults], or at the top of the file."""
    at_top = {key: table[key] for key in GAME_OPTIONS if key in table}
    under_heading = table.get("defaults", {})
    if not isinstance(under_heading, dict):
        raise BadInput("Shared settings go under one line [defaults].")
    if twice := at_top.keys() & normalise_keys(under_heading, "defaults").keys():
        raise BadInput(f"{min(twice)} is given both at the top and under [defaults]. Keep one.")
    return _checked({**at_top, **under_heading}, GAME_OPTIONS, "the settings that experiments can share")


def _checked(given: dict[str, Any], valid: Sequence[str], what: str) -> dict[str, Any]:
    """Return the keys under their valid names, with the values of the shared options read."""
    keys = {choose(key, valid, f"a key of {what}"): value for key, value in given.items()}
    shared = Request.read({key: keys[key] for key in GAME_OPTIONS if key in keys})
    return keys | {key: getattr(shared, key) for key in shared.model_fields_set}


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
    fields = experiment.taken_fields()
    valid = [key for key in fields if key not in EXECUTION_OPTIONS and spelling_of(fields[key])]
    own = _checked(given, ["name", *valid], experiment.what)
    name = _text("name", own.pop("name", "")).strip()
    inherited = {key: value for key, value in defaults.items() if key in valid}
    request = experiment.read({**inherited, **own, "set": {**defaults.get("set", {}), **own.get("set", {})}})
    if trial_games is not None:
        request = as_trial(request, trial_games, earlier)
    if (file := saved_file(request)) in files_saved_by(earlier):
        raise BadInput(f"An earlier experiment saves to {quote(file)} too. Give each its own file.")
    slug = _free_slug(name, request, earlier)
    return Entry(name or slug, slug, request, study_folder, files_needed(request, earlier))


def _free_slug(name: str, request: Experiment, earlier: list[Entry]) -> str:
    """Return the name of an experiment's folder. One with no name is called after its command and its players."""
    taken = {PROGRESS_FOLDER, game_files.FOLDER, *(entry.slug for entry in earlier)}
    if name:
        slug = _slug(name)
        if not slug or slug in taken:
            raise BadInput(
                f"The name {quote(name)} would share the folder of another, or has no letters. Choose another."
            )
        return slug
    rule_sets = request.rule_sets if isinstance(request, VariantsRequest) else ()
    stem = _slug(" ".join([request.what, *request.players, *rule_sets]))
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
