"""Start a rollout in which a question that takes a yes or a no gets a given reply. All of this module is compiled.

The question is whether to keep a three, whether to ask the partner, or whether to let the partner go out. The position
is always that of the player who replies.
"""

from simcore.cards.packed import Cards
from simcore.engine.random_streams import random_word
from simcore.engine.rulebook.melding import layable
from simcore.engine.solvers.going_out import going_out
from simcore.engine.state import DRAW, Move, Phase
from simcore.engine.step import apply_at, finish_turn
from simcore.engine.stepper import NO, YES, enter_turn
from simcore.engine.view import View, view_of
from simcore.jit import inline
from simcore.jit.intrinsics import mul_high
from simcore.search.hidden_cards import random_card
from simcore.search.rollouts import Decision, deal, make_move, play_up_to_asking, start_rollout

_MOST_EXCHANGES = 3000
# One in this many of the exchanges that make a hand worse is kept, so that the search does not get stuck.
_ODDS_OF_A_SETBACK = 16


def make_reply(decision: Decision, move: Move, question: int, says_yes: bool) -> None:
    """Play the turn of the latest deal, with this reply to the question. Only ASK has a use for `move`."""
    game = decision.game
    if question == Phase.KEEP_THREE:
        start_rollout(decision)
        game.phase = Phase.KEEP_THREE
    elif question == Phase.PERMIT:
        _let_partner_ask(decision)
    elif move == DRAW:
        make_move(decision, DRAW)
    else:
        start_rollout(decision)
        play_up_to_asking(game, move)
    apply_at(game, question, YES if says_yes else NO)
    finish_turn(game)


def _let_partner_ask(decision: Decision) -> None:
    """Start a rollout in which the partner holds a hand that can go out, and has just asked."""
    position = decision.dealer.position
    rules = position.table.rules
    asker = (position.table.seat + rules.players - rules.sides) % rules.players
    given = position.hands[asker]
    position.hands[asker] = _hand_that_goes_out(decision, asker)
    deal(decision, decision.number)
    position.hands[asker] = given

    start_rollout(decision)
    game = decision.game
    game.table.seat = asker
    enter_turn(game, True)
    view = view_of(game)
    out = going_out(view)
    if out:
        play_up_to_asking(game, Move(game.move.take, out, view.after(out).hand.kinds.lowest))
        apply_at(game, Phase.ASK, YES)


def _hand_that_goes_out(decision: Decision, asker: int) -> Cards:
    """Return the asker's hand in the latest deal, with cards exchanged for unseen ones until it can go out.

    That he can is all that the question tells his partner. Dealing again until it is so would take far too long.
    """
    position, dealt = decision.dealer.position, decision.dealer.dealt
    known = position.hands[asker]
    hand = dealt.hands[asker]
    unseen = view_of(position).unseen - (hand - known)
    unseen -= unseen.only(dealt.table.rules.bonus_threes)
    dealt.table.seat = asker
    melds = view_of(dealt).melds
    for exchange in range(_MOST_EXCHANGES):
        view = View(dealt.table, hand, melds, False)
        if going_out(view) or hand == known or not unseen:
            break
        key = random_word(decision.dealer.random_state, exchange)
        old, new = random_card(hand - known, random_word(key, 0)), random_card(unseen, random_word(key, 1))
        is_no_worse = _stuck_cards(View(dealt.table, hand - old + new, melds, False)) <= _stuck_cards(view)
        if is_no_worse or mul_high(random_word(key, 2), _ODDS_OF_A_SETBACK) == 0:
            hand, unseen = hand - old + new, unseen - new + old
    return hand


@inline
def _stuck_cards(view: View) -> int:
    """Return about how many cards of the hand cannot be laid. One may stay, as the discard."""
    return max(view.hand.size - view.hand.wilds - layable(view).naturals.size, 1)
