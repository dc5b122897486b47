import os
import shutil

import pytest

from sketchscape import Library, parse_layout
from sketchscape.storage import derived

LAKE = parse_layout("blue sky / mountain / water")


def rankings(folder):
    with Library(folder) as library:
        return [
            [(match.path, match.score) for match in library.search(LAKE, 100, matcher)]
            for matcher in ("tolerant", "exact", "proportions")
        ]


def overwrite(path):
    with path.open("r+b") as file:
        file.seek(4000)
        file.write(bytes(100_000))


@pytest.mark.parametrize(
    "damage",
    [os.remove, overwrite, lambda path: os.truncate(path, 5000), lambda path: path.write_text("")],
)
def test_a_damaged_file_is_rebuilt(own_samples, damage):
    expected = rankings(own_samples.folder)
    (path,) = own_samples.folder.glob("derived/*/*.npy")
    whole = path.read_bytes()
    damage(path)
    assert rankings(own_samples.folder) == expected
    own_samples.index()
    (path,) = own_samples.folder.glob("derived/*/*.npy")
    assert path.read_bytes() == whole


def test_arrays_from_another_database_are_not_trusted(own_samples, samples_folder, tmp_path):
    (photos := tmp_path / "photos").mkdir()
    for stem in ("horse", "igloo"):
        shutil.copy(samples_folder / f"{stem}.jpg", photos)
    with Library(tmp_path / "other") as other:
        other.index(photos, jobs=1)
    expected = rankings(own_samples.folder)
    shutil.copytree(other.folder / "derived", own_samples.folder / "derived", dirs_exist_ok=True)
    assert rankings(own_samples.folder) == expected


def test_a_search_works_where_nothing_can_be_saved(own_samples, monkeypatch):
    expected = rankings(own_samples.folder)
    shutil.rmtree(own_samples.folder / "derived")
    (own_samples.folder / "derived").write_text("in the way")
    monkeypatch.setattr(derived, "_MOST_UNSAVED", 0)
    assert rankings(own_samples.folder) == expected


def test_a_restored_database_shows_the_photos_that_were_deleted_since(samples_folder, tmp_path):
    (photos := tmp_path / "photos").mkdir()
    paths = [shutil.copy(path, photos) for path in sorted(samples_folder.glob("*.jpg"))[:5]]
    with Library(tmp_path / "library") as library:
        library.index(photos, jobs=1)
    database, expected = library.folder / "library.db", rankings(library.folder)
    backup = database.read_bytes()
    with Library(library.folder) as library:
        for path in paths[:3]:
            os.remove(path)
        shutil.rmtree(library.folder / "derived")
        library.index()
    database.write_bytes(backup)
    assert rankings(library.folder) == expected
