"""Write the steps that work out expressions. `book` says what a step does."""

import ast
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from simcore.facts.expressions import MIRRORED, conjuncts, is_yes_or_no
from simcore.facts.reading import FACTS, LANES, ROW_OF
from simcore.facts.words import Parameters, constant_of
from simcore.playbooks.book import TESTS

# A limit of 0 is moved by this much. The next float to 0 would do, but some processors take that for 0.
_NEXT_TO_ZERO = 1e-30
_ZERO = ast.Constant(0)
NO_ROW = -1
ROW_OF_ONES = len(ROW_OF)
"""It is the first row after the facts."""


class _Test(NamedTuple):
    """It passes where one row is above the other."""

    larger: int
    smaller: int


class Term(NamedTuple):
    """The product of two rows where all the tests pass, and 0 elsewhere."""

    first: int
    second: int
    tests: Sequence[_Test] = ()


class StepWriter:
    """Collects steps, and the constant rows that they read. A method that writes returns the row of its result."""

    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters
        self.steps: list[list[int]] = []
        self._constants: dict[Any, int] = {}
        self._row_count = len(ROW_OF)
        self.one, self.zero = self.constant(1.0), self.constant(0.0)

    def blank_sheet(self) -> Any:
        """Return a sheet that holds the constants, and has room for the facts and the results."""
        sheet = np.zeros((self._row_count, LANES), np.float32)
        with np.errstate(over="ignore"):
            for values, row in self._constants.items():
                sheet[row] = values
        return sheet

    def constant(self, values: float | tuple[float, ...]) -> int:
        """Return the row that holds a number in every lane, or these numbers by lane."""
        if values not in self._constants:
            self._constants[values] = self._new_row()
        return self._constants[values]

    def value(self, node: ast.expr) -> int:
        """Write the value of an expression."""
        if (constant := constant_of(node, self.parameters)) is not None:
            return self.constant(constant)
        match node:
            case ast.Name(name):
                return ROW_OF[name]
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.value(operand)
            case ast.UnaryOp(ast.USub(), operand):
                return self.sum([Term(self.value(operand), self.constant(-1.0))])
            case ast.BinOp(left, ast.Mult(), right):
                return self.sum([Term(self.value(left), self.value(right))])
            case ast.BinOp(left, operation, right):
                sign = self.constant(1.0 if isinstance(operation, ast.Add) else -1.0)
                return self.sum([Term(self.value(left), self.one), Term(self.value(right), sign)])
        return self.sum([self.one_if(conjuncts(node))])

    def only_in(self, ones: tuple[float, ...], row: int) -> int:
        """Write a row's values in the lanes that have a 1, and 0 in the others."""
        for values, constant_row in self._constants.items():
            if constant_row == row and isinstance(values, float):
                return self.constant(tuple(values * one for one in ones))
        return self.sum([Term(row, self.constant(ones))])

    def sum(self, terms: Sequence[Term]) -> int:
        """Write the sum of these terms."""
        result = self.zero
        for place, (first, second, tests) in enumerate(terms):
            padded = [*tests, *[_Test(NO_ROW, NO_ROW)] * (TESTS - len(tests))]
            result, factor = self._new_row(), NO_ROW if second == self.one else second
            self.steps.append([*(row for test in padded for row in test), first, factor, result, place == 0])
        return result

    def one_if(self, conditions: Sequence[ast.expr]) -> Term:
        """Return the term that is 1 where all the conditions hold."""
        return self.product_if(conditions, self.one, self.one)

    def product_if(self, conditions: Sequence[ast.expr], first: int, second: int) -> Term:
        """Return the term that is the product of two rows where all the conditions hold."""
        tests = [test for condition in conditions for test in self._tests(condition)]
        while len(tests) > TESTS:
            first, second, tests = self.sum([Term(first, second, tests[:TESTS])]), self.one, tests[TESTS:]
        return Term(first, second, tests)

    def _tests(self, node: ast.expr) -> list[_Test]:
        match node:
            case ast.BoolOp(ast.Or(), parts):
                return [_Test(self.sum([self.one_if(conjuncts(part)) for part in parts]), self.zero)]
            case ast.Compare(left, [ast.NotEq()], [right]):
                return [_Test(self.one, self.value(ast.Compare(left, [ast.Eq()], [right])))]
            case ast.Compare(left, [operation], [right]):
                return self._comparison(left, type(operation), right)
            case ast.UnaryOp(ast.Not(), operand):
                return self._comparison(operand, ast.Eq, _ZERO)
        if is_yes_or_no(node):
            return [_Test(self.value(node), self.zero)]
        return self._tests(ast.Compare(node, [ast.NotEq()], [_ZERO]))

    def _comparison(self, left: ast.expr, relation: Any, right: ast.expr) -> list[_Test]:
        if constant_of(left, self.parameters) is not None:
            left, relation, right = right, MIRRORED.get(relation, relation), left
        limit = constant_of(right, self.parameters)
        if limit is None:
            left, limit = ast.BinOp(left, ast.Sub(), right), 0.0
        if relation is ast.Eq and limit == 0 and self._is_never_negative(left):
            relation = ast.LtE
        row, below, above = self.value(left), _next_to(limit, -math.inf), _next_to(limit, math.inf)
        low = {ast.Gt: limit, ast.GtE: below, ast.Eq: below}.get(relation)
        high = {ast.Lt: limit, ast.LtE: above, ast.Eq: above}.get(relation)
        tests = [] if low is None else [_Test(row, self.constant(low))]
        return tests if high is None else [*tests, _Test(self.constant(high), row)]

    def _is_never_negative(self, node: ast.expr) -> bool:
        is_fact = isinstance(node, ast.Name) and node.id not in self.parameters
        return is_yes_or_no(node) or (is_fact and FACTS[ast.unparse(node)].low >= 0)

    def _new_row(self) -> int:
        self._row_count += 1
        return self._row_count - 1


def _next_to(number: float, toward: float) -> float:
    """Return the nearest number on one side that a sheet can tell from this one."""
    if number == 0:
        return math.copysign(_NEXT_TO_ZERO, toward)
    with np.errstate(over="ignore"):
        return float(np.nextafter(np.float32(number), np.float32(toward)))
