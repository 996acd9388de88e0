"""The reasons for which a play can be illegal. `simcore.notation.explanations` puts each into words.

The rule book answers every question with a `Fault`, which is false when the play is legal.
"""

import enum
from dataclasses import dataclass

from simcore.cards.packed import NO_RANKS, Ranks
from simcore.jit import Value, inline


class Reason(enum.IntEnum):
    """The rule that a play breaks. Numbers start at 1, since 0 stands for a legal play."""

    # Laying cards.
    NOT_HELD = 1
    NOT_A_MELD = enum.auto()
    RED_THREE_LAID = enum.auto()
    TOO_FEW_NATURALS = enum.auto()
    TOO_FEW_CARDS = enum.auto()
    TOO_MANY_WILDS = enum.auto()
    WILDS_OUTNUMBER = enum.auto()
    WILD_ON_CANASTA = enum.auto()
    PAST_SEVEN = enum.auto()
    NO_WILD_MELDS = enum.auto()
    WILD_MELD_FIRST = enum.auto()
    MUST_STAY_PURE = enum.auto()
    WILD_TOO_SOON = enum.auto()
    RANK_CLOSED = enum.auto()
    BLACK_THREES_NEVER = enum.auto()
    BLACK_THREES_WITH_WILDS = enum.auto()
    BLACK_THREES_TOO_SOON = enum.auto()
    BLACK_THREES_THEN_DISCARD = enum.auto()

    # Opening.
    BELOW_MINIMUM = enum.auto()
    TAKE_BELOW_MINIMUM = enum.auto()
    UNCOUNTED_MELD = enum.auto()
    NO_OPENING_MELD = enum.auto()
    OPENING_NEEDS = enum.auto()
    OPENING_MIXED_CANASTA = enum.auto()

    # Taking the pile.
    PILE_EMPTY = enum.auto()
    TOP_NOT_NATURAL = enum.auto()
    TOP_NOT_LAID = enum.auto()
    ONE_CARD_TAKE = enum.auto()
    FROZEN = enum.auto()
    OPENING_NEEDS_PAIR = enum.auto()
    NEW_MELD_NEEDS_PAIR = enum.auto()
    CANASTA_NEEDS_PAIR = enum.auto()
    MUST_TAKE = enum.auto()
    PILE_TOO_SMALL = enum.auto()
    TAKE_BEFORE_OPENING = enum.auto()
    WILD_TOP_NEEDS_PAIR = enum.auto()

    # Discarding.
    MUST_DISCARD = enum.auto()
    DISCARD_NOT_HELD = enum.auto()
    DISCARD_THREE = enum.auto()
    DISCARD_WILD = enum.auto()
    DISCARD_BANNED = enum.auto()
    DISCARD_DEAD = enum.auto()
    NOTHING_TO_DISCARD = enum.auto()

    # Going out.
    OUT_WITHOUT_MELD = enum.auto()
    TOO_FEW_CANASTAS = enum.auto()
    TOO_FEW_NATURAL_CANASTAS = enum.auto()
    FINAL_DISCARD = enum.auto()
    OUT_AFTER_BLACK_THREE = enum.auto()
    UNFINISHED_MELD = enum.auto()
    PARTNER_SAID_NO = enum.auto()
    TOO_FEW_MIXED_CANASTAS = enum.auto()
    TOO_FEW_WILD_CANASTAS = enum.auto()
    PARTNER_NOT_IN_FOOT = enum.auto()

    # The partner's answer, as a written move of Hand and Foot gives it.
    MUST_ASK = enum.auto()
    COULD_NOT_ASK = enum.auto()
    STAYED_AFTER_YES = enum.auto()

    # Special hands.
    SPECIAL_AFTER_OPENING = enum.auto()
    NOT_SPECIAL = enum.auto()

    # A written move whose parts do not fit each other, or the position.
    MIXED_MOVE = enum.auto()
    CANNOT_KEEP_THREE = enum.auto()
    DRAW_WAS_EMPTY = enum.auto()
    DRAW_WAS_NOT_EMPTY = enum.auto()
    FOOT_NOT_REACHED = enum.auto()
    FOOT_ENDED_DEAL = enum.auto()


@dataclass(frozen=True, slots=True)
class Fault(Value):
    """The rule book's verdict on a play. It is true if a rule is broken, and false if the play is legal."""

    reason: int
    """A `Reason`, or 0."""
    ranks: Ranks
    """The ranks that the explanation should name, if any."""
    number: int
    """A figure for the explanation, such as the number of canastas that the side has."""

    def __bool__(self) -> bool:
        return self.reason != 0


LEGAL = Fault(0, NO_RANKS, 0)


@inline
def fault(reason: Reason, ranks: Ranks = NO_RANKS, number: int = 0) -> Fault:
    """Return the verdict that a play breaks this rule."""
    return Fault(reason.value, ranks, number)
