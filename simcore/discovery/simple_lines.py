"""The lines that a search deals in. Each has at most three clauses, which compare one fact with a round number."""

import ast
from typing import Any, NamedTuple

from simcore.facts.expressions import COMPARISONS, names_in
from simcore.facts.reading import FACTS
from simcore.facts.words import constant_of
from simcore.playbooks.actions import DECISIONS, DISCARDING, YES
from simcore.playbooks.lines import Line, read_line

MOST_CLAUSES = 3
MOST_POINTS = 30
_ROUND_COUNTS = (*range(1, 11), 12, 15, 20, 25, 30, 40, 50, 60, 90, 120)
_ROUND_POINTS = (200, 300, 500, 750, 1000, 1500, 2000, 3000, 5000)
LIMITS = (*(-points for points in reversed(_ROUND_POINTS)), 0, *_ROUND_COUNTS, *_ROUND_POINTS)
"""The numbers with which a fact may be compared. They are easy to remember."""
AT_LEAST, BELOW, EXACTLY = ast.GtE, ast.Lt, ast.Eq
_FIRST_OF_TWO_DIGITS = 10


class Clause(NamedTuple):
    fact: str
    relation: type
    """AT_LEAST, BELOW or EXACTLY."""
    limit: int

    @property
    def text(self) -> str:
        fact, relation, limit = self
        if FACTS[fact].is_flag:
            return fact if relation is AT_LEAST else f"not {fact}"
        if relation is not BELOW:
            return f"{fact} {'>=' if relation is AT_LEAST else '=='} {limit}"
        if limit == FACTS[fact].low + 1:
            return f"{fact} == {limit - 1}"
        return f"{fact} <= {limit - 1}" if 0 < limit < _FIRST_OF_TWO_DIGITS else f"{fact} < {limit}"

    def holds(self, values: Any) -> Any:
        """Return where it is true, given the values of its fact."""
        return COMPARISONS[self.relation](values, self.limit)

    def shifted(self, steps: int) -> "Clause | None":
        """Return it with a limit that lies this many round numbers away, if its fact can lie on both sides of that."""
        further = [limit for limit in LIMITS if (limit - self.limit) * steps > 0]
        further = (further if steps > 0 else further[::-1])[abs(steps) - 1 :]
        fact = FACTS[self.fact]
        return self._replace(limit=further[0]) if further and fact.low < further[0] <= fact.high else None


class SimpleLine(NamedTuple):
    decision: int
    answer: int = YES
    clauses: tuple[Clause, ...] = ()
    points: int = 0
    """What a discard line scores."""
    per: str = ""
    """The fact by which a discard line's points are multiplied, if any."""

    @property
    def text(self) -> str:
        action = DECISIONS[self.decision].actions[self.answer - YES][0]
        if self.decision == DISCARDING:
            action += f" {self.points:+}" + (f" * {self.per}" if self.per else "")
        return " if ".join([action, " and ".join(clause.text for clause in self.clauses)]).removesuffix(
            " if "
        )

    @property
    def line(self) -> Line:
        return read_line(self.text)

    def with_clauses(self, *clauses: Clause) -> "SimpleLine":
        """Return it with these clauses instead. Those about a rank come first, as they read best there."""
        order = list(FACTS)
        ordered = sorted(
            set(clauses),
            key=lambda one: (FACTS[one.fact].about.name != "RANK", order.index(one.fact), one.text),
        )
        for fact, relation, limit in ordered:
            if fact == self.per and relation is EXACTLY:
                return self._replace(clauses=tuple(ordered), points=self.points * limit, per="")
        return self._replace(clauses=tuple(ordered))


def simple_line(line: Line) -> SimpleLine:
    """Return a line of a playbook that we ship, or that a search has found, in its simple form."""
    points, per = 0, ""
    if line.points:
        (per,) = line.points.names or {""}
        points = int(line.points.over({per: 1}))
    return SimpleLine(line.decision, line.answer, (), points, per).with_clauses(*map(_clause, line.clauses))


def _clause(node: ast.expr) -> Clause:
    (fact,) = names_in(node)
    if not isinstance(node, ast.Compare):
        return Clause(fact, AT_LEAST if isinstance(node, ast.Name) else BELOW, 1)
    relation, limit = type(node.ops[0]), int(constant_of(node.comparators[0], {}) or 0)
    if relation is ast.LtE or (relation is EXACTLY and limit == FACTS[fact].low):
        return Clause(fact, BELOW, limit + 1)
    return Clause(fact, AT_LEAST, limit + 1) if relation is ast.Gt else Clause(fact, relation, limit)
