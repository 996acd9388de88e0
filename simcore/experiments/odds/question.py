"""`Question`: what `odds` is asked, read and checked, and the tip that would test its cause."""

import ast
import contextlib
from typing import NamedTuple

from simcore.facts.columns import COLUMNS, DISCARD, OUTCOMES
from simcore.facts.declaring import About
from simcore.facts.expressions import LIST_OF_FACTS, Expression, conjuncts, names_in, read_expression
from simcore.messages.errors import BadInput, errors_about
from simcore.messages.fields import named
from simcore.messages.text import quote
from simcore.playbooks.actions import DISCARDING, GOING_OUT, OPENING, PILE
from simcore.playbooks.checking import why_never
from simcore.playbooks.lines import read_line

MOST_SPLITS = 2
# For each thing that a player may have done: its decision, and the start of the line that would do otherwise.
_TEST_OF_A_DISCARD: tuple[int, str, list[str]] = (DISCARDING, "discard +10", [])
_TESTS_OF_CHOICES = {
    "took": (PILE, "draw", []),
    "just_took": (PILE, "draw", []),
    "opened": (OPENING, "do not open", []),
    "went_out": (GOING_OUT, "play on", []),
    "froze": (DISCARDING, "discard +10", ["is_wild", "not frozen_for_all"]),
}


class Question(NamedTuple):
    """The mean of `expression` over the turns that meet `when`, for each value of what they are split `by`."""

    expression: Expression
    when: Expression | None
    by: tuple[Expression, ...]

    @property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(part.names for part in (self.expression, self.when, *self.by) if part))

    @property
    def is_rate(self) -> bool:
        """Whether its answer is a share, from 0 to 1."""
        return self.expression.is_yes_or_no or self.expression.text == "won"


def read_question(expression: str | None, when: str | None, by: tuple[str, ...]) -> Question:
    """Return the question that a user typed, or raise `BadInput`."""
    if expression is None:
        raise BadInput(f'Say what to count, like: odds took --when "pile >= 10". {LIST_OF_FACTS}')
    splits = [part for text in by for part in text.split(",")]
    if len(splits) > MOST_SPLITS:
        raise BadInput(
            f"{named('by')} takes one or two columns, not {len(splits)}. Move the rest into {named('when')}."
        )
    return Question(
        _read(expression, "The expression"),
        None if when is None else _read(when, named("when")),
        tuple(dict.fromkeys(_read(text, named("by"), may_be_card=True) for text in splits)),
    )


def _read(typed: str, what: str, may_be_card: bool = False) -> Expression:
    with errors_about(f"{what} {quote(typed, 100)}"):
        expression = read_expression(typed)
        for name in sorted(expression.names - COLUMNS.keys()):
            raise BadInput(
                f"{name} is about a play that is on offer, so only a tip can use it. {LIST_OF_FACTS}"
            )
        if DISCARD.name in expression.names and not (may_be_card and expression.text == DISCARD.name):
            raise BadInput(
                f"discard is a card, so it can only stand alone in {named('by')}. "
                "Elsewhere, use facts such as is_wild, is_seven or card_points."
            )
        if not expression.names:
            raise BadInput(f"It has no fact in it, so it is the same in every turn. {LIST_OF_FACTS}")
    return expression


def tip_to_test(question: Question) -> str:
    """Return a line whose test would show whether a choice in the question causes its outcome, or else ""."""
    if not question.expression.names & {outcome.name for outcome in OUTCOMES}:
        return ""
    clauses = conjuncts(question.when.tree) if question.when else []
    for names, split in [
        *((one.names, one) for one in question.by),
        *((names_in(one), None) for one in clauses),
    ]:
        decision, start, given = _TEST_OF_A_DISCARD
        if choices := sorted(names & _TESTS_OF_CHOICES.keys()):
            decision, start, given = _TESTS_OF_CHOICES[choices[0]]
        elif not any(COLUMNS[name].about is About.RANK for name in names):
            continue
        elif split:
            given = [split.text if split.is_yes_or_no else f"{split.text} >= 1"]
        # A question's facts about a rank are for the card thrown, so they suit no other decision.
        about = {About.TURN, About.RANK} if decision == DISCARDING else {About.TURN}
        # A clause about what was possible or done only says that the choice came up.
        kept = [
            one for one in clauses if any(COLUMNS[name].about is not About.CHOICE for name in names_in(one))
        ]
        if any(COLUMNS[name].about not in about for one in kept for name in names_in(one)):
            continue
        usable = [f"({ast.unparse(one)})" for one in kept]
        with contextlib.suppress(BadInput):
            line = read_line(" if ".join([start, " and ".join([*given, *usable])]).removesuffix(" if "))
            if not why_never(line):
                return line.text
    return ""
