"""A saved run's manifest and shards.

A manifest of format 1 knows its matchups by keys that were made in another way. They still lead to its games, so the
run opens as it is. If it is given again, `new_keys` says under which of today's keys those games go on.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from simcore.engine.state import LARGEST_SQUARED
from simcore.rules.loading import preset, presets
from simcore.rules.options import Options

_FORMAT_1_SIDE_COLUMNS = """
    total canasta_points going_out_points three_points meld_points special_points penalty_points hand_points
    pile_takes cards_taken canastas natural_canastas openings opening_turns outs concealed_outs deals_won
    squared_points worst_deficit
""".split()  # noqa: SIM905
_FORMAT_1_COLUMNS = (
    *("games", "win", "win_squared", "margin", "margin_size", "drawn", "lead", "blowout", "comeback"),
    *("starter_win", "deals", "turns", "capped", "first_seat"),
    *(f"{role}_{name}" for role in ("first", "second") for name in _FORMAT_1_SIDE_COLUMNS),
    *("rotations", "rotation_win_squared"),
)
"""The columns of a shard of format 1, which does not name them itself."""
# All the cards of three packs are worth less than this, whether melded or in hand.
_ALL_CARD_POINTS = 2000


def upgraded_setup(setup: Mapping[str, Any]) -> dict[str, Any]:
    """Return a run's setup. Both releases that wrote the version 0.1.0 came before any preset had `special_wins`."""

    def as_played(rules: Mapping[str, Any]) -> dict[str, Any]:
        has_gained_it = rules.get("rules") in presets() and preset(rules["rules"]).options.special_wins
        return {**rules, "set": {**rules["set"], "special_wins": 0}} if has_gained_it else dict(rules)

    if setup.get("version") != "0.1.0":
        return dict(setup)
    rule_sets = {"rule_sets": list(map(as_played, setup["rule_sets"]))} if "rule_sets" in setup else {}
    return as_played(setup) | rule_sets


def upgraded_manifest(manifest: Mapping[str, Any]) -> dict[str, Any]:
    """Return the content of `run.json`. If its keys are of the old kind, the identity of each plug-in is None."""
    if manifest.get("format", 1) > 1:
        return dict(manifest)
    plugins = {name: _upgraded_plugin(plugin) for name, plugin in manifest.get("plugins", {}).items()}
    planned = {"planned": upgraded_manifest(manifest["planned"])} if "planned" in manifest else {}
    return {**manifest, "setup": upgraded_setup(manifest["setup"]), "plugins": plugins, **planned}


def _upgraded_plugin(plugin: Mapping[str, Any]) -> dict[str, Any]:
    """Format 1 lists each built-in file that had been revised or edited, in place of the strategies' versions."""
    revised = plugin.get("revisions", {})
    versions = dict.fromkeys(("random", "greedy", "meld-early", "hold-pairs", "master"), 1)
    versions |= {
        "club": 1 + ("club.py" in revised),
        "expert": 1 + ("expert/__init__.py" in revised),
        "tactics": 2,
    }
    is_edited = any(state.startswith("edited") for state in revised.values())
    return {"identity": None, "sources": plugin["sources"], "built_ins": {} if is_edited else versions}


def new_keys(saved: Mapping[str, Any], wanted: Mapping[str, Any]) -> dict[str, str]:
    """Return today's key for each old key of a saved run, given a manifest of today that does not differ from it.

    In two such runs, matchups with the same labels play the same games.
    """
    if all(plugin["identity"] for plugin in saved.get("plugins", {}).values()):
        return {}
    old, new = _keys_by_labels(saved.get("matchups", ())), _keys_by_labels(wanted["matchups"])
    return {old[labels]: new[labels] for labels in old.keys() & new.keys()}


def _keys_by_labels(matchups: Sequence[Mapping[str, Any]]) -> dict[tuple[Any, ...], str]:
    """Return the key of each matchup whose labels tell it from all others."""
    keys: dict[tuple[Any, ...], set[str]] = {}
    for matchup in matchups:
        labels = tuple(matchup[name] for name in ("first", "second", "rules", "start_scores", "seed"))
        keys.setdefault(labels, set()).add(matchup["matchup"])
    return {labels: found.pop() for labels, found in keys.items() if len(found) == 1}


def upgraded_shard(shard: Mapping[str, Any]) -> dict[str, Any]:
    """Return the content of a shard."""
    return {"columns": _FORMAT_1_COLUMNS, "renamed": {}, "may_replay_deals": False, **shard}


def known_zero_columns(options: Options) -> frozenset[str]:
    """Return the columns that a shard of format 1 lacks, but that these rules could never have made other than 0."""
    bonuses = 11 * max(options.natural_canasta, options.mixed_canasta) + 2 * options.pure_canasta
    bonuses += options.wild_canasta + options.four_jokers_extra + options.all_twos_extra
    bonuses += options.going_out + options.concealed
    fines = (
        2 * options.unfinished_pure
        + options.unfinished_wild
        + 6 * (options.held_pure + options.black_three_penalty)
    )
    largest_score = (
        max(bonuses, fines, options.best_special_hand) + 2 * max(options.three_scores) + _ALL_CARD_POINTS
    )
    return frozenset(("excess_squares", "excess_squares_high") if largest_score <= LARGEST_SQUARED else ())
