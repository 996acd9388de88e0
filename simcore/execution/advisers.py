"""Ask a strategy which small action it would take in each place of a room. This module is compiled."""

from simcore.actions.catalogue import FIRST_DISCARD
from simcore.actions.completion import first_step_to_finish
from simcore.actions.following import OFF_COURSE, action_toward
from simcore.engine.decisions import DISCARD_ONLY, consult
from simcore.engine.state import FAULT, Action, Game, Player
from simcore.engine.step import apply, strategy_action
from simcore.engine.stepper import pending_view
from simcore.execution.rooms import NO_ACTION, ROOM_SIZE, Place, Room
from simcore.jit import Block, Row, inline, outline, row
from simcore.jit.blocks import ArrayOf
from simcore.jit.intrinsics import clear_bytes, copy_bytes, trailing_zeros
from simcore.rules.options import MAX_PLAYERS


class Advice(Block):
    """What an adviser has told one place. It has random numbers of its own, so asking it changes no game."""

    is_current: bool
    """Whether it has advised in the game of this `number`, since the room's games were started."""
    number: int
    decision: int
    """The place's count of decisions when `answer` was chosen."""
    answer: Action
    random_counts: Row[int] = row(MAX_PLAYERS)


class Adviser(Block):
    """A strategy that suggests actions to the places of one room."""

    player: Player
    memory: int
    """The address of a copy of its scratch memory for each seat of each place."""
    actions: ArrayOf("int64", 1, True)  # type: ignore[valid-type]
    """The suggestions. Only those rows are filled that do not hold NO_ACTION beforehand."""
    trial: Game
    """If its answer in the room's current place is illegal, this is a copy of the game with that answer played."""
    advice: Row[Advice] = row(ROOM_SIZE)


def suggest_actions(room: Room, adviser: Adviser) -> bool:
    """Write the action that the adviser would take in each place. Return False if its answer is illegal."""
    for index in range(room.size):
        line = room.first_row + index
        if adviser.actions[line] != NO_ACTION:
            room.current = index
            adviser.actions[line] = _suggestion(room, adviser, index)
            if adviser.actions[line] == OFF_COURSE:
                return False
    return True


@inline
def _suggestion(room: Room, adviser: Adviser, index: int) -> int:
    place, advice = room.places[index], adviser.advice[index]
    game = place.game
    if not advice.is_current or advice.number != game.number:
        advice.is_current, advice.number, advice.decision = True, game.number, -1
        seats, scratch_bytes = game.table.rules.players, adviser.player.scratch_bytes
        clear_bytes(adviser.memory + index * seats * scratch_bytes, seats * scratch_bytes)
        for seat in range(seats):
            advice.random_counts[seat] = 0
    if advice.decision != place.decisions:
        advice.answer, advice.decision = _ask_adviser(place, adviser, index, False), place.decisions
    view = pending_view(game)
    action = action_toward(view, game.phase, place.draft, advice.answer, place.allowed)
    if action != OFF_COURSE:
        return action

    adviser.trial = game
    apply(adviser.trial, advice.answer)
    if adviser.trial.ending == FAULT:
        return OFF_COURSE
    # The caller has laid other cards. Lay as few more as the rules need, and then let the adviser discard.
    action = first_step_to_finish(view, place.draft, room.trail)
    if place.allowed >> action & 1:
        return action
    advice.answer = Action(place.draft.laid, _ask_adviser(place, adviser, index, True).choice)
    action = action_toward(view, game.phase, place.draft, advice.answer, place.allowed)
    return FIRST_DISCARD + trailing_zeros(place.allowed >> FIRST_DISCARD) if action == OFF_COURSE else action


@outline
def _ask_adviser(place: Place, adviser: Adviser, index: int, only_discards: bool) -> Action:
    """Return the adviser's answer, as if it sat in the seat that acts."""
    game, player, counts = place.game, adviser.player, adviser.advice[index].random_counts
    seat = game.table.seat
    kept = adviser.memory + (index * game.table.rules.players + seat) * player.scratch_bytes
    copy_bytes(player.scratch, kept, player.scratch_bytes)
    game.players[seat].code, game.players[seat].params = player.code, player.params
    game.table.seats[seat].random_count = counts[seat]
    if only_discards:
        answer = consult(game, DISCARD_ONLY, pending_view(game).after(place.draft.laid))
    else:
        answer = strategy_action(game)
    counts[seat] = game.table.seats[seat].random_count
    copy_bytes(kept, player.scratch, player.scratch_bytes)
    return answer
