"""Is the usual advice true?"""

import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from simcore.analysis.shadowing import accord, changed_deals
from simcore.checksums import digest
from simcore.errors import BadInput
from simcore.execution.matchup import Matchup, command_line
from simcore.execution.sums import Sums
from simcore.experiments.framework import measures, plans
from simcore.experiments.framework.options import ExperimentOptions
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import ExecutionOptions
from simcore.experiments.framework.stopping import (
    ROTATIONS_AFTER_INTERRUPT,
    InterimEstimate,
    StoppingRule,
    table_length,
)
from simcore.experiments.tips_files import Tip, built_in_tips, read_tips
from simcore.parsing import choose, flattened, normalise_name, one_or_many
from simcore.plugins.strategy import Strategy, Team, load_strategy, load_team
from simcore.progress import current_listener
from simcore.rules.loading import Rules
from simcore.stats.intervals import Confidence, Estimate
from simcore.stats.verdicts import games_to_decide, verdict
from simcore.text import listed, printable

SIMPLE_OPPONENT = "greedy"
PLAYERS = ("club", "expert")
SHADOWED_GAMES, ACCORD_GAMES = 2000, 500
_VERDICTS = {"first": "helps", "second": "hurts", "equal": "negligible", "undecided": "undecided"}


@dataclass(frozen=True, repr=False)
class Tips:
    """The outcome of `tips`."""

    strategy: str
    """The first that was tested."""
    games: int
    """In each matchup."""
    rows: pd.DataFrame
    """A row for each strategy, tip and opponent. `value`, `low` and `high` are the effect on the win rate."""
    skipped: list[str]
    """Tips for which a strategy has no parameters."""
    anytime_valid: bool
    setup: dict[str, Any]
    command: str
    timing: dict[str, float] = field(compare=False)

    @property
    def disagreements(self) -> list[str]:
        """The tips on which the strategies, each against its first opponent, have different clear verdicts."""
        first = self.rows.drop_duplicates(["strategy", "tip"])
        clear = first[first["verdict"].isin(["helps", "hurts", "negligible"])]
        return [str(tip) for tip, rows in clear.groupby("tip", sort=False) if rows["verdict"].nunique() > 1]

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"rows": self.rows}

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        names = ("games", "skipped", "disagreements", "anytime_valid", "setup", "command", "timing")
        return {
            "rows": plans.nested_rows(self.rows, "effect"),
            **{name: getattr(self, name) for name in names},
        }

    def __repr__(self) -> str:
        return str(self.rows[["tip", "strategy", "against", "value", "low", "high", "fired_rate", "verdict"]])


def tips(
    *names: "str | os.PathLike[str]",
    all: bool = False,
    strategy: "str | os.PathLike[str] | Sequence[str]" = (),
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
    terms = ExperimentOptions(rules, set, games, precision, until_decided, seed, start_scores)
    return ExecutionOptions(jobs, cluster, out, keep_games).conduct(
        plan_tips(flattened(names), all, strategy, against, terms)
    )


class _Trial(NamedTuple):
    tip: Tip
    player: Strategy
    followed: Matchup
    ignored: Matchup

    @property
    def why_idle(self) -> str:
        """The reason why the tip cannot change a move, or "" if it might."""
        with_tip, without = self.followed.first.members[0], self.ignored.first.members[0]
        return with_tip.why_same_play(without, self.followed.rules)


def plan_tips(
    names: Sequence[Any], all: bool, strategy: Any, against: Any, terms: ExperimentOptions
) -> plans.Plan[Tips]:
    given, loaded, opponents = one_or_many(strategy), terms.read_rules(), one_or_many(against)
    players = list({player.label: player for player in map(load_strategy, given or PLAYERS)}.values())
    built_in = _suited_tips(loaded, players[0])
    named = _named(list(map(str, names)), built_in)
    usual = [tip for tip in built_in if tip.applies(loaded.options) and (all or (tip.main and not names))]
    pairs, skipped = _pairs(players, named, usual, bool(given))
    teams = {
        player.label: list(map(load_team, opponents)) or [Team.of(player), load_team(SIMPLE_OPPONENT)]
        for player in players
    }
    first, first_teams = pairs[0][0], teams[pairs[0][0].label]
    length = table_length(terms, loaded, 2 * len(pairs) * len(first_teams))
    trials = [
        _trial(tip, player, team, loaded, terms) for player, tip in pairs for team in teams[player.label]
    ]
    matchups = [
        matchup for trial in trials if not trial.why_idle for matchup in (trial.followed, trial.ignored)
    ]
    level = terms.matchup(loaded, Team.of(first), first_teams[0])
    others = [plans.describe_team(Team.of(player), loaded) for player in players if player is not first]
    described = plans.describe(
        "tips",
        [level, *(trial.followed for trial in trials)],
        strategy=plans.describe_team(Team.of(first), loaded),
        **({"other_strategies": others} if others else {}),
        against=[plans.describe_team(team, loaded) for team in first_teams],
        tips=[
            [t.tip.name, t.followed.first.label, t.ignored.first.label] for t in trials[:: len(first_teams)]
        ],
    )
    words = ["tips", *map(str, names), *["--all"] * all]
    words += [word for player in players if given for word in ("--strategy", player.label)]
    words += [word for name in opponents for word in ("--against", str(name))]
    command = command_line(words, loaded, level.start_scores, level.seed, *length.options(level.sides))

    notes = [
        f"{trial.tip.name} is not played for {trial.player.label}, since both ways would give the very same "
        f"games: {trial.why_idle}."
        for trial in trials[:: len(first_teams)]
        if trial.why_idle
    ]
    if notes:
        described["notes"] = [*described.get("notes", ()), *notes]

    def run(runner: Runner) -> Tips:
        for note in notes:
            current_listener().note(note)
        rows, games = _run(trials, matchups, length, runner)
        return Tips(first.label, games, rows, skipped, length.stops_early, described, command, runner.timing)

    shadowed = dict.fromkeys(
        range(0, len(matchups), 2), min(length.rotations * level.sides, SHADOWED_GAMES) * 4
    )
    return plans.Plan(described, command, matchups, length, run, further_games=shadowed)


def _trial(tip: Tip, player: Strategy, team: Team, rules: Rules, terms: ExperimentOptions) -> _Trial:
    try:
        terms = terms if terms.start_scores is not None else replace(terms, start_scores=tip.start_scores)
        followed, ignored = (
            terms.matchup(rules, Team.of(player.with_values({**tip.both, **values})), team)
            for values in (tip.follow, tip.instead)
        )
    except BadInput as error:
        raise BadInput(f"The tip {printable(tip.name)}: {error}") from None
    return _Trial(tip, player, followed, ignored)


def _suited_tips(rules: Rules, player: Strategy) -> list[Tip]:
    """Return the built-in tips. Of several with one name, the first that can act under these rules is chosen."""

    def can_act(tip: Tip) -> bool:
        if not tip.parameters <= player.plugin.parameters.keys():
            return tip.applies(rules.options)
        idle = player.with_values(tip.both).without_effect(rules)
        return tip.applies(rules.options) and not tip.follow.keys() <= idle.keys()

    by_name: dict[str, list[Tip]] = {}
    for tip in built_in_tips():
        by_name.setdefault(tip.name, []).append(tip)
    return [next(filter(can_act, tips), tips[-1]) for tips in by_name.values()]


def _named(names: list[str], built_in: list[Tip]) -> list[Tip]:
    known, named = {tip.name: tip for tip in built_in}, []
    for name in names:
        if name.lower().endswith(".toml"):
            named += read_tips(Path(name).expanduser())
        else:
            others = f"The tips are {listed(known)}. A file of your own ends in .toml."
            named.append(known[choose(name, known, "a tip", others)])
    return named


def _pairs(
    players: list[Strategy], named: list[Tip], usual: list[Tip], were_named: bool
) -> tuple[list[tuple[Strategy, Tip]], list[str]]:
    """Who tests which tip, and the tips that someone cannot. A named tip is never left out for a named strategy."""
    pairs, skipped = [], []
    for player in players:
        needed = named if were_named or player is players[0] else []
        for tip in {normalise_name(tip.name): tip for tip in (*usual, *named)}.values():
            if tip in needed or tip.parameters <= player.plugin.parameters.keys():
                pairs.append((player, tip))
            elif tip.name not in skipped:
                skipped.append(tip.name)
    if not pairs:
        cause = f"{printable(players[0].name)} has no parameters for {listed(skipped)}"
        raise BadInput(
            f"{cause if skipped else 'No main tip applies'}. Try --all, --strategy club, or a file of your own tips."
        )
    return pairs, skipped


def _effects(sums: Sequence[Sums], confidence: Confidence) -> list[Estimate]:
    return [measures.gain([a], [b], confidence) for a, b in zip(sums[::2], sums[1::2], strict=True)]


def _watched(trial: _Trial, games: int) -> list[Any]:
    """How often the tip changes a deal, the first game in which it does, and how often it is followed unbidden."""
    unbidden = replace(trial.followed, first=Team.of(trial.player))
    own_accord = accord(unbidden, trial.followed, trial.ignored, min(games, ACCORD_GAMES))
    return [*changed_deals(trial.followed, trial.ignored, games), own_accord]


def _run(
    trials: list[_Trial], matchups: list[Matchup], length: StoppingRule, runner: Runner
) -> tuple[pd.DataFrame, int]:
    confidence = length.confidence
    corrected = confidence.shared_by(len(matchups) // 2)

    def standing(sums: list[Sums]) -> InterimEstimate:
        return InterimEstimate(_effects(sums, confidence), _effects(sums, corrected))

    played = length.play(matchups, runner, standing) if matchups else []
    pairs = zip(played[::2], played[1::2], strict=True)
    rows = [
        _row(
            trial,
            _NO_EFFECT if trial.why_idle else _finding(trial, *next(pairs), confidence, corrected, runner),
        )
        for trial in trials
    ]
    return pd.DataFrame(rows).astype({"own_accord_rate": float}), played[0].total("games") if played else 0


class _Finding(NamedTuple):
    """What the games of one trial showed."""

    effect: Estimate
    verdict: str
    fired_rate: float = 0.0
    own_accord_rate: float | None = None
    example_game: int | None = None
    more_games: int = 0
    capped_games: int = 0
    caveat: str = ""


_NO_EFFECT = _Finding(Estimate(0.0, 0.0, 0.0), "never-applied")


def _finding(
    trial: _Trial,
    with_tip: Sums,
    without: Sums,
    confidence: Confidence,
    corrected: Confidence,
    runner: Runner,
) -> _Finding:
    """Judge one trial. The effect is shown with `confidence`, and the verdict rests on the `corrected` one."""
    followed, games = trial.followed, with_tip.total("games")
    shadowed = min(games, ROTATIONS_AFTER_INTERRUPT if runner.interrupted else SHADOWED_GAMES)
    key = digest([followed.key, trial.ignored.key, trial.player.identity(followed.rules), shadowed])
    fired_rate, example, own_accord = runner.cached(key, functools.partial(_watched, trial, shadowed))
    strict = measures.gain([with_tip], [without], corrected)
    word, more_games, caveat = _VERDICTS[verdict(strict)], 0, ""
    if not fired_rate and with_tip.has_same_games(without):
        word = "never-applied"
    elif measures.start_decides([with_tip, without], followed.start_scores):
        word, caveat = "undecided", "The starting scores decided every game, with the tip and without it."
    elif word == "undecided":
        more_games = games_to_decide(strict, games, corrected) - games
    effect = measures.gain([with_tip], [without], confidence)
    capped = with_tip.total("capped") + without.total("capped")
    return _Finding(effect, word, fired_rate, own_accord, example, more_games, capped, caveat)


def _row(trial: _Trial, found: _Finding) -> dict[str, Any]:
    tip, player, followed, ignored = trial
    example = found.example_game
    return {
        "tip": tip.name,
        "strategy": player.label,
        "against": followed.second.label,
        **found.effect._asdict(),
        "fired_rate": found.fired_rate,
        "own_accord_rate": found.own_accord_rate,
        "verdict": found.verdict,
        "more_games": found.more_games,
        "says": tip.says,
        "follow": followed.first.label,
        "instead": ignored.first.label,
        "start_scores": ":".join(map(str, followed.start_scores)),
        "note": f"{tip.note} {found.caveat}".strip(),
        "replay": "" if example is None else followed.command("replay", "--game", str(example)),
        "capped_games": found.capped_games,
    }
