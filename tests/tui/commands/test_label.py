"""`label`: writing label maps without harming the user's sketches."""

import pytest

from sketchscape import format_sketch, label_photo

pytestmark = pytest.mark.usefixtures("home")


def test_it_writes_maps_and_carries_on_past_a_bad_photo(run, tmp_path):
    done = run("label", "lake.sketch", "photos/horse.jpg", "--out", tmp_path / "maps")
    (written,) = (tmp_path / "maps").iterdir()
    assert b"lake.sketch: not a photo" in done.stderr
    assert written.name == "horse.sketch"
    *rows, stamp = written.read_text().splitlines(keepends=True)
    assert "".join(rows) == format_sketch(label_photo("photos/horse.jpg"))
    assert stamp.startswith("# ")


def test_it_fails_when_it_can_label_nothing(run, tmp_path):
    run("label", "lake.sketch", "missing.jpg", "photos", "--out", tmp_path / "maps", status=1)
    assert not (tmp_path / "maps").exists()


def test_it_replaces_only_what_it_wrote(run, tmp_path):
    photos = ["photos/horse.jpg", "photos/camels.jpg", "mills/windmill-1.jpg"]
    photos += ["mills/windmill-2.jpg", "mills/windmill-3.jpg"]
    command = ["label", *photos, "--out", tmp_path]
    run(*command, "--labeller", "histogram")
    repainted, own, drawn, annotated, unstamped = sorted(tmp_path.glob("*.sketch"))
    repainted.write_text("." + repainted.read_text()[1:])
    drawn.write_text("s\nw\n")
    annotated.write_text(annotated.read_text() + "# the mill at dawn\n")
    unstamped.write_text(format_sketch(label_photo(photos[-1])))
    users = {path: path.read_text() for path in (repainted, drawn, annotated)}

    assert run(*command, status=1).stderr.count(b"--force replaces it") == 3
    assert {path: path.read_text() for path in users} == users
    assert own.read_text().startswith(format_sketch(label_photo(photos[0])))

    assert b"Wrote 5 label maps" in run(*command, "--force").stderr
    assert drawn.read_text().startswith(format_sketch(label_photo(photos[2])))
