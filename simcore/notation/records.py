"""Judge a game record by playing it through the engine's stepper, move by move.

A record that breaks the rules of the game is illegal, and gets a reason. One that cannot be read at all
raises `BadInput`. `record_schemas` gives the written form.
"""

import contextlib
import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from simcore.cards.kinds import NO_CARD, plural
from simcore.cards.packed import Ranks
from simcore.engine.game import next_first_seat, start_game, totals_of, winner
from simcore.engine.inquiry import judge_finished_turn
from simcore.engine.state import FAULT, IN_PLAY, Game, Phase
from simcore.engine.step import apply, apply_move
from simcore.engine.stepper import DEAL_AS_STACKED, PROCEED, pending
from simcore.engine.table_rules import table_rules
from simcore.inputs.parsing import number_within
from simcore.inputs.schemas import validated
from simcore.messages.errors import BadInput
from simcore.notation.explanations import explain
from simcore.notation.logs import GameLog, TurnLog
from simcore.notation.plays import UnplayableMove, answer_of, read_play
from simcore.notation.record_schemas import WrittenDeal, WrittenGame, WrittenTurn
from simcore.rules.loading import Rules, load_rules, preset
from simcore.rules.options import MAX_TOTAL, Options
from simcore.upgrades.games import rules_of_record

_LONGEST_NAME = 80


class _IllegalRecord(Exception):
    """The record can be read, but it breaks a rule. The message is the reason."""


def legal_game(record: Mapping[str, Any]) -> GameLog:
    """Return a record's game. Refuse one that is illegal or cut off, with the place and the cause."""
    written = validated(WrittenGame, record)
    rules, names = preset_rules_of(written), written.strategies
    names_all = isinstance(names, list) and len(names) == rules.options.players
    log = GameLog(rules, [str(name)[:_LONGEST_NAME] for name in names] if names_all else [])
    try:
        for game in follow_record(written):
            log.add(game.copy())
    except _IllegalRecord as illegal:
        raise BadInput(f"The record is not a legal game. {illegal}") from None
    return log


def preset_rules_of(record: WrittenGame) -> Rules:
    """Return a record's rules. They must rest on a preset, so that someone else's record cannot make us open files."""
    preset(str(record.rules or "classic"))
    return _rules_of(record)


def _rules_of(record: WrittenGame) -> Rules:
    """Return the rules under which a record was played."""
    rules = record.load_rules()
    if rules.name != rules.preset:
        return rules
    as_named = load_rules(rules.preset, rules.changes)
    return rules_of_record(as_named, record.changes or {}, record.deals, record.winner)


def judge_record(record: Mapping[str, Any]) -> dict[str, Any]:
    """Return whether the record is `legal` and, if it is not, the first `reason`."""
    try:
        for _ in follow_record(validated(WrittenGame, record)):
            pass
    except _IllegalRecord as illegal:
        return {"legal": False, "reason": str(illegal)}
    return {"legal": True}


def find_turn(record: WrittenGame, deal: Any, turn: Any) -> TurnLog:
    """Return the turn that the user named with `--deal` and `--turn`. The record must be legal that far."""
    deal_number = number_within(deal, 1, len(record.deals), "--deal")
    turns = validated(WrittenDeal, record.deals[deal_number - 1]).turns
    turn_number = number_within(turn, 1, len(turns), "--turn")
    steps_of_deal = (game.copy() for game in follow_record(record) if game.table.deal_number == deal_number)
    try:
        return TurnLog(turn_number, *itertools.islice(steps_of_deal, turn_number - 1, turn_number + 1))
    except _IllegalRecord as illegal:
        raise BadInput(f"The record is not legal up to that turn. {illegal} `verify` says more.") from None


def follow_record(record: WrittenGame) -> Iterator[Game]:
    """Play the record, and yield the one game in play after each deal, turn and scoring that proves legal."""
    options = _rules_of(record).options
    game = _new_game(record, options)
    for deal_number, given_deal in enumerate(record.deals, 1):
        with _located(f"Deal {deal_number}"):
            if pending(game).phase == Phase.GAME_OVER:
                raise _IllegalRecord("the game had already ended.")
            deal = validated(WrittenDeal, given_deal)
            _start_deal(game, deal, options)
        yield game
        for turn_number, given_turn in enumerate(deal.turns, 1):
            with _located(f"Deal {deal_number}, turn {turn_number}"):
                _follow_turn(game, validated(WrittenTurn, given_turn), options)
            yield game
        with _located(f"Deal {deal_number}"):
            _score_deal(game, deal)
        yield game
    _check_result(game, record)


@contextlib.contextmanager
def _located(place: str) -> Iterator[None]:
    """Put the place in the record in front of any complaint that is raised within."""
    try:
        yield
    except (_IllegalRecord, BadInput) as error:
        raise type(error)(f"{place}: {error}") from None


def _new_game(record: WrittenGame, options: Options) -> Game:
    """Return a game with the record's rules and starting scores."""
    game = Game()
    game.table.rules = table_rules(options)
    game.table.keeps_history = True
    if record.start_scores is not None:
        if len(record.start_scores) != options.sides:
            raise BadInput(f"start_scores needs a total for each of the {options.sides} sides.")
        for side, total in enumerate(record.start_scores):
            game.table.sides[side].total = number_within(total, -MAX_TOTAL, MAX_TOTAL, "start_scores")
    return game


def _start_deal(game: Game, deal: WrittenDeal, options: Options) -> None:
    """Check the deal's first seat and its deck, and deal that deck."""
    if not 0 <= deal.first < options.players:
        raise _IllegalRecord(f"there is no seat {deal.first}; seats count from 0.")
    if game.result.deals == 0:
        start_game(game, deal.first, 0)
    due = next_first_seat(game)
    if deal.first != due:
        raise _IllegalRecord(
            f"the first player moves on one seat with each deal, so it is seat {due}, not {deal.first}."
        )
    counts = Counter(deal.deck)
    for card in range(NO_CARD):
        copies = game.table.rules.deck.count(card)
        if counts[card] != copies:
            raise _IllegalRecord(f"the deck has {counts[card]} {plural(card)}, not {copies}.")
    deck = game.deck
    for place, card in enumerate(deal.deck):
        deck[place] = Ranks.of(card)
    apply(game, DEAL_AS_STACKED)


def _follow_turn(game: Game, turn: WrittenTurn, options: Options) -> None:
    table = game.table
    if game.ending != IN_PLAY:
        raise _IllegalRecord("The deal had already ended.")
    if turn.seat != table.seat:
        raise _IllegalRecord(f"It is the turn of seat {table.seat}, not {turn.seat}.")
    try:
        move = read_play(turn, options, table, keep_three=turn.keep_three)
    except UnplayableMove as error:
        raise _IllegalRecord(explain(error.fault, options, 0)) from None
    apply_move(game, move)
    if game.ending == FAULT:
        reason = explain(game.fault, options, table.sides[table.side].minimum)
        raise _IllegalRecord(f"{reason} Seat {turn.seat} held {game.hands[turn.seat] or 'no cards'}.")
    game.partner_answer = answer_of(turn.answer, turn.asked, turn.refused)
    if options.hand_and_foot and (problem := judge_finished_turn(game, turn.seat)):
        raise _IllegalRecord(explain(problem, options, 0))


def _score_deal(game: Game, deal: WrittenDeal) -> None:
    """Check that the deal has ended, score it, and check its written points."""
    if game.ending == IN_PLAY:
        raise _IllegalRecord(
            f"the turns stop, but the deal has not ended: seat {game.table.seat} is to play "
            f"turn {len(deal.turns) + 1}."
        )
    totals_before = totals_of(game)
    apply(game, PROCEED)
    points = [after - before for before, after in zip(totals_before, totals_of(game), strict=True)]
    if deal.points is None:
        raise BadInput("points is missing, and a deal needs it.")
    if deal.points != points:
        raise _IllegalRecord(f"the points are {points}, not {deal.points}.")


def _check_result(game: Game, record: WrittenGame) -> None:
    """Check that the game has ended, with the written scores and winner."""
    totals = totals_of(game)
    if pending(game).phase != Phase.GAME_OVER:
        raise _IllegalRecord(f"The record stops with the totals at {totals}, but the game has not ended.")
    if record.scores is None:
        raise BadInput("scores is missing, and a game record needs it.")
    if record.scores != totals:
        raise _IllegalRecord(f"The final scores are {totals}, not {record.scores}.")
    side = winner(game)
    if record.winner != side:
        raise _IllegalRecord(
            "The game is drawn, so winner is null." if side is None else f"The winner is side {side}."
        )
