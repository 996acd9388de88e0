"""Find the opening that spends least, from the hand alone or by taking the pile.

The cost of an opening is its number of cards, plus `wild_cost` for each wild. The search is branch and bound:
it tries each set of ranks with each number of wilds, smallest first, and skips whatever cannot reach the
minimum or cannot be cheaper than the best so far. For the rest, `_build` makes the melds greedily.
"""

from dataclasses import dataclass

from simcore.cards.kinds import ACE, CANASTA_SIZE, JOKER, POINTS, SEVEN, TWO
from simcore.cards.melds import NOTHING, Melds, lay, lay_wilds
from simcore.cards.packed import NATURALS, NO_RANKS, WILDS, Cards, Ranks
from simcore.engine.rulebook.discarding import can_stay
from simcore.engine.rulebook.going_out import empties_hand
from simcore.engine.rulebook.legality import judge_meld
from simcore.engine.rulebook.melding import MIN_MELD_SIZE, MIN_NATURALS, wild_room
from simcore.engine.rulebook.pile import judge_take
from simcore.engine.view import View
from simcore.jit import Value, cold, inline, outline

NEVER = 1_000_000
"""A threshold that is never reached, because it is more than any count of cards, turns or points."""

_COST_OF_NO_OPENING = 1e9
_TWO_POINTS = POINTS[TWO]
_JOKER_EXTRA_POINTS = POINTS[JOKER] - POINTS[TWO]


@dataclass(frozen=True, slots=True)
class _Task(Value):
    """What a search for an opening has to work with."""

    pool: Cards
    """The cards that it may add."""
    start: Melds
    """Cards that the opening must include."""
    uncounted: Melds
    """Cards that are laid too, but do not count toward the minimum: the top card, and perhaps its pair."""
    takes_pile: bool
    wild_cost: float

    def cost(self, laid: Melds) -> float:
        if not laid:
            return _COST_OF_NO_OPENING
        return laid.cards.size + self.wild_cost * laid.cards.wilds

    def cheaper(self, first: Melds, second: Melds) -> Melds:
        """Return the cheaper of two openings, or the first if they cost the same."""
        return second if self.cost(second) < self.cost(first) else first


def cheapest_opening(view: View, wild_cost: float = 1.0, start: Melds = NOTHING) -> Melds:
    """Return the legal opening with the fewest cards, where a wild counts as `1 + wild_cost`; or NOTHING.

    At a `wild_cost` of NEVER it spends no wild. The opening includes `start`, and leaves a card to discard
    and one to keep. Beyond `start`, it begins no meld that is fined when unfinished: one of wilds, or under
    American rules one of sevens or of aces with no wild.
    """
    pool = _spendable(view.hand - start.cards, wild_cost)
    if view.opened or not (start or _meldable_ranks(pool)):
        return NOTHING
    return _search(view, _Task(pool, start, uncounted=NOTHING, takes_pile=False, wild_cost=wild_cost))


@outline
def cheapest_opening_take(view: View, wild_cost: float, start: Melds = NOTHING) -> Melds:
    """Return the cheapest opening that takes the pile, or NOTHING. The top card must be a natural.

    The opening includes `start`, which must hold no card of the top one's rank.
    """
    top, rules = view.top, view.rules
    from_hand = min(view.hand.count(top), 2)
    if from_hand == 0 or (from_hand == 1 and (view.frozen or not rules.top_counts)):
        return NOTHING
    if rules.hand_and_foot and (rules.opens_before_taking or view.pile.size < rules.smallest_pile):
        return NOTHING
    pool = _spendable(view.hand - start.cards - Cards.of(top, from_hand), wild_cost)
    if rules.top_counts:
        start += lay(top, from_hand + 1)
        return _search(view, _Task(pool, start, uncounted=NOTHING, takes_pile=True, wild_cost=wild_cost))
    task = _Task(pool, start, uncounted=lay(top, 3), takes_pile=True, wild_cost=wild_cost)
    best = _search(view, task)
    if rules.pair_counts:
        task = _Task(pool, start + lay(top, 2), uncounted=lay(top, 1), takes_pile=True, wild_cost=wild_cost)
        best = task.cheaper(best, _search(view, task))
    return best


def _spendable(cards: Cards, wild_cost: float) -> Cards:
    """Return the cards that an opening may use, which include no wild if a wild's cost is NEVER."""
    return cards - cards.only(WILDS) if wild_cost >= NEVER else cards


@inline
def _meldable_ranks(pool: Cards) -> Ranks:
    """Return the ranks in which these cards could make a new meld."""
    return pool.at_least(MIN_NATURALS if pool.wilds else MIN_MELD_SIZE)


@outline
def _search(view: View, task: _Task) -> Melds:
    """Return the cheapest opening, or NOTHING. It tries no new meld, then one, then two and so on."""
    rules, pool = view.rules, task.pool
    begun = task.start.ranks
    usable = _meldable_ranks(pool) - begun - view.closed_ranks
    if rules.pure_sevens_and_aces:
        usable -= Ranks.of(SEVEN)
    best = _splash(view, task) if rules.splash else NOTHING
    pairs = usable - pool.at_least(MIN_MELD_SIZE)  # Each of these needs a wild.
    if _most_points(task, usable, pairs) < view.minimum or not _could_meet_needs(view, task, usable):
        return best

    fixed_cost = (task.start + task.uncounted).cards.size
    best_cost = task.cost(best)
    most_melds = min(len(usable), len(usable - pairs) + pool.wilds)
    for melds in range(0 if task.start else 1, most_melds + 1):
        if fixed_cost + MIN_MELD_SIZE * melds >= best_cost:
            break
        # The subsets of `usable` are taken from the whole set down, which tries high ranks first.
        ranks = NO_RANKS
        for _ in range(1 << len(usable)):
            ranks = usable._subset_before(ranks)
            if len(ranks) != melds or not _could_meet_needs(view, task, ranks):
                continue
            for wilds in range(len(ranks & pairs), pool.wilds + 1):
                # Each new meld needs two naturals and a third card, for which a wild may serve.
                fewest_cards = fixed_cost + MIN_NATURALS * melds + max(melds, wilds)
                if fewest_cards + task.wild_cost * wilds >= best_cost:
                    break
                most_cards = task.start.cards + pool.only(ranks | begun)
                if most_cards.points + _wild_points(pool, wilds) >= view.minimum:
                    best = _improve(view, task, ranks, wilds, best)
                    best_cost = task.cost(best)
    return best


@inline
def _most_points(task: _Task, usable: Ranks, pairs: Ranks) -> int:
    """Return the most that an opening could count. Of the `usable` ranks, each of the `pairs` needs a wild."""
    left_out = pairs
    for _ in range(min(task.pool.wilds, len(pairs))):
        left_out -= Ranks.of(left_out.highest)
    return (task.start.cards + task.pool.only((usable - left_out) | task.start.ranks | WILDS)).points


@inline
def _could_meet_needs(view: View, task: _Task, ranks: Ranks) -> bool:
    """Return False if no opening with new melds in only these ranks could satisfy `opening_needs`."""
    if not (view.rules.opening_needs_three_naturals or view.rules.opening_needs_wild_free_meld):
        return True
    begun = task.start + task.uncounted
    naturals = task.pool.only(ranks | begun.ranks) + begun.naturals
    return bool(naturals.at_least(MIN_MELD_SIZE)) or begun.wild_meld > 0


@outline
def _improve(view: View, task: _Task, ranks: Ranks, wilds: int, best: Melds) -> Melds:
    """Return the cheaper of `best` and an opening with new melds in these ranks and this many wilds."""
    could_qualify = NO_RANKS  # The ranks whose meld could be the one that `opening_needs` asks for.
    if view.rules.opening_needs_three_naturals or view.rules.opening_needs_wild_free_meld:
        could_qualify = (task.pool + task.start.naturals).at_least(3) & (ranks | task.start.ranks)
    for choice in range(len(could_qualify) + 1):
        # The subset numbers run 0, 1, 2, 4...: first no rank, and then each rank by itself.
        qualifying = could_qualify.subset((1 << choice) >> 1)
        laid = _build(view, task, ranks, wilds, qualifying) + task.uncounted
        if task.cost(laid) < task.cost(best) and _is_legal(view, task, laid):
            best = laid
    return best


def _wild_points(pool: Cards, wilds: int) -> int:
    """Return the points of this many wilds from the pool, using jokers first."""
    return _TWO_POINTS * wilds + _JOKER_EXTRA_POINTS * min(wilds, pool.count(JOKER))


def _splash(view: View, task: _Task) -> Melds:
    """Return a legal opening with a natural canasta, which needs no minimum; or NOTHING."""
    for rank in (task.pool + task.start.naturals).at_least(CANASTA_SIZE).downward:
        missing = max(CANASTA_SIZE - task.start.naturals.count(rank), 0)
        laid = task.start + task.uncounted + lay(rank, missing)
        if _is_legal(view, task, laid):
            return laid
    return NOTHING


def _build(view: View, task: _Task, ranks: Ranks, wilds: int, qualifying: Ranks) -> Melds:
    """Return the task's start with new melds in these ranks, this many wilds and as few naturals as will do.

    `qualifying` holds the rank, if any, whose meld is to meet `opening_needs`. The result is NOTHING if it
    cannot reach the minimum. It may still be illegal, so the caller judges it.
    """
    # Start with a pair of each rank, and a third natural in the qualifying meld.
    rules = view.rules
    laid = task.start + Melds.of(Cards.each(ranks, MIN_NATURALS))
    laid += Melds.of(Cards.each(qualifying - laid.naturals.at_least(3)))
    open_to_wilds = NATURALS - (qualifying if rules.opening_needs_wild_free_meld else NO_RANKS)
    aces_needing_wild = ranks & Ranks.of(ACE) if rules.pure_sevens_and_aces else NO_RANKS

    # Give each wild to a meld that cannot do without one, else to a pair, else to any meld with room.
    for _ in range(wilds):
        spare = _spare_cards(view, task, laid)
        with_room = _ranks_with_room(view, task, laid) & open_to_wilds
        if not with_room and not rules.wilds_may_outnumber:
            laid += _naturals_that_make_room(view, task, laid, open_to_wilds)
            with_room = _ranks_with_room(view, task, laid) & open_to_wilds
        pairs = with_room & laid.sizes.exactly(2)
        needing_wild = (pairs - spare.kinds) | ((with_room & aces_needing_wild) - laid.wilds.kinds)
        laid += lay_wilds(needing_wild.otherwise(pairs).otherwise(with_room).lowest, 1, spare)

    # Complete the remaining pairs with naturals, and then add the highest naturals until the minimum is met.
    laid += Melds.of(Cards.each(laid.sizes.exactly(2) & _spare_cards(view, task, laid).kinds))
    while view.points_of(laid.cards) < view.minimum:
        addable = _spare_cards(view, task, laid).kinds & laid.ranks
        if not addable:
            return NOTHING
        laid += lay(addable.highest, 1)
    return NOTHING if aces_needing_wild - laid.wilds.kinds else laid


@cold
def _naturals_that_make_room(view: View, task: _Task, laid: Melds, ranks: Ranks) -> Melds:
    """Return the fewest naturals that let one of these melds take another wild under `wild_ratio`."""
    spare = _spare_cards(view, task, laid)
    for count in (1, 2):
        for rank in (spare.at_least(count) & laid.ranks & ranks).downward:
            if rank in _ranks_with_room(view, task, laid + lay(rank, count)):
                return lay(rank, count)
    return NOTHING


def _full_ranks(view: View, task: _Task, laid: Melds) -> Ranks:
    """Return the ranks of the melds that can take no more cards."""
    full = NO_RANKS
    if view.rules.closed_canastas:
        full = (laid + task.uncounted).sizes.at_least(CANASTA_SIZE)
    if not view.rules.opening_mixed_canasta:
        full |= laid.sizes.at_least(CANASTA_SIZE - 1) & laid.wilds.kinds
    return full


def _ranks_with_room(view: View, task: _Task, laid: Melds) -> Ranks:
    """Return the ranks of the melds that can take another wild."""
    return wild_room(view, laid).kinds - _full_ranks(view, task, laid)


def _spare_cards(view: View, task: _Task, laid: Melds) -> Cards:
    """Return the cards of the pool that are not yet laid and still could be."""
    spare = task.pool - (laid - task.start).cards
    return spare - spare.only(_full_ranks(view, task, laid))


def _is_legal(view: View, task: _Task, laid: Melds) -> bool:
    """Return whether an opening is legal, and leaves a card to discard and one to keep, or a foot."""
    if task.takes_pile:
        return not judge_take(view, laid) and can_stay(view.after_take(laid))
    return not judge_meld(view, laid) and (view.foot_is_down or not empties_hand(view.after(laid)))
