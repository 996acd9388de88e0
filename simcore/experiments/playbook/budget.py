"""How much play a search for a playbook may have: a number of games, a time, or the less of both."""

import time

from simcore.experiments.framework.runner import Runner


class Budget:
    """Turns the time that is left into games, at the speed since it was last asked."""

    def __init__(self, games: int | None, deadline: float | None, runner: Runner) -> None:
        self.games, self._deadline, self._runner = games, deadline, runner
        self._looks = 0
        self._timed_from = (time.monotonic(), runner.games - runner.saved_games)
        self._games_a_second = 0.0

    def left(self, spent: int) -> int:
        """Return the games that are left after these. A resumed run gets the answers that it got before."""
        self._looks += 1
        limits = [self.games - spent] if self.games else []
        if self._deadline is not None:
            by_time = self._games_until(self._deadline)
            limits.append(self._runner.cached(f"games left {self.games} {self._looks}", lambda: by_time))
        return max(min(limits), 0)

    def _games_until(self, deadline: float) -> int:
        now, (since, games_then) = time.monotonic(), self._timed_from
        played = self._runner.games - self._runner.saved_games
        if played > games_then:
            self._games_a_second = (played - games_then) / max(now - since, 1e-9)
        self._timed_from = (now, played)
        return int((deadline - now) * self._games_a_second)
