"""The commands are tested as a user runs them: real processes, on pipes and on terminals."""

import json
import os
import pty
import select
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from sketchscape import Library

COMMAND = [sys.executable, "-m", "sketchscape_tui"]
AWKWARD = os.fsdecode(b"-[bold]caf\xe9\n\x1b[31m.jpg")
FOLDERS = {"photos": "lake-sherburne horse camels", "mills": "windmill-1 windmill-2 windmill-3"}


@pytest.fixture(scope="session")
def first_home(samples_folder, tmp_path_factory):
    home = tmp_path_factory.mktemp("commands").resolve()
    for folder, stems in FOLDERS.items():
        (home / folder).mkdir()
        for stem in stems.split():
            shutil.copy(samples_folder / f"{stem}.jpg", home / folder)
    shutil.copy(samples_folder / "igloo.jpg", home / "photos" / AWKWARD)
    (home / "lake.sketch").write_text("s\nm\nw\n")
    (home / "ragged.sketch").write_text("sss\nmm\n")
    (home / "blank.sketch").write_text("..\n")
    with Library(home / "library") as library:
        library.index(home / "photos")
    return home


@pytest.fixture
def home(first_home, tmp_path, monkeypatch):
    """Work beside photos/ and mills/, with a library of photos/ that the test may change."""
    library = shutil.copytree(first_home / "library", tmp_path / "library")
    monkeypatch.setenv("SKETCHSCAPE_LIBRARY", str(library))
    monkeypatch.chdir(first_home)
    return first_home


@pytest.fixture
def run():
    def run(*arguments, status=0, shell='"$@"', **variables):
        """`shell` is a line for sh, in which "$@" is the command."""
        done = subprocess.run(
            ["sh", "-c", shell, "sh", *COMMAND, *arguments],
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def ranking(run):
    """Search, and give the stems of the results."""

    def ranking(*arguments):
        results = json.loads(run("search", *arguments, "--json").stdout)["results"]
        return [Path(result["path"]).stem for result in results]

    return ranking


@pytest.fixture
def on_a_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")

    @contextmanager
    def on_a_terminal(*arguments, stdout=None):
        """Give the process, the terminal's keyboard, and a function that reads up to some text."""
        ours, theirs = pty.openpty()
        process = subprocess.Popen(
            [*COMMAND, *arguments],
            stdin=theirs,
            stdout=stdout or theirs,
            stderr=theirs,
            start_new_session=True,  # or it would query the terminal that runs the tests
        )
        os.close(theirs)
        with process, open(ours, "r+b", buffering=0) as keyboard:

            def read_until(text=None):
                shown = b""
                with suppress(OSError):  # Linux's way of saying that the other end has closed.
                    while not (text and text in shown):
                        assert select.select([keyboard], [], [], 300)[0], f"stuck after {shown}"
                        if not (more := keyboard.read(4096)):
                            break
                        shown += more
                return shown

            try:
                yield process, keyboard, read_until
            finally:
                process.kill()

    return on_a_terminal
