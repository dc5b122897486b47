"""Finding the photo files below a folder."""

import fnmatch
import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from sketchscape.storage.folders import is_within, nearest, stamp_of

DEVELOPED = tuple(b".jpg .jpeg .jpe .jfif .heic .heif .hif".split())
"""What a camera saves beside a RAW file."""
RAW = frozenset(
    b".3fr .arw .cr2 .cr3 .crw .dcr .dng .erf .fff .iiq .kdc .mef .mos .mrw .nef .nrw .orf .pef"
    b" .raf .raw .rw2 .rwl .sr2 .srf .srw .x3f".split()
)
SUFFIXES = (*DEVELOPED, *b".png .webp .tif .tiff .avif .bmp .gif".split(), *RAW)
_SYSTEM_FOLDERS = frozenset(
    b"@eadir|#recycle|#snapshot|@recycle|@recently-snapshot|$recycle.bin|recycler|trash|__macosx"
    b"|network trash folder|system volume information|lost+found".split(b"|")
)


@dataclass(slots=True)
class Listing:
    """One directory, without what is below it."""

    path: bytes
    anchor: bytes
    """The nearest indexed folder, mount point or link at or above it."""
    stamps: dict[bytes, int] = field(default_factory=dict)
    """Its photo files, by name."""
    subfolders: list[bytes] = field(default_factory=list)
    links: set[bytes] = field(default_factory=set)
    """The subfolders that are links."""
    left_out: list[bytes] = field(default_factory=list)
    """Paths that are excluded, or indexed under another name."""
    unreachable: dict[bytes, str] = field(default_factory=dict)
    """Why it, or a file in it, could not be looked at, by path."""


class Walker:
    """Visits each real directory once, under its own name rather than a link's where it can."""

    def __init__(self, folders: Mapping[bytes, list[str]], library: bytes) -> None:
        self._folders = folders
        self._library = library
        self._linked: set[bytes] = set()

    def walk(self, root: bytes) -> Iterator[Listing]:
        """List an indexed folder and all below it, but for other indexed folders."""
        is_excluded = self._exclusion(root)
        real_root = os.path.realpath(root)
        if real_root != root and self._is_indexed(real_root):  # It has since become a link.
            yield Listing(root, root, left_out=[root])
            return
        stack: list[tuple[bytes, bytes, bytes, int | None]] = [(root, real_root, root, None)]
        while stack:
            path, real, anchor, parent_device = stack.pop()
            listing = Listing(path, anchor)
            try:
                device = os.stat(path).st_dev
                if device != parent_device:
                    listing.anchor = path
                _scan(listing, is_excluded)
            except OSError as error:
                yield Listing(path, anchor, unreachable={path: error.strerror or str(error)})
                continue
            children = []
            for name in sorted(listing.subfolders):
                child, target = os.path.join(path, name), os.path.join(real, name)
                is_link = name in listing.links
                target = os.path.realpath(target) if is_link else target
                if child in self._folders:
                    continue
                if self._enters(child, target, (real, real_root) if is_link else ()):
                    children.append((child, target, listing.anchor, None if is_link else device))
                else:
                    listing.left_out.append(child)
            stack += reversed(children)
            yield listing

    def _enters(self, path: bytes, real: bytes, below: tuple[bytes, ...]) -> bool:
        """Whether to walk a directory. It is a loop if it holds one that it is `below`."""
        if real == self._library or any(is_within(folder, real) for folder in below):
            return False
        if real == path:
            return True
        if real in self._linked or self._is_indexed(real):
            return False
        self._linked.add(real)
        return True

    def _is_indexed(self, real: bytes) -> bool:
        root = nearest(real, self._folders)
        if root is None:
            return False
        return not any(map(_is_hidden, real[len(root) :].split(os.fsencode(os.sep))))

    def _exclusion(self, root: bytes) -> Callable[[bytes], object] | None:
        """A test of paths against the excludes of a folder and of the folders around it."""
        patterns = [
            _translate(glob, os.fsdecode(folder))
            for folder, globs in self._folders.items()
            for glob in globs
            if is_within(root, folder)
        ]
        if not patterns:
            return None
        match = re.compile("|".join(patterns)).match
        return lambda path: match(os.fsdecode(path))


def _translate(glob: str, folder: str) -> str:
    """A regex for the paths below a folder that end in a glob, or that are an absolute one."""
    # As typed too, since people put brackets in the names of folders.
    ending = rf"(?:{fnmatch.translate(glob.removeprefix('**/'))}|{re.escape(glob)}\Z)"
    if os.path.isabs(glob):
        return ending
    return f"{re.escape(os.path.join(folder, ''))}(?s:.*{re.escape(os.sep)})?(?i:{ending})"


def _is_hidden(name: bytes) -> bool:
    return name.startswith(b".") or name.lower() in _SYSTEM_FOLDERS


def _scan(listing: Listing, is_excluded: Callable[[bytes], object] | None) -> None:
    with os.scandir(listing.path) as entries:
        for entry in entries:
            name = entry.name
            is_photo = name.lower().endswith(SUFFIXES) and not name.startswith(b".")
            try:
                if is_excluded and is_excluded(entry.path):
                    listing.left_out.append(entry.path)
                elif entry.is_dir():
                    _add_subfolder(listing, entry)
                elif is_photo:
                    listing.stamps[name] = stamp_of(entry.stat())
            except OSError as error:
                if is_photo:
                    listing.unreachable[entry.path] = _cause(entry, error)


def _add_subfolder(listing: Listing, entry: os.DirEntry[bytes]) -> None:
    if not _is_hidden(entry.name):
        listing.subfolders.append(entry.name)
        if entry.is_symlink():
            listing.links.add(entry.name)


def _cause(entry: os.DirEntry[bytes], error: OSError) -> str:
    if isinstance(error, FileNotFoundError) and entry.is_symlink():
        return "a link to a file that is not there"
    return error.strerror or str(error)
