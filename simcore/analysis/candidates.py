"""List the plays that `advise` should try in a position.

A large hand has far too many legal turns to play them all out. This module picks a few dozen that really
differ from each other. A "plan" here is the cards to lay in a turn, before a discard is chosen. Every list
puts its most promising items first, because it is cut off at a fixed length.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from simcore.analysis.rollouts import DRAW
from simcore.cards.kinds import ACE, BLACK_THREE, CANASTA_SIZE, NO_CARD, SEVEN, WILD_MELD
from simcore.cards.melds import NOTHING, Melds, lay, lay_wilds
from simcore.cards.packed import NATURALS, Ranks
from simcore.engine.rulebook.discarding import discards
from simcore.engine.rulebook.legality import judge_move
from simcore.engine.rulebook.melding import layable
from simcore.engine.rulebook.pile import must_take
from simcore.engine.rulebook.special_hands import is_keeping_three, judge_special
from simcore.engine.solvers.going_out import emptying_for_talon, going_out
from simcore.engine.solvers.moves import can_lay, can_take, cheapest_take
from simcore.engine.solvers.openings import NEVER, cheapest_opening
from simcore.engine.state import Move
from simcore.engine.view import View

MAX_PLANS = 20
MAX_CANDIDATES = 48
# The first few plans are tried with every discard, and the rest with only one.
_PLANS_WITH_EVERY_DISCARD = 3
# Where a choice could be made for any rank, it is tried for no more ranks than this.
_MAX_RANKS = 4

# The solvers are asked three times: to spend wilds sparingly, freely, and not at all.
_SPARING_WILD_COST = 2.0
_WILD_COSTS = (_SPARING_WILD_COST, 0.0, float(NEVER))


def play_key(move: Move) -> tuple[object, ...]:
    """Return a key that is equal for moves that leave the same cards in the same places."""
    return bool(move.take), move.take + move.meld, move.discard, move.special


def after_draw(view: View, strategy_move: Move) -> list[Move]:
    """Return the plays to try for a player who has drawn. `strategy_move` is what the strategy would play."""
    moves = []
    if view.rules.special_hands and not judge_special(view):
        moves.append(Move(NOTHING, NOTHING, NO_CARD, special=True))
    moves += _whole_turns(view, NOTHING, strategy_move)
    return _shortlist(view, moves)


def before_draw(view: View, strategy_move_after: Callable[[Melds], Move], knows_pile: bool) -> list[Move]:
    """Return the plays to try for a player who has yet to draw: drawing, and the ways to take the pile.

    `strategy_move_after` returns the turn that the strategy would play after a given take. Unless the player
    knows every card in the pile, the rest of the turn cannot be planned, and a play is only the take.
    """
    if knows_pile:
        turns_by_take = [_whole_turns(view, take, strategy_move_after(take)) for take in _takes(view)]
    else:
        turns_by_take = [[Move(take, NOTHING, NO_CARD)] for take in _takes(view)]
    moves = [] if must_take(view) else [DRAW]
    # Interleave the lists, so that every take keeps some of its turns when the shortlist is cut.
    for one_of_each in itertools.zip_longest(*turns_by_take):
        moves += [move for move in one_of_each if move is not None]
    return _shortlist(view, moves)


def recombine(view: View, moves: list[Move]) -> list[Move]:
    """Return the legal moves that combine the melds of one of these moves with the discard of another."""
    discarding = [move for move in moves if move.discard != NO_CARD]
    return _legal(view, (replace(move, discard=other.discard) for move in discarding for other in moves))


def with_kept_three(view: View, move: Move) -> Move:
    """Return the move with `keep_three` set to say whether the player is in fact holding a three back."""
    return move if move == DRAW else replace(move, keep_three=is_keeping_three(view))


def _distinct(moves: Iterable[Move]) -> list[Move]:
    """Return the moves in their order, keeping only the first of any that amount to the same play."""
    by_key: dict[object, Move] = {}
    for move in moves:
        by_key.setdefault(play_key(move), move)
    return list(by_key.values())


def _legal(view: View, moves: Iterable[Move]) -> list[Move]:
    """Return the distinct moves in which the rule book finds no fault."""
    return [move for move in _distinct(moves) if not judge_move(view, move)]


def _shortlist(view: View, moves: list[Move]) -> list[Move]:
    return [with_kept_three(view, move) for move in _distinct(moves)[:MAX_CANDIDATES]]


def _takes(view: View) -> list[Melds]:
    """Return the different legal sets of cards to lay in taking the pile."""
    top = view.top
    if top > ACE:  # The top card is not a natural, or the pile is empty.
        return []
    takes = [cheapest_take(view, cost) for cost in _WILD_COSTS]
    if view.opened and top not in view.melds.cards and view.hand.wilds:
        # The solver always prefers a natural pair, so add the take with one natural and a wild.
        takes.append(lay(top, 2) + lay_wilds(top, 1, view.hand))
    return [take for take in dict.fromkeys(takes) if take and can_take(view, take)]


def _whole_turns(before: View, take: Melds, strategy_move: Move) -> list[Move]:
    """Return legal turns that begin with `take`, which is NOTHING for a player who has drawn."""
    view = before.after_take(take) if take else before
    legal_plans = (plan for plan in dict.fromkeys(_plans(view, strategy_move.meld)) if can_lay(view, plan))
    turns_by_plan = [
        [Move(take, plan, card) for card in _ranked_discards(view.after(plan), strategy_move.discard)]
        for plan in itertools.islice(legal_plans, MAX_PLANS)
    ]
    if not turns_by_plan:
        return []
    leading_plans = turns_by_plan[:_PLANS_WITH_EVERY_DISCARD]
    moves = [turns[0] for turns in leading_plans]  # The leading plans, each with its first discard.
    moves += leading_plans[0]  # The strategy's own plan with every discard.
    moves += [turns[0] for turns in turns_by_plan]  # Every plan with its first discard.
    for turns in leading_plans[1:]:  # The other leading plans with every discard.
        moves += turns
    return _legal(before, moves)


def _ranked_discards(view: View, preferred: int) -> list[int]:
    """Return the allowed discards: `preferred` first, wilds last, and otherwise the least held first."""
    if view.hand.size <= 1:
        return [view.hand.kinds.lowest]  # This is NO_CARD for an empty hand.

    def order(card: int) -> tuple[bool, bool, int]:
        is_wild = card > BLACK_THREE
        return card != preferred, is_wild, view.hand.count(card)

    return sorted(discards(view), key=order)


def _plans(view: View, strategy_plan: Melds) -> Iterator[Melds]:
    """Yield sets of cards to lay, the most different first. Some may be illegal, and some repeated."""
    yield strategy_plan
    yield NOTHING
    yield going_out(view)
    yield emptying_for_talon(view)

    # Lay as little as the rules allow, or that and everything else that can be laid.
    smallest_plans = [NOTHING] if view.opened else _openings(view)
    for plan in smallest_plans:
        yield plan
        yield plan + layable(view.after(plan))

    # The rest are variations on a base plan: the strategy's, unless it goes out or leaves the side unopened.
    stays_in = view.after(strategy_plan).hand.size > 1
    if stays_in and (strategy_plan or view.opened):
        base = strategy_plan
    else:
        base = smallest_plans[0] if smallest_plans else NOTHING
    base_without_wilds = Melds.of(base.naturals)
    yield base_without_wilds
    yield from _with_wilds_added(view, base_without_wilds)
    yield from _with_wilds_added(view, base)
    yield from _with_one_rank_changed(view, base)


def _openings(view: View) -> list[Melds]:
    """Return the cheapest openings, and then the cheapest that include each of a few notable melds."""
    hand = view.hand
    required_melds = [lay(rank, 3) for rank in hand.at_least(3).downward][:_MAX_RANKS]
    if view.rules.pure_sevens_and_aces:
        for rank in (SEVEN, ACE):
            if hand.count(rank) >= 4:
                required_melds.append(lay(rank, min(hand.count(rank), CANASTA_SIZE)))
    if view.rules.wild_melds and hand.wilds >= 3:
        required_melds.append(lay_wilds(WILD_MELD, min(hand.wilds, CANASTA_SIZE), hand))
    openings = [cheapest_opening(view, cost) for cost in _WILD_COSTS]
    openings += [cheapest_opening(view, _SPARING_WILD_COST, meld) for meld in required_melds]
    return [opening for opening in openings if opening]


def _with_wilds_added(view: View, base: Melds) -> Iterator[Melds]:
    """Yield `base` with wilds added in each useful place: the wild meld, to finish a canasta, or singly."""
    after = view.after(base)
    hand, melds = after.hand, after.melds
    if view.rules.wild_melds and hand.wilds:
        missing = max(CANASTA_SIZE - melds.wild_meld, 1)
        yield base + lay_wilds(WILD_MELD, min(hand.wilds, missing), hand)

    # This is the size that each meld would reach with all the naturals in the hand.
    meldable = (melds.ranks | hand.at_least(2)) & NATURALS
    sizes = {rank: melds.sizes.count(rank) + hand.count(rank) for rank in meldable}
    largest_first = sorted(sizes, key=lambda rank: -sizes[rank])
    to_finish_a_canasta = [(rank, CANASTA_SIZE - sizes[rank]) for rank in largest_first]
    single_wilds = [(rank, 1) for rank in largest_first[:_MAX_RANKS]]
    for rank, wilds in to_finish_a_canasta + single_wilds:
        if 0 < wilds <= min(hand.wilds, view.rules.max_wilds):
            yield base + lay(rank, hand.count(rank)) + lay_wilds(rank, wilds, hand)


def _with_one_rank_changed(view: View, base: Melds) -> Iterator[Melds]:
    """Yield `base` with each rank in turn held back, laid in full, or laid except for a pair."""
    for rank in (base.ranks | layable(view).ranks).downward:
        other_ranks = base - base.only(Ranks.of(rank))
        held = view.hand.count(rank)
        for count in (0, held, max(held - 2, 0)):
            yield other_ranks + lay(rank, count)
