"""Measure how often two versions of a strategy would play differently in the same positions.

Each version is given as a matchup whose first team it is. `shadow_games` plays the games.
"""

import functools

from simcore.engine.state import FAULT
from simcore.execution.failures import fault_lines, illegal_move, let_strategies_play
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.jit import compiled
from simcore.messages.errors import StrategyFailure
from simcore.messages.text import printable
from simcore.observers.shadow_games import Shadow, shadow_game


def share_of_changed_deals(matchup: Matchup, other: Matchup, games: int) -> tuple[float, int | None]:
    """Return the share of the matchup's deals in which `other` would have made some different move.

    The second value is the number of the first game with such a deal, or None if there is none.
    """
    shadow, first_differing_game = _play_shadowed(matchup, matchup, other, games)
    return shadow.differing_deals / max(shadow.deals, 1), first_differing_game


def agreement_rate(matchup: Matchup, one: Matchup, other: Matchup, games: int) -> float | None:
    """Return how often the matchup's first team plays as `one` does, where `one` and `other` differ.

    That is a share of the turns that the two would play differently, or None if there is no such turn.
    """
    shadow, _ = _play_shadowed(matchup, one, other, games)
    return shadow.turns_as_one / shadow.differing_turns if shadow.differing_turns else None


def _play_shadowed(matchup: Matchup, one: Matchup, other: Matchup, games: int) -> tuple[Shadow, int | None]:
    """Play the matchup's first games. Return the counts, and the first game in which the versions differ."""
    loaded = LoadedMatchup(matchup)
    # These own the memory to which the line-ups point, so they must live until the games are played.
    loaded_one, loaded_other = LoadedMatchup(one), LoadedMatchup(other)
    shadow = Shadow(one=loaded_one.batch.lineup, other=loaded_other.batch.lineup, one_plays=one is matchup)

    def describe_turn(number: int) -> str:
        replay = printable(matchup.command("replay", "--game", str(number)))
        return f"It is {printable(other.first.label)}, on a position from game {number}:\n  {replay}"

    first_differing_game = None
    for number in range(games):
        play = functools.partial(
            compiled(shadow_game, "the comparison of moves"), loaded.batch, shadow, number
        )
        let_strategies_play(play, loaded.game, functools.partial(describe_turn, number))
        if loaded.game.ending == FAULT:
            raise illegal_move(loaded, number)
        if shadow.illegal_trial.ending == FAULT:
            details = "\n  ".join(fault_lines(shadow.illegal_trial, matchup.rules.options))
            raise StrategyFailure(f"A strategy made an illegal move.\n  {details}\n{describe_turn(number)}")
        if first_differing_game is None and shadow.differing_deals:
            first_differing_game = number
    return shadow, first_differing_game
