"""Collect the choices that a strategy meets, each with its facts and with the value of every answer.

The strategy plays each turn again on a copy, under a book that notes its choices. Then each choice is forced to each of
its answers in turn. A teacher's judge values the move that comes of it, either at once or after some rollouts.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING
from simcore.cards.packed import THREES, Ranks
from simcore.engine.batch import is_first_teams_turn
from simcore.engine.rulebook.discarding import discards
from simcore.engine.rulebook.going_out import empties_hand
from simcore.engine.rulebook.legality import judge_play
from simcore.engine.state import DRAW, FAULT, Action, Game, Move, Phase, Player
from simcore.engine.step import apply, finish_turn, strategy_action
from simcore.engine.stepper import pending_view
from simcore.engine.walker import Observer
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.execution.watching import walker_for, watch
from simcore.facts.reading import FACT_COUNT, FACTS
from simcore.jit import Row, inline, outline, row
from simcore.jit.blocks import ArrayOf
from simcore.jit.intrinsics import Closure, copy_bytes
from simcore.playbooks.actions import DECISIONS, DISCARDING, KEEP_A_PAIR, NATURALS_OF_RANK, NO, NO_LINE
from simcore.playbooks.assembling import new_book, note_every_choice
from simcore.playbooks.book import NOT_FORCED, Book
from simcore.playbooks.lines import Line
from simcore.playbooks.player import BOOK_PLAYER, follow_book
from simcore.plugins.seating import SeatedStrategy
from simcore.plugins.strategy import Strategy, Team
from simcore.search.memory import SeatedTable
from simcore.search.valuing import JudgeCode, appraise_play, value_ahead

_DECISION, _GAME, _DEAL, _TURN = range(4)
_ANSWERS = KEEP_A_PAIR + 1
_NOT_VALUED = 1e9
_LARGEST_FACT = 30_000.0


@dataclass(frozen=True)
class Choices:
    """The times that one decision came up. For a discard, each card that could be thrown has a row of its own."""

    facts: dict[str, NDArray[np.int16]]
    values: NDArray[np.float32]
    """By answer and row, how much better it is than the move that was made. A discard's stands under NO_LINE."""
    places: NDArray[np.int64]
    """The game, the deal and the turn of each row. A turn's discards lie together, in the order of preference."""
    games: float
    """The number of games in which these came up."""

    def __len__(self) -> int:
        return len(self.places)

    @staticmethod
    def joining(parts: Sequence["Choices"]) -> "Choices":
        facts = {name: np.concatenate([part.facts[name] for part in parts]) for name in FACTS}
        values = np.concatenate([part.values for part in parts], axis=1)
        places = np.concatenate([part.places for part in parts])
        return Choices(facts, values, places, sum(part.games for part in parts))


class Sampling(NamedTuple):
    """How many choices to note, and how to value them."""

    most_rows: Mapping[int, int]
    """By decision. Once it has this many, no more are noted."""
    rollouts: int = 0
    """How often each answer is played on, from the same hands with other stocks. With none, it is judged at once."""
    turns_ahead: int = 0


def choices_met(
    lines: Sequence[Line], teacher: Strategy, sampling: Sampling, matchup: Matchup, games: range
) -> dict[int, Choices]:
    """Return the choices that the first strategy meets with these lines on top, by decision."""
    rules, strategy = matchup.rules, matchup.first.members[0]
    loaded = LoadedMatchup(replace(matchup, first=Team.of(strategy.with_lines(lines))))
    loaded.game.table.keeps_history = True
    seated, table = SeatedStrategy(strategy, rules), SeatedTable(teacher, rules)
    book = new_book(lines, {}, seated.player)
    note_every_choice(book)
    most_rows = sum(sampling.most_rows.values()) + NO_CARD
    notes = _Notes(
        book=book,
        player=seated.player,
        judge=table.new_search().judge,
        sheet=book.memory,
        has_lines=bool(lines),
        rollouts=sampling.rollouts,
        turns_ahead=sampling.turns_ahead,
        room=[sampling.most_rows.get(decision, 0) for decision in range(len(DECISIONS))],
        facts=np.zeros((FACT_COUNT, most_rows), np.int16),
        values=np.zeros((_ANSWERS, most_rows), np.float32),
        places=np.zeros((most_rows, _TURN + 1), np.int64),
    )
    own_copy = notes.book
    own_copy.arrays = book.arrays
    _interpreted = Closure(follow_book, own_copy)
    notes.player.code, notes.player.params = (
        BOOK_PLAYER.in_width(rules.options.hand_and_foot).address(),
        own_copy.address,
    )
    watch(loaded, notes, games, guest=strategy.label)
    decisions = np.unique(notes.places[: notes.count, _DECISION]).tolist()
    return {decision: _choices(notes, decision, games) for decision in decisions}


def _choices(notes: "_Notes", decision: int, games: range) -> Choices:
    rows = np.flatnonzero(notes.places[: notes.count, _DECISION] == decision)
    facts = dict(zip(FACTS, notes.facts.take(rows, axis=1), strict=True))
    games_noted = (
        len(games) if notes.room[decision] > 0 else notes.places[rows[-1], _GAME] - games.start + 0.5
    )
    return Choices(facts, notes.values.take(rows, axis=1), notes.places[rows, _GAME:], games_noted)


class _Notes(Observer):
    """An observer that notes the first team's choices. Its methods are compiled."""

    label = "the notes on choices"

    book: Book
    player: Player
    """The strategy under `book`."""
    judge: JudgeCode
    sheet: ArrayOf("float32", 2, True)  # type: ignore[valid-type]
    has_lines: bool
    rollouts: int
    turns_ahead: int
    trial: Game
    turn: int
    room: Row[int] = row(len(DECISIONS))
    """How many more rows each decision may have."""
    count: int
    facts: ArrayOf("int16", 2, True)  # type: ignore[valid-type]
    values: ArrayOf("float32", 2, True)  # type: ignore[valid-type]
    places: ArrayOf("int64", 2, True)  # type: ignore[valid-type]

    def after_dealing(self, game: Game) -> None:
        self.turn = 0

    def before_turn(self, game: Game) -> None:
        self.turn += 1

    def follows_turn(self, game: Game) -> bool:
        return is_first_teams_turn(game)

    def before_action(self, game: Game, action: Action) -> None:
        if game.phase == Phase.TAKE or (game.phase == Phase.PLAY and not game.table.refused):
            _note_question(self, game)


PROGRAM = walker_for(_Notes)


@outline
def _note_question(notes: _Notes, game: Game) -> None:
    trace = notes.book.trace
    played = _move(notes, game, NOT_FORCED, NO_LINE)
    if played.passes:
        return
    choices, value = trace.count, _NOT_VALUED
    if game.phase == Phase.PLAY and notes.room[DISCARDING] > 0:
        value = _note_discards(notes, game, played)
    for number in range(choices):
        choice = trace.choices[number]
        if notes.room[choice.decision] <= 0:
            continue
        place = _new_row(notes, game, choice.decision)
        for fact in range(FACT_COUNT):
            notes.facts[fact, place] = _as_stored(choice.facts[fact])
        other, others_gain = played, 0.0
        for answer in range(_ANSWERS if choice.decision == NATURALS_OF_RANK else NO + 1):
            move = _move(notes, game, number, answer)
            if move == played or move.passes:
                continue
            if move != other:
                value = _value(notes, game, played) if value == _NOT_VALUED else value
                other, others_gain = move, _value(notes, game, move) - value
            notes.values[answer, place] = others_gain


@outline
def _move(notes: _Notes, game: Game, forced_choice: int, forced_answer: int) -> Move:
    """Return the move that the book makes from here. An illegal one comes back as a pass."""
    trace, seat = notes.book.trace, game.table.seat
    trace.is_on, trace.count, trace.forced_choice, trace.forced_answer = True, 0, forced_choice, forced_answer
    notes.trial = game
    notes.trial.players[seat] = notes.player
    copy_bytes(notes.player.scratch, game.players[seat].scratch, notes.player.scratch_bytes)
    action, take = strategy_action(notes.trial), NOTHING
    trace.is_on = False
    if game.phase == Phase.TAKE:
        if not action.laid:
            return DRAW
        apply(notes.trial, action)
        action, take = strategy_action(notes.trial), action.laid
    if notes.trial.ending == FAULT or judge_play(pending_view(notes.trial), action.laid, action.choice):
        return Move(NOTHING, NOTHING, NO_CARD, passes=True)
    return Move(take, action.laid, action.choice)


@outline
def _value(notes: _Notes, game: Game, move: Move) -> float:
    view, trial = pending_view(game), notes.trial
    if not notes.rollouts:
        return appraise_play(notes.judge, view, move).value
    total = 0.0
    for rollout in range(notes.rollouts):
        notes.trial = game
        trial.shuffle_key += rollout
        apply(trial, Action(move.take, 0) if game.phase == Phase.TAKE else Action(move.meld, move.discard))
        finish_turn(trial)
        total += value_ahead(notes.judge, trial, view, game.result.turns, notes.turns_ahead)
    return total / notes.rollouts


@inline
def _note_discards(notes: _Notes, game: Game, played: Move) -> float:
    """Note each card that could be thrown, from the facts on the book's sheet. Return the value of `played`."""
    after = pending_view(game).after(played.meld)
    allowed = discards(after)
    if empties_hand(after) or len(allowed) < 2:
        return _NOT_VALUED
    value = _value(notes, game, played)
    # Where lines have chosen the discard, the strategy's own preference is taken to be that of `plain`.
    preferred = Ranks.of((allowed & THREES).highest if notes.has_lines else played.discard)
    for is_rest in range(2):
        for card in allowed - preferred if is_rest else allowed & preferred:
            place = _new_row(notes, game, DISCARDING)
            for fact in range(FACT_COUNT):
                notes.facts[fact, place] = _as_stored(notes.sheet[fact, card])
            if card != played.discard:
                notes.values[NO_LINE, place] = _value(notes, game, Move(NOTHING, played.meld, card)) - value
    return value


@inline
def _as_stored(fact: float) -> int:
    return int(min(max(fact, -_LARGEST_FACT), _LARGEST_FACT))


@inline
def _new_row(notes: _Notes, game: Game, decision: int) -> int:
    place = notes.count
    notes.count += 1
    notes.room[decision] -= 1
    notes.places[place, _DECISION], notes.places[place, _GAME] = decision, game.number
    notes.places[place, _DEAL], notes.places[place, _TURN] = game.table.deal_number, notes.turn
    return place
