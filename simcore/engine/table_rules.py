"""The rule options in the form that compiled code reads: numbers, flags and sets of ranks, with no text.

The rules are data that the engine reads as it plays, so a change of rules needs no new compilation.
"""

import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from simcore.cards.kinds import (
    ACE,
    BLACK_THREE,
    EIGHT,
    NO_CARD,
    POINTS,
    RED_THREE,
    SEVEN,
    WILD_MELD,
    copies_in_a_pack,
)
from simcore.cards.packed import NATURALS, NO_CARDS, NO_RANKS, THREES, WILDS, Cards, Ranks
from simcore.engine.special_patterns import SpecialPattern, special_patterns
from simcore.jit import Block, Row, inline, row
from simcore.rules.options import MAX_DECK, MAX_PLAYERS, Options
from simcore.rules.options.declaring import MAX_PACKS
from simcore.rules.options.special_entries import MAX_ENTRIES
from simcore.rules.options.values import MAX_LIST

SEVENS_AND_ACES = Ranks.of(SEVEN) | Ranks.of(ACE)
_THREE_COUNTS = 2 * MAX_PACKS + 1
_POINTS_OF_DEMOTION = POINTS[EIGHT] - POINTS[SEVEN]
# For each `wild_ratio`, these are the naturals that a meld needs to hold a second wild, and a third.
_NATURALS_FOR_WILDS = {"any": (2, 2), "equal": (2, 3), "majority": (3, 4), "double": (4, 6)}


if TYPE_CHECKING:

    class _PlainOptions(Block, Options):  # type: ignore[misc]
        """Type checkers cannot see fields that are made at run time, so they are shown the options themselves."""

else:
    _NUMBERS_AND_FLAGS = {
        name: field.annotation
        for name, field in Options.model_fields.items()
        if field.annotation in (int, bool)
    }

    class _PlainOptions(Block, fields=_NUMBERS_AND_FLAGS):
        pass


class TableRules(_PlainOptions, read_only=True, wide_if="hand_and_foot"):
    """The rules of a game, which a strategy reads as `view.rules`.

    Every option that is a number or a flag is a field of the same name, without being listed here.
    """

    # These are derived from the options whose values are words or lists.
    hand_and_foot: bool
    american_threes: bool
    bonus_threes: Ranks
    """The threes that are tabled for a bonus: the red ones, all, or none."""
    has_upcard: bool
    upcard_skips: Ranks
    """The cards that may not start on top of the pile, so that another is turned onto them."""
    talons_from_stock: bool
    turn_has_preliminaries: bool
    """Whether a turn can begin with a talon to pick up, threes to table or ranks newly closed."""
    naturals_for_two_wilds: int
    """The naturals that a meld needs in order to hold two wilds."""
    naturals_for_three_wilds: int
    shelves_canastas: bool
    """Whether a finished canasta makes way for another meld of its rank."""
    demoted_ranks: Ranks
    """The ranks that `lowest_ten` makes worth 5 points and not 10."""
    black_threes_meld: bool
    black_threes_last_act: bool
    opening_needs_three_naturals: bool
    opening_needs_wild_free_meld: bool
    wild_meld_meets_opening_needs: bool
    opening_by_deal: bool
    top_counts: bool
    """Whether the pile's top card counts toward an opening that takes the pile."""
    pair_counts: bool
    """Whether the pair that takes the pile counts toward the opening."""
    opens_before_taking: bool
    """Whether a side that has not opened may not take the pile."""
    takeable_tops: Ranks
    """The cards that may be on top of a pile that is taken."""
    frozen_always: bool
    frozen_never: bool
    freezers: Ranks
    """The cards that freeze the pile for every side while it holds one."""
    one_card_takes_from: int
    """The smallest pile that a player with one card may take."""
    has_empty_pile_bans: bool
    empty_pile_bans: Ranks  # type: ignore[assignment]
    """The ranks that may never be discarded on an empty pile."""
    empty_pile_bans_dead: bool
    """Whether ranks in which a side has a canasta are banned on an empty pile too."""
    never_discarded: Ranks
    """The bonus threes, and also the wilds if they may be discarded only to go out."""
    unfinished_bars_out: Ranks  # type: ignore[assignment]
    """The ranks in which an unfinished meld keeps a side from going out."""
    special_hands: bool
    """Whether any special hand is worth points."""
    garbage_with_wilds: bool
    special_pattern_count: int
    """How many of `special_patterns` are in use."""
    threes_need_meld: bool
    threes_need_canastas: int
    """The canastas that a side needs for its threes to count in its favour."""
    held_threes_as_tabled: bool
    tie_plays_on: bool
    deck: Cards
    """All the cards in the game."""
    deck_size: int
    steps: int
    """How often the opening minimum can step up, which is one less than the `opening_minimums` in use."""
    talons: Row[int] = row(MAX_PLAYERS)  # type: ignore[assignment]
    """The size of the talon for the first, second... side to open, or 0."""
    three_scores: Row[int] = row(_THREE_COUNTS)  # type: ignore[assignment]
    """The points for 0, 1, 2... bonus threes of one colour."""
    opening_steps: Row[int] = row(MAX_LIST)  # type: ignore[assignment]
    opening_minimums: Row[int] = row(MAX_LIST)  # type: ignore[assignment]
    sorted_deck: Row[Ranks] = row(MAX_DECK)
    """The deck before it is shuffled, with one card in each place."""
    special_patterns: Row[SpecialPattern] = row(MAX_ENTRIES)
    """The hands of `more_specials`."""


@inline
def opening_minimum(rules: TableRules, total: int, deal_number: int) -> int:
    """Return the card points that a side with this total needs to open in this deal, counted from 1."""
    if rules.opening_by_deal:
        return rules.opening_minimums[min(deal_number - 1, rules.steps)]
    steps_reached = 0
    for step in range(rules.steps):
        steps_reached += total >= rules.opening_steps[step]  # Adding 0 or 1 saves a branch.
    return rules.opening_minimums[steps_reached]


@inline
def points_under(rules: TableRules, cards: Cards) -> int:
    """Return the sum of these cards' points under these rules."""
    if rules.hand_and_foot and rules.demoted_ranks:
        return cards.points - _POINTS_OF_DEMOTION * cards.only(rules.demoted_ranks).size
    return cards.points


@functools.lru_cache(maxsize=256)
def table_rules(options: Options) -> TableRules:
    """Return the options in the form that compiled code reads."""
    fields = {name: value for name, value in options if name in TableRules.layout}
    for derive in (_deal_fields, _melding_fields, _pile_fields, _ending_fields):
        fields.update(derive(options))
    return TableRules(**fields)


def whole_deck(options: Options) -> Cards:
    """Return all the cards in the game."""
    kinds = range(NO_CARD)
    copies = [copies_in_a_pack(card, options.jokers_per_pack) * options.packs for card in kinds]
    return sum(map(Cards.of, kinds, copies), NO_CARDS)


def _deal_fields(options: Options) -> dict[str, Any]:
    """Return the fields that govern the deck, the deal and the start of a turn."""
    deck = whole_deck(options)
    american_threes = options.threes == "american"
    upcard_skips = {"black-three-stays": WILDS | Ranks.of(RED_THREE), "natural": WILDS | THREES}
    return {
        "deck": deck,
        "deck_size": deck.size,
        "sorted_deck": list(map(Ranks.of, deck)),
        "hand_and_foot": options.hand_and_foot,
        "american_threes": american_threes,
        "bonus_threes": _bonus_threes(options),
        "has_upcard": options.upcard != "none",
        "upcard_skips": upcard_skips.get(options.upcard, NO_RANKS),
        "talons_from_stock": options.talons_from == "stock",
        "turn_has_preliminaries": bool(options.talons) or american_threes or options.canasta_closes_rank,
    }


def _melding_fields(options: Options) -> dict[str, Any]:
    """Return the fields that govern melding and opening."""
    wild_ratio = options.wild_ratio
    if wild_ratio == "any" and not options.wilds_may_outnumber:
        wild_ratio = "equal"
    for_two_wilds, for_three_wilds = _NATURALS_FOR_WILDS[wild_ratio]
    return {
        "wilds_may_outnumber": wild_ratio == "any",
        "naturals_for_two_wilds": for_two_wilds,
        "naturals_for_three_wilds": for_three_wilds,
        "shelves_canastas": options.closed_canastas and options.repeat_ranks,
        "demoted_ranks": sum(map(Cards.of, range(EIGHT, EIGHT + options.lowest_ten - 8)), NO_CARDS).kinds,
        "black_threes_meld": options.threes == "classic" and options.black_threes != "never",
        "black_threes_last_act": options.black_threes == "last-act",
        "opening_needs_three_naturals": options.opening_needs == "three-naturals",
        "opening_needs_wild_free_meld": options.opening_needs in ("wild-free-meld", "natural-meld"),
        "wild_meld_meets_opening_needs": options.opening_needs != "natural-meld",
        "opening_by_deal": options.opening_by == "deal",
        "top_counts": options.opening_with_pile == "top-counts",
        "pair_counts": options.opening_with_pile != "neither-counts",
        "steps": len(options.opening_minimums) - 1,
    }


def _pile_fields(options: Options) -> dict[str, Any]:
    """Return the fields that govern taking the pile and discarding."""
    smallest_pile = {"always": 1, "unless-single": 2, "never": MAX_DECK + 1}
    freezers = WILDS | (
        THREES if options.black_three_freezes else _bonus_threes(options) - Ranks.of(BLACK_THREE)
    )
    return {
        "opens_before_taking": options.opening_with_pile == "never",
        "takeable_tops": NATURALS | (WILDS if options.wild_melds and options.take_wild_top else NO_RANKS),
        "frozen_always": options.frozen == "always",
        "frozen_never": options.frozen == "never",
        "freezers": NO_RANKS if options.frozen == "never" else freezers,
        "one_card_takes_from": smallest_pile[options.take_with_one_card],
        "has_empty_pile_bans": bool(options.empty_pile_bans),
        "empty_pile_bans": _named_ranks(options.empty_pile_bans),
        "empty_pile_bans_dead": "dead" in options.empty_pile_bans,
        "never_discarded": _bonus_threes(options) | (NO_RANKS if options.discard_wilds else WILDS),
    }


def _ending_fields(options: Options) -> dict[str, Any]:
    """Return the fields that govern going out, scoring and the end of the game."""
    # No threes score nothing, and more threes than the option lists score its last value.
    listed = [0, *options.three_scores]
    three_scores = [listed[min(count, len(listed) - 1)] for count in range(_THREE_COUNTS)]
    if options.hand_and_foot:
        three_scores = [count * options.red_three_bonus for count in range(_THREE_COUNTS)]
    patterns = special_patterns(options.more_specials, whole_deck(options))
    return {
        "unfinished_bars_out": _named_ranks(options.unfinished_bars_out),
        "special_hands": options.best_special_hand > 0,
        "special_patterns": patterns,
        "special_pattern_count": len(patterns),
        "garbage_with_wilds": options.garbage_shape == "3-3-3-3-2",
        "three_scores": three_scores,
        "threes_need_meld": options.threes_need == "meld",
        "threes_need_canastas": {"canasta": 1, "two-canastas": 2}.get(options.threes_need, 0),
        "held_threes_as_tabled": options.held_threes == "as-tabled",
        "tie_plays_on": options.tie == "play-on",
    }


def _bonus_threes(options: Options) -> Ranks:
    return {"american": THREES, "classic": Ranks.of(RED_THREE), "penalty": NO_RANKS}[options.threes]


def _named_ranks(words: Iterable[str]) -> Ranks:
    """Return the ranks that an option lists. "dead" adds none, since the dead ranks change during play."""
    named = {"7": Ranks.of(SEVEN), "A": Ranks.of(ACE), "wild": Ranks.of(WILD_MELD), "dead": NO_RANKS}
    ranks = NO_RANKS
    for word in words:
        ranks |= named[word]
    return ranks
