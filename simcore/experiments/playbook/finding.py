"""Find a playbook for some rules, starting from the nearest that we ship, and measure what its lines are worth."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

from simcore.discovery.lessons import usable_facts
from simcore.discovery.simple_lines import SimpleLine, simple_line
from simcore.execution.matchup import Terms, derived_seed
from simcore.execution.sums import Sums
from simcore.experiments.framework import by_deals, measures
from simcore.experiments.framework.by_deals import Family
from simcore.experiments.framework.runner import Runner
from simcore.experiments.playbook.budget import Budget
from simcore.experiments.playbook.search import TURNS_OF_A_ROUND, Search, opponents_of, player_of
from simcore.messages.progress import current_listener
from simcore.playbooks.checking import why_not_under
from simcore.playbooks.lines import read_line
from simcore.plugins.loading import load_strategy
from simcore.rules.loading import Rules, nearest_preset, presets_of
from simcore.stats.intervals import Estimate

SHIPPED = "playbook"
LINES_TO_TEACH = 20
"""The size of the playbook in a guide or a lesson."""
_IDEAS = Path(__file__).with_name("ideas.toml")
# These shares of all the games are kept for the last round, and for the measuring that follows the search.
_FOR_SIMPLIFYING, _FOR_MEASURING = 0.06, 0.14
_FEWEST_ROUNDS = 6
# Later edits gain less, and need longer to show it. So a round has at least this share of the games so far.
_GROWTH = 0.08


def nearest_shipped(rules: Rules) -> str:
    """Return the preset whose playbooks `playbook` plays under these rules."""
    return nearest_preset(rules.options, tuple(load_strategy(SHIPPED).plugin.playbooks))


def _usable(texts: Sequence[str], rules: Rules, counts_cards: bool) -> list[SimpleLine]:
    lines = [line for line in map(read_line, dict.fromkeys(texts)) if counts_cards or not line.needs_memory]
    return [simple_line(line) for line in lines if not why_not_under(line, rules.options)]


def starting_lines(rules: Rules, size: int, counts_cards: bool) -> list[SimpleLine]:
    """Return the lines of the nearest shipped playbook of at most this size, or else of the shortest."""
    by_size = load_strategy(SHIPPED).plugin.playbooks[nearest_shipped(rules)]
    return _usable(
        by_size[max((one for one in by_size if one <= size), default=min(by_size))], rules, counts_cards
    )


def _known_lines(rules: Rules, counts_cards: bool) -> list[SimpleLine]:
    playbooks, ideas = load_strategy(SHIPPED).plugin.playbooks, tomllib.loads(_IDEAS.read_text("utf-8"))
    of_this_game = (playbooks.get(name, {}) for name in presets_of(rules.options.game))
    shipped = [text for by_size in of_this_game for texts in by_size.values() for text in texts]
    further_ideas = ideas["hand_and_foot"] if rules.options.hand_and_foot else []
    return _usable([*shipped, *ideas["lines"], *further_ideas], rules, counts_cards)


def improved_lines(
    start: Sequence[SimpleLine],
    size: int,
    counts_cards: bool,
    terms: Terms,
    pilot: Sums,
    budget: Budget,
    runner: Runner,
) -> tuple[list[SimpleLine], int, int]:
    """Return the lines that a search ends with, its games, and the games that are left for measuring."""
    search = Search(start, size, usable_facts(counts_cards), terms, runner, pilot)
    known, listener = _known_lines(terms.rules, counts_cards), current_listener()
    usual_round = int(TURNS_OF_A_ROUND / search.turns_a_game)
    listener.stage("Searching")
    try:
        while True:
            total = search.games + budget.left(search.games)
            listener.played(search.games, max(total, 1))
            for_rounds = int((1 - _FOR_SIMPLIFYING - _FOR_MEASURING) * total)
            games = min(max(usual_round, int(_GROWTH * search.games)), for_rounds // _FEWEST_ROUNDS)
            if search.rounds and search.games + games // 2 >= for_rounds:
                break
            search.improve(games, known)
        search.simplify(int(_FOR_SIMPLIFYING * total))
    except KeyboardInterrupt:
        if len(search.lines) > size:
            raise
        runner.handle_interrupt()
    return search.lines, search.games, budget.left(search.games)


def gains_over(
    lines: Sequence[SimpleLine],
    others: Sequence[Sequence[SimpleLine]],
    terms: Terms,
    games: int,
    runner: Runner,
) -> list[Estimate]:
    """Return how many more games some lines win than each of some others, against the opponents of a search.

    About `games` games are played in all.
    """
    opponents = opponents_of(lines)
    each = games // (1 + len(others)) // len(opponents) // terms.rules.options.sides
    all_terms = [
        Terms(terms.rules, derived_seed(terms.seed, f"opponent {place}")) for place in range(len(opponents))
    ]
    players = list(map(player_of, (lines, *others)))
    by_opponent = [
        [its_terms.matchup(player, opponent) for player in players]
        for its_terms, opponent in zip(all_terms, opponents, strict=True)
    ]
    families = [Family(matchups[0], matchups) for matchups in by_opponent]
    own, *rest = zip(*by_deals.play_fixed(families, runner.affordable(max(each, 1)), runner), strict=True)
    return [measures.gain(own, theirs) for theirs in rest]


def worths_of(lines: Sequence[SimpleLine], terms: Terms, games: int, runner: Runner) -> list[Estimate]:
    """Return how many more games a playbook wins with each of its lines than without it."""
    without_each = [[other for other in lines if other != line] for line in lines]
    return gains_over(lines, without_each, terms, games, runner) if lines else []
