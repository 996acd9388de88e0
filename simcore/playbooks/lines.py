"""`Line`: an action, and perhaps `if` and a condition. This module reads one, and says it as a sentence."""

import ast
import functools
import re
from collections.abc import Collection
from dataclasses import dataclass

from simcore.facts.declaring import About
from simcore.facts.expressions import ALL_FACTS, MAX_LENGTH, Expression, conjuncts, read_expression
from simcore.facts.words import (
    NO_PARAMETERS,
    Parameters,
    amount_in_words,
    condition_in_words,
    constant_of,
    number_in_words,
)
from simcore.inputs.parsing import with_plain_signs
from simcore.messages.errors import BadInput, errors_about
from simcore.messages.text import listed, quote, suggestion
from simcore.playbooks.actions import ACTIONS, DECISIONS, DISCARDING, PILE, YES

MAX_LINES = 100
DISCARD_POINTS = (
    "The points of a discard are no score: add up each card's, and throw the card that has the most."
)
_EXAMPLE = '"draw if pile < 5 and we_opened"'
_KINDS_OF_CARD = {
    "is_wild": "a wild",
    "is_black_three": "a black three",
    "is_red_three": "a red three",
    "is_seven": "a seven",
    "is_ace": "an ace",
}
_SYNONYMS = {
    "do not take": "draw",
    "leave": "draw",
    "do not draw": "take",
    "do not go out": "play on",
    "do not play on": "go out",
    "do not lay": "hold",
    "do not hold": "lay",
}
_WHY_NO_MEANING = {
    About.DRAW: "It is known only once a player has drawn or taken.",
    About.RANK: "It is about one rank, and this decision has none. A fact such as pairs or our_longest may serve.",
    About.PLAY: "It is about cards that are laid, and this decision lays none.",
    About.MELD: "It is about the one meld that a play adds to, and this decision has none.",
    About.GOING_OUT: "It is for `go out`, `play on` and `ask`. Elsewhere, try table_lead or game_lead.",
}
_ONLY_A_COLUMN = "It is a column of the table of turns, for `odds`, and no fact that a player goes by."


@dataclass(frozen=True)
class Line:
    """One line of a playbook. Two that read alike are equal."""

    decision: int
    answer: int = YES
    condition: Expression | None = None
    points: Expression | None = None
    """What a discard line adds to the score of a card that it fits."""

    @property
    def action(self) -> str:
        return DECISIONS[self.decision].actions[self.answer - YES][0]

    @property
    def text(self) -> str:
        """The line as a playbook's file has it."""
        words = [self.action]
        if self.points:
            words.append(
                self.points.text if self.points.text.startswith(("+", "-")) else f"+{self.points.text}"
            )
        return " ".join([*words, "if", self.condition.text] if self.condition else words)

    @functools.cached_property
    def clauses(self) -> list[ast.expr]:
        """The parts of its condition that must all hold."""
        return conjuncts(self.condition.tree) if self.condition else []

    @functools.cached_property
    def names(self) -> frozenset[str]:
        """The facts and parameters in it."""
        return frozenset().union(*(part.names for part in (self.condition, self.points) if part))

    @property
    def needs_memory(self) -> bool:
        return any(ALL_FACTS[name].needs_memory for name in self.names & ALL_FACTS.keys())

    @property
    def fits_only_naturals(self) -> bool:
        """Whether it is a discard line that counts cards of its rank."""
        counts = any(ALL_FACTS[name].counts_its_rank for name in self.names & ALL_FACTS.keys())
        return counts and self.decision == DISCARDING

    def says(self, parameters: Parameters = NO_PARAMETERS) -> str:
        """Return it as an English sentence, with these values for its parameters."""
        start, clauses = DECISIONS[self.decision].actions[self.answer - YES][1], self.clauses
        if self.points:
            kinds = [one for one in clauses if isinstance(one, ast.Name) and one.id in _KINDS_OF_CARD][:1]
            card = (
                _KINDS_OF_CARD[kinds[0].id] if kinds else "a natural" if self.fits_only_naturals else "a card"
            )
            start = f"Score {card} {_points_in_words(self.points.tree, parameters)}"
            clauses = [one for one in clauses if one not in kinds]
        if not clauses:
            return f"{start}."
        condition = condition_in_words(
            ast.BoolOp(ast.And(), clauses) if clauses[1:] else clauses[0], parameters
        )
        if self.decision == PILE:
            condition = condition.replace("that rank", "the top card's rank", 1).replace(
                "the card ", "the top card "
            )
        comma = "," if "," in start or "for each" in start else ""
        return f"{start}{comma} if {condition}."


def _points_in_words(points: ast.expr, parameters: Parameters) -> str:
    """Return words such as `+7` or `-3 for each card in the pile`."""
    if (constant := constant_of(points, parameters)) is not None:
        return f"{'+' if constant >= 0 else ''}{number_in_words(constant)}"
    match points:
        case ast.BinOp(factor, ast.Mult(), ast.Name(name)) if name in ALL_FACTS and ALL_FACTS[name].each:
            if constant_of(factor, parameters) is not None:
                return f"{_points_in_words(factor, parameters)} for each {ALL_FACTS[name].each}"
    return f"as {amount_in_words(points, parameters)}"


def looks_like_line(typed: str) -> bool:
    """Return whether a user's text is meant as a line, and not as the name of a tip."""
    return (
        len(typed.split()) > 1 or _plain(typed) in ACTIONS or bool(re.match(r"discard[+-]\d", _plain(typed)))
    )


def read_line(typed: str, parameters: Collection[str] = ()) -> Line:
    """Return the line that a user typed, or raise `BadInput`. It may use these parameters."""
    with errors_about(f"The line {quote(typed, 100)}"):
        return _read(typed, tuple(sorted(parameters)))


def _plain(typed: str) -> str:
    text = " ".join(with_plain_signs(typed).lower().split()).removesuffix(".")
    return re.sub(r"^(don['’]?t|never)\b", "do not", text).removeprefix("always ")


@functools.lru_cache(maxsize=4096)
def _read(typed: str, parameters: tuple[str, ...]) -> Line:
    if len(typed) > MAX_LENGTH:
        raise BadInput(f"It has {len(typed):,} characters, and the limit is {MAX_LENGTH}. Shorten it.")
    start, *conditions = re.split(r",? ?\b(?:if|when)\b ?", _plain(typed))
    if ";" in typed:
        raise BadInput(
            'It holds several lines. Put each in quotes of its own, like "draw if pile < 5" "hold if frozen".'
        )
    if len(conditions) > 1:
        raise BadInput("It has more than one `if`. Join its conditions with `and`, or make two lines.")
    if conditions == [""]:
        raise BadInput(f"Nothing follows `if`. Write a line like {_EXAMPLE}.")
    condition = read_expression(conditions[0], parameters) if conditions else None
    if re.match(r"discard\b", start):
        points = start.removeprefix("discard").strip().removeprefix("+")
        if not points:
            raise BadInput('A discard line needs its points, like "discard +7 if is_black_three".')
        line = Line(DISCARDING, YES, condition, read_expression(points, parameters))
    else:
        line = Line(*_action(start), condition)
    _refuse_facts_without_meaning(line)
    return line


def _action(typed: str) -> tuple[int, int]:
    words = re.sub(r" (the pile|a canasta)$", "", re.sub(r"[-_]", " ", typed))
    words = _SYNONYMS.get(words, words)
    if words in ACTIONS:
        return ACTIONS[words]
    if any(words.startswith(f"{action} ") for action in ACTIONS) and re.search(r"[<>=_]|unless", typed):
        raise BadInput(f"The word `if` must stand between the action and its condition, like {_EXAMPLE}.")
    choices = listed((f"`{action}`" for action in ACTIONS), "or")
    sentences = [
        f"{quote(typed)} is not an action.",
        suggestion(words, ACTIONS),
        f"A line starts with {choices}.",
    ]
    raise BadInput(" ".join(filter(None, sentences)))


def _refuse_facts_without_meaning(line: Line) -> None:
    for name in sorted(line.names & ALL_FACTS.keys()):
        about = ALL_FACTS[name].about
        if about not in DECISIONS[line.decision].about:
            why = _WHY_NO_MEANING.get(about, _ONLY_A_COLUMN)
            raise BadInput(f"{name} has no meaning for `{line.action}`. {why}")
