"""`GameInPlay`: a game that goes on one action at a time, and keeps its own log.

It is wholly given by its rules, its seed and its actions. The bots' actions are among those, so a stored game
comes back the same even after the bots have changed.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from simcore.engine.batch import Batch, start_numbered_game
from simcore.engine.game import totals_of
from simcore.engine.state import FAULT, Action, Game, Phase
from simcore.engine.step import STEP, apply, strategy_action
from simcore.engine.stepper import awaits_player, pending
from simcore.engine.table_rules import table_rules
from simcore.execution.loaded_matchup import compiling
from simcore.execution.matchup import Terms
from simcore.messages.errors import BadInput
from simcore.notation.explanations import explain
from simcore.notation.logs import GameLog
from simcore.plugins.seating import SeatedStrategy
from simcore.plugins.strategy import Strategy
from simcore.rules.loading import Rules


@dataclass(frozen=True)
class Start:
    """The deal with which play starts, and the totals before it. The cards of a deal depend only on its number."""

    deal: int = 1
    totals: tuple[int, ...] = ()


FIRST_DEAL = Start()


class GameInPlay:
    """A game, with a strategy in every seat. That in a person's seat only gives hints."""

    def __init__(
        self,
        rules: Rules,
        lineup: Sequence[Strategy],
        seed: int,
        actions: Iterable[Action] = (),
        start: Start = FIRST_DEAL,
    ) -> None:
        self.rules = rules
        self.actions: list[Action] = []
        self.log = GameLog(rules, names=[])
        with compiling([Terms(rules).matchup(one, one) for one in lineup], [STEP], uses_engine=False):
            STEP.in_width(rules.options.hand_and_foot).address()
        self._seated = [SeatedStrategy(strategy, rules) for strategy in lineup]
        batch = Batch(seed=seed, lineup=[seated.player for seated in self._seated])
        batch.game.table.rules = table_rules(rules.options)
        batch.game.table.keeps_history = True
        # The game's number picks who starts.
        start_numbered_game(batch, batch.game, seed % rules.options.players * rules.options.sides)
        self.game = batch.game.copy()
        self.game.result.deals = start.deal - 1
        for side, total in enumerate(start.totals):
            self.game.table.sides[side].total = total
        self.pauses: list[Game] = []
        """The game as it stood before each action of the turn in play."""
        self.turns: list[list[Game]] = []
        """For each finished turn of the latest deal, its pauses and then the game as it ended."""
        self.deal_starts: dict[int, int] = {}
        """For each deal by its number, how many actions came before it."""
        for action in actions:
            self.apply(action)

    @property
    def phase(self) -> Phase:
        return Phase(pending(self.game).phase)

    @property
    def seat(self) -> int:
        """The seat that the game waits for."""
        return pending(self.game).seat

    @property
    def totals(self) -> list[int]:
        return totals_of(self.game)

    def strategy_action(self, game: Game | None = None) -> Action:
        """Return what the strategy in the pending seat would do, in this game or in a copy of it."""
        return strategy_action(self.game if game is None else game)

    def after(self, action: Action, game: Game | None = None) -> Game:
        """Return a copy of this game, or of another copy, with the action applied. Refuse one that is illegal."""
        trial = (self.game if game is None else game).copy()
        apply(trial, action)
        if trial.ending == FAULT:
            table = trial.table
            raise BadInput(explain(trial.fault, self.rules.options, table.sides[table.side].minimum))
        return trial

    def apply(self, action: Action) -> None:
        """Play an action. An illegal one is refused in the rule book's words, and changes nothing."""
        before = self.game
        self.game = self.after(action)
        self.actions.append(action)
        if awaits_player(self.game):
            self.pauses.append(before)
            return
        self.log.add(self.game.copy())
        if before.phase == Phase.DEAL:
            self.turns = []
            self.deal_starts[self.game.table.deal_number] = len(self.actions) - 1
        elif pending(before).phase != Phase.SCORE:
            self.turns.append([*self.pauses, before, self.log.latest])
        self.pauses = []

    def take_back(self) -> None:
        """Undo the last action of the turn in play. The caller must know that it revealed no card."""
        self.game = self.pauses.pop()
        self.actions.pop()

    def record(self, names: Sequence[str]) -> dict[str, Any]:
        """Return the game record. It holds the decks, so it is only for a game that is over."""
        if self.phase != Phase.GAME_OVER:
            raise BadInput("A record shows every card, so it is given only when the game is over.")
        return {**self.log.record(), "strategies": list(names)}
