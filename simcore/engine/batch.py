"""Play a run of a matchup's numbered games in one call to machine code.

Games come in rotations. A rotation has one game for each side, all on the same decks, and the strategies move
round by one side from each game to the next, so that every strategy is dealt every hand.

A role is a side as it sits in the first game of a rotation. Role 0 is the first strategy's, wherever it sits.
"""

from simcore.engine.fused_loop import play_game
from simcore.engine.game import start_game
from simcore.engine.random_streams import random_word
from simcore.engine.state import Game, GameResult, Player
from simcore.jit import Block, Row, inline, row
from simcore.rules.options import MAX_PLAYERS

# This many games make whole rotations for any number of sides, and their results fit the processor's cache.
MAX_BATCH = 240

# A seed gives one random stream for the decks and another for the strategies' own random choices.
_DECK_STREAM, _STRATEGY_STREAM = 0, 1


class Batch(Block):
    """A line-up of strategies, the game that they are playing, and room for the results of their games."""

    game: Game
    seed: int
    lineup: Row[Player] = row(MAX_PLAYERS)
    """The strategies by seat, as they sit in the first game of a rotation."""
    start_scores: Row[int] = row(MAX_PLAYERS)
    """The totals with which each game starts, by role."""
    stop: bool
    """Another thread sets this to end the batch after the game in play."""
    played: int
    """How many games of this batch are finished."""
    results: Row[GameResult] = row(MAX_BATCH)
    """The finished games, each with its sides in the order of their roles."""


def start_numbered_game(batch: Batch, game: Game, number: int) -> None:
    """Make `game` the start of the batch's game `number`: seat the strategies, and choose its decks."""
    rules = game.table.rules
    rotation, offset = number // rules.sides, number % rules.sides
    for seat in range(rules.players):
        side = seat % rules.sides
        role = (seat + rules.sides - offset) % rules.sides
        game.players[seat] = batch.lineup[seat - side + role]
        game.table.sides[side].total = batch.start_scores[role]
    game.number = number
    first_seat = rotation % rules.players
    start_game(game, first_seat, random_word(random_word(batch.seed, _STRATEGY_STREAM), number))
    game.decks_key = random_word(random_word(batch.seed, _DECK_STREAM), rotation)


@inline
def is_first_teams_turn(game: Game) -> bool:
    """Return whether the side in turn is the one that the first strategy holds in this numbered game."""
    return game.table.side == game.number % game.table.rules.sides


def play_batch(batch: Batch, first: int, count: int) -> int:
    """Play `count` games from number `first`, and return how many were finished.

    That is fewer than `count` if a move was illegal or `batch.stop` was set.
    """
    game = batch.game
    batch.played = 0
    while batch.played < count and not batch.stop:
        start_numbered_game(batch, game, first + batch.played)
        if not play_game(game):
            break
        keep_result(batch, game, batch.played)
        batch.played += 1
    return batch.played


@inline
def keep_result(batch: Batch, game: Game, index: int) -> None:
    """Copy the result of a finished game into `batch.results`."""
    sides = game.table.rules.sides
    batch.results[index] = game.result
    for role in range(sides):
        batch.results[index].sides[role] = game.result.sides[(role + game.number) % sides]
