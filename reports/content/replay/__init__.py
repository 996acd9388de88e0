"""The output of `replay`: a recorded game written out turn by turn, for a player to read."""

from collections.abc import Iterator

from reports.rendering.document import label_of, number
from simcore.cards.kinds import NO_CARD, SYMBOLS
from simcore.cards.packed import Cards
from simcore.engine.game import is_won_outright
from simcore.engine.rulebook.scoring import itemised
from simcore.engine.state import CONCEALED, STOCK_OUT, WENT_OUT
from simcore.execution.recording import ReplayedGame
from simcore.messages.text import counted, listed, printable
from simcore.notation.logs import DealLog, GameLog, TurnLog
from simcore.notation.steps import step_groups

# A turn's actions are padded to this width, so that the hands after them line up.
_ACTIONS_WIDTH = 58


def transcript(log: ReplayedGame) -> Iterator[str]:
    """Yield the lines that tell a game. If a strategy failed, they stop where it did."""
    sides = log.rules.options.sides
    yield printable(log.title)
    for side in range(sides):
        seats = [f"seat {seat} ({log.names[seat]})" for seat in range(side, len(log.names), sides)]
        yield printable(f"Side {side}: {listed(seats)}")
    for deal_number, deal in enumerate(log.deals, start=1):
        yield ""
        yield from _deal_start(deal, deal_number)
        for turn in deal.turns:
            yield _turn_line(turn)
            if turn.move.take or turn.move.meld:
                side = turn.before.table.side
                yield f"{'':13}Side {side} now has {turn.after.table.sides[side].melds}"
        yield from deal_scores(deal)
    if not log.failure:
        yield ""
        yield printable(result_line(log))


def _deal_start(deal: DealLog, deal_number: int) -> Iterator[str]:
    """Yield the scores, hands and upcard with which a deal begins."""
    table = deal.start.table
    sides = list(table.sides)[: table.rules.sides]
    totals = " : ".join(str(side.total) for side in sides)
    minimums = " : ".join(str(side.minimum) for side in sides)
    yield f"Deal {deal_number}. Scores {totals}, minimums {minimums}. Seat {table.seat} starts."
    for seat in range(table.rules.players):
        foot = f", and a foot of {deal.start.packets[seat]}" if table.rules.hand_and_foot else ""
        yield f"  Seat {seat} holds {deal.start.hands[seat]}{foot}"
    for index, side in enumerate(sides):
        if side.threes:
            yield f"  Side {index} tables {side.threes}"
    if table.top != NO_CARD:
        covered = table.pile - Cards.of(table.top)
        over = f", over {covered}" if covered else ""
        yield f"  The upcard is {SYMBOLS[table.top]}{over}"


def _turn_line(turn: TurnLog) -> str:
    told = f"  {turn.number:3} Seat {turn.seat} {', '.join(actions(turn))}."
    hand = turn.after.hands[turn.seat]
    if not hand or turn.move.passes:
        return told
    return f"{told:<{_ACTIONS_WIDTH}} Pile {turn.after.table.pile.size:2}, holds {hand}"


def actions(turn: TurnLog) -> Iterator[str]:
    """Yield a phrase for each thing that the player did in a turn, in order."""
    move, before, after = turn.move, turn.before, turn.after
    with_feet, keys = before.table.rules.hand_and_foot, move.to_json()
    picks_up = f"picks up the {'foot' if with_feet else 'talon'} {turn.picked_up}"
    if turn.picked_up and not turn.walked:
        yield picks_up
    if turn.drawn:
        yield f"draws {turn.drawn}"
    if move.take:
        pile = before.table.pile
        taken = f"the pile of {pile.size}" if turn.taken == pile else f"{turn.taken} from the pile"
        yield f"takes {taken} and lays {' '.join(step_groups(move.take, move.onto))}"
    if turn.tabled:
        yield f"tables {turn.tabled}"
    if move.keep_three and after.hands[turn.seat].only(before.table.rules.bonus_threes):
        yield "keeps a three"
    asks = [f"asks to go out and is told {'no' if turn.refused else 'yes'}"] * turn.asked
    yield from [] if turn.walked else asks
    if move.meld:
        yield f"{'then' if move.take else 'lays'} {' '.join(keys['meld'])}"
    if turn.walked:
        yield from [picks_up, *asks]
    if move.foot_meld:
        yield f"lays {' '.join(keys['foot_meld'])}"
    if move.discard != NO_CARD:
        yield f"discards {SYMBOLS[move.discard]}"
    if after.packets[turn.seat] and not with_feet:
        yield f"earns a talon of {counted(after.packets[turn.seat].size, 'card')}"
    if move.special:
        yield "shows a special hand"
    if with_feet and turn.picked_up and after.ending == STOCK_OUT and after.hands[turn.seat].size < 2:
        yield "holds fewer than two cards: the deal ends"
    elif move.passes:
        three_stays = before.table.rules.last_three_stays and before.table.stock
        yield f"finds {'a three at the end of the stock' if three_stays else 'the stock empty'}: the deal ends"
    if after.ending == WENT_OUT:
        yield "and goes out"
    if after.ending == CONCEALED:
        yield "and goes out concealed"


def deal_scores(deal: DealLog) -> Iterator[str]:
    """Yield two lines for each side: the cards that it ended the deal with, and what they scored."""
    rules = deal.start.table.rules
    for index, score in enumerate(deal.scores):
        end = deal.turns[-1].after
        side = end.table.sides[index]
        threes = f", threes {side.threes}" if side.threes else ""
        hands = [str(end.hands[seat]) or "nothing" for seat in range(index, rules.players, rules.sides)]
        feet = [
            str(end.packets[seat]) for seat in range(index, rules.players, rules.sides) if end.packets[seat]
        ]
        unplayed = f"; never picked up {' / '.join(feet)}" if feet and rules.hand_and_foot else ""
        yield f"  Side {index} has melds {side.melds or 'none'}{threes}; holds {' / '.join(hands)}{unplayed}"

        items = [
            f"{label_of(source).lower()} {number(points, sign=True)}"
            for source, points in itemised(score).items()
        ]
        total = deal.start.table.sides[index].total + score.points
        yield f"    {', '.join(items) or 'nothing'} = {number(score.points, sign=True)}, total {total}"


def result_line(log: GameLog) -> str:
    winning_side = log.winner
    if winning_side is None:
        outcome = "A draw"
    else:
        partners = log.names[winning_side :: log.rules.options.sides]
        name = f" ({partners[0]})" if len(set(partners)) == 1 else ""
        outcome = f"Side {winning_side}{name} wins"
    if is_won_outright(log.latest):
        outcome += " outright with a special hand"
    elif log.latest.result.capped:
        outcome += " at the cap on deals"
    return f"{outcome}, {' : '.join(map(str, log.scores))}."
