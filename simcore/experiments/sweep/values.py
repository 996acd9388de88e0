"""Read the values that `sweep` tries for a parameter or a rule option, such as `4..20:2,never`."""

import itertools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from simcore.inputs.parsing import one_or_many
from simcore.messages.errors import BadInput
from simcore.messages.text import normalise_name, quote
from simcore.plugins.strategy import Strategy
from simcore.rules.loading import Rules, load_rules
from simcore.rules.options import Options, is_an_option

_NUMBER = r"-?\d{1,12}(?:\.\d{1,12})?"
_RANGE = re.compile(rf"({_NUMBER})\.\.({_NUMBER})(?::({_NUMBER}))?")


@dataclass(frozen=True)
class ValueRange:
    """One value, or evenly spaced numbers. A range is counted before it is listed, so a huge one is refused at once."""

    first: Any
    step: Decimal = Decimal(0)
    count: int = 1

    def values(self) -> list[Any]:
        if not self.step:
            return [self.first]
        return [f"{self.first + steps * self.step:f}" for steps in range(self.count)]


def read_ranges(given: str | Iterable[Any]) -> list[ValueRange]:
    """Return the values and ranges in a list, or in text that separates them with commas."""
    ranges = []
    for item in given.split(",") if isinstance(given, str) else one_or_many(given):
        if found := _RANGE.fullmatch(str(item).replace(" ", "")):
            low, high, step = (Decimal(number or 1) for number in found.groups())
            if high < low or step <= 0:
                raise BadInput(f"{quote(item)} should run upward, like 4..20 or 4..20:2.")
            ranges.append(ValueRange(low, step, int((high - low) / step) + 1))
        elif str(item).strip():
            ranges.append(ValueRange(item))
    if not ranges:
        raise BadInput("A parameter of a sweep needs values, like freeze_at=4,8,never or freeze_at=4..20:2.")
    return ranges


def axis_name(strategy: Strategy, typed_name: str) -> str:
    """Return the parameter or the rule option that the user's name spells. A parameter comes first."""
    name = normalise_name(typed_name)
    if name in strategy.plugin.parameters or not is_an_option(name):
        return strategy.parameter_name(typed_name)
    if name == "sides":
        raise BadInput(
            "Win rates cannot be compared across numbers of sides. Sweep once for each, with --set."
        )
    if isinstance(getattr(Options(), name), tuple):
        raise BadInput(f"{name} is a list, so it cannot be swept. Sweep once for each list, with --set.")
    return name


def listed_axes(
    strategy: Strategy, rules: Rules, ranges: Mapping[str, list[ValueRange]]
) -> dict[str, list[Any]]:
    """Return the checked values of each swept parameter and rule option."""
    typed_options = {
        name: [value for one in of_name for value in one.values()]
        for name, of_name in ranges.items()
        if name not in strategy.plugin.parameters
    }
    # A value of one option may be valid only together with a value of the other.
    rule_sets = [changed_rules(rules, changes) for changes in combinations(typed_options)]
    return {
        name: sorted({getattr(one.options, name) for one in rule_sets})
        if name in typed_options
        else _parameter_values(strategy, name, ranges[name])
        for name in ranges
    }


def combinations(axes: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
    """Return every choice of one value from each axis. The last axis changes fastest."""
    return [dict(zip(axes, chosen, strict=True)) for chosen in itertools.product(*axes.values())]


def changed_rules(rules: Rules, changes: Mapping[str, Any]) -> Rules:
    """Return the rules with the swept options at these values."""
    try:
        return load_rules(rules, changes)
    except BadInput as error:
        raise BadInput(f"These rules cannot be swept: {str(error).removeprefix('--set: ')}") from None


def _parameter_values(strategy: Strategy, parameter: str, ranges: list[ValueRange]) -> list[Any]:
    """Return the parameter's values in rising order, each once, and as a word such as `never` where it has one."""
    numbers = {
        strategy.parse_values({parameter: value})[parameter] for one in ranges for value in one.values()
    }
    return [strategy.plugin.parameters[parameter].shown(number) for number in sorted(numbers)]
