"""The pieces of a turn, in the order of play. Both `fused_loop` and `stepper` are built from them.

These functions change the game and judge nothing: their callers ask the rule book first.

During a turn, the cards that the player picks up from the pile or lays are only in the player's `View`. They
reach `game.hands` and the side's melds when `complete` ends the turn.
"""

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING, Melds
from simcore.cards.packed import MAX_COPIES, NATURALS, NO_CARDS, NO_RANKS, Cards
from simcore.engine.dealing import draw_card, draw_cards, table_threes
from simcore.engine.faults import Fault, Reason, fault
from simcore.engine.history import remember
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
from simcore.engine.view import View
from simcore.jit import cold, inline, outline

# Starting the turn.


@inline
def prepare(game: Game, keep_three: bool) -> None:
    """Pick up a waiting talon, table the bonus threes in hand, and note the ranks that are closed.

    With `last_three_stays`, this can end the deal.
    """
    table = game.table
    if table.seats[table.seat].talon_size:
        game.hands[table.seat] += game.waiting_talons[table.seat]
        game.waiting_talons[table.seat] = NO_CARDS
        table.seats[table.seat].talon_size = 0
    table_threes(game, table.seat, keep_three, drew_in_turn=table.stock > 0)
    if table.rules.canasta_closes_rank:
        close_ranks(game)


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
    threes = table.pile.only(table.rules.bonus_threes)
    result.pile_takes += 1
    result.cards_taken += table.pile.size
    table.sides[table.side].threes += threes
    laid_from_hand = take.cards - top
    seat.known = seat.known.without(laid_from_hand) + table.pile - top - threes
    game.taken_pile, game.taken_top = table.pile, table.top
    table.pile, table.top = NO_CARDS, NO_CARD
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
    return view.rules.special_hands and not take and not judge_special(view)


# Asking the partner for permission to go out.


def may_ask(view: View) -> bool:
    """Return whether the player has a partner, and could obey a no by ending the turn some other way."""
    return view.partner != view.seat and can_avoid_going_out(view)


def ask_partner(game: Game, view: View) -> View:
    """Make the partner the seat in turn, until `hear_partner`, and return the partner's view."""
    table = game.table
    partner = view.partner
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
        _remember_turn(game, view.took, view.melds.cards - earlier_melds.cards, move.discard)

    table.pile += discard
    table.top = move.discard
    table.refused = False
    game.hands[index] = hand
    side.melds = view.melds

    seat.turns += 1
    seat.known = seat.known.without(move.meld.cards + discard)
    seat.hand_size = max(view.hand.size - 1, 0)
    seat.last_discard = move.discard
    if seat.discarded.count(move.discard) < MAX_COPIES:
        seat.discarded += discard
    # `|=` and `&` stand for `or` and `and` here, to save branches that the processor could not predict.
    seat.has_melded |= view.melds.cards != earlier_melds.cards
    if (not earlier_melds) & view.opened:
        _note_opening(game, view.took)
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
def _note_opening(game: Game, took_pile: bool) -> None:
    """Count the opening that the seat in turn has just laid. The deal's nth opening earns the nth talon."""
    table = game.table
    rules = table.rules
    seat = table.seats[table.seat]
    result = game.result.sides[table.side]
    nth = table.openings
    result.openings += 1
    result.opening_turns += seat.turns
    table.openings += 1
    partner = table.side
    while partner < rules.players:
        if partner != table.seat:
            table.seats[partner].turn_after_opening = table.seats[partner].turns + 1
        partner += rules.sides
    if game.ending == IN_PLAY and earns_talon(rules, nth, took_pile, table.stock):
        if rules.talons_from_stock:
            game.waiting_talons[table.seat] = draw_cards(game, rules.talons[nth])
        else:
            game.waiting_talons[table.seat] = game.dealt_talons[nth]
            game.dealt_talons[nth] = NO_CARDS
        seat.talon_size = game.waiting_talons[table.seat].size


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
