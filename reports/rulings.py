"""The answers of `check`, `score`, `verify` and `bench`, for people."""

from collections.abc import Mapping
from typing import Any

from reports.document import Document, Section, Table, number, words
from simcore.cards.writing import counted
from simcore.engine.notation import move_words
from simcore.words import listed, printable


def _cards(cards: str, size: int) -> str:
    return f"{cards} ({counted(size, 'card')})" if size else "no cards"


def turn_document(answer: Mapping[str, Any]) -> Document:
    if not answer["legal"]:
        verdict = f"Illegal. {answer['reason']}"
    elif answer["concealed"]:
        verdict = "Legal, and it goes out concealed."
    else:
        verdict = "Legal, and it goes out." if answer["goes_out"] else "Legal."
    rows = [
        ("Hand", _cards(answer["hand"], answer["hand_size"])),
        ("Melds", " ".join(answer["melds"])),
        ("Their melds", " ".join(answer["their_melds"])),
        ("Pile, top last", answer["pile"]),
        ("Move", move_words(answer["move"]) if "move" in answer else ""),
    ]
    sections = [Section(table=Table(("", ""), [row for row in rows if row[1]], 2))]
    if answer["other_presets"]:
        opposite = "illegal" if answer["legal"] else "legal"
        sections.append(Section(text=[f"It would be {opposite} under {listed(answer['other_presets'])}."]))
    return Document(f"A turn under {answer['rules_name']}", verdict, sections)


def score_document(answer: Mapping[str, Any]) -> Document:
    cards = [("Melds", " ".join(answer["melds"])), ("Threes", answer["threes"])]
    cards += [("Hand", _cards(*hand)) for hand in zip(answer["hands"], answer["hand_sizes"], strict=True)]
    items = [(words(source), number(points, sign=True)) for source, points in answer["items"].items()]
    sections = [
        Section(table=Table(("", ""), [row for row in cards if row[1]], 2)),
        Section(table=Table(("", ""), [*items, ("Total", number(answer["points"]))])),
    ]
    verdict = " ".join([f"{answer['points']} points.", *(f"Warning: {text}" for text in answer["warnings"])])
    return Document(f"One side's deal under {answer['rules_name']}", verdict, sections)


def verified_line(answer: Mapping[str, Any]) -> str:
    """What there is to say about a line that failed."""
    if "error" in answer:
        problem = f"cannot be judged. {answer['error']}"
    elif "mismatch" in answer:
        problem = f"{answer['mismatch']}. {answer.get('reason', '')}"
    else:
        problem = f"illegal {answer['kind']}. {answer['reason']}"
    return printable(f"Line {answer['line']}: {problem}".strip())


def verified_total(passed: int, failed: int, unreadable: int) -> str:
    total = counted(passed + failed + unreadable, "line")
    return (
        f"{total}: {passed:,} right, {failed:,} illegal or unexpected, {unreadable:,} that cannot be judged."
    )


def bench_document(result: Mapping[str, Any]) -> Document:
    units = ("games", "deals", "turns")
    rows = [
        (str(row["jobs"]), *(number(row[f"{unit}_per_second"]) for unit in units), row["signature"])
        for row in result["rows"]
    ]
    table = Table(("Threads", *(f"{unit.capitalize()} a second" for unit in units), "Signature"), rows, 0)
    title = (
        f"{result['strategy']} against itself: {counted(result['games'], 'game')} of {result['rules_name']}"
    )
    note = "The signature stands for the games played: it is the same on every machine."
    return Document(title, sections=[Section(table=table), Section(text=[*result.get("notes", ()), note])])
