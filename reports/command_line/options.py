"""Make click's options from the `Argument`s of the catalogue, and hold the options that every command has.

A value stays the text that the user typed. `simcore.experiments.framework.reading` reads it.
"""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import simcore
from simcore.experiments.framework.description import REQUIRED, Argument, Kind
from simcore.inputs.parsing import assignments, choose
from simcore.messages.errors import BadInput

Function = Callable[..., Any]
Decorator = Callable[[Function], Function]


def with_arguments(*arguments: Argument) -> Decorator:
    """Return a decorator that gives a command these arguments, and then `--json` and `--no-compile`."""
    decorators = [*map(click_parameter, arguments), _json_option, compile_option]

    def decorate(function: Function) -> Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def click_parameter(argument: Argument, **more: Any) -> Decorator:
    """Return the click argument or option for one `Argument`. `more` are further settings for click."""
    is_repeated = argument.is_list or argument.kind in (Kind.SETTINGS, Kind.CARDS)
    settings: dict[str, Any] = {"metavar": argument.metavar, "required": argument.default is REQUIRED}
    help = argument.help
    if isinstance(argument.default, str | int) and argument.kind is not Kind.SWITCH:
        settings["default"] = str(argument.default)
        help += f" [{argument.default}]"
    match argument.kind:
        case Kind.SWITCH:
            settings |= {"is_flag": True, "default": argument.default}
        case Kind.YES_OR_NO:
            settings |= {"is_flag": False, "flag_value": "yes"}
        case Kind.PATH:
            settings["callback"] = as_path
        case Kind.SETTINGS:
            settings["callback"] = lambda _, __, pairs: assignments(pairs, argument.example) or None
        case Kind.CARDS:  # In the notation, a semicolon always separates one group or hand from the next.
            settings["callback"] = lambda _, __, groups: ";".join(groups) if groups else None
    if argument.is_positional:
        return click.argument(argument.name, nargs=-1 if is_repeated else 1, **settings)
    flags = argument.flags or (argument.option,)
    return click.option(*flags, argument.name, multiple=is_repeated, help=help, **settings, **more)


def as_path(context: click.Context, parameter: click.Parameter, text: str | None) -> Path | None:
    """Return a parameter's text as a path. This is a click callback."""
    if text == "":
        raise BadInput(f"{parameter.opts[0]} is empty. Give a path.")
    return None if text is None else Path(text).expanduser()


def _switch_off_compiling(context: click.Context, parameter: click.Parameter, given: bool) -> None:
    if given:
        context.find_root().with_resource(simcore.uncompiled())


compile_option = click.option(
    "--no-compile",
    is_flag=True,
    expose_value=False,
    callback=_switch_off_compiling,
    help="Run in the interpreter, far more slowly, so that print and a debugger work.",
)
_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON only.")


class Group(click.Group):
    """A group that lists its commands in the order given, and suggests the nearest to a misspelt one."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command:
            _refuse_repeated_options(command, rest, ctx)
        return name, command, rest

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name.startswith("-"):
            return None
        return self.commands[choose(cmd_name, self.commands, "a command")]


def _refuse_repeated_options(command: click.Command, words: list[str], parent: click.Context) -> None:
    """Refuse an option that takes one value but is given several. click would keep the last in silence."""
    context = click.Context(command, parent, resilient_parsing=True)  # Other mistakes are reported later.
    _, _, given = command.make_parser(context).parse_args(list(words))
    for option, count in Counter(given).items():
        if count > 1 and isinstance(option, click.Option) and not option.multiple and not option.is_flag:
            raise BadInput(
                f"{' or '.join(option.opts)} is given {count} times, and takes one value. Keep one."
            )


def pass_json_on(group: click.Group, context: click.Context, as_json: bool) -> None:
    """Let a `--json` that stands before a group's command count as if it stood after it."""
    context.default_map = {name: {"as_json": as_json} for name in group.commands}
