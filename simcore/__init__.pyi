# These are the public names. `lazy_loader` reads this file, and so do type checkers.
from .experiments.advise import Advice as Advice
from .experiments.advise import advise as advise
from .experiments.compare import Comparison as Comparison
from .experiments.compare import compare as compare
from .experiments.guide import Guide as Guide
from .experiments.guide import guide as guide
from .experiments.leaks import Leaks as Leaks
from .experiments.leaks import leaks as leaks
from .experiments.replay import replay as replay
from .experiments.review import Review as Review
from .experiments.review import review as review
from .experiments.sweep import Sweep as Sweep
from .experiments.sweep import sweep as sweep
from .experiments.tips import Tips as Tips
from .experiments.tips import tips as tips
from .experiments.tournament import Tournament as Tournament
from .experiments.tournament import tournament as tournament
from .experiments.train import Training as Training
from .experiments.train import train as train
from .experiments.tune import Tuning as Tuning
from .experiments.tune import tune as tune
from .experiments.variants import Variants as Variants
from .experiments.variants import variants as variants
from .jit import uncompiled as uncompiled
from .messages.errors import BadInput as BadInput
from .messages.errors import StrategyFailure as StrategyFailure
from .referee.check import check as check
from .referee.score import score as score
from .referee.verify import verify as verify
from .stats.intervals import Estimate as Estimate
from .studies.saved_run import SavedRun as SavedRun
from .studies.saved_run import load_run as load_run
from .studies.study import Study as Study
from .studies.study import run_study as run_study

__version__: str
