"""Starting workers, lending them to threads, and replacing those that crash or hang.

Plain subprocesses, unlike multiprocessing's, ask no `__main__` guard of the calling script.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

from sketchscape.errors import LibraryError
from sketchscape.indexing.worker import Failure, Request
from sketchscape.labelling import Model
from sketchscape.storage.photos import PhotoRecord

_START_SECONDS = 300
# Looking for garbage among the imports would only delay the first photo.
_COMMAND = (
    "import gc; gc.set_threshold(100_000); from sketchscape.indexing.worker import main; main()"
)
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_KILLED = -9
_WORKER_BYTES = 400 << 20


def default_size() -> int:
    """One worker for each core that this process may use, as far as memory allows."""
    import psutil

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, psutil.virtual_memory().available // _WORKER_BYTES))


class _WorkerDiedError(Exception):
    pass


class _Worker:
    def __init__(self) -> None:
        self.timed_out = False
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _COMMAND],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # Ctrl+C is for the parent, and must not look like a crash.
        )

    def ask(self, question: object, seconds: float) -> Any:
        assert self.process.stdin
        assert self.process.stdout
        timer = threading.Timer(seconds, self._time_out)
        timer.start()
        try:
            pickle.dump(question, self.process.stdin)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            self.close()
            raise _WorkerDiedError from error
        finally:
            timer.cancel()

    def _time_out(self) -> None:
        self.timed_out = True
        self.process.kill()

    def close(self) -> None:
        with suppress(BrokenPipeError), self.process:
            self.process.kill()


class Pool:
    """Up to `size` workers, each started when it is first needed."""

    def __init__(self, model: Model, size: int) -> None:
        self._model = model
        self._turns = threading.Semaphore(size)
        self._lock = threading.Lock()
        self._started: set[_Worker] = set()
        self._idle: list[_Worker] = []
        self.stopped = False

    def label(self, request: Request) -> PhotoRecord | Failure:
        """Wait for a worker and for its answer. Any thread may call this."""
        with self._turns:
            for _ in range(2):  # A worker may die of something other than the file in hand.
                worker = self._take()
                try:
                    reply: PhotoRecord | Failure = worker.ask(request, request.seconds)
                except _WorkerDiedError:
                    self._started.discard(worker)
                    if worker.timed_out:
                        return Failure(f"the decoder hung for {request.seconds:.0f} s", True)
                else:
                    if not worker.timed_out:  # It can have answered while this process slept.
                        self._idle.append(worker)
                    return reply
        if worker.process.returncode == _KILLED:
            return Failure("the decoder was killed, perhaps for want of memory")
        return Failure("the decoder crashed", lasting=True)

    def _take(self) -> _Worker:
        with self._lock:
            if self.stopped:
                raise LibraryError("indexing was stopped")
            if self._idle:
                return self._idle.pop()
            try:
                worker = _Worker()
            except OSError as error:
                raise LibraryError(f"cannot start a worker: {error.strerror}") from error
            self._started.add(worker)
        try:
            failure = worker.ask(self._model, _START_SECONDS)
        except _WorkerDiedError:
            failure = Failure(f"its process ended with status {worker.process.returncode}")
        if failure:
            raise LibraryError(f"cannot load the {self._model.name} labeller: {failure.cause}")
        return worker

    def stop(self) -> None:
        """Kill every worker, which makes the threads that wait on them return at once."""
        with self._lock:
            self.stopped = True
            for worker in list(self._started):
                worker.process.kill()

    def close(self) -> None:
        """Call this after `stop`, when no thread is inside `label` any more."""
        while self._started:
            self._started.pop().close()
