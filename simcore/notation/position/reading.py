"""A position as one seat knows it, from the keys that a user wrote."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from simcore.cards.kinds import NO_CARD, SYMBOLS
from simcore.cards.melds import groups
from simcore.cards.packed import NO_CARDS, THREES
from simcore.engine.rulebook.special_hands import may_keep_three
from simcore.engine.state import Game, Move
from simcore.engine.table_rules import MAX_DECK, opening_minimum, table_rules
from simcore.engine.turn import close_ranks
from simcore.engine.view import view_of
from simcore.errors import BadInput
from simcore.notation import cases
from simcore.notation.cards import BARE_THREE, read_cards
from simcore.notation.cases import POSITION_KEYS
from simcore.notation.melds import Group
from simcore.notation.position.assumptions import Counts, fill_in, may_lie_hidden
from simcore.notation.position.history import HISTORY_KEYS, history_keys, read_history
from simcore.notation.position.plausibility import likely_slips
from simcore.parsing import list_items, number_within
from simcore.rules.loading import Rules
from simcore.rules.options import MAX_TOTAL, Options

KEYS = (
    *("rules", "set", *POSITION_KEYS, "their_score", "drawn"),
    *("stock", "hand_sizes", "talon_sizes", "threes", "their_threes", "known"),
    *HISTORY_KEYS,
)


@dataclass(frozen=True)
class Position:
    """`game` holds only what the seat in turn knows: no deck, and of other hands only the cards that were seen."""

    rules: Rules
    game: Game
    drawn: bool
    pile: str
    """As it is shown."""
    hidden_pile: int = 0
    talons: tuple[int, ...] = ()
    """The sizes of the dealt talons, by the opening that earns each."""
    assumed: list[str] = field(default_factory=list)
    played: Move | None = None
    """What the player did, if this is from a record."""
    seat: int = 0
    """The player's seat in that record. In `game` he is always in seat 0."""
    warnings: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        """The keys that would give this position again, with the other seats and sides in order of play."""
        table, options = self.game.table, self.rules.options
        own, *theirs = (table.sides[(table.side + n) % options.sides] for n in range(options.sides))
        seats = [table.seats[(table.seat + n) % options.players] for n in range(1, options.players)]
        rules = {"rules": self.rules.preset, "set": self.rules.changes}
        return {
            **{key: value for key, value in rules.items() if value not in ("classic", {})},
            "hand": str(self.game.hands[table.seat]),
            "drawn": self.drawn,
            "melds": groups(own.melds),
            "has_melded": table.seats[table.seat].has_melded,
            "their_melds": " / ".join(str(side.melds) for side in theirs),
            "pile": self.pile,
            "score": own.total,
            "their_score": [side.total for side in theirs],
            "threes": str(own.threes),
            "their_threes": [str(side.threes) for side in theirs],
            "stock": table.stock,
            "hand_sizes": [seat.hand_size for seat in seats],
            "talon_sizes": [seat.talon_size for seat in seats],
            "known": [str(seat.known) for seat in seats],
            **history_keys(self.game),
        }


def read_position(given: Mapping[str, Any], was_played: bool = False) -> Position:
    """Return the position that these keys describe. One that `was_played` in a legal game is not doubted."""
    keys = cases.Keys(given, KEYS, "a position")
    rules = keys.rules()
    options, game = rules.options, Game()
    assumed: list[str] = []
    table = game.table
    table.rules = table_rules(options)
    hand, pile = keys.cards("hand", BARE_THREE if options.threes == "american" else None), _pile(keys)
    if not hand:
        raise BadInput('Advice needs the hand, like --hand "KKK 2 9 5".')
    melds = [keys.groups("melds", options), *_their_melds(keys, options, assumed)]
    threes = [
        _threes(keys, "threes", 1, options)[0],
        *_threes(keys, "their_threes", options.sides - 1, options),
    ]
    known = [part or [] for part in _parts(keys, "known", options.players - 1, "other player", options)]
    seen = [card for card in pile if card != NO_CARD] + cases.cards_in(
        group for side in melds for group in side
    )
    loose = hand + [card for cards in threes for card in cards or ()]
    coloured = iter(cases.any_colour(loose + seen, options))
    game.hands[0] = cases.packed(next(coloured) for _ in hand)
    cases.refuse_extra_copies(
        cases.any_colour(loose + seen, options) + [c for cards in known for c in cards], options
    )

    table.pile, table.top = cases.packed(pile), pile[-1] if pile else NO_CARD
    totals = [keys.number("score", -MAX_TOTAL, MAX_TOTAL, 0), *_their_scores(keys, options)]
    for side, own, tabled, total in zip(table.sides, melds, threes, totals, strict=False):
        side.melds, side.threes = (
            cases.melds_on_table(own, options),
            cases.packed(next(coloured) for _ in tabled or ()),
        )
        side.total, side.minimum = total, opening_minimum(table.rules, total)
        table.openings += bool(own)
    for index, seat in enumerate(list(table.seats)[: options.players]):
        seat.side, seat.last_discard, seat.turns = index % options.sides, NO_CARD, 1
        seat.has_melded = bool(melds[seat.side])
        game.hands[index] += (cards := cases.packed(known[index - 1]) if index else NO_CARDS)
        seat.known = cards
    table.seats[0].has_melded, table.seats[0].hand_size = keys.flag("has_melded", bool(melds[0])), len(hand)
    if options.canasta_closes_rank:
        close_ranks(game)
    read_history(keys, game, options)
    if not was_played:
        _refuse_impossible(game, options, keys.flag("drawn"), pile.count(NO_CARD))

    talons = tuple(0 if n < table.openings else size for n, size in enumerate(options.talons))
    talons = () if table.rules.talons_from_stock else talons
    stock = keys.number("stock", 0, MAX_DECK) if "stock" in keys else None
    counts = Counts(stock, _sizes(keys, "hand_sizes", 1, options), [cards is not None for cards in threes])
    waiting = [size or 0 for size in _sizes(keys, "talon_sizes", 0, options)]
    for seat, size in zip(list(table.seats)[1:], waiting, strict=False):
        if size and (size > max(options.talons, default=0) or not melds[seat.side]):
            raise BadInput(
                "talon_sizes: a talon waits only for a player who has just opened, and has the rules' size."
            )
        seat.talon_size = size
    filled, more_hidden = fill_in(game, counts, pile.count(NO_CARD), sum(talons) + sum(waiting))
    assumed, pile = assumed + filled, [NO_CARD] * more_hidden + pile
    if options.talons and table.openings and "talon_sizes" not in keys:
        assumed.append("No talon waits: any that was earned is in its owner's hand.")
    assumed += [
        f"{whose} score is 0."
        for key, whose in (("score", "Your"), ("their_score", "Their"))
        if key not in keys
    ]
    if NO_CARD in pile:
        assumed.append("No unknown card of the pile freezes it.")
    shown = " ".join("?" if card == NO_CARD else SYMBOLS[card] for card in pile)
    drawn = keys.flag("drawn")
    slips = [] if was_played else likely_slips(game, drawn)
    return Position(rules, game, drawn, shown, pile.count(NO_CARD), talons, assumed, warnings=slips)


def _pile(keys: cases.Keys) -> list[int]:
    """With NO_CARD for each `?`."""
    with keys.reading("pile") as value:
        text = ", ".join(map(cases.text_of, value if isinstance(value, list | tuple) else [value or ""]))
        if text.count("?") > MAX_DECK:
            raise BadInput(f"No pile has more than {MAX_DECK} cards.")
        parts = [read_cards(part.strip(" ,;-")) for part in text.replace("？", "?").split("?")]
        pile = [card for part in parts for card in (NO_CARD, *part)][1:]
        if pile[-1:] == [NO_CARD] and len(set(pile)) > 1:
            raise BadInput(
                "Its top card lies face up, so it cannot be ?. Write the pile from the bottom to the top."
            )
    return pile


def _parts(keys: cases.Keys, key: str, count: int, each: str, options: Options) -> list[list[int] | None]:
    """Cards for each of several, parted by `/`. Those left out at the end have none; all are None if none is given."""
    if key not in keys:
        return [None] * count
    with keys.reading(key) as value:
        is_list = isinstance(value, list | tuple)
        texts = list(map(cases.text_of, value)) if is_list else re.split("[/;]", cases.text_of(value))
        texts = [", ".join(texts)] if count == 1 else texts
        if len(texts) > count:
            raise BadInput(f"Give the cards of each {each} in order of play, parted by /. There are {count}.")
        bare_three = BARE_THREE if key != "known" else None
        cards = [[] if text.strip().lower() == "none" else read_cards(text, bare_three) for text in texts]
    return [*cards, *[[]] * (count - len(texts))]


def _threes(keys: cases.Keys, key: str, count: int, options: Options) -> list[list[int] | None]:
    bonus, parts = table_rules(options).bonus_threes, _parts(keys, key, count, "other side", options)
    if any(card != BARE_THREE and card not in bonus for cards in parts for card in cards or ()):
        raise BadInput(f"{key}: only bonus threes are tabled. Write them like: 3r 3r")
    only = bonus.lowest if len(bonus) == 1 else BARE_THREE
    return [cards and [only if card == BARE_THREE else card for card in cards] for cards in parts]


def _their_melds(keys: cases.Keys, options: Options, assumed: list[str]) -> list[list[Group]]:
    value, others = keys.given.get("their_melds"), options.sides - 1
    if others > 1 and isinstance(value, str) and "/" in value:
        parts = value.split("/")
        if len(parts) > others:
            raise BadInput(
                f"their_melds: there are {others} other sides. Part their melds with /, in order of play."
            )
        parts += [""] * (others - len(parts))
        return [cases.Keys({"their_melds": part}, KEYS, "").groups("their_melds", options) for part in parts]
    sides: list[list[Group]] = [[] for _ in range(others)]
    for group in keys.groups("their_melds", options):
        free = next((side for side in sides if all(group.ranks != other.ranks for other in side)), None)
        if free is None:
            raise BadInput(
                f"their_melds: a side has one meld of a rank, so {group} is one too many. Join them."
            )
        free.append(group)
    if others > 1 and sides[0]:
        assumed.append(
            "Their melds are the next side's, as far as can be. To say whose they are, part them with /."
        )
    return sides


def _their_scores(keys: cases.Keys, options: Options) -> list[int]:
    value, others = keys.given.get("their_score") or 0, options.sides - 1
    words = value if isinstance(value, list | tuple) else re.split("[:/]", str(value))
    if len(words) not in (1, others):
        raise BadInput(
            f"their_score needs one total, or one for each other side in order of play; there are {others}."
        )
    return [number_within(word, -MAX_TOTAL, MAX_TOTAL, "their_score") for word in words] * (
        others // len(words)
    )


def _sizes(keys: cases.Keys, key: str, least: int, options: Options) -> list[int | None]:
    others, value = options.players - 1, keys.given.get(key)
    words = (
        ["?"] * others
        if value is None
        else list_items(re.sub("[:/]", ",", value) if isinstance(value, str) else value)
    )
    if len(words) != others:
        example = ",".join(["8", *"?" * (others - 1)])
        raise BadInput(
            f"{key} needs a size or ? for each of {others} other players in order of play, like {example}."
        )
    return [None if word == "?" else number_within(word, least, MAX_DECK, key) for word in words]


def _refuse_impossible(game: Game, options: Options, drawn: bool, hidden_pile: int) -> None:
    table, view = game.table, view_of(game)
    totals = [side.total for side in table.sides][: options.sides]
    if max(totals) >= options.target and (totals.count(max(totals)) == 1 or not table.rules.tie_plays_on):
        raise BadInput(
            f"At {max(totals):,} the game is over, since the target is {options.target:,}. Check the scores."
        )
    if view.has_melded and not view.opened:
        raise BadInput("has_melded is true, but the side has no melds. Give --melds, or leave it out.")
    if view.opened and not view.has_melded and view.partner == view.seat:
        raise BadInput("has_melded is false, but the side has melds and no other player. Leave it out.")
    if view.top in table.rules.bonus_threes and (options.upcard != "any" or view.pile.size + hidden_pile > 1):
        raise BadInput("pile: a bonus three cannot lie on top. Write the pile from the bottom to the top.")
    if drawn and view.hand.size < 2:
        raise BadInput("After a draw a hand has two cards or more. Add the card drawn, or leave out --drawn.")
    if view.hand.only(table.rules.bonus_threes).size > may_keep_three(view):
        raise BadInput(
            "A bonus three is tabled and replaced at once. Give it as --threes, and its replacement in --hand."
        )
    if any(seat.known.only(table.rules.bonus_threes) for seat in table.seats):
        raise BadInput("known: a bonus three does not stay in a hand. Give it as --threes or --their-threes.")
    if any(side.melds.cards.only(THREES) for side in table.sides):
        raise BadInput(
            "Black threes are melded only in going out, so this deal is over. Take them out of the melds."
        )
    # A player who holds nothing else must throw a wild, which is too rare to assume unless the discards show it.
    banned = table.pile.only(table.rules.never_discarded).kinds
    for seat in table.seats:
        banned -= seat.discarded.kinds
    if not options.discard_wilds and not table.rules.has_upcard and banned:
        raise BadInput(
            "pile: under these rules no wild and no bonus three can lie in it. Check the pile, or the rules."
        )
    if view.unseen.only(may_lie_hidden(table.rules)).size < hidden_pile:
        raise BadInput(f"The pile has {hidden_pile} unknown cards, and fewer are left that could lie there.")
