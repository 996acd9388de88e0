"""Keep the best of the moves that a search has tried. In training, explore by adding noise to values."""

from dataclasses import dataclass

from simcore.api import NO_CARD, NOTHING, Melds, Value, View, inline
from strategies.expert.arrays import NetArrays
from strategies.expert.samples import may_deviate

_WORST = -1e9
# The width of the noise, in spreads.
_NOISE = 0.2


@dataclass(frozen=True, slots=True)
class Choice(Value):
    """The best move so far, which is some cards to lay or a discard."""

    laid: Melds
    discard: int
    value: float
    score: float
    """The value with noise and any bias added. Moves are compared by this."""
    best_value: float
    """The value of the move that would have been chosen without noise."""
    noise: float
    """The width of the noise to add to each move's value."""

    @inline
    def consider(self, view: View, laid: Melds, discard: int, value: float, bias: float = 0.0) -> "Choice":
        """Return the better of this choice and another move.

        A `bias` is large enough to decide: above 0 it forces the move, and below 0 it rules the move out.
        That is not exploring, so it causes no regret.
        """
        noise = self.noise * (view.random_below(1024) / 1024 - 0.5) if self.noise else 0.0
        score = value + bias + noise
        best_value = max(self.best_value, value) if bias >= 0 else self.best_value
        if score > self.score:
            return Choice(laid, discard, value, score, value if bias > 0 else best_value, self.noise)
        return Choice(self.laid, self.discard, self.value, self.score, best_value, self.noise)

    @property
    def regret(self) -> float:
        """The value that was lost because the noise favoured this move."""
        return self.best_value - self.value


@inline
def no_choice(noise: float) -> Choice:
    """Return the start of a search, which any move beats."""
    return Choice(NOTHING, NO_CARD, value=_WORST, score=_WORST, best_value=_WORST, noise=noise)


@inline
def pick_noise(view: View, net: NetArrays, share: float) -> float:
    """Return the width of the noise for one decision. It is 0 except in this share of the branches of self-play."""
    return _NOISE if may_deviate(net) and view.chance(share) else 0.0
