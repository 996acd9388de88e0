"""The decisions that a line can make, and the actions that it can name."""

from typing import NamedTuple

from simcore.facts.declaring import About

(
    PILE,
    GOING_OUT,
    TO_THE_FOOT,
    OPENING,
    WILDS_ALONE,
    FINISHING,
    NATURALS_OF_RANK,
    PAIR_WITH_WILD,
    SPARE_WILD,
    DISCARDING,
    ASKING,
    PERMITTING,
    KEEPING_THREE,
    SHOWING,
) = range(14)

NO_LINE, YES, NO, KEEP_A_PAIR = range(4)
"""A line's answer to its decision. Only the naturals of a rank have a third answer."""


class Decision(NamedTuple):
    """One kind of choice in a turn."""

    topic: str
    hook: str
    """The hook of a strategy that makes it."""
    about: tuple[About, ...]
    """What the facts that have a meaning for it are about."""
    actions: tuple[tuple[str, str], ...]
    """For YES, NO and any further answer: how a line starts, and how its sentence does."""
    given: tuple[str, ...] = ()
    """Conditions that hold whenever it is made."""


_DRAWN = (About.TURN, About.DRAW)
_LAYING = (*_DRAWN, About.RANK, About.PLAY, About.MELD)
_NOT_A_THREE = ("not is_black_three", "not is_red_three")
OF_A_NATURAL = ("not is_wild", *_NOT_A_THREE)

DECISIONS = {
    PILE: Decision(
        "Taking the pile",
        "take",
        (About.TURN, About.RANK, About.PLAY, About.MELD),
        (("take", "Take the pile"), ("draw", "Draw, and leave the pile")),
        (*_NOT_A_THREE, "pile >= 1", "in_pile >= 1", "cards_laid >= 1", "held >= 2 or not frozen"),
    ),
    GOING_OUT: Decision(
        "Going out",
        "meld",
        (*_DRAWN, About.PLAY, About.GOING_OUT),
        (("go out", "Go out"), ("play on", "Play on when you could go out")),
        ("cards_left <= 1", "hand >= 2"),
    ),
    TO_THE_FOOT: Decision(
        "Melding",
        "meld",
        (*_DRAWN, About.PLAY),
        (
            ("go to the foot", "Empty your hand to reach your foot"),
            ("do not go to the foot", "Stay out of your foot when you could reach it"),
        ),
        ("foot_down", "cards_left <= 1"),
    ),
    OPENING: Decision(
        "Opening",
        "meld",
        (*_DRAWN, About.PLAY),
        (("open", "Open from your hand"), ("do not open", "Do not open from your hand")),
        ("not we_opened", "our_melds == 0", "our_canastas == 0", "not just_took", "cards_laid >= 3"),
    ),
    WILDS_ALONE: Decision(
        "Melding",
        "meld",
        (*_DRAWN, About.PLAY, About.MELD),
        (
            ("meld wilds", "Lay your wilds as a meld of their own"),
            ("do not meld wilds", "Lay no meld of wilds"),
        ),
        ("wilds >= 1", "wilds_spent >= 1"),
    ),
    FINISHING: Decision(
        "Melding",
        "meld",
        _LAYING,
        (("finish", "Finish a canasta"), ("do not finish", "Do not finish a canasta")),
        (*OF_A_NATURAL, "makes_canasta", "meld_after >= 7", "our_meld <= 6"),
    ),
    NATURALS_OF_RANK: Decision(
        "Melding",
        "meld",
        _LAYING,
        (
            ("lay", "Lay your naturals"),
            ("hold", "Hold your naturals back"),
            ("keep a pair", "Keep a pair of a rank, and lay the rest"),
        ),
        (*OF_A_NATURAL, "held >= 1", "wilds_spent == 0"),
    ),
    PAIR_WITH_WILD: Decision(
        "Melding",
        "meld",
        _LAYING,
        (
            ("meld a pair with a wild", "Meld a pair with a wild"),
            ("do not meld a pair with a wild", "Do not meld a pair with a wild"),
        ),
        (*OF_A_NATURAL, "held == 2", "our_meld == 0", "wilds >= 1", "meld_after == 3", "not makes_canasta"),
    ),
    SPARE_WILD: Decision(
        "Melding",
        "meld",
        _LAYING,
        (
            ("add a wild", "Add a wild to a meld without finishing it"),
            ("do not add a wild", "Add no wild to a meld that it does not finish"),
        ),
        (*OF_A_NATURAL, "wilds >= 1", "wilds_spent == 1", "not makes_canasta"),
    ),
    DISCARDING: Decision(
        "Discarding",
        "discard",
        (*_DRAWN, About.RANK),
        (("discard", "Score a discard"),),
        ("held >= 1", "hand >= 2"),
    ),
    ASKING: Decision(
        "Going out",
        "ask",
        (*_DRAWN, About.PLAY, About.GOING_OUT),
        (("ask", "Ask your partner before you go out"), ("do not ask", "Go out without asking your partner")),
    ),
    PERMITTING: Decision(
        "Going out",
        "permit",
        (About.TURN,),
        (("permit", "Let your partner go out"), ("do not permit", "Tell your partner not to go out")),
    ),
    KEEPING_THREE: Decision(
        "Special hands",
        "keep_three",
        (About.TURN,),
        (("keep a three", "Keep a three in your hand"), ("do not keep a three", "Table every three")),
        ("not we_opened",),
    ),
    SHOWING: Decision(
        "Special hands",
        "show_special",
        _DRAWN,
        (("show", "Show a special hand"), ("do not show", "Play on with a special hand")),
    ),
}
LAYING = [number for number, decision in DECISIONS.items() if decision.hook == "meld"]
"""The decisions that are made together, from one position. GOING_OUT is the first."""
ACTIONS = {
    words: (number, answer)
    for number, decision in DECISIONS.items()
    for answer, (words, _) in enumerate(decision.actions, YES)
}
"""The decision and the answer of each action, by the words with which a line starts."""
