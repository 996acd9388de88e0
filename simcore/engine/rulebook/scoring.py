"""What a side scores for a deal."""

from dataclasses import asdict, dataclass

from simcore.cards.kinds import BLACK_THREE, RED_THREE, WILD_MELD
from simcore.cards.melds import Melds
from simcore.cards.packed import NATURALS, NO_CARDS, NO_RANKS, THREES, Cards
from simcore.engine.rulebook.melding import pure_melds
from simcore.engine.state import CONCEALED, WENT_OUT
from simcore.engine.table_rules import SEVENS_AND_ACES, TableRules
from simcore.jit import Value, inline


@dataclass(frozen=True, slots=True)
class Score(Value):
    """Points by source; costs are negative."""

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
        return self.natural_canastas + self.mixed_canastas + self.pure_canastas + self.wild_canasta

    @property
    def penalties(self) -> int:
        return self.unfinished_melds + self.held_sevens_and_aces

    @property
    def points(self) -> int:
        cards = self.melded_cards + self.cards_in_hand + self.special_hand
        return self.canastas + self.going_out + self.threes + self.penalties + cards


def itemised(score: Score) -> dict[str, int]:
    """The sources that gave or cost anything."""
    return {source: points for source, points in asdict(score).items() if points}


@dataclass(frozen=True, slots=True)
class Held(Value):
    """What a side's players hold, and how often one of them holds three sevens or three aces."""

    cards: Cards
    pure_sets: int

    def with_hand(self, hand: Cards) -> "Held":
        return Held(self.cards + hand, self.pure_sets + len(hand.at_least(3) & SEVENS_AND_ACES))


NO_HANDS = Held(NO_CARDS, 0)


def score_side(rules: TableRules, melds: Melds, threes: Cards, held: Held, ending: int) -> Score:
    """`threes` are those tabled. `ending` is WENT_OUT or CONCEALED if this side went out."""
    canastas, natural = melds.canastas, melds.natural_canastas
    pure_ranks = pure_melds(melds) if rules.pure_sevens_and_aces else NO_RANKS
    unfinished = len(pure_ranks - canastas) * rules.unfinished_pure
    if WILD_MELD in melds.unfinished:
        unfinished += rules.unfinished_wild
    if rules.held_threes_as_tabled:
        threes += held.cards.only(rules.bonus_threes)
    return Score(
        natural_canastas=len(natural - pure_ranks) * rules.natural_canasta,
        mixed_canastas=len((canastas & NATURALS) - natural) * rules.mixed_canasta,
        pure_canastas=len(natural & pure_ranks) * rules.pure_canasta,
        wild_canasta=_wild_canasta(rules, melds) if WILD_MELD in canastas else 0,
        going_out=_going_out(rules, ending),
        threes=three_points(rules, threes) * _sign_of_threes(rules, melds),
        melded_cards=-melds.points if rules.melds_need_canasta and not canastas else melds.points,
        unfinished_melds=-unfinished,
        held_sevens_and_aces=-held.pure_sets * rules.held_pure if rules.pure_sevens_and_aces else 0,
        cards_in_hand=-hand_cost(rules, held.cards),
    )


@inline
def hand_cost(rules: TableRules, cards: Cards) -> int:
    """What these cards cost if the deal ends with them in hand, fines aside."""
    cost = (cards - cards.only(THREES)).points
    if not rules.american_threes:
        cost += cards.count(BLACK_THREE) * rules.black_three_penalty
    if not rules.held_threes_as_tabled:
        cost += 5 * cards.only(rules.bonus_threes).size
    return cost


def _wild_canasta(rules: TableRules, melds: Melds) -> int:
    jokers = melds.jokers.count(WILD_MELD)
    extra = rules.four_jokers_extra if jokers >= 4 else rules.all_twos_extra if jokers == 0 else 0
    return rules.wild_canasta + extra


def _going_out(rules: TableRules, ending: int) -> int:
    if ending == CONCEALED and rules.concealed:
        return rules.concealed
    return rules.going_out * ((ending == WENT_OUT) | (ending == CONCEALED))


def three_points(rules: TableRules, threes: Cards) -> int:
    """What these bonus threes are worth, plus or minus."""
    return rules.three_scores[threes.count(RED_THREE)] + rules.three_scores[threes.count(BLACK_THREE)]


def _sign_of_threes(rules: TableRules, melds: Melds) -> int:
    canastas = len(melds.canastas)
    if canastas < rules.threes_need_canastas:
        return -1 if canastas == 0 else 0
    return -1 if rules.threes_need_meld and not melds else 1
