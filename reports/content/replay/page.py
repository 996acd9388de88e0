"""The page of `replay --out`, which steps through a game with all the cards face up."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from reports.content.positions import card_group, meld_groups, pile_groups
from reports.content.replay import actions, deal_scores, result_line
from reports.rendering import html
from reports.rendering.cards import CardGroup, CardRow
from simcore.cards.kinds import NO_CARD, SYMBOLS
from simcore.cards.melds import groups
from simcore.cards.packed import Cards
from simcore.engine.pile_order import pile_in_order
from simcore.engine.state import Game
from simcore.execution.recording import ReplayedGame
from simcore.messages.text import counted, listed
from simcore.notation.logs import DealLog

# A page with more steps than this would be too large to open.
_MOST_STEPS = 1500


class Step(NamedTuple):
    """The table at one moment of a game."""

    deal: int
    turn: int
    """This is 0 for the cards as they were dealt."""
    title: str
    text: list[str]
    rows: list[CardRow]


def replay_page(log: ReplayedGame) -> str:
    """Return the HTML of the page."""
    names = [f"Seat {seat} ({name})" for seat, name in enumerate(log.names)]
    all_steps = (step for number, deal in enumerate(log.deals, 1) for step in deal_steps(deal, number, names))
    steps = list(itertools.islice(all_steps, _MOST_STEPS))
    if len(steps) == _MOST_STEPS:
        steps[-1].text.append(
            f"The page stops here, after {_MOST_STEPS:,} steps. The terminal shows the rest."
        )
    elif not log.failure:
        steps[-1].text.append(result_line(log))
    return html.filled("replay.html", title=log.title, steps=steps)


def deal_steps(deal: DealLog, number: int, names: list[str]) -> Iterator[Step]:
    """Yield the deal as it was dealt, and then as it stood after each turn. `names` are those of the seats."""
    yield Step(
        number,
        0,
        f"Deal {number}",
        [f"First to play: {names[deal.start.table.seat]}."],
        _table(deal.start, names),
    )
    for turn_number, turn in enumerate(deal.turns, 1):
        text = [f"{names[turn.seat]}: {', '.join(actions(turn))}."]
        if turn is deal.turns[-1]:
            text += [line.strip() for line in deal_scores(deal)]
        title = f"Deal {number}, turn {turn_number}"
        yield Step(number, turn_number, title, text, _table(turn.after, names, turn.seat))


def _table(game: Game, names: list[str], mover: int | None = None) -> list[CardRow]:
    table = game.table
    rows = []
    for index in range(table.rules.sides):
        side, players = table.sides[index], names[index :: table.rules.sides]
        melds = meld_groups(groups(side.melds)) or [
            CardGroup(f"No melds yet. They need {side.minimum} points to open.")
        ]
        threes = [card_group(side.threes)] if side.threes else []
        rows.append(
            CardRow(
                "Your side" if "You" in players else f"Melds of {listed(players)}",
                [*melds, *threes],
                f"Score {side.total:,}.",
            )
        )
    pile = [CardGroup("Empty.")]
    if table.top != NO_CARD:
        pile = pile_groups(
            SYMBOLS[table.top],
            [SYMBOLS[card] for card in pile_in_order(table)[:-1]]
            if table.rules.hand_and_foot
            else card_group(table.pile - Cards.of(table.top)).cards,
        )
    frozen = ", frozen" if table.pile.only(table.rules.freezers) and not table.rules.frozen_always else ""
    rows.append(
        CardRow(
            f"Pile of {table.pile.size}{frozen}",
            [*pile, CardGroup(f"The stock has {counted(table.stock, 'card')}.")],
        )
    )
    for seat, name in enumerate(names):
        cards = [card_group(game.hands[seat])]
        if table.rules.hand_and_foot and game.packets[seat]:
            cards.append(card_group(game.packets[seat])._replace(caption="Foot"))
        rows.append(CardRow(f"▶ {name}" if seat == mover else name, cards))
    return rows
