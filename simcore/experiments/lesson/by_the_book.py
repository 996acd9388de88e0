"""Find what a playbook does in a position, and which of its lines make it do so."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from simcore.advice.decisions import DISCARD, GOING_OUT, PILE, Decisions
from simcore.engine.state import DRAW, Game, Move, Phase
from simcore.engine.step import finish_turn, strategy_action
from simcore.engine.stepper import enter_turn
from simcore.messages.text import listed
from simcore.notation.plays import Play
from simcore.notation.position.position import Position
from simcore.playbooks import actions
from simcore.playbooks.lines import Line
from simcore.plugins.loading import PLAIN, load_strategy
from simcore.plugins.seating import SeatedStrategy
from simcore.rules.loading import Rules

# The lines that can settle each kind of decision. Those about laying settle the others.
_DECIDED_BY = {PILE: (actions.PILE,), GOING_OUT: (actions.GOING_OUT,), DISCARD: (actions.DISCARDING,)}


class Ruling(NamedTuple):
    """How a playbook answers one decision."""

    answer: str
    places: list[int]
    """The places of the lines without any one of which it would answer otherwise. With none, its defaults decide."""


def cited(places: Sequence[int]) -> str:
    """Return a sentence that points to the lines in these places of a printed playbook."""
    return f"See {'line' if len(places) == 1 else 'lines'} {listed(place + 1 for place in places)}."


class ByTheBook:
    """A playbook, seated once with all its lines and once without each."""

    def __init__(self, lines: Sequence[Line], rules: Rules) -> None:
        self.lines = lines
        self._rules = rules
        self._without = functools.cache(self._seated_without)

    def ruling(self, position: Position, dealt: Game, kind: str) -> Ruling:
        """Return the playbook's ruling. `dealt` is the position with any cards in the hidden places."""
        decisions = Decisions(position.view, position.drawn, position.hidden_pile)

        def answer_without(place: int | None) -> str:
            answers = decisions.answers(self._play(position, dealt, place))
            return (answers.get(kind) or next(iter(answers.values()))).order

        answer, deciding = answer_without(None), _DECIDED_BY.get(kind, actions.LAYING)
        places = [place for place, line in enumerate(self.lines) if line.decision in deciding]
        return Ruling(answer, [place for place in places if answer_without(place) != answer])

    def _seated_without(self, left_out: int | None) -> SeatedStrategy:
        lines = [line for place, line in enumerate(self.lines) if place != left_out]
        return SeatedStrategy(load_strategy(PLAIN).with_lines(lines), self._rules)

    def _play(self, position: Position, dealt: Game, left_out: int | None) -> Play:
        game = dealt.copy()
        for seat in range(self._rules.options.players):
            game.players[seat] = self._without(left_out).player
        enter_turn(game, position.drawn)
        if game.phase == Phase.TAKE:
            take = strategy_action(game).laid
            return position.play(Move(take, DRAW.meld, DRAW.discard))
        finish_turn(game)
        return position.play(game.move)
