"""The closing sections of a report's HTML page, which give all that is needed to get its numbers again.

The functions here read a result's `setup`: the plain data that records its rules, strategies and seed.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from reports.rendering.document import Section, labelled_table
from simcore.rules.loading import Rules, preset, presets
from simcore.rules.options import HAND_AND_FOOT, Options, option_text
from simcore.rules.sheet import rule_sheet

HOW_TO_REPEAT = "To reproduce this"
_SAME_NUMBERS = "The same command gives the same numbers on any machine, because the seed fixes the shuffles."
_MEASURED_BY_DEALS = ("tips", "sweep", "tune", "leaks", "playbook")
_BY_DEALS = (
    "Where it is sound, a small change is measured deal by deal: both versions play each deal from the same totals. "
    "That needs fewer games than counting wins does. A large change is always counted in whole games. "
    "The manual's page on statistics explains both."
)


def rules_of(setup: Mapping[str, Any]) -> Rules:
    """Return the rules that a run was played under: its preset, with its changes applied."""
    base_values = preset(setup["rules"]).options.model_dump()
    return Rules(setup["rules_name"], setup["rules"], Options(**{**base_values, **setup["set"]}))


def settings_text(values: Mapping[str, Any]) -> str:
    """Format options or parameters like `freeze_at = 4, open_wait = 0`."""
    return ", ".join(f"{name} = {option_text(value)}" for name, value in values.items())


def scores_text(scores: Iterable[int]) -> str:
    """Format the sides' scores like `0 : 900`."""
    return " : ".join(map(str, scores))


def provenance(setup: Mapping[str, Any], teams: Iterable[Mapping[str, Any]], command: str) -> list[Section]:
    """Return the sections on how to repeat a run and on its rules. `teams` are entries of `setup`."""
    how_to_repeat = Section(
        HOW_TO_REPEAT,
        [_SAME_NUMBERS, _BY_DEALS] if setup["experiment"] in _MEASURED_BY_DEALS else [_SAME_NUMBERS],
        table=labelled_table(_setup_rows(setup, teams)),
        code=command,
        in_terminal=False,
    )
    rule_rows = [(heading, " ".join(lines)) for heading, lines in rule_sheet(rules_of(setup).options).items()]
    rules = Section(
        "The rules that were played", table=labelled_table(rule_rows), in_terminal=False, is_folded=True
    )
    return [how_to_repeat, rules]


def _setup_rows(setup: Mapping[str, Any], teams: Iterable[Mapping[str, Any]]) -> list[tuple[str, str]]:
    changes = f", with {settings_text(setup['set'])}" if setup["set"] else ""
    rows = [("Rules", setup["rules"] + changes)]
    for team in teams:
        for member in team["members"]:
            rows.append((member["name"], settings_text(member["params"]) or "no parameters"))
    for role, net in setup.get("nets", {}).items():
        rows.append((role.capitalize(), net))
    if any(setup.get("start_scores", ())):
        rows.append(("Starting scores", scores_text(setup["start_scores"])))
    rows.append(("Seed", str(setup["seed"])))
    rows.append(("Version", f"canasta-sim {setup['version']}, engine behaviour {setup['behaviour_version']}"))
    return rows


def table_name(setup: Mapping[str, Any]) -> str:
    """Return what a handout calls its rules, such as "the American rules". A page may have given them a name."""
    if "table_name" in setup:
        return str(setup["table_name"])
    if setup["set"]:
        return "our house rules"
    if setup["rules"] not in presets():
        return "our rules"
    variant = setup["rules"].removeprefix(HAND_AND_FOOT).replace("-", " ").strip().title()
    return f"the {variant or 'usual'} rules"
