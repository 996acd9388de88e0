"""The score of a deal as clubs keep it: the bonuses, then the count of the cards, and then the running total."""

from collections.abc import Callable, Sequence

from reports.content import answers
from reports.content.table.words import ending_in_words
from simcore.engine.game import totals_of
from simcore.engine.rulebook.scoring import Score
from simcore.notation.logs import DealLog
from simcore.play.sitting import Sitting


def deal_sheet(sitting: Sitting) -> answers.DealSheet:
    """Return how the latest deal ended, and its score. It must have ended."""
    deal, options = sitting.play.log.deals[-1], sitting.play.rules.options
    end, scores = deal.turns[-1].after, deal.scores

    def row(name: str, points: Callable[[Score], int], each: int = 0) -> answers.SheetRow:
        figures = list(map(points, scores))
        return _row(name, figures, [figure // each for figure in figures] if each else [])

    threes = row("Threes" if options.threes == "american" else "Red threes", lambda score: score.threes)
    threes["counts"] = [side.threes.size for side in end.table.sides][: options.sides]
    bonuses = [
        row("Natural canastas", lambda score: score.natural_canastas, options.natural_canasta),
        row("Mixed canastas", lambda score: score.mixed_canastas, options.mixed_canasta),
        row(
            f"Canastas of sevens{'' if options.hand_and_foot else ' or aces'}",
            lambda score: score.pure_canastas,
        ),
        row("Canastas of wilds", lambda score: score.wild_canasta),
        threes,
        row("Going out", lambda score: score.going_out),
        row("Special hand", lambda score: score.special_hand),
        row("Fines for unfinished melds", lambda score: score.unfinished_melds),
        row("Fines for sevens or aces in hand", lambda score: score.held_sevens_and_aces),
    ]
    before = totals_of(deal.start)
    rows = [
        *(bonus for bonus in bonuses if any(bonus["points"]) or any(bonus["counts"])),
        _sum("Base", [sum(bonus["points"][side] for bonus in bonuses) for side in range(options.sides)]),
        row("Cards on the table", lambda score: score.melded_cards),
        row(
            f"Cards left in {'hand or foot' if options.hand_and_foot else 'hand'}",
            lambda score: score.cards_in_hand,
        ),
        _sum("This deal", [score.points for score in scores]),
        _row("Before this deal", before),
        _sum("Total", _totals_after(deal)),
    ]
    return {"ending": ending_in_words(end, options), "rows": rows}


def score_pad(sitting: Sitting) -> list[answers.PadRow]:
    """Return a row for each deal that has ended."""
    return [
        {
            "deal": deal.start.table.deal_number,
            "points": [score.points for score in deal.scores],
            "totals": _totals_after(deal),
        }
        for deal in sitting.play.log.deals
        if deal.scores
    ]


def same_cards(sitting: Sitting, deal: int) -> answers.SameCards:
    """Return what the person scored in a finished deal, and what the adviser scores in his seat."""
    points = [score.points for score in sitting.log_of(deal).scores]
    advisers = sitting.played_by_adviser(deal).play.log.deals[-1].scores
    first_time = sitting.setup.replays
    rows = [
        *([_row("You, the first time", first_time.points)] if first_time else []),
        _row("You, this time" if first_time else "You", points),
        _row("The expert, in your seat", [score.points for score in advisers]),
    ]
    return {"rows": rows}


def _totals_after(deal: DealLog) -> list[int]:
    return [total + score.points for total, score in zip(totals_of(deal.start), deal.scores, strict=True)]


def _row(name: str, points: Sequence[int], counts: Sequence[int] = ()) -> answers.SheetRow:
    return {"name": name, "points": list(points), "counts": list(counts), "is_sum": False}


def _sum(name: str, points: Sequence[int]) -> answers.SheetRow:
    return {**_row(name, points), "is_sum": True}
