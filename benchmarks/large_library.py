"""Write a library of any size, whose photos are recombined from the label maps of real ones.

Each is the top of one photo over the bottom of another, both cropped, bent and perhaps mirrored.
Its files do not exist, and its thumbnail and features are those of the top photo.
"""

import argparse
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sketchscape import Library
from sketchscape.grids import CELLS, Floats, Ints
from sketchscape.locations import sample_photos
from sketchscape.storage import folders, packing, photos
from sketchscape.storage.database import Database
from sketchscape.storage.photos import PhotoRecord

ROOT = b"/generated"
_BATCH = 500
_TEN_YEARS = 10 * 365 * 86400


def generate(folder: Path, count: int, sources: Sequence[Path] = (), *, lean: bool = False) -> None:
    """Fill a new library. A lean one has no thumbnails or features, which searches never read."""
    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as scratch:
        with Library(scratch) as real:
            real.index(*sources or [sample_photos()])
        with closing(Database(Path(scratch))) as database, database.reading() as db:
            originals = _Originals(db, lean)
    with closing(Database(folder)) as database:
        for start in range(0, count, _BATCH):
            with database.writing() as db:
                directory = b"%s/%05d" % (ROOT, start // _BATCH)
                for number, record in enumerate(
                    originals.recombined(min(_BATCH, count - start), random)
                ):
                    place = directory, b"IMG_%04d.jpg" % number
                    folders.put_file(
                        db,
                        place,
                        ROOT,
                        folders.FileState(4 << 20, start + number, 0),
                        photos.add_photo(db, record),
                    )
    with Library(folder) as library:
        library.index()  # which has no folder to walk, and saves the derived arrays


class _Originals:
    def __init__(self, db: sqlite3.Connection, lean: bool) -> None:
        rows = db.execute(
            "SELECT id, fingerprint, model, width, height, taken, dated, present, planes,"
            " label_map, colour_map, miniature, jpeg, packed"
            " FROM photos JOIN probabilities ON id = probabilities.photo"
            " JOIN maps USING (photo) JOIN thumbnails USING (photo) JOIN features USING (photo)"
            " ORDER BY fingerprint"
        ).fetchall()
        ids = np.array([row[0] for row in rows])
        self._records = [PhotoRecord(*row[1:]) for row in rows]
        if lean:
            self._records = [
                replace(record, thumbnail=b"", features=None) for record in self._records
            ]
        # All are (photos, rows, columns, ...).
        self._layers: list[NDArray[Any]] = [
            photos.load_label_maps(db, ids),
            np.moveaxis(photos.load_probabilities(db, ids), 1, -1).copy(),
            np.moveaxis(photos.load_colour_maps(db, ids), 1, -1).copy(),
            photos.load_miniatures(db, ids),
        ]

    def recombined(self, count: int, random: np.random.Generator) -> Iterator[PhotoRecord]:
        pairs = random.integers(len(self._records), size=(2, count))
        source, rows, columns = _sampling(pairs, random)
        layers = []
        for layer in self._layers:
            side = layer.shape[1]
            step = CELLS // side
            some = np.s_[:, step // 2 :: step, step // 2 :: step]
            layers.append(layer[source[some], rows[some] // step, columns[some] // step])
        for top, label_map, probabilities, colours, miniature in zip(
            pairs[0], *layers, strict=True
        ):
            present, planes = packing.pack_probabilities(np.moveaxis(probabilities, -1, 0))
            yield replace(
                self._records[top],
                fingerprint=random.bytes(16),
                taken=int(1_450_000_000 + random.integers(_TEN_YEARS)),
                present=present,
                planes=planes,
                label_map=packing.pack_label_map(label_map),
                colour_map=np.moveaxis(colours, -1, 0).tobytes(),
                miniature=miniature.tobytes(),
            )


def _sampling(pairs: Ints, random: np.random.Generator) -> tuple[Ints, Ints, Ints]:
    """The original photo, row and column of each cell: (photos, 64, 64) each."""
    count = pairs.shape[1]
    across = np.linspace(0, 1, CELLS, dtype=np.float32)
    down = across[:, None]

    def uniform(low: float, high: float) -> Floats:
        return random.uniform(low, high, (count, 1, 1)).astype(np.float32)

    def wave(along: Floats, height: float) -> Floats:
        bend: Floats = uniform(0, height) * np.sin(uniform(2, 9) * along + uniform(0, 7))
        return bend

    def crop() -> tuple[Floats, Floats]:
        width, height = uniform(0.6, 1), uniform(0.7, 1)
        mirrored = np.where(uniform(0, 1) < 0.5, across, 1 - across)
        return (
            down * height + uniform(0, 1) * (1 - height) + wave(across, 0.06),
            mirrored * width + uniform(0, 1) * (1 - width) + wave(down, 0.06),
        )

    is_top = down < uniform(0.4, 1.2) + wave(across, 0.12)
    places = (np.where(is_top, top, bottom) for top, bottom in zip(crop(), crop(), strict=True))
    rows, columns = ((place * CELLS).astype(np.int64).clip(0, CELLS - 1) for place in places)
    return np.where(is_top, pairs[0, :, None, None], pairs[1, :, None, None]), rows, columns


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.large_library", description=__doc__)
    parser.add_argument("library", type=Path, help="a folder that does not exist yet")
    parser.add_argument("--photos", type=int, required=True)
    parser.add_argument("--source", type=Path, nargs="+", default=[], help="default: the samples")
    parser.add_argument("--lean", action="store_true", help="leave out thumbnails and features")
    options = parser.parse_args()
    if options.library.exists():
        parser.error(f"{options.library} already exists")
    generate(options.library, options.photos, options.source, lean=options.lean)


if __name__ == "__main__":
    main()
