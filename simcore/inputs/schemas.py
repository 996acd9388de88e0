"""Check the shape of what users write against pydantic models, and put pydantic's errors into plain words."""

import json
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator

from simcore.inputs.parsing import choose
from simcore.inputs.toml_files import normalise_keys
from simcore.messages.errors import BadInput
from simcore.messages.fields import named
from simcore.messages.text import quote

MAX_ITEMS = 5000
"""The longest list that is read. pydantic is slow to gather the errors of a longer one."""
Settings = Annotated[dict[str, Any], AfterValidator(lambda table: normalise_keys(table, "in its braces"))]
"""Names with their values, such as parameters or options. The names are put into normal form."""


class Schema(BaseModel):
    """Base of the models for tables and objects that users write.

    Keys are matched whatever their letter case, a misspelt one is refused with the nearest, and a null counts as
    missing. A field's `examples` are shown when its value is missing or has the wrong shape.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", arbitrary_types_allowed=True, defer_build=True)
    what: ClassVar[str]
    """What the model describes, to follow "a key of", such as "a tip"."""
    advice_on_unknown_key: ClassVar[str] = ""

    @classmethod
    def valid_keys(cls) -> list[str]:
        """Return the keys that a user may write."""
        return [field.alias or name for name, field in cls.model_fields.items()]

    @classmethod
    def name_in_messages(cls, key: str) -> str:
        """Return what an error calls one of the keys."""
        return named(key, usually=key)

    @classmethod
    def example_of(cls, key: str) -> str:
        """Return how a key is written with its value, or "" if its field has no example."""
        examples = {field.alias or name: field.examples for name, field in cls.model_fields.items()}.get(key)
        return str(examples[0]) if examples else ""

    @model_validator(mode="before")
    @classmethod
    def _match_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            raise BadInput(
                f"Expected {cls.what} as an object in braces, not {quote(json.dumps(given, default=str))}."
            )
        valid = cls.valid_keys()
        matched: dict[str, Any] = {}
        for key, value in given.items():
            name = (
                key if key in valid else choose(key, valid, f"a key of {cls.what}", cls.advice_on_unknown_key)
            )
            if name in matched:
                raise BadInput(f"{name} is given twice. Keep one.")
            if isinstance(value, list) and len(value) > MAX_ITEMS:
                raise BadInput(f"{name} has {len(value):,} items, and the limit is {MAX_ITEMS:,}.")
            matched[name] = value
        return {name: value for name, value in matched.items() if value is not None}


Model = TypeVar("Model", bound=Schema)
# A reader's message that starts with one of these is a sentence only once the key stands before it.
_VERBS = ("must ", "should ", "cannot ", "is ")
_SHAPES = {"dict_type": "settings in braces", "list_type": "a list in brackets", "string_type": "one value"}


def validated(model: type[Model], given: Any) -> Model:
    """Return `given` as an instance of the model, or raise `BadInput` for the first thing that is wrong with it."""
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise BadInput(_in_words(model, error.errors()[0])) from None


def _in_words(model: type[Schema], error: Mapping[str, Any]) -> str:
    """Return one of pydantic's errors as a sentence that names the key, the cause and the fix."""
    key = next((part for part in reversed(error["loc"]) if isinstance(part, str)), "")
    if error["type"] == "value_error":  # One of our own readers raised it, so it is in plain words already.
        cause = str(error["ctx"]["error"])
        colon = "" if cause.startswith(_VERBS) else ":"
        return f"{model.name_in_messages(key)}{colon} {cause}" if key else cause
    example = f" Write it like: {model.example_of(key)}" if model.example_of(key) else ""
    if error["type"] == "missing":
        return f"{model.what} needs {key}.{example}"
    if shape := _SHAPES.get(error["type"]):
        return f"{key} should be {shape}, not {quote(error['input'])}.{example}"
    return f"{key} cannot be {quote(error['input'])}.{example}"
