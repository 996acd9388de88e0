"""Find quiz hands for `guide`: positions in which a simpler player goes wrong, and whose answer is beyond doubt."""

import itertools
import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from simcore.advice.assessment import Assessment
from simcore.advice.decisions import DISCARD, GOING_OUT, MELDING, OPENING, PILE
from simcore.advice.rollout_pool import RolloutPool, Workbench, workbench_for
from simcore.equity.model import Equity, self_play_equity
from simcore.execution.matchup import Matchup, derived_seed
from simcore.execution.mode import default_size
from simcore.messages.progress import ProgressListener, current_listener, reporting_to
from simcore.notation.position.position import Position
from simcore.notation.position.reading import read_position
from simcore.observers.disagreements import Disagreement, disagreements_in
from simcore.plugins.loading import load_strategy, load_team

QUIZ_COLUMNS = ["kind", "position", "best", "answer", "otherwise", "lead", "lead_low", "lead_high", "reason"]
HANDS = 10
_PUPILS = ("club", "greedy")
_WATCHED_GAMES = 60
# The kinds take turns in this order, so a quiz has more of those that are listed twice.
_KINDS = (PILE, DISCARD, OPENING, GOING_OUT, PILE, DISCARD, MELDING)
_MOST_TRIED = 60
_ROLLOUTS = 1200
_LEAST_LEAD = 0.01
# A larger loss than this, as the judge sees it, makes the answer no clearer.
_AMPLE_LOSS = 0.2
# A position with more cards than this in the hand or the pile would not fit on the page.
_MOST_IN_HAND, _MOST_IN_PILE = 21, 16
# The page does not show these keys of a position, so its answer must not rest on them.
_UNSHOWN_KEYS = ("history", "discarded", "shown", "others_melded", "known", "has_melded", "just_opened")


def quiz_rows(self_play: Matchup, jobs: int) -> list[list[Any]]:
    """Return a row for each quiz hand. The matchup's strategy gives the answers."""
    listener = current_listener()
    listener.stage("Choosing quiz hands", "hands")
    rows: list[list[Any]] = []
    with workbench_for(self_play.first.members[0], self_play.rules, jobs) as workbench:
        equity = self_play_equity(self_play, workbench.threads)
        for case in itertools.islice(_promising_cases(self_play), default_size("quiz hands", _MOST_TRIED)):
            listener.played(len(rows), HANDS)
            with reporting_to(ProgressListener()):
                rows += _row_if_clear(case, self_play, workbench, equity)
            if len(rows) == HANDS:
                break
    listener.played(HANDS, HANDS)
    return rows


def _promising_cases(self_play: Matchup) -> Iterator[Disagreement]:
    """Yield the pupils' mistakes, a kind at a time in turn, and within a kind an answer at a time."""
    games = range(default_size("quiz hands", _WATCHED_GAMES))
    cases = [
        case
        for pupil in _PUPILS
        for case in disagreements_in(
            replace(self_play, first=load_team(pupil)), load_strategy("expert"), games
        )
        if case.game.hands[case.game.table.seat].size <= _MOST_IN_HAND
        and case.game.table.pile.size <= _MOST_IN_PILE
    ]
    by_answer: dict[str, dict[str, list[Disagreement]]] = {kind: {} for kind in _KINDS}
    for case in sorted(cases, key=_appeal, reverse=True):
        if case.drawn or case.kind == PILE:
            by_answer[case.kind].setdefault(case.answer, []).append(case)
    by_kind = {kind: _taking_turns(answers.values()) for kind, answers in by_answer.items()}
    used_deals = set()
    # A kind that is listed twice is the same iterator twice, and so gives two cases in each round.
    for case in _taking_turns(by_kind[kind] for kind in _KINDS):
        deal = (case.game_number // self_play.sides, case.game.table.deal_number)
        if deal not in used_deals:
            used_deals.add(deal)
            yield case


def _taking_turns(groups: Iterable[Iterable[Disagreement]]) -> Iterator[Disagreement]:
    """Yield the first case of each group, then the second of each, and so on."""
    for cases in itertools.zip_longest(*groups):
        yield from filter(None, cases)


def _appeal(case: Disagreement) -> float:
    """Return how good a quiz hand a case looks: it should matter, and have few cards to take in."""
    table = case.game.table
    shown = (
        table.pile.size
        + case.game.hands[table.seat].size
        + sum(side.melds.cards.size for side in table.sides)
    )
    return min(case.loss, _AMPLE_LOSS) / shown


def _row_if_clear(
    case: Disagreement, self_play: Matchup, workbench: Workbench, equity: Equity
) -> list[list[Any]]:
    position = _as_printed(case.position(self_play.rules))
    assessment = Assessment(RolloutPool(position, workbench, derived_seed(self_play.seed, "quiz")), equity)
    assessment.run(default_size("rollouts", _ROLLOUTS))
    best = json.dumps(assessment.ranked[0].move.to_json())
    return [
        [
            decision.kind,
            json.dumps(position.to_json()),
            best,
            decision.answer,
            decision.otherwise,
            *decision.lead,
            decision.reason,
        ]
        for decision in assessment.settled_decisions()
        if decision.kind == case.kind and not decision.too_close and decision.lead.low >= _LEAST_LEAD
    ]


def _as_printed(position: Position) -> Position:
    keys = {key: value for key, value in position.to_json().items() if key not in _UNSHOWN_KEYS}
    return read_position(keys, rules_in_play=position.rules)
