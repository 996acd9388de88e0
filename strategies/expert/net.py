"""The value of a position: its rows summed to 64 numbers, then 32 units, then one.

The table and the middle layer are 16-bit integers, so a sum that is updated equals one made afresh. A few units
of each layer have no floor at zero, which gives the rows a straight path to the value.
"""

from dataclasses import dataclass

import numpy as np

from simcore.api import (
    NATURALS,
    NO_CARD,
    Array,
    Cards,
    Melds,
    Ranks,
    Scratch,
    Value,
    View,
    inline,
    lanes,
    outline,
)
from strategies.expert import features
from strategies.expert.features import ROWS, ROWS_A_POSITION, THROWN, Setting
from strategies.expert.worth import Race

WIDE, NARROW = 64, 32
TABLE_UNIT, LAYER_UNIT = 1024, 4096
WIDE_FLOOR = np.array([[-32768] * 4 + [0] * (WIDE - 4)], np.int16)
NARROW_FLOOR = np.array([[-1e30] * 2 + [0] * (NARROW - 2)], np.float32)
BIAS, OUTPUT = range(2)
SEAT, VALUE, BANKED, REGRET = range(4)
UNLEARNED = 1e9
"""In place of BANKED, for a value that does not come from the net."""
_WHOLE = 11
Vector = lanes.Vector


class Net:
    table = Array(np.zeros((ROWS, WIDE), np.int16))
    layer = Array(np.zeros((WIDE // 2, 2 * NARROW), np.int16))
    last = Array(np.zeros((2, NARROW), np.float32))
    race = Array((1150.0, 900.0))
    """The spread and the pace of the rules that it learned."""
    sums = Scratch((_WHOLE + 1, WIDE), np.int16)
    """The anchor's rows summed for each rank, and for all of them with the setting's."""
    # In training, positions are noted down here. In play there is no room for any.
    noted_rows = Scratch((1, ROWS_A_POSITION), np.uint16)
    noted = Scratch((1, 4), np.float32)
    mark = Scratch(1)
    owed = Scratch(1, np.float64)
    """The value given up by exploring, since the seat's last note."""


@inline
def race_of(view: View, net: Net) -> Race:
    return Race(view.rules.sides, view.rules.target, net.race[0], net.race[1])


@dataclass(frozen=True, slots=True)
class Anchor(Value):
    """The position whose sums are in `net.sums`. Others of the same turn are valued by how they differ from it."""

    setting: Setting
    hand: Cards
    melds: Melds
    points: int


@outline
def anchor_at(view: View, net: Net, setting: Setting) -> Anchor:
    table, sums = net.table, net.sums
    whole = lanes.sum_of(table, features.setting_rows(view, setting, race_of(view, net)), WIDE)
    for rank in range(_WHOLE):
        part = lanes.sum_of(table, features.rank_rows(view, setting, NO_CARD, rank), WIDE)
        lanes.put(sums, rank, part)
        whole += part
    lanes.put(sums, _WHOLE, whole)
    return Anchor(setting, view.hand, view.melds, features.banked(view, view.melds) + setting.own_threes)


@inline
def _points(view: View, anchor: Anchor) -> int:
    if view.melds == anchor.melds:
        return anchor.points
    return features.banked(view, view.melds) + anchor.setting.own_threes


@outline
def value_of(view: View, net: Net, anchor: Anchor, phase: int, card: int) -> float:
    """`view` is the anchor's, with more laid; `card` is the discard, or NO_CARD."""
    setting, points = anchor.setting, _points(view, anchor)
    changed = ((view.melds - anchor.melds).ranks | Ranks.of(card)) & NATURALS
    if view.opened != bool(anchor.melds) or features.is_frozen(setting, card) != setting.frozen:
        changed = NATURALS
    rows = features.own_rows(view, setting, phase, card, points) + features.discard_rows(view, setting, card)
    sums = lanes.get(net.sums, _WHOLE, WIDE) + lanes.sum_of(net.table, rows, WIDE)
    for rank in changed:
        sums += lanes.sum_of(net.table, features.rank_rows(view, setting, card, rank), WIDE)
        sums -= lanes.get(net.sums, rank, WIDE)
    return _from_sums(view, net, setting, points, sums)


@inline
def before_discards(view: View, net: Net, anchor: Anchor) -> Vector:
    """The part of the sums that all the discards of naturals share. `view` is the anchor's."""
    own = features.own_rows(view, anchor.setting, THROWN, view.hand.at_least(1).lowest, anchor.points)
    return lanes.get(net.sums, _WHOLE, WIDE) + lanes.sum_of(net.table, features.steady(own), WIDE)


@inline
def value_of_throwing(view: View, net: Net, anchor: Anchor, shared: Vector, natural: int) -> float:
    """What `value_of` gives for this discard, sooner."""
    setting = anchor.setting
    own = features.shifting(features.own_rows(view, setting, THROWN, natural, anchor.points))
    rows = (
        own
        + features.discard_rows(view, setting, natural)
        + features.rank_rows(view, setting, natural, natural)
    )
    sums = shared + lanes.sum_of(net.table, rows, WIDE) - lanes.get(net.sums, natural, WIDE)
    return _from_sums(view, net, setting, anchor.points, sums)


@inline
def _from_sums(view: View, net: Net, setting: Setting, points: int, sums: Vector) -> float:
    wide = lanes.maximum(sums, lanes.get(WIDE_FLOOR, 0, WIDE))
    narrow = lanes.times(wide, net.layer, NARROW) * (1 / (TABLE_UNIT * LAYER_UNIT)) + lanes.get(
        net.last, BIAS, NARROW
    )
    narrow = lanes.maximum(narrow, lanes.get(NARROW_FLOOR, 0, NARROW))
    future = lanes.total(narrow * lanes.get(net.last, OUTPUT, NARROW))
    return future + (points - setting.their_points) / race_of(view, net).spread


@inline
def is_training(net: Net) -> bool:
    return len(net.noted) > 1


@outline
def note(view: View, net: Net, setting: Setting, phase: int, card: int, value: float) -> None:
    """Write down a position that was reached, with all its rows."""
    place, points = net.mark[0], features.banked(view, view.melds) + setting.own_threes
    note_unlearned(view, net, value)
    if place >= len(net.noted):
        return
    net.noted[place, BANKED] = (points - setting.their_points) / race_of(view, net).spread
    rows, column = net.noted_rows, 0
    for rank in range(_WHOLE):
        for row in features.rank_rows(view, setting, card, rank):
            rows[place, column], column = row, column + 1
    own = features.own_rows(view, setting, phase, card, points) + features.discard_rows(view, setting, card)
    for row in features.setting_rows(view, setting, race_of(view, net)) + own:
        rows[place, column], column = row, column + 1


def note_unlearned(view: View, net: Net, value: float) -> None:
    """The mark counts on when there is no more room, which shows the reader where notes were lost."""
    place = net.mark[0]
    net.mark[0] = place + 1
    if place < len(net.noted):
        net.noted[place, SEAT], net.noted[place, VALUE] = view.seat, value
        net.noted[place, BANKED], net.noted[place, REGRET] = UNLEARNED, net.owed[0]
    net.owed[0] = 0.0
