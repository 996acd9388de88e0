"""The rule behind a `Fault`, in a player's words."""

from simcore.cards.kinds import NO_CARD, SEVEN, plural
from simcore.engine.faults import Fault, Reason
from simcore.notation.card_names import a_card, meld_names
from simcore.rules.options import Options
from simcore.text import counted, listed


def explain(fault: Fault, options: Options, minimum: int) -> str:
    """`minimum` is what the side needed to open."""
    o, number, reason = options, fault.number, Reason(fault.reason)
    melds, cards = meld_names(fault.ranks), listed(map(plural, fault.ranks))
    card = "that card" if fault.ranks.lowest == NO_CARD else a_card(fault.ranks.lowest)
    one_card = (
        "may not take the pile" if o.take_with_one_card == "never" else "may not take a pile of one card"
    )
    frozen = (
        "is always frozen"
        if o.frozen == "always"
        else "is frozen, by a wild or red three in it or until you open"
    )
    counts = {
        "top-counts": "In taking the pile, only its top card and the cards laid with it count.",
        "pair-counts": "In taking the pile, none of its cards count, not even the top one.",
        "neither-counts": "In taking the pile, neither its top card nor the pair that matches it counts.",
    }[o.opening_with_pile]
    needed_meld = "with three naturals" if o.opening_needs == "three-naturals" else "with no wild"
    words = {
        Reason.NOT_HELD: f"The move lays more {cards or 'cards'} than the player holds.",
        Reason.NOT_A_MELD: "The cards laid do not form melds: a meld is naturals of one rank, and wilds.",
        Reason.RED_THREE_LAID: "Red threes are tabled for a bonus; they are never melded.",
        Reason.TOO_FEW_NATURALS: f"A meld needs at least two naturals, and the {melds} would have fewer.",
        Reason.TOO_FEW_CARDS: f"A meld needs at least three cards, and the {melds} would be fewer.",
        Reason.TOO_MANY_WILDS: f"A meld may hold at most {counted(o.max_wilds, 'wild')}; the {melds} would hold more.",
        Reason.WILDS_OUTNUMBER: f"A meld may not hold more wilds than naturals, as the {melds} would.",
        Reason.PAST_SEVEN: f"A canasta is closed at seven cards, and the {melds} would have more.",
        Reason.NO_WILD_MELDS: "Wilds cannot form a meld of their own. To add one to a meld, name it, like K:2.",
        Reason.WILD_MELD_FIRST: "While the side's wild meld is unfinished, wilds may go nowhere else.",
        Reason.MUST_STAY_PURE: "Sevens never take a wild."
        if SEVEN in fault.ranks
        else "Aces take a wild only in the opening, or if they already hold one.",
        Reason.WILD_TOO_SOON: f"After the opening, a wild goes only into a meld with {o.naturals_before_wild} "
        f"naturals, and the {melds} have fewer.",
        Reason.RANK_CLOSED: f"Another side has a canasta of {melds}, so no more may be laid.",
        Reason.BLACK_THREES_NEVER: "Black threes are never melded under these rules.",
        Reason.BLACK_THREES_WITH_WILDS: "Black threes never take a wild.",
        Reason.BLACK_THREES_TOO_SOON: "Black threes may be melded only in going out, and not to take the pile.",
        Reason.BLACK_THREES_THEN_DISCARD: "Melding black threes must be the last act: no discard may follow.",
        Reason.BELOW_MINIMUM: f"The opening comes to {number} points, and the side needs {minimum}.",
        Reason.TAKE_BELOW_MINIMUM: f"The opening comes to {number} points, and the side needs {minimum}. {counts}",
        Reason.NO_OPENING_MELD: "An opening needs a meld that counts toward it, and this has none.",
        Reason.UNCOUNTED_MELD: f"The opening must be legal melds by itself, and the {melds} that count are not. "
        + counts,
        Reason.OPENING_NEEDS: f"The opening must include a meld {needed_meld}.",
        Reason.PILE_EMPTY: "The pile is empty, so there is nothing to take.",
        Reason.TOP_NOT_NATURAL: f"The pile can be taken only with a natural on top, not {card}.",
        Reason.TOP_NOT_LAID: f"To take the pile its top card, {card}, must be among the cards laid.",
        Reason.ONE_CARD_TAKE: f"A player who holds one card {one_card}.",
        Reason.FROZEN: f"The pile {frozen}: taking it needs a natural pair of {cards} from the hand.",
        Reason.OPENING_NEEDS_PAIR: f"Opening by taking the pile needs a natural pair of {cards} from the hand.",
        Reason.NEW_MELD_NEEDS_PAIR: f"Taking the pile for a new meld needs a natural pair of {cards} from the hand.",
        Reason.CANASTA_NEEDS_PAIR: f"Taking the pile for a finished canasta needs a natural pair of {cards}.",
        Reason.MUST_TAKE: "The stock is empty and the top card fits the side's meld, so the pile must be taken.",
        Reason.MUST_DISCARD: "The turn must end with a discard, unless every card is laid.",
        Reason.DISCARD_NOT_HELD: f"The player does not hold {card} to discard.",
        Reason.DISCARD_THREE: "A bonus three is never discarded.",
        Reason.DISCARD_WILD: "A wild may be discarded only to go out.",
        Reason.DISCARD_BANNED: f"{cards.capitalize()} may not be discarded on an empty pile.",
        Reason.DISCARD_DEAD: f"There is a canasta of {cards}, so one may not be discarded on an empty pile.",
        Reason.NOTHING_TO_DISCARD: "That leaves no card that may be discarded, so the turn cannot end.",
        Reason.TOO_FEW_CANASTAS: f"That would empty the hand, but going out needs "
        f"{counted(o.canastas_to_go_out, 'canasta')} and the side has {number or 'none'}. "
        "A card must be kept after the discard.",
        Reason.TOO_FEW_NATURAL_CANASTAS: f"Going out needs {counted(o.natural_canastas_to_go_out, 'natural canasta')}"
        f", and the side has {number or 'none'}.",
        Reason.FINAL_DISCARD: "To go out, the last card must be discarded, not laid.",
        Reason.OUT_AFTER_BLACK_THREE: "Nobody may go out in a turn that began with a black three on the pile.",
        Reason.UNFINISHED_MELD: f"The side may not go out while its meld of {melds} is unfinished.",
        Reason.PARTNER_SAID_NO: "The partner said no, so the player may not go out in this turn.",
        Reason.SPECIAL_AFTER_OPENING: "A special hand can be shown only before the side has opened.",
        Reason.NOT_SPECIAL: "These cards are not one of the special hands of 14 cards that these rules score.",
        Reason.MIXED_MOVE: "A pass or a special hand is a whole turn: nothing else can go with it.",
        Reason.CANNOT_KEEP_THREE: "A three may be kept only toward a straight, before the side has opened.",
        Reason.DRAW_WAS_EMPTY: "The draw gave no card, which ends the deal at once: the turn must be a pass.",
        Reason.DRAW_WAS_NOT_EMPTY: "The stock still had a card to draw, so the player cannot pass.",
    }
    return words[reason]
