"""`train`: teach `expert` a rule set by self-play, and then try the new net on fresh deals.

The learning itself is in `simcore.training`.
"""

from dataclasses import replace

import pandas as pd

from simcore.execution.cluster import Cluster
from simcore.execution.matchup import Matchup, Terms, derived_seed
from simcore.execution.sums import Sums
from simcore.experiments.framework import measures, plans
from simcore.experiments.framework.result import Result, table
from simcore.experiments.framework.runner import Runner, on_threads
from simcore.experiments.framework.running import python_function
from simcore.experiments.requests import TrainRequest
from simcore.messages.errors import BadInput
from simcore.messages.progress import ProgressListener, progress_stage, reporting_to
from simcore.messages.text import normalise_name, quote
from simcore.plugins.loading import load_strategy, load_team
from simcore.plugins.strategy import Strategy, Team
from simcore.plugins.trained_file import TrainedNet
from simcore.rules.loading import Rules
from simcore.stats.intervals import Estimate
from simcore.stats.verdicts import verdict
from simcore.training.self_play import Machines
from simcore.training.training_run import CURVE_COLUMNS, Checkpoint, TrainingRun

LEARNER = "expert"
OPPONENTS = ("greedy", "club")
DEFAULT_GAMES = 200_000
NEAREST = "nearest"
NOTHING = "nothing"
# In each matchup, the final trial plays a tenth of the training's games, within these bounds.
_FEWEST_TRIAL_GAMES = 200
_MOST_TRIAL_GAMES = 10_000


class Training(Result):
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
    opponents: pd.DataFrame = table(has_index=True, value="win_rate")
    curve: pd.DataFrame = table(CURVE_COLUMNS, value="win_rate")
    improved: bool
    """Whether the new net beat the one that it started from. If not, that one is what was saved."""

    def __repr__(self) -> str:
        return f"{self.strategy} trained in {self.games:,} games\n{self.opponents}"


def plan(request: TrainRequest) -> plans.Plan[Training]:
    """Check a training, and return its plan."""
    save, minutes = request.save, request.minutes
    if save.suffix.lower() != ".npz":
        raise BadInput(f"--save needs a name that ends in .npz, not {quote(save, 200)}.")
    rules = request.terms.rules
    untrained = load_strategy(LEARNER)
    first_net = _first_net(untrained, rules, request.start)
    seconds = 60 * minutes if minutes else None
    games = request.games or (None if minutes else DEFAULT_GAMES)
    matchup = request.terms.matchup(untrained, untrained)
    command = request.command(games=games)
    training = TrainingRun(matchup, first_net, games, seconds, save.absolute(), command)
    training.check()
    setup = plans.describe(
        request, [matchup], strategy=untrained, start=first_net.digest if first_net else NOTHING
    )
    # These are about the net that the new one replaces.
    setup.pop("notes", None)
    setup.pop("nets", None)
    setup.pop("caution", None)

    def run(runner: Runner) -> Training:
        trained, checkpoint = _train(training, runner)
        fresh, rotations = _fresh_trial(matchup, trained, checkpoint.games, runner)
        trials = [fresh, *_against_opponents(fresh)]
        with progress_stage("Trying it on fresh deals", rotations * matchup.sides * len(trials)):
            against_old_net, *against_opponents = runner.play(trials, range(rotations), detailed=False)
        if training.awaits_trial and not runner.interrupted:
            training.keep(_beats(training.best_known, fresh, against_old_net, runner))
        old_net = untrained.net_for(rules)
        rates = {
            name: measures.win_rate(sums) for name, sums in zip(OPPONENTS, against_opponents, strict=True)
        }
        return Training(
            strategy=untrained.name,
            games=checkpoint.games,
            win_rate=measures.win_rate(against_old_net),
            par=1 / matchup.sides,
            verdict=verdict(measures.edge(against_old_net)),
            otherwise=old_net.about["rules_name"] if old_net else NOTHING,
            opponents=measures.as_table(rates, "opponent"),
            curve=pd.DataFrame(checkpoint.curve, columns=CURVE_COLUMNS),
            improved=not training.awaits_trial,
        )

    # Recording positions and learning from them takes as long again as playing them.
    further_games = {0: 2 * (games or 0) + (1 + len(OPPONENTS)) * _MOST_TRIAL_GAMES}
    examples = [matchup, *_against_opponents(matchup)]
    return plans.Plan(
        setup, command, examples, None, run, further_games=further_games, time_limit_seconds=seconds or 0.0
    )


def _beats(best_known: TrainedNet | None, fresh: Matchup, played: Sums, runner: Runner) -> bool:
    """Return whether the new net is clearly better than the best known. `played` are the games of `fresh`."""
    if best_known is None:
        return True
    rival = replace(fresh, second=Team.of(replace(fresh.second.members[0], net=best_known)))
    if rival.key != fresh.key:
        (played,) = runner.play([rival], range(played.total("rotations")), detailed=False)
    return measures.edge(played).low > 0


def retrained(player: Strategy, terms: Terms, games: int, runner: Runner) -> Strategy | None:
    """Return the player after more training on these terms, if it then beats its old self on fresh deals."""
    matchup = terms.matchup(player, player)
    net = player.net_for(terms.rules)
    if net and net.is_trained_for(terms.rules.options):
        return None
    save = runner.artifact_path(f"{matchup.key}-{games}.npz")
    trained, checkpoint = _train(TrainingRun(matchup, net, games, None, save, ""), runner)
    fresh, rotations = _fresh_trial(matchup, trained, checkpoint.games, runner)
    (sums,) = runner.play([fresh], range(rotations), detailed=False)
    return trained if measures.edge(sums).low > 0 else None


def _first_net(untrained: Strategy, rules: Rules, start: str) -> TrainedNet | None:
    if normalise_name(start) == NEAREST:
        return untrained.net_for(rules)
    if normalise_name(start) == NOTHING:
        return None
    if not start.lower().endswith(".npz"):
        raise BadInput(f"--from is {NEAREST}, {NOTHING} or a file that `train` saved; not {quote(start)}.")
    return load_strategy(start).net


def _against_opponents(matchup: Matchup) -> list[Matchup]:
    return [replace(matchup, second=load_team(name)) for name in OPPONENTS]


def _train(training: TrainingRun, runner: Runner) -> tuple[Strategy, Checkpoint]:
    """Run a training, and count its games and its time with the runner's."""

    def evaluate(team: Team, games: int) -> dict[str, Estimate]:
        # Every point of the curve is on the same decks, so that it shows the learning and not the cards.
        matchup = replace(training.matchup, first=team, seed=derived_seed(training.matchup.seed, "curve"))
        with reporting_to(ProgressListener()):
            played = on_threads(runner.jobs).play(_against_opponents(matchup), range(games // matchup.sides))
        return {name: measures.win_rate(sums) for name, sums in zip(OPPONENTS, played, strict=True)}

    cluster = runner.executor if isinstance(runner.executor, Cluster) else None
    trained, checkpoint = training.run(Machines(runner.jobs, cluster), evaluate, runner.handle_interrupt)
    runner.games += checkpoint.games
    runner.seconds += checkpoint.seconds
    return trained, checkpoint


def _fresh_trial(
    matchup: Matchup, trained: Strategy, training_games: int, runner: Runner
) -> tuple[Matchup, int]:
    """Return the matchup of the trained strategy against its old self on fresh decks, and its number of rotations."""
    rotations = min(max(training_games // 10, _FEWEST_TRIAL_GAMES), _MOST_TRIAL_GAMES) // matchup.sides
    fresh = replace(matchup, first=Team.of(trained), seed=derived_seed(matchup.seed, "trial"))
    return fresh, runner.affordable(rotations)


train = python_function(TrainRequest, Training)
