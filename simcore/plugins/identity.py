"""Compute the digest by which saved runs know a plug-in.

A saved run can be extended only while its plug-ins keep their digests. So the digest must change when a user
edits a plug-in, and must not change when canasta-sim is merely upgraded. Any change to what goes into it here
would cut every existing run off from its strategies.
"""

from collections.abc import Callable, Mapping
from typing import Any

from simcore.jit.fingerprint import fingerprint
from simcore.plugins.parameters import Array, Declared, Param
from simcore.system.checksums import digest

# The digest names each function of `simcore.api` that a plug-in calls, with its module. It uses the modules
# in which they stood in the first release, so that they are free to move. This table never changes.
_RELEASED_MODULES = {
    "card_points": "simcore.cards.kinds",
    "lay": "simcore.cards.melds",
    "lay_wilds": "simcore.cards.melds",
    "can_stay": "simcore.engine.discarding",
    "discards": "simcore.engine.discarding",
    "fined_melds": "simcore.engine.melding",
    "layable": "simcore.engine.melding",
    "wild_room": "simcore.engine.melding",
    "must_take": "simcore.engine.pile",
    "three_points": "simcore.engine.scoring",
    "special_value": "simcore.engine.special",
    "inline": "simcore.jit.values",
    "outline": "simcore.jit.values",
    "can_go_out": "simcore.plugins.going_out",
    "going_out": "simcore.plugins.going_out",
    "run_compiled": "simcore.plugins.learning",
    "can_lay": "simcore.plugins.moves",
    "can_take": "simcore.plugins.moves",
    "cheapest_take": "simcore.plugins.moves",
    "table_points": "simcore.plugins.moves",
    "cheapest_opening": "simcore.plugins.openings",
    "aligned": "simcore.plugins.trained_file",
}


def plugin_identity(
    hooks: Mapping[str, Callable[..., Any]],
    declared: Mapping[str, Declared[Any]],
    sources: Mapping[str, str],
    revisions: Mapping[str, str],
) -> str:
    """Return a digest of a plug-in's code and data, and of the revisions of the built-in files that it uses.

    The arguments are the fields of `Plugin`. The code of canasta-sim counts by name alone, because the
    engine's behaviour version and the `revisions` stand for it. So a built-in's hooks must stay in their
    modules.
    """
    # An array counts by its contents, and anything else by its name. `Strategy.identity` adds the values.
    declarations = [
        item.values if isinstance(item, Array) else name
        for name, item in declared.items()
        if not (isinstance(item, Param) and item.is_late_addition)
    ]
    users_hooks = [hook for hook in hooks.values() if hook.__module__.partition(".")[0] != "strategies"]
    hook_names = sorted(f"{name} {hook.__module__}.{hook.__name__}" for name, hook in hooks.items())
    code = fingerprint(
        hook_names,
        users_hooks,
        declarations,
        sorted(sources.items()),
        unfollowed=("simcore", "strategies"),
        module_of=_released_module,
    )
    return digest([code, dict(revisions)]) if revisions else code


def _released_module(function: Callable[..., Any]) -> str:
    """Return the name of a function's module, as it was in the first release."""
    if str(function.__module__).startswith("simcore."):
        return _RELEASED_MODULES.get(function.__qualname__, function.__module__)
    return function.__module__
