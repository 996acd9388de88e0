"""Every option of the game, declared once: its values, its `classic` default and its meaning."""

import itertools
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from simcore.errors import BadInput
from simcore.parsing import choose, list_items, whole_number, yes_or_no
from simcore.text import listed

MAX_PLAYERS = 6
MAX_POINTS = 1_000_000
MAX_TOTAL = 1_000_000_000
MAX_LIST = 32
PACK_SIZE = 54


@dataclass(frozen=True)
class Values(BeforeValidator):
    """Reads an option's value, and says in words what is allowed."""

    allowed: str = ""
    words: tuple[str, ...] = ()


def _within(low: int, high: int, value: Any) -> int:
    number = whole_number(value)
    if not low <= number <= high:
        raise BadInput(f"must be from {low:,} to {high:,}, not {str(number)[:30]}.")
    return number


def _each(read: Any, value: Any) -> tuple[Any, ...]:
    if len(list_items(value)) > MAX_LIST:
        raise BadInput(f"a list may have at most {MAX_LIST} values.")
    return tuple(map(read, list_items(value)))


def number(low: int, high: int) -> Values:
    return Values(partial(_within, low, high), allowed=f"{low:,} to {high:,}")


def numbers(low: int, high: int) -> Values:
    return Values(partial(_each, partial(_within, low, high)), allowed=f"a list of {low:,} to {high:,}")


def one_of(*words: str) -> Values:
    return Values(
        partial(choose, valid=words, what="a value of it"), allowed=listed(words, "or"), words=words
    )


def any_of(*words: str) -> Values:
    def read(value: Any) -> tuple[str, ...]:
        chosen = _each(one_of(*words).func, value)
        return tuple(word for word in words if word in chosen)

    return Values(read, allowed=f"a list of any of {listed(words)}", words=words)


Flag = Annotated[bool, Values(yes_or_no, allowed="true or false")]
Points = Annotated[int, number(0, MAX_POINTS)]


def option(section: str, default: Any, meaning: str) -> Any:
    return Field(default, title=section, description=meaning)


table = partial(option, "The table and the deal")
melds = partial(option, "Melds")
opening = partial(option, "Opening")
pile = partial(option, "The pile and the discard")
out = partial(option, "Going out")
special = partial(option, "Special hands")
scoring = partial(option, "Scoring a deal")
game = partial(option, "The game")


class Options(BaseModel):
    """One value for every option."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    players: Annotated[int, number(2, MAX_PLAYERS)] = table(4, "Seats, in order of play.")
    sides: Annotated[int, number(2, MAX_PLAYERS)] = table(
        2,
        "Must divide the players. Seat s plays for side s mod sides; a side shares melds, threes and score.",
    )
    packs: Annotated[int, number(2, 3)] = table(2, "Each pack is 52 cards and 2 jokers.")
    hand_size: Annotated[int, number(7, 20)] = table(
        11, "Cards dealt to each player. Hands and dealt talons must leave 10 cards."
    )
    draw: Annotated[int, number(1, 2)] = table(1, "Cards drawn from the stock in a turn.")
    threes: Annotated[str, one_of("classic", "american")] = table(
        "classic",
        "classic: red threes are bonus threes and black ones stop cards. american: all are bonus threes.",
    )
    upcard: Annotated[str, one_of("black-three-stays", "natural", "any", "none")] = table(
        "black-three-stays",
        "Cards are turned to start the pile until the top one is a natural or a black three, a natural, or "
        "anything; or none is turned. American threes need none.",
    )
    talons: Annotated[tuple[int, ...], numbers(1, 7)] = table(
        (), "Bonus cards for the first, second... side to open; at most one size a side."
    )
    talons_from: Annotated[str, one_of("deal", "stock")] = table(
        "deal",
        "Talons are set aside in the deal, or drawn after the discard by a player who opened from his hand.",
    )
    turn_card: Annotated[int, number(1, MAX_POINTS)] = table(
        9, "With talons from the stock, there is none once the stock holds fewer cards than this."
    )

    max_wilds: Annotated[int, number(0, 3)] = melds(3, "Most wilds in a meld of naturals.")
    wilds_may_outnumber: Flag = melds(True, "If false, a meld may not hold more wilds than naturals.")
    closed_canastas: Flag = melds(False, "If true, no meld may pass seven cards.")
    wild_melds: Flag = melds(
        False, "If true, three or more wilds form a meld. Seven are a canasta, though not a natural one."
    )
    wild_meld_first: Flag = melds(
        False, "If true, a step that finds and leaves the side's wild meld unfinished puts no wild elsewhere."
    )
    pure_sevens_and_aces: Flag = melds(
        False,
        "If true, sevens never take a wild; aces only in the opening step, or if they already hold one.",
    )
    naturals_before_wild: Annotated[int, number(2, 6)] = melds(
        2, "After the opening step, a wild goes only into a meld that then has this many naturals."
    )
    canasta_closes_rank: Flag = melds(
        False, "If true, nothing may be laid in a natural rank in which another side has a canasta."
    )
    black_threes: Annotated[str, one_of("going-out", "last-act", "never")] = melds(
        "going-out",
        "When three or more black threes may be laid: in going out; likewise but with no discard; never.",
    )

    opening_minimums: Annotated[tuple[int, ...], numbers(0, MAX_POINTS)] = opening(
        (15, 50, 90, 120), "The card points that an opening needs; one more value than opening_steps."
    )
    opening_steps: Annotated[tuple[int, ...], numbers(-MAX_TOTAL, MAX_TOTAL)] = opening(
        (0, 1500, 3000), "Rising totals from which the next minimum applies."
    )
    opening_needs: Annotated[str, one_of("nothing", "three-naturals", "wild-free-meld")] = opening(
        "nothing",
        "A meld that the opening must include: with three naturals, or with no wild. A wild meld is both.",
    )
    splash: Flag = opening(
        False,
        "If true, an opening with seven naturals of a rank from the hand, and no wild on them, needs no minimum.",
    )
    opening_with_pile: Annotated[str, one_of("top-counts", "pair-counts", "neither-counts")] = opening(
        "top-counts",
        "What counts toward an opening by taking the pile: the top card and the pair, the pair, neither.",
    )

    frozen: Annotated[str, one_of("classic", "always", "never")] = pile(
        "classic",
        "When only a natural pair takes the pile. classic: while it holds a wild or a red three, and for a "
        "side that has not opened.",
    )
    take_with_wild: Flag = pile(True, "If false, a new meld with the top card needs a natural pair.")
    take_onto_canasta: Flag = pile(
        True, "If false, a top card that matches the side's finished canasta needs a natural pair."
    )
    take_with_one_card: Annotated[str, one_of("unless-single", "never", "always")] = pile(
        "unless-single",
        "Whether a player who holds one card may take the pile. unless-single: not a pile of one.",
    )
    forced_take: Flag = pile(
        True,
        "If true, with an empty stock a player must take a pile whose top card he can lay off and then discard.",
    )
    discard_wilds: Flag = pile(True, "If false, a wild may be discarded only to go out.")
    empty_pile_bans: Annotated[tuple[str, ...], any_of("7", "A", "dead")] = pile(
        (),
        "Not to be discarded on an empty pile. dead is a rank in which any side has a canasta, and binds only "
        "a player who has another discard.",
    )

    canastas_to_go_out: Annotated[int, number(1, 4)] = out(1, "Canastas that a side needs to go out.")
    natural_canastas_to_go_out: Annotated[int, number(0, 4)] = out(0, "How many of those must be natural.")
    final_discard: Flag = out(False, "If true, the last card must be discarded, not laid.")
    out_after_black_three: Flag = out(
        True, "If false, nobody goes out in a turn that began with a black three on top of the pile."
    )
    unfinished_bars_out: Annotated[tuple[str, ...], any_of("7", "A", "wild")] = out(
        (), "No going out while the side has an unfinished meld of sevens, of aces with no wild, or of wilds."
    )
    concealed_needs_own_canasta: Flag = out(
        True, "If true, going out concealed needs a canasta of one's own and adds nothing to earlier melds."
    )

    straight: Points = special(
        0, "Value of one each of the natural ranks, a two, a three and a joker; 0 is off."
    )
    pairs: Points = special(0, "Value of two each of seven natural ranks; 0 is off.")
    wild_pairs: Points = special(
        0, "Value of pairs of twos, sevens, aces and four other natural ranks; 0 is off."
    )
    wild_pairs_with_jokers: Flag = special(False, "If true, two jokers may stand for the twos of wild_pairs.")
    garbage: Points = special(0, "Value of naturals of four ranks in the garbage_shape; 0 is off.")
    garbage_shape: Annotated[str, one_of("4-4-3-3", "3-3-3-3-2")] = special(
        "4-4-3-3", "The second is four triples with two twos or two jokers."
    )

    natural_canasta: Points = scoring(500, "Bonus for a canasta with no wild.")
    mixed_canasta: Points = scoring(300, "Bonus for a canasta with a wild.")
    pure_canasta: Points = scoring(
        2500, "With pure_sevens_and_aces, the bonus for a natural canasta of either."
    )
    wild_canasta: Points = scoring(2000, "Bonus for a canasta of wilds.")
    four_jokers_extra: Points = scoring(0, "Added for a wild canasta with four or more jokers.")
    all_twos_extra: Points = scoring(0, "Added for a wild canasta with no joker.")
    going_out: Points = scoring(100, "Bonus for going out.")
    concealed: Points = scoring(200, "In place of going_out, for a player who laid nothing before; 0 is off.")
    three_scores: Annotated[tuple[int, ...], numbers(0, MAX_POINTS)] = scoring(
        (100, 200, 300, 800, 1000, 1200), "For 1, 2... bonus threes of one colour; more score the last value."
    )
    threes_need: Annotated[str, one_of("meld", "nothing", "canasta", "two-canastas")] = scoring(
        "meld", "Without this the threes count minus. two-canastas: minus with none, nothing with one."
    )
    held_threes: Annotated[str, one_of("as-tabled", "five-points")] = scoring(
        "as-tabled", "What a bonus three still in a hand counts: with the tabled ones, or minus 5."
    )
    melds_need_canasta: Flag = scoring(
        False, "If true, the melded cards of a side with no canasta count minus."
    )
    black_three_penalty: Points = scoring(5, "With classic threes, the cost of a black three in hand.")
    unfinished_pure: Points = scoring(
        2500, "With pure_sevens_and_aces, the cost of an unfinished meld of sevens, or of aces with no wild."
    )
    held_pure: Points = scoring(
        1500, "With pure_sevens_and_aces, the cost of three or more sevens, or aces, in one hand."
    )
    unfinished_wild: Points = scoring(0, "The cost of an unfinished wild meld.")

    target: Annotated[int, number(1, MAX_TOTAL)] = game(
        5000, "The game ends after a deal that leaves a side at or above this. The highest total wins."
    )
    tie: Annotated[str, one_of("play-on", "draw")] = game(
        "play-on", "What a tie for the lead then means. play-on: until one side leads alone, at the target."
    )
    max_deals: Annotated[int, number(1, 1000)] = game(
        100, "The game also ends after this many deals, and is counted as capped. A tie is then a draw."
    )

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        dealt = self.players * self.hand_size + (sum(self.talons) if self.talons_from == "deal" else 0)
        steps, deck = self.opening_steps, self.packs * PACK_SIZE
        if self.players % self.sides:
            fits = [sides for sides in range(2, self.players + 1) if self.players % sides == 0]
            raise BadInput(
                f"{self.players} players cannot form {self.sides} sides. Set sides to {listed(fits, 'or')}."
            )
        if deck - dealt < 10:
            raise BadInput(
                f"Hands and talons take {dealt} of the {deck} cards, and must leave 10. "
                "Lower hand_size, or raise packs."
            )
        if self.threes == "american" and self.upcard != "none":
            raise BadInput("threes = american needs upcard = none.")
        if len(self.talons) > self.sides:
            raise BadInput(
                f"talons has {len(self.talons)} sizes for {self.sides} sides. Give at most one a side."
            )
        if len(self.opening_minimums) != len(steps) + 1:
            raise BadInput(
                f"opening_minimums has {len(self.opening_minimums)} values and opening_steps {len(steps)}. "
                "Give one more minimum than steps."
            )
        if any(low >= high for low, high in itertools.pairwise(steps)):
            raise BadInput("opening_steps must rise from each total to the next.")
        if self.natural_canastas_to_go_out > self.canastas_to_go_out:
            raise BadInput(
                f"natural_canastas_to_go_out cannot be more than canastas_to_go_out ({self.canastas_to_go_out})."
            )
        if not self.three_scores:
            raise BadInput("three_scores needs at least one value. For threes that score nothing, give 0.")
        return self


def values_of(name: str) -> Values:
    return next(item for item in Options.model_fields[name].metadata if isinstance(item, Values))


def written(value: Any) -> str:
    """A value as `--set` takes it."""
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def without_effect(options: Options) -> dict[str, str]:
    """The options that can make no difference beside these others, and what each needs."""
    o = options
    needs = {
        "talons_from": (o.talons, "talons"),
        "turn_card": (o.talons and o.talons_from == "stock", "talons with talons_from = stock"),
        "wilds_may_outnumber": (o.max_wilds == 3, "max_wilds = 3"),
        "naturals_before_wild": (o.max_wilds, "max_wilds above 0"),
        "take_with_wild": (o.frozen != "always", "a pile that is not always frozen"),
        "take_onto_canasta": (o.frozen != "always", "a pile that is not always frozen"),
        "forced_take": (o.frozen != "always", "a pile that is not always frozen"),
        "held_threes": (o.threes == "american", "threes = american"),
        "concealed_needs_own_canasta": (o.concealed, "concealed above 0"),
        "wild_pairs_with_jokers": (o.wild_pairs, "wild_pairs above 0"),
        "garbage_shape": (o.garbage, "garbage above 0"),
    }
    for name in ("wild_meld_first", "wild_canasta", "four_jokers_extra", "all_twos_extra", "unfinished_wild"):
        needs[name] = (o.wild_melds, "wild_melds = true")
    for name in ("pure_canasta", "unfinished_pure", "held_pure"):
        needs[name] = (o.pure_sevens_and_aces, "pure_sevens_and_aces = true")
    for name in ("black_threes", "black_three_penalty", "out_after_black_three"):
        needs[name] = (o.threes == "classic", "threes = classic")
    return {name: need for name, (met, need) in needs.items() if not met}
