"""The `serve` command."""

from pathlib import Path

import click

from reports.command_line.options import as_path
from simcore.inputs.parsing import number_within


@click.command()
@click.option(
    "--port", default="8642", metavar="P", help="The port to listen on, or 0 for any free one. [8642]"
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option(
    "--data", callback=as_path, metavar="DIR", help="Keep rules, games and runs here. [your own data folder]"
)
def serve(port: str, no_browser: bool, data: Path | None) -> None:
    """All of this in a browser, and a table to play at.

    It serves only this computer, and needs no internet.
    """
    from reports.server import launch

    def announce(address: str) -> None:
        click.echo(address)
        click.echo(
            "Open that address in a browser. Leave this window open, and press Ctrl-C here to stop.", err=True
        )

    launch.serve(
        number_within(port, 0, 65535, "--port"), data or launch.default_home(), not no_browser, announce
    )
