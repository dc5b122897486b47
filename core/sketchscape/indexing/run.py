"""One run of indexing, from the first look at the folders to the last commit."""

import os
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, field

from sketchscape.errors import LibraryError
from sketchscape.indexing import plan
from sketchscape.indexing.pool import default_size
from sketchscape.indexing.reading import Outcome, read_files
from sketchscape.indexing.recording import Recorder
from sketchscape.indexing.reports import IndexReport, Problem, Progress, to_path
from sketchscape.indexing.survey import Changes, Survey
from sketchscape.indexing.upkeep import drop_files
from sketchscape.indexing.walking import Walker
from sketchscape.labelling import Model
from sketchscape.storage import folders as tables
from sketchscape.storage.database import Database
from sketchscape.storage.lock import exclusive_index_lock

_COMMIT_SECONDS = 0.5
_COMMIT_FILES = 500


class _StoppedError(Exception):
    pass


@dataclass
class Run:
    """The options of a run and of its `index` are those of `Library.index`."""

    database: Database
    jobs: int | None = None
    on_progress: Callable[[Progress], None] | None = None
    stop: threading.Event | None = None
    report: IndexReport = field(default_factory=IndexReport, init=False)

    def index(
        self,
        folders: Iterable[str | os.PathLike[str]],
        labeller: str | None,
        relabel: bool = False,
        exclude: Iterable[str] = (),
        clear_excludes: bool = False,
    ) -> IndexReport:
        database = self.database
        if self.jobs is not None and self.jobs < 1:
            raise LibraryError(f"jobs must be at least 1, not {self.jobs}")
        exclude = [exclude] if isinstance(exclude, str) else exclude  # Or a lone * would match all.
        named = plan.resolve_folders(database, folders)
        plan.choose_model(database, labeller, relabel)  # Refuse before creating or awaiting it.
        if not named and not database.path.exists():
            return self.report
        try:
            with exclusive_index_lock(database, lambda: self._tell(Progress("waiting"))):
                model = plan.choose_model(database, labeller, relabel)
                self._refresh(plan.register(database, named, exclude, clear_excludes, model), model)
        except _StoppedError:
            self.report.stopped = True
        return self.report

    def _tell(self, progress: Progress) -> None:
        if self.on_progress:
            self.on_progress(progress)
        if self.stop and self.stop.is_set():
            raise _StoppedError

    def _refresh(self, roots: list[bytes], model: Model) -> None:
        report, recorder = self.report, Recorder(self.database, self.report)
        changes = self._survey(roots)
        report.unchanged, report.skipped = changes.unchanged, changes.skipped
        report.problems += [Problem(to_path(p), why) for p, why in changes.unreachable.items()]
        self._read(changes, model, recorder)
        if changes.has_pairs and recorder.found_damage:  # A RAW stands in for its damaged JPEG.
            changes = self._survey(roots)
            self._read(changes, model, recorder)
            report.problems = list(dict.fromkeys(report.problems))
        # Only now is it sure that no file has merely moved.
        report.removed += drop_files(self.database, changes.gone)
        with self.database.reading() as db:
            (report.offline,) = db.execute("SELECT count(*) FROM files WHERE offline").fetchone()

    def _survey(self, roots: list[bytes]) -> Changes:
        """Walk the folders, and note at once what went out of reach or came back."""
        found = 0
        with self.database.reading() as db:
            library = os.fsencode(os.path.realpath(self.database.folder))
            walker, survey = Walker(tables.known_folders(db), library), Survey(db, set(roots))
            for root in roots:
                for listing in walker.walk(root):
                    found += len(listing.stamps)
                    survey.add(listing)
                    self._tell(Progress("scanning", found))
            changes = survey.conclude()
            known = tables.known_problems(db)
        unreachable = {
            path: cause
            for path, cause in changes.unreachable.items()
            if known.get(path) != (cause, None)
        }
        if changes.going_offline or changes.coming_online or changes.solved or unreachable:
            with self.database.writing() as db:
                tables.set_offline(db, changes.going_offline, True)
                tables.set_offline(db, changes.coming_online, False)
                tables.delete_problems(db, changes.solved)
                for path, cause in unreachable.items():
                    tables.put_problem(db, path, cause, None)
        return changes

    def _read(self, changes: Changes, model: Model, recorder: Recorder) -> None:
        total = sum(len(unread.names) for unread in changes.unread)
        if not total:
            return
        done, due = 0, 0.0
        batch: list[Outcome] = []
        outcomes = read_files(self.database, model, changes.unread, self.jobs or default_size())
        try:
            with closing(outcomes):
                self._tell(Progress("labelling", done, total))
                for outcome in outcomes:
                    if outcome:
                        batch.append(outcome)
                        done += 1
                    if batch and (time.monotonic() >= due or len(batch) >= _COMMIT_FILES):
                        full, batch = batch, []
                        recorder.commit(full)
                        due = time.monotonic() + _COMMIT_SECONDS
                    self._tell(Progress("labelling", done, total))
        finally:
            if batch:
                recorder.commit(batch)
