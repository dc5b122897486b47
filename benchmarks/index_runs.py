"""Running `sketchscape index` as a user does, and watching its time and memory."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_SAMPLE_SECONDS = 0.2  # Each look takes time from the run that it watches.


class Run(NamedTuple):
    seconds: float
    """Start-up included."""
    peak_mb: float
    """The resident memory of all its processes together, with shared pages counted in each."""
    parent_peak_mb: float


def run_index(library: Path, *arguments: str | Path) -> Run:
    command = [sys.executable, "-m", "sketchscape_tui", "index", "--library", library, *arguments]
    samples = [[0]]
    ended = threading.Event()

    def watch(parent: psutil.Process) -> None:
        while not ended.wait(_SAMPLE_SECONDS):
            with suppress(psutil.Error):
                samples.append([one.memory_info().rss for one in (parent, *parent.children())])

    start = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        watcher = threading.Thread(target=watch, args=[psutil.Process(process.pid)])
        watcher.start()
        _, messages = process.communicate()
        seconds = time.perf_counter() - start
        ended.set()
        watcher.join()
    if process.returncode or "unreadable" in messages:
        sys.exit(messages)
    return Run(seconds, max(map(sum, samples)) / 1e6, max(sample[0] for sample in samples) / 1e6)
