"""Comparing folders with the library, and telling a deleted photo from one that is out of reach."""

import os
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from sketchscape.indexing.walking import DEVELOPED, RAW, Listing
from sketchscape.storage import folders
from sketchscape.storage.folders import FileKey, nearest

_SEVERAL = 2
"""A folder that loses this many photos and is left empty may have been unplugged."""
_MANY = 10
"""One that loses this many, and now holds only others, may be another disk in the same place."""


class Unread(NamedTuple):
    """The new and changed files of one directory."""

    directory: bytes
    anchor: bytes
    names: list[bytes]


@dataclass
class Changes:
    """What a walk found to do."""

    unread: list[Unread] = field(default_factory=list)
    gone: list[FileKey] = field(default_factory=list)
    going_offline: list[FileKey] = field(default_factory=list)
    coming_online: list[FileKey] = field(default_factory=list)
    unreachable: dict[bytes, str] = field(default_factory=dict)
    """Causes, by path."""
    solved: list[bytes] = field(default_factory=list)
    """The paths of problems that are no more."""
    unchanged: int = 0
    skipped: int = 0
    has_pairs: bool = False


class _Group(NamedTuple):
    """The files that would be unplugged, or plugged in again, together."""

    anchor: bytes
    offline: int


class Survey:
    """Takes the listings of some indexed folders one by one, and keeps only what differs."""

    def __init__(self, db: sqlite3.Connection, roots: Collection[bytes]) -> None:
        self._db = db
        known = folders.known_folders(db)
        # A folder that was added inside another one is the nearer anchor.
        self._unseen = {
            path: max(anchor, root, key=len)
            for path, anchor in folders.anchors(db).items()
            if (root := nearest(path, known)) and root in roots
        }
        self._problems: defaultdict[bytes, dict[bytes, int | None]] = defaultdict(dict)
        for path, (_, stamp) in folders.known_problems(db).items():
            if nearest(path, known) in roots:
                self._problems[os.path.dirname(path)][os.path.basename(path)] = stamp
        self._changes = Changes()
        self._found: Counter[_Group] = Counter()
        self._missing: list[tuple[_Group, bytes, list[bytes]]] = []
        self._photos: Counter[bytes] = Counter()  # Under each anchor that could be listed.
        self._left_out: set[bytes] = set()
        self._empty: set[bytes] = set()

    def add(self, listing: Listing) -> None:
        """Compare one directory. This empties the listing."""
        changes, directory, stamps = self._changes, listing.path, listing.stamps
        changes.unreachable.update(listing.unreachable)
        self._left_out.update(listing.left_out)
        if directory in listing.unreachable:
            return
        self._photos[listing.anchor] += len(stamps)
        if not stamps and not listing.subfolders:
            self._empty.add(directory)
        problems = self._problems[directory]
        for name in [name for name in problems if name in stamps]:
            if problems.pop(name) == stamps[name]:
                del stamps[name]
                changes.skipped += 1
        paired = _paired_raw(stamps)
        changes.has_pairs |= bool(paired)
        for name in paired:
            del stamps[name]
        if directory in self._unseen:
            self._compare(directory, stamps, paired)
        if stamps:
            changes.unread.append(Unread(directory, listing.anchor, sorted(stamps)))

    def _compare(self, directory: bytes, stamps: dict[bytes, int], paired: set[bytes]) -> None:
        """Take the unchanged files out of `stamps`, and note those that are missing."""
        changes, anchor = self._changes, self._unseen.pop(directory)
        listed, found = len(stamps), [0, 0]
        missing: tuple[list[bytes], list[bytes]] = ([], [])
        for name, stamp, offline in folders.files_in(self._db, directory):
            if name in stamps:
                found[offline] += 1
                if stamps[name] == stamp:
                    del stamps[name]
                if offline:
                    changes.coming_online.append((directory, name))
            elif name in paired:
                changes.gone.append((directory, name))
            else:
                missing[offline].append(name)
        changes.unchanged += listed - len(stamps)
        for offline in (0, 1):
            self._found[_Group(anchor, offline)] += found[offline]
            if missing[offline]:
                self._missing.append((_Group(anchor, offline), directory, missing[offline]))

    def conclude(self) -> Changes:
        """Decide what became of the files that the walk did not meet."""
        changes = self._changes
        for directory in list(self._unseen):
            self._compare(directory, {}, set())
        lost: Counter[_Group | bytes | None] = Counter()
        for group, directory, names in self._missing:
            lost.update({group: len(names), nearest(directory, self._empty): len(names)})
        for group, directory, names in self._missing:
            empty = nearest(directory, self._empty)
            unplugged = (
                nearest(directory, changes.unreachable) is not None
                or (empty is not None and lost[empty] >= _SEVERAL)
                or self._is_unplugged(group, lost[group])
            )
            self._settle(directory, names, group.offline, unplugged)
        for directory, problems in self._problems.items():
            # A damaged file on an unplugged disk will be just as damaged when it is back.
            if nearest(directory, changes.unreachable) is None:
                paths = (os.path.join(directory, name) for name in problems)
                changes.solved += [path for path in paths if path not in changes.unreachable]
        return changes

    def _is_unplugged(self, group: _Group, lost: int) -> bool:
        if group.anchor not in self._photos:
            return True
        if group.offline:  # They count as deleted only if most of the others have come back.
            return self._found[group] < lost
        least = _MANY if self._photos[group.anchor] else _SEVERAL
        return not self._found[group] and lost >= least

    def _settle(self, directory: bytes, names: list[bytes], offline: int, unplugged: bool) -> None:
        changes = self._changes
        all_left_out = nearest(directory, self._left_out) is not None
        for name in names:
            key = directory, name
            path = os.path.join(*key)
            left_out = all_left_out or path in self._left_out
            if not left_out and (unplugged or path in changes.unreachable):
                if not offline:
                    changes.going_offline.append(key)
            else:
                changes.gone.append(key)
                if offline:  # So that the next run comes to the same verdict, if this one is cut.
                    changes.coming_online.append(key)


def _paired_raw(names: Collection[bytes]) -> set[bytes]:
    """The RAW files that a JPEG or HEIC of the same stem stands for.

    >>> _paired_raw([b"a.NEF", b"A.jpg", b"b.NEF", b"b.png"])
    {b'a.NEF'}
    """
    raw = [name for name in names if name[-4:].lower() in RAW]
    if not raw:
        return set()
    stems = {
        name.rpartition(b".")[0] for name in map(bytes.lower, names) if name.endswith(DEVELOPED)
    }
    return {name for name in raw if name[:-4].lower() in stems}
