"""The stepper plays the same games as the fused loop, and can stop at every decision."""

import pytest

from simcore.api import NO_CARD, NOTHING
from simcore.engine.batch import Batch, play_batch, start_numbered_game
from simcore.engine.faults import Reason
from simcore.engine.state import SPECIAL_HAND, STOCK_OUT, WENT_OUT, Action, Move, Phase
from simcore.engine.step import advance, apply, apply_move, is_finished, strategy_action
from simcore.engine.stepper import DRAW_FROM_STOCK, NO, NO_SEAT, PROCEED, YES, Pending, pending, pending_view
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.jit import Block, NativeError, Row, compiled, row
from tests.support import PRESETS, card, cards, matchup, melds, position


class Pauses(Block):
    by_phase: Row[int] = row(len(Phase))
    refusals: int


def step_through(batch: Batch, number: int, pauses: Pauses) -> None:
    game = batch.game
    start_numbered_game(batch, batch.game, number)
    while not is_finished(game):
        pauses.by_phase[pending(game).phase] += 1
        pauses.refusals += game.table.refused
        apply(game, strategy_action(game))


def outcome(game):
    """The statistics, the last deal's table, and how many random numbers each seat drew."""
    return game.result.words.tolist(), game.table.words.tolist(), list(game.hands)


@pytest.mark.parametrize("strategy", ["random", "club"])
@pytest.mark.parametrize("preset", PRESETS)
def test_the_stepper_and_the_fused_loop_play_the_same_games(preset, strategy):
    games = matchup(strategy, strategy, preset, {"max_deals": 10})
    fused, stepped, pauses = LoadedMatchup(games), LoadedMatchup(games), Pauses()
    for number in range(100):
        assert compiled(play_batch)(fused.batch, number, 1) == 1
        compiled(step_through)(stepped.batch, number, pauses)
        assert pending(stepped.game) == pending(fused.game) == Pending(Phase.GAME_OVER, NO_SEAT)
        assert outcome(stepped.game) == outcome(fused.game)
    if (preset, strategy) == ("classic", "random"):
        assert pauses.by_phase[Phase.ASK] > pauses.by_phase[Phase.PERMIT] > pauses.refusals > 0
    if preset == "american":
        assert pauses.by_phase[Phase.KEEP_THREE] > 0


def at_turn(hand, ours="", draws="", **more):
    """A position at the start of seat 0's turn, with these cards as the whole stock."""
    game = position(hand, ours, stock=len(draws.split()), **more)
    for place, symbol in enumerate(draws.split(), 108 - game.table.stock):
        game.deck[place] = cards(symbol).kinds
    game.shuffled, game.phase = 108, Phase.TURN
    return game


def asking_after_a_take():
    game = at_turn("QQ 99", "KKKKKKK", pile="9 5 Q")
    game.hands[2] = cards("Jo 4")
    for phase, action in [
        (Phase.TURN, PROCEED),
        (Phase.TAKE, Action(melds("QQQ"), 0)),
        (Phase.PLAY, Action(melds("999"), card("5"))),
        (Phase.ASK, YES),
    ]:
        assert pending(game) == Pending(phase, 0)
        apply(game, action)
    return game


def test_it_pauses_for_the_partner_who_sees_only_his_own_hand():
    game = asking_after_a_take()
    assert pending(game) == Pending(Phase.PERMIT, 2)
    view = pending_view(game)
    assert (view.seat, view.hand, view.melds) == (2, cards("Jo 4"), melds("KKKKKKK QQQ"))
    assert view.hand_size(0) == 4


def test_copies_of_a_paused_game_resume_each_in_its_own_way():
    paused = asking_after_a_take()
    permitted, refused = paused.copy(), paused.copy()

    apply(permitted, YES)
    assert (pending(permitted).phase, permitted.ending) == (Phase.SCORE, WENT_OUT)
    assert permitted.move == Move(melds("QQQ"), melds("999"), card("5"))

    apply(refused, NO)
    assert pending(refused) == Pending(Phase.PLAY, 0)
    assert pending_view(refused).refused and pending_view(refused).hand == cards("999 5")
    disobeyed = refused.copy()
    apply(refused, Action(NOTHING, card("5")))
    assert pending(refused) == Pending(Phase.TURN, 1) and refused.hands[0] == cards("999")

    apply(disobeyed, Action(melds("999"), card("5")))
    assert pending(disobeyed) == Pending(Phase.FAULT, 0) and disobeyed.fault.reason == Reason.PARTNER_SAID_NO
    assert pending(paused) == Pending(Phase.PERMIT, 2)


def test_a_three_can_be_kept_for_a_straight_which_may_then_be_shown():
    game = at_turn("4 5 6 7 8 9 T J Q K A 2 3b", draws="Jo 4", rules="american")
    for phase, action in [(Phase.TURN, PROCEED), (Phase.KEEP_THREE, YES), (Phase.TAKE, DRAW_FROM_STOCK)]:
        assert pending(game).phase == phase
        apply(game, action)
    assert pending(game).phase == Phase.SHOW_SPECIAL
    hidden = game.copy()
    apply(hidden, NO)
    assert pending(hidden).phase == Phase.PLAY
    apply(game, YES)
    assert game.ending == SPECIAL_HAND
    assert game.move == Move(NOTHING, NOTHING, NO_CARD, special=True, keep_three=True)


PASS = Move(NOTHING, NOTHING, NO_CARD, passes=True)
DISCARD = Move(NOTHING, NOTHING, card("5"))


@pytest.mark.parametrize(
    ("move", "pile", "draws", "reason"),
    [
        (Move(NOTHING, NOTHING, card("5"), keep_three=True), "9", "4", Reason.CANNOT_KEEP_THREE),
        (PASS, "9", "4", Reason.DRAW_WAS_NOT_EMPTY),
        (DISCARD, "9", "3r", Reason.DRAW_WAS_EMPTY),
        (PASS, "K", "", Reason.MUST_TAKE),
        (Move(NOTHING, NOTHING, card("5"), passes=True), "9", "", Reason.MIXED_MOVE),
        (Move(melds("K"), NOTHING, NO_CARD, special=True), "K", "4", Reason.MIXED_MOVE),
        (Move(NOTHING, NOTHING, NO_CARD, special=True), "9", "4", Reason.SPECIAL_AFTER_OPENING),
        (Move(melds("K"), NOTHING, card("8")), "K", "4", Reason.DISCARD_NOT_HELD),
    ],
)
def test_a_given_move_is_stopped_for_the_right_reason(move, pile, draws, reason):
    game = at_turn("5 6 7", "KKK", draws, pile=pile)
    apply_move(game, move)
    assert (pending(game).phase, game.fault.reason, game.move) == (Phase.FAULT, reason, move)


def test_a_player_who_draws_only_a_three_passes_although_the_pile_fits():
    game = at_turn("5 6 7", "KKK", "3r", pile="K")
    apply_move(game, PASS)
    assert (game.ending, game.move) == (STOCK_OUT, PASS)


def test_a_step_that_is_not_due_is_refused():
    game = asking_after_a_take()
    with pytest.raises(NativeError, match="middle of a turn"):
        advance(game)
    game.phase = Phase.GAME_OVER
    with pytest.raises(NativeError, match="has ended"):
        apply(game, PROCEED)
