"""`Draft`: the cards that a player has laid one by one, in a step that the engine has not been given yet."""

from dataclasses import dataclass

from simcore.actions.catalogue import (
    END_STEP,
    FIRST_DISCARD,
    TAKE_PILE,
    YES,
    card_laid_by,
    laying_top,
    lays_a_card,
)
from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING, Melds
from simcore.cards.packed import Cards
from simcore.engine.solvers.moves import one_step
from simcore.engine.state import Action
from simcore.engine.view import View
from simcore.jit import Value, inline


@dataclass(frozen=True, slots=True)
class Draft(Value):
    """The cards of a step so far. Every method takes the view from before that step."""

    laid: Melds
    is_taking: bool
    """Whether the step takes the pile. Its first card is then the pile's top one."""

    @inline
    def plus(self, view: View, action: int) -> "Draft":
        """Return the draft after TAKE_PILE, or after an action that lays a card."""
        if action == TAKE_PILE:
            return Draft(card_laid_by(laying_top(view.top)), True)
        return Draft(one_step(view, self.laid, card_laid_by(action)), self.is_taking)

    @inline
    def on_table(self, view: View) -> View:
        """Return the view with these cards laid. The rest of a pile that is being taken is not picked up yet."""
        top = Cards.of(view.top if self.is_taking else NO_CARD)
        return View(view._table, view.hand + top, view.melds, view.took).after(self.laid)

    @inline
    def ended_by(self, action: int) -> Action:
        """Return the stepper's action for a decision that ends with this action."""
        if FIRST_DISCARD <= action < YES:
            return Action(self.laid, action - FIRST_DISCARD)
        if action == END_STEP:
            return Action(self.laid, 0 if self.is_taking else NO_CARD)
        return Action(NOTHING, int(action == YES))


BLANK = Draft(NOTHING, False)


@inline
def ends_decision(action: int) -> bool:
    return action != TAKE_PILE and not lays_a_card(action)
