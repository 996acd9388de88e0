"""How often one setting of a strategy plays otherwise than another."""

import functools

from simcore.analysis.shadow_games import Shadow, shadow_game
from simcore.execution.failures import let_strategies_play
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.jit import compiled
from simcore.text import printable


def changed_deals(matchup: Matchup, other: Matchup, games: int) -> tuple[float, int | None]:
    """The share of deals in which `other`'s first team would have made a different move, and the first such game."""
    shadow, first = _shadowed(matchup, matchup, other, games)
    return shadow.differing_deals / max(shadow.deals, 1), first


def accord(matchup: Matchup, one: Matchup, other: Matchup, games: int) -> float | None:
    """Of the turns that `one` and `other` would play differently, the share that `matchup` plays as `one` does."""
    shadow, _ = _shadowed(matchup, one, other, games)
    return shadow.turns_as_one / shadow.differing_turns if shadow.differing_turns else None


def _shadowed(matchup: Matchup, one: Matchup, other: Matchup, games: int) -> tuple[Shadow, int | None]:
    venue, ones, others = LoadedMatchup(matchup), LoadedMatchup(one), LoadedMatchup(other)
    shadow, first = Shadow(one=ones.batch.lineup, other=others.batch.lineup, one_plays=one is matchup), None

    def describe(number: int) -> str:
        replay = matchup.command("replay", "--game", str(number))
        return (
            f"It is {printable(other.first.label)}, on a position from game {number}:\n  {printable(replay)}"
        )

    for number in range(games):
        play = functools.partial(compiled(shadow_game), venue.batch, shadow, number)
        let_strategies_play(play, venue.game, functools.partial(describe, number))
        if first is None and shadow.differing_deals:
            first = number
    return shadow, first
