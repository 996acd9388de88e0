"""Turns what a user types, such as `club:freeze_at=12` or `mine.py+greedy`, into strategies."""

import functools
import importlib.metadata
import inspect
import linecache
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from simcore.engine.table_rules import table_rules
from simcore.errors import BadInput
from simcore.parsing import assignments, choose, normalise_name
from simcore.plugins.importing import import_entry_point, import_file, warn_of_unassigned_reads
from simcore.plugins.plugin import HOOKS, Plugin, own_claims, own_declarations, own_hooks
from simcore.plugins.revisions import revisions_used
from simcore.plugins.trained_file import TrainedNet, read_net, shipped_net
from simcore.plugins.tuned_file import read_tuned_file
from simcore.rules.loading import Rules, nearest_preset, presets
from simcore.rules.options import Options
from simcore.text import printable, quote

ENTRY_POINT_GROUP = "canasta_sim.strategies"
DEFAULT_BASE = "greedy"
_MAX_BASES = 20


@dataclass(frozen=True)
class Strategy:
    """A plug-in with some of its parameters set. `name` is as the user gave it."""

    name: str
    plugin: Plugin
    given: Mapping[str, Any] = field(default_factory=dict)
    """The values written after the name."""
    preset_values: Mapping[str, Any] = field(default_factory=dict)
    """The values that the name itself brings, from a tuned file or a base."""
    net: TrainedNet | None = None
    """The learned arrays that the name itself brings."""

    @property
    def label(self) -> str:
        """The text that loads this strategy again."""
        parameters = self.plugin.parameters
        settings = [
            f"{name}={str(parameters[name].shown(value)).lower()}" for name, value in self.given.items()
        ]
        return f"{self.name}:{','.join(settings)}" if settings else self.name

    def with_values(self, values: Mapping[str, Any]) -> "Strategy":
        return replace(self, given={**self.given, **self.read(values)})

    def with_defaults(self, values: Mapping[str, Any]) -> "Strategy":
        """The same label, with these values under any rules."""
        read = self.read(values)
        return replace(
            self, preset_values=read, given={name: read.get(name, old) for name, old in self.given.items()}
        )

    def as_under(self, rules: Rules) -> "Strategy":
        """The same label, set up under any rules as it is under these."""
        return replace(self.with_defaults(self.values(rules)), net=self.net_for(rules))

    def parameter(self, name: str) -> str:
        """The parameter that `name` spells."""
        if normalise_name(name) in Options.model_fields.keys() - self.plugin.parameters.keys():
            raise BadInput(
                f"{quote(name)} is a rule, not a parameter of {printable(self.name)}. "
                "Change it with --set, or compare rules with `variants`."
            )
        if not self.plugin.parameters:
            raise BadInput(f"{printable(self.name)} has no parameters, so {quote(name)} cannot be set.")
        return choose(name, self.plugin.parameters, f"a parameter of {printable(self.name)}")

    def read(self, values: Mapping[str, Any]) -> dict[str, Any]:
        found = {}
        for word, value in values.items():
            name = self.parameter(word)
            try:
                found[name] = self.plugin.parameters[name].read(value)
            except BadInput as error:
                raise BadInput(f"{printable(self.name)}: {name} {error}") from None
        return found

    def values(self, rules: Rules) -> dict[str, Any]:
        """Every parameter's value under these rules."""
        tuned = self.plugin.tuned
        defaults = {name: parameter.default for name, parameter in self.plugin.parameters.items()}
        by_preset = tuned[nearest_preset(rules.options, tuple(tuned))] if tuned else {}
        return {**defaults, **by_preset, **self.preset_values, **self.given}

    def identity(self, rules: Rules) -> list[Any]:
        """Plain data that is the same for two strategies only if they play alike under these rules."""
        net = self.net_for(rules)
        return [self.plugin.identity, self.identifying_values(rules), *([net.digest] if net else [])]

    def identifying_values(self, rules: Rules) -> dict[str, Any]:
        """Return the parameters' values, leaving out any late addition that is at its default."""
        parameters = self.plugin.parameters
        return {
            name: value
            for name, value in self.values(rules).items()
            if not parameters[name].is_late_addition or value != parameters[name].default
        }

    def without_effect(self, rules: Rules) -> dict[str, str]:
        """Return the parameters that are known to change no move under these rules, with the reason for each."""
        if self.plugin.without_effect is None:
            return {}
        return dict(self.plugin.without_effect(table_rules(rules.options), self.values(rules)))

    def why_same_play(self, other: "Strategy", rules: Rules) -> str:
        """Return the reason why the two must play alike under these rules, or "" if they might differ."""
        if self.plugin.identity != other.plugin.identity:
            return ""
        if len({net and net.digest for net in (self.net_for(rules), other.net_for(rules))}) > 1:
            return ""
        own, others = self.values(rules), other.values(rules)
        differing = [name for name in own if own[name] != others[name]]
        if not differing:
            return "they are the same strategy with the same settings"
        reasons = self.without_effect(rules)
        if not set(differing) <= reasons.keys() & other.without_effect(rules).keys():
            return ""
        return "; ".join(f"{name} has no effect, because {reasons[name]}" for name in differing)

    @property
    def source(self) -> Path | str:
        """The file or the name that brings its code and arrays."""
        return self.plugin.file or (self.net and self.net.file) or self.plugin.name

    def net_for(self, rules: Rules) -> TrainedNet | None:
        nets = self.plugin.nets
        return self.net or (shipped_net(nets[nearest_preset(rules.options, tuple(nets))]) if nets else None)

    def net_note(self, rules: Rules) -> str:
        """A sentence, if its net was trained for other rules."""
        net = self.net_for(rules)
        if net is None or net.options == rules.options:
            return ""
        trained = f"which was trained for {net.about['rules_name']}; `train` can teach it these rules"
        return f"Under {rules.label}, {self.name} plays with the nearest net that it has, {trained}."

    def shown_values(self, rules: Rules) -> dict[str, Any]:
        return {name: self.plugin.parameters[name].shown(value) for name, value in self.values(rules).items()}


@dataclass(frozen=True)
class Team:
    """The strategies of one side's seats, in order of play. One strategy fills them all."""

    members: tuple[Strategy, ...]

    @staticmethod
    def of(strategy: Strategy) -> "Team":
        """Return the team in which one strategy fills every seat."""
        return Team((strategy,))

    @property
    def label(self) -> str:
        return "+".join(member.label for member in self.members)

    def seats(self, rules: Rules) -> tuple[Strategy, ...]:
        size = rules.options.players // rules.options.sides
        if len(self.members) > size:
            raise BadInput(
                f"{printable(self.label)} names {len(self.members)} partners, but a side of "
                f"{printable(rules.label)} has {size} {'seat' if size == 1 else 'seats'}. Name fewer."
            )
        return tuple(self.members[seat % len(self.members)] for seat in range(size))


@functools.cache
def installed() -> dict[str, importlib.metadata.EntryPoint]:
    """The strategies that have names. Another package cannot take the name of one of ours."""
    entries = importlib.metadata.entry_points(group=ENTRY_POINT_GROUP)
    found: dict[str, importlib.metadata.EntryPoint] = {}
    for entry in sorted(entries, key=lambda entry: not entry.module.startswith("strategies.")):
        found.setdefault(entry.name, entry)
    return found


def load_team(text: "str | os.PathLike[str]") -> Team:
    members, rest = [], str(text).strip()
    while True:
        name, settings, rest = _split(rest)
        members.append(_load(name, Path(), 0).with_values(settings))
        if not rest:
            return Team(tuple(members))
        rest = rest[1:].strip()


def load_strategy(text: "str | os.PathLike[str]", folder: Path = Path(), depth: int = 0) -> Strategy:
    """One strategy. A file is looked for from `folder`."""
    name, settings, rest = _split(str(text).strip(), folder)
    if rest:
        raise BadInput(f"{quote(text)} names partners; give one strategy here.")
    return _load(name, folder, depth).with_values(settings)


def _split(text: str, folder: Path = Path()) -> tuple[str, dict[str, str], str]:
    """The first strategy's name and settings, and the rest of the text from its `+`."""
    file = re.match(r".*?\.(py|toml|npz)(?=$|[:+])", text, re.I)
    plain = re.match(r"([A-Za-z]:(?=[\\/]))?[^:+]*", text)
    name = (file if file and os.path.isfile(folder / file[0]) else plain)[0]  # type: ignore[index]
    settings, rest = re.match(r":?((?:[^+]|(?<==)\+|(?<=\de)\+)*)(.*)", text[len(name) :], re.S).groups()  # type: ignore[union-attr]
    pairs = [pair for pair in settings.split(",") if pair.strip()]
    return name.strip(), assignments(pairs, "freeze_at=10"), rest


def _load(name: str, folder: Path, depth: int) -> Strategy:
    if depth > _MAX_BASES:
        raise BadInput(f"{quote(name)} is its own base. Name another strategy as the base.")
    path = (folder / name).expanduser()
    if path.suffix.lower() == ".toml":
        return _from_tuned_file(name, path, depth)
    if path.suffix.lower() == ".npz":
        return _from_trained_file(name, path)
    if path.suffix.lower() == ".py":
        return _from_module(name, *import_file(path), path.parent, depth)
    hint = "A strategy of your own is a path that ends in .py"
    hint += f", like {quote(name + '.py')}." if os.path.isfile(f"{path}.py") else "."
    return _named(choose(name, installed(), "a strategy", hint))


@functools.cache
def _named(name: str) -> Strategy:
    module = import_entry_point(installed()[name])
    is_built_in = module.__name__.startswith("strategies.")
    sources = (
        {} if is_built_in else {f"{module.__name__}.py": "".join(linecache.getlines(module.__file__ or ""))}
    )
    for source in sources.values():
        warn_of_unassigned_reads(compile(source, module.__file__ or name, "exec", dont_inherit=True))
    return _from_module(name, module, sources, Path(module.__file__ or "").parent, 0)


def _from_module(
    name: str, module: ModuleType, sources: dict[str, str], folder: Path, depth: int
) -> Strategy:
    try:
        hooks, declared, claims = own_hooks(module), own_declarations(module), own_claims(module)
        base_name = vars(module).get("BASE", None if hooks.keys() == HOOKS.keys() else DEFAULT_BASE)
        if not isinstance(base_name, str | None):
            raise BadInput('BASE must be the name of a strategy in quotes, like: BASE = "greedy"')
        base = (
            load_strategy(base_name, folder, depth + 1) if base_name else Strategy("", Plugin("", "", {}, {}))
        )
        if missing := HOOKS.keys() - hooks.keys() - base.plugin.hooks.keys():
            raise BadInput(f'Nothing decides {min(missing)}. Define it, or name a base: BASE = "greedy"')

        def inherited(values: Mapping[str, Any]) -> dict[str, Any]:
            return {key: value for key, value in values.items() if key not in declared}

        # What a base says of its parameters holds only as long as it makes every decision itself.
        without_effect = vars(module).get("WITHOUT_EFFECT", None if hooks else base.plugin.without_effect)
        if without_effect is not None and not callable(without_effect):
            raise BadInput("WITHOUT_EFFECT must be a function of the rules and the parameters' values.")
        plugin = Plugin(
            name=name,
            about=inspect.getdoc(module) or "",
            hooks={**base.plugin.hooks, **hooks},
            declared={**base.plugin.declared, **declared},
            file=Path(module.__file__ or "") if name.lower().endswith(".py") else None,
            claims=claims or base.plugin.claims or tuple(presets()),
            sources={**sources, **{f"base/{file}": text for file, text in base.plugin.sources.items()}},
            nets=_own_nets(module) or base.plugin.nets,
            learner=vars(module).get("LEARNER", base.plugin.learner),
            revisions={**base.plugin.revisions, **revisions_used(module.__name__, sources.values())},
            without_effect=without_effect,
        )
        tuned = {preset: inherited(values) for preset, values in base.plugin.tuned.items()}
        for word, values in vars(module).get("TUNED", {}).items():
            preset = choose(word, presets(), "a preset")
            tuned[preset] = {**tuned.get(preset, {}), **Strategy(name, plugin).read(values)}
    except BadInput as error:
        raise BadInput(str(error) if depth else f"{printable(name)}: {error}") from None
    values = inherited({**base.preset_values, **base.given})
    return Strategy(name, replace(plugin, tuned=tuned), {}, values, base.net)


def _own_nets(module: ModuleType) -> dict[str, Path]:
    folder = vars(module).get("NETS")
    files = {name: Path(folder, f"{name}.npz") for name in presets() if isinstance(folder, Path)}
    return {name: file for name, file in files.items() if file.exists()}


def _from_trained_file(name: str, path: Path) -> Strategy:
    """The file names an installed strategy, so opening it runs no code that came with it."""
    net = read_net(path)
    base = _named(
        choose(net.about["strategy"], installed(), f"a strategy that is installed, as {quote(name)} needs")
    )
    wanted = base.plugin.arrays
    shapes = [
        {key: (table.shape, table.dtype) for key, table in tables.items()} for tables in (net.tables, wanted)
    ]
    if shapes[0] != shapes[1] or not all(np.isfinite(table).all() for table in net.tables.values()):
        raise BadInput(f"{quote(path, 200)} does not hold the arrays that {base.name} needs. Train it again.")
    return replace(base, name=name, net=net)


def _from_tuned_file(name: str, path: Path, depth: int) -> Strategy:
    base_name, given = read_tuned_file(path)
    try:
        base = load_strategy(base_name, path.parent, depth + 1)
        return Strategy(
            name, base.plugin, {}, {**base.preset_values, **base.given, **base.read(given)}, base.net
        )
    except BadInput as error:
        raise BadInput(str(error) if depth else f"{printable(name)}: {error}") from None
