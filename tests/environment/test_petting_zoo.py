import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import simcore
from tests import oracle

# PettingZoo knows the environments whose observations are dicts by name, and warns of any other.
pytestmark = pytest.mark.filterwarnings("ignore:Observation", "ignore:Action mask", "ignore:Agent's m")


@pytest.mark.parametrize(
    "terms",
    [
        {},
        {"rules": "american"},
        {"rules": "hand-and-foot-2"},
        {"rules": "classic-3", "seats": ["club", None, "greedy"]},
    ],
)
def test_passes_pettingzoos_own_tests(terms):
    api_test(simcore.pettingzoo_env(set={"max_deals": 1}, render_mode="ansi", **terms), num_cycles=1000)
    seed_test(lambda: simcore.pettingzoo_env(**terms))


def test_a_game_ends_with_each_agents_reward_and_a_record():
    env = simcore.pettingzoo_env(set={"deals": 2})
    for game in (0, 2):
        env.reset(seed=None if game else 7)
        rewards = {}
        for agent in env.agent_iter():
            _, rewards[agent], ended, _, _ = env.last()
            env.step(None if ended else env.suggest("club"))
        record = env.record()
        assert oracle.judge_record(record) == {"legal": True}
        assert (
            record["deals"] == next(simcore.replay("club", "club", game, set={"deals": 2}, seed=7))["deals"]
        )
        assert rewards == {
            f"player_{seat}": 0.5 if seat % 2 == record["winner"] else -0.5 for seat in range(4)
        }


@pytest.mark.parametrize("rules", ["classic", "hand-and-foot"])
def test_an_agent_that_waits_sees_its_own_hand_and_may_do_nothing(rules):
    env = simcore.pettingzoo_env(rules)
    env.reset()
    hand, unseen = (
        [name.startswith(start) for name in env.observation_names] for start in ("hand ", "unseen ")
    )
    for _ in range(300):
        env.step(env.suggest("club"))
        game = env._game
        waiting = (game.table.seat + 1) % 4
        seen = env.observe(f"player_{waiting}")
        assert seen["observation"][hand].tolist() == [game.hands[waiting].count(card) for card in range(15)]
        assert (
            seen["observation"][unseen].min() >= 0 and seen["observation"][unseen].sum() >= game.table.stock
        )
        assert not seen["action_mask"].any()


@pytest.mark.parametrize(
    ("action", "words"), [(54, r"action 54 \(yes\)"), (-1, "from 0 to 55"), (0.5, "whole")]
)
def test_a_forbidden_action_is_named_and_changes_nothing(action, words):
    env = simcore.pettingzoo_env()
    env.reset()
    before = env.last()[0]["observation"]
    with pytest.raises(simcore.BadInput, match=f"In game 0, deal 1, seat 0, .*{words}"):
        env.step(action)
    assert np.array_equal(env.last()[0]["observation"], before)


def test_without_the_extra_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    monkeypatch.delitem(sys.modules, "simcore.environment.turn_by_turn", raising=False)
    with pytest.raises(simcore.BadInput, match=r"\.\[rl\]"):
        simcore.pettingzoo_env()
