"""Make a player in whose seat a helper takes over one kind of decision, to measure what that kind costs it.

The two strategies are called by their addresses, so nothing of theirs is compiled again.
"""

from dataclasses import dataclass
from typing import Any

from simcore.advice.decisions import DISCARD, GOING_OUT, KINDS, MELDING, OPENING, PILE
from simcore.cards.melds import Melds
from simcore.engine.decisions import ASK, DISCARD_ONLY, KEEP_THREE, MELD_ONLY, PERMIT, SHOW_SPECIAL, TAKE
from simcore.engine.rulebook.going_out import goes_out
from simcore.engine.state import Action
from simcore.engine.view import View
from simcore.jit import Value, inline
from simcore.jit.intrinsics import call_at, clear_bytes
from simcore.plugins.parameters import Helper, Param, Scratch
from simcore.plugins.plugin import HOOKS, Plugin
from simcore.plugins.seating import SeatedStrategy
from simcore.plugins.strategy import Strategy
from simcore.rules.loading import Rules
from simcore.system.checksums import digest

_PILE, _GOING_OUT, _OPENING, _MELDING, _DISCARD = map(
    KINDS.index, (PILE, GOING_OUT, OPENING, MELDING, DISCARD)
)


@dataclass(frozen=True, slots=True)
class _Consultant(Value):
    """The addresses of a seated strategy, as in `Player`."""

    code: int
    params: int
    scratch: int
    scratch_bytes: int


class _Consulted(Helper[_Consultant]):
    kind = _Consultant

    def __init__(self, strategy: Strategy) -> None:
        self.strategy = strategy

    def seat(self, strategy: Strategy, rules: Rules) -> tuple[_Consultant, Any]:
        seated = SeatedStrategy(self.strategy, rules)
        player = seated.player
        return _Consultant(player.code, player.params, player.scratch, player.scratch_bytes), seated


def helped_players(player: Strategy, helper: Strategy, rules: Rules) -> dict[str, Strategy]:
    """Return, for each kind of decision, the player with that kind left to the helper. They suit these rules only."""
    plugin = Plugin(
        name=f"{player.name} with help",
        about="",
        hooks={name: globals()[name] for name in HOOKS},
        declared={
            "helped_with": Param(0, 0, len(KINDS) - 1, "The kind of decision that the helper makes."),
            "player": _Consulted(player.fixed_for(rules)),
            "helper": _Consulted(helper.fixed_for(rules)),
            "has_begun": Scratch(1),
        },
        # This makes saved runs tell one pair of strategies from another.
        built_ins={"players": digest([player.identity(rules), helper.identity(rules)])},
        reads_history=player.plugin.reads_history or helper.plugin.reads_history,
        plain_function=player.plugin.plain_function,
    )
    return {
        kind: Strategy(
            f"{player.label} with {helper.name}'s {kind} decisions",
            plugin,
            base_values={"helped_with": index},
        )
        for index, kind in enumerate(KINDS)
    }


def take(view: View, params: Any) -> Melds:
    return _answer(view, params, params.helped_with == _PILE, TAKE).laid


def meld(view: View, params: Any) -> Melds:
    """Lay the helper's cards if the first thing in which they differ from the player's is the helper's to decide."""
    own = _answer(view, params, False, MELD_ONLY).laid
    if params.helped_with in (_PILE, _DISCARD) or not view.hand.holds(own.cards):
        return own
    helpers = _answer(view, params, True, MELD_ONLY).laid
    own_goes_out, helpers_goes_out = goes_out(view.after(own)), goes_out(view.after(helpers))
    kind_of_laying = _MELDING if view.opened else _OPENING
    kind = _GOING_OUT if own_goes_out != helpers_goes_out else kind_of_laying
    return helpers if kind == params.helped_with else own


def discard(view: View, params: Any) -> int:
    return _answer(view, params, params.helped_with == _DISCARD, DISCARD_ONLY).choice


def ask(view: View, params: Any) -> bool:
    return _answer(view, params, params.helped_with == _GOING_OUT, ASK).choice != 0


def permit(view: View, params: Any) -> bool:
    return _answer(view, params, params.helped_with == _GOING_OUT, PERMIT).choice != 0


def keep_three(view: View, params: Any) -> bool:
    return _answer(view, params, params.helped_with == _OPENING, KEEP_THREE).choice != 0


def show_special(view: View, params: Any) -> bool:
    return _answer(view, params, params.helped_with == _GOING_OUT, SHOW_SPECIAL).choice != 0


@inline
def _answer(view: View, params: Any, by_helper: bool, question: int) -> Action:
    # The engine clears only this strategy's own scratch memory when a game starts.
    if not params.has_begun[0]:
        params.has_begun[0] = 1
        clear_bytes(params.player.scratch, params.player.scratch_bytes)
        clear_bytes(params.helper.scratch, params.helper.scratch_bytes)
    consultant = params.helper if by_helper else params.player
    return call_at(Action, consultant.code, consultant.params, question, view)
