"""What all commands share: empty names, closed streams, signals and one-line errors."""

import os
import shutil
import signal
import subprocess

import pytest

pytestmark = pytest.mark.usefixtures("home")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("label photos/horse.jpg mills/horse.png --out maps", "would both be written"),
        ("label photos/horse.jpg --out lake.sketch", "lake.sketch: File exists"),
        ("remember lake.sketch mills/windmill-1.jpg", "not in the library"),
        ("unteach sky", "sky is built in"),
        ("evaluate nowhere", "no such folder"),
    ],
)
def test_bad_input_gets_one_line(run, arguments, message):
    (line,) = run(*arguments.split(), status=1).stderr.decode().splitlines()
    assert message in line


@pytest.mark.parametrize(
    "arguments",
    [
        "index {photos} --library",
        "index",
        "remove",
        "label {photos}/horse.jpg --out",
        "teach mill --with",
    ],
)
def test_an_empty_name_never_means_the_current_folder(run, home, tmp_path, monkeypatch, arguments):
    (here := tmp_path / "here").mkdir()
    monkeypatch.chdir(here)
    words = [word.format(photos=home / "photos") for word in arguments.split()]
    assert b"the name is empty" in run(*words, "", status=2).stderr
    assert not list(here.iterdir())


def test_an_empty_variable_is_unset(run):
    assert os.fsencode(os.environ["HOME"]) in run("status", SKETCHSCAPE_LIBRARY="").stdout


@pytest.mark.parametrize("arguments", ["search lake.sketch", "status --json"])
def test_stdout_may_be_closed_or_full(run, arguments):
    assert not run(*arguments.split(), shell='"$@" >&- <&-').stderr
    full = run(*arguments.split(), shell='"$@" >/dev/full', status=1)
    assert full.stderr == b"sketchscape: No space left on device\n"


@pytest.mark.parametrize("arguments", ["search lake.sketch", "labels", "--version"])
def test_a_reader_that_has_gone_ends_a_command_in_silence(on_a_terminal, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with on_a_terminal(*arguments.split(), stdout=writer) as (process, _, read_until):
        os.close(writer)
        assert not read_until()
        assert process.wait() == 1


def test_stdout_spells_out_what_it_cannot_encode(run):
    assert rb"\u5c71" in run("status", "--library", "山", PYTHONIOENCODING="ascii").stdout


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_thumbnails_behind(on_a_terminal, home, tmp_path, monkeypatch, number):
    shutil.copytree(home / "mills", tmp_path / "photos")
    (tmp_path / "masks").mkdir()
    jpeg = (home / "photos/horse.jpg").read_bytes()
    for copy in range(600):
        (tmp_path / f"photos/{copy}.jpg").write_bytes(jpeg + b"%d" % copy)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    with on_a_terminal("evaluate", tmp_path) as (process, _, read_until):
        read_until(b"a second")
        assert list(scratch.glob("*/library.db"))
        process.send_signal(number)
        assert b"Traceback" not in read_until()
        assert process.wait() == 128 + number
    assert not list(scratch.glob("*/library.db*"))


@pytest.mark.parametrize(("keys", "status", "picks"), [(b"q", 130, 0), (b"\t\r", 0, 1)])
def test_the_app_tells_a_pipeline_whether_it_picked(on_a_terminal, home, keys, status, picks):
    with on_a_terminal("-0", stdout=subprocess.PIPE) as (process, keyboard, read_until):
        read_until(b"help")
        keyboard.write(keys)
        read_until()
        *paths, rest = process.stdout.read().split(b"\0")
        assert process.wait() == status
    assert (len(paths), rest) == (picks, b"")
    assert set(paths) <= set(map(bytes, (home / "photos").iterdir()))


def test_version_and_completion(run):
    assert run("--version").stdout.startswith(b"sketchscape 0.")
    words = "sketchscape search --matcher ex"
    offered = run(_SKETCHSCAPE_COMPLETE="complete_bash", COMP_WORDS=words, COMP_CWORD="3")
    assert offered.stdout.split() == [b"exact"]
