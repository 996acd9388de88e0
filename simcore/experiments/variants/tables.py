"""Put what the players of `variants` found into its tables."""

import itertools
import math
from collections.abc import Mapping, Sequence

import pandas as pd

from simcore.experiments.variants.agreement import (
    DOES_NOT_FINISH,
    MOST_CAPPED,
    Finding,
    agreed_size,
    confirmed_size,
)
from simcore.experiments.variants.measures import RuleSetGames, difference, estimate, size_in_words
from simcore.experiments.variants.vocabulary import ALL_MEASURES
from simcore.stats.intervals import Confidence, Estimate

PLAYER_COLUMNS = [
    *("player", "rules", "measure", "games", *Estimate._fields),
    *("difference", "difference_low", "difference_high", "size", "difference_with_one_net"),
]
Played = Mapping[str, Sequence[RuleSetGames]]
"""Each player's games under each rule set, by the player's name. The first player leads."""


def unfinished_rule_sets(played: Played) -> list[bool]:
    """Return for each rule set whether too many of some player's games were cut short."""
    return [
        any(one.self_play.total("capped") > MOST_CAPPED * one.self_play.total("games") for one in by_player)
        for by_player in zip(*played.values(), strict=True)
    ]


def tables(
    labels: Sequence[str],
    played: Played,
    confidence: Confidence,
    needs_agreement: bool,
    with_one_net: Sequence[RuleSetGames] = (),
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Return the first player's measures, its differences with the agreed sizes, and every player's figures.

    `with_one_net` are the second player's games with one net for all the rule sets, if it usually has several.
    """
    first, *_ = played.values()
    measures = first[0].measures
    corrected = confidence.shared_by((len(labels) - 1) * len(measures))
    unfinished = unfinished_rule_sets(played)

    def finding(games: Sequence[RuleSetGames], index: int, name: str) -> Finding:
        change = difference(name, games[index], games[0], corrected)
        if ALL_MEASURES[name].needs_end and (unfinished[0] or unfinished[index]):
            return Finding(DOES_NOT_FINISH, change)
        return Finding(size_in_words(name, change, estimate(name, games[0], confidence).value), change)

    def agreed(index: int, name: str) -> str:
        found = [finding(games, index, name) for games in played.values()]
        if found[0].size == DOES_NOT_FINISH or not needs_agreement:
            return found[0].size
        if with_one_net:
            return confirmed_size(found[0], found[1], finding(with_one_net, index, name))
        return agreed_size(found)

    rows = []
    for place, (player, games) in enumerate(played.items()):
        for index, name in itertools.product(range(len(labels)), measures):
            change, size, one_net_change = Estimate(0.0, 0.0, 0.0), "", math.nan
            if index:
                change = difference(name, games[index], games[0], confidence)
                size = finding(games, index, name).size
                if place and with_one_net:
                    one_net_change = finding(with_one_net, index, name).change.value
            count, value = games[index].self_play.total("games"), estimate(name, games[index], confidence)
            rows.append((player, labels[index], name, count, *value, *change, size, one_net_change))

    by_player = pd.DataFrame(rows, columns=PLAYER_COLUMNS)
    leading = by_player.head(len(labels) * len(measures))
    changes = leading[["rules", "measure", "difference", "difference_low", "difference_high"]]
    changes = changes.set_axis(["rules", "measure", *Estimate._fields], axis=1).assign(
        size=[agreed(index, name) if index else "" for index in range(len(labels)) for name in measures]
    )
    return leading[["rules", "measure", *Estimate._fields]].copy(), changes, by_player


def ranking(by_player: pd.DataFrame, measure: str) -> list[int]:
    """Return the places of the rule sets in the list given, from the lowest mean of the players' values up."""
    rows = by_player[by_player["measure"] == measure]
    means = rows["value"].to_numpy().reshape(rows["player"].nunique(), -1).mean(axis=0)
    return [int(place) for place in means.argsort(kind="stable")]
