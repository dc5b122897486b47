"""The process that decodes and labels photos, so that a crash or a hang costs only itself.

It reads pickles from stdin and answers each on stdout: first a model, then one file at a time.
"""

import faulthandler
import os
import pickle
import sys
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from sketchscape.errors import PictureError
from sketchscape.labelling import Model
from sketchscape.storage.photos import PhotoRecord


class Request(NamedTuple):
    path: bytes
    fingerprint: bytes
    modified: datetime
    seconds: float
    """How long it may take."""


class Failure(NamedTuple):
    cause: str
    lasting: bool = False
    """Whether the file itself is at fault, so that another try would be in vain."""


def main() -> None:
    # Whatever a decoder prints must stay out of the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def answer(reply: object) -> None:
        pickle.dump(reply, answers)
        answers.flush()

    with suppress(EOFError, BrokenPipeError):  # The parent has finished, or died.
        model: Model = pickle.load(sys.stdin.buffer)
        answer(_prepare(model))
        while True:
            request: Request = pickle.load(sys.stdin.buffer)
            # The parent ends a worker that hangs. This is for one whose parent was killed.
            faulthandler.dump_traceback_later(2 * request.seconds, exit=True)
            reply = _label(request, model)
            faulthandler.cancel_dump_traceback_later()
            answer(reply)


def _prepare(model: Model) -> Failure | None:
    try:
        import sketchscape.pictures  # noqa: F401

        model.load()
    except Exception as error:
        return Failure(_one_line(error))
    return None


def _label(request: Request, model: Model) -> PhotoRecord | Failure:
    from sketchscape.indexing.describe import describe
    from sketchscape.pictures import PassingError, open_picture

    try:
        picture = open_picture(os.fsdecode(request.path))
        return describe(picture, model, request.fingerprint, request.modified)
    except PictureError as error:
        return Failure(str(error), lasting=not isinstance(error, PassingError))
    except Exception as error:
        return Failure(f"could not be labelled ({_one_line(error)})")


def _one_line(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())
