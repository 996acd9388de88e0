"""Play a matchup's games and log all that happens, for `replay` and for game records."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from simcore.engine.state import Game
from simcore.engine.walker import Observer
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.execution.watching import watch_in_parts
from simcore.jit import Row, row
from simcore.messages.errors import StrategyFailure
from simcore.messages.progress import current_listener
from simcore.notation.logs import GameLog

_STEPS_A_PART = 64


@dataclass(kw_only=True)
class ReplayedGame(GameLog):
    """Game `number` of a matchup, played to its end or up to a strategy's `failure`."""

    number: int
    seed: int
    failure: StrategyFailure | None = None

    @property
    def title(self) -> str:
        return f"Game {self.number} of {self.rules.label}, seed {self.seed}"

    def record(self) -> dict[str, Any]:
        return {"game": self.number, "seed": self.seed, **super().record()}


class _Recorder(Observer):
    """An observer that copies the game after each step. Its methods are compiled."""

    label = "the recording of games"

    count: int
    copies: Row[Game] = row(_STEPS_A_PART)

    def after_turn(self, game: Game) -> None:
        self.copies[self.count] = game
        self.count += 1

    after_dealing = after_scoring = after_turn

    def is_full(self) -> bool:
        return self.count == _STEPS_A_PART


def record_games(matchup: Matchup, numbers: range) -> Iterator[ReplayedGame]:
    """Yield a log of each numbered game. They are the same games that `compare` plays under these numbers.

    If a strategy fails, that game's log holds the failure and is the last.
    """
    loaded, recorder = LoadedMatchup(matchup), _Recorder()
    notes = [strategy.net_note(matchup.rules) for strategy in matchup.lineup()]
    for note in filter(None, dict.fromkeys(notes)):  # Seats that share a strategy share a note.
        current_listener().note(note)
    for number in numbers:
        names = [strategy.label for strategy in matchup.lineup(number)]
        log = ReplayedGame(matchup.rules, names, number=number, seed=matchup.seed)
        try:
            for _ in watch_in_parts(loaded, recorder, range(number, number + 1)):
                _empty_into(log, recorder)
        except StrategyFailure as error:
            _empty_into(log, recorder)
            log.failure = error
        yield log
        if log.failure:
            return


def _empty_into(log: GameLog, recorder: _Recorder) -> None:
    for index in range(recorder.count):
        log.add(recorder.copies[index].copy())
    recorder.count = 0
