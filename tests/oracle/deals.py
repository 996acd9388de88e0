"""One deal, replayed from its deck (sections 1, 2 and 7)."""

from collections import Counter

from .cards import NATURALS, PACK, is_bonus_three
from .melds import canastas
from .scoring import side_points
from .turns import Position, check_pass, move_kind, play, show_special
from .verdicts import require

ENDS_THE_UPCARDS = {"natural": NATURALS, "black-three-stays": (*NATURALS, "3b"), "any": PACK}


class Deal:
    def __init__(self, rules, deck, first, totals):
        """Deals `deck` (top first). `totals` are the sides' scores as the deal begins."""
        players, sides = rules["players"], rules["sides"]
        require(Counter(deck) == Counter(PACK * rules["packs"]), f"the deck is not {rules['packs']} packs")
        require(first in range(players), f"there is no seat {first}")
        self.rules = rules
        self.totals = totals
        self.stock = list(deck)
        self.pile = []
        self.seat = first  # whose turn it is
        self.over = False

        # By seat
        self.hands = [[] for _ in range(players)]
        self.waiting_talons = [[] for _ in range(players)]
        self.has_melded = [False] * players
        # By side
        self.melds = [{} for _ in range(sides)]
        self.threes = [[] for _ in range(sides)]
        self.went_out = [None] * sides
        self.special = [0] * sides

        seats = [(first + offset) % players for offset in range(players)]
        for seat in seats:
            self.hands[seat] = self.draw(rules["hand_size"])
        self.dealt_talons = [self.draw(size) for size in rules["talons"] if rules["talons_from"] == "deal"]
        while rules["upcard"] != "none" and self.stock:
            self.pile += self.draw(1)
            if self.pile[-1] in ENDS_THE_UPCARDS[rules["upcard"]]:
                break
        if rules["threes"] == "classic":
            for seat in seats:
                self.table_threes(seat, keep=0)

    def side_of(self, seat):
        return seat % self.rules["sides"]

    def draw(self, count):
        """Takes this many cards off the stock, or as many as it has."""
        cards, self.stock = self.stock[:count], self.stock[count:]
        return cards

    def table_threes(self, seat, keep):
        """Tables and replaces the seat's bonus threes, red first, until no more than `keep` remain."""
        hand = self.hands[seat]
        while sum(is_bonus_three(self.rules, card) for card in hand) > keep:
            three = "3r" if "3r" in hand else "3b"
            hand.remove(three)
            self.threes[self.side_of(seat)].append(three)
            hand.extend(self.draw(1))

    def position(self):
        """What the turn of the seat to play depends on."""
        side = self.side_of(self.seat)
        theirs = [melds for other, melds in enumerate(self.melds) if other != side]
        return Position(
            rules=self.rules,
            hand=list(self.hands[self.seat]),
            melds=self.melds[side],
            their_canastas={rank for melds in theirs for rank in canastas(melds)},
            pile=self.pile,
            score=self.totals[side],
            has_melded=self.has_melded[self.seat],
        )

    def play_turn(self, turn):
        rules, seat, side = self.rules, self.seat, self.side_of(self.seat)
        require(not self.over, "the deal is already over")
        require(turn["seat"] == seat, f"seat {seat} is to play, not seat {turn['seat']}")
        kind = move_kind(turn)
        keep = 1 if turn.get("keep_three") else 0
        if keep:
            may_choose = rules["threes"] == "american" and rules["straight"] > 0 and not self.melds[side]
            require(may_choose, "this player may not choose to keep a three")

        self.hands[seat] += self.waiting_talons[seat]
        self.waiting_talons[seat] = []
        self.table_threes(seat, keep)

        if kind == "pass" and not self.stock:
            check_pass(self.position())
        if kind != "take":
            held = len(self.hands[seat])
            self.hands[seat] += self.draw(rules["draw"])
            self.table_threes(seat, keep)
            if len(self.hands[seat]) > held:
                require(kind != "pass", "the draw yields a card, so this turn is no pass")
            else:
                require(kind == "pass", "the draw yields nothing, which ends the deal")

        if kind == "pass":
            self.over = True
        elif kind == "special":
            self.special[side] = show_special(self.position())
            self.over = True
        else:
            self.finish_turn(play(self.position(), turn), took=kind == "take")

    def finish_turn(self, outcome, took):
        seat, side = self.seat, self.side_of(self.seat)
        opens = outcome.melds and not self.melds[side]
        if outcome.melds != self.melds[side]:
            self.has_melded[seat] = True
        self.hands[seat], self.melds[side], self.pile = outcome.hand, outcome.melds, outcome.pile
        self.threes[side] += outcome.tabled
        if outcome.goes_out:
            self.went_out[side] = "concealed" if outcome.concealed else "out"
            self.over = True
        elif opens:
            self.waiting_talons[seat] = self.earn_talon(took)
        self.seat = (seat + 1) % self.rules["players"]

    def earn_talon(self, took):
        """The talon, if any, for the opening just laid."""
        index = sum(bool(melds) for melds in self.melds) - 1
        if index >= len(self.rules["talons"]):
            return []
        if self.rules["talons_from"] == "deal":
            return self.dealt_talons[index]
        if took or len(self.stock) < self.rules["turn_card"]:
            return []
        return self.draw(self.rules["talons"][index])

    def points(self):
        """What each side scores."""
        require(self.over, "the turns stop before the deal is over")
        sides = self.rules["sides"]
        return [
            self.special[side]
            or side_points(
                self.rules, self.melds[side], self.hands[side::sides], self.threes[side], self.went_out[side]
            )
            for side in range(sides)
        ]
