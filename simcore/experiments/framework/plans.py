"""An experiment that is ready to run, and the record of its setup that every result carries."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Generic, TypeVar

from simcore.execution.matchup import Matchup, command_line
from simcore.experiments.framework.net_trials import net_trial_note, weakness
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.stopping import StoppingRule
from simcore.plugins.strategy import Strategy, Team
from simcore.rules.loading import Rules
from simcore.rules.options import option_text
from simcore.storage.manifest import Manifest, experiment_manifest, versions

Result = TypeVar("Result")


@dataclass(frozen=True)
class Plan(Generic[Result]):
    """An experiment whose input has been checked, but whose own games have not yet been played."""

    setup: dict[str, Any]
    """All that tells this experiment from any other, apart from its number of games."""
    command: str
    """The command line that repeats it."""
    matchups: Sequence[Matchup]
    """The matchups that are known before play. With no stopping rule they are only examples of what it will play."""
    stopping_rule: StoppingRule | None
    run: Callable[[Runner], Result]
    detailed: bool = False
    """Whether it needs more from its matchups than their win rates."""
    further_games: Mapping[int, int] = field(default_factory=dict)
    """Roughly how many other games it plays, by the index of a matchup that they resemble. A dry run uses this."""
    fewer_rotations: Mapping[int, int] = field(default_factory=dict)
    """The rotations of any matchup that plays fewer than the stopping rule says, by its index."""
    time_limit_seconds: float = 0.0
    programs: Mapping[Callable[..., None], str] = field(default_factory=dict)
    """The functions that it calls compiled, besides the engine, with their labels. They are compiled ahead."""

    def manifest(self) -> Manifest:
        """Return what a saved run records of this plan."""
        stopping_rule = asdict(self.stopping_rule) if self.stopping_rule else None
        return experiment_manifest(self.setup, self.command, stopping_rule, self.matchups)


def table_command(words: Sequence[str], first: Matchup, stopping_rule: StoppingRule) -> str:
    """Return the command line of an experiment of many matchups. `words` are its command and its own arguments."""
    return command_line(
        words, first.rules, first.start_scores, first.seed, *stopping_rule.options(first.sides)
    )


def repeated_option(option: str, values: Iterable[str]) -> list[str]:
    """Return the words that give an option once for each of these values."""
    return [word for value in values for word in (option, value)]


def describe(experiment: str, matchups: Sequence[Matchup], **details: Any) -> dict[str, Any]:
    """Return an experiment's setup: its own `details`, and the rules, seed and start of its first matchup."""
    return {
        "experiment": experiment,
        **details,
        **describe_rules(matchups[0].rules),
        "seed": matchups[0].seed,
        "start_scores": list(matchups[0].start_scores),
        **describe_nets(matchups),
        **describe_meanings(member for matchup in matchups for member in matchup.members),
        **versions(),
    }


def describe_team(team: Team, rules: Rules) -> dict[str, Any]:
    """Return a team's label, and the parameters with which each member plays under these rules."""
    members = []
    for member in team.members:
        shown = member.shown_values(rules)
        params = {name: shown[name] for name in member.identifying_values(rules)}
        members.append({"name": member.name, "params": params})
    return {"strategy": team.label, "members": members}


def describe_rules(rules: Rules) -> dict[str, Any]:
    """Return `rules` and `set` as a game record has them, and the name that the user gave."""
    return {"rules": rules.preset, "set": rules.changes, "rules_name": rules.label}


def describe_nets(matchups: Sequence[Matchup]) -> dict[str, Any]:
    """Return the trained nets in play, with `notes` on any that was trained for other rules.

    If one of those plays them badly, there is also a `caution`, which the report puts first.
    """
    players = {(member.name, matchup.rules): member for matchup in matchups for member in matchup.members}
    nets: dict[str, str] = {}
    notes: list[str] = []
    for (name, rules), player in players.items():
        if net := player.net_for(rules):
            nets[f"the net of {name} under {rules.label}"] = f"{net.about['rules_name']} {net.digest}"
        if note := net_trial_note(player, rules):
            notes.append(note)
    weaknesses = dict.fromkeys(weakness(player, rules) for (_, rules), player in players.items())
    caution = " ".join(filter(None, weaknesses))
    return {"nets": nets, "notes": notes, **({"caution": caution} if caution else {})} if nets else {}


def describe_meanings(strategies: Iterable[Strategy]) -> dict[str, Any]:
    """Return what the values that were written after these strategies' names mean, by parameter and value."""
    meanings: dict[str, dict[str, str]] = {}
    for strategy in strategies:
        for name, value in strategy.given.items():
            parameter = strategy.plugin.parameters[name]
            meanings.setdefault(name, {}).setdefault(
                option_text(parameter.shown(value)), parameter.meaning(value)
            )
    return {"meanings": meanings} if meanings else {}


def add_caution(setup: dict[str, Any], caution: str) -> None:
    """Add a warning that the report will put before its verdict. An empty one adds nothing."""
    if caution:
        setup["caution"] = caution


def add_notes(setup: dict[str, Any], notes: Sequence[str]) -> None:
    """Add sentences that the report will show ahead of the result."""
    if notes:
        setup["notes"] = [*setup.get("notes", ()), *notes]
