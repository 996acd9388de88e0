"""The options that describe cards on a table, for `advise`, `check` and `score`. `simcore.notation` reads them."""

from typing import Any

import click

from reports.command_line.options import Decorator, shared_option


def cards_option(flag: str, help: str, **more: Any) -> Decorator:
    """Return an option that holds cards or melds, and may be repeated."""

    def join(context: click.Context, parameter: click.Parameter, groups: tuple[str, ...]) -> str | None:
        return ";".join(groups) if groups else None  # A semicolon separates one group or hand from the next.

    return click.option(flag, metavar="CARDS", multiple=True, callback=join, help=help, **more)


HAS_MELDED = click.option(
    "--has-melded",
    is_flag=False,
    flag_value="yes",
    metavar="YES|NO",
    help="Whether this player laid cards in an earlier turn. [yes if the side has melds]",
)
JUST_OPENED = click.option(
    "--just-opened",
    is_flag=True,
    default=None,
    help="This is the player's first turn since a partner opened.",
)
POSITION_OPTIONS = (
    cards_option("--hand", "Your cards. Nothing else is required."),
    click.option(
        "--drawn",
        is_flag=True,
        default=None,
        help="You have drawn. Without this, the question is whether to take the pile.",
    ),
    cards_option("--melds", "Your side's melds, like 'KKK2 999'."),
    cards_option("--their-melds", "The other side's melds. Separate several sides with /."),
    cards_option("--pile", "The pile from the bottom to the top, with ? for a card that you have forgotten."),
    click.option("--score", metavar="N", help="Your side's total when the deal began. [0]"),
    click.option("--their-score", metavar="N", help="Their total; for several sides, like 900:1500. [0]"),
    HAS_MELDED,
    JUST_OPENED,
    click.option("--stock", metavar="N", help="The number of cards left in the stock."),
    click.option(
        "--hand-sizes", metavar="N,N,N", help="The others' hand sizes in order of play, with ? if unknown."
    ),
    click.option(
        "--talon-sizes", metavar="N,N,N", help="The sizes of the talons that wait for their next turns."
    ),
    click.option(
        "--foot-down",
        is_flag=False,
        flag_value="yes",
        metavar="YES|NO",
        help="In Hand and Foot, whether you have yet to pick up your foot.",
    ),
    click.option("--other-feet-down", metavar="YES,NO,NO", help="The same for the others, in order of play."),
    cards_option("--threes", "The bonus threes that your side has tabled."),
    cards_option("--their-threes", "The bonus threes that the other side has tabled."),
    cards_option("--known", "Cards known to be in the others' hands, in order of play, like 'KK / / 9'."),
    cards_option("--shown", "Cards in your hand that the others saw you pick up."),
    cards_option(
        "--discarded", "Each player's discards, yours first and the latest last, like '4 5 / 9 / K / 6'."
    ),
    click.option(
        "--history",
        metavar="TURNS",
        help="Each player's latest turns, yours first, like 'left K of 3 threw 9, took Q of 5 laid QQQ threw 4 / ...'.",
    ),
    click.option(
        "--others-melded", metavar="YES,NO,NO", help="Whether each other player has laid cards himself."
    ),
    click.option("--deals-played", metavar="N", help="The number of deals of this game that are over. [0]"),
    click.option("--game", metavar="K", help="In a file of game records, which game. [the first]"),
    click.option("--deal", metavar="N", help="Which deal of the game or of the record this is, from 1. [1]"),
    click.option("--turn", metavar="N", help="In that deal, which turn, as replay numbers it."),
    # This has no default, since a position's file or a record may bring its own rules.
    click.option("--rules", metavar="RULES", help="A preset or a TOML file, perhaps with changes. [classic]"),
    shared_option("set"),
)
