"""The entry point of `canasta-sim`. It gathers the commands, and turns errors into messages and exit codes.

The commands themselves are in `reports/command_line`. Each imports the slow libraries only when it runs, so that
`--help` is quick.
"""

import gc
import os
import sys
import warnings

import click

import simcore
from reports import ahead
from reports.command_line import study_commands
from reports.command_line.exit_codes import BAD_INPUT, INTERRUPTED, STRATEGY_FAILED
from reports.command_line.experiment_commands import bench, for_users, replay
from reports.command_line.move_command import move
from reports.command_line.options import GroupByUser, compile_option
from reports.command_line.referee_commands import check, score, verify
from reports.command_line.rules_commands import rules
from reports.command_line.serve_command import serve
from reports.command_line.strategy_commands import strategies
from reports.rendering.streams import guard_standard_streams
from simcore.messages.errors import BadInput, StrategyFailure
from simcore.messages.text import printable

# By default Python looks for garbage after every 700 new objects, which slows the import of large libraries.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


@click.group(
    cls=GroupByUser,
    headings={
        "For players and teachers": [serve, *for_users("players")],
        "For organisers and referees": [rules, *for_users("organisers"), check, score, verify],
        "For analysts": [*for_users("analysts"), replay, study_commands.run, study_commands.report],
        "For authors of strategies and apps": [strategies, *for_users("authors"), bench, move],
    },
    context_settings={
        "help_option_names": ["-h", "--help"],
        "token_normalize_func": lambda word: word.lower().replace("_", "-"),
    },
)
@click.version_option(simcore.__version__, prog_name="canasta-sim")
@compile_option
def canasta_sim() -> None:
    """Find out what wins at Canasta, by playing millions of games.

    \b
    Start with:  canasta-sim serve
    or with:     canasta-sim compare meld-early hold-pairs
    """


def run(arguments: list[str] | None = None) -> int:
    """Run a command line, and return its exit code."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _complain("Warning", message)
            # On Windows, click would otherwise expand * (a joker) and ? (an unknown card) into file names.
            code = canasta_sim.main(
                arguments, "canasta-sim", standalone_mode=False, windows_expand_args=False
            )
            return int(code or 0)
    except SystemExit as stop:
        return int(stop.code or 0)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (BadInput, StrategyFailure) as error:
        _complain("Error", error)
        return BAD_INPUT if isinstance(error, BadInput) else STRATEGY_FAILED
    except (KeyboardInterrupt, click.Abort):
        click.echo("Interrupted.", err=True)
        return INTERRUPTED


def _complain(kind: str, message: object) -> None:
    """Print a warning or an error, with nothing in it that a terminal would obey."""
    lines = map(printable, str(message).split("\n"))
    click.echo(f"{kind}: " + "\n".join(lines), err=True)


def main() -> None:
    """Run this process's command line, and exit."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads would spin on our cores.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    guard_standard_streams()
    code = run()
    if code != INTERRUPTED:
        ahead.after_command(sys.argv[1:])
    if code in (INTERRUPTED, STRATEGY_FAILED):
        # A thread may be stuck in a plug-in's endless loop, and an ordinary exit would wait for it.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(code)
    gc.freeze()  # Python would otherwise search all its objects for garbage on the way out.
    sys.exit(code)
