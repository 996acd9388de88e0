"""What the groups of rows need to know about the position after a move."""

from dataclasses import dataclass

from simcore.api import BLACK_THREE, Cards, Ranks, Value, View, inline
from strategies.expert.features.context import AFTER_DISCARD, BEFORE_DRAW, is_frozen_after, progress_of
from strategies.expert.features.stakes import points_at_risk_in_hand, points_on_table
from strategies.expert.workspace import TurnContext


@dataclass(frozen=True, slots=True)
class Position(Value):
    """One position, or one for the discard of each of some naturals."""

    naturals: Cards
    """One card of each of those naturals. They are still in `hand`, and not yet in `pile`."""
    hand: Cards
    pile: Cards

    # The rest is the same whichever natural is discarded.
    phase: int
    """A phase of the turn, or the answer to a question."""
    hand_size: int
    wilds: int
    black_threes: int
    frozen: int
    opened: int
    progress: int
    banked: int
    """The points that our side can count on for its melds and threes."""

    @property
    def phase_of_turn(self) -> int:
        """One of the three phases of a turn. The answer to a question counts as BEFORE_DRAW."""
        return self.phase if self.phase <= AFTER_DISCARD else BEFORE_DRAW

    @property
    def thinned(self) -> Cards:
        """The hand without all of `naturals`."""
        return self.hand - self.naturals


@inline
def position_after(view: View, context: TurnContext, phase: int, discard: int, naturals: Ranks) -> Position:
    """Return the position once a card is discarded: either `discard`, which may be NO_CARD, or one of `naturals`."""
    hand = view.hand - Cards.of(discard)
    return Position(
        naturals=Cards.each(naturals),
        hand=hand,
        pile=context.pile + Cards.of(discard),
        phase=phase,
        hand_size=hand.size - bool(naturals),
        wilds=hand.wilds,
        black_threes=hand.count(BLACK_THREE),
        frozen=int(is_frozen_after(context, discard)),
        opened=int(view.opened),
        progress=progress_of(view, view.melds),
        banked=points_on_table(view, view.side, context.computed_share, context.turns_left),
    )


@inline
def computed_lead(view: View, context: TurnContext, position: Position, hand: Cards) -> float:
    """Return our lead in the points that can be computed, in spreads, if this hand is left.

    The net learns only the rest of a value.
    """
    at_risk = points_at_risk_in_hand(
        view, hand, context.pure_ranks, context.turns_left, position.phase != AFTER_DISCARD
    )
    return (position.banked - context.others_banked - context.computed_share * at_risk) * (1 / context.spread)
