"""Rollouts, which show what a move in a position leads to. All of this module is compiled.

One rollout deals the cards that the player cannot see, makes the move, and lets a strategy play on in every
seat. Rollouts are numbered, and a number fixes the hidden cards and the strategies' random numbers. `search`
stops its rollouts after a few turns, and `roll_out` plays to the end of the deal.
"""

from simcore.cards.kinds import ACE, SEVEN, WILD_MELD
from simcore.cards.melds import Melds
from simcore.engine.decisions import Action
from simcore.engine.drivers import advance, apply_move, is_finished, strategy_action
from simcore.engine.fused_loop import play_deal
from simcore.engine.game import is_won_outright, score_of, start_game
from simcore.engine.random_streams import random_word
from simcore.engine.solvers.moves import can_take
from simcore.engine.state import FAULT, IN_PLAY, Game, Move
from simcore.engine.stepper import DRAW_FROM_STOCK, PROCEED, apply, awaits_player, enter_turn
from simcore.engine.view import view_of
from simcore.equity.self_play import NO_SIDE
from simcore.jit import Block, Row, outline, row
from simcore.jit.blocks import ArrayOf
from simcore.jit.intrinsics import clear
from simcore.rules.options import MAX_PLAYERS
from simcore.search.hidden_cards import Dealer, deal_hidden_cards, read_hands

ROLLOUTS_A_CALL = 128
# A seed gives one random stream for the hidden cards and another for the strategies' own random choices.
_CARD_STREAM, _STRATEGY_STREAM = 0, 1


class Decision(Block):
    """A position in which a player has to choose a move, and the rollout of it that is in play."""

    dealer: Dealer
    drawn: bool
    """Whether the player has drawn already."""
    seed: int
    number: int
    """The number of the latest deal."""
    game: Game
    """The rollout in play."""


class RolloutResult(Block):
    """How one rollout ended for the side that made the move."""

    is_over: bool
    """Whether this deal ended the game."""
    wins_game: bool
    loses_game: bool
    turns: int
    next_takes_pile: bool
    """Whether the next player took the pile straight after the move."""
    we_take_first: bool
    """Whether the side was the first to take the pile after the move."""
    they_take_first: bool
    goes_out: bool
    they_go_out: bool
    outright_winner: int
    """The side that won the game with a special hand, or NO_SIDE."""
    canastas: int
    natural_canastas: int
    their_canastas: int

    # These are the items of the score. Each of `their_` is the sum over the other sides.
    canasta_points: int
    their_canasta_points: int
    going_out_points: int
    their_going_out_points: int
    three_points: int
    their_three_points: int
    special_points: int
    their_special_points: int
    meld_points: int
    their_meld_points: int
    stranded_points: int
    """The card points left in the side's hands."""
    their_stranded_points: int
    penalties: int
    their_penalties: int

    fined_for_sevens: bool
    """Whether it paid for three or more sevens in one hand."""
    fined_for_aces: bool
    fined_for_meld: bool
    """Whether it paid for an unfinished meld of sevens or aces."""
    fined_for_wild_meld: bool
    totals: Row[int] = row(MAX_PLAYERS)
    """Every side's total after the deal."""


class Rollouts(Block):
    """A move to try in a position, and the results of its rollouts."""

    decision: Decision
    hand_model: ArrayOf("float32", 2, False)  # type: ignore[valid-type]
    move: Move
    results: Row[RolloutResult] = row(ROLLOUTS_A_CALL)


def roll_out(rollouts: Rollouts, first: int, count: int) -> None:
    """Try `move` in `count` rollouts from number `first`, and fill `results`. An illegal move stops them.

    With a count of 0, this only deals the hidden cards of number `first`.
    """
    decision = rollouts.decision
    read_hands(decision.dealer, rollouts.hand_model)
    deal(decision, first)
    for index in range(count):
        if index:
            deal(decision, first + index)
        make_move(decision, rollouts.move)
        if not finish_rollout(decision, rollouts.results[index]):
            return


def finish_rollout(decision: Decision, result: RolloutResult) -> bool:
    """Play on from the end of the player's turn, and fill `result`. Return False if a move was illegal."""
    game = decision.game
    own_side = decision.dealer.position.table.side
    clear(result)
    _play_until_pile_is_taken(result, game, own_side)
    play_deal(game)
    if game.ending == FAULT:
        return False
    _note_fines(result, game, own_side)
    apply(game, PROCEED)  # This scores the deal.
    _note_scores(result, game, own_side)
    _note_outcome(result, game, own_side)
    return True


def _play_until_pile_is_taken(result: RolloutResult, game: Game, own_side: int) -> None:
    is_next_player = True
    while game.ending == IN_PLAY:
        side = game.table.side
        advance(game)
        if game.move.take:
            result.next_takes_pile = is_next_player
            result.we_take_first = side == own_side
            result.they_take_first = side != own_side
            return
        is_next_player = False


def _note_fines(result: RolloutResult, game: Game, own_side: int) -> None:
    score = score_of(game, own_side)
    if score.unfinished_melds:
        has_wild_meld = WILD_MELD in game.table.sides[own_side].melds.unfinished
        wild_fine = game.table.rules.unfinished_wild if has_wild_meld else 0
        result.fined_for_wild_meld = wild_fine > 0
        result.fined_for_meld = -score.unfinished_melds > wild_fine
    if score.held_sevens_and_aces:
        for seat in range(own_side, game.table.rules.players, game.table.rules.sides):
            result.fined_for_sevens |= game.hands[seat].count(SEVEN) >= 3
            result.fined_for_aces |= game.hands[seat].count(ACE) >= 3


def _note_scores(result: RolloutResult, game: Game, own_side: int) -> None:
    """Copy the figures of a deal that has been scored into `result`."""
    own = game.result.sides[own_side]
    result.turns = game.result.turns
    result.goes_out = own.outs > 0
    result.canastas = own.canastas
    result.natural_canastas = own.natural_canastas
    result.canasta_points = own.canasta_points
    result.going_out_points = own.going_out_points
    result.three_points = own.three_points
    result.special_points = own.special_points
    result.meld_points = own.meld_points
    result.stranded_points = -own.hand_points
    result.penalties = -own.penalty_points
    for side in range(game.table.rules.sides):
        other = game.result.sides[side]
        result.totals[side] = other.total
        if side != own_side:
            result.they_go_out |= other.outs > 0
            result.their_canastas += other.canastas
            result.their_canasta_points += other.canasta_points
            result.their_going_out_points += other.going_out_points
            result.their_three_points += other.three_points
            result.their_special_points += other.special_points
            result.their_meld_points += other.meld_points
            result.their_stranded_points -= other.hand_points
            result.their_penalties -= other.penalty_points


def _note_outcome(result: RolloutResult, game: Game, own_side: int) -> None:
    """Note whether the deal ended the game, and how. The totals must be in `result` already."""
    result.is_over = result.wins_game = is_finished(game)
    result.outright_winner = NO_SIDE
    if is_won_outright(game):
        result.outright_winner = game.table.side
        result.wins_game = game.table.side == own_side
        result.loses_game = not result.wins_game
        return
    for side in range(game.table.rules.sides):
        if side != own_side:
            result.wins_game &= result.totals[own_side] > result.totals[side]
            result.loses_game |= result.is_over and result.totals[own_side] < result.totals[side]


def deal(decision: Decision, number: int) -> None:
    """Deal the hidden cards of the rollouts with this number. Number 0 keeps the position's own counts."""
    decision.number = number
    key = random_word(random_word(decision.seed, _CARD_STREAM), number)
    deal_hidden_cards(decision.dealer, key, number == 0)


@outline
def start_rollout(decision: Decision) -> None:
    """Make `game` the latest deal, paused at the player's decision."""
    decision.game = decision.dealer.dealt
    game = decision.game
    start_game(game, 0, random_word(random_word(decision.seed, _STRATEGY_STREAM), decision.number))
    game.result.deals = game.table.deal_number - 1
    enter_turn(game, decision.drawn)


@outline
def make_move(decision: Decision, move: Move) -> None:
    """Start a rollout of the latest deal with this move. The strategy plays any of the turn that it leaves open."""
    start_rollout(decision)
    # A whole turn can be given only if the cards that it brings into the hand are known.
    if decision.drawn or (bool(move.take) and not decision.dealer.hidden_pile):
        apply_move(decision.game, move)
    else:
        take_or_draw(decision.game, move.take)
        finish_turn(decision.game)


def take_or_draw(game: Game, take: Melds) -> None:
    """Take the pile with these cards, or draw if there are none."""
    # With some unknown cards in the pile, a take can leave no way to end the turn. Then the player draws.
    takes = bool(take) and can_take(view_of(game), take)
    apply(game, Action(take, 0) if takes else DRAW_FROM_STOCK)


@outline
def finish_turn(game: Game) -> None:
    """Let the strategies make the remaining decisions of the turn."""
    while awaits_player(game):
        apply(game, strategy_action(game))
