"""The `score` command, which adds up one side's points for a deal.

The side's cards are set up on an empty table, and the engine's rule book scores them. An ending that no deal
could have, such as going out without a canasta, is still scored, but comes with a warning.
"""

import re
from collections.abc import Mapping
from typing import Any

from simcore.cards.kinds import NO_CARD, RED_THREE
from simcore.cards.melds import groups
from simcore.cards.packed import NO_CARDS, Cards
from simcore.engine.faults import Reason
from simcore.engine.inquiry import Inquiry, score_position
from simcore.engine.rulebook.going_out import judge_right_to_go_out
from simcore.engine.rulebook.scoring import itemised
from simcore.engine.rulebook.special_hands import special_value
from simcore.engine.state import CONCEALED, SPECIAL_HAND, STOCK_OUT, WENT_OUT, Table
from simcore.engine.table_rules import table_rules
from simcore.engine.view import View
from simcore.inputs.schemas import validated
from simcore.jit import compiled
from simcore.messages.errors import BadInput, errors_about
from simcore.messages.text import counted, listed
from simcore.notation import cases
from simcore.notation.card_spellings import BARE_THREE
from simcore.notation.cards import MAX_TEXT, read_cards
from simcore.notation.case_schemas import ScoreCase, refuse_keys_of_other_game
from simcore.notation.explanations import explain
from simcore.notation.melds import Group
from simcore.rules.loading import preset, presets
from simcore.rules.options import Options
from simcore.rules.options.special_entries import SPECIAL_HAND_SIZE

# A side that did not go out scores as if the stock had run out.
_ENDINGS = {"no": STOCK_OUT, "out": WENT_OUT, "concealed": CONCEALED}


def score(case: Mapping[str, Any]) -> dict[str, Any]:
    """Score one side. Return its `points`, the `items` that add up to them, any `warnings`, and its cards."""
    written = validated(ScoreCase, case)
    rules = written.load_rules()
    options = rules.options
    melds = cases.melds_of_key("melds", written.melds, options)
    threes = cases.cards_of_key("threes", written.threes, None if options.threes == "american" else RED_THREE)
    refuse_keys_of_other_game(written, options)
    hands, feet = _read_hands(written.hands, options), _read_hands(written.feet, options, "feet")
    ending = _ENDINGS[written.went_out]
    if written.special_hand is not None:
        if melds or any(hands) or ending != STOCK_OUT:
            raise BadInput("A special hand scores alone. Leave out melds, hands and went_out.")
        special_hand = cases.cards_of_key("special_hand", written.special_hand, BARE_THREE)
        hands = [cases.colour_bare_threes(special_hand, options)]
        ending = SPECIAL_HAND

    inquiry = _set_up(melds, threes, hands + feet, options)
    compiled(score_position, "the rules of scoring")(inquiry, ending)
    if ending == SPECIAL_HAND:
        warnings = [] if inquiry.score.points else [_why_not_special(cases.packed(hands[0]), options)]
    else:
        warnings = _impossibilities(inquiry.game.table, hands, ending, options)
    side = inquiry.game.table.sides[0]
    return {
        "warnings": warnings,
        "points": inquiry.score.points,
        "items": itemised(inquiry.score),
        "rules_name": rules.label,
        "melds": groups(side.melds),
        "threes": str(side.threes),
        "hands": [str(cases.packed(hand)) for hand in hands],
        "hand_sizes": list(map(len, hands)),
        **({"feet": [str(cases.packed(foot)) for foot in feet]} if options.hand_and_foot else {}),
    }


def _read_hands(written: str | list[str] | None, options: Options, key: str = "hands") -> list[list[int]]:
    """Return the cards of each player, given a list with a string for each, or one string for all."""
    if written is None:
        return []
    texts = _split_hands(written, options) if isinstance(written, str) else written
    with errors_about(key):
        if len(texts) > 1 and sum(map(len, texts)) < MAX_TEXT // 2:
            # Reading the hands together refuses a `J2` that only the suits in another hand make ambiguous.
            read_cards(" / ".join(texts))
        return [read_cards(text) for text in texts]


def _split_hands(text: str, options: Options) -> list[str]:
    """Split hands at `/`, `|` or `;`. Commas will do too, if they give exactly one hand for each player."""
    hands = re.split(r"[/|;]", text)
    between_commas = text.split(",")
    if len(hands) == 1 and len(between_commas) == options.players // options.sides:
        return between_commas
    return hands


def _set_up(melds: list[Group], threes: list[int], hands: list[list[int]], options: Options) -> Inquiry:
    """Return a table on which side 0 has these cards, or refuse cards that it could not have."""
    held = [card for hand in hands for card in hand]
    cases.refuse_extra_copies([*threes, *cases.cards_in(melds), *held], options)
    inquiry = cases.new_inquiry(options)
    side = inquiry.game.table.sides[0]
    side.melds = cases.melds_on_table(melds, options)
    side.threes = cases.packed(threes)
    if side.threes.kinds - inquiry.game.table.rules.bonus_threes:
        if options.threes == "penalty":
            raise BadInput(
                "threes: no three is tabled under these rules. List any that are held with the hands."
            )
        bonus_threes = "red threes (3r)" if options.threes == "classic" else "threes (3r, 3b)"
        raise BadInput(f"threes: only {bonus_threes} are tabled under these rules, not {side.threes}.")
    for hand in hands:
        if hand:
            inquiry.hands[inquiry.players] = cases.packed(hand)
            inquiry.players += 1
    return inquiry


def _impossibilities(table: Table, hands: list[list[int]], ending: int, options: Options) -> list[str]:
    """Return a sentence for each reason why no deal could have ended like this."""
    reasons = []
    players = options.players // options.sides
    players_with_cards = len([hand for hand in hands if hand])
    if players_with_cards > players:
        reasons.append(f"{players_with_cards} hands are given, but a side has {counted(players, 'player')}.")
    if ending == STOCK_OUT:
        return reasons

    table.top = NO_CARD
    fault = judge_right_to_go_out(View(table, NO_CARDS, table.sides[0].melds, False))
    if fault.reason == Reason.TOO_FEW_CANASTAS:
        needed = counted(options.canastas_to_go_out, "canasta")
        reasons.append(
            f"This side could not have gone out: that needs {needed}, and it has {fault.number or 'none'}."
        )
    elif fault:
        reasons.append(f"This side could not have gone out. {explain(fault, options, 0)}")
    if players_with_cards >= players:
        reasons.append("This side could not have gone out: each of its players still holds cards.")
    if ending == CONCEALED and not options.concealed:
        reasons.append("These rules have no bonus for going out concealed, so the ordinary bonus is given.")
    return reasons


def _why_not_special(hand: Cards, options: Options) -> str:
    """Return why these cards score nothing as a special hand, and under which presets they would score."""
    if hand.size != SPECIAL_HAND_SIZE:
        return f"A special hand has {SPECIAL_HAND_SIZE} cards, and this has {hand.size}."
    lack = "no such special hand" if table_rules(options).special_hands else "no special hands"
    elsewhere = [name for name in presets() if special_value(table_rules(preset(name).options), hand)]
    where = f"It counts under {listed(elsewhere)}." if elsewhere else "No preset has this one."
    return f"These rules have {lack}. {where}"
