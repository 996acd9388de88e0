"""Train the nets that `expert` ships with.

    python -m benchmarks.train_expert [NAME ...]

A net is trained in one or more stages, each on one thread, in `build/nets`. The last stage is copied into the
package. Several of these commands can run side by side, and one that was stopped goes on. To have a stage trained
again, remove its file from that folder.
A new run does not give the weights of the shipped nets. Their earlier stages had a lower learning rate and gave every
decision the same weight, and the general net's had no extra share of short deals.
The oldest nets come from the first release, so the script needs git.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from benchmarks.house_rules import random_hand_and_foot_rules, random_house_rules, random_short_deal_rules
from simcore.execution.matchup import Matchup, derived_seed
from simcore.plugins.loading import load_strategy
from simcore.plugins.nets import GENERAL_NET
from simcore.plugins.strategy import Team
from simcore.rules.loading import Rules, preset, presets_of
from simcore.rules.options import HAND_AND_FOOT
from simcore.training.self_play import Machines
from simcore.training.training_run import TrainingRun

SHIPPED = Path("strategies/expert/nets")
WORK = Path("build/nets")
FIRST_RELEASE = "659937d"


class Recipe(NamedTuple):
    start: str
    """The net that training starts from: another of these, or one of the first release's. "" is none."""
    games: int


# A stage is named after its net, with a number from the second stage on.
RECIPES = {
    "classic": Recipe(f"{FIRST_RELEASE} classic", 250_000),
    "american-current": Recipe(f"{FIRST_RELEASE} american-current", 120_000),
    "american": Recipe("american-current", 40_000),
    "american-league": Recipe("american-current", 20_000),
    "bga": Recipe("classic", 30_000),
    "czech": Recipe("bga", 20_000),
    "classic-2": Recipe(f"{FIRST_RELEASE} classic-2", 60_000),
    "classic-3": Recipe("classic", 30_000),
    "classic-6": Recipe("classic", 15_000),
    "icelandic": Recipe("classic", 50_000),
    "icelandic-2": Recipe("icelandic", 40_000),
    "icelandic-3": Recipe("icelandic", 30_000),
    "icelandic-6": Recipe("icelandic-3", 15_000),
    "icelandic-6-teams": Recipe("icelandic", 15_000),
    GENERAL_NET: Recipe("american-current", 200_000),
    "american-current 2": Recipe("american-current", 260_000),
    "american 2": Recipe("american-current 2", 25_000),
    "american-league 2": Recipe("american-current 2", 15_000),
    "classic 2": Recipe("classic", 420_000),
    f"{GENERAL_NET} 2": Recipe(GENERAL_NET, 140_000),
    "icelandic 2": Recipe("icelandic", 150_000),
    "classic 3": Recipe("classic 2", 260_000),
    "american-current 3": Recipe("american-current 2", 280_000),
    "american-current 4": Recipe("american-current 3", 220_000),
    "american 3": Recipe("american-current 4", 60_000),
    "bga 2": Recipe("classic 3", 40_000),
    "classic-3 2": Recipe("classic 3", 130_000),
    "classic-6 2": Recipe("classic 3", 60_000),
    "icelandic-2 2": Recipe("icelandic 2", 50_000),
    "icelandic-3 2": Recipe("icelandic 2", 110_000),
    "icelandic-6 2": Recipe("icelandic-3 2", 40_000),
    "icelandic-6-teams 2": Recipe("icelandic 2", 30_000),
    f"{GENERAL_NET} 3": Recipe(f"{GENERAL_NET} 2", 300_000),
    "icelandic-2 3": Recipe("icelandic-2 2", 70_000),
    f"{GENERAL_NET} 4": Recipe(f"{GENERAL_NET} 3", 240_000),
    "classic 4": Recipe("classic 3", 340_000),
    "american-current 5": Recipe("american-current 4", 230_000),
    "american-current 6": Recipe("american-current 5", 270_000),
    "american 4": Recipe("american-current 6", 50_000),
    "american 5": Recipe("american 4", 330_000),
    "american-current 7": Recipe("american-current 6", 300_000),
    "american-league 3": Recipe("american-current 7", 60_000),
    "american 6": Recipe("american 5", 300_000),
    HAND_AND_FOOT: Recipe("", 40_000),
    f"{HAND_AND_FOOT} 2": Recipe(HAND_AND_FOOT, 480_000),
}
LAST_STAGES = {stage.split()[0]: stage for stage in RECIPES}


def trained(name: str) -> Path:
    """Return the file of a net, after training it and those that it starts from if they are missing."""
    file = WORK / f"{name}.npz"
    if not file.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        if name.startswith(FIRST_RELEASE):
            in_git = f"{FIRST_RELEASE}:{SHIPPED.as_posix()}/{name.split()[1]}.npz"
            file.write_bytes(subprocess.run(["git", "show", in_git], check=True, capture_output=True).stdout)
        else:
            train(name, file)
    return file


def train(name: str, file: Path) -> None:
    net_name = name.split()[0]
    rules_of_batch = {GENERAL_NET: training_rules, HAND_AND_FOOT: hand_and_foot_rules}.get(net_name)
    rules, start = preset("classic" if net_name == GENERAL_NET else net_name), RECIPES[name].start
    team = Team.of(load_strategy("expert"))
    training = TrainingRun(
        matchup=Matchup(rules, team, team, derived_seed(1, name), (0,) * rules.options.sides),
        start=load_strategy(str(trained(start))).net if start else None,
        games=RECIPES[name].games,
        seconds=None,
        save=file,
        command=f"python -m benchmarks.train_expert {net_name}",
        rules_of_batch=rules_of_batch,
        is_general=rules_of_batch is not None,
    )
    _, checkpoint = training.run(Machines(jobs=1), evaluate=lambda team, games: {}, on_interrupt=sys.exit)
    if training.awaits_trial:  # Each stage of a recipe is kept, and the last is measured by `strength.py`.
        training.keep(is_better=True)
    print(f"{name}: {checkpoint.games:,} games in {checkpoint.seconds:,.0f} s", flush=True)


def training_rules(batch: int) -> Rules:
    """Return the rules of one batch. Short deals need play of their own, so every third batch has them."""
    draw_rules = random_house_rules if batch % 3 else random_short_deal_rules
    return draw_rules(f"training {batch}")


def hand_and_foot_rules(batch: int) -> Rules:
    """Return the rules of one batch. Half are random, a quarter the usual rules, and a quarter another preset's."""
    if batch % 2:
        return random_hand_and_foot_rules(f"training {batch}")
    usual, *others = presets_of(HAND_AND_FOOT)
    return preset(others[batch // 4 % len(others)] if batch % 4 else usual)


if __name__ == "__main__":
    for name in sys.argv[1:] or LAST_STAGES:
        shutil.copyfile(trained(LAST_STAGES[name]), SHIPPED / f"{name}.npz")
