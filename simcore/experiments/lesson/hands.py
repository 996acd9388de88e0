"""Choose hands for a class: each has one clearly best answer, and a reason that a player can see and that is true."""

import itertools
import json
import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from simcore.advice.assessment import Assessment, SettledDecision
from simcore.advice.clues import clues
from simcore.advice.decisions import DISCARD, KINDS, MELDING
from simcore.advice.measuring import MeasuredPlay, Measurement, lead
from simcore.advice.reasons import confirmed_effect
from simcore.advice.rollout_pool import RolloutPool, Workbench, workbench_for
from simcore.equity.model import Equity, self_play_equity
from simcore.execution.matchup import Matchup, derived_seed
from simcore.execution.mode import default_size
from simcore.experiments.lesson.by_the_book import ByTheBook, Ruling, cited
from simcore.experiments.lesson.candidates import Candidate, candidates, gist_of
from simcore.experiments.lesson.themes import Theme
from simcore.messages.progress import ProgressListener, current_listener, reporting_to
from simcore.notation.position.position import Position
from simcore.playbooks.lines import Line

_ROUNDS_FOR_A_HAND, _PUT_OFF_FOR_A_HAND = 4, 6
# A candidate's two plays get more and more rollouts, and it is dropped as soon as its lead is below the figure.
_HURDLES = ((200, 0.005), (600, 0.015))
_ROLLOUTS_TO_CHOOSE, _ROLLOUTS_TO_PRINT = 600, 2400
# The interval of the best play's lead over each other choice must lie above this.
_LEAST_LEAD = 0.01
_MOST_CHOICES = 4
# No answer is right in more than this share of the hands, so that it cannot be guessed.
_MOST_ALIKE, _MOST_ALIKE_AMONG_MANY_KINDS = 0.65, 0.33
# A clue that a line of the playbook also rests on counts as if its effect were this much larger.
_WEIGHT_OF_A_LINE = 2.0


class Hand(NamedTuple):
    """A row of a lesson's table."""

    kind: str
    position: str
    best: str
    answer: str
    otherwise: str
    lead: float
    lead_low: float
    lead_high: float
    reason: str
    choices: str


@dataclass(frozen=True)
class Teacher:
    """Who judges the hands, and by which playbook."""

    self_play: Matchup
    """Its strategy plays every seat of the rollouts."""
    lines: Sequence[Line]
    prints_lines: bool
    """Whether the reader has the numbered lines. Each hand then shows one of them at work, and cites its number."""


def choose_hands(theme: Theme, count: int, teacher: Teacher, jobs: int) -> list[list[Any]]:
    """Return a row for each hand. There are fewer than `count` if no more can be found."""
    listener, self_play = current_listener(), teacher.self_play
    listener.stage("Choosing hands", "hands")
    hands: list[Hand] = []
    book = ByTheBook(teacher.lines, self_play.rules)
    most_alike = math.ceil(count * (_MOST_ALIKE_AMONG_MANY_KINDS if theme.asks == KINDS else _MOST_ALIKE))
    with workbench_for(self_play.first.members[0], self_play.rules, jobs) as workbench:
        judge = _Judge(theme, teacher, book, workbench, self_play_equity(self_play, workbench.threads))
        put_off: list[Candidate] = []
        with reporting_to(ProgressListener()):
            # Candidates that would make the hands too alike are tried only when there are no others.
            for candidate in candidates(theme, self_play, judge.equity, _ROUNDS_FOR_A_HAND * count):
                listener.played(len(hands), count)
                gists = Counter(gist_of(hand.kind, hand.answer) for hand in hands)
                gist = gist_of(candidate.kind, candidate.answer)
                if gist != "throw" and gists[gist] >= most_alike:
                    put_off.append(candidate)
                    if len(put_off) > _PUT_OFF_FOR_A_HAND * count:
                        break
                else:
                    hands += filter(None, [judge.hand(candidate)])
                if len(hands) == count:
                    break
            hands += itertools.islice(filter(None, map(judge.hand, put_off)), count - len(hands))
    listener.played(count, count)
    random.Random(self_play.seed).shuffle(hands)
    return [list(hand) for hand in hands]


@dataclass(frozen=True)
class _Judge:
    theme: Theme
    teacher: Teacher
    book: ByTheBook
    workbench: Workbench
    equity: Equity

    def hand(self, candidate: Candidate) -> Hand | None:
        """Return a candidate as a hand, if it makes a good one."""
        position, kind = candidate.position, candidate.kind
        pool = RolloutPool(position, self.workbench, derived_seed(self.teacher.self_play.seed, "quiz"))
        ruling = self.book.ruling(position, pool.deal(0), kind)
        if self.teacher.prints_lines and not (ruling.places and ruling.answer == candidate.answer):
            return None
        if not any(clues(position.view, kind, candidate.best, candidate.rival)):
            return None
        race = Measurement(pool.with_other_cards("race"), self.equity)
        for rollouts, least_lead in _HURDLES:
            pair = race.play_up_to([candidate.best, candidate.rival], default_size("rollouts", rollouts))
            if lead(pair[0], pair[1]).value < least_lead:
                return None
        assessment = Assessment(pool, self.equity)
        assessment.run(default_size("rollouts", _ROLLOUTS_TO_CHOOSE), [candidate.best])
        decision = next((one for one in assessment.settled_decisions() if one.kind == kind), None)
        move = assessment.ranked[0].move
        if decision is None or decision.lead.value < _LEAST_LEAD or (kind == DISCARD and move.meld):
            return None
        if self.teacher.prints_lines and ruling.answer != decision.answer:
            return None
        others = _other_answers(assessment, decision)
        if not self.theme.fits(position.view, kind, move, decision.rival.move):
            return None

        # The hand was picked for its lead, so every figure that is printed comes from new rollouts.
        fresh = Measurement(pool.with_other_cards("hand"), self.equity)
        best, *rest = fresh.play_up_to([move, *others.values()], default_size("rollouts", _ROLLOUTS_TO_PRINT))
        if any(lead(best, other).low < _LEAST_LEAD for other in rest):
            return None
        doing, otherwise = assessment.decisions.contrast(kind, move, rest[0].move)
        if not (found := self._reason(position, kind, best, rest[0], (doing, otherwise), ruling)):
            return None
        clue, effect = found
        return Hand(
            kind,
            json.dumps(position.to_json()),
            json.dumps(move.to_json()),
            decision.answer,
            otherwise,
            *lead(best, rest[0]),
            " ".join(filter(None, [clue, self._word_of_the_book(ruling, decision.answer), effect])),
            json.dumps(sorted([decision.answer, *others])),
        )

    def _reason(
        self,
        position: Position,
        kind: str,
        best: MeasuredPlay,
        rival: MeasuredPlay,
        doings: tuple[str, str],
        ruling: Ruling,
    ) -> tuple[str, str] | None:
        """Return the clue that the rollouts bear out best, and what they show. They may bear out none."""
        in_lines = {name for place in ruling.places for name in self.book.lines[place].names}
        weights = {}
        for clue in clues(position.view, kind, best.move, rival.move):
            if effect := confirmed_effect(clue.effects, best, rival, *doings):
                weight = _WEIGHT_OF_A_LINE if in_lines & set(clue.facts) else 1
                weights[clue.says, effect.says] = weight * min(effect.share, 1)
        return max(weights, key=weights.__getitem__, default=None)

    def _word_of_the_book(self, ruling: Ruling, answer: str) -> str:
        if self.teacher.prints_lines:
            return cited(ruling.places)
        line = f"“{self.book.lines[ruling.places[0]].says()}”" if ruling.places else ""
        if ruling.answer == answer:
            return line and f"The playbook agrees: {line}"
        by_line = f" by its line {line}" if line else "."
        return f"That makes this an exception to the playbook, which would {ruling.answer}{by_line}"


def _other_answers(assessment: Assessment, decision: SettledDecision) -> dict[str, Any]:
    """Return the other answers to offer, each with the best play that gives it. The nearest rival is first."""
    decisions, best = assessment.decisions, assessment.ranked[0].move
    others: dict[str, Any] = {}
    for play in (decision.rival, *assessment.ranked[1:]):
        answer = decisions.answers(play.move).get(decision.kind)
        is_comparable = (
            play is decision.rival or decisions.kind_of_difference(best, play.move) == decision.kind
        )
        if answer and answer.order != decision.answer and is_comparable:
            others.setdefault(answer.order, play.move)
    return dict(itertools.islice(others.items(), _MOST_CHOICES - 1 - (decision.kind == MELDING)))
