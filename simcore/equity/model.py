"""`Equity`: the chance of winning from any totals, for one strategy in every seat under one rule set."""

import io
from concurrent.futures import Executor
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np

from simcore.equity.deal_model import GROUPS, DealModel, varied_starts
from simcore.equity.self_play import DEALS_A_BATCH, SampledDeals, TablePictures, sample_deals
from simcore.equity.simulation import simulated_chances
from simcore.equity.table import EquityTable, equity_table
from simcore.execution.matchup import Matchup, derived_seed
from simcore.execution.mode import default_size
from simcore.execution.sums import Ints
from simcore.jit import cache
from simcore.stats.intervals import Floats
from simcore.system.checksums import digest

SHIPPED_SAMPLES = Path(__file__).with_name("samples")
"""Sampling takes seconds, so `expert`'s deals under the presets that are played most come ready."""
# A strategy with no net is so much faster that it gets a larger sample.
_BATCHES_WITH_NET, _BATCHES_WITHOUT_NET = 60, 180
# This goes up whenever the same matchup would give other arrays, so that those in the cache are not used.
_METHOD = 3
# A rollout is one of hundreds whose chances are averaged, so it needs few simulated games. A lone figure needs many.
_GAMES_FOR_A_ROLLOUT, _GAMES_FOR_A_FIGURE = 36, 36_000


@dataclass(frozen=True)
class Equity:
    """What self-play says of the chance of winning."""

    deals: DealModel
    table: EquityTable | None
    pictures: TablePictures
    games: int
    """The number of games from which the deals were sampled."""

    def chance(self, totals: list[int], deals_over: int, side: int, first_side: int | None = None) -> float:
        """Return the chance that `side` wins a game that is not over. Without `first_side`, any side may start."""
        rows = np.array([totals])
        return float(self.chances(rows, deals_over, side, first_side, games=_GAMES_FOR_A_FIGURE)[0, 0])

    def chances(
        self,
        totals: Ints,
        deals_over: int,
        side: int,
        first_side: int | None = None,
        streams: Ints | None = None,
        games: int = _GAMES_FOR_A_ROLLOUT,
    ) -> Floats:
        """Return `chance` for each row of totals: first from all the sampled deals, and then from each group of them.

        A row that the table does not cover is simulated `games` times, and its number in `streams` fixes that luck.
        """
        first_sides = list(range(totals.shape[1])) if first_side is None else [first_side]
        found = np.zeros((len(totals), 1 + GROUPS))
        is_covered = np.zeros(len(totals), bool)
        if self.table:
            is_covered = self.table.covers(totals)
            for first in first_sides:
                first_totals, other_totals = totals[is_covered, first], totals[is_covered, 1 - first]
                of_first = self.table.first_sides_chances(self.deals, first_totals, other_totals, deals_over)
                found[is_covered] += (of_first if first == side else 1 - of_first) / len(first_sides)
        if not is_covered.all():
            streams = np.arange(len(totals)) if streams is None else streams
            by_group = simulated_chances(
                self.deals, totals[~is_covered], deals_over, side, first_sides, streams[~is_covered], games
            )
            found[~is_covered] = np.column_stack([by_group.mean(axis=1), by_group])
        return found


def sampling_variance(by_group: Floats) -> float:
    """Return the variance that the sample of deals gives a figure, from that figure by each group of the deals."""
    return float(np.var(by_group, ddof=1)) / GROUPS


def self_play_equity(matchup: Matchup, threads: Executor) -> Equity:
    """Return the equity for a matchup of a strategy against itself. Its seed and starting scores play no part."""
    key, options = _key(matchup), matchup.rules.options
    if stored := cache.EQUITIES.read(key):
        deals, pictures, table = _unpacked(io.BytesIO(stored))
        model = DealModel(options, deals)
    else:
        shipped = shipped_sample(matchup)
        deals, pictures = _unpacked(shipped)[:2] if shipped.exists() else _sample(matchup, threads)
        model = DealModel(options, deals)
        table = equity_table(model, deals)
        cache.EQUITIES.write(key, _packed(deals, pictures, table))
        cache.delete_least_used()
    return Equity(model, table, pictures, games=int((deals.deals_over == 0).sum()))


def shipped_sample(matchup: Matchup) -> Path:
    """Return the file that holds a matchup's sample, if it is one of those that come with the program."""
    return SHIPPED_SAMPLES / f"{_key(matchup)}.npz"


def ship_sample(matchup: Matchup, threads: Executor) -> None:
    """Write that file, with each array in the smallest type that holds it."""
    deals, pictures = _sample(matchup, threads)
    arrays = {**deals._asdict(), **pictures._asdict()}
    smallest = {
        name: one.astype(np.min_scalar_type(-1 - abs(one).max()), order="F") for name, one in arrays.items()
    }
    np.savez_compressed(shipped_sample(matchup), **smallest)


def _size(matchup: Matchup) -> tuple[int, int]:
    """Return the batches of a sample, and the deals in each."""
    has_net = matchup.first.members[0].net_for(matchup.rules) is not None
    batches = _BATCHES_WITH_NET if has_net else _BATCHES_WITHOUT_NET
    return default_size("equity batches", batches), default_size("equity deals", DEALS_A_BATCH)


def _as_sampled(matchup: Matchup) -> Matchup:
    return replace(matchup, seed=derived_seed(0, "equity"), start_scores=(0,) * matchup.sides)


def _key(matchup: Matchup) -> str:
    return digest([_as_sampled(matchup).key, _size(matchup), _METHOD])


def _sample(matchup: Matchup, threads: Executor) -> tuple[SampledDeals, TablePictures]:
    batches, deals = _size(matchup)
    return sample_deals(_as_sampled(matchup), varied_starts(matchup.rules.options, batches), threads, deals)


def _packed(deals: SampledDeals, pictures: TablePictures, table: EquityTable | None) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **deals._asdict(), **pictures._asdict(), **(vars(table) if table else {}))
    return buffer.getvalue()


def _unpacked(file: io.BytesIO | Path) -> tuple[SampledDeals, TablePictures, EquityTable | None]:
    arrays = np.load(file)
    table = (
        EquityTable(*(arrays[field.name][()] for field in fields(EquityTable)))
        if "layers" in arrays
        else None
    )
    deals = SampledDeals(*(arrays[name].astype(np.int64, order="C") for name in SampledDeals._fields))
    return (
        deals,
        TablePictures(*(arrays[name].astype(np.int64, order="C") for name in TablePictures._fields)),
        table,
    )
