import json
import random
import re
import shlex
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.stats import binomtest, hypergeom

import simcore
from simcore.advice.likely_counts import with_likely_counts
from simcore.advice.measuring import Measurement
from simcore.advice.rollout_pool import RolloutPool, Workbench
from simcore.api import JOKER, KING, NO_CARDS, RED_THREE, Cards, blank_hand_model
from simcore.equity.model import self_play_equity
from simcore.notation.position.reading import read_position
from simcore.notation.position.recorded import recorded_position
from simcore.plugins.loading import load_strategy
from simcore.referee.check import answer_turn
from tests.support import PRESETS, matchup, timeless

EXAMPLE = 'advise --hand "A Q 777 5555 444" --pile "9 K 6" --their-melds JJJ2 --score 1200 --their-score 2900 --drawn'
MOVE_KEYS = ("take", "meld", "discard", "special", "pass")


def keys_of(move):
    return {key: move[key] for key in MOVE_KEYS if key in move}


def best(**position):
    return keys_of(simcore.advise(position, rollouts=600).to_json()["moves"][0])


def test_the_example_is_the_same_on_any_threads_and_from_a_file(command, write, tmp_path):
    words = [*shlex.split(EXAMPLE), "--rollouts", 200, "--json", "--try", "lay 777 5555 444 and throw A"]
    answer = command(*words, "--jobs", 1, "--out", tmp_path / "run").json
    assert timeless(answer) == timeless(command(*words, "--jobs", 3).json)
    assert command("report", tmp_path / "run", "--json").json == answer
    assert command(*shlex.split(answer["command"])[1:], "--json").json["moves"] == answer["moves"]
    rates = [move["win_rate"]["value"] for move in answer["moves"][1:]]
    assert rates == sorted(rates, reverse=True) and min(move["rollouts"] for move in answer["moves"]) < 200
    (tried,) = (move for move in answer["moves"] if move["is_tried"])
    assert keys_of(tried) == {"meld": ["444", "5555", "777"], "discard": "A"} and tried["rollouts"] == 200
    assert {move["discard"] for move in answer["moves"]} >= set("AQ")
    file = write(
        "position.toml",
        "\n".join(f"{key} = {json.dumps(value)}" for key, value in answer["position"].items()),
    )
    again = command("advise", file, *words[-5:]).json
    assert again["moves"] == answer["moves"]
    assert simcore.advise(answer["position"], rollouts=200).position == answer["position"]


@pytest.mark.filterwarnings("ignore:must_ask has no effect")
@pytest.mark.parametrize("preset", PRESETS)
def test_every_play_offered_is_legal(preset):
    rng, asked = random.Random(preset), 0
    (record,) = simcore.replay("club", "random", rules=preset, set={"max_deals": 2})
    turns = [
        (deal, turn, move)
        for deal, one in enumerate(record["deals"], 1)
        for turn, move in enumerate(one["turns"], 1)
    ]
    takes = [turn for turn in turns if "take" in turn[2]]
    for deal, turn, played in rng.sample(turns, 4) + rng.sample(takes, min(len(takes), 2)):
        drawn = "take" not in played and "pass" not in played
        answer = simcore.advise(
            record, deal=deal, turn=turn, drawn=drawn, strategy="club", rollouts=2
        ).to_json()
        known = {key: answer["position"][key] for key in ("hand", "melds", "pile", "score", "has_melded")}
        known["their_melds"] = answer["position"]["their_melds"].replace("/", " ").split()
        if "foot_down" in answer["position"]:
            del known["has_melded"], known["their_melds"]
            known |= {"foot_down": answer["position"]["foot_down"], "deal": deal}
        for move in filter(None, map(keys_of, answer["moves"])):
            case = {"rules": preset, **known, **move}
            if (
                "foot_down" in known
            ):  # A play leaves the rest to what the foot holds, and to the partner's answer.
                case["set"] = {"must_ask": False}
                if "discard" not in move and known["foot_down"]:
                    case |= {"foot": "3b 3b", "discard": "3b"}
            assert answer_turn(case)["legal"], (known, move)
            asked += 1
        assert sum(move["is_played"] for move in answer["moves"]) == 1
    assert asked > 10


def test_a_record_gives_away_nothing_that_the_seat_cannot_know():
    (record,) = simcore.replay("expert", "expert")
    cards = record["deals"][0]["deck"].split()
    hidden = [place for place in [*range(11, 44), *range(60, 108)] if cards[place] != "3r"]
    for place, card in zip(hidden, [cards[place] for place in reversed(hidden)], strict=True):
        cards[place] = card
    other = {**record, "deals": [{**record["deals"][0], "deck": " ".join(cards)}]}
    answers = [
        simcore.advise(one, turn=1, drawn=True, rollouts=50).to_json()["moves"] for one in (record, other)
    ]
    assert answers[0] == answers[1]


def test_with_a_blank_model_hidden_cards_are_dealt_without_bias(monkeypatch):
    monkeypatch.setattr("simcore.search.memory.hand_model_for", lambda *_: blank_hand_model())
    given = {
        "hand": "KKK 4455 Jo",
        "pile": "9 ? ? ? 6",
        "known": "/ KK",
        "hand_sizes": [11, 8, 5],
        "threes": "3r",
    }
    position, count = read_position(given), 4000
    table = RolloutPool(position, Workbench(load_strategy("greedy"), position.rules, None), 0)
    deals = [table.deal(number) for number in range(count)]
    for game in deals[:200]:
        stock = map(Cards.each, list(game.deck)[108 - game.table.stock : 108])
        whole = sum([*game.hands, *stock], NO_CARDS) + game.table.pile + Cards.of(RED_THREE)
        assert whole == game.table.rules.deck and game.hands[2].count(KING) >= 2
        assert not game.table.pile.wilds and not any(RED_THREE in hand for hand in game.hands)
    unseen = 108 - 8 - 2 - 2 - 1
    # The pile is dealt from all but 11 wilds and 3 red threes; a hand from what it leaves, but for the red threes.
    trials = [
        (hypergeom(unseen - 14, 3, 3), [game.table.pile.count(KING) for game in deals]),
        (hypergeom(unseen - 6, 11, 11), [game.hands[1].wilds for game in deals]),
        (hypergeom(unseen - 6, 3, 6), [game.hands[2].count(JOKER) for game in deals]),
        (hypergeom(position.game.table.stock, 3, 1), [int(RED_THREE in game.deck[107]) for game in deals]),
    ]
    for exact, found in trials:
        for copies in range(4):
            assert binomtest(found.count(copies), count, exact.pmf(copies)).pvalue > 0.001


def test_plays_get_the_same_rollouts_side_by_side_as_one_at_a_time():
    position = read_position({"hand": "KK45789QJ2", "melds": "AAA", "drawn": True})
    with ThreadPoolExecutor(2) as threads:
        model = self_play_equity(matchup("expert", "expert", "classic"), threads)
        pool = RolloutPool(position, Workbench(load_strategy("expert"), position.rules, threads), 0)
        first, second = pool.search(2, deals=0).result().ranked[:2]
        together = Measurement(pool, model).play_each_up_to([(first, 150), (second, 20), (first, 10)])
        in_turn = Measurement(pool, model)
        in_turn.play_up_to([first, second], 20)
        (alone,) = in_turn.play_up_to([first], 150)
    assert [play.rollouts for play in together] == [150, 20, 150]
    assert np.array_equal(together[0].rows, alone.rows)


def test_it_takes_a_rich_pile_and_does_not_feed_one():
    pile = "4 5 5 6 7 8 8 9 9 9 T T J Q Q A A"
    assert best(hand="KK 4 5 6 7 8", melds="QQQ 999 AAA", their_melds="TTT2", pile=f"2 {pile} K")["take"] == [
        "KK"
    ]
    assert (
        best(hand="K J T 3b", melds="QQQ 999", their_melds="TTT2 KKK JJJ", pile=pile, drawn=True)["discard"]
        == "3b"
    )
    move = best(hand="K T 44 6", melds="QQQ 999", their_melds="TTT2 KKK", pile=pile, drawn=True)
    assert move["discard"] not in "KT"


def test_it_leads_with_the_weightiest_decision_and_shows_the_draw(command):
    words = [
        "advise",
        "--hand",
        "KK456789J",
        "--melds",
        "QQQ 999",
        "--their-melds",
        "TTT2",
        "--rollouts",
        800,
    ]
    words += ["--pile", "2 4 5 5 6 7 8 8 9 J Q A A K"]
    answer = command(*words, "--json").json
    first, *others = answer["decisions"]
    assert (first["kind"], first["answer"], first["rival"]) == ("pile", "take the pile", "draw")
    (draw,) = (move for move in answer["moves"] if move["play"] == "draw")
    assert first["lead"] == draw["behind"] and first["lead"]["low"] > 0.03
    assert all(other["lead"]["value"] < first["lead"]["value"] for other in others)
    assert re.search(r"Take the pile: [\d.]+ points better than drawing\.", command(*words).out)


@pytest.mark.parametrize(
    ("position", "kind", "reason"),
    [
        (
            {
                "hand": "K 4",
                "melds": "QQQ 999",
                "their_melds": "TTT2 KKK",
                "pile": "5 5 6 6 7 7 8 8 J J A A 4 4 4",
            },
            "discard",
            "the next player takes the pile",
        ),
        (
            {"hand": "777 4 9", "melds": "QQQQQ22 KKKKKKK", "pile": "5 6 8", "stock": 1, "rules": "american"},
            "discard",
            "fined for holding three sevens",
        ),
        (
            {
                "hand": "999 4",
                "melds": "KKKKK22 AAA",
                "their_melds": "QQQQQQ 888888 JJJ",
                "score": 4700,
                "their_score": 4600,
            },
            "going-out",
            "the game in this deal",
        ),
    ],
)
def test_the_reason_is_the_measured_cause(position, kind, reason):
    decisions = simcore.advise(position, drawn=True, rollouts=800).decisions.set_index("kind")
    assert reason in decisions.loc[kind, "reason"]


def test_a_close_decision_is_never_said_to_hardly_matter_on_few_rollouts(command):
    text = command("advise", "--hand", "4 5 6 8 9 J Q", "--drawn", "--rollouts", 20).out
    assert "too close to call" in text and "hardly matters" not in text


def test_a_play_that_goes_out_is_labelled(command):
    words = ["--hand", "999 4", "--melds", "KKKKK22", "--drawn", "--score", 4900, "--rollouts", 100]
    assert "(goes out and wins the game" in " ".join(command("advise", *words).out.split())


@pytest.mark.parametrize("seed", range(6))
def test_a_win_at_once_beats_playing_on_that_also_won_every_rollout(seed):
    position = {"hand": "999 4", "melds": "KKKKKJoJo", "drawn": True, "score": 4900}
    moves = simcore.advise(**position, rollouts=20, seed=seed).moves
    assert moves["win_rate"].iloc[1] == 1 and moves["ends_deal"].iloc[0]


def test_a_win_at_once_is_not_called_too_close(command):
    words = ["--hand", "999 4", "--melds", "KKKKKJoJo", "--drawn", "--score", 4900, "--rollouts", 20]
    text = " ".join(command("advise", *words).out.split())
    assert "End the deal now, because that wins the game." in text and "too close to call" not in text


def test_it_goes_out_to_win_the_game_and_not_to_lose_it():
    position = {"hand": "999 4", "melds": "KKKKK22", "their_melds": "QQQQQQQ 888", "drawn": True, "pile": "5"}
    assert best(**position, score=4700, their_score=3000) == {"meld": ["999"], "discard": "4"}
    assert "meld" not in best(**position, score=4200, their_score=4800, hand_sizes="9,14,9")


def test_few_candidates_for_a_huge_hand_and_a_pile_not_all_known():
    hand = "444 5555 66 777 88 9999 TT JJJ QQ K A 22 Jo"
    for more in ({"drawn": True}, {"pile": "6 7 9"}, {"drawn": True, "melds": "KKKK AAA"}):
        assert 10 < len(simcore.advise(hand=hand, rollouts=2, **more).moves) <= 20
    moves = simcore.advise(hand="KK 4 5", melds="999", pile="? ? ? K", rollouts=20).to_json()["moves"]
    assert sorted(map(keys_of, moves), key=len) == [{}, {"take": ["KK"]}]


@pytest.mark.parametrize("preset", ["classic-3", "american", "american-current"])
def test_a_real_position_can_be_typed_in(preset):
    (record,) = simcore.replay("club", "club", rules=preset, set={"max_deals": 3})
    for deal, one in enumerate(record["deals"], 1):
        for turn in range(5, len(one["turns"]) + 1):
            keys = recorded_position(record, deal, turn, False).to_json()
            assert read_position({"rules": preset, **keys}).to_json() == keys


def test_cards_with_no_other_place_are_taken_to_lie_in_the_pile():
    found = read_position({"hand": "KK 88 5 4 2 J 9 9 6", "pile": "7 K", "stock": 30}).to_json()
    assert (found["hand_sizes"], found["pile"].count("?"), found["threes"]) == ([11, 11, 11], 30, "3r")


def test_the_figures_of_one_answer_agree(command, tmp_path):
    line = """advise --hand "QQQ 5" --melds "KKKKKKK 999" --their-melds "AAA 888" --pile "4 6" --drawn
        --hand-sizes 3,3,3 --score 1000 --their-score 2200 --set deals=3 --deal 3 --rollouts 600 --json"""
    answer = command(*shlex.split(line)).json
    best, *others = answer["moves"]
    assert 0 < best["win_rate"]["value"] < 0.3 and answer["decisions"]
    for move in others:
        gap = best["win_rate"]["value"] - move["win_rate"]["value"]
        assert move["behind"]["value"] == pytest.approx(gap, abs=1e-9)
        assert 0 <= move["win_rate"]["low"] <= move["win_rate"]["high"] <= 1
    for decision in answer["decisions"]:
        assert decision["lead"] in [move["behind"] for move in others]


def test_the_lead_among_equal_plays_is_not_overstated():
    """Every card is alone and of the same value, so the plays are equal, and the best one's true lead is nothing."""
    position = {
        "hand": "8 9 T J Q K",
        "drawn": True,
        "set": {"deals": 1},
        "hand_sizes": "11,11,11",
        "stock": 66,
    }
    leads = [
        simcore.advise(position, strategy="random", rollouts=60, seed=seed).moves["behind"].iloc[1:].mean()
        for seed in range(25)
    ]
    assert abs(np.mean(leads)) < 2.5 * np.std(leads) / 5


def test_the_reason_may_be_the_threes():
    position = {"hand": "AAA 4 5 6 7 8 9 T J Q", "their_melds": "KKKKKKK 888", "pile": "4 6", "drawn": True}
    decision = simcore.advise(position, stock=0, threes="3r 3r 3r 3r", rollouts=100).decisions.iloc[0]
    assert "threes score 800 points on average, against -800" in decision["reason"]


def test_a_silly_alternative_does_not_lead_the_answer():
    position = {
        "rules": "american",
        "hand": "777 4 5 9 J Q",
        "melds": "KKK 888",
        "pile": "5 6 8",
        "drawn": True,
    }
    decisions = simcore.advise(position, rollouts=400).decisions
    assert decisions["kind"].tolist() == ["discard", "melding"]


def test_what_is_not_given_is_drawn_afresh_as_real_play_makes_likely():
    position = read_position(
        {"hand": "KK 4 5 9", "melds": "QQQQ2 888 AAA", "their_melds": "JJJJ 777 6662", "pile": "9"}
    )
    with ThreadPoolExecutor(2) as threads:
        pictures = self_play_equity(matchup("club", "club"), threads).pictures
    pool = RolloutPool(
        with_likely_counts(position, pictures), Workbench(load_strategy("club"), position.rules, None), 0
    )
    games = [pool.deal(number) for number in range(300)]
    assert len({game.table.stock for game in games}) > 10
    assert (
        1
        < np.mean([game.table.sides[0].threes.size + game.table.sides[1].threes.size for game in games])
        < 3.5
    )
    assert 4 < np.mean([game.hands[1].size for game in games]) < 11
    for game in games:
        places = [
            *game.hands,
            game.table.pile,
            *map(Cards.each, list(game.deck)[108 - game.table.stock : 108]),
        ]
        places += [cards for side in game.table.sides for cards in (side.threes, side.melds.cards)]
        assert sum(places, NO_CARDS) == game.table.rules.deck


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--pile 9", "needs the hand"),
        ("--hand KKKKK --pile KKKK", "9 kings"),
        ("--hand KK4 --melds 99", "could never lie"),
        ("--hand KK4 --pile '9 ?'", "face up"),
        ("--hand KK4 --score 5200", "game is over"),
        ("--hand 'KK4 3r'", "tabled"),
        ("--hand KK4 --stock 107", "more than there are"),
        ("--hand KK4 --stock 5 --hand-sizes 2,2,2", "with no place"),
        ("--hand KK4 --stock 1 --threes none --their-threes none", "cannot all lie"),
        ("--hand KK4 --hand-sizes 2,2", "each of 3"),
        ("--hand KK4 --hand-sizes 1,9,9 --known QQ", "more cards of a player"),
        ("--hand KK4 --their-melds 'QQQ QQQ'", "one too many"),
        ("--hand KK4 --stock 90", "more than there are"),
        ("--hand KK4 --pile '7 3r'", "cannot lie on top"),
        ("--hand KK4 --rules classic-2 --melds 777 --has-melded no", "no other player"),
        ("--hand KK42 --melds 999 --pile K --try 'draw, take KK, discard 4'", "never both"),
        ("--hand KK4 --has-melded", "no melds"),
        ("--hand KK4 --drawn --try 'lay KK, discard 4'", "three cards"),
        ("--hand KK4 --try 'discard 4'", "add --drawn"),
        ("--hand KK4 --drawn --try 4", "Write a play like"),
        ("--hand KK4 --history 'threw 4'", "all 4 players"),
        ("--hand KK4 --history 'dropped 4///'", "is not a turn"),
        ("--hand KK4 --turn 3", "Name its file"),
    ],
)
def test_what_cannot_be_is_refused_with_the_reason(command, words, message):
    outcome = command("advise", *shlex.split(words))
    assert outcome.code == 2 and message in outcome.err


def test_the_idea_of_taking_the_pile_needs_no_cards_and_no_discard():
    for idea in ("take the pile", "take KK"):
        moves = simcore.advise(hand="KK 8 5 4", melds="999", pile="7 7 K", tries=[idea], rollouts=20).moves
        (tried,) = moves["play"][moves["is_tried"]]
        assert tried.startswith("take the pile with KK") and "discard" in tried


def test_advice_says_why_the_pile_cannot_be_taken(command):
    outcome = command("advise", "--hand", "K 2 8 5 4", "--melds", "KKK", "--pile", "2 K", "--rollouts", 20)
    assert "A wild in the pile has frozen it, so taking it needs two kings" in " ".join(outcome.out.split())
