"""The rules of talons.

The player who lays the deal's nth opening, and does not go out, gets the nth of the `talons`. It waits unseen
until his next turn. With `talons_from = stock` it is drawn after his discard, and there is none if he opened by
taking the pile, or if the stock holds fewer than `turn_card` cards.

The rule of `talon_opener_may_empty` is in `going_out`.
"""

from simcore.engine.table_rules import TableRules
from simcore.jit import inline


@inline
def earns_talon(rules: TableRules, earlier_openings: int, took_pile: bool, stock: int) -> bool:
    """Return whether an opening earns a talon, if its player does not go out."""
    if not rules.talons[earlier_openings]:
        return False
    return not rules.talons_from_stock or (not took_pile and stock >= rules.turn_card)
