"""The rule book's answers about a position that is set up by hand, not reached in play."""

from simcore.cards.melds import NOTHING, Melds
from simcore.cards.packed import Cards
from simcore.engine.rulebook.going_out import is_concealed
from simcore.engine.rulebook.legality import judge_move
from simcore.engine.rulebook.melding import judge_step
from simcore.engine.rulebook.scoring import NO_HANDS, Score, score_side
from simcore.engine.rulebook.special_hands import special_value
from simcore.engine.state import CONCEALED, FAULT, IN_PLAY, SPECIAL_HAND, WENT_OUT, Game
from simcore.engine.table_rules import MAX_DECK, opening_minimum
from simcore.engine.view import View, view_of
from simcore.jit import Block, Row, row


class Inquiry(Block):
    """Side 0 and seat 0 of `game` are the ones in question."""

    game: Game
    meld: Melds
    players: int
    hands: Row[Cards] = row(MAX_DECK)
    score: Score


def judge_meld_on_table(inquiry: Inquiry) -> bool:
    """Whether `meld` could lie on the table: any meld can that could be laid in opening."""
    game = inquiry.game
    game.fault = judge_step(View(game.table, inquiry.meld.cards, NOTHING, False), inquiry.meld)
    return not game.fault


def judge_turn(inquiry: Inquiry) -> int:
    """How the game's move would leave the deal: IN_PLAY, FAULT, or a way of going out."""
    game, side = inquiry.game, inquiry.game.table.sides[0]
    side.minimum = opening_minimum(game.table.rules, side.total)
    view, move = view_of(game), game.move
    game.fault = judge_move(view, move)
    if game.fault:
        return FAULT
    if move.special or move.passes:
        return SPECIAL_HAND if move.special else IN_PLAY
    after = (view.after_take(move.take) if move.take else view).after(move.meld)
    if after.hand.size > 1:
        return IN_PLAY
    return CONCEALED if is_concealed(after) else WENT_OUT


def score_position(inquiry: Inquiry, ending: int) -> None:
    table = inquiry.game.table
    if ending == SPECIAL_HAND:
        inquiry.score = Score(special_hand=special_value(table.rules, inquiry.hands[0]))
        return
    held = NO_HANDS
    for player in range(inquiry.players):
        held = held.with_hand(inquiry.hands[player])
    inquiry.score = score_side(table.rules, table.sides[0].melds, table.sides[0].threes, held, ending)
