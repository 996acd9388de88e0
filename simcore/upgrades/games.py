"""The rules of a stored game, as they were when it was played.

A game names a preset and its changes to that preset. `american-league` gained `special_wins` in version 0.3.0, so a
game now states that option whenever it is on, and one that does not state it was played without it.
"""

import contextlib
from collections.abc import Mapping, Sequence
from typing import Any

from simcore.inputs.parsing import whole_number, yes_or_no
from simcore.inputs.toml_files import normalise_keys
from simcore.rules.loading import Rules, load_rules, preset


def changes_to_store(rules: Rules) -> dict[str, Any]:
    """Return the changes to the preset, as a game stores them under `set`."""
    special_wins = rules.options.special_wins
    return {**rules.changes, **({"special_wins": special_wins} if special_wins else {})}


def stored_rules(preset_name: str, changes: Mapping[str, Any]) -> Rules:
    """Return the rules of a stored game."""
    base = preset(preset_name)
    if base.options.hand_and_foot:
        return load_rules(base, changes)
    as_played = load_rules(load_rules(base, {"special_wins": 0}), changes)
    return load_rules(base, as_played.changes)


def rules_of_record(
    rules: Rules, changes: Mapping[str, Any], deals: Sequence[Any], winner: int | None
) -> Rules:
    """Return the rules under which a record was played, given those that it names by a preset and its `changes`.

    Other programs write records too, so one that shows a win by a special hand keeps the preset's `special_wins`.
    """
    if not rules.options.special_wins:
        return rules
    # A last deal that cannot be read is reported when play reaches it.
    with contextlib.suppress(ValueError, LookupError, TypeError, AttributeError):
        deal = normalise_keys(deals[-1], "a deal")
        turn = normalise_keys(deal["turns"][-1], "a turn")
        side = whole_number(turn["seat"]) % rules.options.sides
        is_enough = whole_number(deal["points"][side]) >= rules.options.special_wins
        if yes_or_no(turn["special"]) and is_enough and winner == side:
            return rules
    return stored_rules(rules.preset, changes)
