"""Find the turns that two versions of a strategy would play differently. All of this module is compiled.

While a game is played, the two versions shadow the first strategy's side: each plays that side's turns on a
copy of the game, so the game itself is not disturbed. `shadowing` runs these games and reads the counts.
"""

from simcore.engine.batch import Batch, start_numbered_game
from simcore.engine.drivers import advance, is_finished
from simcore.engine.state import FAULT, Game, Move, Phase, Player
from simcore.engine.stepper import pending
from simcore.jit import Block, Row, row
from simcore.jit.intrinsics import copy_bytes
from simcore.rules.options import MAX_PLAYERS


class Shadow(Block):
    """Two versions of the first strategy, and counts of where they differ."""

    one: Row[Player] = row(MAX_PLAYERS)
    """A line-up, as in a `Batch`, in which the first strategy is one of the versions."""
    other: Row[Player] = row(MAX_PLAYERS)
    one_plays: bool
    """Whether `one` is the version that really plays. Only a deal's first differing turn is then counted."""
    trial: Game
    """The copy on which a version plays."""
    deals: int
    differing_deals: int
    """The deals in which the two would have played some turn differently."""
    differing_turns: int
    turns_as_one: int
    """The differing turns in which the move really played was the move of `one`."""
    illegal_trial: Game
    """The last copy on which a version's move was illegal. Its `ending` is FAULT if there is one."""


def shadow_game(batch: Batch, shadow: Shadow, number: int) -> None:
    """Play game `number`, and add it to the counts in `shadow`."""
    game = batch.game
    shadowed_side = number % game.table.rules.sides
    start_numbered_game(batch, number)
    deal_differs = False
    while not is_finished(game):
        phase = pending(game).phase
        if phase == Phase.SCORE:
            shadow.deals += 1
            shadow.differing_deals += deal_differs
            deal_differs = False
        is_shadowed_turn = phase == Phase.TURN and game.table.side == shadowed_side
        if is_shadowed_turn and not (shadow.one_plays and deal_differs):
            deal_differs |= _play_and_compare(game, shadow)
        else:
            advance(game)


def _play_and_compare(game: Game, shadow: Shadow) -> bool:
    """Play the turn, and count and return whether the two versions would have played it differently."""
    others_move = _would_play(game, shadow, shadow.other)
    if shadow.one_plays:
        advance(game)
        ones_move = game.move
    else:
        ones_move = _would_play(game, shadow, shadow.one)
        advance(game)
    differs = ones_move != others_move
    shadow.differing_turns += differs
    shadow.turns_as_one += differs and game.move == ones_move
    return differs


def _would_play(game: Game, shadow: Shadow, lineup: Row[Player]) -> Move:
    """Return the move that `lineup` would play, on a copy with the same scratch memory and random state."""
    shadow.trial = game
    side = game.table.side
    for seat in range(side, game.table.rules.players, game.table.rules.sides):
        player = lineup[seat - side]  # In a line-up, the first strategy has the seats of side 0.
        copy_bytes(player.scratch, game.players[seat].scratch, player.scratch_bytes)
        shadow.trial.players[seat] = player
    advance(shadow.trial)
    if shadow.trial.ending == FAULT:
        shadow.illegal_trial = shadow.trial
    return shadow.trial.move
