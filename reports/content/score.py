"""The report of `score`: one side's points for a deal, item by item."""

from collections.abc import Mapping
from typing import Any

from reports.content.check import cards_with_count
from reports.rendering.document import Document, Section, TextTable, label_of, labelled_table, number


def score_document(answer: Mapping[str, Any]) -> Document:
    """Return the report for the referee's answer, which is the data that `score --json` prints."""
    card_rows = [("Melds", " ".join(answer["melds"])), ("Threes", answer["threes"])]
    for hand, size in zip(answer["hands"], answer["hand_sizes"], strict=True):
        card_rows.append(("Hand", cards_with_count(hand, size)))
    card_rows += [("Foot", foot) for foot in answer.get("feet", [])]

    point_rows = [(label_of(source), number(points, sign=True)) for source, points in answer["items"].items()]
    point_rows.append(("Total", number(answer["points"])))

    sections = [
        Section(table=labelled_table([(label, cards) for label, cards in card_rows if cards])),
        Section(table=TextTable(("", ""), point_rows)),
    ]
    warnings = [f"Warning: {text}" for text in answer["warnings"]]
    verdict = " ".join([f"{answer['points']} points.", *warnings])
    return Document(f"One side's score for a deal under {answer['rules_name']}", verdict, sections)
