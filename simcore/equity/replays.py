"""Replay the deals of a matchup, the *reference*, with other versions of its first team.

A version plays each deal from the same totals and on the same deck as the reference did. So two players that part ways
in one deal meet again in the next, which cancels far more luck than shared decks do.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from simcore.engine.branching import MOST_VERSIONS, answer_with_tape
from simcore.engine.classic_family import family_constants
from simcore.engine.state import Player
from simcore.equity.curve import Curve, FittedCurve, fitted_weights
from simcore.equity.gains import MOST_STANDINGS, ONE, Cases, Gains, add_games
from simcore.execution import failures
from simcore.execution.chunks import Chunk, ChunkWorker
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.execution.sums import Ints
from simcore.jit import Program
from simcore.jit.blocks import as_records, as_words
from simcore.jit.intrinsics import Closure
from simcore.messages.errors import StrategyFailure
from simcore.plugins.seating import SeatedStrategy
from simcore.plugins.strategy import Team
from simcore.rules.options import MAX_PLAYERS, Options

MOST_TEAMS = MOST_VERSIONS // MAX_PLAYERS
"""One replay can try this many versions."""
NO_GAME = 2**62
_ROTATIONS_FOR_THE_PACE = 40
_LABEL = "the replays of deals"


def programs_for(options: Options) -> tuple[Program, Program]:
    """Return `add_games` and `answer_with_tape`, as they are compiled for these rules."""
    group = (add_games, answer_with_tape)
    constants = tuple(family_constants(options).items())
    games, tape = (Program(one, _LABEL, group=group, constants=constants) for one in group)
    return games.in_width(options.hand_and_foot), tape.in_width(options.hand_and_foot)


@dataclass(frozen=True)
class Replayed:
    """The sums over some rotations, in units of ONE. Adding two gives the sums over the rotations of both."""

    wins: Ints
    """The reference's, by bucket."""
    residuals: Ints
    """By feature and bucket."""
    gains: Ints
    """By version and bucket."""
    slopes: Ints
    """By version and feature."""
    motions: Ints
    """By version, what it adds to `motion`."""
    motion: Ints
    """The swing and the advance of the reference's deals."""
    changed_deals: Ints
    deals: int
    capped: int
    first_changed_game: Ints
    """By version. This is NO_GAME for one that has changed nothing."""

    def __add__(self, other: "Replayed") -> "Replayed":
        *sums, _ = (
            ours + theirs for ours, theirs in zip(vars(self).values(), vars(other).values(), strict=True)
        )
        return Replayed(*sums, np.minimum(self.first_changed_game, other.first_changed_game))  # type: ignore[call-arg]


def is_self_play(matchup: Matchup) -> bool:
    """Return whether the games of a rotation only repeat each other, with the teams' names exchanged."""
    first, second = (
        [one.identity(matchup.rules) for one in team.seats(matchup.rules)]
        for team in (matchup.first, matchup.second)
    )
    return first == second and len(set(matchup.start_scores)) == 1


def replay(teams: Sequence[Team], curve: FittedCurve, reference: Matchup, games: range) -> Replayed:
    """Return what these versions of the first team gain in the reference's games, which are whole rotations."""
    gains = _play(reference, teams, Curve(pace=curve.pace, weights=curve.weights), Cases(), games)
    versions = as_records(gains.by_version, len(teams))
    return Replayed(
        wins=as_words(gains.wins).copy(),
        residuals=as_records(gains.by_feature, len(curve.weights))["residuals"],
        gains=versions["gains"],
        slopes=versions["slopes"],
        motions=np.column_stack([versions["motion"]["swing"], versions["motion"]["advance"]]),
        motion=gains.motion.words.copy(),
        changed_deals=versions["changed_deals"],
        deals=gains.deals,
        capped=gains.capped,
        first_changed_game=np.where(
            versions["changed_deals"], as_words(gains.first_changed_game)[: len(teams)], NO_GAME
        ),
    )


def fit_curve(matchup: Matchup, games: range) -> FittedCurve:
    """Return the curve that fits these games of a matchup, which are whole rotations."""
    first_games = _play(
        matchup, [], Curve(pace=1.0), Cases(), games[: _ROTATIONS_FOR_THE_PACE * matchup.sides]
    )
    pace, cases = max(abs(first_games.motion.advance) / first_games.deals, 1.0), Cases(wanted=MOST_STANDINGS)
    played = _play(matchup, [], Curve(pace=pace), cases, games)
    found, count = as_records(cases.cases, cases.count), len(games)
    games_in_cases = count * min(MOST_STANDINGS / max(played.deals - count, 1), 1)
    weights, inverse_information = fitted_weights(
        found["standing"]["features"], found["result"], games_in_cases
    )
    win_rate = int(as_words(played.wins).sum()) / ONE / count
    return FittedCurve(pace, weights, inverse_information, win_rate, played.turns / count)


def _play(reference: Matchup, teams: Sequence[Team], curve: Curve, cases: Cases, games: range) -> Gains:
    loaded, rules = LoadedMatchup(reference), reference.rules
    loaded.game.table.keeps_history |= any(one.plugin.reads_history for team in teams for one in team.members)
    play_games, tape_player = programs_for(rules.options)
    gains = Gains(curve=curve, seatings=reference.sides if is_self_play(reference) else 1)
    branches = gains.branches
    branches.tape_player = Player(code=tape_player.address(), params=branches.address)
    # The blocks hold only addresses, so these must live until the games are played.
    _interpreted_tape_player = Closure(answer_with_tape, branches)
    seated = {id(member): SeatedStrategy(member, rules) for team in teams for member in team.members}

    branches.version_count = len(teams) * gains.seatings
    for version in range(branches.version_count):
        for place, member in enumerate(teams[version // gains.seatings].seats(rules)):
            branches.versions[version].players[place] = seated[id(member)].player

    def describe_turn() -> str:
        return f"It is in a deal of game {branches.game.number}, as a version of {reference.first.label} plays it."

    play = functools.partial(play_games, loaded.batch, gains, cases, games.start, games.stop)
    try:
        if not failures.let_strategies_play(play, branches.game, describe_turn):
            details = "\n  ".join(failures.fault_lines(branches.game, rules.options))
            raise StrategyFailure(f"A strategy made an illegal move.\n  {details}\n{describe_turn()}")
    except StrategyFailure:
        # A failure in a whole game gets a better report, with the command that shows it again.
        rotations = range(games.start // reference.sides, games.stop // reference.sides)
        for team in (reference.first, *teams):
            ChunkWorker().play(Chunk(replace(reference, first=team), rotations, 0, False, False, False))
        raise
    return gains
