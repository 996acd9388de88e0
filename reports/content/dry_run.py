"""The answer of `run --dry-run`."""

import datetime
from collections.abc import Mapping
from typing import Any

from reports.rendering.document import Document, Section, TextTable
from simcore.text import counted, listed


def estimate_document(estimate: Mapping[str, Any]) -> Document:
    sections = []
    for one in estimate["experiments"]:
        rows = [
            (m["first"], m["second"], m["rules"], f"{m['games']:,}", f"{m['to_play']:,}")
            for m in one["matchups"]
        ]
        text = [f"{one['experiment']}: {_work(one, one['at_most'])}."]
        if rows and (further := one["to_play"] - sum(m["to_play"] for m in one["matchups"])):
            text.append(f"About {further:,} of them are for further measures, and are not listed.")
        if one["stands_in_for"]:
            text.append(
                f"The strategy that {listed(one['stands_in_for'])} will be made from stands in for it here."
            )
        table = TextTable(("First", "Second", "Rules", "Games", "To play"), rows, 3) if rows else None
        sections.append(Section(one["name"], text, table))
    at_most = any(one["at_most"] for one in estimate["experiments"])
    verdict = (
        f"In all: {_work(estimate, at_most)} on {counted(estimate['threads'], 'thread')} like this machine's."
    )
    return Document(f"Dry run of the study {estimate['title']}", verdict, sections)


def _work(part: Mapping[str, Any], at_most: bool) -> str:
    seconds = round(part["seconds"])
    time = f"{seconds} s" if seconds < 100 else str(datetime.timedelta(seconds=min(seconds, 10**13)))
    return f"{'at most ' * at_most}{part['to_play']:,} games to play, about {time}"
