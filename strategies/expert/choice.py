"""Keep the best of the moves that a search has tried. In training, explore by adding noise to values."""

from dataclasses import dataclass

from simcore.api import NO_CARD, NOTHING, Melds, Value, View, inline
from strategies.expert.arrays import NetArrays
from strategies.expert.samples import is_training

_WORST = -1e9
# The width of the noise, in spreads. A small share of the decisions get the large noise.
_SMALL_NOISE, _LARGE_NOISE = 0.01, 0.2
_LARGE_NOISE_SHARE = 0.1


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
def pick_noise(view: View, net: NetArrays) -> float:
    """Return the width of the noise for one decision. It is drawn at random in training, and 0 in play."""
    if not is_training(net):
        return 0.0
    return _LARGE_NOISE if view.chance(_LARGE_NOISE_SHARE) else _SMALL_NOISE
