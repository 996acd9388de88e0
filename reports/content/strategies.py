"""The reports of the `strategies` commands: the list of them, one in full, and the result of a check."""

from collections.abc import Mapping
from typing import Any

from reports.rendering.document import Document, JsonAndDocument, Section, TextTable, number, speed
from simcore.messages.errors import BadInput
from simcore.messages.text import listed
from simcore.playbooks.checking import why_not_under
from simcore.playbooks.lines import DISCARD_POINTS
from simcore.plugins.loading import installed, load_strategy
from simcore.plugins.strategy import Strategy
from simcore.rules.loading import Rules, nearest_preset, presets
from simcore.rules.options import option_text

_CHECK_HEADER = ("Rules", "Result", "Games cut short", "Games per second", "Turns per second")
_CHECK_NOTES = (
    "A game is cut short if nobody has won it by the limit on the number of deals.",
    "The speeds are for the strategy playing against itself on one processor core.",
)


def strategy_list() -> JsonAndDocument:
    """Return the report of `strategies`, which lists those that are installed."""
    entries = [_list_entry(name) for name in installed()]
    rows = [(entry["name"], str(len(entry["params"])), entry["about"]) for entry in entries]
    hint = "`strategies show NAME` explains one, and `strategies new FILE.py` starts your own."
    sections = [
        Section(table=TextTable(("Name", "Parameters", "What it does"), rows, numbers_from=3)),
        Section(text=[hint]),
    ]
    return {"strategies": entries}, Document("Strategies", sections=sections)


def _list_entry(name: str) -> dict[str, Any]:
    try:
        plugin = load_strategy(name).plugin
    except BadInput as error:  # One broken package must not hide the others.
        return {"name": name, "about": " ".join(str(error).split()), "params": []}
    paragraphs = _paragraphs(plugin.about)
    return {"name": name, "about": paragraphs[0] if paragraphs else "", "params": list(plugin.parameters)}


def _paragraphs(docstring: str) -> list[str]:
    """Split a docstring at its blank lines, and put each paragraph on one line."""
    return [" ".join(part.split()) for part in docstring.split("\n\n") if part.strip()]


def strategy_report(strategy: Strategy, rules: Rules) -> JsonAndDocument:
    """Return the report of `strategies show`, which describes a strategy as it plays under these rules."""
    plugin = strategy.plugin
    values = strategy.shown_values(rules)
    no_effect_reasons = strategy.without_effect(rules)
    data: dict[str, Any] = {
        "name": strategy.label,
        "about": plugin.about,
        "params": {
            name: {
                "value": values[name],
                "low": parameter.low,
                "high": parameter.high,
                "words": list(parameter.words),
                "help": parameter.help,
            }
            for name, parameter in plugin.parameters.items()
        },
        "presets": list(plugin.presets),
        "without_effect": no_effect_reasons,
    }
    sections = [Section(text=[paragraph]) for paragraph in _paragraphs(plugin.about)]
    if lines := strategy.lines(rules):
        data["lines"] = [
            {"line": line.text, "says": line.says(strategy.line_values(rules))} for line in lines
        ]
        sections.insert(0 if plugin.lines else len(sections), _lines_section(strategy, rules))
    if plugin.parameters:
        sections += _parameter_sections(strategy, rules, values, no_effect_reasons)
    if len(plugin.presets) < len(presets()):
        sections.append(Section(text=[f"It is written for {listed(plugin.presets)}."]))
    net = strategy.net_for(rules)
    if net:
        net_rules = net.about["rules_name"]
        command = str(net.about.get("command", ""))
        data["net"] = {"rules": net_rules, "command": command}
        note = strategy.net_note(rules)
        text = [note] if note else []
        which = "general net" if net.is_general else f"net for {net_rules}"
        text.append(f"Its {which}, which holds what it has learned, was made by this command:")
        sections.append(Section(text=text, code=command))
    return data, Document(strategy.label, sections=sections)


def _lines_section(strategy: Strategy, rules: Rules) -> Section:
    lines, values = strategy.lines(rules), strategy.line_values(rules)
    rows = []
    for line in lines:
        reason = why_not_under(line, rules.options, values)
        rows.append(
            (line.text, f"{line.says(values)} This never fits: {reason}." if reason else line.says(values))
        )
    text = [f"Under {rules.label} it follows these lines. For each decision, the first that fits decides."]
    text += [DISCARD_POINTS] if any(line.points for line in lines) else []
    text += ["Where none fits, it plays as is described below them."] if strategy.plugin.lines else []
    return Section(text=[" ".join(text)], table=TextTable(("Line", "In words"), rows, numbers_from=2))


def _parameter_sections(
    strategy: Strategy, rules: Rules, values: Mapping[str, Any], no_effect_reasons: Mapping[str, str]
) -> list[Section]:
    """Return the table of a strategy's parameters, and the notes that go under it."""
    plugin = strategy.plugin
    rows = [
        (name, option_text(values[name]), parameter.allowed, parameter.help)
        for name, parameter in plugin.parameters.items()
    ]
    example = next(iter(plugin.parameters))
    notes = [f"Set one like this: {strategy.name}:{example}={option_text(values[example])}"]
    if plugin.tuned:
        notes.append(
            f"The defaults are those tuned for {nearest_preset(rules.options, tuple(plugin.tuned))}."
        )
    names_by_reason: dict[str, list[str]] = {}
    for name, reason in no_effect_reasons.items():
        names_by_reason.setdefault(reason, []).append(name)
    for reason, names in names_by_reason.items():
        notes.append(f"Under {rules.label}, changing {listed(names)} has no effect, because {reason}.")
    table = TextTable(("Parameter", "Value", "Allowed", "Meaning"), rows, numbers_from=4)
    return [Section(table=table), Section(text=notes)]


def check_document(result: Mapping[str, Any]) -> Document:
    """Return the report of `strategies check`, which has one row for each rule set that was tried."""
    table = TextTable(_CHECK_HEADER, [_check_row(row) for row in result["rows"]], numbers_from=2)
    sections = [Section(table=table), Section(text=_CHECK_NOTES)]
    if result["idle_parameters"]:
        note = f"These parameters never changed a move: {listed(result['idle_parameters'])}."
        sections.append(Section(text=[note]))
    for row in result["rows"]:
        if row["failure"]:
            sections.append(Section(f"Under {row['rules']}", code=row["failure"]))
    title = f"A check of {result['strategy']}"
    if result.get("partial"):
        return Document(f"Partial result. {title}", f"So far: {_check_verdict(result)}", sections)
    return Document(title, _check_verdict(result), sections)


def _check_verdict(result: Mapping[str, Any]) -> str:
    name = result["strategy"]
    if not result["legal"]:
        return f"{name} fails under {listed(row['rules'] for row in result['rows'] if row['failure'])}."
    if not result["repeatable"]:
        return (
            f"{name} plays the same deals differently from one run to the next. "
            "For chance, use view.chance or view.random_below, not random or numpy."
        )
    return f"{name} passes: its play is legal and repeatable."


def _check_row(row: Mapping[str, Any]) -> tuple[str, ...]:
    if row["failure"]:
        return row["rules"], "fails", "", "", ""
    return (
        row["rules"],
        "passes" if row["repeatable"] else "unrepeatable",
        f"{row['capped_games']:,} of {row['games']:,}",
        speed(row["games_per_second"]),
        number(row["turns_per_second"]),
    )
