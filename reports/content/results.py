"""The report of any experiment's result, of a study, and of a run that is not finished."""

import importlib
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reports.rendering import html
from reports.rendering.document import Document, JsonAndDocument, Section, TextTable, percent_estimate
from simcore.text import counted, listed

if TYPE_CHECKING:
    from simcore import SavedRun, Study

# By the class of the result. Each is imported when needed.
_REPORTS = {
    "Comparison": ("compare", "comparison_document"),
    "Sweep": ("sweep", "sweep_document"),
    "Tournament": ("tournament", "tournament_document"),
    "Variants": ("variants", "variants_document"),
    "Tips": ("tips", "tips_document"),
    "Tuning": ("tune", "tuning_document"),
    "Training": ("train", "training_document"),
    "Advice": ("advise", "advice_document"),
    "Study": ("results", "study_document"),
}
_STATES = {"waiting": "Not finished.", "failed": "Failed."}


def document_of(result: Any) -> Document:
    module, function = _REPORTS[type(result).__name__]
    document: Document = getattr(importlib.import_module(f"reports.content.{module}"), function)(result)
    notes = getattr(result, "setup", {}).get("notes")
    return replace(document, sections=[Section(text=notes), *document.sections]) if notes else document


def draw(out: Path, result: Any) -> Path:
    """The page of a result; for a study, also those of its finished experiments."""
    if type(result).__name__ == "Study":
        for name, row in result.experiments[result.experiments["state"] == "finished"].iterrows():
            html.draw(out / Path(row["folder"]).name, document_of(result.results[name]))
    return html.draw(out, document_of(result))


def partial(result: Any) -> JsonAndDocument:
    document = document_of(result)
    marked = replace(
        document, title=f"Partial result. {document.title}", verdict=f"So far: {document.verdict}"
    )
    return {"partial": True, **result.to_json()}, marked


def unfinished(run: "SavedRun") -> JsonAndDocument:
    if run.result is not None:
        return partial(run.result)
    played = run.matchups[run.matchups["games"] > 0] if len(run.matchups) else run.matchups
    rows = [
        (m.first, m.second, m.rules, f"{m.games:,}", percent_estimate(m.value, m.low, m.high))
        for m in played.itertuples()
    ]
    table = TextTable(("First", "Second", "Rules", "Games", "First wins"), rows, 3) if rows else None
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
            link = f"{row['folder']}/{html.PAGE}" if is_done else ""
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
