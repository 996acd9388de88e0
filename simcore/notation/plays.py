"""`Play` and `Reply`: what a player chooses, with its JSON and its words.

Compiled code handles a bare `Move`. Everywhere else a move is a `Play`, which can be used wherever a `Move` can.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from simcore.cards.kinds import ACE, FOUR, NO_CARD, SYMBOLS
from simcore.cards.melds import NOTHING, groups, lay
from simcore.cards.packed import Ranks
from simcore.engine.faults import Fault, Reason, fault
from simcore.engine.state import DRAW, Move, Phase
from simcore.inputs.schemas import validated
from simcore.jit import inline
from simcore.messages.errors import BadInput, errors_about
from simcore.notation.case_schemas import WrittenMove
from simcore.notation.cases import (
    card_with_extra_copies,
    cards_in,
    cards_of_key,
    colour_bare_threes,
    judge_wild_overflow,
)
from simcore.notation.melds import Group, as_melds, read_groups
from simcore.rules.options import Options


@dataclass(frozen=True, slots=True, eq=False)
class Play(Move):
    """A move, or as much of one as can be decided in a position, with what is needed to write it down.

    Two plays are equal if they leave the same cards in the same places.
    """

    top: int = NO_CARD
    """The card that lay on top of the pile. A written take lists only the cards from the hand."""

    @staticmethod
    def of(move: Move, top: int) -> "Play":
        return Play(move.take, move.meld, move.discard, move.special, move.passes, move.keep_three, top)

    @property
    def is_draw(self) -> bool:
        """Whether it leaves the pile, and leaves the rest of the turn open."""
        return not (self.take or self.meld or self.special) and self.discard == NO_CARD

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and _outcome(self) == _outcome(other)

    def __hash__(self) -> int:
        return hash(_outcome(self))

    def to_json(self) -> dict[str, Any]:
        """Return it as plain data, such as `{"take": ["KK"], "discard": "4"}`. A draw has no keys."""
        keys: dict[str, Any] = {}
        if self.take:
            keys["take"] = groups(self.take - lay(self.top, 1) if self.top in self.take.cards else self.take)
        if self.meld:
            keys["meld"] = groups(self.meld)
        if self.discard != NO_CARD:
            is_a_card = 0 <= self.discard < NO_CARD  # A faulty strategy can return any number.
            keys["discard"] = SYMBOLS[self.discard] if is_a_card else str(self.discard)
        if self.special:
            keys["special"] = True
        if self.passes:
            keys["pass"] = True
        return keys

    def __str__(self) -> str:
        """Return it as `--try` takes it, such as `take the pile with KK, lay 999, discard 4` or `draw`."""
        return keys_in_words(keys) if (keys := self.to_json()) else "draw"


def _outcome(move: Move) -> tuple[object, ...]:
    return bool(move.take), move.take + move.meld, move.discard, move.special


def keys_in_words(keys: Mapping[str, Any]) -> str:
    """Return a play's JSON in words. It may be too illegal to be a `Play`, as the move of an `UnplayableMove` is."""
    parts = []
    if "take" in keys:
        parts.append(f"take the pile with {' '.join(keys['take'])}" if keys["take"] else "take the pile")
    if keys.get("meld"):
        parts.append(f"lay {' '.join(keys['meld'])}")
    if keys.get("discard"):
        parts.append(f"discard {keys['discard']}")
    if keys.get("special"):
        parts.append("show a special hand")
    if keys.get("pass"):
        parts.append("leave the pile")
    return ", ".join(parts) or "lay nothing and discard nothing"


@inline
def decided_part(move: Move, drawn: bool, hidden_pile: int) -> Move:
    """Return as much of a whole turn as can be decided before it brings unknown cards into the hand."""
    if drawn or (move.take and not hidden_pile):
        return move
    return Move(move.take, NOTHING, NO_CARD, keep_three=move.keep_three) if move.take else DRAW


class Question(NamedTuple):
    """A decision that takes a yes or a no. Each pair of texts is for a no and then for a yes."""

    kind: str
    key: str
    """The key under which a reply is written."""
    orders: tuple[str, str]
    doings: tuple[str, str]
    """Each reply as it follows "after"."""


QUESTIONS = {
    Phase.ASK: Question(
        "asking",
        "ask",
        ("go out without asking", "ask your partner first"),
        ("going out without asking", "asking"),
    ),
    Phase.PERMIT: Question(
        "answering",
        "permit",
        ("tell your partner not to go out", "let your partner go out"),
        ("saying no", "saying yes"),
    ),
    Phase.KEEP_THREE: Question(
        "keeping-three",
        "keep_three",
        ("table every three", "keep a three"),
        ("tabling every three", "keeping a three"),
    ),
}


class Reply(NamedTuple):
    """A yes or a no to one of the QUESTIONS."""

    question: Phase
    says_yes: bool

    @property
    def opposite(self) -> "Reply":
        return Reply(self.question, not self.says_yes)

    @property
    def doing(self) -> str:
        return QUESTIONS[self.question].doings[self.says_yes]

    def to_json(self) -> dict[str, Any]:
        return {QUESTIONS[self.question].key: self.says_yes}

    def __str__(self) -> str:
        return QUESTIONS[self.question].orders[self.says_yes]


def choice_from_json(keys: Mapping[str, Any], options: Options, top: int = NO_CARD) -> Play | Reply:
    """Return the play or the reply whose `to_json` gave these keys."""
    for phase, question in QUESTIONS.items():
        if question.key in keys:
            return Reply(phase, keys[question.key])
    return read_play(validated(WrittenMove, keys), options, top)


class UnplayableMove(Exception):
    """A move that can be read, but that is too illegal to fit into the engine's `Move`."""

    def __init__(self, fault: Fault, move: Mapping[str, Any]) -> None:
        self.fault = fault
        self.move = move
        """The move's keys, as they were understood."""


def read_play(
    written: WrittenMove, options: Options, top: int, bare_three: int | None = None, keep_three: bool = False
) -> Play:
    """Return the play that was written, or raise `UnplayableMove`. The play may still be illegal.

    `top` is the card on top of the pile, and `bare_three` is the card that a discard written `3` stands for.
    """
    with errors_about("take"):
        take = read_groups(written.take or "", options.wild_melds)
    with errors_about("meld"):
        meld = read_groups(written.meld or "", options.wild_melds)
    discard = _read_discard(written.discard, options, bare_three)

    packing_fault = _judge_packing(take + meld, options)
    if packing_fault:
        understood: dict[str, Any] = {}
        if written.take is not None:
            understood["take"] = list(map(str, take))
        if written.meld is not None:
            understood["meld"] = list(map(str, meld))
        if discard != NO_CARD:
            understood["discard"] = SYMBOLS[discard]
        raise UnplayableMove(packing_fault, understood)

    # If no natural is on top, any card will mark the play as a take, which the rule book then refuses.
    top = top if top <= ACE else FOUR
    taken = NOTHING if written.take is None else as_melds(take) + lay(top, 1)
    return Play(taken, as_melds(meld), discard, written.special, written.passes, keep_three, top)


def _read_discard(text: str, options: Options, bare_three: int | None) -> int:
    """Return the discarded card, or NO_CARD."""
    cards = colour_bare_threes(cards_of_key("discard", text, bare_three), options)
    if len(cards) > 1:
        raise BadInput(f"discard: a turn ends with one card, not {len(cards)}.")
    return cards[0] if cards else NO_CARD


def _judge_packing(groups: Sequence[Group], options: Options) -> Fault:
    """Return the fault that keeps the groups from being packed into a `Melds`, or LEGAL."""
    if any(len(group.ranks) > 1 for group in groups):
        return fault(Reason.NOT_A_MELD)
    card = card_with_extra_copies(cards_in(groups), options)
    if card is not None:
        return fault(Reason.NOT_HELD, Ranks.of(card))
    return judge_wild_overflow(groups)
