"""Observations, masks and positions stay the same when the cards that a seat cannot see are dealt again."""

import json
import random

import numpy as np
import pytest

import simcore
from simcore.engine.stepper import pending_view
from simcore.execution.rooms import NO_ACTION
from simcore.notation.position.mid_turn import keys_at_decision
from tests.support import redeal


def what_is_shown(env):
    games = env._games
    games.renew_observations()
    games.actions[:] = NO_ACTION
    positions = []
    for row in range(env.size):
        place = games.place(row)
        place.allowed = 0  # The mask is worked out anew.
        keys = keys_at_decision(games.seating.rules, place.game, pending_view(place.game), place.game.phase)
        positions.append(json.dumps(keys))
    games.play_round()
    return games.observations.tolist(), games.allowed.tolist(), positions


@pytest.mark.parametrize("rules", ["classic", "american-current", "hand-and-foot-pagat"])
def test_nothing_that_is_shown_depends_on_a_hidden_card(rules):
    env, rng, questions, moved = simcore.BatchEnv(40, rules), random.Random(0), set(), 0
    env.reset()
    for count in range(700):
        env.step(env.suggest("club" if count % 4 else "random"))
        waiting_for = {env._games.place(row).game.phase for row in range(env.size)}
        if count % 50 and waiting_for <= questions:
            continue
        questions |= waiting_for
        shown = what_is_shown(env)
        games = [env._games.place(row).game for row in range(env.size)]
        originals = [game.words.copy() for game in games]
        for game in games:
            redeal(game, 0, rng, own_packet=True)
        moved += sum(
            not np.array_equal(game.words, words) for game, words in zip(games, originals, strict=True)
        )
        assert what_is_shown(env) == shown
        for game, words in zip(games, originals, strict=True):
            game.words[:] = words
    assert moved > 500 and len(questions) >= 3
