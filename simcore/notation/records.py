"""Is this game record legal? It is played through the engine, move by move."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from simcore.cards.kinds import COPIES_IN_A_PACK, plural
from simcore.cards.packed import Cards
from simcore.engine import stepper
from simcore.engine.state import FAULT, IN_PLAY, Game, Move
from simcore.engine.table_rules import table_rules
from simcore.errors import BadInput
from simcore.jit import compiled
from simcore.notation import cases
from simcore.notation.explanations import explain
from simcore.parsing import number_within
from simcore.rules.options import MAX_TOTAL, Options

MAX_LINE = 16_000_000

RECORD_KEYS = ("rules", "set", "start_scores", "deals", "scores", "winner", "game", "seed", "strategies")
_DEAL_KEYS = ("first", "deck", "turns", "points")
_TURN_KEYS = ("seat", *cases.MOVE_KEYS, "keep_three")
_ANY = 2**62


class _Illegal(Exception):
    pass


def judge_record(record: Mapping[str, Any]) -> dict[str, Any]:
    """`legal`, and if not, the first `reason`."""
    try:
        _follow(cases.Keys(record, RECORD_KEYS, "a game record"))
    except _Illegal as illegal:
        return {"legal": False, "reason": str(illegal)}
    return {"legal": True}


def _totals(keys: cases.Keys, key: str, limit: int = _ANY) -> list[int]:
    return [number_within(total, -limit, limit, key) for total in keys.items(key)]


def game_before(keys: cases.Keys, deal: Any, turn: Any) -> tuple[Game, Move]:
    """A record's game as this turn of this deal begins, both counted from 1, and the move that was made."""
    options, deals = keys.rules().options, keys.items("deals")
    *earlier, last = (
        cases.Keys(one, _DEAL_KEYS, "a deal") for one in deals[: number_within(deal, 1, len(deals), "--deal")]
    )
    *turns, move = last.items("turns")[: number_within(turn, 1, len(last.items("turns")), "--turn")]
    game = _new_game(keys, options)
    try:
        for one in earlier:
            _follow_deal(game, one, options)
        _play_turns(game, last, turns, options)
        before = game.copy()
        _follow_turn(game, cases.Keys(move, _TURN_KEYS, "a turn"), options)
    except _Illegal as illegal:
        raise BadInput(f"The record is not legal up to that turn: {illegal} `verify` says more.") from None
    return before, game.move


def _new_game(keys: cases.Keys, options: Options) -> Game:
    game = Game()
    game.table.rules = table_rules(options)
    start = _totals(keys, "start_scores", MAX_TOTAL) if "start_scores" in keys else [0] * options.sides
    if len(start) != options.sides:
        raise BadInput(f"start_scores needs a total for each of the {options.sides} sides.")
    for side, total in zip(game.table.sides, start, strict=False):
        side.total = total
    return game


def _follow(keys: cases.Keys) -> None:
    options = keys.rules().options
    game = _new_game(keys, options)

    is_over = False
    for number, deal in enumerate(keys.items("deals"), 1):
        if is_over:
            raise _Illegal(f"Deal {number}: the game had already ended.")
        try:
            is_over = _follow_deal(game, cases.Keys(deal, _DEAL_KEYS, "a deal"), options)
        except (_Illegal, BadInput) as error:
            raise type(error)(
                f"Deal {number}{', ' if str(error).startswith('turn ') else ': '}{error}"
            ) from None
    totals = [side.total for side in game.table.sides][: options.sides]
    if not is_over:
        raise _Illegal(f"The record stops with the totals at {totals}, but the game has not ended.")
    if _totals(keys, "scores") != totals:
        raise _Illegal(f"The final scores are {totals}, not {_totals(keys, 'scores')}.")
    winner = stepper.winner(totals)
    if (keys.number("winner", -_ANY, _ANY) if "winner" in keys else None) != winner:
        raise _Illegal(
            "The game is drawn, so winner is null." if winner is None else f"The winner is side {winner}."
        )


def _play_turns(game: Game, keys: cases.Keys, turns: Sequence[Any] | None, options: Options) -> None:
    """Deal, and play these turns of the deal, or all."""
    first, deck = keys.number("first", -_ANY, _ANY), keys.cards("deck")
    if not 0 <= first < options.players:
        raise _Illegal(f"there is no seat {first}; seats count from 0.")
    due = (game.result.first_seat + game.result.deals) % options.players
    if game.result.deals and first != due:
        raise _Illegal(
            f"the first player moves on one seat with each deal, so it is seat {due}, not {first}."
        )
    counts = Counter(deck)
    for card, copies in enumerate(COPIES_IN_A_PACK):
        if counts[card] != copies * options.packs:
            raise _Illegal(f"the deck has {counts[card]} {plural(card)}, not {copies * options.packs}.")
    for place, card in enumerate(deck):
        game.deck[place] = Cards.of(card)
    compiled(stepper.deal_given)(game, first)

    for number, turn in enumerate(keys.items("turns") if turns is None else turns, 1):
        try:
            _follow_turn(game, cases.Keys(turn, _TURN_KEYS, "a turn"), options)
        except (_Illegal, BadInput) as error:
            raise type(error)(f"turn {number}: {error}") from None


def _follow_deal(game: Game, keys: cases.Keys, options: Options) -> bool:
    """True if the deal ends the game."""
    _play_turns(game, keys, None, options)
    if game.ending == IN_PLAY:
        raise _Illegal(f"the turns stop, but the deal has not ended: seat {game.table.seat} is to play.")
    scores = stepper.DealScores()
    is_over = compiled(stepper.settle)(game, scores)
    points = [score.points for score in scores.sides][: options.sides]
    if _totals(keys, "points") != points:
        raise _Illegal(f"the points are {points}, not {_totals(keys, 'points')}.")
    return bool(is_over)


def _follow_turn(game: Game, keys: cases.Keys, options: Options) -> None:
    table = game.table
    if game.ending != IN_PLAY:
        raise _Illegal("The deal had already ended.")
    if (seat := keys.number("seat", -_ANY, _ANY)) != table.seat:
        raise _Illegal(f"It is the turn of seat {table.seat}, not {seat}.")
    try:
        game.move = cases.read_move(keys, options, table.top)
    except cases.UnplayableMove as error:
        raise _Illegal(explain(error.fault, options, 0)) from None
    compiled(stepper.play_given)(game)
    if game.ending == FAULT:
        reason = explain(game.fault, options, table.sides[table.side].minimum)
        raise _Illegal(f"{reason} Seat {seat} held {game.hands[seat] or 'no cards'}.")
