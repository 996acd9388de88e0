"""A strategy's code: its decisions, those that it leaves to its base, and what it declares."""

import difflib
import functools
import inspect
import types
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING, Melds
from simcore.engine.decisions import ASK, KEEP_THREE, PERMIT, PLAY, TAKE, Answer
from simcore.engine.table_rules import TableRules
from simcore.engine.view import View
from simcore.errors import BadInput
from simcore.jit import Block, CompileError
from simcore.jit.compiler import address_of, function_address, key_of
from simcore.jit.jobs import ExpectedSignature, Job
from simcore.parsing import choose, normalise_name
from simcore.plugins.identity import plugin_identity
from simcore.plugins.importing import at_line, is_ours
from simcore.plugins.parameters import Array, Declared, Param
from simcore.rules.loading import presets
from simcore.text import listed, printable

# The decisions and what each returns.
HOOKS: dict[str, type] = {
    "take": Melds,
    "meld": Melds,
    "discard": int,
    "ask": bool,
    "permit": bool,
    "keep_three": bool,
    "show_special": bool,
}
Hook = Callable[[View, Any], Any]


@dataclass(frozen=True, eq=False)
class Plugin:
    name: str
    about: str
    hooks: Mapping[str, Hook]
    declared: Mapping[str, Declared[Any]]
    file: Path | None = None
    """Where it is, if it has no name of its own."""
    tuned: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Defaults that differ by preset."""
    claims: tuple[str, ...] = ()
    """The presets that it says it can play."""
    sources: Mapping[str, str] = field(default_factory=dict)
    """The text of its files and of its bases', but for those that come with this package."""
    nets: Mapping[str, Path] = field(default_factory=dict)
    """The files of learned arrays that it brings, by preset."""
    learner: type | None = None
    """The class by which it learns, which has the methods of `simcore.api.Learner`."""
    revisions: Mapping[str, str] = field(default_factory=dict)
    """The built-in files that it uses and that have changed since the first release, with the state of each."""
    without_effect: Callable[[TableRules, Mapping[str, Any]], Mapping[str, str]] | None = None
    """Given rules and parameter values, it names the parameters that cannot change a move, and says why."""

    def __getstate__(self) -> dict[str, Any]:
        """Without what was made for this process, such as the address of its code."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @functools.cached_property
    def identity(self) -> str:
        """The digest by which saved runs know this plug-in."""
        return plugin_identity(self.hooks, self.declared, self.sources, self.revisions)

    @property
    def parameters(self) -> dict[str, Param[Any]]:
        return {name: item for name, item in self.declared.items() if isinstance(item, Param)}

    @property
    def arrays(self) -> dict[str, Any]:
        return {name: item.values for name, item in self.declared.items() if isinstance(item, Array)}

    @functools.cached_property
    def params_class(self) -> type[Block]:
        fields = {name: item.kind for name, item in self.declared.items()}
        return types.new_class("Params", (Block,), {"read_only": True, "fields": fields})

    def compile(self) -> int:
        """Return the address of the machine code that makes its decisions. In the interpreter that is 0."""
        return function_address(lambda: self._address)

    @functools.cached_property
    def code_key(self) -> str:
        # A plug-in can teach numba new code, with `@overload` for instance, that no walk from its hooks would reach.
        extends_numba = [source for source in self.sources.values() if "numba" in source]
        return key_of(decider(**self.hooks), (int, View, self.params_class), *extends_numba)

    @functools.cached_property
    def _address(self) -> int:
        arguments = (View, self.params_class)
        promises = [
            ExpectedSignature(self.hooks[name], arguments, returns) for name, returns in HOOKS.items()
        ]
        try:
            return address_of(
                self.code_key, Job(decider(**self.hooks), (int, *arguments), promises, {}), self.name
            )
        except CompileError as error:
            place = next((at_line(*place) for place in error.places if not is_ours(place[0])), "")
            cause = printable(error.cause)
            raise BadInput(
                f"The strategy {printable(self.name)} does not compile.\n{place}Cause: {cause}"
            ) from None


def decider(
    take: Hook, meld: Hook, discard: Hook, ask: Hook, permit: Hook, keep_three: Hook, show_special: Hook
) -> Callable[[int, View, Any], Answer]:
    def decide(question: int, view: View, params: Any) -> Answer:
        if question == PLAY:
            laid = meld(view, params)
            if not view.hand.holds(laid.cards):
                return Answer(laid, NO_CARD)
            after = view.after(laid)
            return Answer(laid, discard(after, params) if after.hand.size > 1 else after.hand.kinds.lowest)
        if question == TAKE:
            return Answer(take(view, params), 0)
        if question == ASK:
            return Answer(NOTHING, ask(view, params))
        if question == PERMIT:
            return Answer(NOTHING, permit(view, params))
        if question == KEEP_THREE:
            return Answer(NOTHING, keep_three(view, params))
        return Answer(NOTHING, show_special(view, params))

    return decide


def own_hooks(module: ModuleType) -> dict[str, Hook]:
    """The decisions that a module makes itself."""
    hooks = {name: inspect.unwrap(vars(module)[name]) for name in HOOKS if name in vars(module)}
    for name, hook in hooks.items():
        if not isinstance(hook, FunctionType) or hook.__code__.co_argcount != 2:
            raise BadInput(f"{name} must be a function of two arguments: def {name}(view, params).")
    functions = [item for item in vars(module).values() if isinstance(item, FunctionType)]
    called = {name for function in functions for name in function.__code__.co_names}
    for function in functions:
        name = function.__name__
        near = difflib.get_close_matches(name.lower(), HOOKS.keys() - hooks.keys(), n=1, cutoff=0.75)
        if near and name not in called and name not in hooks and function.__module__ == module.__name__:
            raise BadInput(f"{name} is never called, and is not a decision. Did you mean '{near[0]}'?")
    if any(_is_unseeded(vars(module).get(name), called) for name in called):
        advice = "so its games cannot be repeated. Use view.chance or view.random_below."
        warnings.warn(
            f"{printable(Path(module.__file__ or '').name)} draws on `random`, {advice}", stacklevel=1
        )
    if not hooks and "BASE" not in vars(module):
        raise BadInput(f"It makes no decision. Define at least one of the functions {listed(HOOKS)}.")
    return hooks


def _is_unseeded(thing: Any, called: set[str]) -> bool:
    """Whether a global that the plug-in's functions use is a source of chance that the seed does not reach."""
    source = (
        thing.__name__ if isinstance(thing, ModuleType) else type(getattr(thing, "__self__", None)).__module__
    )
    return source in ("random", "numpy.random") or (source == "numpy" and "random" in called)


def own_declarations(module: ModuleType) -> dict[str, Declared[Any]]:
    declared: dict[str, Declared[Any]] = {}
    for name, item in vars(module).items():
        if isinstance(item, Declared):
            raise BadInput(f"Declare {name} inside `class Params:`, and read it as params.{name}.")
    for cls in reversed(getattr(vars(module).get("Params", object), "__mro__", ())):
        for name, item in vars(cls).items():
            if name.startswith("_"):
                continue
            if not isinstance(item, Declared):
                raise BadInput(
                    f'Params.{name} must be declared, like: {name} = Param(3, 0, 10, "What it does.")'
                )
            if (
                name != normalise_name(name)
                or hasattr(Block, name)
                or name in ("words", "arrays", *Block.__annotations__)
            ):
                raise BadInput(f"A parameter cannot be called {name}. Choose another name, in lower case.")
            declared[name] = item
    return declared


def own_claims(module: ModuleType) -> tuple[str, ...]:
    claims = vars(module).get("PRESETS", ())
    return tuple(
        choose(name, presets(), "a preset") for name in ([claims] if isinstance(claims, str) else claims)
    )
