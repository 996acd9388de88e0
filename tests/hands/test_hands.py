"""The history of a deal, and the model of the hidden hands."""

import numpy as np
import pytest

import simcore
from simcore.advice.rollout_pool import RolloutPool, Workbench
from simcore.api import NATURALS, NO_CARDS
from simcore.engine.view import view_of
from simcore.execution.recording import record_games
from simcore.notation.position.recorded import position_in
from simcore.plugins.loading import load_strategy
from tests.support import matchup

READER = """
BASE = "greedy"
{}

def ask(view, params):
    return view.remembered_turns(view.next_seat) > 0
"""


def test_the_history_holds_each_seats_latest_turns():
    (log,) = record_games(matchup("expert", "random", "classic-2", {"max_deals": 3, "draw": 1}), range(1))
    for deal in log.deals:
        view = view_of(deal.turns[-1].before)
        for seat in range(2):
            turns = [turn for turn in deal.turns[:-1] if turn.seat == seat][-16:]
            assert view.remembered_turns(seat) == len(turns)
            for ago, turn in enumerate(reversed(turns), 1):
                past, table, move = view.past_turn(seat, ago), turn.before.table, turn.move
                assert (past.top, past.pile_size, past.took) == (table.top, table.pile.size, bool(move.take))
                assert (past.laid, past.discard) == ((move.take + move.meld).cards, move.discard)


def test_a_plug_in_must_ask_for_the_history(write):
    assert (
        simcore.compare(write("asks.py", READER.format("READS_HISTORY = True")), "greedy", games=20).games
        == 20
    )
    with pytest.raises(simcore.StrategyFailure, match="READS_HISTORY = True"):
        simcore.compare(write("forgets.py", READER.format("")), "greedy", games=20)


@pytest.mark.parametrize("player", ["expert", "club"])
def test_dealt_hands_fit_the_position_and_predict_pairs_better_than_chance(player, monkeypatch):
    games = matchup(player, player)
    turns = [
        turn for log in record_games(games, range(0, 24, 2)) for deal in log.deals for turn in deal.turns
    ][5::13]

    def brier_score():
        workbench, errors = Workbench(load_strategy("expert"), games.rules, None), []
        for turn in turns:
            pool = RolloutPool(position_in(turn.before, games.rules, drawn=False), workbench, 0)
            deals = [pool.deal(number) for number in range(25)]
            sizes = [turn.before.hands[(turn.seat + step) % 4].size for step in range(4)]
            assert [hand.size for hand in deals[0].hands][:4] == sizes
            assert sum(deals[0].hands, NO_CARDS).size == sum(sizes)
            true_pairs = turn.before.hands[(turn.seat + 1) % 4].at_least(2)
            pairs = [game.hands[1].at_least(2) for game in deals]
            errors += [
                np.mean([rank in dealt for dealt in pairs]) - (rank in true_pairs) for rank in NATURALS
            ]
        return np.mean(np.square(errors))

    by_model = brier_score()
    monkeypatch.setattr("simcore.search.memory.hand_model_for", lambda *_: simcore.api.blank_hand_model())
    assert by_model < brier_score()
