import math
from collections import Counter

import pytest

import simcore
from reports.content.replay import transcript
from simcore.api import JOKER, NOTHING, RED_THREE, WILDS
from simcore.engine.dealing import new_shuffle, shuffle_to
from simcore.engine.fused_loop import play_deal, play_turn
from simcore.engine.game import ends_game
from simcore.engine.random_streams import random_word
from simcore.engine.state import FAULT, IN_PLAY, WENT_OUT, Game
from simcore.execution.recording import record_games
from simcore.jit import Block, Row, compiled, row, uncompiled
from simcore.plugins.loading import load_strategy
from simcore.plugins.seating import SeatedStrategy
from tests.support import DATA, cards, matchup, melds, position, rules_of

YARDSTICK = {
    "deals_per_game": (5.754, 0.005),
    "turns_per_deal": (32.68, 0.005),
    "pile_takes_per_deal": (9.775, 0.005),
    "canastas_per_deal": (2.715, 0.005),
    "natural_canastas_per_deal": (0.3207, 0.02),
    "points_per_side_per_deal": (859.8, 0.005),
    "go_out_rate": (0.9996, 0.001),
    "concealed_rate": (0.00125, 0.2),
}


def test_greedy_matches_the_yardstick():
    play = simcore.compare("greedy", "greedy", games=200_000).play["value"]
    for name, (value, tolerance) in YARDSTICK.items():
        assert play[name] == pytest.approx(value, rel=tolerance), name


class Tally(Block):
    wilds_in_hand: Row[int] = row(12)
    frozen_upcards: int
    jokers_by_place: Row[int] = row(108)


def tally_shuffles(game: Game, tally: Tally, count: int) -> None:
    for number in range(count):
        new_shuffle(game, random_word(random_word(0, number), 0))
        shuffle_to(game, 108)
        wilds = 0
        for place in range(11):
            wilds += len(game.deck[place] & WILDS)
        tally.wilds_in_hand[wilds] += 1
        tally.frozen_upcards += bool(game.deck[44] & WILDS) or RED_THREE in game.deck[44]
        for place in range(108):
            tally.jokers_by_place[place] += JOKER in game.deck[place]


def test_the_shuffle_is_fair():
    tally, count = Tally(), 2_000_000
    compiled(tally_shuffles)(position(""), tally, count)
    seen = [
        (tally.wilds_in_hand[0], 0.25563),
        (tally.wilds_in_hand[1], 0.39236),
        (tally.frozen_upcards, 16 / 108),
    ]
    for times, chance in seen + [(times, 4 / 108) for times in tally.jokers_by_place]:
        assert abs(times / count - chance) < 4 * math.sqrt(chance * (1 - chance) / count)


def test_the_games_of_a_rotation_share_their_decks_and_the_first_seat_moves_on():
    games = [log.record() for log in record_games(matchup("random", "greedy"), range(10))]
    for first, second in zip(games[::2], games[1::2], strict=True):
        assert first["strategies"] == second["strategies"][::-1] == ["random", "greedy"] * 2
        assert all(a["deck"] == b["deck"] for a, b in zip(first["deals"], second["deals"], strict=False))
    assert [game["deals"][0]["first"] for game in games[::2]] == [0, 1, 2, 3, 0]
    assert max(Counter(deal["deck"] for game in games for deal in game["deals"]).values()) == 2


@pytest.mark.parametrize(
    ("totals", "changes", "deals", "ends", "capped"),
    [
        ((5000, 0), {}, 1, True, False),
        ((4995, 0), {}, 1, False, False),
        ((5200, 5200), {}, 1, False, False),
        ((5200, 5200), {"tie": "draw"}, 1, True, False),
        ((5200, 5200), {}, 100, True, True),
        ((5200, 0), {}, 100, True, False),
        ((10, 0), {}, 100, True, True),
    ],
)
def test_the_end_of_the_game(totals, changes, deals, ends, capped):
    game = position("", scores=totals, set=changes)
    game.result.deals = deals
    assert (ends_game(game), bool(game.result.capped)) == (ends, capped)


def seat(game, *strategies, rules="classic"):
    seated = [
        SeatedStrategy(load_strategy(strategies[n % len(strategies)]), rules_of(rules)) for n in range(4)
    ]
    for index, player in enumerate(seated):
        game.players[index] = player.player
    return seated


ASKER = """
    from simcore.api import *
    def ask(view, params): return True
    def permit(view, params): return view.hand.points < 50 and view.hand_size(view.partner) > 0
"""


@pytest.mark.parametrize(("partner", "ending", "hand"), [("4", WENT_OUT, 0), ("Jo", IN_PLAY, 3)])
def test_the_partner_answers_from_his_own_hand_and_is_obeyed(write, partner, ending, hand):
    game = position("QQQ", "KKKKKKK", pile="3b", stock=1)
    game.hands[2], game.deck[107], game.shuffled = cards(partner), cards("5").kinds, 108
    with uncompiled():
        _seated = seat(game, write("asker.py", ASKER))
        play_turn(game)
    assert (game.ending, game.hands[0].size, game.table.refused) == (ending, hand, False)


def test_going_out_after_a_no_is_illegal(write):
    game = position("QQQ", "KKKKKKK", pile="3b", stock=1)
    game.hands[2], game.deck[107], game.shuffled = cards("Jo"), cards("5").kinds, 108
    with uncompiled():
        _seated = seat(game, write("deaf.py", ASKER + "    def meld(view, params): return lay(QUEEN, 3)"))
        play_turn(game)
    assert game.ending == FAULT


def test_a_no_cannot_bind_a_player_who_has_no_other_turn(write):
    game = position("QQ 5", "KKKKKKK", pile="Q")
    game.hands[2] = cards("Jo")
    with uncompiled():
        _seated = seat(game, write("asker.py", ASKER))
        move = play_turn(game)
    assert (game.ending, move.take, move.meld) == (WENT_OUT, melds("QQQ"), NOTHING)


def test_play_can_start_from_a_position():
    game = position("KK 5", "KKKKK", pile="9", stock=1)
    game.deck[107], game.shuffled = cards("K").kinds, 108
    _seated = seat(game, "greedy")
    compiled(play_deal)(game)
    assert (game.ending, str(game.table.sides[0].melds)) == (WENT_OUT, "KKKKKKKK")


@pytest.mark.parametrize("preset", ["classic", "classic-2", "icelandic-3", "bga", "american"])
def test_transcripts(preset):
    """Each is one deal, to be read against the rules. Write them anew when BEHAVIOUR_VERSION goes up."""
    (log,) = record_games(matchup("hold-pairs", "greedy", preset, {"max_deals": 1}, seed=1), range(1))
    assert "\n".join(transcript(log)) + "\n" == (DATA / "transcripts" / f"{preset}.txt").read_text("utf-8")
