"""The options for the end of the game."""

from typing import TYPE_CHECKING, Annotated

from simcore.messages.text import counted
from simcore.rules.options.declaring import (
    BOTH_GAMES,
    MAX_DEALS,
    MAX_TOTAL,
    Need,
    Section,
    option,
)
from simcore.rules.options.values import number, one_of

if TYPE_CHECKING:
    from simcore.rules.options import Options


def _end(rules: "Options") -> str:
    tie = "after a tie, play goes on" if rules.tie == "play-on" else "a tie is a draw"
    end = f"the deal in which a side reaches {rules.target:,}"
    if rules.deals:
        end = counted(rules.deals, "deal")
    return f"The game ends after {end}. The highest total wins; {tie}."


_Tie = Annotated[str, one_of({"play-on": "play goes on", "draw": "the game is a draw"})]


class WinningOptions(Section):
    heading = "Winning"

    target: Annotated[int, number(1, MAX_TOTAL)] = option(
        5000,
        "The game ends after a deal that leaves a side at or above this total. The highest total wins.",
        label="The game ends when a side reaches",
        needs=Need("deals = 0", lambda rules: rules.deals == 0),
        is_minor=True,
        games=BOTH_GAMES,
    )
    deals: Annotated[int, number(0, 20)] = option(
        0,
        "If above 0, the game ends after this many deals, and the target plays no part. The highest total wins.",
        label="Instead, play a fixed number of deals (0 to play to the score above)",
        is_minor=True,
        games=BOTH_GAMES,
    )
    tie: _Tie = option(
        "play-on",
        "If the lead is tied when the game would end, it is drawn (draw), or goes on (play-on) until one side leads "
        "alone, and has the target if there is one.",
        label="After a tie",
        says=_end,
        is_minor=True,
        games=BOTH_GAMES,
    )
    max_deals: Annotated[int, number(1, MAX_DEALS)] = option(
        100,
        "The game also ends after this many deals, and results then count it as capped. The highest total wins, and a "
        "tie is a draw.",
        label="Stop a game that has still not ended after this many deals",
        says=lambda rules: f"It also ends after {counted(rules.max_deals, 'deal')}.",
        needs=Need(
            "a game that can last longer",
            lambda rules: rules.tie == "play-on" or not 0 < rules.deals <= rules.max_deals,
        ),
        is_minor=True,
        games=BOTH_GAMES,
    )
