"""Tell a player which rule an illegal move breaks.

The rule book returns a `Fault`, which is a `Reason` with the ranks and the number that it concerns. Each
reason has its message here, grouped by the part of the turn that it belongs to.
"""

from simcore.cards.kinds import NO_CARD, SEVEN, plural
from simcore.engine.faults import Fault, Reason
from simcore.messages.text import counted, listed
from simcore.notation.card_names import a_card, meld_names
from simcore.rules.options import Options

WHAT_COUNTS_IN_A_TAKE = {
    "top-counts": "In taking the pile, only its top card and the cards laid with it count.",
    "never": "",
    "pair-counts": "In taking the pile, none of its cards count, not even the top one.",
    "neither-counts": "In taking the pile, neither its top card nor the pair that matches it counts.",
}
_ABOUT_THE_WHOLE_TURN = {
    Reason.NOT_SPECIAL: "These cards are not one of the special hands of 14 cards that these rules score.",
    Reason.MIXED_MOVE: "A pass or a special hand is a whole turn: nothing else can go with it.",
    Reason.DRAW_WAS_NOT_EMPTY: "The stock still had a card to draw, so the player cannot pass.",
    Reason.FOOT_NOT_REACHED: "Cards can be laid from the foot only in the turn that lays the last card of the hand.",
    Reason.FOOT_ENDED_DEAL: "The foot held fewer than two cards, which ends the deal: nothing more may be played.",
    Reason.MUST_ASK: "The player must ask the partner before going out, and needs a yes. Give the answer.",
    Reason.COULD_NOT_ASK: "Only a player who has a partner, and who has picked up the foot, can ask to go out.",
    Reason.STAYED_AFTER_YES: "The partner said yes, so the player must go out.",
    Reason.PARTNER_NOT_IN_FOOT: "Nobody may go out until every player of the side has picked up the foot.",
    Reason.TAKE_BEFORE_OPENING: "A side that has not opened may not take the pile.",
}


def explain(fault: Fault, options: Options, minimum: int) -> str:
    """Return the message for a fault. `minimum` is the points that the side needed to open."""
    messages = {
        **_about_melds(fault, options),
        **_about_opening(fault, options, minimum),
        **_about_taking_the_pile(fault, options),
        **_about_discarding(fault),
        **_about_going_out(fault, options),
        **_about_threes_and_special_hands(options),
        **_ABOUT_THE_WHOLE_TURN,
    }
    return messages[Reason(fault.reason)]


def _about_threes_and_special_hands(options: Options) -> dict[Reason, str]:
    when = "before the side has opened"
    if options.special_after_partner_opens:
        when += ", or in the first turn after a partner has"
    draw = "gave no card"
    if options.last_three_stays:
        draw += ", or gave a bonus three as the last card of the stock"
    if options.hand_and_foot:
        draw += ", or the foot held fewer than two cards"
    return {
        Reason.SPECIAL_AFTER_OPENING: f"A special hand can be shown only {when}.",
        Reason.CANNOT_KEEP_THREE: f"A three may be kept only toward a straight, {when}.",
        Reason.DRAW_WAS_EMPTY: f"The draw {draw}, which ends the deal at once: the turn must be a pass.",
    }


def _about_melds(fault: Fault, options: Options) -> dict[Reason, str]:
    melds = meld_names(fault.ranks)
    if SEVEN in fault.ranks:
        stays_pure = "Sevens never take a wild."
    else:
        stays_pure = "Aces take a wild only in the opening, or if they already hold one."
    next_meld = " To start another meld, write it as a group of its own." if options.repeat_ranks else ""
    too_few_for_wilds = {
        "majority": f"A meld needs more naturals than wilds, and the {melds} would not have that.",
        "double": f"A meld needs two naturals for each wild, and the {melds} would have fewer.",
    }.get(options.wild_ratio, f"A meld may not hold more wilds than naturals, as the {melds} would.")
    return {
        Reason.NOT_HELD: f"The move lays more {_cards_of(fault) or 'cards'} than the player holds.",
        Reason.NOT_A_MELD: "The cards laid do not form melds: a meld is naturals of one rank, and wilds.",
        Reason.RED_THREE_LAID: "Red threes are never melded.",
        Reason.TOO_FEW_NATURALS: f"A meld needs at least two naturals, and the {melds} would have fewer.",
        Reason.TOO_FEW_CARDS: f"A meld needs at least three cards, and the {melds} would be fewer.",
        Reason.TOO_MANY_WILDS: (
            f"A meld may hold at most {counted(options.max_wilds, 'wild')}; the {melds} would hold more."
        ),
        Reason.WILDS_OUTNUMBER: too_few_for_wilds,
        Reason.WILD_ON_CANASTA: f"No wild may be added to a finished canasta, and the {melds} are one.",
        Reason.PAST_SEVEN: f"A canasta is closed at seven cards, and the {melds} would have more.{next_meld}",
        Reason.NO_WILD_MELDS: (
            "Wilds cannot form a meld of their own. To add one to a meld, name it, like K:2."
        ),
        Reason.WILD_MELD_FIRST: "While the side's wild meld is unfinished, wilds may go nowhere else.",
        Reason.MUST_STAY_PURE: stays_pure,
        Reason.WILD_TOO_SOON: (
            f"After the opening, a wild goes only into a meld with {options.naturals_before_wild} naturals, "
            f"and the {melds} have fewer."
        ),
        Reason.RANK_CLOSED: f"Another side has a canasta of {melds}, so no more may be laid.",
        Reason.BLACK_THREES_NEVER: "Black threes are never melded under these rules.",
        Reason.BLACK_THREES_WITH_WILDS: "Black threes never take a wild.",
        Reason.BLACK_THREES_TOO_SOON: (
            "Black threes may be melded only in going out, and not to take the pile."
        ),
        Reason.BLACK_THREES_THEN_DISCARD: "Melding black threes must be the last act: no discard may follow.",
    }


def _about_opening(fault: Fault, options: Options, minimum: int) -> dict[Reason, str]:
    below_minimum = f"The opening comes to {fault.number} points, and the side needs {minimum}."
    what_counts = WHAT_COUNTS_IN_A_TAKE[options.opening_with_pile]
    needed_meld = "with three naturals" if options.opening_needs == "three-naturals" else "with no wild"
    if options.opening_needs == "natural-meld" and options.wild_melds:
        needed_meld += ", and a meld of wilds will not do"
    return {
        Reason.BELOW_MINIMUM: below_minimum,
        Reason.TAKE_BELOW_MINIMUM: f"{below_minimum} {what_counts}",
        Reason.NO_OPENING_MELD: "An opening needs a meld that counts toward it, and this has none.",
        Reason.UNCOUNTED_MELD: (
            f"The opening must be legal melds by itself, and the {meld_names(fault.ranks)} that count "
            f"are not. {what_counts}"
        ),
        Reason.OPENING_NEEDS: f"The opening must include a meld {needed_meld}.",
        Reason.OPENING_MIXED_CANASTA: (
            f"The opening may not include a mixed canasta, and the {meld_names(fault.ranks)} would be one."
        ),
    }


def _about_taking_the_pile(fault: Fault, options: Options) -> dict[Reason, str]:
    card = _card_of(fault)
    pair = f"a natural pair of {_cards_of(fault)}"
    forbidden_pile = "the pile" if options.take_with_one_card == "never" else "a pile of one card"
    three = " or a three" if options.black_three_freezes else " or red three" * (options.threes != "penalty")
    frozen_for_now = f"frozen, by a wild{three} in it or until you open"
    frozen = "always frozen" if options.frozen == "always" else frozen_for_now
    return {
        Reason.PILE_EMPTY: "The pile is empty, so there is nothing to take.",
        Reason.TOP_NOT_NATURAL: f"The pile can be taken only with a natural on top, not {card}.",
        Reason.TOP_NOT_LAID: f"To take the pile its top card, {card}, must be among the cards laid.",
        Reason.ONE_CARD_TAKE: f"A player who holds one card may not take {forbidden_pile}.",
        Reason.FROZEN: f"The pile is {frozen}: taking it needs {pair} from the hand.",
        Reason.OPENING_NEEDS_PAIR: f"Opening by taking the pile needs {pair} from the hand.",
        Reason.NEW_MELD_NEEDS_PAIR: f"Taking the pile for a new meld needs {pair} from the hand.",
        Reason.CANASTA_NEEDS_PAIR: f"Taking the pile for a finished canasta needs {pair}.",
        Reason.PILE_TOO_SMALL: f"A pile of fewer than {options.smallest_pile:,} cards may not be taken.",
        Reason.WILD_TOP_NEEDS_PAIR: f"To take {card}, lay it in the meld of wilds with two more {_cards_of(fault)}.",
        Reason.MUST_TAKE: (
            "The stock is empty and the top card fits the side's meld, so the pile must be taken."
        ),
    }


def _about_discarding(fault: Fault) -> dict[Reason, str]:
    cards = _cards_of(fault)
    return {
        Reason.MUST_DISCARD: "The turn must end with a discard, unless every card is laid.",
        Reason.DISCARD_NOT_HELD: f"The player does not hold {_card_of(fault)} to discard.",
        Reason.DISCARD_THREE: "A bonus three is never discarded.",
        Reason.DISCARD_WILD: "A wild may be discarded only to go out.",
        Reason.DISCARD_BANNED: f"{cards.capitalize()} may not be discarded on an empty pile.",
        Reason.DISCARD_DEAD: f"There is a canasta of {cards}, so one may not be discarded on an empty pile.",
        Reason.NOTHING_TO_DISCARD: "That leaves no card that may be discarded, so the turn cannot end.",
    }


def _about_going_out(fault: Fault, options: Options) -> dict[Reason, str]:
    canastas = counted(options.canastas_to_go_out, "canasta")
    natural_canastas = counted(options.natural_canastas_to_go_out, "natural canasta")
    side_has = f"the side has {fault.number or 'none'}"
    return {
        Reason.OUT_WITHOUT_MELD: "To go out, the side needs a meld other than black threes.",
        Reason.TOO_FEW_CANASTAS: (
            f"That would empty the hand, but going out needs {canastas} and {side_has}. "
            "A card must be kept after the discard."
        ),
        Reason.TOO_FEW_NATURAL_CANASTAS: f"Going out needs {natural_canastas}, and {side_has}.",
        Reason.TOO_FEW_MIXED_CANASTAS: (
            f"Going out needs {counted(options.mixed_canastas_to_go_out, 'mixed canasta')}, and {side_has}."
        ),
        Reason.TOO_FEW_WILD_CANASTAS: (
            f"Going out needs {counted(options.wild_canastas_to_go_out, 'wild canasta')}, and {side_has}."
        ),
        Reason.FINAL_DISCARD: "To go out, the last card must be discarded, not laid.",
        Reason.OUT_AFTER_BLACK_THREE: (
            "Nobody may go out in a turn that began with a black three on the pile."
        ),
        Reason.UNFINISHED_MELD: (
            f"The side may not go out while its meld of {meld_names(fault.ranks)} is unfinished."
        ),
        Reason.PARTNER_SAID_NO: "The partner said no, so the player may not go out in this turn.",
    }


def _card_of(fault: Fault) -> str:
    """Return the one card that the fault concerns, such as `a king`."""
    card = fault.ranks.lowest
    return "that card" if card == NO_CARD else a_card(card)


def _cards_of(fault: Fault) -> str:
    """Return the cards that the fault concerns, such as `kings and twos`."""
    return listed(map(plural, fault.ranks))
