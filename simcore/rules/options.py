"""Every option of the game, declared once with its values, its `classic` default and its meaning.

The meanings are shown to card players: by `rules show --options`, in a new rule file, and in the rules
reference, which `make docs` generates. A new option's default must play the same games as before (see
`identity`).
"""

import itertools
from functools import partial
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from simcore.messages.errors import BadInput
from simcore.messages.text import listed
from simcore.rules.option_values import (
    AllowedValues,
    any_of,
    number,
    numbers,
    one_of,
    special_hands,
    true_or_false,
)
from simcore.rules.special_entries import EXAMPLE, MAX_POINTS, read_entry

MAX_PLAYERS = 6
MAX_TOTAL = 1_000_000_000
MAX_DEALS = 1000
PACK_WITHOUT_JOKERS = 52
MAX_DECK = 3 * (PACK_WITHOUT_JOKERS + 3)
_FEWEST_UNDEALT_CARDS = 10

Flag = Annotated[bool, true_or_false()]
Points = Annotated[int, number(0, MAX_POINTS)]


def _option(section: str, default: Any, meaning: str) -> Any:
    """Return the field for an option. `section` is the heading under which the option is listed."""
    return Field(default, title=section, description=meaning)


_table_option = partial(_option, "The table and the deal")
_meld_option = partial(_option, "Melds")
_opening_option = partial(_option, "Opening")
_pile_option = partial(_option, "The pile and the discard")
_going_out_option = partial(_option, "Going out")
_special_hand_option = partial(_option, "Special hands")
_scoring_option = partial(_option, "Scoring a deal")
_game_option = partial(_option, "The game")


class Options(BaseModel):
    """A value for every option of the game. The defaults are the `classic` rules."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    players: Annotated[int, number(2, MAX_PLAYERS)] = _table_option(
        4, "This is the number of players at the table."
    )
    sides: Annotated[int, number(2, MAX_PLAYERS)] = _table_option(
        2,
        "This is the number of sides, which must divide the players evenly. Play passes from each side to "
        "the next, and partners share their melds, threes and score.",
    )
    packs: Annotated[int, number(2, 3)] = _table_option(
        2, "This many packs are shuffled together, each of 52 cards and its jokers."
    )
    jokers_per_pack: Annotated[int, number(0, 3)] = _table_option(
        2, "Each pack has this many jokers. German packs have three."
    )
    hand_size: Annotated[int, number(7, 20)] = _table_option(
        11,
        "Each player is dealt this many cards. The hands and any dealt talons must leave at least 10 cards.",
    )
    draw: Annotated[int, number(1, 2)] = _table_option(
        1, "A player draws this many cards from the stock in a turn."
    )
    threes: Annotated[str, one_of("classic", "american")] = _table_option(
        "classic",
        "With classic, red threes earn a bonus and black threes stop the next player from taking the pile. "
        "With american, all threes earn a bonus, and upcard must be none.",
    )
    upcard: Annotated[str, one_of("black-three-stays", "natural", "any", "none")] = _table_option(
        "black-three-stays",
        "To start the pile, cards are turned up until the top one is a natural or a black three "
        "(black-three-stays), a natural (natural) or any card (any). With none, the pile starts empty.",
    )
    talons: Annotated[tuple[int, ...], numbers(1, 7)] = _table_option(
        (),
        "The first side to open earns a talon of bonus cards of the first size, the second side one of the "
        "second size, and so on. There is at most one size for each side.",
    )
    talons_from: Annotated[str, one_of("deal", "stock")] = _table_option(
        "deal",
        "With deal, the talons are set aside in the deal. With stock, a player who opens without taking the "
        "pile draws his talon after he discards.",
    )
    turn_card: Annotated[int, number(1, MAX_POINTS)] = _table_option(
        9, "When talons come from the stock, none is given once the stock holds fewer cards than this."
    )
    talon_opener_may_empty: Flag = _table_option(
        False,
        "If true, a player whose opening earns a talon may lay all his cards but one, and discard that one, "
        "even though he may not go out. He then plays on with the talon.",
    )
    last_three_stays: Flag = _table_option(
        False,
        "If true, a player who draws a bonus three as the last card of the stock keeps it in his hand, and the "
        "deal ends at once.",
    )

    max_wilds: Annotated[int, number(0, 3)] = _meld_option(
        3, "A meld of naturals may hold at most this many wilds."
    )
    wilds_may_outnumber: Flag = _meld_option(True, "If false, a meld may not hold more wilds than naturals.")
    wild_ratio: Annotated[str, one_of("any", "equal", "majority", "double")] = _meld_option(
        "any",
        "A meld needs at least as many naturals as wilds (equal), more naturals than wilds (majority), or at "
        "least twice as many (double). With any, only max_wilds and wilds_may_outnumber limit its wilds.",
    )
    wilds_on_canastas: Flag = _meld_option(
        True, "If false, no wild may be added to a finished canasta, other than a canasta of wilds."
    )
    closed_canastas: Flag = _meld_option(False, "If true, no meld may have more than seven cards.")
    wild_melds: Flag = _meld_option(
        False,
        "If true, three or more wilds form a meld of their own. Seven make a canasta, though not a natural "
        "one.",
    )
    wild_meld_first: Flag = _meld_option(
        False,
        "If true, a side with an unfinished meld of wilds may lay wilds nowhere else, unless it finishes "
        "that meld at the same time.",
    )
    pure_sevens_and_aces: Flag = _meld_option(
        False,
        "If true, a meld of sevens never takes a wild, and a meld of aces takes one only in the opening or "
        "if it already holds one.",
    )
    naturals_before_wild: Annotated[int, number(2, 6)] = _meld_option(
        2,
        "After the opening, a wild may go only into a meld that has at least this many naturals, counting "
        "those laid with it.",
    )
    canasta_closes_rank: Flag = _meld_option(
        False, "If true, no natural rank may be melded or added to once another side has a canasta of it."
    )
    black_threes: Annotated[str, one_of("going-out", "last-act", "never")] = _meld_option(
        "going-out",
        "Three or more black threes may be melded in a turn that goes out (going-out), only in one that "
        "goes out without a discard (last-act), or not at all (never).",
    )

    opening_by: Annotated[str, one_of("score", "deal")] = _opening_option(
        "score",
        "With score, a side's total decides which of the opening_minimums it needs. With deal, the first deal "
        "of a game has the first minimum, the second deal the second, and all later deals the last.",
    )
    opening_minimums: Annotated[tuple[int, ...], numbers(0, MAX_POINTS)] = _opening_option(
        (15, 50, 90, 120),
        "A side needs this many card points to open, from the lowest band of scores to the highest, or "
        "from the first deal on. With opening_by = score, the list has one more value than opening_steps.",
    )
    opening_steps: Annotated[tuple[int, ...], numbers(-MAX_TOTAL, MAX_TOTAL)] = _opening_option(
        (0, 1500, 3000),
        "When a side's total reaches each of these scores, it needs the next of the opening_minimums. The "
        "scores must rise.",
    )
    opening_needs: Annotated[str, one_of("nothing", "three-naturals", "wild-free-meld", "natural-meld")] = (
        _opening_option(
            "nothing",
            "The opening must include a meld with at least three naturals (three-naturals) or a meld with no "
            "wild (wild-free-meld), or it may be any melds (nothing). A meld of wilds meets either need. "
            "With natural-meld, it must include a meld with no wild, and a meld of wilds will not do.",
        )
    )
    opening_mixed_canasta: Flag = _opening_option(
        True, "If false, the opening may not include a canasta of naturals and wilds."
    )
    splash: Flag = _opening_option(
        False,
        "If true, an opening needs no minimum when it has seven naturals of one rank from the hand, with no "
        "wild on them.",
    )
    opening_with_pile: Annotated[str, one_of("top-counts", "pair-counts", "neither-counts")] = (
        _opening_option(
            "top-counts",
            "When a side opens by taking the pile, the top card and the pair that matches it both count "
            "toward the minimum (top-counts), only the pair does (pair-counts), or neither does "
            "(neither-counts).",
        )
    )

    frozen: Annotated[str, one_of("classic", "always", "never")] = _pile_option(
        "classic",
        "A frozen pile can be taken only with a natural pair. With classic, it is frozen while it holds a "
        "wild or a red three, and for a side that has not opened. It can instead be frozen always, or "
        "never.",
    )
    black_three_freezes: Flag = _pile_option(
        False, "If true, a black three anywhere in the pile freezes it, as a wild does."
    )
    take_with_wild: Flag = _pile_option(
        True,
        "If false, taking the pile for a new meld needs a natural pair, and one natural with a wild will "
        "not do.",
    )
    take_onto_canasta: Flag = _pile_option(
        True,
        "If false, taking the pile needs a natural pair when its top card matches one of the side's "
        "finished canastas.",
    )
    take_with_one_card: Annotated[str, one_of("unless-single", "never", "always")] = _pile_option(
        "unless-single",
        "A player who holds one card may take the pile always, never, or only if it has more than one card "
        "(unless-single).",
    )
    forced_take: Flag = _pile_option(
        True,
        "If true, once the stock is empty a player must take the pile if he can add its top card to one of "
        "his side's melds and still discard and keep a card.",
    )
    discard_wilds: Flag = _pile_option(True, "If false, a wild may be discarded only to go out.")
    empty_pile_bans: Annotated[tuple[str, ...], any_of("7", "A", "dead")] = _pile_option(
        (),
        "These cards may not be discarded on an empty pile. The word dead means any rank in which a side "
        "has a canasta, and that ban holds only if the player has another card to discard.",
    )

    canastas_to_go_out: Annotated[int, number(0, 4)] = _going_out_option(
        1, "A side needs this many canastas to go out. With 0, it still needs a meld other than black threes."
    )
    natural_canastas_to_go_out: Annotated[int, number(0, 4)] = _going_out_option(
        0, "This many of the canastas needed to go out must be natural."
    )
    final_discard: Flag = _going_out_option(
        False, "If true, a player who goes out must discard his last card, and may not meld it."
    )
    out_after_black_three: Flag = _going_out_option(
        True, "If false, nobody may go out in a turn that began with a black three on top of the pile."
    )
    unfinished_bars_out: Annotated[tuple[str, ...], any_of("7", "A", "wild")] = _going_out_option(
        (),
        "A side may not go out while it has an unfinished meld of sevens (7), of aces with no wild (A) or "
        "of wilds (wild), whichever are listed.",
    )
    concealed_needs_own_canasta: Flag = _going_out_option(
        True,
        "If true, a player who goes out concealed must lay a whole canasta himself, and may add nothing to "
        "melds that were already on the table.",
    )

    straight: Points = _special_hand_option(
        0,
        "A hand with one card of each natural rank, a two, a three and a joker scores this. With 0, it is "
        "not a special hand.",
    )
    pairs: Points = _special_hand_option(
        0, "A hand of pairs in seven natural ranks scores this. With 0, it is not a special hand."
    )
    wild_pairs: Points = _special_hand_option(
        0,
        "A hand with pairs of twos, sevens, aces and four other natural ranks scores this. With 0, it is "
        "not a special hand.",
    )
    wild_pairs_with_jokers: Flag = _special_hand_option(
        False, "If true, two jokers may take the place of the twos in the wild_pairs hand."
    )
    garbage: Points = _special_hand_option(
        0,
        "A hand with naturals of four ranks, in the garbage_shape, scores this. With 0, it is not a special "
        "hand.",
    )
    garbage_shape: Annotated[str, one_of("4-4-3-3", "3-3-3-3-2")] = _special_hand_option(
        "4-4-3-3",
        "The garbage hand is two sets of four and two sets of three (4-4-3-3), or four sets of three with "
        "two twos or two jokers (3-3-3-3-2).",
    )
    more_specials: Annotated[tuple[str, ...], special_hands()] = _special_hand_option(
        (),
        f"Each entry is a further special hand, written as a name, its points and groups of 14 cards in all, like "
        f"{EXAMPLE}. A group is cards of one kind, such as 77 or JoJo, or a count and a letter: n for naturals of "
        "one rank, w for like wilds (all twos or all jokers), x for either of those, and m for any wilds. No two "
        "groups may hold the same kind of card. A hand scores the highest value that it fits.",
    )
    special_wins: Points = _special_hand_option(
        0,
        "If above 0, a special hand that is worth this much or more is scored as usual, and its side then wins "
        "the game at once, whatever the totals.",
    )
    special_after_partner_opens: Flag = _special_hand_option(
        False,
        "If true, a player may also show a special hand in his first turn after his partner has opened. The "
        "side then scores that hand alone.",
    )

    natural_canasta: Points = _scoring_option(500, "A canasta with no wild earns this bonus.")
    mixed_canasta: Points = _scoring_option(300, "A canasta of naturals and wilds earns this bonus.")
    pure_canasta: Points = _scoring_option(
        2500,
        "With pure_sevens_and_aces, a natural canasta of sevens or aces earns this bonus in place of "
        "natural_canasta.",
    )
    wild_canasta: Points = _scoring_option(2000, "A canasta of wilds earns this bonus.")
    four_jokers_extra: Points = _scoring_option(
        0, "A canasta of wilds earns this much more if it has four or more jokers."
    )
    all_twos_extra: Points = _scoring_option(0, "A canasta of wilds earns this much more if it has no joker.")
    going_out: Points = _scoring_option(100, "The side that goes out earns this bonus.")
    concealed: Points = _scoring_option(
        200,
        "A player who goes out having laid nothing in earlier turns earns this bonus in place of going_out. "
        "With 0, there is no going out concealed.",
    )
    three_scores: Annotated[tuple[int, ...], numbers(0, MAX_POINTS)] = _scoring_option(
        (100, 200, 300, 800, 1000, 1200),
        "One bonus three of a colour scores the first value, two score the second, and so on. Any more than "
        "the list covers score its last value.",
    )
    threes_need: Annotated[str, one_of("meld", "nothing", "canasta", "two-canastas")] = _scoring_option(
        "meld",
        "A side's bonus threes count against it unless it has a meld (meld) or a canasta (canasta); with "
        "nothing, they always count for it. With two-canastas, they count against a side with no canasta, "
        "and score nothing for a side with one.",
    )
    held_threes: Annotated[str, one_of("as-tabled", "five-points")] = _scoring_option(
        "as-tabled",
        "A bonus three left in a hand is scored with the side's tabled threes (as-tabled), or costs five "
        "points (five-points).",
    )
    melds_need_canasta: Flag = _scoring_option(
        False, "If true, the melded cards of a side with no canasta count against it."
    )
    black_three_penalty: Points = _scoring_option(
        5, "With classic threes, each black three left in a hand costs this many points."
    )
    unfinished_pure: Points = _scoring_option(
        2500,
        "With pure_sevens_and_aces, each unfinished meld of sevens, or of aces with no wild, costs this "
        "many points.",
    )
    held_pure: Points = _scoring_option(
        1500,
        "With pure_sevens_and_aces, a player left with three or more sevens loses this many points, and "
        "likewise for aces.",
    )
    unfinished_wild: Points = _scoring_option(0, "An unfinished meld of wilds costs this many points.")

    deals: Annotated[int, number(0, 20)] = _game_option(
        0,
        "If above 0, the game ends after this many deals, and the target plays no part. The highest total wins.",
    )
    target: Annotated[int, number(1, MAX_TOTAL)] = _game_option(
        5000, "The game ends after a deal that leaves a side at or above this total. The highest total wins."
    )
    tie: Annotated[str, one_of("play-on", "draw")] = _game_option(
        "play-on",
        "If the lead is tied when the game would end, it is drawn (draw), or goes on (play-on) until one side "
        "leads alone, and has the target if there is one.",
    )
    max_deals: Annotated[int, number(1, MAX_DEALS)] = _game_option(
        100,
        "The game also ends after this many deals, and results then count it as capped. The highest total "
        "wins, and a tie is a draw.",
    )

    @property
    def deck_size(self) -> int:
        return self.packs * (PACK_WITHOUT_JOKERS + self.jokers_per_pack)

    @property
    def best_special_hand(self) -> int:
        """The points of the most valuable special hand, or 0 if there is none."""
        more = (read_entry(entry).points for entry in self.more_specials)
        return max(self.straight, self.pairs, self.wild_pairs, self.garbage, *more)

    @model_validator(mode="after")
    def _check_table(self) -> Self:
        """Refuse options for the table and the deal that contradict each other."""
        if self.players % self.sides:
            divisors = [sides for sides in range(2, self.players + 1) if self.players % sides == 0]
            raise BadInput(
                f"{self.players} players cannot form {self.sides} sides. "
                f"Set sides to {listed(divisors, 'or')}."
            )
        dealt = self.players * self.hand_size
        if self.talons_from == "deal":
            dealt += sum(self.talons)
        if self.deck_size - dealt < _FEWEST_UNDEALT_CARDS:
            raise BadInput(
                f"Hands and talons take {dealt} of the {self.deck_size} cards, "
                f"and must leave {_FEWEST_UNDEALT_CARDS}. Lower hand_size, or raise packs."
            )
        if self.threes == "american" and self.upcard != "none":
            raise BadInput("threes = american needs upcard = none.")
        if len(self.talons) > self.sides:
            raise BadInput(
                f"talons has {len(self.talons)} sizes for {self.sides} sides. Give at most one a side."
            )
        return self

    @model_validator(mode="after")
    def _check_play(self) -> Self:
        """Refuse options for opening, going out and scoring that contradict each other."""
        steps = self.opening_steps
        if not self.opening_minimums:
            raise BadInput("opening_minimums needs at least one value. For no minimum, give 0.")
        if self.opening_by == "score" and len(self.opening_minimums) != len(steps) + 1:
            raise BadInput(
                f"opening_minimums has {len(self.opening_minimums)} values and opening_steps {len(steps)}. "
                "Give one more minimum than steps."
            )
        if any(low >= high for low, high in itertools.pairwise(steps)):
            raise BadInput("opening_steps must rise from each total to the next.")
        if self.natural_canastas_to_go_out > self.canastas_to_go_out:
            raise BadInput(
                "natural_canastas_to_go_out cannot be more than "
                f"canastas_to_go_out ({self.canastas_to_go_out})."
            )
        if not self.three_scores:
            raise BadInput("three_scores needs at least one value. For threes that score nothing, give 0.")
        return self


def allowed_values(name: str) -> AllowedValues:
    """Return the allowed values of the option with this name."""
    return next(item for item in Options.model_fields[name].metadata if isinstance(item, AllowedValues))


def option_text(value: Any) -> str:
    """Return an option's value as text, in the form that `--set` takes."""
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
