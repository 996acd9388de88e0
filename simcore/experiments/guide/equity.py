"""The page of `guide` on what a lead is worth: a few rows and columns of the equity table, at round totals."""

import itertools
from typing import Any

from simcore.equity.deal_model import last_deal
from simcore.equity.model import Equity

EQUITY_COLUMNS = ["deals_played", "score", "their_score", "chance"]
_MOST_TOTALS = 9
_MOST_DEALS_SHOWN = 8
_LEADS_EACH_WAY = 4
# A game that the limit on deals ends this soon is shown as one of a fixed number of deals.
_SHORT_GAME = 4


def _round_step(least: float) -> int:
    """Return the smallest of 5, 10, 25, 50, 100, 250 and so on that is at least this large."""
    steps = (digits * 10**power for power in itertools.count() for digits in (5, 10, 25))
    return int(next(step for step in steps if step >= least))


def equity_rows(equity: Equity) -> list[list[Any]]:
    """Return a side's chance at some totals between deals. With more sides than two, the others all have the same."""
    options, deals = equity.deals.options, last_deal(equity.deals.options)

    def row(deals_played: int, score: int, their_score: int) -> list[Any]:
        totals = [score, *[their_score] * (options.sides - 1)]
        return [deals_played, score, their_score, equity.chance(totals, deals_played, side=0)]

    if not options.deals and deals > _SHORT_GAME:
        totals = range(0, options.target, _round_step(options.target / (_MOST_TOTALS + 1)))
        return [row(0, score, their_score) for score in totals for their_score in totals]
    step = _round_step(equity.deals.spread / 3)
    leads = range(-_LEADS_EACH_WAY * step, _LEADS_EACH_WAY * step + 1, step)
    usual_deal = max(float(equity.deals.points.mean()), 0.0)
    rows = []
    for deals_played in range(max(deals - _MOST_DEALS_SHOWN, min(deals - 1, 1)), deals):
        usual_total = round(usual_deal * deals_played / step) * step
        rows += [row(deals_played, usual_total + lead, usual_total) for lead in leads]
    return rows
