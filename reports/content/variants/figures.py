"""The figures of a `Variants` result, arranged by rule set and named as its report shows them."""

import re
from dataclasses import dataclass
from typing import Any

from reports.rendering.document import number, places_for
from simcore import Variants
from simcore.experiments.variants import minutes_by_percentile
from simcore.experiments.variants.agreement import direction_of
from simcore.experiments.variants.vocabulary import RATES
from simcore.rules.loading import preset
from simcore.stats.intervals import Estimate

SKILL_MEASURES = ("skill_per_game", "skill_per_deal")
_MOST_PLACES = 2


@dataclass(frozen=True)
class RuleSetFigures:
    """All that a result says of one rule set. The dicts are by measure, in the order of the report."""

    name: str
    sides: int
    is_skill_fair: bool
    values: dict[str, Estimate]
    sizes: dict[str, str]
    """The differences from the first rule set in words, such as `much higher` or `depends on who plays`."""
    minutes: dict[int, float]
    """The length of a game, by percentile."""
    by_player: dict[str, dict[str, Estimate]]
    """Each player's values, by its name. `values` are the first player's."""
    changes_by_player: dict[str, dict[str, Estimate]]
    finishes: bool
    changes_with_one_net: dict[str, float]
    """The second player's changes when one net plays all the rule sets. This is empty if it always has one net."""

    def differs_in(self, measure: str) -> bool:
        """Return whether it clearly differs from the first rule set in this measure."""
        return bool(direction_of(self.sizes[measure]))


def by_rule_set(variants: Variants) -> list[RuleSetFigures]:
    """Return the figures of each rule set, in order."""
    count = len(variants.measures) // len(variants.rules)
    figures = []
    for index, name in enumerate(_short_names(variants.rules)):
        own_rows = slice(index * count, (index + 1) * count)
        changes = list(variants.differences.iloc[own_rows].itertuples())
        rules = variants.setup["rule_sets"][index]
        by_player = {variants.strategy: _estimates(variants.measures.iloc[own_rows].itertuples())}
        changes_by_player = {variants.strategy: _estimates(changes)}
        for player, all_rows in variants.by_player.groupby("player", sort=False):
            rows = list(all_rows.iloc[own_rows].itertuples())
            by_player[player] = _estimates(rows)
            changes_by_player[player] = {
                row.measure: Estimate(row.difference, row.difference_low, row.difference_high) for row in rows
            }
        controlled = variants.by_player.iloc[-len(variants.measures) :].iloc[own_rows].set_index("measure")
        figures.append(
            RuleSetFigures(
                name=name,
                sides=rules["set"].get("sides", preset(rules["rules"]).options.sides),
                is_skill_fair=variants.skill_is_fair[index],
                values=by_player[variants.strategy],
                sizes={row.measure: row.size for row in changes},
                minutes=minutes_by_percentile(variants, index),
                by_player=by_player,
                changes_by_player=changes_by_player,
                finishes=variants.finishes[index],
                changes_with_one_net=controlled["difference_with_one_net"].dropna().to_dict(),
            )
        )
    return figures


def _estimates(rows: Any) -> dict[str, Estimate]:
    return {row.measure: Estimate(row.value, row.low, row.high) for row in rows}


def _short_names(labels: list[str]) -> list[str]:
    """Return the labels without their files' folders and endings, unless two would then be the same."""
    names = [re.sub(r"^.*?([^/\\]+)\.toml\b", r"\1", label, flags=re.IGNORECASE) for label in labels]
    return names if len(set(names)) == len(set(labels)) else labels


def can_compare_skill(rule_sets: list[RuleSetFigures]) -> bool:
    """Return whether a higher win rate under one of these rule sets means that skill counts for more."""
    return all(one.is_skill_fair and one.sides == rule_sets[0].sides for one in rule_sets)


def scale_of(measure: str) -> int:
    """Return the factor by which a measure is shown: rates are shown as percentages."""
    return 100 if measure in RATES else 1


def places_of(measure: str, estimate: Estimate) -> int:
    """Return the decimal places that an estimate's interval justifies."""
    scale = scale_of(measure)
    return min(places_for(scale * estimate.low, scale * estimate.high, 0), _MOST_PLACES)


def shown(measure: str, estimate: Estimate, places: int) -> str:
    """Return an estimate's value as text, in the unit of its measure's label."""
    return number(scale_of(measure) * estimate.value, places)
