"""How often one setting of a strategy plays otherwise than another."""

from simcore.engine.shadowing import Shadow, shadow_game
from simcore.errors import StrategyFailure
from simcore.jit import NativeError, compiled
from simcore.plugins.seating import DecisionError
from simcore.running.matchup import Matchup, Venue


def changed_deals(matchup: Matchup, other: Matchup, games: int) -> tuple[float, int | None]:
    """The share of deals in which `other`'s first team would have made a different move, and the first such game."""
    venue, seated = Venue(matchup), Venue(other)
    shadow, first = Shadow(lineup=seated.batch.lineup), None
    for number in range(games):
        try:
            compiled(shadow_game)(venue.batch, shadow, number)
        except (NativeError, DecisionError) as error:
            raise StrategyFailure(
                f"{other.first.label} raised {error.__cause__ or error} on a position from this game:\n"
                f"  {matchup.command('replay', '--game', str(number))}"
            ) from None
        if first is None and shadow.changed_deals:
            first = number
    return shadow.changed_deals / max(shadow.deals, 1), first
