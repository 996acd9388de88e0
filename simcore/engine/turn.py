"""One turn: chosen by the strategy in the seat, or given as a move. Either way it is judged, then played."""

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING, Melds
from simcore.cards.packed import NATURALS, NO_CARDS, NO_RANKS, Cards
from simcore.engine.dealing import draw_card, draw_cards, table_threes
from simcore.engine.discarding import can_stay, judge_discard
from simcore.engine.ending import is_concealed
from simcore.engine.faults import Fault, Reason, fault
from simcore.engine.legality import after_move, judge_meld, judge_move
from simcore.engine.pile import could_take, judge_take, must_take
from simcore.engine.questions import ASK, DISCARD, KEEP_THREE, MELD, PERMIT, SHOW_SPECIAL, TAKE, consult
from simcore.engine.special import judge_special, may_keep_three, special_value
from simcore.engine.state import CONCEALED, FAULT, SPECIAL_HAND, STOCK_OUT, WENT_OUT, Game, Move
from simcore.engine.view import View, view_of
from simcore.jit import cold, inline


def play_turn(game: Game) -> None:
    """Let the strategy in turn play. `game.ending` then says whether the deal goes on."""
    view = view_of(game)
    keep = may_keep_three(view) and consult(game, KEEP_THREE, view).choice != 0
    _prepare(game, keep)

    view = view_of(game)
    taken = consult(game, TAKE, view).laid if could_take(view) else NOTHING
    if taken:
        wrong = judge_take(view, taken)
        if wrong:
            return _stop(game, wrong, Move(taken, NOTHING, NO_CARD))
        view = view.after_take(taken)
    else:
        if must_take(view):
            return _stop(game, fault(Reason.MUST_TAKE), Move(NOTHING, NOTHING, NO_CARD, passes=True))
        if not _draw(game, keep):
            return _end_by_stock(game, keep)
        view = view_of(game)
        if game.rules.special_hands and not judge_special(view) and consult(game, SHOW_SPECIAL, view).choice:
            return _end_by_special(game, keep)

    while True:
        laid = consult(game, MELD, view).laid
        wrong = judge_meld(view, laid)
        if wrong:
            return _stop(game, wrong, Move(taken, laid, NO_CARD))
        after = view.after(laid)
        if after.hand.size > 1 or not _asks_and_is_refused(game, view):
            break

    card = after.hand.kinds.lowest
    if after.hand.size > 1:
        card = consult(game, DISCARD, after).choice
        wrong = judge_discard(after, card)
        if wrong:
            return _stop(game, wrong, Move(taken, laid, card))
    return _complete(game, after, Move(taken, laid, card, keep_three=keep))


def play_move(game: Game, move: Move) -> None:
    """Play a given move for the seat in turn."""
    if move.keep_three and not may_keep_three(view_of(game)):
        return _stop(game, fault(Reason.CANNOT_KEEP_THREE), move)
    _prepare(game, move.keep_three)
    if not move.take:
        if must_take(view_of(game)):
            return _stop(game, fault(Reason.MUST_TAKE), move)
        if _draw(game, move.keep_three) == move.passes:
            return _stop(game, fault(Reason.DRAW_WAS_NOT_EMPTY if move.passes else Reason.DRAW_WAS_EMPTY), move)
        if move == Move(NOTHING, NOTHING, NO_CARD, passes=True, keep_three=move.keep_three):
            return _end_by_stock(game, move.keep_three)
    wrong = judge_move(view_of(game), move)
    if wrong:
        return _stop(game, wrong, move)
    if move.special:
        return _end_by_special(game, move.keep_three)
    return _complete(game, after_move(view_of(game), move), move)


@inline
def _prepare(game: Game, keep_three: bool) -> None:
    """Pick up a waiting talon, and table the threes in hand."""
    table = game.table
    if table.seats[table.seat].talon_size:
        game.hands[table.seat] += game.waiting_talons[table.seat]
        game.waiting_talons[table.seat], table.seats[table.seat].talon_size = NO_CARDS, 0
    table_threes(game, table.seat, keep_three)
    if game.rules.canasta_closes_rank:
        close_ranks(game)


@cold
def close_ranks(game: Game) -> None:
    table = game.table
    table.closed = NO_RANKS
    for side in range(game.rules.sides):
        if side != table.side:
            table.closed |= table.sides[side].melds.canastas & NATURALS


@inline
def _draw(game: Game, keep_three: bool) -> bool:
    """Draw from the stock. False if the hand is no larger for it."""
    seat = game.table.seat
    before = game.hands[seat]
    if game.table.stock == 0:
        return False
    game.hands[seat] = before + Cards.of(draw_card(game))
    if game.rules.draw == 2 and game.table.stock:
        game.hands[seat] += Cards.of(draw_card(game))
    table_threes(game, seat, keep_three)
    return game.table.stock > 0 or game.hands[seat].size > before.size


@cold
def _asks_and_is_refused(game: Game, view: View) -> bool:
    """The player is about to go out. If he has no other way to end the turn, no answer could bind him."""
    table, seat, partner = game.table, view.seat, view.partner
    if partner == seat or not can_stay(view) or not consult(game, ASK, view).choice:
        return False
    table.seats[seat].hand_size = view.hand.size
    known = table.seats[seat].known
    table.seats[seat].known = _known_after_take(game, view.melds - view.earlier_melds)
    table.seat = partner
    permitted = consult(game, PERMIT, View(table, game.rules, game.hands[partner], view.melds, view.took))
    table.seat, table.seats[seat].known = seat, known
    table.refused = not permitted.choice
    return table.refused


@inline
def _known_after_take(game: Game, taken: Melds) -> Cards:
    """What the others know of the hand in turn, once it has laid `taken` and picked up the pile."""
    table = game.table
    known = table.seats[table.seat].known
    if not taken:
        return known
    top = Cards.of(table.top)
    return known.without(taken.cards - top) + table.pile - top - table.pile.only(game.rules.bonus_threes)


@inline
def _complete(game: Game, view: View, move: Move) -> None:
    """Put a legal move on the table. `view` is from just before its discard."""
    table = game.table
    seat, side, result = table.seats[table.seat], table.sides[table.side], game.result.sides[table.side]
    thrown = Cards.of(move.discard)
    hand = view.hand - thrown
    opens = (not side.melds) & view.opened
    game.move = move
    game.result.turns += 1
    seat.turns += 1
    if not hand:
        game.ending = CONCEALED if is_concealed(view) else WENT_OUT
    seat.known = _known_after_take(game, move.take).without(move.meld.cards + thrown)
    if view.took:
        result.pile_takes += 1
        result.cards_taken += table.pile.size
        side.threes += table.pile.only(game.rules.bonus_threes)
    table.pile, table.top = view.pile + thrown, move.discard
    game.hands[table.seat], side.melds = hand, view.melds
    seat.hand_size, seat.last_discard = hand.size, move.discard
    seat.discarded += thrown
    seat.has_melded |= view.took | bool(move.meld)
    if opens:
        _count_opening(game, view.took)
    table.refused = False
    if hand:
        table.seat, table.side = view.next_seat, view.next_side


@cold
def _count_opening(game: Game, took: bool) -> None:
    """The nth opening of a deal earns the nth talon."""
    rules, table = game.rules, game.table
    seat, result, nth = table.seats[table.seat], game.result.sides[table.side], table.openings
    result.openings += 1
    result.opening_turns += seat.turns
    table.openings += 1
    if rules.talons[nth] and seat.hand_size:
        if not rules.talons_from_stock:
            game.waiting_talons[table.seat], game.dealt_talons[nth] = game.dealt_talons[nth], NO_CARDS
        elif not took and table.stock >= rules.turn_card:
            game.waiting_talons[table.seat] = draw_cards(game, rules.talons[nth])
        seat.talon_size = game.waiting_talons[table.seat].size


def _end_by_stock(game: Game, keep_three: bool) -> None:
    game.ending, game.move = STOCK_OUT, Move(NOTHING, NOTHING, NO_CARD, passes=True, keep_three=keep_three)


def _end_by_special(game: Game, keep_three: bool) -> None:
    game.ending, game.move = SPECIAL_HAND, Move(NOTHING, NOTHING, NO_CARD, special=True, keep_three=keep_three)
    game.special_value = special_value(game.rules, game.hands[game.table.seat])
    game.result.turns += 1


@inline
def _stop(game: Game, wrong: Fault, move: Move) -> None:
    game.ending, game.fault, game.move = FAULT, wrong, move
