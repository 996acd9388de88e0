"""Find the conditions under which the rows of a table gain most in all, by a beam search over simple clauses."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import block_diag

from simcore.discovery.simple_lines import AT_LEAST, BELOW, EXACTLY, LIMITS, Clause
from simcore.facts.reading import FACTS

Condition = tuple[Clause, ...]
_BEAM = 5
# A further clause must raise the gain by this factor, since it makes the line harder to remember.
_WORTH_A_CLAUSE = 1.08
_MOST_EXACT = 6


class Miner:
    """A table of facts, with each value replaced by the band between two round numbers in which it lies."""

    def __init__(self, facts: Mapping[str, NDArray[np.int16]], is_natural: Any = True) -> None:
        """A clause that counts cards of a rank holds only in the rows that `is_natural` marks."""
        self.clauses: list[Clause] = []
        bands, truths, band_count = [], [], 0
        for name, values in facts.items():
            lowest = int(values.min())
            seen = np.flatnonzero(np.bincount(values.astype(np.int32) - lowest)) + lowest
            if not (limits := _limits_between(seen)):
                continue
            band = np.searchsorted(limits, np.arange(lowest, seen[-1] + 1), side="right")
            band = band[values.astype(np.int32) - lowest]
            if FACTS[name].counts_its_rank:
                band = np.where(is_natural, band, len(limits) + 1)
            clauses = [Clause(name, relation, limit) for limit in limits for relation in (AT_LEAST, BELOW)]
            if FACTS[name].counts_its_rank or name == "meld_after":
                clauses += [Clause(name, EXACTLY, limit) for limit in limits[:-1] if limit <= _MOST_EXACT]
            starts = np.array([lowest, *limits])
            truths.append(np.array([[*clause.holds(starts), False] for clause in clauses]).T)
            bands.append((band + band_count).astype(np.int16))
            band_count += len(starts) + 1
            self.clauses += clauses
        self._bands = np.array(bands).T.copy()
        self._truth = block_diag(*truths)
        self._column_of = np.repeat(np.arange(len(truths)), [truth.shape[1] for truth in truths])

    def best_conditions(
        self, gains: NDArray[Any], most_clauses: int, width: int = _BEAM, without: Sequence[str] = ()
    ) -> list[Condition]:
        """Return conditions of each length whose rows have the most gain in all. None uses a fact of `without`."""
        beam: list[tuple[float, Condition, Any]] = [(max(float(gains.sum()), 0.0), (), np.flatnonzero(gains))]
        found: list[Condition] = []
        for length in range(most_clauses if self.clauses else 0):
            longer: dict[frozenset[str], tuple[float, Condition, Any, int]] = {}
            for gain, condition, rows in beam:
                used = {*without, *(clause.fact for clause in condition)}
                totals = self._totals(gains, rows)
                # A first clause may lose on its own, and still lead to the best condition.
                least = _WORTH_A_CLAUSE * max(gain, 0) if length or most_clauses == 1 else -np.inf
                for index in np.argsort(-totals, kind="stable")[: 20 * width].tolist():
                    clause = self.clauses[index]
                    facts = frozenset(one.fact for one in (*condition, clause))
                    best_so_far = longer[facts][0] if facts in longer else least
                    if clause.fact not in used and totals[index] > best_so_far:
                        longer[facts] = (float(totals[index]), (*condition, clause), rows, index)
            best = sorted(longer.values(), key=lambda one: -one[0])[:width]
            found += [condition for gain, condition, _, _ in best if gain > 0]
            beam = [(gain, condition, self._rows_of(index, rows)) for gain, condition, rows, index in best]
        return found

    def _totals(self, gains: NDArray[Any], rows: Any) -> Any:
        """Return, for each clause, the sum of the gains in those of the rows where it holds."""
        weights = np.repeat(gains[rows], self._bands.shape[1])
        by_band = np.bincount(self._bands[rows].ravel(), weights, minlength=len(self._truth))
        # The rounding keeps the order of equal clauses the same on every processor.
        return (by_band @ self._truth).round(6)

    def _rows_of(self, clause: int, rows: Any) -> Any:
        return rows[self._truth[self._bands[rows, self._column_of[clause]], clause]]


def _limits_between(seen: NDArray[Any]) -> list[int]:
    """Return the round numbers that split these values. Of several that split them alike, the largest is kept."""
    by_split = {int(np.searchsorted(seen, limit)): limit for limit in LIMITS}
    return [limit for split, limit in by_split.items() if 0 < split < len(seen)]
