"""The answers of `strategies`: what there is, one in full, and how one fared in its check."""

from collections.abc import Mapping
from typing import Any

from reports.rendering.document import Document, JsonAndDocument, Section, TextTable, number
from simcore.errors import BadInput
from simcore.plugins.strategy import Strategy, installed, load_strategy
from simcore.rules.loading import Rules, nearest_preset, presets
from simcore.rules.options import written
from simcore.text import listed


def _paragraphs(text: str) -> list[str]:
    return [" ".join(part.split()) for part in text.split("\n\n") if part.strip()]


def strategy_list() -> JsonAndDocument:
    rows = []
    for name in installed():
        try:
            plugin = load_strategy(name).plugin
            rows.append(
                {
                    "name": name,
                    "about": "".join(_paragraphs(plugin.about)[:1]),
                    "params": list(plugin.parameters),
                }
            )
        except BadInput as error:  # One broken package must not hide the others.
            rows.append({"name": name, "about": " ".join(str(error).split()), "params": []})
    cells = [(str(row["name"]), str(len(row["params"])), str(row["about"])) for row in rows]
    more = "`strategies show NAME` explains one, and `strategies new FILE.py` starts your own."
    sections = [
        Section(table=TextTable(("Name", "Parameters", "What it does"), cells, 3)),
        Section(text=[more]),
    ]
    return {"strategies": rows}, Document("Strategies", sections=sections)


def shown(strategy: Strategy, rules: Rules) -> JsonAndDocument:
    plugin, values = strategy.plugin, strategy.shown_values(rules)
    idle = strategy.without_effect(rules)
    params = {
        name: {"value": values[name], "low": p.low, "high": p.high, "words": list(p.words), "help": p.help}
        for name, p in plugin.parameters.items()
    }
    sections = [Section(text=[text]) for text in _paragraphs(plugin.about)]
    if params:
        rows = [(name, written(values[name]), p.allowed, p.help) for name, p in plugin.parameters.items()]
        notes = [f"Set one like this: {strategy.name}:{rows[0][0]}={rows[0][1]}"]
        if plugin.tuned:
            notes.append(
                f"The defaults are those tuned for {nearest_preset(rules.options, tuple(plugin.tuned))}."
            )
        for reason in dict.fromkeys(idle.values()):
            names = listed(name for name in idle if idle[name] == reason)
            notes.append(f"Under {rules.label}, changing {names} has no effect, because {reason}.")
        sections += [
            Section(table=TextTable(("Parameter", "Value", "Allowed", "Meaning"), rows, 4)),
            Section(text=notes),
        ]
    if len(plugin.claims) < len(presets()):
        sections.append(Section(text=[f"It is written for {listed(plugin.claims)}."]))
    data: dict[str, Any] = {
        "name": strategy.label,
        "about": plugin.about,
        "params": params,
        "presets": list(plugin.claims),
        "without_effect": idle,
    }
    if net := strategy.net_for(rules):
        made = data["net"] = {"rules": net.about["rules_name"], "command": str(net.about.get("command", ""))}
        text = [*filter(None, [strategy.net_note(rules)]), f"Its net for {made['rules']} was made by:"]
        sections.append(Section(text=text, code=made["command"]))
    return data, Document(strategy.label, sections=sections)


def check_document(result: Mapping[str, Any]) -> Document:
    name, idle = result["strategy"], result["idle_parameters"]
    if not result["legal"]:
        verdict = f"{name} fails under {listed(row['rules'] for row in result['rows'] if row['failure'])}."
    elif not result["repeatable"]:
        verdict = (
            f"{name} plays the same deals differently from one run to the next. "
            "For chance, use view.chance or view.random_below, not random or numpy."
        )
    else:
        verdict = f"{name} passes: its play is legal and repeatable."
    rows = [
        (row["rules"], "fails", "", "", "")
        if row["failure"]
        else (
            row["rules"],
            "passes" if row["repeatable"] else "unrepeatable",
            f"{row['capped_games']:,} of {row['games']:,}",
            number(row["games_per_second"]),
            number(row["turns_per_second"]),
        )
        for row in result["rows"]
    ]
    header = ("Rules", "Result", "Capped games", "Games a second", "Turns a second")
    sections = [
        Section(table=TextTable(header, rows, 2)),
        Section(text=["Speeds are for self-play on one core."]),
    ]
    if idle:
        sections.append(Section(text=[f"These parameters never changed a move: {listed(idle)}."]))
    sections += [
        Section(f"Under {row['rules']}", code=row["failure"]) for row in result["rows"] if row["failure"]
    ]
    if result.get("partial"):
        return Document(f"Partial result. A check of {name}", f"So far: {verdict}", sections)
    return Document(f"A check of {name}", verdict, sections)
