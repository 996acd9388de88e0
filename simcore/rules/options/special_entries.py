"""Read the entries of the option `more_specials`, each of which describes a special hand.

An entry is a name, its points and its groups of cards, such as `zip-code 2500 4x 3x 3x 2x 2x`. A group is
either cards of one kind written out, such as `77` or `JoJo`, or a count and one of the LETTERS.
"""

import re
import unicodedata
from typing import Any, NamedTuple

from simcore.inputs.parsing import whole_number
from simcore.messages.errors import BadInput
from simcore.messages.text import normalise_name, quote

SPECIAL_HAND_SIZE = 14
MAX_ENTRIES = 32
MAX_POINTS = 1_000_000
EXAMPLE = "zip-code 2500 4x 3x 3x 2x 2x"
LETTERS = {"n": "naturals", "w": "twos or jokers, not mixed", "x": "of a kind, wild or natural", "m": "wilds"}
"""What the cards of a group are, for each letter. Only the cards of an `m` group may be of two kinds."""

_SYMBOLS = {symbol.lower(): symbol for symbol in (*"2456789TJQKA", "Jo", "3b", "3r")}
_NAME = re.compile(r"(?:[^\W_]|-){1,60}")
_COUNTED_GROUP = re.compile(rf"(?P<count>[0-9]{{1,3}})(?P<letter>[{''.join(LETTERS)}])")
_WRITTEN_GROUP = re.compile(rf"(?P<symbol>{'|'.join(_SYMBOLS)})(?P=symbol)*")
# This finds an entry's name and its points, if those have a comma for the thousands.
_POINTS_WITH_COMMA = re.compile(r"((?:^|[,;\n])\s*[\w-]+ +\d{1,3}),(\d{3}\b)")
_LONGEST_TEXT = 20_000


class EntryGroup(NamedTuple):
    """Some cards of a special hand."""

    size: int
    kind: str
    """One of the LETTERS, or the symbol of the card that is written out."""

    def __str__(self) -> str:
        return f"{self.size}{self.kind}" if self.kind in LETTERS else self.kind * self.size


class Entry(NamedTuple):
    name: str
    points: int
    groups: tuple[EntryGroup, ...]

    def __str__(self) -> str:
        return " ".join(map(str, (self.name, self.points, *self.groups)))


def read_entries(value: Any) -> tuple[str, ...]:
    """Return the entries in plain notation, given a list of them or one text with commas between them."""
    entries = value if isinstance(value, list | tuple) else _split(str(value))
    if len(entries) > MAX_ENTRIES:
        raise BadInput(f"there may be at most {MAX_ENTRIES} entries, not {len(entries)}.")
    return tuple(str(read_entry(str(entry))) for entry in entries)


def _split(text: str) -> list[str]:
    if len(text) > _LONGEST_TEXT:
        raise BadInput(f"the entries may have at most {_LONGEST_TEXT:,} characters in all.")
    text = re.sub(r"""["'“”\[\]]""", "", unicodedata.normalize("NFKC", text))
    if normalise_name(text) == "none":
        return []
    entries = re.split(r"[,;\n]", _POINTS_WITH_COMMA.sub(r"\1\2", text))
    return [entry.strip() for entry in entries if entry.strip()]


def read_entry(text: str) -> Entry:
    """Return the entry in this text, or refuse it with the cause and an example."""
    try:
        return _parse(text.split())
    except BadInput as error:
        raise BadInput(
            f"the entry {quote(text, 100)} cannot be read: {error} "
            f"An entry is a name, the points and groups of {SPECIAL_HAND_SIZE} cards in all, like: {EXAMPLE}"
        ) from None


def _parse(words: list[str]) -> Entry:
    if len(words) < 3:
        raise BadInput("it needs a name, the points and at least one group.")
    name, points_text, *group_texts = words
    if not _NAME.fullmatch(name):
        raise BadInput(f"a name has up to 60 letters, digits and hyphens, and {quote(name)} does not.")
    try:
        points = whole_number(points_text)
    except BadInput as error:
        raise BadInput(f"the second word must be the points, and {error}") from None
    if not 0 <= points <= MAX_POINTS:
        raise BadInput(f"the points must be from 0 to {MAX_POINTS:,}.")
    groups = tuple(map(_parse_group, group_texts))
    size = sum(group.size for group in groups)
    if size != SPECIAL_HAND_SIZE:
        raise BadInput(f"its groups come to {size} cards, not {SPECIAL_HAND_SIZE}.")
    return Entry(name, points, groups)


def _parse_group(text: str) -> EntryGroup:
    counted = _COUNTED_GROUP.fullmatch(text.lower())
    if counted and int(counted["count"]) > 0:
        return EntryGroup(int(counted["count"]), counted["letter"])
    if written := _WRITTEN_GROUP.fullmatch(text.lower()):
        return EntryGroup(len(text) // len(written["symbol"]), _SYMBOLS[written["symbol"]])
    raise BadInput(
        f"{quote(text)} is not a group. A group is cards of one kind, such as 77, TT, JoJo or 3b, or a count "
        "from 1 and a letter: n for naturals of one rank, w for like wilds, x for either, or m for any wilds."
    )
