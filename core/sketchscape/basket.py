"""The photos that the user has marked, and collecting them in a folder."""

import filecmp
import os
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from sketchscape.atomic import atomic_write
from sketchscape.errors import LibraryError
from sketchscape.results import Photo
from sketchscape.storage import basket
from sketchscape.storage.database import Database

_MOST_NAME_BYTES = 255


@dataclass
class Export:
    """What `Basket.copy_to` did."""

    written: list[Path] = field(default_factory=list)
    """The new copies or links."""
    present: list[Path] = field(default_factory=list)
    """The files that were in the folder already."""
    failed: list[tuple[Path, str]] = field(default_factory=list)
    """The photos that are not in the folder, each with the cause."""
    stopped: bool = False


class Basket:
    """The marked photos, in the order of marking. They are kept in the library across runs."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def photos(self) -> list[Photo]:
        with self._database.reading() as db:
            return basket.marked(db)

    def __iter__(self) -> Iterator[Photo]:
        return iter(self.photos())

    def __len__(self) -> int:
        return len(self.photos())

    def __contains__(self, photo: Photo) -> bool:
        with self._database.reading() as db:
            return basket.is_marked(db, photo)

    def add(self, *photos: Photo) -> None:
        """Mark some photos. One that is marked already keeps its place."""
        with self._database.writing(revise=False) as db:
            basket.mark(db, photos)

    def remove(self, *photos: Photo) -> None:
        with self._database.writing(revise=False) as db:
            basket.unmark(db, photos)

    def clear(self) -> None:
        if self._database.path.exists():
            with self._database.writing(revise=False) as db:
                basket.clear(db)

    def copy_to(
        self,
        folder: str | os.PathLike[str],
        *,
        link: bool = False,
        on_progress: Callable[[int, int], None] | None = None,
        stop: threading.Event | None = None,
    ) -> Export:
        """Copy the photos into a folder, which is made if need be, or link to them from there.

        No file is ever overwritten. If another file has a photo's name, the photo gets a number,
        as in IMG_0412-2.jpg. A photo that is there already is skipped, so a second run carries on
        where the first one ended. `on_progress` takes the number done and the total.
        """
        export, photos = Export(), self.photos()
        if not os.fspath(folder):  # An unset shell variable must not mean the current folder.
            raise LibraryError("a folder's name cannot be empty")
        target = Path(os.path.expanduser(folder))
        try:
            if photos:
                target.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = "not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise LibraryError(f"{target}: {cause}") from error
        for done, photo in enumerate(photos):
            if on_progress:
                on_progress(done, len(photos))
            if stop and stop.is_set():
                export.stopped = True
                break
            try:
                path, is_new = _collect(photo.path, target, link)
                (export.written if is_new else export.present).append(path)
            except OSError as error:
                is_away = photo.offline and isinstance(error, FileNotFoundError)
                cause = "offline" if is_away else error.strerror or str(error)
                export.failed.append((photo.path, cause))
        return export


def _collect(source: Path, folder: Path, link: bool) -> tuple[Path, bool]:
    """Put a file in a folder under the first name that is free. Say where, and if it is new."""
    source.stat()  # A link to nothing would be no use.
    numbers = count(1)
    while True:
        path = folder / _numbered(source, next(numbers))
        try:
            if link:
                path.symlink_to(source)
            else:
                _copy(source, path)
        except FileExistsError:
            # A link is no copy, since it dies with the original.
            could_be_it = path.is_file() and (link or not path.is_symlink())
            if could_be_it and (path.samefile(source) or filecmp.cmp(source, path, shallow=False)):
                return path, False
        else:
            return path, True


def _numbered(source: Path, number: int) -> str:
    """The name for a file, shortened if its number would make it too long.

    >>> _numbered(Path("a/IMG_0412.jpg"), 1), _numbered(Path("a/IMG_0412.jpg"), 2)
    ('IMG_0412.jpg', 'IMG_0412-2.jpg')
    """
    if number == 1:
        return source.name
    stem, ending = source.stem, f"-{number}{source.suffix}"
    while stem and len(os.fsencode(stem + ending)) > _MOST_NAME_BYTES:
        stem = stem[:-1]
    return stem + ending


def _copy(source: Path, path: Path) -> None:
    """Copy a file with its times, whole or not at all. Raises FileExistsError for a taken name."""
    with source.open("rb") as original:
        status = os.fstat(original.fileno())
        # A private photo's copy is private too.
        with atomic_write(path, status.st_mode & 0o666 | 0o600, replace=False) as copy:
            shutil.copyfileobj(original, copy)
    with suppress(OSError):  # Not every file system lets times be set.
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
