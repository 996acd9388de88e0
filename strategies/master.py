"""The strongest player here: `expert`, with a search before each move.

It guesses the other hands from how they have been played, tries its best few moves on hundreds of such guesses,
and looks about eight turns ahead. That makes it thousands of times slower than `expert`, so give it few games.
"""

from typing import Any

from simcore.api import Lookahead, Melds, Param, View, discards
from strategies import expert

# Saved runs know this player by its version. Raise it whenever its games change.
VERSION = 1

BASE = "expert"


class Params:
    effort = Param(
        1500,
        0,
        20_000,
        "Try the best moves on up to this many guesses at the hidden cards. Time grows in proportion.",
    ).means("searching up to {} guesses at the hidden cards for each move")
    lookahead = Lookahead()


def take(view: View, params: Params) -> Melds:
    return params.lookahead.take(view, params.effort)


def meld(view: View, params: Params) -> Melds:
    return params.lookahead.meld(view, params.effort)


def discard(view: View, params: Any) -> int:
    planned = params.lookahead.discard(view)
    return planned if planned in discards(view) else expert.discard(view, params)
