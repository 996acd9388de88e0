"""Keep everyone else out: other accounts on this machine, and web sites that make the browser send requests here.

As in Jupyter, the address that `serve` prints holds a secret token, which the first visit turns into a cookie.
"""

import secrets
from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse, RedirectResponse

from simcore.system.files import replace_file

MAX_REQUEST_BYTES = 2_000_000
_OWN_HOSTS = ("127.0.0.1", "localhost")
_USUAL_PORT = 80
_TOKEN_BYTES = 24
_COOKIE_SECONDS = 400 * 24 * 3600  # No browser keeps a cookie for longer.
_NO_TOKEN = "To come in, open the whole address that `canasta-sim serve` shows in its window."
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status)


def _kept_token(home: Path) -> str:
    """Return the folder's token, which is made once, so that bookmarks go on working."""
    path = home / "token"
    token = path.read_bytes().decode("ascii", "replace").strip() if path.is_file() else ""
    if len(token) != 2 * _TOKEN_BYTES or not token.isalnum():
        token = secrets.token_hex(_TOKEN_BYTES)
        replace_file(path, token.encode())
    return token


def _is_same(given: str | None, secret: str | None) -> bool:
    return bool(given and secret and secrets.compare_digest(given.encode(errors="replace"), secret.encode()))


class Guard:
    """The middleware that decides which requests are answered."""

    def __init__(self, home: Path) -> None:
        self.token = _kept_token(home)
        self.launch_token: str | None = secrets.token_hex(_TOKEN_BYTES)
        """This works only once. The browser is started with it, because other accounts can read a command line."""

    async def __call__(self, request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        port = request.scope["server"][1]
        host = request.headers.get("host", "")
        if host not in [f"{name}:{port}" for name in _OWN_HOSTS] and not (
            port == _USUAL_PORT and host in _OWN_HOSTS
        ):
            return refusal(403, f"canasta-sim answers only at http://127.0.0.1:{port}/.")
        cookie = f"canasta-sim-{port}"  # A browser shares its cookies among all the ports of a host.
        is_front_page = request.url.path == "/"
        if is_front_page and self._accepts(request.query_params.get("token")):
            response: Response = RedirectResponse("/", 303)
        elif not _is_same(request.cookies.get(cookie), self.token):
            return PlainTextResponse(_NO_TOKEN, 403) if is_front_page else refusal(403, _NO_TOKEN)
        else:
            response = _refusal_of_change(request, host) or await answer(request)
        if is_front_page:
            response.set_cookie(cookie, self.token, _COOKIE_SECONDS, httponly=True, samesite="lax")
        response.headers.update(_HEADERS)
        return response

    def _accepts(self, token: str | None) -> bool:
        if _is_same(token, self.launch_token):
            self.launch_token = None
            return True
        return _is_same(token, self.token)


def _refusal_of_change(request: Request, host: str) -> Response | None:
    """Refuse a request that could change something, unless our own pages sent it and it is not too large."""
    if request.method in ("GET", "HEAD"):
        return None
    if request.headers.get("origin") != f"http://{host}":
        return refusal(403, "Only canasta-sim's own pages may change anything.")
    size = request.headers.get("content-length", "")
    # A body that comes in chunks may be longer than the request says.
    if "transfer-encoding" in request.headers or not size.isdecimal() or int(size) > MAX_REQUEST_BYTES:
        return refusal(413, f"That is too large. The limit is {MAX_REQUEST_BYTES // 1_000_000} MB.")
    return None
