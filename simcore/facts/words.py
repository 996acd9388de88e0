"""Say a condition or an amount in English, in the words that each fact declares."""

import ast
import math
from collections.abc import Mapping
from types import MappingProxyType

from simcore.facts.declaring import Fact
from simcore.facts.expressions import ALL_FACTS, MIRRORED, comparisons_in, is_yes_or_no, names_in, value_of
from simcore.messages.text import listed

Parameters = Mapping[str, float]
NO_PARAMETERS: Parameters = MappingProxyType({})
_RELATIONS: dict[type, str] = {
    ast.Lt: "less than",
    ast.LtE: "at most",
    ast.Gt: "more than",
    ast.GtE: "at least",
    ast.Eq: "exactly",
    ast.NotEq: "other than",
}
_OPPOSITES: dict[type, type] = {ast.Lt: ast.GtE, ast.LtE: ast.Gt, ast.Eq: ast.NotEq}
_OPPOSITES |= {opposite: relation for relation, opposite in _OPPOSITES.items()}
_OPERATIONS: dict[type, str] = {ast.Add: "plus", ast.Sub: "minus", ast.Mult: "times"}


def number_in_words(number: float) -> str:
    """Return a number such as `1,500` or `0.25`."""
    return f"{number + 0.0:,.10g}"


def constant_of(node: ast.expr, parameters: Parameters) -> float | None:
    """Return the value of a part of an expression, or None if it depends on a fact."""
    return float(value_of(node, parameters)) if names_in(node) <= parameters.keys() else None


def condition_in_words(
    node: ast.expr, parameters: Parameters = NO_PARAMETERS, is_denied: bool = False
) -> str:
    """Return a condition, or its opposite, as words that can follow "if"."""
    if (constant := constant_of(node, parameters)) is not None:
        return "always" if bool(constant) != is_denied else "never"
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            return condition_in_words(operand, parameters, not is_denied)
        case ast.BoolOp(operation, parts):
            phrases = [_nested(part, parameters, is_denied) for part in parts]
            return _joined(phrases, "and" if isinstance(operation, ast.And) != is_denied else "or")
        case ast.Compare():
            phrases = [_comparison(*link, parameters, is_denied) for link in comparisons_in(node)]
            return _joined(phrases, "or" if is_denied else "and")
    return _comparison(node, ast.NotEq(), ast.Constant(0), parameters, is_denied)


def _joined(phrases: list[str], joiner: str) -> str:
    return listed(phrases, joiner).replace(f"counting this one {joiner}", f"counting this one, {joiner}")


def _nested(node: ast.expr, parameters: Parameters, is_denied: bool) -> str:
    """Return a part of a longer condition, in brackets if it has parts of its own."""
    words = condition_in_words(node, parameters, is_denied)
    has_parts = any(isinstance(part, ast.BoolOp) for part in ast.walk(node))
    return (
        f"({words})"
        if has_parts or (isinstance(node, ast.Compare) and len(node.ops) > 1 and is_denied)
        else words
    )


def _comparison(
    left: ast.expr, operation: ast.cmpop, right: ast.expr, parameters: Parameters, is_denied: bool
) -> str:
    relation = _OPPOSITES[type(operation)] if is_denied else type(operation)
    if constant_of(left, parameters) is not None:
        left, right, relation = right, left, MIRRORED.get(relation, relation)
    limit = constant_of(right, parameters)
    is_fact = isinstance(left, ast.Name) and left.id not in parameters
    if (
        is_fact
        and limit is not None
        and (words := _fact_in_words(ALL_FACTS[ast.unparse(left)], relation, limit))
    ):
        return words
    return (
        f"{amount_in_words(left, parameters)} is {_RELATIONS[relation]} {amount_in_words(right, parameters)}"
    )


def _fact_in_words(fact: Fact, relation: type, limit: float) -> str:
    """Return a fact's own words for being so related to a number, or "" if it has none that fit."""
    if not math.isfinite(limit) or limit != int(limit):
        return ""
    is_count = fact.low >= 0 and fact.name != "won"
    least = int(fact.low == 1)
    is_none = (relation, limit) == (ast.Eq, least) or (
        is_count and (relation, limit) in ((ast.LtE, least), (ast.Lt, least + 1))
    )
    is_some = is_count and (relation, limit) in ((ast.NotEq, 0), (ast.Gt, 0), (ast.GtE, 1))
    if fact.is_flag:
        is_true, is_false = (
            is_some or (relation, limit) == (ast.Eq, 1),
            is_none or (relation, limit) == (ast.NotEq, 1),
        )
        return fact.says if is_true else fact.none if is_false else ""
    if is_none:
        return fact.none or fact.says.format("none" if "{} of" in fact.says else "no", s="")
    if is_some:
        return fact.says.format("at least 1", s="")
    is_of_things = "{s}" in fact.says or "{} of" in fact.says
    amount = "fewer than" if relation is ast.Lt and is_of_things else _RELATIONS[relation]
    return fact.says.format(f"{amount} {number_in_words(limit)}", s="" if limit == 1 else "s")


def amount_in_words(node: ast.expr, parameters: Parameters = NO_PARAMETERS) -> str:
    """Return an amount as a noun phrase, such as "the number of cards in the pile plus 2"."""
    if (constant := constant_of(node, parameters)) is not None:
        return number_in_words(constant)
    if is_yes_or_no(node):
        return f"(1 if {condition_in_words(node, parameters)}, else 0)"
    match node:
        case ast.UnaryOp(operation, operand):
            return ("minus " if isinstance(operation, ast.USub) else "") + _factor(operand, parameters)
        case ast.BinOp(left, operation, right):
            return f"{_factor(left, parameters)} {_OPERATIONS[type(operation)]} {_factor(right, parameters)}"
    first_words = ALL_FACTS[ast.unparse(node)].meaning.partition(".")[0].partition(":")[0]
    return first_words[0].lower() + first_words[1:].removesuffix(", counted from 0").removesuffix(
        ", counted from 1"
    )


def _factor(node: ast.expr, parameters: Parameters) -> str:
    words = amount_in_words(node, parameters)
    return f"({words})" if isinstance(node, ast.BinOp) and constant_of(node, parameters) is None else words
