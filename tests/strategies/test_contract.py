"""What every built-in strategy must do."""

import random

import pytest

import simcore
from simcore.engine.step import advance
from simcore.execution.recording import record_games
from simcore.experiments.framework.runner import on_threads
from simcore.plugins.loading import installed, load_strategy
from simcore.plugins.seating import SeatedStrategy
from tests.support import PRESETS, matchup, random_rules_of_both_games, redeal, rules_of

# A search takes so long that it gets the least effort, and fewer games.
SEARCHER = "master:effort=2"
pytestmark = pytest.mark.parametrize("name", [SEARCHER if name == "master" else name for name in installed()])


@pytest.mark.slow
def test_plays_legally_under_every_preset_and_random_rules(name):
    rule_sets = [rules_of(preset, {"max_deals": 10}) for preset in PRESETS]
    rule_sets += random_rules_of_both_games(200)
    rotations = 1 if name == SEARCHER else 25
    played = on_threads(2).play([matchup(name, "random", rules) for rules in rule_sets], range(rotations))
    assert all(sums.total("rotations") == rotations for sums in played)


@pytest.mark.parametrize("preset", ["classic", "american-current", "hand-and-foot-pagat"])
def test_compiled_and_uncompiled_play_the_same_games(name, preset):
    def records():
        if name == SEARCHER:  # With so large a deal, the stock lasts for only a few turns.
            short = {"max_deals": 1, "hand_size": 20, "draw": 2}
            short |= {"packs": 3, "foot_size": 17} if "foot" in preset else {"jokers_per_pack": 0}
            return list(simcore.replay("master:effort=1+random", "random", rules=preset, set=short))
        return list(simcore.replay(name, "random", "0-1", rules=preset, set={"max_deals": 2}))

    fast = records()
    with simcore.uncompiled():
        assert records() == fast


@pytest.mark.parametrize("preset", ["classic", "american", "hand-and-foot"])
def test_a_decision_is_unchanged_when_the_hidden_cards_are_redealt(name, preset):
    rng, games = random.Random(0), matchup(name, name, preset, {"max_deals": 3})
    seated = SeatedStrategy(load_strategy(name), games.rules)
    turns = [turn for log in record_games(games, range(0, 4, 2)) for deal in log.deals for turn in deal.turns]
    moved = 0
    for turn in turns:
        if turn.after.partner_answer:  # The partner's answer rightly depends on his hand.
            continue
        game = turn.before.copy()
        game.players[turn.seat] = seated.player
        redeal(game, turn.drawn.size, rng)
        moved += list(game.hands) != list(turn.before.hands)
        advance(game)
        assert game.move == turn.move
    assert moved > 50


def test_passes_its_check(name, command):
    if name == SEARCHER:
        outcome = command(
            "strategies", "check", name, "--rules", "american", "--set", "max_deals=1", "--json"
        )
        assert (outcome.code, outcome.json["ok"]) == (0, True)
        return
    outcome = command(
        "strategies", "check", name, "--games", {"random": 20, "expert": 100}.get(name, 300), "--json"
    )
    assert (outcome.code, outcome.json["ok"], outcome.json["idle_parameters"]) == (0, True, [])
    assert [row["rules"] for row in outcome.json["rows"]] == PRESETS
