"""No result claims more than its games show."""

import re
import statistics
from dataclasses import replace

import numpy as np
import pytest

import simcore
from benchmarks import false_claims
from reports.content.results import document_of
from simcore.experiments.framework.runner import on_threads
from simcore.experiments.framework.search_space import idle_parameters
from simcore.plugins.loading import load_strategy
from simcore.plugins.strategy import Team
from simcore.stats.intervals import share
from simcore.stats.verdicts import games_to_decide, verdict
from tests.support import rules_of


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("club club:freeze_at=never --rules american", "the pile is always frozen under these rules"),
        ("expert:open_wait=0 expert --rules american", "only at a minimum of 50 or less"),
        ("club club:ask_partner=true --rules classic-3", "nobody has a partner"),
        ("greedy greedy --start-scores 0:900", "the same strategy"),
        ("meld-early:freeze_at=60 meld-early:freeze_at=never", "no position came up"),
    ],
)
def test_the_same_games_are_named_first_with_the_reason(command, line, reason):
    words = ["compare", *line.split(), "--games", 30]
    printed = " ".join(command(*words).out.split())
    assert "played the very same games" in printed and reason in printed
    assert "Equal" not in printed and "Try --games" not in printed and "95 %" not in printed
    assert command(*words, "--json").json["same_play"] is True


def test_different_games_are_not_called_the_same():
    assert not simcore.compare("random", "random", games=2).same_play
    assert not simcore.compare("club", "club:freeze_at=never", games=30).same_play


@pytest.mark.parametrize("preset", ["classic", "classic-3", "icelandic", "bga", "american"])
@pytest.mark.parametrize("name", ["club", "expert", "hold-pairs"])
def test_a_parameter_that_is_said_to_have_no_effect_has_none(name, preset):
    strategy, rules = load_strategy(name), rules_of(preset)
    claimed = list(strategy.without_effect(rules))
    assert idle_parameters(strategy, Team.of(strategy), rules, claimed, 0, 3, on_threads(1))[0] == claimed


def test_sweep_tips_and_show_say_so_before_playing(command, played):
    sweep = command("sweep", "club", "freeze_at=2,9", "--rules", "american", "--games", 20)
    assert "always frozen" in sweep.err and not re.search(r"^ *\d+ +best", sweep.out, re.M)
    played.take()
    tips = command("tips", "freeze-big-piles", "--rules", "american")
    assert "always frozen" in tips.err and "never applied" in tips.out and played.take() == 0
    shown = command("strategies", "show", "club", "--rules", "american", "--json").json
    assert "always frozen" in shown["without_effect"]["freeze_at"]


@pytest.mark.parametrize("rules", [{"rules": "american"}, {"set": {"opening_minimums": "60,90,120,150"}}])
def test_opening_early_can_be_tested_at_any_minimum(rules):
    rows = simcore.tips("open-early", against="greedy", games=20, **rules).rows
    assert rows["strategy"].tolist() == ["club", "expert"] and (rows["fired_rate"] > 0.1).all()


@pytest.mark.parametrize("experiment", false_claims.EXPERIMENTS, ids=lambda function: function.__name__)
@pytest.mark.slow
def test_equal_players_seldom_draw_a_claim(experiment):
    # At one in twenty, more than 5 of 40 comes up once in 70 tries. The benchmark has the power to say more.
    games = 40 if experiment is false_claims.tips else 300  # Watching a tip's every turn is slow.
    assert sum(experiment(seed, games) for seed in range(40)) <= 5


@pytest.mark.slow
def test_a_sweep_of_twenty_equal_settings_keeps_its_promise():
    assert sum(false_claims.sweep(seed, 200) for seed in range(150)) <= 7


@pytest.mark.parametrize("games", [2, 6, 20])
def test_the_intervals_of_a_short_comparison_cover(games):
    results = [simcore.compare("random", "random", rules="american", games=games, seed=n) for n in range(60)]
    rows = [
        row for result in results for table in (result.points, result.habits) for row in table.itertuples()
    ]
    misses = [row.Index for row in rows if row.low > 0 or row.high < 0]
    assert max(map(misses.count, misses), default=0) <= 5
    assert sum(not result.margin.low <= 0 <= result.margin.high for result in results) <= 5


@pytest.mark.parametrize("games", [2, 10])
@pytest.mark.slow
def test_the_intervals_of_short_variants_cover(games):
    def measures(games, seed):
        return simcore.variants("classic", "bga", strategy="greedy", weaker="random", games=games, seed=seed)

    truth, results = measures(20_000, 99).measures["value"], [measures(games, seed) for seed in range(40)]
    misses = sum((result.measures["low"] > truth) | (result.measures["high"] < truth) for result in results)
    assert misses.max() <= 4
    if games == 2:
        assert {size for result in results for size in result.differences["size"]} == {"", "not clear"}


@pytest.mark.parametrize("edge", [0, 0.0025, 0.004, 0.02])
@pytest.mark.parametrize("rotations", [1, 50, 5000])
def test_the_games_that_are_suggested_really_decide(rotations, edge):
    rng, outcomes = np.random.default_rng(3), np.array([0, 0.5, 1])

    def played(count):
        counts = rng.multinomial(count, [0.25 - edge, 0.5, 0.25 + edge])
        return simcore.Estimate(
            *(part - 0.5 for part in share(count, counts @ outcomes, counts @ outcomes**2))
        )

    for _ in range(100):
        assert verdict(played(games_to_decide(played(rotations), 2 * rotations) // 2)) != "undecided"


@pytest.mark.parametrize(
    ("seconds", "advice"),
    [
        (0.001, "Try --games"),
        (600, "With --games 80 the intervals"),
        (7200, "To be sure of deciding it would take"),
    ],
)
def test_a_suggestion_gives_its_time_and_can_be_followed(seconds, advice):
    result = simcore.compare("club", "club:freeze_at=9", games=20)
    text = document_of(replace(result, timing={**result.timing, "play_seconds": seconds})).verdict
    assert advice in text and ("--games" in text) == (seconds < 3600)
    assert re.search(r"takes? (under a minute|about \d)", text)


def test_the_spread_is_right_for_the_largest_scores():
    changes = {"going_out": 1_000_000, "natural_canasta": 1_000_000, "target": 10**9, "max_deals": 5}
    result = simcore.variants("classic", "bga", strategy="greedy", set=changes, games=20).to_json()
    games = simcore.replay("greedy", "greedy", "0-19", set=changes)
    points = [side for game in games for deal in game["deals"] for side in deal["points"]]
    assert result["rows"][0]["measures"]["deal_score_spread"]["value"] == pytest.approx(
        statistics.pstdev(points)
    )


def test_blow_outs_and_comebacks_do_not_hang_on_a_target_that_is_never_reached(write):
    near, far = (write(f"{target}.toml", f"max_deals = 4\ntarget = {target}") for target in (40_000, 10**9))
    first, second = simcore.variants(near, far, strategy="greedy", games=400).to_json()["rows"]
    for name in ("blowout_rate", "comeback_rate"):
        assert first["measures"][name] == second["measures"][name] and first["measures"][name]["low"] > 0


def test_a_sweep_names_no_best_that_it_has_not_shown():
    def headline(values, **options):
        document = document_of(simcore.sweep("club", {"freeze_at": values}, games=20, **options))
        assert "clearly worse" not in str(document.sections[0].text)
        return document.verdict

    assert "nothing to compare" in headline([4])
    assert "No setting is shown to be better" in headline([4, 5])
    assert "lost every game" in headline([1, "never"], start_scores="0:1000000")


def test_a_start_that_decides_every_game_is_not_called_equal():
    result = simcore.compare("club", "random", start_scores="0:1000000", games=4000)
    assert result.verdict == "undecided" and "won none of its 4,000 games" in document_of(result).verdict
    (row,) = simcore.tips(
        "hold-a-pair", strategy="club", against="greedy", start_scores="0:1000000", games=2000
    ).rows.itertuples()
    assert row.verdict == "undecided" and "starting scores decided" in row.note


def test_a_trial_of_a_study_leaves_its_saved_files_alone(write, tmp_path):
    study = """
        [[experiment]]
        command = "tune"
        strategy = "hold-pairs"
        save = "best.toml"
        [[experiment]]
        name = "Con"
        command = "compare"
        first = "best.toml:min_pile=3+greedy"
        second = "greedy"
    """
    real = 'strategy = "hold-pairs"\n[tuned]\nimproved = true\n'
    write("best.toml", real)
    result = simcore.run_study(write("study.toml", study), games=100, out=tmp_path / "out")
    assert (tmp_path / "best.toml").read_text("utf-8") == real and not result.failures
    assert result.results["Con"].first == "best.trial.toml:min_pile=3+greedy"
    assert result.experiments.loc["Con", "folder"] == "con-experiment"
