"""Find whether a condition can ever be true, by trying every combination of values that could matter.

It errs on one side only: a condition is called impossible only if it surely is.
"""

import ast
import functools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from simcore.facts.expressions import (
    ALL_FACTS,
    Expression,
    comparisons_in,
    names_in,
    read_expression,
    value_of,
)
from simcore.rules.options import Options

Range = tuple[float, float]
_MOST_COMBINATIONS = 300_000
# These hold in every position.
_LAWS = (
    "we_opened == (our_melds > 0)",
    "they_opened == (their_melds > 0)",
    "we_opened or our_canastas == 0",
    "they_opened or their_canastas == 0",
    "we_opened or our_longest == 0",
    "they_opened or their_longest == 0",
    "we_opened or our_meld == 0",
    "they_opened or their_meld == 0",
    "our_canastas <= our_melds",
    "their_canastas <= their_melds",
    "they_opened or not feeds",
    "their_meld > 0 or not feeds",
    "not (feeds and frozen_for_them)",
    "not (feeds and frozen_for_all)",
    "frozen or not frozen_for_all",
    "frozen_for_them or not frozen_for_all",
    "not (is_wild and is_black_three)",
    "not (is_wild and is_red_three)",
    "not (is_black_three and is_red_three)",
    "take_red_threes <= take_threes",
    "not (is_wild and feeds)",
    "not (is_seven and is_ace)",
    "not (wins_game and loses_game)",
    "wilds <= hand",
    "held <= hand",
    "pile_wilds <= pile",
    "in_pile <= pile",
    "our_meld == 0 or our_meld >= 3",
    "their_meld == 0 or their_meld >= 3",
)


def laws_of(options: Options) -> dict[str, str]:
    """Return what always holds under these rules, each with the reason."""
    has_partner = options.players > options.sides
    by_reason = {
        "nobody has a partner": (
            not has_partner,
            "partner_hand partner_threw partner_picked partner_foot_down",
        ),
        "the pile is never frozen": (options.frozen == "never", "frozen frozen_for_them frozen_for_all"),
        "the pile is always frozen": (options.frozen == "always", "feeds"),
        "black threes are tabled": (options.threes == "american", "is_black_three"),
        "there is no meld of wilds": (not options.wild_melds, "our_wild_meld their_wild_meld"),
        "there are no feet": (not options.hand_and_foot, "foot_down partner_foot_down opponent_in_foot"),
        "red threes are tabled": (options.threes != "penalty", "is_red_three take_red_threes"),
        "there is no talon": (not options.talons, "talon"),
        "there are no special hands": (not options.best_special_hand, "in_special"),
        "sevens and aces are not fined": (not options.pure_sevens_and_aces, "is_fined"),
        "no meld is ever closed": (
            not (options.closed_canastas or options.canasta_closes_rank),
            "blocks is_dead",
        ),
    }
    laws = {
        f"{name} == 0": reason
        for reason, (holds, names) in by_reason.items()
        if holds
        for name in names.split()
    }
    if options.frozen == "always":
        laws |= dict.fromkeys(("frozen", "frozen_for_them", "frozen_for_all"), "the pile is always frozen")
    return laws


def can_be_true(
    condition: Expression, given: Iterable[str] = (), parameters: Mapping[str, Range] = {}
) -> bool:
    """Return False if the condition surely never holds where all of `given` do. `parameters` gives their ranges."""
    laws = [law for law in map(_law, (*_LAWS, *given)) if law.names <= condition.names]
    parts = [condition, *laws]
    values: dict[str, Any] = {
        name: _values_to_try(name, parts, parameters) for name in sorted(condition.names)
    }
    if None in values.values() or math.prod(map(len, values.values())) > _MOST_COMBINATIONS:
        return True
    grid = dict(zip(values, np.meshgrid(*values.values(), sparse=True), strict=True))
    return bool(np.any(functools.reduce(np.logical_and, (part.over(grid) != 0 for part in parts))))


@functools.cache
def _law(text: str) -> Expression:
    return read_expression(text)


def _values_to_try(
    name: str, parts: Sequence[Expression], parameters: Mapping[str, Range]
) -> Sequence[float] | None:
    """Return values of a name among which any that matters has its like, or None if they would be too many."""
    low, high = parameters[name] if name in parameters else (ALL_FACTS[name].low, ALL_FACTS[name].high)
    if low == high:
        return [low]
    if isinstance(low, float) or name == "won":  # Its values are not whole numbers.
        return None
    limits = [limit for part in parts for limit in _limits_of(name, part.tree)]
    if None in limits:
        return range(int(low), int(high) + 1) if high - low < _MOST_COMBINATIONS else None
    near = {math.floor(limit) + step for limit in (0, *limits) if limit is not None for step in (-1, 0, 1)}
    return sorted(value for value in (low, high, *near) if low <= value <= high)


def _limits_of(name: str, node: ast.expr) -> list[float | None]:
    """Return the numbers with which a condition compares a name, and None for each use of it that is less simple."""
    match node:
        case ast.Name():
            return []
        case ast.UnaryOp(ast.Not(), operand):
            return _limits_of(name, operand)
        case ast.BoolOp(_, parts):
            return [limit for part in parts for limit in _limits_of(name, part)]
        case ast.Compare():
            sides = [
                pair for left, _, right in comparisons_in(node) for pair in ((left, right), (right, left))
            ]
            return [
                _number(other) if isinstance(one, ast.Name) else None
                for one, other in sides
                if name in names_in(one)
            ]
    return [None] if name in names_in(node) else []


def _number(node: ast.expr) -> float | None:
    number = math.nan if names_in(node) else float(value_of(node, {}))
    return number if math.isfinite(number) else None
