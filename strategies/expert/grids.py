"""The layout of the embedding table: every feature grid, with the name and the length of each axis.

The grids take their rows in the order in which they stand here, so moving or resizing one would change the
meaning of every trained file. A new grid goes at the end, where the rows of an older net count as zeros.
`Grid.at` takes a position's values in the order of the axes.

In the names of axes, "their" is the side that plays next, and "next" and "previous" are the neighbouring
seats. A size or a number of points has been through `bands.py`. For `progress`, see `context.progress_of`.
"""

from simcore.api import GridLayout

_layout = GridLayout()
_grid = _layout.grid

# One natural rank (ranks.py). All ranks share these grids.
OWN_MELD = _grid(pure=2, held=8, own_meld=24, unseen=7)
IN_PLAY = _grid(rank_class=4, frozen=2, held=5, own_status=4, their_status=4, in_pile=4)
THEIR_MELD = _grid(pure=2, their_meld=24, unseen=7, with_opponents=4)
KNOWN = _grid(held=4, own_status=4, with_partner=3, with_next=3, with_previous=3, previous_melded=2)
TAKE_CHANCE = _grid(
    pile_size=4, frozen=2, held=3, has_meld=2, previous_threw=2, previous_holds=2, half_unseen=4
)

# The other sides, the stock and the totals (opponents.py).
STOCK_LEFT = _grid(stock=10, their_progress=4, previous_progress=4)
NEXT_HAND = _grid(hand_size=18, their_progress=4, has_talon=2)
PREVIOUS_HAND = _grid(hand_size=18, previous_progress=4, known_wilds=3)
THEIR_OPENING = _grid(minimum=7, their_progress=4, known_wilds=4)
THEIR_MELDS = _grid(largest_unfinished=6, canastas=4, unfinished=7)
THEIR_THREES = _grid(threes=8, their_progress=4, fined_melds=3)
THEIR_WILDS = _grid(wild_meld=8, unseen_wilds=10)
TOTALS = _grid(our_total=11, best_other_total=11)
WIN_CHANCE = _grid(chance=10, luck_left=5)

# The hand, the pile and the side as a whole (own_side.py and hand.py).
HAND = _grid(phase=3, hand_size=18, progress=4)
HELD_WILDS = _grid(wilds=6, jokers=3, progress=4, their_progress=4)
BLACK_THREES = _grid(held=4, pile_size=6, their_progress=4)
PILE = _grid(phase=3, pile_size=11, frozen=2, opened=2, they_opened=2)
PILE_WILDS = _grid(wilds=4, pile_size=6, black_threes=3, jokers=3)
TIME_LEFT = _grid(stock=10, progress=4, hand_size=6)
PARTNER = _grid(hand_size=14, progress=4, known_wilds=3)
TO_OPEN = _grid(points_to_spare=9, minimum=7, wilds=4)
TO_CANASTA = _grid(progress=4, largest_unfinished=5, wilds=4, finishable=3)
TO_GO_OUT = _grid(progress=4, loose_cards=6, loose_pairs=4, wilds=4)
PAIRS = _grid(pairs=7, pile_size=11, frozen=2, opened=2)
TAKING_RANKS = _grid(taking_ranks=9, pile_size=6, previous_hand_size=6)
OWN_THREES = _grid(threes=8, progress=4, they_are_close=3)
PROJECTED = _grid(ours_past_target=7, theirs_past_target=7, game_lead=6)
OWN_WILD_MELD = _grid(wild_meld=8, wilds=8, half_unseen_wilds=6)
CANASTAS = _grid(canastas=5, natural_canastas=3, their_canastas=5)
SPECIAL_HAND = _grid(pairs=8, kinds_past_eight=6, has_three_sets=2)
JUST_OPENED = _grid(just_opened=2, took=2, they_opened=2, hand_size=6)
EXPOSED = _grid(hand_points=9, their_progress=4, smallest_hand=6)
FINES = _grid(fined_melds=3, fined_sets=3, stock=10, they_may_go_out=2)
DEAL_LEAD = _grid(deal_lead=14, progress=4, their_progress=4)
PILE_FITS = _grid(fits_theirs=8, fits_ours=8, frozen=2)

# The discard (discard.py).
RISK = _grid(next_holds=4, next_may_hold=6, pile_size=11, obstacles=3)
DISCARD = _grid(card_class=4, their_meld_size=6, next_threw=2, pile_size=6, needs_pair=2)
TAKER = _grid(next_holds=4, next_hand_size=6, their_progress=4, pile_at_risk=6)

# One more for own_side.py, and three rows that stand in for the discard's when there is none.
PHASE = _grid(phase=3, their_progress=4, progress=4, hand_size=4)
NO_DISCARD = _grid(stand_in=3)


# The rest came with version 2 of the features. An amount of points in them is in spreads (`bands.stake_band`).

# One natural rank (ranks.py).
SAFETY = _grid(held=4, danger=7, pile_size=4, frozen=2, signal=4)
PROSPECT = _grid(stakes=6, has_meld=2, time_left=3, wild_room=3, missing=6, obtainable=6)

# The other sides (opponents.py).
THREAT = _grid(smallest_ready_hand=8, rival_progress=5, turns_left=7)
RIVAL = _grid(largest_unfinished=6, canastas=4, hand_size=6)
STANDINGS = _grid(their_lead=8, rival_lead=9, deals_left=4)
THEIR_SHORTFALL = _grid(shortfall=7, turns_left=7, their_progress=4)

# The hand and the side as a whole (outlook.py).
SHORTFALL = _grid(shortfall=7, turns_left=7, they_may_go_out=2, progress=4)
NEEDS = _grid(canastas=5, natural_canastas=3, is_barred=2, near_canastas=4, their_progress=4)
HELD_FINES = _grid(surplus=4, fine=5, discards_left=6, they_may_go_out=2)
SAFE_CARDS = _grid(safe_cards=7, pile_size=6, needs_pair=2, next_hand_size=4, pairs=4)
NEAR_SPECIAL = _grid(lacking=6, prize=3, they_opened=2, turn=5, holds_three=2)
KEEP_THREE = _grid(keeps=2, lacking=4, holds_three=2, they_opened=2, prize=3)
ANSWER = _grid(says_yes=2, stranded=7, deal_lead=6, verdict=3)

# The discard (discard.py).
PAIR_RISK = _grid(pair_chance=14, pile_size=11, obstacles=3)
LOSS = _grid(danger=7, canastas_in_pile=4, their_progress=4, next_hand_size=4, pile_size=4)
NO_RISK = _grid(stand_in=2)

# The rules (house_rules.py).
SEATING = _grid(players=5, sides=3, packs=2, draw=2)
DEALING = _grid(hand_size=5, jokers=4, american_threes=2, talons=3)
WILD_LIMITS = _grid(max_wilds=4, ratio=3, naturals_before_wild=3, wilds_on_canastas=2)
MELD_RULES = _grid(closed=2, wild_melds=2, wild_meld_first=2, pure=2, canasta_closes_rank=2)
OPENING_RULES = _grid(needs=3, counts_from_pile=3, splash=2, black_threes_meld=2)
PILE_RULES = _grid(frozen=3, take_with_wild=2, onto_canasta=2, discard_wilds=2, three_freezes=2, has_bans=2)
OUT_RULES = _grid(canastas=5, natural_canastas=3, final_discard=2, has_bars=2)
CANASTA_PRIZES = _grid(natural=7, mixed=7)
PURE_STAKES = _grid(prize=8, unfinished_fine=6, held_fine=6)
WILD_STAKES = _grid(prize=8, fine=6, melds_need_canasta=2)
OTHER_STAKES = _grid(going_out=6, concealed=3, black_three_penalty=3, threes_need=4)

TABLE_ROWS = _layout.rows


# Hand and Foot has nets of its own. In them, these take the rows of grids that only Canasta needs (features/feet.py).
FOOT = FINES.reshaped(hand_size=15, foot_is_down=2, stuck_cards=6)
HELD_THREES = HELD_FINES.reshaped(red=4, black=5, foot_is_down=2, threat=6)
TO_EMPTY = NEAR_SPECIAL.reshaped(foot_is_down=2, wilds=5, loose_pairs=3, stuck_cards=4, phase=3)
QUOTA = SHORTFALL.reshaped(natural=3, mixed=3, wild=2, foot_is_down=2, partner_foot=2, longest_clean=5)
BOOKS = OWN_THREES.reshaped(long_clean_melds=4, long_dirty_melds=4, foot_is_down=2, lacking=3)
THEIR_QUOTA = THEIR_SHORTFALL.reshaped(next_foot=2, previous_foot=2, natural=3, mixed=3, lacking=5)
PARTNER_FOOT = THEIR_THREES.reshaped(foot_is_down=2, hand_size=12, own_foot_is_down=2, holds_three=2)
PILE_THREES = PILE_WILDS.reshaped(wilds=3, size=6, black=4, red=3)
FOOT_DEALING = DEALING.reshaped(cards_dealt=5, has_bonus_threes=2, take_cards=4, smallest_pile=3)
FOOT_RULES = OPENING_RULES.reshaped(opens_before_taking=2, shelves=2, must_ask=2, partner_in_foot=2, sevens=2)
FOOT_STAKES = PURE_STAKES.reshaped(red_three_penalty=8, mixed=4, wild=2, canastas=4)
