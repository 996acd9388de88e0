"""The facts about the play in question, which is the one on offer. In `draw if`, it is the take that is declined."""

from dataclasses import dataclass
from functools import partial

from simcore.cards.kinds import CANASTA_SIZE
from simcore.cards.melds import Melds
from simcore.cards.repeats import meld_size
from simcore.engine.rulebook.melding import fined_melds
from simcore.engine.solvers import prospects
from simcore.engine.view import View
from simcore.facts.declaring import About, fact
from simcore.jit import Value
from simcore.rules.options import MAX_TOTAL

_fact = partial(fact, About.PLAY)


@dataclass(frozen=True, slots=True)
class Offer(Value):
    """A play that a player could make."""

    before: View
    """The position with any other cards of this turn laid, and with the pile picked up if the play takes it."""
    laid: Melds
    rank: int
    """The rank in question, or NO_CARD."""

    @property
    def after(self) -> View:
        return self.before.after(self.laid)


@_fact("the play spends {} wild{s}")
def wilds_spent(offer: Offer) -> int:
    """The number of wilds that the play lays."""
    return offer.laid.cards.wilds


@_fact("the play lays {} card{s}")
def cards_laid(offer: Offer) -> int:
    """The number of cards that the play lays, with the top card of a pile that it takes."""
    return offer.laid.cards.size


@_fact("the play leaves you {} card{s}")
def cards_left(offer: Offer) -> int:
    """The number of cards in your hand after the play, before the discard."""
    return offer.after.hand.size


@fact(About.MELD, "the meld then has {} card{s}", low=3)
def meld_after(offer: Offer) -> int:
    """The number of cards in the meld after the play."""
    size = meld_size(offer.before.melds + offer.laid, offer.rank)
    return (
        min(size, CANASTA_SIZE)
        if offer.before.rules.hand_and_foot and offer.before.rules.closed_canastas
        else size
    )


@_fact("the play makes a canasta", "the play makes no canasta")
def makes_canasta(offer: Offer) -> bool:
    """Whether the play finishes a canasta."""
    return offer.after.melds.canasta_count != offer.before.melds.canasta_count


@_fact(
    "the play starts a meld that is fined if unfinished",
    "the play starts no meld that is fined if unfinished",
)
def risks_fine(offer: Offer) -> bool:
    """Whether the play starts a meld that is fined if it stays unfinished."""
    rules = offer.before.rules
    return bool(fined_melds(rules, offer.after.melds) - fined_melds(rules, offer.before.melds))


@fact(About.GOING_OUT, "going out seems to win the game", "going out does not seem to win the game")
def wins_game(offer: Offer) -> bool:
    """Whether going out seems to win the game, by the cards that you can see."""
    return prospects.wins_game(offer.before, offer.laid)


@fact(About.GOING_OUT, "going out seems to lose the game", "going out does not seem to lose the game")
def loses_game(offer: Offer) -> bool:
    """Whether going out seems to end the game without winning it."""
    return prospects.ends_game(offer.before, offer.laid) and not prospects.wins_game(offer.before, offer.laid)


@fact(
    About.GOING_OUT,
    "going out seems to win the deal by {} point{s}",
    "going out seems to tie the deal",
    low=-MAX_TOTAL,
    high=MAX_TOTAL,
)
def deal_lead(offer: Offer) -> int:
    """The points by which going out seems to win the deal. It is below 0 for a loss."""
    return prospects.deal_lead(offer.before, offer.laid)
