import pytest

import simcore
from simcore.execution.matchup import Terms
from simcore.experiments.framework import by_deals, measures
from simcore.experiments.framework.estimated_sums import EstimatedSums
from simcore.experiments.framework.runner import on_threads
from simcore.experiments.framework.stopping import StoppingRule
from simcore.messages.errors import StrategyFailure
from simcore.plugins.loading import load_team
from simcore.rules.loading import preset

REMEMBERS = """
from simcore.api import Scratch

BASE = "club"


class Params:
    notes = Scratch(1)
"""
FAILS_LATE = """
from simcore.api import JOKER, Param, discards

BASE = "greedy"


class Params:
    cheats = Param(0, 0, 1, "Whether it throws a joker that it may not have.")


def discard(view, params):
    return JOKER if params.cheats and view.stock == 30 else discards(view).lowest
"""


def family(first, versions, against):
    terms = Terms(preset("classic"), 11)
    members = [terms.matchup(load_team(name), load_team(against)) for name in (first, *versions)]
    return by_deals.Family(members[0], members)


def measured(one, rotations, jobs=2):
    return by_deals.play([one], StoppingRule(rotations), on_threads(jobs))[0]


@pytest.mark.parametrize("against", ["club", "greedy"])
def test_small_changes_go_by_deals_large_ones_by_games_and_all_agree_with_a_long_count(against):
    versions = family(
        "club", ["club:keep_pure_from=5", "club:freeze_at=8", "club:count_cards=false"], against
    )
    own, *found = measured(versions, 5000)
    assert [isinstance(sums, EstimatedSums) for sums in found] == [True, True, False]
    counted_own, *counted = on_threads(2).play(versions.members, range(5000, 35_000), detailed=False)
    for sums, long_count in zip(found, counted, strict=True):
        gain, truth = measures.gain([sums], [own]), measures.gain([long_count], [counted_own])
        assert gain.low <= truth.high and truth.low <= gain.high and truth.high < 0
    same_length = on_threads(2).play(versions.members[:2], range(5000), detailed=False)
    by_games, by_replays = measures.gain(same_length[1:], same_length[:1]), measures.gain(found[:1], [own])
    assert by_replays.high - by_replays.low < 0.65 * (by_games.high - by_games.low)


def test_a_gain_that_is_large_for_an_underdog_is_counted():
    _, version = measured(family("greedy", ["random"], "club"), 1000)
    assert not isinstance(version, EstimatedSums)


def test_three_sides_are_counted():
    rows = simcore.sweep("club", {"freeze_at": [4, 8]}, rules="classic-3", games=2100).rows
    counted = simcore.compare("club:freeze_at=8", "club", rules="classic-3", games=2100).win_rate
    assert rows["value"].iloc[1] == pytest.approx(counted.value)


def test_leaks_can_be_measured_against_a_player_that_reads_no_history():
    assert simcore.leaks("club", against="club", games=2000).rows["gain_low"].max() > 0


def test_short_runs_and_strategies_that_remember_are_counted(tmp_path):
    (file := tmp_path / "remembers.py").write_text(REMEMBERS)
    short = measured(family("club", ["club:freeze_at=8"], "club"), 500)
    remembering = measured(family("club", ["club:freeze_at=8"], str(file)), 1000)
    assert not any(isinstance(sums, EstimatedSums) for sums in (*short, *remembering))


def test_neither_threads_nor_resuming_change_a_result(tmp_path):
    def sweep(games, **where):
        return simcore.sweep("club", {"freeze_at": [2, 6, "never"]}, against="greedy", games=games, **where)

    fresh = sweep(5000, jobs=1)
    sweep(2600, out=tmp_path)
    assert sweep(5000, jobs=3, out=tmp_path).rows.equals(fresh.rows)
    assert simcore.load_run(tmp_path).result.rows["value"].tolist() == pytest.approx(
        fresh.rows["value"].tolist()
    )


def test_a_run_that_keeps_its_games_counts_them(tmp_path):
    result = simcore.sweep("club", {"freeze_at": [4, 6]}, games=2000, out=tmp_path, keep_games=True)
    assert result.rows["value"][1] == simcore.compare("club:freeze_at=6", "club", games=2000).win_rate.value
    assert len(simcore.load_run(tmp_path).games()) == 4000


def test_an_illegal_move_in_a_replay_stops_the_run(tmp_path):
    (file := tmp_path / "fails.py").write_text(FAILS_LATE)
    with pytest.raises(StrategyFailure, match=r"(?s)cheats=1 made an illegal move.*canasta-sim replay"):
        measured(family(str(file), [f"{file}:cheats=1"], "greedy"), 1000)
