"""The form in which rules are changed in a browser: every option in plain words, under the rule sheet's headings."""

from reports.content import answers
from simcore.rules.options import Options, allowed_values, declaration, sections_of


def rule_form(game: str) -> dict[str, list[answers.FormField]]:
    """Return the fields under each heading, as plain data."""
    return {
        heading: [_described(name, game) for name in names] for heading, names in sections_of(game).items()
    }


def _described(name: str, game: str) -> answers.FormField:
    default, values = Options.model_fields[name].default, allowed_values(name, game)
    if isinstance(default, tuple):
        kind = "several" if values.words else "list"
    else:
        kind = {bool: "switch", int: "number", str: "choice"}[type(default)]
    choices = [answers.Choice(value=word, label=label) for word, label in values.words.items()]
    return {"option": name, "label": declaration(name, game).label, "kind": kind, "choices": choices}
