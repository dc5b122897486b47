"""Reading and writing the small text files that users may also edit by hand."""

from pathlib import Path

import webencodings

from sketchscape.atomic import atomic_write
from sketchscape.errors import SketchscapeError

MAX_TEXT_BYTES = 1 << 20


def read_text(path: Path, error: type[SketchscapeError] = SketchscapeError) -> str:
    """Read a file of at most 1 MiB, as any editor saves it, or raise `error`."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except OSError as cause:
        raise error(f"{path}: {cause.strerror}") from cause
    if len(data) > MAX_TEXT_BYTES:
        raise error(f"{path}: larger than the limit of 1 MiB")
    text: str = webencodings.decode(data, "utf-8")[0]
    return text


def write_text(path: Path, text: str) -> None:
    """Write UTF-8, whole or not at all, or raise a SketchscapeError that names the file."""
    try:
        with atomic_write(path) as file:
            file.write(text.encode())
    except OSError as cause:
        raise SketchscapeError(f"{path}: {cause.strerror}") from cause
