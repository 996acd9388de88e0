"""The report of any experiment's result, of a study, and of a run that is not finished."""

import datetime
import importlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reports import folder
from reports.document import Answer, Document, Section, Table, percent_estimate
from simcore.cards.writing import counted
from simcore.words import listed

if TYPE_CHECKING:
    from simcore import SavedRun, Study

# By the class of the result. Each is imported when needed.
_REPORTS = {
    "Comparison": ("comparison", "comparison_document"),
    "Sweep": ("sweeping", "sweep_document"),
    "Tournament": ("ranking", "tournament_document"),
    "Variants": ("rule_effects", "variants_document"),
    "Tips": ("tip_verdicts", "tips_document"),
    "Tuning": ("tuning", "tuning_document"),
    "Training": ("training", "training_document"),
    "Advice": ("advice", "advice_document"),
    "Study": ("results", "study_document"),
}
_STATES = {"waiting": "Not finished.", "failed": "Failed."}


def document_of(result: Any) -> Document:
    module, function = _REPORTS[type(result).__name__]
    document: Document = getattr(importlib.import_module(f"reports.{module}"), function)(result)
    notes = getattr(result, "setup", {}).get("notes")
    return replace(document, sections=[Section(text=notes), *document.sections]) if notes else document


def draw(out: Path, result: Any) -> Path:
    """The page of a result; for a study, also those of its finished experiments."""
    if type(result).__name__ == "Study":
        for name, row in result.experiments[result.experiments["state"] == "finished"].iterrows():
            folder.draw(out / Path(row["folder"]).name, document_of(result.results[name]))
    return folder.draw(out, document_of(result))


def partial(result: Any) -> Answer:
    document = document_of(result)
    marked = replace(
        document, title=f"Partial result. {document.title}", verdict=f"So far: {document.verdict}"
    )
    return {"partial": True, **result.to_json()}, marked


def unfinished(run: "SavedRun") -> Answer:
    if run.result is not None:
        return partial(run.result)
    played = run.matchups[run.matchups["games"] > 0] if len(run.matchups) else run.matchups
    rows = [
        (m.first, m.second, m.rules, f"{m.games:,}", percent_estimate(m.value, m.low, m.high))
        for m in played.itertuples()
    ]
    table = Table(("First", "Second", "Rules", "Games", "First wins"), rows, 3) if rows else None
    sections = [
        Section(table=table),
        Section(text=["To finish it, give this with the same --out:"], code=run.command),
    ]
    data = {
        "partial": True,
        "matchups": played.to_dict(orient="records"),
        "setup": run.setup,
        "command": run.command,
    }
    return data, Document(f"Partial result of {run.experiment}", "This run is not finished.", sections)


def study_document(study: "Study") -> Document:
    sections = []
    for name, row in study.experiments.iterrows():
        if name in study.results:
            is_done = row["state"] == "finished"
            own = document_of(study.results[name]) if is_done else partial(study.results[name])[1]
            link = f"{row['folder']}/{folder.PAGE}" if is_done else ""
            sections.append(
                Section(
                    str(name),
                    [f"{own.title}.", own.verdict, *study.results[name].setup.get("notes", ())],
                    link=link,
                )
            )
        else:
            sections.append(Section(str(name), [_STATES[row["state"]]], code=row["error"]))
    states = study.experiments["state"]
    done, total = int((states == "finished").sum()), counted(len(states), "experiment")
    failed = f" Failed: {listed(study.failures)}." if study.failures else ""
    return Document(f"Study: {study.title}", f"{done} of {total} finished.{failed}", sections)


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
        table = Table(("First", "Second", "Rules", "Games", "To play"), rows, 3) if rows else None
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
