"""Write out a rule set in plain sentences, as a sheet that a club could pin up.

Each heading of the sheet has a function here that yields its sentences. Every option that affects play must
show in some sentence, and a test checks that it does.
"""

import itertools
from collections.abc import Iterator

from simcore.cards.kinds import ACE, BLACK_THREE, JOKER, KING, NAMES, POINTS, SEVEN, SYMBOLS, plural
from simcore.messages.text import counted, listed
from simcore.rules.options import Options
from simcore.rules.special_entries import LETTERS, EntryGroup, read_entry

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")

# Each of these tables gives the wording for every value of one option.
_UPCARD = {
    "black-three-stays": "Cards are turned to start the pile until a natural or a black three is on top.",
    "natural": "Cards are turned to start the pile until a natural is on top.",
    "any": "One card is turned to start the pile, whatever it is.",
    "none": "The pile starts empty.",
}
_WILD_RATIO = {
    "equal": "A meld may not hold more wilds than naturals.",
    "majority": "A meld must hold more naturals than wilds.",
    "double": "A meld must hold two naturals for each wild.",
}
_OPENING_NEEDS = {"three-naturals": "three naturals", "wild-free-meld": "no wild", "natural-meld": "no wild"}
_BLACK_THREES = {
    "going-out": "Three or more black threes, with no wild, may be laid only in going out.",
    "last-act": "Three or more black threes, with no wild, may be laid only to go out with no discard.",
    "never": "Black threes are never melded.",
}
_OPENING_WITH_PILE = {
    "top-counts": (
        "If you open by taking the pile, its top card counts toward the minimum, "
        "but the cards under it do not."
    ),
    "pair-counts": (
        "To open by taking the pile, you need a natural pair. The top card does not count toward the "
        "minimum; the pair does, if it is part of a meld from your hand."
    ),
    "neither-counts": (
        "To open by taking the pile, you need a natural pair. Neither the pair nor the top card counts "
        "toward the minimum."
    ),
}
_UNFINISHED_BARS_OUT = {"7": "sevens", "A": "aces with no wild", "wild": "wilds"}
_GARBAGE_SHAPE = {
    "4-4-3-3": "two sets of four of a kind and two sets of three",
    "3-3-3-3-2": "four sets of three of a kind and a wild pair",
}
_THREES_NEED = {
    "nothing": "",
    "meld": " They count minus if the side has not melded.",
    "canasta": " They count minus if the side has no canasta.",
    "two-canastas": " They count minus if the side has no canasta, and nothing if it has only one.",
}


def rule_sheet(options: Options) -> dict[str, list[str]]:
    """Return the sentences under each heading. A heading with nothing to say is left out."""
    sheet = {
        "The deal": list(_deal(options)),
        "A turn": list(_turn(options)),
        "Melds": list(_melds(options)),
        "Opening": [*_opening(options), *_talons(options)],
        "Taking the pile": list(_taking_the_pile(options)),
        "Discarding": list(_discarding(options)),
        "Going out": list(_going_out(options)),
        "Special hands": list(_special_hands(options)),
        "Scoring": [
            *_card_scores(options),
            *_bonuses(options),
            *_three_scores(options),
            *_sevens_and_aces_penalties(options),
        ],
        "Winning": list(_winning(options)),
    }
    return {heading: sentences for heading, sentences in sheet.items() if sentences}


def _deal(options: Options) -> Iterator[str]:
    side_size = options.players // options.sides
    partnerships = f"in {options.sides} sides of {side_size}, seated alternately"
    sides = "each for himself" if side_size == 1 else partnerships
    jokers = (
        counted(options.packs * options.jokers_per_pack, "joker") if options.jokers_per_pack else "no jokers"
    )
    packs = f"{options.packs} packs and {jokers} ({options.deck_size} cards)"
    yield f"{options.players} players, {sides}, with {packs}."
    yield f"Each gets {options.hand_size} cards. The first player moves on one seat with each deal."
    yield _UPCARD[options.upcard]
    wilds = "Twos and jokers" if options.jokers_per_pack else "Twos"
    yield f"{wilds} are wild; fours to aces are naturals. Suits never matter."


def _turn(options: Options) -> Iterator[str]:
    cards = counted(options.draw, "card")
    yield f"Draw {cards} from the stock, or take the pile; lay cards if you wish; discard one."
    if options.threes == "american":
        yield (
            "All threes are bonus cards. At the start of your turn, and as you draw them, put them on the "
            "table and draw replacements."
        )
        if options.straight:
            yield f"{_when_special_hands_count(options)}, you may keep one three, toward a straight."
    else:
        yield (
            "Put a red three on the table at once and draw a replacement. "
            "One found in the pile goes on the table too, but is not replaced."
        )
    yield (
        "If your draw adds no card to your hand, the deal ends. "
        "The pile may still be taken when the stock is empty."
    )
    if options.last_three_stays:
        three = "a three" if options.threes == "american" else "a red three"
        yield f"If you draw {three} as the last card of the stock, it stays in your hand and the deal ends."


def _when_special_hands_count(options: Options) -> str:
    if options.special_after_partner_opens and options.players > options.sides:
        return "Until your side has opened, and in your first turn after your partner opens"
    return "Until your side has opened"


def _melds(options: Options) -> Iterator[str]:
    if options.max_wilds:
        contents = f"at least two naturals and at most {counted(options.max_wilds, 'wild')}"
    else:
        contents = "no wilds"
    yield f"A meld is three or more cards of a rank, with {contents}. A side has only one meld of each rank."
    if options.wild_ratio != "any":
        yield _WILD_RATIO[options.wild_ratio]
    elif options.max_wilds == 3 and not options.wilds_may_outnumber:
        yield _WILD_RATIO["equal"]
    more = "no more" if options.closed_canastas else "more"
    yield (
        f"Seven cards are a canasta, and {more} may be added. "
        "It is natural if it has no wild, and otherwise mixed."
    )
    if not options.wilds_on_canastas and not options.closed_canastas:
        yield "No wild may be added to a finished natural or mixed canasta."
    if options.wild_melds:
        yield "Three or more wilds form a meld of their own; seven are a wild canasta."
        if options.wild_meld_first:
            yield "Once a wild meld is begun, wilds may go nowhere else until it is finished."
    if options.pure_sevens_and_aces:
        yield "Sevens never take a wild. Aces take one only in the opening, or if they already hold one."
    if options.naturals_before_wild > 2:
        yield f"After the opening, a wild goes only into a meld with {options.naturals_before_wild} naturals."
    if options.canasta_closes_rank:
        yield "Nothing may be laid in a rank in which another side has a canasta."
    if options.threes == "classic":
        yield _BLACK_THREES[options.black_threes]


def _opening(options: Options) -> Iterator[str]:
    lowest, *higher = options.opening_minimums
    if higher and options.opening_by == "deal":
        minimums = [f"{minimum} in deal {deal}" for deal, minimum in enumerate(options.opening_minimums, 1)]
        yield f"A side's first melds must come to a minimum in card points: {listed(minimums)} and later."
    elif higher:
        minimums = [f"{lowest} with a score below {options.opening_steps[0]:,}"]
        for minimum, score in zip(higher, options.opening_steps, strict=True):
            minimums.append(f"{minimum} from {score:,}")
        yield f"A side's first melds must come to a minimum in card points: {listed(minimums)}."
    elif lowest:
        yield f"A side's first melds must come to {lowest} card points."
    else:
        yield "Any meld opens."
    if options.opening_needs != "nothing":
        wild_meld_will_do = options.wild_melds and options.opening_needs != "natural-meld"
        alternative = ", or a wild meld" if wild_meld_will_do else ""
        yield f"The opening must include a meld with {_OPENING_NEEDS[options.opening_needs]}{alternative}."
    if not options.opening_mixed_canasta:
        yield "The opening may not include a mixed canasta."
    if options.splash:
        yield "Seven naturals of a rank from the hand, with no wild, open at any minimum (a splash)."
    yield _OPENING_WITH_PILE[options.opening_with_pile]


def _talons(options: Options) -> Iterator[str]:
    if not options.talons:
        return
    sizes = listed(
        f"{counted(size, 'card')} for the {ordinal} side"
        for size, ordinal in zip(options.talons, _ORDINALS, strict=False)
    )
    yield f"The player who opens gets a talon of extra cards, to pick up in his next turn: {sizes} to open."
    if options.talons_from == "stock":
        yield (
            "It is drawn from the stock. There is none if he took the pile, "
            f"or if fewer than {options.turn_card} cards are left."
        )
    else:
        yield "The talons are set aside in the deal."
    if options.talon_opener_may_empty:
        yield (
            "A player who earns a talon may lay all his cards but one in that turn, and discard the last. "
            "If his side may not yet go out, he plays on with the talon."
        )


def _taking_the_pile(options: Options) -> Iterator[str]:
    yield "The top card must be a natural. Lay it at once, and then pick up the rest."
    if options.frozen == "always":
        yield "You always need a natural pair of its rank from your hand."
    else:
        meld = "meld" if options.take_onto_canasta else "unfinished meld"
        ways = ["with a natural pair from your hand", f"on your side's {meld}"]
        if options.take_with_wild:
            ways.append("with one natural and a wild")
        yield f"Lay it {listed(ways, 'or')}."
    if options.frozen == "classic":
        three = "any three" if options.black_three_freezes else "a red three"
        yield (
            f"The pile is frozen while it holds a wild or {three}, and for a side that has not opened. "
            "Then only the natural pair will do."
        )
    if options.frozen == "never":
        yield "The pile is never frozen."
    if options.take_with_one_card != "always":
        pile = "the pile" if options.take_with_one_card == "never" else "a pile of one card"
        yield f"A player with one card may not take {pile}."
    if options.forced_take and options.frozen != "always":
        yield (
            "When the stock is empty, you must take the pile if you can add its top card to a meld "
            "and then discard."
        )


def _discarding(options: Options) -> Iterator[str]:
    if options.threes == "american":
        yield "Threes are never discarded."
    else:
        yield "Red threes are never discarded. A black three keeps the next player from taking the pile."
    if not options.discard_wilds:
        yield "A wild may be discarded only to go out."
    banned = [name for ban, name in (("7", "a seven"), ("A", "an ace")) if ban in options.empty_pile_bans]
    if banned:
        yield f"Never discard {listed(banned, 'or')} on an empty pile, even to go out."
    if "dead" in options.empty_pile_bans:
        yield "On an empty pile, discard no rank in which there is a canasta, if you have another discard."
    if banned or not options.discard_wilds:
        yield "If you drew, laid nothing and hold no allowed discard, throw a natural; failing that, a wild."


def _going_out(options: Options) -> Iterator[str]:
    canastas = counted(options.canastas_to_go_out, "canasta")
    if not options.canastas_to_go_out:
        canastas = "a meld other than black threes" if options.threes == "classic" else "a meld"
    if options.natural_canastas_to_go_out:
        canastas += f", {options.natural_canastas_to_go_out} of them natural"
    yield f"You go out by emptying your hand, once your side has {canastas}."
    if options.final_discard:
        yield "The last card must be discarded."
    else:
        yield "The last card may be laid or discarded."
    if not options.out_after_black_three and options.threes == "classic":
        yield "You may not go out in a turn that began with a black three on top of the pile."
    if options.unfinished_bars_out:
        melds = listed([_UNFINISHED_BARS_OUT[meld] for meld in options.unfinished_bars_out], "or")
        yield f"You may not go out with an unfinished meld of {melds}."
    if options.players > options.sides:
        yield "You may first ask your partner, and must then do as he says."
    if options.concealed:
        conditions = "you laid nothing in earlier turns"
        if options.concealed_needs_own_canasta:
            conditions += ", lay a canasta of your own and add to no earlier meld"
        yield (
            f"You go out concealed if {conditions}. "
            "After a draw from the stock, that needs no opening minimum."
        )


def _special_hands(options: Options) -> Iterator[str]:
    twos = "twos or jokers" if options.wild_pairs_with_jokers else "twos"
    points_by_hand = {
        "Straight (one of each natural rank, a two, a three and a joker)": options.straight,
        "Pairs (seven natural pairs)": options.pairs,
        f"Wild pairs ({twos}, sevens, aces and four other natural pairs)": options.wild_pairs,
        f"Garbage ({_GARBAGE_SHAPE[options.garbage_shape]})": options.garbage,
    }
    hands = [f"{hand}: {points:,}." for hand, points in points_by_hand.items() if points]
    for entry in map(read_entry, options.more_specials):
        if entry.points:
            name = entry.name.replace("-", " ").capitalize()
            hands.append(f"{name} ({_groups_in_words(entry.groups)}): {entry.points:,}.")
    if hands:
        yield (
            f"{_when_special_hands_count(options)}, you may show one of these hands of 14 cards after drawing. "
            "The deal ends, and your side scores that hand and nothing else."
        )
        yield from hands
    if hands and options.special_wins:
        yield f"A special hand of {options.special_wins:,} or more wins the game at once, whatever the totals."
    if hands and options.more_specials:
        yield "Each set in a special hand is of a different card. A hand scores the highest value that it fits."


def _groups_in_words(groups: tuple[EntryGroup, ...]) -> str:
    """Describe the groups of an entry in their order, such as `2 sevens; sets of 4, 4 and 4 naturals`."""
    phrases = []
    for kind, same_kind in itertools.groupby(groups, key=lambda group: group.kind):
        sizes = [group.size for group in same_kind]
        if kind in LETTERS:
            sets = "a set" if len(sizes) == 1 else "sets"
            phrases.append(f"{sets} of {listed(sizes)} {LETTERS[kind]}")
        else:
            card = SYMBOLS.index(kind)
            phrases += [f"{size} {NAMES[card] if size == 1 else plural(card)}" for size in sizes]
    return "; ".join(phrases)


def _card_scores(options: Options) -> Iterator[str]:
    yield (
        f"Cards: joker {POINTS[JOKER]}; ace and two {POINTS[ACE]}; king to eight {POINTS[KING]}; "
        f"seven to four {POINTS[SEVEN]}."
    )
    exception = ", but minus if the side has no canasta" if options.melds_need_canasta else ""
    yield f"Melded cards count plus{exception}. Cards in hand count minus."
    if options.threes == "classic":
        yield (
            f"A black three counts {POINTS[BLACK_THREE]} melded, "
            f"and costs {options.black_three_penalty:,} in hand."
        )


def _bonuses(options: Options) -> Iterator[str]:
    canastas = f"natural {options.natural_canasta:,}; mixed {options.mixed_canasta:,}"
    if options.pure_sevens_and_aces:
        canastas += f"; natural sevens or aces {options.pure_canasta:,}"
    yield f"Canastas: {canastas}."
    if options.wild_melds:
        values = f"{options.wild_canasta:,}"
        if options.four_jokers_extra:
            values += f"; {options.wild_canasta + options.four_jokers_extra:,} with four jokers"
        if options.all_twos_extra:
            values += f"; {options.wild_canasta + options.all_twos_extra:,} with no joker"
        yield f"A wild canasta: {values}."
        if options.unfinished_wild:
            yield f"An unfinished wild meld costs {options.unfinished_wild:,}."
    concealed = f"; concealed, {options.concealed:,}" if options.concealed else ""
    yield f"Going out: {options.going_out:,}{concealed}."


def _three_scores(options: Options) -> Iterator[str]:
    # A pack has two threes of each colour. Any beyond the end of the list score its last value.
    most_threes = 2 * options.packs
    last = len(options.three_scores) - 1
    scores = listed(f"{options.three_scores[min(index, last)]:,}" for index in range(most_threes))
    threes = "threes of a colour" if options.threes == "american" else "red threes"
    yield f"1 to {most_threes} {threes}: {scores}.{_THREES_NEED[options.threes_need]}"
    if options.threes == "american" or options.last_three_stays:
        three = "three" if options.threes == "american" else "red three"
        if options.held_threes == "five-points":
            yield f"A {three} still in hand costs 5."
        else:
            yield f"A {three} still in hand counts as if it were on the table."


def _sevens_and_aces_penalties(options: Options) -> Iterator[str]:
    if options.pure_sevens_and_aces:
        yield f"An unfinished meld of sevens, or of aces with no wild, costs {options.unfinished_pure:,}."
        yield f"Three or more sevens, or aces, in one hand cost {options.held_pure:,}."


def _winning(options: Options) -> Iterator[str]:
    tie = "after a tie, play goes on" if options.tie == "play-on" else "a tie is a draw"
    end = f"the deal in which a side reaches {options.target:,}"
    if options.deals:
        end = counted(options.deals, "deal")
    yield f"The game ends after {end}. The highest total wins; {tie}."
    yield f"It also ends after {counted(options.max_deals, 'deal')}."
