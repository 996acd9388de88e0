"""Asks a second line-up what it would have played in the first strategy's seats, without disturbing the game."""

from simcore.engine.batch import Batch, seat_players
from simcore.engine.game import deal_next, ends_game, score_deal
from simcore.engine.state import FAULT, IN_PLAY, Game, Move, Player
from simcore.engine.turn import play_turn
from simcore.jit import Block, Row, outline, row
from simcore.rules.options import MAX_PLAYERS


class Shadow(Block):
    lineup: Row[Player] = row(MAX_PLAYERS)
    """As in a `Batch`."""
    trial: Game
    deals: int
    changed_deals: int


@outline
def _turn(game: Game) -> Move:
    return play_turn(game)


def shadow_game(batch: Batch, shadow: Shadow, number: int) -> None:
    """Play game `number`, and count its deals and those in which the shadow would have played any turn otherwise."""
    game, sides = batch.game, batch.game.table.rules.sides
    decks, side = seat_players(batch, number), number % sides
    while True:
        deal_next(game, decks)
        changed = False
        while game.ending == IN_PLAY:
            if changed or game.table.side != side:
                _turn(game)
                continue
            shadow.trial = game
            for seat in range(side, game.table.rules.players, sides):
                shadow.trial.players[seat] = shadow.lineup[seat - side]
            changed = _turn(shadow.trial) != _turn(game)
        if game.ending == FAULT:
            return
        shadow.deals += 1
        shadow.changed_deals += changed
        score_deal(game)
        if ends_game(game):
            return
