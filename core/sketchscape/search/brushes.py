"""From the brushes of a query to their layers. Only here does a search ask a brush's kind."""

from collections.abc import Collection, Iterable
from contextlib import suppress

from sketchscape.errors import LibraryError, QueryError
from sketchscape.search.layers import ColourLayer, CountedLayer, LabelLayer, Layer
from sketchscape.search.snapshot import Snapshot
from sketchscape.search.taught import TaughtLayer
from sketchscape.search.words import WordLayer
from sketchscape.sketching.brushes import (
    Brush,
    Colour,
    Label,
    Patch,
    TaughtLabel,
    Vocabulary,
    Word,
    canonical_name,
)
from sketchscape.sketching.colours import COLOURS
from sketchscape.sketching.sketch import MAX_WORDS, Sketch
from sketchscape.teaching.classifier import Classifier
from sketchscape.teaching.lessons import NotNowError, Teacher


def resolve(brush: Brush, vocabulary: Vocabulary) -> Brush:
    """What a brush means in one library.

    A word that was refined by strokes means its taught label. With words off, any word must be
    the name or a synonym of a label.
    """
    if isinstance(brush, Word):
        meaning = vocabulary.brush(brush.name)
        return meaning if isinstance(meaning, TaughtLabel) or not vocabulary.takes_words else brush
    return vocabulary.entry(brush) if isinstance(brush, Label) else brush


def resolve_sketch(sketch: Sketch, vocabulary: Vocabulary) -> Sketch:
    regions = sketch.label_regions()
    if sum(not isinstance(brush, Label) for brush in regions) > MAX_WORDS:
        raise QueryError(f"a sketch holds at most {MAX_WORDS} words and patches")
    return sketch.repainted(lambda brush: resolve(brush, vocabulary), vocabulary)


def resolve_phrase(phrase: str, vocabulary: Vocabulary) -> Brush:
    """The colour, label or word that something to leave out stands for."""
    return COLOURS.by_name.get(canonical_name(phrase)) or resolve(Word(phrase), vocabulary)


def layer_of(snapshot: Snapshot, brush: Brush, painted: Collection[Brush] = ()) -> Layer:
    """The layer of a resolved brush, in a sketch that has the `painted` ones."""
    catalogue = snapshot.catalogue
    match brush:
        case TaughtLabel():
            return catalogue.keep(brush, lambda: _taught_layer(snapshot, brush))
        case Label():
            return LabelLayer(catalogue, brush, [brush, *painted])
        case Colour():
            return ColourLayer(catalogue, COLOURS.entry(brush))
        case Word():
            return catalogue.keep(brush, lambda: WordLayer(catalogue, brush))
        case Patch():
            return catalogue.keep(brush, lambda: _patch_layer(snapshot, brush))
    raise QueryError(f"{brush.name!r} is no kind of brush that can be searched for")


def counted_layers(snapshot: Snapshot, brushes: Iterable[Brush]) -> list[CountedLayer]:
    """The layers for one of the papers' matchers, or for a mix."""
    layers = []
    for brush in brushes:
        if not isinstance(brush, Label):
            raise QueryError(f"only the tolerant matcher takes words and patches: {brush.name!r}")
        layer = layer_of(snapshot, brush)
        assert isinstance(layer, CountedLayer)
        layers.append(layer)
    return layers


def check_known(snapshot: Snapshot, label: Label) -> None:
    if not snapshot.labeller.knows(label):
        name = snapshot.labeller.name
        raise QueryError(f"this library's {name} labeller has no label {label.name!r}")


def _taught_layer(snapshot: Snapshot, label: TaughtLabel) -> TaughtLayer:
    check_known(snapshot, label)
    [stored] = (one.classifiers for one in snapshot.taught if one.label == label)
    classifiers = [
        (space, Classifier.unpack(stored[space.kind].data, *space.sizes))
        for space in snapshot.spaces
        if space.kind in stored and stored[space.kind].model == space.model
    ]
    return TaughtLayer(snapshot.catalogue, label, classifiers)


def _patch_layer(snapshot: Snapshot, patch: Patch) -> TaughtLayer:
    """A patch is a label that is taught by one box, in the best space that can do so."""
    teacher = Teacher(snapshot.catalogue.database, snapshot.labeller)
    lessons = [teacher.patch_lesson(patch)]
    for space in reversed(snapshot.spaces):
        with suppress(NotNowError):
            return TaughtLayer(snapshot.catalogue, patch, [(space, teacher.fit(space, lessons)[0])])
    raise LibraryError(
        "a patch needs a few other photos to be told from, and the network labeller or words"
    )
