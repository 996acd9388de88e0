"""The strongest player here: it picks each move by a small value net, which it learned by playing itself.

It has a net for each family of rules, and `train` teaches it any other. Its parameters force one of `club`'s
habits on it; left `free`, it chooses for itself.
"""

from pathlib import Path

from simcore.api import NO_CARD, NOTHING, Melds, View, can_stay, going_out, lay, must_take
from strategies.expert import forced, search
from strategies.expert.features import DRAWING, HOLDING, THROWN, setting_of
from strategies.expert.forced import FREE, Forced
from strategies.expert.learning import SelfTeacher
from strategies.expert.net import Net, anchor_at, is_training, note, note_unlearned, race_of, value_of
from strategies.expert.worth import going_out_worth
from strategies.habits import habits_without_effect
from strategies.tactics import special_hands, timing

NETS = Path(__file__).with_name("nets")
LEARNER = SelfTeacher
WITHOUT_EFFECT = habits_without_effect
_STRANDED_POINTS = 100


class Params(Forced, Net):
    pass


def take(view: View, params: Params) -> Melds:
    if must_take(view):
        return lay(view.top, 1)
    taking = search.best_take(view, params, params.mind_score)
    if not taking.laid:
        return NOTHING
    habit = forced.must_take_it(view, taking.laid, params)
    if habit != FREE:
        return taking.laid if habit else NOTHING
    setting = setting_of(view)
    drawing = value_of(view, params, anchor_at(view, params, setting), DRAWING, NO_CARD)
    best = search.no_choice(view, params).or_else(view, NOTHING, NO_CARD, drawing)
    best = best.or_else(view, taking.laid, NO_CARD, taking.value, taking.score - taking.value)
    if is_training(params):
        params.owed[0] += best.regret
        if not best.laid:
            note(view, params, setting, DRAWING, NO_CARD, drawing)
    return best.laid


def meld(view: View, params: Params) -> Melds:
    if can_stay(view) and not view.took and not search.has_choice(view):
        return NOTHING
    if can_stay(view) and not is_training(params) and search.has_nothing_to_lay(view):
        return _by_habit(view, NOTHING, params)
    setting = setting_of(view)
    best = search.best_play(view, params, setting, params.mind_score, search.no_choice(view, params).blur)
    if is_training(params):
        params.owed[0] += max(best.regret, 0.0)
        if view.after(best.laid).hand.size <= 1:
            note_unlearned(view, params, best.value)
        else:
            note(view.after(best.laid), params, setting, HOLDING, NO_CARD, best.value)
    return _by_habit(view, best.laid, params) if can_stay(view) else best.laid


def discard(view: View, params: Params) -> int:
    allowed = forced.discards_by_habit(view, params)
    if len(allowed) <= 1 and not is_training(params):
        return allowed.lowest
    setting = setting_of(view)
    best = search.best_discard(view, params, setting, allowed)
    if is_training(params):
        params.owed[0] += best.regret
        note(view, params, setting, THROWN, best.card, best.value)
    return best.card


def ask(view: View, params: Params) -> bool:
    return bool(params.ask_partner and not timing.wins_game(view, going_out(view)))


def permit(view: View, params: Params) -> bool:
    return timing.stranded_points(view) < _STRANDED_POINTS


def keep_three(view: View, params: Params) -> bool:
    return special_hands.straight_distance(view) <= 1


def show_special(view: View, params: Params) -> bool:
    return True


def _by_habit(view: View, laid: Melds, params: Params) -> Melds:
    goes_out, opens = view.after(laid).hand.size <= 1, FREE if view.opened else forced.must_open(view, params)
    out = (
        going_out(view) if max(params.rush_from, params.milk_from, params.extra_canastas) != FREE else NOTHING
    )
    if out:
        is_settled = params.mind_score and going_out_worth(view.after(out), race_of(view, params))[1] != 0
        habit = FREE if is_settled else forced.must_go_out(view, out, params)
        if habit == 1:
            return out
        if habit == 0 and goes_out:
            laid, goes_out = search.best_staying(view, params, setting_of(view), 0.0, False).laid, False
    if goes_out:
        return laid
    if opens == 0:
        return NOTHING
    if opens == 1 and not laid:
        laid = search.best_staying(view, params, setting_of(view), 0.0, True).laid
    return forced.melds_by_habit(view, laid, params) if forced.changes_melds(params) else laid
