"""The fast way to play: the seated strategies play a whole turn, deal or game without a pause.

The turn is compiled into one piece of machine code that keeps the hand and the melds in registers. `stepper`
joins the same pieces in the same order, but stops at each decision. A change to the order of a turn must be
made in both, and a test checks that they play the same games.
"""

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING, Melds
from simcore.engine import turn
from simcore.engine.decisions import ASK, KEEP_THREE, PERMIT, PLAY, SHOW_SPECIAL, TAKE, consult
from simcore.engine.game import deal_next, settle_deal
from simcore.engine.rulebook.going_out import empties_hand, goes_out, walks
from simcore.engine.rulebook.legality import judge_play
from simcore.engine.rulebook.pile import could_take, judge_take, must_take
from simcore.engine.rulebook.special_hands import may_keep_three
from simcore.engine.state import DRAW, FAULT, IN_PLAY, Game, Move
from simcore.engine.view import View, view_of
from simcore.jit import cold, inline, outline


def play_game(game: Game) -> bool:
    """Play a game that has been started. Return True at its end, or False as soon as a move is illegal."""
    while True:
        deal_next(game)
        play_deal(game)
        if game.ending == FAULT:
            return False
        if settle_deal(game):
            return True


@outline
def play_deal(game: Game) -> None:
    """Play from the start of a turn to the end of the deal, which is left unscored."""
    while game.ending == IN_PLAY:
        play_turn(game)


@inline
def play_turn(game: Game) -> Move:
    """Let the strategy in turn play, and return its move. `game.ending` says whether the deal goes on."""
    if game.table.rules.hand_and_foot:
        return _play_turn_with_foot(game)
    keep_three = False
    if game.table.rules.turn_has_preliminaries:
        keep_three = may_keep_three(view_of(game)) and consult(game, KEEP_THREE, view_of(game)).choice != 0
        turn.prepare(game, keep_three)
        if game.ending != IN_PLAY:
            return turn.end_by_stock(game, keep_three)

    view = view_of(game)
    take = consult(game, TAKE, view).laid if could_take(view) else NOTHING
    view = view_of(game)  # It is read again so that no register has to hold it during the strategy's call.
    seat = game.table.seat
    if take:
        problem = judge_take(view, take)
        if problem:
            return turn.end_by_fault(game, problem, Move(take, NOTHING, NO_CARD))
        view = turn.take_pile(game, view, take)
    else:
        if must_take(view):
            return turn.end_by_refusing_pile(game)
        if not turn.draw(game, keep_three):
            return turn.end_by_stock(game, keep_three)
        view = View(game.table, game.hands[seat], view.melds, False)
    return _lay_and_discard(game, view, take, keep_three)


@inline
def _lay_and_discard(game: Game, view: View, take: Melds, keep_three: bool) -> Move:
    """Play the part of the turn that follows the draw or the take, and return the whole move."""
    if turn.may_show_special(view, take) and consult(game, SHOW_SPECIAL, view).choice:
        return turn.end_by_special_hand(game, keep_three)
    while True:  # A player whose partner forbids going out chooses again.
        answer = consult(game, PLAY, view)
        move = Move(take, answer.laid, answer.choice, keep_three=keep_three)
        problem = judge_play(view, move.meld, move.discard)
        if problem:
            return turn.end_by_fault(game, problem, move)
        after = view.after(move.meld)
        if not empties_hand(after) or not _asks_and_is_refused(game, view, move.meld):
            return turn.complete(game, after, move)


@inline
def _play_turn_with_foot(game: Game) -> Move:
    """Play a turn of Hand and Foot. The loop goes round again after a partner's no, and after walking."""
    turn.start_with_foot(game)
    if game.ending != IN_PLAY:
        return turn.end_by_stock(game, False)
    move, may_take = DRAW, True
    while True:
        view, take = view_of(game), NOTHING
        if may_take:
            take = consult(game, TAKE, view).laid if could_take(view) else NOTHING
            move, may_take = Move(take, NOTHING, NO_CARD), bool(take)
            if take:
                problem = judge_take(view, take)
                if problem:
                    return turn.end_by_fault(game, problem, move)
            elif not turn.draw(game, False):
                return turn.end_by_stock(game, False)
            view = view.after_take(take) if take else view_of(game)
        answer = consult(game, PLAY, view)
        move = turn.with_play(game, move, answer.laid, answer.choice)
        problem = judge_play(view, answer.laid, answer.choice)
        if problem:
            return turn.end_by_fault(game, problem, move)
        after = view.after(answer.laid)
        if goes_out(after) and _asks_and_is_refused(game, view, answer.laid):
            continue
        if take:
            turn.take_pile(game, view_of(game), take)
        if not walks(after):
            return turn.complete(game, after, move)
        turn.walk(game, after)
        if game.ending != IN_PLAY:
            return move
        may_take = False


@cold
def _asks_and_is_refused(game: Game, view: View, laid: Melds) -> bool:
    """Let a player who is about to go out ask the partner, and return whether the partner said no."""
    if not goes_out(view.after(laid)) or not turn.may_ask(view):
        return False
    if not turn.must_ask(view) and not consult(game, ASK, view).choice:
        return False
    partners_view = turn.ask_partner(game, view)
    turn.hear_partner(game, consult(game, PERMIT, partners_view).choice != 0)
    return game.table.refused
