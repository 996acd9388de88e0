"""Read the values that `sweep` tries for a parameter, such as `4..20:2,never`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from simcore.errors import BadInput
from simcore.plugins.strategy import Strategy
from simcore.text import quote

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
    for item in given.split(",") if isinstance(given, str) else given:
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


def listed_values(strategy: Strategy, parameter: str, ranges: list[ValueRange]) -> list[Any]:
    """Return the parameter's values in rising order, each once, and as a word such as `never` where it has one."""
    numbers = {
        strategy.parse_values({parameter: value})[parameter] for one in ranges for value in one.values()
    }
    return [strategy.plugin.parameters[parameter].shown(number) for number in sorted(numbers)]
