"""Play many games side by side, each as far as the next small action of a caller. This module is compiled.

A *room* has a *place* for each game. In some seats the caller plays, and in the others the strategies of a `Batch`. A
seated strategy has one scratch memory, so each place keeps a copy of its own, and lends it for as long as that
strategy plays there. `lockstep` drives rooms from Python.
"""

from dataclasses import dataclass

from simcore.actions.completion import Trail
from simcore.actions.draft import BLANK, Draft, ends_decision
from simcore.actions.mask import allowed_actions
from simcore.actions.observation import Sheet, observe
from simcore.engine.batch import MAX_BATCH, Batch, keep_result, start_numbered_game
from simcore.engine.game import share_of_game
from simcore.engine.state import (
    FAULT,
    IN_PLAY,
    Game,
    Phase,
    Player,
)
from simcore.engine.step import advance, apply, strategy_action
from simcore.engine.stepper import PROCEED, awaits_player, pending, pending_view
from simcore.execution.fetching import fetch_cards, fetch_table
from simcore.jit import Block, Row, Value, inline, outline, row
from simcore.jit.blocks import ArrayOf
from simcore.jit.intrinsics import clear_bytes, copy_bytes, popcount, prefetch, trailing_zeros
from simcore.rules.options import MAX_PLAYERS

ROOM_SIZE = MAX_BATCH
NO_ACTION = -1
"""Given in place of an action, this leaves a game as it is."""


@dataclass(frozen=True, slots=True)
class Span(Value):
    """A game's number, and the rounds in which it was given actions. A round is one call of `play_room`."""

    number: int
    first_round: int
    end_round: int


class Place(Block):
    """One game, and the decision that the caller is in the middle of."""

    draft: Draft
    allowed: int
    """The set of the actions that the caller may take. It is empty if the game waits for no caller."""
    decisions: int
    """How many decisions the caller has finished in this place."""
    reported_totals: Row[int] = row(MAX_PLAYERS)
    """Each side's total, as far as its points have been given out."""
    first_round: int
    """The first round that can give the present game an action."""
    finished: Span
    """The latest game that was reported as done. Its `end_round` is 0 if there is none."""
    game: Game


class Exchange(Sheet):
    """The arrays through which the caller and the games of all rooms talk. Each has a row for each game."""

    actions: ArrayOf("int64", 1, True)  # type: ignore[valid-type]
    allowed: ArrayOf("int64", 1, True)  # type: ignore[valid-type]
    seats: ArrayOf("int64", 1, True)  # type: ignore[valid-type]
    callers: ArrayOf("int64", 1, True)  # type: ignore[valid-type]
    """The caller for which each game waits, or -1."""
    done: ArrayOf("bool", 1, True)  # type: ignore[valid-type]
    rewards: ArrayOf("float32", 2, True)  # type: ignore[valid-type]
    points: ArrayOf("int64", 2, True)  # type: ignore[valid-type]
    columns: int
    """The length of an observation."""


class Room(Block):
    """Some games, and how they are to be played."""

    size: int
    first_row: int
    """The row of its first place in the `Exchange`."""
    stride: int
    """A place goes on to the game whose number is this much higher. With 0, it leaves its result in the batch."""
    skips_forced: bool
    """Whether an action that is the only one allowed is taken without asking."""
    pauses_between_turns: bool
    """Whether a game also stops after each dealing, turn and scoring, with nothing allowed."""
    memory: int
    """The address of the places' copies of scratch memory. Each seat of each place has `memory_bytes`."""
    memory_bytes: int
    rounds: int
    """How many rounds have begun."""
    current: int
    """The place that is being played. After an illegal move or an exception, it is the one at fault."""
    trail: Trail
    places: Row[Place] = row(ROOM_SIZE)


_BEFORE_GAME = Place.layout["game"].offset


def caller_in_seat(caller: int) -> Player:
    """Return the `Player` that stands for one of the callers, which are counted from 0. This is not compiled."""
    return Player(strategy_index=~caller)


@inline
def _is_caller(game: Game, seat: int) -> bool:
    return game.players[seat].strategy_index < 0


def start_games(room: Room, batch: Batch, first: int, spacing: int) -> None:
    """Put a game in each place, not yet dealt. The first has the number `first`, and the others follow evenly."""
    room.rounds = 0
    for index in range(room.size):
        room.places[index].finished = Span(0, 0, 0)
        room.places[index].game.ending = IN_PLAY
        room.places[index].game.table.rules = batch.game.table.rules
        room.places[index].game.table.keeps_history = True
        _start(room, batch, index, first + index * spacing)


@inline
def _start(room: Room, batch: Batch, index: int, number: int) -> None:
    place = room.places[index]
    start_numbered_game(batch, place.game, number)
    place.draft, place.allowed, place.first_round = BLANK, 0, room.rounds
    for side in range(place.game.table.rules.sides):
        place.reported_totals[side] = place.game.table.sides[side].total
    seats = place.game.table.rules.players
    clear_bytes(room.memory + index * seats * room.memory_bytes, seats * room.memory_bytes)


def play_room(room: Room, batch: Batch, exchange: Exchange) -> bool:
    """Take each place's action, play on to the caller's next, and write the row. Return False on an illegal move."""
    room.rounds += 1
    for index in range(room.size):
        room.current = index
        place, line = room.places[index], room.first_row + index
        game = place.game
        later = room.places[min(index + 2, room.size - 1)]
        prefetch(later, 0, _BEFORE_GAME)
        fetch_table(later.game, game.table.rules)
        fetch_cards(room.places[min(index + 1, room.size - 1)].game, game.table.rules)
        has_acted = exchange.actions[line] != NO_ACTION
        if has_acted:
            _take_action(place, exchange.actions[line])
        if has_acted or not place.allowed:
            _play_on(room, batch, index, not has_acted)
        if has_acted and not exchange.done[line]:
            _write_outcome(exchange, line, place, room.rounds)
        # A game that ends before the caller has had a choice is passed over.
        while room.stride and game.phase == Phase.GAME_OVER:
            _start(room, batch, index, game.number + room.stride)
            _play_on(room, batch, index, True)
        if game.ending == FAULT:
            return False
        exchange.allowed[line], exchange.seats[line] = place.allowed, game.table.seat
        exchange.callers[line] = ~game.players[game.table.seat].strategy_index if place.allowed else -1
        if place.allowed:
            observe(exchange, line * exchange.columns, pending_view(game), game.phase, place.draft)
    return True


@inline
def _take_action(place: Place, action: int) -> None:
    if ends_decision(action):
        apply(place.game, place.draft.ended_by(action))
        place.draft = BLANK
        place.decisions += 1
    else:
        place.draft = place.draft.plus(pending_view(place.game), action)


@outline
def _play_on(room: Room, batch: Batch, index: int, must_move: bool) -> None:
    """Play until the caller has a choice, and set `allowed`. With `must_move`, a paused game leaves its pause."""
    place = room.places[index]
    game = place.game
    place.allowed, has_lent = 0, False
    while game.ending != FAULT and game.phase != Phase.GAME_OVER:
        if room.pauses_between_turns and not must_move and not awaits_player(game):
            break
        must_move = False
        phase = pending(game).phase
        if phase in (Phase.DEAL, Phase.SCORE):
            advance(game)
            if game.phase == Phase.GAME_OVER and not room.stride:
                keep_result(batch, game, index)
        elif _is_caller(game, game.table.seat):
            if phase == Phase.TURN:
                apply(game, PROCEED)
                continue
            place.allowed = allowed_actions(pending_view(game), phase, place.draft, room.trail)
            if not room.skips_forced or popcount(place.allowed) > 1:
                break
            _take_action(place, trailing_zeros(place.allowed))
            place.allowed = 0
        else:
            if room.memory_bytes and not has_lent:
                _swap_memory(room, index, True)
                has_lent = True
            _let_strategy_play(game, phase)
    if has_lent:
        _swap_memory(room, index, False)


@inline
def _let_strategy_play(game: Game, phase: int) -> None:
    """Play a whole turn at full speed, unless it might put a question to the caller."""
    rules = game.table.rules
    partner = (game.table.seat + rules.sides) % rules.players
    if phase == Phase.TURN and not _is_caller(game, partner):
        advance(game)
    else:
        apply(game, strategy_action(game))


@outline
def _swap_memory(room: Room, index: int, lends: bool) -> None:
    game = room.places[index].game
    seats = game.table.rules.players
    for seat in range(seats):
        player, kept = game.players[seat], room.memory + (index * seats + seat) * room.memory_bytes
        copy_bytes(player.scratch if lends else kept, kept if lends else player.scratch, player.scratch_bytes)


@inline
def _write_outcome(exchange: Exchange, line: int, place: Place, rounds: int) -> None:
    """Add what an action has led to. The caller clears these arrays."""
    game = place.game
    sides = game.table.rules.sides
    for side in range(sides):
        total = game.table.sides[side].total
        exchange.points[line, side] += total - place.reported_totals[side]
        place.reported_totals[side] = total
    if game.phase == Phase.GAME_OVER:
        exchange.done[line], place.finished = True, Span(game.number, place.first_round, rounds)
        for side in range(sides):
            exchange.rewards[line, side] = share_of_game(game, side) - 1 / sides
