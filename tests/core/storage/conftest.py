import os
import shutil
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path

import pytest

from sketchscape.storage import folders, photos
from sketchscape.storage.database import Database
from sketchscape.storage.details import FileDetails, put_details

FORMAT_1 = Path(__file__).parents[2] / "data" / "format-1" / "library"


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path / "deep" / "library")) as database:
        yield database


@pytest.fixture
def format_1(tmp_path):
    """The folder of a library as the first release wrote it. See tests/data/format-1/write.py."""
    return shutil.copytree(FORMAT_1, tmp_path / "format-1")


@pytest.fixture(scope="session")
def record(samples):
    """A real photo's."""
    with closing(Database(samples.folder)) as database, database.reading() as db:
        row = db.execute(
            "SELECT fingerprint, model, width, height, present, planes, label_map, colour_map,"
            " miniature, jpeg, packed FROM photos JOIN probabilities ON id = probabilities.photo"
            " JOIN maps USING (photo) JOIN thumbnails USING (photo) JOIN features USING (photo)"
        ).fetchone()
    return photos.PhotoRecord(*row, pixel_hash=b"")


@pytest.fixture
def add(database, record):
    """Store a file without reading one, and give its photo's id. Equal `content` makes copies."""
    numbers = count()

    def add(path, content=None, taken="2020-01-01 12:00", size=(3, 2), offline=False, **details):
        number = next(numbers)
        content = str(content or number).encode()
        key = os.path.split(os.fsencode(path))
        changes = {
            "fingerprint": content,
            "pixel_hash": content,
            "width": size[0],
            "height": size[1],
        }
        source = details.pop("date_source", "EXIF")
        if miniature := details.pop("miniature", None):
            changes["miniature"] = miniature
        with database.writing() as db:
            photo = photos.add_photo(db, replace(record, **changes))
            folders.put_file(db, key, key[0], folders.FileState(1, number, number), photo)
            put_details(db, key, FileDetails(datetime.fromisoformat(taken), source, **details))
            folders.set_offline(db, [key], offline)
        return photo

    return add


@pytest.fixture
def retag():
    """Rewrite a JPEG as a program that rates it does: other bytes, the same pixels."""

    def retag(path, to=None):
        data = path.read_bytes()
        path.unlink()
        (to or path).parent.mkdir(parents=True, exist_ok=True)
        (to or path).write_bytes(data[:2] + b"\xff\xfe\x00\x07rated" + data[2:])

    return retag
