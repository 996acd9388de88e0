"""What all experiments share: their plan, and what each result records of how it came about."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import pandas as pd

from simcore import __version__
from simcore.engine import BEHAVIOUR_VERSION
from simcore.execution.matchup import Matchup
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.stopping import StoppingRule
from simcore.plugins.strategy import Team
from simcore.rules.loading import Rules

Result = TypeVar("Result")


@dataclass(frozen=True)
class Plan(Generic[Result]):
    """An experiment whose input has been checked."""

    setup: dict[str, Any]
    """Tells it from every other, its length aside."""
    command: str
    matchups: Sequence[Matchup]
    """Those known before play; with no `length`, only examples of what it will play."""
    length: StoppingRule | None
    run: Callable[[Runner], Result]
    detailed: bool = False
    """Whether it needs more of its matchups than their win rates."""
    further_games: Mapping[int, int] = field(default_factory=dict)
    """About how many other games it plays, by the place of a matchup that they are like."""
    seconds: float = 0.0
    """A budget of time, if it has one."""


def describe_team(team: Team, rules: Rules) -> dict[str, Any]:
    members = []
    for member in team.members:
        shown = member.shown_values(rules)
        params = {name: shown[name] for name in member.identifying_values(rules)}
        members.append({"name": member.name, "params": params})
    return {"strategy": team.label, "members": members}


def describe_rules(rules: Rules) -> dict[str, Any]:
    """`rules` and `set` as in a game record, and the name that the user gave."""
    return {"rules": rules.preset, "set": rules.changes, "rules_name": rules.label}


def versions() -> dict[str, Any]:
    return {"version": __version__, "behaviour_version": BEHAVIOUR_VERSION}


def plain_rows(frame: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """A frame of numbers by its index, with null where there is no number."""
    return {
        str(name): {column: value if math.isfinite(value) else None for column, value in row.items()}
        for name, row in frame.to_dict(orient="index").items()
    }


def nested_rows(frame: pd.DataFrame, name: str) -> list[dict[str, Any]]:
    """The rows of a frame, with its `value`, `low` and `high` gathered as one estimate."""
    rows = frame.astype(object).where(frame.notna(), None).to_dict(orient="records")
    for row in rows:
        row[name] = {part: row.pop(part) for part in ("value", "low", "high")}
    return list(rows)


def describe(experiment: str, matchups: Sequence[Matchup], **players: Any) -> dict[str, Any]:
    """An experiment's setup: who plays, and the rules, seed and starting scores of its first matchup."""
    return {
        "experiment": experiment,
        **players,
        **describe_rules(matchups[0].rules),
        "seed": matchups[0].seed,
        "start_scores": list(matchups[0].start_scores),
        **describe_nets(matchups),
        **versions(),
    }


def describe_nets(matchups: Sequence[Matchup]) -> dict[str, Any]:
    """The learned arrays in play, if any, and `notes` on those that were trained for other rules."""
    players = {(one.name, m.rules): one for m in matchups for one in (*m.first.members, *m.second.members)}
    nets: dict[str, str] = {}
    notes: list[str] = []
    for (name, rules), player in players.items():
        if net := player.net_for(rules):
            nets[f"the net of {name} under {rules.label}"] = f"{net.about['rules_name']} {net.digest}"
            notes += filter(None, [player.net_note(rules)])
    return {"nets": nets, "notes": notes} if nets else {}
