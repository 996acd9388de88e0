"""Pass sets of actions and choices of actions between the engine and a caller's numpy arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.actions.catalogue import ACTION_COUNT, ACTION_NAMES
from simcore.messages.text import counted, listed, quote

Words = NDArray[np.int64]


class BadActions(ValueError):
    """Actions that cannot be taken. The message can follow "it was given"."""

    def __init__(self, cause: str, row: int | None = None) -> None:
        super().__init__(cause)
        self.row = row
        """The row at fault, or None if it is the array as a whole."""


def as_mask(allowed: Words) -> NDArray[np.bool_]:
    """Return sets of actions as booleans, with a row for each set and a column for each action."""
    in_bytes = allowed.astype("<i8", copy=False).view(np.uint8).reshape(len(allowed), -1)
    return np.unpackbits(in_bytes, axis=1, count=ACTION_COUNT, bitorder="little").view(np.bool_)


def checked_actions(given: Any, allowed: Words) -> Words:
    """Return one action for each of these sets of allowed actions, or raise `BadActions`."""
    wanted = f"one whole number for each of {counted(len(allowed), 'game')}, in the shape {allowed.shape}"
    try:
        actions = np.asarray(given)
    except (TypeError, ValueError, RuntimeError):
        raise BadActions(f"{quote(given)}, which is not an array. Give {wanted}.") from None
    if actions.ndim == 0:
        raise BadActions(f"{quote(given)}, which is not an array. Give {wanted}.")
    if actions.shape != allowed.shape:
        raise BadActions(f"an array of the shape {actions.shape}. Give {wanted}.")
    if actions.dtype.kind not in "iu":
        raise BadActions(f"an array of {actions.dtype}. Give {wanted}.")
    # As an unsigned number, a negative one is large. A large shift leaves no bit.
    is_allowed = (allowed.view(np.uint64) >> actions.astype(np.uint64)) & np.uint64(1)
    if not is_allowed.all():
        row = int(is_allowed.argmin())
        raise BadActions(why_forbidden(int(actions[row]), int(allowed[row])), row)
    return actions.astype(np.int64, copy=False)


def why_forbidden(action: int, allowed: int) -> str:
    """Return the words for an action that is not in the allowed set, as `BadActions` has them."""
    choices = listed(f"{one} ({name})" for one, name in enumerate(ACTION_NAMES) if allowed >> one & 1)
    if 0 <= action < ACTION_COUNT:
        return f"action {action} ({ACTION_NAMES[action]}), which the mask forbids. It allows {choices}."
    return f"action {action}, but they run from 0 to {ACTION_COUNT - 1}. The mask allows {choices}."
