"""Reading the small text files that users write by hand."""

from pathlib import Path

import webencodings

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
