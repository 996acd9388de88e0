"""Show a position and its plays: in words for the terminal, and as pictures of cards for a page.

A position is given by its keys, as `Advice.position` holds them, and a play by the keys of a move.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from reports.rendering.cards import UNKNOWN, CardGroup, CardRow
from reports.rendering.document import TextTable, labelled_table
from simcore.cards.kinds import CANASTA_SIZE, SYMBOLS, plural
from simcore.cards.packed import NO_CARDS, WILDS, Cards
from simcore.engine.table_rules import opening_minimum, table_rules
from simcore.messages.text import counted, listed
from simcore.notation.card_names import cards_in_words
from simcore.notation.cards import read_cards
from simcore.notation.moves import move_words
from simcore.notation.position.guessed import without_guesses
from simcore.rules.options import Options

Keys = Mapping[str, Any]
# For the key of each question, these are the words for a no and for a yes.
_ANSWERS = {
    "ask": ("go out without asking", "ask your partner first"),
    "permit": ("tell your partner not to go out", "let your partner go out"),
    "keep_three": ("table every three", "keep a three"),
}


def position_table(position: Keys, options: Options) -> TextTable:
    """Return a position in words."""
    stock = _stock_text(position)
    rows = [("Hand", f"{position['hand']} ({_hand_note(position)})")]
    for label, melds, threes, score in _sides(position):
        parts = [melds or "Has not opened", *([f"threes {threes}"] if threes else []), f"score {score:,}"]
        rows.append((label, "; ".join(parts)))
    pile = position["pile"]
    rows += [
        ("Pile", f"{pile} ({counted(len(pile.split()), 'card')}, the last on top)" if pile else "empty"),
        ("Stock", stock),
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
    return _answer_words(play) or (move_words(dict(play)) if play else "draw")


def _answer_words(play: Keys) -> str:
    """Return the words for an answer to a question that takes a yes or a no, and "" for any other play."""
    return next((words[play[key]] for key, words in _ANSWERS.items() if key in play), "")


def play_picture(label: str, play: Keys, note: str = "") -> CardRow:
    """Return a play as one row of cards."""
    if answer := _answer_words(play):
        return CardRow(label, [CardGroup(answer.capitalize())], note)
    groups = []
    if "take" in play:
        groups += _laid_groups(play["take"], "take the pile with") or [CardGroup("take the pile")]
    groups += _laid_groups(play.get("meld", ()), "lay")
    if play.get("discard"):
        groups.append(CardGroup("then throw" if groups else "throw", [play["discard"]]))
    if groups:
        groups[0] = groups[0]._replace(caption=groups[0].caption.capitalize())
    if play.get("special"):
        groups.append(CardGroup("Show the special hand"))
    return CardRow(
        label, groups or [CardGroup("Leave the pile" if play.get("pass") else "Draw from the stock")], note
    )


def _laid_groups(melds: Iterable[str], verb: str) -> list[CardGroup]:
    """Return a group for each written meld of a play, with the verb before the first. `Q:2` names its meld."""
    groups: list[CardGroup] = []
    for meld in melds:
        rank, _, cards = meld.rpartition(":")
        words = ["and" if groups else verb]
        if rank:
            words.append(f"on the {plural(read_cards(rank)[0])}")
        groups.append(CardGroup(" ".join(words), symbols(cards)))
    return groups


def meld_groups(melds: Iterable[str]) -> list[CardGroup]:
    """Return a group for each written meld on the table, in which one card stands for all the naturals."""
    groups = []
    for cards in map(read_cards, melds):
        naturals = [SYMBOLS[card] for card in cards if card not in WILDS]
        wilds = [SYMBOLS[card] for card in cards if card in WILDS]
        label = canasta_name(len(cards), len(wilds))
        groups.append(CardGroup("", naturals[:1] + wilds, max(len(naturals), 1), label))
    return groups


def canasta_name(size: int, wilds: int) -> str:
    """Return what sort of canasta a meld is, or "" if it is none."""
    if size < CANASTA_SIZE:
        return ""
    return {0: "natural canasta", size: "wild canasta"}.get(wilds, "mixed canasta")


def pile_groups(top: str, under: Sequence[str]) -> list[CardGroup]:
    """Return the picture of a pile, with its top card first."""
    return [CardGroup("On top", [top]), *([CardGroup("under it", under)] if under else [])]


def symbols(cards: str) -> list[str]:
    """Return the symbol of each card in a text."""
    return [SYMBOLS[card] for card in read_cards(cards)]


def _stock_text(position: Keys) -> str:
    return ("" if "stock" in without_guesses(position) else "about ") + counted(position["stock"], "card")


def _hand_note(position: Keys) -> str:
    when = "after the draw" if position["drawn"] else "before the draw"
    return f"{counted(len(read_cards(position['hand'])), 'card')}, {when}"


def _sides(position: Keys) -> list[tuple[str, str, str, int]]:
    """Return the label, the melds, the threes and the score of each side, starting with the player's."""
    given, scores = without_guesses(position), position["their_score"]
    their_threes = given.get("their_threes", [""] * len(scores))
    theirs = zip(position["their_melds"].split(" / "), their_threes, scores, strict=True)
    ours = ("Your side", " ".join(position["melds"]), given.get("threes", ""), position["score"])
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
    stock = f"The stock has {_stock_text(position)}."
    if not pile:
        return CardRow("Pile", [CardGroup("Empty.")], stock)
    *under, top = pile
    shown = sorted(under, key=lambda card: card != UNKNOWN) if whole_pile else [UNKNOWN] * len(under)
    freezers = {SYMBOLS[card] for card in table_rules(options).freezers}
    frozen = ", frozen" if options.frozen != "always" and freezers & set(pile) else ""
    return CardRow("Pile", pile_groups(top, shown), f"{counted(len(pile), 'card')}{frozen}. {stock}")


def _other_hands_text(position: Keys, sides: int) -> str:
    hands = zip(position["hand_sizes"], position["known"], position["talon_sizes"], strict=True)
    given_sizes = without_guesses(position)["hand_sizes"]
    parts = []
    for seat, (size, known_cards, talon_size) in enumerate(hands, start=1):
        who = "your partner" if seat % sides == 0 else "an opponent"
        part = f"{who} has {'about ' if given_sizes[seat - 1] == '?' else ''}{size}"
        if known_cards:
            part += f" (including {cards_in_words(sum(map(Cards.of, read_cards(known_cards)), NO_CARDS))})"
        if talon_size:
            part += f" and a talon of {talon_size}"
        parts.append(part)
    return f"In order of play: {listed(parts)}"
