"""Keep other web sites out. A page of any site can make a browser send requests to this machine."""

from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import JSONResponse

MAX_REQUEST_BYTES = 2_000_000
_OWN_HOSTS = ("127.0.0.1", "localhost")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status)


async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    """Refuse a request for another host, and one that could change something unless our own pages sent it."""
    port = request.scope["server"][1]
    host = request.headers.get("host", "")
    if host not in [f"{name}:{port}" for name in _OWN_HOSTS]:
        return refusal(403, f"canasta-sim answers only at http://127.0.0.1:{port}/.")
    if request.method not in ("GET", "HEAD"):
        if request.headers.get("origin") != f"http://{host}":
            return refusal(403, "Only canasta-sim's own pages may change anything.")
        size = request.headers.get("content-length", "")
        if not size.isdecimal() or int(size) > MAX_REQUEST_BYTES:
            return refusal(413, f"That is too large. The limit is {MAX_REQUEST_BYTES // 1_000_000} MB.")
    response = await answer(request)
    response.headers.update(_HEADERS)
    return response
