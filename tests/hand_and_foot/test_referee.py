"""The rules of Hand and Foot: stated cases, and random turns and scores against the plain referee."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import simcore
from simcore.notation.records import judge_record
from simcore.referee.check import answer_turn
from simcore.rules.options import HAND_AND_FOOT
from tests import oracle
from tests.oracle import hand_and_foot as plain
from tests.oracle.cards import read_group
from tests.oracle.verdicts import Illegal
from tests.support import DATA, Pack, random_rules

pytestmark = pytest.mark.filterwarnings("ignore::simcore.rules.loading.RulesWarning")
CASES = [json.loads(line) for line in (DATA / "hand-and-foot.jsonl").read_text("utf-8").splitlines()]
seeds = st.integers(0, 2**32)


def verdict(answer):
    return {key: answer[key] for key in ("legal", "goes_out", "points") if key in answer}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["note"])
def test_stated_cases(case):
    asked = {key: value for key, value in case.items() if key != "expect"}
    if "deals" in case:
        answers = judge_record(asked), oracle.judge_record(asked)
    elif "points" in case["expect"]:
        answers = simcore.score(asked), {"points": plain.score_side(asked)}
    else:
        answers = answer_turn(asked), plain.judge_turn(asked)
    assert [verdict(answer) for answer in answers] == [case["expect"]] * 2


def test_verify_answers_every_stated_case(command):
    assert command("verify", DATA / "hand-and-foot.jsonl").code == 0


def random_melds(rng, pack, rules, ranks):
    """A table that the plain referee allows, with several melds of a rank where the rules permit."""
    options, melds = oracle.options(rules.preset, rules.changes), []
    for rank in [rng.choice([*ranks, "2"]) for _ in range(rng.choice([0, 1, 3, 6, 9]))]:
        wilds = rng.choice([0, 0, 1, 2])
        cards = pack.take(rank, rng.choice([3, 5, 6, 7, 7, 7, 18]) - wilds) + pack.wilds(rng, wilds)
        try:
            melds = plain.melds.lay_step(options, melds, [read_group("".join(cards))] if cards else [], 0)
        except Illegal:
            continue
    return ["".join(cards) for _, cards in melds]


def random_packet(rng, pack, ranks):
    cards = pack.wilds(rng, rng.choice([0, 0, 1, 2, 3])) + pack.take(
        rng.choice(["3b", "3r"]), rng.randint(0, 1)
    )
    for rank in rng.sample(ranks, rng.randint(1, 2)):
        cards += pack.take(rank, rng.choice([1, 1, 2, 2, 3, 4, 7, 10]))
    return cards


def random_step(rng, hand, ranks, eagerness):
    """Takes groups out of the hand. A rank's cards are sometimes two groups, as for a meld and the next."""
    groups = [
        (rank, [rank] * hand.count(rank)) for rank in ranks if rank in hand and rng.random() < eagerness
    ]
    for rank, cards in list(groups):
        if rng.random() < 0.3:
            groups.append((rank, [cards.pop() for _ in range(rng.randint(0, len(cards)))]))
    for wild in [card for card in hand if card in ("2", "Jo") and rng.random() < eagerness]:
        if not groups or rng.random() < 0.2:
            groups.append((rng.choice([*ranks, "2"]), []))
        rng.choice(groups)[1].append(wild)
    for _, cards in groups:
        for card in cards:
            hand.remove(card)
    return [("" if rank == "2" else f"{rank}:") + "".join(cards) for rank, cards in groups if cards]


def random_turn(rng):
    """A turn case whose move is often legal, and often nearly so."""
    rules = random_rules(rng, HAND_AND_FOOT)
    pack, ranks = Pack(rules.options), rng.sample("4789KA", 3)
    hand = [card for card in random_packet(rng, pack, ranks) if card != "3r"]
    foot = random_packet(rng, pack, ranks) if rng.random() < 0.5 else []
    pile = [
        card
        for _ in range(rng.choice([1, 2, 9]))
        for card in pack.take(rng.choice([*ranks, *ranks, "2", "3r"]))
    ]
    case = {
        "rules": rules.preset,
        "set": rules.changes,
        "hand": " ".join(hand),
        "foot": " ".join(foot),
        "pile": " ".join(pile),
        "melds": random_melds(rng, pack, rules, ranks),
        "deal": rng.randint(1, 5),
        "partner_foot_down": rng.random() < 0.2,
    }
    if pile and rng.random() < 0.4:
        case["take"] = random_step(rng, hand, ranks, 0.7)
        hand += [card for card in pile[-rules.options.take_cards : -1] if card != "3r"]
    case["meld"] = random_step(rng, hand, ranks, rng.choice([0, 0.6, 1, 1]))
    if foot and not hand:
        hand = foot
        case["foot_meld"] = random_step(rng, hand, ranks, rng.choice([0, 0.6, 1]))
    if hand:
        case["discard"] = rng.choice(hand)
    if len(hand) < 2 and rng.random() < 0.5:
        case["answer"] = rng.choice(["yes", "yes", "yes", "no"])
    return case


@settings(max_examples=800)
@given(seeds)
def test_turns_under_random_options(seed):
    turn = random_turn(random.Random(seed))
    assert verdict(answer_turn(turn)) == verdict(plain.judge_turn(turn)), turn


def test_the_random_turns_are_a_fair_trial():
    rng = random.Random(0)
    turns = [random_turn(rng) for _ in range(4000)]
    legal = [(turn, answer) for turn in turns if (answer := plain.judge_turn(turn))["legal"]]
    assert len(legal) > 300
    assert sum(answer["goes_out"] for _, answer in legal) > 3
    assert min(sum(bool(turn.get(step)) for turn, _ in legal) for step in ("take", "meld", "foot_meld")) > 10


@settings(max_examples=300)
@given(seeds)
def test_scores_under_random_options(seed):
    rng = random.Random(seed)
    rules = random_rules(rng, HAND_AND_FOOT)
    pack, ranks = Pack(rules.options), rng.sample("4789KA", 3)
    case = {
        "rules": rules.preset,
        "set": rules.changes,
        "hands": [" ".join(random_packet(rng, pack, ranks))],
        "feet": [" ".join(random_packet(rng, pack, ranks))],
        "melds": random_melds(rng, pack, rules, ranks),
        "threes": " ".join(pack.take("3r", rng.randint(0, 4) * (rules.options.threes == "classic"))),
        "went_out": rng.choice([None, "out"]),
    }
    answer = simcore.score(case)
    assert answer["points"] == sum(answer["items"].values()) == plain.score_side(case)
