"""The closing sections of a report: what is needed to get the same numbers again."""

from collections.abc import Iterable, Mapping
from typing import Any

from reports.content.rule_sheet import rule_sheet
from reports.rendering.document import Section, TextTable
from simcore.rules.loading import preset
from simcore.rules.options import Options, written

ANYTIME_NOTE = (
    "The run was free to stop early, so its intervals are the wider kind that stays honest when it does."
)


def options_of(setup: Mapping[str, Any]) -> Options:
    return Options(**{**preset(setup["rules"]).options.model_dump(), **setup["set"]})


def settings(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {written(value)}" for name, value in values.items())


def capped_note(games: int) -> list[str]:
    return [
        f"Note: {games:,} of the games reached the cap on deals. They count, and the higher total won."
    ] * bool(games)


def provenance(setup: Mapping[str, Any], teams: Iterable[Mapping[str, Any]], command: str) -> list[Section]:
    changes = f", with {settings(setup['set'])}" if setup["set"] else ""
    rows = [("Rules", setup["rules"] + changes)]
    for team in teams:
        rows += [
            (member["name"], settings(member["params"]) or "no parameters") for member in team["members"]
        ]
    rows += [(name.capitalize(), net) for name, net in setup.get("nets", {}).items()]
    if any(setup.get("start_scores", ())):
        rows.append(("Starting scores", " : ".join(map(str, setup["start_scores"]))))
    rows.append(("Seed", str(setup["seed"])))
    rows.append(("Version", f"canasta-sim {setup['version']}, engine behaviour {setup['behaviour_version']}"))
    sheet = [(title, " ".join(lines)) for title, lines in rule_sheet(options_of(setup)).items()]
    return [
        Section(
            "To reproduce this",
            ["The same command gives the same numbers on any machine."],
            TextTable(("", ""), rows, numbers_from=2),
            code=command,
            in_terminal=False,
        ),
        Section(
            "The rules that were played", table=TextTable(("", ""), sheet, numbers_from=2), in_terminal=False
        ),
    ]
