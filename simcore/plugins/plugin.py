"""`Plugin`: a strategy's code, with all that it inherits from its base, and the compiling of that code.

The engine does not call a plug-in's hooks one by one. `decider` joins them into a single function that
answers any question, and that function is what is compiled.
"""

import functools
import types
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from simcore.cards.melds import Melds
from simcore.engine.classic_family import family_constants
from simcore.engine.decisions import Hook, decider
from simcore.engine.state import Move
from simcore.engine.table_rules import TableRules
from simcore.engine.view import View
from simcore.jit import Block, CompileError
from simcore.jit.bounds import is_built_in
from simcore.jit.compiler import address_of, function_address, key_of, key_with_constants
from simcore.jit.jobs import ExpectedSignature, Job
from simcore.messages.errors import BadInput
from simcore.messages.text import printable
from simcore.playbooks import LINES_VERSION
from simcore.plugins.identity import plugin_identity
from simcore.plugins.judge import Appraisal, DealOutcome, Judge
from simcore.plugins.parameters import Array, Declared, Param, Scratch, Workspace
from simcore.plugins.tracebacks import at_line, is_in_simcore
from simcore.rules.options import Options
from simcore.system.checksums import digest

# A hook is a function `(view, params)` that makes one decision. These are their names and what each returns.
HOOKS: dict[str, type] = {
    "take": Melds,
    "meld": Melds,
    "discard": int,
    "ask": bool,
    "permit": bool,
    "keep_three": bool,
    "show_special": bool,
}


class PlainFunction(NamedTuple):
    """The function of a strategy file that is never compiled. Its name is `choose` or `play`."""

    name: str
    function: Callable[..., Any]
    data: Mapping[str, str]
    """A digest of each data file that it reads."""


@dataclass(frozen=True, eq=False)
class Plugin:
    """A strategy's code and declarations. The values that a user gives its parameters are in `Strategy`."""

    name: str
    about: str
    """The docstring of its module."""
    hooks: Mapping[str, Hook]
    declared: Mapping[str, Declared[Any]]
    """Its parameters, arrays and scratch memory, by name."""
    file: Path | None = None
    """Its file, if it was loaded by path and not by an installed name."""
    tuned: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """For some presets, the parameter values that replace the defaults."""
    presets: tuple[str, ...] = ()
    """The presets that it says it can play."""
    sources: Mapping[str, str] = field(default_factory=dict)
    """The text of its files and of its bases' files, except for those that come with canasta-sim."""
    nets: Mapping[str, Path] = field(default_factory=dict)
    """The files of learned arrays that it brings, by preset, and perhaps one more under GENERAL_NET."""
    learner: type | None = None
    """The class by which it learns, which has the methods of `simcore.api.Learner`."""
    built_ins: Mapping[str, Any] = field(default_factory=dict)
    """The version of each built-in strategy that it is, is based on or imports."""
    without_effect: Callable[[TableRules, Mapping[str, Any]], Mapping[str, str]] | None = None
    """Given rules and parameter values, this names the parameters that cannot change a move, and says why."""
    reads_history: bool = False
    """Whether it reads the history of the deal, which the engine then has to keep."""
    judge: Judge | None = None
    searches_with: "Plugin | None" = None
    """If it has a `Lookahead`, this is the plug-in that plays every seat in its searches."""
    lines: tuple[str, ...] = ()
    """The lines of a playbook that stands on top of its hooks."""
    playbooks: Mapping[str, Mapping[int, Sequence[str]]] = field(default_factory=dict)
    """The playbooks that it brings, by preset and by size. Its parameter `size` chooses among them."""
    habit_lines: Callable[[TableRules, Mapping[str, Any]], Sequence[str]] | None = None
    """Given rules and parameter values, this returns the lines that those values stand for."""
    line_parameters: Mapping[str, Param[Any]] = field(default_factory=dict)
    """The parameters that a playbook's file declares. No hook needs them, so they compile nothing."""
    plain_function: PlainFunction | None = None
    """The plain Python to which it or its base leaves decisions."""

    def __getstate__(self) -> dict[str, Any]:
        """Pickle only the fields. Cached values, such as the code's address, hold only in this process."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @functools.cached_property
    def identity(self) -> str:
        """The digest by which saved runs know this plug-in."""
        of_code = plugin_identity(self.hooks, self.declared, self.sources, self.built_ins)
        if self.plain_function:
            of_code = digest([of_code, self.plain_function.data])
        defaults = {name: parameter.default for name, parameter in self.line_parameters.items()}
        return digest([of_code, LINES_VERSION, self.lines, defaults]) if self.lines else of_code

    def with_lines(self, lines: Sequence[str], **changes: Any) -> "Plugin":
        """Return a copy with these lines before its own, and with other fields changed. It has the same code."""
        copy = replace(self, lines=(*lines, *self.lines), **changes)
        vars(copy).update(params_class=self.params_class, code_key=self.code_key)
        return copy

    @functools.cached_property
    def parameters(self) -> dict[str, Param[Any]]:
        """The declarations that a user can set, by name."""
        declared = {name: item for name, item in self.declared.items() if isinstance(item, Param)}
        return {**self.line_parameters, **declared, **self.line_parameters}

    @property
    def may_remember(self) -> bool:
        """Whether it could carry anything from one turn to the next. No built-in strategy does."""
        has_scratch = any(isinstance(item, Scratch | Workspace) for item in self.declared.values())
        return self.plain_function is not None or (has_scratch and bool(self.sources))

    @property
    def arrays(self) -> dict[str, Any]:
        """The values of its read-only arrays as declared, by name."""
        return {name: item.values for name, item in self.declared.items() if isinstance(item, Array)}

    @functools.cached_property
    def params_class(self) -> type[Block]:
        """The class of the `params` that its hooks are handed, which has a field for each declaration."""
        fields = {name: item.kind for name, item in self.declared.items()}
        return types.new_class("Params", (Block,), {"read_only": True, "fields": fields})

    def compile(self, rules: Options, entry: int = 0) -> int:
        """Return the address of the machine code that decides under these rules. In the interpreter it is 0.

        The entries 1 and 2 are the two functions of its judge.
        """
        return function_address(lambda: self._address(rules, entry))

    @property
    def _judge_entries(self) -> list[tuple[Callable[..., Appraisal], tuple[type, ...]]]:
        judge: Sequence[Any] = self.judge or ()
        subjects = zip(judge, (Move, DealOutcome), strict=False)
        return [(function, (View, subject, self.params_class)) for function, subject in subjects]

    @functools.cached_property
    def code_key(self) -> str:
        """The key of its machine code in the compiler's cache."""
        return key_of(
            decider(**self.hooks), (int, View, self.params_class), self.numba_extensions, self._judge_entries
        )

    @property
    def numba_extensions(self) -> list[str]:
        """The text of its files that mention numba.

        A cache key covers all code that the hooks reach. But a plug-in can also teach numba new functions, with
        `@overload` for instance, which they do not reach. So such a file counts whole.
        """
        return [source for source in self.sources.values() if "numba" in source]

    def _address(self, rules: Options, entry: int) -> int:
        constants = family_constants(rules)
        # The discard shares least code with other programs, which a helper may be translating at the same time.
        names = sorted(reversed(HOOKS), key=lambda name: name != "discard")
        signatures = [
            ExpectedSignature(self.hooks[name], (View, self.params_class), HOOKS[name]) for name in names
        ]
        signatures += [ExpectedSignature(*judging, Appraisal) for judging in self._judge_entries]
        # The author hears of faults in the plug-in's own hooks without waiting for those of its base.
        own = [expected for expected in signatures if not is_built_in(expected.function)]
        job = Job(
            decider(**self.hooks),
            (int, View, self.params_class),
            [own, signatures],
            constants,
            extensions=self.numba_extensions,
            further_entries=self._judge_entries,
            unrolls_loops=self.judge is not None,
            wide=rules.hand_and_foot,
        )
        try:
            return address_of(key_with_constants(self.code_key, constants), job, self.name, entry)
        except CompileError as error:
            raise BadInput(_does_not_compile(self.name, error)) from None


def _does_not_compile(name: str, error: CompileError) -> str:
    """Return the message that shows each of a plug-in's faults at its line."""
    explanations = []
    for fault in error.faults:
        in_plugin = (at_line(file, line) for file, line in fault.places if not is_in_simcore(file))
        explanations.append(f"{next(in_plugin, '')}Cause: {printable(fault.cause)}")
    count = f" It has {len(explanations)} faults." if error.others else ""
    return f"The strategy {printable(name)} does not compile.{count}\n" + "\n\n".join(explanations)
