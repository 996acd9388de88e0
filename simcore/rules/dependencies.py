"""Which options depend on others. `wild_canasta`, for example, has no effect without `wild_melds`."""

from simcore.rules.options import Options


def without_effect(options: Options) -> dict[str, str]:
    """Return the options that can make no difference in this rule set, each with what it would need."""
    # Each row has a condition in words, whether it is met, and the options that depend on it.
    conditions = [
        ("talons", bool(options.talons), ["talons_from", "talon_opener_may_empty"]),
        (
            "talons with talons_from = stock",
            bool(options.talons) and options.talons_from == "stock",
            ["turn_card"],
        ),
        (
            "max_wilds = 3 and wild_ratio = any",
            options.max_wilds == 3 and options.wild_ratio == "any",
            ["wilds_may_outnumber"],
        ),
        ("max_wilds above 1", options.max_wilds > 1, ["wild_ratio"]),
        ("max_wilds above 0", options.max_wilds > 0, ["naturals_before_wild", "opening_mixed_canasta"]),
        (
            "max_wilds above 0 and closed_canastas = false",
            options.max_wilds > 0 and not options.closed_canastas,
            ["wilds_on_canastas"],
        ),
        ("opening_by = score", options.opening_by == "score", ["opening_steps"]),
        ("deals = 0", options.deals == 0, ["target"]),
        (
            "frozen = classic and threes = classic",
            options.frozen == options.threes == "classic",
            ["black_three_freezes"],
        ),
        (
            "a special hand and a partner",
            options.best_special_hand > 0 and options.players > options.sides,
            ["special_after_partner_opens"],
        ),
        (
            "a special hand that is worth as much",
            options.best_special_hand >= max(options.special_wins, 1),
            ["special_wins"],
        ),
        (
            "a pile that is not always frozen",
            options.frozen != "always",
            ["take_with_wild", "take_onto_canasta", "forced_take"],
        ),
        (
            "threes = american or last_three_stays = true",
            options.threes == "american" or options.last_three_stays,
            ["held_threes"],
        ),
        ("concealed above 0", options.concealed > 0, ["concealed_needs_own_canasta"]),
        ("wild_pairs above 0", options.wild_pairs > 0, ["wild_pairs_with_jokers"]),
        ("garbage above 0", options.garbage > 0, ["garbage_shape"]),
        (
            "wild_melds = true",
            options.wild_melds,
            ["wild_meld_first", "wild_canasta", "four_jokers_extra", "all_twos_extra", "unfinished_wild"],
        ),
        (
            "pure_sevens_and_aces = true",
            options.pure_sevens_and_aces,
            ["pure_canasta", "unfinished_pure", "held_pure"],
        ),
        (
            "threes = classic",
            options.threes == "classic",
            ["black_threes", "black_three_penalty", "out_after_black_three"],
        ),
    ]
    return {name: condition for condition, is_met, names in conditions if not is_met for name in names}
