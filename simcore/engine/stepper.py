"""Play a game one decision at a time. `pending` says what the game waits for, and `play_action` supplies it.

A game goes through these phases. Those in brackets are skipped unless the player has that choice.

    DEAL -> TURN -> [KEEP_THREE] -> TAKE -> [SHOW_SPECIAL] -> PLAY -> [ASK -> PERMIT] -> TURN ...

A partner's no leads from PERMIT back to PLAY. In Hand and Foot it leads back to TAKE if the play took the pile,
`must_ask` skips ASK, and a PLAY that lays the whole hand is followed by another, from the foot. The end of a deal leads
to SCORE, and from there to DEAL or GAME_OVER. An illegal action leads to FAULT, which is final, so try a person's
action on a copy first.

All that the stepper remembers is in the `Game`, so a copy resumes where the original stood. At a TURN pause,
`fused_loop` may play the turn or the rest of the deal instead, and the stepper can go on from there.
"""

from dataclasses import dataclass

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING, Melds
from simcore.engine import turn
from simcore.engine.dealing import deal
from simcore.engine.game import deal_next, next_first_seat, settle_deal
from simcore.engine.rulebook.going_out import goes_out, walks
from simcore.engine.rulebook.legality import judge_play
from simcore.engine.rulebook.pile import judge_take, must_take
from simcore.engine.rulebook.special_hands import is_keeping_three, may_keep_three
from simcore.engine.state import DRAW, FAULT, IN_PLAY, Action, Game, Move, Phase
from simcore.engine.view import View, view_of
from simcore.jit import Value, inline, outline

NO_SEAT = -1

# These are the actions that lay no cards. `Action` describes those that do.
YES = Action(NOTHING, 1)
NO = Action(NOTHING, 0)
DRAW_FROM_STOCK = Action(NOTHING, 0)
PROCEED = Action(NOTHING, 0)
"""The action at DEAL, TURN and SCORE, where no player has anything to decide."""
DEAL_AS_STACKED = Action(NOTHING, 1)
"""The action at DEAL that deals `game.deck` as the caller has filled it, with no shuffle."""


@dataclass(frozen=True, slots=True)
class Pending(Value):
    """The `Phase` in which a game waits, and the seat that it waits for or that is at fault."""

    phase: int
    seat: int
    """This is NO_SEAT at DEAL, SCORE and GAME_OVER. At PERMIT it is the partner who was asked."""


@inline
def pending(game: Game) -> Pending:
    """Return what the game waits for, and from which seat."""
    if game.phase == Phase.DEAL or game.phase == Phase.GAME_OVER:
        return Pending(game.phase, NO_SEAT)
    # The end of a deal is read from `game.ending`, so that the fused turn need not keep the phase.
    if game.ending == IN_PLAY:
        return Pending(game.phase, game.table.seat)
    if game.ending == FAULT:
        return Pending(Phase.FAULT, game.table.seat)
    return Pending(Phase.SCORE, NO_SEAT)


@inline
def awaits_player(game: Game) -> bool:
    """Return whether the game is in the middle of a turn, waiting for a player's decision."""
    return pending(game).phase <= Phase.SHOW_SPECIAL


def pending_view(game: Game) -> View:
    """Return the view of the seat that the game waits for, with any take of this turn included."""
    view = view_of(game)
    take = game.move.take
    if not take or not awaits_player(game):
        return view
    if view.rules.hand_and_foot:
        return view if game.table.has_walked or game.phase == Phase.PERMIT else view.after_take(take)
    hand = view.hand
    if game.phase != Phase.PERMIT:  # The partner's hand is not changed by the take.
        picked_up = game.taken_pile - game.taken_pile.only(view.rules.bonus_threes)
        hand = hand + picked_up - take.cards
    return View(game.table, hand, view.melds + take, True)


@inline
def planned_melds(game: Game) -> Melds:
    """Return the cards of the latest answer to PLAY."""
    return game.move.foot_meld if game.table.rules.hand_and_foot and game.table.has_walked else game.move.meld


@outline
def play_action(game: Game, action: Action) -> None:
    """Judge the action that the game waits for, play it, and go on to the next pause.

    `game.move` collects the actions of a turn, and holds the whole move once the turn is over.
    """
    phase = pending(game).phase
    says_yes = action.choice != 0
    if phase == Phase.DEAL:
        _deal(game, action == DEAL_AS_STACKED)
    elif phase == Phase.TURN:
        _start_turn(game)
    elif phase == Phase.KEEP_THREE:
        _prepare(game, says_yes)
    elif phase == Phase.TAKE and action.laid:
        _take(game, action.laid)
    elif phase == Phase.TAKE:
        _draw(game)
    elif phase == Phase.SHOW_SPECIAL:
        _show_special(game, says_yes)
    elif phase == Phase.PLAY:
        _lay_and_discard(game, action.laid, action.choice)
    elif phase == Phase.ASK:
        _ask(game, says_yes)
    elif phase == Phase.PERMIT:
        _permit(game, says_yes)
    elif phase == Phase.SCORE:
        settle_deal(game)
    else:
        raise ValueError("the game has ended, so it takes no more actions")


def enter_turn(game: Game, has_drawn: bool) -> None:
    """Pause a position that was set up by hand in the middle of a turn: before the draw, or just after it.

    The player is taken to have picked up any talon and tabled the threes, so a three in hand is one kept.
    """
    game.move = Move(NOTHING, NOTHING, NO_CARD, keep_three=is_keeping_three(view_of(game)))
    game.table.has_walked = False
    if has_drawn:
        _pause_after_draw(game)
    else:
        game.phase = Phase.TAKE


def _deal(game: Game, is_stacked: bool) -> None:
    if is_stacked:
        game.shuffled = game.table.rules.deck_size
        deal(game, next_first_seat(game))
    else:
        deal_next(game)


def _start_turn(game: Game) -> None:
    game.partner_answer = 0
    game.move = Move(NOTHING, NOTHING, NO_CARD)
    if may_keep_three(view_of(game)):
        game.phase = Phase.KEEP_THREE
    else:
        _prepare(game, False)


def _prepare(game: Game, keep_three: bool) -> None:
    game.move = Move(NOTHING, NOTHING, NO_CARD, keep_three=keep_three)
    if game.table.rules.hand_and_foot:
        turn.start_with_foot(game)
    elif game.table.rules.turn_has_preliminaries:
        turn.prepare(game, keep_three)
    game.phase = Phase.TAKE
    if game.ending != IN_PLAY:
        game.move = turn.end_by_stock(game, keep_three)


def _take(game: Game, take: Melds) -> None:
    view = view_of(game)
    problem = judge_take(view, take)
    if problem:
        turn.end_by_fault(game, problem, Move(take, NOTHING, NO_CARD))
        return
    if not view.rules.hand_and_foot:
        turn.take_pile(game, view, take)
    game.move = Move(take, NOTHING, NO_CARD, keep_three=game.move.keep_three)
    game.phase = Phase.PLAY


def _draw(game: Game) -> None:
    if must_take(view_of(game)):
        turn.end_by_refusing_pile(game)
    elif turn.draw(game, game.move.keep_three):
        _pause_after_draw(game)
    else:
        game.move = turn.end_by_stock(game, game.move.keep_three)


def _pause_after_draw(game: Game) -> None:
    game.phase = Phase.SHOW_SPECIAL if turn.may_show_special(view_of(game), NOTHING) else Phase.PLAY


def _show_special(game: Game, shows: bool) -> None:
    if shows:
        game.move = turn.end_by_special_hand(game, game.move.keep_three)
    else:
        game.phase = Phase.PLAY


def _lay_and_discard(game: Game, laid: Melds, discard: int) -> None:
    """Judge the rest of the turn, and play it. If it goes out, first offer to ask the partner."""
    view = pending_view(game)
    game.move = turn.with_play(game, game.move, laid, discard)
    problem = judge_play(view, laid, discard)
    if problem:
        turn.end_by_fault(game, problem, game.move)
    elif goes_out(view.after(laid)) and turn.may_ask(view):
        game.phase = Phase.ASK
        if turn.must_ask(view):
            _ask(game, True)
    else:
        _complete(game)


def _ask(game: Game, asks: bool) -> None:
    if asks:
        turn.ask_partner(game, pending_view(game))
        game.phase = Phase.PERMIT
    else:
        _complete(game)


def _permit(game: Game, permitted: bool) -> None:
    turn.hear_partner(game, permitted)
    game.phase = Phase.PLAY
    if permitted:
        _complete(game)
    elif game.table.rules.hand_and_foot and game.move.take and not game.table.has_walked:
        game.move, game.phase = DRAW, Phase.TAKE


def _complete(game: Game) -> None:
    """Put `game.move`, which has been judged legal, on the table."""
    after = pending_view(game).after(planned_melds(game))
    if after.rules.hand_and_foot:
        if after.took:
            turn.take_pile(game, view_of(game), game.move.take)
        if walks(after):
            turn.walk(game, after)
            game.phase = Phase.PLAY if game.ending == IN_PLAY else Phase.TURN
            return
    turn.complete(game, after, game.move)
    game.phase = Phase.TURN
