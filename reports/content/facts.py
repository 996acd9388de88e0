"""The report of `odds --facts`: every fact and every column of the table of turns, with its meaning."""

from reports.rendering.document import Document, JsonAndDocument, Section, labelled_table
from simcore.facts.columns import COLUMNS
from simcore.facts.declaring import About, Fact
from simcore.facts.expressions import ALL_FACTS
from simcore.facts.reading import FACTS

_INTRODUCTION = (
    "A condition joins these with numbers, + - *, < <= > >= == !=, and, or, not and brackets, "
    "like: pile < 5 and we_opened. 'They' are the side that plays next."
)


def list_of_facts() -> JsonAndDocument:
    facts = [
        {
            "name": name,
            "about": fact.about.value,
            "meaning": fact.meaning,
            "is_flag": fact.is_flag,
            "needs_memory": fact.needs_memory,
            "in_odds": name in COLUMNS,
            "in_tips": name in FACTS,
        }
        for name, fact in ALL_FACTS.items()
    ]
    sections = [Section(text=[_INTRODUCTION])]
    for about in About:
        group = [fact for fact in ALL_FACTS.values() if fact.about is about]
        use = (
            " (only in tips)"
            if group[0].name not in COLUMNS
            else ""
            if group[0].name in FACTS
            else " (only in odds)"
        )
        sections.append(
            Section(about.value + use, table=labelled_table([(one.name, _meaning(one)) for one in group]))
        )
    return {"facts": facts}, Document("The facts", sections=sections)


def _meaning(fact: Fact) -> str:
    return f"{fact.meaning} This needs memory." if fact.needs_memory else fact.meaning
