"""Entry points that ask the rule book about a position that was set up by hand.

Compiled functions take only blocks and ints, so the question and its answer travel in an `Inquiry`.
"""

from simcore.cards.melds import NOTHING, Melds
from simcore.cards.packed import Cards
from simcore.engine.faults import Fault
from simcore.engine.rulebook.going_out import goes_out, is_concealed, judge_answer
from simcore.engine.rulebook.legality import judge_move
from simcore.engine.rulebook.melding import judge_step
from simcore.engine.rulebook.pile import judge_take
from simcore.engine.rulebook.scoring import NO_HANDS, Score, score_side
from simcore.engine.rulebook.special_hands import special_value
from simcore.engine.state import CONCEALED, FAULT, IN_PLAY, SPECIAL_HAND, WENT_OUT, Game
from simcore.engine.table_rules import opening_minimum
from simcore.engine.turn import may_ask
from simcore.engine.view import View, view_of
from simcore.jit import Block, Row, row
from simcore.rules.options import MAX_DECK


class Inquiry(Block):
    """A question about seat 0 and side 0 of `game`, with room for the answer."""

    game: Game
    refused: bool
    """For `judge_turn`, whether the partner has said no to going out."""
    meld: Melds
    """The meld for `judge_meld_on_table`."""
    players: int
    """How many of `hands` are filled."""
    hands: Row[Cards] = row(MAX_DECK)
    """The side's hands, for `score_position`."""
    score: Score
    """The answer of `score_position`."""


def judge_meld_on_table(inquiry: Inquiry) -> bool:
    """Return whether `inquiry.meld` could lie on the table. If not, `game.fault` says why."""
    game = inquiry.game
    # The rules are loosest for an opening, so the meld is judged as the first that a side lays.
    opener = View(game.table, inquiry.meld.cards, NOTHING, False)
    game.fault = judge_step(opener, inquiry.meld)
    return not game.fault


def judge_turn(inquiry: Inquiry) -> int:
    """Return the ending that `game.move` would give the deal, without playing it.

    That is IN_PLAY, a way of going out, or FAULT, in which case `game.fault` says why.
    """
    game = inquiry.game
    side = game.table.sides[0]
    side.minimum = opening_minimum(game.table.rules, side.total, game.table.deal_number)
    view = view_of(game)
    move = game.move
    if inquiry.refused and not (move.take and judge_take(view, move.take)):
        # A no binds only a player who could have asked, because he has some other way to end the turn.
        game.table.refused = may_ask(view.after_take(move.take) if move.take else view)
    game.fault = judge_move(view, move)
    if game.fault:
        return FAULT
    if move.special:
        return SPECIAL_HAND
    if move.passes:
        return IN_PLAY
    if move.take:
        view = view.after_take(move.take)
    before_discard = view.after(move.meld)
    if not goes_out(before_discard):
        return IN_PLAY
    return CONCEALED if is_concealed(before_discard) else WENT_OUT


def judge_finished_turn(game: Game, seat: int) -> Fault:
    """Judge whether `game.partner_answer` fits the turn of Hand and Foot that this seat has just played."""
    foot_is_down = game.table.seats[seat].packet_size > 0
    return judge_answer(game.table.rules, game.partner_answer, game.ending == WENT_OUT, foot_is_down)


def score_position(inquiry: Inquiry, ending: int) -> None:
    """Set `inquiry.score` to what the side scores if the deal ends for it in this way."""
    table = inquiry.game.table
    if ending == SPECIAL_HAND:
        inquiry.score = Score(special_hand=special_value(table.rules, inquiry.hands[0]))
        return
    held = NO_HANDS
    for player in range(inquiry.players):
        held = held.with_hand(inquiry.hands[player])
    side = table.sides[0]
    inquiry.score = score_side(table.rules, side.melds, side.threes, held, ending)
