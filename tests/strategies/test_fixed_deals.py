"""With the option `deals`, whatever minds the score minds the deals left instead of the target."""

import pytest

import simcore
from simcore.api import going_out
from strategies.tactics import timing
from tests.support import view

FOUR_DEALS = {"deals": 4}


@pytest.mark.parametrize(
    ("deal", "scores", "ends", "wins"),
    [
        (3, (9000, 0), False, False),
        (4, (900, 0), True, True),
        (4, (0, 2000), True, False),
        (5, (0, 0), True, True),
    ],
)
def test_going_out_ends_the_game_only_in_the_last_deal(deal, scores, ends, wins):
    position = view("999 4", "KKKKKKK", set=FOUR_DEALS, deal=deal, scores=scores)
    out = going_out(position)
    assert (timing.ends_game(position, out), timing.wins_game(position, out)) == (ends, wins)
    assert (position.deal_number, position.deals_left) == (deal, max(5 - deal, 1))


@pytest.mark.filterwarnings("ignore:target has no effect")
@pytest.mark.parametrize("strategy", ["club", "expert"])
def test_the_target_changes_no_game(strategy):
    near, far = (
        simcore.compare(strategy, "greedy", set={**FOUR_DEALS, "target": target}, games=100, per_game=True)
        for target in (100, 50_000)
    )
    assert near.per_game.equals(far.per_game) and (near.per_game["deals"] >= 4).all()


def test_a_lead_is_worth_more_to_advise_when_fewer_deals_are_left():
    def chance(deal):
        position = {
            "hand": "KK 88 5 4 9 J Q A 6 7",
            "drawn": True,
            "score": 1500,
            "deal": deal,
            "set": FOUR_DEALS,
        }
        return simcore.advise(position, strategy="club", rollouts=400).moves["win_rate"].iloc[0]

    assert 0.5 < chance(1) < chance(4) - 0.05
