"""The answers of `rules`: the presets, one rule set, the differences between two, and the options."""

import itertools

from reports.content.provenance import settings
from reports.content.rule_sheet import rule_sheet
from reports.rendering.document import Document, JsonAndDocument, Section, TextTable
from simcore.rules.loading import Rules, differences, preset, presets
from simcore.rules.options import Options, values_of, written
from simcore.text import counted


def preset_list() -> JsonAndDocument:
    rows = [
        {"name": name, "players": preset(name).options.players, "whose": file["about"]["whose"]}
        for name, file in presets().items()
    ]
    table = TextTable(("Preset", "Players", "Whose rules"), [list(map(str, row.values())) for row in rows], 3)
    more = "`rules show NAME` prints one in full, and `rules new FILE.toml --from NAME` starts your own."
    return {"presets": rows}, Document("Rule presets", sections=[Section(table=table), Section(text=[more])])


def shown(rules: Rules) -> JsonAndDocument:
    sheet = rule_sheet(rules.options)
    about = (
        f"{rules.preset}, with {settings(rules.changes)}."
        if rules.changes
        else presets()[rules.preset]["about"]["whose"]
    )
    sections = [
        Section(title, table=TextTable(("", ""), [("-", line) for line in lines], 2))
        for title, lines in sheet.items()
    ]
    data = {
        "name": rules.label,
        "rules": rules.preset,
        "set": rules.changes,
        "options": rules.options.model_dump(mode="json"),
        "sheet": sheet,
    }
    return data, Document(f"Canasta: {rules.label}", sections=[Section(text=[about]), *sections])


def difference(first: Rules, second: Rules) -> JsonAndDocument:
    names = differences(first.options, second.options)
    a, b = (rules.options.model_dump(mode="json") for rules in (first, second))
    rows = [
        (
            name,
            written(a[name]) or "none",
            written(b[name]) or "none",
            Options.model_fields[name].description or "",
        )
        for name in names
    ]
    data = {
        "first": first.label,
        "second": second.label,
        "differences": {name: {"first": a[name], "second": b[name]} for name in names},
    }
    if not names:
        return data, Document(f"{first.label} and {second.label} are the same rules.")
    table = TextTable(("Option", first.label, second.label, "Meaning"), rows, 4)
    title = f"{first.label} and {second.label} differ in {counted(len(names), 'option')}"
    return data, Document(title, sections=[Section(table=table)])


def option_list(options: Options) -> JsonAndDocument:
    rows = {
        name: (
            name,
            written(getattr(options, name)) or "none",
            values_of(name).allowed,
            field.description or "",
        )
        for name, field in Options.model_fields.items()
    }
    sections = [
        Section(
            title or "",
            table=TextTable(("Option", "Value", "Allowed", "Meaning"), [rows[name] for name in names], 4),
        )
        for title, names in itertools.groupby(rows, key=lambda name: Options.model_fields[name].title)
    ]
    values = options.model_dump(mode="json")
    data = {name: {"value": values[name], "allowed": row[2], "meaning": row[3]} for name, row in rows.items()}
    return {"options": data}, Document("The options of a rule file and of --set", sections=sections)


def reference() -> str:
    """The options and the presets in Markdown: the page docs/rules-reference.md."""
    lines = [
        "# Rules reference",
        "",
        "Generated from the options' declarations by `make docs`. Values are those of `classic`.",
        "[Rules and house rules](rules.md) says how to use them.",
    ]
    for section in option_list(Options())[1].sections:
        lines += [
            "",
            f"## {section.title}",
            "",
            "| Option | Value | Allowed | Meaning |",
            "|---|---|---|---|",
        ]
        for name, value, allowed, meaning in section.table.rows if section.table else ():
            lines.append(
                f"| `{name}` | {value if value == 'none' else f'`{value}`'} | {allowed} | {meaning} |"
            )
    lines += ["", "## Presets", "", "| Preset | Base | Changes | Whose rules |", "|---|---|---|---|"]
    for name, file in presets().items():
        changes = " ".join(
            f"`{key}={written(value)}`" for key, value in file.items() if key not in ("base", "about")
        )
        lines.append(f"| `{name}` | {file.get('base', '')} | {changes} | {file['about']['whose']} |")
    return "\n".join(lines)
