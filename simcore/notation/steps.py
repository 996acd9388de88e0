"""Write and read the groups of one step, where a group may finish a meld and the next group start another.

Under rules with one meld of each rank, groups of the same rank simply add up, and `melds` is None here.
"""

from collections.abc import Sequence

from simcore.cards.kinds import ACE, CANASTA_SIZE, JOKER, TWO, WILD_MELD
from simcore.cards.melds import NOTHING, Melds, groups, lay
from simcore.cards.packed import Ranks
from simcore.cards.repeats import (
    MELDS_WITH_WILDS,
    joined_steps,
    meld_size,
    split_layer,
    with_canastas_shelved,
    with_step,
    with_top_first,
)
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.rulebook.melding import MOST_WILDS
from simcore.messages.errors import BadInput
from simcore.notation.melds import Group, as_melds


def top_card_laid(top: int) -> Melds:
    """Return the top card of the pile, laid in its meld."""
    return lay(WILD_MELD, 0, int(top == TWO), int(top == JOKER)) if top in (TWO, JOKER) else lay(top, 1)


def step_groups(laid: Melds, melds: Melds | None, top: int | None = None) -> list[str]:
    """Return the groups of a step onto `melds`, in an order in which they can be laid. `top` is left out of a take."""
    start = NOTHING if top is None or not laid.holds(top_card_laid(top)) else top_card_laid(top)
    if melds is None or not laid.is_sound:
        return groups(laid - start)
    if top is not None and top <= ACE:
        laid = with_top_first(melds, laid, top)
    written: list[str] = []
    while laid:
        layer, laid = split_layer(melds, laid)
        melds = with_canastas_shelved(melds + layer)
        if not layer.holds(
            start
        ):  # The top card is one kind of wild, and the layer was filled with the other.
            other = top_card_laid(TWO + JOKER - start.cards.kinds.lowest)
            layer, laid = layer - other + start, laid - start + other
        written += groups(layer - start)
        start = NOTHING
    return written


def read_step(written: Sequence[Group], melds: Melds | None, start: Melds = NOTHING) -> tuple[Melds, Fault]:
    """Return `start` and these groups as one step onto `melds`, with the fault of a group that does not fit."""
    if melds is None:
        return start + as_melds(written), LEGAL
    laid = start
    for group in written:
        if meld_size(with_step(melds, laid), group.rank) + len(group.cards) > CANASTA_SIZE:
            return laid, fault(Reason.PAST_SEVEN, Ranks.of(group.rank))
        part = as_melds([group])
        if part.wilds and meld_size(melds + laid, group.rank) >= MELDS_WITH_WILDS * CANASTA_SIZE:
            raise BadInput(
                f"Cards laid together can give wilds to at most {MELDS_WITH_WILDS} melds of one rank."
            )
        wilds_in_meld = (with_step(melds, laid) + part).wilds.count(group.rank) if group.rank <= ACE else 0
        if wilds_in_meld > MOST_WILDS:
            return laid, fault(Reason.TOO_MANY_WILDS, Ranks.of(group.rank))
        laid = joined_steps(melds, laid, part)
    return laid, LEGAL
