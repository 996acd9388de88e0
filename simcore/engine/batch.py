"""Numbered games of a matchup. A rotation is one game for each side that the first strategy can hold."""

from simcore.engine.game import play_game, start_game
from simcore.engine.random_streams import random_word
from simcore.engine.state import Game, GameResult, Player
from simcore.jit import Block, Row, row
from simcore.rules.options import MAX_PLAYERS

# Whole rotations for any number of sides, and few enough for their results to stay in the processor's cache.
MAX_BATCH = 240


class Batch(Block):
    """A line-up, and room for the results of some of its games.

    A role is a side as it sits in the first game of a rotation: role 0 is the first strategy's.
    """

    game: Game
    seed: int
    lineup: Row[Player] = row(MAX_PLAYERS)
    """By seat, as in the first game of a rotation."""
    start_scores: Row[int] = row(MAX_PLAYERS)
    """By role."""
    stop: bool
    """Set from another thread to end the batch after the game in play."""
    played: int
    results: Row[GameResult] = row(MAX_BATCH)
    """With the sides in the order of their roles."""


def seat_players(batch: Batch, number: int) -> int:
    """Start game `number`, and return the key of its decks."""
    game, rules = batch.game, batch.game.table.rules
    rotation, shift = number // rules.sides, number % rules.sides
    for seat in range(rules.players):
        role = (seat + rules.sides - shift) % rules.sides
        game.players[seat] = batch.lineup[seat - seat % rules.sides + role]
        game.table.sides[seat % rules.sides].total = batch.start_scores[role]
    start_game(game, rotation % rules.players, random_word(random_word(batch.seed, 1), number))
    return random_word(random_word(batch.seed, 0), rotation)


def play_batch(batch: Batch, first: int, count: int) -> int:
    """Play games from number `first`, until `count` are played, a move is illegal or `stop` is set."""
    game, sides = batch.game, batch.game.table.rules.sides
    batch.played = 0
    while batch.played < count and not batch.stop:
        number = first + batch.played
        if not play_game(game, seat_players(batch, number)):
            break
        batch.results[batch.played] = game.result
        for role in range(sides):
            batch.results[batch.played].sides[role] = game.result.sides[(role + number) % sides]
        batch.played += 1
    return batch.played
