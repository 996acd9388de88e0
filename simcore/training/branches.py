"""Let a learning strategy try another move in a copy of the game. All of this module is compiled.

Before each turn of self-play, the turn is first played in a copy, which is called a branch. If the strategy chooses
another move there than its best, the branch goes on until the same player has had his next turn. The branch and the
game have the same hands and the same stock, so the difference between them shows what the move was worth, with
little luck in it.

A strategy asks for this with two arrays in its notebook:

    line_of_play   one number, which says whether the game itself or a branch is in play
    branch_ends    a row for each branch in which the deal ended: the `mark`, whether the game ended, and the totals
"""

from simcore.engine.state import FAULT, IN_PLAY, Game
from simcore.engine.step import advance, is_finished
from simcore.jit import Block, inline, outline
from simcore.jit.blocks import ArrayOf

MAIN_LINE, TRYING, FOLLOWING = range(3)
"""The values of `line_of_play`. A branch starts at TRYING, and goes on only if the strategy changes it to FOLLOWING."""


class Branches(Block):
    """The strategy's arrays, and the branch in play."""

    mark: ArrayOf("int64", 1, True)  # type: ignore[valid-type]
    line_of_play: ArrayOf("int64", 1, True)  # type: ignore[valid-type]
    ends: ArrayOf("int64", 2, True)  # type: ignore[valid-type]
    end_count: int
    game: Game


@outline
def play_branch(branches: Branches, game: Game) -> None:
    """Play a branch of a game whose next turn is about to start."""
    if branches.end_count == len(branches.ends):
        return
    branches.game = game
    branch = branches.game
    branches.line_of_play[0] = TRYING
    advance(branch)
    if branches.line_of_play[0] == FOLLOWING:
        for _ in range(game.table.rules.players):
            if branch.ending == IN_PLAY:
                advance(branch)
        if branch.ending != IN_PLAY and branch.ending != FAULT:
            _score_and_log(branches)
    branches.line_of_play[0] = MAIN_LINE


@inline
def _score_and_log(branches: Branches) -> None:
    branch = branches.game
    advance(branch)
    logged = branches.ends[branches.end_count]
    branches.end_count += 1
    logged[0] = branches.mark[0]
    logged[1] = is_finished(branch)
    for side in range(branch.table.rules.sides):
        logged[2 + side] = branch.table.sides[side].total
