"""A person's game: the cards on the table follow the engine's, and the person's steps do only what he asked."""

import random
from itertools import chain

import pytest

from reports.content.table import table_state
from simcore.api import ACE, FIVE, JOKER, KING, NOTHING, TWO, Cards
from simcore.cards.melds import each_meld
from simcore.engine.state import Phase
from simcore.messages.errors import BadInput
from simcore.notation.position.reading import read_position
from simcore.play.moments import Event
from simcore.play.sitting import Setup, Sitting
from simcore.upgrades.games import changes_to_store
from tests.support import PRESETS, random_rules_of_both_games, rules_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def sit(rules, seed=0, level="club", partner_asks=True):
    return Sitting.new(Setup(rules.preset, changes_to_store(rules), "", level, partner_asks, seed, began=""))


def play_deal(sitting):
    """Yield each time that the person is to act, and then let the adviser act for him."""
    while sitting.play.phase != Phase.SCORE:
        if sitting.person.is_to_act:
            yield
            sitting.person.commit(sitting.play.strategy_action(sitting.play.game.copy()))
        else:
            sitting.person.go_on(with_bots=True)


def kinds(cards):
    return sorted(card.kind for card in cards)


@pytest.mark.parametrize(
    "count", [0, pytest.param(40, marks=pytest.mark.slow)], ids=["presets", "random rules"]
)
def test_the_layout_agrees_with_the_engine_after_every_turn(count):
    for seed, rules in enumerate(random_rules_of_both_games(count) if count else map(rules_of, PRESETS[::3])):
        sitting = sit(rules, seed)
        for _ in play_deal(sitting):
            assert kinds(sitting.table_now([*chain(*sitting.moments())][-1]).layout.hands[0]) == sorted(
                sitting.person.view.after(sitting.person.on_show).hand
            )
        games = [sitting.play.log.deals[-1].start, *(pauses[-1] for pauses in sitting.play.turns)]
        for moments, game in zip(sitting.moments(), games, strict=True):
            layout, table = moments[-1].layout, game.table
            assert [kinds(hand) for hand in layout.hands] == [sorted(hand) for hand in game.hands][
                : len(layout.hands)
            ]
            assert (layout.stock, kinds(layout.pile)) == (table.stock, sorted(table.pile))
            for melds, threes, side in zip(layout.melds, layout.threes, table.sides, strict=False):
                sizes = sorted((rank, meld.cards.size) for rank, meld in each_meld(side.melds))
                assert sorted((meld.rank, len(meld.cards)) for meld in melds) == sizes
                assert kinds(threes) == sorted(side.threes)
            places = (*layout.hands, *layout.packets, *layout.threes, layout.pile)
            every_card = [*chain(*places), *(card for meld in chain(*layout.melds) for card in meld.cards)]
            assert len(set(every_card)) == len(every_card)


def test_threes_and_talons_are_announced():
    said = ""
    for seed in range(6):
        sitting = sit(rules_of("american"), seed)
        said += " ".join(table_state(sitting)["prompt"] for _ in play_deal(sitting))
    assert "You picked up the talon of" in said and "on the table" in said and "to replace" in said


@pytest.mark.parametrize("level", ["greedy", "club", "expert"])
@pytest.mark.parametrize("partner_asks", [True, False])
def test_every_partner_asks_if_and_only_if_he_is_told_to(level, partner_asks):
    events = set()
    for seed in range(12):
        sitting = sit(rules_of("classic"), seed, level, partner_asks)
        list(play_deal(sitting))
        events |= {moment.event for moment in chain(*sitting.moments()) if moment.seat == 2}
    assert bool(events & {Event.HEARS_YES, Event.HEARS_NO}) == partner_asks


def seated_in(preset="classic", **keys):
    """Return a person who is to act in this position."""
    sitting, position = sit(rules_of(preset)), read_position({"rules": preset, **keys})
    while not sitting.person.is_to_act:
        sitting.person.go_on(with_bots=True)
    game = sitting.play.game
    game.table, game.hands[0] = position.game.table, position.view.hand
    game.phase = Phase.PLAY if position.drawn else Phase.TAKE
    return sitting.person


def test_a_click_on_the_pile_spends_no_wild_unasked():
    person = seated_in(hand="K 2 4 5 6", melds="QQQ", pile="9 K")
    with pytest.raises(BadInput, match="first choose a king and a two"):
        person.taking([])
    assert str(person.taking([KING, TWO]).laid) == "KK2"
    assert str(seated_in(hand="KK 2 4 5", melds="QQQ", pile="9 K").taking([]).laid) == "KKK"


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (
            {"hand": "K 2 4 5", "melds": "KKK", "pile": "2 K"},
            "A wild in the pile has frozen it.*You hold only one",
        ),
        ({"hand": "K 2 AAA 5", "pile": "9 K"}, "until your side opens"),
        ({"hand": "44 5 6 7", "pile": "9 4"}, "no opening of 50 points"),
        ({"hand": "4 5 6 7", "melds": "QQQ", "pile": "9 K"}, "no open meld of kings"),
        ({"hand": "4 5 6 7", "melds": "QQQ", "pile": "9 3b"}, "not a black three"),
    ],
)
def test_a_refused_take_names_its_true_cause(keys, cause):
    with pytest.raises(BadInput, match=cause):
        seated_in(**keys).taking([])


def test_a_full_canasta_is_named_as_the_cause():
    person = seated_in("hand-and-foot-pagat", hand="KK 2 4 5", melds="KKKKKK", drawn=True)
    with pytest.raises(BadInput, match="closed at seven"):
        person.lay([KING, KING])


def test_cards_that_must_come_back_are_named():
    person = seated_in(hand="AA 555 6 7", pile="9 A")
    person.lay([FIVE] * 3)
    person.lay([ACE] * 2)
    returned = person.commit(person.drawing())
    assert (returned, str(person.laid)) == (Cards.of(ACE, 2), "555")


def test_the_places_for_some_cards_are_those_that_the_rules_allow():
    person = seated_in(hand="Jo K 4 5", melds="QQQ 99222", drawn=True)
    assert [
        (list(ranks), pile) for ranks, pile in map(person.places_for, ([JOKER], [KING], [KING, FIVE]))
    ] == [
        ([KING - 1], True),
        ([], True),
        ([], False),
    ]
    assert person.laid == NOTHING


def test_a_card_keeps_its_suit_through_a_restart():
    sitting, rng = sit(rules_of("classic"), seed=1), random.Random(0)
    next(play_deal(sitting))
    sitting.person.commit(sitting.person.drawing())
    hand = table_state(sitting)["scene"]["seats"][0]["hand"]
    name = rng.choice([name for name in hand if name.startswith("A")][1:])
    sitting.wish({name: "pile"})
    sitting.person.commit(sitting.person.discarding([ACE]))
    assert table_state(Sitting(sitting.stored()))["scene"]["pile"][-1] == name
