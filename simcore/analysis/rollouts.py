"""Compiled: deals the unseen cards at random, makes a move, and plays the deal out."""

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING
from simcore.cards.packed import NATURALS, NO_CARDS, THREES, WILDS, Cards, Ranks
from simcore.engine.game import ends_game, play_deal, score_deal, start_game
from simcore.engine.random_streams import random_word
from simcore.engine.rulebook.special_hands import is_keeping_three
from simcore.engine.solvers.moves import can_take
from simcore.engine.state import FAULT, IN_PLAY, Game, Move
from simcore.engine.turn import play_after_draw, play_held, play_turn_outlined, play_with_take
from simcore.engine.view import view_of
from simcore.jit import Block, Row, outline, row
from simcore.jit.intrinsics import mul_high
from simcore.notation.position.assumptions import may_lie_hidden
from simcore.rules.options import MAX_PLAYERS

ROLLOUTS_A_CALL = 256
DRAW = Move(NOTHING, NOTHING, NO_CARD)
_ANY = NATURALS | WILDS | THREES


class RolloutResult(Block):
    """For the side in question."""

    is_over: bool
    turns: int
    next_takes_pile: bool
    goes_out: bool
    canastas: int
    stranded_points: int
    penalties: int
    totals: Row[int] = row(MAX_PLAYERS)


class Rollouts(Block):
    position: Game
    drawn: bool
    hidden_pile: int
    talons: Row[int] = row(MAX_PLAYERS)
    seed: int
    move: Move
    game: Game
    unseen: Cards
    key: int
    outcomes: Row[RolloutResult] = row(ROLLOUTS_A_CALL)


@outline
def _pick(rollouts: Rollouts, number: int, among: Ranks) -> Cards:
    """So many of the unseen cards of these kinds; of any kind, should those run out."""
    cards = NO_CARDS
    for _ in range(number):
        pool = rollouts.unseen.only(among) if rollouts.unseen.only(among) else rollouts.unseen
        rollouts.key = random_word(rollouts.key, 0)
        place = mul_high(rollouts.key, pool.size)
        for card in pool.kinds:
            place -= pool.count(card)
            if place < 0:
                cards += Cards.of(card)
                rollouts.unseen -= Cards.of(card)
                break
    return cards


def redeal(rollouts: Rollouts, number: int) -> None:
    """Make `game` deal `number` of those that fit the position.

    Each place may hold all that the places before it may, so filling them in this order makes every deal as likely.
    """
    rollouts.game = rollouts.position
    game, table, rules = rollouts.game, rollouts.game.table, rollouts.game.table.rules
    start_game(game, 0, random_word(random_word(rollouts.seed, 1), number))
    game.result.deals = rollouts.position.result.deals
    rollouts.unseen, rollouts.key = view_of(game).unseen, random_word(random_word(rollouts.seed, 0), number)
    table.pile += _pick(rollouts, rollouts.hidden_pile, may_lie_hidden(rules))
    for may_hold_threes in range(2):
        for index in range(rules.players):
            seat = table.seats[index]
            if index != table.seat and (rules.american_threes and seat.turns == 0) == bool(may_hold_threes):
                among = _ANY if may_hold_threes else _ANY - rules.bonus_threes
                game.hands[index] += _pick(rollouts, seat.hand_size - seat.known.size, among)
    for index in range(rules.players):
        game.waiting_talons[index] = _pick(rollouts, table.seats[index].talon_size, _ANY)
        game.dealt_talons[index] = _pick(rollouts, rollouts.talons[index], _ANY)
    for place in range(rules.deck_size - table.stock, rules.deck_size):
        game.deck[place] = _pick(rollouts, 1, _ANY)
    game.shuffled = rules.deck_size


@outline
def _strategy_plays(rollouts: Rollouts) -> Move:
    """The turn in question, after the draw or the take that `move` has."""
    game, view, taken = rollouts.game, view_of(rollouts.game), rollouts.move.take
    keeps = is_keeping_three(view)
    if rollouts.drawn:
        return play_after_draw(game, keeps)
    # With some unknown cards of the pile, a take can leave no way to end the turn.
    return play_with_take(game, taken if taken and can_take(view, taken) else NOTHING, keeps)


def strategy_move(rollouts: Rollouts, chooses_take: int) -> None:
    """Leaves in `game.move` how the strategy would play the turn."""
    redeal(rollouts, 0)
    rollouts.game.move = (
        play_turn_outlined(rollouts.game)
        if chooses_take and not rollouts.drawn
        else _strategy_plays(rollouts)
    )


def roll_out(rollouts: Rollouts, first: int, count: int) -> None:
    """Play `move` in so many deals from number `first`, unless a move is illegal."""
    game, move, own = rollouts.game, rollouts.move, rollouts.position.table.side
    is_whole = rollouts.drawn or (bool(move.take) and not rollouts.hidden_pile)
    for played in range(count):
        redeal(rollouts, first + played)
        if is_whole:
            play_held(game, move)
        else:
            _strategy_plays(rollouts)
        outcome = rollouts.outcomes[played]
        outcome.next_takes_pile = game.ending == IN_PLAY and bool(play_turn_outlined(game).take)
        play_deal(game)
        if game.ending == FAULT:
            return
        score_deal(game)
        result = game.result.sides[own]
        outcome.is_over, outcome.turns, outcome.goes_out = ends_game(game), game.result.turns, result.outs > 0
        outcome.canastas, outcome.stranded_points = result.canastas, -result.hand_points
        outcome.penalties = -result.penalty_points
        for side in range(game.table.rules.sides):
            outcome.totals[side] = game.table.sides[side].total
