"""`Request`: all that a user asks of one command, checked and typed.

The command line, studies, the browser and the Python functions are all derived from a request's fields. The command
line reads them before it knows which command is wanted, so this module imports nothing that is slow to load.
"""

import functools
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from pydantic.fields import FieldInfo

from simcore.experiments.framework import fields
from simcore.experiments.framework.fields import PlayerName, option
from simcore.inputs.parsing import one_or_many
from simcore.inputs.schemas import Schema, validated
from simcore.messages.errors import BadInput
from simcore.messages.fields import named
from simcore.system.cores import available_cores
from simcore.system.shell import shell_command

if TYPE_CHECKING:
    from simcore.execution.matchup import Terms
    from simcore.rules.loading import Rules

EARLY_STOPPING = ("until_decided", "precision")
GAME_OPTIONS = ("rules", "set", "start_scores", "seed", "games", *EARLY_STOPPING)
"""The shared options that decide which games are played, in the order in which a command line gives them."""
EXECUTION_OPTIONS = ("jobs", "cluster", "out", "keep_games")
"""The shared options that say where games are played and saved. They change no result."""
SHARED_OPTIONS = (*GAME_OPTIONS, *EXECUTION_OPTIONS)


def games_option(meaning: str) -> Any:
    """Declare `games` anew for one command. `meaning` says what it counts there, and its default."""
    return option(None, f"{meaning} Write it like 200000, 2e5 or 200k.", "N")


class Request(Schema):
    """The base of every request, with the options that commands share. A subclass's docstring is its `--help`."""

    what = "a request"
    """In a subclass, this is the name of its command."""
    without: ClassVar[tuple[str, ...]] = ()
    """The shared options that this command does not take. They stay at their defaults."""

    rules: fields.RuleSet = option(
        "classic", "A preset or a TOML file, perhaps with changes: classic:target=3000.", "RULES"
    )
    set: fields.Changes | None = option(None, "Change a rule; may be repeated.", "KEY=VALUE")
    start_scores: fields.Scores | None = option(
        None, "The totals at which games start, the first strategy's first.", "A:B"
    )
    seed: Annotated[int, fields.between(0, 2**63 - 1)] = option(0, "Choose other shuffles.", "S")
    games: fields.Games | None = games_option(
        "The games in each matchup; by default, up to a million in all."
    )
    until_decided: fields.Switch = option(
        False, "Stop at a verdict. With this or --precision, --games is the most to play."
    )
    precision: fields.PercentagePoints | None = option(
        None, "Stop once win rates are known to within P percentage points.", "P"
    )
    jobs: Annotated[int, fields.between(1, 1024)] | None = option(
        None, "The number of threads. [the cores available]", "N"
    )
    cluster: Any = option(None, "Play on this Dask scheduler's workers instead.", "ADDRESS")
    out: fields.FilePath | None = option(
        None, "Save the run and its report here. Repeat the command to resume it.", "DIR"
    )
    keep_games: fields.Switch = option(False, "With --out, also save a row for every game.")

    def __init_subclass__(cls, **options: Any) -> None:
        cls.what = cls.__name__.removesuffix("Request").lower()
        super().__init_subclass__(**options)

    @classmethod
    def example_of(cls, key: str) -> str:
        return f"{key} = {super().example_of(key)}"

    def model_post_init(self, context: Any) -> None:
        if self.keep_games and self.out is None:
            raise BadInput("--keep-games needs a folder to write to. Add --out DIR.")

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        """Return the request with these values, as text or typed, or raise `BadInput` for the first that is wrong."""
        return validated(cls, given)

    @classmethod
    def taken_fields(cls) -> dict[str, FieldInfo]:
        """Return the fields that a user may give: first the command's own, and then the shared ones."""
        own = [name for name in cls.model_fields if name not in SHARED_OPTIONS]
        return {name: cls.model_fields[name] for name in (*own, *SHARED_OPTIONS) if name not in cls.without}

    @classmethod
    def valid_keys(cls) -> list[str]:
        return list(cls.taken_fields())

    @classmethod
    def name_in_messages(cls, key: str) -> str:
        field = cls.model_fields[key]
        is_option = (spelling := fields.spelling_of(field)) and not spelling.is_positional
        return named(key, fields.flags_of(key, field)[0] if is_option else key)

    @property
    def threads(self) -> int:
        """The number of threads for work on this machine."""
        return self.jobs or available_cores()

    @functools.cached_property
    def terms(self) -> "Terms":
        """The rules, the seed and the starting scores, from which matchups are made."""
        from simcore.rules.loading import load_rules

        return self.terms_under(load_rules(self.rules, self.set))

    def terms_under(self, rules: "Rules") -> "Terms":
        """Return the terms with other rules."""
        from simcore.execution.matchup import Terms

        return Terms(rules, self.seed, self.start_scores)

    @property
    def players(self) -> list[PlayerName]:
        """Every strategy or team that it names."""
        return [one for _, value in self for one in one_or_many(value) if isinstance(one, PlayerName)]

    def with_players(self, change: Callable[[str], str]) -> Self:
        """Return a copy in which `change` has been applied to the name of every member of every team."""

        def changed(value: Any) -> Any:
            if isinstance(value, PlayerName):
                return PlayerName("+".join(map(change, value.members)))
            return tuple(map(changed, value)) if isinstance(value, tuple) else value

        return self.model_copy(update={name: changed(getattr(self, name)) for name in self.model_fields_set})

    def command(self, rules: "Rules | None" = None, **as_played: Any) -> str:
        """Return the command line that repeats this request. `as_played` replaces what was asked for, by field.

        The rules and the seed are always spelt out, so that the line does not depend on the defaults.
        """
        rules = rules or self.terms.rules
        totals = self.terms_under(rules).score_of_each_side
        start_scores = ":".join(map(str, totals)) if any(totals) else None
        values = {
            **vars(self),
            "rules": rules.name,
            "set": rules.settings,
            "start_scores": start_scores,
            **as_played,
        }
        words = ["canasta-sim", self.what]
        for name, field in self.taken_fields().items():
            if name not in EXECUTION_OPTIONS and fields.spelling_of(field):
                words += _words(name, field, values[name])
        return shell_command(words)


def _words(name: str, field: FieldInfo, value: Any) -> Iterator[str]:
    """Yield the words of a command line that give a field this value."""
    flag = fields.flags_of(name, field)[0]
    for one in one_or_many(value):
        if one is None or isinstance(one, bool):
            yield from [flag] if one else []
            continue
        text = (
            one.team.label
            if isinstance(one, PlayerName)
            else f"{one:g}"
            if isinstance(one, float)
            else str(one)
        )
        if (fields.spelling_of(field) or fields.Spelling()).is_positional:
            yield text
        elif name == "start_scores":  # Its value may start with a minus sign.
            yield f"{flag}={text}"
        else:
            yield from (flag, text)


class Experiment(Request):
    """A request that the module of the same name in `simcore.experiments` answers, with a result that can be saved."""

    users: ClassVar[str] = "analysts"
    """Under whose heading `--help` lists it: "players", "organisers", "analysts" or "authors"."""
    fewest_games: ClassVar[int] = 1
    can_be_in_study: ClassVar[bool] = True
    resumes_without_out: ClassVar[bool] = False
