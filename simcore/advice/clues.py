"""Find what a player can see at the table that speaks for one play over another.

A clue is a fact in which the two plays differ, or that bears on the choice, together with what should then follow.
It is only a guess. It becomes a reason if the rollouts show that this does follow, and accounts for part of the lead.
"""

from collections.abc import Iterator
from typing import NamedTuple

from simcore.advice.decisions import DISCARD, GOING_OUT, OPENING, PILE
from simcore.cards.kinds import ACE, CANASTA_SIZE, NO_CARD, SEVEN, plural
from simcore.cards.melds import NOTHING, Melds
from simcore.cards.packed import NATURALS, Cards, Ranks
from simcore.engine.rulebook.going_out import goes_out
from simcore.engine.state import Move
from simcore.engine.view import View
from simcore.facts.looking_up import FactsOf
from simcore.facts.play import Offer
from simcore.messages.text import counted, listed
from simcore.notation.card_names import a_card, cards_in_words

# What may follow from a clue, as fields of a rollout's result.
_NEXT_TAKES = ("next_takes_pile",)
_WHO_GETS_THE_PILE = ("next_takes_pile", "we_take_first", "they_take_first")
_OUR_CANASTAS = ("canasta_points", "meld_points")
_THEIR_CANASTAS = ("their_canasta_points", "their_meld_points")
_CAUGHT = ("stranded_points", "meld_points", "three_points")
_FINED_MELD = ("fined_for_meld", "fined_for_wild_meld")
_FINED_FOR_HOLDING = {SEVEN: ("fined_for_sevens",), ACE: ("fined_for_aces",)}
_SMALL_PILE, _SHORT_HAND, _LONG_MELD = 5, 5, 5


class Clue(NamedTuple):
    says: str
    facts: tuple[str, ...]
    """The facts that it rests on."""
    effects: tuple[str, ...]


def facts_of_choice(view: View, kind: str, play: Move, other: Move) -> FactsOf:
    """Return the facts with which one of two plays answers a decision."""
    if kind == PILE:
        return FactsOf(view, Offer(view.after_take(NOTHING), play.take or other.take, view.top))
    if kind == DISCARD:
        return FactsOf(view.after(play.meld), Offer(view.after(play.meld), NOTHING, play.discard))
    differing = (
        rank for rank in NATURALS if play.meld.only(Ranks.of(rank)) != other.meld.only(Ranks.of(rank))
    )
    return FactsOf(view, Offer(view, play.meld, next(differing, NO_CARD)))


def clues(view: View, kind: str, better: Move, worse: Move) -> Iterator[Clue]:
    """Yield the clues that speak for the better play, the plainest first."""
    best, rival = facts_of_choice(view, kind, better, worse), facts_of_choice(view, kind, worse, better)
    if kind == PILE:
        return _for_taking(best) if better.take else _for_drawing(best)
    if kind == DISCARD:
        return _for_discard(best, rival)
    if kind == GOING_OUT:
        return _for_going_out(best) if goes_out(best.offer.after) else _for_playing_on(rival)
    return _for_laying(best, rival, is_opening=kind == OPENING)


def _of_rank(count: int, rank: int) -> str:
    return cards_in_words(Cards.of(rank, count)) if count else f"no {plural(rank)}"


def _unseen(facts: FactsOf) -> str:
    count = facts["live"]
    return f"{count or 'no'} more {'is' if count == 1 else 'are'} unseen"


def _for_discard(best: FactsOf, rival: FactsOf) -> Iterator[Clue]:
    thrown, kept, pile = best.rank, rival.rank, f"the pile of {counted(best['pile'] + 1, 'card')}"
    if rival["feeds"] and not best["feeds"]:
        says = f"They have a meld of {plural(kept)}, so {a_card(kept)} would give them {pile}."
        yield Clue(says, ("feeds", "their_meld"), _NEXT_TAKES)
    if best["is_black_three"] or best["is_red_three"]:
        yield Clue(f"A three stops the next player from taking {pile}.", ("is_black_three",), _NEXT_TAKES)
        if best.view.rules.hand_and_foot:
            yield Clue(
                "A three cannot be melded, and costs points if you are caught.",
                ("is_red_three",),
                ("stranded_points",),
            )
    if best["is_wild"] and not rival["is_wild"]:
        does = "blocks" if best["frozen_for_all"] else "freezes"
        pairs = f", and you hold {best['pairs']} pairs with which to take it" if best["pairs"] > 1 else ""
        yield Clue(f"A wild {does} {pile}{pairs}.", ("is_wild", "pile"), _WHO_GETS_THE_PILE)
    if best["blocks"] and not rival["blocks"]:
        yield Clue(f"They have no room to take the pile with {a_card(thrown)}.", ("blocks",), _NEXT_TAKES)
    if best["is_fined"] and best["held"] >= 3:
        says = f"You hold {_of_rank(best['held'], thrown)}, and three in one hand are fined."
        yield Clue(says, ("is_fined", "held"), _FINED_FOR_HOLDING[thrown])
    if rival["is_wild"] and not best["is_wild"]:
        says = f"A wild can finish a canasta, and you hold only {best['wilds']}."
        yield Clue(says, ("is_wild",), _OUR_CANASTAS)
    if rival["is_black_three"] and best["pile"] < _SMALL_PILE:
        says = f"With only {counted(best['pile'], 'card')} in the pile, the black three is better saved for later."
        yield Clue(says, ("is_black_three",), ("they_take_first", *_THEIR_CANASTAS))
    if kept <= ACE:
        yield from _against_natural(best, rival)


def _against_natural(best: FactsOf, rival: FactsOf) -> Iterator[Clue]:
    thrown, kept = best.rank, rival.rank
    if thrown <= ACE and best["live"] < rival["live"]:
        says = (
            f"Unseen are {_of_rank(rival['live'], kept)} but {_of_rank(best['live'], thrown)}, "
            f"so the next player is less likely to hold {plural(thrown)}."
        )
        yield Clue(says, ("live",), _NEXT_TAKES)
    if rival["their_meld"] > best["their_meld"] and rival["their_meld"] < CANASTA_SIZE:
        says = f"Their meld of {plural(kept)} has {rival['their_meld']} cards, and {_unseen(rival)}."
        yield Clue(says, ("their_meld",), _THEIR_CANASTAS)
    if rival["held"] == 2 and best["held"] != 2 and thrown <= ACE:
        leaves = "is single" if best["held"] == 1 else "still leaves you a pair"
        says = f"Your two {plural(kept)} can take the pile, while {a_card(thrown)} {leaves}."
        yield Clue(says, ("held",), ("we_take_first", "they_take_first", *_OUR_CANASTAS))
    elif rival["held"] > best["held"] and thrown <= ACE:
        says = f"You hold {_of_rank(rival['held'], kept)} toward a meld, but only {_of_rank(best['held'], thrown)}."
        yield Clue(says, ("held",), ("we_take_first", *_OUR_CANASTAS))
    if rival["our_meld"] > best["our_meld"] and not rival["is_dead"]:
        says = f"Your side's meld of {plural(kept)} has {rival['our_meld']} cards, and can use another."
        yield Clue(says, ("our_meld",), _OUR_CANASTAS)


def _for_taking(facts: FactsOf) -> Iterator[Clue]:
    view, taken = facts.view, facts.view.takeable
    fitting = taken.only(view.melds.ranks | (view.hand + taken).at_least(3)).size + taken.wilds
    if facts["makes_canasta"]:
        yield Clue(
            f"The top card finishes your canasta of {plural(view.top)}.", ("makes_canasta",), _OUR_CANASTAS
        )
    if facts["our_meld"] and not facts["makes_canasta"] and facts["meld_after"] < CANASTA_SIZE:
        says = f"The take brings your {plural(view.top)} to {facts['meld_after']} cards."
        yield Clue(says, ("our_meld", "meld_after"), _OUR_CANASTAS)
    if view.takeable.size > _SMALL_PILE:
        yield Clue(
            f"If you leave the pile, the other side may get its {taken.size} cards.",
            ("pile",),
            _THEIR_CANASTAS,
        )
    if fitting > 1:
        how_many = "them all" if fitting == taken.size else fitting
        says = f"The take brings {taken.size} cards, and you can meld {how_many}."
        yield Clue(says, ("pile", "in_pile"), _OUR_CANASTAS)
    if not view.opened:
        yield Clue(
            f"The take opens for your side, which needs {view.minimum}.",
            ("we_opened",),
            (*_OUR_CANASTAS, *_CAUGHT),
        )
    if (theirs := taken.only(view.their_melds.ranks).size) > 1:
        yield Clue(
            f"If you leave the pile, {theirs} of its cards would go on their melds.",
            ("pile",),
            _THEIR_CANASTAS,
        )


def _for_drawing(facts: FactsOf) -> Iterator[Clue]:
    view = facts.view
    spent = cards_in_words(facts.offer.laid.cards - Cards.of(view.top))
    if facts["take_threes"]:
        threes = counted(facts["take_threes"], "three").replace("1 three", "a three")
        yield Clue(
            f"The take would bring {threes}, which you could only throw.",
            ("take_threes",),
            (*_CAUGHT, *_OUR_CANASTAS),
        )
    if facts["risks_fine"]:
        yield Clue("The take starts a meld that is fined unless you finish it.", ("risks_fine",), _FINED_MELD)
    for rank, fact in ((SEVEN, "pile_sevens"), (ACE, "pile_aces")):
        if view.rules.pure_sevens_and_aces and (count := view.takeable.count(rank)):
            says = f"The pile holds {_of_rank(count, rank)}, and three in one hand are fined."
            yield Clue(says, (fact,), _FINED_FOR_HOLDING[rank])
    if view.takeable.size <= _SMALL_PILE:
        cost = f", and it would use up {spent}" if spent else ""
        says = f"The take brings only {counted(view.takeable.size, 'card')}{cost}."
        yield Clue(says, ("pile", "held"), (*_OUR_CANASTAS, *_THEIR_CANASTAS))
    yield from _near_the_end(facts, ("stranded_points",))


def _near_the_end(facts: FactsOf, effects: tuple[str, ...]) -> Iterator[Clue]:
    shortest = facts["shortest_opponent_hand"]
    if facts["they_opened"] and facts["they_need"] == 0 and shortest <= _SHORT_HAND:
        says = f"They have the canastas to go out, and one of them holds only {counted(shortest, 'card')}."
        yield Clue(says, ("they_need", "shortest_opponent_hand"), effects)
    elif facts["stock"] <= 2 * facts.view.rules.players:
        yield Clue(f"The stock has only {counted(facts['stock'], 'card')} left.", ("stock",), effects)


def _long_melds(melds: Melds) -> str:
    """Return words for the melds that lack only a card or two, such as "6 kings and 5 nines", or ""."""
    long = melds.sizes.at_least(_LONG_MELD) & melds.unfinished
    return listed(f"{melds.sizes.count(rank)} {plural(rank)}" for rank in long)


def _for_going_out(facts: FactsOf) -> Iterator[Clue]:
    view = facts.view
    if facts["wins_game"]:
        says = f"The score is {view.total:,} to {facts['their_total']:,}, and what is on the table should win the game."
        yield Clue(says, ("wins_game",), ("wins_game", "loses_game"))
    if long := _long_melds(view.their_melds):
        yield Clue(
            f"They have {long}, nearly enough for a canasta.",
            ("their_longest", "their_melds"),
            _THEIR_CANASTAS,
        )
    held = sum(view.hand_size(seat) for seat in range(view.rules.players) if view.side_of(seat) != view.side)
    has = counted(facts["their_canastas"], "canasta") if facts["their_canastas"] else "no canasta"
    says = f"They have {has}, and still hold {counted(held, 'card')}."
    yield Clue(says, ("their_canastas", "next_hand"), ("their_stranded_points", *_THEIR_CANASTAS))


def _for_playing_on(going_out: FactsOf) -> Iterator[Clue]:
    view = going_out.view
    if going_out["loses_game"]:
        says = (
            f"The score is {view.total:,} to {going_out['their_total']:,}, so going out would lose the game."
        )
        yield Clue(says, ("loses_game",), ("loses_game",))
    if long := _long_melds(going_out.offer.after.melds):
        yield Clue(
            f"Going out would leave your side with {long}, short of a canasta.",
            ("our_longest",),
            _OUR_CANASTAS,
        )
    if going_out["partner_hand"] > _SHORT_HAND:
        says = f"Your partner still holds {going_out['partner_hand']} cards."
        yield Clue(says, ("partner_hand",), (*_CAUGHT, *_OUR_CANASTAS))
    if going_out["partner_foot_down"]:
        yield Clue(
            "Your partner has not yet picked up the foot.", ("partner_foot_down",), (*_CAUGHT, *_OUR_CANASTAS)
        )


def _for_laying(best: FactsOf, rival: FactsOf, is_opening: bool) -> Iterator[Clue]:
    after, otherwise = best.offer.after, rival.offer.after
    if after.melds.canasta_count > otherwise.melds.canasta_count:
        yield Clue("The play finishes a canasta now.", ("makes_canasta",), (*_OUR_CANASTAS, "three_points"))
    if best["foot_down"] and after.hand.size <= 1 < otherwise.hand.size:
        says = f"The play empties your hand, and so brings your foot of {best.view.foot_size(best.view.seat)} cards."
        yield Clue(says, ("foot_down", "cards_left"), (*_OUR_CANASTAS, *_CAUGHT))
    if rival["risks_fine"] and not best["risks_fine"]:
        yield Clue(
            "The other play starts a meld that is fined unless you finish it.", ("risks_fine",), _FINED_MELD
        )
    if best["cards_laid"] > rival["cards_laid"]:
        yield from _near_the_end(best, (*_CAUGHT, *_OUR_CANASTAS))
        yield from _for_opening(best) if is_opening else _for_laying_more(best, rival)
    elif is_opening and best["short_of_special"] <= 3:
        short = counted(best["short_of_special"], "card")
        yield Clue(
            f"You are only {short} short of a special hand.", ("short_of_special",), ("special_points",)
        )
    pairs, other_pairs = (len(view.hand.at_least(2)) for view in (after, otherwise))
    if pairs > other_pairs:
        pile = f"this pile of {best['pile']} cards" if best["pile"] >= _SMALL_PILE else "the pile as it grows"
        says = f"You keep {counted(pairs, 'pair')} with which to take {pile}, instead of {other_pairs or 'none'}."
        yield Clue(
            says,
            ("pile", "pairs", "cards_left"),
            ("we_take_first", "they_take_first", *_THEIR_CANASTAS, *_OUR_CANASTAS),
        )
    if (saved := rival["wilds_spent"] - best["wilds_spent"]) > 0:
        spent = counted(saved, "more wild" if best["wilds_spent"] else "wild")
        says = f"The other play spends {spent}, and leaves you {otherwise.hand.wilds or 'none'} for canastas."
        yield Clue(says, ("wilds_spent", "wilds"), _OUR_CANASTAS)


def _for_laying_more(best: FactsOf, rival: FactsOf) -> Iterator[Clue]:
    melds, otherwise = best.offer.after.melds, rival.offer.after.melds
    for rank in melds.ranks & melds.unfinished:
        size = melds.sizes.count(rank)
        if size >= _LONG_MELD and size > otherwise.sizes.count(rank):
            says = f"The play brings your {plural(rank)} to {size} cards, so that your side can soon finish them."
            yield Clue(says, ("meld_after",), _OUR_CANASTAS)
    if best["partner_hand"] > _SHORT_HAND and melds.ranks - otherwise.ranks:
        says = f"Your partner holds {best['partner_hand']} cards, and can add to a meld once it is down."
        yield Clue(says, ("partner_hand",), _OUR_CANASTAS)


def _for_opening(best: FactsOf) -> Iterator[Clue]:
    if best["talon"]:
        yield Clue(f"Opening now earns a talon of {best['talon']} cards.", ("talon",), _OUR_CANASTAS)
    partner = (
        f", and your partner can then lay from {counted(best['partner_hand'], 'card')}"
        if best["partner_hand"]
        else ""
    )
    says = (
        f"You can make the {best['our_minimum']} and keep {counted(best['cards_left'] - 1, 'card')}{partner}."
    )
    yield Clue(says, ("cards_left", "our_minimum"), ("we_take_first", *_OUR_CANASTAS, *_CAUGHT))
