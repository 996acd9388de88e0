"""How a message names one of the user's inputs. Each interface has its own words for them.

The command line's words are the usual ones, so a message about `start_scores` says `--start-scores`. A study and the
browser's pages put their own in force for as long as they call the library.
"""

import contextlib
import contextvars
from collections.abc import Mapping

from simcore.messages.context import holding

HAS_DRAWN, HAS_NOT_DRAWN = "drawn is true", "drawn is false"
"""A switch is turned on and off in different ways, so each of its values has words of its own."""
_USUAL_WORDS = {HAS_DRAWN: "add --drawn", HAS_NOT_DRAWN: "leave out --drawn"}
_own_words: contextvars.ContextVar[Mapping[str, str]] = contextvars.ContextVar("words", default=_USUAL_WORDS)


def named(field: str, usually: str = "") -> str:
    """Return what the present interface calls a field. If it has no word of its own, that is the field's option."""
    return _own_words.get().get(field, usually or "--" + field.replace("_", "-"))


def fields_named(words: Mapping[str, str]) -> contextlib.AbstractContextManager[None]:
    """Let the messages that are made within the block use these words, which are given by field."""
    return holding(_own_words, {**_USUAL_WORDS, **words})
