"""Plays one game of a matchup a turn at a time, and writes down all that happens."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from simcore.cards.kinds import SYMBOLS
from simcore.cards.packed import NO_CARDS, Cards
from simcore.engine import stepper
from simcore.engine.batch import seat_players
from simcore.engine.game import deal_next
from simcore.engine.rulebook.scoring import Score
from simcore.engine.state import FAULT, IN_PLAY, Game, Move
from simcore.errors import StrategyFailure
from simcore.execution import failures
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.jit import compiled
from simcore.notation.moves import move_keys
from simcore.progress import current_listener


@dataclass(frozen=True)
class TurnLog:
    move: Move
    before: Game
    after: Game

    @property
    def seat(self) -> int:
        return self.before.table.seat

    @property
    def keys(self) -> dict[str, Any]:
        return {"seat": self.seat, **move_keys(self.move, self.before.table.top)}

    @property
    def tabled(self) -> Cards:
        side = self.before.table.side
        return self.after.table.sides[side].threes - self.before.table.sides[side].threes

    @property
    def drawn(self) -> Cards:
        """What came into the hand from the stock, replacements for threes included."""
        move, before = self.move, self.before
        gone = move.take.cards + move.meld.cards + Cards.of(move.discard) + self.tabled
        had = before.hands[self.seat] + before.waiting_talons[self.seat]
        return self.after.hands[self.seat] + gone - had - (before.table.pile if move.take else NO_CARDS)


@dataclass
class DealLog:
    start: Game
    turns: list[TurnLog] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)
    """Empty if a strategy failed in this deal."""
    capped: bool = False


@dataclass
class GameLog:
    matchup: Matchup
    number: int
    deals: list[DealLog] = field(default_factory=list)
    failure: StrategyFailure | None = None

    @property
    def start_scores(self) -> list[int]:
        return [side.total for side in self.deals[0].start.table.sides][: self.matchup.sides]

    @property
    def scores(self) -> list[int]:
        by_deal = ([score.points for score in deal.scores] for deal in self.deals if deal.scores)
        return [sum(column) for column in zip(self.start_scores, *by_deal, strict=True)]

    def record(self) -> dict[str, Any]:
        """The game in the form that `verify` reads."""
        rules, size = self.matchup.rules, self.deals[0].start.table.rules.deck_size
        deals = [
            {
                "first": deal.start.table.seat,
                "deck": " ".join(SYMBOLS[card.kinds.lowest] for card in list(deal.start.deck)[:size]),
                "turns": [turn.keys for turn in deal.turns],
                "points": [score.points for score in deal.scores],
            }
            for deal in self.deals
        ]
        return {
            "game": self.number,
            "seed": self.matchup.seed,
            "strategies": [strategy.label for strategy in self.matchup.lineup(self.number)],
            "rules": rules.preset,
            "set": rules.changes,
            "start_scores": self.start_scores,
            "deals": deals,
            "scores": self.scores,
            "winner": stepper.winner(self.scores),
        }


def record_games(matchup: Matchup, numbers: range) -> Iterator[GameLog]:
    """The very games that `compare` counts under these numbers. A failure ends the last one."""
    venue = LoadedMatchup(matchup)
    for note in filter(
        None, dict.fromkeys(strategy.net_note(matchup.rules) for strategy in matchup.lineup())
    ):
        current_listener().note(note)
    for number in numbers:
        log = GameLog(matchup, number)
        try:
            _play(venue, log)
        except StrategyFailure as error:
            log.failure = error
        yield log
        if log.failure:
            return


def _play(venue: LoadedMatchup, log: GameLog) -> None:
    game, scores, is_over = venue.game, stepper.DealScores(), False
    decks = compiled(seat_players)(venue.batch, log.number)
    play_turn = functools.partial(compiled(stepper.play_chosen), game)
    while not is_over:
        compiled(deal_next)(game, decks)
        compiled(stepper.finish_shuffle)(game)
        before = game.copy()
        log.deals.append(deal := DealLog(before))
        while game.ending == IN_PLAY:
            failures.play_supervised(venue, play_turn, lambda: log.number)
            if game.ending == FAULT:
                raise failures.illegal_move(venue, log.number)
            deal.turns.append(TurnLog(game.move, before, before := game.copy()))
        is_over = bool(compiled(stepper.settle)(game, scores))
        deal.scores = list(scores.sides)[: log.matchup.sides]
        deal.capped = bool(game.result.capped)
