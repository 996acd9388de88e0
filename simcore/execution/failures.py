"""Report a strategy that raises an exception, hangs or makes an illegal move.

Each report names the strategy, shows the position, and gives the command that plays the same game again.
"""

from collections.abc import Callable
from typing import TypeVar

from simcore.cards.kinds import NO_CARD, SYMBOLS
from simcore.cards.melds import Melds
from simcore.cards.packed import Cards
from simcore.engine.batch import play_batch
from simcore.engine.state import Game, Table
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.watchdog import supervise
from simcore.jit import NativeError, uncompiled
from simcore.messages.errors import StrategyFailure
from simcore.messages.text import printable
from simcore.notation.card_names import cards_with_count
from simcore.notation.explanations import explain
from simcore.notation.moves import move_keys, move_words
from simcore.plugins.seating import DecisionError
from simcore.plugins.tracebacks import describe_exception
from simcore.rules.options import Options

T = TypeVar("T")


def play_supervised(loaded: LoadedMatchup, work: Callable[[], T], game_number: Callable[[], int]) -> T:
    """Return the result of `work`, which plays games of `loaded`. Report a strategy that raises or hangs.

    `game_number()` must give the number of the game in play at any moment.
    """

    def describe_turn() -> str:
        number = game_number()
        name, place = _player_and_place(loaded, number)
        return f"It is the strategy {name}, in {place}.\n{_how_to_replay(loaded, number)}"

    def report_exception(error: NativeError | DecisionError) -> StrategyFailure:
        if isinstance(error, NativeError):
            return _compiled_exception(loaded, game_number(), error)
        return _interpreted_exception(loaded, game_number(), error)

    return let_strategies_play(work, loaded.game, describe_turn, report_exception)


def let_strategies_play(
    work: Callable[[], T],
    game: Game,
    describe_turn: Callable[[], str],
    report_exception: Callable[[NativeError | DecisionError], StrategyFailure] | None = None,
) -> T:
    """Return the result of `work`, in which strategies play turns of `game`. All such work goes through here.

    If a strategy hangs or raises, the user is told so with `describe_turn()`, a sentence that names it.
    `report_exception`, if given, makes a fuller report of an exception.
    """
    try:
        return supervise(work, game, describe_turn)
    except (NativeError, DecisionError) as error:
        if report_exception:
            raise report_exception(error) from None
        raise StrategyFailure(f"A strategy raised {error.__cause__ or error}. {describe_turn()}") from None


def illegal_move(loaded: LoadedMatchup, number: int) -> StrategyFailure:
    """Return the error to raise when the game of this number has just stopped on an illegal move."""
    details = fault_lines(loaded.game, loaded.matchup.rules.options)
    return _failure(loaded, number, "made an illegal move", details)


def fault_lines(game: Game, options: Options) -> list[str]:
    """Return lines that show the broken rule, the move and the position of a game stopped by a fault."""
    table = game.table
    side = table.sides[table.side]
    has_picked_up_pile = bool(game.move.take) and not table.pile
    pile = game.taken_pile if has_picked_up_pile else table.pile
    top = game.taken_top if has_picked_up_pile else table.top
    return [
        f"Rule:   {explain(game.fault, options, side.minimum)}",
        f"Move:   {move_words(move_keys(game.move, top))}",
        *_position_lines(table, game.hands[table.seat], side.melds, pile, top),
    ]


def _compiled_exception(loaded: LoadedMatchup, number: int, error: NativeError) -> StrategyFailure:
    """Return the report of an exception in compiled code.

    Compiled code knows no line numbers, so the game is played again in the interpreter to find the line.
    """
    with uncompiled():
        interpreted = LoadedMatchup(loaded.matchup)
        try:
            play_batch(interpreted.batch, number, 1)
        except DecisionError as found:
            return _interpreted_exception(interpreted, number, found)
    table = loaded.game.table
    hand = loaded.game.hands[table.seat]
    position = _position_lines(table, hand, table.sides[table.side].melds, table.pile, table.top)
    return _failure(loaded, number, "raised an exception, though only when compiled", [str(error), *position])


def _interpreted_exception(loaded: LoadedMatchup, number: int, error: DecisionError) -> StrategyFailure:
    """Return the report of an exception in the interpreter, with its line and the hook's view."""
    view = error.view
    details = describe_exception(error.__cause__ or error).splitlines()
    details += _position_lines(loaded.game.table, view.hand, view.melds, view.pile, view.top)
    return _failure(loaded, number, f"raised an exception in {error.hook}", details)


def _position_lines(table: Table, hand: Cards, melds: Melds, pile: Cards, top: int) -> list[str]:
    """Return lines that show the position of the player in turn."""
    side = table.sides[table.side]
    theirs = [
        str(table.sides[other].melds) or "none" for other in range(table.rules.sides) if other != table.side
    ]
    on_top = f", {SYMBOLS[top]} on top" if top != NO_CARD else ""
    return [
        f"Hand:   {cards_with_count(hand)}",
        f"Melds:  {melds or 'none'}; score {side.total}, minimum {side.minimum}",
        f"Theirs: {' / '.join(theirs)}",
        f"Pile:   {cards_with_count(pile)}{on_top}",
        f"Stock:  {table.stock}",
    ]


def _failure(loaded: LoadedMatchup, number: int, what_it_did: str, details: list[str]) -> StrategyFailure:
    """Return a whole report: what the strategy did and where, the details, and how to see it again."""
    name, place = _player_and_place(loaded, number)
    lines = [
        f"The strategy {name} {what_it_did}: {place}.",
        *(f"  {line}" for line in details),
        _how_to_replay(loaded, number),
    ]
    return StrategyFailure("\n".join(lines))


def _player_and_place(loaded: LoadedMatchup, number: int) -> tuple[str, str]:
    """Return the name of the strategy in turn, and the game, deal and seat in words."""
    seat = loaded.game.table.seat
    name = printable(loaded.matchup.lineup(number)[seat].label)
    return name, f"game {number}, deal {loaded.game.result.deals + 1}, seat {seat}"


def _how_to_replay(loaded: LoadedMatchup, number: int) -> str:
    command = printable(loaded.matchup.command("replay", "--game", str(number)))
    return f"To see it again (add --no-compile for print and a debugger):\n  {command}"
