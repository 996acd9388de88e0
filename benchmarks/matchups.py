"""The matchup that most benchmarks play."""

from simcore.execution.matchup import Matchup, Terms
from simcore.plugins.loading import load_team
from simcore.rules.loading import load_rules


def self_play(strategy: str, rules: str, seed: int) -> Matchup:
    """Return the matchup of a strategy against itself."""
    team = load_team(strategy)
    return Terms(load_rules(rules), seed).matchup(team, team)
