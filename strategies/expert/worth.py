"""What a deal's outcome is worth: mostly the change in the chance of winning the game, and a little its margin."""

from dataclasses import dataclass

from simcore.api import Value, View, inline, outline, table_points

_MARGIN_WEIGHT, _WIN_WEIGHT = 0.46, 3.0
# The logistic curve that is nearest to the normal one.
_STEEPNESS = 1.7
# The doubt, in points, about a final total that rests on a guess at the hidden hands.
_DOUBT = 60.0
_FAR_BEHIND = -(2**50)


@dataclass(frozen=True, slots=True)
class Race(Value):
    """A game under some rules: `spread` is the standard deviation of a deal's margin, and `pace` a side's mean."""

    sides: int
    target: int
    spread: float
    pace: float

    def noise_left(self, ours: float, theirs: float) -> float:
        """The luck still to come, in spreads."""
        return float((0.5 + max(self.target - max(ours, theirs), 0.0) / self.pace) ** 0.5)

    def chance(self, ours: float, theirs: float) -> float:
        """Of winning from these totals, `theirs` being the best of the others'."""
        lead = (ours - theirs) / (self.spread * self.noise_left(ours, theirs))
        return logistic(_STEEPNESS * lead, self.sides - 1)

    def worth(self, ours: float, theirs: float, margin: float, chance_after: float) -> float:
        """Of a deal from these totals. It is scaled so that at any score a small margin counts in spreads."""
        chance = self.chance(ours, theirs)
        slope = _STEEPNESS * chance * (1 - chance) / self.noise_left(ours, theirs)
        gain = _MARGIN_WEIGHT * margin / self.spread + _WIN_WEIGHT * (chance_after - chance)
        return gain / (_MARGIN_WEIGHT + _WIN_WEIGHT * slope)


def logistic(x: float, rivals: int) -> float:
    """By squaring, since a library's `exp` may differ in its last bit from one machine to the next."""
    odds = 1.0 + min(max(x, -30.0), 30.0) / 128
    for _ in range(7):
        odds *= odds
    return odds / (odds + rivals)


@inline
def best_other_total(view: View) -> int:
    best = _FAR_BEHIND
    for side in range(view.rules.sides):
        best = best if side == view.side else max(best, view.total_of(side))
    return best


@outline
def going_out_worth(view: View, race: Race) -> tuple[float, int]:
    """For the view in which all is laid. Also 1 if that clearly wins the game, -1 if it clearly loses, or 0."""
    rules, unseen = view.rules, view.unseen
    a_card = unseen.points / max(unseen.size, 1)
    ours, theirs, margin = 0.0, float(_FAR_BEHIND), 0.0
    for side in range(rules.sides):
        points = float(table_points(view, side))
        for seat in range(side, rules.players, rules.sides):
            if seat != view.seat:
                points -= view.known(seat).points + a_card * (view.hand_size(seat) - view.known(seat).size)
        if side == view.side:
            points += rules.going_out if view.earlier_melds else max(rules.concealed, rules.going_out)
            ours, margin = view.total + points, margin + points
        else:
            theirs, margin = max(theirs, view.total_of(side) + points), margin - points / (rules.sides - 1)
    ends = logistic(_STEEPNESS * (max(ours, theirs) - rules.target) / _DOUBT, 1)
    wins = logistic(_STEEPNESS * (ours - theirs) / _DOUBT, 1)
    chance = ends * wins + (1 - ends) * race.chance(ours, theirs)
    verdict = int(ends * wins > 0.95) - int(ends * (1 - wins) > 0.95)
    return race.worth(float(view.total), float(best_other_total(view)), margin, chance), verdict
