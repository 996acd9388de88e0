"""The plays worth trying: really different from each other, and few however large the hand."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from simcore.analysis.rollouts import DRAW
from simcore.cards.kinds import ACE, CANASTA_SIZE, NO_CARD, SEVEN, WILD_MELD
from simcore.cards.melds import NOTHING, Melds, lay, lay_wilds
from simcore.cards.packed import NATURALS, Ranks
from simcore.engine.rulebook.discarding import discards
from simcore.engine.rulebook.legality import judge_move
from simcore.engine.rulebook.melding import layable
from simcore.engine.rulebook.pile import must_take
from simcore.engine.rulebook.special_hands import is_keeping_three, judge_special
from simcore.engine.solvers.going_out import going_out
from simcore.engine.solvers.moves import can_lay, can_take, cheapest_take
from simcore.engine.solvers.openings import NEVER, cheapest_opening
from simcore.engine.state import Move
from simcore.engine.view import View

MAX_PLANS = 20
MAX_CANDIDATES = 48
_WILD_COSTS = (2.0, 0.0, float(NEVER))


def identity(move: Move) -> tuple[object, ...]:
    """Moves that leave the same cards in the same places are one play."""
    return bool(move.take), move.take + move.meld, move.discard, move.special


def distinct(moves: Iterable[Move]) -> list[Move]:
    found: dict[object, Move] = {}
    for move in moves:
        found.setdefault(identity(move), move)
    return list(found.values())


def after_draw(view: View, own: Move) -> list[Move]:
    """`own` is the strategy's move."""
    special = (
        [Move(NOTHING, NOTHING, NO_CARD, special=True)]
        if view.rules.special_hands and not judge_special(view)
        else []
    )
    return _kept(view, [*special, *_turns(view, NOTHING, own)])


def before_draw(view: View, own_after: Callable[[Melds], Move], knows_pile: bool) -> list[Move]:
    """Drawing, and the takes. If the pile is not all known, a take cannot say how the turn goes on."""
    ways = _takes(view)
    takes = [
        [Move(way, NOTHING, NO_CARD)] if not knows_pile else _turns(view, way, own_after(way)) for way in ways
    ]
    evenly = (move for moves in itertools.zip_longest(*takes) for move in moves if move)
    return _kept(view, [*[DRAW] * (not must_take(view)), *evenly])


def crossed(view: View, moves: list[Move]) -> list[Move]:
    """What each of these moves lays, with the discard of each."""
    mixes = (
        replace(move, discard=other.discard) for move in moves for other in moves if move.discard != NO_CARD
    )
    return [move for move in distinct(mixes) if not judge_move(view, move)]


def with_kept_three(view: View, move: Move) -> Move:
    return move if move == DRAW else replace(move, keep_three=is_keeping_three(view))


def _kept(view: View, moves: list[Move]) -> list[Move]:
    return [with_kept_three(view, move) for move in distinct(moves)[:MAX_CANDIDATES]]


def _takes(view: View) -> list[Melds]:
    top = view.top
    if top > ACE:
        return []
    ways = [cheapest_take(view, cost) for cost in _WILD_COSTS]
    if view.opened and top not in view.melds.cards and view.hand.wilds:
        ways.append(lay(top, 2) + lay_wilds(top, 1, view.hand))
    return [way for way in dict.fromkeys(ways) if way and can_take(view, way)]


def _turns(before: View, take: Melds, own: Move) -> list[Move]:
    """The strategy's melds with every discard; other melds with one; and no melds with every discard."""
    view = before.after_take(take) if take else before
    legal = (laid for laid in dict.fromkeys(_plans(view, own.meld)) if can_lay(view, laid))
    plans = list(itertools.islice(legal, MAX_PLANS))
    each = [[Move(take, laid, card) for card in _discards(view.after(laid), own.discard)] for laid in plans]
    turns = [*(moves[0] for moves in each[:3]), *each[0], *(moves[0] for moves in each)] if each else []
    turns += [move for moves in each[1:3] for move in moves]
    return [move for move in distinct(turns) if not judge_move(before, move)]


def _discards(view: View, first: int) -> list[int]:
    """`first` if it may be thrown; then by how few are held."""
    if view.hand.size <= 1:
        return [view.hand.kinds.lowest]
    return sorted(discards(view), key=lambda card: (card != first, card > ACE + 1, view.hand.count(card)))


def _plans(view: View, own: Melds) -> Iterator[Melds]:
    """What to lay, the most different first. Some may be illegal."""
    yield own
    yield NOTHING
    yield going_out(view)
    starts = [NOTHING] if view.opened else list(_openings(view))
    for start in starts:
        yield start
        yield start + layable(view.after(start))
    staying = own if view.after(own).hand.size > 1 and (own or view.opened) else next(iter(starts), NOTHING)
    bare = Melds.of(staying.naturals)
    yield bare
    for base in (bare, staying):
        yield from _with_wilds(view, base)
    for rank in (staying.ranks | layable(view).ranks).downward:
        rest = staying - staying.only(Ranks.of(rank))
        held = view.hand.count(rank)
        yield from (rest + lay(rank, number) for number in (0, held, max(held - 2, 0)))


def _openings(view: View) -> Iterator[Melds]:
    hand, starts = view.hand, [lay(rank, 3) for rank in view.hand.at_least(3).downward][:4]
    if view.rules.pure_sevens_and_aces:
        starts += [
            lay(rank, min(hand.count(rank), CANASTA_SIZE)) for rank in (SEVEN, ACE) if hand.count(rank) >= 4
        ]
    if view.rules.wild_melds and hand.wilds >= 3:
        starts.append(lay_wilds(WILD_MELD, min(hand.wilds, CANASTA_SIZE), hand))
    openings = [cheapest_opening(view, cost) for cost in _WILD_COSTS]
    return filter(None, openings + [cheapest_opening(view, _WILD_COSTS[0], start) for start in starts])


def _with_wilds(view: View, base: Melds) -> Iterator[Melds]:
    """Each place that wilds could go: to finish a canasta, then one at a time."""
    hand, melds = view.after(base).hand, view.after(base).melds
    ranks = sorted(
        (melds.ranks | hand.at_least(2)) & NATURALS, key=lambda r: -melds.sizes.count(r) - hand.count(r)
    )
    sizes = {rank: melds.sizes.count(rank) + hand.count(rank) for rank in ranks}
    if view.rules.wild_melds and hand.wilds:
        yield base + lay_wilds(WILD_MELD, min(hand.wilds, max(CANASTA_SIZE - melds.wild_meld, 1)), hand)
    for rank, number in [(rank, CANASTA_SIZE - sizes[rank]) for rank in ranks] + [
        (rank, 1) for rank in ranks[:4]
    ]:
        if 0 < number <= min(hand.wilds, view.rules.max_wilds):
            yield base + lay(rank, hand.count(rank)) + lay_wilds(rank, number, hand)
