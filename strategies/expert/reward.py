"""The reward that the net learns to predict: what the outcome of a deal is worth to a side.

It is mostly the change in the side's chance of winning the game, and partly the margin of the deal. Rewards
and the net's values are measured in spreads. One spread is the standard deviation of a deal's margin.
"""

from dataclasses import dataclass

from simcore.api import (
    Cards,
    DealOutcome,
    Ranks,
    Value,
    View,
    hand_penalty,
    inline,
    outline,
    special_value,
    wins_outright,
)
from strategies.tactics.timing import projected_points_at

BELOW_ANY_TOTAL = -(2**50)
_MARGIN_WEIGHT, _WIN_WEIGHT = 0.46, 3.0
# With this steepness, the logistic curve is nearest to the normal distribution's.
_STEEPNESS = 1.7
# The standard error, in points, of a final total that rests on a guess at the hidden hands.
_PROJECTION_ERROR = 60.0
# Going out clearly wins or loses the game if it does so with more than this chance.
_CLEAR_CHANCE = 0.95
# The last of a fixed number of deals is treated like one in which the leader will, on average, pass the target
# by this share of a deal's points.
_LAST_DEAL_MARGIN = 0.7


@dataclass(frozen=True, slots=True)
class WinModel(Value):
    """A model of the chance of winning a game from given totals, as a random walk toward the target.

    In its methods, `ours` is our side's total and `theirs` is the best of the other sides' totals.
    """

    sides: int
    target: int
    spread: float
    """The standard deviation of a deal's margin, in points."""
    pace: float
    """The mean of the points that a side scores in a deal."""
    deals_left: int
    """The deals still to be played in a game of a fixed number of deals, and else 0."""
    deals_allowed: int
    """The most deals that `max_deals` still allows."""

    def after_deal(self) -> "WinModel":
        """Return the model for the totals after the coming deal."""
        deals_left = max(self.deals_left - 1, 1) if self.deals_left else 0
        return WinModel(
            self.sides, self.target, self.spread, self.pace, deals_left, max(self.deals_allowed - 1, 1)
        )

    def head_start(self, best_total: int) -> int:
        """Return the points to add to every total, so that the target is as far off as the last deal is.

        The net's features describe a race to a target. This lets them describe a fixed number of deals too.
        """
        if not self.deals_left:
            return 0
        leader = max(self.target - (self.deals_left - _LAST_DEAL_MARGIN) * self.pace, 0.0)
        return int(leader) - best_total

    def luck_left(self, ours: float, theirs: float) -> float:
        """Return the standard deviation of the margin of all the deals still to come, in spreads."""
        deals_to_target = 0.5 + max(self.target - max(ours, theirs), 0.0) / self.pace
        deals_left = float(self.deals_left) if self.deals_left else min(deals_to_target, self.deals_allowed)
        return float(deals_left**0.5)

    def chance(self, ours: float, theirs: float) -> float:
        """Return our chance of winning the game from these totals."""
        lead = (ours - theirs) / (self.spread * self.luck_left(ours, theirs))
        return logistic(_STEEPNESS * lead, self.sides - 1)

    def reward(self, ours: float, theirs: float, margin: float, chance_after: float) -> float:
        """Return the reward of a deal that began at these totals.

        We won the deal by `margin` points, and `chance_after` is our chance of winning the game after it. The
        reward is scaled so that, at any totals, a small margin is worth its size in spreads.
        """
        chance = self.chance(ours, theirs)
        chance_per_spread = _STEEPNESS * chance * (1 - chance) / self.luck_left(ours, theirs)
        gain = _MARGIN_WEIGHT * margin / self.spread + _WIN_WEIGHT * (chance_after - chance)
        return gain / (_MARGIN_WEIGHT + _WIN_WEIGHT * chance_per_spread)

    def outcome_reward(self, ours: float, theirs: float, outcome: DealOutcome) -> float:
        """Return the reward of a deal that began at these totals, and has been scored."""
        if not outcome.ends_game:
            chance_after = self.after_deal().chance(float(outcome.total), float(outcome.best_other_total))
        elif outcome.total == outcome.best_other_total:
            chance_after = 0.5
        else:
            chance_after = 1.0 if outcome.total > outcome.best_other_total else 0.0
        return self.reward(ours, theirs, outcome.margin, chance_after)


def logistic(x: float, rivals: int) -> float:
    """Return about exp(x) / (exp(x) + rivals), which is the logistic function if there is one rival."""
    odds = approximate_exp(x)
    return odds / (odds + rivals)


def approximate_exp(x: float) -> float:
    """Return about exp(x), as (1 + x / 128) ** 128, by squaring seven times.

    A library's `exp` may differ in its last bit from one machine to the next, which would change games.
    """
    power = 1.0 + min(max(x, -30.0), 30.0) / 128
    for _ in range(7):
        power *= power
    return power


@inline
def best_other_total(view: View) -> int:
    """Return the highest total that any other side had when the deal began."""
    best = BELOW_ANY_TOTAL
    for side in range(view.rules.sides):
        if side != view.side:
            best = max(best, view.total_of(side))
    return best


@outline
def going_out_reward(view: View, model: WinModel) -> tuple[float, int]:
    """Return the expected reward of going out, and a verdict. In `view`, the cards are already laid.

    The verdict is 1 if going out clearly wins the game, -1 if it clearly loses it, and otherwise 0.
    With an empty stock it is never -1, because staying in would not put off the loss.
    """
    rules = view.rules
    bonus = rules.going_out if view.earlier_melds else max(rules.concealed, rules.going_out)
    value, verdict = _ending_reward(view, model, _projected_points(view, view.side) + bonus)
    return value, verdict if view.stock else max(verdict, 0)


def special_hand_reward(view: View, model: WinModel) -> tuple[float, int]:
    """Return the same as `going_out_reward`, for showing the hand as a special hand."""
    points = special_value(view.rules, view.hand)
    value, verdict = _ending_reward(view, model, float(points))
    return value, 1 if wins_outright(view.rules, points) else verdict


@outline
def stock_out_reward(view: View, model: WinModel, allowed_discards: Ranks) -> float:
    """Return the expected reward if the empty stock ends the deal, after the costliest of these cards is thrown."""
    penalty = hand_penalty(view.rules, view.hand)
    for card in allowed_discards:
        penalty = min(penalty, hand_penalty(view.rules, view.hand - Cards.of(card)))
    value, _ = _ending_reward(view, model, _projected_points(view, view.side) - penalty)
    return value


@outline
def _ending_reward(view: View, model: WinModel, our_points: float) -> tuple[float, int]:
    """Return the reward and the verdict if the deal ends now, with these points for our side."""
    ours = view.total + our_points
    theirs, margin = _other_sides_outcome(view, our_points)
    game_ends = logistic(_STEEPNESS * (max(ours, theirs) - view.rules.target) / _PROJECTION_ERROR, 1)
    if model.deals_left:
        game_ends = 1.0 if model.deals_left == 1 else 0.0
    if model.deals_allowed == 1:
        game_ends = 1.0
    we_lead = logistic(_STEEPNESS * (ours - theirs) / _PROJECTION_ERROR, 1)
    wins_now = game_ends * we_lead
    loses_now = game_ends * (1 - we_lead)
    chance_after = wins_now + (1 - game_ends) * model.after_deal().chance(ours, theirs)
    verdict = int(wins_now > _CLEAR_CHANCE) - int(loses_now > _CLEAR_CHANCE)
    return model.reward(float(view.total), float(best_other_total(view)), margin, chance_after), verdict


@inline
def _other_sides_outcome(view: View, our_points: float) -> tuple[float, float]:
    """Return the best other total if the deal ends now, and our margin over the others' mean score."""
    sides = view.rules.sides
    margin = our_points
    theirs = float(BELOW_ANY_TOTAL)
    for side in range(sides):
        if side != view.side:
            points = _projected_points(view, side)
            theirs = max(theirs, view.total_of(side) + points)
            margin -= points / (sides - 1)
    return theirs, margin


@outline
def _projected_points(view: View, side: int) -> float:
    """Return what a side scores if the deal ends now, with each hidden card worth the mean of the unseen ones."""
    unseen = view.unseen
    return float(projected_points_at(view, side, unseen.points / max(unseen.size, 1)))
