"""Starts a rule file for the user to edit."""

import itertools
import json
import textwrap
from pathlib import Path

from simcore.errors import BadInput
from simcore.files import write_new
from simcore.rules.loading import Rules
from simcore.rules.options import Options, values_of
from simcore.text import quote

_HEAD = """\
# House rules for canasta-sim. They are those of `base`, except for the options set below.
# To change an option, take the # from the front of its line and edit the value.

base = "{base}"
"""


def write_rule_file(path: Path, rules: Rules) -> None:
    if path.suffix.lower() != ".toml":
        raise BadInput(f"A rule file's name ends in .toml: write {quote(f'{path}.toml', 200)}.")
    lines = [_HEAD.format(base=rules.preset)]
    values = rules.options.model_dump(mode="json")
    for title, fields in itertools.groupby(Options.model_fields.items(), key=lambda item: item[1].title):
        lines += [f"####### {title} #######", ""]
        for name, field in fields:
            about = f"{field.description} ({values_of(name).allowed})"
            lines += textwrap.wrap(about, 100, initial_indent="## ", subsequent_indent="## ")
            lines += [f"{'' if name in rules.changes else '# '}{name} = {json.dumps(values[name])}", ""]
    write_new(path, "\n".join(lines))
