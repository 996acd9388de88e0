"""Write a rule file for the user to edit, as `rules new` does.

The file lists every option with its meaning. Those that have the preset's value are commented out.
"""

import json
import textwrap
from pathlib import Path

from simcore.messages.errors import BadInput
from simcore.messages.text import quote
from simcore.rules.loading import Rules
from simcore.rules.options import allowed_values, declaration, sections_of
from simcore.system.files import write_new

_HEADER = """\
# House rules for canasta-sim. They are those of `base`, except for the options set below.
# To change an option, take the # from the front of its line and edit the value.

base = "{base}"
"""


def write_rule_file(path: Path, rules: Rules) -> None:
    """Create a rule file that gives these rules, or refuse if the file exists."""
    if path.suffix.lower() != ".toml":
        raise BadInput(f"A rule file's name ends in .toml: write {quote(f'{path}.toml', 200)}.")
    write_new(path, rule_file_text(rules))


def rule_file_text(rules: Rules) -> str:
    """Return the text of a rule file that gives these rules."""
    lines = [_HEADER.format(base=rules.preset)]
    values = rules.options.model_dump(mode="json")
    changed, game = rules.changes, rules.options.game
    for section, names in sections_of(game).items():
        lines += [f"####### {section} #######", ""]
        for name in names:
            explanation = f"{declaration(name, game).meaning} ({allowed_values(name, game).allowed})"
            lines += textwrap.wrap(explanation, 100, initial_indent="## ", subsequent_indent="## ")
            setting = f"{name} = {json.dumps(values[name])}"
            lines += [setting if name in changed else f"# {setting}", ""]
    return "\n".join(lines)
