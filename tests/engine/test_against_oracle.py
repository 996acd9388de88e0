"""The engine and the plain referee share no code, and must agree."""

import json
import os
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import simcore
from simcore.api import Cards
from simcore.execution.recording import record_games
from simcore.notation.records import judge_record
from simcore.referee.check import answer_turn
from simcore.rules.options import CANASTA, HAND_AND_FOOT
from simcore.rules.options.special_entries import read_entry
from tests import oracle
from tests.support import (
    DATA,
    PRESETS,
    RANKS,
    Pack,
    matchup,
    places_of_stock,
    random_move,
    random_position,
    random_rules,
    random_special_entry,
    random_table_melds,
    rules_of,
)

pytestmark = pytest.mark.filterwarnings("ignore::simcore.rules.loading.RulesWarning")
DISPUTED = [json.loads(line) for line in (DATA / "disputed.jsonl").read_text("utf-8").splitlines()]
RULE_SETS = int(os.environ.get("RULE_SETS", 150))
# These special hands are so loose that a dealt hand is often one.
LOOSE_HANDS = [
    f"loose 900 {groups}"
    for groups in ("2x " * 4 + "1x " * 6, "2x " * 5 + "1x " * 4, "3x 2x 2x 2x " + "1x " * 5)
]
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


@pytest.mark.parametrize(
    ("game", "opponent"), [(CANASTA, "random"), (HAND_AND_FOOT, "random"), (HAND_AND_FOOT, "club")]
)
def test_random_play_under_random_rules_never_sticks_or_loses_a_card(game, opponent):
    """RULE_SETS=2000 makes this the full check. `random` alone would seldom reach the foot, or go out."""
    for seed in range(RULE_SETS):
        rules = random_rules(random.Random(seed), game)
        (log,) = record_games(matchup("random", opponent, rules, seed=seed), range(1))
        assert log.failure is None
        assert oracle.judge_record(log.record()) == {"legal": True}, rules
        for deal in log.deals:
            for state in (deal.start, *(turn.after for turn in deal.turns)):
                assert_all_cards_are_there(state)


@pytest.mark.parametrize(
    ("changes", "happens"),
    [
        (
            {"talon_opener_may_empty": True, "hand_size": 7, "opening_minimums": "50,50,50"},
            lambda turn: not turn.after.hands[turn.seat] and not turn.after.ending,
        ),
        ({"packs": 2}, lambda turn: turn.move.passes and turn.before.table.stock > 0),
        (
            {"more_specials": LOOSE_HANDS, "opening_minimums": "30,30,30"},
            lambda turn: turn.move.special and turn.before.table.sides[turn.seat % 2].melds,
        ),
    ],
    ids=["an opener empties his hand", "the last three stays", "a special hand after the partner opened"],
)
def test_rare_turns_of_the_league_game_are_played_and_accepted(changes, happens):
    logs = list(
        record_games(matchup("random", "random", "american-league", {"deals": 4, **changes}), range(60))
    )
    with_such_a_turn = [
        log for log in logs if any(happens(turn) for deal in log.deals for turn in deal.turns)
    ]
    assert with_such_a_turn and not logs[-1].failure
    for log in with_such_a_turn[:8]:
        assert oracle.judge_record(log.record()) == judge_record(log.record()) == {"legal": True}


@settings(max_examples=400)
@given(seeds)
def test_special_hands_under_random_entries(seed):
    """The hand is dealt to the shape of the first entry, so that it often fits, and often just fails to."""
    rng = random.Random(seed)
    rules = rules_of("american", {"packs": 3, "more_specials": [random_special_entry(rng) for _ in range(4)]})
    pack, hand = Pack(rules.options), []
    ranks = rng.sample(RANKS, len(RANKS)) * 2
    for group in read_entry(rules.options.more_specials[0]).groups:
        if group.kind == "m":
            hand += pack.wilds(rng, group.size)
        else:
            natural, wild = ranks.pop(), rng.choice(["2", "Jo"])
            symbol = {"n": natural, "w": wild, "x": rng.choice([natural] * 4 + [wild])}.get(
                group.kind, group.kind
            )
            hand += pack.take(symbol, group.size)
    case = {"rules": "american", "set": rules.changes, "special_hand": " ".join(hand)}
    assert simcore.score(case)["points"] == oracle.score_side(case)


def assert_all_cards_are_there(game):
    table, rules = game.table, game.table.rules
    places = [table.pile, *game.hands, *game.packets, *game.dealt_talons]
    places += [Cards.each(game.deck[place]) for place in places_of_stock(game)]
    places += [side.melds.all_cards + side.threes for side in table.sides]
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
    options, pack = rules.options, Pack(rules.options)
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
