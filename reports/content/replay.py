"""A recorded game, turn by turn, for a player to read."""

from collections.abc import Iterator

from reports.rendering.document import label_of, number
from simcore.cards.kinds import NO_CARD, SYMBOLS
from simcore.cards.packed import Cards
from simcore.engine.rulebook.scoring import itemised
from simcore.engine.state import CONCEALED, WENT_OUT
from simcore.engine.stepper import winner
from simcore.execution.recording import DealLog, GameLog, TurnLog
from simcore.text import counted, listed, printable


def transcript(log: GameLog) -> Iterator[str]:
    matchup = log.matchup
    sides, lineup = matchup.sides, matchup.lineup(log.number)
    yield printable(f"Game {log.number} of {matchup.rules.label}, seed {matchup.seed}")
    for side in range(sides):
        seats = [f"seat {seat} ({lineup[seat].label})" for seat in range(side, len(lineup), sides)]
        yield printable(f"Side {side}: {listed(seats)}")
    for index, deal in enumerate(log.deals, 1):
        yield ""
        yield from _deal(deal, index)
    if not log.failure:
        yield ""
        won = winner(log.scores)
        capped = " at the cap on deals" if log.deals[-1].capped else ""
        outcome = "A draw" if won is None else f"Side {won} ({lineup[won].label}) wins"
        if won is not None and len({strategy.label for strategy in lineup[won::sides]}) > 1:
            outcome = f"Side {won} wins"
        yield printable(f"{outcome}{capped}, {' : '.join(map(str, log.scores))}.")


def _deal(deal: DealLog, index: int) -> Iterator[str]:
    table, rules = deal.start.table, deal.start.table.rules
    sides = list(table.sides)[: rules.sides]
    totals, minimums = (
        " : ".join(str(getattr(side, name)) for side in sides) for name in ("total", "minimum")
    )
    yield f"Deal {index}. Scores {totals}, minimums {minimums}. Seat {table.seat} starts."
    for seat in range(rules.players):
        yield f"  Seat {seat} holds {deal.start.hands[seat]}"
    yield from (f"  Side {n} tables {side.threes}" for n, side in enumerate(sides) if side.threes)
    if table.top != NO_CARD:
        under = table.pile - Cards.of(table.top)
        yield f"  The upcard is {SYMBOLS[table.top]}" + (f", over {under}" if under else "")
    for count, turn in enumerate(deal.turns, 1):
        hand, pile = turn.after.hands[turn.seat], turn.after.table.pile
        line = f"  {count:3} Seat {turn.seat} {', '.join(_actions(turn))}."
        yield f"{line:<58} Pile {pile.size:2}, holds {hand}" if hand and not turn.move.passes else line
    for side, score in enumerate(deal.scores):
        end = deal.turns[-1].after
        held = [str(end.hands[seat]) or "nothing" for seat in range(side, rules.players, rules.sides)]
        threes = f", threes {end.table.sides[side].threes}" if end.table.sides[side].threes else ""
        yield f"  Side {side} has melds {end.table.sides[side].melds or 'none'}{threes}; holds {' / '.join(held)}"
        items = ", ".join(
            f"{label_of(name).lower()} {number(n, sign=True)}" for name, n in itemised(score).items()
        )
        yield f"    {items or 'nothing'} = {number(score.points, sign=True)}, total {sides[side].total + score.points}"


def _actions(turn: TurnLog) -> Iterator[str]:
    move, before, after = turn.move, turn.before, turn.after
    if before.waiting_talons[turn.seat]:
        yield f"picks up the talon {before.waiting_talons[turn.seat]}"
    if turn.drawn:
        yield f"draws {turn.drawn}"
    if move.take:
        yield f"takes the pile of {before.table.pile.size} and lays {move.take}"
    if turn.tabled:
        yield f"tables {turn.tabled}"
    if move.keep_three and after.hands[turn.seat].only(before.table.rules.bonus_threes):
        yield "keeps a three"
    if after.answer:
        yield f"asks to go out and is told {'yes' if after.answer > 0 else 'no'}"
    if move.meld:
        yield f"{'then' if move.take else 'lays'} {move.meld}"
    if move.discard != NO_CARD:
        yield f"discards {SYMBOLS[move.discard]}"
    if after.waiting_talons[turn.seat]:
        yield f"earns a talon of {counted(after.waiting_talons[turn.seat].size, 'card')}"
    if move.special:
        yield "shows a special hand"
    if move.passes:
        yield "finds the stock empty: the deal ends"
    if after.ending in (WENT_OUT, CONCEALED):
        yield "and goes out concealed" if after.ending == CONCEALED else "and goes out"
