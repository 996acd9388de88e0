"""`Book`: a playbook as compiled code reads it, and the search for the first of its lines that fits.

The lines are worked out by *steps*, for every kind of card at once. A step reads rows of the book's sheet, adds to a
running sum, and writes that sum in a row of its own. There is only one kind of step:

    sum += first * second if larger > smaller, for each of up to three pairs of rows, else 0

A usual line is one step. With rows of constants among their inputs, steps also add, subtract, multiply and join
conditions in any way. The module `steps` writes them.
"""

from simcore.cards.packed import Ranks
from simcore.engine.state import Player
from simcore.engine.view import View
from simcore.facts.play import Offer
from simcore.facts.reading import FACT_COUNT, LANES, Wanted, read_play_facts, read_rank_facts, read_turn_facts
from simcore.jit import Block, Row, inline, lanes, outline, row
from simcore.jit.blocks import ArrayOf
from simcore.playbooks.actions import DECISIONS, NO_LINE

TESTS = 3
FIRST, SECOND, RESULT, STARTS_SUM = range(2 * TESTS, 2 * TESTS + 4)
"""The last columns of `Book.steps`. Before them, each test has two: the larger row and the smaller.

A test or a second row that a step lacks is 0.
"""
ANSWER, FITS = range(2)
"""The columns of `Book.lines`: a line's answer, and the row that is above 0 where it fits."""
MOST_CHOICES = 48
NOT_FORCED = -1


class Task(Block):
    """Some facts to read, and then some steps to run."""

    wanted: Wanted
    first_step: int
    end_step: int


class Chapter(Block):
    """The lines of one decision."""

    answers: int
    """A bit for each answer that some line gives."""
    summary: int
    """The row that `look_at` fills. It holds each discard's points, or else is above 0 where some line may fit."""
    sole_answer: int
    """If all its lines give one answer whatever the play, that answer. The summary then says all. Else NO_LINE."""
    for_offer: Task
    first_line: int
    end_line: int


class Choice(Block):
    """A decision that came up, with its facts for the rank and the play that were in question."""

    decision: int
    facts: Row[float] = row(FACT_COUNT)


class Trace(Block):
    """Notes on the choices of one answer to the engine, from which a search for better lines learns."""

    is_on: bool
    count: int
    choices: Row[Choice] = row(MOST_CHOICES)
    forced_choice: int
    """The number of the choice that gets `forced_answer` whatever the lines say, or NOT_FORCED."""
    forced_answer: int


class Book(Block):
    """A playbook in one seat. It knows each row of its sheet by the row's address."""

    strategy: Player
    """The strategy that decides where no line fits."""
    edits_melds: bool
    sheet: int
    memory: ArrayOf("float32", 2, True)  # type: ignore[valid-type]
    """The sheet itself."""
    steps: ArrayOf("int64", 2, False)  # type: ignore[valid-type]
    lines: ArrayOf("int64", 2, False)  # type: ignore[valid-type]
    for_position: Row[Task] = row(len(DECISIONS))
    """The work of `look_at`. That of all the decisions about laying is one task, under the first of them."""
    chapters: Row[Chapter] = row(len(DECISIONS))
    next_line: int
    trace: Trace


@inline
def may_answer(book: Book, decision: int, answer: int) -> bool:
    """Return whether any line gives this answer to this decision."""
    return (book.chapters[decision].answers >> answer) & 1 != 0


@inline
def has_lines(book: Book, decision: int) -> bool:
    return book.chapters[decision].answers != 0


@outline
def look_at(book: Book, decision: int, view: View) -> None:
    """Read the facts of a position that a decision's lines use, and fill its summary."""
    task = book.for_position[decision]
    read_turn_facts(view, task.wanted.of_turn, book.sheet)
    read_rank_facts(view, task.wanted.of_rank, book.sheet)
    _run_steps(book, task)


@inline
def may_fit(book: Book, decision: int) -> Ranks:
    """Return the ranks for which some line may fit, by the facts that `look_at` has read.

    For a decision that is about no rank, that is all ranks or none.
    """
    return _above_zero(book.chapters[decision].summary)


@inline
def _above_zero(address: int) -> Ranks:
    return Ranks.above(lanes.load(address, LANES), lanes.filled(0, LANES))


@inline
def _run_steps(book: Book, task: Task) -> None:
    steps, total = book.steps, lanes.filled(0, LANES)
    for step in range(task.first_step, task.end_step):
        amount = lanes.load(steps[step, FIRST], LANES)
        if steps[step, SECOND]:
            amount = amount * lanes.load(steps[step, SECOND], LANES)
        if steps[step, 0]:
            amount = _where_above(steps[step, 0], steps[step, 1], amount)
            if steps[step, 2]:
                amount = _where_above(steps[step, 2], steps[step, 3], amount)
                if steps[step, 4]:
                    amount = _where_above(steps[step, 4], steps[step, 5], amount)
        total = amount if steps[step, STARTS_SUM] else total + amount
        lanes.store(steps[step, RESULT], total)


@inline
def _where_above(larger: int, smaller: int, amount: lanes.Vector) -> lanes.Vector:
    return lanes.where_above(lanes.load(larger, LANES), lanes.load(smaller, LANES), amount)


@inline
def first_answer(book: Book, decision: int, offer: Offer) -> int:
    """Return the answer of the first line that fits an offer, or NO_LINE. Call `look_at` before this."""
    chapter = book.chapters[decision]
    if chapter.sole_answer == NO_LINE:
        return _answer_by_lines(book, decision, offer)
    book.next_line = chapter.end_line
    return chapter.sole_answer if _fits(chapter.summary, offer.rank) else NO_LINE


@inline
def _fits(address: int, rank: int) -> bool:
    """Return whether a row is above 0 for a rank. For a rank of NO_CARD, its lanes are all alike."""
    fitting = _above_zero(address)
    return bool(fitting) & (not Ranks.of(rank) - fitting)


@outline
def _answer_by_lines(book: Book, decision: int, offer: Offer) -> int:
    chapter = book.chapters[decision]
    read_play_facts(offer, chapter.for_offer.wanted.of_play, book.sheet)
    if book.trace.is_on and _note_choice(book, decision, offer.rank):
        book.next_line = chapter.end_line
        return book.trace.forced_answer
    _run_steps(book, chapter.for_offer)
    book.next_line = chapter.first_line
    return next_answer(book, decision, offer.rank)


@inline
def next_answer(book: Book, decision: int, rank: int) -> int:
    """Return the answer of the next line that fits, for when the last one's action was not possible."""
    while book.next_line < book.chapters[decision].end_line:
        line = book.next_line
        book.next_line += 1
        if _fits(book.lines[line, FITS], rank):
            return int(book.lines[line, ANSWER])
    return NO_LINE


@outline
def _note_choice(book: Book, decision: int, rank: int) -> bool:
    """Note a choice, and return whether its answer is forced. A forced run leaves the earlier notes as they are."""
    trace = book.trace
    number = trace.count
    if number == MOST_CHOICES:
        return False
    trace.count += 1
    if trace.forced_choice == NOT_FORCED:
        choice = trace.choices[number]
        choice.decision = decision
        for fact in range(FACT_COUNT):
            choice.facts[fact] = book.memory[fact, rank]
    return number == trace.forced_choice
