"""Write and read a position at any decision of a turn, for `canasta-sim move` and for a strategy file's `play`.

A position is read as if the cards of
this turn were still in the hand, which makes it one that `reading` knows, and they are then laid again.
"""

import functools
import json
import os
import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from simcore.cards.kinds import NO_CARD, SYMBOLS
from simcore.cards.melds import Melds
from simcore.cards.packed import NO_CARDS
from simcore.engine.decisions import PLAY, TAKE
from simcore.engine.pile_order import lay_out_pile, pile_in_order
from simcore.engine.state import Game, Phase
from simcore.engine.view import View, view_of
from simcore.inputs.parsing import number_within
from simcore.inputs.schemas import validated
from simcore.jit import Row
from simcore.jit.blocks import as_words
from simcore.messages.errors import BadInput
from simcore.notation import cases
from simcore.notation.plays import QUESTIONS
from simcore.notation.position.assumptions import hidden_pile_kinds
from simcore.notation.position.guessed import without_guesses
from simcore.notation.position.position import Position, position_keys
from simcore.notation.position.reading import position_of
from simcore.notation.position.schema import WrittenPosition
from simcore.notation.position.texts import meld_texts
from simcore.rules.loading import Rules, RulesWarning, load_rules, presets
from simcore.rules.options import MAX_PLAYERS

_PHASE_OF_QUESTION = {question.key: phase for phase, question in QUESTIONS.items()}


def keys_at_decision(rules: Rules, game: Game, view: View, question: int) -> dict[str, Any]:
    """Return all that the seat of a view knows when it is asked a question. `game` holds the view's table."""
    table = game.table
    pile = pile_in_order(table)[: view.pile.size]
    drawn = question not in (TAKE, Phase.PERMIT, Phase.KEEP_THREE)
    keys = {
        "rules": rules.preset,
        **position_keys(rules, game, view, drawn, " ".join(SYMBOLS[card] for card in pile)),
    }
    keys["earlier_melds"] = list(meld_texts(view.earlier_melds))
    keys["seat"], keys["took"], keys["refused"] = view.seat, view.took, view.refused
    if question in QUESTIONS:
        keys["question"] = QUESTIONS[Phase(question)].key
        if talon := view.talon_size(view.seat):
            keys["talon"] = talon
    return keys


class Decision(NamedTuple):
    """A position that has been read, with the question that it puts to the player."""

    rules: Rules
    game: Game
    view: View
    question: int
    take_shows_unknown_cards: bool
    """Whether a take would bring cards that the position does not name. Likely ones stand in for them."""


def read_decision(keys: Any, usual_rules: Rules) -> Decision:
    """Return the decision that a position's keys describe. It is under `usual_rules`, unless it names its own."""
    written = validated(WrittenPosition, without_guesses(keys) if isinstance(keys, Mapping) else keys)
    rules = rules_named(
        written.rules if "rules" in written.model_fields_set else usual_rules, written.changes
    )
    options = rules.options
    if written.took and written.pile and not options.hand_and_foot:
        raise BadInput("took is true, so the pile is empty. Give its cards in the hand, and leave out pile.")
    melds, as_if_unlaid = _before_laying(written, rules)
    # A question can come before threes are tabled, or to a player with no cards, which is impossible at other times.
    position = position_of(as_if_unlaid, rules, was_played=bool(written.question))
    game, table = position.game, position.game.table
    unknown_cards = _fill_in_pile(position)
    table.refused = written.refused
    if written.took:
        table.takeable = NO_CARDS

    if written.seat:
        _move_to_seat(game, number_within(written.seat, 0, options.players - 1, "seat"))
    start = view_of(game)
    melds = start.melds if melds is None else melds
    view = View(table, start.hand - (melds.all_cards - start.melds.all_cards), melds, written.took)
    question = PLAY if written.drawn or written.took else TAKE
    return Decision(
        rules, game, view, _PHASE_OF_QUESTION.get(written.question or "", question), unknown_cards
    )


def _before_laying(written: WrittenPosition, rules: Rules) -> tuple[Melds | None, WrittenPosition]:
    """Return the side's melds if some were laid in this turn, and the position with those cards back in the hand."""
    if written.earlier_melds in (None, written.melds):
        return None, written.model_copy(update={"drawn": False}) if written.took else written
    assert written.earlier_melds is not None
    options = rules.options
    now, earlier = (
        cases.melds_of_key(key, text, options)
        for key, text in (("melds", written.melds), ("earlier_melds", written.earlier_melds))
    )
    for side in (now, earlier):
        cases.refuse_extra_copies(cases.cards_in(side), options)
    melds, earlier_cards = cases.melds_on_table(now, options), cases.packed(cases.cards_in(earlier))
    if not melds.all_cards.holds(earlier_cards):
        raise BadInput("earlier_melds names cards that are not in melds. Check the two.")
    if written.hand is None:
        return melds, written
    hand = f"{written.hand}, {melds.all_cards - earlier_cards}".strip(", ")
    return melds, written.model_copy(update={"hand": hand, "melds": written.earlier_melds, "drawn": False})


def _move_to_seat(game: Game, seat: int) -> None:
    """Turn the table round, so that the player in seat 0 comes to this seat."""
    table = game.table
    players, sides = table.rules.players, table.rules.sides
    rows: list[Row[Any]] = [table.seats, table.histories, game.hands, table.sides]
    for items, count in zip(rows, (players, players, players, sides), strict=True):
        in_use = as_words(items).reshape(MAX_PLAYERS, -1)[:count]
        in_use[:] = in_use[(np.arange(count) - seat) % count]
    for index in range(players):
        table.seats[index].side = index % sides
    table.seat, table.side = seat, seat % sides


def _fill_in_pile(position: Position) -> bool:
    """Put an even sample of the unseen cards in place of the pile's unknown ones. Return whether a take brings any."""
    if not position.hidden_pile:
        return False
    table, written = position.game.table, position.pile.split()
    possible = list(position.view.unseen.only(hidden_pile_kinds(table.rules)))
    if len(possible) < position.hidden_pile:
        raise BadInput("pile: it has more unknown cards than are left that could lie there.")
    spacing = len(possible) / position.hidden_pile
    sample = (possible[int((place + 0.5) * spacing)] for place in range(position.hidden_pile))
    lay_out_pile(table, [next(sample) if symbol == "?" else SYMBOLS.index(symbol) for symbol in written])
    if written[-1] == "?":
        table.top = NO_CARD  # Nobody may take the pile for the sake of a guess.
    return "?" in (written[-table.rules.take_cards :] if table.rules.hand_and_foot else written)


def rules_named(rules: "str | os.PathLike[str] | Rules", changes: Mapping[str, Any] | None) -> Rules:
    """Do as `load_rules` does, but quickly if the same preset and changes come again and again."""
    if not isinstance(rules, Rules) and rules not in presets():
        return load_rules(rules, changes)
    return _rules_with_changes(rules, json.dumps(changes, default=str))


@functools.lru_cache(maxsize=64)
def _rules_with_changes(rules: str | Rules, changes: str) -> Rules:
    with warnings.catch_warnings(
        action="ignore", category=RulesWarning
    ):  # A program sends these, not a person.
        return load_rules(rules, json.loads(changes))
