"""Read tips. A tip is a line in words, or else two settings of a strategy that differ in one habit."""

import contextlib
import importlib.metadata
from pathlib import Path
from typing import Annotated, Any, cast

from pydantic import AfterValidator, BeforeValidator, Field

from simcore.experiments.framework.fields import Scores
from simcore.inputs.parsing import choose, yes_or_no
from simcore.inputs.schemas import Schema, Settings, validated
from simcore.inputs.toml_files import read_toml
from simcore.messages.errors import BadInput, errors_about
from simcore.messages.text import printable
from simcore.plugins.importing import import_entry_point
from simcore.plugins.playbook_file import with_typed_lines
from simcore.plugins.strategy import Strategy
from simcore.rules.loading import Rules
from simcore.rules.options import GAME_NAMES, Options, allowed_values

ENTRY_POINT_GROUP = "canasta_sim.tips"
"""A package offers tips under this group of entry points, each written `package:file.toml`."""
_Text = Annotated[str, BeforeValidator(str)]


def _not_empty(value: Any) -> Any:
    if not value:
        raise BadInput("It is empty. Every tip needs a name, follow and instead.")
    return value


def _option_values(given: dict[str, Any]) -> dict[str, Any]:
    return {
        name: _value_in_either_game(choose(name, Options.model_fields, "an option"), value)
        for name, value in given.items()
    }


def _value_in_either_game(name: str, value: Any) -> Any:
    if name == "game":
        return choose(value, GAME_NAMES, "a game")
    in_canasta, in_hand_and_foot = (cast(Any, allowed_values(name, game).func) for game in GAME_NAMES)
    with contextlib.suppress(BadInput):
        return in_hand_and_foot(value)
    return in_canasta(value)


class Tip(Schema):
    """One piece of advice, as the parameters of a strategy that follows it and of one that does not."""

    what = "a tip"

    name: Annotated[_Text, AfterValidator(_not_empty)] = Field(examples=['name = "freeze-early"'])
    says: _Text = ""
    follow: Annotated[Settings, AfterValidator(_not_empty)] = Field(examples=["follow = { freeze_at = 4 }"])
    instead: Annotated[Settings, AfterValidator(_not_empty)] = Field(
        examples=["instead = { freeze_at = 10 }"]
    )
    both: Settings = Field(default={}, examples=["both = { freeze_melds = 1 }"])
    """Values for both settings, where the habit needs them in order to matter."""
    when: Annotated[Settings, AfterValidator(_option_values)] = Field(
        default={}, examples=['when = { threes = "classic" }']
    )
    """The values that rule options must have for the tip to apply."""
    main: Annotated[bool, BeforeValidator(yes_or_no)] = False
    """Whether it is tested when the user names no tip."""
    start_scores: Scores | None = None
    note: _Text = ""

    @property
    def parameters(self) -> set[str]:
        """The parameters that a strategy needs in order to test this tip."""
        return {*self.follow, *self.instead, *self.both}

    def players(self, player: Strategy) -> tuple[Strategy, Strategy]:
        """Return a strategy as it follows the tip, and as it does not."""
        with errors_about(f"The tip {printable(self.name)}"):
            return player.with_values({**self.both, **self.follow}), player.with_values(
                {**self.both, **self.instead}
            )

    def applies(self, options: Options) -> bool:
        """Return whether the tip is meant for these rules."""
        return all(getattr(options, name) == value for name, value in self.when.items())


class LineTip(Tip):
    """A tip in words. Its name is its line, which a strategy either follows or lacks."""

    follow: Settings = Field(default={})
    instead: Settings = Field(default={})

    def players(self, player: Strategy) -> tuple[Strategy, Strategy]:
        return with_typed_lines(player, [self.name]), player


def tip_in_words(typed: str, player: Strategy, rules: Rules) -> LineTip:
    """Return the tip of a line that a user typed. It may use the player's parameters."""
    line = with_typed_lines(player, [typed]).lines(rules)[0]
    return LineTip(name=line.text, says=line.says(player.line_values(rules)))


class _TipsFile(Schema):
    what = "a file of tips"
    advice_on_unknown_key = "Start each tip with a line [[tip]]."

    tip: list[Any] = Field(examples=["[[tip]] on a line of its own, above each tip"])


def read_tips(path: Path) -> list[Tip]:
    """Return the tips in a TOML file."""
    table = read_toml(path)
    with errors_about(str(path)):
        return [validated(Tip, tip) for tip in validated(_TipsFile, table).tip]


def built_in_tips() -> list[Tip]:
    """Return the tips of every installed package."""
    entries = sorted(importlib.metadata.entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name)
    files = [Path(import_entry_point(entry).__file__ or "").with_name(entry.attr) for entry in entries]
    return [tip for file in dict.fromkeys(files) for tip in read_tips(file)]
