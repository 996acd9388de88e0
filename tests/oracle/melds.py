"""What a meld may hold, what one step may lay, and what opens (sections 3 and 4)."""

from .cards import NATURALS, WILD, all_cards, count_naturals, count_wilds, is_bonus_three, merged, points
from .verdicts import require


def canastas(melds):
    return {rank: cards for rank, cards in melds.items() if len(cards) >= 7 and rank != "3b"}


def unfinished_kinds(melds):
    """Which of `7`, `A` (aces with no wild) and `wild` the side has begun and not finished."""
    kinds = {rank for rank in ("7", "A", WILD) if rank in melds and len(melds[rank]) < 7}
    if count_wilds(melds.get("A", [])):
        kinds.discard("A")
    return kinds


def check_meld(rules, rank, cards):
    """Whether these cards may lie on the table as one meld."""
    naturals, wilds = count_naturals(cards), count_wilds(cards)
    require(not is_bonus_three(rules, rank), "bonus threes are never melded")
    require(len(cards) >= 3, f"the {rank} meld has fewer than three cards")
    if rules["closed_canastas"]:
        require(len(cards) <= 7, f"the {rank} meld passes seven cards")
    if rank == WILD:
        require(rules["wild_melds"], "wilds do not form a meld of their own")
    elif rank == "3b":
        require(rules["black_threes"] != "never", "black threes are never melded")
        require(wilds == 0, "black threes never take a wild")
    else:
        require(naturals >= 2, f"the {rank} meld has fewer than two naturals")
        require(wilds <= rules["max_wilds"], f"the {rank} meld has too many wilds")
        if not rules["wilds_may_outnumber"]:
            require(wilds <= naturals, f"the {rank} meld has more wilds than naturals")
        fewest = {"any": 0, "equal": wilds, "majority": wilds + 1, "double": 2 * wilds}[rules["wild_ratio"]]
        require(naturals >= fewest, f"the {rank} meld has too few naturals for its wilds")
        if rules["pure_sevens_and_aces"] and rank == "7":
            require(wilds == 0, "sevens never take a wild")


def lay_step(rules, before, step, their_canastas):
    """The side's melds after one step. With no melds before it, this is the opening step."""
    after = merged(before, step)
    for rank in step:
        check_meld(rules, rank, after[rank])
        if rules["canasta_closes_rank"] and rank in NATURALS:
            require(rank not in their_canastas, f"another side's canasta has closed the rank {rank}")

    given_wilds = [rank for rank in step if rank != WILD and count_wilds(step[rank])]
    if rules["wild_meld_first"] and WILD in unfinished_kinds(before) & unfinished_kinds(after):
        require(not given_wilds, "no wild goes elsewhere while the wild meld is unfinished")
    if not rules["wilds_on_canastas"]:
        require(not set(given_wilds) & set(canastas(before)), "a finished canasta takes no wild")
    if before:
        for rank in given_wilds:
            enough = count_naturals(after[rank]) >= rules["naturals_before_wild"]
            require(enough, f"the {rank} meld has too few naturals to take a wild")
        if rules["pure_sevens_and_aces"] and "A" in given_wilds:
            require(count_wilds(before.get("A", [])), "after the opening, pure aces take no wild")
    return after


def opening_minimum(rules, score, deal):
    if rules["opening_by"] == "deal":
        return rules["opening_minimums"][:deal][-1]
    return rules["opening_minimums"][sum(score >= step for step in rules["opening_steps"])]


def check_opening(rules, minimum, step, from_hand):
    """Whether a step, legal in itself, is enough to open. `from_hand` is the step less any top card."""
    step = {rank: cards for rank, cards in step.items() if rank != "3b"}
    require(step, "an opening holds at least one meld")

    splash = rules["splash"] and any(
        count_naturals(cards) >= 7 and not count_wilds(cards) for cards in from_hand.values()
    )
    if not splash:
        total = points(all_cards(step))
        require(total >= minimum, f"the opening has {total} points and needs {minimum}")

    if not rules["opening_mixed_canasta"]:
        mixed = [rank for rank, cards in canastas(step).items() if rank != WILD and count_wilds(cards)]
        require(not mixed, "the opening holds a mixed canasta")
    if rules["opening_needs"] == "natural-meld":
        require(any(not count_wilds(cards) for cards in step.values()), "the opening needs a natural meld")
    if WILD in step:
        return
    if rules["opening_needs"] == "three-naturals":
        found = any(count_naturals(cards) >= 3 for cards in step.values())
        require(found, "the opening needs a meld with three naturals")
    if rules["opening_needs"] == "wild-free-meld":
        found = any(not count_wilds(cards) for cards in step.values())
        require(found, "the opening needs a meld with no wild")
