"""Measure how often two versions of a strategy would play differently in the same positions.

Each version is given as a matchup whose first team it is. While a game is played, the two versions shadow the first
strategy's side: each plays that side's turns on a copy of the game, so the game itself is not disturbed.
"""

from simcore.engine.batch import is_first_teams_turn
from simcore.engine.state import FAULT, Game, Move, Player
from simcore.engine.step import advance
from simcore.engine.walker import Observer
from simcore.execution.failures import as_guest, fault_lines
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.execution.watching import walker_for, watch
from simcore.jit import Row, row
from simcore.jit.intrinsics import copy_bytes
from simcore.messages.errors import StrategyFailure
from simcore.rules.options import MAX_PLAYERS


def share_of_changed_deals(matchup: Matchup, other: Matchup, games: int) -> tuple[float, int | None]:
    """Return the share of the matchup's deals in which `other` would have made some different move.

    The second value is the number of the first game with such a deal, or None if there is none.
    """
    shadow = _play_shadowed(matchup, matchup, other, games)
    first_game = shadow.first_differing_game if shadow.differing_deals else None
    return shadow.differing_deals / max(shadow.deals, 1), first_game


def agreement_rate(matchup: Matchup, one: Matchup, other: Matchup, games: int) -> float | None:
    """Return how often the matchup's first team plays as `one` does, where `one` and `other` differ.

    That is a share of the turns that the two would play differently, or None if there is no such turn.
    """
    shadow = _play_shadowed(matchup, one, other, games)
    return shadow.turns_as_one / shadow.differing_turns if shadow.differing_turns else None


def _play_shadowed(matchup: Matchup, one: Matchup, other: Matchup, games: int) -> "_Shadow":
    """Play the matchup's first games, and return the counts."""
    loaded = LoadedMatchup(matchup)
    # These own the memory to which the line-ups point, so they must live until the games are played.
    loaded_one, loaded_other = LoadedMatchup(one), LoadedMatchup(other)
    shadow = _Shadow(one=loaded_one.batch.lineup, other=loaded_other.batch.lineup, one_plays=one is matchup)
    watch(loaded, shadow, range(games), guest=other.first.label)
    if shadow.illegal_trial.ending == FAULT:
        details = "\n  ".join(fault_lines(shadow.illegal_trial, matchup.rules.options))
        raise StrategyFailure(
            f"A strategy made an illegal move.\n  {details}\n{as_guest(loaded, other.first.label)}"
        )
    return shadow


class _Shadow(Observer):
    """Two versions of the first strategy, and counts of where they differ. Its methods are compiled."""

    label = "the comparison of moves"

    one: Row[Player] = row(MAX_PLAYERS)
    """A line-up, as in a `Batch`, in which the first strategy is one of the versions."""
    other: Row[Player] = row(MAX_PLAYERS)
    one_plays: bool
    """Whether `one` is the version that really plays. Only a deal's first differing turn is then counted."""
    trial: Game
    """The copy on which a version plays."""
    illegal_trial: Game
    """The copy on which a version's move was illegal. Its `ending` is FAULT if there is one."""
    is_shadowed_turn: bool
    ones_move: Move
    others_move: Move
    deal_differs: bool
    deals: int
    differing_deals: int
    """The deals in which the two would have played some turn differently."""
    first_differing_game: int
    differing_turns: int
    turns_as_one: int
    """The differing turns in which the move really played was the move of `one`."""

    def before_turn(self, game: Game) -> None:
        self.is_shadowed_turn = is_first_teams_turn(game) and not (self.one_plays and self.deal_differs)
        if self.is_shadowed_turn:
            self.others_move = _would_play(game, self, self.other)
            if not self.one_plays:
                self.ones_move = _would_play(game, self, self.one)

    def after_turn(self, game: Game) -> None:
        ones_move = game.move if self.one_plays else self.ones_move
        if self.is_shadowed_turn and ones_move != self.others_move:
            self.deal_differs = True
            self.differing_turns += 1
            self.turns_as_one += game.move == ones_move

    def after_scoring(self, game: Game) -> None:
        if not self.differing_deals:
            self.first_differing_game = game.number
        self.deals += 1
        self.differing_deals += self.deal_differs
        self.deal_differs = False

    def is_full(self) -> bool:
        return self.illegal_trial.ending == FAULT


PROGRAM = walker_for(_Shadow)


def _would_play(game: Game, shadow: _Shadow, lineup: Row[Player]) -> Move:
    """Return the move that `lineup` would play, on a copy with the same scratch memory and random state."""
    shadow.trial = game
    side = game.table.side
    for seat in range(side, game.table.rules.players, game.table.rules.sides):
        player = lineup[seat - side]  # In a line-up, the first strategy has the seats of side 0.
        copy_bytes(player.scratch, game.players[seat].scratch, player.scratch_bytes)
        shadow.trial.players[seat] = player
    advance(shadow.trial)
    if shadow.trial.ending == FAULT:
        shadow.illegal_trial = shadow.trial
    return shadow.trial.move
