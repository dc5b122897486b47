import asyncio
import threading

from sketchscape import Library, parse_layout, parse_mix
from sketchscape_tui.app.application import SketchscapeApp
from sketchscape_tui.app.keys.keymap import Keymap
from sketchscape_tui.app.workers.threads import running_threads
from sketchscape_tui.terminal.capabilities import TerminalCapabilities

LAKE = parse_layout("sky / mountain / water")


async def test_an_empty_library_shows_the_samples_and_stays_empty(use, empty, samples):
    async with use(empty) as user:
        assert f"{len(samples)} sample photos · A adds your folder" in user.text
        assert user.paths[0] == samples.newest()[0].path
    assert empty.is_empty


async def test_quitting_stops_the_indexing_of_the_samples(empty, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    index, has_begun, has_quit = Library.index, threading.Event(), threading.Event()

    def index_after_quitting(*arguments, **options):
        has_begun.set()
        has_quit.wait()
        reports.append(index(*arguments, **options))

    reports = []
    monkeypatch.setattr(Library, "index", index_after_quitting)
    app = SketchscapeApp(empty, TerminalCapabilities(256), Keymap())
    async with app.run_test():
        await asyncio.to_thread(has_begun.wait)
    has_quit.set()
    for thread in running_threads():
        await asyncio.to_thread(thread.join)
    assert [(report.stopped, report.labelled) for report in reports] == [(True, 0)]


async def test_a_folder_is_added_from_inside(use, empty, album_folder):
    async with use(empty) as user:
        await user.type("A/no/such/folder\n")
        assert "no such folder" in user.text
        await user.type(f"\x1bA'{album_folder}'\n")
        assert "6 photos" in user.text
        assert {path.name for path in user.paths} >= {"stupa.jpg", "tall.jpg"}


async def test_a_folder_given_at_the_start_is_indexed_and_alone_searched(use, album_folder):
    async with use(folder=album_folder / "trip") as user:
        assert [path.parent for path in user.paths] == [album_folder / "trip"] * 3


async def test_photos_indexed_by_another_program_appear(use, empty, album_folder):
    async with use(empty) as user:
        with Library(empty.folder) as other:
            other.index(album_folder, jobs=1)
        user.session.searcher.follow_library()
        await user.settle()
        assert "6 photos" in user.text


async def test_a_mix_is_searched_until_the_sketch_changes(use, own_samples):
    async with use() as user:
        await user.type("/water")
        await user.type("=40,sky=50\nt")
        assert "water 40%, sky 50%" in user.rows[-2]
        assert user.paths[0] == own_samples.search(parse_mix("water=40,sky=50"))[0].path
        await user.type("X")
        assert "Newest" in user.rows[0]


async def test_filters_by_shape_date_and_folder(use, album, album_folder):
    async with use(album) as user:
        await user.type("\tpp")
        assert [path.name for path in user.paths] == ["tall.jpg"]
        await user.type("d2015\n")
        assert "No photo passes the filters." in user.text
        await user.type("rd2020..2010\n")
        assert "is after the last" in user.text
        await user.type("\x1bd..2018-06\n")
        assert [path.name for path in user.paths] == ["tall.jpg", "stupa.jpg"]
        await user.type(f"f{album_folder}/tr\t\n")
        assert user.paths == [album_folder / "trip/tall.jpg"]


async def test_the_query_line_gives_dates_as_they_were_typed(use, album):
    async with use(album, sketch=LAKE) as user:
        await user.type("\t")
        for days in ("2019-06..2021", "2019", "2020-02", "..2015", "2019-06-21..2021-12-01"):
            await user.type(f"d{days}\n")
            assert f" {days} 2\N{MULTIPLICATION SIGN}" in user.rows[-2]
