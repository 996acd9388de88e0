"""`Book`: a playbook as compiled code reads it, and the search for the first of its lines that fits.

Each decision has a short list of *steps*, which work out its lines for every kind of card at once. A step reads rows
of the book's sheet and writes one more. There is only one kind of step, so that running them needs no branch:

    result = plus + (first * second if low < tested < high else 0)

With rows of zeros, ones and infinities as some of its inputs, that compares, adds, subtracts, multiplies, and joins
conditions. `assembling` writes the steps.
"""

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import Melds
from simcore.engine.state import Player
from simcore.engine.view import View
from simcore.facts.play import Offer
from simcore.facts.reading import LANES, Wanted, read_play_facts, read_rank_facts, read_turn_facts
from simcore.jit import Block, Row, inline, lanes, outline, row
from simcore.jit.blocks import ArrayOf
from simcore.playbooks.actions import DECISIONS, NO_LINE

TESTED, LOW, HIGH, FIRST, SECOND, PLUS, RESULT = range(7)
"""The columns of `Book.steps`."""
ANSWER, FITS = range(2)
"""The columns of `Book.lines`: a line's answer, and the row that is not 0 where it fits."""
MOST_CHOICES = 48
NOT_FORCED = -1


class Chapter(Block):
    """The lines of one decision."""

    wanted: Wanted
    answers: int
    """A bit for each answer that some line gives."""
    first_step: int
    end_step: int
    first_line: int
    end_line: int


class Choice(Block):
    """A decision that came up, with the play that was on offer."""

    decision: int
    rank: int
    laid_before: Melds
    offered: Melds


class Trace(Block):
    """Notes on the choices of one answer to the engine, from which a search for better lines learns."""

    is_on: bool
    count: int
    choices: Row[Choice] = row(MOST_CHOICES)
    forced_choice: int
    """The number of the choice that gets `forced_answer` whatever the lines say, or NOT_FORCED."""
    forced_answer: int


class Book(Block):
    """A playbook in one seat."""

    strategy: Player
    """The strategy that decides where no line fits."""
    edits_melds: bool
    sheet: ArrayOf("float32", 2, True)  # type: ignore[valid-type]
    steps: ArrayOf("int64", 2, False)  # type: ignore[valid-type]
    lines: ArrayOf("int64", 2, False)  # type: ignore[valid-type]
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
    """Read the facts of the position and of the ranks that a decision's lines use."""
    wanted = book.chapters[decision].wanted
    if wanted.of_turn:
        read_turn_facts(view, wanted.of_turn, book.sheet)
    if wanted.of_rank:
        read_rank_facts(view, wanted.of_rank, book.sheet)


@outline
def run_steps(book: Book, decision: int) -> None:
    """Work out a decision's lines from the facts on the sheet."""
    sheet, steps = book.sheet, book.steps
    for step in range(book.chapters[decision].first_step, book.chapters[decision].end_step):
        tested = lanes.get(sheet, steps[step, TESTED], LANES)
        amount = lanes.get(sheet, steps[step, FIRST], LANES) * lanes.get(sheet, steps[step, SECOND], LANES)
        amount = lanes.where_above(tested, lanes.get(sheet, steps[step, LOW], LANES), amount)
        amount = lanes.where_above(lanes.get(sheet, steps[step, HIGH], LANES), tested, amount)
        lanes.put(sheet, steps[step, RESULT], amount + lanes.get(sheet, steps[step, PLUS], LANES))


@outline
def first_answer(book: Book, decision: int, offer: Offer) -> int:
    """Return the answer of the first line that fits an offer, or NO_LINE. Call `look_at` before this."""
    chapter = book.chapters[decision]
    if book.trace.is_on and _note_choice(book.trace, decision, offer):
        book.next_line = chapter.end_line
        return book.trace.forced_answer
    if chapter.wanted.of_play:
        read_play_facts(offer, chapter.wanted.of_play, book.sheet)
    run_steps(book, decision)
    book.next_line = chapter.first_line
    return next_answer(book, decision, offer.rank)


@inline
def next_answer(book: Book, decision: int, rank: int) -> int:
    """Return the answer of the next line that fits, for when the last one's action was not possible."""
    while book.next_line < book.chapters[decision].end_line:
        line = book.next_line
        book.next_line += 1
        if book.sheet[book.lines[line, FITS], min(rank, NO_CARD)] != 0:
            return int(book.lines[line, ANSWER])
    return NO_LINE


@outline
def _note_choice(trace: Trace, decision: int, offer: Offer) -> bool:
    """Note a choice, and return whether its answer is forced. A forced run leaves the earlier notes as they are."""
    number = trace.count
    if number == MOST_CHOICES:
        return False
    trace.count += 1
    if trace.forced_choice == NOT_FORCED:
        choice = trace.choices[number]
        choice.decision, choice.rank, choice.offered = decision, offer.rank, offer.laid
        choice.laid_before = offer.before.melds
    return number == trace.forced_choice
