"""Collect the decisions in which a strategy and a teacher disagree.

The teacher plays each of the first strategy's turns again on a copy, and its judge says what the difference is worth.
"""

import functools
from collections.abc import Iterator

from simcore.advice.decisions import Decisions
from simcore.engine.batch import is_first_teams_turn
from simcore.engine.state import DRAW, Action, Game, Move, Player
from simcore.engine.step import apply, finish_turn, start_turn, strategy_action
from simcore.engine.stepper import DRAW_FROM_STOCK
from simcore.engine.view import view_of
from simcore.engine.walker import Observer
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.execution.watching import walker_for, watch_in_parts
from simcore.jit import Block, Row, outline, row
from simcore.notation.plays import Play
from simcore.notation.position.position import Position
from simcore.notation.position.recorded import position_in
from simcore.plugins.strategy import Strategy
from simcore.rules.loading import Rules
from simcore.search.memory import SeatedTable
from simcore.search.valuing import JudgeCode, appraise_play

_MOST_NOTES = 128
# A difference that the judge values at less than this is not worth a word.
_LEAST_LOSS = 0.015


class Disagreement:
    """One decision that the teacher would have made otherwise.

    Few of a game's many are ever looked at closely, so each is put into words only when that is asked for.
    """

    def __init__(self, note: "_Note") -> None:
        self._note = note
        self.game, self.turn, self.drawn = note.game, note.turn, note.drawn
        self.game_number, self.deal_number = self.game.number, self.game.table.deal_number
        self.place = (self.game_number, self.deal_number, self.turn)
        self.loss = note.loss
        """What the teacher's judge takes it to cost, in about the spread of a deal's margin."""

    @functools.cached_property
    def played(self) -> Play:
        return Play.of(self._note.played, self.game.table)

    @functools.cached_property
    def better(self) -> Play:
        return Play.of(self._note.better, self.game.table)

    @functools.cached_property
    def _decisions(self) -> Decisions:
        return Decisions(view_of(self.game), self.drawn, hidden_pile=0)

    @functools.cached_property
    def kind(self) -> str:
        return self._decisions.kind_of_difference(self.played, self.better)

    @property
    def answer(self) -> str:
        """The teacher's answer to that decision, such as "take the pile"."""
        answer = self._decisions.answers(self.better).get(self.kind)
        return answer.order if answer else ""

    def position(self, rules: Rules) -> Position:
        """Return the position as the seat knew it."""
        return position_in(self.game, rules, self.drawn, self.played)


def disagreements_in(
    matchup: Matchup, teacher: Strategy, games: range, least_loss: float = _LEAST_LOSS
) -> Iterator[Disagreement]:
    """Yield where the teacher, which needs a judge, disagrees with the matchup's first team in these games."""
    loaded = LoadedMatchup(matchup)
    loaded.game.table.keeps_history = True
    table = SeatedTable(teacher, matchup.rules)
    notes = _Teacher(player=table.first_player, judge=table.new_search().judge, least_loss=least_loss)
    for _ in watch_in_parts(loaded, notes, games):
        yield from (Disagreement(notes.found[index].copy()) for index in range(notes.count))
        notes.count = 0


class _Note(Block):
    """A `Disagreement` as compiled code finds it."""

    game: Game
    turn: int
    drawn: bool
    played: Move
    better: Move
    loss: float


class _Teacher(Observer):
    """An observer that notes each disagreement with the first team. Its methods are compiled."""

    label = "the comparison with the teacher"

    player: Player
    judge: JudgeCode
    least_loss: float
    turn: int
    """The number of the turn in its deal, from 1."""
    before: Game
    trial: Game
    count: int
    found: Row[_Note] = row(_MOST_NOTES)

    def after_dealing(self, game: Game) -> None:
        self.turn = 0

    def before_turn(self, game: Game) -> None:
        self.turn += 1
        self.before = game

    def after_turn(self, game: Game) -> None:
        # A partner's answer may have forced the move, and a pass is the end of the deal.
        if is_first_teams_turn(self.before) and not game.partner_answer and not game.move.passes:
            _compare(self, game.move)

    def is_full(self) -> bool:
        return self.count == _MOST_NOTES


PROGRAM = walker_for(_Teacher)


@outline
def _compare(notes: _Teacher, played: Move) -> None:
    before = notes.before
    for seat in range(before.table.rules.players):
        before.players[seat] = notes.player
    start_turn(before, played.keep_three)
    take = strategy_action(before).laid
    drawn = not take and not played.take
    if drawn:
        apply(before, DRAW_FROM_STOCK)

    better = DRAW
    if drawn or take:
        notes.trial = before
        if take:
            apply(notes.trial, Action(take, 0))
        finish_turn(notes.trial)
        better = notes.trial.move
    decided = played if drawn or played.take else DRAW
    view = view_of(before)
    loss = appraise_play(notes.judge, view, better).value - appraise_play(notes.judge, view, decided).value
    if loss >= notes.least_loss:
        found = notes.found[notes.count]
        notes.count += 1
        found.game = before
        found.turn, found.drawn, found.loss = notes.turn, drawn, loss
        found.played, found.better = decided, better
