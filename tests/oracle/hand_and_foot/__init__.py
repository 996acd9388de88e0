"""The plain referee's rules of Hand and Foot. Section numbers in the docstrings are those of that game's rules.

A side may have several melds of one rank, so its melds are a list of pairs: a rank and the cards.
"""

from .deals import Deal
from .scoring import score_side
from .turns import judge_turn

__all__ = ["Deal", "judge_turn", "score_side"]
