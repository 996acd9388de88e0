"""Choose among the nets that a plug-in brings, and check or upgrade any net before the plug-in plays with it."""

import functools
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from simcore.jit.alignment import aligned
from simcore.messages.errors import BadInput
from simcore.messages.text import quote
from simcore.plugins.plugin import Plugin
from simcore.plugins.trained_file import Tables, TrainedNet, read_net
from simcore.rules.loading import differences, nearest_preset, preset, presets_of
from simcore.rules.options import Options, declaration
from simcore.upgrades.nets import FIRST_FEATURES, upgraded_arrays

GENERAL_NET = "general"
"""The name of the net that plays under rules for which no preset's net is fit."""


def shipped_net(plugin: Plugin, options: Options) -> TrainedNet | None:
    """Return the plug-in's best net for these rules, or None if it brings none for that game.

    That is the nearest preset's net if the rules differ from that preset only in minor options, or if the
    plug-in has no general net, which is always for Canasta.
    """
    presets = tuple(name for name in presets_of(options.game) if name in plugin.nets)
    if presets:
        nearest = nearest_preset(options, presets)
        if options.hand_and_foot or GENERAL_NET not in plugin.nets or _differs_little(options, nearest):
            return _read_once(plugin, plugin.nets[nearest])
    has_general = GENERAL_NET in plugin.nets and not options.hand_and_foot
    return _read_once(plugin, plugin.nets[GENERAL_NET]) if has_general else None


@functools.lru_cache(maxsize=256)
def _differs_little(options: Options, preset_name: str) -> bool:
    differing = differences(options, preset(preset_name).options)
    return "game" not in differing and all(declaration(name, options.game).is_minor for name in differing)


@functools.lru_cache(maxsize=64)
def _read_once(plugin: Plugin, path: Path) -> TrainedNet:
    """Return a net that comes with a plug-in. Such a file does not change, so it need not be read again."""
    return upgraded(plugin, read_net(path))


def features_of(plugin: Plugin) -> int:
    """Return the version of the features with which the plug-in plays."""
    return int(getattr(plugin.learner, "FEATURES", FIRST_FEATURES))


def upgraded(plugin: Plugin, net: TrainedNet) -> TrainedNet:
    """Return the net with its arrays laid out for the plug-in's features. Refuse one that is for later ones."""
    current = features_of(plugin)
    if net.features > current:
        raise BadInput(
            f"{quote(net.file, 200)} has version {net.features} of {plugin.name}'s features, and this "
            f"canasta-sim plays with version {current}. Upgrade it."
        )
    if net.features == current:
        return net
    upgrade = getattr(plugin.learner, "upgrade", lambda tables, _: upgraded_arrays(tables, plugin.arrays))
    tables = {name: aligned(table) for name, table in upgrade(net.tables, net.features).items()}
    return replace(net, about={**net.about, "features": current}, tables=tables, stored=net)


def fitted_to(plugin: Plugin, net: TrainedNet) -> TrainedNet:
    """Return a user's net ready for the plug-in to play with, or refuse it if its arrays do not fit."""
    net = upgraded(plugin, net)
    fits = _shapes_and_types(net.tables) == _shapes_and_types(plugin.arrays)
    if not fits or not all(np.isfinite(table).all() for table in net.tables.values()):
        raise BadInput(
            f"{quote(net.file, 200)} does not hold the arrays that {plugin.name} needs. Train it again."
        )
    return net


def _shapes_and_types(tables: Tables) -> dict[str, Any]:
    return {name: (table.shape, table.dtype) for name, table in tables.items()}
