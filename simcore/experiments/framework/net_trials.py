"""Measure a trained net against `club` under rules for which it was not trained.

A net can be strong under one house rule and hopeless under the next, so no result may rest on it unmeasured.
A trial takes about a second, has a seed of its own, and is kept in the cache.
"""

import json
from dataclasses import replace
from typing import NamedTuple

from simcore.execution.loaded_matchup import compile_all
from simcore.execution.matchup import Matchup, Terms, derived_seed
from simcore.execution.mode import default_size
from simcore.experiments.framework import measures
from simcore.experiments.framework.runner import on_threads
from simcore.jit import cache
from simcore.messages.progress import ProgressListener, reporting_to
from simcore.plugins.loading import load_strategy
from simcore.plugins.strategy import Strategy
from simcore.rules.loading import Rules
from simcore.stats.intervals import Estimate

STAND_IN = "club"
"""A trial is played against this strategy, which plays by rules of thumb and so needs no training."""
TRIAL_SEED = derived_seed(0, "net trial")
"""Every trial is dealt from this seed, so that it shares no deck with the experiment that quotes it."""

_MOST_ROTATIONS = 500
# The first few rotations show how long a game is. Long games get fewer rotations, to keep within these turns.
_FIRST_ROTATIONS = 10
_MOST_TURNS = 400_000


class NetTrial(NamedTuple):
    """How a strategy fared in a trial."""

    games: int
    win_rate: Estimate
    par: float
    """The share of the games that a side wins among equals."""

    @property
    def is_lost(self) -> bool:
        """Whether its opponent is the better player, as far as this trial shows."""
        return self.win_rate.value < self.par


def net_trial(strategy: Strategy, rules: Rules) -> NetTrial | None:
    """Return a strategy's trial under these rules, with none of the parameters that the user set.

    Return None if it has no net, if its net was trained for these rules, or in the interpreter.
    """
    if not strategy.net_note(rules):
        return None
    return trial(replace(strategy.without_search(rules), given={}), load_strategy(STAND_IN), rules)


def trial(strategy: Strategy, opponent: Strategy, rules: Rules) -> NetTrial | None:
    """Return how a strategy fares against another in a short match. In the interpreter, return None."""
    most_rotations = default_size("trial rotations", _MOST_ROTATIONS)
    if not most_rotations:
        return None
    matchup = Terms(rules, TRIAL_SEED).matchup(strategy, opponent)
    if stored := cache.TRIALS.read(matchup.key):
        games, win_rate = json.loads(stored)
    else:
        games, win_rate = _play(matchup, most_rotations)
        cache.TRIALS.write(matchup.key, json.dumps([games, win_rate]).encode())
    return NetTrial(games, Estimate(*win_rate), par=1 / matchup.sides)


def _play(matchup: Matchup, most_rotations: int) -> tuple[int, Estimate]:
    """Play a trial, and return the number of its games and the win rate."""
    compile_all([matchup])
    runner = on_threads(1)
    with reporting_to(ProgressListener()):  # These games are no part of the experiment's progress.
        (sums,) = runner.play([matchup], range(_FIRST_ROTATIONS))
        affordable = _FIRST_ROTATIONS * _MOST_TURNS // max(sums.total("turns"), 1)
        if affordable > _FIRST_ROTATIONS:
            sums += runner.play([matchup], range(_FIRST_ROTATIONS, min(affordable, most_rotations)))[0]
    return sums.total("games"), measures.win_rate(sums)


def weakness(strategy: Strategy, rules: Rules) -> str:
    """Return a sentence that says that a strategy lost its trial under these rules, or "" if it did not."""
    tried = net_trial(strategy, rules)
    if tried is None or not tried.is_lost:
        return ""
    verdict = "is weaker" if tried.win_rate.high < tried.par else "may be weaker"
    return f"{strategy.name} {verdict} than {STAND_IN} under these rules."


def trusted_adviser(strategy: Strategy, rules: Rules, work: str) -> tuple[Strategy, str, list[str]]:
    """Return who is to do some `work`, such as "this advice", with the caution and the notes for its result.

    The stand-in replaces plain `expert` if that lost its trial. Any other strategy is the user's own choice, and stays.
    """
    caution = weakness(strategy, rules)
    if not caution or strategy.label != "expert":
        return strategy, caution, []
    caution += f" So {work} comes from {STAND_IN}."
    return load_strategy(STAND_IN), caution, [net_trial_note(strategy, rules)]


def net_trial_note(strategy: Strategy, rules: Rules) -> str:
    """Return the strategy's `net_note`, followed by the outcome of its trial."""
    tried = net_trial(strategy, rules)
    if tried is None:
        return strategy.net_note(rules)
    value, low, high = (f"{100 * share:.0f}" for share in tried.win_rate)
    return (
        f"{strategy.net_note(rules)} In a trial of {tried.games:,} games against {STAND_IN} it won "
        f"{value} % ({low} to {high}), where an equal player would win {100 * tried.par:.0f} %."
    )
