"""`pettingzoo_env`, which needs the extra `rl`. The class that imports PettingZoo is in `turn_by_turn`."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from simcore.messages.errors import BadInput, how_to_install
from simcore.rules.loading import Rules

if TYPE_CHECKING:
    from simcore.environment.turn_by_turn import CanastaEnv


def pettingzoo_env(
    rules: "str | os.PathLike[str] | Rules" = "classic",
    set: Mapping[str, Any] | None = None,
    seed: int = 0,
    seats: "Sequence[str | os.PathLike[str] | None] | None" = None,
    start_scores: str | Sequence[int] | None = None,
    render_mode: str | None = None,
) -> "CanastaEnv":
    """Return one game in PettingZoo's turn-by-turn interface. The arguments are those of `BatchEnv`.

    Each seat that the caller plays is an agent, named `player_0`, `player_1` and so on after its seat.
    """
    try:
        from simcore.environment.turn_by_turn import CanastaEnv, OneGame
    except ModuleNotFoundError as error:
        if error.name not in ("gymnasium", "pettingzoo"):
            raise
        raise BadInput(f"pettingzoo_env needs the extra rl. {how_to_install('rl')}") from None
    return CanastaEnv(OneGame(1, rules, set, seed, seats, start_scores, jobs=1), render_mode)
