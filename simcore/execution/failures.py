"""Report a strategy that raises an exception, hangs or makes an illegal move.

Each report names the strategy, shows the position, and gives the command that plays the same game again.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from simcore.cards.kinds import NO_CARD, SYMBOLS
from simcore.cards.melds import Melds
from simcore.cards.packed import Cards
from simcore.engine.batch import play_batch
from simcore.engine.state import FAULT, Game, Table
from simcore.engine.view import View
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.execution.watchdog import supervise
from simcore.jit import NativeError, uncompiled
from simcore.messages.errors import StrategyFailure
from simcore.messages.text import printable
from simcore.notation.card_names import cards_with_count
from simcore.notation.explanations import explain
from simcore.notation.plays import Play, keys_in_words
from simcore.plugins.seating import DecisionError
from simcore.rules.options import Options

T = TypeVar("T")


def play_supervised(loaded: LoadedMatchup, work: Callable[[], T], guest: str = "") -> T:
    """Return the result of `work`, which plays games of `loaded`. Report a strategy that fails in them.

    `guest` names any strategy that `work` also consults, in copies of those games.
    """

    def describe_turn() -> str:
        if guest:
            return as_guest(loaded, guest)
        name, place = printable(_player_in_turn(loaded)), place_of(loaded.game)
        return f"It is the strategy {name}, in {place}.\n{_how_to_replay(loaded)}"

    def report_exception(error: NativeError | DecisionError) -> StrategyFailure:
        if isinstance(error, NativeError):
            return _compiled_exception(loaded, error)
        return _interpreted_exception(loaded, error)

    result = let_strategies_play(work, loaded.game, describe_turn, None if guest else report_exception)
    if loaded.game.ending == FAULT:
        raise _failure(loaded, "made an illegal move", fault_lines(loaded.game, loaded.matchup.rules.options))
    return result


def as_guest(loaded: LoadedMatchup, guest: str) -> str:
    """Return a sentence that names a strategy which was consulted in a copy of the game in play."""
    return (
        f"It is {printable(guest)}, on a position from game {loaded.game.number}.\n{_how_to_replay(loaded)}"
    )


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
        what_it_did = f"raised {error.__cause__ or error}."
        if isinstance(error, DecisionError) and error.bad_answer:
            what_it_did = f"{error.what_it_did}. {' '.join(error.details)}"
        raise StrategyFailure(f"A strategy {what_it_did} {describe_turn()}") from None


def fault_lines(game: Game, options: Options) -> list[str]:
    """Return lines that show the broken rule, the move and the position of a game stopped by a fault."""
    table = game.table
    side = table.sides[table.side]
    has_picked_up_pile = bool(game.move.take) and not table.pile and not options.hand_and_foot
    pile = game.taken_pile if has_picked_up_pile else table.pile
    top = game.taken_top if has_picked_up_pile else table.top
    return [
        f"Rule:   {explain(game.fault, options, side.minimum)}",
        f"Move:   {keys_in_words(replace(Play.of(game.move, table), top=top).to_json())}",
        *_position_lines(table, game.hands[table.seat], side.melds, pile, top),
    ]


def _compiled_exception(loaded: LoadedMatchup, error: NativeError) -> StrategyFailure:
    """Return the report of an exception in compiled code.

    Compiled code knows no line numbers, so the game is played again in the interpreter to find the line.
    """
    with uncompiled():
        interpreted = LoadedMatchup(loaded.matchup)
        try:
            play_batch(interpreted.batch, loaded.game.number, 1)
        except DecisionError as found:
            return _interpreted_exception(interpreted, found)
    table = loaded.game.table
    hand = loaded.game.hands[table.seat]
    position = _position_lines(table, hand, table.sides[table.side].melds, table.pile, table.top)
    return _failure(loaded, "raised an exception, though only when compiled", [str(error), *position])


def _interpreted_exception(loaded: LoadedMatchup, error: DecisionError) -> StrategyFailure:
    """Return the report of an exception in the interpreter, with its line and the hook's view."""
    return _failure(loaded, error.what_it_did, [*error.details, *lines_of_view(error.view)])


def lines_of_view(view: View) -> list[str]:
    """Return lines that show the position that a strategy was given."""
    return _position_lines(view._table, view.hand, view.melds, view.pile, view.top)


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


def _failure(loaded: LoadedMatchup, what_it_did: str, details: list[str]) -> StrategyFailure:
    """Return a whole report: what the strategy did and where, the details, and how to see it again."""
    return report(
        _player_in_turn(loaded), what_it_did, place_of(loaded.game), details, _how_to_replay(loaded)
    )


def report(
    name: str, what_it_did: str, place: str, details: list[str], last_line: str = ""
) -> StrategyFailure:
    """Return the report of what a strategy did in some place."""
    lines = [f"The strategy {printable(name)} {what_it_did}: {place}.", *(f"  {line}" for line in details)]
    return StrategyFailure("\n".join(filter(None, [*lines, last_line])))


def _player_in_turn(loaded: LoadedMatchup) -> str:
    return loaded.matchup.lineup(loaded.game.number)[loaded.game.table.seat].label


def place_of(game: Game) -> str:
    """Return the game, the deal and the seat in turn, in words."""
    return f"game {game.number}, deal {game.result.deals + 1}, seat {game.table.seat}"


def _how_to_replay(loaded: LoadedMatchup) -> str:
    return how_to_replay(loaded.matchup, loaded.game.number)


def how_to_replay(matchup: Matchup, number: int) -> str:
    """Return the words that give the command for one of a matchup's games."""
    hint = "" if matchup.calls_plain_python else " (add --no-compile for print and a debugger)"
    return f"To see it again{hint}:\n  {printable(matchup.replay_command(number))}"
