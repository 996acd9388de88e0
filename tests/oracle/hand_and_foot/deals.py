"""One deal, replayed from its deck (sections 1, 2 and 7)."""

from collections import Counter

from ..cards import whole_deck
from ..deals import ENDS_THE_UPCARDS
from ..melds import opening_minimum
from ..verdicts import require
from .scoring import side_points
from .turns import Turn


class Deal:
    outright_winner = None  # This game has no special hands.

    def __init__(self, rules, deck, first, totals, number):
        """Deals `deck` (top first) as this `number` of the game. `totals` are the sides' scores as the deal begins."""
        players, sides = rules["players"], rules["sides"]
        require(Counter(deck) == Counter(whole_deck(rules | {"jokers_per_pack": 2})), "the deck is wrong")
        require(first in range(players), f"there is no seat {first}")
        self.rules, self.stock, self.pile = rules, list(deck), []
        self.minimums = [opening_minimum(rules, total, number) for total in totals]
        self.over, self.went_out = False, None
        self.melds, self.threes = [[] for _ in range(sides)], [[] for _ in range(sides)]

        seats = [(first + offset) % players for offset in range(players)]
        self.hands = {seat: self.cut(rules["hand_size"]) for seat in seats}
        self.feet = {seat: self.cut(rules["foot_size"]) for seat in seats}
        while rules["upcard"] != "none" and self.stock:
            self.pile += self.cut(1)
            if self.pile[-1] in ENDS_THE_UPCARDS[rules["upcard"]]:
                break
        if rules["bury_upcards"]:
            self.stock, self.pile = self.stock + self.pile[:-1], self.pile[-1:]
        for self.seat in seats:
            turn = self.turn()
            dealt, turn.hand = turn.hand, []
            turn.receive(dealt)
            self.keep(turn)
        self.seat = first

    def cut(self, count):
        cards, self.stock = self.stock[:count], self.stock[count:]
        return cards

    def seats_of(self, side):
        return range(side, self.rules["players"], self.rules["sides"])

    def turn(self):
        """The turn of the seat to play, as it starts."""
        seat, side = self.seat, self.seat % self.rules["sides"]
        return Turn(
            rules=self.rules,
            hand=self.hands[seat],
            foot=self.feet[seat],
            melds=self.melds[side],
            pile=self.pile,
            stock=self.stock,
            minimum=self.minimums[side],
            partner_foot_down=any(self.feet[other] for other in self.seats_of(side) if other != seat),
        )

    def keep(self, turn):
        """Makes what the turn did part of the deal."""
        seat, side = self.seat, self.seat % self.rules["sides"]
        self.hands[seat], self.feet[seat], self.melds[side] = turn.hand, turn.foot, turn.melds
        self.pile, self.stock, self.over = turn.pile, turn.stock, turn.ends_deal
        self.threes[side] += turn.tabled
        self.went_out = side if turn.goes_out else None

    def play_turn(self, move):
        require(not self.over, "the deal is already over")
        require(move["seat"] == self.seat, f"seat {self.seat} is to play, not seat {move['seat']}")
        turn = self.turn()
        turn.pick_up_foot_if_due()
        if not turn.ends_deal and move.get("take") is None:
            held = len(turn.hand)
            turn.draw(self.rules["draw"])
            turn.ends_deal = len(turn.hand) == held
        require(bool(move.get("pass")) == turn.ends_deal, "a turn is a pass just if it has no cards to play")
        if turn.ends_deal:
            turn.pass_on(move)
        else:
            turn.play(move)
        self.keep(turn)
        self.seat = (self.seat + 1) % self.rules["players"]

    def points(self):
        """What each side scores."""
        require(self.over, "the turns stop before the deal is over")
        return [
            side_points(
                self.rules,
                self.melds[side],
                [card for seat in self.seats_of(side) for card in self.hands[seat] + (self.feet[seat] or [])],
                self.threes[side],
                self.went_out == side,
            )
            for side in range(self.rules["sides"])
        ]
