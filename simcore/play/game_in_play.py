"""`GameInPlay`: a game that goes on one action at a time, and keeps its own log.

It is wholly given by its rules, its seed and its actions. The bots' actions are among those, so a stored game
comes back the same even after the bots have changed.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from simcore.engine.batch import Batch, start_numbered_game
from simcore.engine.dealing import shuffle_to
from simcore.engine.decisions import Action
from simcore.engine.drivers import strategy_action
from simcore.engine.game import score_of, totals_of, winner
from simcore.engine.state import FAULT, Game, Phase
from simcore.engine.stepper import apply, awaits_player, pending
from simcore.engine.table_rules import table_rules
from simcore.execution.recording import DealLog, TurnLog
from simcore.jit import Block, compiled
from simcore.messages.errors import BadInput
from simcore.notation.explanations import explain
from simcore.plugins.seating import SeatedStrategy
from simcore.plugins.strategy import Strategy
from simcore.rules.loading import Rules
from simcore.rules.stored import changes_to_store

_APPLY, _DECIDE = range(2)


class _Step(Block):
    action: Action


def step(game: Game, passed: _Step, task: int) -> None:
    """Apply the action that is passed, or else pass back the action of the strategy in turn. This is compiled."""
    if task == _DECIDE:
        passed.action = strategy_action(game)
        return
    is_dealing = pending(game).phase == Phase.DEAL
    apply(game, passed.action)
    if is_dealing:
        shuffle_to(game, game.table.rules.deck_size)  # A record lists the whole deck.


def _run_step(game: Game, passed: _Step, task: int) -> None:
    compiled(step, "the table")(game, passed, task)


class GameInPlay:
    """A game, with a strategy in every seat. That in a person's seat only gives hints."""

    def __init__(
        self, rules: Rules, lineup: Sequence[Strategy], seed: int, actions: Iterable[Action] = ()
    ) -> None:
        self.rules = rules
        self.actions: list[Action] = []
        self.deals: list[DealLog] = []
        self._seated = [SeatedStrategy(strategy, rules) for strategy in lineup]
        batch = Batch(seed=seed, lineup=[seated.player for seated in self._seated])
        batch.game.table.rules = table_rules(rules.options)
        batch.game.table.keeps_history = True
        start_numbered_game(
            batch, seed % rules.options.players * rules.options.sides
        )  # This picks who starts.
        self.game = batch.game.copy()
        self.pauses: list[Game] = []
        """The game as it stood before each action of the turn in play."""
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
        passed = _Step()
        _run_step(self.game if game is None else game, passed, _DECIDE)
        return passed.action

    def after(self, action: Action, game: Game | None = None) -> Game:
        """Return a copy of this game, or of another copy, with the action applied. Refuse one that is illegal."""
        trial = (self.game if game is None else game).copy()
        _run_step(trial, _Step(action=action), _APPLY)
        if trial.ending == FAULT:
            table = trial.table
            raise BadInput(explain(trial.fault, self.rules.options, table.sides[table.side].minimum))
        return trial

    def apply(self, action: Action) -> None:
        """Play an action. An illegal one is refused in the rule book's words, and changes nothing."""
        phase, before = self.phase, self.game
        self.game = self.after(action)
        self.actions.append(action)
        if phase == Phase.DEAL:
            self.deals.append(DealLog(self.game.copy()))
        elif phase != Phase.SCORE:
            self.pauses.append(before)
            if not awaits_player(self.game):
                self._log_turn()

    def take_back(self) -> None:
        """Undo the last action of the turn in play. The caller must know that it revealed no card."""
        self.game = self.pauses.pop()
        self.actions.pop()

    def record(self, names: Sequence[str]) -> dict[str, Any]:
        """Return the game record. It holds the decks, so it is only for a game that is over."""
        if self.phase != Phase.GAME_OVER:
            raise BadInput("A record shows every card, so it is given only when the game is over.")
        return {
            "strategies": list(names),
            "rules": self.rules.preset,
            "set": changes_to_store(self.rules),
            "start_scores": [0] * self.rules.options.sides,
            "deals": [deal.record() for deal in self.deals],
            "scores": self.totals,
            "winner": winner(self.game),
        }

    def _log_turn(self) -> None:
        deal = self.deals[-1]
        deal.turns.append(TurnLog(self.game.move, self.pauses[0], self.game.copy()))
        self.pauses = []
        if self.phase == Phase.SCORE:
            deal.scores = [score_of(self.game, side) for side in range(self.rules.options.sides)]
