"""`basket`: marking photos, and collecting them without harm."""

import json
import shutil

import pytest

pytestmark = pytest.mark.usefixtures("home")


def test_the_basket_is_kept_between_runs(run, home):
    assert b"the basket is empty" in run("basket", "copy", "picks", status=1).stderr
    run("basket", "add", "photos/horse.jpg", "photos/camels.jpg")
    refused = run("basket", "add", "photos/lake-sherburne.jpg", "mills/windmill-1.jpg", status=1)
    assert b"not in the library" in refused.stderr
    horse, camels = bytes(home / "photos/horse.jpg"), bytes(home / "photos/camels.jpg")
    assert run("basket").stdout.splitlines() == [horse, camels]

    run("basket", "remove", "photos/horse.jpg")
    assert run("basket", "list", "-0").stdout == camels + b"\0"
    (listed,) = json.loads(run("basket", "--json").stdout)
    assert listed["path"] == camels.decode()
    assert b"Took 1 photo out" in run("basket", "clear").stderr
    assert not run("basket").stdout


def test_the_library_may_be_named_before_any_command(run, tmp_path):
    run("basket", "add", "photos/horse.jpg")
    for place in range(3):
        arguments = ["basket", "list"]
        arguments[place:place] = ["--library", tmp_path / "library"]
        assert b"horse" in run(*arguments, SKETCHSCAPE_LIBRARY=str(tmp_path / "other")).stdout


def test_copies_and_links_overwrite_nothing(run, home, tmp_path):
    mills = shutil.copytree(home / "mills", tmp_path / "mills")
    run("index", mills)
    run("basket", "add", "photos/horse.jpg", mills / "windmill-1.jpg")
    (picks := tmp_path / "picks").mkdir()
    (picks / "horse.jpg").write_text("mine")
    assert b"Copied 2 photos" in run("basket", "copy", picks).stderr
    assert (picks / "horse.jpg").read_text() == "mine"
    assert (picks / "horse-2.jpg").read_bytes() == (home / "photos/horse.jpg").read_bytes()
    assert b"2 already there" in run("basket", "copy", picks).stderr

    shutil.rmtree(mills)
    assert b"windmill-1.jpg: " in run("basket", "link", tmp_path / "links", status=1).stderr
    assert [link.readlink() for link in (tmp_path / "links").iterdir()] == [
        home / "photos/horse.jpg"
    ]
