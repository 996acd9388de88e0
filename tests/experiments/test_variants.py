"""`variants` measures what a rule does, and states only what two unlike players agree on."""

import pytest

import simcore
from simcore.experiments.variants.agreement import DEPENDS, DOES_NOT_FINISH, Finding, agreed_size
from simcore.experiments.variants.rules import single_changes
from simcore.rules.loading import differences
from simcore.stats.intervals import Estimate
from tests.support import rules_of


def came_back(game):
    totals, behind = game["start_scores"], 0
    for deal in game["deals"]:
        totals = [total + points for total, points in zip(totals, deal["points"], strict=True)]
        behind = max(behind, max(totals) - totals[game["winner"]])
    return 5 * behind >= max(totals)


def test_variants_measure_what_the_games_did():
    result = simcore.variants(
        "classic", "classic-3", strategy="greedy", weaker="random", games=60, set={"target": 3000}
    )
    for rules, row in zip(("classic", "classic-3"), result.to_json()["rows"], strict=True):
        games = list(
            simcore.replay("greedy", "greedy", f"0-{row['games'] - 1}", rules=rules, set={"target": 3000})
        )
        sides, points = len(games[0]["scores"]), [p for g in games for d in g["deals"] for p in d["points"]]
        leads = [sorted(game["scores"])[-1] - sorted(game["scores"])[-2] for game in games]
        expected = {
            "winning_margin": sum(leads) / len(games),
            "blowout_rate": sum(2 * lead >= max(g["scores"]) for lead, g in zip(leads, games, strict=True))
            / len(games),
            "comeback_rate": sum(map(came_back, games)) / len(games),
            "first_seat_edge": sum(g["winner"] == g["deals"][0]["first"] % sides for g in games) / len(games)
            - 1 / sides,
            "deal_score_spread": (sum(p * p for p in points) / len(points) - (sum(points) / len(points)) ** 2)
            ** 0.5,
        }
        assert {name: row["measures"][name]["value"] for name in expected} == pytest.approx(expected)
        assert row["measures"]["skill_per_game"]["value"] > row["measures"]["skill_per_deal"]["value"] > 0.5


def test_variants_size_their_differences(write):
    house = write("house.toml", "canastas_to_go_out = 2\ntie = 'draw'")
    result = simcore.variants(
        "classic", house, strategy="greedy", weaker="random", each_change=True, games=4000
    )
    first, canastas, tie, both = result.to_json()["rows"]
    assert (canastas["rules"], tie["rules"]) == ("classic with canastas_to_go_out=2", "classic with tie=draw")
    assert canastas["sizes"]["canastas_per_deal"] == both["sizes"]["canastas_per_deal"] == "much higher"
    assert tie["sizes"]["canastas_per_deal"] == "negligible"
    gap = both["measures"]["turns_per_deal"]["value"] - first["measures"]["turns_per_deal"]["value"]
    assert both["differences"]["turns_per_deal"]["value"] == pytest.approx(gap)


def test_options_that_are_valid_only_together_stay_together():
    classic = rules_of()
    groups = [
        differences(classic.options, rules.options) for rules in single_changes(classic, rules_of("american"))
    ]
    assert (
        ["upcard", "threes"] in groups
        and ["opening_minimums", "opening_steps"] in groups
        and ["splash"] in groups
    )


def test_retuning_is_done_and_reported(command):
    words = ("variants", "classic", "bga", "--strategy", "meld-early:freeze_at=1", "--games", 2000)
    assert "not tuned anew" in command(*words).out
    result = command(*words, "--retune", "--json").json
    assert result["retuned"] and all(row["params"]["freeze_at"] != 1 for row in result["rows"])


def words(outcome):
    assert outcome.code == 0, outcome.err
    return " ".join(outcome.out.split())


@pytest.mark.parametrize(
    ("first", "second", "agreed"),
    [
        (("much lower", -9, -8), ("slightly lower", -2, -1), "slightly lower"),
        (("much lower", -9, -8), ("higher", 2, 3), DEPENDS),
        (("higher", 2, 3), ("negligible", -0.1, 0.1), DEPENDS),
        (("higher", 2, 3), ("not clear", -1, 5), "not clear"),
        (("negligible", -0.1, 0.1), ("negligible", 0, 0.1), "negligible"),
    ],
)
def test_a_change_is_stated_only_if_both_show_it(first, second, agreed):
    findings = [Finding(size, Estimate((low + high) / 2, low, high)) for size, low, high in (first, second)]
    assert agreed_size(findings) == agreed_size(findings[::-1]) == agreed


@pytest.mark.slow
def test_fewer_blow_outs_with_fifteen_cards_is_a_quirk_of_club(command, tmp_path):
    text = words(command("variants", "classic", "classic:hand_size=15", "--games", 3000, "--out", tmp_path))
    assert "The effect on blow-outs depends on who plays" in text
    row = simcore.load_run(tmp_path).result.to_json()["rows"][1]
    assert row["sizes"]["blowout_rate"] == DEPENDS and row["sizes"]["turns_per_deal"].endswith("lower")
    assert (
        list(row["by_player"]) == ["club", "expert"]
        and row["measures"] == row["by_player"]["club"]["measures"]
    )
    assert row["by_player"]["expert"]["differences"]["blowout_rate"]["high"] > 0


@pytest.mark.slow
def test_a_change_of_net_does_not_pass_for_an_effect_of_the_rules():
    """Ten points more for a canasta change next to nothing, but they make `expert` play with its general net."""
    row = simcore.variants("classic", "classic:natural_canasta=510", games=3000).to_json()["rows"][1]
    expert = row["by_player"]["expert"]
    assert expert["sizes"]["blowout_rate"].endswith("higher")
    assert abs(expert["differences_with_one_net"]["blowout_rate"]) < 0.03
    assert row["sizes"]["blowout_rate"] in ("not clear", "not confirmed")
    assert DEPENDS not in row["sizes"].values()


def test_a_named_strategy_plays_alone_and_rules_change_in_place_as_in_a_file(write):
    file = write("house.toml", "hand_size = 15\nopening_minimums = [15, 50, 90, 150]")
    in_place = "classic:hand_size=15,opening_minimums=15,50,90,150"
    _, one, other = simcore.variants("classic", file, in_place, strategy="club", games=400).to_json()["rows"]
    assert one["measures"] == other["measures"] and list(one["by_player"]) == ["club"]
    assert one["sizes"]["turns_per_deal"].endswith("lower")


def test_rules_that_do_not_finish_are_not_said_to_change_the_game(command):
    question = ("variants", "classic", "classic:target=90000,max_deals=8", "--games", 100)
    text = words(command(*question))
    assert "do not finish" in text and "a game has" not in text
    answer = command(*question, "--json").json
    assert (
        answer["finishes"] == [True, False]
        and answer["rows"][1]["sizes"]["deals_per_game"] == DOES_NOT_FINISH
    )


def test_rule_sets_are_ranked_by_one_measure(command, tmp_path):
    rule_sets = [f"classic:target={target}" for target in (3000, 500, 1500)]
    text = words(
        command("variants", *rule_sets, "--rank", "deals_per_game", "--games", 200, "--out", tmp_path)
    )
    assert f"The lowest is {rule_sets[1]}. The highest is {rule_sets[0]}." in text
    assert simcore.load_run(tmp_path).result.ranking == [rule_sets[1], rule_sets[2], rule_sets[0]]
    assert "Did you mean 'blowout_rate'" in command("variants", *rule_sets, "--rank", "blowout_rat").err
