"""From the training photos to the bundled network. Run it again to resume."""

import argparse
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sketchscape.labelling import MODELS
from training.crops import cache_pages, cache_pixels
from training.distil import distil
from training.export import export
from training.head import cache_logits
from training.photos import find_photos
from training.targets import cache_targets
from training.teacher import cache_features, cache_tokens

STEPS = 15_500

log = logging.getLogger("training")


def main() -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("data", type=Path, help="holds masked/, tagged/ and unlabelled/")
    parser.add_argument("--work", type=Path, required=True, help="for 10 GB of cached stages")
    parser.add_argument("--steps", type=int, default=STEPS, help="default: %(default)s")
    parser.add_argument(
        "--out", type=Path, default=MODELS["network"].weights, help="default: the bundled file"
    )
    options = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    log.setLevel(logging.INFO)

    photos, work = find_photos(options.data), options.work
    if not photos:
        parser.error(f"no photos in {options.data}")
    work.mkdir(parents=True, exist_ok=True)
    pixels, tokens, logits = work / "photos.npy", work / "tokens.npy", work / "logits.npy"
    stages: dict[Path, Callable[[Path], None]] = {
        pixels: partial(cache_pixels, photos),
        tokens: partial(cache_tokens, pixels),
        work / "features.npy": partial(cache_features, tokens),
        work / "pages.npy": partial(cache_pages, photos, pixels),
        logits: partial(cache_logits, photos, pixels, tokens),
        work / "targets.npy": partial(cache_targets, photos, pixels, logits),
    }
    for path, make in stages.items():
        if not path.exists():
            log.info("making %s", path)
            make(path)
    export(distil(photos, work, options.steps), options.out)
    log.info("wrote %s", options.out)


if __name__ == "__main__":
    main()
