"""Read what a plug-in's module defines itself, and refuse the mistakes that would otherwise go unnoticed.

What the plug-in inherits from its base is added later, when it is loaded.
"""

import difflib
import inspect
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from simcore.engine.decisions import Hook
from simcore.inputs.parsing import choose
from simcore.jit import Block
from simcore.messages.errors import BadInput
from simcore.messages.text import listed, normalise_name, printable
from simcore.plugins.judge import Judge
from simcore.plugins.nets import GENERAL_NET
from simcore.plugins.parameters import Declared
from simcore.plugins.plugin import HOOKS
from simcore.rules.loading import presets

_PLAIN_SIGNATURES = {"choose": ("observation", "action_mask"), "play": ("position",)}


def own_hooks(module: ModuleType) -> dict[str, Hook]:
    """Return the module's hooks by name, without any decorator such as `@njit`."""
    hooks = {name: inspect.unwrap(vars(module)[name]) for name in HOOKS if name in vars(module)}
    for name, hook in hooks.items():
        if not isinstance(hook, FunctionType) or hook.__code__.co_argcount != 2:
            raise BadInput(f"{name} must be a function of two arguments: def {name}(view, params).")

    functions = [item for item in vars(module).values() if isinstance(item, FunctionType)]
    used_names = {name for function in functions for name in function.__code__.co_names}
    for function in functions:
        name = function.__name__
        if function.__module__ == module.__name__ and name not in used_names and name not in hooks:
            _refuse_misspelt_hook(name, HOOKS.keys() - hooks.keys())
    if any(_is_unseeded_random(vars(module).get(name), used_names) for name in used_names):
        file_name = printable(Path(module.__file__ or "").name)
        warnings.warn(
            f"{file_name} draws on `random`, so its games cannot be repeated. "
            "Use view.chance or view.random_below.",
            stacklevel=1,
        )
    if not hooks and "BASE" not in vars(module):
        raise BadInput(
            f"It makes no decision. Define at least one of the functions {listed(HOOKS)}. "
            "For plain Python, define choose or play."
        )
    return hooks


def own_plain_function(module: ModuleType) -> tuple[str, Callable[..., Any]] | None:
    """Return the module's `choose` or `play` with its name, if that is what makes its decisions."""
    names = vars(module)
    defined = [name for name in _PLAIN_SIGNATURES if name in names]
    if not defined or names.keys() & {*HOOKS, "BASE", "JUDGE"}:
        return None
    fitting = [name for name in defined if _accepts(names[name], _PLAIN_SIGNATURES[name])]
    if len(fitting) > 1:
        raise BadInput("It defines both choose and play. Keep one, or rename the other.")
    if not fitting:
        name = defined[0]
        raise BadInput(
            f"{name} must be a function like this: def {name}({', '.join(_PLAIN_SIGNATURES[name])})."
        )
    if own_declarations(module):
        raise BadInput(f"{fitting[0]} is given no parameters, so Params can have no effect. Remove it.")
    return fitting[0], names[fitting[0]]


def _accepts(function: Any, arguments: Sequence[str]) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # A function that is written in C may not say what it takes.
        pass
    return True


def _refuse_misspelt_hook(name: str, undefined_hooks: set[str]) -> None:
    """Refuse a function that nothing calls, if its name is close to that of a hook that the module lacks."""
    near = difflib.get_close_matches(name.lower(), undefined_hooks, n=1, cutoff=0.75)
    if near:
        raise BadInput(f"{name} is never called, and is not a decision. Did you mean '{near[0]}'?")


def _is_unseeded_random(value: Any, used_names: set[str]) -> bool:
    """Return whether the value of a global is a source of chance that the run's seed does not control."""
    # A function such as `random.choice` is a method of a hidden generator, whose class gives it away.
    owner = getattr(value, "__self__", None)
    origin = value.__name__ if isinstance(value, ModuleType) else type(owner).__module__
    return origin in ("random", "numpy.random") or (origin == "numpy" and "random" in used_names)


def own_declarations(module: ModuleType) -> dict[str, Declared[Any]]:
    """Return what the module's `Params` class declares, by name. Those of its superclasses come first."""
    for name, item in vars(module).items():
        if isinstance(item, Declared):
            raise BadInput(f"Declare {name} inside `class Params:`, and read it as params.{name}.")
    declared: dict[str, Declared[Any]] = {}
    params_class = vars(module).get("Params", object)
    for cls in reversed(getattr(params_class, "__mro__", ())):
        for name, item in vars(cls).items():
            if name.startswith("_"):
                continue
            if not isinstance(item, Declared):
                raise BadInput(
                    f'Params.{name} must be declared, like: {name} = Param(3, 0, 10, "What it does.")'
                )
            if name != normalise_name(name) or _is_reserved(name):
                raise BadInput(f"A parameter cannot be called {name}. Choose another name, in lower case.")
            declared[name] = item
    return declared


def _is_reserved(name: str) -> bool:
    """Return whether every `Block` has an attribute of this name. The `params` of a hook is a `Block`."""
    return hasattr(Block, name) or name in ("words", "arrays", *Block.__annotations__)


def own_presets(module: ModuleType) -> tuple[str, ...]:
    """Return the presets that the module's `PRESETS` says it can play, or none if it does not say."""
    names = vars(module).get("PRESETS", ())
    if isinstance(names, str):
        names = [names]
    return tuple(choose(name, presets(), "a preset") for name in names)


def own_judge(module: ModuleType) -> Judge | None:
    """Return the module's `JUDGE`, if it has one."""
    judge = vars(module).get("JUDGE")
    return judge if isinstance(judge, Judge) else None


def own_nets(module: ModuleType) -> dict[str, Path]:
    """Return the trained files in the folder that the module's `NETS` names, by preset or as GENERAL_NET."""
    folder = vars(module).get("NETS")
    if not isinstance(folder, Path):
        return {}
    files = {name: folder / f"{name}.npz" for name in (*presets(), GENERAL_NET)}
    return {name: file for name, file in files.items() if file.exists()}
