"""An experiment that is ready to run, and the record of its setup that every result carries."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Generic, TypeVar, cast

from simcore.execution.matchup import Matchup
from simcore.experiments.framework.net_trials import net_trial_note, weakness
from simcore.experiments.framework.request import Request
from simcore.experiments.framework.result import Result
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.stopping import StoppingRule
from simcore.jit.compiler import Program
from simcore.playbooks.checking import why_not_under
from simcore.plugins.strategy import Strategy, Team
from simcore.rules.loading import Rules
from simcore.rules.options import option_text
from simcore.storage.manifest import Manifest, experiment_manifest, versions
from simcore.storage.setup import Member, Remarks, RulesSetup, Setup, TeamSetup

Answer = TypeVar("Answer", bound=Result, covariant=True)


@dataclass(frozen=True)
class Plan(Generic[Answer]):
    """An experiment whose input has been checked, but whose own games have not yet been played."""

    setup: Setup
    """All that tells this experiment from any other, apart from its number of games."""
    command: str
    """The command line that repeats it."""
    matchups: Sequence[Matchup]
    """The matchups that are known before play. With no stopping rule they are only examples of what it will play."""
    stopping_rule: StoppingRule | None
    run: Callable[[Runner], Answer]
    detailed: bool = False
    """Whether it needs more from its matchups than their win rates."""
    further_games: Mapping[int, int] = field(default_factory=dict)
    """Roughly how many other games it plays, by the index of a matchup that they resemble. A dry run uses this."""
    fewer_rotations: Mapping[int, int] = field(default_factory=dict)
    """The rotations of any matchup that plays fewer than the stopping rule says, by its index."""
    time_limit_seconds: float = 0.0
    programs: Sequence[Program] = ()
    """What it calls compiled, besides the engine. They are compiled ahead."""
    uses_engine: bool = True

    @property
    def replays_deals(self) -> bool:
        """Whether some of its matchups may be measured by deals, and so leave no games for others to share."""
        from simcore.equity.gains import add_games  # A `compare` would start later for this import.

        return any(program.function is add_games for program in self.programs)

    def result(self, runner: Runner) -> Answer:
        """Play, and return the result. It gets the plan's setup and the runner's timing, unless it has its own."""
        found = self.run(runner)
        setup, timing = found.setup or self.setup, found.timing or runner.timing
        return found.with_fields(setup=setup, command=self.command, timing=timing)

    def manifest(self) -> Manifest:
        """Return what a saved run records of this plan."""
        stopping_rule = asdict(self.stopping_rule) if self.stopping_rule else None
        return experiment_manifest(self.setup, self.command, stopping_rule, self.matchups)


def describe(request: Request, matchups: Sequence[Matchup], **details: Any) -> Setup:
    """Return an experiment's setup: the terms of its first matchup, and its own `details`.

    A detail may be plain data, a strategy, a team, or a list of those.
    """
    rules = matchups[0].rules
    setup = {
        "experiment": request.what,
        **{name: _as_plain_data(detail, rules) for name, detail in details.items()},
        **describe_rules(rules),
        "seed": matchups[0].seed,
        "start_scores": list(matchups[0].start_scores),
        **describe_nets(matchups),
        **describe_meanings(member for matchup in matchups for member in matchup.members),
        **versions(),
    }
    if request.what != "tips":  # It says so in its own words.
        add_remarks(cast(Setup, setup), _idle_lines(matchups))
    return cast(Setup, setup)


def _idle_lines(matchups: Sequence[Matchup]) -> list[str]:
    """Return a note for each of a user's lines that cannot fit under the rules of a matchup."""
    players = {
        (one.name, matchup.rules): one for matchup in matchups for one in matchup.members if one.plugin.lines
    }
    return [
        f"Under {rules.label}, the line “{line.text}” of {name} can never fit, because {reason}."
        for (name, rules), player in players.items()
        for line in player.lines(rules)[: len(player.plugin.lines)]
        if not line.names & player.line_values(rules).keys()
        and (reason := why_not_under(line, rules.options))
    ]


def _as_plain_data(detail: Any, rules: Rules) -> Any:
    if isinstance(detail, list):
        return [_as_plain_data(item, rules) for item in detail]
    if not isinstance(detail, Strategy | Team):
        return detail
    members = detail.members if isinstance(detail, Team) else [detail]
    return TeamSetup(
        strategy=detail.label,
        members=[Member(name=one.name, params=one.shown_values(rules)) for one in members],
    )


def describe_rules(rules: Rules) -> RulesSetup:
    """Return a rule set as a setup records it."""
    return {"rules": rules.preset, "set": rules.changes, "rules_name": rules.label}


def describe_nets(matchups: Sequence[Matchup]) -> Remarks:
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
    remarks = Remarks(nets=nets, notes=notes) if nets else Remarks()
    if caution:
        remarks["caution"] = caution
    return remarks


def describe_meanings(strategies: Iterable[Strategy]) -> Remarks:
    """Return what the values that were written after these strategies' names mean, by parameter and value."""
    meanings: dict[str, dict[str, str]] = {}
    for strategy in strategies:
        for name, value in strategy.given.items():
            parameter = strategy.plugin.parameters[name]
            meanings.setdefault(name, {}).setdefault(
                option_text(parameter.shown(value)), parameter.meaning(value)
            )
    return {"meanings": meanings} if meanings else {}


def add_remarks(setup: Setup, notes: Sequence[str], caution: str = "") -> None:
    """Add notes to a setup, and perhaps a caution."""
    if notes:
        setup["notes"] = [*setup.get("notes", ()), *notes]
    if caution:
        setup["caution"] = caution
