"""The command `move`, which lets another program use a strategy as its player."""

import io
import json
import sys
from typing import Any, cast

import click

from reports.command_line.options import shared_options
from reports.command_line.printing import progress


@click.command()
@click.option("--strategy", default="expert", metavar="A", help="Who answers. [expert]")
@shared_options("rules", "set")
def move(strategy: str, rules: str, set: dict[str, Any] | None, as_json: bool) -> None:
    """Answer positions for another program, one JSON object a line.

    It reads standard input, and writes each answer at once. --rules holds for a position that names no rules.

    \b
    echo '{"hand": "KKK 99 75 44 2 A", "pile": "6 9"}' | canasta-sim move
    """
    from simcore.environment.moves import answers_to_lines

    output = sys.stdout
    if sys.stdin.isatty():
        click.echo('Type a position on each line, like {"hand": "KKK 99 75 44 2 A", "pile": "6 9"}', err=True)
    with progress(as_json=True):
        for answer in answers_to_lines(cast(io.BufferedReader, sys.stdin.buffer), strategy, rules, set):
            click.echo(json.dumps(answer), output)
