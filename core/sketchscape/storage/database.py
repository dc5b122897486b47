"""The library's SQLite file: creating it, opening it safely, and transactions."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path

from sketchscape.errors import LibraryError

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"Sksc")
BUSY_SECONDS = 30

_MOST_CHECKED_BYTES = 128 << 20
_CANNOT_WRITE = (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)
# WAL needs memory shared by every user of the file, which a network file system cannot give.
# An unknown kind may be one, so only these get WAL.
_LOCAL_FILE_SYSTEMS = frozenset(
    {"apfs", "bcachefs", "btrfs", "exfat", "ext2", "ext3", "ext4", "f2fs", "hfs", "ntfs", "ntfs3"}
    | {"overlay", "tmpfs", "ufs", "vfat", "xfs", "zfs"}
)


class Database:
    """Lends connections to any thread. The first write creates the file."""

    def __init__(self, folder: Path) -> None:
        if os.path.isfile(folder):
            raise LibraryError(f"{folder}: not a folder, so it cannot hold a library")
        self.folder = folder
        self.path = folder / "library.db"
        self._idle: list[sqlite3.Connection] = []
        self._is_checked = False

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A connection on which each statement sees all that is committed."""
        with self.explaining_errors(), ExitStack() as stack:
            try:
                source = self._borrowed() if self.path.exists() else closing(_empty_library())
                db = stack.enter_context(source)
            except sqlite3.OperationalError as error:
                if not self._is_frozen(error):
                    raise
                address = f"{self.path.absolute().as_uri()}?immutable=1"
                db = stack.enter_context(closing(sqlite3.connect(address, uri=True)))
                if not self._has_schema(db):
                    raise
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction: all of it is kept, or none."""
        with self.explaining_errors():
            self.create()
            if not self._is_checked:
                self.check()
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
        with self.explaining_errors():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not any(self.folder.iterdir()):
                self.folder.chmod(0o700)
            self.path.touch(mode=0o600)

    def check(self) -> None:
        """Look for damage in every page, if the file is small enough for that to be quick.

        In a larger one, damage shows when a statement comes upon it.
        """
        with self.reading() as db:
            if self.path.exists() and self.path.stat().st_size <= _MOST_CHECKED_BYTES:
                (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
                if verdict != "ok":
                    raise sqlite3.DatabaseError(verdict.splitlines()[-1])
        self._is_checked = True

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
            is_new = not self._has_schema(db)
            if is_new:  # Rows of 2 to 4 KB would leave a tenth of the usual pages empty.
                db.execute("PRAGMA page_size = 1024")
            self._choose_journal(db, is_new)
            if is_new:
                self._add_schema(db)
            db.executescript("PRAGMA foreign_keys = ON; PRAGMA recursive_triggers = ON")
            db.execute("PRAGMA secure_delete = ON")  # A dropped thumbnail must not linger.
            on_failure.pop_all()
        return db

    def _is_frozen(self, error: sqlite3.OperationalError) -> bool:
        """Whether a full or read-only disk has no place for WAL's files, and none are needed."""
        journals = (Path(f"{self.path}-{kind}") for kind in ("wal", "journal"))
        return error.sqlite_errorcode & 0xFF in _CANNOT_WRITE and not any(
            path.exists() and path.stat().st_size for path in journals
        )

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

    def _choose_journal(self, db: sqlite3.Connection, is_new: bool) -> None:
        """Use WAL until the library is first seen over a network, and never after that.

        The server of a shared home folder sees it as local, and must not switch it back.
        """
        if not is_new and db.execute("PRAGMA journal_mode").fetchone() != ("wal",):
            return
        if not self._is_local:
            db.execute("PRAGMA journal_mode = DELETE")
            return
        with suppress(sqlite3.OperationalError):  # Another process is making the same switch.
            if db.execute("PRAGMA journal_mode = WAL").fetchone() == ("wal",):
                db.execute("PRAGMA synchronous = NORMAL")

    @cached_property
    def _is_local(self) -> bool:
        return _file_system(self.folder) in _LOCAL_FILE_SYSTEMS

    def _add_schema(self, db: sqlite3.Connection) -> None:
        try:
            db.executescript(
                f"BEGIN IMMEDIATE; {_schema()}"
                f"PRAGMA application_id = {APPLICATION_ID};"
                f"PRAGMA user_version = {FORMAT_VERSION}; COMMIT"
            )
        except sqlite3.OperationalError:
            db.rollback()
            if not self._has_schema(db):  # or else another process was first
                raise

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        """Turn what SQLite and the disk can raise into a LibraryError."""
        try:
            yield
        except sqlite3.OperationalError as error:
            failed_to_write = error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_IOERR
            hint = "; is the disk full?" if failed_to_write else ""
            raise LibraryError(f"{self.path}: {error}{hint}") from error
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:
                raise
            raise LibraryError(
                f"{self.path} is damaged ({error}) and was left as it is;"
                " restore it from a backup, or move it away and index again"
            ) from error
        except OSError as error:
            raise LibraryError(f"{error.filename or self.folder}: {error.strerror}") from error


def _schema() -> str:
    names = ("schema.sql", "learned.sql")
    return "\n".join(Path(__file__).with_name(name).read_text("utf-8") for name in names)


def _empty_library() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:")
    db.executescript(_schema())
    return db


def _file_system(folder: Path) -> str:
    import psutil

    folder = folder.resolve()
    mounts = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    kind = next((mounts[path] for path in (folder, *folder.parents) if path in mounts), "")
    return kind.lower()
