"""Running `sketchscape index` as a user does, and watching its time and memory."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_SIDECAR = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:exif="http://ns.adobe.com/exif/1.0/"
 xmlns:dc="http://purl.org/dc/elements/1.1/" xmp:Rating="3"
 exif:DateTimeOriginal="2019-08-04T17:30:00">
<dc:subject><rdf:Bag><rdf:li>family</rdf:li><rdf:li>holiday</rdf:li></rdf:Bag></dc:subject>
</rdf:Description></rdf:RDF></x:xmpmeta>"""
_SAMPLE_SECONDS = 0.2  # Each look takes time from the run that it watches.


class Run(NamedTuple):
    seconds: float
    """Start-up included."""
    cpu_seconds: float
    """Of all its processes."""
    peak_mb: float
    """The resident memory of all its processes together, with shared pages counted in each."""
    parent_peak_mb: float
    worker_peak_mb: float


def add_sidecar(photo: Path) -> None:
    Path(f"{photo}.xmp").write_text(_SIDECAR)


def run_index(library: Path, *arguments: str | Path, checkout: Path | None = None) -> Run:
    """Run the code of this checkout, or of another."""
    environment = dict(os.environ)
    if checkout:
        environment["PYTHONPATH"] = os.pathsep.join(str(checkout / top) for top in ("core", "tui"))
    command = [sys.executable, "-m", "sketchscape_tui", "index", "--library", library, *arguments]
    samples = [[0]]
    ended = threading.Event()

    def watch(parent: psutil.Process) -> None:
        while not ended.wait(_SAMPLE_SECONDS):
            with suppress(psutil.Error):
                samples.append([one.memory_info().rss for one in (parent, *parent.children())])

    start, cpu_start = time.perf_counter(), _cpu_of_children()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        watcher = threading.Thread(target=watch, args=[psutil.Process(process.pid)])
        watcher.start()
        _, messages = process.communicate()
        seconds = time.perf_counter() - start
        ended.set()
        watcher.join()
    if process.returncode or "unreadable" in messages:
        sys.exit(messages)
    return Run(
        seconds,
        _cpu_of_children() - cpu_start,
        max(map(sum, samples)) / 1e6,
        max(sample[0] for sample in samples) / 1e6,
        max(max(sample[1:], default=0) for sample in samples) / 1e6,
    )


def _cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system
