"""Choose the report for a result: that of any experiment, of a study, or of a run that is not finished.

The report of an experiment is the function `report` in the module of its name, beside this one.
"""

from __future__ import annotations

import importlib
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reports.content.meanings import meanings_section
from reports.content.provenance import HOW_TO_REPEAT, scores_text
from reports.rendering import html
from reports.rendering.document import Document, JsonAndDocument, Section, TextTable, percent_estimate
from simcore.experiments.framework.result import Result
from simcore.messages.text import counted, listed
from simcore.storage.manifest import FAILED, FINISHED

if TYPE_CHECKING:
    from simcore import SavedRun, Study


def _study_report(study: Study) -> Document:
    """Return a section for each experiment, with its verdict and a link to its own page."""
    sections = []
    for name, row in study.experiments.iterrows():
        result = study.results.get(str(name))
        if result is None:
            state = "Failed." if row["state"] == FAILED else "Not finished."
            sections.append(Section(str(name), [state], code=row["error"]))
            continue
        is_finished = row["state"] == FINISHED
        document = document_of(result) if is_finished else _partial_document(result)
        link = f"{row['folder']}/{html.PAGE}" if is_finished else ""
        sections.append(
            Section(
                str(name), [f"{document.title}.", document.verdict, *result.setup.get("notes", ())], link=link
            )
        )
    states = list(study.experiments["state"])
    verdict = f"{states.count(FINISHED)} of {counted(len(states), 'experiment')} finished."
    if study.failures:
        verdict += f" Failed: {listed(study.failures)}."
    return Document(f"Study: {study.title}", verdict, sections)


def document_of(result: Result | Study) -> Document:
    """Return the report of an experiment's or a study's result, led by any caution and notes in its setup."""
    if not isinstance(result, Result):
        return _study_report(result)
    experiment = type(result).__module__.rpartition(".")[2]
    document: Document = importlib.import_module(f"reports.content.{experiment}").report(result)
    if document.is_handout:
        return document
    # Sweeps and tunings put the meanings of parameters beside their values, and tips say them in their own words.
    meanings = meanings_section(result.setup, with_parameters=experiment not in ("sweep", "tune", "tips"))
    closing = next(
        (place for place, section in enumerate(document.sections) if section.title == HOW_TO_REPEAT), 0
    )
    document = replace(
        document, sections=[*document.sections[:closing], *meanings, *document.sections[closing:]]
    )
    if caution := result.setup.get("caution"):
        document = replace(document, verdict=f"{caution} {document.verdict}")
    notes, scores = list(result.setup.get("notes", ())), result.setup.get("start_scores", ())
    if experiment in ("sweep", "tune", "leaks") and any(scores):
        notes.append(
            f"The games start at {scores_text(scores)}, and the strategy that is tried has the first of those."
        )
    if notes:
        return replace(document, sections=[Section(text=notes), *document.sections])
    return document


def write_pages(out: Path, result: Any) -> Path:
    """Write a result's web page, and return its path. For a study, each finished experiment gets its page too."""
    if not isinstance(result, Result):
        for name, row in result.experiments.iterrows():
            if row["state"] == FINISHED:
                html.write_page(out / Path(row["folder"]).name, document_of(result.results[str(name)]))
    return html.write_page(out, document_of(result))


def partial_report(result: Any) -> JsonAndDocument:
    """Return the JSON and the report of a result that was cut short, both marked as such."""
    return {"partial": True, **result.to_json()}, _partial_document(result)


def _partial_document(result: Any) -> Document:
    document = document_of(result)
    return replace(document, title=f"Partial result. {document.title}", verdict=f"So far: {document.verdict}")


def unfinished_report(run: SavedRun) -> JsonAndDocument:
    """Return the JSON and the report of a saved run that is not finished."""
    if run.result is not None:
        return partial_report(run.result)
    played = [matchup for matchup in run.matchups.to_dict(orient="records") if matchup["games"]]
    rows = [
        (
            matchup["first"],
            matchup["second"],
            matchup["rules"],
            f"{matchup['games']:,}",
            percent_estimate(matchup["value"], matchup["low"], matchup["high"]),
        )
        for matchup in played
    ]
    header = ("First", "Second", "Rules", "Games", "First wins")
    table = TextTable(header, rows, numbers_from=3) if rows else None
    sections = [
        Section(table=table),
        Section(text=["To finish it, give this with the same --out:"], code=run.command),
    ]
    data = {"partial": True, "matchups": played, "setup": run.setup, "command": run.command}
    return data, Document(f"Partial result of {run.experiment}", "This run is not finished.", sections)
