"""The commands that play games: one made from each experiment in the catalogue, and `replay` and `bench`."""

import sys
import warnings
from pathlib import Path
from typing import Any

import click

from reports.command_line.options import with_arguments
from reports.command_line.printing import print_file_name, print_result, progress, run_and_report
from simcore.experiments.framework.catalogue import JOBS, PAGE_FOLDER, RULES, SEED, SET, START_SCORES, games
from simcore.experiments.framework.description import Experiment
from simcore.messages.errors import BadInput


def command_for(experiment: Experiment) -> click.Command:
    """Return the command that runs an experiment."""

    @click.command(experiment.name, help=experiment.help)
    @with_arguments(*experiment.arguments, *experiment.options, *experiment.execution_options)
    def command(as_json: bool, **given: Any) -> None:
        from simcore.experiments.framework.running import run_experiment

        if given.get("per_deal") and not given["out"]:
            raise BadInput("--keep-deals needs a folder to write to. Add --out DIR.")

        def work() -> Any:
            return run_experiment(experiment, given, wants_partial=True)

        run_and_report(work, given["out"], as_json, experiment.resumes_without_out)
        if given.get("save"):
            print_file_name(experiment.after_saving, given["save"], as_json)

    return command


@click.command()
@click.argument("first")
@click.argument("second")
@click.option("--game", metavar="K", help="The game's number, from 0, or a range K-L. [0]")
@with_arguments(RULES, SET, SEED, START_SCORES, PAGE_FOLDER)
# These two are accepted so that a comparison's command can be turned into a replay by changing one word.
@click.option("--games", hidden=True)
@click.option("--jobs", hidden=True, expose_value=False)
def replay(game: str | None, games: str | None, out: Path | None, as_json: bool, **matchup: Any) -> None:
    """What happened in that game of a comparison?

    Give the comparison's strategies, rules, seed and starting scores. With --json, each game is one line that
    `verify` and `review` can read. With --out, a web page steps through the game.
    """
    from reports.content.replay import transcript
    from reports.content.replay.page import replay_page
    from reports.rendering import html
    from reports.rendering.terminal import json_text
    from simcore.execution.recording import record_games
    from simcore.experiments.replay import read_game_numbers, read_matchup

    if games and game is None:
        warnings.warn(
            "--games has no effect here, so this is game 0. To choose one, give --game.", stacklevel=1
        )
    standard_output = sys.stdout  # `progress` redirects it.
    numbers = read_game_numbers("0" if game is None else game)
    if out and len(numbers) > 1:
        raise BadInput("--out makes the page of one game. Give --game a single number.")
    with progress(as_json):
        for log in record_games(read_matchup(**matchup), numbers):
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


_BENCH_OPTIONS = (RULES, SET, games("The games to play; by default, 100,000."), SEED)


@click.command()
@click.argument("strategy", default="greedy")
@with_arguments(*_BENCH_OPTIONS, JOBS)
def bench(strategy: str, as_json: bool, **given: Any) -> None:
    """How fast is this machine?"""
    from reports.content.bench import bench_document
    from simcore.experiments.bench import bench as measure
    from simcore.experiments.framework.running import read_jobs, read_options
    from simcore.plugins.loading import load_team

    with progress(as_json):
        result = measure(load_team(strategy), read_options(_BENCH_OPTIONS, given), read_jobs(given["jobs"]))
    print_result(result, bench_document(result), as_json)
