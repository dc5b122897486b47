import os
import shutil
from contextlib import asynccontextmanager, suppress
from datetime import datetime

import pytest
from PIL import Image
from textual import events
from textual.worker import WorkerCancelled

from sketchscape import Library
from sketchscape_tui.app.application import SketchscapeApp
from sketchscape_tui.app.keymap import Keymap
from sketchscape_tui.render.look import Look


class User:
    """Textual's Pilot, with the few things that every test here wants of it."""

    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app
        self.search = pilot.app.search

    async def type(self, text):
        """Send characters all at once, as a slow link does, and wait for what they cause."""
        for character in text:
            name = {" ": "space", "\n": "enter", "\t": "tab", "\x1b": "escape"}.get(character)
            self.app.post_message(events.Key(name or character, character))
        await self.settle()

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.settle()

    async def click(self, text, **options):
        """Click on the last place where some text shows."""
        y = max(y for y, row in enumerate(self.rows) if text in row)
        await self.pilot.click(offset=(self.rows[y].index(text), y), **options)
        await self.settle()

    async def settle(self):
        """Wait until no worker is running and no message is on its way."""
        await self.pilot.pause(0)
        while not self.app._exit and self._is_busy():
            with suppress(WorkerCancelled):
                await self.app.workers.wait_for_complete()
            await self.pilot.pause(0)
        await self.pilot.pause(0)

    def _is_busy(self):
        nodes = [
            self.app,
            *(n for s in self.app.screen_stack for n in s.walk_children(with_self=True)),
        ]
        return (
            self.search.results.found is None
            or any(not worker.is_finished for worker in self.app.workers)
            or any(node.message_queue_size for node in nodes)
        )

    @property
    def rows(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(row.rstrip() for row in self.rows) + "\n"

    @property
    def sketch(self):
        return self.search.canvas.editor.sketch

    @property
    def paths(self):
        return [entry.match.path for entry in self.search.results.ranking.entries]

    @property
    def selected(self):
        return self.search.results.ranking.selected.match


@pytest.fixture
def use(own_samples):
    """Opens the app, by default on a private copy of the sample library at 80x24."""

    @asynccontextmanager
    async def opened(library=own_samples, size=(80, 24), look=None, keys=None, **options):
        app = SketchscapeApp(library, look or Look(256), Keymap(keys), **options)
        async with app.run_test(size=size, notifications=True) as pilot:
            user = User(pilot)
            await user.settle()
            yield user
        app.search.finder.close()

    return opened


@pytest.fixture
def empty(tmp_path):
    with Library(tmp_path / "empty") as library:
        yield library


@pytest.fixture(scope="session")
def album_folder(tmp_path_factory, samples_folder):
    """Four photos, of which one is a portrait and one is there three times."""
    folder = tmp_path_factory.mktemp("album").resolve()
    (folder / "trip").mkdir()
    for name, source, year in [
        ("lake.jpg", "lake-sherburne", 2021),
        ("lake copy.jpg", "lake-sherburne", 2021),
        ("trip/lake.jpg", "lake-sherburne", 2021),
        ("trip/[red]\x1b[2J.jpg", "camels", 2019),
        ("trip/tall.jpg", "machu-picchu", 2018),
        ("stupa.jpg", "great-stupa", 2015),
    ]:
        with Image.open(samples_folder / f"{source}.jpg") as image:
            image.resize((200, 300) if "tall" in name else (300, 200)).save(folder / name)
        os.utime(folder / name, (datetime(year, 6, 1, 12).timestamp(),) * 2)
    return folder


@pytest.fixture(scope="session")
def indexed_album(tmp_path_factory, album_folder):
    with Library(tmp_path_factory.mktemp("libraries") / "album") as library:
        library.index(album_folder, jobs=1)
    return library.folder


@pytest.fixture
def album(indexed_album, tmp_path):
    with Library(shutil.copytree(indexed_album, tmp_path / "album-library")) as library:
        yield library
