"""Make the manual's tables of parameters, tips, facts, playbooks and rule options from their declarations in the code.

A page asks for a table with a pair of comments, and everything between the two is replaced:

    <!-- generated: parameters of club -->
    <!-- end generated -->
"""

import json
import re
import tomllib

from reports.content.rules import options_by_heading
from simcore.advice.decisions import KINDS
from simcore.experiments.lesson.themes import named_themes
from simcore.rules.loading import preset, presets, presets_of
from simcore.rules.options import GAME_NAMES, option_text
from tests.manual import DOCS, ROOT
from tests.manual.examples import run_command

RULE_OPTIONS_PAGE = DOCS / "reference" / "rule-options.md"
GENERATED = re.compile(r"<!-- generated: (?P<name>[^\n]*) -->\n.*?<!-- end generated -->", re.S)


def rule_options_page() -> str:
    """Return the whole page that lists every option and every preset."""
    parts = [
        "# Rules reference",
        "Generated from the options' declarations by `make docs`. Each game has options of its own.\n"
        "[Rules and house rules](../how-to/house-rules.md) says how to use them.",
    ]
    for game, name in GAME_NAMES.items():
        first_preset = presets_of(game)[0]
        parts += [f"## {name}", f"The values are those of `{first_preset}`."]
        for heading, options in options_by_heading(preset(first_preset).options):
            rows = [
                (f"`{option}`", value if value == "none" else f"`{value}`", *rest)
                for option, value, *rest in options
            ]
            parts += [f"### {heading}", _table(("Option", "Value", "Allowed", "Meaning"), rows)]
    rows = [
        (f"`{name}`", file.get("base", ""), _changes(file), file["about"]["whose"])
        for name, file in presets().items()
    ]
    return (
        "\n\n".join([*parts, "## Presets", _table(("Preset", "Base", "Changes", "Whose rules"), rows)]) + "\n"
    )


def _changes(preset_file: dict) -> str:
    changed = {key: value for key, value in preset_file.items() if key not in ("base", "about")}
    return " ".join(f"`{key}={option_text(value)}`" for key, value in changed.items())


def with_current_tables(page: str) -> str:
    """Return the page with each generated table made afresh."""

    def remake(found):
        name = found["name"]
        kind, _, subject = name.partition(" of ")
        makers = {
            "tips": _tips,
            "parameters": _parameters,
            "facts": _facts,
            "playbook": _playbook,
            "themes": _themes,
        }
        table = makers[kind](*filter(None, [subject]))
        return f"<!-- generated: {name} -->\n{table}\n<!-- end generated -->"

    return GENERATED.sub(remake, page)


def _themes() -> str:
    rows = [
        (f"`{name}`", f"`{theme.when.text}`", "anything" if theme.asks == KINDS else ", ".join(theme.asks))
        for name, theme in named_themes().items()
    ]
    return _table(("Theme", "Its condition", "It asks about"), rows)


def parameters_of(strategy: str) -> dict:
    """Return what `strategies show` knows of each of a strategy's parameters under the classic rules."""
    return json.loads(run_command(["strategies", "show", strategy, "--json"]))["params"]


def _parameters(strategy: str) -> str:
    rows = [
        (f"`{name}`", f"`{_as_typed(parameter['value'])}`", _allowed(parameter), parameter["help"])
        for name, parameter in parameters_of(strategy).items()
    ]
    return _table(("Parameter", "Default", "Allowed", "Meaning"), rows)


def _allowed(parameter: dict) -> str:
    if isinstance(parameter["value"], bool):
        return "`true`, `false`"
    words = [f"`{word}`" for word in parameter["words"]]
    if "true" in parameter["words"]:  # A switch with a third setting, `free`, is stored as a number.
        return ", ".join(words)
    return ", ".join([f"{parameter['low']:g} to {parameter['high']:g}", *words])


def _facts() -> str:
    by_subject: dict[str, list] = {}
    for fact in json.loads(run_command(["odds", "--facts", "--json"]))["facts"]:
        use = (
            ""
            if fact["in_odds"] == fact["in_tips"]
            else ", for `odds` only"
            if fact["in_odds"]
            else ", for lines only"
        )
        meaning = fact["meaning"] + " *Memory.*" * fact["needs_memory"]
        by_subject.setdefault(fact["about"] + use, []).append((f"`{fact['name']}`", meaning))
    return "\n\n".join(
        f"### {subject}\n\n{_table(('Name', 'Meaning'), rows)}" for subject, rows in by_subject.items()
    )


def _playbook(which: str) -> str:
    """`which` is like `10 lines for classic`."""
    size, *_, rules = which.split()
    shown = json.loads(
        run_command(["strategies", "show", f"playbook:size={size}", "--rules", rules, "--json"])
    )
    return "\n".join(f"{number}. {line['says']}" for number, line in enumerate(shown["lines"], 1))


def _tips() -> str:
    tips = tomllib.loads((ROOT / "strategies" / "tips.toml").read_text("utf-8"))["tip"]
    rows = [
        (
            f"`{tip['name']}`" + (" (main)" if tip.get("main") else ""),
            tip["says"],
            _settings(tip["follow"]),
            _settings(tip["instead"]),
            _settings(tip.get("when", {})),
        )
        for tip in tips
    ]
    return _table(("Tip", "Says", "Followed", "Ignored", "Only under"), rows)


def _settings(values: dict) -> str:
    return " ".join(f"`{name}={_as_typed(value)}`" for name, value in values.items())


def _as_typed(value) -> str:
    return str(value).lower()


def _table(header: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (header, *rows)]
    lines.insert(1, "|---" * len(header) + "|")
    return "\n".join(lines)
