"""`GameLog`: all that happened in a game, whether bots played it, a person did, or a record tells of it."""

import functools
from dataclasses import dataclass, field
from typing import Any

from simcore.cards.kinds import SYMBOLS
from simcore.cards.packed import NO_CARDS, Cards
from simcore.engine.dealing import shuffle_to
from simcore.engine.game import score_of, totals_of, winner
from simcore.engine.rulebook.scoring import Score
from simcore.engine.state import Game, Phase
from simcore.engine.stepper import pending
from simcore.engine.view import view_of
from simcore.notation.plays import Play
from simcore.rules.loading import Rules
from simcore.upgrades.games import changes_to_store


@dataclass(frozen=True)
class TurnLog:
    """One turn, as copies of the game from just before it and just after it."""

    number: int
    """Its number in its deal, from 1."""
    before: Game
    after: Game

    @property
    def deal(self) -> int:
        """The number of its deal in the game, from 1."""
        return self.before.table.deal_number

    @property
    def seat(self) -> int:
        return self.before.table.seat

    @functools.cached_property
    def move(self) -> Play:
        return Play.of(self.after.move, self.before.table)

    @property
    def asked(self) -> bool:
        """Whether the player asked the partner before going out."""
        return self.after.partner_answer != 0

    @property
    def refused(self) -> bool:
        """Whether the partner said no."""
        return self.after.partner_answer < 0

    @property
    def tabled(self) -> Cards:
        """The bonus threes that were tabled in this turn."""
        side = self.before.table.side
        return self.after.table.sides[side].threes - self.before.table.sides[side].threes

    @property
    def drawn(self) -> Cards:
        """The cards that came from the stock in this turn, replacements for threes included."""
        move, before = self.move, self.before
        played = (move.take + move.meld + move.foot_meld).cards + Cards.of(move.discard) + self.tabled
        held_before = before.hands[self.seat] + self.picked_up
        return self.after.hands[self.seat] + played - held_before - self.taken

    @property
    def taken(self) -> Cards:
        """The cards that came from the pile in this turn."""
        return view_of(self.before).takeable if self.move.take else NO_CARDS

    @property
    def picked_up(self) -> Cards:
        """The talon or the foot that the player picked up in this turn."""
        is_still_down = self.before.table.rules.hand_and_foot and self.after.packets[self.seat]
        return NO_CARDS if is_still_down else self.before.packets[self.seat]

    @property
    def walked(self) -> bool:
        """Whether the player laid the whole hand, and played on from the foot."""
        return self.before.table.rules.hand_and_foot and bool(self.picked_up and self.before.hands[self.seat])

    def record(self) -> dict[str, Any]:
        """Return the turn as it is written in a game record."""
        if self.before.table.rules.hand_and_foot:
            answer = {"answer": "no" if self.refused else "yes"} if self.asked else {}
            return {"seat": self.seat, **self.move.to_json(), **answer}
        flags = {"keep_three": self.move.keep_three, "asked": self.asked, "refused": self.refused}
        return {"seat": self.seat, **self.move.to_json(), **{key: True for key in flags if flags[key]}}


@dataclass
class DealLog:
    """One deal: a copy of the game as it was dealt, the turns, and the scores."""

    start: Game
    turns: list[TurnLog] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)
    """Each side's score. The list is empty until the deal has ended."""

    def record(self) -> dict[str, Any]:
        """Return the deal as it is written in a game record."""
        game = self.start.copy()
        deck_size = game.table.rules.deck_size
        shuffle_to(game, deck_size)  # Play shuffles only the top of the deck.
        return {
            "first": game.table.seat,
            "deck": " ".join(SYMBOLS[card.lowest] for card in list(game.deck)[:deck_size]),
            "turns": [turn.record() for turn in self.turns],
            "points": [score.points for score in self.scores],
        }


@dataclass
class GameLog:
    """A game as far as it has been played."""

    rules: Rules
    names: list[str]
    """The name of the player in each seat. The list is empty if they are not known."""
    deals: list[DealLog] = field(default_factory=list)
    latest: Game = field(default_factory=lambda: Game(phase=Phase.DEAL))

    def add(self, game: Game) -> None:
        """Add the next step, which is a deal, a whole turn or a scoring. `game` is a copy from just after it."""
        phase = pending(self.latest).phase
        if phase == Phase.DEAL:
            self.deals.append(DealLog(game))
        elif phase == Phase.TURN:
            deal = self.deals[-1]
            deal.turns.append(TurnLog(len(deal.turns) + 1, self.latest, game))
            if pending(game).phase == Phase.SCORE:
                deal.scores = [score_of(game, side) for side in range(self.rules.options.sides)]
        self.latest = game

    @property
    def is_over(self) -> bool:
        return self.latest.phase == Phase.GAME_OVER

    @property
    def turns(self) -> list[TurnLog]:
        return [turn for deal in self.deals for turn in deal.turns]

    @property
    def scores(self) -> list[int]:
        """Each side's total after the last deal that was scored."""
        return totals_of(self.latest)

    @property
    def winner(self) -> int | None:
        """The side that has won, or None for a draw."""
        return winner(self.latest)

    def record(self) -> dict[str, Any]:
        """Return the game as a game record, the form that `verify` reads."""
        return {
            "strategies": self.names,
            "rules": self.rules.preset,
            "set": changes_to_store(self.rules),
            "start_scores": totals_of(self.deals[0].start),
            "deals": [deal.record() for deal in self.deals],
            "scores": self.scores,
            "winner": self.winner,
        }
