"""Recognising a removed or excluded directory after it was renamed, moved or copied.

Nothing may be written into the user's folders, so a directory is known by its inode and by a
sample of its photos' names and sizes. The library keeps only hashes of those.
"""

import math
import os
import sqlite3
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeVar

import xxhash

from sketchscape.indexing.excludes import literal
from sketchscape.indexing.filesystem import is_link
from sketchscape.indexing.ignored import is_ignored, is_photo
from sketchscape.storage import excludes, folders
from sketchscape.storage.excludes import HiddenDirectory
from sketchscape.storage.folders import FileState
from sketchscape.storage.places import composed, lineage, rebased

T = TypeVar("T")

_SAMPLE = 32
_MOST_ENTRIES = 5000
"""No more of a tree is listed, since people also exclude a tree for being vast."""


class _File(NamedTuple):
    path: bytes
    size: int
    inode: int

    @property
    def name(self) -> bytes:
        return os.path.basename(self.path)

    @property
    def mark(self) -> int:
        return _hash(self.name, self.size)


class HiddenDirectories:
    """Those that a library knows, and those that a walk comes upon."""

    def __init__(self, db: sqlite3.Connection, *, follow: bool = True) -> None:
        self._db = db
        self._stored = {hidden.path: hidden for hidden in excludes.load_hidden(db)}
        # These three say cheaply which directories are worth a closer look.
        self._by_inode: defaultdict[int | None, list[bytes]] = defaultdict(list)
        self._by_name: defaultdict[str, list[bytes]] = defaultdict(list)
        self._by_entry: defaultdict[int, list[bytes]] = defaultdict(list)
        for path, hidden in self._stored.items() if follow else ():
            if hidden.sample:
                self._by_inode[hidden.inode].append(path)
                self._by_name[_name(path)].append(path)
                for entry in {entry for entry, _ in hidden.sample}:
                    self._by_entry[entry].append(path)
        self.paths = set(self._stored)
        """Real paths, to which no link may lead."""
        self.recognised: dict[bytes, bytes] = {}
        """Those that were found under a new path, each with its indexed folder."""
        self._sampled: list[HiddenDirectory] = []
        self._moved_away: list[bytes] = []

    def note(self, real: bytes, folder: bytes) -> None:
        """Take a sample of an excluded directory, unless it is as it was."""
        self.paths.add(real)
        with suppress(OSError):
            state, stored = FileState.of(os.stat(real)), self._stored.get(real)
            if stored and stored.stamp == state.stamp and stored.sample:
                return
            if stored and stored.folder == real:  # A removed top folder is kept only from links.
                return
            photos = _photos_below(real)
            sample = _sample(real, _with_sizes(_spread(photos)))
            # An empty one may be a mount point without its disk.
            if sample or not stored:
                identity = real, folder, state.stamp, state.inode, len(photos)
                is_settled = bool(stored and stored.is_settled)
                self._sampled.append(HiddenDirectory(*identity, is_settled, sample))

    def recognise(self, path: bytes, folder: bytes, inode: int, entries: Iterable[bytes]) -> bool:
        """Whether a directory of an indexed folder is a hidden one under another path."""
        if not self._by_name:
            return False
        suspects = set(self._by_inode.get(inode, ()))
        is_new = path not in self._indexed
        if is_new:
            suspects.update(self._by_name.get(_name(path), ()))
            for entry in entries:
                suspects.update(self._by_entry.get(_hash(entry), ()))
        files = {file.mark: file for file in _with_sizes(_photos_below(path))} if suspects else {}
        for hidden in map(self._stored.__getitem__, sorted(suspects)):
            shared = [files[mark] for _, mark in hidden.sample if mark in files]
            if shared and (
                self._is_renamed(hidden, path, inode, shared)
                or (is_new and self._is_copy(hidden, path, len(files), shared))
            ):
                if _is_gone(hidden):
                    self._moved_away.append(hidden.path)
                self.recognised[path] = folder
                self.note(os.path.realpath(path), folder)
                return True
        return False

    @property
    def has_news(self) -> bool:
        return bool(self._sampled or self.recognised)

    def store(self, db: sqlite3.Connection) -> None:
        """Keep the new samples, and exclude the directories that were recognised."""
        for path in self._moved_away:
            excludes.delete_hidden(db, path)
        for hidden in self._sampled:
            excludes.put_hidden(db, hidden)
        for path, folder in self.recognised.items():
            excludes.add_patterns(db, folder, [literal(path)])

    def _is_renamed(
        self, hidden: HiddenDirectory, path: bytes, inode: int, shared: list[_File]
    ) -> bool:
        """A deleted backup's inode may pass to a directory into which the originals then move."""
        if inode != hidden.inode or (path in self._indexed and not _is_gone(hidden)):
            return False
        listed = {(file.inode, file.size) for file in self._listed_like(shared)}
        return any((file.inode, file.size) not in listed for file in shared)

    def _is_copy(
        self, hidden: HiddenDirectory, path: bytes, photos: int, shared: list[_File]
    ) -> bool:
        """People exclude backups too, so the same photos alone do not make a directory hidden."""
        is_namesake = _name(path) == _name(hidden.path)
        if _is_gone(hidden):
            is_likely = is_namesake or photos <= 2 * hidden.photos
        else:  # A backup's original is told by being in the library, so the run must have ended.
            is_likely = is_namesake and hidden.is_settled
        if not is_likely or 2 * len(shared) < len(hidden.sample):
            return False
        listed = {(file.name, file.size) for file in self._listed_like(shared)}
        return any((file.name, file.size) not in listed for file in shared)

    def _listed_like(self, files: list[_File]) -> list[folders.StoredFile]:
        return folders.files_of_sizes(self._db, [file.size for file in files])

    @cached_property
    def _indexed(self) -> set[bytes]:
        """The directories in or below which the library has files."""
        return {place for path in folders.anchors(self._db) for place in lineage(path)}


def as_removed(path: bytes, folder: bytes, files: Sequence[folders.StoredFile]) -> HiddenDirectory:
    """Describe a directory from the library's own rows, since it may be offline."""
    inode = None
    with suppress(OSError):
        inode = FileState.of(os.stat(path)).inode
    chosen = [_File(file.path, file.size, file.inode) for file in _spread(files)]
    identity = os.path.realpath(path), folder, None, inode, len(files)
    return HiddenDirectory(*identity, is_settled=True, sample=_sample(path, chosen))


def _is_gone(hidden: HiddenDirectory) -> bool:
    return not os.path.isdir(hidden.path)


def _photos_below(directory: bytes) -> list[bytes]:
    entries = islice(_entries_below(directory), _MOST_ENTRIES)
    return [entry.path for entry in entries if is_photo(entry.name)]


def _entries_below(directory: bytes) -> Iterator[os.DirEntry[bytes]]:
    """Breadth first and by name, so that a copy gives the same ones first."""
    queue = deque([directory])
    while queue:
        with suppress(OSError), os.scandir(queue.popleft()) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                yield entry
                if entry.is_dir() and not is_link(entry) and not is_ignored(entry.path):
                    queue.append(entry.path)


def _spread(items: Sequence[T]) -> Sequence[T]:
    return items[:: math.ceil(len(items) / _SAMPLE) or 1]


def _with_sizes(paths: Iterable[bytes]) -> Iterator[_File]:
    for path in paths:
        with suppress(OSError):
            state = FileState.of(os.stat(path))
            yield _File(path, state.size, state.inode)


def _sample(directory: bytes, files: Iterable[_File]) -> list[tuple[int, int]]:
    separator = os.fsencode(os.sep)
    return [
        (_hash(rebased(file.path, directory, b"").split(separator)[0]), file.mark) for file in files
    ]


def _name(path: bytes) -> str:
    return composed(os.path.basename(path)).casefold()


def _hash(name: bytes, size: int = 0) -> int:
    return xxhash.xxh3_64_intdigest(os.fsencode(composed(name)), size)
