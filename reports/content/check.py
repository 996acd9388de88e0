"""The answers of `check`, `score`, `verify` and `bench`, for people."""

from collections.abc import Mapping
from typing import Any

from reports.rendering.document import Document, Section, TextTable
from simcore.notation.moves import move_words
from simcore.text import counted, listed


def cards_with_count(cards: str, size: int) -> str:
    return f"{cards} ({counted(size, 'card')})" if size else "no cards"


def turn_document(answer: Mapping[str, Any]) -> Document:
    if not answer["legal"]:
        verdict = f"Illegal. {answer['reason']}"
    elif answer["concealed"]:
        verdict = "Legal, and it goes out concealed."
    else:
        verdict = "Legal, and it goes out." if answer["goes_out"] else "Legal."
    rows = [
        ("Hand", cards_with_count(answer["hand"], answer["hand_size"])),
        ("Melds", " ".join(answer["melds"])),
        ("Their melds", " ".join(answer["their_melds"])),
        ("Pile, top last", answer["pile"]),
        ("Move", move_words(answer["move"]) if "move" in answer else ""),
    ]
    sections = [Section(table=TextTable(("", ""), [row for row in rows if row[1]], 2))]
    if answer["other_presets"]:
        opposite = "illegal" if answer["legal"] else "legal"
        sections.append(Section(text=[f"It would be {opposite} under {listed(answer['other_presets'])}."]))
    return Document(f"A turn under {answer['rules_name']}", verdict, sections)
