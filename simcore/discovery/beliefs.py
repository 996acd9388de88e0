"""Keep what is known of each edit, and pick those to try and those to make. Every figure is a share of the games won.

Each line and each clause has a price, so that a playbook stays short and plain unless more is shown to help.
"""

import collections
import math
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from simcore.discovery.edits import Edit, chapter_of, compatible, edited
from simcore.discovery.lessons import Lessons, Lines
from simcore.discovery.simple_lines import SimpleLine
from simcore.playbooks.actions import DISCARDING
from simcore.playbooks.checking import why_never

_LINE_PRICE, _CLAUSE_PRICE = 0.0012, 0.0008
# In a game of one deal, winning that deal by one more spread of its margin wins about this share of games more.
_WINS_A_SPREAD = 0.38
# The effect of an edit that is worth a trial is usually about this large.
_USUAL_EFFECT = 0.004
# This share of the gain that lessons promise is expected to come true.
_TRUST_IN_LESSONS = 0.4
# With each round, what a trial showed is in more doubt by this much and by this share, as the playbook moves on.
_DRIFT, _DRIFTING_SHARE = 0.0004, 0.1
# These are the largest shares of a trial for the discard, and for any other decision.
_SHARE_FOR_DISCARDS, _SHARE_FOR_ANOTHER = 0.5, 0.15


class Belief(NamedTuple):
    """What an edit is thought to be worth, and the standard deviation of that."""

    mean: float
    error: float

    def after(self, measured: "Belief") -> "Belief":
        weight = self.error**2 / (self.error**2 + measured.error**2)
        return Belief(self.mean + weight * (measured.mean - self.mean), self.error * math.sqrt(1 - weight))


class Beliefs:
    """What is known of the edits of one round, and of those that earlier rounds have tried."""

    def __init__(self, size: int, deals_a_game: float) -> None:
        self._size, self._wins_a_spread = size, _WINS_A_SPREAD / math.sqrt(deals_a_game)
        self._lines: Lines = []
        self._tried: dict[Edit, Belief] = {}
        self._now: dict[Edit, Belief] = {}

    def start_round(self, lines: Lines, edits: Iterable[Edit], lessons: Mapping[int, Lessons]) -> None:
        """Consider these edits, which must remove every line. The lessons must have had no part in proposing them."""
        self._lines = lines
        self._tried = {
            edit: Belief(mean, math.hypot(error, _DRIFT, _DRIFTING_SHARE * mean))
            for edit, (mean, error) in self._tried.items()
            if edit.old in (None, *lines)
        }
        promising = [edit for edit, belief in self._tried.items() if belief.mean > 0]
        self._now = {
            edit: self._tried.get(edit) or self._by_lessons(edit, lessons.get(edit.decision))
            for edit in dict.fromkeys([*edits, *promising])
            if edit.new not in lines or edit.moves_up
        }

    def be_open_to(self, edits: Iterable[Edit]) -> None:
        """Give these edits a trial soon, if they have had none. Lessons miss what a habit gains in the long run."""
        for edit in edits:
            if edit in self._now and edit not in self._tried:
                self._now[edit] = Belief(0.0, 2 * _USUAL_EFFECT)

    def _by_lessons(self, edit: Edit, lessons: Lessons | None) -> Belief:
        if lessons is None:
            return Belief(0.0, _USUAL_EFFECT)
        chapter = chapter_of(self._lines, edit.decision)
        gain, luck = (
            self._wins_a_spread * one for one in lessons.gain_a_game(edited(chapter, [edit]), chapter)
        )
        if gain > 0:  # A loss is usual, and so is believed.
            gain *= _TRUST_IN_LESSONS * _USUAL_EFFECT**2 / (_USUAL_EFFECT**2 + luck**2)
        doubt = math.hypot(gain if gain > 0 or not edit.new else gain / 2, 1.5 * luck, _DRIFT / 2)
        return Belief(round(gain - luck, 8), round(doubt, 8))

    def worth_a_trial(self, count: int, is_sound: Callable[[Edit], bool]) -> list[Edit]:
        """Return the edits from whose trial most may be gained."""
        line_price = _LINE_PRICE
        if len(self._lines) >= self._size:  # A new line must then be worth more than the weakest.
            line_price = max(line_price, min(-self._now[Edit(line, None)].mean for line in self._lines))

        def promise(edit: Edit) -> float:
            mean, error = self._now[edit]
            net = mean - _price(edit, line_price)
            return round(1.5 * error - max(-net, net / 4), 8)

        chosen: list[Edit] = []
        counts: collections.Counter[int] = collections.Counter()
        for edit in sorted(self._now, key=promise, reverse=True):
            share = _SHARE_FOR_DISCARDS if edit.decision == DISCARDING else _SHARE_FOR_ANOTHER
            if len(chosen) < count and counts[edit.decision] < max(share * count, 3) and is_sound(edit):
                chosen.append(edit)
                counts[edit.decision] += 1
        return chosen

    def learn(self, edit: Edit, measured: Belief) -> None:
        self._now[edit] = self._tried[edit] = self._now[edit].after(measured)

    def best_lines(self) -> list[SimpleLine]:
        """Return the lines with the best edits that have been tried, and that do not overlap."""
        # An edit that makes nothing simpler must also be fairly sure to help.
        gains = {
            edit: mean - _price(edit) - error * (0.5 if _price(edit) < 0 else 1.2)
            for edit, (mean, error) in self._now.items()
        }
        # A simplification that hardly ever changes a move needs no trial.
        is_harmless = {edit for edit, (_, error) in self._now.items() if _price(edit) < 0 and error < _DRIFT}
        good = [
            edit for edit, gain in gains.items() if gain > 0 and (edit in self._tried or edit in is_harmless)
        ]
        made = list(compatible(sorted(good, key=lambda edit: -gains[edit]), 2))
        while len(edited(self._lines, made)) > self._size:
            made = self._with_one_line_fewer(made, gains)
        self._forget(made)
        kept: list[SimpleLine] = []
        for line in edited(self._lines, made):
            if not why_never(line.line, [other.line for other in kept]):
                kept.append(line)
        return kept

    def _with_one_line_fewer(self, made: list[Edit], gains: Mapping[Edit, float]) -> list[Edit]:
        """Give up the addition, or remove the line, that is worth least."""
        options = [(gains[edit], [one for one in made if one != edit]) for edit in made if edit.old is None]
        for line in self._lines:
            changes = [edit for edit in made if edit.old == line]
            if not any(edit.new is None for edit in changes):
                loss = sum(gains[edit] for edit in changes) - gains[Edit(line, None)]
                options.append((loss, [*(edit for edit in made if edit.old != line), Edit(line, None)]))
        return min(options, key=lambda option: option[0])[1]

    def _forget(self, made: list[Edit]) -> None:
        """Drop the gains that these edits may have taken over, and note what it would cost to undo them."""
        changed = {edit.decision for edit in made}
        undoing = {Edit(edit.new, edit.old): self._now[edit] for edit in made if not edit.moves_up}
        self._tried = {
            edit: belief
            for edit, belief in self._tried.items()
            if edit.decision not in changed or belief.mean < (-2 * _USUAL_EFFECT if edit.new is None else 0)
        } | {edit: Belief(-mean, error) for edit, (mean, error) in undoing.items()}


def _price(edit: Edit, line_price: float = _LINE_PRICE) -> float:
    return line_price * edit.added_lines + _CLAUSE_PRICE * edit.added_clauses
