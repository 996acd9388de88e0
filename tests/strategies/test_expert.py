"""The net of `expert` against a plain reference, its shipped nets, and its forced habits."""

import json
import os
import random
import subprocess

import numpy as np
import pytest

import simcore
from simcore.api import ACE, NATURALS, NO_CARD, RED_THREE, WILDS, Ranks, discards, layable, run_compiled
from simcore.engine.table_rules import table_rules
from simcore.engine.view import view_of
from simcore.execution.recording import record_games
from simcore.experiments.framework.runner import on_threads
from simcore.messages.errors import BadInput
from simcore.notation.position.reading import read_position
from simcore.notation.records import legal_game
from simcore.plugins.loading import load_strategy
from simcore.plugins.seating import SeatedStrategy
from strategies import expert
from strategies.expert import NETS, arrays, gradient, learning, net, plan
from strategies.expert.features.bands import points_band
from strategies.expert.features.context import AFTER_DISCARD, BEFORE_DISCARD
from strategies.expert.features.time_left import turns_left_for
from strategies.expert.learning import TDLearner
from strategies.expert.samples import record_sample
from strategies.tactics import timing
from tests.support import DATA, PRESETS, PROGRAM, matchup, random_rules, rules_of

EXPERT = load_strategy("expert")
FIRST_NET = DATA / "first-classic.npz"


def reference_output(table, dense, rows):
    """Return the net's output for some feature rows, computed plainly in floats."""
    embedding = np.maximum(table[rows].sum(axis=0), net.EMBEDDING_FLOOR[0])
    weights, biases = dense[: net.EMBEDDING_SIZE], dense[gradient.BIAS_ROW]
    hidden = np.maximum(embedding @ weights + biases, net.HIDDEN_FLOOR[0])
    return hidden @ dense[gradient.OUTPUT_ROW]


@pytest.mark.parametrize("preset", ["classic", "american-current", "icelandic-3"])
def test_incremental_and_full_evaluation_agree(preset):
    games = matchup("expert", "expert", preset, {"max_deals": 2})
    learner = TDLearner(table_rules(games.rules.options), EXPERT.net_for(games.rules).tables, 0)
    notebook = learner.notebook(0)
    params = SeatedStrategy(EXPERT, games.rules, notebook).params
    turns_with_melds = 0
    for turn in (turn for log in record_games(games, range(1)) for deal in log.deals for turn in deal.turns):
        game, move = turn.before, turn.move
        game.hands[turn.seat] += turn.drawn
        view = view_of(game).after_take(move.take) if move.take else view_of(game)
        if not view.hand.holds(move.meld.cards) or view.hand.only(view.rules.bonus_threes):
            continue
        after = view.after(move.meld)
        net.start_turn(view, params)
        turns_with_melds += bool(move.meld)
        some_discards = discards(after) & (Ranks.of(move.discard) | Ranks.of(discards(after).highest))
        for card in (NO_CARD, *some_discards):
            phase = BEFORE_DISCARD if card == NO_CARD else AFTER_DISCARD
            net.accumulate(view, params)
            updated = net.value_of(after, params, phase, card)
            net.accumulate(after, params)
            assert updated == net.value_of(after, params, phase, card)
            notebook["mark"][0] = 0
            record_sample(after, params, phase, card, updated)
            full = reference_output(learner.state["table"], learner.state["dense"], notebook["noted_rows"][0])
            assert full + notebook["noted"][0, arrays.BANKED] == pytest.approx(updated, abs=1e-4)
    assert turns_with_melds > 5


@pytest.mark.parametrize("preset", ["classic", "american-current", "hand-and-foot"])
def test_discards_that_are_valued_together_get_the_values_that_they_would_alone(preset):
    games = matchup("expert", "expert", preset, {"max_deals": 1})
    params = SeatedStrategy(EXPERT, games.rules).params
    compared = 0
    for turn in (turn for log in record_games(games, range(1)) for deal in log.deals for turn in deal.turns):
        view = view_of(turn.before)
        net.start_turn(view, params)
        net.accumulate(view, params)
        naturals = view.hand.at_least(1)
        alone = {card: net.value_of(view, params, AFTER_DISCARD, card) for card in naturals}
        while naturals:
            card, value = net.best_natural(view, params, naturals)
            assert value == alone[card] == max(alone[other] for other in naturals)
            naturals -= Ranks.of(card)
            compared += 1
    assert compared > 100


@pytest.mark.parametrize("width", [15, 30, 150, 301, 511, 1150])
def test_points_at_the_start_of_a_band_belong_to_it(width):
    for start in range(-8 * width, 20 * width, width):
        for points in (start - 1, start):
            assert points_band(points, float(width), 7) == max(points // width + 7, 0)


@pytest.mark.parametrize("preset", ["classic", "american-current"])
def test_the_context_that_is_kept_from_the_melds_serves_only_its_own_position(preset):
    games = matchup("expert", "expert", preset, {"max_deals": 2})
    planner, fresh = (SeatedStrategy(EXPERT, games.rules).params for _ in range(2))
    plans = changed_discards = 0
    for turn in (turn for log in record_games(games, range(1)) for deal in log.deals for turn in deal.turns):
        game, move = turn.before, turn.move
        game.hands[turn.seat] += turn.drawn
        view = view_of(game)
        if move.take or move.meld or view.hand.size < 3 or view.hand.only(view.rules.bonus_threes):
            continue
        expert.meld(view, planner)
        plans += planner.thoughts.next_step == plan.DISCARDING
        card = expert.discard(view, planner)
        assert card == expert.discard(view, fresh)

        # A plug-in may ask for the melds, and then lay others.
        expert.meld(view, planner)
        after = view.after(layable(view))
        if view.opened and after.hand.size >= 2:
            other_card = expert.discard(after, fresh)
            assert expert.discard(after, planner) == other_card
            changed_discards += other_card != card
    assert plans > 5
    assert changed_discards > 0


def add_all_gradients(epoch):
    for part in range(gradient.PARTS):
        gradient.backpropagate(epoch, 0, len(epoch.order), part)
    for part in range(gradient.PARTS):
        gradient.add_table_gradients(epoch, len(epoch.order), part)


def test_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    epoch = TDLearner(table_rules(rules_of().options), None, 0).epoch(
        np.arange(6), np.float32([0, 3, 0]), 0.0
    )
    epoch.rows[:6] = rng.integers(200, size=epoch.rows[:6].shape)
    epoch.targets[:6] = rng.normal(size=6)
    run_compiled(add_all_gradients, epoch)
    weights = {"table": epoch.table[:200].astype(float), "dense": epoch.dense.astype(float)}

    def loss():
        """Samples 2 and 3 are siblings, so the target of 3 is their difference."""
        outputs = np.array([reference_output(**weights, rows=rows) for rows in epoch.rows[:6]])
        outputs[3] -= outputs[2]
        return np.sum([1, 1, 1, 3, 1, 1] * (outputs - epoch.targets[:6]) ** 2) / 2

    dense_gradient = epoch.dense_gradient.reshape(gradient.PARTS, *epoch.dense.shape).sum(axis=0)
    for name, gradients in (("table", epoch.table_gradient), ("dense", dense_gradient)):
        found, wanted = [], []
        for row in range(len(weights[name])):
            cell = (row, rng.integers(weights[name].shape[1]))
            before = loss()
            weights[name][cell] += 1e-7
            found.append(gradients[cell])
            wanted.append((loss() - before) / 1e-7)
            weights[name][cell] -= 1e-7
        assert found == pytest.approx(wanted, abs=1e-4) and np.count_nonzero(found) > 30


@pytest.mark.slow
def test_its_games_are_the_same_on_a_generic_processor():
    words = [*PROGRAM, "compare", "expert", "expert:freeze_at=6", "--games", "200", "--json"]
    generic = subprocess.run(
        words, env=os.environ | {"NUMBA_CPU_NAME": "generic"}, capture_output=True, check=True
    )
    assert json.loads(generic.stdout)["signature"] == simcore.compare(*words[4:6], games=200).signature


def test_a_plug_in_based_on_it_may_give_everyday_names_to_its_own_parameters(tmp_path):
    lines = ["from simcore.api import Param", 'BASE = "expert"', "class Params:"]
    lines += [f'    {name} = Param(1, 0, 3, "Unused.")' for name in ("plan", "line", "branch")]
    lines += ["def ask(view, params):", "    return False"]
    (tmp_path / "mine.py").write_text("\n".join(lines))
    declared = load_strategy(str(tmp_path / "mine.py")).plugin.declared
    assert all(declared[name] is item for name, item in EXPERT.plugin.declared.items())


FORGETFUL = """
from strategies import expert

BASE = "expert"


def meld(view, params):
    expert.plan.forget(params)
    laid = expert.meld(view, params)
    expert.plan.forget(params)
    return laid
"""


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["classic", "american-current", "hand-and-foot-pagat"])
def test_what_it_keeps_between_decisions_changes_no_game(preset, tmp_path):
    forgetful = tmp_path / "forgetful.py"
    forgetful.write_text(FORGETFUL)
    signatures = {
        simcore.compare(one, one, rules=preset, games=200).signature for one in ("expert", forgetful)
    }
    assert len(signatures) == 1


def test_a_plug_in_cannot_resize_an_array_that_expert_uses_unchecked(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(
        'from simcore.api import Scratch\nBASE = "expert"\nclass Params:\n    sums = Scratch((2, 64), "int16")\n'
    )
    with pytest.raises(BadInput, match="an array called sums"):
        load_strategy(file)


def test_a_trained_file_keeps_its_meaning():
    """If this signature changes while the pinned games do not, a net of the first features is read wrongly.

    A third pack keeps the stock from running out, where the play is computed and not left to the net.
    """
    assert simcore.compare(FIRST_NET, FIRST_NET, set={"packs": 3}, games=1000).signature == "dbbbef48dc3286f3"


def test_training_goes_on_from_a_net_of_the_first_release(tmp_path):
    training = simcore.train(tmp_path / "more.npz", start=FIRST_NET, games=512)
    assert (
        load_strategy(FIRST_NET).net.stored.features,
        load_strategy(tmp_path / "more.npz").net.features,
    ) == (1, 2)
    assert training.opponents.loc["club", "value"] > 0.65


def test_it_gets_rid_of_a_third_ace_before_the_stock_runs_out():
    (record,) = map(json.loads, (DATA / "three-aces.jsonl").read_text().splitlines())
    cases = []
    for turn in legal_game(record).turns:
        if turn.after.hands[turn.before.table.seat].count(ACE) >= 3 and turn.after.table.stock <= 6:
            cases += [(turn.deal, turn.number)] if turn.move.discard != NO_CARD and not turn.move.take else []
    deal, number = cases[0]
    moves = simcore.advise(record, deal=deal, turn=number, drawn=True, rollouts=2000).moves
    assert moves["play"][moves["is_strategys"]].item().endswith("discard A")
    assert moves["penalties"][moves["is_strategys"]].item() == 0
    assert moves["penalties"][moves["is_played"]].item() > 200


def test_with_an_empty_stock_it_does_not_pass_up_the_bonus_for_going_out():
    position = {
        "set": {"hand_size": 17, "max_deals": 1},
        "hand": "44 5555 777 9 JJJ Q KK JoJo",
        "drawn": True,
        "melds": "777 9999 KKJo",
        "their_melds": "666 8888 TTTT JJ2 QQQ AAAAAAA",
        "pile": "4 5 6 6 6 8 T T T T J Q Q Q K K K A 3b 3b 3b 3b 2 2 2 2 2 2 2 Jo 6",
        "threes": "3r",
        "their_threes": "3r 3r 3r",
        "hand_sizes": "7,7,7",
        "stock": 0,
    }
    moves = simcore.advise(position, rollouts=20).moves
    own = moves[moves["is_strategys"]].iloc[0]
    assert own["ends_deal"] and own["points"] == pytest.approx(moves["points"].max())


@pytest.mark.parametrize(
    ("their_threes", "turns_left"), [("3b3b3b 3r3r", 1), ("3b3b 3r3r", 1), ("3b 3r3r", 0)]
)
def test_it_counts_no_turn_for_the_threes_that_must_be_in_the_stock(their_threes, turns_left):
    position = {
        "rules": "american-current",
        "hand": "6 T QQ KK AAA 22",
        "drawn": True,
        "melds": "4444 5555555 6666666 7777777 888888 999 JJJJJ2Jo AAAAA2Jo",
        "their_melds": "9999922 TTTJo QQQQ2",
        "pile": "T 4 T 4",
        "threes": "3b 3r3r",
        "their_threes": [their_threes],
        "stock": 5,
    }
    view = view_of(read_position(position).game)
    assert turns_left_for(view, view.unseen) == turns_left


def test_its_last_wild_finishes_a_canasta_though_a_higher_meld_could_take_it():
    position = {"rules": "american-current", "hand": "44 7 88 T Q 2", "stock": 0, "drawn": True}
    moves = simcore.advise(position, melds="555555 666666Jo TTTT JJJJJ 2222JoJoJo", rollouts=2).moves
    assert "5:2" in moves["play"][moves["is_strategys"]].item()


@pytest.mark.parametrize(("rounds", "first_rate"), [(4, 2e-4), (625, 8e-4), (100_000, 1.2e-3)])
def test_a_longer_training_starts_at_a_higher_rate(monkeypatch, rounds, first_rate):
    rules, rates = rules_of(), []
    learner = TDLearner(table_rules(rules.options), EXPERT.net_for(rules).tables, 0)
    monkeypatch.setattr(learning, "run_in_steps", lambda _, epoch, *__: rates.append(epoch.learning_rate))
    no_samples = learning._Lesson(np.zeros((0, 2), np.int64), np.zeros(0, np.int64), 1000.0, 900.0)
    for finished in range(3):
        learner.learn([no_samples], 0, finished / rounds)
    assert rates[-1] == pytest.approx(first_rate * (1 - 2 / rounds) ** 2, abs=1e-5)


def test_the_general_net_beats_club_far_from_any_preset():
    result = simcore.compare("expert", "club", rules=DATA / "far-rules.toml", games=1000)
    assert result.verdict == "first" and "general net" in result.setup["notes"][0]


def test_the_shipped_nets():
    assert sum(path.stat().st_size for path in NETS.iterdir()) < 20_000_000
    for preset in PRESETS:
        shipped = EXPERT.net_for(rules_of(preset))
        assert shipped.is_trained_for(rules_of(preset).options)
        assert preset.startswith(shipped.about["command"].split()[-1])
        result = simcore.compare("expert", "club", rules=preset, games=300)
        assert result.verdict == "first" and result.setup["notes"] == []


@pytest.mark.parametrize(
    "line",
    [
        *("compare expert greedy", "sweep expert freeze_at=4", "tournament greedy expert", "bench expert"),
        *("tips open-early", "variants classic bga --strategy expert", "advise --hand KK45 --drawn"),
    ],
)
def test_every_result_says_when_the_net_is_only_the_nearest(command, line):
    outcome = command(*line.split(), "--set", "target=900", "--games", 4)
    assert "the nearest net" in " ".join(outcome.out.split())


def test_any_habits_may_be_forced_together_under_any_rules():
    rng, matchups = random.Random(0), []
    for _ in range(150):
        values = {
            name: rng.choice([*habit.words, *[rng.randint(habit.low, min(habit.high, habit.low + 12))] * 2])
            for name, habit in EXPERT.plugin.parameters.items()
            if rng.random() < 0.4
        }
        rules = random_rules(rng) if rng.random() < 0.5 else rules_of(rng.choice(PRESETS), {"max_deals": 5})
        matchups.append(matchup(EXPERT.with_values(values).label, "expert", rules))
    assert all(sums.total("rotations") == 10 for sums in on_threads(2).play(matchups, range(10)))


def test_a_forced_habit_is_kept():
    def froze_by_choice(turn):
        hand, pile = turn.after.hands[turn.seat], turn.after.table.pile
        was_unfrozen = pile.wilds == 1 and not pile.count(RED_THREE)
        return turn.move.discard in WILDS and was_unfrozen and hand.size > hand.wilds

    def freezes(setting):
        """Return the size of each pile that was frozen in ten games."""
        player = f"expert:freeze_at={setting}"
        logs = record_games(matchup(player, player), range(0, 20, 2))
        turns = (turn for log in logs for deal in log.deals for turn in deal.turns)
        return [turn.after.table.pile.size - 1 for turn in turns if froze_by_choice(turn)]

    assert min(freezes("free")) < 7 <= min(freezes(7)) and freezes("never") == []


@pytest.mark.parametrize("player", ["club", "expert"])
@pytest.mark.parametrize("seed", range(6))
def test_a_habit_means_the_same_to_both_under_odd_rules(player, seed):
    habits = "open_wait=2,open_wait_up_to=always,take_pair_from=5,take_wild_from=never,unload_hand=2,unload_stock=8"
    strategy = f"{player}:{habits if player == 'club' else habits.partition(',unload')[0]}"
    logs = record_games(matchup(strategy, strategy, random_rules(random.Random(seed))), range(4))
    for turn in (turn for log in logs for deal in log.deals for turn in deal.turns):
        before, move = view_of(turn.before), turn.move
        stays_in = turn.after.hands[turn.seat].size > 1
        is_closing = timing.deal_is_closing(view_of(turn.after), 8, 2) or timing.deal_is_closing(before, 8, 2)
        if move.meld and not move.take and not before.opened and stays_in and not is_closing:
            assert before.turn > 2
        if (
            move.take
            and before.opened
            and stays_in
            and not (before.melds + move.take).canastas - before.melds.canastas
        ):
            assert not move.take.cards.wilds and (before.top in before.melds.ranks or before.pile.size >= 5)


def test_tips_are_tested_for_both_and_disagreements_named(command):
    result = simcore.tips("hold-a-pair", "dont-feed-melds", against="greedy", games=200)
    assert result.rows["strategy"].tolist() == ["club", "club", "expert"] and result.skipped == [
        "dont-feed-melds"
    ]
    assert 0.05 < result.rows["own_accord_rate"].iloc[2] < 0.95
    result.rows["verdict"] = ["helps", "helps", "hurts"]
    assert result.disagreements == ["hold-a-pair"]
    rates = simcore.tips(
        "mind-the-score", strategy=["club", "club:mind_score=no"], against="greedy", games=200
    )
    assert rates.rows["own_accord_rate"].tolist() == [1, 0]


def test_it_keeps_no_natural_that_would_finish_a_canasta_once_they_may_go_out():
    chances = 0
    for log in record_games(matchup("expert", "club", "hand-and-foot-bicycle"), range(0, 60, 2)):
        for turn in (turn for deal in log.deals for turn in deal.turns if turn.seat % 2 == 0):
            before, after = view_of(turn.before), turn.after
            if before.opened and timing.they_may_go_out(before) and after.hands[turn.seat].size > 3:
                one_short = before.melds.sizes.exactly(6) & before.hand.kinds & NATURALS
                chances += len(one_short)
                finished = after.table.sides[0].melds.canasta_count - before.melds.canasta_count
                assert finished >= len(one_short)
    assert chances > 5
