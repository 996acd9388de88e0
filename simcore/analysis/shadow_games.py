"""Asks other line-ups what they would have played in the first strategy's seats, without disturbing the game."""

from simcore.engine.batch import Batch, seat_players
from simcore.engine.game import deal_next, ends_game, score_deal
from simcore.engine.state import FAULT, IN_PLAY, Game, Move, Player
from simcore.engine.turn import play_turn_outlined
from simcore.jit import Block, Row, row
from simcore.jit.intrinsics import copy_bytes
from simcore.rules.options import MAX_PLAYERS


class Shadow(Block):
    """Two other settings of the first strategy, each a line-up as in a `Batch`."""

    one: Row[Player] = row(MAX_PLAYERS)
    other: Row[Player] = row(MAX_PLAYERS)
    one_plays: bool
    """Whether `one` is the setting in play, and so need not be asked."""
    trial: Game
    deals: int
    differing_deals: int
    """In which the two would have played some turn differently."""
    differing_turns: int
    turns_as_one: int
    """Those of them in which the move played was `one`'s."""


def _would_play(game: Game, trial_of: Shadow, lineup: Row[Player]) -> Move:
    """With the same memory, and the same luck."""
    trial_of.trial = game
    for seat in range(game.table.side, game.table.rules.players, game.table.rules.sides):
        player = lineup[seat - game.table.side]
        copy_bytes(player.scratch, game.players[seat].scratch, player.scratch_bytes)
        trial_of.trial.players[seat] = player
    return play_turn_outlined(trial_of.trial)


def shadow_game(batch: Batch, shadow: Shadow, number: int) -> None:
    game, sides = batch.game, batch.game.table.rules.sides
    decks, side = seat_players(batch, number), number % sides
    while True:
        deal_next(game, decks)
        turns_before = shadow.differing_turns
        while game.ending == IN_PLAY:
            if game.table.side != side or (shadow.one_plays and shadow.differing_turns > turns_before):
                play_turn_outlined(game)
                continue
            other = _would_play(game, shadow, shadow.other)
            one = other if shadow.one_plays else _would_play(game, shadow, shadow.one)
            played = play_turn_outlined(game)
            one = played if shadow.one_plays else one
            shadow.differing_turns += one != other
            shadow.turns_as_one += one != other and played == one
        if game.ending == FAULT:
            return
        shadow.deals += 1
        shadow.differing_deals += shadow.differing_turns > turns_before
        score_deal(game)
        if ends_game(game):
            return
