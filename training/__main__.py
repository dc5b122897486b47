"""From the training photos to the bundled network and label head. Run it again to resume."""

import argparse
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sketchscape.labelling import MODELS, words
from sketchscape.labelling.words.label_head import HEAD_FILE
from training.photos import find_photos
from training.refining import label_head
from training.refining import targets as refined
from training.refining.activations import write_layers
from training.refining.examples import Examples
from training.refining.last_layers import fit_last_layers

STEPS = 15_500

log = logging.getLogger("training")


def make(path: Path, stage: Callable[[Path], None]) -> Path:
    """Run a stage, unless its file is there."""
    if not path.exists():
        log.info("making %s", path)
        stage(path)
    return path


def distil_network(data: Path, work: Path, steps: int, out: Path) -> None:
    # Only these stages need timm and transformers.
    from training.crops import cache_pages, cache_pixels
    from training.distil import distil
    from training.export import export
    from training.head import cache_logits
    from training.targets import cache_targets
    from training.teacher import cache_features, cache_tokens

    photos = find_photos(data)
    pixels = make(work / "photos.npy", partial(cache_pixels, photos))
    tokens = make(work / "tokens.npy", partial(cache_tokens, pixels))
    make(work / "features.npy", partial(cache_features, tokens))
    make(work / "pages.npy", partial(cache_pages, photos, pixels))
    logits = make(work / "logits.npy", partial(cache_logits, photos, pixels, tokens))
    make(work / "targets.npy", partial(cache_targets, photos, pixels, logits))
    export(distil(photos, work, steps), out)


def main() -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("data", type=Path, help="holds masked/, tagged/, unlabelled/ and boxed/")
    parser.add_argument("--work", type=Path, required=True, help="for 16 GB of cached stages")
    parser.add_argument("--steps", type=int, default=STEPS, help="default: %(default)s")
    for option, bundled in (("--out", MODELS["network"].weights), ("--head-out", HEAD_FILE)):
        parser.add_argument(option, type=Path, default=bundled, help="default: the bundled file")
    options = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    log.setLevel(logging.INFO)

    data, work = options.data, options.work
    if not find_photos(data):
        parser.error(f"no photos in {data}")
    if not words.is_installed():
        parser.error("the words model is not installed; `sketchscape index --words` installs it")
    work.mkdir(parents=True, exist_ok=True)
    network = make(work / "distilled.onnx", partial(distil_network, data, work, options.steps))
    examples = Examples(data, network, work)
    targets = make(work / "refined-targets.npy", partial(refined.cache_targets, examples))
    write_layers(network, fit_last_layers(examples, targets), options.out)
    label_head.save(label_head.fit_label_head(examples, targets), options.head_out)
    log.info("wrote %s and %s", options.out, options.head_out)


if __name__ == "__main__":
    main()
