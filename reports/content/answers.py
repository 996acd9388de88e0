"""The shape of each answer that the browser's pages get.

The server checks every answer against its shape, and `make lint` checks the pages' JavaScript against the same shapes.
"""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict  # Before Python 3.12, pydantic cannot read the standard library's.

from reports.rendering.cards import CardRow


class Help(TypedDict):
    """A hint, or the tutor's warning."""

    text: str
    picture: CardRow | None


class OtherSeat(TypedDict):
    name: str
    cards: int
    talon: int
    foot: int
    in_turn: bool


class Meld(TypedDict):
    rank: str
    name: str
    cards: list[str]
    canasta: str
    is_new: bool


class Side(TypedDict):
    name: str
    total: int
    minimum: int
    melds: list[Meld]
    threes: list[str]


class Opening(TypedDict):
    points: int
    minimum: int


class ScoreItem(TypedDict):
    name: str
    points: list[int]


class DealScore(TypedDict):
    items: list[ScoreItem]
    deal: list[int]
    totals: list[int]


class Stage(TypedDict):
    """What the game waits for, and the sentence that tells the person what to do."""

    stage: Literal["over", "score", "others", "question", "draw", "play"]
    prompt: str
    is_last_deal: NotRequired[bool]
    yes: NotRequired[str]
    no: NotRequired[str]


class TableState(Stage):
    changes: int
    rules_name: str
    level: str
    notes: list[str]
    deal: int
    goal: str
    hand: list[str]
    talon: int
    has_feet: bool
    foot: int
    """The number of cards in the person's foot, or 0 once it has been picked up."""
    others: list[OtherSeat]
    sides: list[Side]
    stock: int
    top: str | None
    under_top: list[str]
    """The other cards that a take would bring."""
    pile_size: int
    is_frozen: bool
    can_take_back: bool
    may_keep_three: bool
    opening: Opening | None
    objection: str
    log: list[str]
    score: DealScore | None
    warning: Help | None


class EarlierDeal(TypedDict):
    title: str
    log: list[str]


class ListedGame(TypedDict):
    id: str
    level: str
    rules_name: str
    began: str
    is_over: bool
    summary: str


class GameListing(TypedDict):
    games: list[ListedGame]
    levels: dict[str, str]


class Run(TypedDict):
    """A question or a review. The last three keys give its progress while it runs."""

    id: str
    title: str
    experiment: str
    given: dict[str, Any]
    state: Literal["waiting", "running", "stopped", "failed", "finished"]
    has_files: bool
    asked: NotRequired[str]
    rules_name: NotRequired[str]
    game: NotRequired[str]
    folder: NotRequired[str]
    command: NotRequired[str]
    verdict: NotRequired[str]
    error: NotRequired[str]
    warnings: NotRequired[list[str]]
    stage: NotRequired[str]
    share: NotRequired[float | None]
    seconds_left: NotRequired[float | None]


class QuestionChoices(TypedDict):
    styles: dict[str, str]
    tips: dict[str, str]
    can_freeze: bool
    other_rules: dict[str, str]


class LossOfKind(TypedDict):
    name: str
    loss: float


class Losses(TypedDict):
    games: int
    kinds: list[LossOfKind]
    note: str


class ReviewListing(TypedDict):
    reviews: list[Run]
    unreviewed: list[ListedGame]
    losses: Losses


class Verdict(TypedDict):
    grade: str
    text: str
    rows: list[CardRow]


class ReviewStep(TypedDict):
    deal: int
    turn: int
    title: str
    text: list[str]
    rows: list[CardRow]
    chance: float | None
    verdicts: list[Verdict]


class ReviewedGame(TypedDict):
    text: list[str]
    steps: list[ReviewStep]


class Choice(TypedDict):
    value: str
    label: str


class FormField(TypedDict):
    option: str
    label: str
    kind: str
    choices: list[Choice]


class DescribedRules(TypedDict):
    game: str
    preset: str
    set: dict[str, Any]
    options: dict[str, Any]
    sheet: dict[str, list[str]]
    without_effect: list[str]


class ListedRules(TypedDict):
    id: str
    name: str
    whose: NotRequired[str]


class ChosenRules(DescribedRules):
    id: str
    name: str


class RulesListing(TypedDict):
    presets: list[ListedRules]
    kept: list[ListedRules]
    chosen: ChosenRules


class EnteredCards(TypedDict):
    groups: dict[str, list[list[str]]]
    errors: dict[str, str]
    left: dict[str, int]
    sides: int
    wild_melds: bool
    players: int
    has_feet: bool
    has_bonus_threes: bool
    repeats_ranks: bool
