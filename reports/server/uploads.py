"""Pass files between the browser and the functions that the commands use, which read them from disk."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from fastapi import Response

from simcore.messages.errors import BadInput


@contextlib.contextmanager
def as_file(content: bytes, suffix: str) -> Iterator[Path]:
    """Give an upload as a temporary file. Errors call it "the file", since its path would mean nothing to the user."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"upload{suffix}")
        path.write_bytes(content)
        try:
            yield path
        except BadInput as error:
            message = str(error).replace(f"'{path}'", "the file").replace(str(path), "the file")
            raise BadInput(message[:1].upper() + message[1:]) from None


def download(text: str, name: str, media_type: str) -> Response:
    """Return a response that the browser saves as a file of this name. Safari would add `.txt` to plain text."""
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    return Response(text, media_type=media_type, headers={"Content-Disposition": disposition})
