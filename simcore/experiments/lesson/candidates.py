"""Find positions that may make good hands for a class: those in which a simpler player and `expert` part ways."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

from simcore.advice.decisions import DISCARD, GOING_OUT, MELDING, OPENING, PILE
from simcore.cards.melds import groups
from simcore.engine.view import view_of
from simcore.execution.matchup import Matchup
from simcore.execution.mode import default_size
from simcore.experiments.lesson.themes import Theme
from simcore.notation.position.position import Position
from simcore.notation.position.reading import read_position
from simcore.observers.disagreements import Disagreement, disagreements_in
from simcore.plugins.loading import load_strategy, load_team

_PUPILS = ("club", "greedy", "playbook")
_GAMES_A_ROUND, _MOST_ROUNDS = 30, 40
# The kinds take turns in this order, so there are more of those that are listed twice.
_KINDS = (PILE, DISCARD, OPENING, GOING_OUT, PILE, DISCARD, MELDING)
# A larger loss than this, as the judge sees it, makes the answer no clearer.
_AMPLE_LOSS = 0.2
# A position with more than this would not fit its place on a page.
_MOST_IN_HAND, _MOST_IN_PILE, _MOST_MELDS = 21, 16, 11
# The page does not show these keys of a position, so its answer must not rest on them.
_UNSHOWN_KEYS = ("history", "discarded", "shown", "others_melded", "known", "has_melded", "just_opened")


def candidates(theme: Theme, matchup: Matchup) -> Iterator[Disagreement]:
    """Yield the pupils' mistakes on a theme, against the matchup's second team. No two come from one deal."""
    games, used_deals = default_size("quiz hands", _GAMES_A_ROUND), set()
    for first in range(0, games * default_size("quiz hands", _MOST_ROUNDS), games):
        cases = [
            case
            for pupil in _PUPILS
            for case in disagreements_in(
                replace(matchup, first=load_team(pupil)), load_strategy("expert"), range(first, first + games)
            )
            if (case.drawn or case.kind == PILE) and _fits_page(case)
            if theme.fits(view_of(case.game), case.kind, case.better, case.played)
        ]
        for case in _varied(cases):
            deal = (case.game_number // matchup.sides, case.game.table.deal_number)
            if deal not in used_deals:
                used_deals.add(deal)
                yield case


def as_printed(case: Disagreement, matchup: Matchup) -> Position:
    """Return the position as a page shows it. If it asks for a discard, the turn's other cards are already laid."""
    position = case.position(matchup.rules)
    keys = {key: value for key, value in position.to_json().items() if key not in _UNSHOWN_KEYS}
    if case.kind == DISCARD:
        after = position.view.after(case.better.meld)
        keys |= {"hand": str(after.hand), "melds": groups(after.melds)}
    return read_position(keys, rules_in_play=position.rules)


def _fits_page(case: Disagreement) -> bool:
    table = case.game.table
    if case.game.hands[table.seat].size > _MOST_IN_HAND:
        return False
    shown_of_pile = table.takeable if table.rules.hand_and_foot else table.pile
    return shown_of_pile.size <= _MOST_IN_PILE and all(
        len(groups(side.melds)) <= _MOST_MELDS for side in table.sides
    )


def _varied(cases: Iterable[Disagreement]) -> Iterator[Disagreement]:
    """Yield the cases a kind at a time in turn, and within a kind an answer at a time, the most appealing first."""
    by_answer: dict[str, dict[str, list[Disagreement]]] = {kind: {} for kind in _KINDS}
    for case in sorted(cases, key=_appeal, reverse=True):
        by_answer[case.kind].setdefault(case.answer, []).append(case)
    by_kind = {kind: _taking_turns(answers.values()) for kind, answers in by_answer.items()}
    # A kind that is listed twice is the same iterator twice, and so gives two cases in each round.
    return _taking_turns(by_kind[kind] for kind in _KINDS)


def _taking_turns(groups: Iterable[Iterable[Disagreement]]) -> Iterator[Disagreement]:
    """Yield the first case of each group, then the second of each, and so on."""
    for cases in itertools.zip_longest(*groups):
        yield from filter(None, cases)


def _appeal(case: Disagreement) -> float:
    """Return how good a hand a case looks: it should matter, and have few cards to take in."""
    table = case.game.table
    shown = (
        table.pile.size
        + case.game.hands[table.seat].size
        + sum(side.melds.cards.size for side in table.sides)
    )
    return min(case.loss, _AMPLE_LOSS) / shown
