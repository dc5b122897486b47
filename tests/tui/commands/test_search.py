"""`search`: what it prints, and what it refuses."""

import json

import pytest

pytestmark = pytest.mark.usefixtures("home")


def test_json_has_a_line_for_each_query_in_order(run, home):
    lines = run("search", "lake.sketch", "./lake.sketch", "--json").stdout.splitlines()
    first, second = map(json.loads, lines)
    assert (first["query"], second["query"]) == ("lake.sketch", "./lake.sketch")
    paths = [result["path"] for result in first["results"]]
    assert paths[0] == str(home / "photos/lake-sherburne.jpg")
    assert sorted(paths) == sorted(map(str, (home / "photos").iterdir()))


def test_a_pipe_gets_exact_paths(run, home):
    horse = home / "photos/horse.jpg"
    assert run("search", "--like", "photos/horse.jpg", "--top", "1").stdout == b"%s\n" % bytes(
        horse
    )
    paths = run("search", "--mix", "water=40", "-0").stdout.split(b"\0")
    assert sorted(paths) == [b"", *sorted(map(bytes, (home / "photos").iterdir()))]


def test_a_terminal_gets_thumbnails_and_harmless_names(on_a_terminal):
    with on_a_terminal("search", "--layout", "sky / water") as (_, _, read_until):
        screen = read_until()
    assert {"▄", "▀"} & set(screen.decode())
    assert rb"-[bold]caf\xe9\n\x1b[31m.jpg" in screen


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("search lake.sketch ragged.sketch", "ragged.sketch: line 2: the row has 2 cells"),
        ("search lake.sketch blank.sketch", "blank.sketch: the sketch is empty"),
        ("search missing.sketch", "missing.sketch: No such file"),
        ("search photos/horse.jpg", "horse.jpg: a photo, not a sketch; put --like"),
        ("search IMG_0001.JPG", "IMG_0001.JPG: a photo, not a sketch"),
        ("search lake.skech", "lake.skech: no such file; to search for it as words, use --about"),
        ("search mills/lake", "mills/lake: no such file"),
        ("search /no/such/lake", "/no/such/lake: no such file"),
        ("search photos/", "photos/: a folder, not a sketch; put --folder"),
        ("search a red kayak", "run 'sketchscape index --words'"),
        ("search lake.sketch --library library/library.db", "library.db: not a folder"),
        ("search --layout sky/watr", "did you mean 'water'"),
        ("search --like lake.sketch", "lake.sketch: not a photo"),
        ("search lake.sketch --folder ~nobody-here", "no such folder in the library"),
        ("search lake.sketch --library nowhere", "no photos yet"),
    ],
)
def test_bad_input_gets_one_line_and_no_results(run, arguments, message):
    done = run(*arguments.split(), status=1)
    (line,) = done.stderr.decode().splitlines()
    assert message in line
    assert not done.stdout


@pytest.mark.parametrize(
    "arguments", ["", "--mix sky=1 --matcher exact", "lake.sketch --top 0", "lake.sketch --since today"]
)
def test_wrong_usage_exits_with_2(run, arguments):
    assert b"Usage:" in run("search", *arguments.split(), status=2).stderr


@pytest.mark.parametrize("arguments", ["--help", "search lake.sketch"])
def test_a_search_loads_no_model_and_no_app(run, arguments):
    imports = run(*arguments.split(), PYTHONPROFILEIMPORTTIME="1").stderr.decode()
    packages = {line.split("|")[-1].strip().split(".")[0] for line in imports.splitlines()}
    assert "numpy" in packages
    assert not packages & {"textual", "onnxruntime", "PIL", "scipy", "skimage", "sklearn"}
