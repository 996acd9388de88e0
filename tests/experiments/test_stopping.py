"""An experiment that stops early stops at the same game everywhere."""

import shlex

import pytest

import simcore
from simcore.execution.matchup import Terms
from simcore.experiments.framework.runner import on_threads
from simcore.experiments.framework.stopping import StoppingRule
from simcore.plugins.loading import load_strategy
from simcore.rules.loading import preset

EXPERIMENTS = {
    "compare": "meld-early:freeze_at=4 greedy",
    "sweep": "meld-early freeze_at=2,never --against greedy",
    "tournament": "greedy meld-early:freeze_at=4 meld-early:freeze_at=1",
    "variants": "classic bga --strategy meld-early:freeze_at=2 --set target=1500",
    "tips": "freeze-only-big-piles --strategy meld-early --against greedy",
}


@pytest.mark.parametrize("stop", ["--until-decided", "--precision 1.5"])
@pytest.mark.parametrize("name", EXPERIMENTS)
def test_it_stops_at_the_same_game_on_any_cores_and_its_command_repeats_it(command, name, stop):
    first = command(
        name, *EXPERIMENTS[name].split(), *stop.split(), "--games", "200k", "--jobs", 1, "--json"
    ).json
    again = command(*shlex.split(first["command"])[1:], "--jobs", 3, "--json").json
    assert first | {"timing": 0} == again | {"timing": 0}
    assert first["anytime_valid"] and 1000 <= (first.get("games") or first["rows"][0]["games"]) < 200_000


def test_a_precision_is_met_and_the_ceiling_holds():
    precise = simcore.compare("meld-early", "greedy", precision="1%")
    assert 0.008 < precise.win_rate.high - precise.win_rate.value <= 0.01
    fixed = simcore.compare("meld-early", "greedy", games=precise.games)
    assert fixed.signature == precise.signature and fixed.win_rate.high < precise.win_rate.high
    assert simcore.compare("meld-early", "greedy", precision=0.01, games=3000).games == 3000


def test_sums_that_serve_only_for_win_rates_give_no_other_interval():
    club = load_strategy("club")
    matchup = Terms(preset("classic")).matchup(club, club)
    (brief,) = StoppingRule(20).play([matchup], on_threads(1))
    (detailed,) = StoppingRule(20).play([matchup], on_threads(1), detailed=True)
    assert brief.total("deals") == detailed["deals"].sum()
    assert (brief["win"] == detailed["win"]).all()
    with pytest.raises(KeyError, match="detailed=True"):
        brief["deals"]
