"""Read all the cards that a written position names, and decide whose they are."""

from dataclasses import dataclass

from simcore.cards.kinds import NO_CARD, RED_THREE
from simcore.engine.table_rules import table_rules
from simcore.messages.errors import BadInput, errors_about
from simcore.messages.fields import named
from simcore.notation import cases
from simcore.notation.card_spellings import BARE_THREE
from simcore.notation.cards import read_cards
from simcore.notation.melds import Group
from simcore.notation.position.schema import WrittenPosition, split_by_owner
from simcore.rules.options import Options


@dataclass(frozen=True)
class VisibleCards:
    """The cards that the player can place, apart from the pile. Sides and seats are in order of play."""

    hand: list[int]
    melds: list[list[Group]]
    """The melds of each side, starting with the player's."""
    threes: list[list[int]]
    """The tabled bonus threes of each side, starting with the player's."""
    known: list[list[int]]
    """The cards known to be in each other player's hand."""
    assumed: list[str]
    """A sentence for each thing that had to be assumed in reading them."""


def read_visible_cards(written: WrittenPosition, options: Options, was_played: bool) -> VisibleCards:
    """Return the cards of a position, or refuse them if the packs do not hold them all.

    In play a hand can be empty, as when a partner who waits for the foot or a talon is asked about going out.
    """
    hand = cases.cards_of_key("hand", written.hand or "", cases.bare_three_in_hand(options))
    if not hand and not (was_played and written.hand is not None):
        raise BadInput(f'A position needs the hand. Give {named("hand")} with its cards, like "KKK 2 9 5".')
    our_melds = cases.melds_of_key("melds", written.melds, options)
    their_melds, assumed = _read_their_melds(written.their_melds, options)
    melds = [our_melds, *their_melds]
    threes = [
        *_read_threes("threes", written.threes, 1, options),
        *_read_threes("their_threes", written.their_threes, options.sides - 1, options),
    ]
    with errors_about("known"):
        known = _read_cards_of_each(written.known, options.players - 1, "other player", bare_three=None)

    tabled = [card for side in threes for card in side]
    in_pile = [card for card in written.pile if card != NO_CARD]
    melded = [card for side in melds for card in cases.cards_in(side)]
    in_other_hands = [card for seat in known for card in seat]
    # Bare threes are coloured all at once, so that together they use no more black threes than there are.
    coloured = cases.colour_bare_threes(hand + tabled + in_pile + melded, options)
    cases.refuse_extra_copies(coloured + in_other_hands, options)
    # The coloured cards are in the same order as before, so each owner takes his own back in turn.
    remaining = iter(coloured)
    hand = [next(remaining) for _ in hand]
    threes = [[next(remaining) for _ in side] for side in threes]
    return VisibleCards(hand, melds, threes, known, assumed)


def _read_cards_of_each(
    written: str | list[str] | None, owners: int, owner_name: str, bare_three: int | None
) -> list[list[int]]:
    """Return a list of cards for each of this many owners. Those left out at the end have no cards."""
    texts = [] if written is None else split_by_owner(written)
    if owners == 1:
        texts = [", ".join(texts)]
    if len(texts) > owners:
        raise BadInput(
            f"Give the cards of each {owner_name} in order of play, separated by /. There are {owners}."
        )
    texts += [""] * (owners - len(texts))
    return [[] if text.strip().lower() == "none" else read_cards(text, bare_three) for text in texts]


def _read_threes(key: str, written: str | list[str] | None, sides: int, options: Options) -> list[list[int]]:
    """Return the tabled threes of this many sides. A three stays bare only if it could be either colour."""
    bonus_threes = table_rules(options).bonus_threes
    bare_three = BARE_THREE if len(bonus_threes) > 1 else RED_THREE
    with errors_about(key):
        threes = _read_cards_of_each(written, sides, "other side", bare_three)
    if any(card != BARE_THREE and card not in bonus_threes for side in threes for card in side):
        advice = "Write them like: 3r 3r" if bonus_threes else "These rules have none."
        raise BadInput(f"{named(key, key)}: only bonus threes are tabled. {advice}")
    return threes


def _read_their_melds(written: str | list[str], options: Options) -> tuple[list[list[Group]], list[str]]:
    """Return the melds of each other side, and what was assumed about whose they are."""
    other_sides = options.sides - 1
    if other_sides > 1 and isinstance(written, str) and "/" in written:
        texts = written.split("/")
        if len(texts) > other_sides:
            raise BadInput(
                f"{named('their_melds', 'their_melds')}: there are {other_sides} other sides. "
                "Separate their melds with /, in order of play."
            )
        texts += [""] * (other_sides - len(texts))
        return [cases.melds_of_key("their_melds", text, options) for text in texts], []

    groups = cases.melds_of_key("their_melds", written, options)
    if other_sides == 1 and options.hand_and_foot:
        return [groups], []
    assumed = []
    if other_sides > 1 and groups:
        assumed.append(
            "Their melds are taken to be the next side's, where possible. "
            "To say whose they are, separate the sides with /."
        )
    return _share_out_melds(groups, other_sides), assumed


def _share_out_melds(groups: list[Group], side_count: int) -> list[list[Group]]:
    """Give each meld to the first side that has no meld of its rank yet."""
    sides: list[list[Group]] = [[] for _ in range(side_count)]
    for group in groups:
        lacking = [side for side in sides if all(meld.ranks != group.ranks for meld in side)]
        if not lacking:
            raise BadInput(
                f"{named('their_melds', 'their_melds')}: a side has one meld of a rank, "
                f"so {group} is one too many. Join them."
            )
        lacking[0].append(group)
    return sides
