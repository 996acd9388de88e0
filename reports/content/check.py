"""The report of `check`: whether a turn is legal, and why not if it is not."""

from collections.abc import Mapping
from typing import Any

from reports.rendering.document import Document, Section, labelled_table
from simcore.messages.text import counted, listed
from simcore.notation.plays import keys_in_words


def turn_document(answer: Mapping[str, Any]) -> Document:
    """Return the report for the referee's answer, which is the data that `check --json` prints."""
    rows = [
        ("Hand", cards_with_count(answer["hand"], answer["hand_size"])),
        ("Foot", answer.get("foot") or "still down" * answer.get("foot_down", False)),
        ("Melds", " ".join(answer["melds"])),
        ("Their melds", " ".join(answer["their_melds"])),
        ("Pile (top card last)", answer["pile"]),
        ("Move", keys_in_words(answer["move"]) if "move" in answer else ""),
    ]
    sections = [Section(table=labelled_table([(label, text) for label, text in rows if text]))]
    if answer["other_presets"]:
        opposite = "illegal" if answer["legal"] else "legal"
        sections.append(Section(text=[f"It would be {opposite} under {listed(answer['other_presets'])}."]))
    return Document(f"A turn under {answer['rules_name']}", _verdict(answer), sections)


def cards_with_count(cards: str, size: int) -> str:
    """Format a hand like `5 KKK (4 cards)`."""
    return f"{cards} ({counted(size, 'card')})" if size else "no cards"


def _verdict(answer: Mapping[str, Any]) -> str:
    if not answer["legal"]:
        return f"Illegal. {answer['reason']}"
    if answer["concealed"]:
        return "Legal, and it goes out concealed."
    if answer["goes_out"]:
        return "Legal, and it goes out."
    return "Legal."
