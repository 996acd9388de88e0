"""The engine a step at a time, for Python to record a game or to follow a record."""

from simcore.engine.dealing import deal, shuffle_to
from simcore.engine.game import ends_game, score_deal, score_of, start_game
from simcore.engine.rulebook.scoring import Score
from simcore.engine.state import Game
from simcore.engine.turn import play_move, play_turn
from simcore.jit import Block, Row, row
from simcore.rules.options import MAX_PLAYERS


class DealScores(Block):
    sides: Row[Score] = row(MAX_PLAYERS)


def deal_given(game: Game, first: int) -> None:
    """Deal `game.deck` as it lies. The game starts here if it has had no deal."""
    if game.result.deals == 0:
        start_game(game, first, 0)
    game.shuffled = game.table.rules.deck_size
    deal(game, first)


def finish_shuffle(game: Game) -> None:
    shuffle_to(game, game.table.rules.deck_size)


def play_chosen(game: Game) -> None:
    """Let the strategy in turn play, and leave its move in `game.move`."""
    game.answer = 0
    game.move = play_turn(game)


def play_given(game: Game) -> None:
    """Play `game.move`."""
    play_move(game, game.move)


def settle(game: Game, scores: DealScores) -> bool:
    """Score the deal that has ended. True if that ends the game."""
    for side in range(game.table.rules.sides):
        scores.sides[side] = score_of(game, side)
    score_deal(game)
    return ends_game(game)


def winner(totals: list[int]) -> int | None:
    """The side alone in the lead."""
    return totals.index(max(totals)) if totals.count(max(totals)) == 1 else None
