"""The fines of American Canasta: for sevens, pure aces and wilds left unfinished, or held in threes."""

from simcore.api import ACE, NO_RANKS, SEVEN, Melds, Ranks, View, fined_melds, inline

SEVENS_AND_ACES = Ranks.of(SEVEN) | Ranks.of(ACE)


@inline
def crowded_ranks(view: View) -> Ranks:
    """Sevens or aces of which the player holds enough to be fined."""
    if view.rules.pure_sevens_and_aces and view.rules.held_pure:
        return view.hand.at_least(3) & SEVENS_AND_ACES
    return NO_RANKS


@inline
def starts_fined_meld(view: View, laid: Melds) -> bool:
    """Whether laying this begins a meld of sevens or pure aces and leaves it unfinished."""
    return view.rules.pure_sevens_and_aces and bool(
        fined_melds(view.rules, view.melds + laid) - view.melds.ranks
    )
