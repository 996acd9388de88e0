"""Test the tips of a guide. In each test the guide's own playbook is one of the two players.

So a tip that helps is a habit of the printed lines, and one that hurts is advice that they rightly ignore.
"""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from simcore.execution.matchup import Matchup, Terms
from simcore.execution.sums import Sums
from simcore.experiments.framework import measures
from simcore.experiments.lesson.by_the_book import cited
from simcore.playbooks.actions import DISCARDING
from simcore.playbooks.checking import why_never, why_not_under
from simcore.playbooks.lines import Line, read_line
from simcore.plugins.loading import PLAIN, load_strategy
from simcore.stats.intervals import FIXED
from simcore.stats.verdicts import verdict

TIP_COLUMNS = [
    "tip",
    "says",
    "verdict",
    "why",
    "effect",
    "effect_low",
    "effect_high",
    "games",
    "follow",
    "instead",
]
DOES_NOT_APPLY = "does-not-apply"
_VERDICTS = {"first": "helps", "second": "hurts", "equal": "negligible", "undecided": "undecided"}


class TipTest(NamedTuple):
    """One tip, and the match of a playbook that differs from the guide's in that tip against the guide's own."""

    name: str
    says: str
    matchup: Matchup
    why_not: str
    """Why the tip does not apply, or "" if it may."""
    is_in_playbook: bool


def tip_tests(lines: Sequence[Line], terms: Terms) -> list[TipTest]:
    """Return a test of each tip against this playbook."""
    tips = tomllib.loads(Path(__file__).with_name("tips.toml").read_text("utf-8"))["tip"]
    return [_test(tip, lines, terms) for tip in tips]


def _test(tip: Mapping[str, Any], lines: Sequence[Line], terms: Terms) -> TipTest:
    says, on_top = tip["says"], [read_line(text) for text in tip.get("adds") or tip.get("broken_by", ())]
    why_not = next(filter(None, (why_not_under(line, terms.rules.options) for line in on_top)), "")
    places = [place for place, line in enumerate(lines) if _is_about(line, tip.get("rests_on", ()))]
    if places:
        says += f" {cited(places)}"
    elif "rests_on" in tip:
        why_not = "the playbook for these rules has no line about it"
    elif "adds" in tip and on_top[0] in lines:
        why_not = "the playbook for these rules has that line already"
    elif "broken_by" in tip and any(line.action == on_top[0].action for line in lines):
        why_not = "the playbook for these rules makes exceptions to it"
    changed = [*on_top, *(line for place, line in enumerate(lines) if place not in places)]
    players = [load_strategy(PLAIN).with_lines(_reachable(its_lines)) for its_lines in (lines, changed)]
    return TipTest(tip["name"], says, terms.matchup(*reversed(players)), why_not, "adds" not in tip)


def _is_about(line: Line, topics: Sequence[str]) -> bool:
    return line.action in topics or (line.decision == DISCARDING and not line.names.isdisjoint(topics))


def _reachable(lines: Sequence[Line]) -> list[Line]:
    """Return the lines without those that an earlier one hides, which a playbook may not have."""
    kept: list[Line] = []
    for line in lines:
        kept += [] if why_never(line, kept) else [line]
    return kept


def tip_rows(tests: Sequence[TipTest], played: dict[str, Sums], self_play: Sums | None) -> pd.DataFrame:
    """Return a row for each tip that is settled, the most helpful first. `played` is by matchup key."""
    corrected = FIXED.shared_by(max(sum(not test.why_not for test in tests), 1))
    rows = []
    for name, says, matchup, why_not, is_in_playbook in tests:
        said, effect, games = DOES_NOT_APPLY, (0.0, 0.0, 0.0), 0
        if not why_not:
            if self_play is None:
                continue
            sums, games = played[matchup.key], self_play.total("games")
            with_tip, without = ([self_play], [sums]) if is_in_playbook else ([sums], [self_play])
            if sums.has_same_games(self_play):
                why_not = f"it never changed a move in {games:,} games under these rules"
            else:
                said = _VERDICTS[verdict(measures.gain(with_tip, without, corrected))]
                effect = measures.gain(with_tip, without)
        if said == ("hurts" if is_in_playbook else "helps"):
            says += (
                " The playbook does better without this."
                if is_in_playbook
                else " This overrules the playbook."
            )
        follow, instead = (matchup.first.label, matchup.second.label)[:: -1 if is_in_playbook else 1]
        rows.append((name, says, said, why_not, *effect, games, follow, instead))
    return pd.DataFrame(rows, columns=TIP_COLUMNS).sort_values(
        "effect", ascending=False, kind="stable", ignore_index=True
    )
