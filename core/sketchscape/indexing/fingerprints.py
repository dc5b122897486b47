"""Knowing a photo by its content, wherever it is kept."""

import os
from collections.abc import Callable

import xxhash

_CHUNK = 1 << 18


def fingerprint_of(
    path: bytes | str | os.PathLike[str], give_up: Callable[[], bool] = lambda: False
) -> bytes:
    """Hash a whole file: a part would miss an edit that keeps the size. Raises OSError."""
    digest = xxhash.xxh3_128()
    with open(path, "rb", buffering=0) as file:
        while chunk := file.read(_CHUNK):
            if give_up():
                raise InterruptedError
            digest.update(chunk)
    return digest.digest()
