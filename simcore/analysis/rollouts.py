"""Rollouts, which show what a move in a position leads to. All of this module is compiled.

One rollout deals the cards that the player cannot see at random, makes the move, and lets a strategy play
the deal out in every seat. Rollouts are numbered, and a number fixes the hidden cards and the strategies'
random numbers, so different moves are compared on the same deals. `rollout_pool` runs them on threads.
"""

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING
from simcore.cards.packed import NATURALS, NO_CARDS, THREES, WILDS, Cards, Ranks
from simcore.engine.decisions import Action
from simcore.engine.drivers import advance, apply_move, is_finished, strategy_action
from simcore.engine.fused_loop import play_deal
from simcore.engine.game import start_game
from simcore.engine.random_streams import random_word
from simcore.engine.solvers.moves import can_take
from simcore.engine.state import FAULT, IN_PLAY, Game, Move, Phase
from simcore.engine.stepper import DRAW_FROM_STOCK, PROCEED, apply, awaits_player, enter_turn
from simcore.engine.view import view_of
from simcore.jit import Block, Row, outline, row
from simcore.jit.intrinsics import mul_high
from simcore.notation.position.assumptions import hidden_pile_kinds
from simcore.rules.options import MAX_PLAYERS

ROLLOUTS_A_CALL = 256
DRAW = Move(NOTHING, NOTHING, NO_CARD)
"""The move that stands for "draw from the stock, and let the strategy play the rest of the turn"."""

_ANY_CARD = NATURALS | WILDS | THREES
# A seed gives one random stream for the hidden cards and another for the strategies' own random choices.
_CARD_STREAM, _STRATEGY_STREAM = 0, 1


class RolloutResult(Block):
    """How one rollout ended for the side that made the move."""

    is_over: bool
    """Whether this deal ended the game."""
    turns: int
    next_takes_pile: bool
    """Whether the next player took the pile straight after the move."""
    goes_out: bool
    canastas: int
    stranded_points: int
    """The card points left in the side's hands."""
    penalties: int
    totals: Row[int] = row(MAX_PLAYERS)
    """Every side's total after the deal."""


class Rollouts(Block):
    """A position and a move to try in it, with the working memory and the results of its rollouts."""

    position: Game
    """The position, with only the known cards in the other hands and in the pile."""
    drawn: bool
    """Whether the player has drawn already."""
    hidden_pile: int
    """How many cards in the pile are unknown."""
    talons: Row[int] = row(MAX_PLAYERS)
    """The sizes of the dealt talons that no opening has earned yet."""
    seed: int
    move: Move

    game: Game
    """The rollout in play."""
    unseen: Cards
    """The hidden cards that `redeal` has yet to place."""
    random_state: int
    results: Row[RolloutResult] = row(ROLLOUTS_A_CALL)


def roll_out(rollouts: Rollouts, first: int, count: int) -> None:
    """Try `move` in `count` rollouts from number `first`, and fill `results`. An illegal move stops them."""
    game = rollouts.game
    # A whole turn can be given only if the cards that it brings into the hand are known.
    is_whole_turn = rollouts.drawn or (bool(rollouts.move.take) and not rollouts.hidden_pile)
    for index in range(count):
        redeal(rollouts, first + index)
        if is_whole_turn:
            apply_move(game, rollouts.move)
        else:
            _take_or_draw(rollouts)
            _finish_turn(game)
        result = rollouts.results[index]
        result.next_takes_pile = False
        if game.ending == IN_PLAY:
            advance(game)
            result.next_takes_pile = bool(game.move.take)
        play_deal(game)
        if game.ending == FAULT:
            return
        apply(game, PROCEED)  # This scores the deal.
        _fill_result(result, game, rollouts.position.table.side)


def strategy_move(rollouts: Rollouts, chooses_take: int) -> None:
    """Let the strategy play the turn in rollout 0, which leaves its move in `game.move`.

    Before the draw, the strategy decides whether to take the pile if `chooses_take` is true. Otherwise it
    plays on from the take or the draw of `rollouts.move`.
    """
    game = rollouts.game
    redeal(rollouts, 0)
    if not rollouts.drawn:
        if chooses_take:
            game.phase = Phase.TURN  # From the very start, so that it also decides whether to keep a three.
            apply(game, PROCEED)
        else:
            _take_or_draw(rollouts)
    _finish_turn(game)


def _take_or_draw(rollouts: Rollouts) -> None:
    """Take the pile as `move` does, or draw if it does not."""
    game = rollouts.game
    take = rollouts.move.take
    # With some unknown cards in the pile, a take can leave no way to end the turn. Then the player draws.
    takes = bool(take) and can_take(view_of(game), take)
    apply(game, Action(take, 0) if takes else DRAW_FROM_STOCK)


def _finish_turn(game: Game) -> None:
    """Let the strategies make the remaining decisions of the turn."""
    while awaits_player(game):
        apply(game, strategy_action(game))


def _fill_result(result: RolloutResult, game: Game, own_side: int) -> None:
    """Copy the figures of a deal that has been scored into `result`."""
    own = game.result.sides[own_side]
    result.is_over = is_finished(game)
    result.turns = game.result.turns
    result.goes_out = own.outs > 0
    result.canastas = own.canastas
    result.stranded_points = -own.hand_points
    result.penalties = -own.penalty_points
    for side in range(game.table.rules.sides):
        result.totals[side] = game.table.sides[side].total


def redeal(rollouts: Rollouts, number: int) -> None:
    """Make `game` the position with the hidden cards of rollout `number`, paused at the player's decision."""
    rollouts.game = rollouts.position
    game = rollouts.game
    start_game(game, 0, random_word(random_word(rollouts.seed, _STRATEGY_STREAM), number))
    game.result.deals = rollouts.position.result.deals
    rollouts.random_state = random_word(random_word(rollouts.seed, _CARD_STREAM), number)
    _place_unseen_cards(rollouts)
    enter_turn(game, rollouts.drawn)


def _place_unseen_cards(rollouts: Rollouts) -> None:
    """Deal the unseen cards into the pile, the other hands, the talons and the stock.

    Each place may hold every kind of card that the places before it may. Filling them in this order
    therefore makes every deal that fits the position equally likely.
    """
    game = rollouts.game
    table = game.table
    rules = table.rules
    rollouts.unseen = view_of(game).unseen
    table.pile += _pick(rollouts, rollouts.hidden_pile, hidden_pile_kinds(rules))
    _fill_hands(rollouts, False)
    _fill_hands(rollouts, True)
    for index in range(rules.players):
        game.waiting_talons[index] = _pick(rollouts, table.seats[index].talon_size, _ANY_CARD)
        game.dealt_talons[index] = _pick(rollouts, rollouts.talons[index], _ANY_CARD)
    for place in range(rules.deck_size - table.stock, rules.deck_size):
        game.deck[place] = _pick(rollouts, 1, _ANY_CARD)
    game.shuffled = rules.deck_size


def _fill_hands(rollouts: Rollouts, with_threes: bool) -> None:
    """Fill those of the other players' hands that may hold bonus threes, or else those that may not."""
    game = rollouts.game
    rules = game.table.rules
    kinds = _ANY_CARD if with_threes else _ANY_CARD - rules.bonus_threes
    for index in range(rules.players):
        seat = game.table.seats[index]
        # American threes stay in a hand until its first turn. All others are tabled at once.
        may_hold_threes = rules.american_threes and seat.turns == 0
        if index != game.table.seat and may_hold_threes == with_threes:
            game.hands[index] += _pick(rollouts, seat.hand_size - seat.known.size, kinds)


@outline
def _pick(rollouts: Rollouts, count: int, kinds: Ranks) -> Cards:
    """Remove `count` random cards of these kinds from `unseen`, and return them.

    If those kinds run out, cards of any kind are taken.
    """
    cards = NO_CARDS
    for _ in range(count):
        choices = rollouts.unseen.only(kinds)
        if not choices:
            choices = rollouts.unseen
        rollouts.random_state = random_word(rollouts.random_state, 0)
        place = mul_high(rollouts.random_state, choices.size)  # This is from 0 to `choices.size - 1`.
        for card in choices.kinds:
            place -= choices.count(card)
            if place < 0:
                cards += Cards.of(card)
                rollouts.unseen -= Cards.of(card)
                break
    return cards
