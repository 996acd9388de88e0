"""Tell a player why the pile cannot be taken, whichever cards he were to lay."""

from simcore.cards.kinds import ACE, NO_CARD, plural
from simcore.cards.melds import lay, lay_wilds
from simcore.cards.packed import WILDS
from simcore.engine.faults import Reason
from simcore.engine.rulebook.pile import judge_take
from simcore.engine.solvers.moves import cheapest_take
from simcore.engine.view import View
from simcore.notation.card_names import a_card
from simcore.notation.explanations import WHAT_COUNTS_IN_A_TAKE, explain
from simcore.notation.steps import top_card_laid
from simcore.rules.options import Options

_NEEDS_A_PAIR = (
    Reason.OPENING_NEEDS_PAIR,
    Reason.NEW_MELD_NEEDS_PAIR,
    Reason.CANASTA_NEEDS_PAIR,
    Reason.WILD_TOP_NEEDS_PAIR,
)
_ABOUT_THE_OPENING = (
    Reason.BELOW_MINIMUM,
    Reason.TAKE_BELOW_MINIMUM,
    Reason.NO_OPENING_MELD,
    Reason.UNCOUNTED_MELD,
    Reason.OPENING_NEEDS,
)


def why_no_take(view: View, options: Options) -> str:
    """Return the cause, in one or two sentences, or "" if some take is legal."""
    if cheapest_take(view):
        return ""
    top = view.top
    held = 0 if top == NO_CARD else min(view.hand.count(top), 2)
    attempt = (
        sum([top_card_laid(top)] * (held + 1), lay(top)) if top in view.rules.takeable_tops else lay(top)
    )
    if top <= ACE and held == 1 and top not in view.melds.ranks:
        attempt += lay_wilds(top, min(view.hand.wilds, 1), view.hand)
    problem = judge_take(view, attempt)
    if not problem:
        return "Taking the pile would leave you no legal way to end the turn."
    reason, you_hold = Reason(problem.reason), f"You hold {'only one' if held else 'none'}."
    if reason == Reason.FROZEN:
        return (
            f"{_why_frozen(view, options)}, so taking it needs two {plural(top)} from your hand. {you_hold}"
        )
    if reason in (Reason.TOO_FEW_NATURALS, Reason.TOO_FEW_CARDS) and held < 2:
        with_wild = f", or {a_card(top)} and a wild" if options.take_with_wild else ""
        return f"Your side has no open meld of {plural(top)}, so taking the pile needs two {plural(top)}{with_wild}."
    if reason in _ABOUT_THE_OPENING:
        counts = WHAT_COUNTS_IN_A_TAKE[options.opening_with_pile]
        return f"Your side has not opened, and your cards make no opening of {view.minimum} points. {counts}"
    sentence = explain(problem, options, view.minimum)
    return f"{sentence} {you_hold}" if reason in _NEEDS_A_PAIR else sentence


def _why_frozen(view: View, options: Options) -> str:
    if options.frozen == "always":
        return "The pile is always frozen under these rules"
    if not view.frozen_for_all:
        return "The pile is frozen for you until your side opens"
    return f"{'A wild' if view.pile.only(WILDS) else 'A three'} in the pile has frozen it"
