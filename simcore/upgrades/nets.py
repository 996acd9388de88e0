"""The arrays of a trained file, laid out for today's features."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]
FIRST_FEATURES = 1
_FIRST_ROWS_OF_EXPERT = 16_247


def upgraded_about(about: Mapping[str, Any]) -> dict[str, Any]:
    """Return a net's description. One that names no version of its features has the first."""
    return {"features": FIRST_FEATURES, **about}


def upgraded_arrays(stored: Arrays, blanks: Arrays) -> Arrays:
    """Return the arrays of `expert`'s first features in the shapes of `blanks`. They value every position alike.

    Arrays that are not such a net's are returned as they are, for the caller to refuse.
    """
    return (
        filled_out(stored, blanks)
        if len(np.atleast_1d(stored.get("table", ()))) == _FIRST_ROWS_OF_EXPERT
        else stored
    )


def filled_out(stored: Arrays, blanks: Arrays) -> Arrays:
    """Return every array of `blanks`, with the stored rows first. Features only ever add rows and arrays."""
    return {
        name: np.concatenate([stored[name], np.zeros_like(blank[len(stored[name]) :])])
        if name in stored
        else blank
        for name, blank in blanks.items()
    }
