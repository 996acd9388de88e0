"""`variants`: what does this house rule do to the game?

Under each rule set a player plays itself, which shows what the games are like, and plays a weaker strategy, which shows
how much skill counts. Each rule set is then compared with the first. `players` says who plays, and
`agreement` what can be said when there are two.
"""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Self

import pandas as pd

from simcore.execution.matchup import Matchup, Terms
from simcore.execution.sums import Sums
from simcore.experiments.framework import plans
from simcore.experiments.framework.result import Result, rows_by_index, table
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import python_function
from simcore.experiments.framework.stopping import InterimEstimate, table_stopping_rule
from simcore.experiments.requests import VariantsRequest
from simcore.experiments.variants.length import PERCENTILES, Pace, lengths_table, pace_of, timed_games
from simcore.experiments.variants.measures import RuleSetGames, difference, estimate
from simcore.experiments.variants.players import Player, adapter, choose_players, with_general_net
from simcore.experiments.variants.rules import single_changes
from simcore.experiments.variants.tables import PLAYER_COLUMNS, ranking, tables, unfinished_rule_sets
from simcore.experiments.variants.vocabulary import ALL_MEASURES, MEASURES, TIME_MEASURES
from simcore.inputs.parsing import choose
from simcore.messages.errors import BadInput
from simcore.messages.progress import progress_stage
from simcore.plugins.strategy import Strategy, Team
from simcore.rules.loading import Rules, load_rules
from simcore.stats.intervals import Confidence, Estimate
from simcore.storage.result_files import StoredResult
from simcore.storage.setup import Remarks

# In the JSON, each rule set's row has its own entry of these lists.
_BY_RULE_SET = ("rules", "games", "params")


class Variants(Result):
    """The outcome of `variants`."""

    strategy: str
    """The first player. All the figures but those of `by_player` are its own."""
    weaker: str
    rules: list[str]
    games: list[int]
    measures: pd.DataFrame = table()
    """A row for each rule set and measure, in order: `value`, `low`, `high`."""
    differences: pd.DataFrame = table()
    """Likewise, less the first rule set's; `size` is what the players agree on, in words."""
    params: list[dict[str, Any]]
    """The strategy's parameters under each rule set."""
    retuned: bool
    anytime_valid: bool
    skill_is_fair: list[bool]
    """For each rule set, whether the strategy suits it as well as the others."""
    pace: dict[str, float | None] | None
    """The assumed `seconds_per_turn` and `minutes_per_deal`, and the `time_limit`, if any of them was given."""
    lengths: pd.DataFrame | None = table()
    """With a pace, the `minutes` of a game at each `percentile`, for each rule set."""
    by_player: pd.DataFrame = table(PLAYER_COLUMNS)
    """A row for each player, rule set and measure, with its value, its `difference` and that player's own `size`."""
    finishes: list[bool]
    """For each rule set, whether nearly all its games ended before `max_deals`."""
    needs_agreement: bool
    """Whether a change is stated only if two players show it, as it is unless a strategy was named."""
    ranked_by: str | None
    ranking: list[str]
    """With `ranked_by`, the rule sets from the lowest value of that measure to the highest."""

    def to_json(self) -> dict[str, Any]:
        measure_count = len(self.measures) // len(self.rules)
        rows = []
        for index, name in enumerate(self.rules):
            own_rows = slice(index * measure_count, (index + 1) * measure_count)
            values = self.measures.iloc[own_rows].set_index("measure")
            changes = self.differences.iloc[own_rows].set_index("measure")
            rows.append(
                {
                    "rules": name,
                    "games": self.games[index],
                    "params": self.params[index],
                    "measures": rows_by_index(values[list(Estimate._fields)]),
                    "differences": rows_by_index(changes[list(Estimate._fields)]),
                    "sizes": changes["size"].to_dict(),
                    "by_player": {
                        player: _player_json(figures.iloc[own_rows].set_index("measure"))
                        for player, figures in self.by_player.groupby("player", sort=False)
                    },
                }
            )
            if minutes := minutes_by_percentile(self, index):
                rows[-1]["minutes"] = {"tenth": minutes[10], "median": minutes[50], "ninetieth": minutes[90]}
        return {"rows": rows, **self._json_without(*self._layouts(), *_BY_RULE_SET)}

    @classmethod
    def restore(cls, stored: StoredResult, **known: Any) -> Self:
        by_rule_set = {name: [row[name] for row in stored.data["rows"]] for name in _BY_RULE_SET}
        return super().restore(
            stored, lengths=stored.table("lengths") if stored.data["pace"] else None, **by_rule_set
        )

    def __repr__(self) -> str:
        first_rule_sets_rows = len(self.differences) // len(self.rules)
        return str(self.differences.iloc[first_rule_sets_rows:])


def _player_json(figures: pd.DataFrame) -> dict[str, Any]:
    changes = figures[["difference", "difference_low", "difference_high"]].set_axis(Estimate._fields, axis=1)
    return {
        "games": int(figures["games"].iloc[0]),
        "measures": rows_by_index(figures[list(Estimate._fields)]),
        "differences": rows_by_index(changes),
        "sizes": figures["size"].to_dict(),
        "differences_with_one_net": figures["difference_with_one_net"].dropna().to_dict(),
    }


def minutes_by_percentile(result: Variants, index: int) -> dict[int, float]:
    """Return the minutes of a game under the rule set of this index. With no pace there are none."""
    if result.lengths is None:
        return {}
    own_rows = result.lengths.iloc[index * len(PERCENTILES) : (index + 1) * len(PERCENTILES)]
    return dict(zip(own_rows["percentile"], own_rows["minutes"], strict=True))


def plan(request: VariantsRequest) -> plans.Plan[Variants]:
    """Check a comparison of rule sets, and return its plan."""
    rule_sets = [load_rules(rules, request.set) for rules in request.rule_sets]
    strategy = request.strategy.strategy if request.strategy else None
    weaker, retune = request.weaker.team, request.retune
    if len(rule_sets) < 2:
        raise BadInput("Name two or more rule sets to compare, like: variants classic classic:hand_size=15")
    base, *others = rule_sets
    singles = (
        [rules for other in others for rules in single_changes(base, other)] if request.each_change else []
    )
    all_rules = [base, *{rules.options: rules for rules in singles}.values(), *others]
    fewest_sides = min(all_rules, key=lambda rules: rules.options.sides)
    stopping = table_stopping_rule(request, fewest_sides, 2 * len(all_rules))
    # Neither the pace nor the ranking is part of the setup, so a saved run can be asked again with others.
    ranked_by = _measure_to_rank(request.rank, request.time_limit)
    pace = pace_of(request, is_needed=ranked_by in TIME_MEASURES)
    players = choose_players(strategy, all_rules, singles, retune, stopping)
    first, *second = parts = [_Part(player, all_rules, request) for player in players.chosen]
    matchups = [matchup for part in parts for matchup in part.matchups]

    setup = plans.describe(
        request,
        first.matchups,
        strategy=strategy or first.player.usual[0],
        weaker=weaker,
        rule_sets=[plans.describe_rules(rules) for rules in all_rules],
        retune=retune,
        second_player=second[0].player.label if second else None,
    )
    plans.add_remarks(setup, players.notes, players.caution)
    command = request.command(
        base,
        rule_sets=[rules.name for rules in rule_sets],
        rank=ranked_by,
        games=stopping.games(fewest_sides),
        **(asdict(pace) if pace else {}),
    )

    def run(runner: Runner) -> Variants:
        played = {first.player.label: first.play(runner, pace)}
        with_one_net: list[RuleSetGames] = []
        try:
            for part in second if not runner.interrupted else ():
                games = part.play(runner, pace)
                with_one_net = part.play_with_one_net(games, runner, pace)
                played[part.player.label] = games
        except KeyboardInterrupt:
            runner.handle_interrupt()
        labels = [rules.label for rules in all_rules]
        values, changes, by_player = tables(
            labels, played, stopping.confidence, players.needs_agreement, with_one_net
        )
        own = played[first.player.label]
        nets = plans.describe_nets([matchup for part in parts for matchup in part.matchups])
        return Variants(
            strategy=first.player.label,
            weaker=weaker.label,
            rules=labels,
            games=[one.self_play.total("games") for one in own],
            measures=values,
            differences=changes,
            params=[one.first.members[0].shown_values(one.rules) for one in first.matchups[::2]],
            retuned=retune,
            anytime_valid=stopping.stops_early,
            setup={**setup, **(Remarks(nets=nets["nets"]) if second and not retune else nets)},
            skill_is_fair=first.player.is_skill_fair,
            pace=asdict(pace) if pace else None,
            lengths=lengths_table(labels, [one.timed for one in own if one.timed]) if pace else None,
            by_player=by_player,
            finishes=[not is_unfinished for is_unfinished in unfinished_rule_sets(played)],
            needs_agreement=players.needs_agreement,
            ranked_by=ranked_by,
            ranking=[labels[place] for place in ranking(by_player, ranked_by)] if ranked_by else [],
        )

    adaptation_games = [games for part in parts for games in part.player.adaptation_games]
    rotations = [part.player.stopping.rotations for part in parts for _ in part.matchups]
    return plans.Plan(
        setup,
        command,
        matchups,
        stopping,
        run,
        detailed=True,
        further_games={2 * index: games for index, games in enumerate(adaptation_games) if games},
        fewer_rotations=dict(enumerate(rotations)),
    )


def _measure_to_rank(name: str | None, time_limit: float | None) -> str | None:
    if name is None:
        return None
    measure = choose(name, ALL_MEASURES, "a measure", f"The measures are {', '.join(ALL_MEASURES)}.")
    if measure == "over_limit_rate" and time_limit is None:
        raise BadInput("--rank over_limit_rate needs a limit. Add --time-limit MINUTES.")
    return measure


class _Part:
    """The games of one player under all the rule sets."""

    def __init__(self, player: Player, all_rules: list[Rules], request: VariantsRequest) -> None:
        self.player = player
        self._all_rules, self._request = all_rules, request
        self.matchups = self._matchups_of(player.usual)
        """Under each rule set, the self-play and then the match against the weaker strategy. Adapting changes them."""
        self._adapters = [
            adapter(strategy, request.weaker.team, Terms(rules, request.seed), games)
            for strategy, rules, games in zip(player.usual, all_rules, player.adaptation_games, strict=True)
        ]

    def _matchups_of(self, strategies: list[Strategy]) -> list[Matchup]:
        return [
            self._request.terms_under(rules).matchup(strategy, opponent)
            for rules, strategy in zip(self._all_rules, strategies, strict=True)
            for opponent in (Team.of(strategy), self._request.weaker.team)
        ]

    def play(self, runner: Runner, pace: Pace | None) -> list[RuleSetGames]:
        """Adapt the player where that is due, and return its games under each rule set."""
        strategies = []
        for usual, adapt in zip(self.player.usual, self._adapters, strict=True):
            strategies.append(adapt(runner) or usual)
            if runner.interrupted:
                raise KeyboardInterrupt
        self.matchups = self._matchups_of(strategies)
        stopping = self.player.stopping
        sums = stopping.play(
            self.matchups,
            runner,
            lambda so_far: _interim(so_far, stopping.confidence),
            detailed=True,
        )
        return _with_times(self.matchups, sums, runner, pace)

    def play_with_one_net(
        self, usual: list[RuleSetGames], runner: Runner, pace: Pace | None
    ) -> list[RuleSetGames]:
        """Return the games of the general net under every rule set, if `usual` mixes it with other nets."""
        replaced = with_general_net(self.player)
        if not replaced:
            return []
        if runner.interrupted:
            raise KeyboardInterrupt
        every = self._matchups_of([replaced.get(place, one) for place, one in enumerate(self.player.usual)])
        matchups = [matchup for place in replaced for matchup in every[2 * place : 2 * place + 2]]
        rotations = usual[0].self_play.total("rotations")
        with progress_stage("Playing with one net", rotations * sum(matchup.sides for matchup in matchups)):
            sums = runner.play(matchups, range(rotations), detailed=True)
        played = dict(zip(replaced, _with_times(matchups, sums, runner, pace), strict=True))
        return [played.get(place, games) for place, games in enumerate(usual)]


def _with_times(
    matchups: list[Matchup], sums: Sequence[Sums], runner: Runner, pace: Pace | None
) -> list[RuleSetGames]:
    """Return the games of each pair of matchups, with their lengths if there is a pace."""
    played = _by_rule_set(sums)
    if pace is None:
        return played
    rotations = runner.affordable(sums[0].total("rotations"))
    timed = timed_games(matchups[::2], rotations, pace, runner)
    return [one._replace(timed=games) for one, games in zip(played, timed, strict=True)]


def _by_rule_set(sums: Sequence[Sums]) -> list[RuleSetGames]:
    return list(map(RuleSetGames, sums[::2], sums[1::2]))


def _interim(sums: Sequence[Sums], confidence: Confidence) -> InterimEstimate:
    """Return the estimates for stopping early. It goes by skill, the one measure that is a win rate."""
    played = _by_rule_set(sums)
    base, *others = played
    corrected = confidence.shared_by(len(others) * len(MEASURES))
    rates = [estimate("skill_per_game", one, confidence) for one in played]
    return InterimEstimate(rates, [difference("skill_per_game", one, base, corrected) for one in others])


variants = python_function(VariantsRequest, Variants)
