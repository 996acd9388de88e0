"""`Setup`: the plain data that says what an experiment was. Every result has one, and a saved run is known by it."""

from typing import Any, TypedDict


class Member(TypedDict):
    """One strategy of a team, with the parameters that it played with."""

    name: str
    params: dict[str, Any]


class TeamSetup(TypedDict):
    strategy: str
    """The team's label."""
    members: list[Member]


class RulesSetup(TypedDict):
    """`rules` and `set` are as a game record has them, and `rules_name` is what the user gave."""

    rules: str
    set: dict[str, Any]
    rules_name: str


class Remarks(TypedDict, total=False):
    nets: dict[str, str]
    """The trained nets in play."""
    notes: list[str]
    """Sentences that the report shows ahead of the result."""
    caution: str
    """A warning that the report puts before its verdict."""
    meanings: dict[str, dict[str, str]]
    """What the values that were written after the strategies' names mean, by parameter and value."""


class Details(TypedDict, total=False):
    """What only some experiments record. These are the keys that reports read."""

    first: TeamSetup
    second: TeamSetup
    strategy: TeamSetup
    strategies: list[TeamSetup]
    other_strategies: list[TeamSetup]
    against: Any
    """A list of teams, or in `leaks` one."""
    weaker: TeamSetup
    values: dict[str, list[Any]]
    rule_options: list[str]
    rule_sets: list[RulesSetup]
    start: str
    hands: int
    table_name: str
    """What a page calls the rules. It is never stored."""
    record: str
    players: list[str]


class Setup(RulesSetup, Remarks, Details):
    experiment: str
    seed: int
    start_scores: list[int]
    version: str
    behaviour_version: int
