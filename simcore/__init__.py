"""canasta-sim as a library. These names, and those of `simcore.api` for strategies, are the public API."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from simcore.experiments.advise import Advice, advise
    from simcore.experiments.compare import Comparison, compare
    from simcore.experiments.guide import Guide, guide
    from simcore.experiments.leaks import Leaks, leaks
    from simcore.experiments.replay import replay
    from simcore.experiments.review import Review, review
    from simcore.experiments.sweep import Sweep, sweep
    from simcore.experiments.tips import Tips, tips
    from simcore.experiments.tournament import Tournament, tournament
    from simcore.experiments.train import Training, train
    from simcore.experiments.tune import Tuning, tune
    from simcore.experiments.variants import Variants, variants
    from simcore.jit import uncompiled
    from simcore.messages.errors import BadInput, StrategyFailure
    from simcore.referee.check import check
    from simcore.referee.score import score
    from simcore.referee.verify import verify
    from simcore.stats.intervals import Estimate
    from simcore.studies.saved_run import SavedRun, load_run
    from simcore.studies.study import Study, run_study

__version__ = "0.3.0"
__all__ = [
    "Advice",
    "BadInput",
    "Comparison",
    "Estimate",
    "Guide",
    "Leaks",
    "Review",
    "SavedRun",
    "StrategyFailure",
    "Study",
    "Sweep",
    "Tips",
    "Tournament",
    "Training",
    "Tuning",
    "Variants",
    "advise",
    "check",
    "compare",
    "guide",
    "leaks",
    "load_run",
    "replay",
    "review",
    "run_study",
    "score",
    "sweep",
    "tips",
    "tournament",
    "train",
    "tune",
    "uncompiled",
    "variants",
    "verify",
]

# The module that defines each public name. It is imported on first use, so that the command starts quickly.
_MODULES = {
    "experiments.advise": ("Advice", "advise"),
    "messages.errors": ("BadInput", "StrategyFailure"),
    "experiments.compare": ("Comparison", "compare"),
    "experiments.guide": ("Guide", "guide"),
    "experiments.leaks": ("Leaks", "leaks"),
    "experiments.replay": ("replay",),
    "experiments.review": ("Review", "review"),
    "experiments.sweep": ("Sweep", "sweep"),
    "experiments.tournament": ("Tournament", "tournament"),
    "experiments.tips": ("Tips", "tips"),
    "experiments.variants": ("Variants", "variants"),
    "experiments.train": ("Training", "train"),
    "experiments.tune": ("Tuning", "tune"),
    "jit": ("uncompiled",),
    "referee.score": ("score",),
    "referee.check": ("check",),
    "referee.verify": ("verify",),
    "stats.intervals": ("Estimate",),
    "studies.saved_run": ("SavedRun", "load_run"),
    "studies.study": ("Study", "run_study"),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(importlib.import_module(f"simcore.{module}"), name)
    raise AttributeError(f"module 'simcore' has no attribute {name!r}")
