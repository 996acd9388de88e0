"""Check whether real play could have led to a typed position. The player is in seat 0 and on side 0.

A position that cannot be played on is refused. One that is merely odd earns a warning and still gets advice,
because people often leave out cards that do not bear on their question.
"""

from simcore.cards.packed import THREES
from simcore.engine.rulebook.special_hands import may_keep_three
from simcore.engine.state import Game
from simcore.engine.table_rules import points_under
from simcore.engine.view import view_of
from simcore.messages.errors import BadInput
from simcore.messages.fields import HAS_DRAWN, HAS_NOT_DRAWN, named
from simcore.messages.text import counted
from simcore.notation.position.assumptions import hidden_pile_kinds
from simcore.rules.options import Options


def refuse_impossible(game: Game, options: Options, drawn: bool, hidden_pile: int) -> None:
    """Refuse a position that the rules exclude. `hidden_pile` is the number of unknown cards in the pile."""
    _refuse_finished_game(game, options)
    _refuse_impossible_melds(game)
    _refuse_impossible_hands(game, drawn)
    _refuse_impossible_pile(game, options, hidden_pile)


def _refuse_finished_game(game: Game, options: Options) -> None:
    totals = [side.total for side in game.table.sides][: options.sides]
    highest = max(totals)
    plays_on_after_tie = totals.count(highest) > 1 and game.table.rules.tie_plays_on
    if plays_on_after_tie:
        return
    if options.deals and game.result.deals >= options.deals:
        raise BadInput(
            f"The game is over after {counted(options.deals, 'deal')}, "
            f"so this cannot be deal {game.table.deal_number}. Check {named('deal')}."
        )
    if not options.deals and highest >= options.target:
        raise BadInput(
            f"At {highest:,} the game is over, since the target is {options.target:,}. Check the scores."
        )


def _refuse_impossible_melds(game: Game) -> None:
    view = view_of(game)
    has_no_partner = view.partner == view.seat
    if view.has_melded and not view.opened:
        raise BadInput(
            f"has_melded is true, but the side has no melds. Give {named('melds')}, or leave it out."
        )
    if view.opened and not view.has_melded and has_no_partner:
        raise BadInput("has_melded is false, but the side has melds and no other player. Leave it out.")
    if any(side.melds.cards.only(THREES) for side in game.table.sides):
        raise BadInput(
            "Black threes are melded only in going out, so this deal is over. Take them out of the melds."
        )


def _refuse_impossible_hands(game: Game, drawn: bool) -> None:
    view, bonus_threes = view_of(game), game.table.rules.bonus_threes
    if drawn and view.hand.size < 2:
        raise BadInput(
            f"After a draw a hand has two cards or more. Add the card drawn, or {named(HAS_NOT_DRAWN)}."
        )
    most_threes = 1 if may_keep_three(view) else 0
    if view.hand.only(bonus_threes).size > most_threes:
        raise BadInput(
            "A bonus three is tabled and replaced at once. "
            f"Give it as {named('threes')}, and its replacement in {named('hand')}."
        )
    if any(seat.known.only(bonus_threes) for seat in game.table.seats):
        raise BadInput(
            f"known: a bonus three does not stay in a hand. Give it as {named('threes')} or {named('their_threes')}."
        )


def _refuse_impossible_pile(game: Game, options: Options, hidden_pile: int) -> None:
    table, view = game.table, view_of(game)
    top_may_be_any_card = options.upcard == "any" and view.pile.size + hidden_pile <= 1
    if view.top in table.rules.bonus_threes and not top_may_be_any_card:
        raise BadInput("pile: a bonus three cannot lie on top. Write the pile from the bottom to the top.")
    # A player who holds nothing else must discard a wild. That is rare, so `discarded` has to show it.
    unexplained = table.pile.only(table.rules.never_discarded).kinds
    for seat in table.seats:
        unexplained -= seat.discarded.kinds
    if unexplained and not options.discard_wilds and not table.rules.has_upcard:
        raise BadInput(
            "pile: under these rules no wild and no bonus three can lie in it. Check the pile, or the rules."
        )
    if view.unseen.only(hidden_pile_kinds(table.rules)).size < hidden_pile:
        raise BadInput(f"The pile has {hidden_pile} unknown cards, and fewer are left that could lie there.")


def likely_mistakes(game: Game, drawn: bool) -> list[str]:
    """Return a warning for each thing in the position that real play could not have led to."""
    return [*_hand_size_warnings(game, drawn), *_minimum_warnings(game)]


def _hand_size_warnings(game: Game, drawn: bool) -> list[str]:
    """Warn of a hand of the wrong size. The right size is known only until the side opens."""
    view, rules = view_of(game), game.table.rules
    if view.opened or (rules.hand_and_foot and rules.draw > 1 and view.hand.size >= rules.hand_size):
        return []
    size, dealt = view.hand.size, rules.hand_size
    expected = dealt + 1 if drawn else dealt
    # A player who draws two cards gains one in each turn, so his hand may be larger.
    if size == expected or (size > expected and rules.draw > 1):
        return []
    held = f"You hold {counted(size, 'card')}"
    if not drawn and size == dealt + 1:
        return [f"{held}, one more than were dealt. Have you drawn already? If so, {named(HAS_DRAWN)}."]
    if drawn and size == dealt:
        return [f"{held}, as many as were dealt. Add the card that you drew, or {named(HAS_NOT_DRAWN)}."]
    when = "after" if drawn else "before"
    return [
        f"{held}, but until his side opens a player holds {expected} {when} the draw. "
        "Check the hand and the melds."
    ]


def _minimum_warnings(game: Game) -> list[str]:
    """Warn of each side whose melds are worth less than it needed to open."""
    rules = game.table.rules
    warnings = []
    for index in range(rules.sides):
        side = game.table.sides[index]
        may_be_splash = rules.splash and side.melds.natural_canastas
        points = points_under(rules, side.melds.all_cards)
        if side.melds and points < side.minimum and not may_be_splash:
            whose = "Your" if index == 0 else "Their"
            warnings.append(
                f"{whose} melds come to {points} points, which cannot have met "
                f"the minimum of {side.minimum}. Check the melds and the score."
            )
    return warnings
