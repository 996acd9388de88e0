"""`Position`: a moment in a deal as one player knows it, with its JSON and its words.

`reading` makes one from keys, and `recorded` from a game.
"""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.cards.packed import NO_CARDS, Cards
from simcore.engine.state import Game, Move
from simcore.engine.view import View, view_of
from simcore.messages.text import counted, listed
from simcore.notation.card_names import cards_in_words
from simcore.notation.plays import Play, decided_part
from simcore.notation.position.assumptions import OpenCounts
from simcore.notation.position.feet import foot_keys
from simcore.notation.position.guessed import guessed_key
from simcore.notation.position.history import history_keys
from simcore.notation.position.texts import cards_text, meld_texts
from simcore.rules.loading import Rules


@dataclass(frozen=True)
class Position:
    """A moment in a deal, as the player to move knows it."""

    rules: Rules
    game: Game
    """This has no deck, and of the other hands it holds only the cards that were seen."""
    drawn: bool
    """Whether the player has already drawn from the stock in this turn."""
    pile: str
    """The pile as text, from the bottom to the top, with `?` for each unknown card."""
    hidden_pile: int = 0
    """The number of unknown cards in the pile. The pile in `game` leaves them out."""
    assumed: list[str] = field(default_factory=list)
    """A sentence for each thing that the user left out and that had to be assumed."""
    played: Play | None = None
    """What the player did, if the position comes from a record."""
    seat: int = 0
    """The player's seat in that record. In `game` he is always in seat 0."""
    warnings: list[str] = field(default_factory=list)
    """A sentence for each thing that looks like a mistake."""
    open_counts: OpenCounts = field(default_factory=OpenCounts)
    """The counts that the user left out. Those in `game` are only guesses."""
    likely_counts: NDArray[np.int64] = field(default_factory=lambda: np.zeros((0, 0), np.int64))
    """Likely values for them, if any have been found. Each row is laid out as a `hidden_cards.Counts`."""

    @property
    def view(self) -> View:
        return view_of(self.game)

    def play(self, move: Move) -> Play:
        """Return as much of a move as can be decided here."""
        play = Play.of(decided_part(self.view, move, self.drawn, self.hidden_pile), self.game.table)
        return replace(play, passes=not self.game.table.stock) if play.is_draw else play

    def to_json(self) -> dict[str, Any]:
        """Return the keys that would give this position again."""
        keys = position_keys(self.rules, self.game, self.view, self.drawn, self.pile)
        return keys | guessed_key(keys, self.open_counts)

    def in_words(self) -> list[tuple[str, str]]:
        """Return a label and a text for each part of the position."""
        view, pile = self.view, self.pile
        rows = [("Hand", f"{view.hand} ({self.hand_in_words})")]
        for side in range(view.rules.sides):
            threes = [f"threes {self.known_threes(side)}"] if self.known_threes(side) else []
            parts = [str(view.melds_of(side)) or "Has not opened", *threes, f"score {view.total_of(side):,}"]
            rows.append(("Their side" if side else "Your side", "; ".join(parts)))
        return [
            *rows,
            ("Pile", f"{pile} ({counted(len(pile.split()), 'card')}, the last on top)" if pile else "empty"),
            ("Stock", self.stock_in_words),
            ("Other hands", self.other_hands_in_words),
        ]

    def known_threes(self, side: int) -> Cards:
        """Return the threes that a side has tabled, unless they are only a guess."""
        return NO_CARDS if side in self.open_counts.three_sides else self.view.threes_of(side)

    @property
    def hand_in_words(self) -> str:
        view = self.view
        foot = (
            ", with the foot still down"
            if view.foot_is_down
            else ", from the foot" * view.rules.hand_and_foot
        )
        return f"{counted(view.hand.size, 'card')}, {'after' if self.drawn else 'before'} the draw{foot}"

    @property
    def stock_in_words(self) -> str:
        return ("about " if self.open_counts.stock else "") + counted(self.view.stock, "card")

    @property
    def other_hands_in_words(self) -> str:
        view, parts = self.view, []
        for seat in range(1, view.rules.players):
            who = "an opponent" if view.side_of(seat) else "your partner"
            part = f"{who} has {'about ' if seat in self.open_counts.seats else ''}{view.hand_size(seat)}"
            if view.known(seat):
                part += f" (including {cards_in_words(view.known(seat))})"
            if view.talon_size(seat):
                part += f" and a talon of {view.talon_size(seat)}"
            if view.rules.hand_and_foot:
                part += " and a foot" if view.foot_size(seat) else " in the foot"
            parts.append(part)
        return f"In order of play: {listed(parts)}"


def position_keys(rules: Rules, game: Game, view: View, drawn: bool, pile: str) -> dict[str, Any]:
    """Return the keys that tell what the seat of a view knows. `game` holds the view's table."""
    table, options = game.table, rules.options
    ours, *theirs = (table.sides[(view.side + step) % options.sides] for step in range(options.sides))
    own, *others = (table.seats[(view.seat + step) % options.players] for step in range(options.players))
    rule_keys: dict[str, Any] = {}
    if rules.preset != "classic":
        rule_keys["rules"] = rules.preset
    if changes := rules.changes:
        rule_keys["set"] = changes
    return {
        **rule_keys,
        "hand": cards_text(view.hand),
        "drawn": drawn,
        "melds": list(meld_texts(view.melds)),
        "has_melded": own.has_melded,
        "their_melds": " / ".join(" ".join(meld_texts(side.melds)) for side in theirs),
        "pile": pile,
        "score": ours.total,
        "their_score": [side.total for side in theirs],
        "threes": cards_text(view.threes_of(view.side) if view.took else ours.threes),
        "their_threes": [cards_text(side.threes) for side in theirs],
        "stock": table.stock,
        "hand_sizes": [seat.hand_size for seat in others],
        **(
            foot_keys(game)
            if options.hand_and_foot
            else {"talon_sizes": [seat.packet_size for seat in others]}
        ),
        "known": [cards_text(seat.known) for seat in others],
        **history_keys(game),
    }
