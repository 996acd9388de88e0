"""One game of a `BatchEnv`, in PettingZoo's interface for agents that take turns."""

import operator
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from simcore.actions.arrays import as_mask, why_forbidden
from simcore.actions.catalogue import ACTION_COUNT
from simcore.actions.desk import ACT_AT_DESK, NO_QUESTION, Desk, give_sheet
from simcore.engine.state import Game, Phase
from simcore.engine.stepper import pending_view
from simcore.engine.view import view_of
from simcore.environment.batch_env import BatchEnv
from simcore.execution.failures import lines_of_view, place_of
from simcore.messages.errors import BadInput
from simcore.messages.text import quote

Observation = dict[str, NDArray[Any]]
_LARGEST = np.finfo(np.float32).max


class OneGame(BatchEnv):
    """A batch of one game, which stays as it ended."""

    _restarts = False


class CanastaEnv(AECEnv):  # type: ignore[misc]
    """A game of Canasta or of Hand and Foot. An agent often acts several times in a row."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "canasta_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, batch: OneGame, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise BadInput(f"render_mode can be 'ansi', 'human' or None, not {quote(render_mode)}.")
        self.render_mode = render_mode
        self._batch, self._games = batch, batch._games
        self.action_names, self.observation_names = batch.action_names, batch.observation_names
        self._agent_in_seat = [f"player_{seat}" for seat in range(batch.players)]
        lineup = self._games.seating.lineup
        self._seat_of = {agent: seat for seat, agent in enumerate(self._agent_in_seat) if not lineup[seat]}
        self.possible_agents = list(self._seat_of)
        self.action_spaces = {agent: spaces.Discrete(ACTION_COUNT) for agent in self._seat_of}
        self.observation_spaces = {agent: self._new_observation_space() for agent in self._seat_of}
        self.agents: list[str] = []
        self._next_rotation = 0
        self._desk = Desk()
        self._watchers_row = give_sheet(self._desk, self._games.seating.rules.options)

    def _new_observation_space(self) -> spaces.Dict:
        observation = spaces.Box(-_LARGEST, _LARGEST, (len(self.observation_names),), np.float32)
        return spaces.Dict(observation=observation, action_mask=spaces.Box(0, 1, (ACTION_COUNT,), np.int8))

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        """Start the next game, or the first game of a seed."""
        if seed is not None:
            self._batch._use_seed(seed)
            self._next_rotation = 0
        while True:  # A game that ends before any agent has acted is passed over.
            self._batch._start(self._next_rotation)
            self._next_rotation += 1
            if self._games.allowed[0]:
                break
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self._agent_in_seat[self._games.seats.item(0)]

    def step(self, action: Any) -> None:
        """Take the selected agent's action. If it is not allowed, raise `BadInput` and change nothing."""
        if not self.agents:
            raise BadInput("No game is in play. Call reset().")
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        games = self._games
        games.actions[0] = self._checked(action)
        self._batch._play_to_caller()
        if games.done.item(0):
            for agent, seat in self._seat_of.items():
                self.rewards[agent] = games.rewards.item(0, seat % self._batch.sides)
                self.terminations[agent] = True
            self._accumulate_rewards()
        else:
            self.agent_selection = self._agent_in_seat[games.seats.item(0)]
        if self.render_mode == "human":
            self.render()

    def _checked(self, action: Any) -> int:
        self._batch._refuse_unless_ready()
        allowed = self._games.allowed.item(0)
        try:
            number = operator.index(action)
        except TypeError:
            cause = f"{quote(action)}. Give one whole number."
        else:
            if number >= 0 and allowed >> number & 1:
                return number
            cause = why_forbidden(number, allowed)
        raise BadInput(f"In {place_of(self._game)}, step was given {cause}")

    @property
    def _game(self) -> Game:
        return self._games.place(0).game

    def observe(self, agent: str) -> Observation:
        """Return what an agent knows. Its mask is empty unless the game waits for it."""
        games, seat = self._games, self._seat_of[agent]
        if seat == games.seats.item(0) and games.allowed.item(0):
            return {
                "observation": games.observations[0].copy(),
                "action_mask": as_mask(games.allowed)[0].view(np.int8),
            }
        self._desk.set_out(NO_QUESTION, view_of(self._seen_from(seat)))
        ACT_AT_DESK(self._desk, -1)
        return {"observation": self._watchers_row.copy(), "action_mask": np.zeros(ACTION_COUNT, np.int8)}

    def _seen_from(self, seat: int) -> Game:
        """Return a copy of the game with this seat in turn, and with any take that all have seen on the table."""
        game = self._game.copy()
        table, view = game.table, pending_view(game)
        if view.took and not table.rules.hand_and_foot:
            taker = (
                view.seat
                if game.phase != Phase.PERMIT
                else (view.seat - table.rules.sides) % table.rules.players
            )
            threes = game.taken_pile.only(table.rules.bonus_threes)
            game.hands[taker] += game.taken_pile - threes
            game.hands[taker] -= game.move.take.cards
            table.sides[view.side].melds = view.melds
        for index in range(table.rules.players):
            table.seats[index].hand_size = game.hands[index].size
        table.seat, table.side, table.refused = seat, seat % table.rules.sides, False
        return game

    def suggest(self, strategy: str = "expert") -> int:
        """Return the action that a strategy would take in the selected agent's seat."""
        if not self._games.allowed.item(0):
            raise BadInput("No game is in play. Call reset().")
        return int(self._batch.suggest(strategy)[0])

    def record(self) -> dict[str, Any]:
        """Return the record of the game that has just ended."""
        return self._batch.record(0)

    def render(self) -> str | None:
        """Show the position of the seat in turn as text."""
        game = self._game
        text = "\n".join([place_of(game).capitalize(), *lines_of_view(pending_view(game))])
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""
