"""No count of cards wraps around."""

import pytest

import simcore
from simcore.api import BLACK_THREE, KING, NATURALS, TWO, WILD_MELD, Cards, lay
from simcore.execution.recording import record_games
from tests.support import matchup

SIXTEEN_WILDS = "2" * 12 + "Jo" * 4


def test_a_count_of_discards_stops_at_15():
    (log,) = record_games(matchup("greedy", "greedy", "classic-2"), range(6, 7))
    turns = log.deals[0].turns
    thrown = [turn.move.discard for turn in turns if turn.seat == 1]
    counted = turns[-1].after.table.seats[1].discarded
    assert (thrown.count(BLACK_THREE), counted.count(BLACK_THREE)) == (22, 15)
    assert counted.count(TWO) == thrown.count(TWO)


def test_more_than_255_of_a_kind_is_an_error():
    assert (Cards.of(KING, 128) + Cards.of(KING, 127)).count(KING) == 255
    assert (lay(WILD_MELD, 0, 12) + lay(WILD_MELD, 0, 0, 6)).wild_meld == 18
    with pytest.raises(OverflowError):
        Cards.of(KING, 128) + Cards.of(KING, 128)
    with pytest.raises(OverflowError):
        lay(KING, 128) + lay(KING, 128)
    with pytest.raises(ValueError, match="255"):
        Cards.each(NATURALS, 256)


def test_sixteen_wilds_on_one_meld_get_the_right_move_and_reason():
    case = {"rules": "classic-6", "hand": f"{SIXTEEN_WILDS} 4 5", "melds": "KKK AAA", "discard": "4"}
    answer = simcore.check({**case, "meld": f"K:{SIXTEEN_WILDS}"})
    assert answer["move"] == {"meld": [f"K:{SIXTEEN_WILDS}"], "discard": "4"}
    assert answer["reason"] == "A meld may hold at most 3 wilds; the kings would hold more."
    with pytest.raises(simcore.BadInput, match="the kings would hold more"):
        simcore.score({"rules": "classic-6", "melds": f"KKK{SIXTEEN_WILDS}"})
