"""Is the usual advice true?"""

import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from simcore.errors import BadInput
from simcore.experiments import measures, setup
from simcore.experiments.conduct import Means
from simcore.experiments.search_space import alone
from simcore.experiments.stopping import WINDING_DOWN, Length, Standing, table_length
from simcore.experiments.terms import Terms
from simcore.experiments.tip_files import Tip, built_in_tips, read_tips
from simcore.plugins.strategy import Strategy, load_strategy, load_team
from simcore.rules.loading import Rules
from simcore.running.matchup import Matchup, command_line, read_seed, read_start_scores
from simcore.running.runner import Runner
from simcore.running.shadowing import changed_deals
from simcore.running.sums import Sums
from simcore.stats.intervals import Confidence, Estimate
from simcore.stats.verdicts import games_to_decide, verdict
from simcore.words import choose, listed, normal, one_or_many, printable

SIMPLE_OPPONENT = "greedy"
SHADOWED_GAMES = 2000
_VERDICTS = {"first": "helps", "second": "hurts", "equal": "negligible", "undecided": "undecided"}


@dataclass(frozen=True, repr=False)
class Tips:
    """The outcome of `tips`."""

    strategy: str
    games: int
    """In each matchup."""
    rows: pd.DataFrame
    """A row for each tip and opponent. `value`, `low` and `high` are the effect on the win rate."""
    skipped: list[str]
    """Tips for which the strategy has no parameters."""
    anytime_valid: bool
    setup: dict[str, Any]
    command: str
    timing: dict[str, float] = field(compare=False)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"rows": self.rows}

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        names = ("games", "skipped", "anytime_valid", "setup", "command", "timing")
        return {
            "rows": setup.nested_rows(self.rows, "effect"),
            **{name: getattr(self, name) for name in names},
        }

    def __repr__(self) -> str:
        return str(self.rows[["tip", "against", "value", "low", "high", "fired_rate", "verdict"]])


def tips(
    *names: "str | os.PathLike[str]",
    all: bool = False,
    strategy: "str | os.PathLike[str]" = "club",
    against: str | Sequence[str] = (),
    rules: "str | os.PathLike[str] | Rules" = "classic",
    set: Mapping[str, Any] | None = None,
    games: int | str | None = None,
    precision: float | str | None = None,
    until_decided: bool = False,
    seed: int | str = 0,
    start_scores: str | Sequence[int] | None = None,
    jobs: int | str | None = None,
    cluster: Any = None,
    out: "str | os.PathLike[str] | None" = None,
    keep_games: bool = False,
) -> Tips:
    """Test tips by name, those of a TOML file, or by default the main ones. The arguments are the command's."""
    terms = Terms(rules, set, games, precision, until_decided, seed, start_scores)
    return Means(jobs, cluster, out, keep_games).conduct(plan_tips(names, all, strategy, against, terms))


def plan_tips(names: Sequence[Any], all: bool, strategy: Any, against: Any, terms: Terms) -> setup.Plan[Tips]:
    player, loaded, seed = load_strategy(strategy), terms.read_rules(), read_seed(terms.seed)
    start_scores = terms.start_scores
    chosen, skipped = _choose(list(map(str, names)), all, player, loaded)
    opponents = one_or_many(against)
    teams = [load_team(name) for name in opponents] or [alone(player), load_team(SIMPLE_OPPONENT)]
    length = table_length(terms, loaded, 2 * len(chosen) * len(teams))
    trials = []
    for tip in chosen:
        try:
            scores = read_start_scores(tip.start_scores if start_scores is None else start_scores, loaded)
            follow, instead = (
                alone(player.with_values({**tip.both, **values})) for values in (tip.follow, tip.instead)
            )
        except BadInput as error:
            raise BadInput(f"The tip {printable(tip.name)}: {error}") from None
        for team in teams:
            matchup = Matchup(loaded, follow, team, seed, scores)
            trials.append((tip, matchup, replace(matchup, first=instead)))
    level = replace(trials[0][1], start_scores=read_start_scores(start_scores, loaded))
    described = setup.describe(
        "tips",
        level,
        strategy=setup.describe_team(alone(player), loaded),
        against=[setup.describe_team(team, loaded) for team in teams],
        tips=[
            [tip.name, followed.first.label, ignored.first.label]
            for tip, followed, ignored in trials[:: len(teams)]
        ],
    )
    words = ["tips", *map(str, names), *["--all"] * all, "--strategy", player.label]
    words += [word for name in opponents for word in ("--against", str(name))]
    command = command_line(words, loaded, level.start_scores, seed, *length.options(level.sides))

    def run(runner: Runner) -> Tips:
        rows, played_games = _run(trials, player, length, runner)
        return Tips(
            player.label, played_games, rows, skipped, length.stops_early, described, command, runner.timing
        )

    return setup.Plan(described, command, [matchup for _, *pair in trials for matchup in pair], length, run)


def _choose(names: list[str], every: bool, player: Strategy, rules: Rules) -> tuple[list[Tip], list[str]]:
    """The tips to test, and the names of those that apply but that the strategy cannot follow."""
    known, named = {tip.name: tip for tip in built_in_tips()}, []
    for name in names:
        if name.lower().endswith(".toml"):
            named += read_tips(Path(name))
        else:
            named.append(known[choose(name, known, "a tip", "A file of your own ends in .toml.")])
    usual = [
        tip for tip in known.values() if tip.applies(rules.options) and (every or (tip.main and not names))
    ]
    skipped = [tip.name for tip in usual if tip.parameters - player.plugin.parameters.keys()]
    chosen = {normal(tip.name): tip for tip in (*(tip for tip in usual if tip.name not in skipped), *named)}
    if not chosen:
        cause = (
            f"{printable(player.name)} has no parameters for {listed(skipped)}"
            if skipped
            else "No main tip applies"
        )
        raise BadInput(f"{cause}. Try --all, --strategy club, or a file of your own tips.")
    return list(chosen.values()), skipped


def _effects(sums: Sequence[Sums], confidence: Confidence) -> list[Estimate]:
    return [measures.gain([a], [b], confidence) for a, b in zip(sums[::2], sums[1::2], strict=True)]


def _run(
    trials: list[tuple[Tip, Matchup, Matchup]], player: Strategy, length: Length, runner: Runner
) -> tuple[pd.DataFrame, int]:
    confidence, corrected = length.confidence, length.confidence.shared_by(len(trials))
    matchups = [matchup for _, *pair in trials for matchup in pair]
    played = length.play(
        matchups, runner, lambda sums: Standing(_effects(sums, confidence), _effects(sums, corrected))
    )
    games, rows = played[0].total("games"), []
    effects = zip(_effects(played, confidence), _effects(played, corrected), strict=True)
    for index, ((tip, followed, ignored), (effect, strict)) in enumerate(zip(trials, effects, strict=True)):
        with_tip, without = played[2 * index : 2 * index + 2]
        shadowed = min(games, WINDING_DOWN if runner.interrupted else SHADOWED_GAMES)
        fired, example = runner.remembered(
            f"changed deals {followed.key} {ignored.key} {shadowed}",
            functools.partial(changed_deals, followed, ignored, shadowed),
        )
        word = (
            _VERDICTS[verdict(strict)]
            if fired or (with_tip.buckets != without.buckets).any()
            else "never-applied"
        )
        rows.append(
            {
                "tip": tip.name,
                "strategy": player.label,
                "against": followed.second.label,
                **effect._asdict(),
                "fired_rate": fired,
                "verdict": word,
                "more_games": games_to_decide(strict, games) - games if word == "undecided" else 0,
                "says": tip.says,
                "follow": followed.first.label,
                "instead": ignored.first.label,
                "start_scores": ":".join(map(str, followed.start_scores)),
                "note": tip.note,
                "replay": "" if example is None else followed.command("replay", "--game", str(example)),
                "capped_games": with_tip.total("capped") + without.total("capped"),
            }
        )
    return pd.DataFrame(rows), games
