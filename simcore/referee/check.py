"""Is this turn legal?"""

from collections.abc import Mapping
from typing import Any

from simcore.cards.kinds import NO_CARD, SYMBOLS
from simcore.cards.melds import Melds, groups
from simcore.cards.packed import NATURALS, NO_RANKS, THREES, Cards
from simcore.engine.faults import Reason
from simcore.engine.inquiry import judge_turn
from simcore.engine.state import CONCEALED, FAULT, IN_PLAY
from simcore.errors import BadInput
from simcore.jit import compiled
from simcore.notation import cases
from simcore.notation.cards import BARE_THREE
from simcore.notation.cases import POSITION_KEYS
from simcore.notation.explanations import explain
from simcore.notation.moves import move_keys
from simcore.rules.loading import presets
from simcore.rules.options import MAX_TOTAL

TURN_KEYS = ("rules", "set", *POSITION_KEYS, *cases.MOVE_KEYS)


def check(case: Mapping[str, Any]) -> dict[str, Any]:
    """Judge a turn case. `other_presets` lists the presets whose answer to `legal` would be the opposite."""
    answer = answer_turn(case)
    position = {key: value for key, value in case.items() if cases.word_of(key) not in ("rules", "set")}
    answer["other_presets"] = []
    for name in presets():
        try:
            if answer_turn({**position, "rules": name})["legal"] != answer["legal"]:
                answer["other_presets"].append(name)
        except BadInput:  # The position cannot arise there.
            continue
    return answer


def answer_turn(case: Mapping[str, Any]) -> dict[str, Any]:
    keys = cases.Keys(case, TURN_KEYS, "a turn")
    if "hand" not in keys:
        raise BadInput('A turn needs the hand, like --hand "KKK 2 9 5".')
    rules = keys.rules()
    options = rules.options
    bare_three = BARE_THREE if options.threes == "american" else None
    hand, pile = cases.any_colour(keys.cards("hand", bare_three), options), keys.cards("pile")
    ours, theirs = keys.groups("melds", options), keys.groups("their_melds", options)
    cases.refuse_extra_copies(hand + pile + cases.cards_in(ours + theirs), options)

    inquiry = cases.new_inquiry(options)
    game, table, side = inquiry.game, inquiry.game.table, inquiry.game.table.sides[0]
    game.hands[0], table.pile, table.top = (
        cases.packed(hand),
        cases.packed(pile),
        pile[-1] if pile else NO_CARD,
    )
    side.melds, side.total = (
        cases.melds_on_table(ours, options),
        keys.number("score", -MAX_TOTAL, MAX_TOTAL, 0),
    )
    table.seats[0].has_melded = keys.flag("has_melded", bool(ours))
    # Of the other sides' melds, only the ranks of their canastas bear on a turn.
    finished = NO_RANKS
    for group in theirs:
        finished |= cases.melds_on_table([group], options).canastas & NATURALS
    table.sides[1].melds = Melds.of(Cards.each(finished, 7))
    table.closed = finished if options.canasta_closes_rank else NO_RANKS

    understood: dict[str, Any] = {
        "rules_name": rules.label,
        "hand": str(game.hands[0]),
        "hand_size": len(hand),
        "melds": groups(side.melds),
        "their_melds": list(map(str, theirs)),
        "pile": " ".join(SYMBOLS[card] for card in pile),
    }
    threes = (game.hands[0] + table.pile).kinds & THREES
    try:
        game.move = cases.read_move(
            keys, options, table.top, threes.lowest if len(threes) == 1 else bare_three
        )
    except cases.UnplayableMove as error:
        return {"legal": False, "reason": explain(error.fault, options, 0), **understood, "move": error.move}
    ending = compiled(judge_turn)(inquiry)
    understood["move"] = move_keys(game.move, table.top if table.top in NATURALS else 0)
    if ending == FAULT:
        reason = explain(game.fault, options, side.minimum)
        if game.fault.reason == Reason.NOT_HELD and game.move.take and table.top in game.fault.ranks:
            reason += " A take lists only the cards from the hand: leave the top card out."
        return {"legal": False, "reason": reason, **understood}
    return {"legal": True, "goes_out": ending != IN_PLAY, "concealed": ending == CONCEALED, **understood}
