"""Describe the table as the person at it sees it, as plain data for the browser.

Nothing here may read another seat's hand, a talon, a foot or the stock: whatever this returns is sent to the page.
"""

from collections.abc import Iterator

from reports.content import answers
from reports.content.positions import canasta_name
from reports.rendering.document import label_of
from simcore.cards.kinds import NO_CARD, SYMBOLS, WILD_MELD, plural
from simcore.cards.melds import NOTHING, Melds, each_meld
from simcore.cards.packed import Cards, Ranks
from simcore.engine.game import ends_game, is_won_outright, totals_of, winner
from simcore.engine.pile_order import pile_in_order
from simcore.engine.rulebook.scoring import itemised
from simcore.engine.state import CONCEALED, WENT_OUT, Game, Phase
from simcore.engine.stepper import PROCEED, awaits_player, pending_view, planned_melds
from simcore.engine.view import View, view_of
from simcore.messages.text import counted, listed
from simcore.notation.card_names import a_card, cards_in_words, melds_in_words
from simcore.notation.logs import TurnLog
from simcore.play.person import SEAT
from simcore.play.sitting import Sitting
from simcore.rules.options import Options

LEVEL_NAMES = {"greedy": "Beginner", "club": "Club player", "expert": "Expert", "master": "Master"}
# For each question: what is asked, and the words for yes and for no.
_QUESTIONS = {
    Phase.KEEP_THREE: (
        "Threes are bonus cards. Do you want to keep one, toward a straight?",
        "Keep a three",
        "Put them on the table",
    ),
    Phase.SHOW_SPECIAL: ("You hold a special hand! Showing it ends the deal.", "Show it", "Play on"),
    Phase.ASK: (
        "That goes out. If you ask your partner first, you must do as he says.",
        "Ask my partner",
        "Go out now",
    ),
    Phase.PERMIT: ("Your partner asks: may I go out?", "Yes, go out", "No, play on"),
}


def seat_names(options: Options) -> list[str]:
    """Return a name for each seat, as the person in seat 0 would call it."""
    if (options.players, options.sides) == (4, 2):
        return ["You", "Left opponent", "Partner", "Right opponent"]
    roles = ["Partner" if seat % options.sides == SEAT else "Opponent" for seat in range(1, options.players)]
    numbered = [
        role if roles.count(role) == 1 else f"{role} {roles[:place].count(role)}"
        for place, role in enumerate(roles, 1)
    ]
    return ["You", *numbered]


def side_names(options: Options) -> list[str]:
    names = seat_names(options)
    others = (
        ["Opponents" if options.players > 2 else "Opponent"]
        if options.sides == 2
        else [listed(names[side :: options.sides]) for side in range(1, options.sides)]
    )
    return ["Your side", *others]


def table_state(sitting: Sitting) -> answers.TableState:
    """Return all that the page shows of a game."""
    play, person = sitting.play, sitting.person
    table, options = play.game.table, play.rules.options
    hand = person.view.after(person.laid).hand if person.is_to_act else play.game.hands[SEAT]
    if person.is_to_act and play.phase == Phase.ASK:
        hand -= planned_melds(play.game).cards
    names, view, pile = seat_names(options), view_of(play.game), _pile_as_seen(play.game)
    within_reach = pile[-options.take_cards :]
    return {
        "changes": sitting.changes,
        "rules_name": sitting.setup.rules_name,
        "level": LEVEL_NAMES[sitting.setup.level],
        "notes": sitting.notes,
        "deal": table.deal_number,
        "goal": f"{counted(options.deals, 'deal')}" if options.deals else f"Game to {options.target:,}",
        **_stage(sitting, names),
        "hand": _symbols(hand),
        "talon": view.talon_size(SEAT),
        "has_feet": options.hand_and_foot,
        "foot": view.foot_size(SEAT),
        "others": [
            {
                "name": names[seat],
                "cards": table.seats[seat].hand_size,
                "talon": view.talon_size(seat),
                "foot": view.foot_size(seat),
                "in_turn": seat == play.seat,
            }
            for seat in range(1, options.players)
        ],
        "sides": [_side(sitting, index, name) for index, name in enumerate(side_names(options))],
        "stock": table.stock,
        "top": SYMBOLS[pile[-1]] if pile else None,
        "under_top": [SYMBOLS[card] for card in within_reach[:-1]],
        "pile_size": len(pile),
        "is_frozen": any(card in table.rules.freezers for card in pile) and options.frozen == "classic",
        "can_take_back": person.can_take_back,
        "may_keep_three": person.may_keep_drawn_three,
        "opening": _opening(sitting),
        "objection": person.objection(),
        "log": [_turn_in_words(turn, names) for turn in play.log.deals[-1].turns],
        "score": _deal_score(sitting) if play.phase in (Phase.SCORE, Phase.GAME_OVER) else None,
        "warning": None,
    }


def _pile_as_seen(game: Game) -> list[int]:
    """Return the pile from the bottom up, without the cards that the player in turn is taking."""
    pile = pile_in_order(game.table)
    return pile[: pending_view(game).pile.size] if awaits_player(game) else pile


def earlier_deals(sitting: Sitting) -> list[answers.EarlierDeal]:
    """Return a title and the log for each deal before the one on the table, the latest first."""
    options = sitting.play.rules.options
    names = seat_names(options)
    deals: list[answers.EarlierDeal] = []
    for number, deal in enumerate(sitting.play.log.deals[:-1], 1):
        points = (
            f"{side} {score.points:,}" for side, score in zip(side_names(options), deal.scores, strict=True)
        )
        log = [_turn_in_words(turn, names) for turn in deal.turns]
        deals.append({"title": f"Deal {number}: {', '.join(points)}", "log": log})
    return deals[::-1]


def _stage(sitting: Sitting, names: list[str]) -> answers.Stage:
    """Return what the game waits for, and the sentence that tells the person what to do."""
    play, person = sitting.play, sitting.person
    if play.phase == Phase.GAME_OVER:
        return {"stage": "over", "prompt": result_in_words(play.game, play.rules.options)}
    if play.phase == Phase.SCORE:
        is_last = ends_game(play.after(PROCEED))
        return {
            "stage": "score",
            "prompt": f"Deal {play.game.table.deal_number} is over.",
            "is_last_deal": is_last,
        }
    if not person.is_to_act:
        return {"stage": "others", "prompt": f"{names[play.seat]} is playing."}
    if play.phase in _QUESTIONS:
        prompt, yes, no = _QUESTIONS[play.phase]
        return {"stage": "question", "prompt": prompt, "yes": yes, "no": no}
    view = person.view
    if play.phase == Phase.TAKE:
        return {"stage": "draw", "prompt": f"{_how_it_began(sitting)} {_how_to_begin(view)}"}
    if not view.after(person.laid).hand:
        return {"stage": "play", "prompt": "You have laid every card."}
    return {
        "stage": "play",
        "prompt": f"{_what_came(sitting)} Choose cards and lay them, or choose one and throw it.",
    }


def _how_it_began(sitting: Sitting) -> str:
    view, before = sitting.person.view, view_of(sitting.play.pauses[0])
    if view.refused:
        return "Your partner says no, so the pile stays, and you may not go out in this turn."
    return (
        "Your turn. You have picked up your foot."
        if before.foot_is_down and not view.foot_is_down
        else "Your turn."
    )


def _how_to_begin(view: View) -> str:
    draw = "Draw from the stock" if view.stock else "The stock is empty. End the deal"
    if view.top not in view.rules.takeable_tops or (view.rules.opens_before_taking and not view.opened):
        return f"{draw}."
    opening = "" if view.opened else " To open by taking it, first lay any other melds that you need."
    return f"{draw}, or take the pile.{opening}"


def _what_came(sitting: Sitting) -> str:
    play, view = sitting.play, sitting.person.view
    if view.refused:
        return "Your partner says no, so you may not go out in this turn."
    if play.game.table.has_walked:
        return "You have picked up your foot."
    if view.took:
        return "You took the pile."
    before_draw = next(game for game in reversed(play.pauses) if game.phase == Phase.TAKE)
    return f"You drew {cards_in_words(view.hand.without(before_draw.hands[SEAT])) or 'a three'}."


def result_in_words(game: Game, options: Options) -> str:
    side = winner(game)
    outcome = (
        "It is a draw" if side is None else "You win" if side == SEAT else f"{side_names(options)[side]} won"
    )
    if is_won_outright(game):
        return f"The game is over. {outcome} outright, with a special hand."
    totals = sorted(totals_of(game), reverse=True)
    return f"The game is over. {outcome}, {' to '.join(f'{total:,}' for total in totals)}."


def _side(sitting: Sitting, index: int, name: str) -> answers.Side:
    game, person = sitting.play.game, sitting.person
    side = game.table.sides[index]
    melds, new = side.melds, NOTHING
    if awaits_player(game) and index == game.table.side:
        new = planned_melds(game) if sitting.play.phase == Phase.ASK else person.laid
        melds = pending_view(game).after(new).melds
    return {
        "name": name,
        "total": side.total,
        "minimum": side.minimum,
        "melds": [_meld(meld.cards, rank, new) for rank, meld in each_meld(melds)],
        "threes": _symbols(side.threes),
    }


def _meld(cards: Cards, rank: int, new: Melds) -> answers.Meld:
    return {
        "rank": SYMBOLS[rank],
        "name": "wilds" if rank == WILD_MELD else plural(rank),
        "cards": _symbols(cards),
        "canasta": canasta_name(cards.size, cards.wilds),
        "is_new": bool(new.only(Ranks.of(rank))),
    }


def _opening(sitting: Sitting) -> answers.Opening | None:
    person = sitting.person
    if not person.may_lay or person.view.opened or not person.view.minimum:
        return None
    return {"points": person.view.points_of(person.laid.cards), "minimum": person.view.minimum}


def _deal_score(sitting: Sitting) -> answers.DealScore:
    """Return the score of the deal that has ended: a row for each source of points, with a figure for each side."""
    deal = sitting.play.log.deals[-1]
    by_side = [itemised(score) for score in deal.scores]
    sources = [
        source for source in deal.scores[0].__dataclass_fields__ if any(source in items for items in by_side)
    ]
    return {
        "items": [
            {"name": label_of(source), "points": [items.get(source, 0) for items in by_side]}
            for source in sources
        ],
        "deal": [score.points for score in deal.scores],
        "totals": [
            side.total + score.points
            for side, score in zip(deal.start.table.sides, deal.scores, strict=False)
        ],
    }


def _turn_in_words(turn: TurnLog, names: list[str]) -> str:
    return f"{names[turn.seat]} {'; '.join(_public_actions(turn))}."


def _public_actions(turn: TurnLog) -> Iterator[str]:
    """Yield what everyone saw of a turn."""
    move, before, after = turn.move, turn.before.table, turn.after.table
    with_feet = before.rules.hand_and_foot
    if turn.picked_up and not turn.walked:
        yield f"picked up the {'foot' if with_feet else 'talon'}"
    if turn.tabled:
        yield f"put down {cards_in_words(turn.tabled)}"
    if move.passes:
        yield "found no card to draw"
    else:
        taken = counted(turn.taken.size, "card")
        took = f"took the pile of {taken}" if turn.taken == before.pile else f"took {taken} from the pile"
        yield took if move.take else "drew"
    if turn.after.partner_answer:
        yield f"asked to go out (the answer was {'yes' if turn.after.partner_answer > 0 else 'no'})"
    if move.take or move.meld:
        yield f"laid {melds_in_words(move.take + move.meld)}"
    if turn.walked:
        yield "picked up the foot"
    if move.foot_meld:
        yield f"laid {melds_in_words(move.foot_meld)}"
    if move.discard != NO_CARD:
        yield f"threw {a_card(move.discard)}"
    if after.seats[turn.seat].packet_size and not with_feet:
        yield f"earned a talon of {counted(after.seats[turn.seat].packet_size, 'card')}"
    if move.special:
        yield "showed a special hand"
    if turn.after.ending in (WENT_OUT, CONCEALED):
        yield "went out concealed" if turn.after.ending == CONCEALED else "went out"


def _symbols(cards: Cards) -> list[str]:
    return [SYMBOLS[card] for card in cards]
