"""Wait for other threads in a way that Ctrl-C can always interrupt."""

import concurrent.futures
import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")
# On Windows, Ctrl-C is not noticed during a wait, but only between one wait and the next.
_POLL_SECONDS = 0.1


def wait_for(future: Future[T]) -> T:
    """Return the future's result, or raise its exception."""
    while not future.done():
        concurrent.futures.wait([future], timeout=_POLL_SECONDS)
    return future.result()


def interruptibly(work: Callable[[], T]) -> T:
    """Call `work`, which would not notice Ctrl-C itself (machine code does not), and return its result.

    Only the main thread receives Ctrl-C, so that thread hands the work to another and waits for it.
    """
    if threading.current_thread() is not threading.main_thread():
        return work()
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    context = contextvars.copy_context()  # The work must still find the current progress listener.
    threading.Thread(target=context.run, args=[run], daemon=True).start()
    return wait_for(outcome)
