"""Write a rule set into a stored game, and read it back as it was when the game was played.

A game names a preset and its changes to that preset. `american-league` gained `special_wins` in version 0.3.0, so a
game now states that option whenever it is on, and one that does not state it was played without it.
"""

from collections.abc import Mapping
from typing import Any

from simcore.rules.loading import Rules, load_rules, preset


def changes_to_store(rules: Rules) -> dict[str, Any]:
    """Return the changes to the preset, as a game stores them under `set`."""
    special_wins = rules.options.special_wins
    return {**rules.changes, **({"special_wins": special_wins} if special_wins else {})}


def stored_rules(preset_name: str, changes: Mapping[str, Any]) -> Rules:
    """Return the rules of a stored game."""
    base = preset(preset_name)
    as_played = load_rules(load_rules(base, {"special_wins": 0}), changes)
    return load_rules(base, as_played.changes)
