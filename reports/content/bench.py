"""The report of `bench`: how fast this machine plays, for each number of threads."""

from collections.abc import Mapping
from typing import Any

from reports.rendering.document import Document, Section, TextTable, number, speed
from simcore.messages.text import counted

_HEADER = ("Threads", "Games per second", "Deals per second", "Turns per second", "Signature")
_SIGNATURE_NOTE = (
    "The signature is a fingerprint of the games that were played. It is the same on every machine."
)


def bench_document(result: Mapping[str, Any]) -> Document:
    rows = [
        (
            str(row["jobs"]),
            speed(row["games_per_second"]),
            speed(row["deals_per_second"]),
            number(row["turns_per_second"]),
            row["signature"],
        )
        for row in result["rows"]
    ]
    sections = [
        Section(table=TextTable(_HEADER, rows, numbers_from=0)),
        Section(text=[*result.get("notes", ()), _SIGNATURE_NOTE]),
    ]
    games = counted(result["games"], "game")
    return Document(
        f"{result['strategy']} against itself: {games} of {result['rules_name']}", sections=sections
    )
