"""Note a row for every turn of some games, with those of the columns of `facts.columns` that are wanted."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from simcore.cards.kinds import NO_CARD
from simcore.engine.batch import is_first_teams_turn
from simcore.engine.game import share_of_game
from simcore.engine.solvers.chances import has_opening, has_take
from simcore.engine.solvers.going_out import going_out
from simcore.engine.state import IN_PLAY, STOCK_OUT, Action, Game, Phase
from simcore.engine.step import is_finished
from simcore.engine.stepper import pending_view
from simcore.engine.view import View, view_of
from simcore.engine.walker import Observer
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.execution.watching import walker_for, watch_in_parts
from simcore.facts.columns import COLUMNS
from simcore.facts.reading import (
    FACT_COUNT,
    LANES,
    RANK_FACTS,
    ROW_OF,
    Wanted,
    read_rank_facts,
    read_turn_facts_exactly,
    wanted,
)
from simcore.jit import Row, inline, outline, row
from simcore.jit.blocks import ArrayOf
from simcore.jit.intrinsics import trailing_zeros
from simcore.rules.options import MAX_PLAYERS

# The turn in progress is a list of numbers: first the facts, in the order of a sheet, and then the other columns.
_PLACE_OF = {name: place for place, name in enumerate(ROW_OF | COLUMNS)}
_PLACES = len(_PLACE_OF)
_FIRST_RANK_FACT, _JUST_TOOK = ROW_OF[RANK_FACTS[0].name], ROW_OF["just_took"]
_GAME, _TURN, _SEAT, _SIDE, _DISCARD = map(_PLACE_OF.__getitem__, ("game", "turn", "seat", "side", "discard"))
_COULD_TAKE, _COULD_OPEN, _COULD_GO_OUT = map(
    _PLACE_OF.__getitem__, ("could_take", "could_open", "could_go_out")
)
_TOOK, _OPENED, _WENT_OUT, _FROZE = map(_PLACE_OF.__getitem__, ("took", "opened", "went_out", "froze"))
_NEXT_TOOK, _MARGIN, _WON_DEAL, _WON = map(
    _PLACE_OF.__getitem__, ("next_took", "deal_margin", "won_deal", "won")
)
_NOT_WANTED = -1
_ROWS_A_GAME = 200


def turn_columns(
    names: Collection[str], every_side: bool, matchup: Matchup, games: range
) -> dict[str, NDArray[np.float64]]:
    """Return these columns, with `game` and `side`, for the turns of the first team or of every side.

    A pass has no row. In a turn with no discard, `discard` is NO_CARD and the facts about a rank are 0.
    """
    names = [name for name in COLUMNS if name in (*names, "game", "side")]
    sheet = np.zeros((FACT_COUNT, LANES), np.float32)
    notes = _Turns(
        every_side=every_side,
        wanted=wanted(names),
        column_count=len(names),
        place_of_column=[_PLACE_OF[name] for name in names],
        column_of_place=[names.index(name) if name in names else _NOT_WANTED for name in _PLACE_OF],
        sheet=sheet,
        sheet_address=sheet.ctypes.data,
        current=np.zeros(_PLACES),
        columns=np.empty((len(names), _ROWS_A_GAME * len(games))),
    )
    for _ in watch_in_parts(LoadedMatchup(matchup), notes, games):
        if notes.is_full():
            notes.columns = np.concatenate([notes.columns, np.empty_like(notes.columns)], axis=1)
    return dict(zip(names, notes.columns[:, : notes.count], strict=True))


class _Turns(Observer):
    """An observer that notes turns. Its methods are compiled."""

    label = "the table of turns"

    every_side: bool
    wanted: Wanted
    column_count: int
    place_of_column: Row[int] = row(_PLACES)
    column_of_place: Row[int] = row(_PLACES)
    sheet: ArrayOf("float32", 2, True)  # type: ignore[valid-type]
    sheet_address: int
    current: ArrayOf("float64", 1, True)  # type: ignore[valid-type]
    columns: ArrayOf("float64", 2, True)  # type: ignore[valid-type]
    count: int
    turn: int
    is_noted: bool
    """Whether the turn in progress gets a row."""
    last_was_noted: bool
    was_opened: bool
    first_of_game: int
    first_of_deal: int
    by_side: Row[float] = row(MAX_PLAYERS)
    totals_before: Row[int] = row(MAX_PLAYERS)

    def after_dealing(self, game: Game) -> None:
        self.turn, self.last_was_noted = 0, False
        for side in range(game.table.rules.sides):
            self.totals_before[side] = game.table.sides[side].total

    def follows_turn(self, game: Game) -> bool:
        self.turn += 1
        self.is_noted = self.every_side or is_first_teams_turn(game)
        return self.is_noted

    def before_action(self, game: Game, action: Action) -> None:
        if game.phase == Phase.TAKE:
            _note_position(self, game)
        elif game.phase == Phase.PLAY or game.phase == Phase.SHOW_SPECIAL:
            view = pending_view(game)
            if not view.refused:
                _note_chances(self, view)
            if game.phase == Phase.PLAY and view.hand.holds(action.laid.cards):
                _note_discard(self, view.after(action.laid), action.choice)

    def after_turn(self, game: Game) -> None:
        if self.last_was_noted and _is_wanted(self, _NEXT_TOOK):
            self.columns[self.column_of_place[_NEXT_TOOK], self.count - 1] = bool(game.move.take)
        self.last_was_noted = self.is_noted and not game.move.passes
        if self.last_was_noted:
            _add_row(self, game)

    def after_scoring(self, game: Game) -> None:
        _note_outcomes(self, game)

    def is_full(self) -> bool:
        return bool(self.count == self.columns.shape[1])


PROGRAM = walker_for(_Turns)


@inline
def _is_wanted(notes: _Turns, place: int) -> bool:
    return notes.column_of_place[place] != _NOT_WANTED


@inline
def _note_position(notes: _Turns, game: Game) -> None:
    view, current = view_of(game), notes.current
    if notes.wanted.of_turn:
        read_turn_facts_exactly(view, notes.wanted.of_turn, current)
    current[_GAME], current[_TURN], current[_SEAT], current[_SIDE] = (
        game.number,
        notes.turn,
        view.seat,
        view.side,
    )
    current[_COULD_TAKE] = _is_wanted(notes, _COULD_TAKE) and has_take(view)
    notes.was_opened = view.opened
    _note_discard(notes, view, NO_CARD)


@inline
def _note_chances(notes: _Turns, view: View) -> None:
    notes.current[_COULD_OPEN] = _is_wanted(notes, _COULD_OPEN) and has_opening(view)
    notes.current[_COULD_GO_OUT] = _is_wanted(notes, _COULD_GO_OUT) and bool(going_out(view))


@inline
def _note_discard(notes: _Turns, view: View, card: int) -> None:
    """Note the facts about a card that is about to be thrown. It has not been judged yet."""
    is_card, facts_left = 0 <= card < NO_CARD, notes.wanted.of_rank
    notes.current[_FROZE] = is_card and card in view.rules.freezers and not view.frozen_for_all
    if is_card and facts_left:
        read_rank_facts(view, facts_left, notes.sheet_address)
    while facts_left:
        place = _FIRST_RANK_FACT + trailing_zeros(facts_left)
        facts_left &= facts_left - 1
        notes.current[place] = notes.sheet[place, card] if is_card else 0.0


@inline
def _add_row(notes: _Turns, game: Game) -> None:
    move, current = game.move, notes.current
    took, opened = bool(move.take), not notes.was_opened and bool(move.take + move.meld)
    went_out = game.ending != IN_PLAY and game.ending != STOCK_OUT
    current[_TOOK], current[_JUST_TOOK], current[_OPENED], current[_WENT_OUT] = took, took, opened, went_out
    current[_DISCARD], current[_NEXT_TOOK] = move.discard, 0.0
    # What was done was possible, even if it is too odd a play for the searches to find.
    current[_COULD_TAKE] = max(current[_COULD_TAKE], current[_TOOK])
    current[_COULD_OPEN] = max(current[_COULD_OPEN], current[_OPENED])
    current[_COULD_GO_OUT] = max(current[_COULD_GO_OUT], current[_WENT_OUT])
    current[_FROZE] *= game.ending == IN_PLAY
    for column in range(notes.column_count):
        notes.columns[column, notes.count] = current[notes.place_of_column[column]]
    notes.count += 1


@outline
def _note_outcomes(notes: _Turns, game: Game) -> None:
    """Fill in what came of the turns of a deal that has been scored, and of its game if that is over."""
    sides = game.table.rules.sides
    for side in range(sides):
        best_other = _points_of(notes, game, (side + 1) % sides)
        for step in range(2, sides):
            best_other = max(best_other, _points_of(notes, game, (side + step) % sides))
        notes.by_side[side] = _points_of(notes, game, side) - best_other
    _fill_by_side(notes, _MARGIN, notes.first_of_deal)
    for side in range(sides):
        notes.by_side[side] = notes.by_side[side] > 0
    _fill_by_side(notes, _WON_DEAL, notes.first_of_deal)
    notes.first_of_deal = notes.count
    if is_finished(game):
        for side in range(sides):
            notes.by_side[side] = share_of_game(game, side)
        _fill_by_side(notes, _WON, notes.first_of_game)
        notes.first_of_game = notes.count


@inline
def _points_of(notes: _Turns, game: Game, side: int) -> int:
    return game.table.sides[side].total - notes.totals_before[side]


@outline
def _fill_by_side(notes: _Turns, place: int, first_row: int) -> None:
    if _is_wanted(notes, place):
        column, sides = notes.column_of_place[place], notes.column_of_place[_SIDE]
        for index in range(first_row, notes.count):
            notes.columns[column, index] = notes.by_side[int(notes.columns[sides, index])]
