"""A slow, plain referee for the tests.

It was written from the rules alone and shares no code with the engine, so that agreement between the two
means something. Keep it that way: standard library only, and easy to read against the rules. Section
numbers in the docstrings are those of the rules.

It reads plain card notation only, and trusts the options and the position that it is given: it judges
moves, not input.
"""

from .presets import PRESETS, options
from .records import judge_record
from .scoring import score_side
from .turns import judge_turn

__all__ = ["PRESETS", "judge_record", "judge_turn", "options", "score_side"]
