"""A special hand that is worth `special_wins` wins the game at once, and older records are read without that rule."""

import json
import random

import pytest

import simcore
from simcore.cards.kinds import SYMBOLS
from simcore.engine.table_rules import whole_deck
from tests import oracle
from tests.support import rules_of

DREAM_HAND = [*"KKKKKQQQQQ2222"]
CARD_POINTS = {"Jo": 50, "2": 20, "A": 20, **dict.fromkeys("4567", 5)}
SPECIALS_ARE_COMMON = {"more_specials": ["easy 400 3x 2x 2x 2x 1x 1x 1x 1x 1x"], "special_wins": 400}
SHOWS_EVERY_HAND = 'BASE = "club"\ndef show_special(view, params):\n    return True'


def dream_record(winner, **changes):
    """A game in which seat 0 shows a dream hand at once, and is still behind on points."""
    deck = whole_deck(rules_of("american-league").options)
    rest = [symbol for card, symbol in enumerate(SYMBOLS) for _ in range(deck.count(card))]
    for symbol in DREAM_HAND:
        rest.remove(symbol)
    random.Random(0).shuffle(rest)
    rest.sort(key=lambda symbol: symbol.startswith("3"))
    order = [*DREAM_HAND[:13], *rest[:39], DREAM_HAND[13], *rest[39:]]
    deal = {"first": 0, "deck": " ".join(order), "turns": [{"seat": 0, "special": True}]}
    record = {"rules": "american-league", "set": {"max_deals": 1, **changes}, "start_scores": [-5000, 8000]}
    points = [8500, -sum(CARD_POINTS.get(symbol, 10) for symbol in rest[:13] + rest[26:39])]
    scores = [start + scored for start, scored in zip(record["start_scores"], points, strict=True)]
    return {**record, "deals": [{**deal, "points": points}], "scores": scores, "winner": winner}


@pytest.fixture
def is_legal(write):
    def verify(record):
        (answer,) = simcore.verify(write("game.jsonl", json.dumps(record)))
        return answer["legal"]

    return verify


def test_a_dream_hand_wins_the_league_game_whatever_the_totals(is_legal):
    record = dream_record(winner=0, special_wins=8500)
    assert record["scores"][0] < record["scores"][1]
    assert (
        is_legal(record)
        and is_legal(dream_record(winner=0))
        and oracle.judge_record(record) == {"legal": True}
    )
    assert not is_legal(dream_record(winner=1, special_wins=8500))


def test_a_record_from_before_the_rule_is_read_without_it(is_legal):
    assert is_legal(dream_record(winner=1))


def test_a_lesser_hand_only_scores(is_legal):
    assert is_legal(dream_record(winner=1, special_wins=8501))
    assert not is_legal(dream_record(winner=0, special_wins=8501))


def test_outright_wins_are_counted_as_the_oracle_judges_them(write):
    player = write("shows.py", SHOWS_EVERY_HAND)
    given = {"rules": "american", "set": SPECIALS_ARE_COMMON, "start_scores": "3000:3000"}
    records = list(simcore.replay(player, "club", "0-59", **given))
    assert all(oracle.judge_record(record) == {"legal": True} for record in records)
    behind = [one for one in records if one["scores"][one["winner"]] < max(one["scores"])]
    assert behind and all(one["deals"][-1]["turns"][-1]["special"] for one in behind)
    wins = [one["strategies"][one["winner"]] != "club" for one in records]
    result = simcore.compare(player, "club", games=60, **given)
    assert result.win_rate.value == pytest.approx(sum(wins) / 60)
    turns = simcore.compare(player, "club", games=60, per_turn=True, **given).per_turn
    # A game may be won outright before the player's first turn.
    won = turns.query("strategy != 'club'").groupby("game")["won"].max()
    assert len(won) > 50 and won.tolist() == [wins[game] for game in won.index]
