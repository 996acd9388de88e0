"""The options that decide an experiment's games, as the user gave them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from simcore.plugins.strategy import Team
from simcore.rules.loading import Rules, load_rules
from simcore.running.matchup import Matchup, read_seed, read_start_scores


@dataclass(frozen=True)
class Terms:
    rules: Any = "classic"
    set: Mapping[str, Any] | None = None
    games: Any = None
    precision: Any = None
    until_decided: bool = False
    seed: Any = 0
    start_scores: Any = None

    def read_rules(self) -> Rules:
        return load_rules(self.rules, self.set)

    def matchup(self, rules: Rules, first: Team, second: Team) -> Matchup:
        return Matchup(
            rules, first, second, read_seed(self.seed), read_start_scores(self.start_scores, rules)
        )
