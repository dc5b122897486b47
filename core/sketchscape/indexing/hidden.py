"""Recognising what was removed or excluded after it was renamed, moved or copied.

Nothing may be written into the user's folders, so a directory is known by its inode and by a
sample of its photos' names and sizes. The library keeps only hashes of those. A photo that an
exclude names is described as a directory that holds only that photo.
"""

import math
import os
import sqlite3
from collections import defaultdict, deque
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple, TypeVar

import xxhash

from sketchscape.indexing.excludes import literal
from sketchscape.indexing.filesystem import is_link
from sketchscape.indexing.ignored import is_ignored, is_photo
from sketchscape.pictures.names import match_partners
from sketchscape.storage import excludes, folders
from sketchscape.storage.excludes import HiddenDirectory
from sketchscape.storage.folders import FileState
from sketchscape.storage.paths import composed, lineage, nearest, rebased

T = TypeVar("T")

_SAMPLE = 32
_MOST_ENTRIES = 5000
"""No more of a tree is listed, since people also exclude a tree for being vast."""
_ITSELF = xxhash.xxh3_64_intdigest(b"")
"""In the sample of a single photo, this stands for the entry that leads to it."""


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
        self._files: list[HiddenDirectory] = []
        for path, hidden in self._stored.items() if follow else ():
            if hidden.sample and hidden.sample[0][0] == _ITSELF:
                self._files.append(hidden)
            elif hidden.sample:
                if hidden.inode:  # Some network drives give 0 for all.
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
        """Take a sample of an excluded directory or photo, and keep it if it is new."""
        self.paths.add(real)
        stored = self._stored.get(real)
        if stored and stored.folder == real:  # A removed top folder is kept only from links.
            return
        with suppress(OSError):
            inode = FileState.of(os.stat(real)).inode
            photos = _photos_below(real) if os.path.isdir(real) else [real]
            sample = _sample(real, _with_sizes(_spread(photos)))
            is_settled = bool(stored and stored.is_settled)
            hidden = HiddenDirectory(real, folder, inode, len(photos), is_settled, sample)
            # An empty one may be a mount point without its disk.
            if hidden != stored and (sample or not stored):
                self._sampled.append(hidden)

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
        files = list(_with_sizes(_photos_below(path))) if suspects else []
        for hidden in map(self._stored.__getitem__, sorted(suspects)):
            marks = {mark for _, mark in hidden.sample}
            shared = [file for file in files if file.mark in marks]
            has_inode = hidden.path in self._by_inode.get(inode, ())
            is_renamed = has_inode and (is_new or _is_gone(hidden))
            is_copy = is_new and _is_like(hidden, path, files)
            if shared and (is_renamed or is_copy) and not self._are_listed(shared, is_renamed):
                self._follow(hidden, path, folder)
                return True
        return False

    def recognise_photos(self, paths: Iterable[bytes], known: Container[bytes]) -> None:
        """Look among some new files of the `known` folders for excluded photos that have gone."""
        gone = list(filter(_is_gone, self._files))
        by_inode = {hidden.inode: hidden for hidden in gone if hidden.inode}
        by_mark = {hidden.sample[0][1]: hidden for hidden in gone}
        for file in _with_sizes(paths) if gone else ():
            hidden = by_inode.get(file.inode) or by_mark.get(file.mark)
            if hidden and (folder := nearest(file.path, known)):
                has_size = hidden.sample[0][1] == file._replace(path=hidden.path).mark
                if has_size and not self._are_listed([file], file.inode == hidden.inode):
                    self._follow(hidden, file.path, folder)

    @property
    def has_news(self) -> bool:
        return bool(self._sampled or self.recognised)

    def store(self, db: sqlite3.Connection) -> None:
        """Keep the new samples, and exclude what was recognised."""
        for path in self._moved_away:
            excludes.delete_hidden(db, path)
        for hidden in self._sampled:
            excludes.put_hidden(db, hidden)
        for path, folder in self.recognised.items():
            excludes.add_patterns(db, folder, [literal(path)])

    def _follow(self, hidden: HiddenDirectory, path: bytes, folder: bytes) -> None:
        if _is_gone(hidden):
            self._moved_away.append(hidden.path)
        self.recognised[path] = folder
        self.note(os.path.realpath(path), folder)

    def _are_listed(self, files: list[_File], is_renamed: bool) -> bool:
        """Whether some files are the library's own photos, of which a backup was excluded.

        Most of them are the very same files. Or, unless the directory has the hidden one's inode,
        all have a listed file's name and size, as they do after a move from another disk.
        """
        listed = folders.files_of_sizes(self._db, [file.size for file in files])
        by_inode = {(file.inode, file.size) for file in listed}
        by_name = {(file.name, file.size) for file in listed}
        if 2 * sum((file.inode, file.size) in by_inode for file in files) > len(files):
            return True
        return not is_renamed and all((file.name, file.size) in by_name for file in files)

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
    identity = os.path.realpath(path), folder, inode, len(files)
    return HiddenDirectory(*identity, is_settled=True, sample=_sample(path, chosen))


def _is_like(hidden: HiddenDirectory, path: bytes, files: list[_File]) -> bool:
    """Whether a directory with these photos may be a copy of a hidden one."""
    found = set(_sample(path, files))
    if _name(path) == _name(hidden.path):
        # A backup's original is told by being in the library, so a run must have ended.
        is_likely = _is_gone(hidden) or hidden.is_settled
        marks = {mark for _, mark in found}
        shared = sum(mark in marks for _, mark in hidden.sample)
    else:  # The photos must lie where they did, or its parent would pass for it too.
        is_likely = _is_gone(hidden) and len(files) <= 2 * hidden.photos
        shared = sum(pair in found for pair in hidden.sample)
    return is_likely and 2 * shared >= len(hidden.sample)


def _is_gone(hidden: HiddenDirectory) -> bool:
    return not os.path.exists(hidden.path)


def _photos_below(directory: bytes) -> list[bytes]:
    """Breadth first and by name, so that a copy gives the same ones first.

    A RAW file beside its JPEG is left out, as it is from the library.
    """
    photos: list[bytes] = []
    queue, room = deque([directory]), _MOST_ENTRIES
    while queue and room:
        with suppress(OSError), os.scandir(queue.popleft()) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)[:room]
            room -= len(entries)
            paths = {entry.name: entry.path for entry in entries if is_photo(entry.name)}
            paired = match_partners(paths)
            photos += (path for name, path in paths.items() if name not in paired)
            queue += (
                entry.path
                for entry in entries
                if entry.is_dir() and not is_link(entry) and not is_ignored(entry.path)
            )
    return photos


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
