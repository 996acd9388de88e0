"""How well the built-in strategies play, on a seed that no tuning used."""

import time

import simcore
from reports.rendering.document import percent, percent_estimate
from simcore.rules.loading import presets

SEED, GAMES = 2026, 40_000
BAD_START = (
    "club:fear_pairs=0,fear_melds=0,count_cards=false,mind_score=false,freeze_at=1,take_pair_from=12,"
    "hold_pair_from=always,keep_pure_from=4,wilds_kept=3,extra_canastas=2,open_keeping=6,discard_low=-2"
)


def main() -> None:
    pairs = {("expert", "club"): GAMES // 4, ("expert", "greedy"): GAMES // 4, ("club", "greedy"): GAMES}
    pairs["greedy", "random"] = GAMES // 10
    print(f"| Preset | Par | {' | '.join(f'`{a}` against `{b}`' for a, b in pairs)} |\n{'|---' * 6}|")
    for preset in presets():
        results = [
            simcore.compare(*pair, rules=preset, games=games, seed=SEED) for pair, games in pairs.items()
        ]
        cells = (percent(results[0].par), *(percent_estimate(*result.win_rate) for result in results))
        print(f"| `{preset}` | {' | '.join(cells)} |", flush=True)

    for name in ("meld-early", "hold-pairs"):
        result = simcore.compare(name, "greedy", games=5 * GAMES, seed=SEED)
        print(f"{name} against greedy: {percent_estimate(*result.win_rate)}")
    for preset in ("american", "american-current"):
        result = simcore.compare("club", "club", rules=preset, games=GAMES, seed=SEED)
        points = result.play.loc["points_per_side_per_deal", "value"]
        print(
            f"club's self-play, {preset}: {result.capped_games} of {GAMES} capped, {points:+.0f} a side a deal"
        )

    began = time.perf_counter()
    tuned = simcore.tune(BAD_START, against=("greedy", "club"), games=5_000_000, seed=SEED)
    print(f"tune from a bad start: {time.perf_counter() - began:.0f} s")
    recovered = "club:" + ",".join(f"{name}={value}" for name, value in tuned.params.items())
    for label, first in (("bad start", BAD_START), ("tuned", recovered), ("shipped", "club")):
        rates = [
            simcore.compare(first, second, games=2 * GAMES, seed=SEED + 1).win_rate
            for second in ("greedy", "club")
        ]
        print(
            f"  {label}: against greedy {percent_estimate(*rates[0])}, against club {percent_estimate(*rates[1])}"
        )


if __name__ == "__main__":
    main()
