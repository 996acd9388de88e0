"""Lay out the memory in which a strategy's positions are searched and rolled out."""

import functools
from collections.abc import Callable
from typing import Any

from simcore.engine.state import Player
from simcore.engine.table_rules import table_rules
from simcore.hands.model import HAND_MODEL, HandModel, blank_hand_model
from simcore.jit.intrinsics import Closure
from simcore.plugins.loading import load_strategy
from simcore.plugins.seating import SeatedStrategy
from simcore.plugins.strategy import Strategy
from simcore.rules.loading import Rules
from simcore.search.halving import Search
from simcore.search.rollouts import Decision
from simcore.search.valuing import JudgeCode

_USUAL_READER = "expert"


def hand_model_for(strategy: Strategy, rules: Rules) -> HandModel:
    """Return the strategy's own hand model if it has learned one, and else `expert`'s."""
    for reader in (strategy, load_strategy(_USUAL_READER)):
        net = reader.net_for(rules)
        if net and HAND_MODEL in net.tables and net.tables[HAND_MODEL].any():
            return net.tables[HAND_MODEL]
    return blank_hand_model()


class SeatedTable:
    """One strategy in every seat. The blocks that this fills hold raw addresses, so keep it while they are used."""

    def __init__(self, strategy: Strategy, rules: Rules) -> None:
        self._strategy = strategy
        self._rules = rules
        self._seated = [SeatedStrategy(strategy, rules) for _ in range(rules.options.players)]
        self._judging: list[tuple[SeatedStrategy, Closure]] = []

    @functools.cached_property
    def hand_model(self) -> HandModel:
        return hand_model_for(self._strategy, self._rules)

    @property
    def first_player(self) -> Player:
        return self._seated[0].player

    def sit_down(self, decision: Decision) -> None:
        """Put the rules and the players into a decision's position."""
        position = decision.dealer.position
        position.table.rules = table_rules(self._rules.options)
        for seat, seated in enumerate(self._seated):
            position.players[seat] = seated.player
        decision.game = decision.dealer.dealt = position

    def new_search(self) -> Search:
        """Return the memory for searches at this table."""
        memory = Search(hand_model=self.hand_model)
        self.sit_down(memory.decision)
        plugin = self._strategy.plugin
        if plugin.judge:
            memory.judge = JudgeCode(
                exists=True,
                play=plugin.compile(self._rules.options, entry=1),
                play_params=self._params_for(plugin.judge.play),
                outcome=plugin.compile(self._rules.options, entry=2),
                outcome_params=self._params_for(plugin.judge.outcome),
            )
        return memory

    def _params_for(self, function: Callable[..., Any]) -> int:
        """Return the address of new `params`, by which the interpreter finds this function."""
        seated = SeatedStrategy(self._strategy, self._rules)
        self._judging.append((seated, Closure(function, seated.params)))
        return seated.params.address
