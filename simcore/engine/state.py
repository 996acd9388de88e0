"""The state of a game, as flat records that Python and compiled code share.

`Table` is what every player can see. The rest of `Game`, such as the hands and the deck, is hidden from
strategies. The field names of `SideResult` and `GameResult` are also the names of stored columns.
"""

import enum
from dataclasses import dataclass

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING, Melds
from simcore.cards.packed import Cards, Ranks
from simcore.engine.faults import Fault
from simcore.engine.table_rules import TableRules
from simcore.jit import Block, Row, Value, row, wide_field
from simcore.rules.options import MAX_DECK, MAX_PLAYERS

# The values of `Game.ending`: the deal goes on, or this is how it ended. FAULT means an illegal move.
IN_PLAY, WENT_OUT, CONCEALED, SPECIAL_HAND, STOCK_OUT, FAULT = range(6)

# A deal's points count in `squared_points` only up to this size, so that sums of many games fit in 64 bits.
# The rest of a larger square goes to `excess_squares`.
LARGEST_SQUARED = 50_000

CARDS_A_WORD = 15
"""`Table.pile_order` holds this many cards in each of its words."""

REMEMBERED_TURNS = 16
"""The history of a deal keeps this many of each seat's latest turns."""


class Phase(enum.IntEnum):
    """What a game can wait for. `stepper` shows the order in which the phases come."""

    # The questions to a player have the lowest numbers, and SHOW_SPECIAL is the last of them.
    TAKE = 0  # Take the pile, or draw?
    PLAY = 1  # Which cards to lay, and which to discard?
    ASK = 2  # Ask the partner before going out?
    PERMIT = 3  # May the player who asked go out?
    KEEP_THREE = 4  # Keep a three in hand, toward a straight?
    SHOW_SPECIAL = 5  # Show the special hand?

    DEAL = 6  # A deal is to start.
    TURN = 7  # A turn is to start. Its talon is not yet picked up, nor its threes tabled.
    SCORE = 8  # A deal has ended, and is to be scored.
    GAME_OVER = 9
    FAULT = 10  # A move was illegal, and `Game.fault` says why.


class Seat(Block):
    """What everyone knows about one player in this deal, and the state of that player's random numbers."""

    side: int
    hand_size: int
    packet_size: int
    """The number of its cards that lie face down: a talon that waits for its next turn, or its foot."""
    has_melded: bool
    turns: int
    """How many turns the seat has finished in this deal."""
    known: Cards
    """The cards that it picked up from the pile, and has not laid or discarded since."""
    discarded: Cards
    last_discard: int
    turn_after_opening: int
    """The number of its first turn after a partner opened, or 0 if no partner has."""
    random_key: int
    random_count: int
    """How many random numbers its strategy has drawn in this game."""


@dataclass(frozen=True, slots=True)
class PastTurn(Value):
    """What everyone saw of one finished turn."""

    top: int
    """The card that lay on top of the pile when the turn began, or NO_CARD."""
    pile_size: int
    """The number of cards in the pile then."""
    took: bool
    """Whether the player took that pile."""
    laid: Cards
    """The cards that the player laid, with the top card of a pile that was taken."""
    discard: int


class History(Block):
    """One seat's latest turns in this deal."""

    count: int
    """How many turns have been added in this deal. The next goes in place `count % REMEMBERED_TURNS`."""
    turns: Row[PastTurn] = row(REMEMBERED_TURNS)


class Side(Block):
    """What one side has on the table, and its score."""

    melds: Melds
    threes: Cards
    """The bonus threes that it has tabled."""
    total: int
    """Its score when the deal began."""
    minimum: int
    """The card points that it needs to open in this deal."""


class Table(Block):
    """The part of a game that is face up. A strategy's `View` reaches only this."""

    seat: int
    """The seat in turn. While a partner is being asked, it is the partner's."""
    side: int
    stock: int
    """The number of cards in the stock."""
    pile: Cards
    top: int
    """The top card of the pile, or NO_CARD."""
    openings: int
    """How many sides have opened in this deal."""
    closed: Ranks
    """The ranks that other sides' canastas close to the side in turn."""
    refused: bool
    """Whether the player in turn asked to go out, and was told no."""
    ruled_out: Ranks
    """The discards that a playbook's lines have ruled out, for as long as its strategy chooses among the rest."""
    deal_number: int
    """The number of this deal in the game, counted from 1."""
    keeps_history: bool
    """Whether `histories` is filled in. It is only if a seated strategy reads it, since that takes time."""
    seats: Row[Seat] = row(MAX_PLAYERS)
    sides: Row[Side] = row(MAX_PLAYERS)
    rules: TableRules
    takeable: Cards
    """In Hand and Foot, the cards that a take would bring, the top one included."""
    has_walked: bool
    """Whether the player in turn has picked up the foot in the middle of this turn, which is called walking."""
    pile_order: Row[int] = row(MAX_DECK // CARDS_A_WORD + 1)
    """In Hand and Foot, the pile from the bottom up. Only `simcore.engine.pile_order` reads or writes it."""
    histories: Row[History] = row(MAX_PLAYERS)


@dataclass(frozen=True, slots=True)
class Move(Value):
    """All that a player chooses in one turn."""

    take: Melds
    """The cards laid to take the pile, its top card among them. This is empty for a draw."""
    meld: Melds
    """The cards laid after the draw or the take."""
    discard: int
    special: bool = False
    """Whether the player shows a special hand."""
    passes: bool = False
    """Whether the player leaves the pile although the stock has no card to give, which ends the deal."""
    keep_three: bool = False
    foot_meld: Melds = wide_field(NOTHING)
    """The cards laid from the foot, by a player who picked it up in the middle of the turn."""


DRAW = Move(NOTHING, NOTHING, NO_CARD)
"""Among the plays of a position, this stands for drawing from the stock, with the rest of the turn left open."""


@dataclass(frozen=True, slots=True)
class Action(Value):
    """A player's answer to one question.

    - TAKE: `laid` is the cards laid to take the pile, the top card among them, or NOTHING to draw.
    - PLAY: `laid` is the cards to lay, and `choice` is the discard or NO_CARD.
    - Any other question: `choice` is 1 for yes and 0 for no.
    """

    laid: Melds
    choice: int


class SideResult(Block):
    """One side's game: its final total, then its points by source, then counts of what it did."""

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
    """The sum, over its openings, of the opener's turn number: 1 for that player's first turn of a deal."""
    outs: int
    concealed_outs: int
    deals_won: int
    """The number of deals in which it scored more than every other side."""
    squared_points: int
    """The sum of the squares of its deals' points, with no deal counted beyond LARGEST_SQUARED."""
    worst_deficit: int
    """The furthest that it was behind the leader after any deal."""
    won_outright: int
    """This is 1 if it won by a special hand, whatever the totals."""


class GameResult(Block):
    """The statistics of one game, which grow as it is played."""

    deals: int
    """The number of deals that have been scored."""
    turns: int
    capped: int
    """This is 1 if the game ended only because it reached `max_deals`."""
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
    strategy_index: int
    """In an engine specialised for one matchup, this says which of the strategies built into it to call."""


class Game(Block):
    """A whole game in progress. A copy is a game of its own, but shares the strategies' scratch memory."""

    table: Table
    ending: int
    """IN_PLAY, or how the deal ended."""
    special_value: int
    """The points of the special hand that ended the deal."""
    move: Move
    """The latest move, as far as it was chosen. For speed, the fused loop stores only an illegal one."""
    fault: Fault
    """Why `move` is illegal, when `ending` is FAULT."""
    taken_pile: Cards
    """The pile that was last taken, as it lay."""
    taken_top: int
    partner_answer: int
    """What a partner last said to going out: 1 for yes, -1 for no.

    The stepper and `advance` reset it to 0 when a turn starts.
    """
    hands: Row[Cards] = row(MAX_PLAYERS)
    packets: Row[Cards] = row(MAX_PLAYERS)
    """The cards that lie face down for each seat: a talon that it has earned, or its foot."""
    dealt_talons: Row[Cards] = row(MAX_PLAYERS)
    """The talons that were set aside in the deal, in the order in which openings earn them."""
    players: Row[Player] = row(MAX_PLAYERS)
    result: GameResult
    shuffle_key: int
    """The key of the random stream that shuffles this deal."""
    shuffled: int
    """How many cards from the top of the deck are in their final places."""
    buried: int
    """How many turned cards went under the stock. They keep their places in `deck`, but are drawn last."""
    first_buried: int
    """The place of the first of them."""
    decks_key: int
    """The key from which every deal's `shuffle_key` is derived."""
    phase: int
    """A `Phase`. Read it through `stepper.pending`, which also allows for a deal that has ended."""
    number: int
    """Its number among the games of its matchup."""
    action: Action
    """The action that is being passed to or from `step`."""
    given_move: Move
    """The move that is being passed to `step`."""
    deck: Row[Ranks] = row(MAX_DECK)
    """One card in each place, top first. The stock is the last `table.stock` cards of the deck."""
