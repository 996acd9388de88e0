"""Turn lines into the steps of a `Book`."""

import ast
import functools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcore.cards.packed import NATURALS
from simcore.engine.state import Player
from simcore.facts.expressions import MIRRORED, comparisons_in, is_yes_or_no
from simcore.facts.reading import LANES, ROW_OF, ZEROS, wanted
from simcore.facts.words import Parameters, constant_of
from simcore.jit.alignment import aligned
from simcore.playbooks.actions import DECISIONS, DISCARDING, YES
from simcore.playbooks.book import RESULT, Book, Chapter
from simcore.playbooks.lines import Line

# A limit of 0 is moved by this much. The next float to 0 would do, but some processors take that for 0.
_NEXT_TO_ZERO = 1e-30


class _Assembled(NamedTuple):
    sheet: NDArray[np.float32]
    steps: NDArray[np.int64]
    lines: NDArray[np.int64]
    chapters: list[Chapter]


def new_book(lines: Sequence[Line], parameters: Parameters, strategy: Player) -> Book:
    """Return the book of these lines for one seat, with these values for their parameters."""
    used = frozenset().union(*(line.names for line in lines))
    assembled = _assembled(
        tuple(lines), tuple((name, parameters[name]) for name in sorted(used & parameters.keys()))
    )
    return Book(
        strategy=strategy,
        edits_melds=any(DECISIONS[line.decision].hook == "meld" for line in lines),
        sheet=aligned(assembled.sheet),
        steps=assembled.steps,
        lines=assembled.lines,
        chapters=assembled.chapters,
    )


@functools.lru_cache(maxsize=64)
def _assembled(lines: tuple[Line, ...], parameters: tuple[tuple[str, float], ...]) -> _Assembled:
    writer = _Writer(dict(parameters))
    answers_and_rows: list[tuple[int, int]] = []
    chapters = []
    for decision in DECISIONS:
        own = [line for line in lines if line.decision == decision]
        chapter = Chapter(first_step=len(writer.steps), first_line=len(answers_and_rows))
        if decision == DISCARDING:  # Its one entry is the row that holds the sum of the points.
            answers_and_rows.append((YES, functools.reduce(writer.with_points, own, ZEROS)))
        else:
            answers_and_rows += [(line.answer, writer.fits(line)) for line in own]
        chapter.end_step, chapter.end_line = len(writer.steps), len(answers_and_rows)
        chapter.wanted = wanted({name for line in own for name in line.names})
        chapter.answers = sum({1 << line.answer for line in own})
        chapters.append(chapter)
    sheet = np.zeros((writer.row_count, LANES), np.float32)
    with np.errstate(over="ignore"):
        for values, row in writer.constants.items():
            sheet[row] = values
    steps = np.array(writer.steps, np.int64).reshape(-1, RESULT + 1)
    return _Assembled(sheet, steps, np.array(answers_and_rows, np.int64), chapters)


class _Writer:
    """Writes steps. Each method returns the row that will hold its result."""

    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters
        self.steps: list[tuple[int, ...]] = []
        self.constants: dict[Any, int] = {0.0: ZEROS}
        self.row_count = ZEROS + 1
        self.one = self.constant(1.0)

    def constant(self, values: float | tuple[float, ...]) -> int:
        """Return the row that holds a number in every lane, or these numbers by lane."""
        if values not in self.constants:
            self.constants[values] = self._new_row()
        return self.constants[values]

    def fits(self, line: Line) -> int:
        return self.where(line.condition.tree, self.one, self.one, ZEROS) if line.condition else self.one

    def with_points(self, total: int, line: Line) -> int:
        """Add a discard line's points to those of the lines before it."""
        assert line.points
        points = self.value(line.points.tree)
        naturals = tuple(float(kind in NATURALS) for kind in range(LANES))
        kinds = self.constant(naturals) if line.fits_only_naturals else self.one
        if line.condition is None:
            return self.sum(total, points, kinds)
        return self.where(line.condition.tree, points, kinds, total)

    def value(self, node: ast.expr) -> int:
        if (constant := constant_of(node, self.parameters)) is not None:
            return self.constant(constant)
        match node:
            case ast.Name(name):
                return ROW_OF[name]
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.value(operand)
            case ast.UnaryOp(ast.USub(), operand):
                return self.sum(ZEROS, self.value(operand), self.constant(-1.0))
            case ast.BinOp(left, ast.Mult(), right):
                return self.sum(ZEROS, self.value(left), self.value(right))
            case ast.BinOp(left, operation, right):
                sign = 1.0 if isinstance(operation, ast.Add) else -1.0
                return self.sum(self.value(left), self.value(right), self.constant(sign))
        return self.where(node, self.one, self.one, ZEROS)

    def sum(self, plus: int, first: int, second: int) -> int:
        """Write `plus + first * second`."""
        return self._step(ZEROS, -math.inf, math.inf, first, second, plus)

    def where(self, node: ast.expr, first: int, second: int, plus: int) -> int:
        """Write `plus`, and `first * second` more where a condition holds."""
        match node:
            case _ if constant_of(node, self.parameters) is not None:
                return self.sum(plus, first, second) if constant_of(node, self.parameters) else plus
            case ast.BoolOp(ast.And(), [*others, last]):
                for part in others:
                    first, second = self.where(part, first, second, ZEROS), self.one
                return self.where(last, first, second, plus)
            case ast.BoolOp(ast.Or(), parts):
                count = ZEROS
                for part in parts:
                    count = self.where(part, self.one, self.one, count)
                return self._step(count, 0.0, math.inf, first, second, plus)
            case ast.Compare(left, [operation], [right]):
                return self._compare(left, type(operation), right, first, second, plus)
            case ast.Compare():
                links: list[ast.expr] = [
                    ast.Compare(a, [operation], [b]) for a, operation, b in comparisons_in(node)
                ]
                return self.where(ast.BoolOp(ast.And(), links), first, second, plus)
            case ast.UnaryOp(ast.Not(), operand):
                return self._compare(operand, ast.Eq, ast.Constant(0), first, second, plus)
        relation = ast.Gt if is_yes_or_no(node) else ast.NotEq
        return self._compare(node, relation, ast.Constant(0), first, second, plus)

    def _compare(
        self, left: ast.expr, relation: Any, right: ast.expr, first: int, second: int, plus: int
    ) -> int:
        if relation is ast.NotEq:
            is_equal = ast.Compare(left, [ast.Eq()], [right])
            return self._compare(is_equal, ast.Eq, ast.Constant(0), first, second, plus)
        if constant_of(left, self.parameters) is not None:
            left, relation, right = right, MIRRORED.get(relation, relation), left
        limit = constant_of(right, self.parameters)
        if limit is None:
            left, limit = ast.BinOp(left, ast.Sub(), right), 0.0
        below, above = _next_to(limit, -math.inf), _next_to(limit, math.inf)
        low = {ast.Gt: limit, ast.GtE: below, ast.Eq: below}.get(relation, -math.inf)
        high = {ast.Lt: limit, ast.LtE: above, ast.Eq: above}.get(relation, math.inf)
        return self._step(self.value(left), low, high, first, second, plus)

    def _step(self, tested: int, low: float, high: float, first: int, second: int, plus: int) -> int:
        self.steps.append(
            (tested, self.constant(low), self.constant(high), first, second, plus, self._new_row())
        )
        return self.steps[-1][RESULT]

    def _new_row(self) -> int:
        self.row_count += 1
        return self.row_count - 1


def _next_to(number: float, toward: float) -> float:
    """Return the nearest number on one side that a sheet can tell from this one."""
    if number == 0:
        return math.copysign(_NEXT_TO_ZERO, toward)
    with np.errstate(over="ignore"):
        return float(np.nextafter(np.float32(number), np.float32(toward)))
