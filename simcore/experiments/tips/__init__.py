"""`tips`: is the usual advice true?

This file decides who tests which tip against whom. `files` reads the tips, and `trials` plays them.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from simcore.execution.matchup import Terms
from simcore.experiments.framework import by_deals, plans
from simcore.experiments.framework.fields import PlayerName
from simcore.experiments.framework.net_trials import net_trial_note, weakness
from simcore.experiments.framework.result import Result, table
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import python_function
from simcore.experiments.framework.stopping import stopping_rule, table_games
from simcore.experiments.requests import TipsRequest
from simcore.experiments.tips.files import LineTip, Tip, built_in_tips, read_tips, tip_in_words
from simcore.experiments.tips.trials import SHADOWED_GAMES, Trial, families_of, play_trials
from simcore.inputs.parsing import choose
from simcore.messages.errors import BadInput
from simcore.messages.progress import current_listener
from simcore.messages.text import listed, normalise_name, printable
from simcore.observers import shadowing
from simcore.playbooks.lines import looks_like_line
from simcore.plugins.loading import load_team
from simcore.plugins.strategy import Strategy, Team, distinct
from simcore.rules.loading import Rules

DEFAULT_PLAYERS = ("club", "expert")
SIMPLE_OPPONENT = "greedy"
# A shadowed game takes about as long as this many ordinary ones.
_COST_OF_A_SHADOWED_GAME = 4


class Tips(Result):
    """The outcome of `tips`."""

    games: int
    """In each matchup."""
    rows: pd.DataFrame = table(value="effect")
    """A row for each strategy, tip and opponent. `value`, `low` and `high` are the effect on the win rate."""
    skipped: list[str]
    """Tips for which a strategy has no parameters."""
    anytime_valid: bool

    @property
    def disagreements(self) -> list[str]:
        """The tips on which the strategies, each against its first opponent, have different clear verdicts."""
        against_first = self.rows.drop_duplicates(["strategy", "tip"])
        clear = against_first[against_first["verdict"].isin(["helps", "hurts", "negligible"])]
        return [str(tip) for tip, rows in clear.groupby("tip", sort=False) if rows["verdict"].nunique() > 1]

    @property
    def strategy(self) -> str:
        """The first that was tested."""
        return self.setup["strategy"]["strategy"]

    def to_json(self) -> dict[str, Any]:
        return {"disagreements": self.disagreements, **super().to_json()}

    def __repr__(self) -> str:
        return str(self.rows[["tip", "strategy", "against", "value", "low", "high", "fired_rate", "verdict"]])


def plan(request: TipsRequest) -> plans.Plan[Tips]:
    """Check a test of tips, and return its plan."""
    terms, rules, names = request.terms, request.terms.rules, request.names
    players_were_named = bool(request.strategy)
    players = distinct(name.strategy for name in request.strategy or map(PlayerName, DEFAULT_PLAYERS))
    built_in = suited_tips(rules, players[0])
    named = _named_tips(names, built_in, players[0], rules)
    left_out, caution = _players_left_out(players, rules, players_were_named)
    players = [player for player in players if player not in left_out]
    usual = [
        tip for tip in built_in if tip.applies(rules.options) and (request.all or (tip.main and not names))
    ]
    tests, skipped = _who_tests_what(players, named, usual, players_were_named)

    def opponents_of(player: Strategy) -> list[Team]:
        return [name.team for name in request.against] or [Team.of(player), load_team(SIMPLE_OPPONENT)]

    first_player = tests[0][0]
    first_opponents = opponents_of(first_player)
    matchup_count = 2 * len(tests) * len(first_opponents)
    counted_games = table_games(matchup_count)
    trials = [
        _trial(tip, player, opponent, terms) for player, tip in tests for opponent in opponents_of(player)
    ]
    families = families_of(trials)
    stopping = stopping_rule(request, rules, by_deals.usual_games(families, counted_games), matchup_count)
    one_trial_a_test = trials[:: len(first_opponents)]

    # A tip may bring starting scores of its own, so the setup takes them from a matchup that no tip has changed.
    plain = terms.matchup(first_player, first_opponents[0])
    others = [player for player in players if player is not first_player]
    setup = plans.describe(
        request,
        [plain, *(trial.followed for trial in trials)],
        strategy=first_player,
        **({"other_strategies": others} if others else {}),
        against=first_opponents,
        tips=[
            [trial.tip.name, trial.followed.first.label, trial.ignored.first.label]
            for trial in one_trial_a_test
        ],
    )
    members = [member for trial in trials for member in (*trial.followed.members, *trial.ignored.members)]
    setup = {**setup, **plans.describe_meanings(members)}
    notes = [
        f"{trial.tip.name} is not played for {trial.player.label}, since both ways would give the very same games: "
        f"{trial.why_idle}."
        for trial in one_trial_a_test
        if trial.why_idle
    ]
    plans.add_remarks(setup, [*(net_trial_note(player, rules) for player in left_out), *notes], caution)
    labels = [player.label for player in players if players_were_named]
    command = request.command(strategy=labels, games=stopping.games(rules))

    def run(runner: Runner) -> Tips:
        for note in notes:
            current_listener().note(note)
        rows, games = play_trials(trials, stopping, runner)
        return Tips(games=games, rows=rows, skipped=skipped, anytime_valid=stopping.stops_early)

    matchups = [matchup for family in families for matchup in family.members]
    shadowed = min(stopping.games(rules), SHADOWED_GAMES) * _COST_OF_A_SHADOWED_GAME
    further_games = dict.fromkeys(range(0, len(matchups), 2), shadowed)
    for_replays = by_deals.programs(families, stopping)
    return plans.Plan(
        setup,
        command,
        matchups,
        stopping,
        run,
        further_games=further_games,
        programs=(*for_replays, shadowing.PROGRAM),
    )


def suited_tips(rules: Rules, player: Strategy) -> list[Tip]:
    """Return this game's built-in tips. Of several with one name, the first that can act here is chosen."""

    def can_act(tip: Tip) -> bool:
        if not tip.applies(rules.options):
            return False
        if not _can_test(player, tip):
            return True  # The player has nothing to say about it.
        idle = player.with_values(tip.both).without_effect(rules)
        return not tip.follow.keys() <= idle.keys()

    by_name: dict[str, list[Tip]] = {}
    for tip in built_in_tips():
        if tip.when.get("game", rules.options.game) == rules.options.game:
            by_name.setdefault(tip.name, []).append(tip)
    return [next(filter(can_act, namesakes), namesakes[-1]) for namesakes in by_name.values()]


def _named_tips(names: Sequence[str], built_in: list[Tip], player: Strategy, rules: Rules) -> list[Tip]:
    """Return the built-in tips of these names, the tips in any files among them, and those that are lines."""
    known = {tip.name: tip for tip in built_in}
    named: list[Tip] = []
    for name in names:
        if name.lower().endswith(".toml"):
            named += read_tips(Path(name).expanduser())
        elif looks_like_line(name) and normalise_name(name) not in map(normalise_name, known):
            named.append(tip_in_words(name, player, rules))
        else:
            advice = (
                f"The tips are {listed(known)}. A file of your own ends in .toml, and a line of your own goes in "
                'quotes, like "draw if pile < 5".'
            )
            named.append(known[choose(name, known, "a tip", advice)])
    return named


def _can_test(player: Strategy, tip: Tip) -> bool:
    return tip.parameters <= player.plugin.parameters.keys()


def _players_left_out(
    players: list[Strategy], rules: Rules, players_were_named: bool
) -> tuple[list[Strategy], str]:
    """Return the players that are too weak under these rules to test tips, and a caution that says so.

    Players that the user named are never left out, but the caution still says which of them are weak.
    """
    left_out = []
    sentences = []
    for player in players:
        if sentence := weakness(player, rules):
            sentences.append(sentence)
            if not players_were_named:
                left_out.append(player)
                sentences.append(f"So the tips are not tested with {player.name}.")
    return left_out, " ".join(sentences)


def _who_tests_what(
    players: list[Strategy], named: list[Tip], usual: list[Tip], players_were_named: bool
) -> tuple[list[tuple[Strategy, Tip]], list[str]]:
    """Return each player with each tip that it tests, and the names of the tips that some player cannot test.

    A tip that the user named is never skipped for a player that the user named, so that its error is seen.
    """
    all_tips = {
        tip.name if isinstance(tip, LineTip) else normalise_name(tip.name): tip for tip in (*usual, *named)
    }.values()
    tests = []
    skipped = []
    for player in players:
        required = named if players_were_named or player is players[0] else []
        for tip in all_tips:
            if tip in required or _can_test(player, tip):
                tests.append((player, tip))
            elif tip.name not in skipped:
                skipped.append(tip.name)
    if not tests:
        cause = f"{printable(players[0].name)} has no parameters for {listed(skipped)}"
        raise BadInput(
            f"{cause if skipped else 'No main tip applies'}. Try --all, --strategy club, or a file of your own tips."
        )
    return tests, skipped


def _trial(tip: Tip, player: Strategy, opponent: Team, terms: Terms) -> Trial:
    if terms.start_scores is None:
        terms = replace(terms, start_scores=tip.start_scores)
    followed, ignored = (terms.matchup(one, opponent) for one in tip.players(player))
    return Trial(tip, player, followed, ignored)


tips = python_function(TipsRequest, Tips)
