"""The mask has no dead end and misses no turn. Brute force finds the legal turns, and the plain referee judges them."""

import functools
import itertools
import json
import os
import random
from collections import Counter

import pytest

from simcore.actions.catalogue import ACTION_NAMES, DRAW, TAKE_PILE
from simcore.actions.desk import Desk
from simcore.actions.draft import BLANK, ends_decision
from simcore.actions.mask import allowed_actions
from simcore.cards.kinds import SYMBOLS
from simcore.cards.melds import NOTHING
from simcore.engine.decisions import PLAY, TAKE
from simcore.engine.table_rules import table_rules
from simcore.engine.view import view_of
from simcore.jit import Program
from simcore.notation import cases
from simcore.notation.melds import read_groups
from simcore.notation.plays import Play
from simcore.rules.options import CANASTA, HAND_AND_FOOT
from tests import oracle, support
from tests.oracle import hand_and_foot
from tests.support import Pack, random_rules, random_table_melds, rules_of

POSITIONS = int(os.environ.get("POSITIONS", 250))
MOST_STEPS = 400
WILDS = ("2", "Jo")
FOOT = "4 4 5 6 9 9 T J Q"


@pytest.fixture(autouse=True)
def options_are_read_once(monkeypatch):
    """The referee would spend most of its time in copying the same options."""
    read = functools.lru_cache(1)(lambda rules, changes: oracle.options(rules, json.loads(changes)))
    for module in (oracle.turns, hand_and_foot.turns):
        monkeypatch.setattr(module, "options_of", lambda case: read(case["rules"], json.dumps(case["set"])))


def mask_at(desk: Desk) -> int:
    return allowed_actions(desk.as_view(), desk.question, desk.draft, desk.trail)


MASK_AT = Program(mask_at, "the mask")


def members(allowed):
    return [action for action in range(len(ACTION_NAMES)) if allowed >> action & 1]


def answers(view, question):
    """Every answer that the mask leads to. It fails at a dead end."""
    desk = Desk()
    desk.set_out(question, view)
    found, seen, drafts = set(), set(), [BLANK]
    while drafts:
        draft = desk.draft = drafts.pop()
        allowed = MASK_AT(desk)
        assert allowed, f"{draft} is a dead end"
        for action in members(allowed):
            if ends_decision(action):
                found.add(draft.ended_by(action))
            elif (further := draft.plus(view, action)) not in seen:
                seen.add(further)
                drafts.append(further)
    return found


def turns_by_mask(game, takes):
    view = view_of(game)
    starts = [action.laid for action in answers(view, TAKE) if action.laid] if takes else [NOTHING]
    return [
        Play.of(Play(take, action.laid, action.choice), game.table).to_json()
        for take in starts
        for action in answers(view.after_take(take) if take else view, PLAY)
    ]


def steps(hand, ranks, layers):
    """Every way to lay some of the hand, legal or not, with the cards that are left. Wilds try these ranks."""
    counts = Counter(hand)
    naturals = sorted(counts.keys() - {*WILDS, "3r"})
    places = [(rank, layer) for rank in sorted({*ranks, *naturals, "2"} - {"3b"}) for layer in range(layers)]
    ways_of_card = [
        itertools.combinations_with_replacement(
            [None, *(places if card in WILDS else [(card, layer) for layer in range(layers)])], counts[card]
        )
        for card in (*naturals, *WILDS)
    ]
    for way in itertools.product(*ways_of_card):
        groups, left = {}, ["3r"] * counts["3r"]
        for card, its_places in zip((*naturals, *WILDS), way, strict=True):
            for place in its_places:
                (groups.setdefault(place, []) if place else left).append(card)
        if all(layer == 0 or (rank, 0) in groups or rank in ranks for rank, layer in groups):
            yield [text_of(rank, cards) for (rank, _), cards in sorted(groups.items())], left


def text_of(rank, cards):
    return ("" if rank == "2" or rank in cards else f"{rank}:") + "".join(cards)


def ranks_of(texts):
    return {oracle.cards.read_group(text)[0] for text in texts} & set(support.RANKS)


def turns_by_brute_force(case, options, takes):
    hand, pile = case["hand"].split(), case["pile"].split()
    ranks, layers = ranks_of(case["melds"]), 1 + table_rules(options).shelves_canastas
    starts = [({}, hand)]
    if takes:
        picked = pile[-options.take_cards if options.hand_and_foot else 0 : -1]
        picked = [card for card in picked if SYMBOLS.index(card) not in table_rules(options).bonus_threes]
        ranks |= ranks_of(pile[-1:])
        starts = [({"take": take}, left + picked) for take, left in steps(hand, ranks, layers)]
        starts = [start for start in starts if may_take(case, options, start[0]["take"])]
    for start, held in starts:
        for meld, left in steps(held, ranks | ranks_of(start.get("take", [])), layers):
            for discard in sorted(set(left)) or [None]:
                move = {**start, "meld": meld, "discard": discard}
                if is_legal(case, options, move):
                    yield move


def may_take(case, options, take):
    """This only saves time. With further cards in the pile or the foot, any take that is legal can be finished."""
    if options.hand_and_foot:
        return is_legal(
            case | {"hand": f"{case['hand']} 4", "foot": FOOT}, options, {"take": take, "discard": "4"}
        )
    spare = next(
        rank
        for rank in "45689TJQK"
        if rank not in "".join([case["hand"], case["pile"], *case["melds"], *case["their_melds"]])
    )
    return is_legal(
        case | {"pile": f"{spare} {spare} {case['pile']}"}, options, {"take": take, "discard": spare}
    )


def is_legal(case, options, move):
    if not options.hand_and_foot:
        return oracle.judge_turn(case | move)["legal"]
    if case["foot"] and not move.get("discard"):  # It walks, and any card of the foot will do for a discard.
        move = move | {"discard": "4"}
    verdicts = (hand_and_foot.judge_turn(case | move | {"answer": answer}) for answer in (None, "yes"))
    return any(one["legal"] and not (one["goes_out"] and case["refused"]) for one in verdicts)


def outcome(case, options, move):
    """What tells one turn from another. Of several melds of one rank, the engine does not keep which has a joker."""
    if not table_rules(options).shelves_canastas:
        parts = (sorted(move.get(key, [])) for key in ("take", "meld"))
        return (*(str(support.melds(part)) for part in parts), move.get("discard"))
    rules, read = oracle.turns.options_of(case), oracle.cards.read_group
    melds, laid = [read(text) for text in case["melds"]], []
    for key in ("take", "meld"):
        groups = [read(text) for text in move.get(key, [])]
        if key == "take" and key in move:
            groups.insert(0, read(case["pile"].split()[-1]))
        melds = hand_and_foot.melds.lay_step(rules, melds, groups, 0)
        laid.append(tuple(sorted((rank, card) for rank, cards in groups for card in cards)))
    sizes = sorted((rank, len(cards), oracle.cards.count_wilds(cards)) for rank, cards in melds)
    return (*laid, tuple(sizes), move.get("discard"))


def random_case(rng, game):
    """A small hand in few ranks, so that brute force is quick and the rules on emptying a hand come up often."""
    rules = random_rules(rng, game)
    options, pack = rules.options, Pack(rules.options)
    ranks = list(dict.fromkeys(rng.sample(["7", "A"], rng.randint(0, 2)) + rng.sample(support.RANKS, 3)))[:3]
    ours = random_table_melds(rng, pack, options, rng.sample(ranks, rng.choice([0, 0, 1, 2, 3])))
    hand = pack.wilds(rng, rng.choice([0, 1, 1, 2, 2, 3]))
    for rank in rng.sample(ranks, rng.randint(1, 3)):
        hand += pack.take(rank, rng.choice([1, 2, 2, 2, 3, 3, 4, 6, 7]))
    if options.threes != "american":
        hand += pack.take("3b", rng.choice([0, 0, 0, 0, 1, 3, 4]))
    layers = 1 + table_rules(options).shelves_canastas
    while len(list(itertools.islice(steps(hand, ranks_of(ours), layers), MOST_STEPS))) == MOST_STEPS:
        hand.pop(rng.randrange(len(hand)))
    tops = [*ranks, *ranks, *(["2", "Jo"] if options.hand_and_foot else [])]
    under = [rng.choice([*ranks, "2", "9"]) for _ in range(rng.choice([0, 0, 0, 1, 2]))]
    pile = [card for symbol in [*under, rng.choice(tops)] for card in pack.take(symbol)]
    case = {
        **{"rules": rules.preset, "set": rules.changes, "hand": " ".join(hand), "melds": ours},
        **{"pile": " ".join(pile), "score": rng.choice([-100, -100, 0, 1500]), "deal": rng.randint(1, 2)},
        "their_melds": random_table_melds(rng, pack, options, rng.sample(ranks, rng.choice([0, 0, 1]))),
        "has_melded": bool(ours) and rng.random() < 0.7,
        "refused": options.hand_and_foot and rng.random() < 0.1,
    }
    return case | ({"foot": FOOT if not ours or rng.random() < 0.4 else ""} if options.hand_and_foot else {})


def game_of(case, options):
    terms = {"rules": case["rules"], "set": case["set"], "scores": (case["score"], 0), "deal": case["deal"]}
    game = support.position(case["hand"], "", case["their_melds"], case["pile"], stock=80, **terms)
    table = game.table
    table.sides[0].melds = cases.side_melds(read_groups(case["melds"], options.wild_melds), options)
    table.openings, table.refused = bool(case["their_melds"]), case["refused"]
    table.seats[0].has_melded, table.seats[0].packet_size = (
        case["has_melded"],
        len(case.get("foot", "").split()),
    )
    return game


def compare_with_brute_force(case):
    """Return how many turns the position has, after a draw and with a take."""
    options = rules_of(case["rules"], case["set"]).options
    counts = []
    for takes in (False, True):
        if len(case["hand"].split()) < 2 - takes or (takes and not case["pile"]):
            counts.append(0)
            continue
        offered = turns_by_mask(game_of(case, options), takes)
        assert [move for move in offered if not is_legal(case, options, move)] == [], case
        legal = {outcome(case, options, move) for move in turns_by_brute_force(case, options, takes)}
        assert {outcome(case, options, move) for move in offered} == legal, case
        counts.append(len(legal))
    return counts


@pytest.mark.slow
@pytest.mark.parametrize("game", [CANASTA, HAND_AND_FOOT])
def test_the_actions_make_exactly_the_legal_turns_under_random_rules(game):
    seeds = range(POSITIONS if game == CANASTA else POSITIONS // 3)
    counts = [compare_with_brute_force(random_case(random.Random(seed), game)) for seed in seeds]
    assert sum(takes > 0 for _, takes in counts) > len(seeds) / 8


def case_of(hand, melds=(), pile="9", rules="classic", changes=None, **more):
    usual = {"their_melds": [], "score": 0, "deal": 1, "has_melded": bool(melds), "refused": False}
    return {
        "rules": rules,
        "set": changes or {},
        "hand": hand,
        "melds": list(melds),
        "pile": pile,
        **usual,
        **more,
    }


@pytest.mark.parametrize(
    "case",
    [
        case_of("4 4 4 4 4 4 4 5"),  # Only going out concealed opens below the minimum.
        case_of("3b 3b 3b 3b K", ["KKKKKK"], "K"),
        case_of("K K Q Q 2 Jo 5", pile="5 K", score=1500),
        case_of("K 2 2 4", ["KKKK", "222222"], "K", changes={"wild_melds": True, "wild_meld_first": True}),
        case_of("A A 7 2 2", ["KKKKKKK", "QQQQQ22", "AAA2"], "A", "american"),
        case_of("K K K K K 2 2 Jo 4", pile="K", rules="american"),
        case_of("K K K 2 2", ["KKKKK"], "4 K", "hand-and-foot-pagat", foot=FOOT),
    ],
)
def test_the_actions_make_exactly_the_legal_turns_in_awkward_positions(case):
    assert sum(compare_with_brute_force(case)) > 0


def test_a_pile_that_must_be_taken_leaves_no_draw():
    desk = Desk()
    for stock, expected in ((1, [DRAW, TAKE_PILE]), (0, [TAKE_PILE])):
        desk.set_out(TAKE, support.view("4 5 6", "KKK", pile="9 K", stock=stock))
        assert members(MASK_AT(desk)) == expected


def test_every_action_has_a_name_of_its_own():
    assert len(set(ACTION_NAMES)) == len(ACTION_NAMES) == 56
    assert {"draw", "lay K", "lay Jo on K", "lay 2 on wilds", "lay 3b", "discard T", "yes"} < set(
        ACTION_NAMES
    )
