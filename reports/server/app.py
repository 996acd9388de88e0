"""Put the routes and the pages together into one application."""

import contextlib
import mimetypes
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from reports.rendering.cards import FACES
from reports.rendering.html import filled
from reports.server import advice_page, ask_page, play_page, players_page, review_page, rules_page
from reports.server.guard import Guard, refusal
from reports.server.page_warnings import add_warnings
from reports.server.runs import Runs
from reports.server.shelves import NotFound
from reports.server.warm_up import WarmUp
from simcore.messages.errors import BadInput, StrategyFailure

STATIC = Path(__file__).with_name("static")
_STATUS: dict[type[Exception], int] = {NotFound: 404, play_page.OutOfDate: 409, rules_page.NameTaken: 409}


def make_app(home: Path, guard: Guard) -> FastAPI:
    """Return the application, which keeps the user's rules, games and runs in the folder `home`."""
    warm_up = WarmUp()
    rule_sets, games, runs = rules_page.RuleSets(home, warm_up.start), play_page.Games(home), Runs(home)
    players = players_page.OwnPlayers(home)
    warm_up.start(rule_sets.chosen.rules)

    @contextlib.asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        runs.close()

    app = FastAPI(openapi_url=None, lifespan=lifespan)
    app.middleware("http")(add_warnings)
    app.middleware("http")(guard)

    @app.exception_handler(BadInput)
    @app.exception_handler(StrategyFailure)
    def refuse(request: Request, error: Exception) -> Response:
        return refusal(_STATUS.get(type(error), 400), str(error).encode(errors="replace").decode())

    @app.exception_handler(RequestValidationError)
    def refuse_malformed(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return refusal(400, f"That cannot be used ({first['loc'][-1]}: {first['msg']}).")

    @app.get("/api/status")
    def status() -> dict[str, Any]:
        return {"state": warm_up.state}

    @app.get("/api/faces")
    def faces() -> dict[str, Any]:
        return {symbol: face._asdict() for symbol, face in FACES.items()}

    @app.get("/cards.css")
    def card_style() -> Response:
        return Response(filled("cards.css"), media_type="text/css")

    app.include_router(rules_page.routes(rule_sets))
    app.include_router(ask_page.routes(rule_sets, runs, players))
    app.include_router(advice_page.routes())
    app.include_router(play_page.routes(rule_sets, games, players))
    app.include_router(players_page.routes(rule_sets, players))
    app.include_router(review_page.routes(games, runs))
    # Windows takes these types from its registry, where they are often wrong.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app
