"""Reduce a rule set to the data that identifies it in a saved run.

Saved games are found again by a hash that includes their rules. Adding an option to the program must not
change that hash for rules that do not use it, or the games saved earlier would no longer be found.
"""

from typing import Any

from simcore.rules.options import Options

# These are the options of the first release. Its hashes include every one, so this list must never change.
_FIRST_OPTIONS = frozenset(
    """
    players sides packs hand_size draw threes upcard talons talons_from turn_card max_wilds
    wilds_may_outnumber closed_canastas wild_melds wild_meld_first pure_sevens_and_aces naturals_before_wild
    canasta_closes_rank black_threes opening_minimums opening_steps opening_needs splash opening_with_pile
    frozen take_with_wild take_onto_canasta take_with_one_card forced_take discard_wilds empty_pile_bans
    canastas_to_go_out natural_canastas_to_go_out final_discard out_after_black_three unfinished_bars_out
    concealed_needs_own_canasta straight pairs wild_pairs wild_pairs_with_jokers garbage garbage_shape
    natural_canasta mixed_canasta pure_canasta wild_canasta four_jokers_extra all_twos_extra going_out
    concealed three_scores threes_need held_threes melds_need_canasta black_three_penalty unfinished_pure
    held_pure unfinished_wild target tie max_deals
    """.split()  # noqa: SIM905
)


def identifying_options(options: Options) -> dict[str, Any]:
    """Return the options as plain data, leaving out any later option that is at its default.

    A new option's default must therefore play the same games as were played before the option existed.
    """
    fields = type(options).model_fields
    return {
        name: value
        for name, value in options.model_dump(mode="json").items()
        if name in _FIRST_OPTIONS or getattr(options, name) != fields[name].default
    }
