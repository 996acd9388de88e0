"""The pieces of a turn, in the order of play. Both `fused_loop` and `stepper` are built from them.

These functions change the game and judge nothing: their callers ask the rule book first.

During a turn, the cards that the player picks up from the pile or lays are only in the player's `View`. They
reach `game.hands` and the side's melds when `complete` ends the turn, or when the player walks into the foot.

In Hand and Foot a player asks to go out before he takes the pile, and after a no he may draw instead. So there a take
too is only in the view, until the cards laid after it have been judged and any question has been answered.
"""

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING, Melds
from simcore.cards.packed import MAX_COPIES, NATURALS, NO_CARDS, NO_RANKS, ONE_DIGIT, Cards
from simcore.engine.dealing import draw_card, draw_cards, table_threes
from simcore.engine.faults import Fault, Reason, fault
from simcore.engine.history import remember
from simcore.engine.pile_order import clear_pile, put_on_pile, remove_takeable
from simcore.engine.rulebook.discarding import can_avoid_going_out
from simcore.engine.rulebook.going_out import goes_out, is_concealed
from simcore.engine.rulebook.special_hands import judge_special, special_value
from simcore.engine.rulebook.talons import earns_talon
from simcore.engine.state import (
    CONCEALED,
    FAULT,
    IN_PLAY,
    SPECIAL_HAND,
    STOCK_OUT,
    WENT_OUT,
    Game,
    Move,
    PastTurn,
)
from simcore.engine.view import View, view_of
from simcore.jit import cold, inline, outline

# Starting the turn.


@inline
def prepare(game: Game, keep_three: bool) -> None:
    """Pick up a waiting talon, table the bonus threes in hand, and note the ranks that are closed.

    With `last_three_stays`, this can end the deal.
    """
    table = game.table
    if table.seats[table.seat].packet_size:
        _pick_up_packet(game)
    table_threes(game, table.seat, keep_three, drew_in_turn=table.stock > 0)
    if table.rules.canasta_closes_rank:
        close_ranks(game)


@inline
def _pick_up_packet(game: Game) -> None:
    index = game.table.seat
    game.hands[index] += game.packets[index]
    game.packets[index] = NO_CARDS
    game.table.seats[index].packet_size = 0


@inline
def start_with_foot(game: Game) -> None:
    """Start a turn of Hand and Foot: a player with no cards picks up the foot, which can end the deal."""
    if not game.hands[game.table.seat]:
        _pick_up_foot(game)


@outline
def _pick_up_foot(game: Game) -> None:
    index = game.table.seat
    _pick_up_packet(game)
    table_threes(game, index, keep_one=False, drew_in_turn=False)
    game.table.seats[index].hand_size = game.hands[index].size
    if game.hands[index].size < 2:
        game.ending = STOCK_OUT


@outline
def close_ranks(game: Game) -> None:
    """Set `table.closed` to the natural ranks in which a side other than the one in turn has a canasta."""
    table = game.table
    table.closed = NO_RANKS
    for side in range(table.rules.sides):
        if side != table.side:
            table.closed |= table.sides[side].melds.canastas & NATURALS


# Taking the pile, or drawing.


@inline
def take_pile(game: Game, view: View, take: Melds) -> View:
    """Lay the cards of a legal `take`, pick up the rest of the pile, and return the player's new view."""
    table = game.table
    after = view.after_take(take)
    seat = table.seats[table.seat]
    result = game.result.sides[table.side]
    top = Cards.of(table.top)
    taken = view.takeable
    threes = taken.only(table.rules.bonus_threes)
    result.pile_takes += 1
    result.cards_taken += taken.size
    table.sides[table.side].threes += threes
    laid_from_hand = take.cards - top
    seat.known = seat.known.without(laid_from_hand) + taken - top - threes
    game.taken_pile, game.taken_top = table.pile, table.top
    if table.rules.hand_and_foot:
        remove_takeable(table)
    else:
        clear_pile(table)
    return after


@inline
def draw(game: Game, keep_three: bool) -> bool:
    """Draw from the stock, and table any bonus threes. Return False if that ends the deal."""
    seat = game.table.seat
    before = game.hands[seat]
    if game.table.stock == 0:
        return False
    game.hands[seat] = before + draw_card(game)
    if game.table.rules.draw == 2 and game.table.stock:
        game.hands[seat] += draw_card(game)
    table_threes(game, seat, keep_three, drew_in_turn=True)
    # While the stock lasts every three is replaced, so the cards need counting only once it is empty.
    return game.table.stock > 0 or (game.hands[seat].size > before.size and game.ending == IN_PLAY)


@inline
def may_show_special(view: View, take: Melds) -> bool:
    """Return whether the player drew from the stock, and now holds a special hand that may be shown."""
    return not view.rules.hand_and_foot and view.rules.special_hands and not take and not judge_special(view)


# Asking the partner for permission to go out.


def may_ask(view: View) -> bool:
    """Return whether the player has a partner, and could obey a no by ending the turn some other way."""
    if view.rules.hand_and_foot:  # There he asks before he takes the pile, so he could always draw instead.
        return view.partner != view.seat
    return view.partner != view.seat and can_avoid_going_out(view)


@inline
def must_ask(view: View) -> bool:
    """Return whether a player who may ask has no choice about it."""
    return view.rules.hand_and_foot and view.rules.must_ask


def ask_partner(game: Game, view: View) -> View:
    """Make the partner the seat in turn, until `hear_partner`, and return the partner's view."""
    table = game.table
    partner = view.partner
    if table.rules.hand_and_foot:
        view = view_of(game)  # A take has not been shown yet.
    table.seats[table.seat].hand_size = view.hand.size
    table.seat = partner
    return View(table, game.hands[partner], view.melds, view.took)


def hear_partner(game: Game, permitted: bool) -> None:
    """Note the partner's answer, and give the turn back to the player who asked."""
    table = game.table
    rules = table.rules
    table.seat = (table.seat + rules.players - rules.sides) % rules.players
    table.refused = not permitted
    game.partner_answer = 1 if permitted else -1


# Walking into the foot.


@inline
def with_play(game: Game, move: Move, laid: Melds, discard: int) -> Move:
    """Return the move so far with the answer to PLAY, whose cards come from the foot if the player has walked."""
    if game.table.rules.hand_and_foot and game.table.has_walked:
        return Move(move.take, move.meld, discard, foot_meld=laid)
    return Move(move.take, laid, discard, keep_three=move.keep_three)


@outline
def walk(game: Game, view: View) -> None:
    """Put the cards that emptied the hand on the table, and pick up the foot. That can end the deal."""
    table = game.table
    seat, side = table.seats[table.seat], table.sides[table.side]
    has_opened = not side.melds
    side.melds = view.melds
    game.hands[table.seat] = seat.known = NO_CARDS
    seat.has_melded = table.has_walked = True
    if has_opened:
        _note_opening(game, view.took, seat.turns + 1)
    _pick_up_foot(game)
    game.result.turns += game.ending != IN_PLAY


# Ending the turn. Each public function returns the move that was made.


@inline
def complete(game: Game, view: View, move: Move) -> Move:
    """Put a legal move on the table, and pass the turn on. `view` is from just before the discard."""
    table = game.table
    index = table.seat
    next_seat, next_side = view.next_seat, view.next_side
    seat, side = table.seats[index], table.sides[table.side]
    discard = Cards.of(move.discard)  # This is empty if the player laid every card.
    hand = view.hand - discard
    earlier_melds = side.melds
    is_going_out = goes_out(view)
    if is_going_out:
        game.ending = CONCEALED if is_concealed(view) else WENT_OUT
    game.result.turns += 1
    if table.keeps_history:
        if table.rules.hand_and_foot:
            _remember_turn(
                game, bool(move.take), (move.take + move.meld + move.foot_meld).cards, move.discard
            )
        else:
            _remember_turn(game, view.took, view.melds.cards - earlier_melds.cards, move.discard)

    if table.rules.hand_and_foot:
        table.has_walked = False
    put_on_pile(table, move.discard)
    table.refused = False
    game.hands[index] = hand
    side.melds = view.melds

    seat.turns += 1
    seat.known = seat.known.without(move.meld.cards + discard)
    seat.hand_size = hand.size
    seat.last_discard = move.discard
    if seat.discarded.count(move.discard) < (MAX_COPIES if table.rules.hand_and_foot else ONE_DIGIT):
        seat.discarded += discard
    # `|=` and `&` stand for `or` and `and` here, to save branches that the processor could not predict.
    seat.has_melded |= view.melds.all_cards != earlier_melds.all_cards
    if (not earlier_melds) & view.opened:
        _note_opening(game, view.took, seat.turns)
    if not is_going_out:
        table.seat, table.side = next_seat, next_side
    return move


@cold
def _remember_turn(game: Game, took: bool, laid: Cards, discard: int) -> None:
    """Add the turn that is ending to the history. Its discard is not yet on the pile."""
    table = game.table
    top = game.taken_top if took else table.top
    pile = game.taken_pile if took else table.pile
    remember(table.histories[table.seat], PastTurn(top, pile.size, took, laid, discard))


@outline
def _note_opening(game: Game, took_pile: bool, own_turn: int) -> None:
    """Count the opening that the seat in turn has just laid. The deal's nth opening earns the nth talon."""
    table = game.table
    rules = table.rules
    seat = table.seats[table.seat]
    result = game.result.sides[table.side]
    nth = table.openings
    result.openings += 1
    result.opening_turns += own_turn
    table.openings += 1
    partner = table.side
    while partner < rules.players:
        if partner != table.seat:
            table.seats[partner].turn_after_opening = table.seats[partner].turns + 1
        partner += rules.sides
    if not rules.hand_and_foot and game.ending == IN_PLAY and earns_talon(rules, nth, took_pile, table.stock):
        if rules.talons_from_stock:
            game.packets[table.seat] = draw_cards(game, rules.talons[nth])
        else:
            game.packets[table.seat] = game.dealt_talons[nth]
            game.dealt_talons[nth] = NO_CARDS
        seat.packet_size = game.packets[table.seat].size


def end_by_stock(game: Game, keep_three: bool) -> Move:
    """End the deal because the draw gave no card, or gave the three of `last_three_stays`."""
    _end_deal(game, STOCK_OUT)
    return Move(NOTHING, NOTHING, NO_CARD, passes=True, keep_three=keep_three)


def end_by_special_hand(game: Game, keep_three: bool) -> Move:
    """End the deal because the player shows a special hand."""
    game.special_value = special_value(game.table.rules, game.hands[game.table.seat])
    game.ending = SPECIAL_HAND
    game.result.turns += 1
    return Move(NOTHING, NOTHING, NO_CARD, special=True, keep_three=keep_three)


@inline
def end_by_fault(game: Game, problem: Fault, move: Move) -> Move:
    """Stop the game on an illegal move, and keep the move and its fault for the error message."""
    game.fault = problem
    game.move = move
    _end_deal(game, FAULT)
    return move


@inline
def end_by_refusing_pile(game: Game) -> Move:
    """Stop the game because the player left a pile that had to be taken."""
    return end_by_fault(game, fault(Reason.MUST_TAKE), Move(NOTHING, NOTHING, NO_CARD, passes=True))


@cold
def _end_deal(game: Game, ending: int) -> None:
    """Set `game.ending`. Being `cold`, this function tells the compiler that its callers' paths are rare."""
    game.ending = ending
