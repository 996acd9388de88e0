"""`Play` and `Reply`: what a player chooses, with its JSON and its words.

Compiled code handles a bare `Move`. Everywhere else a move is a `Play`, which can be used wherever a `Move` can.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from simcore.cards.kinds import ACE, FOUR, NO_CARD, SYMBOLS
from simcore.cards.melds import NOTHING, Melds
from simcore.cards.packed import Ranks
from simcore.cards.repeats import with_step, with_top_first
from simcore.engine.faults import Fault, Reason, fault
from simcore.engine.rulebook.going_out import walks
from simcore.engine.state import DRAW, Move, Phase, Table
from simcore.engine.view import View
from simcore.inputs.schemas import validated
from simcore.jit import inline
from simcore.messages.errors import BadInput, errors_about
from simcore.notation.case_schemas import WrittenMove, refuse_keys_of_other_game
from simcore.notation.cases import (
    card_with_extra_copies,
    cards_in,
    cards_of_key,
    colour_bare_threes,
    judge_wild_overflow,
)
from simcore.notation.melds import Group, read_groups
from simcore.notation.steps import read_step, step_groups, top_card_laid
from simcore.rules.options import Options


@dataclass(frozen=True, slots=True, eq=False)
class Play(Move):
    """A move, or as much of one as can be decided in a position, with what is needed to write it down.

    Two plays are equal if they leave the same cards in the same places.
    """

    top: int = NO_CARD
    """The card that lay on top of the pile. A written take lists only the cards from the hand."""
    onto: Melds | None = None
    """The side's melds before the turn, if the rules allow several of a rank. A written group is for one of them."""

    @staticmethod
    def of(move: Move, table: Table) -> "Play":
        """Return a move that is made at this table, on which none of it has been laid yet."""
        parts = move.take, move.meld, move.discard, move.special, move.passes, move.keep_three, move.foot_meld
        return Play(*parts, table.top, _melds_if_repeated(table))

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
            keys["take"] = step_groups(
                self.take, self.onto, self.top if self.top in self.take.cards else None
            )
        melds = _after(self.onto, self.take, self.top)
        if self.meld:
            keys["meld"] = step_groups(self.meld, melds)
        if self.foot_meld:
            keys["foot_meld"] = step_groups(self.foot_meld, _after(melds, self.meld))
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
    return bool(move.take), move.take + move.meld, move.foot_meld, move.discard, move.special


def _melds_if_repeated(table: Table) -> Melds | None:
    return table.sides[table.side].melds if table.rules.shelves_canastas else None


def _after(melds: Melds | None, laid: Melds, top: int = NO_CARD) -> Melds | None:
    if melds is None:
        return None
    return with_step(melds, with_top_first(melds, laid, top) if laid and top <= ACE else laid)


def keys_in_words(keys: Mapping[str, Any]) -> str:
    """Return a play's JSON in words. It may be too illegal to be a `Play`, as the move of an `UnplayableMove` is."""
    parts = []
    if "take" in keys:
        parts.append(f"take the pile with {' '.join(keys['take'])}" if keys["take"] else "take the pile")
    if keys.get("meld"):
        parts.append(f"lay {' '.join(keys['meld'])}")
    if keys.get("foot_meld"):
        parts.append(f"lay {' '.join(keys['foot_meld'])} from the foot")
    if keys.get("discard"):
        parts.append(f"discard {keys['discard']}")
    if keys.get("special"):
        parts.append("show a special hand")
    if keys.get("pass"):
        parts.append("leave the pile")
    return ", ".join(parts) or "lay nothing and discard nothing"


@inline
def decided_part(view: View, move: Move, drawn: bool, hidden_pile: int) -> Move:
    """Return as much of a whole turn as can be decided before it brings unknown cards into the hand."""
    if drawn or (move.take and not hidden_pile):
        if view.rules.hand_and_foot and walks(
            (view.after_take(move.take) if move.take else view).after(move.meld)
        ):
            return Move(move.take, move.meld, NO_CARD)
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


def choice_from_json(keys: Mapping[str, Any], options: Options, table: Table) -> Play | Reply:
    """Return the play or the reply whose `to_json` gave these keys."""
    for phase, question in QUESTIONS.items():
        if question.key in keys:
            return Reply(phase, keys[question.key])
    return read_play(validated(WrittenMove, keys), options, table)


def answer_of(answer: bool | None, asked: bool = False, refused: bool = False) -> int:
    """Return the partner's answer as `Game.partner_answer` holds it, from any of the keys that can give it."""
    return -1 if refused or answer is False else int(asked or bool(answer))


class UnplayableMove(Exception):
    """A move that can be read, but that is too illegal to fit into the engine's `Move`."""

    def __init__(self, fault: Fault, move: Mapping[str, Any]) -> None:
        self.fault = fault
        self.move = move
        """The move's keys, as they were understood."""


def read_play(
    written: WrittenMove,
    options: Options,
    table: Table,
    bare_three: int | None = None,
    keep_three: bool = False,
) -> Play:
    """Return the play that was written for the seat in turn, or raise `UnplayableMove`. It may still be illegal.

    `bare_three` is the card that a discard written `3` stands for.
    """
    refuse_keys_of_other_game(written, options)
    steps = {}
    for key in ("take", "meld", "foot_meld"):
        if getattr(written, key) is not None:
            with errors_about(key):
                steps[key] = read_groups(getattr(written, key), options.wild_melds)
    discard = _read_discard(written.discard, options, bare_three)

    # If no card that can be taken is on top, any other will mark the play as a take, which the rule book then refuses.
    top = table.top if table.top < NO_CARD and table.top in table.rules.takeable_tops else FOUR
    problem = _judge_packing([group for step in steps.values() for group in step], options)
    laid, melds = dict.fromkeys(("take", "meld", "foot_meld"), NOTHING), _melds_if_repeated(table)
    for key, step in steps.items():
        if not problem:
            laid[key], problem = read_step(step, melds, top_card_laid(top) if key == "take" else NOTHING)
            melds = _after(melds, laid[key])
    if problem:
        understood: dict[str, Any] = {key: list(map(str, step)) for key, step in steps.items()}
        raise UnplayableMove(
            problem, understood | ({} if discard == NO_CARD else {"discard": SYMBOLS[discard]})
        )
    flags = written.special, written.passes, keep_three
    return Play(
        laid["take"], laid["meld"], discard, *flags, laid["foot_meld"], top, _melds_if_repeated(table)
    )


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
