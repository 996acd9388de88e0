"""List the plays that a search should consider. All of this module is compiled.

After the draw, a play is a plan with a discard. Before it, a play is the draw, or a take of the pile with the
rest of its turn.
"""

from simcore.cards.kinds import ACE, JOKER, NO_CARD
from simcore.cards.melds import NOTHING, Melds, lay, lay_wilds
from simcore.cards.packed import Ranks
from simcore.engine.rulebook.discarding import discards
from simcore.engine.rulebook.going_out import empties_hand
from simcore.engine.rulebook.legality import judge_move
from simcore.engine.rulebook.pile import must_take
from simcore.engine.rulebook.special_hands import is_keeping_three, judge_special
from simcore.engine.solvers.moves import can_take, cheapest_take
from simcore.engine.state import DRAW, FAULT, Move
from simcore.engine.step import finish_turn
from simcore.engine.view import View, view_of
from simcore.jit import Block, Row, inline, outline, row
from simcore.notation.plays import decided_part
from simcore.search.plans import MAX_PLANS, WILD_COSTS, Plans, list_plans
from simcore.search.rollouts import Decision, start_rollout, take_or_draw

_MAX_TAKES = len(WILD_COSTS) + 2
MAX_CANDIDATES = 3 + _MAX_TAKES * MAX_PLANS * (JOKER + 1)


class Candidates(Block):
    """A list of different legal plays. The first is the strategy's own."""

    count: int
    moves: Row[Move] = row(MAX_CANDIDATES)
    plans: Plans


@inline
def _is_same_play(first: Move, second: Move) -> bool:
    lays_the_same = first.take + first.meld == second.take + second.meld
    ends_the_same = first.discard == second.discard and first.special == second.special
    return lays_the_same and ends_the_same and bool(first.take) == bool(second.take)


@inline
def with_kept_three(view: View, move: Move) -> Move:
    """Return the move with `keep_three` set to say whether the player is in fact holding a three back."""
    if move == DRAW:
        return move
    return Move(move.take, move.meld, move.discard, move.special, move.passes, is_keeping_three(view))


@outline
def list_candidates(found: Candidates, decision: Decision, offers_special: bool) -> None:
    """Fill `found` from the latest deal. If the strategy makes an illegal move, leave it empty."""
    found.count = 0
    start_rollout(decision)
    finish_turn(decision.game)
    if decision.game.ending == FAULT:
        return
    view = view_of(decision.dealer.dealt)
    own_move = decision.game.move
    _add(found, view, decided_part(view, own_move, decision.drawn, decision.dealer.hidden_pile))
    if not decision.drawn:
        _add_draw_and_takes(found, decision, own_move.take)
        return
    if offers_special and view.rules.special_hands and not judge_special(view):
        _add(found, view, Move(NOTHING, NOTHING, NO_CARD, special=True))
    _add_whole_turns(found, view, NOTHING, own_move)


@inline
def add_candidate(found: Candidates, decision: Decision, move: Move) -> None:
    """Add a legal play of the caller's own to the list, and the same play with each other discard."""
    view = view_of(decision.dealer.dealt)
    _add(found, view, move)
    if move.discard != NO_CARD:
        taken = view.after_take(move.take) if move.take else view
        _add_with_discards(found, view, move.take, move.meld, _discards_after(taken, move.meld))


def _add_draw_and_takes(found: Candidates, decision: Decision, own_take: Melds) -> None:
    view = view_of(decision.dealer.dealt)
    if not must_take(view):
        _add(found, view, DRAW)
    top = view.top
    if top not in view.rules.takeable_tops:
        return
    _add_take(found, decision, own_take)
    for wild_cost in WILD_COSTS:
        _add_take(found, decision, cheapest_take(view, wild_cost))
    if view.opened and top <= ACE and top not in view.melds.cards and view.hand.wilds:
        # The solver always prefers a natural pair, so add the take with one natural and a wild.
        _add_take(found, decision, lay(top, 2) + lay_wilds(top, 1, view.hand))


@outline
def _add_take(found: Candidates, decision: Decision, take: Melds) -> None:
    """Add the turns that begin with this take. Unless every card in the pile is known, add only the take."""
    view = view_of(decision.dealer.dealt)
    if not take or decision.game.ending == FAULT or not can_take(view, take):
        return
    if decision.dealer.hidden_pile:
        _add(found, view, Move(take, NOTHING, NO_CARD))
        return
    start_rollout(decision)
    take_or_draw(decision.game, take)
    finish_turn(decision.game)
    if decision.game.ending == FAULT:
        found.count = 0
    else:
        _add_whole_turns(found, view, take, decision.game.move)


@outline
def _add_whole_turns(found: Candidates, before: View, take: Melds, own_move: Move) -> None:
    """Add the turns that begin with `take`, which is NOTHING for a player who has drawn.

    Those that differ from the strategy's in one way come before those that differ in two.
    """
    view = before.after_take(take) if take else before
    plans = found.plans
    # After a partner's no, the strategy may have drawn in place of this take.
    list_plans(plans, view, own_move.meld if own_move.take == take else NOTHING)
    for index in range(plans.count):
        allowed = _discards_after(view, plans.plans[index])
        tried = allowed if index == 0 else (allowed & Ranks.of(own_move.discard)).otherwise(allowed)
        _add_with_discards(found, before, take, plans.plans[index], tried)
    for index in range(1, plans.count):
        _add_with_discards(found, before, take, plans.plans[index], _discards_after(view, plans.plans[index]))


@outline
def _discards_after(view: View, plan: Melds) -> Ranks:
    after = view.after(plan)
    return after.hand.kinds if empties_hand(after) else discards(after)


@outline
def _add_with_discards(found: Candidates, view: View, take: Melds, plan: Melds, cards: Ranks) -> None:
    """Add the legal turns that end with one of these cards, or with no discard if there are none."""
    for card in cards:
        _add_if_legal(found, view, Move(take, plan, card))
    if not cards:
        _add_if_legal(found, view, Move(take, plan, NO_CARD))


@outline
def _add_if_legal(found: Candidates, view: View, move: Move) -> None:
    if not judge_move(view, move):
        _add(found, view, move)


@outline
def _add(found: Candidates, view: View, move: Move) -> None:
    """Add a move, unless the same play is there already."""
    for index in range(found.count):
        if _is_same_play(found.moves[index], move):
            return
    if found.count < MAX_CANDIDATES:
        found.moves[found.count] = with_kept_three(view, move)
        found.count += 1
