"""One turn, from the moment that the player has drawn or is about to take the pile (sections 2, 5, 6)."""

import math
from contextlib import suppress
from dataclasses import dataclass

from .cards import (
    NATURALS,
    WILDS,
    all_cards,
    count_naturals,
    count_wilds,
    is_bonus_three,
    merged,
    read_cards,
    read_group,
    read_groups,
    without,
)
from .melds import canastas, check_opening, lay_step, opening_minimum, unfinished_kinds
from .presets import options_of
from .scoring import special_value
from .verdicts import Illegal, require


@dataclass(frozen=True)
class Position:
    rules: dict
    hand: list
    melds: dict
    their_canastas: set  # the ranks in which another side has a canasta
    pile: list  # bottom to top
    minimum: int  # the points that the side needs to open
    has_melded: bool  # this player, in an earlier turn
    just_opened: bool  # this is the player's first turn since a partner opened
    openings: int  # how many sides have opened
    stock: float  # how many cards it holds


@dataclass(frozen=True)
class Outcome:
    hand: list
    melds: dict
    pile: list
    tabled: list  # bonus threes found in a taken pile
    goes_out: bool
    concealed: bool


def judge_turn(case):
    """The verdict on a turn case."""
    melds = read_groups(case.get("melds", []))
    theirs = [read_group(text) for text in case.get("their_melds", [])]
    rules = options_of(case)
    has_partner = rules["players"] > rules["sides"]
    position = Position(
        rules=rules,
        hand=read_cards(case["hand"]),
        melds=melds,
        their_canastas={rank for rank, cards in theirs if len(cards) >= 7},
        pile=read_cards(case.get("pile", "")),
        minimum=opening_minimum(rules, case.get("score", 0), case.get("deal", 1)),
        just_opened=case.get("just_opened", False) and has_partner,
        openings=1 if theirs else 0,
        stock=math.inf,
        has_melded=case.get("has_melded", bool(melds)),
    )
    try:
        kind = move_kind(case)
        if kind == "pass":
            check_pass(position)
            return {"legal": True, "goes_out": False, "concealed": False}
        if kind == "special":
            show_special(position)
            return {"legal": True, "goes_out": True, "concealed": False}
        outcome = play(position, case)
        if outcome.goes_out and case.get("refused") and has_partner:
            require(not has_other_turn(position, case.get("take")), "the partner said no")
    except Illegal as error:
        return {"legal": False, "reason": str(error)}
    return {"legal": True, "goes_out": outcome.goes_out, "concealed": outcome.concealed}


def has_other_turn(position, take):
    """Whether the turn can end without going out, after this take or after the draw.

    Only turns that lay nothing more are tried, since laying cards never frees another for the discard.
    """
    for card in set(position.hand + position.pile):
        with suppress(Illegal):
            if not play(position, {"take": take, "discard": card}).goes_out:
                return True
    return False


def may_play_special(position):
    return not position.melds or (position.rules["special_after_partner_opens"] and position.just_opened)


def talon_size(position, took):
    """The size of the talon that an opening in this turn earns, if it does not go out."""
    rules = position.rules
    if position.melds or position.openings >= len(rules["talons"]):
        return 0
    if rules["talons_from"] == "stock" and (took or position.stock < rules["turn_card"]):
        return 0
    return rules["talons"][position.openings]


def move_kind(move):
    """One of `pass`, `special`, `take` and `draw`."""
    takes = move.get("take") is not None
    alone = [kind for kind in ("pass", "special") if move.get(kind)]
    if alone:
        more = len(alone) > 1 or takes or move.get("meld") or move.get("discard")
        require(not more, "a pass or a special hand is the whole move")
        return alone[0]
    return "take" if takes else "draw"


def check_pass(position):
    """Whether the player may decline the pile when the stock is empty."""
    if not position.rules["forced_take"]:
        return
    for card in set(position.hand + position.pile[:-1]):
        try:
            outcome = play(position, {"take": [], "discard": card})
        except Illegal:
            continue
        # A card left after the discard means that he held two or more.
        require(not outcome.hand, "the top card can be laid off, so the pile must be taken")


def show_special(position):
    """The value of the special hand that the player shows."""
    require(may_play_special(position), "a side that has opened shows no special hand")
    value = special_value(position.rules, position.hand)
    require(value > 0, "this is not a special hand")
    return value


def play(position, move):
    """The outcome of a move that follows a draw or takes the pile."""
    rules, hand, melds, pile = position.rules, position.hand, position.melds, position.pile
    took = move_kind(move) == "take"
    tabled = []
    if took:
        from_hand = read_groups(move["take"])
        hand = without(hand, all_cards(from_hand))
        melds = take_pile(position, from_hand)
        tabled = [card for card in pile[:-1] if is_bonus_three(rules, card)]
        hand = hand + without(pile[:-1], tabled)
        pile = []

    step = read_groups(move.get("meld") or [])
    hand = without(hand, all_cards(step))
    melds = lay_step(rules, melds, step, position.their_canastas)

    discard = read_cards(move.get("discard") or "")
    require(len(discard) <= 1, "only one card is discarded")
    kept = without(hand, discard)
    goes_out = not kept
    if goes_out and discard and melds and rules["talon_opener_may_empty"] and talon_size(position, took):
        goes_out = may_go_out(position, melds)
    if discard:
        allowed = discardable(rules, hand, pile, goes_out, position.their_canastas | set(canastas(melds)))
        if not allowed and not took and not step:
            allowed = [card for card in hand if card in NATURALS] or [card for card in hand if card in WILDS]
        require(discard[0] in allowed, f"{discard[0]} may not be discarded here")
    else:
        require(not hand, "the turn must end with a discard")
        require(not rules["final_discard"], "the last card must be discarded, not laid")

    if goes_out:
        check_going_out(position, melds)
    if "3b" in step:
        require(goes_out, "black threes are laid only when going out")
        if rules["black_threes"] == "last-act":
            require(not discard, "no discard may follow black threes")

    concealed = goes_out and is_concealed(position, melds)
    if step and not position.melds and not took and not concealed:
        check_opening(rules, position.minimum, step, step)
    return Outcome(kept, melds, pile + discard, tabled, goes_out, concealed)


def is_frozen(position):
    if position.rules["frozen"] == "classic":
        freezers = {*WILDS, "3r", "3b"} if position.rules["black_three_freezes"] else {*WILDS, "3r"}
        return not position.melds or bool(freezers & set(position.pile))
    return position.rules["frozen"] == "always"


def take_pile(position, from_hand):
    """The side's melds once the top card is laid with these groups from the hand."""
    rules, melds, pile = position.rules, position.melds, position.pile
    require(pile, "there is no pile to take")
    top = pile[-1]
    require(top in NATURALS, "the top card must be a natural")
    require("3b" not in from_hand, "black threes are not laid to take the pile")
    if len(position.hand) == 1:
        require(rules["take_with_one_card"] != "never", "a player with one card may not take the pile")
        if rules["take_with_one_card"] == "unless-single":
            require(len(pile) > 1, "a player with one card may not take a pile of one card")

    has_pair = count_naturals(from_hand.get(top, [])) >= 2
    if not has_pair:
        require(not is_frozen(position), "a frozen pile needs a natural pair")
        if top not in melds:
            require(rules["take_with_wild"], "a new meld needs the natural pair")
        elif top in canastas(melds):
            require(rules["take_onto_canasta"], "a top card that matches a canasta needs the natural pair")

    whole = merged(from_hand, {top: [top]})
    if melds:
        return lay_step(rules, melds, whole, position.their_canastas)
    if rules["opening_with_pile"] == "top-counts":
        check_opening(rules, position.minimum, lay_step(rules, {}, whole, position.their_canastas), from_hand)
        return whole

    require(has_pair, "opening by taking the pile needs a natural pair")
    less_pair = from_hand | {top: without(from_hand[top], [top, top])}
    less_pair = {rank: cards for rank, cards in less_pair.items() if cards}
    try:
        return open_then_lay(position, less_pair, {top: [top, top, top]})
    except Illegal:
        if rules["opening_with_pile"] == "neither-counts":
            raise
    return open_then_lay(position, from_hand, {top: [top]})


def open_then_lay(position, opening, second):
    """The side's melds after an opening from the hand, and then a second step with the top card."""
    melds = lay_step(position.rules, {}, opening, position.their_canastas)
    check_opening(position.rules, position.minimum, opening, opening)
    return lay_step(position.rules, melds, second, position.their_canastas)


def discardable(rules, hand, pile, goes_out, canasta_ranks):
    """The cards of this hand that no ban keeps off the pile."""
    cards = [card for card in hand if not is_bonus_three(rules, card)]
    if not rules["discard_wilds"] and not goes_out:
        cards = [card for card in cards if card not in WILDS]
    if not pile:
        bans = rules["empty_pile_bans"]
        cards = [card for card in cards if card not in bans]
        if "dead" in bans:
            cards = [card for card in cards if card not in canasta_ranks] or cards
    return cards


def may_go_out(position, melds):
    with suppress(Illegal):
        check_going_out(position, melds)
        return True
    return False


def check_going_out(position, melds):
    """Whether the player may empty his hand, his side's melds being these at the end of the turn."""
    rules = position.rules
    finished = canastas(melds).values()
    natural = [cards for cards in finished if not count_wilds(cards)]
    require(len(finished) >= rules["canastas_to_go_out"], "too few canastas to go out")
    require(set(melds) - {"3b"}, "going out needs a meld other than black threes")
    require(len(natural) >= rules["natural_canastas_to_go_out"], "too few natural canastas to go out")
    if not rules["out_after_black_three"]:
        require(position.pile[-1:] != ["3b"], "no going out with a black three on top of the pile")
    barred = unfinished_kinds(melds) & set(rules["unfinished_bars_out"])
    require(not barred, f"no going out with an unfinished meld: {', '.join(sorted(barred))}")


def is_concealed(position, melds):
    """Whether going out, with the side's melds ending as these, is concealed."""
    if position.rules["concealed"] == 0 or position.has_melded:
        return False
    if not position.rules["concealed_needs_own_canasta"]:
        return True
    added_nothing = all(len(melds[rank]) == len(cards) for rank, cards in position.melds.items())
    return added_nothing and any(rank not in position.melds for rank in canastas(melds))
