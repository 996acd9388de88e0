"""Reads the keys of a written case: its rules, cards, melds and move."""

import contextlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from simcore.cards.kinds import (
    ACE,
    BLACK_THREE,
    COPIES_IN_A_PACK,
    FOUR,
    JOKER,
    NO_CARD,
    RED_THREE,
    SYMBOLS,
    TWO,
    WILD_MELD,
    plural,
)
from simcore.cards.melds import NOTHING, Melds, lay
from simcore.cards.packed import MAX_COPIES, NO_CARDS, Cards, Ranks
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.inquiry import Inquiry, judge_meld_on_table
from simcore.engine.state import Move
from simcore.engine.table_rules import table_rules
from simcore.errors import BadInput
from simcore.jit import compiled
from simcore.notation.cards import BARE_THREE, read_cards
from simcore.notation.explanations import explain
from simcore.notation.melds import Group, as_melds, read_groups, read_table_melds
from simcore.parsing import choose, normalise_name, number_within, yes_or_no
from simcore.rules.loading import Rules, load_rules
from simcore.rules.options import Options
from simcore.text import quote

POSITION_KEYS = ("hand", "melds", "their_melds", "pile", "score", "has_melded")

MOVE_KEYS = ("take", "meld", "discard", "special", "pass")
MAX_GROUPS = 200


class UnplayableMove(Exception):
    """A move that is readable but so wrong that the engine cannot even be shown it."""

    def __init__(self, wrong: Fault, move: Mapping[str, Any]) -> None:
        self.fault = wrong
        self.move = move
        """The move's keys, as they were understood."""


class Keys:
    """A JSON object whose keys are known. A key that is null counts as missing."""

    def __init__(self, given: Any, valid: Iterable[str], what: str) -> None:
        if not isinstance(given, Mapping):
            raise BadInput(
                f"Expected {what} as an object in braces, not {quote(json.dumps(given, default=str))}."
            )
        valid = [*valid, "note"]
        self.given: dict[str, Any] = {}
        for key, value in given.items():
            name = key if key in valid else choose(key, valid, f"a key of {what}")
            if name in self.given:
                raise BadInput(f"{name} is given twice. Keep one.")
            self.given[name] = value

    def __contains__(self, key: str) -> bool:
        return self.given.get(key) is not None

    @contextlib.contextmanager
    def reading(self, key: str) -> Iterator[Any]:
        try:
            yield self.given.get(key)
        except BadInput as error:
            raise BadInput(f"{key}: {error}") from None

    def rules(self) -> Rules:
        changes = self.given.get("set") or {}
        if not isinstance(changes, Mapping):
            raise BadInput('set should be an object of options, like {"target": 3000}.')
        rules = self.given.get("rules") or "classic"
        return load_rules(rules if isinstance(rules, Rules) else str(rules), changes)

    def flag(self, key: str, default: bool = False) -> bool:
        with self.reading(key) as value:
            return default if value is None else yes_or_no(value)

    def number(self, key: str, low: int, high: int, default: int | None = None) -> int:
        if key not in self and default is None:
            raise BadInput(f"{key} is missing.")
        return number_within(self.given[key] if key in self else default, low, high, key)

    def items(self, key: str) -> Sequence[Any]:
        if not isinstance(self.given.get(key), list | tuple):
            raise BadInput(f"{key} {'should be a list in brackets' if key in self else 'is missing'}.")
        return list(self.given[key])

    def cards(self, key: str, bare_three: int | None = None) -> list[int]:
        with self.reading(key) as value:
            texts = [] if value is None else value if isinstance(value, list | tuple) else [value]
            return read_cards(", ".join(map(text_of, texts)), bare_three)

    def groups(self, key: str, options: Options) -> list[Group]:
        read = read_table_melds if key in ("melds", "their_melds") else read_groups
        with self.reading(key) as value:
            if not isinstance(value, list | tuple):
                return read("" if value is None else text_of(value), options.wild_melds)
            if len(value) > MAX_GROUPS:
                raise BadInput(f"At most {MAX_GROUPS} groups can be read.")
            return read_groups(list(map(text_of, value)), options.wild_melds)


def text_of(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise BadInput(
            f'Cards are written as text, like "KKK2", not {quote(json.dumps(value, default=str))}.'
        )
    return str(value)


def word_of(value: Any) -> str:
    return normalise_name(str(value))


def any_colour(cards: list[int], options: Options) -> list[int]:
    """Gives bare threes colours that the packs can supply, for when it makes no difference which."""
    cards = list(cards)
    while BARE_THREE in cards:
        is_free = cards.count(BLACK_THREE) < 2 * options.packs
        cards[cards.index(BARE_THREE)] = BLACK_THREE if is_free else RED_THREE
    return cards


def packed(cards: Iterable[int]) -> Cards:
    return sum(map(Cards.of, cards), NO_CARDS)


def too_many(cards: Iterable[int], options: Options) -> tuple[int, int] | None:
    """A card of which there are more than the packs hold, and how many."""
    counts = Counter(cards).items()
    return next(((card, n) for card, n in counts if n > COPIES_IN_A_PACK[card] * options.packs), None)


def refuse_extra_copies(cards: Iterable[int], options: Options) -> None:
    if extra := too_many(cards, options):
        card, count = extra
        raise BadInput(
            f"That makes {count} {plural(card)}, and {options.packs} packs hold "
            f"{COPIES_IN_A_PACK[card] * options.packs}. Check the cards, or the rules."
        )


def cards_in(groups: Iterable[Group]) -> list[int]:
    return [card for group in groups for card in group.cards]


def new_inquiry(options: Options) -> Inquiry:
    inquiry = Inquiry()
    inquiry.game.table.rules = table_rules(options)
    return inquiry


def melds_on_table(groups: Sequence[Group], options: Options) -> Melds:
    """One side's melds; refused if any could never lie there."""
    for group in groups:
        if len(group.ranks) > 1:
            raise BadInput(
                f"The meld {group} could never lie on the table: it mixes ranks. Put spaces between melds."
            )
    inquiry = new_inquiry(options)
    for rank in {min(group.ranks, default=-1) for group in groups}:
        same = [group for group in groups if min(group.ranks, default=-1) == rank]
        wrong = _judge_wilds_past_counting(same)
        if not wrong:
            inquiry.meld = as_melds(same)
            compiled(judge_meld_on_table)(inquiry)
            wrong = inquiry.game.fault
        if wrong:
            written = " ".join(map(str, same))
            raise BadInput(f"The meld {written} could never lie on the table. {explain(wrong, options, 0)}")
    return as_melds(groups)


def read_move(keys: Keys, options: Options, top: int, bare_three: int | None = None) -> Move:
    take, meld = keys.groups("take", options), keys.groups("meld", options)
    discard = any_colour(keys.cards("discard", bare_three), options)
    if len(discard) > 1:
        raise BadInput(f"discard: a turn ends with one card, not {len(discard)}.")
    special, passes, keep_three = keys.flag("special"), keys.flag("pass"), keys.flag("keep_three")
    written: dict[str, Any] = {
        key: list(map(str, groups)) for key, groups in (("take", take), ("meld", meld)) if key in keys
    }
    if discard:
        written["discard"] = SYMBOLS[discard[0]]
    if any(len(group.ranks) > 1 for group in take + meld):
        raise UnplayableMove(fault(Reason.NOT_A_MELD), written)
    if extra := too_many(cards_in(take + meld), options):
        raise UnplayableMove(fault(Reason.NOT_HELD, Ranks.of(extra[0])), written)
    if wrong := _judge_wilds_past_counting(take + meld):
        raise UnplayableMove(wrong, written)
    # Where no natural is on top, any card will mark the move as a take; the rule book stops at the top card.
    taken = as_melds(take) + lay(top if top <= ACE else FOUR, 1) if "take" in keys else NOTHING
    return Move(taken, as_melds(meld), discard[0] if discard else NO_CARD, special, passes, keep_three)


def _judge_wilds_past_counting(groups: Sequence[Group]) -> Fault:
    """Find a meld of naturals or black threes that is given more wilds than a `Melds` can count."""
    wilds = Counter(
        min(group.ranks, default=WILD_MELD)
        for group in groups
        for card in group.cards
        if card in (TWO, JOKER)
    )
    for rank, count in wilds.items():
        if rank != WILD_MELD and count > MAX_COPIES:
            return fault(
                Reason.TOO_MANY_WILDS if rank <= ACE else Reason.BLACK_THREES_WITH_WILDS, Ranks.of(rank)
            )
    return LEGAL
