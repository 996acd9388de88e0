"""Write the steps that work out expressions. `book` says what a step does."""

import ast
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from simcore.facts.expressions import MIRRORED, conjuncts, is_yes_or_no
from simcore.facts.reading import LANES, ROW_OF
from simcore.facts.words import Parameters, constant_of
from simcore.playbooks.book import RESULT, TESTS

# A limit of 0 is moved by this much. The next float to 0 would do, but some processors take that for 0.
_NEXT_TO_ZERO = 1e-30
_ZERO = ast.Constant(0)


class _Test(NamedTuple):
    """It passes where the row lies strictly between the two limits."""

    row: int
    low: float = -math.inf
    high: float = math.inf


class StepWriter:
    """Collects steps, and the constant rows that they read. Each method returns the row that will hold its result."""

    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters
        self.steps: list[list[int]] = []
        self._constants: dict[Any, int] = {}
        self._row_count = len(ROW_OF)
        self.zero, self.one = self.constant(0.0), self.constant(1.0)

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
                return self.where([], self.value(operand), self.constant(-1.0), self.zero)
            case ast.BinOp(left, ast.Mult(), right):
                return self.where([], self.value(left), self.value(right), self.zero)
            case ast.BinOp(left, operation, right):
                sign = 1.0 if isinstance(operation, ast.Add) else -1.0
                return self.where([], self.value(right), self.constant(sign), self.value(left))
        return self.count_if(conjuncts(node), self.zero)

    def only_in(self, ones: tuple[float, ...], row: int) -> int:
        """Write a row's values in the lanes that have a 1, and 0 in the others."""
        for values, constant_row in self._constants.items():
            if constant_row == row and isinstance(values, float):
                return self.constant(tuple(values * one for one in ones))
        return self.where([], row, self.constant(ones), self.zero)

    def count_if(self, conditions: Sequence[ast.expr], plus: int) -> int:
        """Write `plus`, and 1 more where all the conditions hold."""
        return self.where(conditions, self.one, self.one, plus)

    def where(self, conditions: Sequence[ast.expr], first: int, second: int, plus: int) -> int:
        """Write `plus`, and `first * second` more where all the conditions hold."""
        tests = [self._test(condition) for condition in conditions]
        while len(tests) > TESTS:
            first, second, tests = (
                self._step(tests[:TESTS], first, second, self.zero),
                self.one,
                tests[TESTS:],
            )
        return self._step(tests, first, second, plus)

    def _test(self, node: ast.expr) -> _Test:
        match node:
            case ast.BoolOp(ast.Or(), parts):
                count = self.zero
                for part in parts:
                    count = self.count_if(conjuncts(part), count)
                return _Test(count, low=0.0)
            case ast.Compare(left, [ast.NotEq()], [right]):
                return self._comparison(ast.Compare(left, [ast.Eq()], [right]), ast.Eq, _ZERO)
            case ast.Compare(left, [operation], [right]):
                return self._comparison(left, type(operation), right)
            case ast.UnaryOp(ast.Not(), operand):
                return self._comparison(operand, ast.Eq, _ZERO)
        if is_yes_or_no(node):
            return _Test(self.value(node), low=0.0)
        return self._test(ast.Compare(node, [ast.NotEq()], [_ZERO]))

    def _comparison(self, left: ast.expr, relation: Any, right: ast.expr) -> _Test:
        if constant_of(left, self.parameters) is not None:
            left, relation, right = right, MIRRORED.get(relation, relation), left
        limit = constant_of(right, self.parameters)
        if limit is None:
            left, limit = ast.BinOp(left, ast.Sub(), right), 0.0
        below, above = _next_to(limit, -math.inf), _next_to(limit, math.inf)
        low = {ast.Gt: limit, ast.GtE: below, ast.Eq: below}.get(relation, -math.inf)
        high = {ast.Lt: limit, ast.LtE: above, ast.Eq: above}.get(relation, math.inf)
        return _Test(self.value(left), low, high)

    def _step(self, tests: Sequence[_Test], first: int, second: int, plus: int) -> int:
        padded = [*tests, *[_Test(self.zero)] * (TESTS - len(tests))]
        columns = [
            row for test in padded for row in (test.row, self.constant(test.low), self.constant(test.high))
        ]
        self.steps.append([*columns, first, second, plus, self._new_row()])
        return self.steps[-1][RESULT]

    def _new_row(self) -> int:
        self._row_count += 1
        return self._row_count - 1


def _next_to(number: float, toward: float) -> float:
    """Return the nearest number on one side that a sheet can tell from this one."""
    if number == 0:
        return math.copysign(_NEXT_TO_ZERO, toward)
    with np.errstate(over="ignore"):
        return float(np.nextafter(np.float32(number), np.float32(toward)))
