"""What an interval for an edge over par allows us to say."""

from simcore.stats.intervals import Estimate

# An edge that is surely smaller than this, half a point of win rate, is no edge worth having.
NEGLIGIBLE = 0.005


def verdict(edge: Estimate) -> str:
    """`first`, `second`, `equal` or `undecided`."""
    if edge.low >= -NEGLIGIBLE and edge.high <= NEGLIGIBLE:
        return "equal"
    return "first" if edge.low > 0 else "second" if edge.high < 0 else "undecided"


def games_to_decide(edge: Estimate, games: int) -> int:
    """About how many games would give a verdict, if the edge is as measured."""
    room = max(abs(edge.value), NEGLIGIBLE - abs(edge.value))
    needed = max(games * ((edge.high - edge.low) / 2 / room) ** 2 * 1.5, 2 * games)
    return int(float(f"{needed:.1g}"))
