"""What a glob given to `--exclude` means."""

import fnmatch
import glob
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TypeAlias

from sketchscape.storage.places import composed, is_within, lineage, nearest, real_path, rebased

Matcher: TypeAlias = Callable[[bytes], bool]
"""Says whether a path is excluded. It does not look at the path's parents."""


def normalise(pattern: str, folders: Collection[bytes]) -> str:
    """The form in which a glob is stored. Only a leading `..` refers to the current directory.

    >>> normalise("./old/", [])
    'old'
    """
    pattern = os.path.normpath(os.path.expanduser(pattern))
    if not os.path.isabs(pattern) and pattern.split(os.sep)[0] != os.pardir:
        return pattern
    # Spell the place as a walk will meet it: a link in an indexed folder keeps its own name.
    path = os.path.abspath(os.fsencode(pattern))
    for parent in lineage(os.path.dirname(path)):
        if nearest(real := real_path(parent), folders):
            return os.fsdecode(rebased(path, parent, real))
    return os.fsdecode(path)


def literal(path: bytes) -> str:
    """The glob for one path and no other."""
    return glob.escape(os.fsdecode(path))


def moved(pattern: str, old: bytes, new: bytes) -> str:
    """A folder's glob, for the same tree in another place."""
    for start in os.fsencode(literal(old)), old:
        if is_within(os.fsencode(pattern), start):
            return os.fsdecode(rebased(os.fsencode(pattern), start, os.fsencode(literal(new))))
    return os.sep.join(_without_folder(pattern, old)[:1]) or pattern


def matcher(patterns: Mapping[bytes, list[str]], root: bytes) -> Matcher | None:
    """The excludes that hold below `root`, of those given by folder. None if there are none."""
    expressions = [
        _translate(variant, composed(folder))
        for folder, globs in patterns.items()
        if _overlap(folder, root)
        for pattern in globs
        for variant in (pattern, *_without_folder(pattern, folder))
    ]
    if not expressions:
        return None
    match = re.compile("|".join(expressions), re.IGNORECASE | re.DOTALL).match
    return lambda path: match(composed(path)) is not None


def link_targets(patterns: Mapping[bytes, list[str]]) -> set[bytes]:
    """The real paths of the excluded places that are reached through a link."""
    paths = (
        os.path.join(folder, os.fsencode(pattern))
        for folder, globs in patterns.items()
        for pattern in globs
    )
    return {real for path in paths if (real := os.path.realpath(path)) != path}


def _without_folder(pattern: str, folder: bytes) -> list[str]:
    """The rest of a relative glob that starts with the end of the folder's own path.

    A shell completes `index Pictures --exclude Pictures/old` so.

    >>> _without_folder("me/Pictures/old", b"/home/me/Pictures")
    ['old']
    """
    parts, above = composed(pattern).split(os.sep), composed(folder).split(os.sep)
    lengths = () if os.path.isabs(pattern) else range(1, len(parts))
    return [os.sep.join(parts[n:]) for n in lengths if parts[:n] == above[-n:]]


def _translate(pattern: str, folder: str) -> str:
    """A regex for the paths below a folder that end in a glob, or that are an absolute one."""
    pattern = composed(pattern).removeprefix(f"**{os.sep}")
    # Excluding all that is in a directory excludes the directory, which can then be followed.
    parent, name = os.path.split(pattern)
    if name in ("*", "**") and "*" not in parent and os.path.basename(parent):
        pattern = parent
    # It also matches as it is typed, since people put brackets in the names of folders.
    ending = rf"(?:{fnmatch.translate(pattern)}|{re.escape(pattern)}\Z)"
    if os.path.isabs(pattern):
        return ending
    return f"{re.escape(os.path.join(folder, ''))}(?:.*{re.escape(os.sep)})?{ending}"


def owners(root: bytes, among: Iterable[bytes], indexed: Collection[bytes]) -> list[bytes]:
    """The folders whose excludes count as those of `root`: itself, and former ones that overlap."""
    return [
        folder
        for folder in among
        if folder == root or (folder not in indexed and _overlap(folder, root))
    ]


def _overlap(one: bytes, other: bytes) -> bool:
    return is_within(one, other) or is_within(other, one)
