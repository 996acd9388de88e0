"""Put what the players of `variants` found into its tables."""

from collections.abc import Mapping, Sequence

import pandas as pd

from simcore.experiments.variants_agreement import (
    DOES_NOT_FINISH,
    MOST_CAPPED,
    WHOLE_GAME_MEASURES,
    Finding,
    agreed_size,
)
from simcore.experiments.variants_measures import RuleSetGames, difference, estimate, size_in_words
from simcore.stats.intervals import Confidence, Estimate

PLAYER_COLUMNS = [
    *("player", "rules", "measure", "games", *Estimate._fields),
    *("difference", "difference_low", "difference_high", "size"),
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
    labels: Sequence[str], played: Played, confidence: Confidence, needs_agreement: bool
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Return the first player's measures, its differences with the agreed sizes, and every player's figures."""
    first, *_ = played.values()
    measures = first[0].measures
    corrected = confidence.shared_by((len(labels) - 1) * len(measures))
    unfinished = unfinished_rule_sets(played)
    rows = []
    findings: dict[tuple[int, str], list[Finding]] = {}
    for player, (base, *others) in played.items():
        for index, one in enumerate([base, *others]):
            for name in measures:
                change, size = Estimate(0.0, 0.0, 0.0), ""
                if index:
                    change, wide = (difference(name, one, base, level) for level in (confidence, corrected))
                    size = size_in_words(name, wide, estimate(name, base, confidence).value)
                    if name in WHOLE_GAME_MEASURES and (unfinished[0] or unfinished[index]):
                        size = DOES_NOT_FINISH
                    findings.setdefault((index, name), []).append(Finding(size, wide))
                games = one.self_play.total("games")
                rows.append(
                    (player, labels[index], name, games, *estimate(name, one, confidence), *change, size)
                )

    by_player = pd.DataFrame(rows, columns=PLAYER_COLUMNS)
    leading = by_player.head(len(labels) * len(measures))
    changes = leading[["rules", "measure", "difference", "difference_low", "difference_high", "size"]]
    changes = changes.set_axis(["rules", "measure", *Estimate._fields, "size"], axis=1)
    if needs_agreement:
        agreed = [
            found[0].size if found[0].size == DOES_NOT_FINISH else agreed_size(found)
            for found in findings.values()
        ]
        changes = changes.assign(size=[""] * len(measures) + agreed)
    return leading[["rules", "measure", *Estimate._fields]].copy(), changes, by_player


def ranking(by_player: pd.DataFrame, measure: str) -> list[int]:
    """Return the places of the rule sets in the list given, from the lowest mean of the players' values up."""
    rows = by_player[by_player["measure"] == measure]
    means = rows["value"].to_numpy().reshape(rows["player"].nunique(), -1).mean(axis=0)
    return [int(place) for place in means.argsort(kind="stable")]
