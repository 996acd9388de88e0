"""Say what the settings of a run mean, so that a reader need not know the names of parameters and options."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from reports.content.provenance import rules_of
from reports.rendering.document import Section, capitalised, labelled_table
from simcore.messages.text import listed
from simcore.rules.loading import preset
from simcore.rules.options import Options, declaration, option_text
from simcore.rules.sheet import rule_sheet

Setup = Mapping[str, Any]
_MOST_VALUES_EXPLAINED = 4
# Each of these has a meaning only together with the others.
_OPENING_OPTIONS = ("opening_by", "opening_minimums", "opening_steps")


def meaning_of(setup: Setup, name: str, value: Any) -> str:
    """Return what a parameter's value means. If the run has no words for it, return the setting itself."""
    text = option_text(value)
    return str(setup.get("meanings", {}).get(name, {}).get(text, f"{name} = {text}"))


def settings_in_words(setup: Setup, values: Mapping[str, Any]) -> str:
    """Return settings like `freezing piles of 10 cards or more (freeze_at = 10)`."""
    parts = []
    for name, value in values.items():
        setting, meaning = f"{name} = {option_text(value)}", meaning_of(setup, name, value)
        parts.append(setting if meaning == setting else f"{meaning} ({setting})")
    return listed(parts)


def meanings_section(setup: Setup, with_parameters: bool = True) -> list[Section]:
    """Return a section that explains each rule that was changed and each parameter that was set, if there is any."""
    rows = []
    for rules in setup.get("rule_sets") or [setup]:
        rows += _changed_rules(rules)
    rows += [
        (name, declaration(name, rules_of(setup).options.game).meaning)
        for name in setup.get("rule_options", ())
    ]
    for name, by_value in setup.get("meanings", {}).items() if with_parameters else ():
        shown = list(by_value.items())[:_MOST_VALUES_EXPLAINED]
        rows += [(f"{name} = {value}", f"{capitalised(meaning)}.") for value, meaning in shown]
    return (
        [Section("What the settings mean", table=labelled_table(list(dict.fromkeys(rows))))] if rows else []
    )


def _changed_rules(rules: Setup) -> list[tuple[str, str]]:
    """Return a row for each changed option and its meaning. A sentence that explains several stands only once."""
    settings_by_meaning = defaultdict(list)
    for name, value in rules.get("set", {}).items():
        settings_by_meaning[rule_meaning(rules, name)].append(f"{name} = {option_text(value)}")
    rows = []
    for meaning, (first, *others) in settings_by_meaning.items():
        rows += [(first, meaning), *((setting, f"See {first}.") for setting in others)]
    return rows


def rule_meaning(rules: Setup, name: str) -> str:
    """Return what the rule sheet says because of one changed option. `rules` has the keys `rules` and `set`."""
    options, base = rules_of(rules).options, preset(rules["rules"]).options
    undone = _OPENING_OPTIONS if name in _OPENING_OPTIONS else (name,)
    without_change = _sentences(
        options.model_copy(update={option: getattr(base, option) for option in undone})
    )
    with_change = _sentences(options)
    added = [sentence for sentence in with_change if sentence not in without_change]
    removed = [
        f"This no longer holds: {sentence}" for sentence in without_change if sentence not in with_change
    ]
    return " ".join(added[:2] or removed[:1]) or declaration(name, options.game).meaning


def _sentences(options: Options) -> list[str]:
    return [sentence for sentences in rule_sheet(options).values() for sentence in sentences]
