"""Show a position and its plays as pictures of cards."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from reports.rendering.cards import UNKNOWN, CardGroup, CardRow
from simcore.cards.kinds import CANASTA_SIZE, NO_CARD, SYMBOLS, plural
from simcore.cards.melds import groups
from simcore.cards.packed import WILDS, Cards
from simcore.engine.view import View
from simcore.messages.text import counted
from simcore.notation.cards import read_cards
from simcore.notation.plays import Play, Reply, choice_from_json
from simcore.notation.position.position import Position
from simcore.notation.position.reading import position_from_json
from simcore.rules.loading import Rules


def read_case(row: Any, rules: Rules) -> tuple[Position, Play | Reply, Play | Reply]:
    """Return the `position` of a row of a result's table, with what was `played` there and what was `best`."""
    position = position_from_json(json.loads(row.position), rules)
    played, best = (read_choice(text, position) for text in (row.played, row.best))
    return position, played, best


def case_picture(position: Position, played: Play | Reply, best: Play | Reply) -> list[CardRow]:
    """Return a position as rows of cards, followed by what was played there and what was better."""
    return [*position_picture(position), play_picture("Played", played), play_picture("Better", best)]


def read_choice(cell: str, position: Position) -> Play | Reply:
    """Return the play or the reply in a cell of a result's table."""
    return choice_from_json(json.loads(cell), position.rules.options, position.game.table)


def position_picture(position: Position) -> list[CardRow]:
    """Return a position as rows of cards."""
    ours, *theirs = (_side_row(position, side) for side in range(position.rules.options.sides))
    hand = CardRow("Your hand", [card_group(position.view.hand)], f"{position.hand_in_words}.")
    others = CardRow("Other hands", [CardGroup(f"{position.other_hands_in_words}.")])
    return [*theirs, others, _pile_row(position), ours, hand]


def play_picture(label: str, choice: Play | Reply, note: str = "") -> CardRow:
    """Return a play or a reply as one row of cards."""
    if isinstance(choice, Reply):
        return CardRow(label, [CardGroup(str(choice).capitalize())], note)
    keys, parts = choice.to_json(), []
    if choice.take:
        parts += _laid_groups(keys["take"], "take the pile with") or [CardGroup("take the pile")]
    parts += _laid_groups(keys.get("meld", []), "lay")
    parts += _laid_groups(keys.get("foot_meld", []), "from the foot, lay")
    if choice.discard != NO_CARD:
        parts.append(CardGroup("then throw" if parts else "throw", [SYMBOLS[choice.discard]]))
    if choice.special:
        parts.append(CardGroup("show the special hand"))
    first, *rest = parts or [CardGroup("leave the pile" if choice.passes else "draw from the stock")]
    return CardRow(label, [first._replace(caption=first.caption.capitalize()), *rest], note)


def _laid_groups(melds: Iterable[str], verb: str) -> list[CardGroup]:
    """Return a group for each written meld of a play, with the verb before the first. `Q:2` names its meld."""
    parts: list[CardGroup] = []
    for meld in melds:
        rank, _, cards = meld.rpartition(":")
        words = ["and" if parts else verb]
        if rank:
            words.append(f"on the {plural(read_cards(rank)[0])}")
        parts.append(CardGroup(" ".join(words), [SYMBOLS[card] for card in read_cards(cards)]))
    return parts


def meld_groups(melds: Iterable[str]) -> list[CardGroup]:
    """Return a group for each written meld on the table, in which one card stands for all the naturals."""
    parts = []
    for cards in map(read_cards, melds):
        naturals = [SYMBOLS[card] for card in cards if card not in WILDS]
        wilds = [SYMBOLS[card] for card in cards if card in WILDS]
        label = canasta_name(len(cards), len(wilds))
        parts.append(CardGroup("", naturals[:1] + wilds, max(len(naturals), 1), label))
    return parts


def canasta_name(size: int, wilds: int) -> str:
    """Return what sort of canasta a meld is, or "" if it is none."""
    if size < CANASTA_SIZE:
        return ""
    return {0: "natural canasta", size: "wild canasta"}.get(wilds, "mixed canasta")


def pile_groups(top: str, under: Sequence[str]) -> list[CardGroup]:
    """Return the picture of a pile, with its top card first."""
    return [CardGroup("On top", [top]), *([CardGroup("under it", under)] if under else [])]


def card_group(cards: Cards) -> CardGroup:
    return CardGroup("", [SYMBOLS[card] for card in cards])


def _side_row(position: Position, side: int) -> CardRow:
    view = position.view
    parts = meld_groups(groups(view.melds_of(side))) or [CardGroup("No melds yet.")]
    if threes := position.known_threes(side):
        parts.append(card_group(threes))
    note = f"Score {view.total_of(side):,}."
    if view.minimum_of(side) and not view.melds_of(side):
        note += f" Needs {view.minimum_of(side)} points to open."
    return CardRow("Their side" if side else "Your side", parts, note)


def _pile_row(position: Position) -> CardRow:
    pile, view = position.pile.split(), position.view
    stock = f"The stock has {position.stock_in_words}."
    if not pile:
        return CardRow("Pile", [CardGroup("Empty.")], stock)
    *under, top = pile
    frozen = ", frozen" if view.frozen_for_all and not view.rules.frozen_always else ""
    # In Hand and Foot the order decides what a take brings.
    unknown_first = under if view.rules.hand_and_foot else sorted(under, key=lambda card: card != UNKNOWN)
    return CardRow("Pile", pile_groups(top, unknown_first), f"{counted(len(pile), 'card')}{frozen}. {stock}")


def hand_picture(position: Position) -> list[CardRow]:
    """Return a position in as little room as will do, for a quiz or a lesson."""
    view, sides = position.view, position.rules.options.sides

    def side_row(label: str, side: int) -> CardRow:
        needs = f"No melds. {view.minimum_of(side)} to open." if view.minimum_of(side) else "No melds."
        threes = [card_group(view.threes_of(side))] if view.threes_of(side) else []
        return CardRow(label, [*(meld_groups(groups(view.melds_of(side))) or [CardGroup(needs)]), *threes])

    pile = position.pile.split()
    *under, top = pile[-view.takeable.size :] or [""]
    buried = [CardGroup(f"{len(pile) - view.takeable.size} more,")] * (len(pile) > view.takeable.size)
    shown = [*buried, CardGroup("", under), CardGroup("top:", [top])] if top else [CardGroup("Empty.")]
    score = ", ".join(f"{'they' if side else 'we'} {view.total_of(side):,}" for side in range(sides))
    drawn = "You have drawn. " * position.drawn + "Your foot is down. " * view.foot_is_down
    deal = f"Deal {view.deal_number}. " * bool(position.rules.options.deals)
    return [
        *(side_row("They", side) for side in range(1, sides)),
        CardRow("Pile", shown, "Frozen." if view.frozen_for_all and not view.rules.frozen_always else ""),
        side_row("We", 0),
        CardRow("You", [card_group(view.hand)]),
        CardRow("", [CardGroup(f"{drawn}{deal}Score: {score}. Stock {view.stock}. {_other_hands(view)}.")]),
    ]


def _other_hands(view: View) -> str:
    opponents = {1: "left", view.rules.players - 1: "right"} if view.rules.players > 2 else {}

    def held(seat: int) -> str:
        who = "partner" if view.side_of(seat) == view.side else opponents.get(seat, "opponent")
        packet = "+foot" if view.foot_size(seat) else "+talon" if view.talon_size(seat) else ""
        return f"{who} {view.hand_size(seat)}{packet}"

    return f"Hands: {', '.join(map(held, range(1, view.rules.players)))}"
