"""Put the playbook of a strategy's file on top of the strategy that it names.

    strategy = "club"
    playbook = ["draw if pile < small and held < 2", "discard -10 if feeds"]

    [params]
    small = { value = 5, low = 1, high = 12 }

A name under `[params]` is a parameter of the strategy, or else it appears in a line.
"""

import copy
import keyword
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import Field

from simcore.facts.expressions import ALL_FACTS, MAX_NUMBER
from simcore.inputs.parsing import decimal_number
from simcore.inputs.schemas import Schema, validated
from simcore.messages.errors import BadInput, errors_about
from simcore.messages.text import listed, quote
from simcore.playbooks.checking import check_playbook
from simcore.playbooks.lines import MAX_LINES, Line, read_line
from simcore.plugins.parameters import Param
from simcore.plugins.strategy import Strategy
from simcore.rules.options import Options


class _Range(Schema):
    what = "a parameter with a range"

    value: Any = Field(examples=["{ value = 5, low = 1, high = 12 }"])
    low: Any = Field(examples=["{ value = 5, low = 1, high = 12 }"])
    high: Any = Field(examples=["{ value = 5, low = 1, high = 12 }"])


class _Number(Param[Any]):
    """A number that was given no range. It can be set to anything, but `tune` would not know where to look."""

    can_be_tuned = False

    def __init__(self, default: float, help: str) -> None:
        super().__init__(default, -MAX_NUMBER, MAX_NUMBER, help)

    @property
    def allowed(self) -> str:
        return "any number"

    def read(self, value: Any) -> Any:
        try:
            return _number(value)
        except BadInput:
            raise BadInput(f"must be a number, not {quote(value)}.") from None


def with_playbook(
    base: Strategy, name: str, file: Path, texts: Sequence[str], params: Mapping[str, Any]
) -> Strategy:
    """Return the strategy of a file that has these lines and parameters. `name` is what the user called the file."""
    if len(texts) > MAX_LINES:
        raise BadInput(f"It has {len(texts):,} lines, and the limit is {MAX_LINES}.")
    own_names = [key for key in params if key not in base.plugin.parameters]
    for key in own_names:
        _check_name(key)
    lines = [read_line(text, {*own_names, *base.plugin.parameters} - ALL_FACTS.keys()) for text in texts]
    for key in own_names:
        if not any(key in line.names for line in lines):
            _refuse_unused(key, base, bool(lines))

    declared, values = {}, {}
    for key, given in params.items():
        with errors_about(key):
            span = validated(_Range, given) if isinstance(given, Mapping) else None
            values[key] = span.value if span else given
            if key in own_names:
                declared[key] = _own_parameter(values[key], span, _help_for(key, lines)).means(
                    f"{key} at {{}}"
                )
            elif span:
                declared[key] = _narrowed(base.plugin.parameters[key], span)
    plugin = base.plugin
    if lines or declared:
        line_parameters = {**plugin.line_parameters, **declared}
        plugin = plugin.with_lines([line.text for line in lines], file=file, line_parameters=line_parameters)
    check_playbook(lines, {key: _range_of(parameter) for key, parameter in plugin.parameters.items()})
    set_values = replace(base, plugin=plugin).parse_values(values)
    return Strategy(name, plugin, base_values={**base.base_values, **base.given, **set_values}, net=base.net)


def with_typed_lines(base: Strategy, texts: Sequence[str]) -> Strategy:
    """Return a strategy with the lines that a user wrote in brackets after its name, or gave as a tip."""
    parameters = {key: one for key, one in base.plugin.parameters.items() if key not in ALL_FACTS}
    lines = [read_line(text, parameters) for text in texts[: MAX_LINES + 1]]
    check_playbook(lines, {key: _range_of(parameter) for key, parameter in parameters.items()})
    return base.with_lines(lines)


def _check_name(key: str) -> None:
    if key in ALL_FACTS:
        raise BadInput(
            f"{key} is a fact, so no parameter can have that name. Choose another, such as {key}_limit."
        )
    if (
        not re.fullmatch(r"[a-z][a-z0-9_]*", key)
        or keyword.iskeyword(key)
        or key in ("true", "false", "when")
    ):
        raise BadInput(
            f"{quote(key)} cannot be the name of a parameter. Use letters, digits and _, like small_pile."
        )


def _refuse_unused(key: str, base: Strategy, has_lines: bool) -> None:
    try:
        base.parameter_name(key)
    except BadInput as error:
        if not has_lines or key in Options.model_fields:
            raise
        raise BadInput(f"{quote(key)} is under [params], but no line uses it. {error}") from None


def _help_for(key: str, lines: Sequence[Line]) -> str:
    return f"The number {key} in {listed(quote(line.text, 100) for line in lines if key in line.names)}."


def _number(value: Any) -> Any:
    number = decimal_number(int(value) if isinstance(value, bool) else value)
    if not math.isfinite(number) or abs(number) > MAX_NUMBER:
        raise BadInput(f"{quote(value)} is too large. The limit is {MAX_NUMBER:,}.")
    return number


def _own_parameter(value: Any, span: _Range | None, help: str) -> Param[Any]:
    if span is None:
        return _Number(_number(value), help)
    numbers = [_number(one) for one in (span.value, span.low, span.high)]
    _check_order(*numbers)
    return Param(numbers[0], numbers[1], numbers[2], help)


def _narrowed(parameter: Param[Any], span: _Range) -> Param[Any]:
    """Return a strategy's own parameter with a narrower range."""
    value, low, high = map(parameter.read, (span.value, span.low, span.high))
    _check_order(value, low, high)
    narrowed = copy.copy(parameter)
    narrowed.low, narrowed.high, narrowed.words = low, high, {}
    return narrowed


def _check_order(value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise BadInput(f"Its value {value:g} must lie from its low of {low:g} to its high of {high:g}.")


def _range_of(parameter: Param[Any]) -> tuple[float, float]:
    values = [parameter.low, parameter.high, *parameter.words.values()]
    kind = int if parameter.kind is not float and parameter.can_be_tuned else float
    return kind(min(values)), kind(max(values))
