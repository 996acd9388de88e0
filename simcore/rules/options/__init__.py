"""Every option of the game. Each is declared once, in the file for its part of the game, with `declaring.option`.

Rule files, `--set`, the rule sheet, the browser's form, the reference and the engine's table all follow from that.
"""

import functools
import itertools
from collections.abc import Callable
from typing import Any, Literal, Self

from pydantic import BaseModel, ValidationInfo, field_validator, model_serializer, model_validator

from simcore.messages.errors import BadInput
from simcore.messages.text import listed
from simcore.rules.options.deal import DealOptions, TurnOptions
from simcore.rules.options.declaring import (
    CANASTA,
    GAME_NAMES,
    HAND_AND_FOOT,
    MAX_DEALS,
    MAX_PACKS,
    MAX_PLAYERS,
    MAX_TOTAL,
    ByGame,
    Declaration,
    Section,
)
from simcore.rules.options.going_out import GoingOutOptions
from simcore.rules.options.melds import MeldOptions
from simcore.rules.options.opening import OpeningOptions
from simcore.rules.options.pile import DiscardOptions, TakingOptions
from simcore.rules.options.scoring import ScoringOptions
from simcore.rules.options.special_entries import read_entry
from simcore.rules.options.special_hands import SpecialHandOptions
from simcore.rules.options.values import AllowedValues
from simcore.rules.options.winning import WinningOptions

__all__ = [
    "CANASTA",
    "GAME_NAMES",
    "HAND_AND_FOOT",
    "MAX_DEALS",
    "MAX_DECK",
    "MAX_PLAYERS",
    "MAX_TOTAL",
    "Options",
]

PACK_WITHOUT_JOKERS = 52
MAX_DECK = MAX_PACKS * (PACK_WITHOUT_JOKERS + 2)
_FEWEST_UNDEALT_CARDS = 10


class _OfOneGame(BaseModel):
    game: Literal["canasta", "hand-and-foot"] = "canasta"
    """This is no option: only a preset sets it. It is the first field, since the others are read by it."""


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
    _OfOneGame,
):
    """A value for every option of one game. The defaults are the `classic` rules.

    The other game's options are fields too, with the values that describe this game, so the engine needs to know no
    difference. They are left out of `model_dump`.
    """

    @property
    def hand_and_foot(self) -> bool:
        return self.game == HAND_AND_FOOT

    @model_validator(mode="before")
    @classmethod
    def _fill_in_other_game(cls, values: Any) -> Any:
        if not isinstance(values, dict) or values.get("game") != HAND_AND_FOOT:
            return values
        absent = options_of(CANASTA).keys() - options_of(HAND_AND_FOOT).keys()
        return {**values, **{name: _by_game(name).in_hand_and_foot for name in absent}}

    @field_validator("*", mode="wrap")
    @classmethod
    def _read_by_game(cls, value: Any, read_as_annotated: Callable[[Any], Any], info: ValidationInfo) -> Any:
        declared = options_of(info.data["game"]).get(str(info.field_name)) if "game" in info.data else None
        return declared.values.func(value) if declared and declared.values else read_as_annotated(value)  # type: ignore[call-arg]

    @model_serializer(mode="wrap")
    def _without_other_game(self, dump: Callable[[Self], dict[str, Any]]) -> dict[str, Any]:
        left_out = options_of(CANASTA).keys() | options_of(HAND_AND_FOOT).keys()
        left_out -= options_of(self.game).keys()
        if not self.hand_and_foot:  # What is stored without a game is Canasta.
            left_out.add("game")
        return {name: value for name, value in dump(self).items() if name not in left_out}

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
        dealt = self.players * (self.hand_size + self.foot_size)
        if self.talons_from == "deal":
            dealt += sum(self.talons)
        if self.deck_size - dealt < _FEWEST_UNDEALT_CARDS:
            raise BadInput(
                f"Hands and {'feet' if self.hand_and_foot else 'talons'} take {dealt} of the {self.deck_size} cards, "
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

    @model_validator(mode="after")
    def _check_quota(self) -> Self:
        """Refuse canastas for going out that do not add up, or that could not be made."""
        of_a_kind = (
            self.natural_canastas_to_go_out + self.mixed_canastas_to_go_out + self.wild_canastas_to_go_out
        )
        if of_a_kind > self.canastas_to_go_out:
            raise BadInput(
                f"The natural, mixed and wild canastas to go out come to {of_a_kind}, which is more than "
                f"canastas_to_go_out ({self.canastas_to_go_out}). Raise that, or lower one of the three."
            )
        if self.mixed_canastas_to_go_out and not self.max_wilds:
            raise BadInput("With max_wilds = 0 no canasta is mixed. Set mixed_canastas_to_go_out to 0.")
        if self.wild_canastas_to_go_out and not self.wild_melds:
            raise BadInput("wild_canastas_to_go_out above 0 needs wild_melds = true.")
        return self


def _by_game(name: str) -> ByGame:
    return next(item for item in Options.model_fields[name].metadata if isinstance(item, ByGame))


@functools.cache
def options_of(game: str) -> dict[str, Declaration]:
    """Return the declaration of each option of a game, by name and in order."""
    by_name = {name: _by_game(name).declarations for name in Options.model_fields if name != "game"}
    return {name: declarations[game] for name, declarations in by_name.items() if game in declarations}


def is_an_option(name: str) -> bool:
    """Return whether either game has an option of this name."""
    return any(name in options_of(game) for game in GAME_NAMES)


def sections_of(game: str) -> dict[str, list[str]]:
    """Return the names of a game's options under each heading."""
    sections = {
        base.heading: [name for name in base.model_fields if name in options_of(game)]
        for base in reversed(Options.__bases__)
        if issubclass(base, Section)
    }
    return {heading: names for heading, names in sections.items() if names}


def declaration(name: str, game: str) -> Declaration:
    """Return an option's declaration in this game or, if that game lacks it, in the other."""
    declarations = _by_game(name).declarations
    return declarations.get(game) or next(iter(declarations.values()))


def without_effect(options: Options) -> dict[str, str]:
    """Return the options that can make no difference in this rule set, each with what it would need."""
    needs = {name: declared.needs for name, declared in options_of(options.game).items()}
    return {name: need.words for name, need in needs.items() if need and not need.is_met(options)}


def allowed_values(name: str, game: str) -> AllowedValues:
    """Return the allowed values of the option with this name."""
    annotated = (item for item in Options.model_fields[name].metadata if isinstance(item, AllowedValues))
    return declaration(name, game).values or next(annotated)


def option_text(value: Any) -> str:
    """Return an option's value as text, in the form that `--set` takes."""
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
