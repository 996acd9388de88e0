"""The form in which rules are changed in a browser: every option in plain words, under the rule sheet's headings."""

from typing import Any, NamedTuple

from simcore.rules.options import Options, allowed_values


class _Field(NamedTuple):
    option: str
    label: str
    choices: tuple[str, ...] = ()
    """The wording of each of the option's words, in their order."""


_FORM: dict[str, list[_Field]] = {
    "The deal": [
        _Field("players", "Players"),
        _Field("sides", "Sides"),
        _Field("packs", "Packs"),
        _Field("jokers_per_pack", "Jokers in each pack"),
        _Field("hand_size", "Cards dealt to each player"),
        _Field(
            "upcard",
            "To start the pile",
            (
                "turn cards until a natural or a black three is on top",
                "turn cards until a natural is on top",
                "turn one card, whatever it is",
                "turn no card: the pile starts empty",
            ),
        ),
    ],
    "A turn": [
        _Field("draw", "Cards drawn from the stock"),
        _Field(
            "threes",
            "Threes",
            ("red threes are bonus cards, and black threes stop the pile", "all threes are bonus cards"),
        ),
        _Field(
            "last_three_stays",
            "A bonus three drawn as the stock's last card stays in the hand, and ends the deal",
        ),
    ],
    "Melds": [
        _Field("max_wilds", "Most wilds in a meld"),
        _Field("wilds_may_outnumber", "A meld may hold more wilds than naturals"),
        _Field(
            "wild_ratio",
            "Besides that, a meld needs",
            (
                "nothing more",
                "as many naturals as wilds",
                "more naturals than wilds",
                "two naturals for each wild",
            ),
        ),
        _Field("wilds_on_canastas", "A wild may be added to a finished canasta"),
        _Field("closed_canastas", "No card may be added to a canasta of seven"),
        _Field("wild_melds", "Three or more wilds form a meld of their own"),
        _Field(
            "wild_meld_first", "Once a wild meld is begun, wilds may go nowhere else until it is finished"
        ),
        _Field("pure_sevens_and_aces", "Sevens never take a wild, and aces only in the opening"),
        _Field(
            "naturals_before_wild", "After the opening, naturals that a meld needs before it takes a wild"
        ),
        _Field("canasta_closes_rank", "Nothing may be laid in a rank in which another side has a canasta"),
        _Field(
            "black_threes",
            "Black threes may be melded",
            ("only in going out", "only to go out with no discard", "never"),
        ),
    ],
    "Opening": [
        _Field("opening_by", "The minimum depends on", ("the side's score", "the number of the deal")),
        _Field("opening_minimums", "Minimums in card points, the lowest first"),
        _Field("opening_steps", "Scores from which the next minimum applies, like 0, 1500, 3000"),
        _Field(
            "opening_needs",
            "The opening must include",
            (
                "nothing special",
                "a meld with three naturals",
                "a meld with no wild, or a wild meld",
                "a meld with no wild",
            ),
        ),
        _Field("opening_mixed_canasta", "The opening may include a mixed canasta"),
        _Field("splash", "Seven naturals of a rank open at any minimum (a splash)"),
        _Field(
            "opening_with_pile",
            "If you open by taking the pile",
            (
                "its top card counts toward the minimum",
                "your pair counts, but not the top card",
                "neither your pair nor the top card counts",
            ),
        ),
        _Field("talons", "Talon cards for the first side to open, then for the second, like 4, 3"),
        _Field("talons_from", "The talons", ("are set aside in the deal", "are drawn from the stock")),
        _Field("turn_card", "No talon is drawn once the stock has fewer cards than"),
        _Field("talon_opener_may_empty", "A player who earns a talon may lay all his cards but one"),
    ],
    "Taking the pile": [
        _Field(
            "frozen",
            "The pile is frozen",
            ("by a wild or a red three, and until you open", "always", "never"),
        ),
        _Field("black_three_freezes", "A black three freezes the pile too"),
        _Field("take_with_wild", "The pile may be taken with one natural and a wild"),
        _Field("take_onto_canasta", "Its top card may be laid on your finished canasta without a pair"),
        _Field(
            "take_with_one_card",
            "A player with one card may take",
            ("any pile but one of one card", "no pile", "any pile"),
        ),
        _Field(
            "forced_take", "When the stock is empty, you must take the pile if its top card fits your meld"
        ),
    ],
    "Discarding": [
        _Field("discard_wilds", "A wild may be discarded at any time"),
        _Field(
            "empty_pile_bans",
            "On an empty pile, never discard",
            ("a seven", "an ace", "a rank in which there is a canasta"),
        ),
    ],
    "Going out": [
        _Field("canastas_to_go_out", "Canastas needed to go out"),
        _Field("natural_canastas_to_go_out", "How many of them must be natural"),
        _Field("final_discard", "The last card must be discarded"),
        _Field("out_after_black_three", "You may go out in a turn that began with a black three on the pile"),
        _Field(
            "unfinished_bars_out",
            "You may not go out with an unfinished meld of",
            ("sevens", "aces with no wild", "wilds"),
        ),
        _Field("concealed_needs_own_canasta", "Going out concealed needs a canasta of your own"),
    ],
    "Special hands": [
        _Field("straight", "Points for a straight (0 for no such hand)"),
        _Field("pairs", "Points for seven natural pairs"),
        _Field("wild_pairs", "Points for wild pairs"),
        _Field("wild_pairs_with_jokers", "In wild pairs, two jokers may stand for the twos"),
        _Field("garbage", "Points for garbage"),
        _Field(
            "garbage_shape",
            "Garbage is",
            ("two sets of four and two sets of three", "four sets of three and a wild pair"),
        ),
        _Field(
            "more_specials",
            "Hands of your own: a name, the points and the sets. “triples 3500 3n 3n 3n 3n 2w” is four sets "
            "of three naturals and two wilds",
        ),
        _Field("special_wins", "One that is worth this much wins the game at once (0 for none)"),
        _Field(
            "special_after_partner_opens", "One may also be shown in your first turn after your partner opens"
        ),
    ],
    "Scoring": [
        _Field("natural_canasta", "A natural canasta"),
        _Field("mixed_canasta", "A mixed canasta"),
        _Field("pure_canasta", "A natural canasta of sevens or aces, where they take no wild"),
        _Field("wild_canasta", "A wild canasta"),
        _Field("four_jokers_extra", "Extra for a wild canasta with four jokers"),
        _Field("all_twos_extra", "Extra for a wild canasta with no joker"),
        _Field("going_out", "Going out"),
        _Field("concealed", "Going out concealed (0 if there is no such thing)"),
        _Field("three_scores", "One, two or more bonus threes of a colour"),
        _Field(
            "threes_need",
            "Bonus threes count plus",
            (
                "once the side has melded",
                "always",
                "once the side has a canasta",
                "once the side has two canastas",
            ),
        ),
        _Field(
            "held_threes", "A bonus three still in hand", ("counts as if it were on the table", "costs 5")
        ),
        _Field("melds_need_canasta", "Melded cards count minus if the side has no canasta"),
        _Field("black_three_penalty", "The cost of a black three in hand"),
        _Field("unfinished_pure", "The cost of an unfinished meld of sevens, or of aces with no wild"),
        _Field("held_pure", "The cost of three or more sevens, or aces, in one hand"),
        _Field("unfinished_wild", "The cost of an unfinished wild meld"),
    ],
    "Winning": [
        _Field("target", "The game ends when a side reaches"),
        _Field("deals", "Instead, play a fixed number of deals (0 to play to the score above)"),
        _Field("tie", "After a tie", ("play goes on", "the game is a draw")),
        _Field("max_deals", "Stop a game that has still not ended after this many deals"),
    ],
}


def rule_form() -> dict[str, list[dict[str, Any]]]:
    """Return the fields under each heading, as plain data."""
    return {heading: [_described(field) for field in fields] for heading, fields in _FORM.items()}


def _described(field: _Field) -> dict[str, Any]:
    default, values = Options.model_fields[field.option].default, allowed_values(field.option)
    if isinstance(default, tuple):
        kind = "several" if values.words else "list"
    else:
        kind = {bool: "switch", int: "number", str: "choice"}[type(default)]
    choices = [
        {"value": word, "label": label} for word, label in zip(values.words, field.choices, strict=True)
    ]
    return {"option": field.option, "label": field.label, "kind": kind, "choices": choices}
