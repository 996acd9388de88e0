"""Look up the facts of one position from Python. For many positions, use the compiled code in `reading`."""

from collections.abc import Iterator, Mapping

from simcore.cards.kinds import NO_CARD
from simcore.cards.packed import Cards, Ranks
from simcore.engine.solvers.going_out import can_go_out
from simcore.engine.solvers.moves import cheapest_take
from simcore.engine.solvers.openings import cheapest_opening
from simcore.engine.view import View
from simcore.facts.play import Offer
from simcore.facts.reading import FACTS, PLAY_FACTS

_POSSIBILITIES = {
    "could_take": cheapest_take,
    "could_open": lambda view: not view.opened and cheapest_opening(view),
    "could_go_out": can_go_out,
}
NAMES = (*FACTS, *_POSSIBILITIES)
"""The facts that can be looked up."""


class FactsOf(Mapping[str, int]):
    """The facts of a position and of a play that is on offer in it, by name. Each is worked out on demand."""

    def __init__(self, view: View, offer: Offer) -> None:
        self.view, self.offer, self.rank = view, offer, offer.rank

    def __getitem__(self, name: str) -> int:
        if name in _POSSIBILITIES:
            return int(bool(_POSSIBILITIES[name](self.view)))
        fact = FACTS[name]
        if fact.function is None or (name == "meld_after" and self.rank == NO_CARD):
            return 0
        value = fact.function(self.offer if fact in PLAY_FACTS else self.view)
        if isinstance(value, Cards):
            return value.count(self.rank)
        if isinstance(value, Ranks):
            return int(self.rank in value)
        return int(value if isinstance(value, int) else value[self.rank])

    def __iter__(self) -> Iterator[str]:
        return iter(NAMES)

    def __len__(self) -> int:
        return len(NAMES)
