"""The options for what may be melded."""

from typing import TYPE_CHECKING, Annotated

from simcore.messages.text import counted
from simcore.rules.options.declaring import (
    BOTH_GAMES,
    CLASSIC_THREES,
    ONLY_HAND_AND_FOOT,
    WILD_MELDS,
    WILDS_IN_MELDS,
    Flag,
    Need,
    Section,
    option,
)
from simcore.rules.options.values import number, one_of

if TYPE_CHECKING:
    from simcore.rules.options import Options


def _meld(rules: "Options") -> str:
    if rules.max_wilds:
        contents = f"at least two naturals and at most {counted(rules.max_wilds, 'wild')}"
    else:
        contents = "no wilds"
    melds = "unfinished meld" if rules.closed_canastas and rules.repeat_ranks else "meld"
    threes = " Threes are never melded." if rules.hand_and_foot else ""
    return (
        f"A meld is three or more cards of a rank, with {contents}. "
        f"A side has only one {melds} of each rank.{threes}"
    )


def _canasta(rules: "Options") -> str:
    more = "no more" if rules.closed_canastas else "more"
    if rules.hand_and_foot:
        return (
            f"Seven cards are a canasta, or book, and {more} may be added. "
            "It is natural (clean) if it has no wild, and otherwise mixed (dirty)."
        )
    return (
        f"Seven cards are a canasta, and {more} may be added. "
        "It is natural if it has no wild, and otherwise mixed."
    )


_WildRatio = Annotated[
    str,
    one_of(
        {
            "any": "nothing more",
            "equal": "as many naturals as wilds",
            "majority": "more naturals than wilds",
            "double": "two naturals for each wild",
        }
    ),
]
_BlackThrees = Annotated[
    str,
    one_of(
        {"going-out": "only in going out", "last-act": "only to go out with no discard", "never": "never"}
    ),
]


class MeldOptions(Section):
    heading = "Melds"

    max_wilds: Annotated[int, number(0, 3)] = option(
        3,
        "A meld of naturals may hold at most this many wilds.",
        label="Most wilds in a meld",
        says=_meld,
        games=BOTH_GAMES,
    )
    wilds_may_outnumber: Flag = option(
        True,
        "If false, a meld may not hold more wilds than naturals.",
        label="A meld may hold more wilds than naturals",
        says={False: "A meld may not hold more wilds than naturals."},
        needs=Need(
            "max_wilds = 3 and wild_ratio = any",
            lambda rules: rules.max_wilds == 3 and rules.wild_ratio == "any",
        ),
        is_minor=True,
    )
    wild_ratio: _WildRatio = option(
        "any",
        "A meld needs at least as many naturals as wilds (equal), more naturals than wilds (majority), or at least "
        "twice as many (double). With any, only max_wilds and wilds_may_outnumber limit its wilds.",
        label="Besides that, a meld needs",
        says={
            "equal": "A meld may not hold more wilds than naturals.",
            "majority": "A meld must hold more naturals than wilds.",
            "double": "A meld must hold two naturals for each wild.",
        },
        needs=Need("max_wilds above 1", lambda rules: rules.max_wilds > 1),
        hand_and_foot={
            "meaning": "A meld needs at least as many naturals as wilds (equal), more naturals than wilds (majority), "
            "or at least twice as many (double). With any, only max_wilds limits its wilds."
        },
    )
    wilds_on_canastas: Flag = option(
        True,
        "If false, no wild may be added to a finished canasta, other than a canasta of wilds.",
        label="A wild may be added to a finished canasta",
        says={False: "No wild may be added to a finished natural or mixed canasta."},
        needs=Need(
            "max_wilds above 0 and closed_canastas = false",
            lambda rules: rules.max_wilds > 0 and not rules.closed_canastas,
        ),
        games=BOTH_GAMES,
    )
    closed_canastas: Flag = option(
        False,
        "If true, no meld may have more than seven cards.",
        label="No card may be added to a canasta of seven",
        says=_canasta,
        games=BOTH_GAMES,
    )
    repeat_ranks: Flag = option(
        False,
        "If true, a side may start another meld of a rank once all its melds of that rank are canastas.",
        label="After a canasta, another meld of its rank may be started",
        says="Once a meld is a canasta, you may start another of its rank.",
        needs=Need("closed_canastas = true", lambda rules: rules.closed_canastas),
        games=ONLY_HAND_AND_FOOT,
    )
    wild_melds: Flag = option(
        False,
        "If true, three or more wilds form a meld of their own. Seven make a canasta, though not a natural one.",
        label="Three or more wilds form a meld of their own",
        says="Three or more wilds form a meld of their own; seven are a wild canasta.",
        games=BOTH_GAMES,
    )
    wild_meld_first: Flag = option(
        False,
        "If true, a side with an unfinished meld of wilds may lay wilds nowhere else, unless it finishes that meld at "
        "the same time.",
        label="Once a wild meld is begun, wilds may go nowhere else until it is finished",
        says="Once a wild meld is begun, wilds may go nowhere else until it is finished.",
        needs=WILD_MELDS,
    )
    pure_sevens_and_aces: Flag = option(
        False,
        "If true, a meld of sevens never takes a wild, and a meld of aces takes one only in the opening or if it "
        "already holds one.",
        label="Sevens never take a wild, and aces only in the opening",
        says="Sevens never take a wild. Aces take one only in the opening, or if they already hold one.",
    )
    naturals_before_wild: Annotated[int, number(2, 6)] = option(
        2,
        "After the opening, a wild may go only into a meld that has at least this many naturals, counting those laid "
        "with it.",
        label="After the opening, naturals that a meld needs before it takes a wild",
        says={
            count: f"After the opening, a wild goes only into a meld with {count} naturals."
            for count in range(3, 7)
        },
        needs=WILDS_IN_MELDS,
    )
    canasta_closes_rank: Flag = option(
        False,
        "If true, no natural rank may be melded or added to once another side has a canasta of it.",
        label="Nothing may be laid in a rank in which another side has a canasta",
        says="Nothing may be laid in a rank in which another side has a canasta.",
    )
    black_threes: _BlackThrees = option(
        "going-out",
        "Three or more black threes may be melded in a turn that goes out (going-out), only in one that goes out "
        "without a discard (last-act), or not at all (never).",
        label="Black threes may be melded",
        says={
            "going-out": "Three or more black threes, with no wild, may be laid only in going out.",
            "last-act": "Three or more black threes, with no wild, may be laid only to go out with no discard.",
            "never": "Black threes are never melded.",
        },
        needs=CLASSIC_THREES,
        is_minor=True,
        otherwise="never",
    )
