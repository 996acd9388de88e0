"""Says what went wrong when a strategy raises or makes an illegal move, and how to see it again."""

from collections.abc import Callable
from typing import TypeVar

from simcore.cards.kinds import NO_CARD, SYMBOLS
from simcore.cards.melds import Melds
from simcore.cards.packed import Cards
from simcore.engine.batch import play_batch
from simcore.engine.state import Game, Table
from simcore.errors import StrategyFailure
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.watchdog import supervise
from simcore.jit import NativeError, uncompiled
from simcore.notation.card_names import with_count
from simcore.notation.explanations import explain
from simcore.notation.moves import move_keys, move_words
from simcore.plugins.importing import describe_exception
from simcore.plugins.seating import DecisionError
from simcore.rules.options import Options
from simcore.text import printable

T = TypeVar("T")


def play_supervised(venue: LoadedMatchup, work: Callable[[], T], game_number: Callable[[], int]) -> T:
    """Return the result of `work`, which plays the venue's games. A strategy that raises or hangs is reported.

    `game_number()` must give the number of the game in play at any moment.
    """

    def describe_turn() -> str:
        number = game_number()
        name, place = _player_and_place(venue, number)
        return f"It is the strategy {name}, in {place}.\n{_how_to_see_it(venue, number)}"

    return let_strategies_play(
        work, venue.game, describe_turn, lambda error: _exception(venue, game_number(), error)
    )


def let_strategies_play(
    work: Callable[[], T],
    game: Game,
    describe_turn: Callable[[], str],
    explain: Callable[[NativeError | DecisionError], StrategyFailure] | None = None,
) -> T:
    """Return the result of `work`, in which strategies play turns of `game`. All such work goes through here.

    If a strategy hangs or raises, the user is told so with `describe_turn()`, a sentence that names it. `explain`
    may give a fuller account of an exception.
    """
    try:
        return supervise(work, game, describe_turn)
    except (NativeError, DecisionError) as error:
        if explain:
            raise explain(error) from None
        raise StrategyFailure(f"A strategy raised {error.__cause__ or error}. {describe_turn()}") from None


def illegal_move(venue: LoadedMatchup, number: int) -> StrategyFailure:
    """Game `number` has just stopped on a fault."""
    return _failure(
        venue, number, "made an illegal move", fault_lines(venue.game, venue.matchup.rules.options)
    )


def fault_lines(game: Game, options: Options) -> list[str]:
    table, side = game.table, game.table.sides[game.table.side]
    picked_up = bool(game.move.take) and not table.pile
    pile, top = (game.taken_pile, game.taken_top) if picked_up else (table.pile, table.top)
    return [
        f"Rule:   {explain(game.fault, options, side.minimum)}",
        f"Move:   {move_words(move_keys(game.move, top))}",
        *_position(table, game.hands[table.seat], side.melds, pile, top),
    ]


def _exception(venue: LoadedMatchup, number: int, error: NativeError | DecisionError) -> StrategyFailure:
    """Compiled code knows no line numbers, so the game is played again in the interpreter to find one."""
    if isinstance(error, NativeError):
        with uncompiled():
            again = LoadedMatchup(venue.matchup)
            try:
                play_batch(again.batch, number, 1)
            except DecisionError as found:
                return _exception(again, number, found)
        table = venue.game.table
        position = _position(
            table, venue.game.hands[table.seat], table.sides[table.side].melds, table.pile, table.top
        )
        return _failure(
            venue, number, "raised an exception, though only when compiled", [str(error), *position]
        )
    view = error.view
    details = describe_exception(error.__cause__ or error).splitlines()
    details += _position(venue.game.table, view.hand, view.melds, view.pile, view.top)
    return _failure(venue, number, f"raised an exception in {error.hook}", details)


def _position(table: Table, hand: Cards, melds: Melds, pile: Cards, top: int) -> list[str]:
    side = table.sides[table.side]
    theirs = [
        str(table.sides[other].melds) or "none" for other in range(table.rules.sides) if other != table.side
    ]
    return [
        f"Hand:   {with_count(hand)}",
        f"Melds:  {melds or 'none'}; score {side.total}, minimum {side.minimum}",
        f"Theirs: {' / '.join(theirs)}",
        f"Pile:   {with_count(pile)}" + (f", {SYMBOLS[top]} on top" if top != NO_CARD else ""),
        f"Stock:  {table.stock}",
    ]


def _failure(venue: LoadedMatchup, number: int, what: str, details: list[str]) -> StrategyFailure:
    name, place = _player_and_place(venue, number)
    lines = [f"The strategy {name} {what}: {place}.", *(f"  {line}" for line in details)]
    return StrategyFailure("\n".join([*lines, _how_to_see_it(venue, number)]))


def _player_and_place(venue: LoadedMatchup, number: int) -> tuple[str, str]:
    """Return the name of the strategy in turn, and the game, deal and seat in words."""
    seat = venue.game.table.seat
    name = printable(venue.matchup.lineup(number)[seat].label)
    return name, f"game {number}, deal {venue.game.result.deals + 1}, seat {seat}"


def _how_to_see_it(venue: LoadedMatchup, number: int) -> str:
    command = printable(venue.matchup.command("replay", "--game", str(number)))
    return f"To see it again (add --no-compile for print and a debugger):\n  {command}"
