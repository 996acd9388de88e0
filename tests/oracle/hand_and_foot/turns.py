"""One turn, from the moment that the player has drawn or is about to take the pile (sections 2 and 5 to 7)."""

from dataclasses import dataclass, field

from ..cards import THREES, WILD, WILDS, read_cards, read_group, without
from ..melds import opening_minimum
from ..presets import options_of
from ..verdicts import Illegal, require
from .melds import cards_of, has_quota, is_bonus_three, lay_step, place_of, was_canasta


@dataclass
class Turn:
    """What a turn depends on. Playing the turn changes it."""

    rules: dict
    hand: list
    foot: list | None  # None once it is picked up
    melds: list
    pile: list  # bottom to top
    stock: list  # top first
    minimum: int  # the points that the side needs to open
    partner_foot_down: bool
    tabled: list = field(default_factory=list)  # the bonus threes that this turn tables
    ends_deal: bool = False
    goes_out: bool = False

    def receive(self, cards):
        """Adds cards to the hand, but tables each bonus three and replaces it from the stock."""
        for card in cards:
            if is_bonus_three(self.rules, card):
                self.tabled.append(card)
                self.draw(1)
            else:
                self.hand = [*self.hand, card]

    def draw(self, count):
        cards, self.stock = self.stock[:count], self.stock[count:]
        self.receive(cards)

    def pick_up_foot_if_due(self):
        """Returns whether it was."""
        if self.hand or self.foot is None:
            return False
        foot, self.foot = self.foot, None
        self.receive(foot)
        self.ends_deal = len(self.hand) < 2
        return True

    def play(self, move):
        if move.get("take") is not None:
            self.take(_groups(move["take"]))
        self.lay(_groups(move.get("meld")))
        from_foot = _groups(move.get("foot_meld"))
        if not self.pick_up_foot_if_due():
            require(not from_foot, "the foot is not picked up in this turn")
        if self.ends_deal:
            require(not from_foot and not move.get("discard"), "the short foot has ended the deal")
        else:
            self.lay(from_foot)
            self.finish(move.get("discard"))
        self.check_answer(move.get("answer"))

    def lay(self, groups):
        self.hand = without(self.hand, cards_of(groups))
        self.melds = lay_step(self.rules, self.melds, groups, self.minimum)

    def take(self, groups):
        rules = self.rules
        require(len(self.pile) >= rules["smallest_pile"], "the pile is too small")
        require(self.melds or rules["opening_with_pile"] != "never", "the side has not opened")
        top = self.pile[-1]
        require(top not in THREES, "a three is never taken")
        rank = WILD if top in WILDS else top
        has_pair = cards_of([group for group in groups if group[0] == rank]).count(top) >= 2
        if rank == WILD:
            require(rules["take_wild_top"] and has_pair, "this wild cannot be taken")
        elif not has_pair:
            place = place_of(rules, self.melds, rank)
            require(not self.is_frozen(), "a frozen pile needs a natural pair")
            require(place < len(self.melds) or rules["take_with_wild"], "a new meld needs a natural pair")
            require(
                not was_canasta(self.melds, place) or rules["take_onto_canasta"], "a canasta needs a pair"
            )
        self.hand = [*self.hand, top]
        self.lay([(rank, [top]), *groups])
        self.pile, under = self.pile[: -rules["take_cards"] or 0], self.pile[-rules["take_cards"] : -1]
        self.tabled += [card for card in under if is_bonus_three(rules, card)]
        self.hand += [card for card in under if not is_bonus_three(rules, card)]

    def is_frozen(self):
        if self.rules["frozen"] != "classic":
            return self.rules["frozen"] == "always"
        return not self.melds or any(card in WILDS or is_bonus_three(self.rules, card) for card in self.pile)

    def finish(self, discard):
        if discard:
            self.hand, self.pile = without(self.hand, read_cards(discard)), self.pile + read_cards(discard)
        else:
            require(not self.hand, "the turn needs a discard")
            require(not self.rules["final_discard"], "going out needs a discard")
        if not self.hand and self.foot is None:
            require(has_quota(self.rules, self.melds), "the side lacks the canastas to go out")
            is_waited_for = self.rules["partner_in_foot"] and self.partner_foot_down
            require(not is_waited_for, "a partner's foot is down")
            self.goes_out = self.ends_deal = True

    def check_answer(self, answer):
        has_partner = self.rules["players"] > self.rules["sides"]
        if answer:
            require(has_partner and self.foot is None, "this player cannot have asked")
            require((answer == "yes") == self.goes_out, "the answer binds")
        else:
            require(not (self.goes_out and has_partner and self.rules["must_ask"]), "the player did not ask")

    def pass_on(self, move):
        """Ends the deal with nothing laid."""
        cards = [move.get(key) for key in ("meld", "foot_meld", "discard")]
        require(move.get("take") is None and not any(cards), "a pass plays no cards")
        self.ends_deal = True
        self.check_answer(move.get("answer"))


def judge_turn(case):
    """The verdict on a turn case."""
    rules, foot = options_of(case), read_cards(case.get("foot", ""))
    turn = Turn(
        rules=rules,
        hand=[card for card in read_cards(case["hand"]) if not is_bonus_three(rules, card)],
        foot=foot if foot or case.get("foot_down") else None,
        melds=_groups(case.get("melds")),
        pile=read_cards(case.get("pile", "")),
        stock=read_cards(case.get("stock", "")),
        minimum=opening_minimum(rules, case.get("score", 0), case.get("deal", 1)),
        partner_foot_down=case.get("partner_foot_down", False) and rules["players"] > rules["sides"],
    )
    try:
        if case.get("pass"):
            turn.pass_on(case)
        else:
            turn.play(case)
    except Illegal as error:
        return {"legal": False, "reason": str(error)}
    return {"legal": True, "goes_out": turn.goes_out, "concealed": False}


def _groups(texts):
    return [(rank, cards) for rank, cards in map(read_group, texts or []) if cards]
