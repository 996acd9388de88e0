"""The routes of "Our rules", and the rule sets that the user has kept."""

import json
import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, Body, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from reports.content import answers
from reports.content.rules import rule_set_report
from reports.content.rules.form import rule_form
from reports.rendering import html
from reports.server.shelves import NotFound, Shelf
from reports.server.uploads import as_file, download
from simcore.messages.errors import BadInput
from simcore.rules.loading import Rules, load_rules, preset, presets
from simcore.rules.options import GAME_NAMES, Options, without_effect
from simcore.rules.sheet import rule_sheet
from simcore.rules.template import rule_file_text
from simcore.system.files import replace_file

MAX_NAME = 60
_MOST_RULE_SETS = 200


class Draft(BaseModel):
    """Rules as a page describes them. The preset is never read as a path."""

    preset: str
    options: dict[str, Any] = {}

    def load(self) -> Rules:
        base = preset(self.preset)
        try:
            whole = load_rules(base, self.options)
        except BadInput as error:
            raise BadInput(_in_words_of_form(str(error))) from None
        return load_rules(base, whole.changes)


class NamedDraft(Draft):
    name: Annotated[str, Field(max_length=MAX_NAME)]
    replace: bool = False
    """Whether the user has agreed to replace other rules of the same name."""


class _StoredRules(BaseModel):
    """The shape of a rule set's file."""

    name: str
    rules: str
    set: dict[str, Any]

    @classmethod
    def check(cls, content: Any) -> None:
        stored = cls.model_validate(content)
        Options(**{**preset(stored.rules).options.model_dump(), **stored.set})


class NameTaken(BadInput):
    """Other rules are kept under that name."""


class NamedRules(NamedTuple):
    name: str
    rules: Rules


class RuleSets:
    """The presets, the user's own rule sets, and which of them is chosen."""

    def __init__(self, home: Path, on_choice: Callable[[Rules], None]) -> None:
        self._on_choice = on_choice
        self.shelf = Shelf(home / "rules", "rule set", _MOST_RULE_SETS, _StoredRules.check)
        self._chosen_file = home / "chosen-rules.json"

    def get(self, identifier: str) -> NamedRules:
        if identifier in presets():
            return NamedRules(_preset_name(identifier), preset(identifier))
        kept = self.shelf.read(identifier)
        return NamedRules(kept["name"], load_rules(preset(kept["rules"]), kept["set"]))

    @property
    def chosen_identifier(self) -> str:
        try:
            identifier = str(json.loads(self._chosen_file.read_bytes()))
            self.get(identifier)
        except (FileNotFoundError, NotFound):
            return "classic"
        except (OSError, ValueError):
            warnings.warn(
                f"Your choice of rules in {self._chosen_file} cannot be used, so the Classic rules apply. "
                "Choose again.",
                stacklevel=1,
            )
            return "classic"
        return identifier

    @property
    def chosen(self) -> NamedRules:
        return self.get(self.chosen_identifier)

    def choose(self, identifier: str) -> None:
        rules = self.get(identifier).rules
        replace_file(self._chosen_file, json.dumps(identifier).encode())
        self._on_choice(rules)

    def keep(self, name: str, rules: Rules, may_replace: bool = False) -> None:
        """Keep rules under a name, and choose them. Other rules of that name are replaced only with `may_replace`."""
        name = _tidy_name(name)
        if not name:
            raise BadInput("Give these rules a name, such as Tuesday club.")
        identifier = self._identifiers().get(name)
        if identifier and not may_replace and self.get(identifier).rules.options != rules.options:
            raise NameTaken(f"Other rules are already kept as “{name}”.")
        identifier = identifier or self.shelf.new_identifier()
        self.shelf.write(identifier, {"name": name, "rules": rules.preset, "set": rules.changes})
        self.choose(identifier)

    def free_name(self, wanted: str) -> str:
        """Return the name, with a number after it if it is taken."""
        name, taken = _tidy_name(wanted), self._identifiers()
        stem, number = name[: MAX_NAME - len(f" ({_MOST_RULE_SETS})")].strip(), 1
        while name in taken:
            number += 1
            name = f"{stem} ({number})"
        return name

    def _identifiers(self) -> dict[str, str]:
        return {kept["name"]: identifier for identifier, kept in self.shelf.readable().items()}

    def listing(self) -> answers.RulesListing:
        name, rules = self.chosen
        return {
            "presets": [
                {"id": key, "name": self.get(key).name, "whose": file["about"]["whose"].partition(". ")[0]}
                for key, file in presets().items()
            ],
            "kept": [{"id": key, "name": kept["name"]} for key, kept in self.shelf.readable().items()],
            "chosen": {"id": self.chosen_identifier, "name": name, **_described(rules)},
        }


def _tidy_name(name: str) -> str:
    return " ".join(name.split())[:MAX_NAME].strip()


def _preset_name(identifier: str) -> str:
    """Return a name such as `Classic, 2 players` for `classic-2`."""
    name = re.sub(r"-(\d)", r", \1 players", identifier).replace("-teams", " in two teams")
    name = re.sub(r"foot-(\w+)", lambda found: f"foot, {found[1]}", name)
    return name.replace("-", " ").capitalize().replace("Bga", "Board Game Arena").replace("foot", "Foot")


def _described(rules: Rules) -> answers.DescribedRules:
    return {
        "game": rules.options.game,
        "preset": rules.preset,
        "set": rules.changes,
        "options": rules.options.model_dump(mode="json"),
        "sheet": rule_sheet(rules.options),
        "without_effect": list(without_effect(rules.options)),
    }


def _in_words_of_form(message: str) -> str:
    """Return an error about options with the form's labels in place of their names."""
    labels = {
        field["option"]: field["label"]
        for game in reversed(GAME_NAMES)
        for fields in rule_form(game).values()
        for field in fields
    }
    message = message.removeprefix("--set: ")
    option, colon, problem = message.partition(": ")
    if colon and option in labels:
        return f"{labels[option]}: {problem}"
    for option in sorted(
        (name for name in labels if "_" in name or f"{name} = " in message), key=len, reverse=True
    ):
        message = message.replace(option, f"“{labels[option]}”")
    return message


def routes(rule_sets: RuleSets) -> APIRouter:
    router = APIRouter(prefix="/api/rules")

    @router.get("")
    def listing() -> answers.RulesListing:
        return rule_sets.listing()

    @router.get("/form")
    def forms() -> dict[str, dict[str, list[answers.FormField]]]:
        return {game: rule_form(game) for game in GAME_NAMES}

    @router.post("/check")
    def check(draft: Draft) -> answers.DescribedRules:
        return _described(draft.load())

    @router.post("/keep")
    def keep(draft: NamedDraft) -> answers.RulesListing:
        rule_sets.keep(draft.name, draft.load(), draft.replace)
        return rule_sets.listing()

    @router.post("/upload")
    def upload(content: Annotated[bytes, Body()] = b"", name: str = "") -> answers.RulesListing:
        with as_file(content, ".toml") as path:
            rules = load_rules(path)
        rule_sets.keep(rule_sets.free_name(name.removesuffix(".toml").strip() or "Uploaded rules"), rules)
        return rule_sets.listing()

    @router.post("/{identifier}/choose")
    def choose(identifier: str) -> answers.RulesListing:
        rule_sets.choose(identifier)
        return rule_sets.listing()

    @router.post("/{identifier}/remove")
    def remove(identifier: str) -> answers.RulesListing:
        rule_sets.shelf.remove(identifier)
        return rule_sets.listing()

    @router.get("/{identifier}/file")
    def file(identifier: str) -> Response:
        name, rules = rule_sets.get(identifier)
        return download(rule_file_text(rules), f"{name}.toml", "application/toml")

    @router.get("/{identifier}/sheet")
    def sheet(identifier: str) -> HTMLResponse:
        name, rules = rule_sets.get(identifier)
        _, document = rule_set_report(rules)
        return HTMLResponse(
            html.render(replace(document, title=f"Canasta: {name}", sections=document.sections[1:]), {})
        )

    return router
