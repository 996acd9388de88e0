"""`variants` states only what two unlike players agree on, and a weak player is never the default."""

import pytest

import simcore
from simcore.experiments.variants.agreement import DEPENDS, DOES_NOT_FINISH, Finding, agreed_size
from simcore.stats.intervals import Estimate
from tests.support import DATA

pytestmark = pytest.mark.filterwarnings("ignore::simcore.rules.loading.RulesWarning")
FAR_RULES = DATA / "far-rules-3.toml"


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


def test_where_expert_loses_to_club_it_takes_no_seat_by_default():
    assert simcore.leaks("random", rules=FAR_RULES, games=30).teacher == "club"
    tips = simcore.tips("count-cards", rules=FAR_RULES, games=6)
    assert set(tips.rows["strategy"]) == {"club"}
    result = simcore.variants(FAR_RULES, f"{FAR_RULES}:max_deals=19", games=6)
    assert set(result.by_player["player"]) == {"club"} and "plays alone" in result.setup["caution"]


def test_where_expert_loses_to_club_it_says_so_first_when_it_is_named(command):
    text = words(command("compare", "expert", "greedy", "--rules", FAR_RULES, "--games", 30))
    assert text.index("expert is weaker than club") < text.index("of the games")


def test_the_better_player_teaches_or_leaks_says_that_there_is_none(command):
    assert simcore.leaks("club", rules=FAR_RULES, games=30).teacher == "greedy"
    question = ("leaks", "greedy", "--rules", FAR_RULES, "--games", 30)
    assert command(*question, "--json").json["teacher"] is None
    assert "There is no teacher" in words(command(*question))
