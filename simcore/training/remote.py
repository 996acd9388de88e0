"""Play a batch of self-play on a cluster's worker, and bring the strategy's notes back to the learner."""

import functools
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcore.execution.cluster import Cluster
from simcore.execution.matchup import Matchup
from simcore.plugins.trained_file import Tables
from simcore.training.hand_model import HandSamples
from simcore.training.learner import Deals
from simcore.training.logged_games import play_logged_games


class _Played(NamedTuple):
    deals: Deals
    notes: Tables
    """The part of each array of the notebook that was written."""
    hands: HandSamples


def play_on_cluster(
    cluster: Cluster, matchup: Matchup, notebook: Tables, games: range, hands: HandSamples
) -> Deals:
    """Do what `play_logged_games` does, on a worker. There the notebook's arrays start as zeros."""
    layout = {name: (array.shape, array.dtype) for name, array in notebook.items()}
    work = functools.partial(_play_on_worker, matchup.self_contained(), layout, games)
    played: _Played = cluster.call(work, matchup, games.start * matchup.sides)
    for name, written in played.notes.items():
        notebook[name][: len(written)] = written
    hands.words[:] = played.hands.words
    return played.deals


def _play_on_worker(matchup: Matchup, layout: Mapping[str, Any], games: range) -> _Played:
    notebook = {name: np.zeros(shape, dtype) for name, (shape, dtype) in layout.items()}
    hands = HandSamples()
    deals = play_logged_games(matchup, notebook, games, hands)
    return _Played(deals, {name: _without_blank_end(array) for name, array in notebook.items()}, hands)


def _without_blank_end(array: NDArray[Any]) -> NDArray[Any]:
    """Return an array up to its last row that is not all zeros. Most of a notebook stays blank."""
    written_rows = np.flatnonzero(array.reshape(len(array), -1).any(axis=1))
    return array[: written_rows.max(initial=-1) + 1]
