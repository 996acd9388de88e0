"""Show a position and its plays: in words for the terminal, and as pictures of cards for a page.

A position is given by its keys, as `Advice.position` holds them, and a play by the keys of a move.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from reports.rendering.cards import UNKNOWN, CardGroup, CardRow
from reports.rendering.document import TextTable, labelled_table
from simcore.cards.kinds import SYMBOLS
from simcore.engine.table_rules import opening_minimum, table_rules
from simcore.notation.cards import read_cards
from simcore.notation.moves import move_words
from simcore.rules.options import Options
from simcore.text import counted, listed

Keys = Mapping[str, Any]


def position_table(position: Keys, options: Options) -> TextTable:
    """Return a position in words."""
    rows = [("Hand", f"{position['hand']} ({_hand_note(position)})")]
    for label, melds, threes, score in _sides(position):
        parts = [melds or "Has not opened", *([f"threes {threes}"] if threes else []), f"score {score:,}"]
        rows.append((label, "; ".join(parts)))
    pile = position["pile"]
    rows += [
        ("Pile", f"{pile} ({counted(len(pile.split()), 'card')}, the last on top)" if pile else "empty"),
        ("Stock", counted(position["stock"], "card")),
        ("Other hands", _other_hands_text(position, options.sides)),
    ]
    return labelled_table(rows)


def position_picture(position: Keys, options: Options, whole_pile: bool = True) -> list[CardRow]:
    """Return a position as rows of cards. Without `whole_pile`, only the top card of the pile lies face up."""
    ours, *theirs = (_side_row(*side, position, options) for side in _sides(position))
    hand = CardRow("Your hand", [CardGroup("", symbols(position["hand"]))], f"{_hand_note(position)}.")
    others = CardRow("Other hands", [CardGroup(f"{_other_hands_text(position, options.sides)}.")])
    return [*theirs, others, _pile_row(position, options, whole_pile), ours, hand]


def play_words(play: Keys) -> str:
    """Return a play in words, such as `lay 999, discard 4` or `draw`."""
    return move_words(dict(play)) if play else "draw"


def play_picture(label: str, play: Keys, note: str = "") -> CardRow:
    """Return a play as one row of cards."""
    groups = []
    if "take" in play:
        groups += meld_groups(play["take"], "Take the pile with") or [CardGroup("Take the pile")]
    groups += meld_groups(play.get("meld", ()), "lay" if groups else "Lay")
    if play.get("discard"):
        groups.append(CardGroup("throw" if groups else "Throw", [play["discard"]]))
    if play.get("special"):
        groups.append(CardGroup("Show the special hand"))
    return CardRow(
        label, groups or [CardGroup("Leave the pile" if play.get("pass") else "Draw from the stock")], note
    )


def meld_groups(melds: Iterable[str], caption: str = "") -> list[CardGroup]:
    """Return a group for each written meld, with the caption before the first. `Q:2` is captioned with its meld."""
    groups: list[CardGroup] = []
    for meld in melds:
        rank, _, cards = meld.rpartition(":")
        onto = f"on the {'10' if rank == 'T' else rank}s" if rank else ""
        groups.append(CardGroup(" ".join(filter(None, ["" if groups else caption, onto])), symbols(cards)))
    return groups


def symbols(cards: str) -> list[str]:
    """Return the symbol of each card in a text."""
    return [SYMBOLS[card] for card in read_cards(cards)]


def _hand_note(position: Keys) -> str:
    when = "after the draw" if position["drawn"] else "before the draw"
    return f"{counted(len(read_cards(position['hand'])), 'card')}, {when}"


def _sides(position: Keys) -> list[tuple[str, str, str, int]]:
    """Return the label, the melds, the threes and the score of each side, starting with the player's."""
    theirs = zip(
        position["their_melds"].split(" / "), position["their_threes"], position["their_score"], strict=True
    )
    ours = ("Your side", " ".join(position["melds"]), position["threes"], position["score"])
    return [ours, *(("Their side", melds, threes, score) for melds, threes, score in theirs)]


def _side_row(label: str, melds: str, threes: str, score: int, position: Keys, options: Options) -> CardRow:
    groups = meld_groups(melds.split()) or [CardGroup("No melds yet.")]
    if threes:
        groups.append(CardGroup("", symbols(threes)))
    note = f"Score {score:,}."
    minimum = opening_minimum(table_rules(options), score, position.get("deals_played", 0) + 1)
    if minimum and not melds:
        note += f" Needs {minimum} points to open."
    return CardRow(label, groups, note)


def _pile_row(position: Keys, options: Options, whole_pile: bool) -> CardRow:
    pile = position["pile"].split()
    stock = f"The stock has {counted(position['stock'], 'card')}."
    if not pile:
        return CardRow("Pile", [CardGroup("Empty.")], stock)
    *under, top = pile
    shown = sorted(under, key=lambda card: card != UNKNOWN) if whole_pile else [UNKNOWN] * len(under)
    groups = [CardGroup("", shown), CardGroup("with on top", [top])] if under else [CardGroup("", [top])]
    freezers = {SYMBOLS[card] for card in table_rules(options).freezers}
    frozen = ", frozen" if options.frozen != "always" and freezers & set(pile) else ""
    return CardRow("Pile", groups, f"{counted(len(pile), 'card')}{frozen}. {stock}")


def _other_hands_text(position: Keys, sides: int) -> str:
    hands = zip(position["hand_sizes"], position["known"], position["talon_sizes"], strict=True)
    parts = []
    for seat, (size, known_cards, talon_size) in enumerate(hands, start=1):
        who = "your partner" if seat % sides == 0 else "an opponent"
        part = f"{who} has {size}"
        if known_cards:
            part += f" (including {known_cards})"
        if talon_size:
            part += f" and a talon of {talon_size}"
        parts.append(part)
    return f"In order of play: {listed(parts)}"
