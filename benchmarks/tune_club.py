"""Tune `club` for each preset, and write strategies/club_tuned.toml.

Run it with `python -m benchmarks.tune_club [PRESET ...]`.

Each preset is tuned from the defaults in `Habits`, against them and `greedy`. A change that is worth less than
a fifth of a percentage point is dropped, so that club has no habit for no reason.
"""

import sys
import tomllib
from pathlib import Path
from typing import Any

import tomli_w

import simcore
from simcore.plugins.parameters import Param
from simcore.rules.loading import presets
from strategies.habits import Habits

FILE = Path(__file__).parents[1] / "strategies" / "club_tuned.toml"
HEADER = "# Where club's defaults differ from those of Habits. Made by benchmarks/tune_club.py.\n\n"
SEED = 1000
GAMES = 1_000_000
LEAST_WORTH = 0.002
# Feeding small piles can pay, but with less fear than this club would feed a pile of twenty.
LEAST_FEAR = 0.3
# These are the parameters that are tuned under all rules, and those for each family of rules.
EVERYWHERE = (
    "fear_pairs,discard_low,trust_discards,unload_hand,unload_stock,hold_frozen_from,take_pair_from,"
    "keep_pure_from,out_lead,wilds_hoarded,open_cheaply,opening_wilds_from"
)
CLASSIC = "fear_melds,freeze_at,freeze_melds,hold_pair_from,take_wild_from,extra_canastas,black_three_from"
AMERICAN = (
    "wild_price,wild_meld_from,pure_meld_from,sevens_in_pile,trap_stock,cap_at_four,rush_threes,chase_within"
)
HAND_AND_FOOT = (
    "fear_pairs,discard_low,trust_discards,unload_hand,unload_stock,hold_frozen_from,take_pair_from,out_lead,"
    "wilds_hoarded,wilds_kept,wild_price,extra_canastas,permit_below,black_three_from,"
    "foot_wilds,hurry_within,spare_clean,threes_taken"
)


def tuned_values(preset: str) -> dict[str, Any]:
    """Return the parameters that are worth changing under a preset, with their new values."""
    defaults = [f"{name}={habit.default}" for name, habit in vars(Habits).items() if isinstance(habit, Param)]
    params = (EVERYWHERE, AMERICAN if preset.startswith("american") else CLASSIC)
    if preset.startswith("hand-and-foot"):
        params = (HAND_AND_FOOT, "wild_meld_from" if preset.endswith("pagat") else "open_wait")
    tuning = simcore.tune(
        f"club:{','.join(defaults)}", against="greedy", params=params, rules=preset, games=GAMES, seed=SEED
    )
    worthwhile = tuning.worth[tuning.worth["value"] >= LEAST_WORTH]
    values: dict[str, Any] = worthwhile["tuned"].to_dict()
    if "fear_melds" in values:
        values["fear_melds"] = max(values["fear_melds"], LEAST_FEAR)
    print(f"{preset}: {tuning.start_win_rate.value:.1%} to {tuning.win_rate.value:.1%}, {values}", flush=True)
    return values


if __name__ == "__main__":
    for preset in sys.argv[1:] or presets():
        tuned = tomllib.loads(FILE.read_text("utf-8")) | {preset: tuned_values(preset)}
        in_order = {name: tuned[name] for name in presets() if name in tuned}
        FILE.write_text(HEADER + tomli_w.dumps(in_order), "utf-8")
