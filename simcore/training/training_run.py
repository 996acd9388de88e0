"""Run one training from its first net to its file: keep to the budget, plot the learning, and resume after a stop.

While it runs, a checkpoint with the learner's whole state is kept beside the file, with `.unfinished` after its name.
The finished net then waits there, with `.unproven` after the name, until it has been shown to be the best known.
"""

import contextlib
import math
import tempfile
import time
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from simcore.engine.table_rules import table_rules
from simcore.execution.matchup import Matchup, derived_seed
from simcore.hands.model import HAND_MODEL
from simcore.messages.errors import BadInput
from simcore.messages.progress import current_listener
from simcore.messages.text import listed, quote
from simcore.plugins.nets import features_of, upgraded
from simcore.plugins.plugin import Plugin
from simcore.plugins.strategy import Strategy, Team
from simcore.plugins.trained_file import Tables, TrainedNet, read_net, write_net
from simcore.rules.options import Options
from simcore.stats.intervals import Estimate
from simcore.system.checksums import digest
from simcore.system.files import check_writable, remove_file, replace_file
from simcore.system.locks import sole_use
from simcore.training.self_play import GAMES_A_ROUND, Machines, RulesOfBatch, SelfPlay, with_tables
from simcore.upgrades.nets import filled_out

CURVE_COLUMNS = ["games", "opponent", *Estimate._fields]
GENERAL_RULES = "many house rules"
SAVE_SECONDS = 4.0
_CURVE_POINTS = 10
# For each opponent, a point of the curve plays a hundredth of the training's games, within these bounds.
_FEWEST_GAMES_A_POINT = 60
_MOST_GAMES_A_POINT = 1000
_GAMES_A_POINT_FOR_EACH_SECOND = 5
# A checkpoint holds the tables of the round in play under their names with this prefix.
_PLAYING = "playing "
# A copy of the start that is saved in place of a worse net says under this key which training saved it.
_START_OF = "start_of"

Evaluate = Callable[[Team, int], dict[str, Estimate]]
"""Plays a team against each opponent for a number of games, and returns its win rates by the opponent's name."""


@dataclass
class Checkpoint:
    """How far a training has got. A net's file stores these fields by name, under the key `stand`."""

    games: int = 0
    """The games that have been learned from."""
    seconds: float = 0.0
    curve: list[list[Any]] = field(default_factory=list)
    """The rows of the learning curve, with CURVE_COLUMNS."""


@dataclass(frozen=True)
class TrainingRun:
    """A training of the matchup's first strategy. It ends when its games or its seconds run out."""

    matchup: Matchup
    start: TrainedNet | None
    games: int | None
    seconds: float | None
    save: Path | None
    command: str
    rules_of_batch: RulesOfBatch | None = None
    """This gives each batch rules of its own. Without it, all have the matchup's."""
    is_general: bool = False
    """Whether the net is meant for any rules, and not for the matchup's."""

    def check(self) -> None:
        """Refuse a place to save that cannot be written, or that holds anything but this same training."""
        if self.save:
            check_writable(self.save, "--save")
            self._read_own(self.save)
            self._read_own(self._checkpoint_path)
            self._read_own(self._unproven_path)

    def run(
        self, machines: Machines, evaluate: Evaluate, on_interrupt: Callable[[], None]
    ) -> tuple[Strategy, Checkpoint]:
        """Train on these machines, and return the trained strategy and how far the training got.

        After Ctrl-C, `on_interrupt` is called. If it returns, so does this, with the net as it then is.
        """
        with self._locked():
            unfinished = self._read_own(self._checkpoint_path)
            finished = self._read_own(self._unproven_path) or self._read_own(self.save)
            earlier = unfinished or finished
            checkpoint = Checkpoint(**earlier.about["stand"]) if earlier else Checkpoint()
            if finished and not unfinished and self._progress(checkpoint.games, checkpoint.seconds) >= 1:
                tables = upgraded(self._plugin, finished).tables
            else:
                with contextlib.closing(self._new_self_play(machines, finished)) as self_play:
                    self._start(self_play, checkpoint, unfinished)
                    tables = self._train(self_play, checkpoint, evaluate, on_interrupt)
        return with_tables(self.matchup, tables).members[0], checkpoint

    @property
    def best_known(self) -> TrainedNet | None:
        """The net that a new one has to beat: that of a shorter run which was kept, or else the start."""
        kept = self._read_own(self.save)
        return upgraded(self._plugin, kept) if kept else self.start

    @property
    def awaits_trial(self) -> bool:
        """Whether a finished net has yet to be shown better than `best_known`."""
        return self._unproven_path is not None and self._unproven_path.exists()

    def keep(self, is_better: bool) -> None:
        """Put the finished net into the file if it is better. Otherwise the file gets or keeps the best known."""
        assert self.save and self._unproven_path
        if is_better:
            replace_file(self.save, self._unproven_path.read_bytes())
            remove_file(self._unproven_path)
        elif self.start and not self._read_own(self.save):
            write_net(self.save, {**self.start.about, _START_OF: self._identity}, self.start.tables)

    @property
    def _unproven_path(self) -> Path | None:
        return self.save.with_name(f"{self.save.name}.unproven") if self.save else None

    @property
    def _plugin(self) -> Plugin:
        return self.matchup.first.members[0].plugin

    @property
    def _identity(self) -> dict[str, Any]:
        """What a file must agree in to belong to this training."""
        return {
            "strategy": self._plugin.name,
            "options": self.matchup.rules.options.model_dump(mode="json"),
            "seed": self.matchup.seed,
            "start": self.start.digest if self.start else None,
        }

    @property
    def _starts_as_shipped(self) -> bool:
        return self.start is not None and self.start.file in self._plugin.nets.values()

    @property
    def _checkpoint_path(self) -> Path | None:
        return self.save.with_name(f"{self.save.name}.unfinished") if self.save else None

    def _read_own(self, path: Path | None) -> TrainedNet | None:
        """Return what an earlier run of this same training left at this path, if anything."""
        if not path or not path.exists():
            return None
        try:
            net = read_net(path)
        except BadInput as error:
            if path == self._checkpoint_path:
                warnings.warn(f"{quote(path, 200)} is damaged. Its games are played again.", stacklevel=1)
                return None
            raise BadInput(f"{error} Remove it, or choose another --save.") from None
        if _START_OF in net.about and not self._differences(net.about[_START_OF]):
            return None
        differing = self._differences(net.about)
        # A net of other features started from one that was shipped then, and has been replaced since.
        if "start" in differing and net.features < features_of(self._plugin) and self._starts_as_shipped:
            differing.remove("start")
        if differing:
            what = listed(differing).replace("options", "rules")
            raise BadInput(
                f"{quote(path, 200)} holds another training: it differs in {what}. Choose another --save, or remove it."
            )
        return net

    def _differences(self, about: Mapping[str, Any]) -> list[str]:
        """Return the keys in which a description differs from this training. An unlisted rule is at its default."""
        described = {**about, "options": Options(**about["options"]).model_dump(mode="json")}
        return [key for key, value in self._identity.items() if described.get(key) != value]

    def _locked(self) -> contextlib.AbstractContextManager[object]:
        """Keep any other process from training to the same file."""
        if not self.save:
            return contextlib.nullcontext()
        lock = Path(tempfile.gettempdir(), f"canasta-sim-{digest(str(self.save.resolve()))}.lock")
        return sole_use(lock, f"Another process is training {quote(self.save, 200)}. Let it finish.")

    def _progress(self, games: int, seconds: float) -> float:
        """Return the share of the budget that is spent, from 0 to 1."""
        by_games = games / (self.games or math.inf)
        by_time = seconds / (self.seconds or math.inf)
        return min(max(by_games, by_time), 1.0)

    def _round_from(self, first_game: int) -> range:
        end = first_game + GAMES_A_ROUND
        return range(first_game, min(end, self.games or end))

    def _new_self_play(self, machines: Machines, finished: TrainedNet | None) -> SelfPlay:
        """Return self-play from the net of an earlier, shorter run if there is one, and else from the start."""
        plugin = self._plugin
        assert plugin.learner
        start = upgraded(plugin, finished) if finished else self.start
        seed = derived_seed(self.matchup.seed, "self-play")
        learner = plugin.learner(
            table_rules(self.matchup.rules.options), start.tables if start else None, seed
        )
        hand_model = None
        if HAND_MODEL in plugin.arrays:
            hand_model = (start.tables if start else plugin.arrays)[HAND_MODEL].copy()
        return SelfPlay(replace(self.matchup, seed=seed), learner, hand_model, machines, self.rules_of_batch)

    def _start(self, self_play: SelfPlay, checkpoint: Checkpoint, unfinished: TrainedNet | None) -> None:
        """Restore what an unfinished run had learned, and start playing the next round to be learned from."""
        tables = self_play.tables()
        if unfinished:
            zeros = {name: np.zeros_like(array) for name, array in self_play.state.items()}
            for name, stored in filled_out(unfinished.tables, zeros).items():
                self_play.state[name][...] = stored
            playing = {
                name.removeprefix(_PLAYING): table
                for name, table in unfinished.tables.items()
                if name.startswith(_PLAYING)
            }
            tables = upgraded(self._plugin, replace(unfinished, tables=playing)).tables
        if checkpoint.games:
            current_listener().note(f"Going on from {checkpoint.games:,} games.")
        self_play.play(
            self._round_from(checkpoint.games), tables, self._progress(checkpoint.games, checkpoint.seconds)
        )

    def _train(
        self,
        self_play: SelfPlay,
        checkpoint: Checkpoint,
        evaluate: Evaluate,
        on_interrupt: Callable[[], None],
    ) -> Tables:
        """Play and learn round after round, and return the final tables."""
        listener = current_listener()
        listener.stage("Training")
        listener.played(0, 1)
        last_saved = time.monotonic()
        tables = self_play.playing
        try:
            while (progress := self._progress(checkpoint.games, checkpoint.seconds)) < 1:
                if progress * _CURVE_POINTS >= _points_in(checkpoint.curve):
                    self._add_curve_point(checkpoint, self_play.tables(), evaluate)
                began = time.monotonic()
                games = self._round_from(checkpoint.games).stop
                self_play.advance(
                    self._round_from(games), progress, self._progress(games, checkpoint.seconds)
                )
                checkpoint.games = games
                checkpoint.seconds += time.monotonic() - began
                tables = self_play.playing
                expected_games = games / max(self._progress(games, checkpoint.seconds), 1e-9)
                listener.played(games, round(expected_games))
                if self._checkpoint_path and time.monotonic() - last_saved > SAVE_SECONDS:
                    state = {**self_play.state, **{_PLAYING + name: tables[name] for name in tables}}
                    write_net(self._checkpoint_path, self._about(checkpoint), state, compress=False)
                    last_saved = time.monotonic()
        except KeyboardInterrupt:
            on_interrupt()
            return tables
        tables = self_play.tables()
        self._add_curve_point(checkpoint, tables, evaluate)
        if self._unproven_path and self._checkpoint_path:
            write_net(self._unproven_path, self._about(checkpoint), tables)
            remove_file(self._checkpoint_path)
        return tables

    def _about(self, checkpoint: Checkpoint) -> dict[str, Any]:
        """Return what a net's file says of how it was made."""
        return {
            **self._identity,
            "features": features_of(self._plugin),
            "is_general": self.is_general,
            "rules_name": GENERAL_RULES if self.is_general else self.matchup.rules.label,
            "command": self.command,
            "stand": vars(checkpoint),
        }

    def _add_curve_point(self, checkpoint: Checkpoint, tables: Tables, evaluate: Evaluate) -> None:
        games = _MOST_GAMES_A_POINT
        if self.games:
            games = min(games, self.games // 100)
        if self.seconds:
            games = min(games, int(_GAMES_A_POINT_FOR_EACH_SECOND * self.seconds))
        rates = evaluate(with_tables(self.matchup, tables), max(games, _FEWEST_GAMES_A_POINT))
        checkpoint.curve += [[checkpoint.games, name, *rate] for name, rate in rates.items()]
        said = listed(f"{100 * rate.value:.0f} % against {name}" for name, rate in rates.items())
        current_listener().note(f"After {checkpoint.games:,} games it wins {said}.")


def _points_in(curve: list[list[Any]]) -> int:
    """Return how often the net has been measured, each time against every opponent."""
    opponents = {row[CURVE_COLUMNS.index("opponent")] for row in curve}
    return len(curve) // max(len(opponents), 1)
