"""Play the games behind docs/explanation/findings.md, print its tables and redraw its plots.

    python -m benchmarks.findings                    # every section
    python -m benchmarks.findings freeze tips        # only these
    python -m benchmarks.findings --games 20         # a quick trial, which leaves docs/plots alone

Each section runs one canasta-sim command, and keeps the run and its full report under build/findings. A
section that is stopped goes on from there.
"""

import json
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click

ROOT = Path(__file__).resolve().parents[1]
PLOTS = ROOT / "docs" / "plots"
RUNS = ROOT / "build" / "findings"
CANASTA_SIM = [sys.executable, "-c", "import cli; cli.main()"]

Json = dict[str, Any]


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"| {' | '.join(header)} |")
    print("|---" * len(header) + "|")
    for row in rows:
        print(f"| {' | '.join(row)} |")


def half_width(estimates: Iterable[Json]) -> str:
    """Return half the width of the widest of these intervals, in percentage points."""
    widest = max(estimate["high"] - estimate["low"] for estimate in estimates)
    return f"{100 * widest / 2:.1f}"


def print_comparison(result: Json) -> None:
    """Print the second strategy's win rate, which is the one that the article quotes."""
    value, low, high = (100 * (1 - result["win_rate"][part]) for part in ("value", "high", "low"))
    print(f"{result['second']} wins {value:.2f} % ({low:.2f} to {high:.2f}) of {result['games']:,} games.")


def print_odds(result: Json) -> None:
    def rate(row: Json) -> str:
        return "{:.1f} % ({:.1f} to {:.1f})".format(
            *(100 * row["mean"][part] for part in ("value", "low", "high"))
        )

    rows = ([*map(str, row["by"].values()), f"{row['turns']:,}", rate(row)] for row in result["rows"])
    print_table([*result["by"], "Turns", "How often"], rows)


def print_sweep(result: Json) -> None:
    """Print the win rate of each value of `freeze_at`, with a column for each opponent."""
    rates: dict[str, list[str]] = {}
    for row in result["rows"]:
        setting = str(row["params"]["freeze_at"])
        rates.setdefault(setting, []).append(f"{100 * row['win_rate']['value']:.1f} %")
    opponents = dict.fromkeys(f"Against `{row['against']}`" for row in result["rows"])
    print_table(["`freeze_at`", *opponents], ([setting, *cells] for setting, cells in rates.items()))
    print(f"\nEach is known to within {half_width(row['win_rate'] for row in result['rows'])} points.")
    print(f"Best: {result['best']['params']}. Not clearly worse: {result['tied']}.")


def print_tips(result: Json) -> None:
    """Print each tip's effect for `club` and for `expert`, each playing against itself."""
    rows = {(row["tip"], row["strategy"]): row for row in result["rows"] if row["against"] == row["strategy"]}

    def effect(tip: str, strategy: str) -> str:
        if (tip, strategy) not in rows:
            return ""
        row = rows[tip, strategy]
        caveat = "" if row["verdict"] in ("helps", "hurts") else f", {row['verdict']}"
        return f"{100 * row['effect']['value']:+.1f}{caveat}"

    def followed_unprompted(tip: str) -> str:
        rate = rows.get((tip, "expert"), {}).get("own_accord_rate")
        return "" if rate is None else f"{100 * rate:.0f} %"

    print_table(
        ["Tip", "For `club`", "For `expert`", "`expert` does it unprompted"],
        (
            [f"`{tip}`", effect(tip, "club"), effect(tip, "expert"), followed_unprompted(tip)]
            for tip in dict.fromkeys(tip for tip, _ in rows)
        ),
    )
    print()
    for strategy in ("club", "expert"):
        effects = (row["effect"] for row in rows.values() if row["strategy"] == strategy)
        print(f"The effects for {strategy} are known to within {half_width(effects)} points.")
    print(f"They clearly disagree on: {result['disagreements']}.")


def print_variants(result: Json) -> None:
    """Print the measures on which the article judges a house rule: what each player found, and what they agree on."""
    measures = {
        "Blow-outs": "blowout_rate",
        "Comebacks": "comeback_rate",
        "The stock runs out": "stock_out_rate",
        "It beats `greedy`": "skill_per_game",
    }
    usual, changed = result["rows"]

    def change(player: str, measure: str) -> str:
        before, after = (row["by_player"][player]["measures"][measure]["value"] for row in (usual, changed))
        return f"{100 * before:.1f} to {100 * after:.1f} %"

    def with_one_net(measure: str) -> str:
        difference = changed["by_player"]["expert"]["differences_with_one_net"].get(measure)
        return "" if difference is None else f"{100 * difference:+.1f}"

    players = list(changed["by_player"])
    print_table(
        ["", *(f"`{player}`" for player in players), "One net", "In words"],
        (
            [
                label,
                *(change(player, measure) for player in players),
                with_one_net(measure),
                changed["sizes"][measure],
            ]
            for label, measure in measures.items()
        ),
    )
    for player, figures in changed["by_player"].items():
        widest = half_width(figures["differences"][measure] for measure in measures.values())
        print(f"The changes for {player} are known to within {widest} points.")
        for measure in ("turns_per_deal", "cards_per_pile"):
            before, after = (
                row["by_player"][player]["measures"][measure]["value"] for row in (usual, changed)
            )
            print(f"  Its {measure} goes from {before:.1f} to {after:.1f}.")


@dataclass(frozen=True)
class Section:
    """One command of the article, and what the article takes from its result."""

    command: str
    print_figures: Callable[[Json], None]
    plots: dict[str, str] = field(default_factory=dict)
    """The name under docs/plots of each picture that is taken from the report, by its name there."""


def house_rule(name: str, usual: str = "classic", plots: dict[str, str] | None = None) -> dict[str, Section]:
    """Return the section of one rule file. It uses the defaults, so that a reader who asks gets the same answer."""
    return {name: Section(f"variants {usual} examples/rules/{name}.toml", print_variants, plots or {})}


HAND_AND_FOOT_LINES = (
    "do not go to the foot if wilds_spent >= 2",
    "meld a pair with a wild if foot_down",
    "finish if not is_dirty",
    "do not finish if wilds_spent >= 1 and not is_dirty",
    "take if own_turn <= 3",
    "draw if own_turn <= 3",
    "draw if take_threes >= 1",
    "do not permit if foot_down",
)
SECTIONS = {
    "opening": Section(
        'odds could_open --when "own_turn == 1 and not we_opened" --by our_minimum', print_odds
    ),
    "safety": Section(
        'odds next_took --when "not took and pile >= 10 and frozen_for_them and not is_wild and not is_black_three" '
        "--by next_threw --against club",
        print_odds,
    ),
    "safety-from-expert": Section(
        'odds next_took --when "not took and pile >= 10 and frozen_for_them and not is_wild and not is_black_three" '
        "--by next_threw",
        print_odds,
    ),
    "lead": Section(
        'odds won --when "turn == 1" --by game_lead --games 40k', print_odds, {"odds.png": "lead.png"}
    ),
    "taking": Section(
        'odds took --when "could_take and pile <= 15" --by pile --by we_opened',
        print_odds,
        {"odds.png": "taking.png"},
    ),
    "hold-pairs": Section(
        "compare meld-early hold-pairs --games 1m", print_comparison, {"points.png": "hold-pairs.png"}
    ),
    "freeze": Section(
        "sweep club freeze_at=2..20:2,never --against club --against greedy",
        print_sweep,
        {"sweep.png": "freeze.png"},
    ),
    "expert-freeze": Section("sweep expert freeze_at=free,2,4,7,10,14,20,never --games 20k", print_sweep),
    "tips": Section("tips", print_tips, {"tips.png": "tips.png"}),
    "american-tips": Section(
        "tips --rules american --games 8k", print_tips, {"tips.png": "american-tips.png"}
    ),
    **house_rule("one-natural", plots={"changes-1.png": "one-natural.png"}),
    **house_rule("leaders-need-150"),
    **house_rule("two-canastas"),
    **house_rule("two-canastas-three-packs"),
    **house_rule("two-players-one-canasta", "classic-2"),
    **house_rule("two-players-draw-one", "classic-2"),
    "hand-and-foot-tips": Section(
        f"tips {shlex.join(HAND_AND_FOOT_LINES)} --rules hand-and-foot --games 8k", print_tips
    ),
    **house_rule("whole-pile", "hand-and-foot"),
    **house_rule("five-books", "hand-and-foot"),
    **house_rule("cheap-red-threes", "hand-and-foot"),
}


def run_section(name: str, trial_games: int | None) -> None:
    """Run a section's command, print its figures and copy its plots. A trial keeps its plots to itself."""
    section = SECTIONS[name]
    arguments = shlex.split(section.command)
    runs, plots = RUNS, PLOTS
    if trial_games:
        arguments = [*shlex.split(section.command.partition(" --games ")[0]), "--games", str(trial_games)]
        runs = plots = RUNS / "trial"

    print(f"\n## {name}: canasta-sim {shlex.join(arguments)}\n", flush=True)
    command = [*CANASTA_SIM, *arguments, "--json", "--out", str(runs / name)]
    finished = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE)
    if finished.returncode:
        sys.exit(finished.returncode)  # The command has already said what went wrong.

    section.print_figures(json.loads(finished.stdout))
    for in_report, in_manual in section.plots.items():
        shutil.copyfile(runs / name / in_report, plots / in_manual)
        print(f"Drew {plots / in_manual}")


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice(list(SECTIONS)))
@click.option("--games", type=click.IntRange(min=1), help="Make a trial with this many games a matchup.")
def main(sections: tuple[str, ...], games: int | None) -> None:
    """Print the tables and redraw the plots of these sections of the findings, or of all."""
    for name in sections or SECTIONS:
        run_section(name, games)


if __name__ == "__main__":
    main()
