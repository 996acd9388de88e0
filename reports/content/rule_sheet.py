"""A rule set in plain words, for a club to pin up."""

from collections.abc import Iterator

from simcore.rules.options import PACK_SIZE, Options
from simcore.text import counted, listed

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def rule_sheet(o: Options) -> dict[str, list[str]]:
    """Sentences by heading."""
    parts = {
        "The deal": _deal,
        "A turn": _turn,
        "Melds": _melds,
        "Opening": _opening,
        "Taking the pile": _pile,
        "Discarding": _discarding,
        "Going out": _going_out,
        "Special hands": _special_hands,
        "Scoring": _scoring,
        "Winning": _winning,
    }
    return {title: lines for title, part in parts.items() if (lines := list(part(o)))}


def _threes(o: Options) -> str:
    return "threes" if o.threes == "american" else "red threes"


def _deal(o: Options) -> Iterator[str]:
    size = o.players // o.sides
    teams = "each for himself" if size == 1 else f"in {o.sides} sides of {size}, seated alternately"
    yield f"{o.players} players, {teams}, with {o.packs} packs and their jokers ({o.packs * PACK_SIZE} cards)."
    yield f"Each gets {o.hand_size} cards. The first player moves on one seat with each deal."
    yield {
        "black-three-stays": "Cards are turned to start the pile until a natural or a black three is on top.",
        "natural": "Cards are turned to start the pile until a natural is on top.",
        "any": "One card is turned to start the pile, whatever it is.",
        "none": "The pile starts empty.",
    }[o.upcard]
    yield "Twos and jokers are wild; fours to aces are naturals. Suits never matter."


def _turn(o: Options) -> Iterator[str]:
    yield f"Draw {counted(o.draw, 'card')} from the stock, or take the pile; lay cards if you wish; discard one."
    if o.threes == "american":
        yield "All threes are bonus cards: at the start of your turn, and as you draw them, table and replace them."
        if o.straight:
            yield "Until your side has opened you may keep one three, toward a straight."
    else:
        yield "Red threes are tabled and replaced at once; one found in the pile is tabled and not replaced."
    yield "If your draw adds no card to your hand, the deal ends. The pile may still be taken when the stock is empty."


def _melds(o: Options) -> Iterator[str]:
    wilds = f"at least two naturals and at most {counted(o.max_wilds, 'wild')}" if o.max_wilds else "no wilds"
    yield f"A meld is three or more cards of a rank, with {wilds}. A side has one meld a rank."
    if o.max_wilds == 3 and not o.wilds_may_outnumber:
        yield "A meld may not hold more wilds than naturals."
    closed = "and no more may be added" if o.closed_canastas else "and more may be added"
    yield f"Seven cards are a canasta, {closed}. It is natural with no wild, and otherwise mixed."
    if o.wild_melds:
        yield "Three or more wilds form a meld of their own; seven are a wild canasta."
        if o.wild_meld_first:
            yield "Once a wild meld is begun, wilds may go nowhere else until it is finished."
    if o.pure_sevens_and_aces:
        yield "Sevens never take a wild. Aces take one only in the opening, or if they already hold one."
    if o.naturals_before_wild > 2:
        yield f"After the opening, a wild goes only into a meld with {o.naturals_before_wild} naturals."
    if o.canasta_closes_rank:
        yield "Nothing may be laid in a rank in which another side has a canasta."
    if o.threes == "classic":
        yield {
            "going-out": "Three or more black threes, with no wild, may be laid only in going out.",
            "last-act": "Three or more black threes, with no wild, may be laid only to go out with no discard.",
            "never": "Black threes are never melded.",
        }[o.black_threes]


def _opening(o: Options) -> Iterator[str]:
    first, *later = o.opening_minimums
    if later:
        steps = [f"{minimum} from {step:,}" for minimum, step in zip(later, o.opening_steps, strict=True)]
        minimums = listed([f"{first} with a score below {o.opening_steps[0]:,}", *steps])
        yield f"A side's first melds must come to a minimum in card points: {minimums}."
    else:
        yield f"A side's first melds must come to {first} card points." if first else "Any meld opens."
    if o.opening_needs != "nothing":
        needed = "three naturals" if o.opening_needs == "three-naturals" else "no wild"
        yield f"The opening must include a meld with {needed}{', or a wild meld' if o.wild_melds else ''}."
    if o.splash:
        yield "Seven naturals of a rank from the hand, with no wild, open at any minimum (a splash)."
    yield {
        "top-counts": "In opening by taking the pile, its top card counts, but none under it.",
        "pair-counts": "Opening by taking the pile needs a natural pair. The top card does not count; the pair does, "
        "if it is part of a meld from the hand.",
        "neither-counts": "Opening by taking the pile needs a natural pair; neither it nor the top card counts.",
    }[o.opening_with_pile]
    if o.talons:
        sizes = listed(
            f"{counted(size, 'card')} for the {nth} side"
            for size, nth in zip(o.talons, _ORDINALS, strict=False)
        )
        yield f"The player who opens gets a talon, to pick up in his next turn: {sizes} to open."
        if o.talons_from == "stock":
            yield f"It is drawn from the stock, unless he took the pile or fewer than {o.turn_card} cards are left."
        else:
            yield "The talons are set aside in the deal."


def _pile(o: Options) -> Iterator[str]:
    yield "The top card must be a natural. Lay it at once, and then pick up the rest."
    if o.frozen == "always":
        yield "You always need a natural pair of its rank from your hand."
    else:
        onto = "meld" if o.take_onto_canasta else "unfinished meld"
        ways = ["with a natural pair from your hand", f"on your side's {onto}"]
        yield f"Lay it {listed(ways + ['with one natural and a wild'] * o.take_with_wild, 'or')}."
        yield (
            "The pile is frozen while it holds a wild or a red three, and for a side that has not opened. "
            "Then only the natural pair will do."
            if o.frozen == "classic"
            else "The pile is never frozen."
        )
    if o.take_with_one_card != "always":
        which = "the pile" if o.take_with_one_card == "never" else "a pile of one card"
        yield f"A player with one card may not take {which}."
    if o.forced_take and o.frozen != "always":
        yield "With the stock empty, you must take a pile whose top card you can lay off, if you can then discard."


def _discarding(o: Options) -> Iterator[str]:
    black = " A black three keeps the next player from taking the pile." if o.threes == "classic" else ""
    yield f"{_threes(o).capitalize()} are never discarded.{black}"
    if not o.discard_wilds:
        yield "A wild may be discarded only to go out."
    if banned := [name for word, name in (("7", "a seven"), ("A", "an ace")) if word in o.empty_pile_bans]:
        yield f"Never discard {listed(banned, 'or')} on an empty pile, even to go out."
    if "dead" in o.empty_pile_bans:
        yield "On an empty pile, discard no rank in which there is a canasta, if you have another discard."
    if banned or not o.discard_wilds:
        yield "If you drew, laid nothing and hold no allowed discard, throw a natural; failing that, a wild."


def _going_out(o: Options) -> Iterator[str]:
    natural = f", {o.natural_canastas_to_go_out} of them natural" if o.natural_canastas_to_go_out else ""
    yield f"You go out by emptying your hand, once your side has {counted(o.canastas_to_go_out, 'canasta')}{natural}."
    yield "The last card must be discarded." if o.final_discard else "The last card may be laid or discarded."
    if not o.out_after_black_three and o.threes == "classic":
        yield "You may not go out in a turn that began with a black three on top of the pile."
    if o.unfinished_bars_out:
        names = {"7": "sevens", "A": "aces with no wild", "wild": "wilds"}
        yield f"You may not go out with an unfinished meld of {listed(map(names.get, o.unfinished_bars_out), 'or')}."
    if o.players > o.sides:
        yield "You may first ask your partner, and must then do as he says."
    if o.concealed:
        own = (
            ", lay a canasta of your own and add to no earlier meld" if o.concealed_needs_own_canasta else ""
        )
        yield f"It is concealed if you laid nothing in earlier turns{own}. After a draw, that needs no minimum."


def _special_hands(o: Options) -> Iterator[str]:
    twos = "twos or jokers" if o.wild_pairs_with_jokers else "twos"
    garbage = (
        "two fours and two threes of a kind"
        if o.garbage_shape == "4-4-3-3"
        else "four triples and a wild pair"
    )
    hands = [
        (o.straight, "Straight (one of each natural rank, a two, a three and a joker)"),
        (o.pairs, "Pairs (seven natural pairs)"),
        (o.wild_pairs, f"Wild pairs ({twos}, sevens, aces and four other natural pairs)"),
        (o.garbage, f"Garbage ({garbage})"),
    ]
    if any(value for value, _ in hands):
        yield "Before your side opens, show one of 14 cards after a draw. The deal ends, and your side scores only:"
        yield from (f"{name}: {value:,}." for value, name in hands if value)


def _scoring(o: Options) -> Iterator[str]:
    yield "Cards: joker 50; ace and two 20; king to eight 10; seven to four 5."
    minus = ", but minus with no canasta" if o.melds_need_canasta else ""
    yield f"Melded cards count plus{minus}. Cards in hand count minus."
    if o.threes == "classic":
        yield f"A black three counts 5 melded, and costs {o.black_three_penalty:,} in hand."
    pure = f"; natural sevens or aces {o.pure_canasta:,}" if o.pure_sevens_and_aces else ""
    yield f"Canastas: natural {o.natural_canasta:,}; mixed {o.mixed_canasta:,}{pure}."
    if o.wild_melds:
        extras = ((o.four_jokers_extra, "four jokers"), (o.all_twos_extra, "no joker"))
        more = "".join(f"; {o.wild_canasta + extra:,} with {name}" for extra, name in extras if extra)
        yield f"A wild canasta: {o.wild_canasta:,}{more}."
        if o.unfinished_wild:
            yield f"An unfinished wild meld costs {o.unfinished_wild:,}."
    yield f"Going out: {o.going_out:,}" + (f"; concealed, {o.concealed:,}." if o.concealed else ".")
    scores = [f"{o.three_scores[min(n, len(o.three_scores) - 1)]:,}" for n in range(2 * o.packs)]
    colour = " of a colour" if o.threes == "american" else ""
    needs = {
        "nothing": "",
        "meld": " They count minus if the side has not melded.",
        "canasta": " They count minus if the side has no canasta.",
        "two-canastas": " They count minus with no canasta, and nothing with one.",
    }[o.threes_need]
    yield f"1 to {len(scores)} {_threes(o)}{colour}: {listed(scores)}.{needs}"
    if o.threes == "american":
        yield "A three still in hand " + (
            "costs 5." if o.held_threes == "five-points" else "counts as if tabled."
        )
    if o.pure_sevens_and_aces:
        yield f"An unfinished meld of sevens, or of aces with no wild, costs {o.unfinished_pure:,}."
        yield f"Three or more sevens, or aces, in one hand cost {o.held_pure:,}."


def _winning(o: Options) -> Iterator[str]:
    tie = "plays on" if o.tie == "play-on" else "is a draw"
    yield f"The game ends after the deal in which a side reaches {o.target:,}. The highest total wins; a tie {tie}."
    yield f"It also ends after {counted(o.max_deals, 'deal')}."
