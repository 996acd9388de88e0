"""What `variants` works out from the rule sets before it plays: the single changes, and whether skill is fair."""

import itertools
import warnings
from collections.abc import Iterator

from simcore.messages.errors import BadInput
from simcore.plugins.strategy import Strategy
from simcore.rules.loading import Rules, RulesWarning, differences, load_rules, preset
from simcore.rules.options import CANASTA, Options, sections_of

# These options say when a game ends. They leave the play of a deal as it is, so no player needs tuning for them.
_LENGTH_OPTIONS = set(sections_of(CANASTA)["Winning"])


def is_skill_fair(strategy: Strategy, all_rules: list[Rules], singles: list[Rules]) -> list[bool]:
    """Return for each rule set whether, without retuning, it suits the strategy as well as the others do.

    A strategy that was tuned for other rules wins less often, which would pass for a game of less skill.
    """
    base = all_rules[0].options
    if all(_same_deals(rules.options, base) for rules in all_rules):
        return [True] * len(all_rules)

    def is_tuned_for(rules: Rules) -> bool:
        if rules in singles:  # It is played with the first rule set's parameters.
            return _same_deals(rules.options, base) and is_tuned_for(all_rules[0])
        if net := strategy.net_for(rules):
            return _same_deals(net.options, rules.options)
        if strategy.base_values:  # They are the same under all rules, so they cannot suit each.
            return False
        return any(_same_deals(preset(name).options, rules.options) for name in strategy.plugin.tuned)

    return [is_tuned_for(rules) for rules in all_rules]


def _same_deals(first: Options, second: Options) -> bool:
    return _LENGTH_OPTIONS.issuperset(differences(first, second))


def single_changes(first: Rules, other: Rules) -> list[Rules]:
    """Return `first` with each option in which `other` differs, and with the fewest more that make it valid."""
    if first.options.game != other.options.game:
        return []  # No rule set lies between the two games.
    differing = differences(first.options, other.options)
    found = [next(_valid_changes(first, other, name, differing)) for name in differing]
    return [rules for rules in found if rules.options != other.options]


def _valid_changes(first: Rules, other: Rules, name: str, differing: list[str]) -> Iterator[Rules]:
    """Yield each valid rule set that takes the option `name` and some other `differing` ones from `other`."""
    rest = [option for option in differing if option != name]
    for count in range(len(rest) + 1):
        for more in itertools.combinations(rest, count):
            changes = {
                option: getattr(other.options, option) for option in differing if option in (name, *more)
            }
            try:
                with warnings.catch_warnings(action="ignore", category=RulesWarning):
                    changed = load_rules(first, changes)
            except BadInput:
                continue
            yield changed
