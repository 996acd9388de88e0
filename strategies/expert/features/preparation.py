"""Work out what depends only on the rules, the first time that a seat needs it in a game."""

from simcore.api import View, inline, lanes, outline
from strategies.expert.arrays import (
    DEALS,
    EMBEDDING_SIZE,
    MAX_DEALS,
    PACE,
    PLAYERS,
    RULES_TOTAL,
    SCALE,
    SPREAD,
    TARGET,
    NetArrays,
)
from strategies.expert.features.house_rules import rule_rows
from strategies.expert.reward import WinModel
from strategies.expert.scale import point_scale

# A game of a fixed number of deals has no target, so the features are scaled as if it were this many deals away.
_USUAL_DEALS = 6


@inline
def win_model(view: View, net: NetArrays) -> WinModel:
    """Return the model of the chance of winning. Every use of the net starts here, which prepares it too."""
    if not net.scaled_race[0]:
        prepare_for_game(view, net)
    rules = view.rules
    spread, pace = net.scaled_race[0], net.scaled_race[1]
    target = int(_USUAL_DEALS * pace) if view.deals_left else rules.target
    deals_allowed = max(rules.max_deals - view.deal_number + 1, 1)
    return WinModel(rules.sides, target, spread, pace, view.deals_left, deals_allowed)


@outline
def prepare_for_game(view: View, net: NetArrays) -> None:
    """Scale the spread and the pace to the rules in play, and sum the rules' rows of the net."""
    rules = view.rules
    scale = point_scale(rules)
    ratio = scale / net.race_scale[0] if net.race_scale[0] else 1.0
    spread, pace = net.race[0] * ratio, net.race[1] * ratio
    net.scaled_race[0], net.scaled_race[1] = spread, pace
    rows = rule_rows(view, spread)
    lanes.put(net.sums, RULES_TOTAL, lanes.sum_of(net.table, rows, EMBEDDING_SIZE))
    for place in range(len(rows)):
        net.rule_rows[place] = rows[place]

    noted = net.noted_game
    noted[PLAYERS], noted[TARGET] = rules.players, rules.target
    noted[DEALS], noted[MAX_DEALS] = rules.deals, rules.max_deals
    noted[SPREAD], noted[PACE], noted[SCALE] = spread, pace, scale
