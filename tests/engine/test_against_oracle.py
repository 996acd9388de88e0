"""The engine and the plain referee share no code, and must agree."""

import json
import os
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import simcore
from simcore.execution.recording import record_games
from simcore.notation.records import judge_record
from simcore.referee.check import answer_turn
from tests import oracle
from tests.support import (
    DATA,
    PRESETS,
    Pack,
    matchup,
    random_move,
    random_position,
    random_rules,
    random_table_melds,
)

pytestmark = pytest.mark.filterwarnings("ignore::simcore.rules.loading.RulesWarning")
DISPUTED = [json.loads(line) for line in (DATA / "disputed.jsonl").read_text("utf-8").splitlines()]
RULE_SETS = int(os.environ.get("RULE_SETS", 150))
seeds = st.integers(0, 2**32)


def verdict(answer):
    return {key: answer[key] for key in ("legal", "goes_out", "concealed") if key in answer}


@pytest.mark.parametrize("case", DISPUTED, ids=lambda case: case["note"])
def test_disputed_cases(case):
    asked = {key: value for key, value in case.items() if key != "expect"}
    if "points" in case["expect"]:
        assert simcore.score(asked)["points"] == oracle.score_side(asked) == case["expect"]["points"]
    else:
        assert verdict(answer_turn(asked)) == verdict(oracle.judge_turn(asked)) == case["expect"]


@pytest.mark.parametrize("preset", PRESETS)
def test_the_referee_accepts_the_engines_games(preset):
    for log in record_games(matchup("random", "hold-pairs", preset, {"max_deals": 8}), range(6)):
        assert log.failure is None
        assert oracle.judge_record(log.record()) == judge_record(log.record()) == {"legal": True}


def test_random_play_under_random_rules_never_sticks_or_loses_a_card():
    """RULE_SETS=2000 makes this the full check."""
    for seed in range(RULE_SETS):
        rules = random_rules(random.Random(seed))
        (log,) = record_games(matchup("random", "random", rules, seed=seed), range(1))
        assert log.failure is None
        assert oracle.judge_record(log.record()) == {"legal": True}, rules
        for deal in log.deals:
            for game in (deal.start, *(turn.after for turn in deal.turns)):
                assert_all_cards_are_there(game)


def assert_all_cards_are_there(game):
    table, rules = game.table, game.table.rules
    places = [table.pile, *game.hands, *game.waiting_talons, *game.dealt_talons]
    places += list(game.deck)[rules.deck_size - table.stock : rules.deck_size]
    places += [side.melds.cards + side.threes for side in table.sides]
    assert sum(places[1:], places[0]) == rules.deck
    for seat, hand in zip(table.seats, game.hands, strict=True):
        assert hand.holds(seat.known)
    if not game.ending:
        assert [seat.hand_size for seat in table.seats] == [hand.size for hand in game.hands]


@settings(max_examples=800)
@given(seeds)
def test_turns_under_random_options(seed):
    rng = random.Random(seed)
    case = random_position(rng)
    for _ in range(4):
        turn = case | random_move(rng, case)
        assert verdict(answer_turn(turn)) == verdict(oracle.judge_turn(turn)), turn


def test_the_random_turns_are_a_fair_trial():
    rng = random.Random(0)
    answers = [
        oracle.judge_turn((case := random_position(rng)) | random_move(rng, case)) for _ in range(1500)
    ]
    assert sum(answer["legal"] for answer in answers) > 250
    assert sum(answer.get("goes_out", False) for answer in answers) > 15
    assert len({answer.get("reason") for answer in answers}) > 20


@settings(max_examples=400)
@given(seeds)
def test_scores_under_random_options(seed):
    rng = random.Random(seed)
    rules = random_rules(rng)
    options, pack = rules.options, Pack(rules.options.packs)
    case = {
        "rules": rules.preset,
        "set": rules.changes,
        "melds": random_table_melds(rng, pack, options, rng.sample("479KA", rng.randint(0, 4))),
        "threes": "".join(
            pack.take("3r", rng.randint(0, 6)) + pack.take("3b", 2 * (options.threes == "american"))
        ),
        "hands": [
            " ".join(
                c
                for kind in rng.sample(["7", "A", "5", "3b", "3r", "Jo"], 3)
                for c in pack.take(kind, rng.randint(0, 3))
            )
            for _ in range(2)
        ],
        "went_out": rng.choice([None, "out", "concealed"]),
    }
    answer = simcore.score(case)
    assert answer["points"] == sum(answer["items"].values()) == oracle.score_side(case)
