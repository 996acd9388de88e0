"""Bring the parts of a game that most steps read into the processor's cache, a little before they are needed.

Thousands of games do not fit in the cache, and waiting for memory would take as long as playing. No result depends on
any of this.
"""

from simcore.actions.observation import PAST_TURNS
from simcore.engine.state import REMEMBERED_TURNS, Game, History, PastTurn, Seat, Side, Table
from simcore.engine.table_rules import TableRules
from simcore.jit import inline
from simcore.jit.blocks import word_count_of
from simcore.jit.intrinsics import prefetch

_SEAT, _SIDE, _PAST_TURN = Seat.word_count, Side.word_count, word_count_of(PastTurn)
# These are the words at which fields start.
_SEATS, _SIDES = Table.layout["seats"].offset, Table.layout["sides"].offset
_TURNS, _THREE_SCORES = History.layout["turns"].offset, TableRules.layout["three_scores"].offset
_ENDING, _PACKETS, _PLAYERS, _RESULT, _SHUFFLE_KEY, _GIVEN_MOVE, _DECK = (
    Game.layout[name].offset
    for name in ("ending", "packets", "players", "result", "shuffle_key", "given_move", "deck")
)


@inline
def fetch_table(game: Game, rules: TableRules) -> None:
    """Fetch the parts that are always in the same place. `rules` is a copy that is in the cache already."""
    prefetch(game.table, 0, _SEATS + rules.players * _SEAT)
    prefetch(game.table, _SIDES, _SIDES + rules.sides * _SIDE)
    prefetch(game.table.rules, 0, _THREE_SCORES)
    for seat in range(rules.players):
        prefetch(game.table.histories[seat], 0, 1)
    prefetch(game, _ENDING, _PACKETS)
    prefetch(game, _PLAYERS, _RESULT + 2)
    prefetch(game, _SHUFFLE_KEY, _GIVEN_MOVE)


@inline
def fetch_cards(game: Game, rules: TableRules) -> None:
    """Fetch the top of the stock and the latest turns. The parts that say where they are should be fetched first."""
    top_of_stock = _DECK + rules.deck_size - game.table.stock
    prefetch(game, top_of_stock, top_of_stock + 1)
    for seat in range(rules.players):
        history = game.table.histories[seat]
        end = _TURNS + ((history.count - 1) % REMEMBERED_TURNS + 1) * _PAST_TURN
        prefetch(history, end - PAST_TURNS * _PAST_TURN, end)
