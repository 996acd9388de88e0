"""Reads melds, and additions to melds, as people type them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from simcore.cards.kinds import BLACK_THREE, JOKER, SYMBOLS, TWO, WILD_MELD
from simcore.cards.melds import NOTHING, Melds, lay
from simcore.errors import BadInput
from simcore.notation.cards import CardRun, read_chunks
from simcore.text import quote

_WILDS = (TWO, JOKER)
_BRACKETS = r"[\[\]()]"
_SMALLEST_MELD = 3


@dataclass
class Group:
    """Cards meant for one meld. They may not make one."""

    cards: list[int] = field(default_factory=list)
    name: int | None = None
    after: str = field(default="", compare=False)
    """The separator that was written before it."""

    @property
    def ranks(self) -> set[int]:
        named = set() if self.name is None else {WILD_MELD if self.name in _WILDS else self.name}
        return {card for card in self.cards if card not in _WILDS} | named

    def __str__(self) -> str:
        return ("" if self.name is None else f"{SYMBOLS[self.name]}:") + "".join(
            SYMBOLS[c] for c in self.cards
        )


def read_groups(written: str | Sequence[str], wild_melds: bool) -> list[Group]:
    """From one string with the groups apart, or from a list of groups. Only black threes are ever melded."""
    if isinstance(written, str):
        if not re.search(_BRACKETS, written):
            return _split(written, wild_melds)
        written = re.split(_BRACKETS, written)
    groups = []
    for text in written:
        chunks = read_chunks(text, BLACK_THREE)
        names = [chunk.name for chunk in chunks if chunk.name is not None]
        whole = Group([card for chunk in chunks for card in chunk.cards], names[0] if names else None)
        groups += [whole] if len(whole.ranks) <= 1 and len(names) <= 1 else _split(text, wild_melds)
    return [group for group in groups if group.cards]


def read_table_melds(written: str | Sequence[str], wild_melds: bool) -> list[Group]:
    """Read melds that lie on the table, where wilds too few to be a meld must belong to a neighbour."""
    if not isinstance(written, str) or re.search(_BRACKETS, written):
        return read_groups(written, wild_melds)
    chunks = read_chunks(written, BLACK_THREE)
    lone_wilds = [
        card for chunk in chunks if not Group(list(chunk.cards), chunk.name).ranks for card in chunk.cards
    ]
    if wild_melds and len(lone_wilds) >= _SMALLEST_MELD:
        return _split(written, wild_melds)
    groups = _split(written, wild_melds=False)
    melds: list[Group] = []
    for group, following in zip(groups, [*groups[1:], None], strict=False):
        left = _closeness(group.after) if melds else 0
        right = _closeness(following.after) if following and following.ranks else 0
        if group.ranks or not (left or right):
            melds.append(group)
        elif left > right:
            melds[-1].cards += group.cards
        elif following and right > left:
            following.cards += group.cards
            following.after = group.after
        else:
            raise BadInput(
                f"In {quote(written)}, {group} could belong to either meld. "
                f"Write {melds[-1]}{group} {following}, or {melds[-1]} {following}{group}."
            )
    return melds


def _closeness(separator: str) -> int:
    """Return how strongly a separator ties what follows to what came before: 0 means that it always parts them."""
    if set(separator) & set(";/|"):
        return 0
    return 1 if "," in separator else 2


def _split(text: str, wild_melds: bool) -> list[Group]:
    """Spaces and commas part groups, except in a meld that is spelt out: `K K K 2`, `three kings and a two`."""
    groups: list[Group] = []
    spelt_out = False
    for chunk in read_chunks(text, BLACK_THREE):
        group, is_loose = Group(list(chunk.cards), chunk.name, chunk.after), _is_loose(chunk)
        last = groups[-1] if groups and chunk.name is None else None
        continues = last is not None and spelt_out and is_loose and not set(chunk.after) & set(";/|")
        adds_wilds = (
            continues and last is not None and not group.ranks and (len(last.cards) > 1 or chunk.in_words)
        )
        if last and adds_wilds and last.ranks and wild_melds and chunk.after in (" ", ","):
            joined = Group(last.cards + group.cards)
            raise BadInput(
                f"{quote(text)} could mean one meld (write {joined}), or wilds apart (write {last} {group})."
            )
        if last and (chunk.after == "-" or adds_wilds or (continues and group.ranks == last.ranks)):
            last.cards += group.cards
        else:
            groups.append(group)
            spelt_out = is_loose
    return groups


def _is_loose(chunk: CardRun) -> bool:
    return chunk.name is None and (chunk.in_words or len(chunk.cards) == 1)


def as_melds(groups: Iterable[Group]) -> Melds:
    """Groups of one rank each, with no more copies of a card among them than three packs hold."""
    melds = NOTHING
    for group in groups:
        rank, counts = min(group.ranks, default=WILD_MELD), Counter(group.cards)
        melds += lay(rank, 0 if rank == WILD_MELD else counts[rank], counts[TWO], counts[JOKER])
    return melds
