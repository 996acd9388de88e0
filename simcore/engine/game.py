"""A game: deals, each scored, until there is a winner."""

from simcore.engine.dealing import deal, new_shuffle
from simcore.engine.random_streams import random_word
from simcore.engine.rulebook.scoring import NO_HANDS, Score, score_side
from simcore.engine.state import CONCEALED, FAULT, IN_PLAY, LARGEST_SQUARED, SPECIAL_HAND, STOCK_OUT, Game
from simcore.engine.turn import play_turn
from simcore.jit import outline
from simcore.jit.intrinsics import clear, clear_bytes

_FAR = 2**62


def play_game(game: Game, decks: int) -> bool:
    """Play a game that has been started, on the decks that this key names. False if a move was illegal."""
    while True:
        deal_next(game, decks)
        play_deal(game)
        if game.ending == FAULT:
            return False
        score_deal(game)
        if ends_game(game):
            return True


@outline
def play_deal(game: Game) -> None:
    """Play on from the position to the end of the deal."""
    while game.ending == IN_PLAY:
        play_turn(game)


def start_game(game: Game, first_seat: int, luck: int) -> None:
    """Forget the last game, all but the players and the totals. `luck` keys the seats' random streams."""
    clear(game.result)
    game.result.first_seat = first_seat
    game.table.refused = False
    for index in range(game.table.rules.players):
        seat, player = game.table.seats[index], game.players[index]
        seat.side = index % game.table.rules.sides
        seat.random_key, seat.random_count = random_word(luck, index), 0
        if player.scratch_bytes:
            clear_bytes(player.scratch, player.scratch_bytes)


def deal_next(game: Game, decks: int) -> None:
    """The shuffle depends only on the key and the number of the deal."""
    new_shuffle(game, random_word(decks, game.result.deals))
    deal(game, (game.result.first_seat + game.result.deals) % game.table.rules.players)


def score_of(game: Game, index: int) -> Score:
    """What a side scores for the deal that has ended."""
    rules, side = game.table.rules, game.table.sides[index]
    ending = game.ending if index == game.table.side else STOCK_OUT
    if ending == SPECIAL_HAND:
        return Score(special_hand=game.special_value)
    held, seat = NO_HANDS, index
    while seat < rules.players:
        held = held.with_hand(game.hands[seat])
        seat += rules.sides
    return score_side(rules, side.melds, side.threes, held, ending)


@outline
def score_deal(game: Game) -> None:
    game.result.deals += 1
    most, winner, winners, lead = -_FAR, 0, 0, -_FAR
    for index in range(game.table.rules.sides):
        side, result, score = game.table.sides[index], game.result.sides[index], score_of(game, index)
        side.total += score.points
        result.total = side.total
        counted = min(abs(score.points), LARGEST_SQUARED)
        result.squared_points += counted * counted
        game.result.excess_squares += score.points * score.points - counted * counted
        winners = 1 if score.points > most else winners + (score.points == most)
        most, winner = max(most, score.points), index if score.points > most else winner
        lead = max(lead, side.total)
        result.canasta_points += score.canastas
        result.going_out_points += score.going_out
        result.three_points += score.threes
        result.meld_points += score.melded_cards
        result.special_points += score.special_hand
        result.penalty_points += score.penalties
        result.hand_points += score.cards_in_hand
        result.canastas += len(side.melds.canastas)
        result.natural_canastas += len(side.melds.natural_canastas)
    game.result.sides[winner].deals_won += winners == 1
    for index in range(game.table.rules.sides):
        result = game.result.sides[index]
        result.worst_deficit = max(result.worst_deficit, lead - result.total)
    last = game.result.sides[game.table.side]
    last.outs += game.ending != STOCK_OUT
    last.concealed_outs += game.ending == CONCEALED


def ends_game(game: Game) -> bool:
    """Whether the deal just scored was the last. Marks a game that only the cap on deals ends."""
    rules, sides = game.table.rules, game.table.sides
    best, leaders = sides[0].total, 0
    for index in range(rules.sides):
        best = max(best, sides[index].total)
    if best >= rules.target:
        for index in range(rules.sides):
            leaders += sides[index].total == best
        if leaders == 1 or not rules.tie_plays_on:
            return True
    game.result.capped = game.result.deals >= rules.max_deals
    return game.result.capped != 0
