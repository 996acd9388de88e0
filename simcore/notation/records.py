"""Judge a game record by playing it through the engine's stepper, move by move.

A record that breaks the rules of the game is illegal, and gets a reason. One that cannot be read at all
raises `BadInput`. `record_schemas` gives the written form.
"""

import contextlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from simcore.cards.kinds import NO_CARD, plural
from simcore.cards.packed import Cards
from simcore.engine.drivers import apply_move
from simcore.engine.game import next_first_seat, start_game, totals_of, winner
from simcore.engine.state import FAULT, IN_PLAY, Game, Move, Phase
from simcore.engine.stepper import DEAL_AS_STACKED, PROCEED, apply, pending
from simcore.engine.table_rules import table_rules
from simcore.inputs.parsing import number_within
from simcore.inputs.schemas import validated
from simcore.jit import compiled
from simcore.messages.errors import BadInput
from simcore.notation import cases
from simcore.notation.explanations import explain
from simcore.notation.record_schemas import WrittenDeal, WrittenGame, WrittenTurn
from simcore.rules.loading import Rules, load_rules, preset
from simcore.rules.options import MAX_TOTAL, Options
from simcore.rules.stored import stored_rules

MAX_LINE_LENGTH = 16_000_000
"""The most characters that a line in a file of records may have."""


class _IllegalRecord(Exception):
    """The record can be read, but it breaks a rule. The message is the reason."""


@dataclass(frozen=True)
class RecordedTurn:
    """A legal turn of a record. Deals and turns count from 1, as `replay` shows them."""

    deal: int
    turn: int
    before: Game
    """A copy of the game, paused at the start of the turn."""
    move: Move
    after: Game
    asked: bool
    """Whether the player asked the partner before going out."""
    refused: bool
    """Whether the partner said no."""


@dataclass(frozen=True)
class LegalGame:
    """A whole record that has proved legal."""

    rules: Rules
    turns: list[RecordedTurn]
    totals: list[list[int]]
    """Each side's total before each deal, and at the end."""
    winner: int | None


def legal_game(record: Mapping[str, Any]) -> LegalGame:
    """Return a record's game. Refuse one that is illegal or cut off, with the place and the cause."""
    written = validated(WrittenGame, record)
    rules = preset_rules_of(written)
    try:
        turns = list(follow_record(written))
    except _IllegalRecord as illegal:
        raise BadInput(f"The record is not a legal game. {illegal}") from None
    totals = [totals_of(turn.before) for turn in turns if turn.turn == 1]
    return LegalGame(rules, turns, [*totals, list(written.scores or ())], written.winner)


def preset_rules_of(record: WrittenGame) -> Rules:
    """Return a record's rules. They must rest on a preset, so that someone else's record cannot make us open files."""
    preset(str(record.rules or "classic"))
    return _rules_of(record)


def _rules_of(record: WrittenGame) -> Rules:
    """Return the rules under which a record was played.

    A record that leaves `special_wins` to its preset was stored before the preset had it, unless it shows such a win.
    """
    rules = record.load_rules()
    if rules.name == rules.preset and rules.options.special_wins and not _shows_outright_win(record, rules):
        return stored_rules(rules.preset, record.changes or {})
    return load_rules(rules.preset, rules.changes) if rules.name == rules.preset else rules


def _shows_outright_win(record: WrittenGame, rules: Rules) -> bool:
    """Return whether the record's winner ended it with a special hand that is worth `special_wins`."""
    # A last deal that cannot be read is reported when play reaches it.
    with contextlib.suppress(BadInput, IndexError):
        deal = validated(WrittenDeal, record.deals[-1])
        turn = validated(WrittenTurn, deal.turns[-1])
        side = turn.seat % rules.options.sides
        is_enough = (deal.points or [])[side] >= rules.options.special_wins
        return turn.special and is_enough and record.winner == side
    return False


def judge_record(record: Mapping[str, Any]) -> dict[str, Any]:
    """Return whether the record is `legal` and, if it is not, the first `reason`."""
    try:
        for _ in follow_record(validated(WrittenGame, record)):
            pass
    except _IllegalRecord as illegal:
        return {"legal": False, "reason": str(illegal)}
    return {"legal": True}


def find_turn(record: WrittenGame, deal: Any, turn: Any) -> RecordedTurn:
    """Return the turn that the user named with `--deal` and `--turn`. The record must be legal that far."""
    deal_number = number_within(deal, 1, len(record.deals), "--deal")
    turns = validated(WrittenDeal, record.deals[deal_number - 1]).turns
    wanted = (deal_number, number_within(turn, 1, len(turns), "--turn"))
    try:
        return next(found for found in follow_record(record) if (found.deal, found.turn) == wanted)
    except _IllegalRecord as illegal:
        raise BadInput(f"The record is not legal up to that turn. {illegal} `verify` says more.") from None


def follow_record(record: WrittenGame) -> Iterator[RecordedTurn]:
    """Play the record once from its start, and yield each turn as soon as it has proved legal."""
    options = _rules_of(record).options
    game = _new_game(record, options)
    for deal_number, given_deal in enumerate(record.deals, 1):
        with _located(f"Deal {deal_number}"):
            if pending(game).phase == Phase.GAME_OVER:
                raise _IllegalRecord("the game had already ended.")
            deal = validated(WrittenDeal, given_deal)
            _start_deal(game, deal, options)
        for turn_number, given_turn in enumerate(deal.turns, 1):
            before = game.copy()
            with _located(f"Deal {deal_number}, turn {turn_number}"):
                turn = validated(WrittenTurn, given_turn)
                move = _follow_turn(game, turn, options)
            asked = turn.asked or turn.refused
            yield RecordedTurn(deal_number, turn_number, before, move, game.copy(), asked, turn.refused)
        with _located(f"Deal {deal_number}"):
            _score_deal(game, deal)
    _check_result(game, record)


@contextlib.contextmanager
def _located(place: str) -> Iterator[None]:
    """Put the place in the record in front of any complaint that is raised within."""
    try:
        yield
    except (_IllegalRecord, BadInput) as error:
        raise type(error)(f"{place}: {error}") from None


def _step(game: Game) -> None:
    """Deal `game.deck`, play `game.move` or score the deal, whichever is due. This is compiled."""
    phase = pending(game).phase
    if phase == Phase.TURN:
        apply_move(game, game.move)
    else:
        apply(game, DEAL_AS_STACKED if phase == Phase.DEAL else PROCEED)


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
        deck[place] = Cards.of(card)
    compiled(_step, "the referee")(game)


def _follow_turn(game: Game, turn: WrittenTurn, options: Options) -> Move:
    """Play the turn, and return its move."""
    table = game.table
    if game.ending != IN_PLAY:
        raise _IllegalRecord("The deal had already ended.")
    if turn.seat != table.seat:
        raise _IllegalRecord(f"It is the turn of seat {table.seat}, not {turn.seat}.")
    try:
        move = cases.build_move(turn, options, table.top, keep_three=turn.keep_three)
    except cases.UnplayableMove as error:
        raise _IllegalRecord(explain(error.fault, options, 0)) from None
    game.move = move
    compiled(_step, "the referee")(game)
    if game.ending == FAULT:
        reason = explain(game.fault, options, table.sides[table.side].minimum)
        raise _IllegalRecord(f"{reason} Seat {turn.seat} held {game.hands[turn.seat] or 'no cards'}.")
    return move


def _score_deal(game: Game, deal: WrittenDeal) -> None:
    """Check that the deal has ended, score it, and check its written points."""
    if game.ending == IN_PLAY:
        raise _IllegalRecord(
            f"the turns stop, but the deal has not ended: seat {game.table.seat} is to play "
            f"turn {len(deal.turns) + 1}."
        )
    totals_before = totals_of(game)
    compiled(_step, "the referee")(game)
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
