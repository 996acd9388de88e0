"""sweep, tournament, variants and tips, and stopping early."""

import shlex

import pytest

import simcore
from simcore.experiments.tips.files import built_in_tips
from simcore.experiments.variants.rules import single_changes
from simcore.plugins.loading import load_strategy
from simcore.rules.loading import differences
from tests.support import rules_of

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


def test_a_sweep_names_the_best_and_measures_it_again(command):
    words = ("meld-early", "freeze_at=never,1..3:2,60", "--against", "greedy", "--games", "4k", "--json")
    result = command("sweep", *words).json
    rates = {row["params"]["freeze_at"]: row["win_rate"] for row in result["rows"]}
    assert list(rates) == [1, 3, 60, "never"]
    assert rates[3] == simcore.compare("meld-early:freeze_at=3", "greedy", games=4000).win_rate._asdict()
    assert [result["best"]["params"], *result["tied"]] == [{"freeze_at": 60}, {"freeze_at": "never"}]
    assert result["best"]["win_rate"] != rates[60] and not result["depends_on_opponent"]


def test_a_sweep_says_when_the_best_depends_on_the_opponent_or_nothing_changes(command):
    values = {"hold_pair_from": "always,never"}
    assert not simcore.sweep("club", values, against=["club"], games=200).depends_on_opponent
    holding = simcore.sweep(
        "club", {"opening_wilds_from": [100, 129]}, against=["club", "greedy"], games=30_000
    )
    assert holding.depends_on_opponent
    assert (
        "very same games"
        in command("sweep", "meld-early", "freeze_at=2,9", "--rules", "icelandic", "--games", 20).out
    )


@pytest.mark.parametrize(("rules", "matches"), [("classic", 6), ("classic-3", 12)])
def test_a_tournament_ranks(command, rules, matches):
    result = command(
        "tournament", "random", "greedy", "club", "greedy", "--rules", rules, "--games", 1500, "--json"
    ).json
    assert [row["strategy"].split()[0] for row in result["ratings"]] == ["club", "greedy", "greedy", "random"]
    assert all(row["elo"]["low"] < row["elo"]["value"] < row["elo"]["high"] for row in result["ratings"])
    assert len(result["matches"]) == matches and result["cycles"] == []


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


def came_back(game):
    totals, behind = game["start_scores"], 0
    for deal in game["deals"]:
        totals = [total + points for total, points in zip(totals, deal["points"], strict=True)]
        behind = max(behind, max(totals) - totals[game["winner"]])
    return 5 * behind >= max(totals)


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


def test_the_verdicts_of_tips_differ(command, write):
    own = """
        [[tip]]
        name = "freeze-always"
        follow = { freeze_at = 1 }
        instead = { freeze_at = "never" }
        [[tip]]
        name = "same"
        follow = { freeze_at = 9 }
        instead = { Freeze-At = 9 }
        [[tip]]
        name = "rare"
        follow = { freeze_at = 27 }
        instead = { freeze_at = "never" }
        [[tip]]
        name = "small"
        follow = { freeze_at = 12 }
        instead = { freeze_at = 11 }
    """
    words = ("--strategy", "meld-early", "--against", "greedy", "--games", 2000, "--json")
    rows = command("tips", write("own.toml", own), *words).json["rows"]
    assert [row["verdict"] for row in rows] == ["hurts", "never-applied", "negligible", "undecided"]
    assert rows[0]["fired_rate"] > rows[3]["fired_rate"] > rows[2]["fired_rate"] > rows[1]["fired_rate"] == 0
    assert rows[3]["more_games"] > 0 and rows[1]["replay"] == ""
    example = int(rows[2]["replay"].split()[-1])
    followed, ignored = (
        list(simcore.replay(rows[2][key], "greedy", f"0-{example}")) for key in ("follow", "instead")
    )
    assert [a["deals"] == b["deals"] for a, b in zip(followed, ignored, strict=True)] == [True] * example + [
        False
    ]


@pytest.mark.parametrize(("rules", "main", "every"), [("classic", 6, 19), ("american", 8, 8)])
def test_every_built_in_tip_applies_somewhere(rules, main, every):
    assert len(simcore.tips(rules=rules, games=2, strategy="club").rows) == 2 * main
    rows = simcore.tips(all=True, rules=rules, strategy="club", against="club", games=200).rows
    assert len(rows) == every and (rows["fired_rate"] > 0).all()
    assert all(tip.parameters <= load_strategy("club").plugin.parameters.keys() for tip in built_in_tips())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("sweep club discard_low=0..4:0.000000001", "4,000,000,001 matchups"),
        ("sweep club out_lead=1..200 permit_below=1..100", "20,000 matchups"),
        ("tournament " + "greedy " * 150, "11,175 matchups"),
        ("sweep club freeze_at=9..2", "upward"),
        ("sweep club freeze_at=1..99", "from 1 to 40"),
        ("sweep club freze_at=1", "Did you mean 'freeze_at'"),
        ("sweep club freeze_at=", "needs values"),
        ("tournament club", "two or more"),
        ("tournament club greedy --start-scores 0:100", "level start"),
        ("variants classic", "two or more"),
        ("variants classic bga --strategy greedy --retune", "has none"),
        ("tips open-erly", "Did you mean 'open-early'"),
        ("tips open-early --strategy meld-early", "not a parameter of meld-early"),
        ("tips --strategy greedy", "has no parameters for"),
        ("compare club greedy --precision 0", "percentage points"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_input(command, words, message):
    outcome = command(*words.split())
    assert outcome.code == 2 and message in outcome.err
