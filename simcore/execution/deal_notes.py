"""`DealNotes`, an observer that notes how each deal ended. Its methods are compiled."""

from simcore.engine.state import Game, GameResult
from simcore.engine.step import is_finished
from simcore.engine.walker import Observer
from simcore.jit import Block, Row, row
from simcore.rules.options import MAX_PLAYERS

MOST_DEALS = 2000


class DealNote(Block):
    """One deal that has been scored."""

    game: int
    """The number of its game."""
    before: Row[int] = row(MAX_PLAYERS)
    """Each side's total when it began."""
    after: Row[int] = row(MAX_PLAYERS)
    ends_game: bool
    result: GameResult
    """The statistics of the game so far."""


class DealNotes(Observer):
    """The deals that have been played, up to the number that is `wanted`."""

    label = "the notes on deals"

    wanted: int
    count: int
    deals: Row[DealNote] = row(MOST_DEALS)

    def after_dealing(self, game: Game) -> None:
        for side in range(game.table.rules.sides):
            self.deals[self.count].before[side] = game.table.sides[side].total

    def after_scoring(self, game: Game) -> None:
        self.note_deal(game)

    def note_deal(self, game: Game) -> None:
        deal = self.deals[self.count]
        deal.game, deal.ends_game, deal.result = game.number, is_finished(game), game.result
        for side in range(game.table.rules.sides):
            deal.after[side] = game.table.sides[side].total
        self.count += 1

    def is_full(self) -> bool:
        return self.count == self.wanted
