import numpy as np
import pytest

from sketchscape import Library


def folded(database):
    with Library(database.folder) as library:
        groups = library.fold(library.newest(1000))
    return sorted("".join(sorted(match.path.stem for match in group)) for group in groups)


def grey(level):
    return bytes([level]) * 192


def test_a_burst_is_a_chain_of_similar_frames(database, add):
    for name, level, second in (("a", 100, 0), ("b", 110, 4), ("c", 120, 8), ("d", 130, 14)):
        add(f"/{name}.jpg", taken=f"2020-01-01 12:00:{second:02}", miniature=grey(level))
    add("/x.jpg", taken="2020-01-01 12:00:02", miniature=grey(200))
    add("/y.jpg", taken="2021-01-01 12:00:00", miniature=grey(202))
    assert folded(database) == ["abc", "d", "xy"]


@pytest.mark.parametrize(
    ("taken", "source"),
    [("2020-01-01 12:00", "file time"), ("2020-01-01", "file name"), ("2020-01-01", "folder name")],
)
def test_a_time_that_is_not_the_shutters_makes_no_burst(database, add, taken, source):
    for name, level in (("a", 100), ("b", 110)):
        add(f"/{name}.jpg", taken=taken, date_source=source, miniature=grey(level))
    assert folded(database) == ["a", "b"]


def test_near_copies_are_found_among_many_photos_of_the_same_brightness(database, add):
    random = np.random.default_rng(0)
    pixels = random.integers(5, 250, 192, np.uint8)
    names = [chr(0x4E00 + number) for number in range(150)]
    for name in names:
        look = random.permutation(pixels)
        for folder in ("original", "export"):
            noisy = (look + random.integers(-1, 2, 192)).astype(np.uint8)
            add(f"/{folder}/{name}.jpg", date_source="file time", miniature=noisy.tobytes())
    assert folded(database) == [name * 2 for name in names]
