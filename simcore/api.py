"""Everything that a strategy may import. The built-in strategies import nothing else from `simcore`.

- Cards: the kinds from `FOUR` to `RED_THREE`, and `Cards`, `Ranks` and `Melds`, which hold them.
- The position: `View`, which is all that one seat knows, and `PastTurn`, one turn of its history.
- Questions about the rules, such as `discards`, `can_take` and `wild_room`.
- Searches for a play: `cheapest_opening`, `cheapest_take`, `going_out` and `reaching_foot`.
- Estimates from the visible cards, such as `deal_lead`, `feeding_ranks` and `toward_special_hand`.
- Declarations for a strategy's `Params` class: `Param`, `Switch`, `Array`, `Scratch` and `Workspace`.
- Tools for fast code: `Value`, `inline`, `outline` and `lanes`.
- Tools for a strategy that learns: `Learner`, `Deals`, `Tables`, `GridLayout`, `aligned`, `run_compiled`,
  `run_in_steps`, and for branches of self-play `MAIN_LINE`, `TRYING` and `FOLLOWING`.
- Reading the other hands: `blank_hand_model`, `clues_about` and `pair_log_odds`.
- Searching ahead: `Lookahead`, and for the strategy that plays in a search `Judge`, `Move`, `DRAW`, `DealOutcome`
  and `Appraisal`.

These names are released, so each must keep its name and its arguments.
"""

from simcore.cards.kinds import (
    ACE,
    BLACK_THREE,
    CANASTA_SIZE,
    EIGHT,
    FIVE,
    FOUR,
    JACK,
    JOKER,
    KING,
    NINE,
    NO_CARD,
    QUEEN,
    RED_THREE,
    SEVEN,
    SIX,
    TEN,
    TWO,
    WILD_MELD,
    card_points,
)
from simcore.cards.melds import NOTHING, Melds, lay, lay_wilds
from simcore.cards.packed import NATURALS, NO_CARDS, NO_RANKS, THREES, WILDS, Cards, Ranks
from simcore.engine.rulebook.discarding import can_stay, discards
from simcore.engine.rulebook.going_out import canastas_lacking, empties_hand, goes_out
from simcore.engine.rulebook.melding import fined_melds, layable, wild_room
from simcore.engine.rulebook.pile import must_take
from simcore.engine.rulebook.scoring import canasta_points, three_points
from simcore.engine.rulebook.special_hands import special_value, wins_outright
from simcore.engine.solvers.going_out import can_go_out, emptying_for_talon, going_out, reaching_foot
from simcore.engine.solvers.moves import (
    can_lay,
    can_take,
    cheapest_take,
    feeding_ranks,
    hand_penalty,
    one_step,
    table_points,
)
from simcore.engine.solvers.openings import NEVER, cheapest_opening
from simcore.engine.solvers.prospects import (
    UNKNOWN_CARD,
    deal_lead,
    ends_game,
    projected_points,
    projected_points_at,
    wins_game,
)
from simcore.engine.solvers.special_hands import toward_special_hand, toward_straight
from simcore.engine.special_patterns import SpecialPattern
from simcore.engine.state import DRAW, Move, PastTurn
from simcore.engine.view import View
from simcore.hands.clues import clues_about
from simcore.hands.grids import GridLayout
from simcore.hands.model import blank_hand_model, pair_log_odds
from simcore.jit import Block, Value, inline, lanes, outline
from simcore.jit.alignment import aligned
from simcore.plugins.judge import Appraisal, DealOutcome, Judge
from simcore.plugins.parameters import Array, Param, Scratch, Switch, Workspace
from simcore.plugins.trained_file import Tables
from simcore.search.lookahead import Lookahead
from simcore.training.branches import FOLLOWING, MAIN_LINE, TRYING
from simcore.training.learner import Deals, Learner, run_compiled, run_in_steps

__all__ = [
    "ACE",
    "BLACK_THREE",
    "CANASTA_SIZE",
    "DRAW",
    "EIGHT",
    "FIVE",
    "FOLLOWING",
    "FOUR",
    "JACK",
    "JOKER",
    "KING",
    "MAIN_LINE",
    "NATURALS",
    "NEVER",
    "NINE",
    "NOTHING",
    "NO_CARD",
    "NO_CARDS",
    "NO_RANKS",
    "QUEEN",
    "RED_THREE",
    "SEVEN",
    "SIX",
    "TEN",
    "THREES",
    "TRYING",
    "TWO",
    "UNKNOWN_CARD",
    "WILDS",
    "WILD_MELD",
    "Appraisal",
    "Array",
    "Block",
    "Cards",
    "DealOutcome",
    "Deals",
    "GridLayout",
    "Judge",
    "Learner",
    "Lookahead",
    "Melds",
    "Move",
    "Param",
    "PastTurn",
    "Ranks",
    "Scratch",
    "SpecialPattern",
    "Switch",
    "Tables",
    "Value",
    "View",
    "Workspace",
    "aligned",
    "blank_hand_model",
    "can_go_out",
    "can_lay",
    "can_stay",
    "can_take",
    "canasta_points",
    "canastas_lacking",
    "card_points",
    "cheapest_opening",
    "cheapest_take",
    "clues_about",
    "deal_lead",
    "discards",
    "empties_hand",
    "emptying_for_talon",
    "ends_game",
    "feeding_ranks",
    "fined_melds",
    "goes_out",
    "going_out",
    "hand_penalty",
    "inline",
    "lanes",
    "lay",
    "lay_wilds",
    "layable",
    "must_take",
    "one_step",
    "outline",
    "pair_log_odds",
    "projected_points",
    "projected_points_at",
    "reaching_foot",
    "run_compiled",
    "run_in_steps",
    "special_value",
    "table_points",
    "three_points",
    "toward_special_hand",
    "toward_straight",
    "wild_room",
    "wins_game",
    "wins_outright",
]
