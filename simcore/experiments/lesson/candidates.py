"""Find positions that may make good hands for a class.

In each, a simpler player goes wrong, and `expert`'s judge puts one answer far ahead of the rest.
"""

import contextlib
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, TypeVar

from simcore.advice.decisions import DISCARD, GOING_OUT, MELDING, OPENING, PILE, Decisions
from simcore.advice.rollout_pool import RolloutPool, Workbench
from simcore.cards.melds import Melds, groups
from simcore.engine.state import Game
from simcore.engine.view import view_of
from simcore.equity.model import Equity
from simcore.execution.matchup import Matchup
from simcore.execution.mode import InThisThread, default_size
from simcore.experiments.lesson.themes import Theme
from simcore.messages.errors import BadInput
from simcore.notation.plays import Play
from simcore.notation.position.position import Position
from simcore.notation.position.reading import read_position
from simcore.observers.disagreements import Disagreement, disagreements_in
from simcore.plugins.loading import load_strategy, load_team

_PUPILS = ("club", "greedy", "playbook")
# Each round plays some games, looks closely at the largest mistakes in them, and passes on the clearest of those.
_GAMES_A_ROUND, _LOOKED_AT_A_ROUND, _PASSED_ON_A_ROUND = 60, 80, 16
_LEAST_LOSS = 0.05
# The kinds take turns in this order, so there are more of those that are listed twice.
_KINDS = (PILE, DISCARD, OPENING, GOING_OUT, PILE, DISCARD, MELDING)
# A position with more than this would not fit its place on a page.
_MOST_IN_HAND, _MOST_IN_PILE, _MOST_MELDS = 20, 20, 11
# No play matters much in a game that is nearly decided. A side must have at least this part of an even chance.
_LEAST_HOPE = 0.5
# The page does not show these keys of a position, so its answer must not rest on them.
_UNSHOWN_KEYS = ("history", "discarded", "shown", "others_melded", "known", "has_melded", "just_opened")


class Candidate(NamedTuple):
    position: Position
    """As a page shows it. If it asks for a discard, the other cards of the turn are already laid."""
    kind: str
    best: Play
    rival: Play
    answer: str
    margin: float
    """How far the judge puts the best play ahead of the best that answers otherwise."""


Case = TypeVar("Case", Disagreement, Candidate)


def candidates(theme: Theme, matchup: Matchup, equity: Equity, rounds: int) -> Iterator[Candidate]:
    """Yield positions on a theme, from games against the matchup's second team. No two come from one deal."""
    expert, games = load_strategy("expert"), default_size("quiz hands", _GAMES_A_ROUND)
    judge = Workbench(expert, matchup.rules, InThisThread())

    for first in range(0, games * default_size("quiz hands", rounds), games):
        cases = itertools.chain.from_iterable(
            disagreements_in(
                replace(matchup, first=load_team(pupil)), expert, range(first, first + games), _LEAST_LOSS
            )
            for pupil in _PUPILS
        )
        costliest_by_deal: dict[tuple[int, int], Disagreement] = {}
        for case in sorted(cases, key=lambda case: -case.loss):
            deal = (case.game_number // matchup.sides, case.deal_number)
            if deal not in costliest_by_deal and _suits(case, theme):
                costliest_by_deal[deal] = case
        in_order = _varied(costliest_by_deal.values())
        undecided = (case for case in in_order if _is_undecided(case.game, equity))
        looked_at = (
            _as_candidate(case, theme, judge, matchup)
            for case in itertools.islice(undecided, _LOOKED_AT_A_ROUND)
        )
        yield from itertools.islice(
            _varied(sorted(filter(None, looked_at), key=lambda one: -one.margin)), _PASSED_ON_A_ROUND
        )


def _suits(case: Disagreement, theme: Theme) -> bool:
    view = view_of(case.game)
    if not theme.may_fit(view) or not _fits_page(case.game):
        return False
    return (case.drawn or case.kind == PILE) and theme.fits(view, case.kind, case.better, case.played)


def _fits_page(game: Game) -> bool:
    table = game.table
    shown_of_pile = table.takeable if table.rules.hand_and_foot else table.pile
    if game.hands[table.seat].size > _MOST_IN_HAND or shown_of_pile.size > _MOST_IN_PILE:
        return False
    sides = (table.sides[side].melds for side in range(table.rules.sides))
    return not table.rules.hand_and_foot or all(len(groups(melds)) <= _MOST_MELDS for melds in sides)


def _is_undecided(game: Game, equity: Equity) -> bool:
    table, sides = game.table, game.table.rules.sides
    chance = equity.chance([side.total for side in table.sides][:sides], table.deal_number - 1, table.side)
    return _LEAST_HOPE / sides <= chance <= 1 - _LEAST_HOPE / sides


def _as_candidate(case: Disagreement, theme: Theme, judge: Workbench, matchup: Matchup) -> Candidate | None:
    with contextlib.suppress(BadInput):
        position = _as_printed(
            case.position(matchup.rules), case.better.meld if case.kind == DISCARD else None
        )
        searched = RolloutPool(position, judge, matchup.seed).search(width=1, deals=0).result()
        decisions = Decisions(position.view, position.drawn, hidden_pile=0)
        best, *others = sorted(searched.ranked, key=lambda play: -searched.opinions[play])
        rival = decisions.rivals(best, others).get(case.kind)
        if (
            rival
            and not (case.kind == DISCARD and best.meld)
            and theme.fits(position.view, case.kind, best, rival)
        ):
            margin = searched.opinions[best] - searched.opinions[rival]
            return Candidate(
                position, case.kind, best, rival, decisions.answers(best)[case.kind].order, margin
            )
    return None


def _as_printed(position: Position, laid: Melds | None) -> Position:
    keys = {key: value for key, value in position.to_json().items() if key not in _UNSHOWN_KEYS}
    if laid:
        after = position.view.after(laid)
        keys |= {"hand": str(after.hand), "melds": groups(after.melds)}
    return read_position(keys, rules_in_play=position.rules)


def gist_of(kind: str, answer: str) -> str:
    """Return an answer without its cards, as far as it would help a pupil who guesses."""
    if kind == DISCARD:
        return "throw a wild" if answer in ("throw a two", "throw a joker") else "throw"
    return "lay" if kind == MELDING and answer != "lay nothing" else answer


def _varied(cases: Iterable[Case]) -> Iterator[Case]:
    """Yield the cases a kind at a time in turn. Within a kind, the answers take turns too."""
    by_answer: dict[str, dict[str, list[Case]]] = {kind: {} for kind in _KINDS}
    for case in cases:
        by_answer[case.kind].setdefault(gist_of(case.kind, case.answer), []).append(case)
    by_kind = {kind: _taking_turns(answers.values()) for kind, answers in by_answer.items()}
    # A kind that is listed twice is the same iterator twice, and so gives two cases in each round.
    return _taking_turns(by_kind[kind] for kind in _KINDS)


def _taking_turns(groups: Iterable[Iterable[Case]]) -> Iterator[Case]:
    """Yield the first case of each group, then the second of each, and so on."""
    for cases in itertools.zip_longest(*groups):
        yield from filter(None, cases)
