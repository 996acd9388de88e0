"""Makes strategies/club_tuned.toml: `python benchmarks/tune_club.py [PRESET ...]`.

Each preset is tuned from the defaults in `Habits`, against them and `greedy`. A change that is worth less than
a fifth of a point is dropped, so that club has no habit for no reason.
"""

import sys
import tomllib
from pathlib import Path

import tomli_w

import simcore
from simcore.plugins.parameters import Param
from simcore.rules.loading import presets
from strategies.habits import Habits

FILE = Path(__file__).parents[1] / "strategies" / "club_tuned.toml"
HEAD = "# Where club's defaults differ from those of Habits. Made by benchmarks/tune_club.py.\n\n"
SEED, GAMES, LEAST_WORTH = 1000, 1_000_000, 0.002
# Feeding small piles can pay, but with less fear than this club would feed a pile of twenty.
LEAST_FEAR = 0.3
EVERYWHERE = (
    "fear_pairs,discard_low,trust_discards,unload_hand,unload_stock,hold_frozen_from,take_pair_from,"
    "keep_pure_from,out_lead,wilds_hoarded,open_cheaply,opening_wilds_from"
)
CLASSIC = "fear_melds,freeze_at,freeze_melds,hold_pair_from,take_wild_from,extra_canastas,black_three_from"
AMERICAN = (
    "wild_price,wild_meld_from,pure_meld_from,sevens_in_pile,trap_stock,cap_at_four,rush_threes,chase_within"
)


def main() -> None:
    defaults = ",".join(f"{name}={p.default}" for name, p in vars(Habits).items() if isinstance(p, Param))
    for preset in sys.argv[1:] or presets():
        params = (EVERYWHERE, AMERICAN if preset.startswith("american") else CLASSIC)
        result = simcore.tune(
            f"club:{defaults}", against="greedy", params=params, rules=preset, games=GAMES, seed=SEED
        )
        kept = result.worth[result.worth["value"] >= LEAST_WORTH]["tuned"].to_dict()
        if kept.get("fear_melds", LEAST_FEAR) < LEAST_FEAR:
            kept["fear_melds"] = LEAST_FEAR
        print(
            f"{preset}: {result.start_win_rate.value:.1%} to {result.win_rate.value:.1%}, {kept}", flush=True
        )
        tuned = tomllib.loads(FILE.read_text("utf-8")) | {preset: kept}
        FILE.write_text(
            HEAD + tomli_w.dumps({name: tuned[name] for name in presets() if name in tuned}), "utf-8"
        )


if __name__ == "__main__":
    main()
