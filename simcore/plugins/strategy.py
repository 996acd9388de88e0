"""`Strategy`, a plug-in with values for its parameters, and `Team`, the strategies of one side.

A parameter's value comes from the last of these that has one:

1. the default in its declaration;
2. the plug-in's `TUNED` values for the preset that is nearest to the rules in play;
3. the values that come with the strategy's name, from a tuned file or from `BASE = "club:freeze_at=9"`;
4. the values that the user wrote after the name.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from simcore.engine.table_rules import table_rules
from simcore.facts.expressions import ALL_FACTS
from simcore.inputs.parsing import choose
from simcore.messages.errors import BadInput
from simcore.messages.text import normalise_name, printable, quote
from simcore.playbooks.lines import MAX_LINES, Line, read_line
from simcore.plugins.nets import shipped_net
from simcore.plugins.plugin import Plugin
from simcore.plugins.trained_file import TrainedNet
from simcore.rules.loading import Rules, nearest_preset
from simcore.rules.options import GAME_NAMES, Options


@dataclass(frozen=True)
class Strategy:
    """A plug-in with some of its parameters set."""

    name: str
    """The installed name or the path by which the user chose it."""
    plugin: Plugin
    given: Mapping[str, Any] = field(default_factory=dict)
    """The values written after the name."""
    base_values: Mapping[str, Any] = field(default_factory=dict)
    """The values that come with the name, from a tuned file or a base."""
    net: TrainedNet | None = None
    """The learned arrays that come with the name, from a trained file."""

    @property
    def label(self) -> str:
        """The text that loads this strategy again, such as `club:freeze_at=12`."""
        parameters = self.plugin.parameters
        settings = [
            f"{name}={str(parameters[name].shown(value)).lower()}" for name, value in self.given.items()
        ]
        return f"{self.name}:{','.join(settings)}" if settings else self.name

    @property
    def source(self) -> Path | str:
        """The file or the installed name that brings its code and arrays."""
        if self.plugin.file:
            return self.plugin.file
        if self.net and self.net.file and not self.plugin.lines:
            return self.net.file
        return self.plugin.name

    @property
    def searches(self) -> bool:
        """Whether it has a `Lookahead`, which makes it thousands of times slower."""
        return self.plugin.searches_with is not None

    @property
    def chooses_for_many_games(self) -> bool:
        """Whether a `choose` makes all its decisions, so that it can be asked about many games at once."""
        plugin, plain = self.plugin, self.plugin.plain_function
        has_other_hooks = any(
            hook.__module__ != "simcore.plugins.plain_python" for hook in plugin.hooks.values()
        )
        return plain is not None and plain.name == "choose" and not has_other_hooks and not plugin.lines

    # Setting parameters.

    def with_values(self, values: Mapping[str, Any]) -> "Strategy":
        """Return a copy with these values, as if the user had written them after the name."""
        return replace(self, given={**self.given, **self.parse_values(values)})

    def with_lines(self, lines: Sequence[Line]) -> "Strategy":
        """Return a copy that follows these lines first. Its name is like `club[draw if pile < 5; hold]`."""
        texts = [line.text for line in lines]
        brackets = f"[{'; '.join(texts)}]" if texts else ""
        source = self.source if isinstance(self.source, str) else self.source.absolute()
        plugin = self.plugin.with_lines(texts, name=f"{source}{brackets}", file=None)
        return replace(self, name=self.name + brackets, plugin=plugin)

    def with_defaults(self, values: Mapping[str, Any]) -> "Strategy":
        """Return a copy that has these values under any rules, without adding them to its label."""
        parsed = self.parse_values(values)
        given = {name: parsed.get(name, old) for name, old in self.given.items()}
        return replace(self, base_values=parsed, given=given)

    def fixed_for(self, rules: Rules) -> "Strategy":
        """Return a copy that keeps, under any rules, the values and the net that it has under these."""
        return replace(self.with_defaults(self.values(rules)), net=self.net_for(rules))

    def parameter_name(self, name: str) -> str:
        """Return the declared name of the parameter that a user's `name` spells, or raise `BadInput`."""
        if name in self.plugin.parameters:
            return name
        if normalise_name(name) in Options.model_fields.keys() - self.plugin.parameters.keys():
            raise BadInput(
                f"{quote(name)} is a rule, not a parameter of {printable(self.name)}. "
                "Change it with --set, or compare rules with `variants`."
            )
        if not self.plugin.parameters:
            raise BadInput(f"{printable(self.name)} has no parameters, so {quote(name)} cannot be set.")
        return choose(name, self.plugin.parameters, f"a parameter of {printable(self.name)}")

    def parse_values(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Return a user's names and values as declared names and checked values, or raise `BadInput`."""
        parsed = {}
        for typed_name, value in values.items():
            name = self.parameter_name(typed_name)
            try:
                parsed[name] = self.plugin.parameters[name].read(value)
            except BadInput as error:
                raise BadInput(f"{printable(self.name)}: {name} {error}") from None
        return parsed

    # What it plays with under given rules.

    def values(self, rules: Rules) -> dict[str, Any]:
        """Return every parameter's value under these rules."""
        tuned = self.plugin.tuned
        defaults = {name: parameter.default for name, parameter in self.plugin.parameters.items()}
        for_these_rules = tuned[nearest_preset(rules.options, tuple(tuned))] if tuned else {}
        return {**defaults, **for_these_rules, **self.base_values, **self.given}

    def shown_values(self, rules: Rules) -> dict[str, Any]:
        """Return `values` as a user would write them, with words such as "never" for special values."""
        return {name: self.plugin.parameters[name].shown(value) for name, value in self.values(rules).items()}

    def net_for(self, rules: Rules) -> TrainedNet | None:
        """Return its own net, else the plug-in's best net for these rules, else None."""
        if self.net and self.net.options.game != rules.options.game:
            trained_for, wanted = (GAME_NAMES[options.game] for options in (self.net.options, rules.options))
            raise BadInput(
                f"{printable(self.label)} was trained for {trained_for}, and cannot play {wanted}. "
                f"Use {printable(self.plugin.name)}, or train a net under these rules."
            )
        return self.net or shipped_net(self.plugin, rules.options)

    def lines(self, rules: Rules) -> list[Line]:
        """Return the lines that stand on top of its hooks under these rules. The first that fits decides."""
        plugin = self.plugin
        texts = list(plugin.lines)
        if plugin.habit_lines:
            texts += plugin.habit_lines(table_rules(rules.options), self.values(rules))
        if plugin.playbooks:
            by_size = plugin.playbooks[nearest_preset(rules.options, tuple(plugin.playbooks))]
            most_lines = self.values(rules).get("size", MAX_LINES)
            texts += by_size[max((size for size in by_size if size <= most_lines), default=min(by_size))]
        names = plugin.parameters.keys() - ALL_FACTS.keys()
        return [read_line(text, names) for text in texts]

    def line_values(self, rules: Rules) -> dict[str, Any]:
        """Return the values of the parameters that lines can use. A fact wins any clash of names."""
        return {name: value for name, value in self.values(rules).items() if name not in ALL_FACTS}

    def without_search(self, rules: Rules) -> "Strategy":
        """Return the strategy that plays in its searches, with the same values and net, or else itself."""
        base = self.plugin.searches_with
        if base is None:
            return self
        given = {name: value for name, value in self.given.items() if name in base.parameters}
        values = {name: value for name, value in self.values(rules).items() if name in base.parameters}
        return Strategy(base.name, base, given, values, self.net)

    def net_note(self, rules: Rules) -> str:
        """Return a sentence for the user if its net was trained for other rules than these, and else ""."""
        net = self.net_for(rules)
        if net is None or net.is_trained_for(rules.options):
            return ""
        if net.is_general:
            return (
                f"Under {rules.label}, {self.name} plays with its general net, which was trained on many "
                "house rules; the train command can teach it these very rules."
            )
        return (
            f"Under {rules.label}, {self.name} plays with the nearest net that it has, "
            f"which was trained for {net.about['rules_name']}; the train command can teach it these rules."
        )

    # Telling strategies apart.

    def identity(self, rules: Rules) -> list[Any]:
        """Return plain data that is the same for two strategies only if they play alike under these rules."""
        # Only values away from their defaults count, so that a new parameter leaves saved games as they are.
        parameters = self.plugin.parameters
        changed = {
            name: value for name, value in self.values(rules).items() if value != parameters[name].default
        }
        identity = [self.plugin.identity, changed]
        if net := self.net_for(rules):
            identity.append(net.digest)
        return identity

    def without_effect(self, rules: Rules) -> dict[str, str]:
        """Return the parameters that are known to change no move under these rules, each with the reason."""
        if self.plugin.without_effect is None:
            return {}
        reasons = self.plugin.without_effect(table_rules(rules.options), self.values(rules))
        in_lines = {name for line in self.lines(rules) for name in line.names}
        return {name: reason for name, reason in reasons.items() if name not in in_lines}

    def why_same_play(self, other: "Strategy", rules: Rules) -> str:
        """Return the reason why the two must play alike under these rules, or "" if they might differ."""
        if self.plugin.identity != other.plugin.identity:
            return ""
        net_digests = {net.digest if net else None for net in (self.net_for(rules), other.net_for(rules))}
        if len(net_digests) > 1:
            return ""
        ours, theirs = self.values(rules), other.values(rules)
        differing = [name for name in ours if ours[name] != theirs[name]]
        if not differing:
            return "they are the same strategy with the same settings"
        reasons = self.without_effect(rules)
        without_effect_in_both = reasons.keys() & other.without_effect(rules).keys()
        if not without_effect_in_both.issuperset(differing):
            return ""
        return "; ".join(f"{name} has no effect, because {reasons[name]}" for name in differing)


@dataclass(frozen=True)
class Team:
    """The strategies of one side's seats, in order of play. If there are more seats, the members repeat."""

    members: tuple[Strategy, ...]

    @staticmethod
    def of(strategy: Strategy) -> "Team":
        """Return the team in which one strategy fills every seat."""
        return Team((strategy,))

    @property
    def label(self) -> str:
        """The text that loads this team again, such as `club+greedy`."""
        return "+".join(member.label for member in self.members)

    def fixed_for(self, rules: Rules) -> "Team":
        """Return the team with each member as `Strategy.fixed_for` gives it."""
        return Team(tuple(member.fixed_for(rules) for member in self.members))

    def seats(self, rules: Rules) -> tuple[Strategy, ...]:
        """Return the strategy for each seat of a side under these rules."""
        size = rules.options.players // rules.options.sides
        if len(self.members) > size:
            raise BadInput(
                f"{printable(self.label)} names {len(self.members)} partners, but a side of "
                f"{printable(rules.label)} has {size} {'seat' if size == 1 else 'seats'}. Name fewer."
            )
        return tuple(self.members[seat % len(self.members)] for seat in range(size))


Labelled = TypeVar("Labelled", Strategy, Team)


def distinct(players: Iterable[Labelled]) -> list[Labelled]:
    """Return these strategies or teams, with each label once."""
    return list({player.label: player for player in players}.values())
