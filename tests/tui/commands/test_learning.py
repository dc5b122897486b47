"""`remember`, `forget`, and the commands for taught labels."""

import json

import pytest

pytestmark = pytest.mark.usefixtures("home")


def test_a_find_is_remembered_and_forgotten(run, ranking):
    run("remember", "lake.sketch", "photos/horse.jpg")
    best = json.loads(run("search", "lake.sketch", "--json").stdout)["results"][0]
    assert best["path"].endswith("horse.jpg")
    assert best["remembered"]
    run("forget", "photos/horse.jpg")
    assert ranking("lake.sketch")[0] == "lake-sherburne"


def test_a_label_is_taught_renamed_and_removed_only_with_consent(run, ranking, on_a_terminal):
    run("teach", "mill", "--with", "mills")
    run("rename", "mill", "windmill")
    run("index", "mills")
    assert "windmill" in ranking("--layout", "windmill")[0]

    assert b"Would remove windmill and its 3 examples" in run("unteach", "windmill", "-n").stderr
    with on_a_terminal("unteach", "windmill") as (process, keyboard, read_until):
        assert b"Remove windmill and its 3 examples?" in read_until(b"[y/N]")
        keyboard.write(b"\n")
        read_until()
        assert process.wait() == 1
    assert b"1  windmill        taught from 3 photos" in run("labels").stdout

    with on_a_terminal("unteach", "windmill", "--yes") as (_, _, read_until):
        assert b"Removed windmill" in read_until()
    assert b"windmill" not in run("labels").stdout
