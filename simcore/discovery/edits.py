"""Propose changes to a playbook, and make them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from simcore.discovery.lessons import Lessons, Lines
from simcore.discovery.simple_lines import MOST_CLAUSES, MOST_POINTS, SimpleLine
from simcore.facts.reading import FACTS
from simcore.playbooks.actions import DISCARDING, KEEP_A_PAIR, NATURALS_OF_RANK, NO

# Lessons miss what a habit is worth in the long run, so they are sometimes tilted for or against a change.
_LEANINGS = (0.0, 0.0, 0.03, -0.03, 0.08)


class Edit(NamedTuple):
    """One change. With no `old` it adds a line before the others, and with no `new` it removes one."""

    old: SimpleLine | None
    new: SimpleLine | None
    moves_up: bool = False
    """Whether `new` goes before the others, and not where `old` stood."""

    @property
    def decision(self) -> int:
        line = self.old or self.new
        assert line
        return line.decision

    @property
    def added_lines(self) -> int:
        return (self.new is not None) - (self.old is not None)

    @property
    def added_clauses(self) -> int:
        return (len(self.new.clauses) if self.new else 0) - (len(self.old.clauses) if self.old else 0)


def edited(lines: Lines, edits: Iterable[Edit]) -> list[SimpleLine]:
    """Return the lines with these edits, of which no two may change the same line."""
    first, replacements = [], {}
    for old, new, moves_up in edits:
        if new and (moves_up or not old):
            first.append(new)
        replacements[old] = None if moves_up else new
    kept = (replacements.get(line, line) for line in lines)
    points: dict[SimpleLine, int] = {}  # Discard lines that differ only in their points become one.
    for line in dict.fromkeys([*first, *filter(None, kept)]):
        points[line._replace(points=0)] = points.get(line._replace(points=0), 0) + line.points
    merged = [
        line._replace(points=total) for line, total in points.items() if total or line.decision != DISCARDING
    ]
    return sorted(merged, key=lambda line: line.decision)


def simplifications(lines: Lines) -> list[Edit]:
    """Return the edits that remove a line, and then those that remove a clause."""
    shorter = [Edit(line, rest) for line in lines for rest in _without_a_clause(line)]
    return [*(Edit(line, None) for line in lines), *shorter]


def _without_a_clause(line: SimpleLine) -> list[SimpleLine]:
    return [line.with_clauses(*set(line.clauses) - {clause}) for clause in line.clauses]


def adjustments(lines: Lines) -> Iterator[Edit]:
    """Yield the edits that change a line's number, its answer or its place."""
    for place, line in enumerate(lines):
        for clause in line.clauses:
            for moved in filter(None, map(clause.shifted, (-2, -1, 1, 2))):
                yield Edit(line, line.with_clauses(moved, *set(line.clauses) - {clause}))
        if line.decision == DISCARDING:
            size, sign = abs(line.points), int(np.sign(line.points))
            sizes = {size - 1, size + 1} if size < 5 else {round(size * 0.7), round(size * 1.4)}
            for points in sorted(sizes | {size // 2, min(2 * size, MOST_POINTS)}):
                if 0 < points <= MOST_POINTS and points != size:
                    yield Edit(line, line._replace(points=sign * points))
        elif any(other.decision == line.decision and other.answer != line.answer for other in lines[:place]):
            yield Edit(line, line, moves_up=True)
        if line.decision == NATURALS_OF_RANK and line.answer >= NO:
            yield Edit(line, line._replace(answer=NO + KEEP_A_PAIR - line.answer))


def new_clauses(lines: Lines, lessons: Mapping[int, Lessons], random: np.random.Generator) -> Iterator[Edit]:
    """Yield edits that give a line one more clause, or another in place of one, as the lessons suggest."""
    for line in lines:
        if line.decision not in lessons:
            continue
        lesson, chapter = lessons[line.decision], chapter_of(lines, line.decision)
        before, after = chapter[: chapter.index(line)], chapter[chapter.index(line) + 1 :]
        bases = [*([line] if len(line.clauses) < MOST_CLAUSES else []), *_without_a_clause(line)]
        for index in random.permutation(len(bases))[:2]:
            base = bases[index]
            used = [clause.fact for clause in line.clauses if not FACTS[clause.fact].counts_its_rank]
            gains = lesson.gains(base, before, after)
            leaning = 0.0 if line.decision == DISCARDING else random.choice(_LEANINGS)
            for condition in lesson.conditions(gains, leaning, 1, width=2, without=used):
                yield Edit(line, base.with_clauses(*base.clauses, *condition))


def new_lines(lines: Lines, lessons: Mapping[int, Lessons], random: np.random.Generator) -> Iterator[Edit]:
    """Yield edits that add a line, as the lessons suggest."""
    for decision, lesson in lessons.items():
        yield from (
            Edit(None, line) for line in lesson.new_lines(chapter_of(lines, decision), random, _LEANINGS)
        )


def chapter_of(lines: Lines, decision: int) -> list[SimpleLine]:
    return [line for line in lines if line.decision == decision]


def compatible(edits: Iterable[Edit], most_for_discards: int) -> Iterator[Edit]:
    """Yield those of the edits that can be made together with the earlier ones, and that are unlikely to overlap."""
    chosen: list[Edit] = []
    for edit in edits:
        alike = [other for other in chosen if other.decision == edit.decision]
        has_room = len(alike) < (most_for_discards if edit.decision == DISCARDING else 1)
        if has_room and not any(_overlap(edit, other) for other in alike):
            chosen.append(edit)
            yield edit


def _overlap(one: Edit, other: Edit) -> bool:
    if one.old or other.old:
        return one.old == other.old
    assert one.new and other.new
    return one.decision != DISCARDING or bool(_rank_facts(one.new) & _rank_facts(other.new))


def _rank_facts(line: SimpleLine) -> set[str]:
    return {name for name in line.line.names if FACTS[name].about.name == "RANK"}
