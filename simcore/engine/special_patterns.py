"""A special hand from the option `more_specials`, in the form that compiled code reads."""

from dataclasses import dataclass

from simcore.cards.kinds import SYMBOLS
from simcore.cards.packed import NO_CARDS, Cards
from simcore.jit import Value
from simcore.rules.options.special_entries import LETTERS, Entry, read_entry


@dataclass(frozen=True, slots=True)
class SpecialPattern(Value):
    """The groups of cards that make up one special hand.

    The last four fields list the sizes of some groups. They are `Cards` in which a card's number stands for
    a size, so `3n 3n 2n` is `Cards.of(3, 2) + Cards.of(2)`, and a loop over one gives the sizes.
    """

    points: int
    named_cards: Cards
    """The cards that the entry writes out."""
    natural_groups: Cards
    like_wild_groups: Cards
    """Each of these is all twos or all jokers."""
    either_groups: Cards
    """Each of these may be naturals of one rank, or like wilds."""
    any_wild_groups: Cards


def special_patterns(entries: tuple[str, ...], deck: Cards) -> list[SpecialPattern]:
    """Return the pattern of each entry, except for those that score nothing or name impossible cards."""
    patterns = [_pattern(entry) for entry in map(read_entry, entries) if not _repeats_a_kind(entry)]
    return [pattern for pattern in patterns if pattern.points and deck.holds(pattern.named_cards)]


def _repeats_a_kind(entry: Entry) -> bool:
    """Return whether two groups name the same card. No hand can fit such an entry."""
    named = [group.kind for group in entry.groups if group.kind not in LETTERS]
    return len(set(named)) < len(named)


def _pattern(entry: Entry) -> SpecialPattern:
    named_cards = NO_CARDS
    sizes = dict.fromkeys(LETTERS, NO_CARDS)
    for group in entry.groups:
        if group.kind in LETTERS:
            sizes[group.kind] += Cards.of(group.size)
        else:
            named_cards += Cards.of(SYMBOLS.index(group.kind), group.size)
    return SpecialPattern(entry.points, named_cards, sizes["n"], sizes["w"], sizes["x"], sizes["m"])
