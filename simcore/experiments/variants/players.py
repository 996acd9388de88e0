"""Who plays in `variants`, and how each player is suited to each rule set.

What one player finds may be a quirk of its own. So by default two unlike players play: `club`, which goes by rules of
thumb, and `expert`, which taught itself.
"""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from simcore.execution.matchup import Terms
from simcore.experiments import train, tune
from simcore.experiments.framework.net_trials import STAND_IN, net_trial_note, weakness
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.stopping import StoppingRule
from simcore.experiments.requests import TuneRequest
from simcore.experiments.variants.rules import is_skill_fair
from simcore.messages.errors import BadInput
from simcore.plugins.loading import load_strategy
from simcore.plugins.strategy import Strategy, Team
from simcore.rules.loading import Rules

SECOND_PLAYER = "expert"
MOST_RETUNING_GAMES = 500_000
MOST_RETRAINING_GAMES = 100_000
_FEWEST_RETUNING_GAMES = 5000
# The tuning that is done by default shares this many games among the rule sets, to keep the wait to about a minute.
_DEFAULT_TUNING_GAMES = 1_500_000
# The second player is far slower, so beyond this many rotations it plays only this share of the first one's.
_EQUAL_ROTATIONS, _SECOND_PLAYERS_SHARE = 2500, 1 / 8


@dataclass(frozen=True)
class Player:
    """One strategy's part in the comparison. The lists are by rule set."""

    label: str
    usual: list[Strategy]
    """The strategy as it is before any tuning or training."""
    stopping: StoppingRule
    adaptation_games: list[int]
    """The games to spend on tuning or training it for each rule set. They are 0 where it is not adapted."""
    is_skill_fair: list[bool]


@dataclass(frozen=True)
class Players:
    chosen: list[Player]
    needs_agreement: bool
    """Whether a change is to be stated only if two players show it. That is so unless the user named a strategy."""
    caution: str = ""
    notes: Sequence[str] = ()


def choose_players(
    named: Strategy | None, all_rules: list[Rules], singles: list[Rules], retune: bool, stopping: StoppingRule
) -> Players:
    """Return the strategy that the user named, or else the two unlike players. `singles` are the single changes."""
    first = named or load_strategy(STAND_IN)
    if retune and not first.plugin.parameters:
        raise BadInput(f"--retune needs a strategy with parameters, and {first.label} has none.")
    if named:
        player = _player(first, all_rules, singles, stopping, adapted=[retune] * len(all_rules))
        return Players([player], needs_agreement=False)

    # A single change keeps the first rule set's parameters, so that only the rule differs.
    unsuited = [
        (retune or rules not in singles) and not is_fair
        for rules, is_fair in zip(all_rules, is_skill_fair(first, all_rules, singles), strict=True)
    ]
    player = _player(
        first, all_rules, singles, stopping, unsuited, _DEFAULT_TUNING_GAMES // max(sum(unsuited), 1)
    )
    second = load_strategy(SECOND_PLAYER)
    if weak_under := next((rules for rules in all_rules if weakness(second, rules) and not retune), None):
        caution = (
            f"{second.name} plays {weak_under.label} worse than {first.name} does, so {first.name} plays alone "
            "and nothing is confirmed by a second player."
        )
        return Players([player], True, caution, [net_trial_note(second, weak_under)])
    return Players([player, _second_player(second, all_rules, retune, stopping)], needs_agreement=True)


def _player(
    strategy: Strategy,
    all_rules: list[Rules],
    singles: list[Rules],
    stopping: StoppingRule,
    adapted: list[bool],
    most_games: int = MOST_RETUNING_GAMES,
) -> Player:
    usual = [strategy.fixed_for(all_rules[0] if rules in singles else rules) for rules in all_rules]
    games = [
        min(_adaptation_games(strategy, stopping.rotations * rules.options.sides), most_games) * is_adapted
        for rules, is_adapted in zip(all_rules, adapted, strict=True)
    ]
    is_fair = [
        was_fair or is_adapted
        for was_fair, is_adapted in zip(is_skill_fair(strategy, all_rules, singles), adapted, strict=True)
    ]
    return Player(strategy.label, usual, stopping, games, is_fair)


def _second_player(
    strategy: Strategy, all_rules: list[Rules], retune: bool, stopping: StoppingRule
) -> Player:
    share = max(int(_SECOND_PLAYERS_SHARE * stopping.rotations), _EQUAL_ROTATIONS)
    stopping = replace(stopping, rotations=min(stopping.rotations, share))
    return _player(strategy, all_rules, [], stopping, adapted=[retune] * len(all_rules))


def with_general_net(player: Player) -> dict[int, Strategy]:
    """Return the player with its general net, by the place of each rule set under which it has another.

    This is empty unless the player uses the general net for some of the rule sets, and is not trained anew for them.
    It is also empty if Canasta is compared with Hand and Foot, since no net plays both.
    """
    nets = [one.net for one in player.usual if one.net]
    general = next((net for net in nets if net.is_general), None)
    if general is None or any(player.adaptation_games) or len({net.options.game for net in nets}) > 1:
        return {}
    return {
        place: replace(one, net=general)
        for place, one in enumerate(player.usual)
        if one.net and not one.net.is_general
    }


def _adaptation_games(strategy: Strategy, measured_games: int) -> int:
    """Return the games to spend on adapting to one rule set, in proportion to those that measure it."""
    if strategy.plugin.learner:
        return min(2 * measured_games, MOST_RETRAINING_GAMES)
    return min(max(10 * measured_games, _FEWEST_RETUNING_GAMES), MOST_RETUNING_GAMES)


def adapter(
    strategy: Strategy, weaker: Team, terms: Terms, games: int
) -> Callable[[Runner], Strategy | None]:
    """Return a function that tunes or trains the strategy for some rules. It gives None if it finds nothing better."""
    if not games:
        return lambda runner: None
    if strategy.plugin.learner:
        return functools.partial(train.retrained, strategy, terms, games)
    request = TuneRequest.read({"strategy": strategy.label, "games": games})
    tuning = tune.plan_for(request, terms, strategy, [weaker])

    def tuned(runner: Runner) -> Strategy | None:
        found = tuning.run(runner)
        return strategy.with_defaults(found.params) if found.improved else None

    return tuned
