"""The `strategies` command, and its commands `show`, `new` and `check`."""

import sys
from pathlib import Path
from typing import Any

import click

from reports.command_line.exit_codes import FOUND_ILLEGAL, STRATEGY_FAILED
from reports.command_line.options import Group, as_path, pass_json_on, request_command, shared_options
from reports.command_line.printing import print_result, progress
from simcore.experiments.requests import CheckRequest
from simcore.system.shell import shell_command


@click.group(cls=Group, invoke_without_command=True)
@shared_options()
@click.pass_context
def strategies(context: click.Context, as_json: bool) -> None:
    """List, explain, start and check strategies."""
    from reports.content.strategies import strategy_list

    if context.invoked_subcommand:
        pass_json_on(strategies, context, as_json)
    else:
        print_result(*strategy_list(), as_json)


@strategies.command()
@click.argument("strategy")
@shared_options("rules", "set")
def show(strategy: str, rules: str, set: dict[str, str] | None, as_json: bool) -> None:
    """Explain a strategy and its parameters."""
    from reports.content.strategies import strategy_report
    from simcore.plugins.loading import load_strategy
    from simcore.rules.loading import load_rules

    print_result(*strategy_report(load_strategy(strategy), load_rules(rules, set)), as_json)


@strategies.command()
@click.argument("file", callback=as_path)
@shared_options()
def new(file: Path, as_json: bool) -> None:
    """Start a short, commented plug-in that runs as it is."""
    from reports.rendering.document import Document
    from simcore.plugins.starter import write_starter

    write_starter(file)
    first_try = shell_command(["canasta-sim", "compare", str(file), "greedy"])
    print_result({"file": str(file)}, Document(f"Wrote {file}. Try it with: {first_try}"), as_json)


@strategies.add_command
@request_command(CheckRequest)
def check(as_json: bool, **given: Any) -> None:
    from reports.content.strategies import check_document
    from simcore.experiments.check_strategy import check_strategy
    from simcore.experiments.framework.running import InterruptedWithResult

    try:
        with progress(as_json):
            result = check_strategy(CheckRequest.read(given))
    except InterruptedWithResult as stop:
        print_result(stop.result, check_document(stop.result), as_json)
        raise
    print_result(result, check_document(result), as_json)
    if not result["ok"]:
        sys.exit(FOUND_ILLEGAL if result["legal"] else STRATEGY_FAILED)
