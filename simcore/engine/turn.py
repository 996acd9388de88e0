"""One turn: chosen by the strategy in the seat, or given as a move. Either way it is judged, then played."""

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING, Melds
from simcore.cards.packed import MAX_COPIES, NATURALS, NO_CARDS, NO_RANKS, Cards
from simcore.engine.dealing import draw_card, draw_cards, table_threes
from simcore.engine.decisions import ASK, KEEP_THREE, PERMIT, PLAY, SHOW_SPECIAL, TAKE, consult
from simcore.engine.faults import Fault, Reason, fault
from simcore.engine.rulebook.discarding import can_stay
from simcore.engine.rulebook.going_out import is_concealed
from simcore.engine.rulebook.legality import judge_move, judge_play
from simcore.engine.rulebook.pile import could_take, judge_take, must_take
from simcore.engine.rulebook.special_hands import judge_special, may_keep_three, special_value
from simcore.engine.state import CONCEALED, FAULT, SPECIAL_HAND, STOCK_OUT, WENT_OUT, Game, Move
from simcore.engine.view import View, view_of
from simcore.jit import cold, inline, outline


@inline
def play_turn(game: Game) -> Move:
    """Let the strategy in turn play. `game.ending` then says whether the deal goes on."""
    keep = False
    if game.table.rules.turn_has_preliminaries:
        keep = may_keep_three(view_of(game)) and consult(game, KEEP_THREE, view_of(game)).choice != 0
        prepare(game, keep)

    view = view_of(game)
    return play_with_take(game, consult(game, TAKE, view).laid if could_take(view) else NOTHING, keep)


@outline
def play_turn_outlined(game: Game) -> Move:
    """`play_turn`, compiled once for code that plays turns in several places."""
    return play_turn(game)


@inline
def play_with_take(game: Game, taken: Melds, keep: bool) -> Move:
    """The rest of the turn, once the player has chosen this take, or NOTHING to draw."""
    view, seat = view_of(game), game.table.seat
    if taken:
        wrong = judge_take(view, taken)
        if wrong:
            return _stop(game, wrong, Move(taken, NOTHING, NO_CARD))
        view = _take(game, view, taken)
    else:
        if must_take(view):
            return _stop(game, fault(Reason.MUST_TAKE), Move(NOTHING, NOTHING, NO_CARD, passes=True))
        if not draw(game, keep):
            return _end_by_stock(game, keep)
        view = View(game.table, game.hands[seat], view.melds, False)
    return _play_cards(game, view, taken, keep)


def play_after_draw(game: Game, keep: bool) -> Move:
    return _play_cards(game, view_of(game), NOTHING, keep)


@inline
def _play_cards(game: Game, view: View, taken: Melds, keep: bool) -> Move:
    may_show = view.rules.special_hands and not taken and not judge_special(view)
    if may_show and consult(game, SHOW_SPECIAL, view).choice:
        return _end_by_special(game, keep)
    while True:
        answer = consult(game, PLAY, view)
        move = Move(taken, answer.laid, answer.choice, keep_three=keep)
        wrong = judge_play(view, move.meld, move.discard)
        if wrong:
            return _stop(game, wrong, move)
        after = view.after(move.meld)
        if after.hand.size > 1 or not _asks_and_is_refused(game, view):
            return _complete(game, after, move)


def play_move(game: Game, move: Move) -> Move:
    """Play a given move for the seat in turn."""
    if move.keep_three and not may_keep_three(view_of(game)):
        return _stop(game, fault(Reason.CANNOT_KEEP_THREE), move)
    prepare(game, move.keep_three)
    if not move.take:
        if must_take(view_of(game)):
            return _stop(game, fault(Reason.MUST_TAKE), move)
        if draw(game, move.keep_three) == move.passes:
            return _stop(
                game, fault(Reason.DRAW_WAS_NOT_EMPTY if move.passes else Reason.DRAW_WAS_EMPTY), move
            )
        if move == Move(NOTHING, NOTHING, NO_CARD, passes=True, keep_three=move.keep_three):
            return _end_by_stock(game, move.keep_three)
    return play_held(game, move)


def play_held(game: Game, move: Move) -> Move:
    """Play a given move with the hand as it is: after any draw, and before any take."""
    wrong = judge_move(view_of(game), move)
    if wrong:
        return _stop(game, wrong, move)
    if move.special:
        return _end_by_special(game, move.keep_three)
    view = _take(game, view_of(game), move.take) if move.take else view_of(game)
    return _complete(game, view.after(move.meld), move)


@inline
def prepare(game: Game, keep_three: bool) -> None:
    """Pick up a waiting talon, and table the threes in hand."""
    table = game.table
    if table.seats[table.seat].talon_size:
        game.hands[table.seat] += game.waiting_talons[table.seat]
        game.waiting_talons[table.seat], table.seats[table.seat].talon_size = NO_CARDS, 0
    table_threes(game, table.seat, keep_three)
    if game.table.rules.canasta_closes_rank:
        close_ranks(game)


@outline
def close_ranks(game: Game) -> None:
    table = game.table
    table.closed = NO_RANKS
    for side in range(game.table.rules.sides):
        if side != table.side:
            table.closed |= table.sides[side].melds.canastas & NATURALS


@inline
def _take(game: Game, view: View, taken: Melds) -> View:
    """Pick up the pile. The cards laid stay in the view until the turn is complete."""
    table, after = game.table, view.after_take(taken)
    seat, result = table.seats[table.seat], game.result.sides[table.side]
    top, threes = Cards.of(table.top), table.pile.only(table.rules.bonus_threes)
    result.pile_takes += 1
    result.cards_taken += table.pile.size
    table.sides[table.side].threes += threes
    seat.known = seat.known.without(taken.cards - top) + table.pile - top - threes
    game.taken_pile, game.taken_top = table.pile, table.top
    table.pile, table.top = NO_CARDS, NO_CARD
    return after


@inline
def draw(game: Game, keep_three: bool) -> bool:
    """Draw from the stock. False if the hand is no larger for it."""
    seat = game.table.seat
    before = game.hands[seat]
    if game.table.stock == 0:
        return False
    game.hands[seat] = before + draw_card(game)
    if game.table.rules.draw == 2 and game.table.stock:
        game.hands[seat] += draw_card(game)
    table_threes(game, seat, keep_three)
    return game.table.stock > 0 or game.hands[seat].size > before.size


@cold
def _asks_and_is_refused(game: Game, view: View) -> bool:
    """The player is about to go out. If he has no other way to end the turn, no answer could bind him."""
    table, seat, partner = game.table, view.seat, view.partner
    if partner == seat or not can_stay(view) or not consult(game, ASK, view).choice:
        return False
    table.seats[seat].hand_size = view.hand.size
    table.seat = partner
    permitted = consult(game, PERMIT, View(table, game.hands[partner], view.melds, view.took))
    table.seat = seat
    table.refused, game.answer = not permitted.choice, 1 if permitted.choice else -1
    return table.refused


@inline
def _complete(game: Game, view: View, move: Move) -> Move:
    """Put a legal move on the table. `view` is from just before its discard."""
    table = game.table
    index, next_seat, next_side = table.seat, view.next_seat, view.next_side
    seat, side, thrown = table.seats[index], table.sides[table.side], Cards.of(move.discard)
    hand, earlier = view.hand - thrown, side.melds
    if not hand:
        game.ending = CONCEALED if is_concealed(view) else WENT_OUT
    game.result.turns += 1
    table.pile += thrown
    table.top, table.refused = move.discard, False
    game.hands[index], side.melds = hand, view.melds
    seat.turns += 1
    seat.known = seat.known.without(move.meld.cards + thrown)
    seat.hand_size, seat.last_discard = max(view.hand.size - 1, 0), move.discard
    if seat.discarded.count(move.discard) < MAX_COPIES:
        seat.discarded += thrown
    seat.has_melded |= view.melds.cards != earlier.cards
    if (not earlier) & view.opened:
        _count_opening(game, view.took)
    if hand:
        table.seat, table.side = next_seat, next_side
    return move


@outline
def _count_opening(game: Game, took: bool) -> None:
    """The nth opening of a deal earns the nth talon."""
    rules, table = game.table.rules, game.table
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


def _end_by_stock(game: Game, keep_three: bool) -> Move:
    _end(game, STOCK_OUT)
    return Move(NOTHING, NOTHING, NO_CARD, passes=True, keep_three=keep_three)


def _end_by_special(game: Game, keep_three: bool) -> Move:
    game.ending, game.special_value = (
        SPECIAL_HAND,
        special_value(game.table.rules, game.hands[game.table.seat]),
    )
    game.result.turns += 1
    return Move(NOTHING, NOTHING, NO_CARD, special=True, keep_three=keep_three)


@inline
def _stop(game: Game, wrong: Fault, move: Move) -> Move:
    game.fault, game.move = wrong, move
    _end(game, FAULT)
    return move


@cold
def _end(game: Game, ending: int) -> None:
    game.ending = ending
