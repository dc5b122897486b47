"""The library's SQLite file: creating it, opening it safely, and transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import psutil

from sketchscape.errors import LibraryError

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"Sksc")
BUSY_SECONDS = 30

_SCHEMA = Path(__file__).with_name("schema.sql")
# WAL needs memory shared by every user of the file, which a network file system cannot give.
# An unknown kind may be one, so only these get WAL.
_LOCAL_FILE_SYSTEMS = frozenset(
    "apfs bcachefs btrfs exfat ext2 ext3 ext4 f2fs hfs ntfs ntfs3 overlay tmpfs ufs vfat xfs zfs".split()
)


class Database:
    """Lends connections to any thread. The first write creates the file."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / "library.db"
        self._idle: list[sqlite3.Connection] = []

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A connection on which each statement sees all that is committed."""
        with self._clear_errors():
            with self._borrowed() if self.path.exists() else closing(_empty_library()) as db:
                yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction: all of it is kept, or none."""
        with self._clear_errors():
            self.create()
            with self._borrowed() as db, db:
                db.execute("BEGIN IMMEDIATE")
                yield db
                db.execute("UPDATE state SET revision = revision + 1")

    def revision(self) -> int:
        """A number that changes whenever the library does."""
        with self.reading() as db:
            revision: int = db.execute("SELECT revision FROM state").fetchone()[0]
        return revision

    def create(self) -> None:
        """Make the folder and the file, private to this user, unless they are there."""
        if self.path.exists():
            return
        with self._clear_errors():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not any(self.folder.iterdir()):
                self.folder.chmod(0o700)
            self.path.touch(mode=0o600)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def _borrowed(self) -> Iterator[sqlite3.Connection]:
        try:
            db = self._idle.pop()
        except IndexError:
            db = self._connect()
        try:
            yield db
        finally:
            self._idle.append(db)

    def _connect(self) -> sqlite3.Connection:
        with ExitStack() as on_failure:
            db = sqlite3.connect(
                self.path, BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            on_failure.callback(db.close)
            if not self._has_schema(db):
                self._add_schema(db)
            if _is_local(self.folder):
                db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            else:
                db.execute("PRAGMA journal_mode = DELETE")
            db.executescript("PRAGMA foreign_keys = ON; PRAGMA recursive_triggers = ON")
            on_failure.pop_all()
        return db

    def _has_schema(self, db: sqlite3.Connection) -> bool:
        """Tell a library from a new, empty file, and refuse anything else before touching it."""
        application, version, tables = db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_schema)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if version > FORMAT_VERSION:
            raise LibraryError(
                f"{self.path}: made by a newer Sketchscape (format {version}); upgrade to open it"
            )
        if tables and application != APPLICATION_ID:
            raise LibraryError(f"{self.path}: not a Sketchscape library")
        return bool(tables)

    def _add_schema(self, db: sqlite3.Connection) -> None:
        try:
            db.executescript(
                f"BEGIN IMMEDIATE; {_SCHEMA.read_text()}"
                f"PRAGMA application_id = {APPLICATION_ID};"
                f"PRAGMA user_version = {FORMAT_VERSION}; COMMIT"
            )
        except sqlite3.OperationalError:
            db.rollback()
            if not self._has_schema(db):  # or else another process was first
                raise

    @contextmanager
    def _clear_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise LibraryError(f"{self.path}: {error}") from error
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:
                raise
            raise LibraryError(
                f"{self.path} is damaged ({error}) and was left as it is;"
                " restore it from a backup, or move it away and index again"
            ) from error
        except OSError as error:
            raise LibraryError(f"{error.filename or self.folder}: {error.strerror}") from error


def _empty_library() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:")
    db.executescript(_SCHEMA.read_text())
    return db


def _is_local(folder: Path) -> bool:
    folder = folder.resolve()
    mounts = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    kind = next((mounts[path] for path in (folder, *folder.parents) if path in mounts), "")
    return kind.lower() in _LOCAL_FILE_SYSTEMS
