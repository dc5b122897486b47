"""Libraries of training photos, with sketches of them to practise on."""

import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from sketchscape import Filters, Library, Sketch, parse_sketch
from sketchscape.evaluation.masks import as_label_map, read_mask
from sketchscape.grids import UNPAINTED, Bytes, Floats
from sketchscape.sketching.simulate import STYLES, simulate_sketch
from sketchscape.storage import photos
from sketchscape.storage.database import Database

DRAWN = Path(__file__).with_name("drawn.tsv")


@dataclass
class Gallery:
    """Photos of one kind, and what is known of them apart from their labelling."""

    probabilities: Floats
    """(photos, labels, 256)."""
    colour_maps: Bytes
    truths: dict[int, Bytes] = field(default_factory=dict)
    """Label maps to simulate sketches from, by the photo's place."""
    drawn: dict[int, Sketch] = field(default_factory=dict)
    held_out: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class Exercise:
    gallery: int
    goal: int
    style: str
    sketch: Sketch


def load_galleries(data: Path, work: Path) -> list[Gallery]:
    """Label the masked scenes and the unlabelled landscapes, in a library kept in `work`."""
    scenes, landscapes = data / "masked" / "siftflow", data / "unlabelled"
    drawn = dict(_drawn_sketches())
    galleries = []
    with Library(work) as library:
        library.index(scenes / "photos", landscapes, jobs=1)
        for folder in (scenes, landscapes):
            found = sorted(
                library.newest(len(library), Filters(folder)), key=lambda match: match.path
            )
            ids = np.array([match.photo.id for match in found])
            with Database(work).reading() as db:
                probabilities = photos.load_probabilities(db, ids)
                gallery = Gallery(
                    probabilities.reshape(*probabilities.shape[:2], -1),
                    photos.load_colour_maps(db, ids),
                )
                label_maps = photos.load_label_maps(db, ids)
            for place, stem in enumerate(match.path.stem for match in found):
                if folder == scenes:
                    gallery.truths[place] = as_label_map(
                        read_mask(folder / "masks" / f"{stem}.png")
                    )
                elif stem in drawn:
                    gallery.drawn[place] = drawn[stem]
                else:
                    gallery.truths[place] = label_maps[place]
                # The network's own held-out tenth, and as many again.
                if zlib.crc32(stem.encode()) % 5 == 0:
                    gallery.held_out.add(place)
            galleries.append(gallery)
    return galleries


def exercises(galleries: list[Gallery], random: np.random.Generator) -> Iterator[Exercise]:
    """An endless, mixed supply of sketches of the photos that are not held out."""
    styles = [*STYLES, "memory", "boxes", "words"]
    scenes, landscapes = galleries
    sources: list[tuple[int, Mapping[int, Bytes | Sketch], float]] = [
        (0, scenes.truths, 0.45),
        (1, landscapes.truths, 0.15),
        # Unlike a label map, a drawn sketch disagrees with the network as a user would.
        (1, {place: sketch.labels for place, sketch in landscapes.drawn.items()}, 0.15),
        (1, landscapes.drawn, 0.25),
    ]
    goals = [sorted(set(known) - galleries[gallery].held_out) for gallery, known, _ in sources]
    while True:
        choice = random.choice(len(sources), p=[share for _, _, share in sources])
        gallery, known, _ = sources[choice]
        source = known[goal := int(random.choice(goals[choice]))]
        if isinstance(source, Sketch):
            style, sketch = "drawn", source if random.random() < 0.5 else Sketch(source.labels)
        else:
            style = random.choice(styles)
            sketch = simulate_sketch(source, style, random)
        if (sketch.labels != UNPAINTED).any():
            yield Exercise(gallery, goal, style, sketch)


def tests(galleries: list[Gallery], random: np.random.Generator) -> Iterator[Exercise]:
    """Sketches in each style of the photos that are held out."""
    scenes, landscapes = galleries
    for goal in sorted(scenes.held_out):
        for style in STYLES:
            if not (sketch := simulate_sketch(scenes.truths[goal], style, random)).is_blank:
                yield Exercise(0, goal, style, sketch)
    for goal in sorted(landscapes.held_out & set(landscapes.drawn)):
        sketch = landscapes.drawn[goal]
        yield Exercise(1, goal, "drawn", Sketch(sketch.labels))
        if sketch.colour_regions():
            yield Exercise(1, goal, "coloured", sketch)
            yield Exercise(1, goal, "uncoloured", Sketch(sketch.labels))


def _drawn_sketches() -> Iterator[tuple[str, Sketch]]:
    for line in DRAWN.read_text().splitlines():
        if not line.startswith("#"):
            stem, *grids = line.split("\t")
            yield stem, parse_sketch("/@colour/".join(grids).replace("/", "\n"))
