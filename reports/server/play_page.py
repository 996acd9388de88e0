"""The routes of "Play". Every change of a game is saved before it is answered."""

import contextlib
import json
import secrets
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field, field_validator

from reports.content import answers
from reports.content.table import LEVEL_NAMES, earlier_deals, result_in_words, seat_names, table_state
from reports.content.table.help import hint, tutors_warning
from reports.server.rules_page import RuleSets
from reports.server.shelves import Shelf, now
from reports.server.uploads import download
from simcore.cards.kinds import NO_CARD, SYMBOLS
from simcore.engine.state import Action, Phase
from simcore.inputs.parsing import choose
from simcore.messages.errors import BadInput
from simcore.play.sitting import Setup, Sitting
from simcore.rules.options import MAX_DECK
from simcore.upgrades.games import changes_to_store

MOST_GAMES = 1000
_MOST_IN_MEMORY = 8


class OutOfDate(BadInput):
    """The page that sent a request shows the game as it no longer is."""


class NewGame(BaseModel):
    level: str
    partner_asks: bool = True


class Step(BaseModel):
    """One thing that the person does."""

    changes: int
    """How often the game had changed when his page last showed it."""
    do: Literal["lay", "take-back", "draw", "take", "throw", "yes", "no", "go-on", "next-deal", "follow-hint"]
    cards: Annotated[list[str], Field(max_length=MAX_DECK)] = []
    onto: str | None = None
    keep_three: bool = False
    with_tutor: bool = False


class _StoredGame(BaseModel):
    """The shape of a game's file."""

    format: int
    setup: Setup
    actions: list[tuple[list[str], Annotated[int, Field(ge=0, le=NO_CARD)]]]
    set_out: list[list[str]]
    changes: int
    is_over: bool
    summary: str

    @field_validator("setup")
    @classmethod
    def _check_setup(cls, setup: Setup) -> Setup:
        choose(setup.level, LEVEL_NAMES, "a level")
        return setup


class Games:
    """The games that are kept. Those in use are also held in memory, each with a lock."""

    def __init__(self, home: Path) -> None:
        self.shelf = Shelf(home / "games", "game", MOST_GAMES, _StoredGame.model_validate)
        self._sittings: dict[str, Sitting] = {}
        self._locks: dict[str, threading.Lock] = {}

    def add(self, setup: Setup) -> str:
        identifier = self.shelf.new_identifier()
        self.save(identifier, Sitting.new(setup))
        return identifier

    @contextlib.contextmanager
    def opened(self, identifier: str) -> Iterator[Sitting]:
        with self._lock_of(identifier):
            sitting = self._sittings.get(identifier) or self._sit_down(identifier)
            yield self._remember(identifier, sitting)

    def _sit_down(self, identifier: str) -> Sitting:
        stored = self.shelf.read(identifier)
        try:
            return Sitting(stored)
        except BadInput as error:  # For example, one of its moves is not legal.
            raise BadInput(f"{self.shelf.damage(identifier)} {error}") from None

    def save(self, identifier: str, sitting: Sitting) -> None:
        play = sitting.play
        is_over = play.phase == Phase.GAME_OVER
        standing = f"Deal {len(play.log.deals)}, {' to '.join(f'{total:,}' for total in play.totals)}."
        summary = result_in_words(play.game, play.rules.options) if is_over else standing
        self._sittings.pop(identifier, None)  # If it cannot be saved, it is read again as it was last saved.
        self.shelf.write(identifier, {**sitting.stored(), "is_over": is_over, "summary": summary})
        self._remember(identifier, sitting)

    def remove(self, identifier: str) -> None:
        with self._lock_of(identifier):
            self.shelf.remove(identifier)
            self._sittings.pop(identifier, None)

    def record(self, identifier: str) -> dict[str, Any]:
        with self.opened(identifier) as sitting:
            return sitting.play.record(seat_names(sitting.play.rules.options))

    def listing(self) -> list[answers.ListedGame]:
        return [
            {
                "id": identifier,
                "level": LEVEL_NAMES[stored["setup"]["level"]],
                "rules_name": stored["setup"]["rules_name"],
                "began": stored["setup"]["began"],
                "is_over": stored["is_over"],
                "summary": stored["summary"],
            }
            for identifier, stored in self.shelf.readable().items()
        ]

    def _lock_of(self, identifier: str) -> threading.Lock:
        return self._locks.setdefault(identifier, threading.Lock())

    def _remember(self, identifier: str, sitting: Sitting) -> Sitting:
        self._sittings[identifier] = sitting
        for oldest in list(self._sittings)[:-_MOST_IN_MEMORY]:
            self._sittings.pop(oldest, None)
        return sitting


def _card(symbol: str) -> int:
    return SYMBOLS.index(choose(symbol, SYMBOLS, "a card"))


def _carry_out(step: Step, sitting: Sitting) -> answers.Help | None:
    """Carry out a step. If the tutor objects to it, return the warning instead."""
    person = sitting.person
    cards = [_card(symbol) for symbol in step.cards]
    action: Action | None = None
    match step.do:
        case "lay":
            person.lay(cards, None if step.onto is None else _card(step.onto))
        case "take-back":
            person.take_back()
        case "go-on":
            person.go_on(with_bots=True)
        case "next-deal":
            person.next_deal()
        case "follow-hint":
            person.commit(hint(sitting).action, step.keep_three)
        case "draw":
            action = person.drawing()
        case "take":
            action = person.taking(cards)
        case "throw":
            action = person.discarding(cards)
        case "yes" | "no":
            action = person.answering(step.do == "yes")
    if action is not None:
        if step.with_tutor and (warning := tutors_warning(sitting, action)):
            return warning
        person.commit(action, step.keep_three)
    return None


def routes(rule_sets: RuleSets, games: Games) -> APIRouter:
    router = APIRouter(prefix="/api/games")

    @router.get("")
    def listing() -> answers.GameListing:
        return {"games": games.listing(), "levels": LEVEL_NAMES}

    @router.post("")
    def begin(new: NewGame) -> dict[str, str]:
        name, rules = rule_sets.chosen
        setup = Setup(
            rules.preset,
            changes_to_store(rules),
            name,
            new.level,
            new.partner_asks,
            secrets.randbits(62),
            now(),
        )
        return {"id": games.add(setup)}

    @router.get("/{identifier}")
    def state(identifier: str) -> answers.TableState:
        with games.opened(identifier) as sitting:
            return table_state(sitting)

    @router.post("/{identifier}/step")
    def take_step(identifier: str, step: Step) -> answers.TableState:
        with games.opened(identifier) as sitting:
            if step.changes != sitting.changes:
                raise OutOfDate("This game has moved on in another tab or window. Play it in only one.")
            if warning := _carry_out(step, sitting):
                return {**table_state(sitting), "warning": warning}
            sitting.changes += 1
            games.save(identifier, sitting)
            return table_state(sitting)

    @router.get("/{identifier}/earlier-deals")
    def earlier(identifier: str) -> dict[str, list[answers.EarlierDeal]]:
        with games.opened(identifier) as sitting:
            return {"deals": earlier_deals(sitting)}

    @router.post("/{identifier}/hint")
    def give_hint(identifier: str) -> answers.Help:
        with games.opened(identifier) as sitting:
            found = hint(sitting)
            return {"text": found.text, "picture": found.picture}

    @router.post("/{identifier}/remove")
    def remove(identifier: str) -> dict[str, Any]:
        games.remove(identifier)
        return {}

    @router.get("/{identifier}/record")
    def record(identifier: str) -> Response:
        return download(
            json.dumps(games.record(identifier)) + "\n", "canasta-game.jsonl", "application/jsonl"
        )

    return router
