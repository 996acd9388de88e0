"""Rollouts to the end of the deal, after a move or after a reply to a question. All of this module is compiled."""

from simcore.cards.kinds import ACE, SEVEN, WILD_MELD
from simcore.engine.game import is_won_outright, score_of
from simcore.engine.state import FAULT, IN_PLAY, Game, Move
from simcore.engine.step import advance, apply, is_finished
from simcore.engine.stepper import PROCEED
from simcore.equity.self_play import NO_SIDE
from simcore.jit import Block, Row, row
from simcore.jit.blocks import ArrayOf
from simcore.jit.intrinsics import clear
from simcore.rules.options import MAX_PLAYERS
from simcore.search.hidden_cards import read_hands
from simcore.search.replies import make_reply
from simcore.search.rollouts import Decision, deal, make_move

ROLLOUTS_A_CALL = 128


class _Items(Block):
    """Some sides' canastas and items of the score, added up."""

    canastas: int
    natural_canastas: int
    canasta_points: int
    going_out_points: int
    three_points: int
    special_points: int
    meld_points: int
    stranded_points: int
    """The card points left in their hands."""
    penalties: int


class RolloutResult(Block):
    """How one rollout ended for the side that made the move."""

    is_over: bool
    """Whether this deal ended the game."""
    wins_game: bool
    loses_game: bool
    turns: int
    next_takes_pile: bool
    """Whether the next player took the pile straight after the move."""
    we_take_first: bool
    """Whether the side was the first to take the pile after the move."""
    they_take_first: bool
    goes_out: bool
    outright_winner: int
    """The side that won the game with a special hand, or NO_SIDE."""
    fined_for_sevens: bool
    """Whether it paid for three or more sevens in one hand."""
    fined_for_aces: bool
    fined_for_meld: bool
    """Whether it paid for an unfinished meld of sevens or aces."""
    fined_for_wild_meld: bool
    ours: _Items
    theirs: _Items
    totals: Row[int] = row(MAX_PLAYERS)
    """Every side's total after the deal."""


_ONE_WORD_FIELDS = list(RolloutResult.layout)[: RolloutResult.layout["ours"].offset]
COLUMNS = (*_ONE_WORD_FIELDS, *_Items.layout, *(f"their_{name}" for name in _Items.layout), "totals")
"""The names of a `RolloutResult`'s words. The last stands for one word for each side."""


class Rollouts(Block):
    """A move to try in a position, and the results of its rollouts."""

    decision: Decision
    hand_model: ArrayOf("float32", 2, False)  # type: ignore[valid-type]
    move: Move
    has_reply: bool
    """Whether the player gives the reply `says_yes` to `question`, which is a `Phase`. Only ASK then uses `move`."""
    question: int
    says_yes: bool
    results: Row[RolloutResult] = row(ROLLOUTS_A_CALL)


def roll_out(rollouts: Rollouts, first: int, count: int) -> None:
    """Play `count` rollouts from number `first`, and fill `results`. An illegal move stops them.

    With a count of 0, this only deals the hidden cards of number `first`.
    """
    decision = rollouts.decision
    read_hands(decision.dealer, rollouts.hand_model)
    deal(decision, first)
    for index in range(count):
        if index:
            deal(decision, first + index)
        if rollouts.has_reply:
            make_reply(decision, rollouts.move, rollouts.question, rollouts.says_yes)
        else:
            make_move(decision, rollouts.move)
        if not _finish_rollout(decision, rollouts.results[index]):
            return


def _finish_rollout(decision: Decision, result: RolloutResult) -> bool:
    """Play on from the end of the player's turn, and fill `result`. Return False if a move was illegal."""
    game = decision.game
    own_side = decision.dealer.position.table.side
    clear(result)
    _play_until_pile_is_taken(result, game, own_side)
    while game.ending == IN_PLAY:
        advance(game)
    if game.ending == FAULT:
        return False
    _note_fines(result, game, own_side)
    apply(game, PROCEED)  # This scores the deal.
    _note_scores(result, game, own_side)
    _note_outcome(result, game, own_side)
    return True


def _play_until_pile_is_taken(result: RolloutResult, game: Game, own_side: int) -> None:
    is_next_player = True
    while game.ending == IN_PLAY:
        side = game.table.side
        advance(game)
        if game.move.take:
            result.next_takes_pile = is_next_player
            result.we_take_first = side == own_side
            result.they_take_first = side != own_side
            return
        is_next_player = False


def _note_fines(result: RolloutResult, game: Game, own_side: int) -> None:
    score = score_of(game, own_side)
    if score.unfinished_melds:
        has_wild_meld = WILD_MELD in game.table.sides[own_side].melds.unfinished
        wild_fine = game.table.rules.unfinished_wild if has_wild_meld else 0
        result.fined_for_wild_meld = wild_fine > 0
        result.fined_for_meld = -score.unfinished_melds > wild_fine
    if score.held_sevens_and_aces:
        for seat in range(own_side, game.table.rules.players, game.table.rules.sides):
            result.fined_for_sevens |= game.hands[seat].count(SEVEN) >= 3
            result.fined_for_aces |= game.hands[seat].count(ACE) >= 3


def _note_scores(result: RolloutResult, game: Game, own_side: int) -> None:
    """Copy the figures of a deal that has been scored into `result`."""
    result.turns = game.result.turns
    result.goes_out = game.result.sides[own_side].outs > 0
    for side in range(game.table.rules.sides):
        scored, items = game.result.sides[side], result.ours if side == own_side else result.theirs
        result.totals[side] = scored.total
        items.canastas += scored.canastas
        items.natural_canastas += scored.natural_canastas
        items.canasta_points += scored.canasta_points
        items.going_out_points += scored.going_out_points
        items.three_points += scored.three_points
        items.special_points += scored.special_points
        items.meld_points += scored.meld_points
        items.stranded_points -= scored.hand_points
        items.penalties -= scored.penalty_points


def _note_outcome(result: RolloutResult, game: Game, own_side: int) -> None:
    """Note whether the deal ended the game, and how. The totals must be in `result` already."""
    result.is_over = result.wins_game = is_finished(game)
    result.outright_winner = NO_SIDE
    if is_won_outright(game):
        result.outright_winner = game.table.side
        result.wins_game = game.table.side == own_side
        result.loses_game = not result.wins_game
        return
    for side in range(game.table.rules.sides):
        if side != own_side:
            result.wins_game &= result.totals[own_side] > result.totals[side]
            result.loses_game |= result.is_over and result.totals[own_side] < result.totals[side]
