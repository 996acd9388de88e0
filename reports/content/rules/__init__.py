"""The reports of the `rules` commands.

Each report function returns both the data for `--json` and the document for people.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from reports.content.provenance import settings_text
from reports.rendering.document import Document, JsonAndDocument, Section, TextTable
from simcore.messages.text import counted
from simcore.rules.loading import Rules, differences, preset, presets
from simcore.rules.options import GAME_NAMES, Options, allowed_values, declaration, option_text, sections_of
from simcore.rules.sheet import rule_sheet


class _OptionRow(NamedTuple):
    """One option as the tables of options show it."""

    name: str
    value: str
    allowed: str
    meaning: str


# A page holds this many letters. A sentence seldom fills its last line, and so counts as a little longer.
_LETTERS_AT_12_POINTS, _LETTERS_LOST_AT_END = 2950, 22


def preset_list() -> JsonAndDocument:
    """Return the report of `rules`, which lists the presets."""
    entries = [
        {"name": name, "players": preset(name).options.players, "whose": file["about"]["whose"]}
        for name, file in presets().items()
    ]
    rows = [(entry["name"], str(entry["players"]), entry["whose"]) for entry in entries]
    hint = "`rules show NAME` prints one in full, and `rules new FILE.toml --from NAME` starts your own."
    sections = [
        Section(table=TextTable(("Preset", "Players", "Whose rules"), rows, numbers_from=3)),
        Section(text=[hint]),
    ]
    return {"presets": entries}, Document("Rule presets", sections=sections)


def rule_set_report(rules: Rules) -> JsonAndDocument:
    """Return the report of `rules show`, which gives one rule set in plain words."""
    sheet = rule_sheet(rules.options)
    if rules.changes:
        origin = f"{rules.preset}, with {settings_text(rules.changes)}."
    else:
        origin = presets()[rules.preset]["about"]["whose"]
    sections = [Section(text=[origin], is_screen_only=not rules.changes)]
    for heading, sentences in sheet.items():
        sections.append(Section(heading, items=sentences))
    data = {
        "name": rules.label,
        "rules": rules.preset,
        "set": rules.changes,
        "options": rules.options.model_dump(mode="json"),
        "sheet": sheet,
    }
    return data, Document(
        f"{GAME_NAMES[rules.options.game]}: {rules.label}",
        sections=sections,
        is_handout=True,
        in_columns=True,
        print_size=_size_for_one_page(sheet),
    )


def _size_for_one_page(sheet: dict[str, list[str]]) -> float:
    """Return the largest type, up to 12 points, in which a rule sheet fits one page."""
    letters = sum(
        len(sentence) + _LETTERS_LOST_AT_END for sentences in sheet.values() for sentence in sentences
    )
    return min(math.floor(2 * 12 * math.sqrt(_LETTERS_AT_12_POINTS / letters)) / 2, 12)


def difference_report(first: Rules, second: Rules) -> JsonAndDocument:
    """Return the report of `rules diff`, which lists the options in which two rule sets differ."""
    dumps = [
        {"game": rules.options.game, **rules.options.model_dump(mode="json")} for rules in (first, second)
    ]
    # An option that only one of the games has is None in the other.
    names = [name for name in differences(first.options, second.options) if name in dumps[0] | dumps[1]]
    first_values, second_values = ({name: dump.get(name) for name in names} for dump in dumps)
    data = {
        "first": first.label,
        "second": second.label,
        "differences": {name: {"first": first_values[name], "second": second_values[name]} for name in names},
    }
    if not names:
        return data, Document(f"{first.label} and {second.label} are the same rules.")
    rows = [
        (
            name,
            _value_text(first_values[name]),
            _value_text(second_values[name]),
            _meaning(name, second.options),
        )
        for name in names
    ]
    table = TextTable(("Option", first.label, second.label, "Meaning"), rows, numbers_from=4)
    title = f"{first.label} and {second.label} differ in {counted(len(names), 'option')}"
    return data, Document(title, sections=[Section(table=table)])


def option_list(options: Options) -> JsonAndDocument:
    """Return the report of `rules show --options`, which lists every option with its value in `options`."""
    values = options.model_dump(mode="json")
    data = {}
    sections = []
    for heading, rows in options_by_heading(options):
        table = TextTable(("Option", "Value", "Allowed", "Meaning"), rows, numbers_from=4)
        sections.append(Section(heading, table=table))
        for row in rows:
            data[row.name] = {"value": values[row.name], "allowed": row.allowed, "meaning": row.meaning}
    return {"options": data}, Document("The options of a rule file and of --set", sections=sections)


def options_by_heading(options: Options) -> Iterator[tuple[str, list[_OptionRow]]]:
    """Yield each heading with its options, in order."""
    for heading, names in sections_of(options.game).items():
        rows = [
            _OptionRow(
                name,
                _value_text(getattr(options, name)),
                allowed_values(name, options.game).allowed,
                _meaning(name, options),
            )
            for name in names
        ]
        yield heading, rows


def _value_text(value: Any) -> str:
    return "(no such option)" if value is None else option_text(value) or "none"


def _meaning(option: str, options: Options) -> str:
    return (
        "This is the game that is played." if option == "game" else declaration(option, options.game).meaning
    )
