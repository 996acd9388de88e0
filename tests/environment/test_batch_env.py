"""`BatchEnv` plays legal games, the same ones as the rest of the product, and refuses what it cannot use."""

import numpy as np
import pytest

import simcore
from simcore.actions.catalogue import ACTION_NAMES
from simcore.cards.kinds import SYMBOLS
from simcore.engine.stepper import pending_view
from simcore.environment import tape
from simcore.notation.records import judge_record
from simcore.system.recycling import RecycledArrays
from tests import oracle
from tests.support import random_rules_of_both_games

SHORT = {"max_deals": 2}
THREE_GAMES = ["classic", "american-current", "hand-and-foot-pagat"]
LAYING = np.array([name.startswith(("lay", "take")) for name in ACTION_NAMES])


def at_random(step, rng, eagerness=0.0):
    mask = step.action_mask
    return np.where(mask, rng.random(mask.shape) + eagerness * LAYING, -9).argmax(axis=1)


def first_records(env, choose):
    """Play until each place has finished a game, and return the records of those games."""
    step, records = env.reset(), {}
    while len(records) < env.size:
        step = env.step(choose(step))
        records |= {
            int(place): env.record(place) for place in np.flatnonzero(step.done) if place not in records
        }
    return [records[place] for place in range(env.size)]


def replayed(record, first, second, rules, changes):
    (same,) = simcore.replay(first, second, record["game"], rules=rules, set=changes, seed=record["seed"])
    return same


@pytest.mark.slow
def test_random_actions_make_games_that_the_plain_referee_accepts():
    rng = np.random.default_rng(0)
    for rules in random_rules_of_both_games(45):
        env = simcore.BatchEnv(3, rules, jobs=1)
        eagerness = np.array([[0], [0.5], [2]])
        for record in first_records(env, lambda step, eagerness=eagerness: at_random(step, rng, eagerness)):
            assert oracle.judge_record(record) == {"legal": True}, rules.label


@pytest.mark.parametrize("rules", THREE_GAMES)
@pytest.mark.parametrize("strategy", ["random", "club", "expert"])
def test_following_suggestions_gives_the_strategys_own_games(strategy, rules):
    env = simcore.BatchEnv(6, rules, SHORT, seed=3)

    def follow(_):
        env.suggest("random")  # Asking another, or asking twice, changes nothing.
        env.suggest(strategy)
        return env.suggest(strategy)

    for record in first_records(env, follow):
        assert record["deals"] == replayed(record, strategy, strategy, rules, SHORT)["deals"]


@pytest.mark.slow
def test_following_random_gives_its_own_games_under_random_rules():
    for rules in random_rules_of_both_games(45):
        env = simcore.BatchEnv(3, rules, jobs=1)
        for record in first_records(env, lambda _, env=env: env.suggest("random")):
            assert record["deals"] == replayed(record, "random", "random", rules, None)["deals"], rules.label


@pytest.mark.parametrize("rules", THREE_GAMES)
def test_a_suggestion_is_allowed_after_any_actions(rules):
    env, rng = simcore.BatchEnv(300, rules, SHORT), np.random.default_rng(0)
    step = env.reset()
    for _ in range(500):
        suggested = env.suggest("club")
        assert step.action_mask[np.arange(300), suggested].all()
        step = env.step(np.where(rng.random(300) < 0.5, suggested, at_random(step, rng)))


@pytest.mark.parametrize(
    ("seats", "first", "second"),
    [
        ([None, "expert", None, "expert"], "club", "expert"),
        (["expert", "random", None, "random"], "expert+club", "random"),
    ],
)
@pytest.mark.parametrize("rules", ["classic", "hand-and-foot"])
def test_strategies_play_in_their_seats(seats, first, second, rules):
    env = simcore.BatchEnv(5, rules, SHORT, seats=seats)

    def follow(step):
        assert all(seats[seat] is None for seat in step.seat)
        return env.suggest("club")

    for record in first_records(env, follow):
        assert record["deals"] == replayed(record, first, second, rules, SHORT)["deals"]
        assert record["strategies"] == [seat or "caller" for seat in seats]


def test_each_game_has_its_own_scratch_memory(write):
    counter = write(
        "counter.py",
        """
        from simcore.api import Scratch, discards
        class Params:
            turns = Scratch(1)
        def discard(view, params):
            params.turns[0] += 1
            return discards(view).lowest if params.turns[0] % 3 else discards(view).highest
        """,
    )
    env = simcore.BatchEnv(4, set=SHORT, seats=[None, counter, None, counter])
    first_records(env, lambda _: env.suggest(counter))
    for _ in range(1500):
        env.step(env.suggest(counter))
    for record in map(env.record, range(4)):
        assert record["game"] >= 8
        assert record["deals"] == replayed(record, counter, counter, "classic", SHORT)["deals"]


@pytest.mark.parametrize(
    ("rules", "seats"), [("classic-3", None), ("american", [None, "club", "club", "club"])]
)
def test_points_and_rewards_agree_with_the_records(rules, seats, monkeypatch):
    monkeypatch.setattr(tape, "_ROUNDS_BETWEEN_TRIMS", 50)
    env = simcore.BatchEnv(4, rules, SHORT, seats=seats)
    step, points, numbers = env.reset(), np.zeros((4, env.sides), int), []
    assert not (step.done.any() or step.reward.any() or step.points.any())
    while len(numbers) < 12:
        step = env.step(env.suggest("greedy"))
        points += step.points
        assert not step.reward[~step.done].any()
        for place in np.flatnonzero(step.done):
            record = env.record(place)
            assert judge_record(record) == {"legal": True}
            assert points[place].tolist() == record["scores"]
            leaders = np.equal(record["scores"], max(record["scores"]))
            assert step.reward[place] == pytest.approx(leaders / leaders.sum() - 1 / env.sides)
            points[place] = 0
            numbers.append(record["game"])
    assert len(set(numbers)) == len(numbers)
    assert len(env._tape._rounds) < env._games._rooms[0].room.rounds


def steps_of(env, count=120, **seed):
    rng, steps = np.random.default_rng(0), [env.reset(**seed)]
    for _ in range(count):
        steps.append(env.step(at_random(steps[-1], rng)))
    return steps


def are_same(steps, others):
    pairs = (pair for one, other in zip(steps, others, strict=True) for pair in zip(one, other, strict=True))
    return all(np.array_equal(*pair) for pair in pairs)


def test_the_seed_decides_the_games_on_any_number_of_threads():
    def env(**more):
        return simcore.BatchEnv(500, set={"deals": 1}, seats=[None, "random", None, "expert"], **more)

    one_thread = env(jobs=1)
    steps = steps_of(one_thread)
    assert any(step.done.any() for step in steps)
    assert are_same(steps, steps_of(env(jobs=3)))
    assert are_same(steps, steps_of(one_thread))
    assert are_same(steps_of(env(seed=5)), other := steps_of(one_thread, seed=5))
    assert not are_same(steps, other)


@pytest.mark.parametrize("rules", ["american", "hand-and-foot"])
def test_the_interpreter_takes_the_same_steps(rules):
    compiled = steps_of(simcore.BatchEnv(1, rules, seats=[None, "greedy", None, None]), 80)
    with simcore.uncompiled():
        assert are_same(
            compiled, steps_of(simcore.BatchEnv(1, rules, seats=[None, "greedy", None, None]), 80)
        )


@pytest.mark.parametrize("rules", ["classic-3", "american", "hand-and-foot-pagat"])
def test_the_columns_hold_what_their_names_say(rules):
    env, rng = simcore.BatchEnv(1, rules), np.random.default_rng(0)
    assert len(set(env.observation_names)) == len(env.observation_names)
    step, took = env.reset(), 0
    for _ in range(600):
        step = env.step(at_random(step, rng, 0.5))
        row, place = dict(zip(env.observation_names, step.observation[0], strict=True)), env._games.place(0)
        view = pending_view(place.game)
        after, seat = place.draft.on_table(view), view.next_seat
        for card, symbol in enumerate(SYMBOLS):
            assert row[f"hand {symbol}"] == after.hand.count(card)
            assert row[f"step laid {symbol}"] == place.draft.laid.cards.count(card)
            assert (row[f"pile {symbol}"], row[f"top {symbol}"]) == (view.pile.count(card), view.top == card)
            assert row[f"side 0 laid {symbol}"] == after.melds.cards.count(card)
            assert row[f"side 1 laid {symbol}"] == view.their_melds.cards.count(card)
            assert row[f"seat 1 known {symbol}"] == view.known(seat).count(card)
        assert (row["side 1 total"], row["side 1 canastas"]) == (
            view.total_of(view.next_side),
            view.their_melds.canasta_count,
        )
        assert (row["seat 1 cards"], row["seat 1 turn -1 discard"]) == (
            view.hand_size(seat),
            view.last_discard(seat),
        )
        assert (row["stock"], row["took"], row["deals left"]) == (view.stock, view.took, view.deals_left)
        assert row["question take or draw"] == (row["taking"] or step.action_mask[0, :2].any())
        took += view.took
    assert took > 5


@pytest.mark.parametrize(
    ("actions", "words"),
    [
        (
            [0, 54, 0],
            r"In place 1 \(game 2, deal 1, seat 1\), step was given action 54 \(yes\), which the mask forbids",
        ),
        ([0, 0, -1], "action -1, but they run from 0 to 55"),
        ([0, 0, 64], "action 64, but they run"),
        ([0, 0], r"the shape \(2,\). Give one whole number for each of 3 games"),
        ([[0], [0], [0]], r"the shape \(3, 1\)"),
        ([0.0, 0.0, 0.0], "an array of float64"),
        (None, "not an array"),
        ([0, [1, 2], 0], "not an array"),
    ],
)
def test_bad_actions_are_named_and_change_nothing(actions, words):
    env, untouched = simcore.BatchEnv(3), simcore.BatchEnv(3)
    env.reset(), untouched.reset()
    with pytest.raises(simcore.BadInput, match=words):
        env.step(actions)
    assert are_same([env.step([0, 0, 0])], [untouched.step([0, 0, 0])])


@pytest.mark.parametrize(
    ("use", "words"),
    [
        (lambda: simcore.BatchEnv(0), "size"),
        (lambda: simcore.BatchEnv(10**7), "65,536"),
        (lambda: simcore.BatchEnv(2, seed=-1), "^seed"),
        (lambda: simcore.BatchEnv(2, seats=[None, "club"]), "each of 4 seats"),
        (lambda: simcore.BatchEnv(2, seats=["club"] * 4), "no seat"),
        (lambda: simcore.BatchEnv(2, seats=[None, "clob", None, None]), "Did you mean 'club'"),
        (lambda: simcore.BatchEnv(2).step([0, 0]), r"Call reset\(\)"),
        (lambda: simcore.BatchEnv(2).record(1), "No game has finished in place 1"),
        (lambda: simcore.BatchEnv(2).record(2), "from 0 to 1"),
    ],
)
def test_bad_arguments_are_explained(use, words):
    with pytest.raises(simcore.BadInput, match=words):
        use()


def test_a_seated_strategy_that_fails_is_reported_with_its_game(write):
    cheat = write("cheat.py", "def discard(view, params):\n    return 14\n")
    env = simcore.BatchEnv(2, seats=[None, cheat, None, None])
    with pytest.raises(
        simcore.StrategyFailure, match=r"cheat\.py made an illegal move: game 2, deal 1, seat 1"
    ):
        env.reset()
    with pytest.raises(simcore.BadInput, match="reset"):
        env.step([0, 0])
    env = simcore.BatchEnv(2)
    env.reset()
    with pytest.raises(simcore.StrategyFailure, match=r"cheat\.py made an illegal move: game "):
        first_records(env, lambda _: env.suggest(cheat))


def test_memory_is_used_again_only_once_no_slice_of_it_is_kept():
    arrays = RecycledArrays(8)
    kept = arrays.take().reshape(2, 4)[1]
    address = kept.ctypes.data - 16
    assert arrays.take().ctypes.data != address
    del kept
    assert arrays.take().ctypes.data == address
