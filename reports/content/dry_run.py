"""The report of `run --dry-run`: the games that a study would play, and about how long they would take."""

import datetime
from collections.abc import Mapping
from typing import Any

from reports.rendering.document import Document, Section, TextTable
from simcore.messages.text import counted, listed

_HEADER = ("Strategy", "Against", "Rules", "Games", "Still to play")
_MOST_SECONDS = 10**13  # A timedelta cannot hold much more.


def dry_run_document(estimate: Mapping[str, Any]) -> Document:
    experiments = estimate["experiments"]
    work = _work_text(estimate, is_upper_limit=any(experiment["at_most"] for experiment in experiments))
    verdict = f"In all: {work} on {counted(estimate['threads'], 'thread')} like this machine's."
    sections = [_experiment_section(experiment) for experiment in experiments]
    return Document(f"Dry run of the study {estimate['title']}", verdict, sections)


def _experiment_section(experiment: Mapping[str, Any]) -> Section:
    matchups = experiment["matchups"]
    text = [f"{experiment['experiment']}: {_work_text(experiment, experiment['at_most'])}."]
    unlisted_games = experiment["to_play"] - sum(matchup["to_play"] for matchup in matchups)
    if matchups and unlisted_games:
        text.append(f"About {unlisted_games:,} of them are for extra measurements, and are not in the table.")
    if experiment["stands_in_for"]:
        text.append(
            f"An earlier experiment has yet to make {listed(experiment['stands_in_for'])}, so this estimate "
            "uses the strategy that it will start from."
        )
    rows = [
        (
            matchup["first"],
            matchup["second"],
            matchup["rules"],
            f"{matchup['games']:,}",
            f"{matchup['to_play']:,}",
        )
        for matchup in matchups
    ]
    table = TextTable(_HEADER, rows, numbers_from=3) if rows else None
    return Section(experiment["name"], text, table)


def _work_text(estimate: Mapping[str, Any], is_upper_limit: bool) -> str:
    """Return the games and the time of one experiment, or of the whole study."""
    seconds = round(estimate["seconds"])
    duration = (
        f"{seconds} s" if seconds < 100 else str(datetime.timedelta(seconds=min(seconds, _MOST_SECONDS)))
    )
    at_most = "at most " if is_upper_limit else ""
    return f"{at_most}{estimate['to_play']:,} games to play, about {duration}"
