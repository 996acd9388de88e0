"""Build a position, as the player to move knows it, from the keys that a user wrote.

`read_position` checks the keys (`schema`), reads the cards (`visible_cards`) and lays them out in a `Game`
with the player in seat 0. It then adds the game's history (`history`), refuses what cannot happen in play
(`plausibility`), and assumes the counts that were left out (`assumptions`).
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from simcore.cards.kinds import NO_CARD, SYMBOLS
from simcore.engine.pile_order import lay_out_pile
from simcore.engine.state import Game
from simcore.engine.table_rules import opening_minimum, table_rules
from simcore.engine.turn import close_ranks
from simcore.inputs.schemas import validated
from simcore.messages.errors import BadInput
from simcore.messages.fields import named
from simcore.messages.text import counted
from simcore.notation import cases
from simcore.notation.case_schemas import refuse_keys_of_other_game
from simcore.notation.position.assumptions import GivenCounts, OpenCounts, assume_missing_counts
from simcore.notation.position.feet import place_feet
from simcore.notation.position.guessed import GUESSED, without_guesses
from simcore.notation.position.history import deals_played, read_history
from simcore.notation.position.plausibility import likely_mistakes, refuse_impossible
from simcore.notation.position.position import Position
from simcore.notation.position.schema import WrittenPosition
from simcore.notation.position.visible_cards import VisibleCards, read_visible_cards
from simcore.rules.loading import Rules
from simcore.rules.options import Options


def read_position(given: Mapping[str, Any], rules_in_play: Rules | None = None) -> Position:
    """Return the position that these keys describe.

    For a position from a legal game, give its `rules_in_play`. That skips the checks of whether play could lead to it.
    """
    written = validated(WrittenPosition, without_guesses(given))
    if (
        written.took
        or written.refused
        or written.question
        or written.earlier_melds not in (None, written.melds)
    ):
        raise BadInput(
            "Advice is for a position just before or just after the draw. "
            "Leave out took, earlier_melds, refused and question, or ask the command move."
        )
    return position_of(written, rules_in_play or written.load_rules(), was_played=rules_in_play is not None)


def position_of(written: WrittenPosition, rules: Rules, was_played: bool) -> Position:
    """Return the position of keys that have been checked. Those of a turn in progress are left to the caller."""
    options = rules.options
    refuse_keys_of_other_game(written, options)
    cards = read_visible_cards(written, options, was_played)
    for melds in () if was_played else cards.melds:
        cases.melds_on_table(melds, options)  # This refuses a meld that could never lie there.
    game = _lay_out(written, cards, options)
    read_history(written, game, options)
    if not was_played:
        refuse_impossible(game, options, written.drawn, written.pile.count(NO_CARD))

    talons = _unearned_talons(game, options)
    _place_talons(written, game, options)
    assumed_feet = place_feet(written, game) if options.hand_and_foot else []
    _refuse_empty_hands(written, game, options)
    counts = _given_counts(written, game, talons)
    pile = [NO_CARD] * assume_missing_counts(game, counts) + list(written.pile)
    lay_out_pile(game.table, pile)
    return Position(
        rules,
        game,
        written.drawn,
        pile=" ".join("?" if card == NO_CARD else SYMBOLS[card] for card in pile),
        hidden_pile=pile.count(NO_CARD),
        assumed=[*cards.assumed, *assumed_feet, *_other_assumptions(written, game, options, pile)],
        warnings=[] if was_played else likely_mistakes(game, written.drawn),
        open_counts=OpenCounts.of(counts),
    )


def position_from_json(keys: Mapping[str, Any], rules: Rules) -> Position:
    """Return the position whose `to_json` gave these keys, with the same guesses for what was left out."""
    with_guesses = read_position({name: value for name, value in keys.items() if name != GUESSED}, rules)
    return replace(with_guesses, open_counts=read_position(keys, rules).open_counts)


def _lay_out(written: WrittenPosition, cards: VisibleCards, options: Options) -> Game:
    """Return a game with the visible cards and the scores in place, and with the player in seat 0."""
    game = Game()
    table = game.table
    table.rules = table_rules(options)
    table.keeps_history = True
    lay_out_pile(table, written.pile)
    game.result.deals = deals_played(written, options)
    table.deal_number = game.result.deals + 1
    _set_up_sides(game, cards, _totals(written, options), options)
    _set_up_seats(game, cards, written.has_melded, options)
    if options.canasta_closes_rank:
        close_ranks(game)
    return game


def _totals(written: WrittenPosition, options: Options) -> list[int]:
    """Return the total of each side, starting with the player's."""
    other_sides = options.sides - 1
    theirs = written.their_score or [0]
    if len(theirs) == 1:
        theirs = theirs * other_sides
    if len(theirs) != other_sides:
        raise BadInput(
            f"{named('their_score', 'their_score')} needs one total, or one for each other side in order of play; "
            f"there are {other_sides}."
        )
    return [written.score or 0, *theirs]


def _set_up_sides(game: Game, cards: VisibleCards, totals: list[int], options: Options) -> None:
    table = game.table
    for index in range(options.sides):
        side = table.sides[index]
        side.melds = cases.side_melds(cards.melds[index], options)
        side.threes = cases.packed(cards.threes[index])
        side.total = totals[index]
        side.minimum = opening_minimum(table.rules, side.total, table.deal_number)
        if side.melds:
            table.openings += 1


def _set_up_seats(game: Game, cards: VisibleCards, has_melded: bool | None, options: Options) -> None:
    """Seat the players, as if each had had one turn and had laid cards if his side has any."""
    seats = game.table.seats
    for index in range(options.players):
        seat = seats[index]
        seat.side = index % options.sides
        seat.last_discard = NO_CARD
        seat.turns = 1
        seat.has_melded = bool(cards.melds[seat.side])
    for index, known in enumerate(cards.known, 1):
        seats[index].known = game.hands[index] = cases.packed(known)
    game.hands[0] = cases.packed(cards.hand)
    seats[0].hand_size = len(cards.hand)
    if has_melded is not None:
        seats[0].has_melded = has_melded


def _unearned_talons(game: Game, options: Options) -> tuple[int, ...]:
    """Return the sizes of the dealt talons, by the opening that earns each, with 0 for those already earned."""
    if game.table.rules.talons_from_stock:
        return ()
    return tuple(0 if index < game.table.openings else size for index, size in enumerate(options.talons))


def _place_talons(written: WrittenPosition, game: Game, options: Options) -> None:
    """Give each other player the talon that he has earned and has yet to pick up."""
    table = game.table
    if written.talon and not written.question:
        raise BadInput("talon: a talon is picked up when the turn starts. Give its cards in the hand.")
    others = _size_for_each("talon_sizes", written.talon_sizes, options.players - 1)
    for index, size in enumerate([written.talon, *others]):
        if not size:
            continue
        seat = table.seats[index]
        if size > max(options.talons, default=0) or not table.sides[seat.side].melds:
            raise BadInput(
                "talon_sizes: a talon waits only for a player who has just opened, and has the rules' size."
            )
        seat.packet_size = size


def _refuse_empty_hands(written: WrittenPosition, game: Game, options: Options) -> None:
    """Refuse a hand of no cards, unless its player waits for a talon or a foot, or is asking to go out."""
    for seat, size in zip(list(game.table.seats)[1:], written.hand_sizes or (), strict=False):
        waits = (options.talon_opener_may_empty or options.hand_and_foot) and seat.packet_size
        if size == 0 and not waits and written.question != "permit":
            raise BadInput(
                f"{named('hand_sizes', 'hand_sizes')}: a player with no cards has gone out. "
                "Give each a size from 1, or ?."
            )


def _given_counts(written: WrittenPosition, game: Game, unearned_talons: tuple[int, ...]) -> GivenCounts:
    rules = game.table.rules
    unknown_threes = [0] if written.threes is None else []
    if written.their_threes is None:
        unknown_threes += range(1, rules.sides)
    if not rules.bonus_threes:
        unknown_threes = []
    return GivenCounts(
        stock=written.stock,
        hand_sizes=_size_for_each("hand_sizes", written.hand_sizes, rules.players - 1),
        sides_with_unknown_threes=unknown_threes,
        hidden_pile=written.pile.count(NO_CARD),
        has_pile=bool(written.pile),
        in_talons=sum(unearned_talons) + sum(seat.packet_size for seat in game.table.seats),
    )


def _size_for_each(key: str, sizes: list[int | None] | None, other_players: int) -> Sequence[int | None]:
    """Return the sizes written under this key: one for each other player, with None where it is unknown."""
    if sizes is None:
        return [None] * other_players
    if len(sizes) != other_players:
        example = "8" + ",?" * (other_players - 1)
        raise BadInput(
            f"{named(key, key)} needs a size or ? for each of {other_players} other players "
            f"in order of play, like {example}."
        )
    return sizes


def _other_assumptions(written: WrittenPosition, game: Game, options: Options, pile: list[int]) -> list[str]:
    """Return a sentence for each default that was used and that could change the advice."""
    assumed = []
    if extra_cards := len(pile) - len(written.pile):
        assumed.append(f"The pile has {counted(extra_cards, 'more card')}, since they have no other place.")
    if options.talons and game.table.openings and written.talon_sizes is None:
        assumed.append("No talon waits: any that was earned is in its owner's hand.")
    if written.score is None:
        assumed.append("Your score is 0.")
    if written.their_score is None:
        assumed.append("Their score is 0.")
    deal_matters = options.deals or options.opening_by == "deal"
    if deal_matters and not {"deal", "deals_played"} & written.model_fields_set:
        assumed.append("This is the first deal of the game.")
    if NO_CARD in pile:
        is_always_frozen = options.hand_and_foot and options.frozen == "always"
        assumed.append(f"No unknown card of the pile {'is wild' if is_always_frozen else 'freezes it'}.")
    return assumed
