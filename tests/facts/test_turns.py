"""The table of turns agrees with the second referee's own replay of the same games."""

import copy
import random
from collections import Counter

import pandas as pd
import pytest

import simcore
from simcore.storage import result_files
from tests.oracle.cards import NATURALS, POINTS, WILDS, count_wilds, read_cards
from tests.oracle.deals import Deal
from tests.oracle.melds import canastas, opening_minimum
from tests.oracle.presets import options_of
from tests.oracle.turns import is_frozen
from tests.support import random_rules


def before_the_draw(deal):
    rules, seat, players = deal.rules, deal.seat, deal.rules["players"]
    side, next_seat = deal.side_of(seat), (seat + 1) % players
    hand, ours, theirs = deal.hands[seat], deal.melds[side], deal.melds[deal.side_of(next_seat)]
    totals = deal.totals[side], deal.totals[deal.side_of(next_seat)]
    return {
        "seat": seat,
        "side": side,
        "pile": len(deal.pile),
        "pile_wilds": count_wilds(deal.pile),
        "frozen": bool(is_frozen(deal.position())),
        "stock": len(deal.stock),
        "hand": len(hand),
        "wilds": count_wilds(hand),
        "pairs": sum(hand.count(rank) >= 2 for rank in NATURALS),
        "sevens": hand.count("7"),
        "partner_hand": len(deal.hands[(seat + rules["sides"]) % players]) * (players > rules["sides"]),
        "next_hand": len(deal.hands[next_seat]),
        "shortest_opponent_hand": min(
            len(one) for at, one in enumerate(deal.hands) if deal.side_of(at) != side
        ),
        "we_opened": bool(ours),
        "their_melds": len(theirs),
        "our_canastas": len(canastas(ours)),
        "their_longest": max((len(meld) for meld in theirs.values() if len(meld) < 7), default=0),
        "our_threes": len(deal.threes[side]),
        "our_minimum": opening_minimum(rules, totals[0], deal.number),
        "game_lead": totals[0] - totals[1],
    }


def about_the_discard(deal, seat, card, thrown):
    """The deal stands just after the discard, and `thrown` just before it."""
    if not card:
        return {"held": 0, "in_pile": 0, "next_threw": 0, "is_wild": False}
    next_seat = (seat + 1) % deal.rules["players"]
    facts = {
        "held": deal.hands[seat].count(card) + 1,
        "in_pile": deal.pile.count(card) - 1,
        "next_threw": min(thrown[next_seat][card], 15),
        "i_threw": min(thrown[seat][card], 15),
        "is_wild": card in WILDS,
        "card_points": POINTS.get(card, 0),
    }
    if card in NATURALS:
        facts["their_meld"] = len(deal.melds[deal.side_of(next_seat)].get(card, ()))
        facts["our_meld"] = len(deal.melds[deal.side_of(seat)].get(card, ()))
    return facts


def expected_rows(record):
    rules = options_of(record)
    totals = record["start_scores"]
    for number, recorded in enumerate(record["deals"], 1):
        deal = Deal(rules, read_cards(recorded["deck"]), recorded["first"], totals, number)
        thrown, turns, points = [Counter() for _ in deal.hands], recorded["turns"], recorded["points"]
        for index, turn in enumerate(turns):
            seat, side, card = deal.seat, deal.side_of(deal.seat), turn.get("discard") or ""
            ready = copy.deepcopy(deal)
            ready.hands[seat] += ready.packets[seat]
            ready.table_threes(
                seat, int(bool(turn.get("keep_three"))), rules["last_three_stays"] and bool(deal.stock)
            )
            row = before_the_draw(ready)
            deal.play_turn(turn)
            if turn.get("pass"):
                continue
            margin = points[side] - max(points[:side] + points[side + 1 :])
            is_level = record["winner"] is None and record["scores"][side] == max(record["scores"])
            yield (
                row
                | about_the_discard(deal, seat, card, thrown)
                | {
                    "game": record["game"],
                    "deal": number,
                    "turn": index + 1,
                    "own_turn": index // rules["players"] + 1,
                    "strategy": record["strategies"][seat],
                    "took": "take" in turn,
                    "just_took": "take" in turn,
                    "opened": not row["we_opened"] and bool(deal.melds[side]),
                    "went_out": bool(deal.went_out[side] or deal.special[side]),
                    "discard": card,
                    "next_took": any("take" in following for following in turns[index + 1 :][:1]),
                    "deal_margin": margin,
                    "won_deal": margin > 0,
                    "won": 1 / record["scores"].count(max(record["scores"]))
                    if is_level
                    else record["winner"] == side,
                }
            )
            thrown[seat][card] += 1
        totals = [total + gain for total, gain in zip(totals, points, strict=True)]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("rules", ["classic", "classic-3", "american-current", "american-league", *range(12)])
def test_every_turn_is_as_the_second_referee_sees_it(rules):
    rules = random_rules(random.Random(rules)) if isinstance(rules, int) else rules
    result = simcore.compare("club", "greedy", rules=rules, games=3, seed=4, per_turn=True)
    records = simcore.replay("club", "greedy", rules=rules, seed=4, game=f"0-{result.games - 1}")
    expected = [row for record in records for row in expected_rows(record)]
    for row, wanted in zip(result.per_turn.to_dict(orient="records"), expected, strict=True):
        assert {name: row[name] for name in wanted} == wanted


def test_what_was_possible():
    turns = simcore.compare("plain", "club", games=200, per_turn=True).per_turn
    plain, club = turns.query("strategy == 'plain'"), turns.query("strategy == 'club'")
    for could, did in (("could_take", "took"), ("could_open", "opened"), ("could_go_out", "went_out")):
        assert (plain[could] == plain[did]).all(), "`plain` does whatever it can."
        assert (club[could] >= club[did]).all()
    assert (club["could_take"] > club["took"]).any() and (club["could_go_out"] > club["went_out"]).any()
    following = turns.shift(-1)
    same_deal = following["turn"] == turns["turn"] + 1
    newly_frozen = following["frozen_for_all"].eq(True) & (~turns["frozen_for_all"] | turns["took"])
    assert (turns["froze"] == newly_frozen)[same_deal].all() and turns["froze"].any()
    assert following["could_take"][same_deal & turns["feeds"] & (following["hand"] > 1)].all()
    assert (turns["live"] + turns["held"] + turns["in_pile"] <= 8).all()


@pytest.mark.parametrize("has_parquet", [True, False])
def test_the_turns_are_saved_and_come_back(has_parquet, command, tmp_path, monkeypatch):
    monkeypatch.setattr(result_files, "has_parquet", lambda: has_parquet)
    assert command("compare", "club", "greedy", "--games", 20, "--keep-turns", "--out", tmp_path).code == 0
    file = tmp_path / ("per_turn.parquet" if has_parquet else "per_turn.csv")
    played = simcore.compare("club", "greedy", games=20, per_turn=True).per_turn
    pd.testing.assert_frame_equal(simcore.load_run(tmp_path).result.per_turn, played, check_categorical=False)
    file.unlink()
    assert simcore.load_run(tmp_path).result.per_turn is None


def test_too_many_turns_are_refused_at_once(command, played):
    assert "--out DIR" in command("compare", "club", "greedy", "--keep-turns").err
    with pytest.raises(simcore.BadInput, match="at most 100,000 games"):
        simcore.compare("club", "greedy", games="1e6", per_turn=True)
    assert played.take() == 0


def test_the_interpreter_notes_the_same_turns():
    question = {"rules": "american-current", "set": {"max_deals": 1}, "games": 2, "per_turn": True}
    with simcore.uncompiled():
        interpreted = simcore.compare("club", "greedy", **question).per_turn
    pd.testing.assert_frame_equal(interpreted, simcore.compare("club", "greedy", **question).per_turn)
