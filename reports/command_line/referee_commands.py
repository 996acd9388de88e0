"""The commands that judge and play nothing: `check`, `score` and `verify`."""

import sys
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import click

import simcore
from reports.command_line.card_options import HAS_MELDED, JUST_OPENED, cards_option
from reports.command_line.exit_codes import BAD_INPUT, FOUND_ILLEGAL, OK
from reports.command_line.options import as_path, shared_options
from reports.command_line.printing import print_result, progress


@click.command()
@cards_option("--hand", "The hand after the draw; or, with --take, before taking the pile.")
@cards_option("--melds", "The side's melds on the table, like 'KKK2 999'.")
@cards_option("--their-melds", "The other sides' melds.")
@cards_option("--pile", "The pile, from the bottom to the top.")
@click.option("--score", metavar="N", help="The side's total when the deal began. [0]")
@HAS_MELDED
@click.option("--deal", metavar="N", help="The number of the deal in the game, from 1. [1]")
@JUST_OPENED
@click.option("--refused", is_flag=True, help="The partner has said no to going out.")
@cards_option(
    "--take",
    "Take the pile, laying these from the hand with its top card; '' for none.",
    is_flag=False,
    flag_value="",
)
@cards_option("--meld", "Lay these in this turn. Wild cards alone name their meld, like K:2.")
@cards_option("--discard", "Discard this card.")
@click.option("--special", is_flag=True, help="Show the hand as a special hand.")
@click.option("--pass", is_flag=True, help="Leave the pile when the stock is empty.")
@cards_option("--foot", "In Hand and Foot, the cards of a foot that is still down.")
@click.option("--foot-down", is_flag=True, help="The foot is still down, but its cards do not matter.")
@cards_option("--foot-meld", "Lay these from the foot, after laying the whole hand.")
@cards_option("--stock", "The top of the stock, top first, to replace the foot's bonus threes.")
@click.option("--partner-foot-down", is_flag=True, help="A partner's foot is still down.")
@click.option("--answer", metavar="YES|NO", help="In Hand and Foot, the partner's answer about going out.")
@shared_options("rules", "set")
def check(as_json: bool, **case: Any) -> None:
    """Is this turn legal?

    \b
    canasta-sim check --hand "QQ KK 2 6 5" --pile "2 9 Q" --take "QQ KK2" --discard 5
    """
    from reports.content.check import turn_document

    with progress(as_json):
        result = simcore.check(case)
    print_result(result, turn_document(result), as_json)
    sys.exit(OK if result["legal"] else FOUND_ILLEGAL)


@click.command()
@cards_option("--melds", "The side's melds, like 'KKKKK22 999'.")
@cards_option("--hands", "What a player still holds. Repeat it for each player, or separate them with /.")
@cards_option("--feet", "In Hand and Foot, each foot that is still down. Repeat it, or separate them with /.")
@cards_option("--threes", "The bonus threes that the side has tabled.")
@click.option(
    "--went-out", is_flag=False, flag_value="out", metavar="out|concealed", help="This side went out."
)
@cards_option("--special-hand", "Score these 14 cards as a special hand instead.")
@shared_options("rules", "set")
def score(as_json: bool, **case: Any) -> None:
    """What does this deal score for one side?

    \b
    canasta-sim score --melds "KKKKK22 999" --hands "4 5 A" --threes 3r --went-out
    """
    from reports.content.score import score_document

    with progress(as_json):
        result = simcore.score(case)
    if as_json:  # Otherwise the document shows them beside the score.
        for warning in result["warnings"]:
            warnings.warn(warning, stacklevel=1)
    print_result(result, score_document(result), as_json)


@click.command()
@click.argument("file", callback=as_path)
@shared_options()
def verify(file: Path, as_json: bool) -> None:
    """Judge a file of turns, scores and game records.

    Each line is one JSON object, of at most 16,000,000 characters.
    """
    from reports.content.verify import verified_line, verified_total
    from reports.rendering.terminal import json_text

    lines_by_code: Counter[int] = Counter()
    with progress(as_json=False):
        for line in simcore.verify(file):
            if as_json:
                click.echo(json_text(line, one_line=True))
            if line["ok"]:
                lines_by_code[OK] += 1
                continue
            is_unreadable = "error" in line
            lines_by_code[BAD_INPUT if is_unreadable else FOUND_ILLEGAL] += 1
            click.echo(verified_line(line), err=as_json or is_unreadable)
    click.echo(
        verified_total(lines_by_code[OK], lines_by_code[FOUND_ILLEGAL], lines_by_code[BAD_INPUT]), err=as_json
    )
    sys.exit(max(lines_by_code))
