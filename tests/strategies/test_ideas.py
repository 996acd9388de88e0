"""The simple built-ins, which each play one idea: `greedy`, `meld-early` and `hold-pairs`."""

import pytest

import simcore
from simcore.api import NEVER, NOTHING
from strategies import greedy
from strategies.tactics.discarding import careful_discard
from strategies.tactics.melding import keep_pairs
from tests.support import card, melds, view


@pytest.mark.parametrize(
    "setting",
    ["meld-early:freeze_at=5", "hold-pairs:freeze_at=5", "hold-pairs:pairs_kept=1", "hold-pairs:min_pile=8"],
)
def test_each_parameter_changes_play(setting):
    changed = simcore.compare(setting, "greedy", games=400)
    plain = simcore.compare(setting.partition(":")[0], "greedy", games=400)
    assert changed.signature != plain.signature


def test_hold_pairs_that_keeps_nothing_is_meld_early():
    result = simcore.compare("hold-pairs:pairs_kept=0", "meld-early", games=400)
    assert result.points["difference"].abs().sum() == 0


def test_a_careful_discard_does_not_feed_a_meld_and_freezes_a_big_pile():
    position = view("4 99 2", "KKK", "444", "5 6 7 8")
    assert greedy.discard(position, None) == card("4")
    assert careful_discard(position, NEVER) == card("9")
    assert careful_discard(position, 4) == card("2")


def test_pairs_are_kept_unless_they_finish_a_canasta():
    position = view("55 999 KK 6 7", "555 KKKKK")
    assert keep_pairs(position, melds("55 999 KK"), 1) == melds("999 KK")
    assert keep_pairs(position, melds("55 999 KK"), 3) == melds("KK")


def test_greedy_keeps_clear_of_american_fines():
    position = view("7777 AAA KKK 5 9", "QQQ", pile="4", rules="american")
    assert greedy.meld(position, None) == melds("KKK")
    assert greedy.discard(position.after(melds("KKK")), None) == card("7")
    assert greedy.take(view("77 5 9", "QQQ", pile="4 7", rules="american"), None) == NOTHING
    assert greedy.meld(view("7777777 5 9", "QQQ", pile="4", rules="american"), None) == melds("7777777")
