"""Measure how well the built-in strategies play, on a seed that no tuning or training used."""

import time

import simcore
from reports.rendering.document import percent, percent_estimate
from simcore.rules.loading import presets

SEED = 2026
GAMES = 40_000
GAMES_BY_PAIR = {
    ("expert", "club"): GAMES // 20,
    ("expert", "greedy"): GAMES // 20,
    ("club", "greedy"): GAMES,
    ("greedy", "random"): GAMES // 10,
}
BAD_START = (
    "club:fear_pairs=0,fear_melds=0,count_cards=false,mind_score=false,freeze_at=1,take_pair_from=12,"
    "hold_pair_from=always,keep_pure_from=4,wilds_kept=3,extra_canastas=2,open_keeping=6,discard_low=-2"
)


def print_table() -> None:
    """Print the win rate of each pair of strategies under each preset, as a Markdown table."""
    header = ["Preset", "Par", *(f"`{first}` against `{second}`" for first, second in GAMES_BY_PAIR)]
    print(f"| {' | '.join(header)} |")
    print("|---" * len(header) + "|")
    for preset in presets():
        results = [
            simcore.compare(*pair, rules=preset, games=games, seed=SEED)
            for pair, games in GAMES_BY_PAIR.items()
        ]
        rates = [percent_estimate(*result.win_rate) for result in results]
        print(f"| `{preset}` | {percent(results[0].par)} | {' | '.join(rates)} |", flush=True)


def print_simple_styles() -> None:
    for name in ("meld-early", "hold-pairs"):
        result = simcore.compare(name, "greedy", games=5 * GAMES, seed=SEED)
        print(f"{name} against greedy: {percent_estimate(*result.win_rate)}")


def print_american_progress() -> None:
    """Show that the fines of American rules do not keep `club` from reaching the target."""
    for preset in presets():
        if preset.startswith("american"):
            result = simcore.compare("club", "club", rules=preset, games=GAMES, seed=SEED)
            points = result.play.loc["points_per_side_per_deal", "value"]
            print(f"{preset}: {result.capped_games} of {GAMES} games capped, {points:+.0f} a side a deal")


def print_recovery_by_tuning() -> None:
    """Tune `club` from deliberately bad parameters, and compare the result with its shipped ones."""
    began = time.perf_counter()
    tuning = simcore.tune(BAD_START, against=("greedy", "club"), games=5_000_000, seed=SEED)
    print(f"Tuning from a bad start took {time.perf_counter() - began:.0f} s")
    tuned = "club:" + ",".join(f"{name}={value}" for name, value in tuning.params.items())
    for label, strategy in (("bad start", BAD_START), ("tuned", tuned), ("shipped", "club")):
        for opponent in ("greedy", "club"):
            rate = simcore.compare(strategy, opponent, games=2 * GAMES, seed=SEED + 1).win_rate
            print(f"  {label} against {opponent}: {percent_estimate(*rate)}")


if __name__ == "__main__":
    print_table()
    print_simple_styles()
    print_american_progress()
    print_recovery_by_tuning()
