"""A new option, parameter or column leaves saved games as they are."""

from dataclasses import replace

import numpy as np
import pytest

from simcore.execution.sums import COLUMNS
from simcore.experiments.framework.runner import on_threads
from simcore.rules.options import Options
from simcore.storage.packing import PackedSums, pack, unpack
from tests.support import matchup


def test_a_later_option_counts_only_away_from_its_default():
    class Later(Options):
        brand_new: int = 2

    def key(options):
        usual = matchup("greedy", "greedy")
        return replace(usual, rules=replace(usual.rules, options=options)).key

    assert key(Later(target=900)) == key(Options(target=900)) != key(Later(target=900, brand_new=3))


def test_a_later_parameter_counts_only_away_from_its_default():
    usual, spelt_out, changed = (
        matchup(f"club{setting}", "greedy").key
        for setting in ("", ":open_wait_up_to=50", ":open_wait_up_to=90")
    )
    assert usual == spelt_out != changed


@pytest.mark.parametrize("detailed", [True, False])
def test_columns_are_read_by_name(detailed):
    (sums,) = on_threads(1).play([matchup("greedy", "random")], range(30), detailed)
    text, columns = pack(sums, detailed)
    renamed = {"turns": "deals", "deals": "turns", "first_outs": "no_longer_used"}
    read = unpack(PackedSums(text, [renamed.get(name, name) for name in columns]))
    assert (read.total("turns"), read.total("deals")) == (sums.total("deals"), sums.total("turns"))
    assert np.isnan((read + sums)["first_outs"]).all() and read.missing == {"first_outs"}
    assert unpack(PackedSums(text, COLUMNS)).has_same_games(sums)
