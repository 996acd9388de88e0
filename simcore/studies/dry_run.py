"""What a study would play, and about how long that would take."""

from collections.abc import Hashable
from typing import Any

from simcore.errors import StrategyFailure
from simcore.execution.matchup import Matchup
from simcore.experiments.framework.runner import on_threads
from simcore.storage.result_store import ResultStore
from simcore.storage.run_folder import FINISHED, read_manifest
from simcore.studies.study import CheckedStudy

_SAMPLE_SECONDS = 0.05


def estimate(study: CheckedStudy) -> dict[str, Any]:
    """What `run --dry-run --json` prints. It plays a few games of each kind to time them, and writes nothing."""
    with study.means.executor() as executor:
        threads = executor.threads
    if study.folder:
        study.folder.check()
    ledger = ResultStore(study.means.out, study.means.keep_games)
    study.prepare(ledger)
    paces: dict[Hashable, float] = {}
    planned: dict[str, int] = {}

    def seconds(matchup: Matchup, games: int) -> float:
        if games and matchup.kind not in paces:
            paces[matchup.kind] = _seconds_a_game(matchup)
        return games * paces.get(matchup.kind, 0.0) / threads

    experiments = []
    for entry in study.entries:
        plan, rows = study.plans[entry.slug], []
        is_done = _is_finished(study, entry.slug, plan.command)
        further = {} if is_done else plan.further_games
        time = sum(seconds(plan.matchups[place], games) for place, games in further.items())
        time = (
            min(time, plan.seconds) if plan.seconds and "games" in entry.keys else plan.seconds or time
        ) * bool(further)
        for matchup in plan.matchups if plan.length else ():
            rotations = plan.length.rotations if plan.length else 0
            key = f"{entry.slug} {matchup.key}" if entry.needs else matchup.key
            gaps = ledger.find(key, range(planned.get(key, 0), rotations), plan.detailed)[1]
            planned[key] = max(planned.get(key, 0), rotations)
            missing = 0 if is_done and entry.needs else sum(map(len, gaps)) * matchup.sides
            rows.append({**matchup.labels, "games": rotations * matchup.sides, "to_play": missing})
            time += seconds(matchup, missing)
        experiments.append(
            {
                "name": entry.name,
                "experiment": entry.command,
                "matchups": rows,
                "to_play": sum(row["to_play"] for row in rows) + sum(further.values()),
                "at_most": bool(plan.length and plan.length.stops_early),
                "stands_in_for": [] if is_done else list(entry.needs),
                "seconds": time,
            }
        )
    totals = {key: sum(one[key] for one in experiments) for key in ("to_play", "seconds")}  # type: ignore[misc]
    return {"title": study.title, "threads": threads, **totals, "experiments": experiments}


def _is_finished(study: CheckedStudy, slug: str, command: str) -> bool:
    saved = (read_manifest(study.folder.path / slug) if study.folder else None) or {}
    return saved.get("state") == FINISHED and saved.get("planned", saved).get("command") == command


def _seconds_a_game(matchup: Matchup) -> float:
    rotations = 4
    while True:
        runner = on_threads(1)
        try:
            runner.play([matchup], range(rotations))
        except StrategyFailure:  # The experiment will stop as early.
            return 0.0
        if runner.seconds > _SAMPLE_SECONDS:
            return runner.seconds / runner.games
        rotations *= 4
