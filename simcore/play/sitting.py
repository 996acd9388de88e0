"""`Sitting`: one game of a person against bots, with how it was set up, in a form that can be stored."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from simcore.cards.kinds import SYMBOLS
from simcore.cards.melds import Melds, groups
from simcore.cards.packed import ONE_DIGIT, Tally
from simcore.engine.state import Action
from simcore.experiments.framework.net_trials import net_trial_note, trusted_adviser
from simcore.inputs.parsing import choose, number_in_range
from simcore.messages.errors import BadInput
from simcore.notation.melds import as_melds, read_groups
from simcore.play.game_in_play import GameInPlay
from simcore.play.person import SEAT, Person
from simcore.plugins.loading import load_strategy
from simcore.rules.loading import Rules
from simcore.upgrades.games import stored_rules

FORMAT = 1
_ONWARD = ">"
LEVELS = ("greedy", "club", "expert", "master")


@dataclass(frozen=True)
class Setup:
    """What is fixed when a game begins. A stored game has these fields by name."""

    rules: str
    """The name of a preset."""
    set: dict[str, Any]
    rules_name: str
    level: str
    partner_asks: bool
    seed: int
    began: str

    def load_rules(self) -> Rules:
        return stored_rules(self.rules, self.set)


class Sitting:
    """A person's game. `stored` gives the plain data from which it can be made again."""

    def __init__(self, stored: dict[str, Any]) -> None:
        if stored["format"] > FORMAT:
            raise BadInput("This game was saved by a later canasta-sim. Upgrade it to go on.")
        self.setup = Setup(**stored["setup"])
        rules = self.setup.load_rules()
        if self.setup.level not in LEVELS:
            raise BadInput(f"The other players must be one of {', '.join(LEVELS)}.")
        bot = load_strategy(self.setup.level)
        self.adviser, caution, _ = trusted_adviser(load_strategy("expert"), rules, "every hint")
        self.notes = [note for note in (caution, net_trial_note(bot, rules)) if note]
        """What to say of the strength of the bots and of the hints under these rules."""

        asks = self.setup.partner_asks and "ask_partner" in bot.plugin.parameters
        partner = bot.with_values({"ask_partner": True}) if asks else bot
        sides = rules.options.sides
        lineup = [partner if seat % sides == SEAT else bot for seat in range(rules.options.players)]
        lineup[SEAT] = self.adviser

        def melds(written: list[str]) -> Melds:
            return _read_laid(written, rules.options.wild_melds)

        actions = (Action(melds(laid), choice) for laid, choice in stored["actions"])
        self.play = GameInPlay(rules, lineup, self.setup.seed, actions)
        self.person = Person(self.play, [melds(laid) for laid in stored["set_out"]])
        self.changes: int = stored["changes"]
        """How often it has changed, by which a page can tell that it shows the game as it now stands."""
        self.person.go_on(with_bots=False)

    @staticmethod
    def new(setup: Setup) -> "Sitting":
        return Sitting({"format": FORMAT, "setup": asdict(setup), "actions": [], "set_out": [], "changes": 0})

    def stored(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "setup": asdict(self.setup),
            "actions": [[_written(action.laid), int(action.choice)] for action in self.play.actions],
            "set_out": list(map(_written, self.person.set_out)),
            "changes": self.changes,
        }


def _written(laid: Melds) -> list[str]:
    """Return the groups of cards that are laid. An entry such as `K>1` gives a count of `Melds.onward`."""
    onward = laid.onward.counts
    return [*groups(laid), *(f"{SYMBOLS[rank]}{_ONWARD}{onward.count(rank)}" for rank in onward.kinds)]


def _read_laid(written: list[str], wild_melds: bool) -> Melds:
    laid = as_melds(read_groups([group for group in written if _ONWARD not in group], wild_melds))
    for rank, _, count in (entry.partition(_ONWARD) for entry in written if _ONWARD in entry):
        onward = Tally.of(
            SYMBOLS.index(choose(rank, SYMBOLS, "a rank")), number_in_range(count, 0, ONE_DIGIT)
        )
        laid = replace(laid, onward=laid.onward + onward)
    return laid
