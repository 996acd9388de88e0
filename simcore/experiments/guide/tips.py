"""Test every tip under one table's rules, for `guide`.

A player who follows a tip meets the same player ignoring it. That takes half the games of a test against a third party.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from simcore.execution.matchup import Matchup, Terms
from simcore.execution.sums import Sums
from simcore.experiments.framework import measures
from simcore.experiments.tips import suited_tips
from simcore.experiments.tips.files import Tip
from simcore.plugins.strategy import Strategy
from simcore.stats.intervals import FIXED
from simcore.stats.verdicts import verdict

TIP_COLUMNS = [
    "tip",
    "says",
    "verdict",
    "why",
    "effect",
    "effect_low",
    "effect_high",
    "games",
    "follow",
    "instead",
]
DOES_NOT_APPLY = "does-not-apply"
_VERDICTS = {"first": "helps", "second": "hurts", "equal": "negligible", "undecided": "undecided"}


class TipTest(NamedTuple):
    """One tip, and how it is to be tested."""

    tip: Tip
    matchup: Matchup
    why_not: str
    """Why the tip does not apply under these rules, or "" if it may."""

    @property
    def matchups(self) -> list[Matchup]:
        """Those to play. From an uneven start, the second shows what is won without the tip."""
        if self.why_not:
            return []
        par = replace(self.matchup, first=self.matchup.second)
        return [self.matchup, par] if any(self.matchup.start_scores) else [self.matchup]


def tip_tests(players: Sequence[Strategy], terms: Terms) -> list[TipTest]:
    """Return a test of each installed tip, by the first of these players that has its parameters."""
    tests = []
    for tip in suited_tips(terms.rules, players[-1]):
        able = [player for player in players if tip.parameters <= player.plugin.parameters.keys()]
        if not able:
            continue
        matchup = replace(terms, start_scores=tip.start_scores).matchup(*tip.players(able[0]))
        tests.append(TipTest(tip, matchup, _why_not(tip, able[-1], matchup)))
    return tests


def _why_not(tip: Tip, player: Strategy, matchup: Matchup) -> str:
    rules = matchup.rules
    idle = player.with_values(tip.both).without_effect(rules)
    if tip.follow.keys() <= idle.keys():
        return idle[next(iter(tip.follow))]
    if tip.start_scores and (not tip.applies(rules.options) or max(tip.start_scores) >= rules.options.target):
        return "it speaks of a score or a minimum that these rules do not have"
    return ""


def tip_rows(tests: Sequence[TipTest], played: dict[str, Sums]) -> pd.DataFrame:
    """Return a row for each tip whose games are in `played`, which is by matchup key. The most helpful comes first."""
    corrected = FIXED.shared_by(sum(not test.why_not for test in tests))
    rows = []
    for tip, matchup, why_not in (test for test in tests if all(one.key in played for one in test.matchups)):
        said, effect, games = DOES_NOT_APPLY, (0.0, 0.0, 0.0), 0
        if not why_not:
            sums, par = played[matchup.key], played.get(replace(matchup, first=matchup.second).key)
            games = sums.total("games")
            if measures.is_same_play(sums, par):
                why_not = f"it never changed a move in {games:,} games under these rules"
            else:
                said, effect = (
                    _VERDICTS[verdict(measures.edge(sums, par, corrected))],
                    measures.edge(sums, par),
                )
        rows.append(
            (tip.name, tip.says, said, why_not, *effect, games, matchup.first.label, matchup.second.label)
        )
    return pd.DataFrame(rows, columns=TIP_COLUMNS).sort_values(
        "effect", ascending=False, kind="stable", ignore_index=True
    )
