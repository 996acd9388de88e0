"""One deal, replayed from its deck (sections 1, 2 and 7)."""

from collections import Counter

from .cards import KINDS, NATURALS, is_bonus_three, whole_deck
from .melds import canastas, opening_minimum
from .scoring import side_points
from .turns import Position, check_pass, may_play_special, move_kind, play, show_special, talon_size
from .verdicts import require

ENDS_THE_UPCARDS = {"natural": NATURALS, "black-three-stays": (*NATURALS, "3b"), "any": KINDS}


class Deal:
    def __init__(self, rules, deck, first, totals, number):
        """Deals `deck` (top first) as this `number` of the game. `totals` are the sides' scores as the deal begins."""
        players, sides = rules["players"], rules["sides"]
        require(Counter(deck) == Counter(whole_deck(rules)), f"the deck is not {rules['packs']} packs")
        require(first in range(players), f"there is no seat {first}")
        self.rules = rules
        self.totals = totals
        self.number = number
        self.stock = list(deck)
        self.last_card = deck[-1]
        self.pile = []
        self.seat = first  # whose turn it is
        self.over = False

        # By seat
        self.hands = [[] for _ in range(players)]
        self.packets = [[] for _ in range(players)]
        self.has_melded = [False] * players
        self.just_opened = [False] * players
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

    def table_threes(self, seat, keep, last_stays=False):
        """Tables and replaces the seat's bonus threes, red first, until no more than `keep` remain.

        With `last_stays`, a three drawn as the stock's last card is left out of that. Returns whether one was.
        """
        hand, staying = self.hands[seat], []
        while True:
            if last_stays and not self.stock and not staying and is_bonus_three(self.rules, self.last_card):
                hand.remove(self.last_card)
                staying.append(self.last_card)
            if sum(is_bonus_three(self.rules, card) for card in hand) <= keep:
                break
            three = "3r" if "3r" in hand else "3b"
            hand.remove(three)
            self.threes[self.side_of(seat)].append(three)
            hand.extend(self.draw(1))
        hand.extend(staying)
        return bool(staying)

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
            minimum=opening_minimum(self.rules, self.totals[side], self.number),
            just_opened=self.just_opened[self.seat],
            openings=sum(bool(melds) for melds in self.melds),
            stock=len(self.stock),
            has_melded=self.has_melded[self.seat],
        )

    def play_turn(self, turn):
        rules, seat, side = self.rules, self.seat, self.side_of(self.seat)
        require(not self.over, "the deal is already over")
        require(turn["seat"] == seat, f"seat {seat} is to play, not seat {turn['seat']}")
        kind = move_kind(turn)
        keep = 1 if turn.get("keep_three") else 0
        if keep:
            may_choose = (
                rules["threes"] == "american" and rules["straight"] > 0 and may_play_special(self.position())
            )
            require(may_choose, "this player may not choose to keep a three")

        self.hands[seat] += self.packets[seat]
        self.packets[seat] = []
        last_stays = rules["last_three_stays"] and bool(self.stock)
        three_stayed = self.table_threes(seat, keep, last_stays)

        if kind != "take" and not three_stayed:
            if kind == "pass" and not self.stock:
                check_pass(self.position())
            held = len(self.hands[seat])
            last_stays = rules["last_three_stays"] and bool(self.stock)
            self.hands[seat] += self.draw(rules["draw"])
            three_stayed = self.table_threes(seat, keep, last_stays)
            if len(self.hands[seat]) > held and not three_stayed:
                require(kind != "pass", "the draw yields a card, so this turn is no pass")
            else:
                require(kind == "pass", "the draw yields nothing, which ends the deal")
        if three_stayed:
            require(kind == "pass", "the stock's last card is a three, which ends the deal")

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
        talon = talon_size(self.position(), took)
        self.just_opened[seat] = False
        if outcome.melds != self.melds[side]:
            self.has_melded[seat] = True
        self.hands[seat], self.melds[side], self.pile = outcome.hand, outcome.melds, outcome.pile
        self.threes[side] += outcome.tabled
        if outcome.goes_out:
            self.went_out[side] = "concealed" if outcome.concealed else "out"
            self.over = True
        elif opens:
            self.packets[seat] = self.give_talon(talon)
            for partner in range(side, self.rules["players"], self.rules["sides"]):
                self.just_opened[partner] = partner != seat
        self.seat = (seat + 1) % self.rules["players"]

    def give_talon(self, size):
        """The talon of this size, which may be 0, for the opening just laid."""
        if size and self.rules["talons_from"] == "deal":
            return self.dealt_talons[sum(bool(melds) for melds in self.melds) - 1]
        return self.draw(size)

    @property
    def outright_winner(self):
        """The side whose special hand wins the game, if any."""
        sides = [side for side, value in enumerate(self.special) if 0 < self.rules["special_wins"] <= value]
        return sides[0] if sides else None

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
