"""Collect the decisions in which a strategy and a teacher disagree, and say in words how they do."""

import functools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from simcore.advice.decisions import Decisions
from simcore.engine.state import FAULT, Game, Move
from simcore.engine.view import view_of
from simcore.execution import failures
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.jit import compiled
from simcore.notation.position.reading import Position
from simcore.notation.position.recorded import position_in
from simcore.observers.disagreement_games import Disagreements, find_disagreements
from simcore.observers.disagreement_words import in_words
from simcore.plugins.strategy import Strategy
from simcore.rules.loading import Rules
from simcore.search.memory import SeatedTable

PROGRAM: dict[Callable[..., None], str] = {find_disagreements: "the comparison with expert"}


class Disagreement(NamedTuple):
    """One decision that the teacher would have made otherwise."""

    kind: str
    habit: str
    """What the strategy does, such as "takes piles of three cards or fewer that expert leaves"."""
    loss: float
    """What the teacher's judge takes it to cost, in about the spread of a deal's margin."""
    game_number: int
    turn: int
    game: Game
    drawn: bool
    played: Move
    better: Move

    def position(self, rules: Rules) -> Position:
        """Return the position as the seat knew it."""
        return position_in(self.game, rules, self.drawn, self.played)


def disagreements_in(matchup: Matchup, teacher: Strategy, games: range) -> Iterator[Disagreement]:
    """Yield where the teacher, which needs a judge, disagrees with the matchup's first team in these games."""
    loaded = LoadedMatchup(matchup)
    loaded.game.table.keeps_history = True
    table = SeatedTable(teacher, matchup.rules)
    notes = Disagreements(teacher=table.first_player, judge=table.new_search().judge)
    for number in games:
        play = functools.partial(compiled(find_disagreements), loaded.batch, notes, number)
        failures.play_supervised(loaded, play, lambda: number)  # noqa: B023
        if loaded.game.ending == FAULT:
            raise failures.illegal_move(loaded, number)
        for index in range(notes.count):
            found = notes.found[index]
            game, played, better = found.game.copy(), found.played, found.better
            view = view_of(game)
            kind = Decisions(view, found.drawn, hidden_pile=0).kind_of_difference(played, better)
            habit = in_words(kind, view, played, better).replace("the teacher", teacher.name)
            yield Disagreement(kind, habit, found.loss, number, found.turn, game, found.drawn, played, better)
