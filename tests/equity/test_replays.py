import functools
from dataclasses import replace

import numpy as np
import pytest

from simcore.equity.gains import ONE
from simcore.equity.replays import MOST_TEAMS, NO_GAME, fit_curve, replay
from simcore.execution.sums import WHOLE_WIN
from simcore.experiments.framework.runner import on_threads
from simcore.jit import uncompiled
from simcore.plugins.loading import load_team
from tests.support import matchup

VERSIONS = [
    "club:freeze_at=8",
    "club:freeze_at=10",
    "club:freeze_at=never",
    "club",
    "club:ask_partner=true",
    "greedy",
]


@functools.cache
def curve(rules="classic"):
    return fit_curve(matchup("club", "greedy", rules), range(300))


@pytest.mark.parametrize(
    ("first", "second", "rules", "versions"),
    [
        ("club", "greedy", "classic", VERSIONS),
        ("club", "club", "classic-3", VERSIONS),
        ("club", "greedy", "classic", ["expert"]),  # Only the version reads the history.
        ("club", "random", "classic", ["random", "club+random", "club:freeze_at=10"]),
        ("club", "club", "hand-and-foot", ["club:ask_partner=true", "greedy"]),
        ("expert", "expert", "classic", ["expert:freeze_at=10", "expert:take_pair_from=5", "club"]),
    ],
)
def test_in_games_of_one_deal_a_replay_is_the_versions_own_game(first, second, rules, versions):
    reference = matchup(first, second, rules, {"deals": 1, "max_deals": 1})
    teams = list(map(load_team, versions))
    found = replay(teams, curve(), reference, range(300 * reference.sides))
    played = on_threads(1).play([reference, *(replace(reference, first=team) for team in teams)], range(300))
    own, *of_versions = (sums["win"] / WHOLE_WIN for sums in played)
    assert found.wins / ONE == pytest.approx(own, abs=1e-5)
    assert found.gains / ONE == pytest.approx(np.array(of_versions) - own, abs=1e-5)
    assert found.gains.any()


def test_versions_gain_the_same_together_as_alone_and_in_parts():
    reference, teams = matchup("club", "greedy"), list(map(load_team, VERSIONS))
    together = replay(teams, curve(), reference, range(200))
    for place, team in enumerate(teams):
        alone = replay([team], curve(), reference, range(120)) + replay(
            [team], curve(), reference, range(120, 200)
        )
        assert (alone.gains[0] == together.gains[place]).all()
        assert alone.changed_deals[0] == together.changed_deals[place]
        assert alone.first_changed_game[0] == together.first_changed_game[place]
    assert together.first_changed_game[VERSIONS.index("club")] == NO_GAME


def test_the_most_versions_fit_at_the_largest_table():
    reference = matchup("greedy", "greedy", "hand-and-foot-solo")
    found = replay([load_team("club")] * MOST_TEAMS, curve(), reference, range(4))
    assert (found.gains == found.gains[0]).all() and found.changed_deals.all()


def test_the_interpreter_gives_the_same_sums():
    reference, teams, fitted = (
        matchup("club", "club", changes={"target": 1500}),
        [load_team("club:freeze_at=1")],
        curve(),
    )
    compiled = replay(teams, fitted, reference, range(4))
    with uncompiled():
        interpreted = replay(teams, fitted, reference, range(4))
    assert compiled.gains.any() and (compiled.gains == interpreted.gains).all()
