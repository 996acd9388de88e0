"""Play the trials of `tips`, and judge what each tip is worth."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from simcore.execution.matchup import Matchup
from simcore.execution.sums import Sums
from simcore.experiments.framework import measures
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.stopping import InterimEstimate, StoppingRule
from simcore.experiments.tips.files import LineTip, Tip
from simcore.observers.shadowing import agreement_rate, share_of_changed_deals
from simcore.playbooks.checking import why_not_under
from simcore.plugins.strategy import Strategy, Team
from simcore.stats.intervals import Confidence, Estimate
from simcore.stats.verdicts import games_to_decide, verdict
from simcore.system.checksums import digest

SHADOWED_GAMES = 2000
"""In this many games, each turn is played both with and without the tip, to see how often they differ."""
_OWN_ACCORD_GAMES = 500
_VERDICTS = {"first": "helps", "second": "hurts", "equal": "negligible", "undecided": "undecided"}


class Trial(NamedTuple):
    """One tip, tested by one strategy against one opponent."""

    tip: Tip
    player: Strategy
    followed: Matchup
    ignored: Matchup

    @property
    def why_idle(self) -> str:
        """The reason why the tip cannot change a move, or "" if it might."""
        with_tip, rules = self.followed.first.members[0], self.followed.rules
        if isinstance(self.tip, LineTip):
            return why_not_under(with_tip.lines(rules)[0], rules.options, with_tip.line_values(rules))
        return with_tip.why_same_play(self.ignored.first.members[0], rules)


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


def matchups_to_play(trials: Sequence[Trial]) -> list[Matchup]:
    """Return the matchups with and without the tip, for each trial in which the tip might change a move."""
    return [matchup for trial in trials if not trial.why_idle for matchup in (trial.followed, trial.ignored)]


def play_trials(trials: Sequence[Trial], stopping: StoppingRule, runner: Runner) -> tuple[pd.DataFrame, int]:
    """Return a row for each trial, and the number of games in each matchup."""
    matchups = matchups_to_play(trials)
    confidence = stopping.confidence
    corrected = confidence.shared_by(len(matchups) // 2)

    def interim(played: list[Sums]) -> InterimEstimate:
        return InterimEstimate(_effects(played, confidence), _effects(played, corrected))

    played = stopping.play(matchups, runner, interim) if matchups else []
    pairs = zip(played[::2], played[1::2], strict=True)
    rows = []
    for trial in trials:
        finding = (
            _NO_EFFECT if trial.why_idle else _finding(trial, *next(pairs), confidence, corrected, runner)
        )
        rows.append(_row(trial, finding))
    games = played[0].total("games") if played else 0
    return pd.DataFrame(rows).astype({"own_accord_rate": float}), games


def _effects(played: Sequence[Sums], confidence: Confidence) -> list[Estimate]:
    pairs = zip(played[::2], played[1::2], strict=True)
    return [measures.gain([with_tip], [without], confidence) for with_tip, without in pairs]


def _finding(
    trial: Trial, with_tip: Sums, without: Sums, confidence: Confidence, corrected: Confidence, runner: Runner
) -> _Finding:
    """Judge one trial. The effect is shown with `confidence`, and the verdict rests on the `corrected` one."""
    followed = trial.followed
    games = with_tip.total("games")
    shadowed_games = runner.affordable(min(games, SHADOWED_GAMES))
    key = digest([followed.key, trial.ignored.key, trial.player.identity(followed.rules), shadowed_games])
    fired_rate, example_game, own_accord_rate = runner.cached(
        key, functools.partial(_shadow, trial, shadowed_games)
    )

    corrected_effect = measures.gain([with_tip], [without], corrected)
    finding = _Finding(
        effect=measures.gain([with_tip], [without], confidence),
        verdict=_VERDICTS[verdict(corrected_effect)],
        fired_rate=fired_rate,
        own_accord_rate=own_accord_rate,
        example_game=example_game,
        capped_games=with_tip.total("capped") + without.total("capped"),
    )
    if not fired_rate and with_tip.has_same_games(without):
        return finding._replace(verdict="never-applied")
    if measures.start_decides([with_tip, without], followed.start_scores):
        caveat = "The starting scores decided every game, with the tip and without it."
        return finding._replace(verdict="undecided", caveat=caveat)
    if finding.verdict == "undecided":
        return finding._replace(more_games=games_to_decide(corrected_effect, games, corrected) - games)
    return finding


def _shadow(trial: Trial, games: int) -> list[Any]:
    """Return the share of deals that the tip changes, the first game that it changes, and the own-accord rate."""
    if isinstance(trial.tip, LineTip):  # Where a line changes a move, the strategy never follows it untold.
        return [*share_of_changed_deals(trial.followed, trial.ignored, games), None]
    left_to_itself = replace(trial.followed, first=Team.of(trial.player))
    own_accord_rate = agreement_rate(
        left_to_itself, trial.followed, trial.ignored, min(games, _OWN_ACCORD_GAMES)
    )
    return [*share_of_changed_deals(trial.followed, trial.ignored, games), own_accord_rate]


def _row(trial: Trial, found: _Finding) -> dict[str, Any]:
    tip, player, followed, ignored = trial
    replay = "" if found.example_game is None else followed.replay_command(found.example_game)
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
        "replay": replay,
        "capped_games": found.capped_games,
    }
