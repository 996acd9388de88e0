"""Turn the cards and melds of a written case into the engine's values.

`case_schemas` has already checked the shape of the case. What is left depends on the rules: reading the
cards, and refusing those that the packs do not hold or that could not lie on the table. The engine's packed
types have room only for possible cards, so these checks come before anything is packed.
"""

import functools
from collections import Counter
from collections.abc import Iterable, Sequence

from simcore.cards.kinds import ACE, BLACK_THREE, CANASTA_SIZE, JOKER, RED_THREE, TWO, WILD_MELD, plural
from simcore.cards.melds import NOTHING, Melds
from simcore.cards.packed import NO_CARDS, ONE_DIGIT, Cards, Ranks
from simcore.cards.repeats import meld_size, with_canastas_shelved
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.inquiry import Inquiry, judge_meld_on_table
from simcore.engine.state import Table
from simcore.engine.table_rules import TableRules, table_rules
from simcore.messages.errors import BadInput, errors_about
from simcore.notation.card_spellings import BARE_THREE
from simcore.notation.cards import read_cards
from simcore.notation.explanations import explain
from simcore.notation.melds import Group, as_melds, read_table_melds
from simcore.rules.options import Options


def cards_of_key(key: str, text: str, bare_three: int | None = None) -> list[int]:
    """Read cards as `read_cards` does, naming in any error the key that they were written under."""
    with errors_about(key):
        return read_cards(text, bare_three)


def melds_of_key(key: str, text: str | Sequence[str], options: Options) -> list[Group]:
    """Read melds that lie on the table, naming in any error the key that they were written under."""
    with errors_about(key):
        return read_table_melds(text, options.wild_melds)


def bare_three_in_hand(options: Options) -> int | None:
    """Return the `bare_three` for reading a hand. American threes are all alike, so they need no colour."""
    return BARE_THREE if options.threes == "american" else None


def colour_bare_threes(cards: Iterable[int], options: Options) -> list[int]:
    """Give each bare three a colour that the packs can supply. Use this where the colour does not matter."""
    coloured = list(cards)
    while BARE_THREE in coloured:
        has_black_left = coloured.count(BLACK_THREE) < _copies_in_deck(BLACK_THREE, options)
        coloured[coloured.index(BARE_THREE)] = BLACK_THREE if has_black_left else RED_THREE
    return coloured


def packed(cards: Iterable[int]) -> Cards:
    """Return a list of cards as the engine's `Cards`."""
    return _packed(tuple(cards))


@functools.lru_cache(maxsize=1024)
def _packed(cards: tuple[int, ...]) -> Cards:
    return sum(map(Cards.of, cards), NO_CARDS)


def cards_in(groups: Iterable[Group]) -> list[int]:
    return [card for group in groups for card in group.cards]


def refuse_extra_copies(cards: Sequence[int], options: Options) -> None:
    """Refuse cards that include more copies of one than the packs hold."""
    card = card_with_extra_copies(cards, options)
    if card is not None:
        raise BadInput(
            f"That makes {cards.count(card)} {plural(card)}, and {options.packs} packs hold "
            f"{_copies_in_deck(card, options)}. Check the cards, or the rules."
        )


def card_with_extra_copies(cards: Iterable[int], options: Options) -> int | None:
    """Return a card that occurs more often than the packs hold it, or None."""
    for card, count in Counter(cards).items():
        if count > _copies_in_deck(card, options):
            return card
    return None


def _copies_in_deck(card: int, options: Options) -> int:
    return table_rules(options).deck.count(card)


def new_inquiry(options: Options) -> Inquiry:
    """Return an empty table with these rules, on which to set up a question for the rule book."""
    inquiry = Inquiry()
    inquiry.game.table.rules = table_rules(options)
    inquiry.game.table.deal_number = 1
    return inquiry


def mark_partner_just_opened(table: Table) -> None:
    """Make the coming turn of seat 0 its first since a partner opened, or refuse if that cannot be."""
    seat = table.seats[0]
    if table.rules.players == table.rules.sides:
        raise BadInput("just_opened is about a partner's opening, and these rules have no partners.")
    if not table.sides[0].melds:
        raise BadInput("just_opened says that a partner has opened, but the side has no melds. Give --melds.")
    seat.turn_after_opening = seat.turns + 1


def melds_on_table(groups: Sequence[Group], options: Options) -> Melds:
    """Return one side's melds, or refuse them if any could never lie on the table."""
    by_rank: dict[frozenset[int], list[Group]] = {}
    for group in groups:
        if len(group.ranks) > 1:
            raise BadInput(
                f"The meld {group} could never lie on the table: it mixes ranks. Put spaces between melds."
            )
        by_rank.setdefault(frozenset(group.ranks), []).append(group)
    for parts in [[group] for group in groups] if options.hand_and_foot else by_rank.values():
        meld_fault = judge_wild_overflow(parts)
        if not meld_fault and options.closed_canastas and len(cards_in(parts)) > CANASTA_SIZE:
            meld_fault = fault(Reason.PAST_SEVEN, Ranks.of(parts[0].rank))
        meld_fault = meld_fault or _judge_on_table(as_melds(parts), table_rules(options))
        if meld_fault:
            meld = " ".join(map(str, parts))
            raise BadInput(f"The meld {meld} could never lie on the table. {explain(meld_fault, options, 0)}")
    return side_melds(groups, options)


@functools.lru_cache(maxsize=1024)
def _judge_on_table(meld: Melds, rules: TableRules) -> Fault:
    inquiry = Inquiry(meld=meld)
    inquiry.game.table.rules = rules
    judge_meld_on_table(inquiry)  # This is too little work to be worth compiling.
    return inquiry.game.fault


def side_melds(groups: Sequence[Group], options: Options) -> Melds:
    """Return a side's melds from groups that make legal ones. In Hand and Foot each group is a whole meld."""
    if not options.hand_and_foot:
        return as_melds(groups)
    shelves, melds = table_rules(options).shelves_canastas, NOTHING
    for group in sorted(groups, key=lambda group: -len(group.cards)):
        if meld_size(melds, group.rank):
            allowed = "only one unfinished meld" if shelves else "only one meld"
            both = " and ".join(str(other) for other in groups if other.rank == group.rank)
            raise BadInput(
                f"The melds {both} could never lie on the table: a side has {allowed} of each rank."
            )
        melds += as_melds([group])
        melds = with_canastas_shelved(melds) if shelves else melds
    return melds


def judge_wild_overflow(groups: Sequence[Group]) -> Fault:
    """Return the fault of a meld that is given more wilds than a `Melds` can count, or LEGAL."""
    wilds_by_rank = Counter(group.rank for group in groups for card in group.cards if card in (TWO, JOKER))
    for rank, count in wilds_by_rank.items():
        if rank != WILD_MELD and count > ONE_DIGIT:
            reason = Reason.TOO_MANY_WILDS if rank <= ACE else Reason.BLACK_THREES_WITH_WILDS
            return fault(reason, Ranks.of(rank))
    return LEGAL
