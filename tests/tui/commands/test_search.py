"""The searching and learning commands, run as a user runs them."""

import json
import os
import pty
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest

from sketchscape import format_sketch, label_photo

AWKWARD = os.fsdecode(b"-[bold]caf\xe9\n\x1b[31m.jpg")
COMMAND = [sys.executable, "-m", "sketchscape_tui"]
FOLDERS = {"photos": "lake-sherburne horse camels", "mills": "windmill-1 windmill-2 windmill-3"}


@pytest.fixture(scope="module")
def home(samples_folder, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    for folder, stems in FOLDERS.items():
        (home / folder).mkdir()
        for stem in stems.split():
            shutil.copy(samples_folder / f"{stem}.jpg", home / folder)
    shutil.copy(samples_folder / "igloo.jpg", home / "photos" / AWKWARD)
    (home / "lake.sketch").write_text("s\nm\nw\n")
    (home / "ragged.sketch").write_text("sss\nmm\n")
    (home / "blank.sketch").write_text("..\n")
    subprocess.run([*COMMAND, "--library", "library", "index", "photos"], cwd=home, check=True)
    return home


@pytest.fixture
def run(home, monkeypatch):
    monkeypatch.setenv("SKETCHSCAPE_LIBRARY", str(home / "library"))

    def run(*arguments, status=0, **variables):
        done = subprocess.run(
            [*COMMAND, *arguments], cwd=home, env=os.environ | variables, capture_output=True
        )
        assert done.returncode == status, done.stderr
        return done

    return run


def test_json_has_a_line_for_each_query_in_order(run, home):
    lines = run("search", "lake.sketch", "./lake.sketch", "--json").stdout.splitlines()
    first, second = map(json.loads, lines)
    assert (first["query"], second["query"]) == ("lake.sketch", "./lake.sketch")
    assert first["results"][0].keys() == {"path", "score"}
    paths = [result["path"] for result in first["results"]]
    assert paths[0] == str(home / "photos/lake-sherburne.jpg")
    assert str(home / "photos" / AWKWARD) in paths


def test_a_pipe_gets_exact_paths(run, home):
    horse = home / "photos/horse.jpg"
    assert run("search", "--like", "photos/horse.jpg", "--top", "1").stdout == b"%s\n" % bytes(
        horse
    )
    paths = run("search", "--mix", "water=40", "-0").stdout.split(b"\0")
    assert sorted(paths) == [b"", *sorted(map(bytes, (home / "photos").iterdir()))]


def test_a_terminal_gets_thumbnails_and_harmless_names(home):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
    command = [*COMMAND, "search", "--layout", "sky / water", "--library", home / "library"]
    screen = b""
    with subprocess.Popen(command, stdout=theirs, env=environment), suppress(OSError):
        os.close(theirs)
        while chunk := os.read(ours, 65536):
            screen += chunk
    os.close(ours)
    assert {"▄", "▀"} & set(screen.decode())
    assert rb"-[bold]caf\xe9\n\x1b[31m.jpg" in screen


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("search lake.sketch ragged.sketch", "ragged.sketch: line 2: the row has 2 cells"),
        ("search lake.sketch blank.sketch", "blank.sketch: the sketch is empty"),
        ("search missing.sketch", "missing.sketch: No such file"),
        ("search photos/horse.jpg", "horse.jpg: a photo, not a sketch; put --like"),
        ("search lake.sketch --library library/library.db", "library.db: not a folder"),
        ("search --layout sky/watr", "did you mean 'water'"),
        ("search --like lake.sketch", "lake.sketch: not a photo"),
        ("search lake.sketch --folder ~nobody-here", "no such folder in the library"),
        ("search lake.sketch --library nowhere", "no photos yet"),
        ("label photos/horse.jpg mills/horse.png --out maps", "would both be written"),
        ("label photos/horse.jpg --out lake.sketch", "lake.sketch: File exists"),
        ("remember lake.sketch mills/windmill-1.jpg", "not in the library"),
        ("unteach sky", "sky is built in"),
        ("evaluate nowhere", "no such folder"),
    ],
)
def test_bad_input_gets_one_line_and_no_results(run, arguments, message):
    done = run(*arguments.split(), status=1)
    (line,) = done.stderr.decode().splitlines()
    assert message in line
    assert not done.stdout


@pytest.mark.parametrize(
    "arguments", ["", "lake.sketch --mix sky=1", "lake.sketch --top 0", "lake.sketch --since today"]
)
def test_wrong_usage_exits_with_2(run, arguments):
    assert b"Usage:" in run("search", *arguments.split(), status=2).stderr


def test_label_writes_maps_and_carries_on_past_a_bad_photo(run, home, tmp_path):
    done = run("label", "lake.sketch", "photos/horse.jpg", "--out", tmp_path / "maps")
    (written,) = (tmp_path / "maps").iterdir()
    assert b"lake.sketch: not a photo" in done.stderr
    assert written.name == "horse.sketch"
    assert [len(row) for row in written.read_text().splitlines()] == [64] * 64
    assert written.read_text() == format_sketch(label_photo(home / "photos/horse.jpg"))


def test_remembering_and_teaching(run, home, tmp_path):
    library = ("--library", shutil.copytree(home / "library", tmp_path / "library"))

    def best(*query):
        result = json.loads(run("search", *query, "--json", *library).stdout)["results"][0]
        return os.path.basename(result["path"]), result.get("remembered", False)

    run("remember", "lake.sketch", "photos/horse.jpg", *library)
    assert best("lake.sketch") == ("horse.jpg", True)
    run("forget", "photos/horse.jpg", *library)
    assert best("lake.sketch") == ("lake-sherburne.jpg", False)
    run("teach", "mill", "--with", "mills", *library)
    run("rename", "mill", "windmill", *library)
    assert b"1  windmill        taught from 3 photos" in run("labels", *library).stdout
    run("index", "mills", *library)
    assert "windmill" in best("--layout", "windmill")[0]
    run("unteach", "windmill", *library)
    assert b"windmill" not in run("labels", *library).stdout


@pytest.mark.parametrize("arguments", ["--help", "search lake.sketch"])
def test_a_search_loads_no_model_and_no_app(run, arguments):
    imports = run(*arguments.split(), PYTHONPROFILEIMPORTTIME="1").stderr.decode()
    packages = {line.split("|")[-1].strip().split(".")[0] for line in imports.splitlines()}
    assert "numpy" in packages
    assert not packages & {"textual", "onnxruntime", "PIL", "scipy", "skimage", "sklearn"}


def test_version_and_completion(run):
    assert run("--version").stdout.startswith(b"sketchscape 0.")
    words = "sketchscape search --matcher ex"
    offered = run(_SKETCHSCAPE_COMPLETE="complete_bash", COMP_WORDS=words, COMP_CWORD="3")
    assert offered.stdout.split() == [b"exact"]
