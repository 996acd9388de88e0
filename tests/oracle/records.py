"""A whole game, replayed from its record (section 9)."""

from contextlib import contextmanager

from . import hand_and_foot
from .cards import read_cards
from .deals import Deal
from .presets import is_hand_and_foot, options_of
from .verdicts import Illegal, require


def judge_record(record):
    """The verdict on a game record. A reason counts deals and turns from 1."""
    try:
        check_game(record)
    except Illegal as error:
        return {"legal": False, "reason": str(error)}
    return {"legal": True}


def check_game(record):
    rules, deals = options_of(record), record["deals"]
    totals = list(record.get("start_scores", [0] * rules["sides"]))
    require(len(totals) == rules["sides"], "the start scores are not one a side")

    over, outright_winner = False, None
    for played, deal in enumerate(deals):
        with at(f"deal {played + 1}"):
            require(not over, "the game is already over")
            if played:
                first = (deals[played - 1]["first"] + 1) % rules["players"]
                require(deal["first"] == first, f"seat {first} is the first player, not seat {deal['first']}")
            points, outright_winner = replay_deal(rules, deal, totals, played + 1)
        totals = [total + gain for total, gain in zip(totals, points, strict=True)]
        over = outright_winner is not None or is_over(rules, totals, played + 1)
    require(over, "the deals stop before the game is over")

    require(list(record["scores"]) == totals, f"the scores are {totals}, not {record['scores']}")
    winner = sole_leader(totals) if outright_winner is None else outright_winner
    require(record["winner"] == winner, f"the winner is {winner}, not {record['winner']}")


def replay_deal(rules, deal, totals, deal_number):
    """Each side's points for a deal, which must be those recorded, and the side that won outright, if any."""
    dealer = hand_and_foot.Deal if is_hand_and_foot(rules) else Deal
    table = dealer(rules, read_cards(deal["deck"]), deal["first"], totals, deal_number)
    for number, turn in enumerate(deal["turns"], 1):
        with at(f"turn {number}"):
            table.play_turn(turn)
    points = table.points()
    require(list(deal["points"]) == points, f"the points are {points}, not {deal['points']}")
    return points, table.outright_winner


def is_over(rules, totals, deals_played):
    if deals_played >= rules["max_deals"]:
        return True
    is_due = deals_played >= rules["deals"] if rules["deals"] else max(totals) >= rules["target"]
    return is_due and (rules["tie"] == "draw" or sole_leader(totals) is not None)


def sole_leader(totals):
    """The side with the highest total, or None in a tie for the lead."""
    best = max(totals)
    return totals.index(best) if totals.count(best) == 1 else None


@contextmanager
def at(place):
    """Puts the place in front of the reason for anything illegal."""
    try:
        yield
    except Illegal as error:
        raise Illegal(f"{place}: {error}") from None
