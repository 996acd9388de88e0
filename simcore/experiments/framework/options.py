"""The options that experiments share, as typed values. `reading` makes them from what the user gave."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from simcore.execution.matchup import Matchup
from simcore.messages.errors import BadInput
from simcore.plugins.strategy import Team
from simcore.rules.loading import Rules, load_rules
from simcore.system.cores import available_cores


@dataclass(frozen=True)
class ExperimentOptions:
    """The options that decide an experiment's games."""

    rules: Rules = field(default_factory=load_rules)
    games: int | None = None
    """None leaves the number to the experiment."""
    precision: float | None = None
    """As a fraction: 0.005 is half a percentage point."""
    until_decided: bool = False
    seed: int = 0
    start_scores: tuple[int, ...] | None = None
    """One total for each side; or two, of which the second serves for all sides but the first."""

    def matchup(self, first: Team, second: Team) -> Matchup:
        """Return the matchup of two teams under these options."""
        return Matchup(self.rules, first, second, self.seed, self._score_of_each_side())

    def _score_of_each_side(self) -> tuple[int, ...]:
        sides = self.rules.options.sides
        totals = (0, 0) if self.start_scores is None else self.start_scores
        if len(totals) not in (2, sides):
            example = ":".join(["0"] * (sides - 1) + ["3000"])
            given = ":".join(map(str, totals))
            raise BadInput(
                f"--start-scores needs a total for each of {sides} sides, like {example}, not '{given}'."
            )
        return totals + totals[-1:] * (sides - len(totals))


@dataclass(frozen=True)
class ExecutionOptions:
    """The options that say where games are played and saved. They change no result."""

    jobs: int = field(default_factory=available_cores)
    cluster: Any = None
    """The address of a Dask scheduler, or a Dask client."""
    out: Path | None = None
    keep_games: bool = False
    wants_partial: bool = False
    """Whether Ctrl-C should end an experiment with the result so far."""

    def __post_init__(self) -> None:
        if self.keep_games and self.out is None:
            raise BadInput("--keep-games needs a folder to write to. Add --out DIR.")


def rotations_for(games: int, rules: Rules) -> int:
    """Return the fewest whole rotations that hold this many games."""
    sides = rules.options.sides
    return (games + sides - 1) // sides
