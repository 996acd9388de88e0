"""Start the server on this machine alone, and open the browser."""

import asyncio
import contextlib
import logging
import os
import socket
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path

import platformdirs
import uvicorn

from reports.server.app import make_app
from reports.server.guard import Guard
from reports.server.page_warnings import collect_warnings
from simcore.messages.errors import BadInput
from simcore.system.files import make_folder, replace_file
from simcore.system.locks import sole_use

HOST = "127.0.0.1"


def default_home() -> Path:
    """Return the folder for the user's rules, games and runs."""
    return Path(os.environ.get("CANASTA_SIM_HOME") or platformdirs.user_data_path("canasta-sim"))


def serve(port: int, home: Path, opens_browser: bool, announce: Callable[[str], None]) -> None:
    """Serve until Ctrl-C. `announce` is given the address once it can be opened. Port 0 stands for any free one."""
    home = _private_folder(home)
    with _only_server_of(home), _listening(port) as listener:
        guard = Guard(home)
        address = f"http://{HOST}:{listener.getsockname()[1]}/?token="
        replace_file(home / "address.txt", (address + guard.token).encode())
        collect_warnings()
        config = uvicorn.Config(make_app(home, guard), log_level="warning", timeout_graceful_shutdown=2)
        announce(address + guard.token)
        if opens_browser:
            threading.Thread(
                target=webbrowser.open, args=[f"{address}{guard.launch_token}"], daemon=True
            ).start()
        server = uvicorn.Server(config)
        # A request that Ctrl-C cuts off is no fault, and would be logged with a traceback.
        logging.getLogger("uvicorn.error").addFilter(lambda record: not server.should_exit)
        # The usual loop on Windows logs an error whenever a browser drops a connection.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(server.serve([listener]))


def _private_folder(home: Path) -> Path:
    """Make the folder, and close it to other accounts. On Windows, a user's own folders are closed already."""
    make_folder(home)
    try:
        home.chmod(0o700)
    except OSError as error:
        raise BadInput(
            f"{home} cannot be made private: {error.strerror}. Name a folder of your own with --data."
        ) from None
    return home.absolute()


def _only_server_of(home: Path) -> contextlib.AbstractContextManager[object]:
    """Keep a second server from changing the same games."""
    address = home / "address.txt"
    where = f" Open {address.read_text('utf-8', 'replace')} in your browser." if address.exists() else ""
    return sole_use(home / "lock", f"canasta-sim serve is running already.{where}")


def _listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = "may not be used" if isinstance(error, PermissionError) else "is in use by another program"
        raise BadInput(
            f"Port {port} {cause}. Choose another, like: canasta-sim serve --port {port % 60_000 + 1001}"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Otherwise each answer could wait 40 ms.
    return listener
