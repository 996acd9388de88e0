"""Edit the cards that a strategy would lay, rank by rank, as a `Book` says. All of this module is compiled.

The decisions come in this order: a meld of wilds, opening, finishing canastas, the naturals of each rank, pairs with a
wild, and spare wilds. An edit is made only if the play stays legal and does not go out. The facts of the position are
those of `view`, in which nothing has been laid yet, and `laid` is always the plan so far.
"""

from simcore.cards.kinds import CANASTA_SIZE, NO_CARD, WILD_MELD
from simcore.cards.melds import NOTHING, THE_WILD_MELD, Melds, lay, lay_wilds
from simcore.cards.packed import NATURALS, NO_RANKS, Ranks
from simcore.engine.rulebook.going_out import empties_hand
from simcore.engine.rulebook.melding import MIN_MELD_SIZE, layable, wild_room
from simcore.engine.solvers.moves import can_lay
from simcore.engine.solvers.openings import cheapest_opening
from simcore.engine.view import View
from simcore.facts.play import Offer
from simcore.jit import inline, outline
from simcore.playbooks.actions import (
    FINISHING,
    KEEP_A_PAIR,
    NATURALS_OF_RANK,
    NO,
    NO_LINE,
    OPENING,
    PAIR_WITH_WILD,
    SPARE_WILD,
    WILDS_ALONE,
    YES,
)
from simcore.playbooks.book import Book, first_answer, has_lines, may_answer, may_fit, next_answer

WILD_COST = 4.0
"""When a line opens or takes the pile, it lays up to this many more cards to save a wild."""
_CARDS_TO_KEEP = 2  # One is the discard, and a player who keeps no other goes out.


@inline
def may_lay_more(view: View, book: Book) -> bool:
    """Return whether some line might lay cards where the strategy lays none. This test needs no facts."""
    if view.opened:
        return (view.hand.wilds > 0) | bool(layable(view))
    return may_answer(book, OPENING, YES) | may_answer(book, WILDS_ALONE, YES)


@inline
def edited_melds(view: View, book: Book, laid: Melds) -> Melds:
    """Return the cards to lay, given those that the strategy would lay without going out. Call `look_at` first."""
    if view.rules.wild_melds and view.hand.wilds and may_fit(book, WILDS_ALONE):
        laid = _meld_wilds(view, book, laid)
    opening = NOTHING
    if not view.opened:
        if not laid and not (may_answer(book, OPENING, YES) and may_fit(book, OPENING)):
            return NOTHING
        opening, laid = _open(view, book, laid)
        if not laid:
            return NOTHING
    left_unfinished = NO_RANKS
    if has_lines(book, FINISHING):
        laid, left_unfinished = _finish(view, book, laid)
    if has_lines(book, NATURALS_OF_RANK):
        laid = _lay_naturals(view, book, laid, opening, left_unfinished)
    if (view.hand.wilds > 0) & bool(may_fit(book, PAIR_WITH_WILD)):
        laid = _meld_pairs(view, book, laid)
    if (view.hand.wilds > 0) & bool(may_fit(book, SPARE_WILD)):
        laid = _add_wilds(view, book, laid)
    return laid


@outline
def _is_playable(view: View, laid: Melds) -> bool:
    """Return whether an edited plan is legal and stays in. An edit may not undo the decision to open."""
    return (view.opened or bool(laid)) and can_lay(view, laid) and not empties_hand(view.after(laid))


@inline
def _part_for(laid: Melds, rank: int) -> Melds:
    return laid.only(Ranks.of(rank))


@outline
def _chosen(
    view: View, book: Book, decision: int, offer: Offer, laid: Melds, if_yes: Melds, if_no: Melds
) -> Melds:
    """Return the plan that the first possible line chooses, or `laid` if none fits."""
    answer = first_answer(book, decision, offer)
    while answer != NO_LINE:
        edited = if_yes if answer == YES else if_no
        if edited == laid or _is_playable(view, edited):
            return edited
        answer = next_answer(book, decision, offer.rank)
    return laid


@outline
def _meld_wilds(view: View, book: Book, laid: Melds) -> Melds:
    """Decide whether to start a meld of wilds, or add to one, with all the wilds that it needs."""
    count = min(view.hand.wilds, CANASTA_SIZE - view.melds.wild_meld)
    if count <= 0 or view.melds.wild_meld + count < MIN_MELD_SIZE:
        return laid
    wilds = laid.only(THE_WILD_MELD) if laid.wild_meld else lay_wilds(WILD_MELD, count, view.hand)
    without_wilds = laid.only(NATURALS - laid.wilds.kinds)
    if_yes, if_no = laid if laid.wild_meld else without_wilds + wilds, laid.only(NATURALS)
    if not view.opened and not _is_playable(view, if_yes):
        if_yes = cheapest_opening(view, WILD_COST, wilds)
    if not view.opened and laid.wild_meld and not _is_playable(view, if_no):
        if_no = cheapest_opening(view, WILD_COST)
    answer = first_answer(book, WILDS_ALONE, Offer(view, wilds, WILD_MELD))
    if answer == YES and _is_playable(view, if_yes):
        return if_yes
    return if_no if answer == NO and can_lay(view, if_no) else laid


@outline
def _open(view: View, book: Book, laid: Melds) -> tuple[Melds, Melds]:
    """Decide whether to open. Return the cards that the opening cannot do without, if they are known, and the plan."""
    cheapest = cheapest_opening(view, WILD_COST, laid.only(THE_WILD_MELD))
    needed = cheapest if not laid or laid.holds(cheapest) else NOTHING
    offered = needed if needed else laid
    if not offered or not may_fit(book, OPENING):
        return needed, laid
    answer = first_answer(book, OPENING, Offer(view, offered, NO_CARD))
    if answer == NO:
        return NOTHING, NOTHING
    return needed, offered if answer == YES and not laid else laid


@inline
def _finish(view: View, book: Book, laid: Melds) -> tuple[Melds, Ranks]:
    """Decide for each canasta that can be finished. Return the plan, and the ranks that a line leaves unfinished."""
    within_reach = (view.melds.sizes + view.hand.only(NATURALS)).at_least(
        CANASTA_SIZE - min(view.hand.wilds, view.rules.max_wilds)
    )
    ranks = (within_reach - view.melds.canastas) & may_fit(book, FINISHING)
    left_unfinished = NO_RANKS
    for rank in ranks.downward:
        laid, is_declined = _finish_rank(view, book, laid, rank)
        left_unfinished |= Ranks.of(rank) if is_declined else NO_RANKS
    return laid, left_unfinished


@outline
def _finish_rank(view: View, book: Book, laid: Melds, rank: int) -> tuple[Melds, bool]:
    part = _part_for(laid, rank)
    others = laid - part
    size = view.melds.sizes.count(rank)
    is_planned = size + part.sizes.count(rank) >= CANASTA_SIZE
    if not is_planned:
        spare = view.hand - others.cards
        naturals = min(spare.count(rank), CANASTA_SIZE - size)
        missing = CANASTA_SIZE - size - naturals
        if missing > spare.wilds:
            return laid, False
        part = lay(rank, naturals) + lay_wilds(rank, missing, spare)
        if not _is_playable(view, others + part):
            return laid, False
    answer = first_answer(book, FINISHING, Offer(view.after(others), part, rank))
    if answer == YES:
        return others + part, False
    if answer == NO and is_planned:
        short_of_seven = others + lay(rank, min(part.naturals.count(rank), CANASTA_SIZE - 1 - size))
        if _is_playable(view, short_of_seven):
            return short_of_seven, True
        return (others, True) if _is_playable(view, others) else (laid, False)
    return laid, answer == NO


@inline
def _lay_naturals(view: View, book: Book, laid: Melds, opening: Melds, left_unfinished: Ranks) -> Melds:
    """Decide for the naturals of each rank that can be laid, but for those that finish a canasta."""
    finished = (view.melds + laid).canastas - view.melds.canastas
    if view.rules.hand_and_foot and view.rules.shelves_canastas:
        finished = (view.melds + laid).sizes.at_least(CANASTA_SIZE)
    ranks = (
        (layable(view).cards.kinds | laid.cards.kinds) & NATURALS & may_fit(book, NATURALS_OF_RANK)
    ) - finished
    for rank in ranks.downward:
        laid = _lay_rank(view, book, laid, rank, _part_for(opening, rank), rank in left_unfinished)
    return laid


@outline
def _lay_rank(view: View, book: Book, laid: Melds, rank: int, needed: Melds, stays_unfinished: bool) -> Melds:
    """Decide for one rank. `needed` is its part of the opening, which even a line that holds must lay."""
    held, planned = view.hand.count(rank), laid.cards.count(rank)
    others = laid - lay(rank, planned)
    size = (view.melds + others).sizes.count(rank)
    most = min(held, view.after(others).hand.size - _CARDS_TO_KEEP)
    if stays_unfinished or view.rules.closed_canastas:
        most = min(most, CANASTA_SIZE - int(stays_unfinished) - size)
    most = max(most, planned)
    if most == 0:
        return laid
    answer = first_answer(book, NATURALS_OF_RANK, Offer(view.after(others), lay(rank, most), rank))
    while answer != NO_LINE:
        count = most if answer == YES else 0 if answer == NO else min(most, held - 2)
        if answer != KEEP_A_PAIR or count >= 0:
            if count == planned:
                return laid
            edited = others + lay(rank, max(count, needed.cards.count(rank)))
            if _is_playable(view, edited):
                return edited
            # Too few cards may be left for a meld, and then the whole rank stays in hand.
            without_rank = laid - _part_for(laid, rank)
            if answer != YES and _is_playable(view, without_rank):
                return without_rank
        answer = next_answer(book, NATURALS_OF_RANK, rank)
    return laid


@inline
def _meld_pairs(view: View, book: Book, laid: Melds) -> Melds:
    """Decide for each pair that has no meld to join."""
    ranks = view.hand.exactly(2) - view.melds.ranks
    ranks = _worth_asking(book, PAIR_WITH_WILD, ranks, laid.ranks)
    for rank in ranks.downward:
        part = _part_for(laid, rank)
        others = laid - part
        spare = view.hand - others.cards
        if not part and spare.wilds:
            part = lay(rank, 2) + lay_wilds(rank, 1, spare)
        if part:
            offer = Offer(view.after(others), part, rank)
            laid = _chosen(view, book, PAIR_WITH_WILD, offer, laid, others + part, others)
    return laid


@inline
def _add_wilds(view: View, book: Book, laid: Melds) -> Melds:
    """Decide for each meld that could take one more wild, which would neither finish it nor spoil a natural canasta."""
    melds = view.melds + laid
    finished = melds.canastas - view.melds.canastas
    getting_wilds = (
        laid.wilds.kinds & (view.melds + Melds.of(laid.naturals)).sizes.at_least(MIN_MELD_SIZE)
    ) - finished
    with_room = wild_room(view, laid).kinds - melds.natural_canastas - melds.sizes.exactly(CANASTA_SIZE - 1)
    ranks = _worth_asking(book, SPARE_WILD, getting_wilds | (with_room - finished), getting_wilds)
    for rank in ranks.downward:
        if_no = laid
        if rank in getting_wilds:
            if_no = laid - _part_for(laid, rank) + lay(rank, laid.cards.count(rank))
        spare = view.hand - if_no.cards
        if spare.wilds:
            wild = lay_wilds(rank, 1, spare)
            if_yes = laid if rank in getting_wilds else laid + wild
            laid = _chosen(view, book, SPARE_WILD, Offer(view.after(if_no), wild, rank), laid, if_yes, if_no)
    return laid


@inline
def _worth_asking(book: Book, decision: int, ranks: Ranks, planned: Ranks) -> Ranks:
    """Return those of the ranks for which some line could change the plan."""
    ranks &= may_fit(book, decision)
    to_add = ranks - planned if may_answer(book, decision, YES) else NO_RANKS
    return to_add | (ranks & planned if may_answer(book, decision, NO) else NO_RANKS)
