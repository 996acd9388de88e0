"""Gets the sums of some games: from the ledger where it has them, and else by playing."""

import collections
import contextlib
import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from simcore.execution.chunks import Chunk, Executor
from simcore.execution.loaded_matchup import LoadedMatchup, compile_all
from simcore.execution.matchup import Matchup
from simcore.execution.specialisation import SPECIALISE_FROM_GAMES, specialised_engine
from simcore.execution.sums import Ints, Sums
from simcore.execution.threads import Threads
from simcore.progress import current_listener
from simcore.storage.result_store import PROGRESS_FOLDER, ResultStore

# Saved stretches end at these rotations, so that a run of another length can use most of them. Those who play
# several matchups ask for them stage by stage.
STAGES = tuple(250 << doubling for doubling in range(33))


@dataclass
class Runner:
    """Plays one experiment's games, and counts them."""

    executor: Executor
    ledger: ResultStore | None = None
    jobs: int = 1
    """The threads for work that stays on this machine."""
    wants_partial: bool = False
    """Whether Ctrl-C should end the experiment with the games so far."""
    interrupted: bool = False
    games: int = 0
    seconds: float = 0.0
    saved_games: int = 0
    """Those of `games` that the ledger already had."""
    rows: dict[str, list[Ints]] = field(default_factory=dict)
    """A matchup whose key is put here has its rows kept in memory."""

    @property
    def timing(self) -> dict[str, float]:
        return {"play_seconds": self.seconds, "games_per_second": self.games / max(self.seconds, 1e-9)}

    def play(self, matchups: Sequence[Matchup], rotations: range, detailed: bool = True) -> list[Sums]:
        """These rotations of every matchup. Unless `detailed`, the sums are `brief`."""
        sums: dict[str, Sums] = collections.defaultdict(Sums)
        self.add_to(sums, matchups, rotations, detailed)
        return [sums[matchup.key] for matchup in matchups]

    def add_to(
        self,
        sums: dict[str, Sums],
        matchups: Sequence[Matchup],
        rotations: range,
        detailed: bool,
        further: int = 0,
    ) -> None:
        """As `play`, but into sums by key, which are sound whenever this is interrupted.

        `further` is how many rotations are likely to be asked for after these.
        """
        watcher, done = current_listener(), 0
        shares = collections.Counter(matchup.key for matchup in matchups)
        total = len(rotations) * sum(matchup.sides for matchup in matchups)
        compile_all(matchups)
        watcher.played(0, total)
        distinct = list({matchup.key: matchup for matchup in matchups}.values())
        with contextlib.closing(self._parts(distinct, rotations, detailed, further)) as parts:  # type: ignore[type-var]
            for matchup, part, seconds in parts:
                sums[matchup.key] += part if detailed else part.brief()
                games = part.total("games")
                self.games, self.seconds = self.games + games, self.seconds + seconds
                done += games * shares[matchup.key]
                watcher.played(done, total)

    def _parts(
        self, matchups: Sequence[Matchup], rotations: range, detailed: bool, further: int
    ) -> Iterator[tuple[Matchup, Sums, float]]:
        stretches = []
        for matchup in matchups:
            gaps, keeps_rows, in_detail = [rotations], matchup.key in self.rows, detailed
            if self.ledger:
                if not keeps_rows:
                    found, gaps = self.ledger.find(matchup.key, rotations, detailed)
                    for segment in found:
                        self.saved_games += len(segment.rotations) * matchup.sides
                        yield matchup, segment.sums, segment.seconds
                cuts = sorted({*STAGES * (len(matchups) == 1), *self.ledger.cuts(matchup.key)})
                gaps = [part for gap in gaps for part in _cut(gap, cuts)]
                keeps_rows |= self.ledger.keeps_games
                in_detail |= matchup.key in self.ledger.wanted_in_detail
            games = (sum(map(len, gaps)) + further) * matchup.sides
            repays = bool(gaps) and games >= SPECIALISE_FROM_GAMES * self.executor.threads
            if repays and isinstance(self.executor, Threads):  # Now, so that it is announced and not timed.
                specialised_engine(LoadedMatchup(matchup), True)
            stretches += [Chunk(matchup, gap, gap.start, in_detail, keeps_rows, repays) for gap in gaps]
        clock = time.perf_counter()
        with contextlib.closing(self.executor.results(stretches)) as results:  # type: ignore[type-var]
            for chunk, outcome in results:
                seconds = -clock + (clock := time.perf_counter())
                if self.ledger:
                    self.ledger.add(chunk, outcome, seconds)
                if chunk.matchup.key in self.rows and outcome.rows is not None:
                    self.rows[chunk.matchup.key].append(outcome.rows)
                yield chunk.matchup, outcome.sums, seconds

    def cached(self, key: str, compute: Callable[[], Any]) -> Any:
        """Plain data that takes play to find, and that the ledger therefore keeps."""
        return self.ledger.cached(key, compute) if self.ledger else compute()

    def artifact_path(self, name: str) -> Path | None:
        """A place in the saved run for a file of the experiment's own."""
        return self.ledger.folder / PROGRESS_FOLDER / name if self.ledger and self.ledger.folder else None

    def handle_interrupt(self) -> None:
        """Ctrl-C has come. The few games that round off a partial result are played here, and not saved."""
        if not self.wants_partial or self.interrupted:
            raise KeyboardInterrupt
        if self.ledger:
            self.ledger.flush()
        self.interrupted, self.ledger = True, None
        self.executor = Threads(self.jobs)


def on_threads(jobs: int) -> Runner:
    """A runner that saves nothing."""
    return Runner(Threads(jobs), jobs=jobs)


def _cut(rotations: range, cuts: Sequence[int]) -> list[range]:
    inner = [cut for cut in cuts if rotations.start < cut < rotations.stop]
    return list(itertools.starmap(range, itertools.pairwise([rotations.start, *inner, rotations.stop])))
