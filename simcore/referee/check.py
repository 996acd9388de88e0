"""The `check` command, which says whether a written turn is legal, and if not, why.

The case is set up on an empty table with the player in seat 0, and the engine's rule book judges the move.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from simcore.cards.kinds import CANASTA_SIZE, SYMBOLS
from simcore.cards.melds import Melds, groups
from simcore.cards.packed import NATURALS, NO_RANKS, THREES, Cards
from simcore.engine.faults import Reason
from simcore.engine.inquiry import Inquiry, judge_turn
from simcore.engine.pile_order import lay_out_pile
from simcore.engine.state import CONCEALED, FAULT, IN_PLAY, Game, Table
from simcore.inputs.schemas import validated
from simcore.jit import compiled
from simcore.messages.errors import BadInput
from simcore.messages.text import normalise_name
from simcore.notation import cases
from simcore.notation.case_schemas import TurnCase, refuse_keys_of_other_game
from simcore.notation.explanations import explain
from simcore.notation.melds import Group
from simcore.notation.plays import UnplayableMove, read_play
from simcore.referee.with_foot import ending_of_turn, set_up_feet
from simcore.rules.loading import presets_of
from simcore.rules.options import Options


def check(case: Mapping[str, Any]) -> dict[str, Any]:
    """Judge a turn, and return the answer with the position and the move as they were understood.

    The answer has `legal`, and then either `goes_out` and `concealed` or a `reason`. Its `other_presets`
    lists the presets of the same game under which `legal` would be the opposite.
    """
    answer = answer_turn(case)
    game = validated(TurnCase, case).load_rules().options.game
    return {**answer, "other_presets": _presets_that_disagree(case, answer["legal"], game)}


def _presets_that_disagree(case: Mapping[str, Any], is_legal: bool, game: str) -> list[str]:
    turn = {key: value for key, value in case.items() if normalise_name(key) not in ("rules", "set")}
    names = []
    for name in presets_of(game):
        try:
            answer = answer_turn({**turn, "rules": name})
        except BadInput:  # The position cannot arise under this preset.
            continue
        if answer["legal"] != is_legal:
            names.append(name)
    return names


def answer_turn(case: Mapping[str, Any]) -> dict[str, Any]:
    """Judge a turn under its own rules only. Return the answer of `check`, without `other_presets`."""
    turn = validated(TurnCase, case)
    if turn.hand is None:
        raise BadInput('A turn needs the hand, like --hand "KKK 2 9 5".')
    rules = turn.load_rules()
    options = rules.options
    refuse_keys_of_other_game(turn, options)
    if turn.stock and not options.hand_and_foot:
        raise BadInput("stock only replaces the threes in a foot, and Canasta has none. Leave it out.")
    hand = cases.cards_of_key("hand", turn.hand, cases.bare_three_in_hand(options))
    hand = cases.colour_bare_threes(hand, options)
    ours = cases.melds_of_key("melds", turn.melds, options)
    theirs = [] if options.hand_and_foot else cases.melds_of_key("their_melds", turn.their_melds, options)
    cases.refuse_extra_copies(
        [*hand, *turn.pile, *turn.foot, *turn.stock, *cases.cards_in(ours + theirs)], options
    )

    inquiry = cases.new_inquiry(options)
    game = inquiry.game
    game.hands[0] = cases.packed(hand)
    inquiry.refused = turn.refused
    _set_up_table(game.table, turn, ours, theirs, options)
    position = {
        "rules_name": rules.label,
        "hand": str(game.hands[0]),
        "hand_size": len(hand),
        "melds": groups(game.table.sides[0].melds),
        "their_melds": list(map(str, theirs)),
        "pile": " ".join(SYMBOLS[card] for card in turn.pile),
    }
    if options.hand_and_foot:
        set_up_feet(game, turn)
        position |= {"foot": str(game.packets[0]), "foot_down": game.table.seats[0].packet_size > 0}
    verdict, move = _judge(inquiry, turn, options)
    return {**verdict, **position, "move": move}


def _set_up_table(
    table: Table, turn: TurnCase, ours: Sequence[Group], theirs: Sequence[Group], options: Options
) -> None:
    lay_out_pile(table, turn.pile)
    table.sides[0].melds = cases.melds_on_table(ours, options)
    table.sides[0].total = turn.score or 0
    table.seats[0].has_melded = bool(ours) if turn.has_melded is None else turn.has_melded
    table.deal_number = turn.deal or 1
    if turn.just_opened and ours and options.players > options.sides:
        cases.mark_partner_just_opened(table)
    # A case does not say how many sides have opened, nor how large the stock is. These decide the talon.
    table.openings = 1 if theirs else 0
    table.stock = max(options.turn_card, 1)
    # Of the other sides' melds, only the ranks of their canastas matter, so side 1 can stand for them all.
    their_canastas = NO_RANKS
    for group in theirs:
        their_canastas |= cases.melds_on_table([group], options).canastas & NATURALS
    table.sides[1].melds = Melds.of(Cards.each(their_canastas, CANASTA_SIZE))
    table.closed = their_canastas if options.canasta_closes_rank else NO_RANKS


def _judge(inquiry: Inquiry, turn: TurnCase, options: Options) -> tuple[dict[str, Any], Mapping[str, Any]]:
    """Return the verdict on the turn's move, and the keys of the move as it was understood."""
    game = inquiry.game
    try:
        game.move = play = read_play(turn, options, game.table, _bare_three_as_discard(game, options))
    except UnplayableMove as error:
        return {"legal": False, "reason": explain(error.fault, options, 0)}, error.move
    if game.move.passes:
        game.table.stock = 0
    if options.hand_and_foot:
        ending = ending_of_turn(game, turn)
    else:
        ending = compiled(judge_turn, "the rules of a turn")(inquiry)
    move = play.to_json()
    if ending == FAULT:
        return {"legal": False, "reason": _reason(game, options)}, move
    return {"legal": True, "goes_out": ending != IN_PLAY, "concealed": ending == CONCEALED}, move


def _bare_three_as_discard(game: Game, options: Options) -> int | None:
    """Return what a discard written `3` means. It needs no colour if the player could hold only one."""
    threes = (game.hands[0] + game.table.pile + game.packets[0]).kinds & THREES
    return threes.lowest if len(threes) == 1 else cases.bare_three_in_hand(options)


def _reason(game: Game, options: Options) -> str:
    """Explain the game's fault, with a hint if the user seems to have listed the top card in the take."""
    reason = explain(game.fault, options, game.table.sides[0].minimum)
    if game.fault.reason == Reason.NOT_HELD and game.move.take and game.table.top in game.fault.ranks:
        reason += " A take lists only the cards from the hand: leave the top card out."
    return reason
