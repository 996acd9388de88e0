"""A net that plays under rules other than its own is measured, and every result says how it fared."""

import re

import pytest

import simcore
from simcore.experiments.framework import net_trials
from simcore.experiments.framework.net_trials import net_trial
from simcore.plugins import strategy
from simcore.plugins.loading import load_strategy
from tests.support import DATA, rules_of

NEAR = {"target": 4000}
FAR = {"pure_sevens_and_aces": True}
EXPERT = load_strategy("expert")


@pytest.fixture(autouse=True)
def weak_general_net(monkeypatch):
    """Put a net that has never paid the American fines for sevens and aces in the place of the general one."""
    old_net, shipped_net = load_strategy(DATA / "first-classic.npz").net, strategy.shipped_net

    def weakened(plugin, options):
        net = shipped_net(plugin, options)
        return old_net if net and net.is_general else net

    monkeypatch.setattr(strategy, "shipped_net", weakened)


def test_there_is_no_trial_under_a_nets_own_rules_or_without_a_net():
    assert net_trial(EXPERT, rules_of()) is None
    assert net_trial(load_strategy("club"), rules_of("classic", FAR)) is None


@pytest.mark.parametrize("change", [NEAR, FAR])
def test_a_trial_agrees_with_a_comparison_on_other_decks(change):
    trial = net_trial(EXPERT, rules_of("classic", change))
    result = simcore.compare("expert", "club", set=change, games=600, seed=5)
    assert trial.win_rate.value == pytest.approx(result.win_rate.value, abs=0.07)
    assert trial.is_lost == (change is FAR)
    stated = re.search(r"against club it won (\d+) %", result.setup["notes"][0])
    assert int(stated[1]) == round(100 * trial.win_rate.value)


def test_a_trial_is_played_once_whatever_parameters_are_set(monkeypatch):
    rules = rules_of("classic", NEAR)
    first = net_trial(EXPERT, rules)
    monkeypatch.setattr(net_trials, "_play", None)
    assert net_trial(load_strategy("expert:freeze_at=3"), rules) == first


def test_par_is_a_third_with_three_sides_and_long_games_are_fewer():
    trial = net_trial(EXPERT, rules_of("classic-3", {"target": 60_000}))
    assert trial.par == pytest.approx(1 / 3) and 30 <= trial.games < 500


def test_advice_comes_from_the_better_player_and_says_so_first(command):
    position = ["--hand", "KK45789QJ2", "--melds", "999 QQQ", "--drawn", "--rollouts", 8]
    outcome = command("advise", *position, "--set", "pure_sevens_and_aces=true")
    text = " ".join(outcome.out.split())
    assert "So this advice comes from club." in text and "In a trial of" in text
    assert text.index("expert is weaker than club") < text.lower().index("discard")


def test_a_review_comes_from_the_better_player_too():
    (record,) = simcore.replay("greedy", "greedy", set={**FAR, "max_deals": 1})
    assert simcore.review(record, seat=0).setup["caution"].endswith("So this review comes from club.")


@pytest.mark.parametrize(
    ("change", "named", "players"),
    [(NEAR, (), {"club", "expert"}), (FAR, (), {"club"}), (FAR, "expert", {"expert"})],
)
def test_tips_leave_out_a_weak_net_unless_it_is_named(change, named, players):
    result = simcore.tips("freeze-big-piles", set=change, strategy=named, against="greedy", games=4)
    assert set(result.rows["strategy"]) == players
    assert "In a trial of" in result.setup["notes"][0]
    assert result.setup.get("caution", "").startswith("expert is weaker than club") == (change is FAR)


FAR_RULES = DATA / "far-rules-3.toml"


def words(outcome):
    assert outcome.code == 0, outcome.err
    return " ".join(outcome.out.split())


def test_where_expert_loses_to_club_it_takes_no_seat_by_default():
    assert simcore.leaks("random", rules=FAR_RULES, games=30).teacher == "club"
    tips = simcore.tips("count-cards", rules=FAR_RULES, games=6)
    assert set(tips.rows["strategy"]) == {"club"}
    result = simcore.variants(FAR_RULES, f"{FAR_RULES}:max_deals=19", games=6)
    assert set(result.by_player["player"]) == {"club"} and "plays alone" in result.setup["caution"]


def test_where_expert_loses_to_club_it_says_so_first_when_it_is_named(command):
    text = words(command("compare", "expert", "greedy", "--rules", FAR_RULES, "--games", 30))
    assert text.index("expert is weaker than club") < text.index("of the games")
