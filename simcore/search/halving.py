"""Find the best plays of a position by short rollouts. `master` and `advise` both use this search, and it is compiled.

The strategy's judge gives a first opinion of every candidate. The best few are then tried on the same deals of the
hidden cards, each for about eight more turns, and the judge values the position that comes of it. By successive
halving, the weaker plays are dropped as the deals add up. A strategy with no judge plays each deal to its end.
"""

from simcore.cards.packed import Cards
from simcore.engine.state import DRAW, FAULT, Move
from simcore.engine.view import view_of
from simcore.jit import Block, Row, inline, outline, row
from simcore.jit.blocks import ArrayOf
from simcore.plugins.judge import Appraisal
from simcore.search.candidates import MAX_CANDIDATES, Candidates, add_candidate, list_candidates
from simcore.search.hidden_cards import read_hands
from simcore.search.rollouts import Decision, deal, make_move
from simcore.search.valuing import JudgeCode, appraise_play, value_ahead

MAX_WIDTH = 48
_TURNS_AHEAD = 8
# By the end of each round the plays have had this many sixteenths of the deals, and this share of them goes on.
_SIXTEENTHS_OF_DEALS = (1, 3, 8, 16)
_SHARES_KEPT = (1.0, 0.5, 0.33, 0.0)
# The judge's first opinion of a play counts for as much as this many deals.
_DEALS_OF_AN_OPINION = 110
# A play is dropped once it trails by this many standard errors, or could gain no more than a trifle.
_HOPELESS_ERRORS, _TRIFLE = 1.5, 0.002
# A play is not tried at all if the first opinion puts it this far behind.
_OUT_OF_REACH = 0.3
_VERDICT_WEIGHT = 1000.0


class Contender(Block):
    """One play, and what is known of its worth."""

    move: Move
    opinion: float
    verdict: int
    deals: int
    total: float
    """The sum of the values of its rollouts."""
    squared_gaps: float
    """The sum of the squares of their distances from those of the play that was leading."""


class Search(Block):
    """A decision, with all that a search needs for it. After `search`, `contenders` starts with the best play."""

    decision: Decision
    hand_model: ArrayOf("float32", 2, False)  # type: ignore[valid-type]
    judge: JudgeCode
    offers_special: bool
    """Whether showing a special hand is among the plays."""
    has_suggestion: bool
    suggestion: Move
    """A play to consider besides the usual ones."""
    has_candidates: bool
    """Whether the caller has filled `candidates`, so that only those are to be considered."""
    candidates: Candidates
    opinions: Row[float] = row(MAX_CANDIDATES)
    """The judge's first opinion of each candidate, with any verdict counted in."""
    count: int
    contenders: Row[Contender] = row(MAX_WIDTH)
    spare: Contender

    plan: Move
    """In a game, this is the turn that was decided on. The next two fields tell whether it is being followed."""
    hand_after_take: Cards
    hand_after_plan: Cards


def search(memory: Search, width: int, deals: int) -> None:
    """Rank the best `width` plays, of which the last two standing get up to this many deals.

    If the strategy makes an illegal move, the search stops, with the fault in `memory.decision.game`.
    """
    decision = memory.decision
    read_hands(decision.dealer, memory.hand_model)
    deal(decision, 0)
    if not memory.has_candidates:
        list_candidates(memory.candidates, decision, memory.offers_special)
    if memory.has_suggestion and memory.candidates.count:
        add_candidate(memory.candidates, decision, memory.suggestion)
    _choose_contenders(memory, width)
    remaining = _within_reach(memory)
    played = 0
    for round_number in range(len(_SIXTEENTHS_OF_DEALS)):
        while remaining > 1 and 16 * played < deals * _SIXTEENTHS_OF_DEALS[round_number]:
            deal(decision, played)
            played += 1
            if not _try_each(memory, remaining):
                return
        if played:
            _sort(memory, remaining)
            remaining = _drop_hopeless(
                memory, min(remaining, max(int(width * _SHARES_KEPT[round_number] + 0.5), 2))
            )


@outline
def _choose_contenders(memory: Search, width: int) -> None:
    """Fill `contenders` with the candidates that look best, in order. The draw always keeps a place."""
    view = view_of(memory.decision.dealer.dealt)
    memory.count = 0
    for index in range(memory.candidates.count):
        newcomer = memory.spare
        newcomer.move = memory.candidates.moves[index]
        appraisal = (
            appraise_play(memory.judge, view, newcomer.move) if memory.judge.exists else Appraisal(0.0)
        )
        newcomer.opinion = appraisal.value
        # The first candidate is the strategy's own choice, so its habits cannot rule that one out.
        newcomer.verdict = appraisal.verdict if index else max(appraisal.verdict, 0)
        newcomer.deals = 0
        newcomer.total = newcomer.squared_gaps = 0.0
        memory.opinions[index] = _merit(memory, newcomer)
        place = memory.count
        if memory.count < width:
            memory.count += 1
        else:
            place -= 2 if memory.contenders[place - 1].move == DRAW else 1
            if _merit(memory, newcomer) <= _merit(memory, memory.contenders[place]):
                continue
        memory.contenders[place] = newcomer
        _sort(memory, memory.count)


@inline
def _merit(memory: Search, contender: Contender) -> float:
    """Return the number by which plays are ranked: the estimate of the value, and before that any verdict."""
    weight = _DEALS_OF_AN_OPINION if memory.judge.exists else 0
    value = (weight * contender.opinion + contender.total) / max(weight + contender.deals, 1)
    return value + _VERDICT_WEIGHT * contender.verdict


@outline
def _sort(memory: Search, count: int) -> None:
    """Sort the first `count` contenders, best first. Equals keep their order."""
    for end in range(1, count):
        place = end
        while place and _merit(memory, memory.contenders[place]) > _merit(
            memory, memory.contenders[place - 1]
        ):
            _swap(memory, place, place - 1)
            place -= 1


@inline
def _swap(memory: Search, first: int, second: int) -> None:
    memory.spare = memory.contenders[first]
    memory.contenders[first] = memory.contenders[second]
    memory.contenders[second] = memory.spare


@inline
def _within_reach(memory: Search) -> int:
    """Return how many of the contenders are worth any rollouts."""
    least = _merit(memory, memory.contenders[0]) - _OUT_OF_REACH
    count = 0
    while count < memory.count and _merit(memory, memory.contenders[count]) >= least:
        count += 1
    return count


@outline
def _drop_hopeless(memory: Search, count: int) -> int:
    """Of the first `count` contenders, move to the front those that could still be the best. Return their number."""
    leader = memory.contenders[0]
    weight = leader.deals + (_DEALS_OF_AN_OPINION if memory.judge.exists else 0)
    kept = 1
    for place in range(1, count):
        contender = memory.contenders[place]
        variance = (contender.squared_gaps + leader.squared_gaps) / leader.deals
        deficit = _merit(memory, leader) - _merit(memory, contender)
        if _HOPELESS_ERRORS * (variance / weight) ** 0.5 > deficit + _TRIFLE:
            _swap(memory, kept, place)
            kept += 1
    return kept


@outline
def _try_each(memory: Search, count: int) -> bool:
    """Try the first `count` contenders on the latest deal. Return False if a strategy made an illegal move."""
    leaders_value = 0.0
    for place in range(count):
        contender = memory.contenders[place]
        value = _rollout_value(memory, contender.move)
        if memory.decision.game.ending == FAULT:
            return False
        if place == 0:
            leaders_value = value
        contender.deals += 1
        contender.total += value
        contender.squared_gaps += (value - leaders_value) * (value - leaders_value)
    return True


@outline
def _rollout_value(memory: Search, move: Move) -> float:
    """Return the value of one rollout, which stops in a turn of the same player if the deal lasts that long."""
    game = memory.decision.game
    make_move(memory.decision, move)
    return value_ahead(memory.judge, game, view_of(memory.decision.dealer.dealt), 0, _TURNS_AHEAD)
