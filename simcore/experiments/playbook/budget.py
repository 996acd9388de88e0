"""How much play a search for a playbook has left: a number of games, a time, or the less of both."""

import time

from simcore.experiments.framework.runner import Runner


class Budget:
    """Counts the games of a search, and turns the time that is left into games at the latest speed."""

    def __init__(self, games: int | None, deadline: float | None, runner: Runner) -> None:
        self._games, self._deadline, self._runner = games, deadline, runner
        self.spent = 0
        self._looks = 0
        self._timed_from = (time.monotonic(), runner.games)
        self._games_a_second = 0.0

    def left(self) -> int:
        """Return the games that are left. A resumed run gets the answers that it got before."""
        if self._deadline is None:
            return self._left_now()
        self._looks += 1
        return int(self._runner.cached(f"games left {self._looks}", self._left_now))

    def _left_now(self) -> int:
        limits = [self._games - self.spent] if self._games else []
        if self._deadline is not None:
            now, (since, games_then) = time.monotonic(), self._timed_from
            if self._runner.games > games_then:
                self._games_a_second = (self._runner.games - games_then) / max(now - since, 1e-9)
            self._timed_from = (now, self._runner.games)
            limits.append(int((self._deadline - now) * self._games_a_second))
        return max(min(limits), 0)
