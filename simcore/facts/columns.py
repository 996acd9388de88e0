"""The columns of the table of turns: where each turn is, its facts, what was done, and what came of it."""

from dataclasses import replace

from simcore.facts.declaring import About, Fact
from simcore.facts.reading import RANK_FACTS, TURN_FACTS
from simcore.rules.options import MAX_PLAYERS, MAX_TOTAL


def _flag(name: str, about: About, says: str, none: str) -> Fact:
    return Fact(name, about, f"Whether {says}.", True, says, none, high=1)


def _place(name: str, meaning: str, says: str, low: int = 0, high: int = MAX_TOTAL) -> Fact:
    return Fact(name, About.PLACE, meaning, False, says, says.format(low), low=low, high=high)


PLACES = [
    _place("game", "The number of the game, counted from 0.", "the number of the game is {}"),
    replace(
        _place(
            "turn",
            "The number of the turn in its deal, counted from 1.",
            "the number of the turn is {}",
            low=1,
        ),
        none="it is the first turn of a deal",
    ),
    _place("seat", "Your seat, counted from 0.", "your seat is {}", high=MAX_PLAYERS - 1),
    _place("side", "Your side, counted from 0.", "your side is {}", high=MAX_PLAYERS - 1),
]
CHOICES = [
    _flag("could_take", About.CHOICE, "you could take the pile", "you could not take the pile"),
    _flag("took", About.CHOICE, "you took the pile", "you drew"),
    _flag("could_open", About.CHOICE, "you could open", "you could not open"),
    _flag("opened", About.CHOICE, "you opened in this turn", "you did not open in this turn"),
    _flag("could_go_out", About.CHOICE, "you could go out", "you could not go out"),
    _flag("went_out", About.CHOICE, "you went out", "you did not go out"),
    _flag("froze", About.CHOICE, "your discard froze the pile", "your discard did not freeze the pile"),
]
DISCARD = Fact("discard", About.CHOICE, "The card that you threw, such as K or 3b.", False, "you threw {}")
"""It is a card and no number, so turns can be split by it, but a condition cannot use it."""
OUTCOMES = [
    _flag(
        "next_took", About.OUTCOME, "the next player took the pile", "the next player did not take the pile"
    ),
    Fact(
        "deal_margin",
        About.OUTCOME,
        "Your side's margin in the deal: its points less those of the best other side.",
        False,
        "your side won the deal by {} point{s}",
        "the deal was tied",
        low=-MAX_TOTAL,
        high=MAX_TOTAL,
    ),
    _flag("won_deal", About.OUTCOME, "your side won the deal", "your side did not win the deal"),
    Fact(
        "won",
        About.OUTCOME,
        "Your side's share of the game: 1 for a win, 0 for a loss, and between those for a draw.",
        False,
        "your share of the game is {}",
        "your side lost the game",
        high=1,
    ),
]
COLUMNS = {fact.name: fact for fact in (*PLACES, *TURN_FACTS, *RANK_FACTS, *CHOICES, DISCARD, *OUTCOMES)}
