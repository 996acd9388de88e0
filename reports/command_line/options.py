"""What the commands share: their options, and the ways in which they show progress and answers."""

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import simcore
from simcore.errors import BadInput
from simcore.parsing import assignments, choose
from simcore.text import printable

if TYPE_CHECKING:
    from reports.rendering.document import Document
    from simcore.experiments.framework.running import ExecutionOptions

Command = Callable[..., Any]


def option_group(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: functools.reduce(lambda done, add: add(done), reversed(decorators), command)


def _settings(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    return assignments(pairs, "target=3000")


def _no_compile(context: click.Context, option: click.Parameter, given: bool) -> None:
    if given:
        context.find_root().with_resource(simcore.uncompiled())


def as_path(context: click.Context, option: click.Parameter, text: str | None) -> Path | None:
    if text == "":
        raise BadInput(f"{option.opts[0]} is empty. Give a path.")
    return None if text is None else Path(text).expanduser()


def cards(name: str, help: str, **more: Any) -> Callable[[Command], Command]:
    """An option that may be repeated; a semicolon always parts one group or hand from the next."""
    return click.option(
        name,
        multiple=True,
        metavar="CARDS",
        help=help,
        callback=lambda _, __, given: ";".join(given) if given else None,
        **more,
    )


compile_option = click.option(
    "--no-compile",
    is_flag=True,
    expose_value=False,
    callback=_no_compile,
    help="Run in the interpreter, far more slowly, so that print and a debugger work.",
)
common = option_group(
    click.option("--json", "as_json", is_flag=True, help="Print JSON only."), compile_option
)
set_option = click.option(
    "--set", multiple=True, metavar="KEY=VALUE", callback=_settings, help="Change a rule; may be repeated."
)
rules_options = option_group(
    click.option("--rules", default="classic", metavar="RULES", help="A preset or a TOML file. [classic]"),
    set_option,
)
has_melded_option = click.option(
    "--has-melded",
    is_flag=False,
    flag_value="yes",
    metavar="YES|NO",
    help="Whether this player laid cards in an earlier turn. [yes if the side has melds]",
)
seed_option = click.option("--seed", default="0", metavar="S", help="Chooses the decks. [0]")
start_option = click.option(
    "--start-scores", metavar="A:B", help="Totals at which games start, the first strategy's first."
)
jobs_option = click.option("--jobs", metavar="N", help="Threads. [the cores available]")
out_option = click.option(
    "--out", metavar="DIR", callback=as_path, help="Save the run and its report here. Repeat to resume it."
)
means_options = option_group(
    jobs_option,
    click.option("--cluster", metavar="ADDRESS", help="Play on this Dask scheduler's workers instead."),
    out_option,
    click.option("--keep-games", is_flag=True, help="With --out, also save a row for every game."),
    common,
)


def games_option(default: str) -> Callable[[Command], Command]:
    return click.option("--games", metavar="N", help=f"Like 200000, 2e5 or 200k. [{default}]")


def experiment_options(
    default_games: str, rules: Callable[[Command], Command] = rules_options
) -> Callable[[Command], Command]:
    return option_group(
        rules,
        games_option(default_games),
        click.option(
            "--precision", metavar="P", help="Stop once win rates are known to within P percentage points."
        ),
        click.option(
            "--until-decided", is_flag=True, help="Stop at a verdict. With either, --games is the ceiling."
        ),
        seed_option,
        start_option,
        means_options,
    )


class Group(click.Group):
    """Lists its commands in the order written, and names the nearest to a misspelt one."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return (
            None if cmd_name.startswith("-") else self.commands[choose(cmd_name, self.commands, "a command")]
        )


@contextlib.contextmanager
def progress(as_json: bool) -> Iterator[None]:
    """Shows progress, and keeps whatever a plug-in prints out of the JSON."""
    from reports.rendering.progress_bar import ProgressBar
    from simcore.progress import reporting_to

    printed = contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout)
    with contextlib.closing(ProgressBar()) as bar, reporting_to(bar), printed:
        yield


def print_result(data: Any, document: "Document", as_json: bool) -> None:
    from reports.rendering import terminal

    if as_json:
        click.echo(terminal.json_text(data))
    else:
        terminal.show(document)


def is_bare(context: click.Context, as_json: bool) -> bool:
    """Whether a group was given no command. If it was, --json in front of the command is passed on to it."""
    context.default_map = {name: {"as_json": as_json} for name in getattr(context.command, "commands", ())}
    return not context.invoked_subcommand


def run_plan(plan: Callable[..., Any], as_json: bool, **options: Any) -> None:
    """Check an experiment, run it, then show and save its result. `options` are all of its command's."""
    from simcore.experiments.framework.options import ExperimentOptions

    means = means_of(options)
    terms = ExperimentOptions(
        **{name: options.pop(name) for name in ExperimentOptions.__dataclass_fields__ if name in options}
    )
    run_and_report(
        lambda: means.conduct(plan(**options, terms=terms)), means.out, as_json, "minutes" in options
    )


def means_of(options: dict[str, Any]) -> "ExecutionOptions":
    """Takes the options that change no result out of `options`."""
    from simcore.experiments.framework.running import ExecutionOptions

    names = ("jobs", "cluster", "out", "keep_games")
    return ExecutionOptions(
        **{name: options.pop(name) for name in names if name in options}, wants_partial=True
    )


def run_and_report(
    work: Callable[[], Any], out: Path | None, as_json: bool, saves_itself: bool = False
) -> None:
    """Show the result of this work, or after Ctrl-C as much of it as there is."""
    from reports.content import results

    try:
        with progress(as_json):
            result = work()
    except KeyboardInterrupt as stop:
        if so_far := getattr(stop, "result", None):
            print_result(*results.partial(so_far), as_json)
        if out:
            click.echo(
                f"\nThe games so far are in {printable(str(out))}. To go on, give the same command again.",
                err=True,
            )
        elif saves_itself:
            click.echo("\nTo go on, give the same command again.", err=True)
        elif so_far:
            click.echo(
                "\nNo games were saved. With --out DIR, the same command goes on where it stopped.", err=True
            )
        raise
    try:
        page = results.draw(out, result) if out else None
    finally:  # The files come first, so a closed pipe cannot lose them; but the answer is shown even if they fail.
        print_result(result.to_json(), results.document_of(result), as_json)
    if page:
        name_page(page, as_json)


def name_page(page: Path, as_json: bool) -> None:
    click.echo(f"\nThe report is in {printable(str(page))}", err=as_json)
