"""Judge a written turn of Hand and Foot. It may go on from the foot, so it is played out by the stepper."""

from simcore.cards.packed import Ranks
from simcore.engine.inquiry import judge_finished_turn
from simcore.engine.state import FAULT, IN_PLAY, WENT_OUT, Game
from simcore.engine.step import apply_move
from simcore.engine.stepper import enter_turn
from simcore.engine.table_rules import opening_minimum
from simcore.jit import uncompiled
from simcore.notation.case_schemas import TurnCase
from simcore.notation.cases import packed
from simcore.notation.plays import answer_of


def set_up_feet(game: Game, turn: TurnCase) -> None:
    """Give seat 0 and its partner the feet of a case, and the game its stock."""
    table, rules = game.table, game.table.rules
    game.hands[0] -= game.hands[0].only(rules.bonus_threes)
    game.packets[0] = packed(turn.foot)
    table.seats[0].packet_size = len(turn.foot) or int(turn.foot_down)
    if rules.players > rules.sides:
        table.seats[rules.sides].packet_size = int(turn.partner_foot_down)
    table.stock, game.shuffled = len(turn.stock), rules.deck_size
    for place, card in enumerate(turn.stock, rules.deck_size - len(turn.stock)):
        game.deck[place] = Ranks.of(card)


def ending_of_turn(game: Game, turn: TurnCase) -> int:
    """Play `game.move`. Return WENT_OUT, IN_PLAY for any other legal turn, or FAULT, when `game.fault` says why."""
    side, move = game.table.sides[0], game.move
    side.minimum = opening_minimum(game.table.rules, side.total, game.table.deal_number)
    enter_turn(game, has_drawn=not move.take and not move.passes)
    with uncompiled():  # One turn is too little work to be worth compiling.
        apply_move(game, move)
    if game.ending != FAULT:
        game.partner_answer = answer_of(turn.answer, refused=turn.refused)
        game.fault = judge_finished_turn(game, 0)
    return FAULT if game.fault else WENT_OUT if game.ending == WENT_OUT else IN_PLAY
