"""Finds the opening that spends least."""

from dataclasses import dataclass

from simcore.cards.kinds import ACE, CANASTA_SIZE, JOKER, SEVEN
from simcore.cards.melds import NOTHING, Melds, lay, lay_wilds
from simcore.cards.packed import NATURALS, NO_RANKS, WILDS, Cards, Ranks
from simcore.engine.rulebook.discarding import can_stay
from simcore.engine.rulebook.legality import judge_meld
from simcore.engine.rulebook.melding import wild_room
from simcore.engine.rulebook.pile import judge_take
from simcore.engine.view import View
from simcore.jit import Value, outline
from simcore.jit.intrinsics import popcount

NEVER = 1_000_000
"""More than any count of cards, turns or points: the threshold that is never reached."""

_TOO_DEAR = 1e9


@dataclass(frozen=True, slots=True)
class _Task(Value):
    """An opening step is to be made of `start` and cards from `pool`. `then` is laid with it but does not count."""

    pool: Cards
    start: Melds
    then: Melds
    taking: bool
    wild_cost: float

    def cost(self, laid: Melds) -> float:
        return laid.cards.size + self.wild_cost * laid.cards.wilds if laid else _TOO_DEAR

    def cheaper(self, first: Melds, second: Melds) -> Melds:
        return second if self.cost(second) < self.cost(first) else first


def cheapest_opening(view: View, wild_cost: float = 1.0, start: Melds = NOTHING) -> Melds:
    """The legal opening with the fewest cards, where a wild counts as `1 + wild_cost`; or NOTHING.

    At a `wild_cost` of NEVER it spends no wild.
    It leaves a card to discard and one to keep, and includes `start`. Beyond `start`, it begins no meld that
    is fined when unfinished: of wilds, or under American rules of sevens or of aces with no wild.
    """
    pool = _spendable(view.hand - start.cards, wild_cost)
    if view.opened or not (start or pool.at_least(2 if pool.wilds else 3)):
        return NOTHING
    return _search(view, _Task(pool, start, NOTHING, False, wild_cost))


def _spendable(cards: Cards, wild_cost: float) -> Cards:
    return cards - cards.only(WILDS) if wild_cost >= NEVER else cards


@outline
def cheapest_opening_take(view: View, wild_cost: float) -> Melds:
    """Likewise, by taking the pile. The top card is a natural."""
    top, rules = view.top, view.rules
    held = min(view.hand.count(top), 2)
    if held == 0 or (held == 1 and (view.frozen or not rules.top_counts)):
        return NOTHING
    pool = _spendable(view.hand - Cards.of(top, held), wild_cost)
    if rules.top_counts:
        return _search(view, _Task(pool, lay(top, held + 1), NOTHING, True, wild_cost))
    task = _Task(pool, NOTHING, lay(top, 3), True, wild_cost)
    best = _search(view, task)
    if rules.pair_counts:
        best = task.cheaper(best, _search(view, _Task(pool, lay(top, 2), lay(top, 1), True, wild_cost)))
    return best


@outline
def _search(view: View, task: _Task) -> Melds:
    """Tries one new meld, then two and so on, until so many could not be cheaper."""
    rules, pool, begun = view.rules, task.pool, task.start.ranks
    usable = pool.at_least(2 if pool.wilds else 3) - begun - view.closed_ranks
    if rules.pure_sevens_and_aces:
        usable -= Ranks.of(SEVEN)
    best = _splash(view, task) if rules.splash else NOTHING
    if (task.start.cards + pool.only(usable | begun | WILDS)).points < view.minimum:
        return best
    fixed_cost, best_cost = (task.start + task.then).cards.size, task.cost(best)
    pairs = usable - pool.at_least(3)
    for melds in range(min(len(usable), len(usable - pairs) + pool.wilds) + 1):
        if fixed_cost + 3 * melds >= best_cost:
            break
        for choice in range((1 << len(usable)) - 1, -1, -1):
            if popcount(choice) != melds:
                continue
            ranks = usable.subset(choice)
            for wilds in range(len(ranks & pairs), pool.wilds + 1):
                if fixed_cost + 2 * melds + max(melds, wilds) + task.wild_cost * wilds >= best_cost:
                    break
                most = (task.start.cards + pool.only(ranks | begun)).points + _wild_points(pool, wilds)
                if most >= view.minimum:
                    best = _improve(view, task, ranks, wilds, best)
                    best_cost = task.cost(best)
    return best


@outline
def _improve(view: View, task: _Task, ranks: Ranks, wilds: int, best: Melds) -> Melds:
    """The cheaper of `best` and an opening in these ranks with so many wilds."""
    anchors = NO_RANKS
    if view.rules.opening_needs_three_naturals or view.rules.opening_needs_wild_free_meld:
        anchors = (task.pool + task.start.naturals).at_least(3) & (ranks | task.start.ranks)
    for pick in range(len(anchors) + 1):
        laid = _build(view, task, ranks, wilds, anchors.subset(1 << pick >> 1)) + task.then
        if task.cost(laid) < task.cost(best) and _is_legal(view, task, laid):
            best = laid
    return best


def _wild_points(pool: Cards, wilds: int) -> int:
    return 20 * wilds + 30 * min(wilds, pool.count(JOKER))


def _splash(view: View, task: _Task) -> Melds:
    for rank in (task.pool + task.start.naturals).at_least(CANASTA_SIZE).downward:
        laid = task.start + task.then + lay(rank, max(CANASTA_SIZE - task.start.naturals.count(rank), 0))
        if _is_legal(view, task, laid):
            return laid
    return NOTHING


def _build(view: View, task: _Task, ranks: Ranks, wilds: int, anchor: Ranks) -> Melds:
    """Melds of these ranks with so many wilds and as few naturals as will do. `anchor` meets opening_needs."""
    rules = view.rules
    laid = task.start + Melds.of(Cards.each(ranks, 2))
    laid += Melds.of(Cards.each(anchor - laid.naturals.at_least(3)))
    open_to_wilds = NATURALS - (anchor if rules.opening_needs_wild_free_meld else NO_RANKS)
    aces = ranks & Ranks.of(ACE) if rules.pure_sevens_and_aces else NO_RANKS

    for _ in range(wilds):
        spare, room = _spare(view, task, laid), _room(view, task, laid) & open_to_wilds
        if not room:  # Another natural makes room where wilds may not outnumber.
            laid += Melds.of(Cards.of((spare.kinds & laid.naturals.exactly(2) & open_to_wilds).highest))
            room = _room(view, task, laid) & open_to_wilds
        pairs = room & laid.sizes.exactly(2)
        needy = (pairs - spare.kinds) | ((room & aces) - laid.wilds.kinds)
        laid += lay_wilds(needy.otherwise(pairs).otherwise(room).lowest, 1, spare)

    laid += Melds.of(Cards.each(laid.sizes.exactly(2) & _spare(view, task, laid).kinds))
    while laid.points < view.minimum:
        more = _spare(view, task, laid).kinds & laid.ranks
        if not more:
            return NOTHING
        laid += lay(more.highest, 1)
    return NOTHING if aces - laid.wilds.kinds else laid


def _full(view: View, task: _Task, laid: Melds) -> Ranks:
    return (laid + task.then).sizes.at_least(CANASTA_SIZE) if view.rules.closed_canastas else NO_RANKS


def _room(view: View, task: _Task, laid: Melds) -> Ranks:
    return wild_room(view, laid).kinds - _full(view, task, laid)


def _spare(view: View, task: _Task, laid: Melds) -> Cards:
    """What is left of the pool and could still be laid."""
    spare = task.pool - (laid - task.start).cards
    return spare - spare.only(_full(view, task, laid))


def _is_legal(view: View, task: _Task, laid: Melds) -> bool:
    if task.taking:
        return not judge_take(view, laid) and can_stay(view.after_take(laid))
    return not judge_meld(view, laid) and view.after(laid).hand.size >= 2
