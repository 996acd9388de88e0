import numpy as np
import pytest

import simcore
from simcore.experiments.framework.runner import on_threads
from tests.support import matchup


def without_timing(result):
    return {key: value for key, value in result.to_json().items() if key != "timing"}


def test_results_are_the_same_on_any_number_of_threads():
    one, *others = (
        simcore.compare("random", "hold-pairs", games=3000, seed=3, jobs=jobs) for jobs in (1, 2, 7)
    )
    for other in others:
        assert without_timing(other) == without_timing(one)
        assert other.convergence.equals(one.convergence) and other.margins.equals(one.margins)
    assert simcore.compare("random", "hold-pairs", games=3000, seed=4).signature != one.signature


def test_a_run_in_two_parts_adds_up_to_the_whole():
    games = [matchup("meld-early", "greedy", "classic-3")]
    whole, parts = (
        on_threads(2).play(games, range(700))[0],
        on_threads(1).play(games, range(333))[0] + on_threads(2).play(games, range(333, 700))[0],
    )
    assert all(
        np.array_equal(getattr(whole, name), getattr(parts, name))
        for name in ("buckets", "margins", "stages")
    )


@pytest.mark.parametrize(
    ("rules", "start"), [("classic", "0:1500"), ("icelandic-6", "100:0:200"), ("american", None)]
)
def test_a_replay_is_the_game_that_was_counted(rules, start):
    options = {"rules": rules, "seed": 9, "start_scores": start}
    counted = simcore.compare("random+greedy", "meld-early", games=60, per_game=True, **options).per_game
    for record in simcore.replay("random+greedy", "meld-early", "51-56", **options):
        row = counted.loc[record["game"]]
        side = row["first_side"]
        assert (record["scores"][side], len(record["deals"])) == (row["first_total"], row["deals"])
        assert (record["winner"] == side) == (row["win"] == 1)
        assert record["strategies"][side] == "random"
        assert record["start_scores"][side] == int((start or "0").split(":")[0])


def test_the_signature_of_the_benchmark(command):
    """A change that alters any game must raise BEHAVIOUR_VERSION, and this with it."""
    result = command("bench", "--games", 2000, "--jobs", 2, "--json").json
    assert (result["behaviour_version"], {row["signature"] for row in result["rows"]}) == (
        1,
        {"4ecf89925a487875"},
    )
    assert result["turns_per_second"] > result["deals_per_second"] > result["games_per_second"] > 0
