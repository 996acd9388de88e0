"""The commands `run`, which runs a study, and `report`, which shows a saved run again."""

import sys
from pathlib import Path
from typing import Any

import click

import simcore
from reports.command_line.exit_codes import BAD_INPUT, STRATEGY_FAILED
from reports.command_line.options import as_path, request_command, shared_options
from reports.command_line.printing import print_file_name, print_result, progress, run_and_report
from simcore.experiments.requests import RunRequest
from simcore.messages.errors import StrategyFailure


@request_command(
    RunRequest,
    click.option("--dry-run", is_flag=True, help="Check the study, list its matchups and estimate the time."),
)
def run(dry_run: bool, as_json: bool, **given: Any) -> None:
    from reports.content.dry_run import dry_run_document
    from simcore.studies.dry_run import estimate
    from simcore.studies.study import CheckedStudy

    study = CheckedStudy(RunRequest.read(given), wants_partial=True)
    if dry_run:
        with progress(as_json):
            estimated = estimate(study)
        print_result(estimated, dry_run_document(estimated), as_json)
        return
    run_and_report(study.run, study.request.out, as_json)
    if study.worst_failure:
        sys.exit(STRATEGY_FAILED if isinstance(study.worst_failure, StrategyFailure) else BAD_INPUT)


@click.command()
@click.argument("folder", metavar="DIR", callback=as_path)
@shared_options()
def report(folder: Path, as_json: bool) -> None:
    """Draw a saved run again, without playing."""
    from reports.content import results

    saved = simcore.load_run(folder)
    result = saved.result
    has_page = saved.finished or saved.experiment == "study"
    try:
        page = results.write_pages(folder, result) if has_page else None
    finally:  # The answer is shown even if the folder cannot be written.
        if saved.finished:
            print_result(result.to_json(), results.document_of(result), as_json)
        else:
            print_result(*results.unfinished_report(saved), as_json)
    if page:
        print_file_name("The report is in", page, as_json)
