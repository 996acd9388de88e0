"""Read an expression over the facts, such as `pile < 5 and we_opened`, and work it out over columns of numbers.

An expression is a small part of Python, so Python's parser reads it. The result is only ever walked as data.
"""

import ast
import functools
import operator
import re
import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from simcore.facts.columns import COLUMNS
from simcore.facts.reading import FACTS
from simcore.inputs.parsing import with_plain_signs
from simcore.messages.errors import BadInput
from simcore.messages.text import quote, suggestion

MAX_LENGTH = 500
MAX_PARTS = 120
"""The most facts, numbers and operations in one expression."""
MAX_NUMBER = 10**9
ALL_FACTS = FACTS | COLUMNS
LIST_OF_FACTS = "`canasta-sim odds --facts` lists the facts."

ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
}
COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
MIRRORED: dict[type, type] = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE}
"""What a comparison becomes when its two sides change places."""
_ALLOWED_NODES = (
    *(ast.Name, ast.Load, ast.Constant, ast.BinOp, ast.Compare, ast.BoolOp, ast.And, ast.Or),
    *(ast.UnaryOp, ast.Not, ast.USub, ast.UAdd, *ARITHMETIC, *COMPARISONS),
)
_GRAMMAR = (
    "Use facts, numbers, + - *, < <= > >= == !=, and, or, not and brackets, like: pile < 5 and we_opened"
)
_FOR_A_CARD = "For a card, use facts such as is_wild or card_points."
_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!=", "×": "*"})
# Each pattern is a slip that people make, with its fix.
_SLIPS = {
    r"[&|]|!(?!=)": "Write the words and, or and not.",
    r"=[<>]|<>": "Write <=, >= or !=.",
    r"/": "There is no division. Multiply the other side, like: 2 * hand < pile",
    r",": "Write numbers with no comma, like 1500 or 0.5. Join conditions with `and`, and lines in brackets with ;",
    r"(?<![\w.])[1-9]\d{0,2}\.\d{3}(?!\d)": "A number such as 1.500 could be 1500 or 1.5. Write one of those.",
    r"#": "It cannot hold a comment.",
}


@dataclass(frozen=True)
class Expression:
    """An expression that has been checked. Its `text` is in standard form, so equal texts mean the same."""

    text: str
    tree: ast.expr = field(compare=False, repr=False)

    @functools.cached_property
    def names(self) -> frozenset[str]:
        """The facts and parameters in it."""
        return names_in(self.tree)

    @property
    def is_yes_or_no(self) -> bool:
        return is_yes_or_no(self.tree)

    def over(self, values: Mapping[str, Any]) -> Any:
        """Return its value, given a number or an array of them for each name. True is 1.0 and false is 0.0."""
        with np.errstate(over="ignore", invalid="ignore"):
            return value_of(self.tree, values)


def read_expression(typed: str, parameters: Collection[str] = ()) -> Expression:
    """Return the expression that a user typed, or raise `BadInput`. It may use any fact, and these parameters."""
    if len(typed) > MAX_LENGTH:
        raise BadInput(f"It has {len(typed):,} characters, and the limit is {MAX_LENGTH}. Shorten it.")
    expression = _parsed(_with_whole_names(typed, tuple(parameters)))
    for name in sorted(expression.names - ALL_FACTS.keys() - set(parameters)):
        hint = _FOR_A_CARD if "discard" in expression.names else suggestion(name, [*ALL_FACTS, *parameters])
        raise BadInput(" ".join(filter(None, [f"{quote(name)} is not a fact.", hint, LIST_OF_FACTS])))
    return expression


@functools.lru_cache(maxsize=4096)
def _with_whole_names(typed: str, parameters: tuple[str, ...]) -> str:
    """Return the text in lower case, and with `we opened` or `we-opened` as `we_opened`."""
    text = " ".join(with_plain_signs(typed).translate(_SIGNS).lower().split())
    names = {*ALL_FACTS, *parameters}
    for name in sorted(names, key=lambda name: (-len(name), name)):
        if "_" not in name or name.partition("_")[0] not in text:
            continue
        pattern = rf"\b{'[-_ ]'.join(map(re.escape, name.split('_')))}\b"
        for spelling in re.findall(pattern, text):
            if "-" in spelling and names.issuperset(spelling.split("-")):
                difference = spelling.replace("-", " - ")
                raise BadInput(f"{quote(spelling)} could be {name} or {difference}. Write one of those.")
        text = re.sub(pattern, name, text)
    return text


@functools.lru_cache(maxsize=4096)
def _parsed(text: str) -> Expression:
    if not text:
        raise BadInput(f"It is empty. {_GRAMMAR}")
    for pattern, fix in _SLIPS.items():
        if found := re.search(pattern, text):
            raise BadInput(f"{quote(found[0])} cannot be read. {fix}")
    text = re.sub(r"(?<![<>=!])=(?!=)", "==", text)
    text = re.sub(r"\b(true|false)\b", lambda word: word[0].title(), text)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        cause = "Its brackets do not match" if text.count("(") != text.count(")") else "It cannot be read"
        raise BadInput(f"{cause}. {_GRAMMAR}") from None
    nodes = list(ast.walk(tree))
    if sum(isinstance(node, ast.expr) for node in nodes) > MAX_PARTS:
        raise BadInput(
            f"It has more than {MAX_PARTS} facts, numbers and operations, which is the limit. Shorten it."
        )
    for node in nodes:
        if not isinstance(node, _ALLOWED_NODES):
            raise BadInput(f"It holds something that a condition cannot. {_GRAMMAR}")
        if isinstance(node, ast.Constant):
            _check_number(node.value)
        if isinstance(node, ast.BoolOp) and not all(map(names_in, node.values)):
            raise BadInput(
                "A number stands alone beside `and` or `or`. Name the fact each time, like: "
                "our_minimum == 90 or our_minimum == 120"
            )
    return Expression(_as_text(tree), tree)


def _as_text(node: ast.expr) -> str:
    """Python's own writer would put needless brackets into a row of three conditions."""
    if not isinstance(node, ast.BoolOp):
        return ast.unparse(node)
    parts = [
        f"({_as_text(part)})" if isinstance(part, ast.BoolOp) else _as_text(part) for part in node.values
    ]
    return (" and " if isinstance(node.op, ast.And) else " or ").join(parts)


def _check_number(value: Any) -> None:
    if not isinstance(value, int | float):
        raise BadInput(f"{quote(value)} is not a number. {_FOR_A_CARD}")
    if value > MAX_NUMBER:
        raise BadInput(f"{quote(value)} is too large. The limit is {MAX_NUMBER:,}.")


@functools.lru_cache(maxsize=4096)
def names_in(node: ast.expr) -> frozenset[str]:
    return frozenset(part.id for part in ast.walk(node) if isinstance(part, ast.Name))


def is_yes_or_no(node: ast.expr) -> bool:
    """Return whether a part of an expression is a condition, and not an amount."""
    match node:
        case ast.Name(name):
            return name in ALL_FACTS and ALL_FACTS[name].is_flag
        case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()) | ast.Constant(bool()):
            return True
    return False


def comparisons_in(node: ast.Compare) -> list[tuple[ast.expr, ast.cmpop, ast.expr]]:
    """Return the links of a chain such as `3 < pile < 9`."""
    return list(zip([node.left, *node.comparators], node.ops, node.comparators, strict=False))


def conjuncts(node: ast.expr) -> list[ast.expr]:
    """Return the parts that must all hold for a condition to hold."""
    match node:
        case ast.BoolOp(ast.And(), parts):
            return [one for part in parts for one in conjuncts(part)]
        case ast.Compare():
            return [
                ast.Compare(left, [operation], [right]) for left, operation, right in comparisons_in(node)
            ]
    return [node]


def value_of(node: ast.expr, values: Mapping[str, Any]) -> Any:
    """Return the value of a part of an expression, as `Expression.over` does."""
    match node:
        case ast.Constant(int(number) | float(number)):
            return float(number)
        case ast.Name(name):
            return np.asarray(values[name], np.float64)
        case ast.UnaryOp(ast.USub(), operand):
            return -value_of(operand, values)
        case ast.UnaryOp(ast.UAdd(), operand):
            return value_of(operand, values)
        case ast.BinOp(left, operation, right):
            return ARITHMETIC[type(operation)](value_of(left, values), value_of(right, values))
    return np.asarray(truth_of(node, values), np.float64)


def truth_of(node: ast.expr, values: Mapping[str, Any]) -> Any:
    """Return where a part of an expression is true. An amount is true unless it is 0."""
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            return np.logical_not(truth_of(operand, values))
        case ast.BoolOp(operation, parts):
            join = np.logical_and if isinstance(operation, ast.And) else np.logical_or
            return functools.reduce(join, (truth_of(part, values) for part in parts))
        case ast.Compare():
            links = (
                COMPARISONS[type(operation)](value_of(left, values), value_of(right, values))
                for left, operation, right in comparisons_in(node)
            )
            return functools.reduce(np.logical_and, links)
    return value_of(node, values) != 0
