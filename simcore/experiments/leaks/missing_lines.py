"""Find the lines that would do most for a strategy, in a teacher's opinion. They put its leaks into words."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from simcore.advice import decisions as kinds
from simcore.discovery.lessons import Lessons, lessons_from, usable_facts
from simcore.discovery.simple_lines import SimpleLine
from simcore.execution.matchup import Matchup
from simcore.observers.choices import Sampling, choices_met
from simcore.playbooks import actions
from simcore.playbooks.checking import why_never
from simcore.plugins.strategy import Strategy

_DECISIONS_OF_KIND = {
    kinds.PILE: (actions.PILE,),
    kinds.GOING_OUT: (actions.GOING_OUT,),
    kinds.OPENING: (actions.OPENING,),
    kinds.DISCARD: (actions.DISCARDING,),
    kinds.MELDING: tuple(number for number, one in actions.DECISIONS.items() if one.topic == "Melding"),
}
_ROWS_A_DECISION = 100_000
# A line is taken to gain this share less for each clause that it has, so that the plainer of two is chosen.
_COST_OF_A_CLAUSE = 0.12
# A further line is given only if it has this share of the gain of its kind's first.
_LEAST_SHARE = 0.2


class MissingLine(NamedTuple):
    line: SimpleLine
    turns: set[tuple[int, ...]]
    """The game, the deal and the turn of each move that it would improve."""


def lessons_for(matchup: Matchup, teacher: Strategy, games: range) -> dict[int, Lessons]:
    """Return what the teacher thinks of the first strategy's choices in these games."""
    met = choices_met(
        [], teacher, Sampling(dict.fromkeys(actions.DECISIONS, _ROWS_A_DECISION)), matchup, games
    )
    return {
        decision: lessons_from(decision, one, usable_facts(counts_cards=True))
        for decision, one in met.items()
    }


def missing_lines(kind: str, all_lessons: Mapping[int, Lessons]) -> Iterator[MissingLine]:
    """Yield the lines for one kind of decision, each of which gains most on top of those before it."""
    lessons = [all_lessons[decision] for decision in _DECISIONS_OF_KIND[kind] if decision in all_lessons]
    chosen: dict[int, list[SimpleLine]] = {one.decision: [] for one in lessons}
    random, least_gain = np.random.default_rng(0), 0.0
    while True:
        gains = {
            line: one.gain_a_game([line, *lines], lines)[0] * (1 - _COST_OF_A_CLAUSE * len(line.clauses))
            for one, lines in zip(lessons, chosen.values(), strict=True)
            for line in one.new_lines(lines, random, leanings=[0.0])
            if not why_never(line.line)
        }
        best = max(gains, key=gains.__getitem__, default=None)
        if best is None or gains[best] <= least_gain:
            return
        least_gain = least_gain or _LEAST_SHARE * gains[best]
        its_lessons, lines = all_lessons[best.decision], chosen[best.decision]
        is_improved = its_lessons.values([best, *lines]) > its_lessons.values(lines)
        lines.insert(0, best)
        yield MissingLine(best, set(map(tuple, its_lessons.places[is_improved].tolist())))
