"""The routes of "Play". Every change of a game is saved before it is answered."""

import contextlib
import json
import secrets
import threading
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field, field_validator

from reports.content import answers
from reports.content.table import open_deal, table_state
from reports.content.table.help import hint, tutors_warning
from reports.content.table.score_sheet import same_cards, score_pad
from reports.content.table.words import LEVEL_NAMES, result_in_words, seat_names
from reports.server.players_page import OwnPlayers
from reports.server.rules_page import RuleSets
from reports.server.shelves import Shelf, now
from reports.server.uploads import download
from simcore.cards.kinds import NO_CARD, SYMBOLS
from simcore.cards.melds import Melds, each_meld
from simcore.cards.packed import NO_CARDS, Cards
from simcore.engine.state import Action
from simcore.inputs.parsing import choose
from simcore.messages.errors import BadInput
from simcore.play.layout import TO_THE_PILE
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
    rules: str
    """The identifier of the rules that the page shows."""
    opponent: str = ""
    """The identifier of a player of the user's own, if the other sides are to be that."""


class Chosen(BaseModel):
    """Cards of the person's hand, by their names."""

    cards: Annotated[list[Annotated[str, Field(max_length=8)]], Field(max_length=MAX_DECK)] = []

    @property
    def kinds(self) -> list[int]:
        return [_card(name.partition(":")[0]) for name in self.cards]


class Step(Chosen):
    """One thing that the person does."""

    changes: int
    """How often the game had changed when his page last showed it."""
    do: Literal["lay", "take-back", "draw", "take", "throw", "yes", "no", "go-on", "next-deal", "follow-hint"]
    onto: str | None = None
    keep_three: bool = False
    with_tutor: bool = False


class _StoredGame(BaseModel):
    """The shape of a game's file."""

    format: int
    setup: Setup
    actions: list[tuple[list[str], Annotated[int, Field(ge=0, le=NO_CARD)]]]
    set_out: list[list[str]]
    wishes: dict[str, dict[str, str]] = {}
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
        is_over, deal = sitting.is_over, play.game.table.deal_number
        if sitting.setup.replays:
            summary = f"Deal {deal} of an earlier game, with the same cards."
        elif is_over:
            summary = result_in_words(play.game, play.rules.options)
        else:
            summary = f"Deal {deal}, {' to '.join(f'{total:,}' for total in _standing(sitting))}."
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
                "level": (stored["setup"].get("opponent") or {}).get(
                    "name", LEVEL_NAMES[stored["setup"]["level"]]
                ),
                "is_replay": bool(stored["setup"].get("replays")),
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


def _standing(sitting: Sitting) -> list[int]:
    pad = score_pad(sitting)
    return pad[-1]["totals"] if pad else sitting.play.totals


def _card(symbol: str) -> int:
    return SYMBOLS.index(choose(symbol, SYMBOLS, "a card"))


def _carry_out(step: Step, sitting: Sitting) -> tuple[answers.Help | None, Cards]:
    """Carry out a step, and return any cards that it sends back to the hand. If the tutor objects, return only that."""
    person, cards = sitting.person, step.kinds
    action: Action | None = None
    match step.do:
        case "lay":
            person.lay(cards, None if step.onto is None else _card(step.onto))
            _note_places(step, sitting, person.set_out[-1])
        case "take-back":
            person.take_back()
        case "go-on":
            person.go_on(with_bots=True)
        case "next-deal":
            if sitting.is_over:
                raise BadInput("There is no next deal.")
            person.next_deal()
        case "follow-hint":
            return None, person.commit(hint(sitting).action, step.keep_three)
        case "draw":
            action = person.drawing()
        case "take":
            action = person.taking(cards)
        case "throw":
            action = person.discarding(cards)
        case "yes" | "no":
            action = person.answering(step.do == "yes")
    if action is None:
        return None, NO_CARDS
    if step.with_tutor and (warning := tutors_warning(sitting, action)):
        return warning, NO_CARDS
    if step.do in ("take", "throw"):
        _note_places(step, sitting, action.laid)
    return None, person.commit(action, step.keep_three)


def _note_places(step: Step, sitting: Sitting, laid: Melds) -> None:
    """Note where each chosen card goes, so that those very cards move."""
    rank_of = {kind: rank for rank, meld in each_meld(laid) for kind in meld.cards.kinds}
    places = [TO_THE_PILE if step.do == "throw" else SYMBOLS[rank_of[kind]] for kind in step.kinds]
    sitting.wish(dict(zip(step.cards, places, strict=True)))


def routes(rule_sets: RuleSets, games: Games, players: OwnPlayers) -> APIRouter:
    router = APIRouter(prefix="/api/games")

    @router.get("")
    def listing() -> answers.GameListing:
        return {"games": games.listing(), "levels": LEVEL_NAMES, "own_players": players.names()}

    @router.post("")
    def begin(new: NewGame) -> dict[str, str]:
        name, rules = rule_sets.get(new.rules)
        setup = Setup(
            rules.preset,
            changes_to_store(rules),
            name,
            new.level,
            new.partner_asks,
            secrets.randbits(62),
            now(),
            players.get(new.opponent) if new.opponent else None,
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
            seen = list(chain(*sitting.moments()))
            warning, returned = _carry_out(step, sitting)
            if warning:
                return {**table_state(sitting), "warning": warning}
            sitting.changes += 1
            games.save(identifier, sitting)
            return table_state(sitting, seen, returned)

    @router.post("/{identifier}/places")
    def places(identifier: str, chosen: Chosen) -> answers.Places:
        with games.opened(identifier) as sitting:
            ranks, suit_pile = sitting.person.places_for(chosen.kinds)
            return {"ranks": [SYMBOLS[rank] for rank in ranks], "pile": suit_pile}

    @router.get("/{identifier}/deals/{deal}/as-played-by/{who}")
    def finished_deal(identifier: str, deal: int, who: Literal["you", "expert"]) -> answers.OpenDeal:
        with games.opened(identifier) as sitting:
            return open_deal(sitting.finished_deal(deal) if who == "you" else sitting.played_by_adviser(deal))

    @router.get("/{identifier}/deals/{deal}/same-cards")
    def scores_with_same_cards(identifier: str, deal: int) -> answers.SameCards:
        with games.opened(identifier) as sitting:
            return same_cards(sitting, deal)

    @router.post("/{identifier}/deals/{deal}/again")
    def play_again(identifier: str, deal: int) -> dict[str, str]:
        with games.opened(identifier) as sitting:
            return {"id": games.add(replace(sitting.setup_to_replay(deal), began=now()))}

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
