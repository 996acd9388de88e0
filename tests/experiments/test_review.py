"""`review` grades from what the seat knew, finds blunders, and refuses a record that is not a game."""

import json

import pytest

import simcore
from simcore.advice.grading import Cost, grade_play
from simcore.advice.rollout_pool import RolloutPool, workbench_for
from simcore.api import NOTHING
from simcore.engine.state import Move
from simcore.equity.model import self_play_equity
from simcore.experiments.review import decisions as review_decisions
from simcore.notation.position.reading import read_position
from simcore.plugins.loading import load_strategy
from tests.support import card, matchup, melds, timeless

ONE_DEAL = {"deals": 1, "tie": "draw"}
THROWS_JOKERS = """
from simcore.api import JOKER, discards
from strategies import expert

BASE = "expert"

def discard(view, params):
    return JOKER if JOKER in discards(view) and view.pile.size < 4 else expert.discard(view, params)
"""

ALWAYS_REFUSED = """
BASE = "expert"

def ask(view, params):
    return True

def permit(view, params):
    return False
"""


def record_of(first, game=0, rules="classic"):
    return next(simcore.replay(first, "expert", game, rules=rules, set=ONE_DEAL))


@pytest.mark.parametrize("rules", ["classic", "american-league"])
@pytest.mark.slow
def test_a_weak_player_loses_more_and_the_figures_add_up(rules):
    review = simcore.review(record_of("random", rules=rules))
    assert review.luck["cards_low"] < review.luck["cards"] < review.luck["cards_high"]
    # One seat's loss in one deal is too much luck, so the sides are compared over three games.
    seats = [
        *review.seats,
        *(seat for game in (2, 4) for seat in simcore.review(record_of("random", game, rules)).seats),
    ]
    assert sum(seat["loss"] for seat in seats[::2]) > sum(seat["loss"] for seat in seats[1::2])
    weak = review.seats[0]
    assert sum(weak["by_kind"].values()) == pytest.approx(weak["loss"])
    assert sum(review.luck[part] for part in ("start", "own_play", "their_play", "rest")) == pytest.approx(
        review.luck["result"]
    )
    decisions = review.decisions
    assert decisions[["deal", "turn"]].values.tolist() == sorted(decisions[["deal", "turn"]].values.tolist())
    costly = decisions[decisions["grade"] != "fine"]
    assert (costly["loss_low"].where(~costly["by_points"], costly["points_lost"]) > 0).all()


def test_a_thrown_joker_is_found(write):
    player = write("jokers.py", THROWS_JOKERS)
    record = next(
        one
        for game in range(0, 40, 2)
        if '"seat": 0, "discard": "Jo"' in json.dumps(one := record_of(player, game))
    )
    graded = simcore.review(record, seat=0).to_json()["decisions"]
    thrown = next(decision for decision in graded if decision["played"] == {"discard": "Jo"})
    assert thrown["grade"] != "fine" and thrown["best"].get("discard") != "Jo" and thrown["reason"]


@pytest.mark.slow
def test_nobody_is_blamed_for_obeying_a_partner(write):
    records = simcore.replay(write("refuses.py", ALWAYS_REFUSED), "expert", "0-9", set=ONE_DEAL)

    def blamed_for_staying_in(record, turn):
        number = next(place for place, one in enumerate(record["deals"][0]["turns"], 1) if one is turn)
        decisions = simcore.review(record, seat=turn["seat"]).decisions
        decisions = decisions[decisions["turn"] == number]
        return ((decisions["kind"] == "going-out") & (decisions["grade"] != "fine")).any()

    for record in records:
        refused = [
            turn for turn in record["deals"][0]["turns"] if turn.pop("refused", False) and turn.pop("asked")
        ]
        if refused and blamed_for_staying_in(record, refused[0]):
            break
    else:
        pytest.fail("No refusal cost anything.")
    for turn in refused:
        turn["refused"] = True
    assert not blamed_for_staying_in(record, refused[0])


def test_a_partners_no_that_throws_the_game_away_is_a_blunder(write):
    def was_thrown_away(game):
        """Whether both partners were refused in the last deal of a game that its side then lost narrowly."""
        is_refused = {turn["seat"] for turn in game["deals"][-1]["turns"] if turn.get("refused")} == {0, 2}
        return is_refused and 0 < game["scores"][1] - game["scores"][0] < 1000

    game = next(
        filter(
            was_thrown_away, list(simcore.replay(write("refuses.py", ALWAYS_REFUSED), "expert", "0-99"))[::2]
        )
    )
    last = game["deals"][-1]
    before = [total - points for total, points in zip(game["scores"], last["points"], strict=True)]
    decisions = simcore.review({**game, "start_scores": before, "deals": [last]}, seat=2).decisions
    refusals = [turn for turn in last["turns"] if turn["seat"] == 0 and turn.get("refused") and turn["asked"]]
    answers = decisions[decisions["kind"] == "answering"]
    assert len(answers) == len(refusals) and "blunder" in set(answers["grade"])
    assert "asking" in set(decisions["kind"])


def test_a_partner_who_is_asked_while_waiting_for_the_foot_is_reviewed():
    game = next(simcore.replay("club", "club", 4, rules="hand-and-foot", set={"max_deals": 1}, seed=8128))
    assert game["deals"][0]["turns"][-1].items() >= {"seat": 2, "answer": "yes"}.items()
    assert "answering" in set(simcore.review(game, seat=0).decisions["kind"])


def test_keeping_a_three_is_graded():
    record = next(
        one
        for one in simcore.replay("expert", "expert", "0-199", rules="american", set=ONE_DEAL)
        if any(turn.get("keep_three") for turn in one["deals"][0]["turns"][:12])
    )
    number, turn = next(
        pair for pair in enumerate(record["deals"][0]["turns"], 1) if pair[1].get("keep_three")
    )
    decisions = simcore.review(record, seat=turn["seat"]).decisions
    assert number in set(decisions["turn"][decisions["kind"] == "keeping-three"])


@pytest.mark.slow
def test_a_lost_game_is_graded_by_points_and_starts_at_its_true_chance(command, write):
    (record,) = simcore.replay("random", "expert", start_scores="0:4900", set={"max_deals": 1})
    file = write("lost.jsonl", json.dumps(record))
    review = command("review", file, "--seat", 0, "--json").json
    costly = [one for one in review["decisions"] if one["grade"] != "fine"]
    assert review["luck"]["start"] < 0.02 and costly
    assert all(one["by_points"] and one["points_lost"] > 0 for one in costly)
    text = " ".join(command("review", file, "--seat", 0).out.split())
    assert "as good as decided" in text and "no mistakes" not in text


def test_a_terrible_discard_is_not_blamed_on_a_sound_opening():
    pile = "4 4 5 5 6 6 7 7 8 8 T T J J Q"
    given = {"hand": "AAA K 9 9 4 5 6 7 3b", "their_melds": "KKKK QQQ", "pile": pile, "drawn": True}
    position = read_position({**given, "set": ONE_DEAL})
    played = Move(NOTHING, melds("AAA"), card("K"))
    with workbench_for(load_strategy("expert"), position.rules, 2) as workbench:
        equity = self_play_equity(matchup("expert", "expert", "classic", ONE_DEAL), workbench.threads)
        verdicts = grade_play(RolloutPool(position, workbench, 0), equity, played)
    costs = {one.kind: one.cost for one in verdicts}
    assert costs["discard"].grade == "blunder"
    assert costs.get("opening", Cost()).loss.value < costs["discard"].loss.value / 2


def test_it_is_the_same_on_any_threads_and_after_ctrl_c(command, write, tmp_path, monkeypatch):
    words = ["review", write("game.jsonl", json.dumps(record_of("greedy"))), "--seat", 0, "--json"]
    whole = command(*words, "--jobs", 1).json
    review_turn, reviewed = review_decisions._review_turn, []

    def interrupted(*given):
        reviewed.append(given[-1].number)
        if len(reviewed) == 3:
            raise KeyboardInterrupt
        return review_turn(*given)

    monkeypatch.setattr(review_decisions, "_review_turn", interrupted)
    stopped = command(*words, "--jobs", 1, "--out", tmp_path / "run")
    assert stopped.code == 130 and stopped.json["partial"]
    assert stopped.json["decisions"] == whole["decisions"][: len(stopped.json["decisions"])] != []
    assert timeless(command(*words, "--jobs", 3, "--out", tmp_path / "run").json) == timeless(whole)
    assert reviewed.count(reviewed[0]) == 1
    assert timeless(command("report", tmp_path / "run", "--json").json) == timeless(whole)


def test_a_bad_record_is_refused_with_its_place(command, write):
    record = record_of("club")
    deal = record["deals"][0]
    illegal = [*deal["turns"][:2], {**deal["turns"][2], "discard": "3r"}]
    for text, message in [
        (json.dumps({**record, "deals": [{**deal, "turns": illegal}]}), "Deal 1, turn 3: "),
        (json.dumps({**record, "deals": [{**deal, "turns": deal["turns"][:4]}]}), "Deal 1: the turns stop"),
        (json.dumps(record).partition('"seat": 3')[0], "is cut off in deal 1, turn 3"),
    ]:
        outcome = command("review", write("bad.jsonl", text))
        assert outcome.code == 2 and message in outcome.err
    assert "--seat" in command("review", write("good.jsonl", json.dumps(record)), "--seat", 4).err
