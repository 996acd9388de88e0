"""Make a `Book` from lines."""

import ast
import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcore.cards.packed import NATURALS
from simcore.engine.state import Player
from simcore.facts.expressions import names_in
from simcore.facts.reading import FACTS, LANES, PLAY_FACTS, ROW_BYTES, wanted
from simcore.facts.words import Parameters
from simcore.jit.alignment import aligned
from simcore.playbooks.actions import DECISIONS, DISCARDING, LAYING, NO_LINE
from simcore.playbooks.book import FITS, STARTS_SUM, Book, Task
from simcore.playbooks.lines import Line
from simcore.playbooks.steps import NO_ROW, ROW_OF_ONES, StepWriter, Term

_ABOUT_PLAY = frozenset(fact.name for fact in PLAY_FACTS)
_ONES_FOR_NATURALS = tuple(float(kind in NATURALS) for kind in range(LANES))


class _Draft(NamedTuple):
    """A book that knows its rows by their numbers, as it has no sheet of its own yet."""

    book: Book
    sheet: NDArray[np.float32]
    steps: NDArray[np.int64]
    lines: NDArray[np.int64]


def new_book(lines: Sequence[Line], parameters: Parameters, strategy: Player) -> Book:
    """Return the book of these lines for one seat, with these values for their parameters."""
    used = sorted({name for line in lines for name in line.names} & parameters.keys())
    draft = _draft(tuple(lines), tuple((name, parameters[name]) for name in used))
    memory = aligned(draft.sheet)
    sheet = memory.ctypes.data
    book = Book()
    book.words[:] = draft.book.words
    book.strategy, book.memory, book.sheet = strategy, memory, sheet
    placed_steps, placed_lines = draft.steps.copy(), draft.lines.copy()
    rows = draft.steps[:, :STARTS_SUM]
    placed_steps[:, :STARTS_SUM] = np.where(rows == NO_ROW, 0, sheet + ROW_BYTES * rows)
    placed_lines[:, FITS] = sheet + ROW_BYTES * draft.lines[:, FITS]
    book.steps, book.lines = placed_steps, placed_lines
    for chapter in book.chapters:
        chapter.summary = sheet + ROW_BYTES * chapter.summary
    return book


def note_every_choice(book: Book) -> None:
    """Make a book read every fact and stop at every choice, even where no line could fit. Its moves stay the same."""
    book.edits_melds = True
    for number, decision in DECISIONS.items():
        has_meaning = wanted([name for name, fact in FACTS.items() if fact.about in decision.about])
        chapter = book.chapters[number]
        book.for_position[number].wanted, chapter.for_offer.wanted = wanted(FACTS), has_meaning
        chapter.answers, chapter.sole_answer = -1, NO_LINE
        if number != DISCARDING:
            chapter.summary = book.sheet + ROW_BYTES * ROW_OF_ONES


@functools.lru_cache(maxsize=64)
def _draft(lines: tuple[Line, ...], parameters: tuple[tuple[str, float], ...]) -> _Draft:
    writer = StepWriter(dict(parameters))
    book = Book(edits_melds=any(line.decision in LAYING for line in lines))
    by_decision = {decision: [line for line in lines if line.decision == decision] for decision in DECISIONS}

    for group in (LAYING, *([decision] for decision in DECISIONS if decision not in LAYING)):
        first_step = len(writer.steps)
        for decision in group:
            book.chapters[decision].summary = _summary(writer, decision, by_decision[decision])
        book.for_position[group[0]] = _task(
            writer, first_step, [line for one in group for line in by_decision[one]]
        )

    answers_and_rows: list[tuple[int, int]] = []
    for decision, own in by_decision.items():
        chapter, first_step = book.chapters[decision], len(writer.steps)
        chapter.answers = sum({1 << line.answer for line in own})
        if chapter.answers.bit_count() == 1 and not any(line.names & _ABOUT_PLAY for line in own):
            chapter.sole_answer = own[0].answer
        chapter.first_line = len(answers_and_rows)
        if decision != DISCARDING:
            answers_and_rows += [(line.answer, writer.sum([writer.one_if(line.clauses)])) for line in own]
        chapter.end_line = len(answers_and_rows)
        chapter.for_offer = _task(writer, first_step, own)
    steps = np.array(writer.steps, np.int64).reshape(-1, STARTS_SUM + 1)
    return _Draft(
        book, writer.blank_sheet(), steps, np.array(answers_and_rows, np.int64).reshape(-1, FITS + 1)
    )


def _task(writer: StepWriter, first_step: int, lines: Sequence[Line]) -> Task:
    """Return the task of reading the facts of these lines, and running the steps written since `first_step`."""
    names = {name for line in lines for name in line.names}
    return Task(wanted=wanted(names), first_step=first_step, end_step=len(writer.steps))


def _summary(writer: StepWriter, decision: int, lines: Sequence[Line]) -> int:
    """Write a decision's summary, and return its row."""
    if decision == DISCARDING:
        return writer.sum([_points(writer, line) for line in lines])
    known_early = [[one for one in line.clauses if not names_in(one) & _ABOUT_PLAY] for line in lines]
    return writer.sum([writer.one_if(clauses) for clauses in known_early])


def _points(writer: StepWriter, line: Line) -> Term:
    assert line.points
    match line.points.tree:
        case ast.BinOp(points, ast.Mult(), factor):
            first, second = writer.value(points), writer.value(factor)
        case points:
            first, second = writer.value(points), writer.one
    if line.fits_only_naturals:
        first = writer.only_in(_ONES_FOR_NATURALS, first)
    return writer.product_if(line.clauses, first, second)
