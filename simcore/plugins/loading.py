"""Find and load the strategies that a user names in text, such as `club:freeze_at=12` or `mine.py+greedy`.

A strategy is a name, perhaps followed by a colon and settings. `+` joins partners into a team. The name is
one of these:

    club            an installed plug-in: a built-in, or an entry point of another package
    mine.py         a plug-in's file
    mine.toml       a playbook, or a strategy with its parameters set, as `playbook` and `tune` save them
    trained.npz     learned arrays for an installed plug-in, as `train --save` writes them

Lines in brackets may follow any of them, as in `club[draw if pile < 5; hold]`.

A plug-in or a TOML file names a base, which is loaded in the same way. Throughout this module, `depth`
counts how many bases deep the loading is.
"""

import contextlib
import functools
import importlib.metadata
import inspect
import linecache
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from simcore.engine.decisions import Hook
from simcore.facts.expressions import ALL_FACTS
from simcore.inputs.parsing import assignments, choose
from simcore.messages.errors import BadInput
from simcore.messages.text import printable, quote
from simcore.playbooks.actions import DECISIONS
from simcore.playbooks.lines import read_line
from simcore.plugins.data_files import data_digests, noting_files_read
from simcore.plugins.identity import built_ins_used
from simcore.plugins.importing import import_entry_point, import_file
from simcore.plugins.inspection import (
    own_declarations,
    own_hooks,
    own_judge,
    own_nets,
    own_plain_function,
    own_presets,
)
from simcore.plugins.nets import fitted_to
from simcore.plugins.parameters import Helper, refuse_other_shapes
from simcore.plugins.playbook_file import with_playbook, with_typed_lines
from simcore.plugins.plugin import HOOKS, PlainFunction, Plugin
from simcore.plugins.strategy import Strategy, Team
from simcore.plugins.strategy_file import read_strategy_file
from simcore.plugins.trained_file import read_net
from simcore.rules.loading import presets

ENTRY_POINT_GROUP = "canasta_sim.strategies"
DEFAULT_BASE = "greedy"
PLAIN = "plain"
"""The strategy under a playbook that names none."""
_MAX_DEPTH = 20

# A path runs to its suffix, and so may hold `:` and `+`.
_PATH = re.compile(r".*?\.(py|toml|npz)(?=$|[:+[])", re.IGNORECASE)
# Any other name runs to the first `:`, `+` or `[`, apart from the colon of a Windows drive such as `C:\`.
_PLAIN_NAME = re.compile(r"([A-Za-z]:(?=[\\/]))?[^:+[]*")
_LINES = re.compile(r"(?:\s*\[[^\]]*\])*")
# Settings run to the first `+` that is not part of a number, as it is in `x=+5` and `x=1e+3`.
_SETTINGS = re.compile(r":?(?P<settings>(?:[^+]|(?<==)\+|(?<=\de)\+)*)(?P<rest>.*)", re.DOTALL)


@functools.cache
def installed() -> dict[str, importlib.metadata.EntryPoint]:
    """Return the entry point of each installed strategy, by name. A built-in wins any clash of names."""
    entries = importlib.metadata.entry_points(group=ENTRY_POINT_GROUP)
    built_ins_first = sorted(entries, key=lambda entry: not entry.module.startswith("strategies."))
    by_name: dict[str, importlib.metadata.EntryPoint] = {}
    for entry in built_ins_first:
        by_name.setdefault(entry.name, entry)
    return by_name


def load_team(text: "str | os.PathLike[str]") -> Team:
    """Return the team that the text names: one strategy, or several joined by `+`."""
    members = []
    rest = str(text).strip()
    while True:
        name, settings, rest = _split_first(rest, Path())
        members.append(_load(name, Path(), depth=0).with_values(settings))
        if not rest:
            return Team(tuple(members))
        rest = rest.removeprefix("+").strip()


def load_strategy(text: "str | os.PathLike[str]", folder: Path = Path(), depth: int = 0) -> Strategy:
    """Return the one strategy that the text names. A relative path starts from `folder`."""
    name, settings, rest = _split_first(str(text).strip(), folder)
    if rest:
        raise BadInput(f"{quote(text)} names partners; give one strategy here.")
    return _load(name, folder, depth).with_values(settings)


def file_named_by(text: str) -> Path | None:
    """Return the file with which a strategy's text begins, if there is one."""
    found = _PATH.match(text.strip())
    return path if found and (path := Path(found[0]).expanduser()).is_file() else None


def _split_first(text: str, folder: Path) -> tuple[str, dict[str, str], str]:
    """Return the first strategy's name, its settings, and the rest of the text from the `+` that follows."""
    path = _PATH.match(text)
    name = path if path and os.path.isfile(folder / path[0]) else _PLAIN_NAME.match(text)
    assert name  # `_PLAIN_NAME` matches any text, and so does `_SETTINGS`.
    lines = _LINES.match(text, name.end())
    assert lines
    after_name = _SETTINGS.match(text[lines.end() :])
    assert after_name
    if "[" in after_name["settings"]:
        raise BadInput(
            f"{quote(text, 100)} cannot be read. Lines go in brackets straight after the name, "
            "like club[draw if pile < 5]:freeze_at=9."
        )
    pairs = [pair for pair in after_name["settings"].split(",") if pair.strip()]
    return text[: lines.end()].strip(), assignments(pairs, "freeze_at=10"), after_name["rest"]


def _load(name: str, folder: Path, depth: int) -> Strategy:
    """Return the strategy of this name, which has no settings after it."""
    if depth > _MAX_DEPTH:
        raise BadInput(f"{quote(name)} is its own base. Name another strategy as the base.")
    if with_lines := re.fullmatch(r"(.*)\[([^\]]*)\]", name, re.DOTALL):
        base = _load(with_lines[1].strip() or PLAIN, folder, depth + 1)
        return with_typed_lines(base, [text for text in with_lines[2].split(";") if text.strip()])
    path = (folder / name).expanduser()
    suffix = path.suffix.lower()
    if suffix == ".toml":
        return _from_strategy_file(name, path, depth)
    if suffix == ".npz":
        return _from_trained_file(name, path)
    if suffix == ".py":
        with noting_files_read() as files_read:
            module, sources = import_file(path)
        return _from_module(name, module, sources, path.parent, depth, files_read)
    example = f", like {quote(name + '.py')}" if os.path.isfile(f"{path}.py") else ""
    hint = f"A strategy of your own is a path that ends in .py{example}."
    return _from_entry_point(choose(name, installed(), "a strategy", hint))


@contextlib.contextmanager
def _naming_in_errors(name: str, depth: int) -> Iterator[None]:
    """Put the name that the user gave in front of an error's message. The names of its bases are left out."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{printable(name)}: {error}" if depth == 0 else str(error)) from None


@functools.cache
def _from_entry_point(name: str) -> Strategy:
    """Return the installed strategy of exactly this name."""
    module = import_entry_point(installed()[name])
    file = module.__file__ or ""
    sources = {}
    if not module.__name__.startswith("strategies."):
        sources[f"{module.__name__}.py"] = "".join(linecache.getlines(file))
    return _from_module(name, module, sources, Path(file).parent, depth=0)


def _from_module(
    name: str,
    module: ModuleType,
    sources: dict[str, str],
    folder: Path,
    depth: int,
    files_read: Iterable[str] = (),
) -> Strategy:
    """Return the strategy that a plug-in's module defines, taking from its base all that it leaves out."""
    with _naming_in_errors(name, depth):
        if found := own_plain_function(module):
            plain = PlainFunction(*found, data_digests(module, folder, files_read))
            return Strategy(name, _plain_plugin(name, module, sources, plain))
        hooks = own_hooks(module)
        declared = own_declarations(module)
        stated_presets = own_presets(module)
        base = _load_base(module, hooks, folder, depth)
        searches = any(isinstance(item, Helper) for item in declared.values())
        if searches and not base.plugin.hooks:
            raise BadInput('A Lookahead needs a base to play in its searches, like: BASE = "expert"')

        refuse_other_shapes(declared, base.plugin.declared if base.plugin.judge else {})

        def inherited(values: Mapping[str, Any]) -> dict[str, Any]:
            """Return a base's values, without those of the parameters that this module declares anew."""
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
            file=_file_of(name, module),
            presets=stated_presets or base.plugin.presets or tuple(presets()),
            sources={**sources, **{f"base/{file}": text for file, text in base.plugin.sources.items()}},
            nets=own_nets(module) or base.plugin.nets,
            learner=vars(module).get("LEARNER", base.plugin.learner),
            built_ins={**base.plugin.built_ins, **built_ins_used(module, name, sources.values())},
            without_effect=without_effect,
            reads_history=bool(vars(module).get("READS_HISTORY")) or base.plugin.reads_history or searches,
            judge=own_judge(module) or base.plugin.judge,
            searches_with=base.plugin.searches_with or (base.plugin if searches else None),
            lines=_left_to_lines(base.plugin.lines, hooks, base),
            playbooks=vars(module).get("PLAYBOOKS") or _inherited_playbooks(hooks, base),
            habit_lines=vars(module).get("HABIT_LINES", base.plugin.habit_lines),
            line_parameters=inherited(base.plugin.line_parameters),
            plain_function=base.plugin.plain_function,
        )
        tuned = {preset: inherited(values) for preset, values in base.plugin.tuned.items()}
        for typed_preset, values in vars(module).get("TUNED", {}).items():
            preset = choose(typed_preset, presets(), "a preset")
            tuned[preset] = {**tuned.get(preset, {}), **Strategy(name, plugin).parse_values(values)}
    base_values = inherited({**base.base_values, **base.given})
    return Strategy(name, replace(plugin, tuned=tuned), base_values=base_values, net=base.net)


def _file_of(name: str, module: ModuleType) -> Path | None:
    return Path(module.__file__ or "") if name.lower().endswith(".py") else None


def _plain_plugin(name: str, module: ModuleType, sources: dict[str, str], plain: PlainFunction) -> Plugin:
    """Return the plug-in that leaves every decision to a function in plain Python."""
    from simcore.plugins.plain_python import (
        PLAIN_HOOKS,
        PlainPlayer,
    )  # Few runs need this, and it is slow to load.

    return Plugin(
        name=name,
        about=inspect.getdoc(module) or "",
        hooks=PLAIN_HOOKS,
        declared={"plain_python": PlainPlayer(plain)},
        file=_file_of(name, module),
        presets=own_presets(module) or tuple(presets()),
        sources=sources,
        reads_history=True,
        plain_function=plain,
    )


def _left_to_lines(texts: Sequence[str], hooks: Mapping[str, Hook], base: Strategy) -> tuple[str, ...]:
    """Return the lines of a base, without those for the decisions that a plug-in makes with its own hooks."""
    if not hooks:
        return tuple(texts)
    names = base.plugin.parameters.keys() - ALL_FACTS.keys()
    return tuple(text for text in texts if DECISIONS[read_line(text, names).decision].hook not in hooks)


def _inherited_playbooks(hooks: Mapping[str, Hook], base: Strategy) -> dict[str, dict[int, Sequence[str]]]:
    return {
        preset: {size: _left_to_lines(texts, hooks, base) for size, texts in by_size.items()}
        for preset, by_size in base.plugin.playbooks.items()
    }


def _load_base(module: ModuleType, hooks: Mapping[str, Hook], folder: Path, depth: int) -> Strategy:
    """Return the base of a module that defines these hooks. If it has none, return an empty strategy."""
    has_every_hook = hooks.keys() == HOOKS.keys()
    base_name = vars(module).get("BASE", None if has_every_hook else DEFAULT_BASE)
    if not isinstance(base_name, str | None):
        raise BadInput('BASE must be the name of a strategy in quotes, like: BASE = "greedy"')
    if base_name:
        base = load_strategy(base_name, folder, depth + 1)
    else:
        base = Strategy("", Plugin(name="", about="", hooks={}, declared={}))
    if missing := HOOKS.keys() - hooks.keys() - base.plugin.hooks.keys():
        raise BadInput(f'Nothing decides {min(missing)}. Define it, or name a base: BASE = "greedy"')
    return base


def _from_trained_file(name: str, path: Path) -> Strategy:
    """Return the strategy that a trained file names, playing with the file's arrays.

    The file can name only an installed strategy, so opening it runs no code that came with it.
    """
    net = read_net(path)
    what = f"a strategy that is installed, as {quote(name)} needs"
    base = _from_entry_point(choose(net.about["strategy"], installed(), what))
    return replace(base, name=name, net=fitted_to(base.plugin, net))


def _from_strategy_file(name: str, path: Path, depth: int) -> Strategy:
    """Return the strategy that a TOML file names, with the file's values and lines."""
    contents = read_strategy_file(path)
    with _naming_in_errors(name, depth):
        base = load_strategy(contents.strategy or PLAIN, path.parent, depth + 1)
        return with_playbook(base, name, path, contents.playbook, contents.params)
