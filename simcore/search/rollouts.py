"""Rollouts, which show what a move in a position leads to. All of this module is compiled.

One rollout deals the cards that the player cannot see, makes the move, and lets a strategy play on in every
seat. Rollouts are numbered, and a number fixes the hidden cards and the strategies' random numbers. `halving`
stops its rollouts after a few turns, and `full_rollouts` plays to the end of the deal.
"""

from simcore.cards.melds import Melds
from simcore.engine.game import start_game
from simcore.engine.random_streams import random_word
from simcore.engine.solvers.moves import can_take
from simcore.engine.state import Action, Game, Move, Phase
from simcore.engine.step import apply, apply_at, apply_move, finish_turn
from simcore.engine.stepper import DRAW_FROM_STOCK, NO, YES, enter_turn
from simcore.engine.view import view_of
from simcore.jit import Block, outline
from simcore.search.hidden_cards import Dealer, deal_hidden_cards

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
        if (
            decision.game.table.rules.hand_and_foot
        ):  # The partner may say no, and a foot is still to be played.
            play_up_to_asking(decision.game, move)
            apply_at(decision.game, Phase.ASK, NO)
            finish_turn(decision.game)
        else:
            apply_move(decision.game, move)
    else:
        take_or_draw(decision.game, move.take)
        finish_turn(decision.game)


def play_up_to_asking(game: Game, move: Move) -> None:
    apply_at(game, Phase.TAKE, Action(move.take, 0))
    apply_at(game, Phase.SHOW_SPECIAL, YES if move.special else NO)
    apply_at(game, Phase.PLAY, Action(move.meld, move.discard))


def take_or_draw(game: Game, take: Melds) -> None:
    """Take the pile with these cards, or draw if there are none."""
    # With some unknown cards in the pile, a take can leave no way to end the turn. Then the player draws.
    takes = bool(take) and can_take(view_of(game), take)
    apply(game, Action(take, 0) if takes else DRAW_FROM_STOCK)
