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
    changed, plain = (
        simcore.compare(name, "greedy", games=400) for name in (setting, setting.partition(":")[0])
    )
    assert changed.signature != plain.signature


def test_hold_pairs_that_keeps_nothing_is_meld_early():
    assert (
        simcore.compare("hold-pairs:pairs_kept=0", "meld-early", games=400).points["difference"].abs().sum()
        == 0
    )


def test_a_careful_discard_does_not_feed_a_meld_and_freezes_a_big_pile():
    v = view("4 99 2", "KKK", "444", "5 6 7 8")
    assert (greedy.discard(v, None), careful_discard(v, NEVER), careful_discard(v, 4)) == (
        card("4"),
        card("9"),
        card("2"),
    )


def test_pairs_are_kept_unless_they_finish_a_canasta():
    v = view("55 999 KK 6 7", "555 KKKKK")
    assert keep_pairs(v, melds("55 999 KK"), 1) == melds("999 KK")
    assert keep_pairs(v, melds("55 999 KK"), 3) == melds("KK")


def test_greedy_keeps_clear_of_american_fines():
    v = view("7777 AAA KKK 5 9", "QQQ", pile="4", rules="american")
    assert greedy.meld(v, None) == melds("KKK")
    assert greedy.discard(v.after(melds("KKK")), None) == card("7")
    assert greedy.take(view("77 5 9", "QQQ", pile="4 7", rules="american"), None) == NOTHING
    assert greedy.meld(view("7777777 5 9", "QQQ", pile="4", rules="american"), None) == melds("7777777")
