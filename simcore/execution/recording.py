"""Play a matchup's games a turn at a time, and log all that happens, for `replay` and for game records."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from simcore.cards.kinds import SYMBOLS
from simcore.cards.packed import NO_CARDS, Cards
from simcore.engine.batch import start_numbered_game
from simcore.engine.dealing import shuffle_to
from simcore.engine.drivers import advance, is_finished
from simcore.engine.game import score_of, winner
from simcore.engine.rulebook.scoring import Score
from simcore.engine.state import FAULT, Game, Move, Phase
from simcore.engine.stepper import pending
from simcore.execution import failures
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.jit import Block, Row, compiled, row
from simcore.messages.errors import StrategyFailure
from simcore.messages.progress import current_listener
from simcore.notation.moves import move_keys
from simcore.rules.options import MAX_PLAYERS
from simcore.rules.stored import changes_to_store


@dataclass(frozen=True)
class TurnLog:
    """One turn: its move, and copies of the game from just before it and just after it."""

    move: Move
    before: Game
    after: Game

    @property
    def seat(self) -> int:
        return self.before.table.seat

    @property
    def keys(self) -> dict[str, Any]:
        """The turn as it is written in a game record."""
        answer = self.after.partner_answer
        asking = {key: True for key, is_so in (("asked", answer != 0), ("refused", answer < 0)) if is_so}
        return {"seat": self.seat, **move_keys(self.move, self.before.table.top), **asking}

    @property
    def tabled(self) -> Cards:
        """The bonus threes that were tabled in this turn."""
        side = self.before.table.side
        return self.after.table.sides[side].threes - self.before.table.sides[side].threes

    @property
    def drawn(self) -> Cards:
        """The cards that came from the stock in this turn, replacements for threes included."""
        move, before = self.move, self.before
        played = move.take.cards + move.meld.cards + Cards.of(move.discard) + self.tabled
        held_before = before.hands[self.seat] + before.waiting_talons[self.seat]
        from_pile = before.table.pile if move.take else NO_CARDS
        return self.after.hands[self.seat] + played - held_before - from_pile


@dataclass
class DealLog:
    """One deal: a copy of the game as it was dealt, the turns, and the scores."""

    start: Game
    turns: list[TurnLog] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)
    """Each side's score. The list is empty if a strategy failed in this deal."""
    capped: bool = False
    """Whether the game ended with this deal only because it reached `max_deals`."""

    def record(self) -> dict[str, Any]:
        """Return the deal as it is written in a game record."""
        deck = list(self.start.deck)[: self.start.table.rules.deck_size]
        return {
            "first": self.start.table.seat,
            "deck": " ".join(SYMBOLS[card.kinds.lowest] for card in deck),
            "turns": [turn.keys for turn in self.turns],
            "points": [score.points for score in self.scores],
        }


@dataclass
class GameLog:
    """Game `number` of a matchup, played to its end or up to a strategy's `failure`."""

    matchup: Matchup
    number: int
    deals: list[DealLog] = field(default_factory=list)
    failure: StrategyFailure | None = None
    winner: int | None = None
    """The side that won. This is None for a draw."""

    @property
    def start_scores(self) -> list[int]:
        """Each side's total before the first deal."""
        return [side.total for side in self.deals[0].start.table.sides][: self.matchup.sides]

    @property
    def scores(self) -> list[int]:
        """Each side's total after the last deal that was scored."""
        totals = self.start_scores
        for deal in self.deals:
            for side, score in enumerate(deal.scores):
                totals[side] += score.points
        return totals

    def record(self) -> dict[str, Any]:
        """Return the game as a game record, the form that `verify` reads."""
        rules = self.matchup.rules
        return {
            "game": self.number,
            "seed": self.matchup.seed,
            "strategies": [strategy.label for strategy in self.matchup.lineup(self.number)],
            "rules": rules.preset,
            "set": changes_to_store(rules),
            "start_scores": self.start_scores,
            "deals": [deal.record() for deal in self.deals],
            "scores": self.scores,
            "winner": self.winner,
        }


def record_games(matchup: Matchup, numbers: range) -> Iterator[GameLog]:
    """Yield a log of each numbered game. They are the same games that `compare` plays under these numbers.

    If a strategy fails, that game's log holds the failure and is the last.
    """
    loaded = LoadedMatchup(matchup)
    notes = [strategy.net_note(matchup.rules) for strategy in matchup.lineup()]
    for note in dict.fromkeys(notes):  # Seats that share a strategy share a note, which is given once.
        if note:
            current_listener().note(note)
    for number in numbers:
        log = GameLog(matchup, number)
        try:
            _play_into(log, loaded)
        except StrategyFailure as error:
            log.failure = error
        yield log
        if log.failure:
            return


class _DealScores(Block):
    """Room for compiled code to return each side's itemised score."""

    sides: Row[Score] = row(MAX_PLAYERS)


def _play_into(log: GameLog, loaded: LoadedMatchup) -> None:
    """Play the log's game, and add each deal, turn and score to the log as it comes."""
    game = loaded.game
    scores = _DealScores()
    step = functools.partial(compiled(_advance_for_log, "the recording of games"), game, scores)
    start_numbered_game(loaded.batch, log.number)
    before = game.copy()
    while not is_finished(game):
        phase = pending(game).phase
        failures.play_supervised(loaded, step, lambda: log.number)
        if game.ending == FAULT:
            raise failures.illegal_move(loaded, log.number)
        after = game.copy()
        if phase == Phase.DEAL:
            log.deals.append(DealLog(after))
        elif phase == Phase.TURN:
            log.deals[-1].turns.append(TurnLog(game.move, before, after))
        else:
            log.deals[-1].scores = list(scores.sides)[: log.matchup.sides]
            log.deals[-1].capped = bool(game.result.capped)
        before = after
    log.winner = winner(game)


def _advance_for_log(game: Game, scores: _DealScores) -> None:
    """Advance the game, and work out what a log needs but play does not. This is compiled."""
    rules = game.table.rules
    phase = pending(game).phase
    if phase == Phase.SCORE:
        for side in range(rules.sides):
            scores.sides[side] = score_of(game, side)
    advance(game)
    if phase == Phase.DEAL:
        shuffle_to(game, rules.deck_size)  # A record lists the whole deck, and play shuffles only its top.
