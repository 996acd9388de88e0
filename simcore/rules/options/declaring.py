"""`option`, which declares a rule option once with all that is said of it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from simcore.rules.options.special_entries import MAX_POINTS
from simcore.rules.options.values import AllowedValues, number, true_or_false

if TYPE_CHECKING:
    from simcore.rules.options import Options

CANASTA, HAND_AND_FOOT = "canasta", "hand-and-foot"
GAME_NAMES = {CANASTA: "Canasta", HAND_AND_FOOT: "Hand and Foot"}
BOTH_GAMES, ONLY_HAND_AND_FOOT = tuple(GAME_NAMES), (HAND_AND_FOOT,)

MAX_PACKS = 8
MAX_PLAYERS = 6
MAX_TOTAL = 1_000_000_000
MAX_DEALS = 1000

Flag = Annotated[bool, true_or_false()]
Points = Annotated[int, number(0, MAX_POINTS)]
Wording = str | Mapping[Any, str] | Callable[["Options"], str | Iterable[str]]


class Need(NamedTuple):
    """What an option depends on. `wild_canasta`, for example, has no effect without `wild_melds`."""

    words: str
    """It follows "it needs" in a warning."""
    is_met: Callable[["Options"], bool]


WILDS_IN_MELDS = Need("max_wilds above 0", lambda rules: rules.max_wilds > 0)
WILD_MELDS = Need("wild_melds = true", lambda rules: rules.wild_melds)
CLASSIC_THREES = Need("threes = classic", lambda rules: rules.threes == "classic")


@dataclass(frozen=True)
class Declaration:
    """What is known of an option in one game, besides its default. `option` explains the fields."""

    meaning: str
    label: str
    says: Wording
    needs: Need | None
    is_minor: bool
    values: AllowedValues | None = None
    """If this is None, the option's annotation gives them."""


@dataclass(frozen=True)
class ByGame:
    """An option's declaration in each game that has it."""

    declarations: Mapping[str, Declaration]
    in_hand_and_foot: Any
    """For an option that Hand and Foot lacks, the value with which the engine plays that game."""


def option(
    default: Any,
    meaning: str,
    *,
    label: str,
    says: Wording = "",
    needs: Need | None = None,
    is_minor: bool = False,
    games: Sequence[str] = (CANASTA,),
    hand_and_foot: Mapping[str, Any] | None = None,
    otherwise: Any = None,
) -> Any:
    """Return the field for an option. Its annotation gives the values that it may have.

    default        Its value under the `classic` rules. A new option's default must play the same games as before.
    meaning        What `rules show --options`, a new rule file and the reference say of it.
    label          What the browser's form calls it.
    says           What the rule sheet says, unless another option's sentence covers it. It takes one of three forms:
                   a sentence, with `{}` for the value, which is left out if the value is 0 or false;
                   a sentence for each of some values; or a function of the rules that gives any sentences.
    needs          What it depends on. Without that it is left off the sheet, and whoever sets it is warned.
    is_minor       Whether a net that was trained with another value still plays well. That is so if the option is
                   rare in play, or if the net reads its effect from the position, as it does the opening minimum.
    games          The games that have it. Giving `hand_and_foot` implies both.
    hand_and_foot  Those fields of its `Declaration` that are different in Hand and Foot.
    otherwise      If only Canasta has it, the value that describes Hand and Foot, unless its default does.
    """
    declared = Declaration(meaning, label, says, needs, is_minor)
    declarations = dict.fromkeys(games, declared)
    if hand_and_foot:
        declarations[HAND_AND_FOOT] = replace(declared, **hand_and_foot)
    field = Field(default)
    field.metadata.append(ByGame(declarations, default if otherwise is None else otherwise))
    return field


class Section(BaseModel):
    """The options that stand under one heading of the rule sheet, in their order there."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    heading: ClassVar[str]
