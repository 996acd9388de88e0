"""The pieces of a game outside its turns: starting it, dealing, scoring a deal, and deciding when it ends.

Both `fused_loop` and `stepper` are built from them.
"""

from simcore.engine.dealing import deal, new_shuffle
from simcore.engine.random_streams import random_word
from simcore.engine.rulebook.scoring import NO_HANDS, Score, score_side
from simcore.engine.rulebook.special_hands import wins_outright
from simcore.engine.state import CONCEALED, LARGEST_SQUARED, SPECIAL_HAND, STOCK_OUT, Game, Phase
from simcore.jit import inline, outline
from simcore.jit.intrinsics import clear, clear_bytes

_BELOW_ANY_SCORE = -(2**62)


def start_game(game: Game, first_seat: int, random_key: int) -> None:
    """Make the game ready for its first deal. Its rules, players and totals stay as they are.

    `random_key` determines the random numbers that the strategies will draw.
    """
    clear(game.result)
    game.result.first_seat = first_seat
    game.table.refused = False
    game.phase = Phase.DEAL
    for index in range(game.table.rules.players):
        seat, player = game.table.seats[index], game.players[index]
        seat.side = index % game.table.rules.sides
        seat.random_key = random_word(random_key, index)
        seat.random_count = 0
        if player.scratch_bytes:
            clear_bytes(player.scratch, player.scratch_bytes)


@inline
def next_first_seat(game: Game) -> int:
    """Return the seat that plays first in the coming deal. It moves on by one with each deal."""
    return (game.result.first_seat + game.result.deals) % game.table.rules.players


def deal_next(game: Game) -> None:
    """Shuffle and deal. The shuffle depends only on `game.decks_key` and the number of the deal."""
    new_shuffle(game, random_word(game.decks_key, game.result.deals))
    deal(game, next_first_seat(game))


@inline
def settle_deal(game: Game) -> bool:
    """Score the deal that has ended, and return whether that ends the game."""
    _score_deal(game)
    is_over = ends_game(game)
    game.phase = Phase.GAME_OVER if is_over else Phase.DEAL
    return is_over


def score_of(game: Game, side_index: int) -> Score:
    """Return what one side scores for the deal that has ended."""
    rules = game.table.rules
    side = game.table.sides[side_index]
    # Only the side in turn can have gone out. The others score as if the stock had run out.
    ending = game.ending if side_index == game.table.side else STOCK_OUT
    if ending == SPECIAL_HAND:
        return Score(special_hand=game.special_value)
    held = NO_HANDS
    seat = side_index
    while seat < rules.players:
        held = held.with_hand(
            game.hands[seat] + game.packets[seat] if rules.hand_and_foot else game.hands[seat]
        )
        seat += rules.sides
    return score_side(rules, side.melds, side.threes, held, ending)


@outline
def _score_deal(game: Game) -> None:
    """Add the deal's points to the totals, and its statistics to `game.result`."""
    game.result.deals += 1
    best_points = leading_total = _BELOW_ANY_SCORE
    best_side = sides_with_best = 0
    # Comparisons are added as 0 or 1 in this function, to save branches that could not be predicted.
    for index in range(game.table.rules.sides):
        score = score_of(game, index)
        _add_score(game, index, score)
        is_new_best = score.points > best_points
        sides_with_best = 1 if is_new_best else sides_with_best + (score.points == best_points)
        best_side = index if is_new_best else best_side
        best_points = max(best_points, score.points)
        leading_total = max(leading_total, game.table.sides[index].total)
    game.result.sides[best_side].deals_won += sides_with_best == 1
    for index in range(game.table.rules.sides):
        result = game.result.sides[index]
        result.worst_deficit = max(result.worst_deficit, leading_total - result.total)
    side_in_turn = game.result.sides[game.table.side]
    side_in_turn.outs += game.ending != STOCK_OUT
    side_in_turn.concealed_outs += game.ending == CONCEALED
    side_in_turn.won_outright = is_won_outright(game)


@inline
def is_won_outright(game: Game) -> bool:
    """Return whether the deal has ended with a special hand that wins the game for the side in turn."""
    return game.ending == SPECIAL_HAND and wins_outright(game.table.rules, game.special_value)


@inline
def _add_score(game: Game, side_index: int, score: Score) -> None:
    """Add one side's score for a deal to its total, and item by item to its result."""
    side, result = game.table.sides[side_index], game.result.sides[side_index]
    side.total += score.points
    result.total = side.total
    capped_points = min(abs(score.points), LARGEST_SQUARED)
    result.squared_points += capped_points * capped_points
    game.result.excess_squares += score.points * score.points - capped_points * capped_points
    result.canasta_points += score.canastas
    result.going_out_points += score.going_out
    result.three_points += score.threes
    result.meld_points += score.melded_cards
    result.special_points += score.special_hand
    result.penalty_points += score.penalties
    result.hand_points += score.cards_in_hand
    result.canastas += side.melds.canasta_count
    result.natural_canastas += side.melds.natural_canasta_count


def ends_game(game: Game) -> bool:
    """Return whether the deal just scored was the last. If only `max_deals` ends the game, mark it capped."""
    if is_won_outright(game):
        return True
    rules, sides = game.table.rules, game.table.sides
    best_total = sides[0].total
    for index in range(rules.sides):
        best_total = max(best_total, sides[index].total)
    is_due_to_end = game.result.deals >= rules.deals if rules.deals else best_total >= rules.target
    if is_due_to_end:
        leaders = 0
        for index in range(rules.sides):
            leaders += sides[index].total == best_total
        if leaders == 1 or not rules.tie_plays_on:
            return True
    game.result.capped = game.result.deals >= rules.max_deals
    return game.result.capped != 0


def share_of_game(game: Game, side: int) -> float:
    """Return a side's share of a finished game: 1 for a win, 0 for a loss, and an even part of a draw."""
    if is_won_outright(game):
        return 1.0 if game.table.side == side else 0.0
    total, level_sides = game.table.sides[side].total, 0
    for other in range(game.table.rules.sides):
        if game.table.sides[other].total > total:
            return 0.0
        level_sides += game.table.sides[other].total == total
    return 1 / level_sides


def totals_of(game: Game) -> list[int]:
    """Return each side's total. This is not for compiled code."""
    return [side.total for side in game.table.sides][: game.table.rules.sides]


def winner(game: Game) -> int | None:
    """Return the side that has won a finished game, or None for a draw. This is not for compiled code."""
    if is_won_outright(game):
        return game.table.side
    totals = totals_of(game)
    best = max(totals)
    return totals.index(best) if totals.count(best) == 1 else None
