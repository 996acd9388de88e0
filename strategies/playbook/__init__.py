"""A page of plain lines that a person can follow, and that beats `club`: the basic strategy of Canasta.

It plays the playbook that we ship for the nearest rules. The `playbook` command finds one for any others.
"""

import tomllib
from pathlib import Path

from simcore.api import Param

# Saved runs know this player by its version. Raise it whenever its games change.
VERSION = 1

BASE = "plain"
PLAYBOOKS: dict[str, dict[int, list[str]]] = {}
for _file in sorted(Path(__file__).parent.glob("*.toml")):
    _preset, _, _size = _file.stem.rpartition("-")
    PLAYBOOKS.setdefault(_preset, {})[int(_size)] = tomllib.loads(_file.read_text("utf-8"))["playbook"]


class Params:
    size = Param(
        20,
        10,
        20,
        "Play the longest playbook of at most this many lines: that of 10, or that of 20.",
    ).means("following a playbook of at most {} lines")
