"""The answer of `score`."""

from collections.abc import Mapping
from typing import Any

from reports.content.check import cards_with_count
from reports.rendering.document import Document, Section, TextTable, label_of, number


def score_document(answer: Mapping[str, Any]) -> Document:
    cards = [("Melds", " ".join(answer["melds"])), ("Threes", answer["threes"])]
    cards += [
        ("Hand", cards_with_count(*hand)) for hand in zip(answer["hands"], answer["hand_sizes"], strict=True)
    ]
    items = [(label_of(source), number(points, sign=True)) for source, points in answer["items"].items()]
    sections = [
        Section(table=TextTable(("", ""), [row for row in cards if row[1]], 2)),
        Section(table=TextTable(("", ""), [*items, ("Total", number(answer["points"]))])),
    ]
    verdict = " ".join([f"{answer['points']} points.", *(f"Warning: {text}" for text in answer["warnings"])])
    return Document(f"One side's deal under {answer['rules_name']}", verdict, sections)
