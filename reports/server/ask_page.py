"""The routes of "Ask": a few questions in words, each of which is an experiment, and the runs that answer them."""

from typing import Any, Literal, NamedTuple

from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from reports.content import answers
from reports.rendering.html import PAGE
from reports.server.rules_page import NamedRules, RuleSets
from reports.server.runs import FINISHED, Runs
from simcore.execution.matchup import Terms
from simcore.experiments.framework.request import Experiment
from simcore.experiments.guide.tips import tip_tests
from simcore.experiments.requests import (
    CompareRequest,
    GuideRequest,
    SweepRequest,
    TipsRequest,
    VariantsRequest,
)
from simcore.inputs.parsing import choose
from simcore.messages.errors import BadInput
from simcore.plugins.loading import load_strategy
from simcore.rules.loading import Rules, preset, presets
from simcore.rules.template import rule_file_text

_STYLES = {
    "meld-early": "Melds as early as it can",
    "hold-pairs": "Holds pairs back for the pile",
    "greedy": "A beginner who grabs what it can",
    "club": "A good club player",
    "expert": "An expert",
    "random": "Plays at random",
}
# Each effort plays this many times the usual games. So the largest run is ten times the usual.
_EFFORTS = {"quick": 0.1, "usual": 1, "thorough": 10}
_USUAL_GAMES = {"styles": 50_000, "habit": 6000, "freezing": 20_000, "house-rule": 20_000, "guide": 10_000}
_FREEZING_VALUES = "2..20:2,never"
_RULES_FILE = "our-rules.toml"


class Question(BaseModel):
    kind: Literal["styles", "habit", "freezing", "house-rule", "guide"]
    effort: Literal["quick", "usual", "thorough"] = "usual"
    first: str = ""
    second: str = ""
    tip: str = ""
    other_rules: str = ""


class _Task(NamedTuple):
    title: str
    request: Experiment
    files: dict[str, str] | None = None


def _tips(rules: Rules) -> dict[str, str]:
    """Return what each tip that can matter under these rules says, by its name."""
    tests = tip_tests([load_strategy("club")], Terms(rules))
    return {test.tip.name: test.tip.says for test in tests if not test.why_not}


def _can_freeze(rules: Rules) -> bool:
    return "freeze_at" not in load_strategy("club").without_effect(rules)


def _task(question: Question, chosen: NamedRules) -> _Task:
    rules = chosen.rules
    games = int(_USUAL_GAMES[question.kind] * _EFFORTS[question.effort])
    given = {"rules": rules.preset, "set": rules.changes, "games": games}
    if question.kind == "styles":
        first, second = (choose(name, _STYLES, "a style") for name in (question.first, question.second))
        title = f"Which wins: “{_STYLES[first]}” or “{_STYLES[second]}”?"
        return _Task(title, CompareRequest.read({**given, "first": first, "second": second}))
    if question.kind == "habit":
        tips = _tips(rules)
        tip = choose(question.tip, tips, "a tip under these rules")
        return _Task(f"Does this pay? “{tips[tip]}”", TipsRequest.read({**given, "names": [tip]}))
    if question.kind == "freezing":
        if not _can_freeze(rules):
            raise BadInput("Under these rules a discard cannot freeze the pile.")
        sweep = SweepRequest.read({**given, "strategy": "club", "values": {"freeze_at": _FREEZING_VALUES}})
        return _Task("When should we freeze?", sweep)
    if question.kind == "guide":
        guide = GuideRequest.read({**given, "games": None if question.effort == "usual" else games})
        return _Task("How should we play?", guide)
    other = preset(question.other_rules)
    if other.options == rules.options:
        raise BadInput(
            "Those are the same rules. Change a rule under Our rules, or compare with another preset."
        )
    ours = _RULES_FILE if rules.changes else rules.preset
    files = {_RULES_FILE: rule_file_text(rules)} if rules.changes else None
    variants = VariantsRequest.read({"rule_sets": [other.name, ours], "games": games})
    return _Task(f"How do our rules differ from {other.name}?", variants, files)


def routes(rule_sets: RuleSets, runs: Runs) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.get("/questions")
    def choices() -> answers.QuestionChoices:
        rules = rule_sets.chosen.rules
        others = [name for name in presets() if preset(name).options != rules.options]
        return {
            "styles": _STYLES,
            "tips": _tips(rules),
            "can_freeze": _can_freeze(rules),
            "other_rules": {
                name: rule_sets.get(name).name
                for name in sorted(others, key=lambda name: name != rules.preset)
            },
        }

    @router.post("/questions")
    def ask(question: Question) -> answers.Run:
        chosen = rule_sets.chosen
        title, request, files = _task(question, chosen)
        return runs.describe(runs.add(title, request, files or {}, rules_name=chosen.name))

    @router.get("/runs")
    def listing() -> list[answers.Run]:
        return runs.listing(reviews=False)

    @router.get("/runs/{identifier}")
    def describe(identifier: str) -> answers.Run:
        return runs.describe(identifier)

    @router.post("/runs/{identifier}/{verb}")
    def control(identifier: str, verb: Literal["stop", "resume", "remove"]) -> dict[str, Any]:
        {"stop": runs.stop, "resume": runs.resume, "remove": runs.remove}[verb](identifier)
        return {}

    @router.get("/runs/{identifier}/report")
    def report(identifier: str) -> HTMLResponse:
        page = runs.folder(identifier) / "run" / PAGE
        if runs.describe(identifier)["state"] != FINISHED or not page.exists():
            raise BadInput("That run has no report yet.")
        return HTMLResponse(page.read_bytes())

    return router
