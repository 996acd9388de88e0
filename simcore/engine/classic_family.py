"""Tell the compiler when a rule set has none of the features that American rules brought in.

Most rule sets belong to this *Classic family*. The engine and each strategy are compiled once for all of
them, with those features fixed as absent, so the optimiser drops their code. That plays faster and compiles
sooner. All other rules of Canasta share a second compilation, which reads every rule from memory. Hand and Foot has two
wide ones, in which the options that only Canasta has are fixed. The usual rules also have open canastas, no meld of
wilds and the usual card points.
"""

import functools
from collections.abc import Iterable, Mapping

from simcore.engine.table_rules import TableRules, table_rules
from simcore.jit.jobs import FieldName
from simcore.rules.loading import preset
from simcore.rules.options import HAND_AND_FOOT, Options

# A rule set is in the family if all these fields of `TableRules` are as under the Classic rules. Rules that
# Classic players often vary are left out, so that comparing such variants needs only one compilation.
_FIXED_FIELDS = (
    "talon_opener_may_empty",
    "last_three_stays",
    "american_threes",
    "bonus_threes",
    "turn_has_preliminaries",
    "closed_canastas",
    "wild_melds",
    "wild_meld_first",
    "pure_sevens_and_aces",
    "naturals_before_wild",
    "canasta_closes_rank",
    "splash",
    "opening_mixed_canasta",
    "opening_needs_three_naturals",
    "opening_needs_wild_free_meld",
    "has_empty_pile_bans",
    "empty_pile_bans",
    "empty_pile_bans_dead",
    "discard_wilds",
    "never_discarded",
    "unfinished_bars_out",
    "unfinished_pure",
    "unfinished_wild",
    "held_pure",
    "special_hands",
    "special_pattern_count",
    "special_after_partner_opens",
)
_VARYING_IN_HAND_AND_FOOT = ("bonus_threes", "closed_canastas", "wild_melds", "never_discarded")
_FIXED_IN_HAND_AND_FOOT = (
    *(name for name in _FIXED_FIELDS if name not in _VARYING_IN_HAND_AND_FOOT),
    *("hand_and_foot", "concealed", "forced_take", "black_threes_meld", "out_after_black_three"),
)
_FIXED_IN_USUAL_HAND_AND_FOOT = (
    *_FIXED_IN_HAND_AND_FOOT,
    *("closed_canastas", "shelves_canastas", "wild_melds", "takeable_tops", "demoted_ranks"),
)


@functools.lru_cache(maxsize=256)
def family_constants(options: Options) -> Mapping[FieldName, int]:
    """Return the fields that may be compiled in as constants: none, unless the rules are in a family."""
    if options.hand_and_foot:
        usual = _fixed_words(preset(HAND_AND_FOOT).options, _FIXED_IN_USUAL_HAND_AND_FOOT)
        is_usual = _fixed_words(options, _FIXED_IN_USUAL_HAND_AND_FOOT) == usual
        return usual if is_usual else _fixed_words(options, _FIXED_IN_HAND_AND_FOOT)
    classic = _fixed_words(Options(), _FIXED_FIELDS)
    return classic if _fixed_words(options, _FIXED_FIELDS) == classic else {}


def _fixed_words(options: Options, names: Iterable[str]) -> dict[FieldName, int]:
    words = table_rules(options).as_constants()
    return {(TableRules, name): words[TableRules, name] for name in names}
