"""Play one deal with several versions of one side's strategy, and play nothing twice. All of this module is compiled.

The line-up of the game plays the deal first, and every answer goes on a *tape*. Each version *follows*: it is asked its
side's questions too, until it answers otherwise. The start of that turn is its *fork*. A version that never forks
ends as the line-up does.

The versions that forked at one place then play the deal again. Up to the fork the answers come from the tape.
From there one of them leads, and the others follow it. The latest fork goes first, so the tape still holds what the
earlier ones need.

A strategy is not asked the questions that the tape answers, so it must not remember anything from one turn to the next.
"""

from simcore.engine.fused_loop import play_deal
from simcore.engine.game import deal_next, settle_deal
from simcore.engine.state import FAULT, Action, Game, GameResult, Player
from simcore.engine.view import View
from simcore.jit import Block, Row, inline, outline, row
from simcore.jit.intrinsics import call_at
from simcore.rules.options import MAX_PLAYERS

MOST_VERSIONS = 256
LINE_UP = -1
"""This stands for the game's own players, where the number of a version could stand."""
_TAPE_LENGTH = 1024
_NO_FORK = -1


class Version(Block):
    """Other players for the seats of one side."""

    side: int
    players: Row[Player] = row(MAX_PLAYERS // 2)
    fork: int
    parting_question: int
    """The question that it first answered otherwise than the line-up."""
    ends_as: int
    """The version that led the deal to the end that this one reaches, or LINE_UP."""


class _Answer(Block):
    action: Action
    random_count: int
    """How many random numbers the seat had drawn once it had answered."""


class Bookmark(Block):
    """All that a game is between two deals. A copy of the whole game would be twenty times as large."""

    phase: int
    totals: Row[int] = row(MAX_PLAYERS)
    random_counts: Row[int] = row(MAX_PLAYERS)
    result: GameResult


@outline
def mark(bookmark: Bookmark, game: Game) -> None:
    bookmark.phase, bookmark.result = game.phase, game.result
    for index in range(MAX_PLAYERS):
        bookmark.totals[index] = game.table.sides[index].total
        bookmark.random_counts[index] = game.table.seats[index].random_count


@outline
def go_back(game: Game, bookmark: Bookmark) -> None:
    game.phase, game.result = bookmark.phase, bookmark.result
    for index in range(MAX_PLAYERS):
        game.table.sides[index].total = bookmark.totals[index]
        game.table.seats[index].random_count = bookmark.random_counts[index]


class Branches(Block):
    """A game, and the versions that branch off from each of its deals."""

    game: Game
    before: Bookmark
    """Where the game stood before the deal that is being played."""
    line_up: Row[Player] = row(MAX_PLAYERS)
    tape_player: Player
    """This must lead the engine to `answer_with_tape`, and to this block."""
    version_count: int
    versions: Row[Version] = row(MOST_VERSIONS)
    leader: int
    players: Row[Player] = row(MAX_PLAYERS)
    """Who sits in each seat while `leader` leads."""
    follower_count: int
    followers: Row[int] = row(MOST_VERSIONS)
    fork: int
    questions: int
    """How many have been answered in this deal."""
    turn: int
    turn_start: int
    """How many had been answered when that turn began."""
    tape: Row[_Answer] = row(_TAPE_LENGTH)


def play_trunk(branches: Branches) -> bool:
    """Let the line-up play the next deal, and score it. Return False if a move was illegal."""
    mark(branches.before, branches.game)
    branches.follower_count, branches.fork = branches.version_count, 0
    for version in range(branches.version_count):
        branches.followers[version] = version
    return _lead(branches, LINE_UP)


def find_next_fork(branches: Branches) -> bool:
    """Gather the versions that have the latest fork, and return whether there are any."""
    branches.fork, branches.follower_count = 0, 0
    for version in range(branches.version_count):
        fork = branches.versions[version].fork
        if fork > branches.fork:
            branches.fork, branches.follower_count = fork, 0
        if fork == branches.fork:
            branches.followers[branches.follower_count] = version
            branches.follower_count += 1
    return branches.follower_count > 0


def play_branch(branches: Branches) -> bool:
    """Do as `play_trunk` does, for the versions of the fork that was found. One of them becomes `branches.leader`."""
    go_back(branches.game, branches.before)
    branches.follower_count -= 1
    leader = branches.followers[branches.follower_count]
    branches.versions[leader].fork, branches.versions[leader].ends_as = _NO_FORK, leader
    return _lead(branches, leader)


@outline
def _lead(branches: Branches, leader: int) -> bool:
    game, rules = branches.game, branches.game.table.rules
    branches.leader, branches.questions, branches.turn = leader, 0, -1
    for seat in range(rules.players):
        branches.players[seat] = branches.line_up[seat]
        if leader != LINE_UP and seat % rules.sides == branches.versions[leader].side:
            branches.players[seat] = branches.versions[leader].players[seat // rules.sides]
        game.players[seat] = branches.tape_player
    deal_next(game)
    play_deal(game)
    if game.ending == FAULT:
        return False
    settle_deal(game)
    for place in range(branches.follower_count):
        follower = branches.versions[branches.followers[place]]
        follower.fork, follower.ends_as = _NO_FORK, leader
    return True


def answer_with_tape(question: int, view: View, branches: Branches) -> Action:
    """Answer any of the engine's questions, as a compiled strategy does."""
    seat, number = branches.game.table.seats[view.seat], branches.questions
    branches.questions += 1
    if number < branches.fork:
        seat.random_count = branches.tape[number].random_count
        return branches.tape[number].action

    if branches.game.result.turns != branches.turn:
        branches.turn, branches.turn_start = branches.game.result.turns, number
    drawn_before = seat.random_count
    action = _ask(branches.players[view.seat], question, view)
    if not branches.follower_count:
        # Nothing more is wanted on the tape, so the engine may ask the players itself.
        branches.game.players = branches.players
        return action

    drawn_after = seat.random_count
    branches.tape[number].action, branches.tape[number].random_count = action, drawn_after
    member, still_following = int(view.seat / view.rules.sides), 0
    for place in range(branches.follower_count):
        version = branches.followers[place]
        follower, agrees = branches.versions[version], number < _TAPE_LENGTH - 1
        if agrees and follower.side == seat.side:
            seat.random_count = drawn_before
            agrees = (
                _ask(follower.players[member], question, view) == action and seat.random_count == drawn_after
            )
        follower.fork = branches.turn_start
        if branches.leader == LINE_UP:
            follower.parting_question = question
        branches.followers[still_following] = version
        still_following += agrees
    branches.follower_count, seat.random_count = still_following, drawn_after
    return action


@inline
def _ask(player: Player, question: int, view: View) -> Action:
    return call_at(Action, player.code, player.params, question, view)
