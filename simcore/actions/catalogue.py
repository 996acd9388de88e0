"""The numbers and the names of the actions. A set of actions is a word with a bit for each.

Each meld has three actions in a row: to lay a natural, a two or a joker on it. The meld of wilds comes first, then
the ranks from the aces down, and the black threes last. Any legal cards can be laid in that order.
"""

from simcore.cards.kinds import ACE, BLACK_THREE, JOKER, NO_CARD, SYMBOLS, TWO, WILD_MELD
from simcore.cards.melds import Melds, lay
from simcore.jit import inline

DRAW, TAKE_PILE, END_STEP = range(3)
A_NATURAL, A_TWO, A_JOKER = range(3)
_KINDS_OF_CARD = 3
# The meld of wilds has no natural to lay, so END_STEP has that number.
_FIRST_MELD = END_STEP
_BLACK_THREES_PLACE = ACE + 2
FIRST_DISCARD = _FIRST_MELD + _KINDS_OF_CARD * _BLACK_THREES_PLACE + 1
YES = FIRST_DISCARD + NO_CARD
NO = YES + 1


@inline
def laying(meld: int, card: int) -> int:
    """Return the action that lays A_NATURAL, A_TWO or A_JOKER on the meld of this rank."""
    place = 0 if meld == WILD_MELD else _BLACK_THREES_PLACE if meld == BLACK_THREE else ACE + 1 - meld
    return _FIRST_MELD + _KINDS_OF_CARD * place + card


@inline
def lays_a_card(action: int) -> bool:
    return END_STEP < action < FIRST_DISCARD


@inline
def meld_of(action: int) -> int:
    """Return the rank of the meld on which an action lays its card."""
    place = (action - _FIRST_MELD) // _KINDS_OF_CARD
    return WILD_MELD if place == 0 else BLACK_THREE if place == _BLACK_THREES_PLACE else ACE + 1 - place


@inline
def card_laid_by(action: int) -> Melds:
    """Return the one card that an action lays, in its meld."""
    card = (action - _FIRST_MELD) % _KINDS_OF_CARD
    return lay(meld_of(action), int(card == A_NATURAL), int(card == A_TWO), int(card == A_JOKER))


@inline
def laying_top(top: int) -> int:
    """Return the action that would lay the pile's top card from the hand."""
    if top in (TWO, JOKER):
        return laying(WILD_MELD, A_TWO if top == TWO else A_JOKER)
    return laying(top, A_NATURAL)


@inline
def actions_on(meld: int) -> int:
    """Return the set of the actions that lay a card on this meld."""
    every_card = (1 << _KINDS_OF_CARD) - 1
    return (every_card << laying(meld, A_NATURAL)) & ((1 << FIRST_DISCARD) - (2 << END_STEP))


def _name_of_laying(action: int) -> str:
    meld, card = meld_of(action), card_laid_by(action).cards.kinds.lowest
    if card in (TWO, JOKER):
        return f"lay {SYMBOLS[card]} on {'wilds' if meld == WILD_MELD else SYMBOLS[meld]}"
    return f"lay {SYMBOLS[card]}"


ACTION_NAMES = (
    *("draw", "take the pile", "end the step"),
    *map(_name_of_laying, range(END_STEP + 1, FIRST_DISCARD)),
    *(f"discard {symbol}" for symbol in SYMBOLS),
    *("yes", "no"),
)
ACTION_COUNT = len(ACTION_NAMES)
