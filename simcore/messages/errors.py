"""The ways in which a run fails. Each message is complete, and written for the user."""

import contextlib
from collections.abc import Iterator


class BadInput(ValueError):
    """Something that the user typed or wrote cannot be used."""


class StrategyFailure(RuntimeError):
    """A strategy raised an exception or made an illegal move."""


class EnvironmentFailure(BadInput):
    """The disk or the cluster has failed, so no experiment can go on."""


def how_to_install(extra: str) -> str:
    """Return the sentence that says how to add one of the package's extras, however it was installed."""
    return (
        f'In the folder of canasta-sim, run: uv tool install --reinstall ".[{extra}]" '
        f'(or, if you installed it with pip: pip install ".[{extra}]")'
    )


def later_format(subject: str, found: object, newest: int) -> BadInput:
    """Return the error for a file that a later canasta-sim has written."""
    return BadInput(f"{subject} has format {found}, and this canasta-sim reads {newest}. Upgrade it.")


@contextlib.contextmanager
def errors_about(subject: str) -> Iterator[None]:
    """Put `subject`, such as a key or a file's name, before the message of any `BadInput` raised within."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{subject}: {error}") from None
