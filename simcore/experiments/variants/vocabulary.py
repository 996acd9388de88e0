"""Each measure of `variants`, declared once with its words. `measures` says how each is worked out."""

from typing import NamedTuple


class Measure(NamedTuple):
    label: str
    """Its row in a report, with any unit after a comma. A measure that is shown in % is a share."""
    phrase: str = ""
    """How the headline may state it. The braces stand for its value, with `places` decimal places."""
    interest: int = 0
    """Of two differences of the same size, the headline states the one with more of this."""
    places: int = 0
    needs_end: bool = False
    """Whether it would measure the limit on deals, and not the rules, where games do not finish."""


ALL_MEASURES = {
    "deals_per_game": Measure("Deals per game", "a game has {} deals", 15, places=1, needs_end=True),
    "turns_per_deal": Measure("Turns per deal", "a deal lasts {} turns", 12),
    "points_per_side_per_deal": Measure("A side's points per deal", "a side scores {} points a deal", 7),
    "deal_score_spread": Measure("Swing in a deal's points", "a deal's score swings by {} points", 5),
    "winning_margin": Measure("Winning margin", "a game is won by {} points", 6, needs_end=True),
    "canastas_per_deal": Measure("Canastas per deal", "a deal has {} canastas", 8, places=1),
    "natural_canastas_per_deal": Measure(
        "Natural canastas per deal", "a deal has {} natural canastas", 3, places=1
    ),
    "pile_takes_per_deal": Measure("Piles taken per deal", "the pile is taken {} times a deal", 9, places=1),
    "cards_per_pile": Measure("Cards in a taken pile", "a taken pile has {} cards", 4, places=1),
    "go_out_rate": Measure("Going out, % of deals"),
    "concealed_rate": Measure(
        "Going out concealed, % of deals", "{} % of the deals end with a concealed hand", 2
    ),
    "stock_out_rate": Measure("Stock running out, % of deals", "the stock runs out in {} % of the deals", 10),
    "blowout_rate": Measure("Blow-outs, % of games", "{} % of the games are blow-outs", 13, needs_end=True),
    "comeback_rate": Measure(
        "Comebacks, % of games", "{} % of the games are won from far behind", 11, needs_end=True
    ),
    "first_seat_edge": Measure(
        "Advantage of starting, %", "starting is worth {} wins in 100 games", 1, needs_end=True
    ),
    "skill_per_game": Measure(
        "Skill in a game, %", "the better side wins {} % of the games", 14, needs_end=True
    ),
    "skill_per_deal": Measure("Skill in a deal, %"),
    "capped_games": Measure("Games cut short"),
    "minutes_per_game": Measure("Minutes per game", "a game takes about {} minutes", 16, needs_end=True),
    "over_limit_rate": Measure("Over the time limit, % of games"),
}
"""They stand in the order of the report."""
TIME_MEASURES = ("minutes_per_game", "over_limit_rate")
MEASURES = tuple(name for name in ALL_MEASURES if name not in TIME_MEASURES)
LABELS = {name: measure.label for name, measure in ALL_MEASURES.items()}
RATES = {name for name, label in LABELS.items() if "%" in label}
