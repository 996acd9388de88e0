"""Decide whether a draft can still become a legal turn.

The search adds one card at a time, depth first, and asks the rule book about each result. It says yes only on reaching
a legal turn by actions that the mask offers, so no action leads to a dead end. It gives up a draft only for a fault
that further cards cannot mend, or by a bound that errs on the hopeful side, so no legal turn is missing.

Three limits on the order of the cards keep it short. Each leaves at least one way to lay any legal step.

- A meld that is begun, or that the top card of the pile went into, is made legal before any other gets a card.
- A wild goes only on a meld that has its naturals.
- Black threes wait until at most one other card is left.
"""

from dataclasses import dataclass

from simcore.actions.bounds import is_hopeless
from simcore.actions.catalogue import (
    A_JOKER,
    A_NATURAL,
    A_TWO,
    END_STEP,
    actions_on,
    laying,
    laying_top,
    meld_of,
)
from simcore.actions.draft import BLANK, Draft
from simcore.cards.kinds import ACE, BLACK_THREE, CANASTA_SIZE, JOKER, TWO, WILD_MELD
from simcore.cards.packed import NATURALS, Ranks
from simcore.cards.repeats import MELDS_WITH_WILDS, meld_size
from simcore.engine.faults import Fault, Reason
from simcore.engine.rulebook.discarding import can_stay
from simcore.engine.rulebook.legality import judge_meld
from simcore.engine.rulebook.melding import MIN_MELD_SIZE, MIN_NATURALS
from simcore.engine.rulebook.pile import judge_take
from simcore.engine.view import View
from simcore.jit import Block, Row, Value, inline, outline, row
from simcore.jit.intrinsics import trailing_zeros
from simcore.rules.options import MAX_DECK


def _set_of(*reasons: Reason) -> int:
    return sum(1 << reason for reason in reasons)


_OF_TOP_CARDS_MELD = _set_of(
    *(Reason.FROZEN, Reason.OPENING_NEEDS_PAIR, Reason.NEW_MELD_NEEDS_PAIR),
    *(Reason.CANASTA_NEEDS_PAIR, Reason.WILD_TOP_NEEDS_PAIR, Reason.UNCOUNTED_MELD),
)
_NEEDS_ONE_MELD_FINISHED = _OF_TOP_CARDS_MELD | _set_of(Reason.TOO_FEW_CARDS)
# A meld's naturals are laid before its wilds, so a lack of naturals is as final as any other fault of a wild.
_FINAL = _set_of(
    *(Reason.TOO_FEW_NATURALS, Reason.TOO_MANY_WILDS, Reason.WILDS_OUTNUMBER, Reason.WILD_ON_CANASTA),
    *(Reason.WILD_MELD_FIRST, Reason.MUST_STAY_PURE, Reason.WILD_TOO_SOON, Reason.PAST_SEVEN),
    *(Reason.RANK_CLOSED, Reason.ONE_CARD_TAKE, Reason.PILE_TOO_SMALL, Reason.TAKE_BEFORE_OPENING),
)


@dataclass(frozen=True, slots=True)
class _Branch(Value):
    """A draft that the search has reached."""

    draft: Draft
    untried: int
    """The set of its next actions that have yet to be tried."""
    keeps_order: bool
    """Whether further cards are laid in the order of the actions, so that no step is reached twice."""


class Trail(Block):
    """The memory of a search."""

    branches: Row[_Branch] = row(MAX_DECK)


@inline
def judge_draft(view: View, draft: Draft) -> Fault:
    """Judge a draft as a finished step."""
    return judge_take(view, draft.laid) if draft.is_taking else judge_meld(view, draft.laid)


@outline
def next_cards(view: View, draft: Draft, problem: Fault) -> int:
    """Return the set of the actions that might lay the next card of a draft, whose verdict is `problem`."""
    rules, after = view.rules, draft.on_table(view)
    hand, melds = after.hand, after.melds
    actions = 0
    new_melds = hand.at_least(MIN_NATURALS if hand.wilds else MIN_MELD_SIZE)
    for rank in new_melds | (hand.kinds & melds.ranks):
        actions |= 1 << laying(rank, A_NATURAL)
    if hand.wilds:
        wilds = (TWO in hand) << A_TWO | (JOKER in hand) << A_JOKER
        for rank in melds.naturals.at_least(MIN_NATURALS) - melds.wilds.at_least(rules.max_wilds):
            if not rules.hand_and_foot or _can_place_wild(view, draft, rank):
                actions |= wilds << laying(rank, A_NATURAL)
        if rules.wild_melds:
            actions |= wilds << laying(WILD_MELD, A_NATURAL)
    black_threes = hand.count(BLACK_THREE)
    if rules.black_threes_meld and black_threes and hand.size <= black_threes + 1 and not draft.is_taking:
        actions |= 1 << laying(BLACK_THREE, A_NATURAL)

    if _OF_TOP_CARDS_MELD >> problem.reason & 1:
        return actions & (actions_on(meld_of(laying_top(view.top))) | _wild_meld_if_first(view))
    if problem.reason == Reason.TOO_FEW_CARDS.value:
        return actions & (actions_on(problem.ranks.lowest) | _wild_meld_if_first(view))
    return actions


@inline
def _can_place_wild(view: View, draft: Draft, rank: int) -> bool:
    """Return False if the step has filled all the melds of this rank to which it can give wilds."""
    size = meld_size(view.melds + draft.laid, rank)
    return not view.rules.shelves_canastas or size < MELDS_WITH_WILDS * CANASTA_SIZE


@inline
def _wild_meld_if_first(view: View) -> int:
    """The top card comes first in a take, but a wild can join it only once such a meld of wilds is finished."""
    return actions_on(WILD_MELD) if view.rules.wild_meld_first and view.melds.wild_meld else 0


@outline
def first_step_to_finish(view: View, draft: Draft, trail: Trail) -> int:
    """Return the next action of some legal way to finish the turn, or 0 if there is none.

    It is END_STEP if no more cards need be laid in this step, although a discard may be what ends it.
    """
    start = current = view  # After a take, `current` becomes the view with the pile in hand.
    depth, earliest, first_step = 0, 0, END_STEP
    while True:
        problem = judge_draft(current, draft)
        if not problem and (not draft.is_taking or can_stay(current.after_take(draft.laid))):
            return first_step
        untried = 0 if problem else 1 << END_STEP
        if not _FINAL >> problem.reason & 1 and not is_hopeless(
            current, draft, problem, _open_ranks(earliest)
        ):
            untried |= next_cards(current, draft, problem) >> earliest << earliest
        keeps_order = earliest > 0 or not _NEEDS_ONE_MELD_FINISHED >> problem.reason & 1
        branch = _Branch(draft, untried, keeps_order)
        while not branch.untried:
            if not depth:
                return 0
            depth -= 1
            branch = trail.branches[depth]

        action = trailing_zeros(branch.untried)
        trail.branches[depth] = _Branch(branch.draft, branch.untried ^ 1 << action, branch.keeps_order)
        first_step = first_step if depth else action
        depth += 1
        current = start if branch.draft.is_taking else current
        if action == END_STEP:
            current, draft, earliest = start.after_take(branch.draft.laid), BLANK, 0
        else:
            draft = branch.draft.plus(current, action)
            earliest = _earliest_after(current, draft, action) if branch.keeps_order else 0


@inline
def _earliest_after(view: View, draft: Draft, action: int) -> int:
    """Return the lowest action that may follow this one. After a canasta, the next meld of its rank starts afresh."""
    if view.rules.hand_and_foot and view.rules.shelves_canastas:
        rank = meld_of(action)
        if meld_size(view.melds + draft.laid, rank) % CANASTA_SIZE == 0:
            return laying(rank, A_NATURAL)
    return action


@inline
def _open_ranks(earliest: int) -> Ranks:
    """Return the ranks of the melds that the actions from `earliest` on can reach. WILD_MELD may be among them."""
    if earliest < laying(ACE, A_NATURAL):
        return NATURALS | Ranks.of(WILD_MELD)
    return NATURALS.subset((2 << meld_of(earliest)) - 1)
