"""Name the habit that one disagreement with a teacher shows. Those that get the same words are counted together.

In every function, `view` is the position in which the move was chosen.
"""

from simcore.advice.decisions import DISCARD, GOING_OUT, OPENING, PILE
from simcore.cards.kinds import BLACK_THREE, card_points
from simcore.cards.packed import NATURALS, WILDS
from simcore.engine.rulebook.going_out import goes_out
from simcore.engine.rulebook.melding import fined_melds
from simcore.engine.state import Move
from simcore.engine.table_rules import SEVENS_AND_ACES
from simcore.engine.view import View


def in_words(kind: str, view: View, played: Move, better: Move) -> str:
    """Return what the player does, as a phrase that follows his name and that mentions "the teacher"."""
    if kind == PILE:
        return _pile_habit(view, played, better)
    if kind == GOING_OUT:
        return _going_out_habit(view, played, better)
    if kind == DISCARD:
        return _discard_habit(_after(view, played), played.discard, better.discard)
    if kind == OPENING and not played.meld:
        return "waits where the teacher opens"
    if kind == OPENING:
        return f"opens {'with' if played.meld.cards.wilds else 'without'} wilds where the teacher waits"
    return _melding_habit(view, played, better)


def _after(view: View, move: Move) -> View:
    return (view.after_take(move.take) if move.take else view).after(move.meld)


def _piles(view: View) -> str:
    if view.pile.size <= 3:
        return "piles of three cards or fewer"
    return "piles of four to seven cards" if view.pile.size <= 7 else "piles of eight cards or more"


def _pile_habit(view: View, played: Move, better: Move) -> str:
    if not played.take:
        return f"leaves {_piles(view)} that the teacher takes"
    spends = "spends a wild to take" if played.take.cards.wilds else "takes"
    return f"{spends} {_piles(view)} that the teacher leaves"


def _going_out_habit(view: View, played: Move, better: Move) -> str:
    if played.special or better.special:
        return (
            "shows a special hand where the teacher plays on"
            if played.special
            else "keeps a special hand that the teacher shows"
        )
    if goes_out(_after(view, played)):
        return "goes out where the teacher plays on"
    return "plays on where the teacher goes out"


def _melding_habit(view: View, played: Move, better: Move) -> str:
    own, teachers = _after(view, played).melds, _after(view, better).melds
    if fined_melds(view.rules, own) - fined_melds(view.rules, teachers):
        return "leaves a meld that risks a fine where the teacher does not"
    if teachers.canastas - own.canastas:
        return "leaves a canasta unfinished that the teacher finishes"
    if not view.opened and own.cards.wilds > teachers.cards.wilds:
        return "spends more wilds on its opening than the teacher does"
    if own.cards.wilds != teachers.cards.wilds:
        lays_more = own.cards.wilds > teachers.cards.wilds
        return "lays wilds that the teacher keeps" if lays_more else "keeps wilds that the teacher lays"
    if own.cards.size == teachers.cards.size:
        return "lays other melds than the teacher does"
    when = " while the pile is frozen" if view.frozen_for_all and not view.rules.frozen_always else ""
    if own.cards.size > teachers.cards.size:
        return f"lays naturals that the teacher holds back{when}"
    return f"holds back naturals that the teacher lays{when}"


def _discard_habit(view: View, thrown: int, better: int) -> str:
    """Here `view` is from just before the discard."""
    hand = view.hand
    could_freeze = not view.frozen_for_all and not view.rules.frozen_never
    if thrown in WILDS and better not in WILDS:
        return (
            f"freezes {_piles(view)} where the teacher keeps its wild"
            if could_freeze
            else "throws away wilds that the teacher keeps"
        )
    if better in WILDS and could_freeze:
        return "leaves piles unfrozen that the teacher freezes"
    if better in WILDS and thrown not in WILDS:
        return "risks a natural where the teacher throws a wild to be safe"
    if view.rules.pure_sevens_and_aces and better in hand.at_least(3) & SEVENS_AND_ACES:
        return "keeps three sevens or aces where the teacher throws one"
    if thrown in view.their_melds.ranks and better not in view.their_melds.ranks:
        return "throws a card that fits the opponents' melds where the teacher does not"
    if thrown == BLACK_THREE:
        return "throws a black three that the teacher saves"
    if better == BLACK_THREE:
        return "keeps a black three that the teacher throws"
    if thrown in NATURALS and view.known(view.next_seat).count(thrown) > view.known(view.next_seat).count(
        better
    ):
        return "throws a rank that the next player is known to hold, where the teacher does not"
    if thrown in view.melds.ranks:
        return "throws a card that fits its own melds, where the teacher does not"
    if hand.count(thrown) != hand.count(better):
        if hand.count(thrown) > hand.count(better):
            return "breaks up a pair or a set that the teacher keeps"
        return "throws a lone card where the teacher throws one of a pair or a set"
    if card_points(thrown) > card_points(better):
        return "throws a higher card than the teacher does"
    return "throws another natural than the teacher does"
