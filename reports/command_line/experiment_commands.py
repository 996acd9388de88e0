"""The commands that play games: one made from each experiment's request, and `replay` and `bench`."""

import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from reports.command_line.card_options import POSITION_OPTIONS
from reports.command_line.options import Decorator, page_option, request_command
from reports.command_line.printing import print_file_name, print_result, progress, run_and_report
from simcore.experiments.framework.request import Experiment
from simcore.experiments.requests import EXPERIMENTS, AdviseRequest, BenchRequest, OddsRequest, ReplayRequest
from simcore.messages.errors import BadInput

_FURTHER_OPTIONS: dict[type, Sequence[Decorator]] = {
    AdviseRequest: POSITION_OPTIONS,
    OddsRequest: [click.option("--facts", is_flag=True, help="List the facts and their meanings, and stop.")],
}


def for_users(users: str) -> list[click.Command]:
    """Return the commands of the experiments that these people use, such as "players"."""
    return [_command_for(experiment) for experiment in EXPERIMENTS.values() if experiment.users == users]


def _command_for(experiment: type[Experiment]) -> click.Command:
    @request_command(experiment, *_FURTHER_OPTIONS.get(experiment, ()))
    def command(as_json: bool, facts: bool = False, **given: Any) -> None:
        if facts:
            from reports.content.facts import list_of_facts

            print_result(*list_of_facts(), as_json)
            return
        request = experiment.read(given)
        for row in ("deal", "turn"):
            if given.get(f"per_{row}") and not request.out:
                raise BadInput(f"--keep-{row}s needs a folder to write to. Add --out DIR.")
        from simcore.experiments.framework.running import run_experiment

        run_and_report(
            lambda: run_experiment(request, wants_partial=True),
            request.out,
            as_json,
            request.resumes_without_out,
        )
        if given.get("save"):
            print_file_name("The strategy is saved in", given["save"], as_json)

    return command


# `--games` and `--jobs` are accepted so that a comparison's command can be turned into a replay by changing one word.
@request_command(
    ReplayRequest,
    page_option,
    click.option("--games", hidden=True),
    click.option("--jobs", hidden=True, expose_value=False),
)
def replay(games: str | None, out: Path | None, as_json: bool, **given: Any) -> None:
    from reports.content.replay import transcript
    from reports.content.replay.page import replay_page
    from reports.rendering import html
    from reports.rendering.terminal import json_text
    from simcore.experiments.replay import game_numbers, replayed_games

    request = ReplayRequest.read(given)
    if games and request.game is None:
        warnings.warn(
            "--games has no effect here, so this is game 0. To choose one, give --game.", stacklevel=1
        )
    standard_output = sys.stdout  # `progress` redirects it.
    if out and len(game_numbers(request)) > 1:
        raise BadInput("--out makes the page of one game. Give --game a single number.")
    with progress(as_json):
        for log in replayed_games(request):
            if out:
                page = html.write_lone_page(out, replay_page(log))
            if not as_json:
                click.echo("\n".join(transcript(log)) + "\n")
            if log.failure:
                raise log.failure
            if as_json:
                click.echo(json_text(log.record(), one_line=True), standard_output)
    if out:
        print_file_name("The page is in", page, as_json)


@request_command(BenchRequest)
def bench(as_json: bool, **given: Any) -> None:
    from reports.content.bench import bench_document
    from simcore.experiments.bench import bench as measure

    with progress(as_json):
        result = measure(BenchRequest.read(given))
    print_result(result, bench_document(result), as_json)
