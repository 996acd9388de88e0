"""Check the keys of a study against the catalogue of experiments.

Only the shape of each value is checked here: one value, a list, or settings in braces. What it says is read later,
by the same code that reads the command line.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, create_model

from simcore.experiments.framework.description import REQUIRED, Argument, Kind
from simcore.inputs.parsing import yes_or_no
from simcore.inputs.schemas import Schema, validated
from simcore.inputs.toml_files import normalise_keys
from simcore.messages.errors import BadInput
from simcore.messages.text import quote


def checked_keys(given: dict[str, Any], arguments: Sequence[Argument], what: str) -> dict[str, Any]:
    """Return the keys that were given, with their values as text. `what` names their owner, such as "compare"."""
    return validated(_model(tuple(arguments), what), given).model_dump(exclude_unset=True)


@functools.cache
def _model(arguments: tuple[Argument, ...], what: str) -> type[Schema]:
    fields: dict[str, Any] = {}
    for argument in arguments:
        field = Field(... if argument.default is REQUIRED else None, examples=[_example(argument)])
        fields[argument.name] = (Annotated[Any, BeforeValidator(_checker(argument))], field)
    model: type[Schema] = create_model("StudyKeys", __base__=Schema, **fields)
    model.what = what
    return model


def _example(argument: Argument) -> str:
    """Return a line that gives this argument, to show when it is missing."""
    if argument.kind is Kind.SETTINGS:
        return f"{argument.name} = {_example_in_braces(argument)}"
    return f'{argument.name} = ["...", "..."]' if argument.is_list else f'{argument.name} = "..."'


def _example_in_braces(argument: Argument) -> str:
    name, _, value = argument.example.partition("=")
    return f"{{ {name} = [{value.replace(',', ', ')}] }}" if "," in value else f"{{ {name} = {value} }}"


def _checker(argument: Argument) -> Callable[[Any], Any]:
    if argument.kind is Kind.SETTINGS:
        return functools.partial(_settings, argument)
    if argument.kind is Kind.SWITCH:
        return yes_or_no
    if argument.kind is Kind.SCORES:
        return _scores
    return _names if argument.is_list else _one_value


def _settings(argument: Argument, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict) or any(isinstance(part, dict) for part in value.values()):
        raise BadInput(f"Write settings in braces, like: {_example(argument)}")
    settings = normalise_keys(value, argument.name)
    if argument.name == "values":  # A sweep over one number is a list of one.
        return {name: part if isinstance(part, str | list) else [part] for name, part in settings.items()}
    return settings


def _one_value(value: Any) -> str:
    """Return a word or a whole number as text."""
    if not isinstance(value, str | int) or isinstance(value, bool):
        raise BadInput(f"It cannot be {quote(value)}. Write one value.")
    return str(value)


def _scores(value: Any) -> str | list[str]:
    return [_one_value(total) for total in value] if isinstance(value, list) else _one_value(value)


def _names(value: Any) -> list[str]:
    names = value if isinstance(value, list) else [value]
    if any(not isinstance(name, str | int) or isinstance(name, bool) for name in names):
        raise BadInput(f"It cannot be {quote(value)}. Write a list of names.")
    if isinstance(value, str) and value.startswith("["):
        raise BadInput('Each name in the list needs quotes, like: ["club", "greedy"]')
    return [str(name) for name in names]
