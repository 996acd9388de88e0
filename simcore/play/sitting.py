"""`Sitting`: one game of a person against bots, with how it was set up, in a form that can be stored."""

import functools
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from pydantic import TypeAdapter

from simcore.cards.kinds import SYMBOLS
from simcore.cards.melds import Melds, groups
from simcore.cards.packed import ONE_DIGIT, Tally
from simcore.engine.game import totals_of
from simcore.engine.state import Action, Game, Phase
from simcore.experiments.framework.net_trials import net_trial_note, trusted_adviser
from simcore.inputs.parsing import choose, number_in_range
from simcore.messages.errors import BadInput
from simcore.notation.logs import DealLog
from simcore.notation.melds import as_melds, read_groups
from simcore.play.game_in_play import FIRST_DEAL, GameInPlay, Start
from simcore.play.moments import Moment, moments_of_dealing, moments_of_turn, with_cards_set_out
from simcore.play.person import SEAT, Person
from simcore.playbooks.lines import read_line
from simcore.plugins.loading import load_strategy
from simcore.plugins.strategy import Strategy
from simcore.rules.loading import Rules
from simcore.upgrades.games import stored_rules

FORMAT = 1
_ONWARD = ">"
LEVELS = ("greedy", "club", "expert", "master")
OWN_BASES = ("plain", "greedy", "club", "expert")


@dataclass(frozen=True)
class OwnPlayer:
    """A player that a person has put together: lines that stand on top of a built-in strategy."""

    name: str
    base: str
    lines: tuple[str, ...]

    def load(self) -> Strategy:
        base = load_strategy(choose(self.base, OWN_BASES, "a player to build on"))
        return base.with_lines([read_line(line) for line in self.lines])


@dataclass(frozen=True)
class Replayed:
    """The deal of an earlier game that is played again, with the same cards."""

    start: Start
    points: tuple[int, ...]
    """What each side scored the first time."""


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
    opponent: OwnPlayer | None = None
    """The player in the other sides' seats, if that is not the bot of this level."""
    replays: Replayed | None = None

    def load_rules(self) -> Rules:
        return stored_rules(self.rules, self.set)


_SETUP = TypeAdapter(Setup)


class Sitting:
    """A person's game. `stored` gives the plain data from which it can be made again."""

    def __init__(self, stored: dict[str, Any]) -> None:
        if stored["format"] > FORMAT:
            raise BadInput("This game was saved by a later canasta-sim. Upgrade it to go on.")
        setup = self.setup = _SETUP.validate_python(stored["setup"])
        rules = setup.load_rules()
        if setup.level not in LEVELS:
            raise BadInput(f"The other players must be one of {', '.join(LEVELS)}.")
        bot = load_strategy(setup.level)
        self.adviser, caution, _ = trusted_adviser(load_strategy("expert"), rules, "every hint")
        self.notes = [note for note in (caution, net_trial_note(bot, rules)) if note]
        """What to say of the strength of the bots and of the hints under these rules."""

        opponent, sides = setup.opponent.load() if setup.opponent else bot, rules.options.sides
        lineup = [bot if seat % sides == SEAT else opponent for seat in range(rules.options.players)]
        lineup[SEAT] = self.adviser

        def melds(written: list[str]) -> Melds:
            return _read_laid(written, rules.options.wild_melds)

        actions = (Action(melds(laid), choice) for laid, choice in stored["actions"])
        self.play = GameInPlay(
            rules, lineup, setup.seed, actions, setup.replays.start if setup.replays else FIRST_DEAL
        )
        self.person = Person(self.play, [melds(laid) for laid in stored["set_out"]], setup.partner_asks)
        self.wishes: dict[str, dict[str, str]] = stored.get("wishes", {})
        """Which of several like cards the person chose, by deal and turn."""
        self.changes: int = stored["changes"]
        """How often it has changed, by which a page can tell that it shows the game as it now stands."""
        self._finished: tuple[int, list[list[Moment]]] = (0, [])
        """The number of the latest deal, and the moments of its dealing and of its finished turns."""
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
            "wishes": self.wishes,
            "changes": self.changes,
        }

    @property
    def is_over(self) -> bool:
        """Whether nothing is left to play. A deal that is played again has no next deal."""
        return self.play.phase == (Phase.SCORE if self.setup.replays else Phase.GAME_OVER)

    # The cards on the table.

    def wish(self, cards: Mapping[str, str]) -> None:
        """Note where the person puts each of these cards, so that they move, and not others like them."""
        key = self._turn_key(len(self.play.turns))
        earlier = {name: place for name, place in self.wishes.get(key, {}).items() if name not in cards}
        self.wishes[key] = {**earlier, **cards}

    def _turn_key(self, turns_before: int) -> str:
        return f"{self.play.game.table.deal_number}.{turns_before + 1}"

    def moments(self) -> list[list[Moment]]:
        """Return the moments of the latest deal: those of its dealing, and then those of each turn so far."""
        play, deal = self.play, self.play.game.table.deal_number
        if self._finished[0] != deal:
            self._finished = (
                deal,
                [moments_of_dealing(play.log.deals[-1].start, f"{self.setup.seed}.{deal}")],
            )
        moments = self._finished[1]

        def of_next_turn(pauses: list[Game]) -> list[Moment]:
            wishes = self.wishes.get(self._turn_key(len(moments) - 1), {})
            return moments_of_turn(moments[-1][-1].layout, pauses, wishes)

        for pauses in play.turns[len(moments) - 1 :]:
            moments.append(of_next_turn(pauses))
        return [*moments, of_next_turn([*play.pauses, play.game])] if play.pauses else [*moments]

    def table_now(self, latest: Moment) -> Moment:
        """Return the table after the latest moment, with the cards that the person has set out."""
        wishes = self.wishes.get(self._turn_key(len(self.play.turns)), {})
        return with_cards_set_out(latest.layout, self.play.game, self.person.on_show, wishes)

    # Finished deals.

    def log_of(self, deal: int) -> DealLog:
        log = next((log for log in self.play.log.deals if log.start.table.deal_number == deal), None)
        if log is None or not log.scores:
            raise BadInput("Only a deal that has ended can be looked through or played again.")
        return log

    def setup_to_replay(self, deal: int) -> Setup:
        """Return the setup for playing a finished deal again."""
        log = self.log_of(deal)
        points = tuple(score.points for score in log.scores)
        return replace(self.setup, replays=Replayed(Start(deal, tuple(totals_of(log.start))), points))

    def finished_deal(self, deal: int) -> "Sitting":
        """Return a sitting that holds only this deal, as it was played."""
        setup, starts = self.setup_to_replay(deal), self.play.deal_starts
        stored = {**self.stored(), "setup": asdict(setup), "set_out": []}
        actions = stored["actions"][starts[deal] : starts.get(deal + 1)]
        is_scored = deal + 1 in starts or self.play.phase == Phase.GAME_OVER
        return Sitting({**stored, "actions": actions[:-1] if is_scored else actions})

    def played_by_adviser(self, deal: int) -> "Sitting":
        """Return a sitting in which the adviser has played this deal in the person's seat, against the same bots."""
        sitting = Sitting.new(self.setup_to_replay(deal))
        while not sitting.is_over:
            if sitting.person.is_to_act:
                sitting.play.apply(sitting.play.strategy_action())
            sitting.person.go_on(with_bots=True)
        return sitting


@functools.lru_cache(maxsize=4096)  # A game is stored whole after every step.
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
