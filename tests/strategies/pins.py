"""The games that each built-in strategy is pinned to. `make pins` runs this file to record them again."""

import json
import tomllib
from pathlib import Path

import tomli_w

import simcore
from simcore.plugins import revisions
from simcore.plugins.loading import installed, load_strategy

PINS_FILE = Path(__file__).with_name("pins.json")
PRESETS = (
    "classic",
    "classic-2",
    "classic-3",
    "icelandic-6",
    "czech",
    "american",
    "american-current",
    "american-league",
)
# Settings that switch on the habits that the defaults leave off, so that their code is pinned too.
_SHARED_HABITS = (
    "open_wait=2,open_cheaply=true,open_keeping=2,opening_wilds_from=90,take_pair_from=3,take_wild_from=6,"
    "freeze_at=8,hold_pair_from=5,hold_frozen_from=3,keep_pure_from=5,wilds_kept=1,extra_canastas=1,"
    "rush_from=90,milk_from=8,ask_partner=true,black_three_from=6,wild_meld_from=4,sevens_kept=3,"
    "sevens_in_pile=3,trap_stock=25,cap_at_four=true"
)
_CLUB_HABITS = "wilds_hoarded=2,count_cards=false,dump_below=3,bait_from=5,rush_threes=500,chase_within=3"
PLAYERS = {
    "random": "random",
    "greedy": "greedy",
    "meld-early": "meld-early",
    "hold-pairs": "hold-pairs",
    "club": "club",
    "club with other habits": f"club:{_SHARED_HABITS},{_CLUB_HABITS}",
    "expert": "expert",
    "expert with forced habits": f"expert:{_SHARED_HABITS}",
    "master": "master:effort=8",
}


def signatures(player):
    """Return the signature of a player's games against itself, by preset."""
    strategy = PLAYERS[player]
    games = {"master": 1, "expert": 120, "random": 120}.get(strategy.partition(":")[0], 1200)
    return {
        rules: simcore.compare(strategy, strategy, rules=rules, games=games).signature for rules in PRESETS
    }


def files_of(player):
    """Return the built-in files on which a player's decisions depend."""
    plugin = load_strategy(PLAYERS[player]).plugin
    modules = {installed()[plugin.name].module, *(hook.__module__ for hook in plugin.hooks.values())}
    return revisions.files_reached(modules)


def revised(recorded, files_of_changed_players):
    """Return the new content of revisions.toml. An edited file that changed some games gets the next revision."""
    table = {}
    for file in revisions.built_in_files():
        checksum = revisions.checksum(file)
        before = recorded.get(file, {"revision": revisions.FIRST_REVISION, "checksum": None})
        has_changed = checksum != before["checksum"] and file in files_of_changed_players
        table[file] = {"revision": before["revision"] + has_changed, "checksum": checksum}
    return table


def record():
    """Play the pinned games, and write them and the revisions of the built-in files."""
    before = json.loads(PINS_FILE.read_text("utf-8"))
    now = {player: signatures(player) for player in PLAYERS}
    changed = [
        player
        for player in PLAYERS.keys() & before.keys()
        if any(now[player].get(rules, pin) != pin for rules, pin in before[player].items())
    ]
    recorded = tomllib.loads(revisions.REVISIONS_FILE.read_text("utf-8"))
    table = revised(recorded, {file for player in changed for file in files_of(player)})
    raised = {file for file in table if table[file]["revision"] > recorded.get(file, {}).get("revision", 1)}
    if unexplained := [player for player in changed if not files_of(player) & raised]:
        raise SystemExit(
            f"The games of {unexplained} have changed, but none of their files has. If the engine is meant to "
            "play differently, raise BEHAVIOUR_VERSION, replace the content of pins.json with {}, and try again. "
            "If only a shipped net was replaced, do the same without raising BEHAVIOUR_VERSION."
        )
    header = (
        "# Written by `make pins`. A file's revision goes up when an edit to it changes the pinned games.\n\n"
    )
    revisions.REVISIONS_FILE.write_text(header + tomli_w.dumps(table), "utf-8")
    PINS_FILE.write_text(json.dumps(now, indent=2) + "\n")
    print(
        f"These play differently now: {', '.join(changed)}." if changed else "Every built-in plays as before."
    )


if __name__ == "__main__":
    record()
