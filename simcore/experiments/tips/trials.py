"""Play the trials of `tips`, and judge what each tip is worth."""

import collections
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from simcore.equity.replays import is_self_play
from simcore.execution.matchup import Matchup
from simcore.execution.sums import Sums
from simcore.experiments.framework import by_deals, measures
from simcore.experiments.framework.by_deals import Family
from simcore.experiments.framework.estimated_sums import EstimatedSums
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.stopping import InterimEstimate, StoppingRule
from simcore.experiments.tips.files import LineTip, Tip
from simcore.observers.shadowing import agreement_rate, share_of_changed_deals
from simcore.playbooks.checking import why_not_under
from simcore.plugins.strategy import Strategy, Team
from simcore.stats.intervals import Confidence, Estimate
from simcore.stats.verdicts import games_to_decide, verdict
from simcore.system.checksums import digest

SHADOWED_GAMES = 1000
"""Where whole games are counted, each turn of this many is played both ways, to see how often they differ."""
_OWN_ACCORD_GAMES = 200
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


def families_of(trials: Sequence[Trial]) -> list[Family]:
    """Return the matchups with and without the tip, for each trial in which the tip might change a move.

    Trials that have a matchup in common share a family, whose reference it is.
    """
    pairs = [(trial.followed, trial.ignored) for trial in trials if not trial.why_idle]
    uses = collections.Counter(matchup.key for pair in pairs for matchup in pair)
    families: dict[str, Family] = {}
    for pair in pairs:
        reference = max(pair, key=lambda matchup: (is_self_play(matchup), uses[matchup.key]))
        families.setdefault(reference.key, Family(reference, [])).members.extend(pair)
    return list(families.values())


def play_trials(trials: Sequence[Trial], stopping: StoppingRule, runner: Runner) -> tuple[pd.DataFrame, int]:
    """Return a row for each trial, and the number of games in each matchup."""
    families, confidence = families_of(trials), stopping.confidence
    corrected = confidence.shared_by(sum(not trial.why_idle for trial in trials))

    def by_trial(played: list[list[Sums]]) -> dict[tuple[str, str], tuple[Sums, Sums]]:
        return {
            (family.members[place].key, family.members[place + 1].key): (sums[place], sums[place + 1])
            for family, sums in zip(families, played, strict=True)
            for place in range(0, len(sums), 2)
        }

    def interim(played: list[list[Sums]]) -> InterimEstimate:
        pairs = by_trial(played).values()
        return InterimEstimate(_effects(pairs, confidence), _effects(pairs, corrected))

    played = by_deals.play(families, stopping, runner, interim) if families else []
    pairs, rows = by_trial(played), []
    for trial in trials:
        finding = _NO_EFFECT
        if not trial.why_idle:
            finding = _finding(
                trial, *pairs[trial.followed.key, trial.ignored.key], confidence, corrected, runner
            )
        rows.append(_row(trial, finding))
    games = played[0][0].total("games") if played else 0
    return pd.DataFrame(rows).astype({"own_accord_rate": float}), games


def _effects(pairs: Iterable[tuple[Sums, Sums]], confidence: Confidence) -> list[Estimate]:
    return [measures.gain([with_tip], [without], confidence) for with_tip, without in pairs]


def _finding(
    trial: Trial, with_tip: Sums, without: Sums, confidence: Confidence, corrected: Confidence, runner: Runner
) -> _Finding:
    """Judge one trial. The effect is shown with `confidence`, and the verdict rests on the `corrected` one."""
    followed = trial.followed
    games = with_tip.total("games")
    fired_rate, example_game = _changes(trial, with_tip, without, runner)

    corrected_effect = measures.gain([with_tip], [without], corrected)
    finding = _Finding(
        effect=measures.gain([with_tip], [without], confidence),
        verdict=_VERDICTS[verdict(corrected_effect)],
        fired_rate=fired_rate,
        own_accord_rate=_own_accord_rate(trial, games, runner),
        example_game=example_game,
        capped_games=with_tip.total("capped") + without.total("capped"),
    )
    if not fired_rate and with_tip.has_same_games(without):
        return finding._replace(verdict="never-applied")
    if measures.start_decides([with_tip, without], followed.start_scores):
        caveat = "The starting scores decided every game, with the tip and without it."
        return finding._replace(verdict="undecided", caveat=caveat)
    if finding.verdict == "undecided":
        needed = by_deals.games_to_ask_for(games_to_decide(corrected_effect, games, corrected), with_tip)
        return finding._replace(more_games=needed - games)
    return finding


def _changes(trial: Trial, with_tip: Sums, without: Sums, runner: Runner) -> tuple[float, int | None]:
    """Return the share of deals that the tip changes, and the first game that it changes."""
    if isinstance(with_tip, EstimatedSums) and isinstance(without, EstimatedSums):
        version = max(with_tip, without, key=lambda sums: sums.changed_share)
        return version.changed_share, version.first_changed_game
    games = runner.affordable(min(with_tip.total("games"), SHADOWED_GAMES))
    key = digest(["changes", trial.followed.key, trial.ignored.key, games])
    share, first_game = runner.cached(
        key, lambda: share_of_changed_deals(trial.followed, trial.ignored, games)
    )
    return share, first_game


def _own_accord_rate(trial: Trial, games: int, runner: Runner) -> float | None:
    if isinstance(trial.tip, LineTip):  # Where a line changes a move, the strategy never follows it untold.
        return None
    left_to_itself = replace(trial.followed, first=Team.of(trial.player))
    games = runner.affordable(min(games, _OWN_ACCORD_GAMES))
    key = digest(["own accord", left_to_itself.key, trial.followed.key, trial.ignored.key, games])
    rate: float | None = runner.cached(
        key, lambda: agreement_rate(left_to_itself, trial.followed, trial.ignored, games)
    )
    return rate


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
