"""Compiling the Classic family of rules without the American features never changes a game."""

import pytest

import simcore
from simcore.engine import classic_family
from simcore.engine.classic_family import family_constants
from tests.support import PRESETS, rules_of


def test_only_the_american_presets_are_outside_the_family():
    outside = [preset for preset in PRESETS if not family_constants(rules_of(preset).options)]
    assert outside == ["american", "american-current", "american-league"]


@pytest.mark.parametrize(
    ("change", "stays"),
    [
        ({"target": 3000, "draw": 2, "canastas_to_go_out": 2}, True),
        ({"wild_melds": True}, False),
        ({"pure_sevens_and_aces": True}, False),
        ({"closed_canastas": True}, False),
    ],
)
def test_one_american_feature_takes_a_rule_set_out_of_the_family(change, stays):
    assert bool(family_constants(rules_of("classic", change).options)) == stays


def test_the_family_plays_the_same_games_with_no_rule_compiled_in(monkeypatch):
    def signatures():
        family = [preset for preset in PRESETS if not preset.startswith("american")]
        return [simcore.compare("club", "greedy", rules=preset, games=120).signature for preset in family]

    with_constants = signatures()
    with monkeypatch.context() as patch:
        patch.setattr(classic_family, "_FIXED_FIELDS", ())
        family_constants.cache_clear()
        assert not family_constants(rules_of().options)
        without_constants = signatures()
    family_constants.cache_clear()
    assert with_constants == without_constants
