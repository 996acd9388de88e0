"""`option`, which declares a rule option once with all that is said of it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from simcore.rules.options.special_entries import MAX_POINTS
from simcore.rules.options.values import number, true_or_false

if TYPE_CHECKING:
    from simcore.rules.options import Options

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
    """What is known of an option besides its values, its default and its meaning. `option` explains the fields."""

    label: str
    says: Wording
    needs: Need | None
    is_minor: bool


def option(
    default: Any,
    meaning: str,
    *,
    label: str,
    says: Wording = "",
    needs: Need | None = None,
    is_minor: bool = False,
) -> Any:
    """Return the field for an option. Its annotation gives the values that it may have.

    default     Its value under the `classic` rules. A new option's default must play the same games as before.
    meaning     What `rules show --options`, a new rule file and the reference say of it.
    label       What the browser's form calls it.
    says        What the rule sheet says, unless another option's sentence covers it. It takes one of three forms:
                a sentence, with `{}` for the value, which is left out if the value is 0 or false;
                a sentence for each of some values; or a function of the rules that gives any sentences.
    needs       What it depends on. Without that it is left off the sheet, and whoever sets it is warned.
    is_minor    Whether a net that was trained with another value still plays well. That is so if the option is rare
                in play, or if the net reads its effect from the position, as it does the opening minimum.
    """
    field = Field(default, description=meaning)
    field.metadata.append(Declaration(label, says, needs, is_minor))
    return field


class Section(BaseModel):
    """The options that stand under one heading of the rule sheet, in their order there."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    heading: ClassVar[str]
