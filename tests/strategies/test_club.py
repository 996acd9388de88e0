"""Each of club's habits and tactics is tested on a position in which it decides the play."""

import pytest

import simcore
import simcore.api
from simcore.plugins.loading import load_strategy
from simcore.plugins.seating import SeatedStrategy
from strategies import club
from strategies.tactics import discarding, melding, sevens_and_aces, special_hands, timing
from tests.support import cards, melds, rules_of, view

AMERICAN = {"rules": "american", "pile": "4"}
BIG_PILE = "4 5 6 7 8 9 T J Q 5 6 8"


def params(**values):
    """Return club's parameters with these values. The rest are untuned, so retuning changes no test."""
    strategy = load_strategy("club")
    defaults = {name: parameter.default for name, parameter in strategy.plugin.parameters.items()}
    with simcore.uncompiled():
        return SeatedStrategy(strategy.with_values(defaults | values), rules_of()).params


def decision(hook, position, **values):
    """Return, as text, what one of club's decision functions answers with these parameter values."""
    answer = getattr(club, hook)(position, params(**values))
    return str(simcore.api.Cards.of(answer)) if hook == "discard" else str(answer)


# Each row has a changed habit, a decision, a position, the play by default, and the play with the change.
HABITS = [
    ("open_wait=2", "meld", view("AAA 4 5 9"), "AAA", ""),
    ("open_cheaply=true", "meld", view("AAA 555 4 9 T"), "555 AAA", "AAA"),
    ("open_keeping=4", "meld", view("AAA 4 5 9"), "AAA", ""),
    ("opening_wilds_from=90", "meld", view("AA 2 4 5 9"), "AA2", ""),
    (
        "wild_price=0",
        "take",
        view("AA KKK QQQ 2 5 6", pile="9 K", set={"opening_minimums": "70,70,70,70"}),
        "QQQ KKKK",
        "KKK AA2",
    ),
    ("take_pair_from=always", "take", view("99 4 5", "KKK", pile="9"), "", "999"),
    ("take_wild_from=2", "take", view("9 2 4 5", "KKK", pile="6 9"), "", "992"),
    ("freeze_at=never", "discard", view("AA K 2", "KKK", "444 555", BIG_PILE), "2", "K"),
    ("freeze_melds=3", "discard", view("AA K 2", "KKK", "444 555", BIG_PILE), "2", "K"),
    ("hold_pair_from=always", "meld", view("999 4 5", "KKK", pile="6"), "999", ""),
    ("hold_frozen_from=never", "meld", view("999 4 5", "KKK", pile="2 6"), "", "999"),
    ("pairs_kept=1", "meld", view("888 999 4 5", "KKK", pile="2 6"), "", "999"),
    ("keep_pure_from=5", "meld", view("2 4 5 9", "KKKKKK"), "K:2", ""),
    ("wilds_kept=1", "meld", view("2 4 5 9", "KKKKKK 8888888"), "K:2", ""),
    ("wilds_hoarded=0", "meld", view("2 99 4 5", "KKK"), "", "992"),
    ("unload_stock=0", "meld", view("2 99 4 5", "KKK", stock=5), "992", ""),
    ("unload_hand=0", "meld", view("2 99 4 5", "KKK", "8888888", seat1={"hand_size": 1}), "992", ""),
    ("mind_score=false", "meld", view("999 4", "KKKKKKK", "8888888", scores=(0, 4900)), "", "999"),
    ("extra_canastas=1", "meld", view("999 4", "KKKKKKK", "888"), "999", ""),
    ("out_lead=1000", "meld", view("999 4", "KKKKKKK", "888"), "999", ""),
    ("milk_from=3", "meld", view("999 QQQ 4", "KKKKKKK", "888", "5 6 7"), "999 QQQ", "QQQ"),
    ("ask_partner=true", "ask", view("999 4", "KKKKKKK"), "False", "True"),
    ("permit_below=always", "permit", view("QQ 4", "KKKKKKK QQQQQ"), "False", "True"),
    ("black_three_from=5", "discard", view("3b 4 KK", "QQQ", pile="9"), "3b", "4"),
    ("discard_low=-1", "discard", view("4 A KK", "QQQ", pile="9"), "4", "A"),
    ("fear_melds=0", "discard", view("4 9 KK", "QQQ", "444", "5"), "9", "4"),
    ("fear_pairs=0", "discard", view("4 9 KK", "QQQ", pile="5", seat1={"known": cards("44")}), "9", "4"),
    ("count_cards=false", "discard", view("4 9 KK", "QQQ", pile="5", seat1={"known": cards("44")}), "9", "4"),
    (
        "trust_discards=0",
        "discard",
        view("4 5 KK", "QQQ", pile="9", seat1={"discarded": cards("5")}),
        "5",
        "4",
    ),
    ("dump_below=3", "discard", view("4 9 KK", "QQQ", "444", "5"), "9", "4"),
    ("bait_from=always", "discard", view("4 555", pile="9"), "4", "5"),
    ("wild_meld_from=4", "meld", view("2222 4 5 9", "KKK", **AMERICAN), "", "2222"),
    ("pure_meld_from=5", "meld", view("77777 4 5 9", "KKK", **AMERICAN), "", "77777"),
    ("sevens_kept=always", "discard", view("777 4 KK", "QQQ", **AMERICAN), "7", "4"),
    ("sevens_in_pile=always", "discard", view("7 9 KK", "QQQ", pile="7 7 7 7 4", rules="american"), "9", "7"),
    ("trap_stock=never", "take", view("99 4 5", "KKK", pile="7 7 7 9", rules="american", stock=9), "", "999"),
    ("chase_within=2", "discard", view("44 55 66 99 TT JJJ A", **AMERICAN), None, "J"),
    ("chase_within=1", "keep_three", view("4 5 6 7 8 9 T J Q K 2 Jo 3r", **AMERICAN), "False", "True"),
]


@pytest.mark.parametrize(
    ("setting", "hook", "position", "usual", "changed"), HABITS, ids=[row[0] for row in HABITS]
)
def test_a_habit_decides(setting, hook, position, usual, changed):
    by_default = decision(hook, position)
    assert decision(hook, position, **dict([setting.split("=")])) == changed != by_default
    assert usual in (None, by_default)


def test_it_rushes_the_unopened_and_for_threes():
    unopened = view("999 4", "KKKKKKK", scores=(0, 3000))
    assert decision("meld", unopened, extra_canastas=1, rush_from=120) == "999"
    assert decision("meld", unopened, extra_canastas=1, rush_from="never") == ""
    threes = view("2 4 5 9", "KKKKKK", **AMERICAN)
    threes._table.sides[0].threes = cards("3r 3r 3r")
    assert decision("meld", threes, keep_pure_from=5, rush_threes=500) == "K:2"
    assert decision("meld", threes, keep_pure_from=5, rush_threes="never") == ""


def test_it_caps_a_meld_at_four():
    position = view("99 4 5", "999", **AMERICAN)
    assert decision("meld", position, cap_at_four=False, hold_frozen_from="never") == "99"
    assert decision("meld", position, cap_at_four=True, hold_frozen_from="never") == "9"


def test_it_goes_out_to_win_whatever_else_it_wants():
    position = view("999 4", "KKKKKKK", "888", scores=(4900, 0))
    assert timing.wins_game(position, melds("999"))
    assert decision("meld", position, extra_canastas=4) == "999"
    assert decision("ask", position, ask_partner=True) == "False"


def test_the_projection_counts_known_cards_at_their_worth():
    position = view("4", "KKK", "888", seat1={"known": cards("Jo")})
    assert timing.projected_points(position, 1) == 30 - 50 - 15 * timing.UNKNOWN_CARD
    assert timing.projected_points_at(position, 1, 10.5) == 30 - 50 - 15 * 10.5


def test_it_stays_in_while_a_fined_meld_can_be_finished():
    ours = "KKKKKKK QQQQQQQ 77777"
    assert sevens_and_aces.can_clear_fine(view("999 4", ours, **AMERICAN))
    assert decision("meld", view("999 4", ours, **AMERICAN)) == ""
    assert decision("meld", view("999 4", ours, pile="7 7", rules="american")) == "999"


def test_it_starts_no_fined_meld_that_it_cannot_finish():
    assert decision("take", view("77 4 5", "KKK", pile="9 9 7", rules="american")) == ""
    assert not sevens_and_aces.bold_melds(view("77777 4", "KKK", pile="7 7", rules="american"), 5, 5)
    assert not sevens_and_aces.bold_melds(view("22222 4", "KKK", stock=9, **AMERICAN), 5, 5)
    assert sevens_and_aces.bold_melds(view("2 Jo 4", "222", stock=9, **AMERICAN), 5, 5) == melds("2Jo")


def test_it_throws_a_useless_seven_before_it_breaks_a_pair():
    assert decision("discard", view("77 44 99", "KKK", **AMERICAN)) == "7"


def test_a_full_meld_of_theirs_is_a_safe_discard():
    position = view("4 9", "KKK", "99999", **AMERICAN)
    belief = discarding.outlook(position, True)
    assert discarding.hand_risk(position, belief, simcore.api.NINE, 0) == 0
    assert discarding.hand_risk(position, belief, simcore.api.FOUR, 0) > 0.1


def test_holding_back_keeps_the_canasta():
    assert melding.without_going_out(view("K 999 4", "KKKKKK"), melds("999 K")) == melds("K")


@pytest.mark.parametrize(
    ("hand", "spare"),
    [
        ("4 5 6 7 8 9 T J Q KK 2 Jo 3r", "K"),
        ("44 55 66 99 TT JJJ KK", "J"),
        ("22 77 AA 44 55 66 9 Jo", "Jo"),
        ("4444 5555 999 KK 2", "2"),
    ],
)
def test_the_nearest_special_hand(hand, spare):
    assert special_hands.spare_cards(view(hand, **AMERICAN)) == cards(spare)


def test_defaults_follow_the_nearest_preset():
    strategy = load_strategy("club")
    american = strategy.values(rules_of("american"))
    assert strategy.values(rules_of("american", {"target": 3000})) == american != strategy.values(rules_of())


def test_club_finds_its_nearest_special_hand_in_the_rules_own_list():
    hand = "KKKKK QQQQQ 2222 4"
    assert not special_hands.is_near(view(hand, rules="american"), 1)
    league = view(hand, rules="american-league")
    assert special_hands.is_near(league, 1) and special_hands.spare_cards(league) == cards("4")


def club_move(**position):
    moves = simcore.advise(drawn=True, strategy="club", rollouts=2, **position).to_json()["moves"]
    return next(move for move in moves if move["is_strategys"])


def test_it_does_not_freeze_with_three_cards_and_no_pair():
    table = {"melds": "444 9999", "their_melds": "777 AAA JJJ", "pile": "5 5 6 8 T Q 4"}
    assert club_move(hand="6 8 2", **table)["discard"] != "2"
    assert club_move(hand="66 8 K 2", **table)["discard"] == "2"


def test_it_spends_wilds_to_open_in_the_last_deal():
    hand = "5 8 TT Q KK A 6 4 JoJo"
    assert "meld" in club_move(hand=hand, score=4870, their_score=4870)
    assert "meld" not in club_move(hand=hand, score=3000, their_score=3000)
