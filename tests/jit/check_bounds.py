"""Play games with bounds checks on in the trusted code, where an index out of range then fails a test.

    CANASTA_SIM_CHECK_BOUNDS=1 python -m pytest tests/jit/check_bounds.py

The switch holds for a whole process and needs an engine of its own to be compiled. So this file is named to
stay out of the ordinary test run.
"""

import json
import os
import random
import warnings

import pytest

import simcore
from simcore.jit import jit_enabled
from simcore.jit.bounds import checks_all_bounds
from simcore.rules.options import GAME_NAMES
from tests.strategies import pins
from tests.support import PRESETS, random_rules

PLAYERS = ("random", "club", "expert")
RANDOM_RULE_SETS = 200


@pytest.fixture(autouse=True)
def the_checks_are_on():
    assert checks_all_bounds() and jit_enabled(), "Set CANASTA_SIM_CHECK_BOUNDS=1, and not NUMBA_DISABLE_JIT."
    assert "NUMBA_BOUNDSCHECK" not in os.environ, "Unset NUMBA_BOUNDSCHECK, which overrides the switch."


def play_each_player(rules, games, seed=0):
    with warnings.catch_warnings(action="ignore"):  # Random rules are often odd, and are warned about.
        for player in PLAYERS:
            assert simcore.compare(player, player, rules=rules, games=games, seed=seed).games >= games


@pytest.mark.parametrize("player", PLAYERS)
def test_the_pinned_games_are_the_same_with_checks(player):
    pinned = json.loads(pins.PINS_FILE.read_text("utf-8"))
    assert pins.pin(player) == pinned[player]


def test_no_index_is_out_of_range_in_training(tmp_path):
    assert simcore.train(tmp_path / "net.npz", games=256).games >= 256


@pytest.mark.parametrize("preset", PRESETS)
def test_no_index_is_out_of_range_under_a_preset(preset):
    play_each_player(preset, games=240)


@pytest.mark.parametrize("game", GAME_NAMES)
@pytest.mark.parametrize("seed", range(RANDOM_RULE_SETS))
def test_no_index_is_out_of_range_under_random_rules(seed, game):
    play_each_player(random_rules(random.Random(seed), game), games=60, seed=seed)
