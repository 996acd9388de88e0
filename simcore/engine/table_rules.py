"""The options in the form that compiled code reads. Being data, they change without compiling anything."""

import functools
from collections.abc import Iterable

from simcore.cards.kinds import ACE, COPIES_IN_A_PACK, RED_THREE, SEVEN, WILD_MELD
from simcore.cards.packed import NO_CARDS, NO_RANKS, THREES, WILDS, Cards, Ranks
from simcore.jit import Block, Row, inline, row
from simcore.rules.options import MAX_LIST, MAX_PLAYERS, PACK_SIZE, Options

MAX_DECK = 3 * PACK_SIZE
SEVENS_AND_ACES = Ranks.of(SEVEN) | Ranks.of(ACE)


class TableRules(Block, read_only=True):
    """`view.rules`. Numbers and true-or-false options have their own names; the rest are spelt out here."""

    players: int
    sides: int
    packs: int
    hand_size: int
    draw: int
    turn_card: int
    max_wilds: int
    wilds_may_outnumber: bool
    closed_canastas: bool
    wild_melds: bool
    wild_meld_first: bool
    pure_sevens_and_aces: bool
    naturals_before_wild: int
    canasta_closes_rank: bool
    splash: bool
    take_with_wild: bool
    take_onto_canasta: bool
    forced_take: bool
    discard_wilds: bool
    canastas_to_go_out: int
    natural_canastas_to_go_out: int
    final_discard: bool
    out_after_black_three: bool
    concealed_needs_own_canasta: bool
    straight: int
    pairs: int
    wild_pairs: int
    wild_pairs_with_jokers: bool
    garbage: int
    natural_canasta: int
    mixed_canasta: int
    pure_canasta: int
    wild_canasta: int
    four_jokers_extra: int
    all_twos_extra: int
    going_out: int
    concealed: int
    melds_need_canasta: bool
    black_three_penalty: int
    unfinished_pure: int
    held_pure: int
    unfinished_wild: int
    target: int
    max_deals: int

    american_threes: bool
    bonus_threes: Ranks
    has_upcard: bool
    upcard_skips: Ranks
    talons_from_stock: bool
    turn_has_preliminaries: bool
    """Whether a turn can begin with a talon to pick up, threes to table or ranks newly closed."""
    black_threes_meld: bool
    black_threes_last_act: bool
    opening_needs_three_naturals: bool
    opening_needs_wild_free_meld: bool
    top_counts: bool
    pair_counts: bool
    frozen_always: bool
    frozen_never: bool
    one_card_takes_from: int
    """The smallest pile that a player with one card may take."""
    has_empty_pile_bans: bool
    empty_pile_bans: Ranks
    empty_pile_bans_dead: bool
    never_discarded: Ranks
    """Bonus threes, and wilds where they are discarded only to go out."""
    unfinished_bars_out: Ranks
    special_hands: bool
    garbage_with_wilds: bool
    threes_need_meld: bool
    threes_need_canastas: int
    held_threes_as_tabled: bool
    tie_plays_on: bool
    deck: Cards
    deck_size: int
    steps: int
    talons: Row[int] = row(MAX_PLAYERS)
    three_scores: Row[int] = row(16)
    """By the number of threes, from none."""
    opening_steps: Row[int] = row(MAX_LIST)
    opening_minimums: Row[int] = row(MAX_LIST)
    sorted_deck: Row[Cards] = row(MAX_DECK)


@inline
def opening_minimum(rules: TableRules, total: int) -> int:
    """The card points that a side with this total needs to open."""
    passed = 0
    for step in range(rules.steps):
        passed += total >= rules.opening_steps[step]
    return rules.opening_minimums[passed]


def _ranks(words: Iterable[str]) -> Ranks:
    named = {"7": Ranks.of(SEVEN), "A": Ranks.of(ACE), "wild": Ranks.of(WILD_MELD), "dead": NO_RANKS}
    ranks = NO_RANKS
    for word in words:
        ranks |= named[word]
    return ranks


@functools.lru_cache(maxsize=256)
def table_rules(o: Options) -> TableRules:
    deck = [card for card, copies in enumerate(COPIES_IN_A_PACK) for _ in range(copies * o.packs)]
    bonus_threes = THREES if o.threes == "american" else Ranks.of(RED_THREE)
    skips = {"black-three-stays": WILDS | bonus_threes, "natural": WILDS | THREES}
    values = {name: value for name, value in o if name in TableRules.layout}
    values.update(
        american_threes=o.threes == "american",
        bonus_threes=bonus_threes,
        has_upcard=o.upcard != "none",
        upcard_skips=skips.get(o.upcard, NO_RANKS),
        talons_from_stock=o.talons_from == "stock",
        turn_has_preliminaries=bool(o.talons) or o.threes == "american" or o.canasta_closes_rank,
        has_empty_pile_bans=bool(o.empty_pile_bans),
        black_threes_meld=o.threes == "classic" and o.black_threes != "never",
        black_threes_last_act=o.black_threes == "last-act",
        opening_needs_three_naturals=o.opening_needs == "three-naturals",
        opening_needs_wild_free_meld=o.opening_needs == "wild-free-meld",
        top_counts=o.opening_with_pile == "top-counts",
        pair_counts=o.opening_with_pile != "neither-counts",
        frozen_always=o.frozen == "always",
        frozen_never=o.frozen == "never",
        one_card_takes_from={"always": 1, "unless-single": 2, "never": MAX_DECK + 1}[o.take_with_one_card],
        empty_pile_bans=_ranks(o.empty_pile_bans),
        empty_pile_bans_dead="dead" in o.empty_pile_bans,
        never_discarded=bonus_threes | (NO_RANKS if o.discard_wilds else WILDS),
        unfinished_bars_out=_ranks(o.unfinished_bars_out),
        special_hands=any((o.straight, o.pairs, o.wild_pairs, o.garbage)),
        garbage_with_wilds=o.garbage_shape == "3-3-3-3-2",
        threes_need_meld=o.threes_need == "meld",
        threes_need_canastas={"canasta": 1, "two-canastas": 2}.get(o.threes_need, 0),
        held_threes_as_tabled=o.held_threes == "as-tabled",
        tie_plays_on=o.tie == "play-on",
        deck=sum(map(Cards.of, deck), NO_CARDS),
        deck_size=len(deck),
        steps=len(o.opening_steps),
        three_scores=[0, *o.three_scores, *o.three_scores[-1:] * 15][:16],
        sorted_deck=map(Cards.of, deck),
    )
    return TableRules(**values)
