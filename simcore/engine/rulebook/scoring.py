"""The rules of scoring a deal.

Each side adds up its canasta bonuses, going out, its threes, the points of its melded cards, the penalties,
and minus the points of the cards in its players' hands. Every bonus and penalty is an option.

- With `pure_sevens_and_aces`, a natural canasta of sevens or aces scores `pure_canasta`. Each unfinished meld
  of sevens, or of aces with no wild, costs `unfinished_pure`. Three or more sevens, or aces, in one hand cost
  `held_pure`.
- A wild canasta scores extra with four or more jokers, or with none. An unfinished one costs
  `unfinished_wild`.
- Going out concealed scores `concealed` in place of `going_out`.
- Bonus threes score by their number in each colour, and count minus unless the side has what `threes_need`
  asks for. By `held_threes`, one still in a hand counts with the tabled ones, or minus 5.
- With `melds_need_canasta`, the melded cards of a side with no canasta count minus.

In Hand and Foot, a foot that is still down counts like a hand, and each three in either costs its penalty. Each tabled
three earns `red_three_bonus`. A `sevens_canasta` above 0 replaces the bonus for a natural canasta of sevens.
"""

from dataclasses import asdict, dataclass

from simcore.cards.kinds import BLACK_THREE, CANASTA_SIZE, POINTS, RED_THREE, SEVEN, WILD_MELD
from simcore.cards.melds import Melds
from simcore.cards.packed import NATURALS, NO_CARDS, NO_RANKS, THREES, Cards
from simcore.engine.rulebook.melding import pure_melds
from simcore.engine.state import CONCEALED, STOCK_OUT, WENT_OUT
from simcore.engine.table_rules import SEVENS_AND_ACES, TableRules, points_under
from simcore.jit import Value, inline

# With `held_threes = five-points`, a bonus three of either colour costs the card points of a black three.
_HELD_THREE_POINTS = POINTS[BLACK_THREE]


@dataclass(frozen=True, slots=True)
class Score(Value):
    """One side's points for a deal, by their source. Costs are negative."""

    natural_canastas: int = 0
    mixed_canastas: int = 0
    pure_canastas: int = 0
    wild_canasta: int = 0
    going_out: int = 0
    threes: int = 0
    melded_cards: int = 0
    unfinished_melds: int = 0
    held_sevens_and_aces: int = 0
    cards_in_hand: int = 0
    special_hand: int = 0

    @property
    def canastas(self) -> int:
        """The bonuses for canastas of every sort."""
        return self.natural_canastas + self.mixed_canastas + self.pure_canastas + self.wild_canasta

    @property
    def penalties(self) -> int:
        """The fines, as a negative number or 0."""
        return self.unfinished_melds + self.held_sevens_and_aces

    @property
    def points(self) -> int:
        """The total for the deal."""
        cards = self.melded_cards + self.cards_in_hand + self.special_hand
        return self.canastas + self.going_out + self.threes + self.penalties + cards


def itemised(score: Score) -> dict[str, int]:
    """Return the points by source, leaving out the sources that neither gave nor cost anything."""
    return {source: points for source, points in asdict(score).items() if points}


@dataclass(frozen=True, slots=True)
class Held(Value):
    """What a side's players hold when the deal ends. Start with `NO_HANDS`, and add each hand to it."""

    cards: Cards
    pure_sets: int
    """The number of sets of three or more sevens, or aces, counted hand by hand."""

    def with_hand(self, hand: Cards) -> "Held":
        """Return these holdings with one more player's hand."""
        pure_sets = len(hand.at_least(3) & SEVENS_AND_ACES)
        return Held(self.cards + hand, self.pure_sets + pure_sets)


NO_HANDS = Held(NO_CARDS, 0)


@inline
def score_side(rules: TableRules, melds: Melds, threes: Cards, held: Held, ending: int) -> Score:
    """Return a side's score for a deal.

    `threes` are the bonus threes that it has tabled. `ending` is WENT_OUT or CONCEALED if this side went out.
    """
    if rules.hand_and_foot:
        return _score_with_feet(rules, melds, threes, held.cards, ending)
    canastas = melds.canastas
    natural = melds.natural_canastas
    pure_ranks = pure_melds(melds) if rules.pure_sevens_and_aces else NO_RANKS
    unfinished_cost = len(pure_ranks - canastas) * rules.unfinished_pure
    if WILD_MELD in melds.unfinished:
        unfinished_cost += rules.unfinished_wild
    if rules.held_threes_as_tabled:
        threes += held.cards.only(rules.bonus_threes)
    return Score(
        natural_canastas=len(natural - pure_ranks) * rules.natural_canasta,
        mixed_canastas=len((canastas & NATURALS) - natural) * rules.mixed_canasta,
        pure_canastas=len(natural & pure_ranks) * rules.pure_canasta,
        wild_canasta=_wild_canasta_bonus(rules, melds) if WILD_MELD in canastas else 0,
        going_out=_going_out_bonus(rules, ending),
        threes=three_points(rules, threes) * _sign_of_threes(rules, melds),
        melded_cards=-melds.points if rules.melds_need_canasta and not canastas else melds.points,
        unfinished_melds=-unfinished_cost,
        held_sevens_and_aces=-held.pure_sets * rules.held_pure if rules.pure_sevens_and_aces else 0,
        cards_in_hand=-hand_cost(rules, held.cards),
    )


@inline
def _score_with_feet(rules: TableRules, melds: Melds, threes: Cards, held: Cards, ending: int) -> Score:
    sevens = 0
    if rules.sevens_canasta:
        on_table = melds.cards.count(SEVEN) >= CANASTA_SIZE and SEVEN not in melds.wilds
        sevens = on_table + melds.shelf.pure.counts.count(SEVEN)
    return Score(
        natural_canastas=(melds.natural_canasta_count - sevens) * rules.natural_canasta,
        mixed_canastas=melds.mixed_canasta_count * rules.mixed_canasta,
        pure_canastas=sevens * rules.sevens_canasta,
        wild_canasta=melds.wild_canasta_count * rules.wild_canasta,
        going_out=_going_out_bonus(rules, ending),
        threes=three_points(rules, threes) * _sign_of_threes(rules, melds),
        melded_cards=points_under(rules, melds.all_cards),
        cards_in_hand=-hand_cost(rules, held),
    )


@inline
def canasta_points(rules: TableRules, melds: Melds) -> int:
    """Return the bonuses for the canastas among these melds, of every sort."""
    return score_side(rules, melds, NO_CARDS, NO_HANDS, STOCK_OUT).canastas


@inline
def hand_cost(rules: TableRules, cards: Cards) -> int:
    """Return what these cards cost if the deal ends with them in hand, apart from `held_pure`."""
    cost = points_under(rules, cards - cards.only(THREES))
    if rules.hand_and_foot:
        cost += cards.count(RED_THREE) * rules.red_three_penalty
    if not rules.american_threes:
        cost += cards.count(BLACK_THREE) * rules.black_three_penalty
    if not rules.held_threes_as_tabled:
        cost += _HELD_THREE_POINTS * cards.only(rules.bonus_threes).size
    return cost


def _wild_canasta_bonus(rules: TableRules, melds: Melds) -> int:
    jokers = melds.jokers.count(WILD_MELD)
    if jokers >= 4:
        return rules.wild_canasta + rules.four_jokers_extra
    if jokers == 0:
        return rules.wild_canasta + rules.all_twos_extra
    return rules.wild_canasta


def _going_out_bonus(rules: TableRules, ending: int) -> int:
    if ending == CONCEALED and rules.concealed:
        return rules.concealed
    # Which side went out is hard to predict, so `|` and the product with a bool are used to avoid branches.
    went_out = (ending == WENT_OUT) | (ending == CONCEALED)
    return rules.going_out * went_out


def three_points(rules: TableRules, threes: Cards) -> int:
    """Return what these bonus threes are worth, before it is decided whether they count plus or minus."""
    return rules.three_scores[threes.count(RED_THREE)] + rules.three_scores[threes.count(BLACK_THREE)]


def _sign_of_threes(rules: TableRules, melds: Melds) -> int:
    """Return 1 if the side's threes count plus, -1 if they count minus, and 0 if they count nothing."""
    canastas = melds.canasta_count
    if canastas < rules.threes_need_canastas:
        return -1 if canastas == 0 else 0
    return -1 if rules.threes_need_meld and not melds else 1
