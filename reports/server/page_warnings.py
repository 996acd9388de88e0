"""Send each warning to the page whose request caused it. The server's own window is usually out of sight."""

import contextvars
import json
import warnings
from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import Request, Response

from simcore.rules.loading import RulesWarning

HEADER = "Canasta-Warnings"
_ROUTES_THAT_READ_NEW_RULES = ("/api/rules/check", "/api/rules/keep", "/api/rules/upload")
_ROUTE_THAT_SHOWS_ITS_OWN = "/api/advice"
_MOST_WARNINGS, _LONGEST_WARNING = 10, 600
_of_request: contextvars.ContextVar[list[Warning | str] | None] = contextvars.ContextVar(
    "warnings", default=None
)


def collect_warnings() -> None:
    """From now on, keep this process's warnings for the pages. Those that no request causes are dropped."""

    def keep(message: Warning | str, *details: Any, **more: Any) -> None:
        if (kept := _of_request.get()) is not None:
            kept.append(message)

    warnings.simplefilter("ignore")
    warnings.simplefilter("always", UserWarning)
    warnings.showwarning = keep


async def add_warnings(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    """Answer a request, with its warnings in a header as a JSON list."""
    kept: list[Warning | str] = []
    _of_request.set(kept)
    response = await answer(request)
    # Rules are warned of where they are edited or uploaded, and not again whenever they are used.
    is_about_rules = request.url.path in _ROUTES_THAT_READ_NEW_RULES
    texts = [
        str(one)[:_LONGEST_WARNING] for one in kept if is_about_rules or not isinstance(one, RulesWarning)
    ]
    if texts and request.url.path != _ROUTE_THAT_SHOWS_ITS_OWN:
        response.headers[HEADER] = json.dumps(list(dict.fromkeys(texts))[:_MOST_WARNINGS])
    return response
