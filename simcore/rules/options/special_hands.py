"""The options for special hands."""

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from simcore.cards.kinds import NAMES, SYMBOLS, plural
from simcore.messages.text import listed
from simcore.rules.options.declaring import Flag, Need, Points, Section, option
from simcore.rules.options.special_entries import EXAMPLE, LETTERS, EntryGroup, read_entry
from simcore.rules.options.values import one_of, special_hands

if TYPE_CHECKING:
    from simcore.rules.options import Options


_GARBAGE_SHAPE = {
    "4-4-3-3": "two sets of four of a kind and two sets of three",
    "3-3-3-3-2": "four sets of three of a kind and a wild pair",
}


def when_special_hands_count(rules: "Options") -> str:
    if rules.special_after_partner_opens and rules.players > rules.sides:
        return "Until your side has opened, and in your first turn after your partner opens"
    return "Until your side has opened"


def _special_hands(rules: "Options") -> Iterator[str]:
    twos = "twos or jokers" if rules.wild_pairs_with_jokers else "twos"
    points_by_hand = {
        "Straight (one of each natural rank, a two, a three and a joker)": rules.straight,
        "Pairs (seven natural pairs)": rules.pairs,
        f"Wild pairs ({twos}, sevens, aces and four other natural pairs)": rules.wild_pairs,
        f"Garbage ({_GARBAGE_SHAPE[rules.garbage_shape]})": rules.garbage,
    }
    hands = [f"{hand}: {points:,}." for hand, points in points_by_hand.items() if points]
    for entry in map(read_entry, rules.more_specials):
        if entry.points:
            name = entry.name.replace("-", " ").capitalize()
            hands.append(f"{name} ({_groups_in_words(entry.groups)}): {entry.points:,}.")
    if hands:
        yield (
            f"{when_special_hands_count(rules)}, you may show one of these hands of 14 cards after drawing. "
            "The deal ends, and your side scores that hand and nothing else."
        )
        yield from hands
    if hands and rules.more_specials:
        yield "Each set in a special hand is of a different card. A hand scores the highest value that it fits."


def _groups_in_words(groups: tuple[EntryGroup, ...]) -> str:
    """Describe the groups of an entry in their order, such as `2 sevens; sets of 4, 4 and 4 naturals`."""
    phrases = []
    for kind, same_kind in itertools.groupby(groups, key=lambda group: group.kind):
        sizes = [group.size for group in same_kind]
        if kind in LETTERS:
            sets = "a set" if len(sizes) == 1 else "sets"
            phrases.append(f"{sets} of {listed(sizes)} {LETTERS[kind]}")
        else:
            card = SYMBOLS.index(kind)
            phrases += [f"{size} {NAMES[card] if size == 1 else plural(card)}" for size in sizes]
    return "; ".join(phrases)


_GarbageShape = Annotated[
    str,
    one_of(
        {
            "4-4-3-3": "two sets of four and two sets of three",
            "3-3-3-3-2": "four sets of three and a wild pair",
        }
    ),
]


class SpecialHandOptions(Section):
    heading = "Special hands"

    straight: Points = option(
        0,
        "A hand with one card of each natural rank, a two, a three and a joker scores this. With 0, it is not a "
        "special hand.",
        label="Points for a straight (0 for no such hand)",
        says=_special_hands,
    )
    pairs: Points = option(
        0,
        "A hand of pairs in seven natural ranks scores this. With 0, it is not a special hand.",
        label="Points for seven natural pairs",
    )
    wild_pairs: Points = option(
        0,
        "A hand with pairs of twos, sevens, aces and four other natural ranks scores this. With 0, it is not a "
        "special hand.",
        label="Points for wild pairs",
    )
    wild_pairs_with_jokers: Flag = option(
        False,
        "If true, two jokers may take the place of the twos in the wild_pairs hand.",
        label="In wild pairs, two jokers may stand for the twos",
        needs=Need("wild_pairs above 0", lambda rules: rules.wild_pairs > 0),
        is_minor=True,
    )
    garbage: Points = option(
        0,
        "A hand with naturals of four ranks, in the garbage_shape, scores this. With 0, it is not a special hand.",
        label="Points for garbage",
    )
    garbage_shape: _GarbageShape = option(
        "4-4-3-3",
        "The garbage hand is two sets of four and two sets of three (4-4-3-3), or four sets of three with two twos or "
        "two jokers (3-3-3-3-2).",
        label="Garbage is",
        needs=Need("garbage above 0", lambda rules: rules.garbage > 0),
        is_minor=True,
    )
    more_specials: Annotated[tuple[str, ...], special_hands()] = option(
        (),
        f"Each entry is a further special hand, written as a name, its points and groups of 14 cards in all, like "
        f"{EXAMPLE}. A group is cards of one kind, such as 77 or JoJo, or a count and a letter: n for naturals of "
        "one rank, w for like wilds (all twos or all jokers), x for either of those, and m for any wilds. No two "
        "groups may hold the same kind of card. A hand scores the highest value that it fits.",
        label="Hands of your own: a name, the points and the sets. “triples 3500 3n 3n 3n 3n 2w” is four sets of "
        "three naturals and two wilds",
    )
    special_wins: Points = option(
        0,
        "If above 0, a special hand that is worth this much or more is scored as usual, and its side then wins the "
        "game at once, whatever the totals.",
        label="One that is worth this much wins the game at once (0 for none)",
        says="A special hand of {:,} or more wins the game at once, whatever the totals.",
        needs=Need(
            "a special hand that is worth as much",
            lambda rules: rules.best_special_hand >= max(rules.special_wins, 1),
        ),
        is_minor=True,
    )
    special_after_partner_opens: Flag = option(
        False,
        "If true, a player may also show a special hand in his first turn after his partner has opened. The side then "
        "scores that hand alone.",
        label="One may also be shown in your first turn after your partner opens",
        needs=Need(
            "a special hand and a partner",
            lambda rules: rules.best_special_hand > 0 and rules.players > rules.sides,
        ),
    )
