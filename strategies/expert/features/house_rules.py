"""The features of the rules in play, by which one net can play many tables. They are the same all game."""

from simcore.api import View, inline
from strategies.expert import grids
from strategies.expert.features.bands import stake_band


@inline
def rule_rows(view: View, spread: float) -> tuple[int, ...]:
    """Return the rows for the rules. `spread` is the unit in which their points are measured."""
    return _table_rows(view) + _melding_rows(view) + _pile_and_ending_rows(view) + _scoring_rows(view, spread)


@inline
def _table_rows(view: View) -> tuple[int, ...]:
    rules = view.rules
    if rules.hand_and_foot:
        take_cards = 3 if rules.take_cards == 0 else (rules.take_cards > 4) + (rules.take_cards > 8)
        smallest_pile = (rules.smallest_pile > 3) + (rules.smallest_pile > 20)
        cards_dealt = (rules.hand_size + rules.foot_size - 14) // 4
        return (
            grids.SEATING.at(rules.players - 2, rules.sides - 2, rules.packs > rules.players, rules.draw - 1),
            grids.FOOT_DEALING.at(cards_dealt, bool(rules.bonus_threes), take_cards, smallest_pile),
        )
    hand_size = (rules.hand_size - 6) // 3
    talons = 1 + rules.talons_from_stock if rules.talons[0] else 0
    return (
        grids.SEATING.at(rules.players - 2, rules.sides - 2, rules.packs - 2, rules.draw - 1),
        grids.DEALING.at(hand_size, rules.jokers_per_pack, rules.american_threes, talons),
    )


@inline
def _melding_rows(view: View) -> tuple[int, ...]:
    rules = view.rules
    ratio = rules.naturals_for_two_wilds - 2
    naturals_before_wild = (rules.naturals_before_wild - 1) // 2
    needs = rules.opening_needs_three_naturals + 2 * rules.opening_needs_wild_free_meld
    counts_from_pile = rules.top_counts + rules.pair_counts
    wild_meld_first = rules.wild_melds & rules.wild_meld_first
    opening_row = grids.OPENING_RULES.at(needs, counts_from_pile, rules.splash, rules.black_threes_meld)
    if rules.hand_and_foot:
        opening_row = grids.FOOT_RULES.at(
            rules.opens_before_taking,
            rules.shelves_canastas,
            rules.must_ask,
            rules.partner_in_foot,
            rules.sevens_canasta > rules.natural_canasta,
        )
    return (
        grids.WILD_LIMITS.at(rules.max_wilds, ratio, naturals_before_wild, rules.wilds_on_canastas),
        grids.MELD_RULES.at(
            rules.closed_canastas,
            rules.wild_melds,
            wild_meld_first,
            rules.pure_sevens_and_aces,
            rules.canasta_closes_rank,
        ),
        opening_row,
    )


@inline
def _pile_and_ending_rows(view: View) -> tuple[int, ...]:
    rules = view.rules
    frozen = rules.frozen_always + 2 * rules.frozen_never
    return (
        grids.PILE_RULES.at(
            frozen,
            rules.take_with_wild,
            rules.take_onto_canasta,
            rules.discard_wilds,
            rules.black_three_freezes,
            rules.has_empty_pile_bans,
        ),
        grids.OUT_RULES.at(
            rules.canastas_to_go_out,
            rules.natural_canastas_to_go_out,
            rules.final_discard,
            bool(rules.unfinished_bars_out),
        ),
    )


@inline
def _scoring_rows(view: View, spread: float) -> tuple[int, ...]:
    """Return the rows for the prizes and fines. One that cannot arise counts as 0."""
    rules = view.rules
    wild = rules.wild_melds
    concealed_extra = stake_band(rules.concealed - rules.going_out, spread) >> 1
    black_three_penalty = stake_band(rules.black_three_penalty, spread) >> 1
    threes_need = rules.threes_need_meld + rules.threes_need_canastas + bool(rules.threes_need_canastas)
    return (
        grids.CANASTA_PRIZES.at(
            stake_band(rules.natural_canasta, spread), stake_band(rules.mixed_canasta, spread)
        ),
        _fines_row(view, spread),
        grids.WILD_STAKES.at(
            stake_band(wild * rules.wild_canasta, spread),
            stake_band(wild * rules.unfinished_wild, spread),
            rules.melds_need_canasta,
        ),
        grids.OTHER_STAKES.at(
            stake_band(rules.going_out, spread), concealed_extra, black_three_penalty, threes_need
        ),
    )


@inline
def _fines_row(view: View, spread: float) -> int:
    rules = view.rules
    if rules.hand_and_foot:
        return grids.FOOT_STAKES.at(
            stake_band(rules.red_three_penalty, spread),
            rules.mixed_canastas_to_go_out,
            rules.wild_canastas_to_go_out,
            rules.canastas_to_go_out // 2,
        )
    pure = rules.pure_sevens_and_aces
    return grids.PURE_STAKES.at(
        stake_band(pure * rules.pure_canasta, spread),
        stake_band(pure * rules.unfinished_pure, spread),
        stake_band(pure * rules.held_pure, spread),
    )
