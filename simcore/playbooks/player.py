"""Answer the engine's questions by a `Book`. All of this module is compiled, once for every playbook.

The book's strategy is asked each question first, just as the engine would ask it. So where no line fits, it plays the
very games that it plays alone.
"""

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING, Melds
from simcore.cards.packed import NO_RANKS, Cards, Ranks
from simcore.engine.decisions import (
    ASK,
    DISCARD_ONLY,
    KEEP_THREE,
    MELD_ONLY,
    PERMIT,
    SHOW_SPECIAL,
    TAKE,
    decider,
)
from simcore.engine.rulebook.discarding import can_avoid_going_out, can_stay, discards
from simcore.engine.rulebook.going_out import empties_hand, goes_out
from simcore.engine.rulebook.melding import layable
from simcore.engine.rulebook.pile import must_take
from simcore.engine.solvers.going_out import going_out, reaching_foot
from simcore.engine.solvers.moves import can_lay, cheapest_take
from simcore.engine.state import Action
from simcore.engine.view import View
from simcore.facts.play import Offer
from simcore.facts.reading import LANES
from simcore.jit import Program, inline, lanes, outline
from simcore.jit.intrinsics import call_at
from simcore.playbooks.actions import (
    ASKING,
    DISCARDING,
    GOING_OUT,
    KEEPING_THREE,
    NO,
    NO_LINE,
    PERMITTING,
    PILE,
    SHOWING,
    TO_THE_FOOT,
    YES,
)
from simcore.playbooks.book import Book, first_answer, has_lines, look_at, may_answer, may_fit
from simcore.playbooks.laying import WILD_COST, edited_melds, may_lay_more

_BEYOND_ANY_POINTS = 3e38


def take(view: View, book: Book) -> Melds:
    laid = _take_by_lines(view, book, _ask_strategy(book, TAKE, view).laid)
    must_go_out = bool(laid) and not can_avoid_going_out(view.after_take(laid))
    return NOTHING if must_go_out and _plays_on(view, book, laid) else laid


@outline
def _plays_on(view: View, book: Book, laid: Melds) -> bool:
    """Return whether a line declines a take that would leave the player no choice but to go out."""
    if (
        must_take(view)
        or not may_answer(book, GOING_OUT, NO)
        or not (view.hand + view.takeable).holds(laid.cards)
    ):
        return False
    look_at(book, GOING_OUT, view)
    return first_answer(book, GOING_OUT, Offer(view.after_take(NOTHING), laid, NO_CARD)) == NO


@inline
def _take_by_lines(view: View, book: Book, own: Melds) -> Melds:
    if not may_answer(book, PILE, NO if own else YES) or must_take(view):
        return own
    look_at(book, PILE, view)
    if view.top not in may_fit(book, PILE):
        return own
    offered = own if own else cheapest_take(view, WILD_COST)
    if not offered or not (view.hand + view.takeable).holds(offered.cards):
        return own
    answer = first_answer(book, PILE, Offer(view.after_take(NOTHING), offered, view.top))
    return offered if answer == YES else NOTHING if answer == NO else own


def meld(view: View, book: Book) -> Melds:
    laid = _ask_strategy(book, MELD_ONLY, view).laid
    if not book.edits_melds or not view.hand.holds(laid.cards) or not can_stay(view):
        return laid
    if view.rules.hand_and_foot and view.foot_is_down:
        return _melds_before_foot(view, book, laid)
    is_going_out = goes_out(view.after(laid))
    out = laid if is_going_out else going_out(view) if may_answer(book, GOING_OUT, YES) else NOTHING
    if not laid and not out and not may_lay_more(view, book):
        return laid
    look_at(book, GOING_OUT, view)
    if out and may_fit(book, GOING_OUT):
        answer = first_answer(book, GOING_OUT, Offer(view, out, NO_CARD))
        if answer == YES:
            return out
        if answer == NO and is_going_out:
            laid, is_going_out = _staying_in(view, book), False
    return laid if is_going_out else edited_melds(view, book, laid)


@inline
def _melds_before_foot(view: View, book: Book, laid: Melds) -> Melds:
    """Decide whether to go to the foot. Cards that do so are not edited, any more than cards that go out."""
    is_reaching = bool(laid) and empties_hand(view.after(laid))
    reaching = laid if is_reaching else reaching_foot(view) if may_answer(book, TO_THE_FOOT, YES) else NOTHING
    if not laid and not reaching and not may_lay_more(view, book):
        return laid
    look_at(book, GOING_OUT, view)
    if reaching and may_fit(book, TO_THE_FOOT):
        answer = first_answer(book, TO_THE_FOOT, Offer(view, reaching, NO_CARD))
        if answer == YES:
            return reaching
        if answer == NO and is_reaching:
            naturals = layable(view)
            stays = can_lay(view, naturals) and not empties_hand(view.after(naturals))
            laid, is_reaching = naturals if stays else NOTHING, False
    return laid if is_reaching else edited_melds(view, book, laid)


@outline
def _staying_in(view: View, book: Book) -> Melds:
    """Return what the strategy lays when it may not go out. It is asked as if its partner had said no."""
    was_refused = view._table.refused
    view._table.refused = True
    laid = _ask_strategy(book, MELD_ONLY, view).laid
    is_legal = can_lay(view, laid)
    view._table.refused = was_refused
    return laid if is_legal else NOTHING


def discard(view: View, book: Book) -> int:
    allowed = discards(view)
    best = best_discards(view, book, allowed) if has_lines(book, DISCARDING) else allowed
    if best == allowed:
        return _ask_strategy(book, DISCARD_ONLY, view).choice
    if len(best) == 1:
        return best.lowest
    view._table.ruled_out = allowed - best
    card = _ask_strategy(book, DISCARD_ONLY, view).choice
    view._table.ruled_out = NO_RANKS
    # A strategy need not choose from `discards`, but the lines bind it all the same.
    return card if 0 <= card < NO_CARD and card in best else best.lowest


@inline
def best_discards(view: View, book: Book, allowed: Ranks) -> Ranks:
    """Return those of the allowed cards to which the lines give the most points."""
    look_at(book, DISCARDING, view)
    # The ceiling is far above any points for a card that is allowed, and far below them for any other.
    ceiling = (lanes.as_floats(Cards.each(allowed, 2).counts()) - 1) * _BEYOND_ANY_POINTS
    points = lanes.minimum(lanes.load(book.chapters[DISCARDING].summary, LANES), ceiling)
    return (allowed - Ranks.above(lanes.filled(lanes.largest(points), LANES), points)).otherwise(allowed)


def ask(view: View, book: Book) -> bool:
    return _says_yes(view, book, ASK, ASKING)


def permit(view: View, book: Book) -> bool:
    return _says_yes(view, book, PERMIT, PERMITTING)


def keep_three(view: View, book: Book) -> bool:
    return _says_yes(view, book, KEEP_THREE, KEEPING_THREE)


def show_special(view: View, book: Book) -> bool:
    return _says_yes(view, book, SHOW_SPECIAL, SHOWING)


@outline
def _says_yes(view: View, book: Book, question: int, decision: int) -> bool:
    own = _ask_strategy(book, question, view).choice != 0
    if not has_lines(book, decision):
        return own
    look_at(book, decision, view)
    answer = first_answer(
        book, decision, Offer(view, going_out(view) if decision == ASKING else NOTHING, NO_CARD)
    )
    return own if answer == NO_LINE else answer == YES


@inline
def _ask_strategy(book: Book, question: int, view: View) -> Action:
    return call_at(Action, book.strategy.code, book.strategy.params, question, view)


_decide = inline(decider(take, meld, discard, ask, permit, keep_three, show_special))


def follow_book(question: int, view: View, book: Book) -> Action:
    """Answer any of the engine's questions, as a compiled strategy does."""
    return _decide(question, view, book)


BOOK_PLAYER = Program(follow_book, "the player of playbooks", (int, View, Book))
