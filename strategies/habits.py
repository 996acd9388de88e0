"""The habits of a Canasta player, declared as parameters in units that players use: cards, turns and points.

`club` has all of these parameters, and some of them can be forced on `expert`. A new one's default must
play the same games as before.
"""

from simcore.api import NEVER, Param, Switch


class Habits:
    """Each `Param` has a default, a lowest and a highest value, a help line, and words for special values.

    `means` gives the words in which reports say what a value does.
    """

    # The formatter would give each number a line of its own.
    # fmt: off

    # Opening
    open_wait = Param(
        0, 0, 8,
        "Wait this many of its own turns before opening from the hand, if the opening minimum is at most "
        "open_wait_up_to points.",
        always=NEVER,
    ).means("waiting {} turns before opening", always="never opening from the hand while it may wait")
    open_cheaply = Switch(
        False, "Open with as few cards as possible, and lay the rest in later turns."
    ).means(true="opening with as few cards as possible", false="opening with all that can be laid")
    open_keeping = Param(
        0, 0, 8, "Open from the hand only if at least this many cards remain in hand after the discard."
    ).means("opening only with {} cards or more left in hand")
    opening_wilds_from = Param(
        0, 0, 200,
        "Use wilds to open from the hand only if the opening minimum is this many points or more, or in the game's "
        "last deal.",
        always=0, never=NEVER,
    ).means(
        "spending wilds on an opening of {} points or more",
        always="spending wilds on any opening",
        never="never spending a wild to open",
    )
    wild_price = Param(
        2.0, 0.0, 5.0, "When opening, lay up to this many extra cards to save one wild."
    ).means("laying up to {} extra cards in the opening to save a wild")

    # The pile
    take_pair_from = Param(
        3, 1, 15,
        "Take the pile with a natural pair, to start a new meld, if it has this many cards or more.",
        always=1, never=NEVER,
    ).means(
        "taking piles of {} cards or more with a pair",
        always="taking every pile with a pair",
        never="never taking the pile just to start a meld with a pair",
    )
    take_wild_from = Param(
        6, 1, 20,
        "Take the pile with one natural and a wild if it has this many cards or more.",
        always=1, never=NEVER,
    ).means(
        "taking piles of {} cards or more with a natural and a wild",
        always="taking every pile with a natural and a wild",
        never="never spending a wild to take the pile",
    )
    freeze_at = Param(
        10, 1, 40, "Discard a wild to freeze a pile of this many cards or more.", always=1, never=NEVER
    ).means(
        "freezing piles of {} cards or more",
        always="freezing every pile",
        never="never freezing the pile",
    )
    freeze_melds = Param(
        2, 0, 8,
        "Freeze the pile only if the next player's side has this many melds or more, or if the best natural "
        "discard would fit one of its melds.",
    ).means("freezing only when the opponents have {} melds or more")

    # Melding
    hold_pair_from = Param(
        NEVER, 0, 20,
        "Keep pairs in hand, to take the pile with, while an unfrozen pile has this many cards or more.",
        always=0, never=NEVER,
    ).means(
        "holding pairs back for an unfrozen pile of {} cards or more",
        always="holding pairs back for any unfrozen pile",
        never="never holding pairs back for an unfrozen pile",
    )
    hold_frozen_from = Param(
        0, 0, 20,
        "Keep pairs in hand, to take the pile with, while a frozen pile has this many cards or more.",
        always=0, never=NEVER,
    ).means(
        "holding pairs back for a frozen pile of {} cards or more",
        always="holding pairs back for any frozen pile",
        never="never holding pairs back for a frozen pile",
    )
    pairs_kept = Param(
        6, 0, 11, "When keeping pairs in hand to take the pile, keep up to this many pairs."
    ).means("holding back up to {} pairs")
    keep_pure_from = Param(
        NEVER, 4, 6,
        "Add no wild to a meld of this many naturals or more, while enough cards of its rank are unseen to "
        "make it a natural canasta.",
        never=NEVER,
    ).means(
        "putting no wild on a meld of {} naturals or more",
        never="finishing canastas with wilds whenever it can",
    )
    wilds_kept = Param(
        0, 0, 3,
        "Keep this many wilds in hand rather than finish a canasta that the side does not need to go out.",
    ).means("keeping {} wilds in hand rather than finish a spare canasta")
    wilds_hoarded = Param(
        NEVER, 0, 6,
        "Hold at most this many wilds, and lay any others even if they finish no canasta.",
        always=NEVER,
    ).means("holding at most {} wilds", always="holding any number of wilds")
    unload_stock = Param(
        8, 0, 30, "Lay everything possible once the stock has fewer than this many cards."
    ).means("laying everything once the stock has fewer than {} cards")
    unload_hand = Param(
        2, 0, 10,
        "Lay everything possible once an opponent whose side may go out holds this many cards or fewer.",
    ).means("laying everything once an opponent who may go out holds {} cards or fewer")

    # Going out
    mind_score = Switch(
        True, "Go out if that seems to win the game, and stay in if going out seems to lose the game."
    ).means(true="watching the score before going out", false="going out whatever the score")
    extra_canastas = Param(
        0, 0, 4, "Put off going out until the side has this many more canastas than the rules require."
    ).means("making {} canastas more than it needs before going out")
    out_lead = Param(
        -NEVER, -1000, 1500,
        "Go out only if that seems to win the deal by this many points or more.",
        always=-NEVER,
    ).means(
        "going out only with a lead of {} points or more in the deal",
        always="going out whether ahead or behind in the deal",
    )
    rush_from = Param(
        120, 0, 200,
        "Go out at once if opponents have not opened and their opening minimum is this many points or more.",
        always=0, never=NEVER,
    ).means(
        "going out at once on opponents who still need {} points or more to open",
        always="going out at once on any opponents who have not opened",
        never="never hurrying to catch opponents unopened",
    )
    milk_from = Param(
        NEVER, 1, 25,
        "Put off going out while holding two pairs with which to take a pile of this many cards or more, or "
        "while holding this many cards just after taking the pile.",
        always=1, never=NEVER,
    ).means(
        "staying in while it controls a pile of {} cards or more",
        always="staying in while it controls the pile",
        never="never staying in for the sake of the pile",
    )
    ask_partner = Switch(
        False, "Ask the partner before going out, unless going out seems to win the game."
    ).means(true="asking the partner before going out", false="going out without asking")
    permit_below = Param(
        100, 0, 400,
        "Let the partner go out if the cards in hand, and any canastas that they could finish, are worth "
        "fewer than this many points.",
        always=NEVER,
    ).means(
        "letting the partner go out if that costs it less than {} points",
        always="always letting the partner go out",
    )

    # Discarding
    black_three_from = Param(
        0, 0, 15,
        "Save a black three until the pile has this many cards or more, and then discard it.",
        always=0, never=NEVER,
    ).means(
        "saving a black three for a pile of {} cards or more",
        always="throwing a black three at once",
        never="saving a black three until no discard is safe",
    )
    discard_low = Param(
        1.5, -3.0, 5.0,
        "How strongly to prefer discarding cards of few points. At 1, an ace's points count as much as "
        "breaking up a pair; below 0, high cards go first.",
    ).means("preferring to throw low cards, with a strength of {}")
    fear_melds = Param(
        2.0, 0.0, 8.0,
        "How strongly to avoid discarding a rank that the next player's side has melded. At 1, that risk on "
        "a small pile counts about as much as breaking up a pair.",
    ).means("avoiding discards that fit the opponents' melds, with a strength of {}")
    fear_pairs = Param(
        3.5, 0.0, 8.0,
        "How strongly to avoid discarding a rank of which the next player may hold a pair. At 1, a known "
        "pair on a small pile counts about as much as breaking up a pair of its own.",
    ).means("avoiding discards of which the next player may hold a pair, with a strength of {}")
    count_cards = Switch(
        True, "When choosing a discard, remember what has been discarded and what each player has picked up."
    ).means(
        true="remembering what was thrown and picked up",
        false="not remembering what was thrown and picked up",
    )
    trust_discards = Param(
        0.5, 0.0, 1.0,
        "How far to believe that the next player holds no more of a rank that he has discarded, from 0 (not "
        "at all) to 1 (fully).",
    ).means("trusting that a player holds no more of a rank that he threw, by {} on a scale from 0 to 1")
    dump_below = Param(
        0, 0, 8, "Get rid of dangerous cards while the pile has fewer than this many cards.", never=0
    ).means(
        "throwing dangerous cards while the pile has fewer than {} cards",
        never="never throwing dangerous cards early on purpose",
    )
    bait_from = Param(
        NEVER, 0, 20,
        "Discard one card from three of a kind, as bait, when the pile has this many cards or more.",
        always=0, never=NEVER,
    ).means(
        "throwing one of three as bait on a pile of {} cards or more",
        always="throwing one of three as bait on any pile",
        never="never baiting",
    )

    # American rules
    wild_meld_from = Param(
        5, 3, 7, "Start a meld of wilds when holding this many wilds or more.", never=NEVER
    ).means("starting a wild meld with {} wilds or more", never="never starting a wild meld")
    pure_meld_from = Param(
        7, 3, 7, "Start a meld of sevens, or of aces with no wild, when holding this many of them or more."
    ).means("starting a meld of sevens or pure aces with {} cards or more")
    sevens_kept = Param(
        2, 0, 4, "Hold up to this many sevens and this many aces, and discard any more.", always=NEVER
    ).means("holding at most {} sevens and as many aces", always="holding any number of sevens and aces")
    sevens_in_pile = Param(
        4, 0, 7,
        "Avoid discarding a seven or an ace once the pile holds this many cards of that rank.",
        always=NEVER,
    ).means(
        "throwing no seven or ace on a pile that has {} of them",
        always="throwing sevens and aces on any pile",
    )
    trap_stock = Param(
        20, 0, 60,
        "Once the stock has fewer than this many cards, do not take a pile that would leave three or more "
        "sevens or aces in hand to be fined.",
        never=0,
    ).means(
        "leaving a pile full of sevens or aces once the stock has fewer than {} cards",
        never="taking a pile full of sevens or aces however late it is",
    )
    cap_at_four = Switch(
        False,
        "Stop a meld at four cards unless it can be finished, so that it has room for a pair and the top "
        "card of the pile.",
    ).means(true="keeping melds at four cards", false="letting melds grow past four cards")
    rush_threes = Param(
        NEVER, 100, 2000,
        "Hurry to finish canastas and go out when any side has threes worth this many points or more, and "
        "lacks the canastas to score them.",
        never=NEVER,
    ).means(
        "hurrying when threes worth {} points or more are at stake",
        never="never hurrying for the sake of threes",
    )
    chase_within = Param(
        0, 0, 5, "Play for a special hand when the hand is this many cards or fewer short of one.", never=0
    ).means("chasing a special hand that is within {} cards", never="never chasing a special hand")

    open_wait_up_to = Param(
        50, 0, 200,
        "Wait to open, as open_wait says, only if the opening minimum is this many points or fewer.",
        always=NEVER,
    ).means(
        "waiting to open only at a minimum of {} points or less",
        always="waiting to open at any minimum",
    )

    # Hand and Foot
    foot_wilds = Param(
        NEVER, 0, 6, "Lay up to this many wilds in one turn in order to reach the foot.", always=NEVER
    ).means("spending up to {} wilds to reach the foot", always="spending any wilds to reach the foot")
    hurry_within = Param(
        3, 0, 8,
        "While the foot is down, meld pairs with a wild once no more than this many cards are left that can only be "
        "discarded.",
        always=NEVER,
    ).means(
        "melding pairs with wilds when the foot is at most {} discards away",
        always="always melding pairs with wilds while the foot is down",
    )
    spare_clean = Param(
        1, 0, 6, "Put no wild on this many melds, the longest, besides those that the quota needs clean."
    ).means("keeping {} more melds clean than the quota needs")
    threes_taken = Param(
        2, 0, 6,
        "Take the pile only if that brings no more than this many threes. A red one that costs 300 or more counts "
        "twice.",
        always=NEVER,
    ).means("taking piles that bring at most {} threes", always="taking piles whatever threes they bring")
    # fmt: on
