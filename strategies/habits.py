"""The habits of a Canasta player, declared as parameters in units that players use: cards, turns and points.

`club` has all of these parameters, and some of them can be forced on `expert`. Their names and their order
are part of the identity by which saved runs know a strategy, so a new one goes last, with `added_later()`.
"""

from simcore.api import NEVER, Param, Switch


class Habits:
    """Each `Param` has a default, a lowest and a highest value, a help line, and words for special values."""

    # The formatter would give each number a line of its own.
    # fmt: off

    # Opening
    open_wait = Param(
        0, 0, 8,
        "Wait this many of its own turns before opening from the hand, if the opening minimum is at most "
        "open_wait_up_to points.",
        always=NEVER,
    )
    open_cheaply = Switch(False, "Open with as few cards as possible, and lay the rest in later turns.")
    open_keeping = Param(
        0, 0, 8, "Open from the hand only if at least this many cards remain in hand after the discard."
    )
    opening_wilds_from = Param(
        0, 0, 200,
        "Use wilds to open from the hand only if the opening minimum is this many points or more.",
        always=0, never=NEVER,
    )
    wild_price = Param(2.0, 0.0, 5.0, "When opening, lay up to this many extra cards to save one wild.")

    # The pile
    take_pair_from = Param(
        3, 1, 15,
        "Take the pile with a natural pair, to start a new meld, if it has this many cards or more.",
        always=1, never=NEVER,
    )
    take_wild_from = Param(
        6, 1, 20,
        "Take the pile with one natural and a wild if it has this many cards or more.",
        always=1, never=NEVER,
    )
    freeze_at = Param(
        10, 1, 40, "Discard a wild to freeze a pile of this many cards or more.", always=1, never=NEVER
    )
    freeze_melds = Param(
        2, 0, 8,
        "Freeze the pile only if the next player's side has this many melds or more, or if the best natural "
        "discard would fit one of its melds.",
    )

    # Melding
    hold_pair_from = Param(
        NEVER, 0, 20,
        "Keep pairs in hand, to take the pile with, while an unfrozen pile has this many cards or more.",
        always=0, never=NEVER,
    )
    hold_frozen_from = Param(
        0, 0, 20,
        "Keep pairs in hand, to take the pile with, while a frozen pile has this many cards or more.",
        always=0, never=NEVER,
    )
    pairs_kept = Param(6, 0, 11, "When keeping pairs in hand to take the pile, keep up to this many pairs.")
    keep_pure_from = Param(
        NEVER, 4, 6,
        "Add no wild to a meld of this many naturals or more, while enough cards of its rank are unseen to "
        "make it a natural canasta.",
        never=NEVER,
    )
    wilds_kept = Param(
        0, 0, 3,
        "Keep this many wilds in hand rather than finish a canasta that the side does not need to go out.",
    )
    wilds_hoarded = Param(
        NEVER, 0, 6,
        "Hold at most this many wilds, and lay any others even if they finish no canasta.",
        always=NEVER,
    )
    unload_stock = Param(8, 0, 30, "Lay everything possible once the stock has fewer than this many cards.")
    unload_hand = Param(
        2, 0, 10,
        "Lay everything possible once an opponent whose side may go out holds this many cards or fewer.",
    )

    # Going out
    mind_score = Switch(
        True, "Go out if that seems to win the game, and stay in if going out seems to lose the game."
    )
    extra_canastas = Param(
        0, 0, 4, "Put off going out until the side has this many more canastas than the rules require."
    )
    out_lead = Param(
        -NEVER, -1000, 1500,
        "Go out only if that seems to win the deal by this many points or more.",
        always=-NEVER,
    )
    rush_from = Param(
        120, 0, 200,
        "Go out at once if opponents have not opened and their opening minimum is this many points or more.",
        always=0, never=NEVER,
    )
    milk_from = Param(
        NEVER, 1, 25,
        "Put off going out while holding two pairs with which to take a pile of this many cards or more, or "
        "while holding this many cards just after taking the pile.",
        always=1, never=NEVER,
    )
    ask_partner = Switch(False, "Ask the partner before going out, unless going out seems to win the game.")
    permit_below = Param(
        100, 0, 400,
        "Let the partner go out if the cards in hand, and any canastas that they could finish, are worth "
        "fewer than this many points.",
        always=NEVER,
    )

    # Discarding
    black_three_from = Param(
        0, 0, 15,
        "Save a black three until the pile has this many cards or more, and then discard it.",
        always=0, never=NEVER,
    )
    discard_low = Param(
        1.5, -3.0, 5.0,
        "How strongly to prefer discarding cards of few points. At 1, an ace's points count as much as "
        "breaking up a pair; below 0, high cards go first.",
    )
    fear_melds = Param(
        2.0, 0.0, 8.0,
        "How strongly to avoid discarding a rank that the next player's side has melded. At 1, that risk on "
        "a small pile counts about as much as breaking up a pair.",
    )
    fear_pairs = Param(
        3.5, 0.0, 8.0,
        "How strongly to avoid discarding a rank of which the next player may hold a pair. At 1, a known "
        "pair on a small pile counts about as much as breaking up a pair of its own.",
    )
    count_cards = Switch(
        True, "When choosing a discard, remember what has been discarded and what each player has picked up."
    )
    trust_discards = Param(
        0.5, 0.0, 1.0,
        "How far to believe that the next player holds no more of a rank that he has discarded, from 0 (not "
        "at all) to 1 (fully).",
    )
    dump_below = Param(
        0, 0, 8, "Get rid of dangerous cards while the pile has fewer than this many cards.", never=0
    )
    bait_from = Param(
        NEVER, 0, 20,
        "Discard one card from three of a kind, as bait, when the pile has this many cards or more.",
        always=0, never=NEVER,
    )

    # American rules
    wild_meld_from = Param(
        5, 3, 7, "Start a meld of wilds when holding this many wilds or more.", never=NEVER
    )
    pure_meld_from = Param(
        7, 3, 7, "Start a meld of sevens, or of aces with no wild, when holding this many of them or more."
    )
    sevens_kept = Param(
        2, 0, 4, "Hold up to this many sevens and this many aces, and discard any more.", always=NEVER
    )
    sevens_in_pile = Param(
        4, 0, 7,
        "Avoid discarding a seven or an ace once the pile holds this many cards of that rank.",
        always=NEVER,
    )
    trap_stock = Param(
        20, 0, 60,
        "Once the stock has fewer than this many cards, do not take a pile that would leave three or more "
        "sevens or aces in hand to be fined.",
        never=0,
    )
    cap_at_four = Switch(
        False,
        "Stop a meld at four cards unless it can be finished, so that it has room for a pair and the top "
        "card of the pile.",
    )
    rush_threes = Param(
        NEVER, 100, 2000,
        "Hurry to finish canastas and go out when any side has threes worth this many points or more, and "
        "lacks the canastas to score them.",
        never=NEVER,
    )
    chase_within = Param(
        0, 0, 5, "Play for a special hand when the hand is this many cards or fewer short of one.", never=0
    )

    open_wait_up_to = Param(
        50, 0, 200,
        "Wait to open, as open_wait says, only if the opening minimum is this many points or fewer.",
        always=NEVER,
    ).added_later()
    # fmt: on
