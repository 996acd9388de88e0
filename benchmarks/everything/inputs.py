"""The questions that the command and Python both get. Nothing has been tuned to them."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

SEED = 8128
POSITION = {
    "hand": "4 6 6 9 T T J K K 2",
    "melds": "QQQ 888",
    "their_melds": "AAA",
    "pile": "5 9 J 7 5",
    "drawn": True,
}
TURN = {"hand": "Q Q Q 9 9 5 4", "melds": "888", "meld": "QQQ", "discard": "4"}
SCORE = {"melds": "KKKKK22 999", "hands": "4 5 A"}
SHORT_GAME, LONG_GAME, MANY_GAMES, STUDY = "short.jsonl", "long.jsonl", "many.jsonl", "study.toml"


class Action(NamedTuple):
    name: str
    act: Callable[[bool], object]
    """This does it, on the large input if it is given True."""
    has_large: bool = True
    before: Callable[[], object] = lambda: None
    """What the user does first, which is not timed."""


class Experiment(NamedTuple):
    """The arguments and the options of an experiment. Most are large with their defaults."""

    arguments: tuple[Any, ...]
    small: dict[str, Any]
    large: dict[str, Any]


def experiments(rules: str) -> dict[str, Experiment]:
    few, club = {"games": 200}, {"strategy": "club"}
    return {
        "compare": Experiment(("club", "hold-pairs"), few, {}),
        "tournament": Experiment(("club", "greedy", "meld-early"), few, {"games": 30_000}),
        "sweep": Experiment(("club", {"take_pair_from": "1..6"}), few, {}),
        "tips": Experiment((), few | club, club),
        "odds": Experiment(("took",), few | {"by": "pile"}, {"by": "pile"}),
        "variants": Experiment((rules, f"{rules}:hand_size=12"), few | club, {"games": 20_000} | club),
        "tune": Experiment(("hold-pairs",), {"games": 2000}, {"games": 200_000}),
        "leaks": Experiment(("club",), few, {}),
        "playbook": Experiment((), {"games": 2000}, {"games": 200_000}),
        "lesson": Experiment(("safe-discards",), {"hands": 1}, {}),
        "guide": Experiment((), few, {}),
        "train": Experiment((), {"games": 200}, {"games": 2000}),
    }


def write_files(rules: str, replay: Callable[[str, dict[str, Any]], str]) -> None:
    """Write the files that the actions read. `replay` returns the records of some games under some changes."""
    Path(SHORT_GAME).write_text(replay("4", {"max_deals": 1}), "utf-8")
    Path(LONG_GAME).write_text(replay("4", {}), "utf-8")
    Path(MANY_GAMES).write_text(replay("0-99", {}), "utf-8")
    comparisons = (
        f'command = "compare"\nfirst = "club"\nsecond = "{one}"\nname = "{one}"'
        for one in ("greedy", "hold-pairs")
    )
    tables = [f"[defaults]\nrules = {json.dumps(rules)}", *(f"[[experiment]]\n{one}" for one in comparisons)]
    Path(STUDY).write_text("\n".join(['title = "Two"', *tables]), "utf-8")
