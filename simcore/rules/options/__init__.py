"""Every option of the game. Each is declared once, in the file for its part of the game, with `declaring.option`.

Rule files, `--set`, the rule sheet, the browser's form, the reference and the engine's table all follow from that.
"""

import itertools
from typing import Any, Self

from pydantic import model_validator

from simcore.messages.errors import BadInput
from simcore.messages.text import listed
from simcore.rules.options.deal import DealOptions, TurnOptions
from simcore.rules.options.declaring import MAX_DEALS, MAX_PLAYERS, MAX_TOTAL, Declaration, Section
from simcore.rules.options.going_out import GoingOutOptions
from simcore.rules.options.melds import MeldOptions
from simcore.rules.options.opening import OpeningOptions
from simcore.rules.options.pile import DiscardOptions, TakingOptions
from simcore.rules.options.scoring import ScoringOptions
from simcore.rules.options.special_entries import read_entry
from simcore.rules.options.special_hands import SpecialHandOptions
from simcore.rules.options.values import AllowedValues
from simcore.rules.options.winning import WinningOptions

__all__ = ["MAX_DEALS", "MAX_DECK", "MAX_PLAYERS", "MAX_TOTAL", "SECTIONS", "Options"]

PACK_WITHOUT_JOKERS = 52
MAX_DECK = 3 * (PACK_WITHOUT_JOKERS + 3)
_FEWEST_UNDEALT_CARDS = 10


# pydantic lists the fields of the last base first, so the sections stand in reverse order here.
class Options(
    WinningOptions,
    ScoringOptions,
    SpecialHandOptions,
    GoingOutOptions,
    DiscardOptions,
    TakingOptions,
    OpeningOptions,
    MeldOptions,
    TurnOptions,
    DealOptions,
):
    """A value for every option of the game. The defaults are the `classic` rules."""

    @property
    def deck_size(self) -> int:
        return self.packs * (PACK_WITHOUT_JOKERS + self.jokers_per_pack)

    @property
    def best_special_hand(self) -> int:
        """The points of the most valuable special hand, or 0 if there is none."""
        more = (read_entry(entry).points for entry in self.more_specials)
        return max(self.straight, self.pairs, self.wild_pairs, self.garbage, *more)

    @model_validator(mode="after")
    def _check_table(self) -> Self:
        """Refuse options for the table and the deal that contradict each other."""
        if self.players % self.sides:
            divisors = [sides for sides in range(2, self.players + 1) if self.players % sides == 0]
            raise BadInput(
                f"{self.players} players cannot form {self.sides} sides. "
                f"Set sides to {listed(divisors, 'or')}."
            )
        dealt = self.players * self.hand_size
        if self.talons_from == "deal":
            dealt += sum(self.talons)
        if self.deck_size - dealt < _FEWEST_UNDEALT_CARDS:
            raise BadInput(
                f"Hands and talons take {dealt} of the {self.deck_size} cards, "
                f"and must leave {_FEWEST_UNDEALT_CARDS}. Lower hand_size, or raise packs."
            )
        if self.threes == "american" and self.upcard != "none":
            raise BadInput("threes = american needs upcard = none.")
        if len(self.talons) > self.sides:
            raise BadInput(
                f"talons has {len(self.talons)} sizes for {self.sides} sides. Give at most one a side."
            )
        return self

    @model_validator(mode="after")
    def _check_play(self) -> Self:
        """Refuse options for opening, going out and scoring that contradict each other."""
        steps = self.opening_steps
        if not self.opening_minimums:
            raise BadInput("opening_minimums needs at least one value. For no minimum, give 0.")
        if self.opening_by == "score" and len(self.opening_minimums) != len(steps) + 1:
            raise BadInput(
                f"opening_minimums has {len(self.opening_minimums)} values and opening_steps {len(steps)}. "
                "Give one more minimum than steps."
            )
        if any(low >= high for low, high in itertools.pairwise(steps)):
            raise BadInput("opening_steps must rise from each total to the next.")
        if self.natural_canastas_to_go_out > self.canastas_to_go_out:
            raise BadInput(
                "natural_canastas_to_go_out cannot be more than "
                f"canastas_to_go_out ({self.canastas_to_go_out})."
            )
        if not self.three_scores:
            raise BadInput("three_scores needs at least one value. For threes that score nothing, give 0.")
        return self


SECTIONS = {
    base.heading: list(base.model_fields) for base in reversed(Options.__bases__) if issubclass(base, Section)
}
"""The names of the options under each heading."""


def declaration(name: str) -> Declaration:
    """Return the declaration of the option with this name."""
    return next(item for item in Options.model_fields[name].metadata if isinstance(item, Declaration))


def without_effect(options: Options) -> dict[str, str]:
    """Return the options that can make no difference in this rule set, each with what it would need."""
    needs = {name: declaration(name).needs for name in Options.model_fields}
    return {name: need.words for name, need in needs.items() if need and not need.is_met(options)}


def allowed_values(name: str) -> AllowedValues:
    """Return the allowed values of the option with this name."""
    return next(item for item in Options.model_fields[name].metadata if isinstance(item, AllowedValues))


def option_text(value: Any) -> str:
    """Return an option's value as text, in the form that `--set` takes."""
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
