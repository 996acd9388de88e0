"""Describe the table as the person at it sees it, as plain data for the browser.

Whatever this returns is sent to the page, so another seat's cards are named only once the deal has ended.
"""

from collections.abc import Sequence
from itertools import accumulate, chain, takewhile

from reports.content import answers
from reports.content.table.scenes import scene, seating
from reports.content.table.score_sheet import deal_sheet, score_pad
from reports.content.table.words import moments_in_words, result_in_words, seat_names
from simcore.cards.packed import NO_CARDS, Cards
from simcore.engine.game import ends_game
from simcore.engine.rulebook.pile import could_take
from simcore.engine.solvers.moves import cheapest_take
from simcore.engine.state import Phase
from simcore.engine.stepper import PROCEED
from simcore.notation.card_names import cards_in_words
from simcore.play.moments import Event, Moment
from simcore.play.person import SEAT
from simcore.play.sitting import Sitting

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

_ARRIVALS = (Event.DRAWS, Event.REPLACES_THREES, Event.PICKS_UP_PACKET, Event.PICKS_UP_PILE)


def table_state(
    sitting: Sitting, seen: Sequence[Moment] | None = None, returned: Cards = NO_CARDS
) -> answers.TableState:
    """Return all that the page shows of a game.

    `seen` are the moments that the page has shown, so that it can show the rest. `returned` are cards that the person
    had set out, and that have just come back to his hand.
    """
    play, person, options = sitting.play, sitting.person, sitting.play.rules.options
    turns = sitting.moments()
    moments, has_ended = list(chain(*turns)), play.phase in (Phase.SCORE, Phase.GAME_OVER)
    now = sitting.table_now(moments[-1])
    in_this_turn = turns[-1] if play.pauses and turns[-1] and turns[-1][0].seat == SEAT else []
    can_take = person.is_to_act and play.phase == Phase.TAKE and could_take(person.view)
    can_take = can_take and bool(cheapest_take(person.view))
    return {
        "changes": sitting.changes,
        "decision": len(play.actions),
        "deal": play.game.table.deal_number,
        "is_replay": sitting.setup.replays is not None,
        "seating": seating(sitting),
        "notes": sitting.notes,
        **_stage(sitting, in_this_turn, can_take),
        "scene": {
            **scene(now, sitting, is_open=has_ended),
            "seat": play.game.table.seat,
            "says": "",
            "source": "" if has_ended else f"hand {SEAT}",
        },
        "lead_up": [scene(moment, sitting, False) for moment in _since(seen, moments) if not now.cards],
        "new_cards": [
            card.name for moment in in_this_turn if moment.event in _ARRIVALS for card in moment.cards
        ],
        "set_out": [card.name for card in now.cards],
        "can_take": can_take,
        "can_take_back": person.can_take_back,
        "may_keep_three": person.may_keep_drawn_three,
        "opening": _opening(sitting),
        "notice": _notice(sitting, returned),
        "log": [moments_in_words(turn, options) for turn in turns if turn],
        "finished_turns": 1 + len(play.turns),
        "sheet": deal_sheet(sitting) if has_ended else None,
        "pad": score_pad(sitting),
        "warning": None,
    }


def open_deal(sitting: Sitting) -> answers.OpenDeal:
    """Return every moment of the sitting's latest deal, which must have ended, with all cards face up."""
    turns = sitting.moments()
    return {
        "seating": seating(sitting),
        "scenes": [scene(moment, sitting, is_open=True) for moment in chain(*turns)],
        "turn_starts": list(accumulate(map(len, turns[:-1]))),
        "sheet": deal_sheet(sitting),
    }


def _since(seen: Sequence[Moment] | None, moments: Sequence[Moment]) -> Sequence[Moment]:
    if seen is None:
        return []
    if not seen or seen[0] is not moments[0]:  # It is a new deal.
        return moments
    shared = sum(
        1 for _ in takewhile(lambda pair: pair[0][:3] == pair[1][:3], zip(seen, moments, strict=False))
    )
    return moments[shared:]


def _stage(sitting: Sitting, in_this_turn: Sequence[Moment], can_take: bool) -> answers.Stage:
    """Return what the game waits for, and the sentence that tells the person what to do."""
    play, person, options = sitting.play, sitting.person, sitting.play.rules.options
    if play.phase == Phase.GAME_OVER:
        return {"stage": "over", "prompt": result_in_words(play.game, options)}
    if play.phase == Phase.SCORE:
        prompt = f"Deal {play.game.table.deal_number} is over."
        if sitting.is_over:
            return {"stage": "over", "prompt": prompt}
        return {"stage": "score", "prompt": prompt, "is_last_deal": ends_game(play.after(PROCEED))}
    if not person.is_to_act:
        return {"stage": "others", "prompt": f"{seat_names(options)[play.seat]} is playing."}
    if play.phase in _QUESTIONS:
        prompt, yes, no = _QUESTIONS[play.phase]
        return {"stage": "question", "prompt": prompt, "yes": yes, "no": no}
    so_far = moments_in_words([moment for moment in in_this_turn if moment.event != Event.LAYS], options)
    if person.view.refused:
        so_far = "Your partner says no, so you may not go out in this turn."
    if play.phase == Phase.TAKE:
        return {"stage": "draw", "prompt": f"{so_far or 'Your turn.'} {_how_to_begin(sitting, can_take)}"}
    if not person.view.after(person.laid).hand:
        return {"stage": "play", "prompt": "You have laid every card."}
    return {"stage": "play", "prompt": f"{so_far} Lay any cards, and then throw one."}


def _how_to_begin(sitting: Sitting, can_take: bool) -> str:
    view = sitting.person.view
    draw = "Draw from the stock" if view.stock else "The stock is empty. End the deal"
    if not can_take:
        return f"{draw}."
    opening = "" if view.opened else " To open with it, first lay any other melds that you need."
    return f"{draw}, or take the pile.{opening}"


def _notice(sitting: Sitting, returned: Cards) -> str:
    if returned:
        cause = "you may not go out" if sitting.person.view.refused else "it needed the top card of the pile"
        return f"Part of your play is undone, because {cause}. Back in your hand: {cards_in_words(returned)}."
    opening = _opening(sitting)
    return "" if opening and opening["points"] < opening["minimum"] else sitting.person.objection()


def _opening(sitting: Sitting) -> answers.Opening | None:
    person = sitting.person
    if not person.may_lay or person.view.opened or not person.view.minimum:
        return None
    return {"points": person.view.points_of(person.laid.cards), "minimum": person.view.minimum}
