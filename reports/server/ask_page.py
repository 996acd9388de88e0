"""The routes of "Ask" and "Lessons": the menus for a question, and the runs that answer them."""

from dataclasses import replace
from typing import Any, Literal

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

import simcore
from reports.content import answers
from reports.content.menus import checked_line, condition_sentence, menus
from reports.content.plain_answers import PLAYERS, plain_answer
from reports.rendering import html
from reports.server.players_page import OwnPlayers
from reports.server.questions import FOLLOWERS, Question, built_in_tips, can_freeze, odds_title, task_for
from reports.server.rules_page import RuleSets
from reports.server.runs import FINISHED, REVIEW, Runs
from simcore.experiments.lesson.themes import named_themes
from simcore.messages.errors import BadInput
from simcore.rules.loading import preset, presets


def routes(rule_sets: RuleSets, runs: Runs, own_players: OwnPlayers) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.get("/rules/{identifier}/questions")
    def choices(identifier: str) -> answers.QuestionChoices:
        rules = rule_sets.get(identifier).rules
        others = [name for name in presets() if preset(name).options != rules.options]
        players = {name: words.capitalize() for name, words in PLAYERS.items()}
        return {
            "players": players | own_players.names(),
            "followers": {name: players[name] for name in FOLLOWERS},
            "tips": built_in_tips(rules),
            "themes": {
                name: theme.title
                for name, theme in named_themes().items()
                if not theme.why_not_under(rules.options)
            },
            "can_freeze": can_freeze(rules),
            "other_rules": {
                name: rule_sets.get(name).name
                for name in sorted(others, key=lambda name: name != rules.preset)
            },
        }

    @router.get("/rules/{identifier}/menus")
    def menus_under(identifier: str) -> answers.Menus:
        return menus(rule_sets.get(identifier).rules.options)

    @router.post("/sentence")
    def sentence(question: Question) -> dict[str, str]:
        rules = rule_sets.get(question.rules).rules
        if question.kind == "odds":
            return {"says": odds_title(question, rules)}
        if question.kind == "lesson":
            return {"says": f"Hands in which {condition_sentence(question.theme, rules.options)}."}
        return {"says": checked_line(question.tip, rules.options).says()}

    @router.post("/questions")
    def ask(question: Question) -> answers.Run:
        title, request, names, files = task_for(question, rule_sets, own_players)
        rules_name = rule_sets.get(question.rules).name
        return runs.describe(runs.add(title, request, files, rules_name=rules_name, names=dict(names)))

    @router.get("/runs")
    def listing() -> list[answers.Run]:
        runs.expect_a_run()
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
        page = runs.folder(identifier) / "run" / html.PAGE
        if runs.describe(identifier)["state"] != FINISHED or not page.exists():
            raise BadInput("That run has no report yet.")
        return HTMLResponse(page.read_bytes())

    @router.get("/runs/{identifier}/answer")
    def answer(identifier: str) -> HTMLResponse:
        run = runs.describe(identifier)
        if run["state"] != FINISHED or run["experiment"] == REVIEW:
            raise BadInput("That question has no answer yet.")
        result = simcore.load_run(runs.folder(identifier) / "run").result
        document = plain_answer(result, run["rules_name"], run.get("names", {}))
        runs.note_verdict(identifier, document.verdict)
        return HTMLResponse(
            html.render(replace(document, sections=[one for one in document.sections if not one.plot]), {})
        )

    return router
