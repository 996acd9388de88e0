"""The games that each built-in strategy is pinned to. `make pins` runs this file to record them again."""

import json
from pathlib import Path

import simcore
from simcore.plugins.loading import load_strategy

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
    "hand-and-foot",
    "hand-and-foot-pagat",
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
    "plain": "plain",
    "playbook": "playbook",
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


def pin(player):
    """Return what is pinned of a player: its games, and the versions by which saved runs know it."""
    return {"versions": dict(load_strategy(PLAYERS[player]).plugin.built_ins), **signatures(player)}


def needs_new_version(before, now):
    """Return whether a player's games have changed under the versions that it had before."""
    return now["versions"] == before["versions"] and any(
        now.get(rules, one) != one for rules, one in before.items()
    )


def record():
    """Play the pinned games, and write them down."""
    before = json.loads(PINS_FILE.read_text("utf-8"))
    now = {player: pin(player) for player in PLAYERS}
    if changed := [
        player for player in now if player in before and needs_new_version(before[player], now[player])
    ]:
        raise SystemExit(
            f"These play differently now: {', '.join(changed)}. If that is meant, raise the VERSION of each in "
            "strategies/, and try again. If the engine or a shipped net is what changed, replace the content of "
            "pins.json with {} instead, and for the engine also raise BEHAVIOUR_VERSION."
        )
    PINS_FILE.write_text(json.dumps(now, indent=2) + "\n")


if __name__ == "__main__":
    record()
