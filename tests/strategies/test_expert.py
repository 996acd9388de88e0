import json
import os
import random
import subprocess

import numpy as np
import pytest

import simcore
from simcore.api import ACE, NO_CARD, Ranks, discards, run_compiled
from simcore.engine.table_rules import table_rules
from simcore.engine.view import view_of
from simcore.execution.recording import record_games
from simcore.experiments.framework.runner import on_threads
from simcore.plugins.seating import SeatedStrategy
from simcore.plugins.strategy import load_strategy
from strategies.expert import NETS, features, gradient, net
from strategies.expert.learning import SelfTeacher
from tests.support import PRESETS, PROGRAM, matchup, random_rules, rules_of

EXPERT = load_strategy("expert")


def in_floats(table, dense, rows):
    """The net, written plainly."""
    wide = np.maximum(table[rows].sum(axis=0), net.WIDE_FLOOR[0])
    return np.maximum(wide @ dense[: net.WIDE] + dense[net.WIDE], net.NARROW_FLOOR[0]) @ dense[net.WIDE + 1]


@pytest.mark.parametrize("preset", ["classic", "american-current", "icelandic-3"])
def test_incremental_and_full_evaluation_agree(preset):
    games = matchup("expert", "expert", preset, {"max_deals": 2})
    teacher = SelfTeacher(table_rules(games.rules.options), EXPERT.net_for(games.rules).tables, 0)
    notebook = teacher.notebook(0)
    params, laid = SeatedStrategy(EXPERT, games.rules, notebook).params, 0
    for turn in (turn for log in record_games(games, range(1)) for deal in log.deals for turn in deal.turns):
        game, move = turn.before, turn.move
        game.hands[turn.seat] += turn.drawn
        view = view_of(game).after_take(move.take) if move.take else view_of(game)
        if not view.hand.holds(move.meld.cards) or view.hand.only(view.rules.bonus_threes):
            continue
        after, setting = view.after(move.meld), features.setting_of(view)
        laid += bool(move.meld)
        for card in (
            NO_CARD,
            *(discards(after) & (Ranks.of(move.discard) | Ranks.of(discards(after).highest))),
        ):
            phase = features.HOLDING if card == NO_CARD else features.THROWN
            updated = net.value_of(after, params, net.anchor_at(view, params, setting), phase, card)
            assert updated == net.value_of(after, params, net.anchor_at(after, params, setting), phase, card)
            if card <= ACE:
                anchor = net.anchor_at(after, params, setting)
                assert updated == net.value_of_throwing(
                    after, params, anchor, net.before_discards(after, params, anchor), card
                )
            notebook["mark"][0] = 0
            net.note(after, params, setting, phase, card, updated)
            full = in_floats(teacher.state["table"], teacher.state["dense"], notebook["noted_rows"][0])
            assert full + notebook["noted"][0, net.BANKED] == pytest.approx(updated, abs=1e-4)
    assert laid > 5


def all_slopes(lesson):
    gradient.add_slopes(lesson, 0, len(lesson.order))


def test_gradients_match_finite_differences():
    rng, teacher = np.random.default_rng(0), SelfTeacher(table_rules(rules_of().options), None, 0)
    lesson = teacher.lesson(np.arange(5), 0.0)
    lesson.rows[:5], lesson.targets[:5] = rng.integers(200, size=lesson.rows[:5].shape), rng.normal(size=5)
    run_compiled(all_slopes, lesson)
    weights = {"table": lesson.table[:200].astype(float), "dense": lesson.dense.astype(float)}

    def loss():
        return sum((in_floats(**weights, rows=lesson.rows[n]) - lesson.targets[n]) ** 2 / 2 for n in range(5))

    for name, slopes in (("table", lesson.table_slope), ("dense", lesson.dense_slope)):
        found, wanted = [], []
        for row in range(len(weights[name])):
            place, before = (row, rng.integers(weights[name].shape[1])), loss()
            weights[name][place] += 1e-7
            found.append(slopes[place])
            wanted.append((loss() - before) / 1e-7)
            weights[name][place] -= 1e-7
        assert found == pytest.approx(wanted, abs=1e-4) and np.count_nonzero(found) > 30


def test_its_games_are_the_same_on_a_generic_processor():
    words = [*PROGRAM, "compare", "expert", "expert:freeze_at=6", "--games", "200", "--json"]
    generic = subprocess.run(
        words, env=os.environ | {"NUMBA_CPU_NAME": "generic"}, capture_output=True, check=True
    )
    assert json.loads(generic.stdout)["signature"] == simcore.compare(*words[4:6], games=200).signature


def test_a_trained_file_keeps_its_meaning():
    """If this changes, the features or the search have: old files then need a migration."""
    assert simcore.compare("expert", "expert", games=4000).signature == "9885ae097cd1585d"


def test_the_shipped_nets():
    assert sum(path.stat().st_size for path in NETS.iterdir()) < 10_000_000
    for preset in PRESETS:
        shipped = EXPERT.net_for(rules_of(preset))
        assert shipped.options == rules_of(preset).options and "--seed" in shipped.about["command"]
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
    def freezes(setting):
        logs = record_games(
            matchup(f"expert:freeze_at={setting}", f"expert:freeze_at={setting}"), range(0, 20, 2)
        )
        turns = (
            turn for log in logs for deal in log.deals for turn in deal.turns if turn.after.hands[turn.seat]
        )
        return [
            turn.after.table.pile.size - 1
            for turn in turns
            if turn.move.discard in (12, 13)
            and turn.after.table.pile.wilds == 1
            and not turn.after.table.pile.count(14)
            if turn.after.hands[turn.seat].size > turn.after.hands[turn.seat].wilds
        ]

    assert min(freezes("free")) < 7 <= min(freezes(7)) and freezes("never") == []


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
