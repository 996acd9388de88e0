"""Play a matchup's games a turn at a time, for an observer to watch. All of this module is compiled.

The fused loop keeps only each game's result. Whatever needs more, such as a record of each turn or a table of facts,
is a subclass of `Observer`. `simcore.execution.watching` runs one from Python.
"""

from simcore.engine.batch import Batch, start_numbered_game
from simcore.engine.state import FAULT, Action, Game, Phase
from simcore.engine.step import advance, apply, strategy_action
from simcore.engine.stepper import PROCEED, awaits_player, pending
from simcore.jit import Block


class Observer(Block):
    """A subclass declares fields for its notes, and overrides the methods for the moments that it cares about.

    It must not change the game that it is shown, but may play on a copy.
    """

    label = "an observer"
    """How the user is told that it is being compiled."""

    def before_game(self, batch: Batch) -> None:
        """This may change `batch.start_scores`."""

    def after_dealing(self, game: Game) -> None:
        pass

    def before_turn(self, game: Game) -> None:
        pass

    def follows_turn(self, game: Game) -> bool:
        """Return whether the coming turn is to be played a decision at a time, which is slower, for `before_action`."""
        return False

    def before_action(self, game: Game, action: Action) -> None:
        """The strategy has chosen this answer to the question of `game.phase`. It has not been judged yet."""

    def after_turn(self, game: Game) -> None:
        """The turn was legal, and is in `game.move`."""

    def after_scoring(self, game: Game) -> None:
        """The deal's points are in the totals, and its statistics in `game.result`."""

    def is_full(self) -> bool:
        """Return whether the walk must pause, because there is no room for further notes."""
        return False


def walk(batch: Batch, observer: Observer, end: int, stride: int) -> bool:
    """Play on from where `batch.game` stands, and then every `stride`th game that comes before number `end`.

    Return True if the observer made it pause. An illegal move ends it, and so does `batch.stop`.
    """
    game = batch.game
    while game.ending != FAULT and not batch.stop:
        phase = pending(game).phase
        if phase == Phase.GAME_OVER and game.number + stride >= end:
            break
        if observer.is_full():
            return True
        if phase == Phase.GAME_OVER:
            observer.before_game(batch)
            start_numbered_game(batch, game, game.number + stride)
        elif phase == Phase.DEAL:
            advance(game)
            observer.after_dealing(game)
        elif phase == Phase.TURN:
            observer.before_turn(game)
            if observer.follows_turn(game):
                _follow_turn(game, observer)
            else:
                advance(game)
            if game.ending != FAULT:
                observer.after_turn(game)
        else:
            advance(game)
            observer.after_scoring(game)
    return False


def _follow_turn(game: Game, observer: Observer) -> None:
    apply(game, PROCEED)
    while awaits_player(game):
        action = strategy_action(game)
        observer.before_action(game, action)
        apply(game, action)
