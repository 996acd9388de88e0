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


class SeatCards(TypedDict):
    """One player's cards. Each has a name such as `K:5`. Those that lie face down are only counted."""

    hand: list[str]
    hand_size: int
    packet: list[str]
    """The talon or the foot."""
    packet_size: int


class Meld(TypedDict):
    rank: str
    name: str
    cards: list[str]
    canasta: str


class SideCards(TypedDict):
    melds: list[Meld]
    threes: list[str]


class Scene(TypedDict):
    """Where every card lies at one moment."""

    seats: list[SeatCards]
    sides: list[SideCards]
    pile: list[str]
    freezer: str | None
    """The card of the pile that lies crosswise."""
    stock: int
    seat: int
    """The seat that has just played, or that is to play."""
    says: str
    source: str
    """Where the cards that have just moved came from, such as `stock` or `hand 2`."""
    target: str
    backs: int
    """How many cards have moved face down."""


class Side(TypedDict):
    name: str
    total: int
    """Its score before this deal."""
    minimum: int


class Seating(TypedDict):
    """What stays the same throughout a deal."""

    title: str
    about: str
    names: list[str]
    sides: list[Side]
    packet_name: str
    closes_at_seven: bool
    take_cards: int
    """The most cards that a take brings, or 0 if it brings the whole pile."""


class Opening(TypedDict):
    points: int
    minimum: int


class SheetRow(TypedDict):
    name: str
    points: list[int]
    counts: list[int]
    """For each side, how many canastas or threes earned those points. It is empty for other rows."""
    is_sum: bool


class DealSheet(TypedDict):
    """How a deal ended, and its score."""

    ending: str
    rows: list[SheetRow]


class PadRow(TypedDict):
    """A finished deal on the game's score pad."""

    deal: int
    points: list[int]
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
    decision: int
    """This number stays the same for as long as a hint holds."""
    deal: int
    is_replay: bool
    seating: Seating
    notes: list[str]
    scene: Scene
    lead_up: list[Scene]
    """The moments since the page last showed the game."""
    new_cards: list[str]
    set_out: list[str]
    can_take: bool
    can_take_back: bool
    may_keep_three: bool
    opening: Opening | None
    notice: str
    """Why the turn could not end as it stands, or which cards have come back to the hand."""
    log: list[str]
    finished_turns: int
    """How many lines of the log are complete."""
    sheet: DealSheet | None
    pad: list[PadRow]
    warning: Help | None


class Places(TypedDict):
    """Where some chosen cards may go."""

    ranks: list[str]
    pile: bool


class OpenDeal(TypedDict):
    """A finished deal with all cards face up."""

    seating: Seating
    scenes: list[Scene]
    turn_starts: list[int]
    sheet: DealSheet


class SameCards(TypedDict):
    """What was scored with the cards of one deal: a row for each attempt, with a figure for each side."""

    rows: list[SheetRow]


class ListedGame(TypedDict):
    id: str
    level: str
    rules_name: str
    began: str
    is_over: bool
    is_replay: bool
    summary: str


class GameListing(TypedDict):
    games: list[ListedGame]
    levels: dict[str, str]
    own_players: dict[str, str]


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
    names: NotRequired[dict[str, str]]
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
    players: dict[str, str]
    """The built-in players and then the user's own, by their identifiers."""
    followers: dict[str, str]
    """The players who can follow a tip, or whose turns can be counted."""
    tips: dict[str, str]
    themes: dict[str, str]
    can_freeze: bool
    other_rules: dict[str, str]


class MenuFact(TypedDict):
    name: str
    group: str
    says: str
    denied: str
    """For a fact that is true or false, its words when it is false. For a number it is empty."""


class MenuAction(TypedDict):
    action: str
    says: str
    topic: str
    facts: list[MenuFact]


class Menus(TypedDict):
    actions: list[MenuAction]
    of_a_turn: list[MenuFact]
    of_a_hand: list[MenuFact]


class OwnLine(TypedDict):
    text: str
    says: str


class OwnPlayer(TypedDict):
    id: str
    name: str
    base: str
    lines: list[OwnLine]


class PlayersListing(TypedDict):
    players: list[OwnPlayer]
    bases: dict[str, str]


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
