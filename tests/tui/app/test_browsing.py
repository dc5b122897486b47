import os
import re
import shutil
import socket

import pytest
from PIL import Image

from sketchscape import Sketch, parse_layout

LAKE = parse_layout("sky / mountain / water")


async def test_scrolling_reaches_the_end_of_the_ranking(use, own_samples):
    bursts = own_samples.fold(own_samples.search(LAKE, len(own_samples)))
    async with use(sketch=LAKE) as user:
        await user.type("\tjl")
        assert user.selected == bursts[3][0]
        for _ in range(3):
            await user.press("end")
        assert user.paths == [burst[0].path for burst in bursts]
        assert f"{len(bursts)} " in user.rows[8] + user.rows[16]


async def test_copies_fold_into_one_tile_that_opens(use, album):
    async with use(album) as user:
        assert len(user.paths) == 4
        assert " +2 " in user.text
        await user.type("\tbl")
        assert len(user.paths) == 6
        assert " 2/3" in user.text
        await user.type("b")
        assert user.selected.path == user.paths[0]
        assert len(user.paths) == 4


async def test_names_are_shown_as_harmless_text(use, album):
    async with use(album, size=(120, 40)) as user:
        for keys in ("", "\tlc", " "):
            await user.type(keys)
            assert "[red]\\x1b[2J" in user.text
            assert "\x1b" not in user.text


async def test_the_preview_gives_the_facts_and_says_why(use, album, album_folder):
    async with use(album, size=(120, 40), sketch=LAKE) as user:
        await user.type("\t ")
        assert user.selected.path.name in user.text
        assert "1 June 2021, 12:00 · 300\N{MULTIPLICATION SIGN}200" in user.text
        await user.type("w")
        water = album.found(LAKE.legend.named("water"), user.selected.photo)
        assert "Where they agree" in user.text
        assert f"water {water[LAKE.labels == 2].mean():.0%}" in user.text
        await user.type("l")
        assert user.app.screen.loaded.photo.path == user.paths[1]


@pytest.mark.parametrize("words", ["red / blue", "red sky / blue water"])
async def test_the_preview_says_where_colours_agree(use, empty, tmp_path, words):
    (folder := tmp_path / "photos").mkdir()
    flag = Image.new("RGB", (300, 200), "#208020")
    flag.paste("#c01818", (0, 0, 300, 100))
    flag.save(folder / "flag.png")
    empty.index(folder, jobs=1)
    async with use(empty, size=(120, 40), sketch=parse_layout(words)) as user:
        await user.type("\t w")
        assert re.search(r"red (9\d|100)% .* blue 0%", user.text)
        assert user.app.screen.loaded.why.differs[32:].all()
        assert "!!!" in user.text


async def test_the_preview_makes_do_without_the_original(use, empty, album_folder, tmp_path):
    folder = shutil.copytree(album_folder / "trip", tmp_path / "unplugged")
    empty.index(folder, jobs=1)
    shutil.rmtree(folder)
    async with use(empty) as user:
        await user.type("\t ")
        assert "original out of reach" in user.text
        assert "▀" in user.text


@pytest.mark.parametrize("keys", ["\tlm", "\tl m"])
async def test_more_like_this_loads_the_label_map_for_editing(use, own_samples, keys):
    async with use() as user:
        photo = own_samples.photo(user.paths[1])
        await user.type(keys)
        assert user.sketch == Sketch(own_samples.label_map(photo))
        await user.type("U")
        assert user.sketch.is_blank


async def test_a_double_click_previews(use):
    async with use() as user:
        await user.click_at(70, 12, times=2)
        await user.settle()
        assert user.app.screen.loaded.photo.path == user.paths[3]


async def test_a_pick_is_remembered_shown_and_can_be_forgotten(use):
    async with use(sketch=LAKE) as user:
        path = user.paths[1]
        await user.type("\tl\n")
    assert user.app.return_value.paths == [path]
    async with use() as user:
        assert "★" in user.text
        await user.type("\t" + "l" * user.paths.index(path) + "u")
        assert "★" in user.text
        await user.type("y\n")
        assert "★" not in user.text


async def test_a_marked_photo_is_remembered_for_the_sketch_that_found_it(use, own_samples):
    async with use(sketch=LAKE) as user:
        photo = user.selected.photo
        await user.type("\tx/building\n")
        await user.type("\n")
    assert own_samples.forget(photo, parse_layout("building")) == 0
    assert own_samples.forget(photo, LAKE) == 1


async def test_marked_photos_are_copied_and_picked_together(use, monkeypatch):
    monkeypatch.delenv("TMUX", raising=False)
    monkeypatch.setenv("SSH_CONNECTION", "127.0.0.1 1 127.0.0.1 22")
    async with use() as user:
        paths = user.paths[0], user.paths[2]
        await user.type("\txjxlxxc")
        assert user.app.clipboard.splitlines() == [f"{socket.gethostname()}:{p}" for p in paths]
        await user.type("\n")
    assert user.app.return_value.paths == list(paths)


async def test_the_desktop_viewer_and_tmux_are_given_the_path(use, tmp_path, monkeypatch):
    os.mkfifo(tmp_path / "opened")
    scripts = {
        "xdg-open": 'echo "$1" > opened',
        "open": 'echo "$1" > opened',
        "tmux": "cat > copied",
    }
    for name, script in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("DISPLAY", "none")
    monkeypatch.setenv("TMUX", "none")
    monkeypatch.delenv("SSH_CONNECTION", raising=False)
    async with use() as user:
        await user.type("\tco")
        assert (tmp_path / "copied").read_text() == str(user.paths[0])
        assert (tmp_path / "opened").read_text() == f"{user.paths[0]}\n"
