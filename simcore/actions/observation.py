"""Write what a seat knows as a row of numbers, and name the columns.

The row is made from a `View` alone, so it can hold nothing that is hidden. Seats and sides are counted in order of play
from the seat that acts. Each function that writes columns is followed by the one that names them.
"""

from simcore.actions.draft import Draft
from simcore.cards.kinds import ACE, BLACK_THREE, NO_CARD, RED_THREE, SYMBOLS, WILD_MELD
from simcore.cards.melds import Melds
from simcore.cards.packed import NO_CARDS, Cards
from simcore.engine.decisions import DISCARD_ONLY, PLAY, SHOW_SPECIAL
from simcore.engine.history import recall, turns_in
from simcore.engine.pile_order import card_at
from simcore.engine.state import PastTurn
from simcore.engine.view import View
from simcore.jit import Block, inline, lanes, outline
from simcore.jit.blocks import ArrayOf
from simcore.rules.options import Options

PAST_TURNS = 2
"""The row tells of this many of each seat's latest turns."""
ORDERED_CARDS = 20
"""In Hand and Foot, the row gives the order of this many cards at the top of the pile."""
_RANKS = ACE + 1
_FLOAT_BYTES = 4
_NO_TURN = PastTurn(NO_CARD, 0, False, NO_CARDS, NO_CARD)
_QUESTIONS = ("take or draw", "lay and discard", "ask", "permit", "keep three", "show special")


class Sheet(Block):
    """Rows of observations, end to end. Its methods write from column `at`, and return the next column."""

    numbers: ArrayOf("float32", 1, True)  # type: ignore[valid-type]
    start: int
    """The address of the first number."""

    @inline
    def put(self, at: int, number: int) -> int:
        self.numbers[at] = number
        return at + 1

    @inline
    def put_counts(self, at: int, cards: Cards, kinds: int) -> int:
        """This writes sixteen numbers, of which later columns must replace all but the first `kinds`."""
        lanes.store(self.start + _FLOAT_BYTES * at, lanes.as_floats(cards.counts()))
        return at + kinds


def _each_kind(name: str, kinds: int = NO_CARD) -> list[str]:
    return [f"{name} {symbol}" for symbol in SYMBOLS[:kinds]]


@outline
def observe(sheet: Sheet, at: int, view: View, question: int, draft: Draft) -> None:
    """Write the row of a seat that is asked this question, and has laid the draft so far."""
    rules, after = view.rules, draft.on_table(view)
    at = sheet.put_counts(at, after.hand, NO_CARD)
    at = _put_melds(sheet, at, draft.laid)
    at = sheet.put_counts(at, view.pile, NO_CARD)
    at = sheet.put_counts(at, Cards.of(view.top), NO_CARD)
    at = sheet.put_counts(at, view.unseen, NO_CARD)
    if rules.hand_and_foot:
        at = _put_order_of_pile(sheet, at, view)
    side, seat = view.side, view.seat
    for _ in range(rules.sides):
        at = _put_side(sheet, at, after, side)
        side = side + 1 if side + 1 < rules.sides else 0
    for _ in range(rules.players):
        at = _put_seat(sheet, at, after, seat)
        seat = seat + 1 if seat + 1 < rules.players else 0
    _put_turn(sheet, at, view, PLAY if question == DISCARD_ONLY else question, draft)


def observation_names(options: Options) -> tuple[str, ...]:
    """Return the name of each column of an observation under these rules."""
    names = [*_each_kind("hand"), *_names_of_melds("step")]
    names += [*_each_kind("pile"), *_each_kind("top"), *_each_kind("unseen")]
    if options.hand_and_foot:
        names += _NAMES_OF_ORDER
    for side in range(options.sides):
        names += _names_of_side(f"side {side}", options)
    for seat in range(options.players):
        names += _names_of_seat(f"seat {seat}")
    return (*names, *_NAMES_OF_TURN)


@inline
def _put_melds(sheet: Sheet, at: int, melds: Melds) -> int:
    at = sheet.put_counts(at, melds.cards, NO_CARD)
    at = sheet.put_counts(at, melds.wilds, _RANKS)
    return sheet.put(at, melds.wild_meld)


def _names_of_melds(owner: str) -> list[str]:
    return [*_each_kind(f"{owner} laid"), *_each_kind(f"{owner} wilds on", _RANKS), f"{owner} meld of wilds"]


@inline
def _put_order_of_pile(sheet: Sheet, at: int, view: View) -> int:
    at = sheet.put_counts(at, view.takeable, NO_CARD)
    size = view.pile.size
    for depth in range(1, ORDERED_CARDS + 1):
        at = sheet.put(at, card_at(view._table, size - depth) if depth <= size else NO_CARD)
    return at


_NAMES_OF_ORDER = (*_each_kind("takeable"), *(f"pile card {depth + 1}" for depth in range(ORDERED_CARDS)))


@inline
def _put_side(sheet: Sheet, at: int, view: View, side: int) -> int:
    melds, threes = view.melds_of(side), view.threes_of(side)
    at = _put_melds(sheet, at, melds)
    if view.rules.hand_and_foot:
        at = sheet.put_counts(at, melds.shelf.cards, NO_CARD)
        at = sheet.put_counts(at, melds.shelf.mixed.counts, _RANKS)
        at = sheet.put_counts(at, melds.shelf.pure.counts, _RANKS)
        at = sheet.put(at, melds.shelf.pure.counts.count(WILD_MELD))
    at = sheet.put(at, threes.count(RED_THREE))
    at = sheet.put(at, threes.count(BLACK_THREE))
    at = sheet.put(at, melds.canasta_count)
    at = sheet.put(at, melds.natural_canasta_count)
    at = sheet.put(at, view.total_of(side))
    return sheet.put(at, view.minimum_of(side))


def _names_of_side(side: str, options: Options) -> list[str]:
    shelf = [
        *_each_kind("closed"),
        *_each_kind("closed mixed", _RANKS),
        *_each_kind("closed natural", _RANKS),
    ]
    further = [*shelf, "closed wild"] if options.hand_and_foot else []
    further += ["red threes", "black threes", "canastas", "natural canastas", "total", "minimum"]
    return [*_names_of_melds(side), *(f"{side} {name}" for name in further)]


@inline
def _put_seat(sheet: Sheet, at: int, view: View, index: int) -> int:
    seat, history = view._table.seats[index], view._table.histories[index]
    at = sheet.put_counts(at, seat.known, NO_CARD)
    at = sheet.put_counts(at, seat.discarded, NO_CARD)
    at = sheet.put(at, view.hand_size(index))
    at = sheet.put(at, seat.packet_size)
    at = sheet.put(at, seat.has_melded)
    at = sheet.put(at, seat.turns)
    for ago in range(1, PAST_TURNS + 1):
        turn = recall(history, ago) if ago <= turns_in(history) else _NO_TURN
        at = sheet.put(at, turn.top)
        at = sheet.put(at, turn.pile_size)
        at = sheet.put(at, turn.took)
        at = sheet.put(at, turn.laid.size)
        at = sheet.put(at, turn.discard)
    return at


def _names_of_seat(seat: str) -> list[str]:
    names = [*_each_kind("known"), *_each_kind("discarded"), "cards", "face down", "has melded", "turns"]
    for ago in range(1, PAST_TURNS + 1):
        names += [f"turn -{ago} {part}" for part in ("top", "pile size", "took", "cards laid", "discard")]
    return [f"{seat} {name}" for name in names]


@inline
def _put_turn(sheet: Sheet, at: int, view: View, question: int, draft: Draft) -> None:
    for one in range(SHOW_SPECIAL + 1):
        at = sheet.put(at, question == one)
    at = sheet.put(at, draft.is_taking)
    at = sheet.put(at, view.took)
    at = sheet.put(at, view.refused)
    at = sheet.put(at, view.opened)
    at = sheet.put(at, view.points_of(draft.laid.cards))
    at = sheet.put(at, view.pile.size)
    at = sheet.put(at, view.frozen)
    at = sheet.put(at, view.stock)
    at = sheet.put(at, view.partner_just_opened)
    at = sheet.put(at, view.deal_number)
    sheet.put(at, view.deals_left)


_NAMES_OF_TURN = (
    *(f"question {question}" for question in _QUESTIONS),
    *("taking", "took", "refused", "opened", "step points", "pile size", "frozen", "stock"),
    *("partner just opened", "deal", "deals left"),
)
