"""Start the server on this machine alone, and open the browser."""

import contextlib
import os
import socket
import threading
import warnings
import webbrowser
from collections.abc import Callable, Iterator
from pathlib import Path

import filelock
import platformdirs
import uvicorn

from reports.server.app import make_app
from simcore.errors import BadInput
from simcore.files import make_folder, replace_file

HOST = "127.0.0.1"


def default_home() -> Path:
    """Return the folder for the user's rules, games and runs."""
    return Path(os.environ.get("CANASTA_SIM_HOME") or platformdirs.user_data_path("canasta-sim"))


def serve(port: int, home: Path, opens_browser: bool, announce: Callable[[str], None]) -> None:
    """Serve until Ctrl-C. `announce` is given the address once it can be opened. Port 0 stands for any free one."""
    with _only_server_of(make_folder(home).absolute()), _listening(port) as listener:
        address = f"http://{HOST}:{listener.getsockname()[1]}/"
        replace_file(home / "address.txt", address.encode())
        warnings.simplefilter(
            "ignore"
        )  # The pages say all that concerns the user, and the terminal is out of sight.
        server = uvicorn.Server(
            uvicorn.Config(make_app(home.absolute()), log_level="warning", timeout_graceful_shutdown=2)
        )
        announce(address)
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run([listener])


@contextlib.contextmanager
def _only_server_of(home: Path) -> Iterator[None]:
    """Keep a second server from changing the same games."""
    try:
        lock = filelock.FileLock(home / "lock").acquire(timeout=0)
    except filelock.Timeout:
        address = home / "address.txt"
        where = f" Open {address.read_text('utf-8')} in your browser." if address.exists() else ""
        raise BadInput(f"canasta-sim serve is running already.{where}") from None
    except OSError as error:
        raise BadInput(
            f"{home} cannot be written: {error.strerror}. Name another folder with --data."
        ) from None
    with lock:
        yield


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
