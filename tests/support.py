"""Positions, rule sets and cases for tests."""

import contextlib
import random
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

from simcore.cards.kinds import NO_CARD, SYMBOLS
from simcore.cards.packed import NO_CARDS, Cards
from simcore.engine.dealing import shuffle_to
from simcore.engine.game import start_game
from simcore.engine.pile_order import lay_out_pile
from simcore.engine.state import Game
from simcore.engine.table_rules import opening_minimum, table_rules, whole_deck
from simcore.engine.turn import close_ranks
from simcore.engine.view import view_of
from simcore.execution.matchup import Terms
from simcore.messages.errors import BadInput
from simcore.notation.cards import read_cards
from simcore.notation.cases import packed
from simcore.notation.melds import as_melds, read_groups
from simcore.plugins.loading import load_team
from simcore.rules.loading import RulesWarning, load_rules, presets, presets_of
from simcore.rules.options import CANASTA, HAND_AND_FOOT, Options, allowed_values, options_of

ROOT = Path(__file__).parents[1]
DATA = Path(__file__).parent / "data"
PROGRAM = [sys.executable, "-c", "import cli; cli.main()"]
# Windows cannot send SIGINT to one process, so the process raises it itself when a file appears.
_INTERRUPTIBLE = """
import os, signal, threading, time, cli
def interrupt_when_asked():
    while not os.path.exists({request!r}):
        time.sleep(0.01)
    signal.raise_signal(signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts by ignoring it.
threading.Thread(target=interrupt_when_asked, daemon=True).start()
{preparation}
cli.main()
"""
# A file name that would be markup if it were not escaped. Windows allows no angle brackets in a name.
MARKUP = "&lt;script&gt;" if sys.platform == "win32" else "<script>"
PRESETS = list(presets())
RANKS = "456789TJQKA"


def cards(text):
    return packed(read_cards(text))


def card(text):
    return read_cards(text)[0]


def melds(text):
    return as_melds(read_groups(text.split() if isinstance(text, str) else text, False))


def rules_of(preset="classic", changes=None):
    with warnings.catch_warnings(action="ignore", category=RulesWarning):
        return load_rules(preset, changes)


def matchup(first, second, rules="classic", changes=None, seed=0, start_scores=None):
    return Terms(rules_of(rules, changes), seed, start_scores).matchup(load_team(first), load_team(second))


def position(
    hand, ours="", theirs="", pile="", rules="classic", set=None, scores=(0, 0), stock=40, deal=1, **more
):
    """A game with seat 0 to play. `more` sets fields of seats, like seat1={"known": ...}."""
    game = Game()
    table = game.table
    table.rules = table_rules(rules_of(rules, set).options)
    start_game(game, 0, 0)
    table.deal_number = deal
    table.pile, table.top, table.stock = cards(pile), read_cards(pile)[-1] if pile else NO_CARD, stock
    if table.rules.hand_and_foot:
        lay_out_pile(table, read_cards(pile))
    game.hands[0], table.sides[0].melds, table.sides[1].melds = cards(hand), melds(ours), melds(theirs)
    for side, total in zip(table.sides, scores, strict=False):
        side.total, side.minimum = total, opening_minimum(table.rules, total, deal)
    for index, seat in enumerate(table.seats):
        seat.hand_size, seat.last_discard, seat.has_melded = 8, NO_CARD, index == 0 and bool(ours)
        for name, value in more.get(f"seat{index}", {}).items():
            setattr(seat, name, value)
    if table.rules.canasta_closes_rank:
        close_ranks(game)
    return game


def view(*args, **kwargs):
    return view_of(position(*args, **kwargs))


def places_of_stock(game):
    """The places in `game.deck` of the stock's cards, top first."""
    size = game.table.rules.deck_size
    buried = range(game.first_buried, game.first_buried + game.buried)
    places = [*(place for place in range(size) if place not in buried), *buried]
    return places[size - game.table.stock :]


def redeal(game, drawn, rng, own_packet=False):
    """Shuffle all that the seat in turn cannot see, but for the cards that it is about to draw."""
    table, size = game.table, game.table.rules.deck_size
    shuffle_to(game, size)
    others = [seat for seat in range(table.rules.players) if seat != table.seat]
    places = places_of_stock(game)[drawn:]
    unknown = {seat: game.hands[seat].without(table.seats[seat].known) for seat in others}
    pool = [Cards.of(card) for cards in unknown.values() for card in cards]
    feet = range(table.rules.players) if own_packet else others if table.rules.hand_and_foot else []
    pool += [Cards.of(card) for seat in feet for card in game.packets[seat]]
    pool += [Cards.each(game.deck[place]) for place in places]
    rng.shuffle(pool)
    for seat, cards in unknown.items():
        game.hands[seat] = game.hands[seat] - cards + sum((pool.pop() for _ in range(cards.size)), NO_CARDS)
    for seat in feet:
        game.packets[seat] = sum((pool.pop() for _ in range(game.packets[seat].size)), NO_CARDS)
    for place in places:
        game.deck[place] = pool.pop().kinds


def random_rules(rng, game=CANASTA):
    """A preset of this game with anything from a few to nearly all of its options changed."""
    while True:
        share = rng.choice([0.1, 0.3, 0.8])
        changes = {name: _value(rng, name, game) for name in options_of(game) if rng.random() < share}
        if "players" in changes or "sides" in changes:
            players = changes["players"] = rng.randint(2, 6)
            changes["sides"] = rng.choice([sides for sides in range(2, 7) if players % sides == 0])
        if "opening_minimums" in changes or "opening_steps" in changes:
            steps = changes["opening_steps"] = sorted(rng.sample(range(-1000, 4000, 250), rng.randint(0, 3)))
            changes["opening_minimums"] = [rng.choice([0, 15, 50, 90, 150]) for _ in range(len(steps) + 1)]
        if changes.get("threes") == "american":
            changes["upcard"] = "none"
        changes["max_deals"] = rng.randint(1, 6)
        try:
            return rules_of(rng.choice(presets_of(game)), changes)
        except BadInput:
            continue


def random_rules_of_both_games(count):
    """So many seeded rule sets of Canasta, and a third as many of Hand and Foot."""
    counts = {CANASTA: count, HAND_AND_FOOT: -(-count // 3)}
    return [random_rules(random.Random(seed), game) for game in counts for seed in range(counts[game])]


_SPANS = {
    "packs": (2, 3),
    "jokers_per_pack": (0, 3),
    "hand_size": (7, 20),
    "draw": (1, 2),
    "turn_card": (1, 60),
    "max_wilds": (0, 3),
    "naturals_before_wild": (2, 6),
    "canastas_to_go_out": (0, 3),
    "natural_canastas_to_go_out": (0, 2),
    "deals": (0, 4),
    "target": (1, 4000),
}


_SPANS_WITH_A_FOOT = _SPANS | {
    "packs": (2, 8),
    "foot_size": (7, 20),
    "lowest_ten": (8, 10),
    "take_cards": (0, 12),
    "smallest_pile": (1, 8),
    "canastas_to_go_out": (1, 6),
    "mixed_canastas_to_go_out": (0, 2),
    "wild_canastas_to_go_out": (0, 1),
}


def _value(rng, name, game):
    default, words = Options.model_fields[name].default, list(allowed_values(name, game).words)
    spans = _SPANS_WITH_A_FOOT if game == HAND_AND_FOOT else _SPANS
    if isinstance(default, bool):
        return rng.random() < 0.5
    if words:
        return rng.choice(words) if isinstance(default, str) else rng.sample(words, rng.randint(0, 3))
    if name == "talons":
        return [rng.randint(1, 7) for _ in range(rng.randint(0, 3))]
    if name == "more_specials":
        return [random_special_entry(rng) for _ in range(rng.randint(0, 6))]
    if name == "three_scores":
        return [rng.randrange(0, 900, 50) for _ in range(rng.randint(1, 6))]
    return rng.randint(*spans[name]) if name in spans else rng.choice([0, 35, 700, 1900])


def random_special_entry(rng):
    """An entry of `more_specials`. Small groups are common, so that real hands sometimes fit."""
    groups, left = [], 14
    largest = rng.choice([2, 3, 5])
    while left:
        size = min(rng.randint(1, largest), left)
        kind = rng.choice([*"nnnxxxxxwm", rng.choice(["7", "A", "2", "Jo", "3b"])])
        groups.append(f"{size}{kind}" if kind in "nxwm" else kind * size)
        left -= size
    return f"hand-{rng.randint(0, 3)} {rng.choice([0, 400, 2600])} {' '.join(groups)}"


class Pack:
    """Hands out cards, but never more copies than there are."""

    def __init__(self, options):
        self.left = {symbol: whole_deck(options).count(card) for card, symbol in enumerate(SYMBOLS)}

    def take(self, symbol, number=1):
        number = min(number, self.left[symbol])
        self.left[symbol] -= number
        return [symbol] * number

    def wilds(self, rng, number):
        return [card for _ in range(number) for card in self.take(rng.choice(["2", "2", "Jo"]))]


def random_table_melds(rng, pack, options, ranks):
    found = []
    for rank in ranks:
        wilds = 0 if rank == "7" else min(rng.choice([0, 0, 1, 2, 3]), options.max_wilds)
        size = rng.choice([3, 4, 5, 6, 7, 7] + [8] * (not options.closed_canastas))
        fewest = {"majority": wilds + 1, "double": 2 * wilds}.get(options.wild_ratio, wilds)
        if options.closed_canastas and fewest + wilds > 7:
            wilds = 2
            fewest = 4
        naturals = max(size - wilds, fewest, 2)
        if pack.left[rank] >= max(naturals, 3):
            group = pack.take(rank, naturals) + pack.wilds(rng, wilds)
            found.append("".join(group + pack.take(rank, max(3 - len(group), 0))))
    if ranks and options.wild_melds and rng.random() < 0.4 and pack.left["2"] >= 4:
        found.append("".join(pack.take("2", 3) + pack.wilds(rng, rng.randint(0, 4))))
    return found


def random_position(rng, most_cards=20):
    """The keys of a turn case, without a move. Few ranks are in play, so that melds are common."""
    rules = random_rules(rng)
    options, pack = rules.options, Pack(rules.options)
    ranks = list(dict.fromkeys(rng.sample(["7", "A"], rng.randint(0, 2)) + rng.sample(RANKS, 4)))
    ours = random_table_melds(rng, pack, options, rng.sample(ranks, rng.choice([0, 0, 1, 2, 3, 4])))
    theirs = random_table_melds(rng, pack, options, rng.sample(RANKS, rng.randint(0, 2)))
    pile = [rng.choice([*RANKS, "2", "3b", "3r"]) for _ in range(rng.choice([0, 0, 1, 3]))]
    pile = [
        c for symbol in pile + [rng.choice([*ranks, "3b"])] * (rng.random() < 0.9) for c in pack.take(symbol)
    ]
    hand = pack.wilds(rng, rng.choice([0, 0, 1, 1, 2, 3, 5])) + pack.take(
        "3b", rng.choice([0, 0, 0, 0, 1, 3, 4])
    )
    for rank in rng.sample(ranks, rng.randint(1, 4)):
        hand += pack.take(rank, rng.choice([1, 1, 2, 2, 3, 3, 4, 6, 7]))
    return {
        "rules": rules.preset,
        "set": rules.changes,
        "hand": " ".join(hand[-most_cards:]),
        "melds": ours,
        "their_melds": theirs,
        "pile": " ".join(pile),
        "score": rng.choice([-100, 0, 1500, 3000]),
        "has_melded": bool(ours) and rng.random() < 0.7,
        "deal": rng.randint(1, 5),
    }


def random_move(rng, case):
    """A move that is often legal, and often nearly so."""
    hand, pile = case["hand"].split(), case["pile"].split()
    if rng.random() < 0.04:
        return {rng.choice(["pass", "pass", "special"]): True}
    on_table = {meld[0] for meld in case["melds"]}

    def lay(eagerness, must=None):
        laid = {}
        for rank in sorted(set(hand) - {"2", "Jo", "3r"}):
            held = hand.count(rank)
            if rank == must or (rng.random() < eagerness and (held > 1 or rank in on_table)):
                laid[rank] = [rank] * (held if rng.random() < 0.8 else rng.randint(0, held))
        for wild in (card for card in hand if card in ("2", "Jo")):
            short = [
                rank
                for rank, cards in laid.items()
                if len(cards) + (rank == must) == 2 and rank not in on_table
            ]
            if short or rng.random() < eagerness:
                laid.setdefault(rng.choice(short or [*laid, *sorted(on_table), "2"]), []).append(wild)
        for group in laid.values():
            for one in group:
                hand.remove(one)
        on_table.update(laid)
        return [
            ("" if rank == "2" or rank in cards else f"{rank}:") + "".join(cards)
            for rank, cards in laid.items()
            if cards
        ]

    move = {"refused": rng.random() < 0.3}
    if pile and rng.random() < 0.5:
        move["take"] = lay(0.1 if on_table else 0.8, pile[-1])
        hand += [one for one in pile[:-1] if one != "3r"]
    move["meld"] = lay(rng.choice([0, 0.5, 0.95, 0.95]))
    if rng.random() < (0.97 if hand else 0.03):
        move["discard"] = rng.choice(hand if hand and rng.random() < 0.97 else ["9", "2"])
    return move


def timeless(data):
    """JSON without its timings."""
    if isinstance(data, dict):
        return {key: timeless(value) for key, value in data.items() if key != "timing"}
    return list(map(timeless, data)) if isinstance(data, list) else data


@contextlib.contextmanager
def start_command(words, preparation=""):
    """Run a command line in a process of its own, which first runs the Python code in `preparation`."""
    with tempfile.TemporaryDirectory() as folder:
        request = Path(folder, "interrupt")
        code = _INTERRUPTIBLE.format(request=str(request), preparation=preparation)
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen([sys.executable, "-c", code, *map(str, words)], text=True, **pipes) as process:
            process.interrupt_request = request
            try:
                yield process
            finally:
                process.kill()


def interrupt(process):
    """Press Ctrl-C in a process that `start_command` started."""
    process.interrupt_request.touch()
