"""List the sets of cards that are worth laying in a turn. All of this module is compiled.

A "plan" is the cards to lay, before a discard is chosen. A large hand has far too many to try them all, so this
picks a few that really differ from each other. The most promising come first, since the list has a fixed length.
"""

from simcore.cards.kinds import ACE, CANASTA_SIZE, SEVEN, WILD_MELD
from simcore.cards.melds import NOTHING, Melds, lay, lay_wilds
from simcore.cards.packed import NATURALS, Ranks
from simcore.engine.rulebook.going_out import empties_hand
from simcore.engine.rulebook.melding import layable
from simcore.engine.solvers.going_out import emptying_for_talon, going_out, reaching_foot
from simcore.engine.solvers.moves import can_lay
from simcore.engine.solvers.openings import NEVER, cheapest_opening
from simcore.engine.view import View
from simcore.jit import Block, Row, outline, row

MAX_PLANS = 24
# The solvers are asked three times: to spend wilds sparingly, freely, and not at all.
_SPARING_WILD_COST = 2.0
WILD_COSTS = (_SPARING_WILD_COST, 0.0, float(NEVER))
# Where a choice could be made for any rank, it is tried for no more ranks than this.
_MAX_RANKS = 4


class Plans(Block):
    """A list of different legal plans."""

    count: int
    plans: Row[Melds] = row(MAX_PLANS)


@outline
def list_plans(found: Plans, view: View, strategy_plan: Melds) -> None:
    """Fill `found`, starting with the strategy's own plan."""
    found.count = 0
    _add(found, view, strategy_plan)
    _add(found, view, NOTHING)
    _add(found, view, going_out(view))
    if view.rules.hand_and_foot:
        _add(found, view, reaching_foot(view))
    else:
        _add(found, view, emptying_for_talon(view))
    if view.opened:
        _add(found, view, layable(view))
    else:
        _add_openings(found, view)

    # The rest are variations on a base plan: the strategy's, unless it empties the hand or leaves the side unopened.
    base = strategy_plan
    if empties_hand(view.after(base)) or not (base or view.opened):
        base = NOTHING if view.opened else cheapest_opening(view, _SPARING_WILD_COST)
    base_without_wilds = Melds.of(base.naturals)
    _add(found, view, base_without_wilds)
    _add_with_wilds(found, view, base_without_wilds)
    _add_with_wilds(found, view, base)
    _add_with_one_rank_changed(found, view, base)


@outline
def _add(found: Plans, view: View, plan: Melds) -> None:
    """Add a plan, unless it is illegal, is there already, or finds no room."""
    for index in range(found.count):
        if found.plans[index] == plan:
            return
    if found.count < MAX_PLANS and can_lay(view, plan):
        found.plans[found.count] = plan
        found.count += 1


def _add_openings(found: Plans, view: View) -> None:
    """Add the cheapest openings, and then the cheapest that include each of a few notable melds."""
    hand = view.hand
    for wild_cost in WILD_COSTS:
        _add_opening(found, view, wild_cost, NOTHING)
    for rank in hand.at_least(3).subset(2**_MAX_RANKS - 1):
        _add_opening(found, view, _SPARING_WILD_COST, lay(rank, 3))
    if view.rules.pure_sevens_and_aces:
        for rank in hand.at_least(4) & (Ranks.of(SEVEN) | Ranks.of(ACE)):
            _add_opening(found, view, _SPARING_WILD_COST, lay(rank, min(hand.count(rank), CANASTA_SIZE)))
    if view.rules.wild_melds and hand.wilds >= 3:
        wild_meld = lay_wilds(WILD_MELD, min(hand.wilds, CANASTA_SIZE), hand)
        _add_opening(found, view, _SPARING_WILD_COST, wild_meld)


@outline
def _add_opening(found: Plans, view: View, wild_cost: float, required: Melds) -> None:
    """Add the cheapest opening with the `required` cards, both alone and with all else that can be laid."""
    opening = cheapest_opening(view, wild_cost, required)
    if opening:
        _add(found, view, opening)
        _add(found, view, opening + layable(view.after(opening)))


@outline
def _add_with_wilds(found: Plans, view: View, base: Melds) -> None:
    """Add `base` with wilds in each useful place: the wild meld, to finish a canasta, or singly."""
    after = view.after(base)
    hand, melds = after.hand, after.melds
    if view.rules.wild_melds and hand.wilds:
        missing = max(CANASTA_SIZE - melds.wild_meld, 1)
        _add(found, view, base + lay_wilds(WILD_MELD, min(hand.wilds, missing), hand))

    meldable = (melds.ranks | hand.at_least(2)) & NATURALS
    most_wilds = min(hand.wilds, view.rules.max_wilds)
    ranks_tried = 0
    for missing in range(CANASTA_SIZE - 1):  # So the largest melds come first.
        for rank in meldable:
            if max(CANASTA_SIZE - melds.sizes.count(rank) - hand.count(rank), 0) == missing:
                with_naturals = base + lay(rank, hand.count(rank))
                if 0 < missing <= most_wilds:
                    _add(found, view, with_naturals + lay_wilds(rank, missing, hand))
                if most_wilds and ranks_tried < _MAX_RANKS:
                    _add(found, view, with_naturals + lay_wilds(rank, 1, hand))
                ranks_tried += 1


def _add_with_one_rank_changed(found: Plans, view: View, base: Melds) -> None:
    """Add `base` with each rank in turn held back, laid in full, or laid except for a pair."""
    for rank in ((base.ranks | layable(view).ranks) & NATURALS).downward:
        other_ranks = base - base.only(Ranks.of(rank))
        held = view.hand.count(rank)
        _add(found, view, other_ranks)
        _add(found, view, other_ranks + lay(rank, held))
        _add(found, view, other_ranks + lay(rank, max(held - 2, 0)))
    _add(found, view, base.only(NATURALS))
