"""The `rules` command, and its commands `show`, `diff` and `new`."""

from pathlib import Path

import click

from reports.command_line.options import Group, as_path, page_option, pass_json_on, shared_options
from reports.command_line.printing import print_file_name, print_result


@click.group(cls=Group, invoke_without_command=True)
@shared_options()
@click.pass_context
def rules(context: click.Context, as_json: bool) -> None:
    """List, print, compare and start rule sets."""
    from reports.content.rules import preset_list

    if context.invoked_subcommand:
        pass_json_on(rules, context, as_json)
    else:
        print_result(*preset_list(), as_json)


@rules.command()
@click.argument("name", metavar="[RULES]", default="classic")
@click.option(
    "--options", is_flag=True, help="List every option with its value and meaning, in place of the sheet."
)
@page_option
@shared_options("set")
def show(name: str, options: bool, out: Path | None, set: dict[str, str] | None, as_json: bool) -> None:
    """Print a rule set in plain words."""
    from reports.content.rules import option_list, rule_set_report
    from simcore.rules.loading import load_rules

    loaded = load_rules(name, set)
    data, document = option_list(loaded.options) if options else rule_set_report(loaded)
    print_result(data, document, as_json)
    if out:
        from reports.rendering import html

        print_file_name("The sheet is in", html.write_lone_page(out, html.render(document, {})), as_json)


@rules.command()
@click.argument("first")
@click.argument("second")
@shared_options("set")
def diff(first: str, second: str, set: dict[str, str] | None, as_json: bool) -> None:
    """Show what differs between two rule sets. --set changes both."""
    from reports.content.rules import difference_report
    from simcore.rules.loading import load_rules

    print_result(*difference_report(load_rules(first, set), load_rules(second, set)), as_json)


@rules.command()
@click.argument("file", callback=as_path)
@click.option("--from", "base", default="classic", metavar="RULES", help="The rules to start from. [classic]")
@shared_options("set")
def new(file: Path, base: str, set: dict[str, str] | None, as_json: bool) -> None:
    """Start a commented TOML file of house rules."""
    from reports.rendering.document import Document
    from simcore.rules.loading import load_rules
    from simcore.rules.template import write_rule_file

    write_rule_file(file, load_rules(base, set))
    document = Document(f"Wrote {file}. Edit it, then give it to --rules or `rules show`.")
    print_result({"file": str(file)}, document, as_json)
