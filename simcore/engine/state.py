"""The state of a game. `Table` is what every player can see; the rest of `Game` is hidden."""

from dataclasses import dataclass

from simcore.cards.melds import Melds
from simcore.cards.packed import Cards, Ranks
from simcore.engine.faults import Fault
from simcore.engine.table_rules import MAX_DECK, TableRules
from simcore.jit import Block, Row, Value, row
from simcore.rules.options import MAX_PLAYERS

# How a deal ended, or that it has not.
IN_PLAY, WENT_OUT, CONCEALED, SPECIAL_HAND, STOCK_OUT, FAULT = range(6)


# Larger deal scores are squared into `excess_squares`, so that sums of `squared_points` stay within 64 bits.
LARGEST_SQUARED = 50_000


class Seat(Block):
    side: int
    hand_size: int
    talon_size: int
    has_melded: bool
    turns: int
    known: Cards
    """Picked up from the pile, and not laid or discarded since."""
    discarded: Cards
    last_discard: int
    random_key: int
    random_count: int


class Side(Block):
    melds: Melds
    threes: Cards
    total: int
    """When the deal began."""
    minimum: int


class Table(Block):
    seat: int
    side: int
    stock: int
    pile: Cards
    top: int
    openings: int
    closed: Ranks
    """The ranks that other sides' canastas close to the side in turn."""
    refused: bool
    """The player in turn asked to go out, and was told no."""
    seats: Row[Seat] = row(MAX_PLAYERS)
    sides: Row[Side] = row(MAX_PLAYERS)
    rules: TableRules


@dataclass(frozen=True, slots=True)
class Move(Value):
    """A whole turn. `take` includes the top card of the pile, and is empty for a draw."""

    take: Melds
    meld: Melds
    discard: int
    special: bool = False
    passes: bool = False
    keep_three: bool = False


class SideResult(Block):
    """One side's game: its final total, then its points by source, then what it did."""

    total: int
    canasta_points: int
    going_out_points: int
    three_points: int
    meld_points: int
    special_points: int
    penalty_points: int
    hand_points: int
    pile_takes: int
    cards_taken: int
    canastas: int
    natural_canastas: int
    openings: int
    opening_turns: int
    """The sum, over its openings, of which of his own turns the opener was playing."""
    outs: int
    concealed_outs: int
    deals_won: int
    """Deals in which it alone scored most."""
    squared_points: int
    """The sum of the squares of its deals' points, with no deal counted beyond LARGEST_SQUARED."""
    worst_deficit: int
    """The furthest that it was behind the leader after any deal."""


class GameResult(Block):
    deals: int
    turns: int
    capped: int
    first_seat: int
    excess_squares: int
    """What all sides' `squared_points` leave out of the true sum of squares."""
    sides: Row[SideResult] = row(MAX_PLAYERS)


class Player(Block):
    """A strategy in a seat: the addresses of its code, its parameters and its scratch memory."""

    code: int
    params: int
    scratch: int
    scratch_bytes: int
    number: int
    """Which of the strategies built into a tailored engine it is."""


class Game(Block):
    table: Table
    ending: int
    special_value: int
    move: Move
    """As much of a faulty turn as was chosen; or the turn that `recording` plays or has just seen."""
    fault: Fault
    taken_pile: Cards
    taken_top: int
    answer: int
    """The last that a partner said to going out: 1 for yes, -1 for no."""
    hands: Row[Cards] = row(MAX_PLAYERS)
    waiting_talons: Row[Cards] = row(MAX_PLAYERS)
    dealt_talons: Row[Cards] = row(MAX_PLAYERS)
    players: Row[Player] = row(MAX_PLAYERS)
    result: GameResult
    shuffle_key: int
    shuffled: int
    """How many cards from the top of the deck are in their final places."""
    deck: Row[Cards] = row(MAX_DECK)
