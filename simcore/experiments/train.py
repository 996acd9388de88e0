"""Teaches a strategy that can learn a rule set, by self-play; then a trial on fresh deals."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from simcore.errors import BadInput
from simcore.execution.matchup import MAX_GAMES, Matchup, command_line, derived_seed
from simcore.experiments.framework import measures, plans
from simcore.experiments.framework.options import ExperimentOptions
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import ExecutionOptions
from simcore.experiments.framework.stopping import ROTATIONS_AFTER_INTERRUPT
from simcore.parsing import normalise_name, number_within
from simcore.plugins.strategy import Strategy, Team, load_strategy, load_team
from simcore.plugins.trained_file import TrainedNet
from simcore.progress import progress_stage
from simcore.rules.loading import Rules
from simcore.stats.intervals import Estimate
from simcore.stats.verdicts import verdict
from simcore.text import quote
from simcore.training.training_run import CURVE_COLUMNS, TrainingRun

LEARNER = "expert"
OPPONENTS = ("greedy", "club")
DEFAULT_GAMES = 200_000
MAX_MINUTES = 100_000
NEAREST, NOTHING = "nearest", "nothing"
# The final trial has a tenth as many games a matchup as the training had, within these bounds.
_FEWEST_TRIED, _MOST_TRIED = 200, 10_000


@dataclass(frozen=True, repr=False)
class Training:
    """The outcome of `train`. Every estimate is from deals that the training never saw."""

    strategy: str
    games: int
    """Of self-play."""
    win_rate: Estimate
    """Against the net that would otherwise play."""
    par: float
    verdict: str
    """As in a comparison, with the new net first."""
    otherwise: str
    """The rules of the net that would otherwise play."""
    opponents: pd.DataFrame
    curve: pd.DataFrame
    setup: dict[str, Any]
    command: str
    timing: dict[str, float] = field(compare=False)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"opponents": self.opponents, "curve": self.curve}

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            **{name: getattr(self, name) for name in ("strategy", "games", "par", "verdict", "otherwise")},
            "win_rate": self.win_rate._asdict(),
            "opponents": plans.nested_rows(self.opponents.reset_index(), "win_rate"),
            "curve": plans.nested_rows(self.curve, "win_rate"),
            **{name: getattr(self, name) for name in ("setup", "command", "timing")},
        }

    def __repr__(self) -> str:
        return f"{self.strategy} trained in {self.games:,} games\n{self.opponents}"


def train(
    save: "str | os.PathLike[str]",
    *,
    rules: "str | os.PathLike[str] | Rules" = "classic",
    set: dict[str, Any] | None = None,
    games: int | str | None = None,
    minutes: float | str | None = None,
    start: "str | os.PathLike[str]" = NEAREST,
    seed: int | str = 0,
    jobs: int | str | None = None,
    out: "str | os.PathLike[str] | None" = None,
) -> Training:
    """Teach `expert` these rules, and write its net to `save`. `start` is the command's `--from`."""
    return ExecutionOptions(jobs, out=out).conduct(
        plan_training(save, start, minutes, ExperimentOptions(rules, set, games, seed=seed))
    )


def plan_training(save: Any, start: Any, minutes: Any, terms: ExperimentOptions) -> plans.Plan[Training]:
    usual, rules = load_strategy(LEARNER), terms.read_rules()
    if Path(save).suffix.lower() != ".npz":
        raise BadInput(f"--save needs a name that ends in .npz, not {quote(save, 200)}.")
    net, seconds = _start(usual, rules, str(start)), None if minutes is None else 60 * _minutes(minutes)
    games = None if terms.games is None else number_within(terms.games, 1, MAX_GAMES, "--games")
    games = games or (None if seconds else DEFAULT_GAMES)
    matchup = terms.matchup(rules, Team.of(usual), Team.of(usual))
    words = ["train", "--from", str(start), *["--games", str(games)] * bool(games)]
    words += ["--minutes", f"{seconds / 60:g}"] if seconds else []
    command = command_line(words, rules, (), matchup.seed, "--save", str(save))
    school = TrainingRun(
        matchup,
        net,
        games,
        seconds,
        list(map(load_team, OPPONENTS)),
        Path(save).expanduser().absolute(),
        command,
    )
    school.check()
    described = {
        **plans.describe("train", [matchup], strategy=plans.describe_team(Team.of(usual), rules)),
        "start": net.digest if net else NOTHING,
    }
    for key in ("notes", "nets"):  # They are about the net that this one replaces.
        described.pop(key, None)

    def run(runner: Runner) -> Training:
        trained, played, curve = school.run(runner)
        fresh, rotations = _trial(matchup, trained, played, runner)
        trials = [fresh, *(replace(fresh, second=team) for team in school.opponents)]
        with progress_stage("Trying it on fresh deals", rotations * matchup.sides * len(trials)):
            own, *others = runner.play(trials, range(rotations), detailed=False)
        otherwise = usual.net_for(rules)
        return Training(
            strategy=usual.name,
            games=played,
            win_rate=measures.win_rate(own),
            par=1 / matchup.sides,
            verdict=verdict(measures.edge(own)),
            otherwise=otherwise.about["rules_name"] if otherwise else NOTHING,
            opponents=measures.as_frame(
                dict(zip(OPPONENTS, map(measures.win_rate, others), strict=True)), "opponent"
            ),
            curve=pd.DataFrame(curve, columns=CURVE_COLUMNS),
            setup=described,
            command=command,
            timing=runner.timing,
        )

    # Noting positions and learning from them takes as long again as playing them.
    further = {0: 2 * (games or 0) + 3 * _MOST_TRIED}
    examples = [matchup, *(replace(matchup, second=team) for team in school.opponents)]
    return plans.Plan(described, command, examples, None, run, further_games=further, seconds=seconds or 0.0)


def retrained(player: Strategy, terms: ExperimentOptions, runner: Runner) -> Strategy | None:
    """`player` after more training under these terms, if it then beats its old self on fresh deals."""
    rules = terms.read_rules()
    matchup, net = terms.matchup(rules, Team.of(player), Team.of(player)), player.net_for(rules)
    if net and net.options == rules.options:
        return None
    save = runner.artifact_path(f"{matchup.key}-{terms.games}.npz")
    school = TrainingRun(matchup, net, terms.games, None, list(map(load_team, OPPONENTS)), save, "")
    trained, played, _ = school.run(runner)
    fresh, rotations = _trial(matchup, trained, played, runner)
    (sums,) = runner.play([fresh], range(rotations), detailed=False)
    return trained if measures.edge(sums).low > 0 else None


def _trial(matchup: Matchup, trained: Strategy, games: int, runner: Runner) -> tuple[Matchup, int]:
    """The trained strategy against its old self on fresh deals, and the rotations for a training of so many games."""
    rotations = min(max(games // 10, _FEWEST_TRIED), _MOST_TRIED) // matchup.sides
    fresh = replace(matchup, first=Team.of(trained), seed=derived_seed(matchup.seed, "trial"))
    return fresh, min(rotations, ROTATIONS_AFTER_INTERRUPT) if runner.interrupted else rotations


def _start(usual: Strategy, rules: Rules, start: str) -> TrainedNet | None:
    if normalise_name(start) in (NEAREST, NOTHING):
        return usual.net_for(rules) if normalise_name(start) == NEAREST else None
    if not start.lower().endswith(".npz"):
        raise BadInput(f"--from is {NEAREST}, {NOTHING} or a file that `train` saved; not {quote(start)}.")
    return load_strategy(start).net


def _minutes(minutes: Any) -> float:
    try:
        number = float(minutes)
    except ValueError:
        number = 0.0
    if not 0 < number <= MAX_MINUTES:
        raise BadInput(
            f"--minutes must be above 0 and at most {MAX_MINUTES:,}, like 5 or 0.5; not {quote(minutes)}."
        )
    return number
