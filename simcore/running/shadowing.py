"""How often one setting of a strategy plays otherwise than another."""

import functools

from simcore.engine.shadowing import Shadow, shadow_game
from simcore.errors import StrategyFailure
from simcore.jit import NativeError, compiled
from simcore.plugins.seating import DecisionError
from simcore.running.matchup import Matchup, Venue
from simcore.running.watchdog import supervise
from simcore.words import printable


def changed_deals(matchup: Matchup, other: Matchup, games: int) -> tuple[float, int | None]:
    """The share of deals in which `other`'s first team would have made a different move, and the first such game."""
    shadow, first = _shadowed(matchup, matchup, other, games)
    return shadow.differing_deals / max(shadow.deals, 1), first


def accord(matchup: Matchup, one: Matchup, other: Matchup, games: int) -> float | None:
    """Of the turns that `one` and `other` would play differently, the share that `matchup` plays as `one` does."""
    shadow, _ = _shadowed(matchup, one, other, games)
    return shadow.turns_as_one / shadow.differing_turns if shadow.differing_turns else None


def _shadowed(matchup: Matchup, one: Matchup, other: Matchup, games: int) -> tuple[Shadow, int | None]:
    venue, ones, others = Venue(matchup), Venue(one), Venue(other)
    shadow, first = Shadow(one=ones.batch.lineup, other=others.batch.lineup, one_plays=one is matchup), None

    def describe(number: int) -> str:
        replay = matchup.command("replay", "--game", str(number))
        return f"{printable(other.first.label)}, on a position from game {number}:\n  {printable(replay)}"

    for number in range(games):
        play = functools.partial(compiled(shadow_game), venue.batch, shadow, number)
        try:
            supervise(play, venue.game, lambda: f"It is {describe(number)}")  # noqa: B023
        except (NativeError, DecisionError) as error:
            raise StrategyFailure(f"{error.__cause__ or error} was raised by {describe(number)}") from None
        if first is None and shadow.differing_deals:
            first = number
    return shadow, first
