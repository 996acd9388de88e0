"""What a user can ask of each command that plays games. This is the one description of their arguments.

A class gives the command its name and its help. A field is an option on the command line, a key in a study and a
keyword in Python. The options that all commands share are the fields of `Request`.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from simcore.experiments.framework.fields import (
    Duration,
    DurationOrZero,
    FilePath,
    Games,
    Player,
    Players,
    Plays,
    RuleSet,
    RuleSets,
    SweptValues,
    Switch,
    Text,
    Texts,
    argument,
    between,
    option,
)
from simcore.experiments.framework.request import (
    EARLY_STOPPING,
    EXECUTION_OPTIONS,
    Experiment,
    Request,
    games_option,
)

_LIST = '["...", "..."]'
_ALL_BUT_SEED_JOBS_AND_OUT = (
    "rules",
    "set",
    "start_scores",
    "games",
    *EARLY_STOPPING,
    "cluster",
    "keep_games",
)
_ALL_BUT_RULES_GAMES_SEED_AND_JOBS = ("start_scores", *EARLY_STOPPING, "cluster", "out", "keep_games")


def _opponents(usually: str) -> Any:
    return option((), f"An opponent; may be repeated. {usually}", "B")


class CompareRequest(Experiment):
    """Which strategy is better, by how much, and why?

    A strategy is a name or a file, then optionally :param=value,param=value. A+B seats two as partners.
    """

    first: Player = argument()
    second: Player = argument()
    per_deal: Switch = option(False, "With --out, also save a row for every deal.", flags=("--keep-deals",))
    per_turn: Switch = option(False, "With --out, also save a row for every turn.", flags=("--keep-turns",))
    per_game: Switch = False
    games: Games | None = games_option("The games to play; by default, 100,000, or 5,000 with --keep-turns.")


class SweepRequest(Experiment):
    """Which setting of one or two parameters is best?

    A rule option may stand where a parameter does.

    \b
    canasta-sim sweep club freeze_at=2..20:2,never --against club
    canasta-sim sweep club freeze_at=4,8,12,never target=3000,5000,8500
    """

    strategy: Player = argument()
    values: SweptValues = argument("PARAM=V,V,...", example="{ freeze_at = [4, 8] }")
    against: Players = _opponents("[the strategy itself]")


class TournamentRequest(Experiment):
    """How do these strategies rank, and who beats whom?"""

    strategies: Players = argument(example=_LIST)


class VariantsRequest(Experiment):
    """What does this house rule do to the game?

    Each rule set is compared with the first. --set changes them all. A change is stated only if two unlike players
    both show it.

    \b
    canasta-sim variants classic classic:hand_size=15
    """

    users = "organisers"
    without = ("rules",)

    rule_sets: RuleSets = argument("RULES RULES...", example=_LIST)
    strategy: Player | None = option(None, "Let this strategy alone play. [both club and expert]", "A")
    weaker: Player = option("greedy", "Its opponent in the measure of skill.", "B")
    each_change: Switch = option(False, "Also try the differences one option at a time.")
    retune: Switch = option(False, "First train expert, or tune --strategy, for each rule set.")
    rank: Text | None = option(None, "Rank the rule sets by this measure, like blowout_rate.", "MEASURE")
    seconds_per_turn: Duration | None = option(None, "How long your players take for a turn. [20]", "S")
    minutes_per_deal: DurationOrZero | None = option(
        None, "How long they take to shuffle, deal and score. [3]", "M"
    )
    time_limit: Duration | None = option(None, "Find how many games last longer than this.", "MINUTES")


class TipsRequest(Experiment):
    """Is this tip true?

    Give a line in words, or the name of a built-in tip. With neither, it tests the usual advice.

    \b
    canasta-sim tips "draw if pile < 5 and we_opened"
    """

    users = "players"

    names: Texts = argument("[LINE | NAME | FILE.toml]...", default=())
    all: Switch = option(False, "Test every tip that applies, not only the main ones.")
    strategy: Players = option((), "Who follows the tips; may be repeated. [club, expert]", "A")
    against: Players = _opponents("[the strategy itself, and greedy]")


class OddsRequest(Experiment):
    """How often does this happen?

    It gives the mean of a condition or an amount over the turns of many games. --facts lists what it may use.

    \b
    canasta-sim odds could_open --when "own_turn == 1 and not we_opened" --by our_minimum
    canasta-sim odds won --when "turn == 1" --by game_lead
    """

    users = "players"
    without = ("until_decided", "keep_games")

    expression: Text | None = argument("EXPRESSION", default=None, example='"took"')
    when: Text | None = option(None, "Count only the turns that meet this condition.", "CONDITION")
    by: Texts = option((), "Split the turns by this column or expression; may be given twice.", "COLUMN")
    strategy: Player = option("expert", "Whose turns to count.", "A")
    against: Player | None = option(None, "Its opponent. [the strategy itself]", "B")
    games: Games | None = games_option("The games to play; by default, 100,000, or 20,000 with expert.")


class PlaybookRequest(Experiment):
    """What is the best short playbook for these rules?

    It starts from the nearest one that comes with canasta-sim, and takes about three minutes.
    """

    users = "players"
    without = ("start_scores", *EARLY_STOPPING, "keep_games")

    size: Annotated[int, between(1, 60)] = option(20, "The most lines that it may have.", "N")
    save: FilePath | None = option(
        None, "Write the playbook to this file, to use as a strategy.", "FILE.toml"
    )
    no_counting: Switch = option(False, "Use no fact that needs a memory for cards.")
    minutes: Duration | None = option(None, "A limit on the time, in place of --games or beside it.", "M")
    games: Games | None = games_option("The games in all; by default, about 12 million under classic.")


class TuneRequest(Experiment):
    """What are the best parameters for these rules?"""

    users = "authors"
    without = EARLY_STOPPING
    fewest_games = 1000

    strategy: Player = argument()
    against: Players = _opponents("The strategy as it starts is always one.")
    params: Texts = option((), "Search only these parameters. [all]", "A,B")
    save: FilePath | None = option(None, "Write the result to this file, to use as a strategy.", "FILE.toml")
    games: Games | None = games_option("The games in all, at least 1,000; by default, 1 million.")


class TrainRequest(Experiment):
    """Teach expert a rule set by self-play.

    If it is stopped, the same command goes on.
    """

    users = "authors"
    without = ("start_scores", *EARLY_STOPPING, "keep_games")
    resumes_without_out = True

    save: FilePath = option(..., "Write the net to this file, to use as a strategy.", "FILE.npz")
    start: Text = option("nearest", "The net to start from: nearest, nothing or a file.", "NET", ("--from",))
    minutes: Duration | None = option(None, "A limit on the time, in place of --games or beside it.", "M")
    games: Games | None = games_option("The games of self-play; by default, 200,000.")


class AdviseRequest(Experiment):
    """What should I play here?

    \b
    canasta-sim advise --hand "A Q 777 5555 444" --pile "9 K 6" --their-melds JJJ2 --drawn
    """

    users = "players"
    without = _ALL_BUT_SEED_JOBS_AND_OUT
    can_be_in_study = False

    position: Any = argument("[POSITION.toml | GAMES.jsonl]", default=None)
    tries: Plays = option((), "Also try this play, like 'lay KKK, discard 4'.", "PLAY", ("--try",))
    strategy: Player = option("expert", "The strategy that plays on in every seat.", "A")
    rollouts: Annotated[int, between(2, 1_000_000)] | None = option(
        None,
        "How often to play out each leading play. [about a second's worth]",
        "N",
        ("--rollouts", "--games"),
    )
    keys: Mapping[str, Any] = {}
    """Any keys of a position, such as `hand`. The rules are among them, since a position may bring its own."""

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        own = {name: value for name, value in given.items() if name in cls.taken_fields()}
        keys = {name: value for name, value in given.items() if name not in own and value is not None}
        return super().read({"keys": keys, **own})


class ReviewRequest(Experiment):
    """Which moves of this game were mistakes, and what did each cost?

    Each decision is judged from what that seat could know. `replay --json` and `serve` write such records.
    """

    users = "players"
    without = _ALL_BUT_SEED_JOBS_AND_OUT
    can_be_in_study = False

    record: Any = argument("GAMES.jsonl")
    game: Text | None = option(None, "In a file of several games, which one. [the first]", "K")
    seat: Text | None = option(None, "Review only this seat, counted from 0. [all]", "N")


class LeaksRequest(Experiment):
    """Which kind of decision costs this strategy most?

    It plays the same decks again with expert making one kind of decision at a time.
    """

    users = "authors"
    without = ("keep_games",)
    can_be_in_study = False

    strategy: Player = argument()
    against: Player | None = option(None, "Its opponent. [expert]", "B")
    games: Games | None = games_option("The games in each of six matchups; by default, 6,000.")


class GuideRequest(Experiment):
    """How should one play under these rules?

    With --out DIR it writes a handout to print, DIR/guide.html. It takes about a minute.
    """

    users = "players"
    without = ("start_scores", *EARLY_STOPPING, "keep_games")
    can_be_in_study = False

    games: Games | None = games_option("The games for each tip; by default, as many as fit the time.")


class LessonRequest(Experiment):
    """Which hands would teach a class this theme?

    A theme is a name or a condition over the facts. With --out DIR it writes DIR/lesson.html, to print or to play
    through on screen.

    \b
    canasta-sim lesson when-to-go-out --out class
    canasta-sim lesson "frozen and pile >= 8" --hands 4 --out class
    """

    users = "players"
    without = ("start_scores", "games", *EARLY_STOPPING, "cluster", "keep_games")
    can_be_in_study = False

    theme: Text = argument("THEME")
    hands: Annotated[int, between(1, 30)] = option(6, "How many hands to deal.", "N")


EXPERIMENTS = {request.what: request for request in Experiment.__subclasses__()}
"""The request of each experiment, by the name of its command."""


# The commands below play games too, but save no result of their own.


class ReplayRequest(Request):
    """What happened in that game of a comparison?

    Give the comparison's strategies, rules, seed and starting scores. With --json, each game is one line that
    `verify` and `review` can read. With --out, a web page steps through the game.
    """

    without = ("games", *EARLY_STOPPING, *EXECUTION_OPTIONS)

    first: Player = argument()
    second: Player = argument()
    game: Text | None = option(None, "The game's number, from 0, or a range K-L. [0]", "K")


class RunRequest(Request):
    """Run a file of experiments as one batch."""

    without = ("rules", "set", "start_scores", "seed", *EARLY_STOPPING)

    path: FilePath = argument("STUDY.toml")
    games: Games | None = games_option(
        "For a quick trial, the games to play in place of each experiment's own."
    )


class BenchRequest(Request):
    """How fast is this machine?"""

    without = _ALL_BUT_RULES_GAMES_SEED_AND_JOBS

    strategy: Player = argument(default="greedy")
    games: Games | None = games_option("The games to play; by default, 100,000.")


class CheckRequest(Request):
    """Look for illegal moves, unrepeatable play and idle parameters."""

    without = _ALL_BUT_RULES_GAMES_SEED_AND_JOBS

    strategy: Player = argument()
    rules: RuleSet = option(None, "Check under these rules only. [every preset that it claims]", "RULES")
    games: Games | None = games_option("The games in each trial; by default, 1,000.")


class EnvironmentRequest(Request):
    """The terms of a `BatchEnv`."""

    without = ("games", *EARLY_STOPPING, "cluster", "out", "keep_games")
