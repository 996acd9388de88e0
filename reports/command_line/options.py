"""Make click's options from the fields of requests, and hold the options that every command has.

A value stays the text that the user typed. The request reads it.
"""

import typing
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from pydantic.fields import FieldInfo

import simcore
from simcore.experiments.framework.fields import flags_of, spelling_of
from simcore.experiments.framework.request import Request
from simcore.inputs.parsing import assignments, choose
from simcore.messages.errors import BadInput

Function = Callable[..., Any]
Decorator = Callable[[Function], Function]
_EXAMPLES = {"set": "target=3000", "values": "freeze_at=4,8"}
"""The fields that are typed as NAME=VALUE, each with an example."""


def request_command(request: type[Request], *more: Decorator) -> Callable[[Function], click.Command]:
    """Return a decorator that makes a request's command, with these further options."""
    own = [_parameter(name, field) for name, field in request.taken_fields().items() if spelling_of(field)]
    return lambda function: click.command(request.what, help=request.__doc__)(_with(*more, *own)(function))


def shared_options(*names: str) -> Decorator:
    """Return a decorator that gives a command these of the options that requests share, `--json` and `--no-compile`."""
    return _with(*map(shared_option, names))


def shared_option(name: str) -> Decorator:
    """Return one of the options that requests share."""
    return _parameter(name, Request.model_fields[name])


def _with(*decorators: Decorator) -> Decorator:
    def decorate(function: Function) -> Function:
        for decorator in reversed([*decorators, _json_option, compile_option]):
            function = decorator(function)
        return function

    return decorate


def _parameter(name: str, field: FieldInfo) -> Decorator:
    """Return the click argument or option for one field of a request."""
    spelling = spelling_of(field)
    assert spelling
    is_repeated = typing.get_origin(field.annotation) is tuple or name in _EXAMPLES
    settings: dict[str, Any] = {"metavar": spelling.metavar, "required": field.is_required()}
    help = field.description
    if field.annotation is bool:
        settings["is_flag"] = True
    elif isinstance(field.default, str | int):
        settings["default"] = str(field.default)
        help = f"{help} [{field.default}]"
    if name in _EXAMPLES:
        settings["callback"] = lambda _, __, pairs: assignments(pairs, _EXAMPLES[name]) or None
    if spelling.is_positional:
        return click.argument(name, nargs=-1 if is_repeated else 1, **settings)
    return click.option(*flags_of(name, field), name, multiple=is_repeated, help=help, **settings)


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
page_option = click.option(
    "--out", callback=as_path, metavar="DIR", help="Also write it as a web page, DIR/report.html."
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


class GroupByUser(Group):
    """A group whose help lists its commands under the people who use them."""

    def __init__(self, *arguments: Any, headings: dict[str, list[click.Command]], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._headings = headings
        for commands in headings.values():
            for command in commands:
                self.add_command(command)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, commands in self._headings.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [(f"{one.name:{width}}", one.get_short_help_str(limit=70)) for one in commands]
                )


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
