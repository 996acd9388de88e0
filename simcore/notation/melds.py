"""Read melds, and additions to melds, as people type them.

The hard part is to tell where one meld ends. Spaces and commas separate melds in `KKK2 999`, but not in
`K K K 2` or `three kings and a two`. Brackets and the signs `;`, `/` and `|` always separate them. Wilds can
name the meld that they are for, as in `K:2Jo`. A `3` is read as black, since red threes are never melded.
"""

import functools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from simcore.cards.kinds import BLACK_THREE, JOKER, SYMBOLS, TWO, WILD_MELD
from simcore.cards.melds import NOTHING, Melds, lay
from simcore.messages.errors import BadInput
from simcore.messages.text import quote
from simcore.notation.cards import CardRun, read_runs

_WILDS = (TWO, JOKER)
_BRACKETS = r"[\[\]()]"
_SMALLEST_MELD = 3
# These say how closely a separator ties its two neighbours together.
_APART, _LOOSE, _CLOSE = range(3)


@dataclass
class Group:
    """Cards that were written for one meld. They need not make a legal one."""

    cards: list[int] = field(default_factory=list)
    named_rank: int | None = None
    """The rank before a colon, as in `K:2Jo`."""
    separator: str = field(default="", compare=False)
    """The separator that was written before the group."""

    @classmethod
    def of(cls, run: CardRun) -> "Group":
        return cls(list(run.cards), run.named_rank, run.separator)

    @property
    def ranks(self) -> set[int]:
        """The ranks that the group names or holds. Wilds alone have none; a legal meld has at most one."""
        ranks = {card for card in self.cards if card not in _WILDS}
        if self.named_rank is not None:
            ranks.add(WILD_MELD if self.named_rank in _WILDS else self.named_rank)
        return ranks

    @property
    def rank(self) -> int:
        """The rank of the meld that the group is for, provided that it does not mix ranks."""
        return min(self.ranks, default=WILD_MELD)

    def __str__(self) -> str:
        prefix = "" if self.named_rank is None else f"{SYMBOLS[self.named_rank]}:"
        return prefix + "".join(SYMBOLS[card] for card in self.cards)


def read_groups(written: str | Sequence[str], wild_melds: bool) -> list[Group]:
    """Return the groups in one string, or in a list that has a string for each.

    `wild_melds` says whether the rules let wilds form a meld of their own.
    """
    if isinstance(written, str):
        if not re.search(_BRACKETS, written):
            return _split(written, wild_melds)
        written = re.split(_BRACKETS, written)
    groups = [group for text in written for group in _read_list_item(text, wild_melds)]
    return [group for group in groups if group.cards]


def read_table_melds(written: str | Sequence[str], wild_melds: bool) -> list[Group]:
    """Read melds that lie on the table, where wilds too few to be a meld must belong to a neighbour."""
    if not isinstance(written, str) or re.search(_BRACKETS, written):
        return read_groups(written, wild_melds)
    lone_wilds = sum(len(run.cards) for run in read_runs(written, BLACK_THREE) if not Group.of(run).ranks)
    if wild_melds and lone_wilds >= _SMALLEST_MELD:
        return _split(written, wild_melds)
    return _join_lone_wilds(_split(written, wild_melds=False), written)


def as_melds(groups: Iterable[Group]) -> Melds:
    """Return the groups in the engine's form.

    No group may mix ranks, and together they may hold no more copies of a card than three packs do.
    """
    melds = NOTHING
    for group in groups:
        rank, count = group.rank, group.cards.count
        melds += _meld(rank, 0 if rank == WILD_MELD else count(rank), count(TWO), count(JOKER))
    return melds


_meld = functools.lru_cache(maxsize=1024)(lay)


def _read_list_item(text: str, wild_melds: bool) -> list[Group]:
    """Read text that should be one group, however it is spaced. If it cannot be one, split it."""
    runs = read_runs(text, BLACK_THREE)
    named_ranks = [run.named_rank for run in runs if run.named_rank is not None]
    whole = Group([card for run in runs for card in run.cards], named_ranks[0] if named_ranks else None)
    if len(whole.ranks) <= 1 and len(named_ranks) <= 1:
        return [whole]
    return _split(text, wild_melds)


def _split(text: str, wild_melds: bool) -> list[Group]:
    """Split text into groups. Each run of cards starts one, unless it continues a meld that is spelt out."""
    groups: list[Group] = []
    last_is_spelt_out = False
    for run in read_runs(text, BLACK_THREE):
        if groups and run.named_rank is None:
            last = groups[-1]
            continues = last_is_spelt_out and _continues(last, run)
            if continues and wild_melds:
                _refuse_ambiguous_wilds(text, last, run)
            if continues or run.separator == "-":
                last.cards += run.cards
                continue
        groups.append(Group.of(run))
        last_is_spelt_out = _is_spelt_out(run)
    return groups


def _is_spelt_out(run: CardRun) -> bool:
    """Return whether the run is a single card or is in words, like those of `K K K` and `three kings`."""
    return run.named_rank is None and (run.in_words or len(run.cards) == 1)


def _continues(group: Group, run: CardRun) -> bool:
    """Return whether the run adds naturals of the same rank, or wilds, to a group that is being spelt out."""
    if not _is_spelt_out(run) or _closeness(run.separator) == _APART:
        return False
    return Group.of(run).ranks == group.ranks or _adds_wilds(group, run)


def _adds_wilds(group: Group, run: CardRun) -> bool:
    """Return whether the run is wilds for the group. `K 2` is two groups, but `K K 2` is one."""
    return not Group.of(run).ranks and (len(group.cards) > 1 or run.in_words)


def _refuse_ambiguous_wilds(text: str, group: Group, run: CardRun) -> None:
    """Refuse `K K K 2` under rules with wild melds, since the two may be meant for the meld of wilds."""
    if group.ranks and _adds_wilds(group, run) and run.separator in (" ", ","):
        joined = Group([*group.cards, *run.cards])
        raise BadInput(
            f"{quote(text)} could mean one meld (write {joined}), "
            f"or wilds apart (write {group} {Group.of(run)})."
        )


def _join_lone_wilds(groups: list[Group], text: str) -> list[Group]:
    """Add each group of wilds alone to the neighbour that it was written closer to."""
    melds: list[Group] = []
    for group, following in zip(groups, [*groups[1:], None], strict=False):
        to_previous = _closeness(group.separator) if melds else _APART
        to_following = _closeness(following.separator) if following and following.ranks else _APART
        if group.ranks or to_previous == to_following == _APART:
            melds.append(group)
        elif to_previous > to_following:
            melds[-1].cards += group.cards
        elif following and to_following > to_previous:
            following.cards += group.cards
            following.separator = group.separator
        else:
            raise BadInput(
                f"In {quote(text)}, {group} could belong to either meld. "
                f"Write {melds[-1]}{group} {following}, or {melds[-1]} {following}{group}."
            )
    return melds


def _closeness(separator: str) -> int:
    if set(separator) & set(";/|"):
        return _APART
    return _LOOSE if "," in separator else _CLOSE
