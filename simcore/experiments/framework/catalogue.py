"""The one description of each experiment: its name, its arguments and its help.

The command line makes its commands from this, a study checks its keys against it, and a saved run finds its reader
through it. The Python functions spell out the same arguments, and a test holds them to this description.
"""

from dataclasses import replace

from simcore.experiments.framework.description import REQUIRED, Argument, Experiment, Kind

# The options that decide an experiment's games.

RULES = Argument(
    "rules",
    Kind.RULES,
    "A preset or a TOML file, perhaps with changes: classic:target=3000.",
    "classic",
    "RULES",
)
SET = Argument(
    "set", Kind.SETTINGS, "Change a rule; may be repeated.", metavar="KEY=VALUE", example="target=3000"
)
GAMES = Argument("games", Kind.COUNT, metavar="N", limits=(1, 10**12))
PRECISION = Argument(
    "precision",
    Kind.PERCENTAGE_POINTS,
    "Stop once win rates are known to within P percentage points.",
    metavar="P",
)
UNTIL_DECIDED = Argument(
    "until_decided",
    Kind.SWITCH,
    "Stop at a verdict. With this or --precision, --games is the most to play.",
    False,
)
SEED = Argument("seed", Kind.COUNT, "Choose other shuffles.", 0, "S", limits=(0, 2**63 - 1))
START_SCORES = Argument(
    "start_scores", Kind.SCORES, "The totals at which games start, the first strategy's first.", metavar="A:B"
)
OPTIONS = (RULES, SET, GAMES, PRECISION, UNTIL_DECIDED, SEED, START_SCORES)

# The options that change no result.

JOBS = Argument(
    "jobs", Kind.COUNT, "The number of threads. [the cores available]", metavar="N", limits=(1, 1024)
)
CLUSTER = Argument(
    "cluster", Kind.AS_GIVEN, "Play on this Dask scheduler's workers instead.", metavar="ADDRESS"
)
OUT = Argument(
    "out", Kind.PATH, "Save the run and its report here. Repeat the command to resume it.", metavar="DIR"
)
KEEP_GAMES = Argument("keep_games", Kind.SWITCH, "With --out, also save a row for every game.", False)
PAGE_FOLDER = Argument("out", Kind.PATH, "Also write it as a web page, DIR/report.html.", metavar="DIR")
EXECUTION_OPTIONS = (JOBS, CLUSTER, OUT, KEEP_GAMES)


def games(meaning: str) -> Argument:
    """Return the `games` option with the help for one command. `meaning` says what it counts, and its default."""
    return replace(GAMES, help=f"{meaning} Write it like 200000, 2e5 or 200k.")


def _with_stopping(games_meaning: str) -> tuple[Argument, ...]:
    """Return every shared option, for an experiment that can stop early."""
    return tuple(games(games_meaning) if option is GAMES else option for option in OPTIONS)


def _positional(name: str, kind: Kind, metavar: str | None = None, is_list: bool = False) -> Argument:
    return Argument(name, kind, default=REQUIRED, metavar=metavar, is_list=is_list, is_positional=True)


def _against(default_in_words: str) -> Argument:
    return Argument(
        "against", Kind.TEAM, f"An opponent; may be repeated. {default_in_words}", (), "B", is_list=True
    )


def cards(name: str, help: str) -> Argument:
    """Return an argument that holds cards or melds."""
    return Argument(name, Kind.CARDS, help, metavar="CARDS")


def _position_key(name: str, metavar: str, help: str) -> Argument:
    return Argument(name, Kind.AS_GIVEN, help, metavar=metavar)


_EACH_MATCHUP = "The games in each matchup; by default, about a million in all."

COMPARE = Experiment(
    "compare",
    """Which strategy is better, by how much, and why?

    A strategy is a name or a file, then optionally :param=value,param=value. A+B seats two as partners.
    """,
    [
        _positional("first", Kind.TEAM),
        _positional("second", Kind.TEAM),
        Argument(
            "per_deal",
            Kind.SWITCH,
            "With --out, also save a row for every deal.",
            False,
            flags=("--keep-deals",),
        ),
    ],
    _with_stopping("The games to play; by default, 100,000."),
    EXECUTION_OPTIONS,
)

SWEEP = Experiment(
    "sweep",
    """Which setting of one or two parameters is best?

    A rule option may stand where a parameter does.

    \b
    canasta-sim sweep club freeze_at=2..20:2,never --against club
    canasta-sim sweep club freeze_at=4,8,12,never target=3000,5000,8500
    """,
    [
        _positional("strategy", Kind.STRATEGY),
        replace(_positional("values", Kind.SETTINGS, "PARAM=V,V,..."), example="freeze_at=4,8"),
        _against("[the strategy itself]"),
    ],
    _with_stopping(_EACH_MATCHUP),
    EXECUTION_OPTIONS,
)

TOURNAMENT = Experiment(
    "tournament",
    "How do these strategies rank, and who beats whom?",
    [_positional("strategies", Kind.TEAM, is_list=True)],
    _with_stopping(_EACH_MATCHUP),
    EXECUTION_OPTIONS,
)

VARIANTS = Experiment(
    "variants",
    """What does this house rule do to the game?

    Each rule set is compared with the first. --set changes them all. A change is stated only if two unlike players
    both show it.

    \b
    canasta-sim variants classic classic:hand_size=15
    """,
    [
        _positional("rule_sets", Kind.RULES, "RULES RULES...", is_list=True),
        Argument(
            "strategy", Kind.STRATEGY, "Let this strategy alone play. [both club and expert]", None, "A"
        ),
        Argument(
            "rank", Kind.TEXT, "Rank the rule sets by this measure, like blowout_rate.", None, "MEASURE"
        ),
        Argument("weaker", Kind.TEAM, "Its opponent in the measure of skill.", "greedy", "B"),
        Argument("each_change", Kind.SWITCH, "Also try the differences one option at a time.", False),
        Argument("retune", Kind.SWITCH, "First train expert, or tune --strategy, for each rule set.", False),
        Argument(
            "time_limit", Kind.DURATION, "Find how many games last longer than this.", metavar="MINUTES"
        ),
        Argument(
            "seconds_per_turn", Kind.DURATION, "How long your players take for a turn. [20]", metavar="S"
        ),
        Argument(
            "minutes_per_deal",
            Kind.DURATION,
            "How long they take to shuffle, deal and score. [3]",
            metavar="M",
            allows_zero=True,
        ),
    ],
    [option for option in _with_stopping(_EACH_MATCHUP) if option is not RULES],
    EXECUTION_OPTIONS,
)

TIPS = Experiment(
    "tips",
    "Is the usual advice true?",
    [
        replace(_positional("names", Kind.TEXT, "[NAME | FILE.toml]...", is_list=True), default=()),
        Argument("all", Kind.SWITCH, "Test every tip that applies, not only the main ones.", False),
        Argument(
            "strategy",
            Kind.STRATEGY,
            "Who follows the tips; may be repeated. [club, expert]",
            (),
            "A",
            is_list=True,
        ),
        _against("[the strategy itself, and greedy]"),
    ],
    _with_stopping(_EACH_MATCHUP),
    EXECUTION_OPTIONS,
)

TUNE = Experiment(
    "tune",
    "What are the best parameters for these rules?",
    [
        _positional("strategy", Kind.STRATEGY),
        _against("The strategy as it starts is always one."),
        Argument("params", Kind.TEXT, "Search only these parameters. [all]", (), "A,B", is_list=True),
        Argument(
            "save", Kind.PATH, "Write the result to this file, to use as a strategy.", metavar="FILE.toml"
        ),
    ],
    [RULES, SET, games("The games in all, at least 1,000; by default, 2 million."), SEED, START_SCORES],
    EXECUTION_OPTIONS,
    fewest_games=1000,
    after_saving="The strategy is saved in",
)

TRAIN = Experiment(
    "train",
    """Teach expert a rule set by self-play.

    If it is stopped, the same command goes on.
    """,
    [
        Argument(
            "save", Kind.PATH, "Write the net to this file, to use as a strategy.", REQUIRED, "FILE.npz"
        ),
        Argument(
            "start",
            Kind.TEXT,
            "The net to start from: nearest, nothing or a file.",
            "nearest",
            "NET",
            flags=("--from",),
        ),
        Argument(
            "minutes", Kind.DURATION, "A limit on the time, in place of --games or beside it.", metavar="M"
        ),
    ],
    [RULES, SET, games("The games of self-play; by default, 200,000."), SEED],
    [JOBS, CLUSTER, OUT],
    after_saving="The strategy is saved in",
    resumes_without_out=True,
)

HAS_MELDED = Argument(
    "has_melded",
    Kind.YES_OR_NO,
    "Whether this player laid cards in an earlier turn. [yes if the side has melds]",
    metavar="YES|NO",
)

JUST_OPENED = Argument("just_opened", Kind.SWITCH, "This is the player's first turn since a partner opened.")

ADVISE = Experiment(
    "advise",
    """What should I play here?

    \b
    canasta-sim advise --hand "A Q 777 5555 444" --pile "9 K 6" --their-melds JJJ2 --drawn
    """,
    [
        Argument("position", Kind.AS_GIVEN, metavar="[POSITION.toml | GAMES.jsonl]", is_positional=True),
        cards("hand", "Your cards. Nothing else is required."),
        Argument(
            "drawn", Kind.SWITCH, "You have drawn. Without this, the question is whether to take the pile."
        ),
        cards("melds", "Your side's melds, like 'KKK2 999'."),
        cards("their_melds", "The other side's melds. Separate several sides with /."),
        cards("pile", "The pile from the bottom to the top, with ? for a card that you have forgotten."),
        _position_key("score", "N", "Your side's total when the deal began. [0]"),
        _position_key("their_score", "N", "Their total; for several sides, like 900:1500. [0]"),
        HAS_MELDED,
        JUST_OPENED,
        _position_key("stock", "N", "The number of cards left in the stock."),
        _position_key(
            "hand_sizes", "N,N,N", "The other players' hand sizes in order of play, with ? if unknown."
        ),
        _position_key("talon_sizes", "N,N,N", "The sizes of the talons that wait for their next turns."),
        cards("threes", "The bonus threes that your side has tabled."),
        cards("their_threes", "The bonus threes that the other side has tabled."),
        cards("known", "Cards known to be in the others' hands, in order of play, like 'KK / / 9'."),
        cards("shown", "Cards in your hand that the others saw you pick up."),
        cards(
            "discarded",
            "Each player's discards in this deal, yours first and the latest last, like '4 5 / 9 / K / 6'.",
        ),
        _position_key(
            "history",
            "TURNS",
            "Each player's latest turns, yours first, like 'left K of 3 threw 9, took Q of 5 laid QQQ threw 4 / ...'.",
        ),
        _position_key("others_melded", "YES,NO,NO", "Whether each other player has laid cards himself."),
        _position_key("deals_played", "N", "The number of deals of this game that are over. [0]"),
        _position_key("game", "K", "In a file of game records, which game. [the first]"),
        _position_key("deal", "N", "Which deal of the game or of the record this is, from 1. [1]"),
        _position_key("turn", "N", "In that deal, which turn, as replay numbers it."),
        Argument(
            "tries",
            Kind.AS_GIVEN,
            "Also try this play, like 'lay KKK, discard 4'.",
            (),
            "PLAY",
            True,
            flags=("--try",),
        ),
        Argument("strategy", Kind.STRATEGY, "The strategy that plays on in every seat.", "expert", "A"),
        Argument(
            "rollouts",
            Kind.COUNT,
            "How often to play out each leading play. [about a second's worth]",
            metavar="N",
            flags=("--rollouts", "--games"),
            limits=(2, 1_000_000),
        ),
        # The rules are keys of the position, since a position's file or a record may bring its own.
        _position_key("rules", "RULES", f"{RULES.help} [classic]"),
        SET,
    ],
    [SEED],
    [JOBS, OUT],
    can_be_in_study=False,
)

REVIEW = Experiment(
    "review",
    """Which moves of this game were mistakes, and what did each cost?

    Each decision is judged from what that seat could know. `replay --json` and `serve` write such records.
    """,
    [
        _positional("record", Kind.AS_GIVEN, "GAMES.jsonl"),
        _position_key("game", "K", "In a file of several games, which one. [the first]"),
        _position_key("seat", "N", "Review only this seat, counted from 0. [all]"),
    ],
    [SEED],
    [JOBS, OUT],
    can_be_in_study=False,
)

LEAKS = Experiment(
    "leaks",
    """Which kind of decision costs this strategy most?

    It plays the same decks again with expert making one kind of decision at a time.
    """,
    [
        _positional("strategy", Kind.STRATEGY),
        Argument("against", Kind.TEAM, "Its opponent. [expert]", None, "B"),
    ],
    _with_stopping("The games in each of six matchups; by default, 6,000."),
    [JOBS, CLUSTER, OUT],
    can_be_in_study=False,
)

GUIDE = Experiment(
    "guide",
    """How should one play under these rules?

    With --out DIR it writes a handout to print, DIR/guide.html. It takes about three minutes.
    """,
    [],
    [RULES, SET, games("The games for each tip; by default, as many as fit the time."), SEED],
    [JOBS, CLUSTER, OUT],
    can_be_in_study=False,
)

EXPERIMENTS = {
    experiment.name: experiment
    for experiment in (COMPARE, SWEEP, TOURNAMENT, VARIANTS, TIPS, TUNE, TRAIN, ADVISE, REVIEW, LEAKS, GUIDE)
}
