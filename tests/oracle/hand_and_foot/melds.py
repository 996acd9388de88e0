"""What a meld may hold, and what one step may lay (sections 3 and 4)."""

from ..cards import NATURALS, POINTS, THREES, WILD, count_naturals, count_wilds
from ..verdicts import require


def is_bonus_three(rules, card):
    return card == "3r" and rules["threes"] == "classic"


def points(rules, cards):
    worth_five = NATURALS[: rules["lowest_ten"] - 4]
    return sum(5 if card in worth_five else POINTS[card] for card in cards)


def canasta_kinds(melds):
    """`natural`, `mixed` or `wild`, for each canasta."""
    return [
        "wild" if rank == WILD else "mixed" if count_wilds(cards) else "natural"
        for rank, cards in melds
        if len(cards) >= 7
    ]


def has_quota(rules, melds):
    kinds = canasta_kinds(melds)
    return len(kinds) >= rules["canastas_to_go_out"] and all(
        kinds.count(kind) >= rules[f"{kind}_canastas_to_go_out"] for kind in ("natural", "mixed", "wild")
    )


def check_meld(rules, rank, cards):
    naturals, wilds = count_naturals(cards), count_wilds(cards)
    require(rank not in THREES, "threes are never melded")
    require(len(cards) >= 3, f"a {rank} meld has fewer than three cards")
    require(len(cards) <= 7 or not rules["closed_canastas"], f"a {rank} meld passes seven cards")
    if rank == WILD:
        require(rules["wild_melds"], "wilds do not form a meld of their own")
        return
    require(naturals >= 2, f"a {rank} meld has fewer than two naturals")
    require(wilds <= rules["max_wilds"], f"a {rank} meld has too many wilds")
    fewest = {"any": 0, "equal": wilds, "majority": wilds + 1, "double": 2 * wilds}[rules["wild_ratio"]]
    require(naturals >= fewest, f"a {rank} meld has too few naturals for its wilds")


def place_of(rules, melds, rank):
    """Which of the melds cards of this rank join. It is `len(melds)` if they start a new one."""
    repeats = rules["closed_canastas"] and rules["repeat_ranks"]
    for place, (its_rank, cards) in enumerate(melds):
        if its_rank == rank and not (repeats and len(cards) >= 7):
            return place
    return len(melds)


def was_canasta(melds, place):
    return place < len(melds) and len(melds[place][1]) >= 7


def lay_step(rules, before, groups, minimum):
    """The side's melds after one step, which lays the groups in their order."""
    after = list(before)
    for rank, cards in groups:
        place = place_of(rules, after, rank)
        if rank != WILD and count_wilds(cards) and not rules["wilds_on_canastas"]:
            require(not was_canasta(before, place), "a finished canasta takes no wild")
        if place == len(after):
            after.append((rank, []))
        after[place] = (rank, after[place][1] + cards)
    for rank, cards in after:
        check_meld(rules, rank, cards)
    if groups and not before:
        total = points(rules, cards_of(groups))
        require(total >= minimum, f"the opening has {total} points and needs {minimum}")
    return after


def cards_of(groups):
    return [card for _, cards in groups for card in cards]
