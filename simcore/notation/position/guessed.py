"""The key `guessed`, by which a written position tells its typical values from those that the user gave.

It lists each such value, as in `["stock=41", "hand_size_2=9"]`. When the position is read again, a value that is still
as listed counts as left out. So the same question is asked again, and a value that has been edited counts as given.
"""

from collections.abc import Mapping
from typing import Any

from simcore.notation.position.assumptions import OpenCounts
from simcore.rules.options import option_text

GUESSED = "guessed"


def _entry(name: str, value: Any) -> str:
    return f"{name}={option_text(value)}"


def guessed_key(keys: Mapping[str, Any], open_counts: OpenCounts) -> dict[str, list[str]]:
    """Return the key for a position that has these other keys, or nothing if every count was given."""
    names = ["stock"] if open_counts.stock else []
    names += dict.fromkeys("their_threes" if side else "threes" for side in open_counts.three_sides)
    entries = [_entry(name, keys[name]) for name in names]
    entries += [_entry(f"hand_size_{seat}", keys["hand_sizes"][seat - 1]) for seat in open_counts.seats]
    return {GUESSED: entries} if entries else {}


def without_guesses(keys: Mapping[str, Any]) -> dict[str, Any]:
    """Return a position's keys with the guessed values left out, and with `?` for each guessed hand size."""
    entries = keys.get(GUESSED)
    if not isinstance(entries, list):
        return dict(keys)
    given = {
        name: value for name, value in keys.items() if name != GUESSED and _entry(name, value) not in entries
    }
    if isinstance(given.get("hand_sizes"), list):
        given["hand_sizes"] = [
            "?" if _entry(f"hand_size_{seat}", size) in entries else size
            for seat, size in enumerate(given["hand_sizes"], 1)
        ]
    return given
