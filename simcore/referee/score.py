"""What does this deal score?"""

import re
from collections.abc import Mapping
from typing import Any

from simcore.cards.kinds import NO_CARD, RED_THREE
from simcore.cards.melds import groups
from simcore.cards.packed import NO_CARDS, Cards
from simcore.engine.faults import Reason
from simcore.engine.inquiry import score_position
from simcore.engine.rulebook.going_out import judge_right_to_go_out
from simcore.engine.rulebook.scoring import itemised
from simcore.engine.rulebook.special_hands import SPECIAL_HAND_SIZE, special_value
from simcore.engine.state import CONCEALED, SPECIAL_HAND, STOCK_OUT, WENT_OUT, Table
from simcore.engine.table_rules import table_rules
from simcore.engine.view import View
from simcore.errors import BadInput
from simcore.jit import compiled
from simcore.notation import cases
from simcore.notation.cards import BARE_THREE, MAX_TEXT, read_cards
from simcore.notation.explanations import explain
from simcore.parsing import choose
from simcore.rules.loading import preset, presets
from simcore.rules.options import Options
from simcore.text import counted, listed

SIDE_KEYS = ("melds", "hands", "threes", "went_out")
SCORE_KEYS = ("rules", "set", *SIDE_KEYS, "special_hand")
_ENDINGS = {"no": STOCK_OUT, "out": WENT_OUT, "concealed": CONCEALED}
_OTHER_WORDS = {"none": "no", "null": "no", "false": "no", "": "no", "true": "out", "yes": "out"}


def score(case: Mapping[str, Any]) -> dict[str, Any]:
    """Score one side from a score case: `points`, and the `items` that add up to them."""
    keys = cases.Keys(case, SCORE_KEYS, "a score")
    rules = keys.rules()
    options = rules.options
    inquiry = cases.new_inquiry(options)
    side = inquiry.game.table.sides[0]
    melds = keys.groups("melds", options)
    threes = keys.cards("threes", RED_THREE if options.threes == "classic" else None)
    hands, ending = _hands(keys, options), _ending(keys)
    if "special_hand" in keys:
        if melds or any(hands) or ending != STOCK_OUT:
            raise BadInput("A special hand scores alone. Leave out melds, hands and went_out.")
        hands, ending = [cases.any_colour(keys.cards("special_hand", BARE_THREE), options)], SPECIAL_HAND
    cases.refuse_extra_copies(
        [*threes, *cases.cards_in(melds), *(card for hand in hands for card in hand)], options
    )
    side.melds, side.threes = cases.melds_on_table(melds, options), cases.packed(threes)
    if side.threes.kinds - inquiry.game.table.rules.bonus_threes:
        which = "red threes (3r)" if options.threes == "classic" else "threes (3r, 3b)"
        raise BadInput(f"threes: only {which} are tabled under these rules, not {side.threes}.")

    for hand in filter(None, hands):
        inquiry.hands[inquiry.players] = cases.packed(hand)
        inquiry.players += 1
    compiled(score_position)(inquiry, ending)
    if ending == SPECIAL_HAND:
        doubts = [] if inquiry.score.points else [_why_not_special(cases.packed(hands[0]), options)]
    else:
        doubts = _impossibilities(inquiry.game.table, hands, ending, options)
    return {
        "warnings": doubts,
        "points": inquiry.score.points,
        "items": itemised(inquiry.score),
        "rules_name": rules.label,
        "melds": groups(side.melds),
        "threes": str(side.threes),
        "hands": [str(cases.packed(hand)) for hand in hands],
        "hand_sizes": list(map(len, hands)),
    }


def _impossibilities(table: Table, hands: list[list[int]], ending: int, options: Options) -> list[str]:
    """Return a sentence for each reason why no deal could have ended like this."""
    found = []
    players, holding = options.players // options.sides, len([hand for hand in hands if hand])
    if holding > players:
        found.append(f"{holding} hands are given, but a side has {counted(players, 'player')}.")
    if ending == STOCK_OUT:
        return found
    table.top = NO_CARD
    wrong = judge_right_to_go_out(View(table, NO_CARDS, table.sides[0].melds, False))
    if wrong.reason == Reason.TOO_FEW_CANASTAS:
        needed = counted(options.canastas_to_go_out, "canasta")
        found.append(
            f"This side could not have gone out: that needs {needed}, and it has {wrong.number or 'none'}."
        )
    elif wrong:
        found.append(f"This side could not have gone out. {explain(wrong, options, 0)}")
    if holding >= players:
        found.append("This side could not have gone out: each of its players still holds cards.")
    if ending == CONCEALED and not options.concealed:
        found.append("These rules have no bonus for going out concealed, so the ordinary bonus is given.")
    return found


def _why_not_special(hand: Cards, options: Options) -> str:
    """Return why these cards score nothing as a special hand, and where they would."""
    if hand.size != SPECIAL_HAND_SIZE:
        return f"A special hand has {SPECIAL_HAND_SIZE} cards, and this has {hand.size}."
    lack = "no such special hand" if table_rules(options).special_hands else "no special hands"
    elsewhere = [name for name in presets() if special_value(table_rules(preset(name).options), hand)]
    where = f"It counts under {listed(elsewhere)}." if elsewhere else "No preset has this one."
    return f"These rules have {lack}. {where}"


def _hands(keys: cases.Keys, options: Options) -> list[list[int]]:
    """A list has a string a player. In one string, `/` parts the players; so do commas, if there are just enough."""
    with keys.reading("hands") as value:
        if isinstance(value, list | tuple):
            texts = list(map(cases.text_of, value))
        else:
            texts = re.split(r"[/|;]", cases.text_of(value)) if value is not None else []
            if len(texts) == 1 and texts[0].count(",") + 1 == options.players // options.sides:
                texts = texts[0].split(",")
        if len(texts) > 1 and sum(map(len, texts)) < MAX_TEXT // 2:
            read_cards(" / ".join(texts))  # One hand can show that another has two readings.
        return [read_cards(text) for text in texts]


def _ending(keys: cases.Keys) -> int:
    with keys.reading("went_out") as value:
        word = cases.word_of(value)
        return _ENDINGS[choose(_OTHER_WORDS.get(word, word), _ENDINGS, "a way of going out")]
