"""The answer of `bench`."""

from collections.abc import Mapping
from typing import Any

from reports.rendering.document import Document, Section, TextTable, number
from simcore.text import counted


def bench_document(result: Mapping[str, Any]) -> Document:
    units = ("games", "deals", "turns")
    rows = [
        (str(row["jobs"]), *(number(row[f"{unit}_per_second"]) for unit in units), row["signature"])
        for row in result["rows"]
    ]
    table = TextTable(("Threads", *(f"{unit.capitalize()} a second" for unit in units), "Signature"), rows, 0)
    title = (
        f"{result['strategy']} against itself: {counted(result['games'], 'game')} of {result['rules_name']}"
    )
    note = "The signature stands for the games played: it is the same on every machine."
    return Document(title, sections=[Section(table=table), Section(text=[*result.get("notes", ()), note])])
