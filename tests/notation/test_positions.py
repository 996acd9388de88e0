"""What `advise` assumes of a position, what it doubts, and what it gives back."""

import shlex
from concurrent.futures import Future
from types import SimpleNamespace

import numpy as np
import pytest

import simcore
from simcore.advice.assessment import Assessment
from simcore.advice.rollout_pool import Searched
from simcore.api import NOTHING
from simcore.engine.state import Move
from simcore.equity.deal_model import GROUPS
from simcore.notation.position.reading import read_position
from simcore.notation.position.recorded import recorded_position
from simcore.search.full_rollouts import COLUMNS
from tests.support import position, timeless


def test_open_opponents_are_given_their_talon():
    keys = {"hand": "KKK AA 777 Jo 2 99 5 4", "pile": "Q 8 6 J", "their_melds": "TTTT QQQJo", "drawn": True}
    found = read_position({"rules": "american-current", **keys}).to_json()
    assert found["hand_sizes"] == [11, 13, 11] and found["threes"] and found["their_threes"] != [""]


@pytest.mark.parametrize("preset", ["classic", "classic-2", "american", "american-current"])
def test_what_is_assumed_is_near_to_real_play(preset):
    errors = []
    for record in simcore.replay("club", "club", "0-7", rules=preset, set={"max_deals": 1}):
        for turn in range(5, len(record["deals"][0]["turns"]), 5):
            true = recorded_position(record, 1, turn, False).to_json()
            seen = {key: true[key] for key in ("hand", "melds", "their_melds", "pile")}
            assumed = read_position({"rules": preset, **seen}).to_json()
            errors.append(np.mean(assumed["hand_sizes"]) - np.mean(true["hand_sizes"]))
    assert abs(np.median(errors)) <= 1.5


@pytest.mark.parametrize(
    ("words", "doubt"),
    [
        ("--rules american --hand 'KKK AA 777 Jo 2 99 5 4'", "Have you drawn already? If so, add --drawn."),
        ("--hand 'KKK AA 777 99 5' --drawn", "Add the card that you drew"),
        ("--hand KK4", "a player holds 11 before the draw"),
        ("--hand KK4 --melds 444", "Your melds come to 15 points, which cannot have met the minimum of 50"),
        ("--hand KK4 --melds AAA --their-melds AAA --their-score 3000", "Their melds come to 60 points"),
    ],
)
def test_a_likely_slip_is_named_before_the_advice(command, words, doubt):
    outcome = command("advise", *shlex.split(words), "--strategy", "club", "--rollouts", 2)
    headline = " ".join(outcome.out.split("\n\n")[1].split())
    assert outcome.code == 0 and doubt in headline


def test_a_sound_position_draws_no_doubt():
    assert read_position({"hand": "KKK AA 777 99 5", "their_melds": "QQQ2"}).warnings == []


@pytest.mark.parametrize(("preset", "turn"), [("classic", 14), ("american", 3), ("classic-3", 11)])
def test_the_position_of_an_advice_gives_the_same_advice(command, preset, turn):
    (record,) = simcore.replay("expert", "expert", rules=preset, set={"max_deals": 3, "target": 20_000})
    drawn = "take" not in record["deals"][1]["turns"][turn - 1]
    first = simcore.advise(record, deal=2, turn=turn, drawn=drawn, rollouts=30)
    again = simcore.advise(first.position, rollouts=30)
    assert again.position == first.position and again.assumed == again.warnings == []
    assert again.moves.drop(columns="is_played").equals(first.moves.drop(columns="is_played"))
    typed = command(*shlex.split(again.command)[1:], "--json").json
    assert timeless(typed)["moves"] == again.to_json()["moves"]


class EqualPlays:
    """Stands in for the search and the rollouts of eleven discards that are all equally good."""

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        self.position = SimpleNamespace(game=position("4 5 6 7 8 9 T J Q K A"), drawn=True, hidden_pile=0)

    def deal(self, number):
        return self.position.game

    def search(self, width, deals):
        moves, found = [Move(NOTHING, NOTHING, card) for card in range(11)], Future()
        found.set_result(Searched(moves[0], moves, {}))
        return found

    def with_other_cards(self, purpose):
        return self

    def play(self, work):
        batches = [self.rng.integers(0, 1000, (len(deals), len(COLUMNS) + 1)) for _, deals in work]
        for rows in batches:
            rows[:, COLUMNS.index("is_over")] = 0
        return batches

    def chances(self, totals, *where):
        return np.repeat(totals[:, :1] / 1000, 1 + GROUPS, axis=1)


def test_equally_good_plays_are_seldom_called_worse():
    false_claims = 0
    for seed in range(200):
        assessment = Assessment(EqualPlays(seed), EqualPlays(seed))
        assessment.run(1600)
        false_claims += not all(map(assessment.is_too_close, assessment.ranked[1:]))
    assert false_claims <= 10
